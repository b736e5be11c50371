/** The screw that takes one pose to another: a steady turn about a fixed line, with a steady slide along it. */
import {
  add,
  addScaled,
  cross,
  dot,
  length,
  lerp,
  normalize,
  rotate,
  scale,
  subtract,
  type Vec3,
} from '../geometry/vector.js';
import { relativeTo, toWorldVector, turned, type Pose } from './pose.js';

export interface Screw {
  start: Pose;
  end: Pose;
  /** A unit vector. Without a turn, it is the direction of travel. */
  direction: Vec3;
  /** Radians, from 0 to π, right-handed about `direction`. */
  angle: number;
  /** The signed distance moved along `direction`. */
  slide: number;
}

/** Rounding alone leaves two equal orientations, or a half turn, this far from exact. */
const ROUNDING = 1e-13;
/** Far above rounding, and below 1/√3, which some component of a unit vector always reaches. */
const CLEARLY_NOT_ZERO = 0.1;

/**
 * A rotation's quaternion q = (x, y, z, w), up to sign. Sums of the matrix's entries give the table of products 4·q·qᵀ,
 * whose every row is a multiple of q. The row with the largest diagonal entry is the most accurate (Shepperd, 1978).
 */
function quaternionOf({ U, V, W }: Pose): number[] {
  const products = [
    [1 + U[0] - V[1] - W[2], U[1] + V[0], U[2] + W[0], V[2] - W[1]],
    [U[1] + V[0], 1 - U[0] + V[1] - W[2], V[2] + W[1], W[0] - U[2]],
    [U[2] + W[0], V[2] + W[1], 1 - U[0] - V[1] + W[2], U[1] - V[0]],
    [V[2] - W[1], W[0] - U[2], U[1] - V[0], 1 + U[0] + V[1] + W[2]],
  ];
  const squares = products.map((row, at) => row[at]);
  const row = products[squares.indexOf(Math.max(...squares))];
  return row.map((product) => product / Math.hypot(...row));
}

/** Whether q or −q turns the shorter way round. At half a turn, w = 0 and the first clearly non-zero component decides. */
const shorterSense = ([x, y, z, w]: number[]): number =>
  Math.sign(Math.abs(w) > ROUNDING ? w : [x, y, z].find((part) => Math.abs(part) > CLEARLY_NOT_ZERO)!);

/** The rotation is taken in the start's own coordinates, so that not even a half turn depends on the world's axes. */
export function screwBetween(start: Pose, end: Pose): Screw {
  const [x, y, z, w] = quaternionOf(relativeTo(start, end));
  // The length of (x, y, z), and so of this vector, is sin(θ/2). And |w| is cos(θ/2).
  const axis = toWorldVector(start, scale([x, y, z], shorterSense([x, y, z, w])));
  const travel = subtract(end.O, start.O);
  const angle = length(axis) > ROUNDING ? 2 * Math.atan2(length(axis), Math.abs(w)) : 0;
  const direction = angle > 0 ? normalize(axis) : length(travel) > 0 ? normalize(travel) : start.W;
  return { start, end, direction, angle, slide: dot(travel, direction) };
}

/** D⊥: the part of the origin's travel that is perpendicular to the axis. It is the chord of the whole arc. */
const acrossAxis = ({ start, end, direction, slide }: Screw): Vec3 =>
  addScaled(subtract(end.O, start.O), direction, -slide);

/** The pose at t, from 0 to 1. It needs no point on the axis, which runs off to infinity as the angle vanishes. */
export function alongScrew(screw: Screw, t: number): Pose {
  const { start, end, direction, angle, slide } = screw;
  if (t === 0 || t === 1) return t === 0 ? start : end;
  // The chord of the first part of the arc is D⊥, shortened and turned back by half the angle that remains.
  const ratio = angle > 0 ? Math.sin((t * angle) / 2) / Math.sin(angle / 2) : t;
  const chord = scale(rotate(acrossAxis(screw), direction, ((t - 1) * angle) / 2), ratio);
  return { ...turned(start, direction, t * angle), O: add(addScaled(start.O, direction, t * slide), chord) };
}

/** For comparison: the same turn, while the origin moves in a straight line. */
export const alongLine = (screw: Screw, t: number): Pose => ({
  ...alongScrew(screw, t),
  O: lerp(screw.start.O, screw.end.O, t),
});

/** The point of the axis nearest the start's origin. Without a turn any parallel line would do, so it is that origin. */
export function axisPoint(screw: Screw): Vec3 {
  const { start, direction, angle } = screw;
  if (angle === 0) return start.O;
  const half = scale(acrossAxis(screw), 0.5);
  return addScaled(add(start.O, half), cross(direction, half), 1 / Math.tan(angle / 2));
}
