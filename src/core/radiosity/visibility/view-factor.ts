// The form factor from a point to a polygon in closed form, with nothing in between.
import type { Receiver } from './lamp.js';

/** Room for a polygon that has been clipped many times, in numbers. */
export const POLYGON_CAPACITY = 3 * 24;

/** A convex polygon: packed xyz, relative to the receiver. */
export class Fragment {
  readonly corners = new Float64Array(POLYGON_CAPACITY);
  size = 0;
}

/** Writes to `kept` the part of a polygon where side · (a·x + b·y + c·z + d) ≥ 0, for the plane from `plane` on. */
export function clipPolygon(
  { corners, size }: Fragment,
  planes: Float64Array,
  plane: number,
  side: number,
  kept: Fragment,
): void {
  const a = side * planes[plane];
  const b = side * planes[plane + 1];
  const c = side * planes[plane + 2];
  const d = side * planes[plane + 3];
  let end = 0;
  let before = a * corners[size - 3] + b * corners[size - 2] + c * corners[size - 1] + d;
  for (let at = 0, last = size - 3; at < size; last = at, at += 3) {
    const height = a * corners[at] + b * corners[at + 1] + c * corners[at + 2] + d;
    if (before * height < 0) {
      const along = before / (before - height);
      for (let axis = 0; axis < 3; axis++)
        kept.corners[end++] = corners[last + axis] + along * (corners[at + axis] - corners[last + axis]);
    }
    if (height >= 0) for (let axis = 0; axis < 3; axis++) kept.corners[end++] = corners[at + axis];
    before = height;
  }
  kept.size = end < 9 ? 0 : end;
}

const whole = new Fragment();
const horizon = new Float64Array(4);

/** Writes the part of a polygon of packed xyz that is above the receiver's horizon. */
export function seenFrom(outline: Float64Array, receiver: Receiver, part: Fragment): Fragment {
  for (let at = 0; at < outline.length; at += 3) {
    whole.corners[at] = outline[at] - receiver.x;
    whole.corners[at + 1] = outline[at + 1] - receiver.y;
    whole.corners[at + 2] = outline[at + 2] - receiver.z;
  }
  whole.size = outline.length;
  horizon[0] = receiver.normalX;
  horizon[1] = receiver.normalY;
  horizon[2] = receiver.normalZ;
  clipPolygon(whole, horizon, 0, 1, part);
  return part;
}

/** Lambert's formula, for a polygon that is wholly above the horizon. It is negative from behind. */
export function lambertFactor({ corners, size }: Fragment, { normalX, normalY, normalZ }: Receiver): number {
  let sum = 0;
  for (let at = 0, last = size - 3; at < size; last = at, at += 3) {
    const x = corners[last + 1] * corners[at + 2] - corners[last + 2] * corners[at + 1];
    const y = corners[last + 2] * corners[at] - corners[last] * corners[at + 2];
    const z = corners[last] * corners[at + 1] - corners[last + 1] * corners[at];
    const sine = Math.sqrt(x * x + y * y + z * z);
    const cosine =
      corners[last] * corners[at] + corners[last + 1] * corners[at + 1] + corners[last + 2] * corners[at + 2];
    if (sine > 0) sum -= (Math.atan2(sine, cosine) * (x * normalX + y * normalY + z * normalZ)) / sine;
  }
  return sum / (2 * Math.PI);
}
