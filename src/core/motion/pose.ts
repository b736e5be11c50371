import {
  add,
  cross,
  dot,
  rotate,
  scale,
  subtract,
  toDegrees,
  toRadians,
  type Vec3,
} from '../geometry/vector.js';

/** A rigid placement: the point (x, y, z) of an object lies at O + xU + yV + zW. */
export interface Pose {
  O: Vec3;
  U: Vec3;
  V: Vec3;
  W: Vec3;
}

export const poseAt = (O: Vec3): Pose => ({ O, U: [1, 0, 0], V: [0, 1, 0], W: [0, 0, 1] });

export const toWorldVector = ({ U, V, W }: Pose, [x, y, z]: Vec3): Vec3 =>
  add(add(scale(U, x), scale(V, y)), scale(W, z));

export const toWorldPoint = (pose: Pose, point: Vec3): Vec3 => add(pose.O, toWorldVector(pose, point));

const toLocalVector = ({ U, V, W }: Pose, vector: Vec3): Vec3 => [
  dot(U, vector),
  dot(V, vector),
  dot(W, vector),
];

const mapAxes = ({ U, V, W }: Pose, O: Vec3, map: (axis: Vec3) => Vec3): Pose => ({
  O,
  U: map(U),
  V: map(V),
  W: map(W),
});

/** The product outer · inner. */
export const compose = (outer: Pose, inner: Pose): Pose =>
  mapAxes(inner, toWorldPoint(outer, inner.O), (axis) => toWorldVector(outer, axis));

/** The product base⁻¹ · pose: the pose as seen from `base`. */
export const relativeTo = (base: Pose, pose: Pose): Pose =>
  mapAxes(pose, toLocalVector(base, subtract(pose.O, base.O)), (axis) => toLocalVector(base, axis));

/** Turns an object about its own origin. `axis` is a unit vector of the world. */
export const turned = (pose: Pose, axis: Vec3, radians: number): Pose =>
  mapAxes(pose, pose.O, (vector) => rotate(vector, axis, radians));

/** O, U, V and W in turn: the twelve numbers of a pose. */
export const numbersOf = (pose: Pose): number[] => [...pose.O, ...rotationOf(pose)];

/** U, V and W in turn: the rotation as a column-major matrix. */
export const rotationOf = ({ U, V, W }: Pose): number[] => [...U, ...V, ...W];

/** Column-major 4 × 4, for an object scaled by `size`. */
export const matrixOf = ({ O, U, V, W }: Pose, size = 1): number[] => [
  ...[U, V, W].flatMap((axis) => [...scale(axis, size), 0]),
  ...O,
  1,
];

/** Each pass squares the error, so a typed pose needs only a few to reach the rounding of a double. */
const [MAX_PASSES, CONVERGED] = [20, 1e-14];

/** The nearest orthonormal axes, favouring none of the three (Newton's polar iteration). */
export function orthonormalized(pose: Pose): Pose {
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const { O, U, V, W } = pose;
    const errors = [dot(U, U) - 1, dot(V, V) - 1, dot(W, W) - 1, dot(U, V), dot(V, W), dot(W, U)];
    if (errors.every((error) => Math.abs(error) < CONVERGED)) break;
    const volume = dot(U, cross(V, W));
    // Averages the matrix with its inverse transpose, whose columns are cross products over the determinant.
    const mean = (axis: Vec3, dual: Vec3): Vec3 => scale(add(axis, scale(dual, 1 / volume)), 0.5);
    pose = { O, U: mean(U, cross(V, W)), V: mean(V, cross(W, U)), W: mean(W, cross(U, V)) };
  }
  return pose;
}

/** Turned by so many degrees about the world's x axis, then its y axis, then its z axis. */
export function poseFromAngles(O: Vec3, degrees: Vec3): Pose {
  const { U, V, W } = poseAt(O);
  return [U, V, W].reduce((pose, axis, at) => turned(pose, axis, toRadians(degrees[at])), poseAt(O));
}

/** A cosine below this is so near to rounding that the angles which it scales are lost. */
const GIMBAL_LOCK = 1e-9;

/** The inverse of `poseFromAngles`. */
export function anglesOf({ U, V, W }: Pose): Vec3 {
  const cosineY = Math.hypot(U[0], U[1]);
  // Gimbal lock: with U along z, the first and last turns share an axis, so the last is taken as zero.
  const [x, z] =
    cosineY > GIMBAL_LOCK ? [Math.atan2(V[2], W[2]), Math.atan2(U[1], U[0])] : [Math.atan2(-W[1], V[1]), 0];
  return [x, Math.atan2(-U[2], cosineY), z].map(toDegrees) as Vec3;
}
