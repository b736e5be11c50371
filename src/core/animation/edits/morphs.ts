/** New morphs, and edits to the list of them. Each edit returns a new document, and leaves the old one as it was. */
import { add, type Vec3 } from '../../geometry/vector.js';
import { poseAt, type Pose } from '../../motion/pose.js';
import { endOf, lengthOf, sizeOf, type Animation, type MovingMorph } from '../animation.js';
import { ANIMATION_LIMITS } from '../limits.js';

/** How far a new morph travels, and how far behind a copy stands, in sizes of the shape. Above 1, shapes stand clear. */
const [STRIDE, COPY_OFFSET] = [2, 1.5];

let lastId = 0;
export const newMorphId = (): number => ++lastId;

const shifted = (pose: Pose, by: Vec3): Pose => ({ ...pose, O: add(pose.O, by) });

/** A block and a sphere on the floor, with the last key at the sphere. The block is 0.75 high. */
export function firstMorph(): MovingMorph {
  const placement = poseAt([2, 0.5, 0]);
  return {
    id: newMorphId(),
    from: { shape: 'block', size: 1, color: '#29a861' },
    to: { shape: 'sphere', size: 1, color: '#3380eb' },
    keys: [poseAt([-2, 0.375, 0]), placement],
    placement,
    start: 0,
    duration: 3,
  };
}

/** Goes on from where `earlier` ends, and back across the floor as its first shape. */
export function morphAfter(earlier: MovingMorph): MovingMorph {
  const [x, , z] = earlier.placement.O;
  const stride = STRIDE * sizeOf(earlier);
  const placement: Pose = {
    ...earlier.keys[0],
    O: [x > 0 ? x - stride : x + stride, earlier.keys[0].O[1], z],
  };
  return {
    ...earlier,
    id: newMorphId(),
    from: earlier.to,
    to: earlier.from,
    keys: [earlier.placement, placement],
    placement,
    start: Math.min(endOf(earlier), ANIMATION_LIMITS.seconds),
  };
}

/** A copy that stands just behind the original, where both can be seen. */
export function copyOf(morph: MovingMorph): MovingMorph {
  const offset: Vec3 = [0, 0, -COPY_OFFSET * sizeOf(morph)];
  const keys = morph.keys.map((key) => shifted(key, offset));
  return { ...morph, id: newMorphId(), keys, placement: shifted(morph.placement, offset) };
}

export const addMorph = (animation: Animation, morph: MovingMorph): Animation => ({
  ...animation,
  morphs: [...animation.morphs, morph],
});

export const deleteMorph = (animation: Animation, id: number): Animation => ({
  ...animation,
  morphs: animation.morphs.filter((morph) => morph.id !== id),
});

/** The same animation, sped up or slowed down to take so many seconds. */
export function withDuration(animation: Animation, seconds: number): Animation {
  const scaled = (time: number): number => (time / lengthOf(animation)) * seconds;
  const morphs = animation.morphs.map((morph) => ({
    ...morph,
    start: scaled(morph.start),
    duration: scaled(morph.duration),
  }));
  return { ...animation, morphs };
}
