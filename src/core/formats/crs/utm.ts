// The Universal Transverse Mercator projection on WGS 84, by Krüger's series in the third flattening. See Karney,
// "Transverse Mercator with an accuracy of a few nanometers" (2011). Three terms are good to a millimetre in a zone.
import { RADIANS_PER_DEGREE, WGS84 } from './coordinate-system.js';
import type { Crs } from './crs.js';
import type { Projection } from './projection.js';

const N = WGS84.flattening / (2 - WGS84.flattening);
const ECCENTRICITY = (2 * Math.sqrt(N)) / (1 + N);
const CENTRAL_SCALE = 0.9996;
/** Metres on the map to a radian along the central meridian. */
const RADIUS = ((CENTRAL_SCALE * WGS84.radius) / (1 + N)) * (1 + N ** 2 / 4 + N ** 4 / 64);
const FALSE_EASTING = 500_000;
const SOUTHERN_FALSE_NORTHING = 10_000_000;

const FROM_SPHERE = [
  N / 2 - (2 * N ** 2) / 3 + (5 * N ** 3) / 16,
  (13 * N ** 2) / 48 - (3 * N ** 3) / 5,
  (61 * N ** 3) / 240,
];
const TO_SPHERE = [
  -N / 2 + (2 * N ** 2) / 3 - (37 * N ** 3) / 96,
  -(N ** 2) / 48 - N ** 3 / 15,
  (-17 * N ** 3) / 480,
];
const FROM_CONFORMAL = [
  2 * N - (2 * N ** 2) / 3 - 2 * N ** 3,
  (7 * N ** 2) / 3 - (8 * N ** 3) / 5,
  (56 * N ** 3) / 15,
];

/** ζ + Σ cⱼ sin 2jζ, for the complex ζ = north + i × east. */
function addSeries(terms: number[], north: number, east: number): [north: number, east: number] {
  let sumNorth = north;
  let sumEast = east;
  for (let j = 1; j <= terms.length; j++) {
    sumNorth += terms[j - 1] * Math.sin(2 * j * north) * Math.cosh(2 * j * east);
    sumEast += terms[j - 1] * Math.cos(2 * j * north) * Math.sinh(2 * j * east);
  }
  return [sumNorth, sumEast];
}

/** A negative zone is southern. */
export const utmParameters = (
  zone: number,
): [meridian: number, falseEasting: number, falseNorthing: number, scale: number] => [
  6 * Math.abs(zone) - 183,
  FALSE_EASTING,
  zone < 0 ? SOUTHERN_FALSE_NORTHING : 0,
  CENTRAL_SCALE,
];

export function utm(zone: number): Projection {
  const [meridian, , falseNorthing] = utmParameters(zone);
  return {
    toMap(longitude, latitude) {
      const turn = (longitude - meridian) * RADIANS_PER_DEGREE;
      const sine = Math.sin(latitude * RADIANS_PER_DEGREE);
      const tangent = Math.sinh(Math.atanh(sine) - ECCENTRICITY * Math.atanh(ECCENTRICITY * sine));
      const [north, east] = addSeries(
        FROM_SPHERE,
        Math.atan2(tangent, Math.cos(turn)),
        Math.atanh(Math.sin(turn) / Math.hypot(1, tangent)),
      );
      return [FALSE_EASTING + RADIUS * east, falseNorthing + RADIUS * north];
    },
    toGlobe(x, y) {
      const [north, east] = addSeries(TO_SPHERE, (y - falseNorthing) / RADIUS, (x - FALSE_EASTING) / RADIUS);
      const [latitude] = addSeries(FROM_CONFORMAL, Math.asin(Math.sin(north) / Math.cosh(east)), 0);
      const turn = Math.atan2(Math.sinh(east), Math.cos(north));
      return [meridian + turn / RADIANS_PER_DEGREE, latitude / RADIANS_PER_DEGREE];
    },
  };
}

/** The EPSG codes of a datum's degrees and of its northern zone 0, and its last zone. */
const DATUM_CODES = new Map([
  ['wgs84', [4326, 32_600, 60]],
  ['wgs72', [4322, 32_200, 60]],
  ['nad83', [4269, 26_900, 23]],
  ['nad27', [4267, 26_700, 22]],
]);

/** For old formats, which name a datum and perhaps a zone. Undefined if no code stands for those. */
export function crsOnDatum(datum: string, zone?: number): Crs | undefined {
  const [degrees, zones, lastZone] = DATUM_CODES.get(datum) ?? [];
  if (zone === undefined) return degrees ? { epsg: degrees } : undefined;
  if (zone >= 1 && zone <= lastZone) return { epsg: zones + zone };
  // A datum with all 60 zones has the southern ones 100 codes on.
  return zone <= -1 && zone >= -60 && lastZone === 60 ? { epsg: zones + 100 - zone } : undefined;
}
