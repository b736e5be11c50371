/** The two ways to bring a bisector's low side to the front, once its plane and heights are known. */
import type { Bisector } from './bisector.js';

/** Moves the points below the plane, and `ties` of those on it, to the front. Returns where they end. */
export function swapLowFirst(
  { points, order, plane, heights }: Bisector,
  start: number,
  end: number,
  ties: number,
): number {
  const offset = plane[3];
  let low = start;
  for (let high = end - 1; low <= high;) {
    while (low <= high && heights[low] < offset) low++;
    while (low <= high && !(heights[high] < offset)) high--;
    if (low < high) swap(heights, points, order, low++, high--);
  }
  for (let index = low, stop = low + ties; low < stop; index++) {
    if (heights[index] === offset) swap(heights, points, order, low++, index);
  }
  return low;
}

function swap(heights: Float32Array, points: Float32Array, order: Uint32Array, a: number, b: number): void {
  const height = heights[a];
  heights[a] = heights[b];
  heights[b] = height;
  const index = order[a];
  order[a] = order[b];
  order[b] = index;
  const from = Math.imul(3, a);
  const to = Math.imul(3, b);
  const x = points[from];
  const y = points[from + 1];
  const z = points[from + 2];
  points[from] = points[to];
  points[from + 1] = points[to + 1];
  points[from + 2] = points[to + 2];
  points[to] = x;
  points[to + 1] = y;
  points[to + 2] = z;
}

/** `swapLowFirst`, but slower: it keeps the order on each side, so that ties fall as they do in the kernel's sorted lists. */
export function moveLowFirst(bisector: Bisector, start: number, end: number, ties: number): number {
  const { points, order, heights, scratch, scratchOrder } = bisector;
  const offset = bisector.plane[3];
  let low = start;
  let high = 0;
  // Each point is written to both sides and counted on one, since the processor could not predict a branch.
  for (let index = start; index < end; index++) {
    const isLow = heights[index] === offset ? +(ties-- > 0) : +(heights[index] < offset);
    order[low] = scratchOrder[high] = order[index];
    points[3 * low] = scratch[3 * high] = points[3 * index];
    points[3 * low + 1] = scratch[3 * high + 1] = points[3 * index + 1];
    points[3 * low + 2] = scratch[3 * high + 2] = points[3 * index + 2];
    low += isLow;
    high += 1 - isLow;
  }
  for (let index = 0; index < high; index++) order[low + index] = scratchOrder[index];
  for (let at = 0, to = 3 * low; at < 3 * high; at++) points[to++] = scratch[at];
  return low;
}
