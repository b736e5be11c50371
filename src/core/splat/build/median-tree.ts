import wasm from '#kernels/median-tree';
import { SCRATCH_BYTES } from '../../kernels/median-tree-layout.js';
import { progressOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { BisectionRule } from './bisector.js';
import type { KernelMemory } from './kernel-memory.js';
import type { Partition } from './partition.js';

/** Points that are split in one step of work: a millisecond or two. */
const POINTS_PER_STEP = 200_000;

interface Kernel {
  begin(count: number, isCompact: boolean, ...addresses: number[]): void;
  sortAlong(axis: number): void;
  addRoot(): void;
  splitSome(points: number): number;
  depth(): number;
}

/** What `partitionPoints` gives for a rule that `isAxisMedian`, several times sooner. Its arrays lie in `memory`. */
export function* medianPartition(
  positions: Float32Array,
  { split }: BisectionRule,
  memory: KernelMemory,
): Work<Partition> {
  const kernel = memory.kernel<Kernel>(wasm);
  const count = positions.length / 3;
  const nodeCount = 2 * count - 1;
  const [points, planes] = [3 * count, 4 * (count - 1)].map((length) =>
    memory.allocate(Float32Array, length),
  );
  const [order, starts, ends, links] = [count, nodeCount, nodeCount, nodeCount].map((length) =>
    memory.allocate(Uint32Array, length),
  );
  const scratch = memory.allocate(Uint8Array, SCRATCH_BYTES * count);
  const arrays = [positions, scratch, points, order, starts, ends, links, planes];
  kernel.begin(count, split === 'compact', ...arrays.map((values) => memory.addressOf(values)));
  for (let axis = 0; axis < 3; axis++) {
    kernel.sortAlong(axis);
    yield progressOf('partition', 0, nodeCount);
  }
  kernel.addRoot();
  for (let found = 1; found < nodeCount;) {
    found = kernel.splitSome(POINTS_PER_STEP);
    yield progressOf('partition', found, nodeCount);
  }
  memory.freeFrom(scratch);
  return { points, order, starts, ends, links, planes, nodeCount, depth: kernel.depth() };
}
