/** Which numbers make a pose, in any file that holds one. */
import { number, object, pipe, maxValue, minValue, strictTuple } from 'valibot';
import { formatError } from '../../formats/file-errors.js';
import { angleBetween, cross, dot, length, toDegrees } from '../../geometry/vector.js';
import { orthonormalized, type Pose } from '../pose.js';

/** Squared distances must still fit single precision. */
export const LARGEST_COORDINATE = 1e18;

const coordinate = pipe(number(), minValue(-LARGEST_COORDINATE), maxValue(LARGEST_COORDINATE));
export const vectorSchema = strictTuple(
  [coordinate, coordinate, coordinate],
  'Expected a list of three numbers',
);
export const poseSchema = object({ O: vectorSchema, U: vectorSchema, V: vectorSchema, W: vectorSchema });

/** As far as rounding to two decimals can change a length, and the product of two axes. */
const LENGTH_SLACK = 0.0105;
const PRODUCT_SLACK = 0.018;

/** A pose as it was typed, made exactly rigid. `place` names it in the message if it is not nearly so. */
export function rigidPose(place: string, pose: Pose): Pose {
  const rounded = (value: number): number => Number(value.toPrecision(4));
  for (const name of ['U', 'V', 'W'] as const) {
    if (Math.abs(length(pose[name]) - 1) <= LENGTH_SLACK) continue;
    throw formatError(
      place,
      `it is scaled: ${name} has length ${rounded(length(pose[name]))}. U, V and W must be unit vectors.`,
    );
  }
  for (const [first, second] of [
    ['U', 'V'],
    ['V', 'W'],
    ['U', 'W'],
  ] as const) {
    const cosine = dot(pose[first], pose[second]);
    if (Math.abs(cosine) <= PRODUCT_SLACK) continue;
    const degrees = toDegrees(angleBetween(pose[first], pose[second]));
    throw formatError(
      place,
      `it is sheared: ${first} and ${second} are ${rounded(degrees)}° apart. They must be at right angles.`,
    );
  }
  if (dot(cross(pose.U, pose.V), pose.W) < 0) {
    throw formatError(
      place,
      'it is mirrored, and no motion can reach that. W must be U × V: reverse one of the three.',
    );
  }
  return orthonormalized(pose);
}
