// From a file's coordinates to distances on the ground. The formulas are those of Snyder,
// "Map Projections: A Working Manual" (1987).
import type { Crs } from './crs.js';
import type { Placement } from './placement.js';

export interface Ellipsoid {
  radius: number;
  flattening: number;
}

export const WGS84: Ellipsoid = { radius: 6_378_137, flattening: 1 / 298.257223563 };
export const RADIANS_PER_DEGREE = Math.PI / 180;
export const FOOT = 0.3048;
export const SURVEY_FOOT = 1200 / 3937;

/** What a file's x and y mean. `unit` is in radians if they are `geographic`, and else in metres. */
export type CoordinateSystem =
  | { kind: 'planar'; unit: number }
  | { kind: 'geographic'; unit: number; ellipsoid: Ellipsoid }
  | {
      kind: 'mercator' | 'web-mercator' | 'equirectangular';
      unit: number;
      ellipsoid: Ellipsoid;
      /** The map's east-west scale on the equator. */
      equatorScale: number;
      /** The y of the equator, in metres. */
      equatorY: number;
    };

export const METERS: CoordinateSystem = { kind: 'planar', unit: 1 };
export const DEGREES: CoordinateSystem = { kind: 'geographic', unit: RADIANS_PER_DEGREE, ellipsoid: WGS84 };
export const WEB_MERCATOR: CoordinateSystem = {
  kind: 'web-mercator',
  unit: 1,
  ellipsoid: WGS84,
  equatorScale: 1,
  equatorY: 0,
};

/** What a file, or its `.prj`, says of its coordinates and its heights. */
export interface Reference {
  /** For measuring cells, which takes no library. */
  system?: CoordinateSystem;
  /** For finding places on Earth. */
  crs?: Crs;
  /** In metres. */
  heightUnit?: number;
  /** The values grow downwards. */
  isDepth?: boolean;
}

const squaredEccentricity = ({ flattening }: Ellipsoid): number => flattening * (2 - flattening);

/** Metres to a radian of longitude, and to a radian of latitude. */
export function radiiAt(latitude: number, ellipsoid: Ellipsoid): [parallel: number, meridian: number] {
  const e2 = squaredEccentricity(ellipsoid);
  const w = Math.sqrt(1 - e2 * Math.sin(latitude) ** 2);
  return [(ellipsoid.radius * Math.cos(latitude)) / w, (ellipsoid.radius * (1 - e2)) / w ** 3];
}

/** Ground metres to one unit of x and to one of y, at a given y. NaN beyond the poles. */
export function groundScale(system: CoordinateSystem, y: number): [x: number, y: number] {
  const { unit } = system;
  if (system.kind === 'planar') return [unit, unit];
  const { ellipsoid } = system;
  const scaled = (latitude: number, perX: number, perY: number): [number, number] => {
    const [parallel, meridian] = radiiAt(Math.abs(latitude) < Math.PI / 2 ? latitude : NaN, ellipsoid);
    return [parallel * perX, meridian * perY];
  };
  if (system.kind === 'geographic') return scaled(y * unit, unit, unit);

  const mapRadius = ellipsoid.radius * system.equatorScale;
  const northing = y * unit - system.equatorY;
  const perX = unit / mapRadius;
  if (system.kind === 'equirectangular')
    return scaled(northing / ellipsoid.radius, perX, unit / ellipsoid.radius);
  const onSphere = Math.atan(Math.sinh(northing / mapRadius));
  if (system.kind === 'web-mercator') return scaled(onSphere, perX, perX * Math.cos(onSphere));
  // The first term of the series from the conformal latitude to the true one.
  const latitude = onSphere + (squaredEccentricity(ellipsoid) / 2) * Math.sin(2 * onSphere);
  const [side] = scaled(latitude, perX, 0);
  return [side, side];
}

/** A hundredth of a degree is about a kilometre, and a hundredth of a metre is finer than surveys are. */
const FINE_CELL = 0.01;
/** Real ground in degrees is tens to thousands of times as high as it is wide. */
const STEEPEST_IN_METERS = 20;

/** For a file that does not say: degrees if the numbers are those of degrees, and else metres. */
export function guessSystem(
  { origin, step }: Placement,
  columns: number,
  rows: number,
  relief: number,
): CoordinateSystem {
  const last = [origin[0] + step[0] * (columns - 1), origin[1] + step[1] * (rows - 1)];
  const [west, south] = [0, 1].map((axis) => Math.min(origin[axis], last[axis]));
  const [east, north] = [0, 1].map((axis) => Math.max(origin[axis], last[axis]));
  const cell = Math.max(Math.abs(step[0]), Math.abs(step[1]));
  // Longitudes may run from 0 to 360, and the outer samples of a world map may lie past its edges.
  if (west < -181 || east > 361 || south < -91 || north > 91) return METERS;
  const width = Math.max(east - west, north - south);
  const tooSteepForMeters = relief > STEEPEST_IN_METERS * width;
  // Laboratory scans and plotted functions have small cells too, but lie about the origin.
  const nearOrigin = Math.hypot(west, south) < 2 * width;
  const isWorld = east - west > 350 && south < 0;
  const isDegrees =
    cell < FINE_CELL
      ? tooSteepForMeters || !nearOrigin
      : tooSteepForMeters && (isWorld || (cell < 1 && Math.hypot(west, south) > width));
  return isDegrees ? DEGREES : METERS;
}
