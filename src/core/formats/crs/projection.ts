// Between a map's coordinates and longitude and latitude. The commonest systems are worked out here, so that most
// figures never load the library of projections.
import type { LonLat } from '../../geometry/globe-lattice.js';
import { RADIANS_PER_DEGREE, WGS84 } from './coordinate-system.js';
import type { Crs } from './crs.js';
import { isAmong } from './epsg.js';
import type { Point2 } from './placement.js';
import { libraryProjection } from './proj4-projection.js';
import { utm, utmParameters } from './utm.js';

/** Both give NaN or an infinity for a place that the map does not have. */
export interface Projection {
  toMap(longitude: number, latitude: number): Point2;
  toGlobe(x: number, y: number): LonLat;
  /** For a map in angles, the x of a whole turn. */
  period?: number;
}

const PLAIN_DEGREES: Projection = { toMap: (x, y) => [x, y], toGlobe: (x, y) => [x, y], period: 360 };

const WEB_MERCATOR: Projection = {
  toMap: (longitude, latitude) => [
    WGS84.radius * longitude * RADIANS_PER_DEGREE,
    WGS84.radius * Math.asinh(Math.tan(latitude * RADIANS_PER_DEGREE)),
  ],
  toGlobe: (x, y) => [
    x / WGS84.radius / RADIANS_PER_DEGREE,
    Math.atan(Math.sinh(y / WGS84.radius)) / RADIANS_PER_DEGREE,
  ],
  period: 2 * Math.PI * WGS84.radius,
};

/** WGS 84, and NAD83, ETRS89 and GDA94, which lie within two metres of it. */
const DEGREE_CODES = '4326 4979 4269 6318 4258 4283';
const MODERN_DATUM = /DATUM\s*\[\s*"(D_)?(WGS_(19)?84(_3D)?|North_American_(Datum_)?1983|ETRS_1989)"/i;
/** The codes of UTM zones on those datums, the code that zone 0 would have, and −1 for the south. */
const UTM_CODES: [codes: string, zero: number, side: number][] = [
  ['32601-32660', 32_600, 1],
  ['32701-32760', 32_700, -1],
  ['26901-26923', 26_900, 1],
  ['6330-6348', 6329, 1],
  ['25828-25838', 25_800, 1],
  ['28348-28358', 28_300, -1],
];

function projectionOfCode(code: number): Projection | undefined {
  if (isAmong(code, DEGREE_CODES)) return PLAIN_DEGREES;
  if (isAmong(code, '3857 3785 900913')) return WEB_MERCATOR;
  const found = UTM_CODES.find(([codes]) => isAmong(code, codes));
  return found && utm(found[2] * (code - found[1]));
}

function projectionOfWkt(wkt: string): Projection | undefined {
  if (!MODERN_DATUM.test(wkt)) return undefined;
  if (/^GEOGCS.*UNIT\s*\[\s*"degree/is.test(wkt)) return PLAIN_DEGREES;
  if (/^PROJCS\s*\[\s*"[^"]*(web|pseudo).mercator/i.test(wkt)) return WEB_MERCATOR;
  // People edit a zone's parameters and leave its name, so the name alone is not enough.
  const [, digits, side] = /^PROJCS\s*\[\s*"[^"]*UTM.zone.(\d+)([NS])"/i.exec(wkt) ?? [];
  const numbers = ['central_meridian', 'false_easting', 'false_northing', 'scale_factor'].map((name) =>
    Number(new RegExp(`"${name}"\\s*,([^\\]]*)`, 'i').exec(wkt)?.[1]),
  );
  const zone = Number(digits) * (/s/i.test(side) ? -1 : 1);
  const isUtm = String(numbers) === String(utmParameters(zone));
  return digits && isUtm && !/f(oo|ee)t/i.test(wkt) ? utm(zone) : undefined;
}

/**
 * Old datums are related to WGS 84 region by region, so this is best `near` a point of the map. It rejects with a
 * `FigureError` about the file `name` if the system or its datum is unknown.
 */
export async function projectionOf(name: string, crs: Crs, near: Point2): Promise<Projection> {
  const plain = 'epsg' in crs ? projectionOfCode(crs.epsg) : 'wkt' in crs && projectionOfWkt(crs.wkt);
  return plain || libraryProjection(name, crs, near);
}
