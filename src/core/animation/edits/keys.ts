/** Edits to one morph's poses. Each returns a new morph, and leaves the old one as it was. */
import {
  addScaled,
  cross,
  distance,
  length,
  normalize,
  rotate,
  subtract,
  toRadians,
  type Vec3,
} from '../../geometry/vector.js';
import { Path } from '../../motion/path.js';
import { turned, type Pose } from '../../motion/pose.js';
import { sizeOf, type MorphEnd, type MovingMorph } from '../animation.js';

/** What can be placed: a key by its index, the first being A's start, or B. */
export type PoseId = number | 'to';

/** Points nearer than this are one but for rounding. */
const SAME_POINT = 1e-9;
/** In sizes of the shape. A smaller loop is hard to tell from a spin on the spot, and a larger one needs more room. */
const LOOP_RADIUS = 0.9;

export const poseOf = (morph: MovingMorph, poseId: PoseId): Pose =>
  poseId === 'to' ? morph.placement : morph.keys[poseId];

export const shapeAt = (morph: MovingMorph, poseId: PoseId): MorphEnd =>
  poseId === 'to' ? morph.to : morph.from;

/** Whether this is a last key that has not been moved away from B. */
export const standsAtB = ({ keys, placement }: MovingMorph, poseId: PoseId): boolean =>
  poseId === keys.length - 1 && poseId > 0 && distance(keys[poseId].O, placement.O) < SAME_POINT;

/** A last key that stands at B moves with it, so that the motion still carries the shape all the way. */
export function withPose(morph: MovingMorph, poseId: PoseId, pose: Pose): MovingMorph {
  if (poseId !== 'to') return { ...morph, keys: morph.keys.with(poseId, pose) };
  const last = morph.keys.at(-1)!;
  const follows = standsAtB(morph, morph.keys.length - 1);
  return {
    ...morph,
    placement: pose,
    keys: follows ? morph.keys.with(-1, { ...last, O: pose.O }) : morph.keys,
  };
}

/** Inserts a key next to another pose, half-way along the motion from there. Returns its index too. */
export function insertKey(morph: MovingMorph, near: PoseId): { morph: MovingMorph; index: number } {
  const { keys, placement } = morph;
  const index = Math.max(1, Math.min(near === 'to' ? Infinity : near + 1, keys.length - 1));
  const key =
    keys.length === 1 ? { ...keys[0], O: placement.O } : new Path(keys.slice(index - 1, index + 1)).at(0.5);
  return { morph: { ...morph, keys: keys.toSpliced(index, 0, key) }, index };
}

/** Inserts three keys next to another pose, which loop the loop on the way to the next key. The index is the top one's. */
export function insertLoop(morph: MovingMorph, near: PoseId): { morph: MovingMorph; index: number } {
  // A loop needs a key on either side, and stands over the pose half-way between them.
  const { keys } = morph.keys.length > 1 ? morph : insertKey(morph, near).morph;
  const { morph: withMiddle, index } = insertKey({ ...morph, keys }, near);
  const middle = withMiddle.keys[index];
  const up: Vec3 = [0, 1, 0];
  const across = cross(subtract(keys[index].O, keys[index - 1].O), up);
  const axis: Vec3 = length(across) > SAME_POINT ? normalize(across) : [0, 0, 1];
  const radius = LOOP_RADIUS * sizeOf(morph);
  // The screw into the loop turns by 45°, so it sets off 22.5° below its chord. A chord that climbs 1 in 2 is
  // steeper than that, which keeps the shape off the floor.
  const run = distance(keys[index].O, middle.O) + Math.SQRT1_2 * radius;
  const center = addScaled(middle.O, up, run / 2 + Math.SQRT1_2 * radius);
  const loop = [45, 180, 315].map(toRadians).map((radians) => ({
    ...turned(middle, axis, radians),
    O: addScaled(center, rotate(up, axis, radians), -radius),
  }));
  return { morph: { ...morph, keys: keys.toSpliced(index, 0, ...loop) }, index: index + 1 };
}

/** The only key stays, since it is A's start. */
export const deleteKey = (morph: MovingMorph, index: number): MovingMorph =>
  morph.keys.length > 1 ? { ...morph, keys: morph.keys.toSpliced(index, 1) } : morph;

export const moveKey = (morph: MovingMorph, from: number, to: number): MovingMorph => ({
  ...morph,
  keys: morph.keys.toSpliced(from, 1).toSpliced(to, 0, morph.keys[from]),
});
