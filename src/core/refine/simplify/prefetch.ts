/**
 * A large mesh does not fit in the cache, and a contraction that waits for each of its fifty cache lines in turn
 * spends most of its time waiting. JavaScript has no prefetch instruction, but the processor overlaps the reads of a
 * short loop, so the data of a batch of contractions is read once beforehand.
 */

/** So many contractions' data fits in the nearest cache. */
export const BATCH = 16;

/** The doubles in a cache line. */
const LINE = 8;

/** Keeps the compiler from dropping the reads. */
const sink = new Float64Array(1);

/** Reads the number at `stride` times each index. */
export function prefetchIntegers(
  array: Int32Array,
  stride: number,
  indices: Int32Array,
  count: number,
): void {
  let bits = 0;
  for (let at = 0; at < count; at++) bits |= array[Math.imul(stride, indices[at])];
  sink[0] = bits;
}

/** Reads the record of `size` numbers at each index: its middle, or both ends if it is longer than a cache line. */
export function prefetchRecords(array: Float64Array, size: number, indices: Int32Array, count: number): void {
  let sum = 0;
  for (let at = 0; at < count; at++) {
    const first = Math.imul(size, indices[at]);
    sum += size > LINE ? array[first] + array[first + size - 1] : array[first + (size >> 1)];
  }
  sink[0] = sum;
}
