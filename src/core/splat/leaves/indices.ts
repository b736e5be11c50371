/** Lists of indices, by which points are chosen and reordered. */
import { seededRandom } from '../../random.js';

export function indicesBelow(count: number): Uint32Array {
  const indices = new Uint32Array(count);
  for (let index = 0; index < count; index++) indices[index] = index;
  return indices;
}

export function indicesWhere(count: number, isWanted: (index: number) => boolean): Uint32Array {
  const indices = new Uint32Array(count);
  let found = 0;
  for (let index = 0; index < count; index++) if (isWanted(index)) indices[found++] = index;
  return indices.subarray(0, found);
}

/** At most `count` of the numbers below `total`: one at random from each of as many equal runs. */
export function stratified(total: number, count: number): Uint32Array {
  const random = seededRandom(1);
  const length = Math.min(total, count);
  const startOf = (run: number): number => Math.floor((run * total) / length);
  return new Uint32Array(length).map(
    (_, run) => startOf(run) + Math.floor(random() * (startOf(run + 1) - startOf(run))),
  );
}
