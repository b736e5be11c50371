// A place on a terrain is often given in shares: of its width from the west, and of its depth from the north.
import type { Point2 } from '../../formats/crs/placement.js';
import type { Box } from '../../geometry/bounds.js';

/** Metres east and north of the centre. */
export const sharesToMeters = ({ max }: Box, x: number, y: number): Point2 => [
  (2 * x - 1) * max[0],
  (1 - 2 * y) * max[1],
];

export const isOnTerrain = (shares: Point2): boolean => shares.every((share) => share >= 0 && share <= 1);

/** Shares from 0 to 1 that are evenly spaced each way, row by row. */
export const evenShares = (intervals: number): Point2[] =>
  Array.from({ length: (intervals + 1) ** 2 }, (_, at) => [
    (at % (intervals + 1)) / intervals,
    Math.floor(at / (intervals + 1)) / intervals,
  ]);
