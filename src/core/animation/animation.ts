/** The animation editor's document, and where everything is at any moment. */
import type { Box } from '../geometry/bounds.js';
import type { Mesh } from '../geometry/mesh.js';
import { clamp, lerp, type Vec3 } from '../geometry/vector.js';
import type { PrimitiveName } from '../geometry/shapes/primitive-names.js';
import { Path } from '../motion/path.js';
import { compose, numbersOf, relativeTo, type Pose } from '../motion/pose.js';

export interface ImportedMesh {
  name: string;
  mesh: Mesh;
}

export type Shape = PrimitiveName | ImportedMesh;

export const shapeName = (shape: Shape): string => (typeof shape === 'string' ? shape : shape.name);

/** One end of a morph. The shape is centred on its box, whose longest side becomes `size`. */
export interface MorphEnd {
  shape: Shape;
  size: number;
  /** As `#rrggbb`. */
  color: string;
}

export type Side = 'from' | 'to';
export const SIDES = ['from', 'to'] as const;

export interface MovingMorph {
  /** Stays the same through edits. It is not saved. */
  id: number;
  from: MorphEnd;
  to: MorphEnd;
  /** The key poses of A's motion M(t), evenly spaced. There is at least one: A's start. */
  keys: readonly Pose[];
  /** P: where B ends. */
  placement: Pose;
  /** Seconds. */
  start: number;
  duration: number;
}

/** The floor is y = 0. */
export interface Animation {
  morphs: readonly MovingMorph[];
  /** Where it is seen from, written as for the `camera` attribute. */
  camera?: string;
  /** Whether that camera backs away wherever it would crop the motion. A close-up does not. */
  keepInView?: boolean;
  /** The framed box: the least that is in view when there is no camera. Edits leave it, and so the view, as it is. */
  frame?: Box;
}

/** Times in seconds that differ by less than this are the same but for rounding. */
export const SAME_TIME = 1e-9;
/** Likewise for the numbers of a pose or a size, which a file may give to six decimals. */
const SAME_PLACE = 1e-6;

export const endOf = ({ start, duration }: MovingMorph): number => start + duration;

/** That of the larger shape. */
export const sizeOf = ({ from, to }: MovingMorph): number => Math.max(from.size, to.size);

export const lengthOf = ({ morphs }: Animation): number => Math.max(0, ...morphs.map(endOf));

/** M(1)⁻¹·P: the pose of B relative to the last key. A is matched against B in this pose. */
export const alignmentOf = ({ keys, placement }: MovingMorph): Pose => relativeTo(keys.at(-1)!, placement);

/**
 * A morph at its own time t, where `from` is M(t) and `to` is M(t)·M(1)⁻¹·P. The vertex that pairs a with b lies
 * at (1 − t)·from·a + t·to·b, which is M(t)·[(1 − t)·a + t·M(1)⁻¹·P·b].
 */
export interface Moment {
  morph: MovingMorph;
  t: number;
  from: Pose;
  to: Pose;
}

export function momentOf(morph: MovingMorph, t: number): Moment {
  const from = new Path(morph.keys).at(t);
  return { morph, t, from, to: t === 1 ? morph.placement : compose(from, alignmentOf(morph)) };
}

export const centerAt = ({ from, to, t }: Moment): Vec3 => lerp(from.O, to.O, t);

/** Whether `later` starts with the very shape that `earlier` leaves, so that the two are one object. */
export function continues(earlier: MovingMorph, later: MovingMorph): boolean {
  if (later.start <= earlier.start || later.from.shape !== earlier.to.shape) return false;
  const ending = [earlier.to.size, ...numbersOf(earlier.placement)];
  return [later.from.size, ...numbersOf(later.keys[0])].every(
    (value, at) => Math.abs(value - ending[at]) < SAME_PLACE,
  );
}

/**
 * All that is to be seen. A shape waits as A before its morph, and stays as B after it. Of morphs that continue
 * one another only the current one is shown, since they are one object.
 */
export function momentsAt({ morphs }: Animation, seconds: number): Moment[] {
  const isBeforeItsTurn = (morph: MovingMorph): boolean =>
    seconds < morph.start && morphs.some((earlier) => continues(earlier, morph));
  const isSucceeded = (morph: MovingMorph): boolean =>
    seconds > endOf(morph) - SAME_TIME &&
    morphs.some((later) => seconds >= later.start && continues(morph, later));
  return morphs
    .filter((morph) => !isBeforeItsTurn(morph) && !isSucceeded(morph))
    .map((morph) =>
      momentOf(morph, seconds >= endOf(morph) ? 1 : clamp((seconds - morph.start) / morph.duration, 0, 1)),
    );
}
