// Any other projection, by proj4js. Its companion that knows EPSG's codes leaves out the shifts between datums, which
// reach hundreds of metres, so those come from our own table.
import type { Converter } from 'proj4';
import { loadDecoder } from '../../decoders/load.js';
import { FigureError } from '../../errors.js';
import { quote } from '../file-errors.js';
import { RADIANS_PER_DEGREE, WGS84 } from './coordinate-system.js';
import type { Crs } from './crs.js';
import { EPSG_UNITS, isAmong } from './epsg.js';
import { codeIn, GEOGRAPHIC_MODEL, numberIn, PROJECTED_MODEL, type GeoKeys } from './geo-keys.js';
import type { Point2 } from './placement.js';
import { angleUnitIn } from './prj.js';
import type { Projection } from './projection.js';

type Library = Awaited<ReturnType<typeof loadDecoder<'projections'>>>;

interface Definition {
  /** PROJ's parameters, or well-known text. */
  text: string;
  /** What the datum can be found by: the code of any system on it, or its name. */
  code?: number;
  datumName?: string;
  /** A shift that the file itself gives. */
  shift?: number[];
  /** For a system in angles, degrees to its unit. */
  degrees?: number;
}

/** Degrees beyond its area for which a datum's shift still serves. Old surveys drift, so farther out it is a guess. */
const SHIFT_REACH = 0.5;
/** EPSG numbers a datum 2,000 above its system in degrees, as 6326 is that of 4326. */
const DATUM_TO_SYSTEM_CODE = -2000;
/** Values of ProjCoordTransGeoKey. */
const [HOTINE_A, LABORDE, POLAR_STEREOGRAPHIC, EQUIRECTANGULAR, SOUTH_ORIENTED, HOTINE_B] = [
  3, 4, 15, 17, 27, 9815,
];

// Set against PROJ, the libraries misplace these by kilometres and say nothing, so they are refused.
const MISPLACED_CODES = '3388 3752 3994 4087-4088 5641 8441 29701';
const MISPLACED_WKT = [
  /(south|west).orient|AXIS\s*\[\s*"[^"]*"\s*,\s*west|"X_Scale"\s*,\s*1/i,
  /Equidistant.Cylindrical|METHOD\s*\[\s*"(Hotine|Laborde|Popular)/i,
  /"Mercator".*"Standard_Parallel_1"\s*,\s*-?[0.]*[1-9]/is,
];

/** Writers disagree on whether a projection's angles follow the stated unit, so only degrees are safe. */
function areKeysUsable(keys: GeoKeys): boolean {
  const [method, length, angle] = ['ProjCoordTrans', 'ProjLinearUnits', 'GeogAngularUnits'].map((key) =>
    codeIn(keys, key),
  );
  if (length && !EPSG_UNITS[length]) return false;
  const isInDegrees = !angle || EPSG_UNITS[angle] === RADIANS_PER_DEGREE;
  return !method || (isInDegrees && ![LABORDE, EQUIRECTANGULAR, SOUTH_ORIENTED].includes(method));
}

/** The companion misreads some of the keys of a projection that has no code. These mend it. */
function customParameters(keys: GeoKeys): string {
  const value = (key: string): number | undefined => numberIn(keys, `Proj${key}`);
  const method = codeIn(keys, 'ProjCoordTrans');
  const unit = EPSG_UNITS[codeIn(keys, 'ProjLinearUnits') ?? 0] ?? value('LinearUnitSize');
  const parameters: Record<string, unknown> = { to_meter: unit };
  if (method === POLAR_STEREOGRAPHIC) {
    const latitude = value('NatOriginLat') ?? 90;
    const longitude = value('StraightVertPoleLong') ?? value('NatOriginLong');
    Object.assign(parameters, { lat_0: 90 * Math.sign(latitude), lat_ts: latitude, lon_0: longitude });
  } else if (method === HOTINE_A || method === HOTINE_B) {
    const [lonc, alpha, gamma] = ['CenterLong', 'AzimuthAngle', 'RectifiedGridAngle'].map(value);
    Object.assign(parameters, {
      proj: 'omerc',
      lonc,
      alpha,
      gamma,
      no_uoff: method === HOTINE_A || undefined,
    });
  } else if (value('StdParallel2') === undefined) {
    parameters.lat_ts = value('StdParallel1');
  }
  return Object.entries(parameters)
    .flatMap(([name, given]) => (given === undefined ? [] : ` +${name}=${given}`))
    .join('');
}

function defineByKeys({ toProj4, HOTINE_VARIANT_A }: Library, keys: GeoKeys): Definition | undefined {
  const projected = codeIn(keys, 'ProjectedCSType');
  const geographic = codeIn(keys, 'GeographicType');
  const datum = codeIn(keys, 'GeogGeodeticDatum');
  // Given both codes, the companion would take the geographic one.
  const { proj4, errors, isGCS, conversionParameters } = toProj4(
    (projected
      ? { ProjectedCSTypeGeoKey: projected }
      : { ...keys, ProjectedCSTypeGeoKey: undefined }) as never,
  );
  if (errors.CRSNotSupported || errors.conversionNotSupported || !areKeysUsable(keys)) return undefined;
  if (isAmong(projected ?? 0, MISPLACED_CODES) || /\+axis=\w?[ws]/.test(proj4)) return undefined;
  if (isGCS !== (numberIn(keys, 'GTModelType') === GEOGRAPHIC_MODEL) && !numberIn(keys, 'ProjCoordTrans'))
    return undefined;
  const offset = isAmong(projected ?? 0, HOTINE_VARIANT_A) ? ' +no_uoff' : '';
  const shift = keys.GeogTOWGS84GeoKey as ArrayLike<number> | undefined;
  return {
    text: proj4.replace(/\+axis=\w+/, '') + offset + customParameters(keys),
    code: projected ?? geographic ?? (datum && datum + DATUM_TO_SYSTEM_CODE),
    datumName: /Datum = ([^|]*)/.exec(String(keys.GeogCitationGeoKey))?.[1],
    shift: shift && Array.from(shift),
    degrees: isGCS ? conversionParameters.x : undefined,
  };
}

function defineByWkt(wkt: string): Definition | undefined {
  if (MISPLACED_WKT.some((pattern) => pattern.test(wkt))) return undefined;
  const angle = /PROJCR?S/i.test(wkt) ? undefined : angleUnitIn(wkt);
  return {
    // These are Esri's words for what proj4js knows by others.
    text: wkt
      .replace(/"Longitude_Of_Origin"/i, '"Central_Meridian"')
      .replace(
        /"Stereographic_North_Pole"(.*)"Standard_Parallel_1"/is,
        '"Polar_Stereographic"$1"Latitude_Of_Origin"',
      ),
    datumName: /(?:DATUM|ENSEMBLE)\s*\[\s*"([^"]*)"/i.exec(wkt)?.[1],
    shift: /TOWGS84\s*\[([^\]]*)/i.exec(wkt)?.[1].split(',').map(Number),
    degrees: angle && angle / RADIANS_PER_DEGREE,
  };
}

function define(library: Library, crs: Crs): Definition | undefined {
  if ('wkt' in crs) return defineByWkt(crs.wkt);
  if ('keys' in crs) return defineByKeys(library, crs.keys);
  return (
    defineByKeys(library, { GTModelTypeGeoKey: PROJECTED_MODEL, ProjectedCSTypeGeoKey: crs.epsg }) ??
    defineByKeys(library, { GTModelTypeGeoKey: GEOGRAPHIC_MODEL, GeographicTypeGeoKey: crs.epsg })
  );
}

/** A datum's published shifts, each after its area, the most accurate first. Undefined if the table lacks the datum. */
function shiftsOf(
  { DATUM_SHIFTS }: Library,
  { code = -1, datumName = '' }: Definition,
): number[][] | undefined {
  const name = datumName.toLowerCase().replace(/^d_|[^a-z\d]/g, '');
  const datums = DATUM_SHIFTS.split('\n').map((line) => line.split('|'));
  const datum =
    datums.find(([codes]) => isAmong(code, codes)) ??
    datums.find(([, names]) => names.split(' ').includes(name));
  return datum?.slice(2).map((text) => text.split(',').map(Number));
}

/** The first shift whose area holds a place, or else that of the nearest area that is within reach. */
function shiftAt(shifts: number[][], [longitude, latitude]: Point2): number[] | undefined {
  const degreesOutside = ([west, south, east, north]: number[]): number =>
    Math.max(
      0,
      south - latitude,
      latitude - north,
      Math.min(...[longitude - 360, longitude, longitude + 360].map((x) => Math.max(west - x, x - east))),
    );
  return shifts
    .filter((area) => degreesOutside(area) <= SHIFT_REACH)
    .sort((a, b) => degreesOutside(a) - degreesOutside(b))[0]
    ?.slice(4);
}

function describe(crs: Crs): string {
  if ('epsg' in crs) return `the coordinate system EPSG:${crs.epsg}`;
  const name = 'wkt' in crs ? (/"([^"]*)"/.exec(crs.wkt)?.[1] ?? crs.wkt) : crs.keys.GTCitationGeoKey;
  return name ? `the coordinate system ${quote(String(name))}` : 'a coordinate system of its own';
}

/** proj4js throws, or gives nothing, for a place that a projection cannot show. */
function orNaN(convert: () => number[]): Point2 {
  try {
    const [x, y] = convert();
    return [x ?? NaN, y ?? NaN];
  } catch {
    return [NaN, NaN];
  }
}

export async function libraryProjection(name: string, crs: Crs, near: Point2): Promise<Projection> {
  const library = await loadDecoder('projections');
  const { proj4 } = library;
  const unknown = (what: string): FigureError =>
    new FigureError(
      'unsupported',
      `${name} uses ${describe(crs)}, ${what}. Reproject it to UTM or to degrees, as gdalwarp does.`,
    );

  let definition: Definition;
  let map: InstanceType<typeof proj4.Proj> & { a: number; b: number };
  try {
    definition = define(library, crs)!;
    map = new proj4.Proj(definition.text) as typeof map;
  } catch {
    throw unknown('which is not known');
  }
  const { degrees = 1 } = definition;
  const converterWith = (shift: number[]): Converter => {
    map.datum = new proj4.Proj(`+proj=longlat +a=${map.a} +b=${map.b} +towgs84=${shift}`).datum;
    return proj4(proj4.WGS84, map);
  };
  const roughly = orNaN(() => converterWith([0, 0, 0]).inverse([near[0] * degrees, near[1] * degrees]));
  // The datums on WGS 84's ellipsoid that are not in the table all lie within two metres of it.
  const isModern = Math.abs(map.a - WGS84.radius) < 0.01;
  const shifts = shiftsOf(library, definition);
  const shift = definition.shift ?? (shifts ? shiftAt(shifts, roughly) : isModern && [0, 0, 0]);
  if (!shift) {
    const where = shifts?.length ? ' in this part of the world' : '';
    throw unknown(`whose datum cannot be related to the positions that GPS gives${where}`);
  }
  const { forward, inverse } = converterWith(shift);
  return {
    toMap: (longitude, latitude) =>
      orNaN(() => forward([longitude, latitude]).map((value) => value / degrees)),
    toGlobe: (x, y) => orNaN(() => inverse([x * degrees, y * degrees])),
    period: definition.degrees && 360 / degrees,
  };
}
