// Most formats do not say which way is up, so it is guessed from the model's box. A wrong guess lays a room on its
// side, so y stays up unless the evidence is plain.
import type { Box } from '../../geometry/bounds.js';
import { subtract } from '../../geometry/vector.js';

/** Lower along z than this share of both other sides. A cube must not pass by rounding. */
const LOWEST = 0.95;
/**
 * How far the bottom may be from z = 0, as a share of the height: enough for a floor's thickness. It may not be
 * farther than the box is from y = 0, but for `tie`.
 */
const FLOOR_OFFSET = { most: 0.15, tie: 0.01 };
/**
 * A room that lies on its side has its height for a depth, so it is `tall` and `wide` times as large the other ways.
 * An upright shaft or corridor is narrow one way, and something `flat` is a wall or a picture.
 */
const ON_ITS_SIDE = { tall: 2.5, wide: 1.5, flat: 10 };

/** Rooms are wider than they are high, and modellers put the floor near 0. */
export function standsOnXyPlane({ min, max }: Box): boolean {
  const [width, alongY, alongZ] = subtract(max, min);
  const [offsetY, offsetZ] = [Math.abs(min[1]) / alongY, Math.abs(min[2]) / alongZ];
  return (
    alongZ < LOWEST * Math.min(width, alongY) &&
    offsetZ < Math.min(FLOOR_OFFSET.most, offsetY + FLOOR_OFFSET.tie)
  );
}

/**
 * A glTF file should have y up, but one that was taken out of a larger scene may have lost the turn that gave it
 * that. It takes a shape that no upright room has, not even a corridor or a shaft, to overrule the format.
 */
export function liesOnItsSide({ min, max }: Box): boolean {
  const [width, height, depth] = subtract(max, min);
  const isFlat = depth < height / ON_ITS_SIDE.flat;
  return (
    !isFlat && height > ON_ITS_SIDE.tall * depth && width > ON_ITS_SIDE.wide * depth && height > width / 2
  );
}
