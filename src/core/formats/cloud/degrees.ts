// Clouds whose x and y are longitude and latitude, and their projection onto a plane at their centre.
import type { Box } from '../../geometry/bounds.js';
import { subtract, toRadians } from '../../geometry/vector.js';

/** With heights in metres over degrees, a cloud is a needle this many times as tall as it is wide, or more. */
const MIN_NEEDLE_RATIO = 100;
/** A real needle stands on its own axis. One that is further than this many of its widths from 0, 0 is in degrees. */
const MIN_OFF_AXIS_RATIO = 10;
const WGS84_RADIUS = 6_378_137;
const WGS84_ECCENTRICITY_SQUARED = 0.00669438;

const IN_DEGREES = 'x and y were in degrees';

/** Whether a reader's warning says that it has moved the points to a centre of their own. */
export const isAboutDegrees = (warning: string): boolean => warning.includes(IN_DEGREES);

export interface LocalProjection {
  /** Turns packed positions into metres east and north of the centre, in place. */
  apply(positions: Float64Array): void;
  warning: string;
}

/** For points in longitude and latitude, which `isNamed` says or else the shape of their box. Otherwise undefined. */
export function degreesToMetres({ min, max }: Box, isNamed = false): LocalProjection | undefined {
  const [width, depth, height] = subtract(max, min);
  const isNeedle = Math.min(width, depth) > 0 && height > MIN_NEEDLE_RATIO * Math.max(width, depth);
  const within = (axis: number, limit: number): boolean => min[axis] >= -limit && max[axis] <= limit;
  const isOffAxis = Math.hypot(min[0], min[1]) > MIN_OFF_AXIS_RATIO * Math.max(width, depth);
  if (!isNamed && !(isNeedle && isOffAxis)) return undefined;
  const [east, north] = within(1, 90) ? [0, 1] : [1, 0];
  if (!within(east, 360) || !within(north, 90)) return undefined;
  const [longitude, latitude] = [east, north].map((axis) => (min[axis] + max[axis]) / 2);
  // The ellipsoid's radii of curvature are a ÷ w from east to west, and a (1 − e²) ÷ w³ from north to south.
  const w = Math.sqrt(1 - WGS84_ECCENTRICITY_SQUARED * Math.sin(toRadians(latitude)) ** 2);
  const perDegreeEast = toRadians(WGS84_RADIUS / w) * Math.cos(toRadians(latitude));
  const perDegreeNorth = toRadians((WGS84_RADIUS * (1 - WGS84_ECCENTRICITY_SQUARED)) / w ** 3);
  return {
    apply(positions) {
      for (let at = 0; at < positions.length; at += 3) {
        const x = (positions[at + east] - longitude) * perDegreeEast;
        positions[at + 1] = (positions[at + north] - latitude) * perDegreeNorth;
        positions[at] = x;
      }
    },
    warning: `${IN_DEGREES}, and are now metres east and north of longitude ${longitude.toFixed(6)}, latitude ${latitude.toFixed(6)}.`,
  };
}
