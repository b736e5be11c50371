// The coordinate system and the units that a GeoTIFF's keys describe.
import { angleUnitOf, EPSG_UNITS, heightUnitOf, isDepthSystem, projectedSystemOf } from './epsg.js';
import { WGS84, type CoordinateSystem, type Ellipsoid, type Reference } from './coordinate-system.js';
import { readPrj, systemOfProjection, unknownSystem } from './prj.js';
import type { Crs } from './crs.js';

export type GeoKeys = Record<string, unknown>;

const USER_DEFINED = 32_767;
export const [PROJECTED_MODEL, GEOGRAPHIC_MODEL] = [1, 2];
const LAST_STANDARD_METHOD = 27;

/** By ProjCoordTransGeoKey. The other standard codes are conic, azimuthal or transverse, and true to scale. */
const METHODS: Record<number, string> = {
  7: 'Mercator',
  17: 'Equirectangular',
  19: 'Gnomonic',
  20: 'Miller',
  23: 'Robinson',
  24: 'Sinusoidal',
  25: 'Van der Grinten',
  27: 'South Oriented',
  28: 'Cylindrical Equal Area',
  9815: 'Oblique Mercator',
};

export function numberIn(keys: GeoKeys, key: string): number | undefined {
  const value = keys[`${key}GeoKey`];
  return typeof value === 'number' ? value : undefined;
}

/** Undefined also where the key says "undefined" or "user-defined". */
export function codeIn(keys: GeoKeys, key: string): number | undefined {
  const code = numberIn(keys, key);
  return code && code !== USER_DEFINED ? code : undefined;
}

function unitIn(name: string, keys: GeoKeys, kind: string): number | undefined {
  const code = codeIn(keys, `${kind}Units`);
  const unit = code ? EPSG_UNITS[code] : numberIn(keys, `${kind}UnitSize`);
  if (code && !unit) throw unknownSystem(name, `the unit EPSG:${code}`);
  return unit;
}

/** The Moon and Mars have their own. */
function ellipsoidIn(keys: GeoKeys): Ellipsoid {
  const [radius, minor, inverse] = ['SemiMajorAxis', 'SemiMinorAxis', 'InvFlattening'].map((key) =>
    numberIn(keys, `Geog${key}`),
  );
  return radius ? { radius, flattening: inverse ? 1 / inverse : 1 - (minor ?? radius) / radius } : WGS84;
}

/** ArcGIS, and GDAL for projections that have no code, write well-known text into a citation. */
const wktIn = (keys: GeoKeys): string | undefined =>
  /ESRI PE String = (.*\])/s.exec(
    `${keys.PCSCitationGeoKey} ${keys.GTCitationGeoKey} ${keys.GeogCitationGeoKey}`,
  )?.[1];

function isGeographic(keys: GeoKeys): boolean {
  const model = numberIn(keys, 'GTModelType');
  return model
    ? model === GEOGRAPHIC_MODEL
    : !codeIn(keys, 'ProjectedCSType') && !!codeIn(keys, 'GeographicType');
}

/** Undefined if the keys name no system that is tied to the Earth. */
export function crsOfKeys(keys: GeoKeys): Crs | undefined {
  const epsg = codeIn(keys, isGeographic(keys) ? 'GeographicType' : 'ProjectedCSType');
  const unit = codeIn(keys, 'ProjLinearUnits');
  // Some writers keep the code of a system in metres, and state feet beside it, or the reverse.
  const isOwnUnit =
    !epsg || !unit || isGeographic(keys) || EPSG_UNITS[unit] === projectedSystemOf(epsg)?.unit;
  if (epsg && isOwnUnit) return { epsg };
  const wkt = wktIn(keys);
  if (wkt) return { wkt };
  return epsg || isGeographic(keys) || codeIn(keys, 'ProjCoordTrans') || codeIn(keys, 'Projection')
    ? { keys }
    : undefined;
}

function systemIn(name: string, keys: GeoKeys): CoordinateSystem | undefined {
  const code = codeIn(keys, 'ProjectedCSType');
  const geographicCode = codeIn(keys, 'GeographicType');
  if (isGeographic(keys)) {
    const unit = unitIn(name, keys, 'GeogAngular') ?? angleUnitOf(geographicCode ?? 0);
    return { kind: 'geographic', unit, ellipsoid: ellipsoidIn(keys) };
  }
  const unit = unitIn(name, keys, 'ProjLinear');
  const coded = code ? projectedSystemOf(code, unit) : undefined;
  if (coded) return coded;
  const text = wktIn(keys);
  if (text) return readPrj(name, text).system;
  if (code) throw unknownSystem(name, `the projection EPSG:${code}`);

  const transform = codeIn(keys, 'ProjCoordTrans');
  if (!transform) return unit ? { kind: 'planar', unit } : undefined;
  const isWeb =
    METHODS[transform] === 'Mercator' &&
    /(web|pseudo).mercator/i.test(`${keys.GTCitationGeoKey} ${keys.PCSCitationGeoKey}`);
  return systemOfProjection(name, {
    method: isWeb
      ? 'Web Mercator'
      : (METHODS[transform] ?? (transform <= LAST_STANDARD_METHOD ? 'local' : `number ${transform}`)),
    unit: unit ?? 1,
    ellipsoid: ellipsoidIn(keys),
    standardParallel: numberIn(keys, 'ProjStdParallel1'),
    originLatitude: numberIn(keys, 'ProjCenterLat'),
    scaleFactor: numberIn(keys, 'ProjScaleAtNatOrigin'),
    falseNorthing: numberIn(keys, 'ProjFalseNorthing'),
  });
}

export function readGeoKeys(name: string, keys: GeoKeys): Reference {
  const vertical = codeIn(keys, 'VerticalCSType');
  const heightUnit = unitIn(name, keys, 'Vertical') ?? (vertical ? heightUnitOf(vertical) : undefined);
  return {
    system: systemIn(name, keys),
    crs: crsOfKeys(keys),
    heightUnit,
    isDepth: isDepthSystem(vertical ?? 0),
  };
}
