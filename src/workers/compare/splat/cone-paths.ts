import {
  addScaled,
  normalize,
  perpendicular,
  rotate,
  subtract,
  type Vec3,
} from '../../../core/geometry/vector.js';
import type { Color, Drawing } from '../drawing.js';

const RIM_SIDES = 24;

/** A node's sphere and normal cone, in either result. */
export interface DrawnBounds {
  center: Vec3;
  radius: number;
  cone?: { axis: Vec3 };
  /** The cone's half-angle. */
  angle?: number;
  color: Color;
}

/** The rim of the cone, with four of its sides. One past a right angle culls nothing, and would only hide the sphere. */
export function conePaths(
  { center, cone, angle = NaN, color }: DrawnBounds,
  origin: Vec3,
  sideLength: number,
): Required<Drawing>['paths'] {
  if (!cone || !(angle < Math.PI / 2)) return [];
  const [apex, axis] = [subtract(center, origin), normalize(cone.axis)];
  const side = rotate(axis, perpendicular(axis), angle);
  const rim = Array.from({ length: RIM_SIDES + 1 }, (_, at) =>
    addScaled(apex, rotate(side, axis, (2 * Math.PI * at) / RIM_SIDES), sideLength),
  );
  const sides = [0, 1, 2, 3].map((quarter) => [apex, rim[(quarter * RIM_SIDES) / 4]]);
  return [rim, ...sides].map((points) => ({ points, color }));
}
