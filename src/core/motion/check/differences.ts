/** Whether a checked pose is ours, and if not, how it differs in the terms of the screw that leads to it. */
import { shown } from '../../checking/verdict.js';
import { cross, distance, dot, length, subtract, toDegrees } from '../../geometry/vector.js';
import { numbersOf, orthonormalized, type Pose } from '../pose.js';
import { alongScrew, screwBetween } from '../screw.js';
import type { SampledPoses } from './sampled-poses.js';
import type { Sample } from './spacings.js';

/** How far a pose's origin, and the tip of each of its axes, may be from ours. */
export interface Tolerance {
  origin: number;
  axis: number;
}

type Difference = [code: string, what: string];

/** Keys are read from rounded text, and a program in single precision loses digits in finding its axis. */
const ARITHMETIC = 2e-4;
/** Printing moves each of three coordinates, and so a vector by √3 times as much, which is less than this. */
const PER_VECTOR = 2;

const AXES = ['U', 'V', 'W'] as const;

export function toleranceFor(keys: Pose[], { rounding }: SampledPoses): Tolerance {
  const farthest = Math.max(...keys.map(({ O }) => length(O)));
  const size = Math.max(...keys.map(({ O }) => distance(O, keys[0].O)));
  return {
    // The helix can swing further out than its keys, where printing rounds more.
    origin: ARITHMETIC * size + 2 * PER_VECTOR * rounding(farthest),
    axis: ARITHMETIC + PER_VECTOR * rounding(1),
  };
}

export const isSamePose = (a: Pose, b: Pose, tolerance: Tolerance): boolean =>
  distance(a.O, b.O) <= tolerance.origin &&
  AXES.every((axis) => distance(a[axis], b[axis]) <= tolerance.axis);

/** How far any axis is from the nearest set of unit vectors at right angles. */
export const skewOf = (pose: Pose): number =>
  Math.max(...AXES.map((axis) => distance(pose[axis], orthonormalized(pose)[axis])));

/** In radians. An angle is worked out from all three axes, and may gather the error of each. */
const angleTolerance = ({ axis }: Tolerance): number => AXES.length * axis;

function notAPose({ pose, screw }: Sample, tolerance: Tolerance): Difference | undefined {
  if (!numbersOf(pose).every(Number.isFinite)) {
    const cause =
      screw.angle < angleTolerance(tolerance)
        ? ' These two keys have the same orientation, so there is no axis to normalise.'
        : '';
    return ['not-a-number', `is not a number.${cause}`];
  }
  if (!(skewOf(pose) <= angleTolerance(tolerance))) {
    const lengths = AXES.map((axis) => length(pose[axis]));
    const products = [dot(pose.U, pose.V), dot(pose.V, pose.W), dot(pose.W, pose.U)];
    return [
      'not-rigid',
      `is not rigid: its axes have the lengths ${shown(lengths)} and the dot products ${shown(products)}.`,
    ];
  }
  return dot(cross(pose.U, pose.V), pose.W) < 0
    ? ['not-rigid', 'is mirrored: W should be U × V.']
    : undefined;
}

function wrongTurn({ pose, screw, t }: Sample, tolerance: Tolerance): Difference | undefined {
  const slack = angleTolerance(tolerance);
  const { angle, direction } = screwBetween(screw.start, orthonormalized(pose));
  // The axis of a small turn is ill defined, so its error is weighted by the angle.
  if (Math.min(angle, screw.angle) * length(cross(direction, screw.direction)) > slack)
    return [
      'axis',
      `has turned about ${shown(direction)}, where the screw’s axis is ${shown(screw.direction)}.`,
    ];
  const turn = angle * Math.sign(screw.angle > 0 ? dot(direction, screw.direction) : 1);
  if (Math.abs(turn - t * screw.angle) <= slack) return undefined;
  if (screw.angle > slack && isSamePose(pose, alongScrew(screw, turn / screw.angle), tolerance)) {
    const cause = 'Each screw takes an equal share of the poses, with its own t rising evenly from 0 to 1.';
    return ['uneven-time', `is on the screw, but at t = ${shown(turn / screw.angle)}. ${cause}`];
  }
  return [
    'angle',
    `has turned by ${shown(toDegrees(turn))}°, where ${shown(toDegrees(t * screw.angle))}° is due.`,
  ];
}

function wrongOrigin({ pose, screw, t }: Sample, tolerance: Tolerance): Difference {
  const slide = dot(subtract(pose.O, screw.start.O), screw.direction);
  if (Math.abs(slide - t * screw.slide) > tolerance.origin)
    return ['slide', `has slid by ${shown(slide)} along the axis, where ${shown(t * screw.slide)} is due.`];
  const miss = distance(pose.O, alongScrew(screw, t).O);
  return [
    'axis-position',
    `has the right turn and slide, but is ${shown(miss)} from its place, so the axis passes through another point.`,
  ];
}

/** For a sample that is wrong. The text goes on from "Pose 3, at t = 0.5 of its screw, …". */
export const differenceAt = (sample: Sample, tolerance: Tolerance): Difference =>
  notAPose(sample, tolerance) ??
  (sample.t === 0 || sample.t === 1
    ? ['ends', 'should be one of the keys, and is not.']
    : (wrongTurn(sample, tolerance) ?? wrongOrigin(sample, tolerance)));
