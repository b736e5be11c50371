import wasm from '#kernels/fit-nodes';
import { COSINE_SLACK } from '../../geometry/cones.js';
import { inSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { KernelMemory } from './kernel-memory.js';
import type { Discs, Surfels } from '../surfels.js';
import type { FittedNodes } from './node-fitter.js';
import type { Partition } from './partition.js';

const NODES_PER_STEP = 1 << 14;
const step = stepsOf('fit', { leaves: 1, parents: 4 });

interface Kernel {
  begin(...addressesAndSettings: number[]): void;
  placeLeaves(first: number, end: number, ...addresses: number[]): void;
  fitParents(last: number, first: number): void;
}

/** Gives each leaf its surfel, and each parent what `fitToDescendants` would, by the SIMD kernel. */
export function* fitTree(
  partition: Partition,
  { radii, normals, cosines }: Discs,
  { vertices, oriented }: Pick<Surfels, 'vertices' | 'oriented'>,
  memory: KernelMemory,
): Work<FittedNodes & { spheres: Float32Array }> {
  const kernel = memory.kernel<Kernel>(wasm);
  const { nodeCount, points, order, starts, ends } = partition;
  const [spheres, cones] = [4, 4].map((size) => memory.allocate(Float32Array, size * nodeCount));
  const [thicknesses, childCounts] = [1, 1].map((size) => memory.allocate(Uint8Array, size * nodeCount));
  const links = memory.allocate(Uint32Array, nodeCount);
  links.set(partition.links);
  const nodes = [starts, ends, links, spheres, cones, thicknesses, childCounts];
  const leaves = [points, order, vertices, radii, normals, cosines].map((values) =>
    values ? memory.addressOf(values) : 0,
  );
  kernel.begin(...nodes.map((values) => memory.addressOf(values)), +oriented, COSINE_SLACK);
  const placeSome = (start: number, end: number): void => kernel.placeLeaves(start, end, ...leaves);
  // Children come after their parents, so the parents are taken from the last.
  const fitSome = (start: number, end: number): void =>
    kernel.fitParents(nodeCount - 1 - start, nodeCount - end);
  yield* step('leaves', inSlices('fit', nodeCount, placeSome, NODES_PER_STEP));
  yield* step('parents', inSlices('fit', nodeCount, fitSome, NODES_PER_STEP));
  return {
    spheres: spheres.slice(),
    cones: cones.slice(),
    thicknesses: thicknesses.slice(),
    childCounts: childCounts.slice(),
    links: links.slice(),
    oriented,
  };
}
