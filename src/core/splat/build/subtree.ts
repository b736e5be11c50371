import type { SphereTree } from '../../geometry/sphere-tree.js';
import { stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { KernelMemory } from './kernel-memory.js';
import { estimateDiscs } from '../leaves/estimate-discs.js';
import type { Discs, Surfels } from '../surfels.js';
import { isAxisMedian, type BisectionRule } from './bisector.js';
import { fitTree } from './fit-tree.js';
import { medianPartition } from './median-tree.js';
import { partitionPoints, type Partition } from './partition.js';

/** More than the kernels need. Memory that is never touched costs nothing. */
const KERNEL_BYTES_PER_POINT = 192;
const step = stepsOf('build', { partition: 2, discs: 2, fit: 1 });

/** A binary tree with the planes that bisected it, as in `Partition`: that of one block, or of all of a model. */
export interface Subtree extends SphereTree {
  spheres: Float32Array;
  planes: Float32Array;
}

export const buildSubtree = (surfels: Surfels, rule: BisectionRule): Work<Subtree> =>
  KernelMemory.lend(KERNEL_BYTES_PER_POINT * surfels.vertices.length, (memory) =>
    build(surfels, rule, memory),
  );

/**
 * Bisects from the top down, and then fits spheres and normal cones from the bottom up. `medianPartition` and `fitTree` run
 * kernels, whose plain versions are `partition.ts` and `node-fitter.ts`. A cloud's discs are estimated in between,
 * since the partition serves to find each point's neighbours.
 */
function* build(surfels: Surfels, rule: BisectionRule, memory: KernelMemory): Work<Subtree> {
  const { origin, positions, colors, intensities, classes } = surfels;
  const bisecting = isAxisMedian(rule)
    ? medianPartition(positions, rule, memory)
    : partitionPoints(positions, rule);
  const partition = yield* step('partition', bisecting);
  const discs = surfels.radii
    ? (surfels as Discs)
    : yield* step('discs', estimateDiscs(partition, surfels, memory));
  const { nodeCount, depth, planes, order } = partition;
  return {
    ...(yield* step('fit', fitTree(partition, discs, surfels, memory))),
    ...{ origin, roots: [0], nodeCount, leafCount: order.length, depth, planes: planes.slice() },
    colors: colors && meansOf(colors, 3, partition),
    intensities: intensities && meansOf(intensities, 1, partition),
    classes: classes && classesOf(classes, partition),
  };
}

/** A node's leaves are consecutive, so its mean is a difference of two running sums. */
function meansOf(values: Uint8Array, size: number, { starts, ends, order }: Partition): Uint8Array {
  const sums = new Uint32Array(size * (order.length + 1));
  for (let place = 0, at = 0; place < order.length; place++) {
    for (let part = 0; part < size; part++, at++)
      sums[at + size] = sums[at] + values[size * order[place] + part];
  }
  const means = new Uint8Array(size * starts.length);
  for (let node = 0, at = 0; node < starts.length; node++) {
    const start = starts[node];
    const end = ends[node];
    for (let part = 0; part < size; part++)
      // The store rounds down.
      means[at++] = 0.5 + (sums[size * end + part] - sums[size * start + part]) / (end - start);
  }
  return means;
}

/** Classes have no mean. One leaf's class stands for the node's, so each keeps its share of the picture. */
function classesOf(classes: Uint8Array, { starts, ends, order }: Partition): Uint8Array {
  const out = new Uint8Array(starts.length);
  for (let node = 0; node < out.length; node++) out[node] = classes[order[(starts[node] + ends[node]) >>> 1]];
  return out;
}
