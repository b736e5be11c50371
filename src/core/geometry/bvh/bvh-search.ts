import { boundsOffset, firstChild, firstSlot, primitiveCount, type Bvh } from '../bvh.js';

/** Whether the six numbers of a box from `at` on meet `box`. */
export const overlaps = (boxes: ArrayLike<number>, at: number, box: Float64Array): boolean =>
  boxes[at] <= box[3] &&
  boxes[at + 3] >= box[0] &&
  boxes[at + 1] <= box[4] &&
  boxes[at + 4] >= box[1] &&
  boxes[at + 2] <= box[5] &&
  boxes[at + 5] >= box[2];

/** Visits the primitives of every leaf whose box meets `box`. `mayHold` can rule out more nodes by their boxes. */
export function forEachNear(
  { bounds, links, order }: Bvh,
  box: Float64Array,
  visit: (primitive: number) => void,
  mayHold?: (bounds: Float32Array, at: number) => boolean,
): void {
  const pending = links.length > 0 ? [0] : [];
  while (pending.length > 0) {
    const node = pending.pop()!;
    if (!overlaps(bounds, boundsOffset(node), box) || mayHold?.(bounds, boundsOffset(node)) === false)
      continue;
    const count = primitiveCount(links, node);
    if (count === 0) pending.push(firstChild(links, node), firstChild(links, node) + 1);
    for (let slot = 0; slot < count; slot++) visit(order[firstSlot(links, node) + slot]);
  }
}
