import type { SphereTree } from '../../geometry/sphere-tree.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { MAX_GROUP, nodeBytes, OFFSET_BYTES } from './qs-layout.js';

/** Subtrees of more leaves than this hold few of the file's bytes. */
const FEW_LEAVES = 64;
/** A smaller tree arrives in about one request, so it has no pages to save. */
const MIN_STREAMED_LEAVES = 50_000;

/**
 * Decides which nodes of a binary tree to skip, so that the rest form sibling groups of up to four. At the bottom,
 * where most nodes are, it finds the grouping of fewest bytes: skipping every other level would often leave pairs.
 * Higher in a large tree it skips the largest nodes, since one that lies deep among smaller ones costs a view a page.
 */
export class QsGrouping {
  readonly #tree: SphereTree;
  readonly #isStreamed: boolean;
  readonly #nodeBytes: number;
  /** For each node and each k from 1 to 4, the fewest bytes that store its subtree as at most k siblings. */
  readonly #costs: Uint32Array;
  /** Leaves under each node, counted no further than one past `FEW_LEAVES`. */
  readonly #leaves: Uint8Array;

  constructor(tree: SphereTree, isStreamed = tree.leafCount >= MIN_STREAMED_LEAVES) {
    this.#isStreamed = isStreamed;
    this.#tree = tree;
    this.#nodeBytes = nodeBytes(!!tree.colors);
    this.#costs = new Uint32Array(MAX_GROUP * tree.nodeCount);
    this.#leaves = new Uint8Array(tree.nodeCount);
  }

  /** Dynamic programming, from the last node to the first, so that children come before their parents. */
  *plan(): Work<void> {
    const { nodeCount } = this.#tree;
    yield* inSlices('group', nodeCount, (start, end) => {
      for (let done = start; done < end; done++) this.#findCosts(nodeCount - 1 - done);
    });
  }

  /** Writes the nodes that become the children of a parent to `out` from `at` on, and returns where they end. */
  groupUnder(node: number, out: Uint32Array, at: number): number {
    if (!this.#isStreamed || this.#leaves[node] <= FEW_LEAVES) return this.#skip(node, MAX_GROUP, out, at);
    return this.#skipLargest(node, out, at);
  }

  /** Starts from the node alone, and puts its two children in the place of the largest member until the group is full. */
  #skipLargest(node: number, out: Uint32Array, at: number): number {
    const { spheres, childCounts, links } = this.#tree;
    const sizeAt = (place: number): number =>
      childCounts[out[place]] > 0 ? spheres[4 * out[place] + 3] : -1;
    out[at] = node;
    for (let end = at + 1; end < at + MAX_GROUP; end++) {
      let largest = at;
      for (let place = at + 1; place < end; place++) if (sizeAt(place) > sizeAt(largest)) largest = place;
      out.copyWithin(largest + 1, largest, end);
      out[largest] = links[out[largest]];
      out[largest + 1] = out[largest] + 1;
    }
    return at + MAX_GROUP;
  }

  #cost(node: number, slots: number): number {
    return this.#costs[MAX_GROUP * node + slots - 1];
  }

  /** How many of the slots the first child should get. An even division wins ties, which keeps the tree shallow. */
  #firstSlots(node: number, slots: number): number {
    const first = this.#tree.links[node];
    let best = slots >> 1;
    let least = this.#cost(first, best) + this.#cost(first + 1, slots - best);
    for (let slotsOfFirst = 1; slotsOfFirst < slots; slotsOfFirst++) {
      const cost = this.#cost(first, slotsOfFirst) + this.#cost(first + 1, slots - slotsOfFirst);
      if (cost >= least) continue;
      best = slotsOfFirst;
      least = cost;
    }
    return best;
  }

  #findCosts(node: number): void {
    const costs = this.#costs;
    const at = MAX_GROUP * node;
    if (this.#tree.childCounts[node] === 0) {
      this.#leaves[node] = 1;
      costs[at] = costs[at + 1] = costs[at + 2] = costs[at + 3] = this.#nodeBytes;
      return;
    }
    const first = this.#tree.links[node];
    this.#leaves[node] = Math.min(FEW_LEAVES + 1, this.#leaves[first] + this.#leaves[first + 1]);
    // If the node is skipped, its children a and b share two, three or four slots.
    const a = MAX_GROUP * first;
    const b = a + MAX_GROUP;
    const inTwo = costs[a] + costs[b];
    const inThree = Math.min(costs[a] + costs[b + 1], costs[a + 1] + costs[b]);
    const inFour = Math.min(costs[a] + costs[b + 2], costs[a + 1] + costs[b + 1], costs[a + 2] + costs[b]);
    // If it is kept, it takes one slot, and they share a new group. Only more than four leaves need an offset there.
    const kept = this.#nodeBytes + (this.#leaves[node] > MAX_GROUP ? OFFSET_BYTES : 0) + inFour;
    costs[at] = kept;
    costs[at + 1] = Math.min(kept, inTwo);
    costs[at + 2] = Math.min(kept, inThree);
    costs[at + 3] = Math.min(kept, inFour);
  }

  /** Lets a node's children share its slots. */
  #skip(node: number, slots: number, out: Uint32Array, at: number): number {
    const first = this.#tree.links[node];
    const slotsOfFirst = this.#firstSlots(node, slots);
    return this.#keepOrSkip(
      first + 1,
      slots - slotsOfFirst,
      out,
      this.#keepOrSkip(first, slotsOfFirst, out, at),
    );
  }

  #keepOrSkip(node: number, slots: number, out: Uint32Array, at: number): number {
    if (this.#cost(node, slots) < this.#cost(node, 1)) return this.#skip(node, slots, out, at);
    out[at] = node;
    return at + 1;
  }
}
