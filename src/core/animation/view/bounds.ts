import { boundingBox, type Box, type Sphere } from '../../geometry/bounds.js';
import { addScaled, type Vec3 } from '../../geometry/vector.js';
import { centerAt, momentOf, sizeOf, type Animation, type MovingMorph, type Shape } from '../animation.js';

/** A screw turns by half a turn at most, so its trail bends by at most about 11° at each point. */
const POINTS_PER_KEY = 16;
const trails = new WeakMap<MovingMorph, Vec3[]>();

/** Points along the way of a morph's centre. */
export function trailOf(morph: MovingMorph): Vec3[] {
  const steps = POINTS_PER_KEY * morph.keys.length;
  const trail =
    trails.get(morph) ??
    Array.from({ length: steps + 1 }, (_, step) => centerAt(momentOf(morph, step / steps)));
  trails.set(morph, trail);
  return trail;
}

/** Spheres that hold each shape along its trail. `radiusOf` is that of a shape of size one. */
export const spheresOf = ({ morphs }: Animation, radiusOf: (shape: Shape) => number): Sphere[] =>
  morphs.flatMap((morph) => {
    const [from, to] = [morph.from, morph.to].map(({ shape, size }) => size * radiusOf(shape));
    return trailOf(morph).map((center, at, { length }) => ({
      center,
      radius: from + ((to - from) * at) / (length - 1),
    }));
  });

/** A box round every trail and key that reaches down to the floor. Margins are in multiples of the shapes' size. */
export function animationBounds({ morphs }: Animation, margin: number, marginBelow = 0): Box {
  const points = morphs.flatMap((morph) => {
    const size = sizeOf(morph);
    const { min, max } = boundingBox([...trailOf(morph), ...morph.keys.map(({ O }) => O)].flat());
    const [low, high] = [addScaled(min, [1, 1, 1], -margin * size), addScaled(max, [1, 1, 1], margin * size)];
    return [...low.with(1, Math.min(0, min[1] - marginBelow * size)), ...high];
  });
  // An empty animation still gets some floor to look at.
  return points.length > 0 ? boundingBox(points) : { min: [-3, 0, -1], max: [3, 3, 1] };
}

/** A little under half a shape, since `frameMotion` backs away if that crops anything. */
const FRAMED_MARGIN = 0.4;

/** Gives a document that has no framed box one round its present motion, so that later edits leave the view still. */
export const withFramedBox = (animation: Animation): Animation => ({
  ...animation,
  frame: animation.frame ?? animationBounds(animation, FRAMED_MARGIN),
});
