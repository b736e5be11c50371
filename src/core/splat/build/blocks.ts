import { nodeArraysOf } from '../../geometry/sphere-tree.js';
import { progressOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { selectSurfels } from '../leaves/surfel-arrays.js';
import type { Surfels } from '../surfels.js';
import {
  bisectInPasses,
  createBisector,
  isAxisMedian,
  type BisectionRule,
  type Bisector,
} from './bisector.js';
import { fitToDescendants } from './node-fitter.js';
import { planeIndex } from './partition.js';
import type { Subtree } from './subtree.js';

/** A block takes about as long to build as a thread takes to start, so less is not worth sharing. */
export const BLOCK_POINTS = 1 << 17;
/** With no neighbours to find, and the kernel to split it, a block can be this much larger. */
const QUICK_BLOCK_POINTS = 4 * BLOCK_POINTS;

export const blockPointsFor = ({ radii }: Surfels, rule: BisectionRule): number =>
  radii && isAxisMedian(rule) ? QUICK_BLOCK_POINTS : BLOCK_POINTS;

/** A node of the whole tree, and the run of the bisector's points that lies under it. */
export interface Block {
  node: number;
  level: number;
  /** Its descendants are numbered from here on, without gaps. */
  firstChild: number;
  start: number;
  end: number;
}

/**
 * The top of a hierarchy, split down to blocks whose subtrees can be built apart, in any order and on any thread.
 * The splits are those that bisecting all the points at once would give. Only a cloud's discs differ, since
 * neighbours are sought within a block.
 */
export class BlockedTree {
  readonly blocks: Block[] = [];

  readonly #surfels: Surfels;
  readonly #tree: Subtree;
  /** The nodes above the blocks, children first, with the share of each one's leaves that its first child has. */
  readonly #parents: { node: number; firstShare: number }[] = [];
  #order: Uint32Array = new Uint32Array(0);

  constructor(surfels: Surfels) {
    this.#surfels = surfels;
    this.#tree = emptySubtree(surfels);
  }

  *splitTop(rule: BisectionRule, blockPoints: number): Work<void> {
    const bisector = createBisector(this.#surfels.positions, rule);
    this.#order = bisector.order;
    const root = { node: 0, level: 0, firstChild: 1, start: 0, end: this.#order.length };
    yield* this.#split(bisector, root, blockPoints);
  }

  surfelsOf({ start, end }: Block): Surfels {
    return selectSurfels(this.#surfels, this.#order.subarray(start, end));
  }

  /** Copies in the subtree that was built from a block's surfels. */
  add({ node, level, firstChild }: Block, subtree: Subtree): void {
    const tree = this.#tree;
    const { links, childCounts } = subtree;
    for (let parent = 0; parent < links.length; parent++)
      if (childCounts[parent] > 0) links[parent] += firstChild - 1;
    for (const [name, size] of nodeArraysOf(subtree)) {
      // The root has its place beside its sibling, and the rest follow each other.
      tree[name]!.set(subtree[name]!.subarray(0, size), size * node);
      tree[name]!.set(subtree[name]!.subarray(size), size * firstChild);
    }
    tree.planes.set(subtree.planes, planeIndex(firstChild));
    tree.depth = Math.max(tree.depth, level + subtree.depth);
  }

  /** Fits the nodes above the blocks, once all are in. */
  finish(): Subtree {
    const { links, colors, intensities, classes } = this.#tree;
    for (const { node, firstShare } of this.#parents) {
      const first = links[node];
      const mix = (values: Uint8Array, size: number, part: number): void => {
        const [a, b] = [first, first + 1].map((child) => values[size * child + part]);
        values[size * node + part] = Math.round(b + firstShare * (a - b));
      };
      fitToDescendants(this.#tree, node);
      for (let channel = 0; colors && channel < 3; channel++) mix(colors, 3, channel);
      if (intensities) mix(intensities, 1, 0);
      if (classes) classes[node] = classes[first];
    }
    return this.#tree;
  }

  *#split(bisector: Bisector, block: Block, blockPoints: number): Work<void> {
    const { node, firstChild, start, end } = block;
    if (end - start <= blockPoints) return void this.blocks.push(block);
    const middle = yield* bisectInPasses(
      bisector,
      start,
      end,
      progressOf('build', start, this.#order.length),
    );
    this.#tree.links[node] = firstChild;
    this.#tree.childCounts[node] = 2;
    this.#tree.planes.set(bisector.plane, planeIndex(firstChild));
    const level = block.level + 1;
    const low = { node: firstChild, level, firstChild: firstChild + 2, start, end: middle };
    // The low side's n points make n − 1 pairs of descendants, which follow this pair.
    const high = {
      node: firstChild + 1,
      level,
      firstChild: firstChild + 2 * (middle - start),
      start: middle,
      end,
    };
    yield* this.#split(bisector, low, blockPoints);
    yield* this.#split(bisector, high, blockPoints);
    this.#parents.push({ node, firstShare: (middle - start) / (end - start) });
  }
}

function emptySubtree(surfels: Surfels): Subtree {
  const leafCount = surfels.vertices.length;
  const nodeCount = 2 * leafCount - 1;
  return {
    origin: surfels.origin,
    roots: [0],
    nodeCount,
    leafCount,
    depth: 0,
    spheres: new Float32Array(4 * nodeCount),
    cones: new Float32Array(4 * nodeCount),
    thicknesses: new Uint8Array(nodeCount),
    childCounts: new Uint8Array(nodeCount),
    links: new Uint32Array(nodeCount),
    colors: surfels.colors && new Uint8Array(3 * nodeCount),
    intensities: surfels.intensities && new Uint8Array(nodeCount),
    classes: surfels.classes && new Uint8Array(nodeCount),
    oriented: surfels.oriented,
    planes: new Float32Array(4 * (leafCount - 1)),
  };
}
