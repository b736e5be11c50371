import { growNodeArrays, NO_LINK, nodeArraysOf, type SphereTree } from '../../geometry/sphere-tree.js';
import { resized } from '../../resized.js';
import { fitToDescendants } from './node-fitter.js';

/** A copy of a binary tree whose leaves can be moved. Children still come after their parents. */
export class TreeEditor {
  readonly tree: SphereTree;

  readonly #parents: Uint32Array;
  readonly #arrays: ReturnType<typeof nodeArraysOf>;
  readonly #onRenumbered: (from: number, to: number) => void;
  /** The nodes whose leaves have changed. */
  readonly #stale = new Set<number>();

  /** `parents` has each node's, and `NO_LINK` for the root. Each move takes room for two more nodes. */
  constructor(
    original: SphereTree,
    parents: Uint32Array,
    maxMoves: number,
    onRenumbered: (from: number, to: number) => void,
  ) {
    const capacity = original.nodeCount + 2 * maxMoves;
    this.tree = { ...original };
    growNodeArrays(this.tree, capacity);
    this.#parents = resized(parents, capacity);
    this.#arrays = nodeArraysOf(original);
    this.#onRenumbered = onRenumbered;
  }

  get isFull(): boolean {
    return this.tree.nodeCount === this.#parents.length;
  }

  parentOf(node: number): number {
    return this.#parents[node];
  }

  /**
   * Makes a leaf the sibling of another, which is at most `distance` away. The two become a new pair of nodes, whose
   * parent takes the neighbour's place. The leaf's former sibling takes their parent's.
   */
  moveBeside(leaf: number, neighbor: number, distance: number): void {
    const { spheres, links, childCounts, nodeCount: pair } = this.tree;
    const parent = this.#parents[leaf];
    const sibling = leaf === links[parent] ? leaf + 1 : leaf - 1;
    this.tree.nodeCount += 2;
    this.#renumber(neighbor, pair);
    this.#renumber(leaf, pair + 1);
    links[neighbor] = pair;
    childCounts[neighbor] = 2;
    this.#parents[pair] = this.#parents[pair + 1] = neighbor;
    // Until it is refitted, this lets a search from the root find the leaf.
    spheres[4 * neighbor + 3] += distance;
    this.#markStale(neighbor);
    this.#renumber(sibling, parent);
    this.#markStale(parent);
  }

  /** Fits the spheres and normal cones above all the moves again, children first. */
  refit(): void {
    for (const node of Uint32Array.from(this.#stale).sort().reverse())
      if (this.tree.childCounts[node] > 0) fitToDescendants(this.tree, node);
  }

  #renumber(from: number, to: number): void {
    const { tree } = this;
    for (const [name, size] of this.#arrays)
      tree[name]!.copyWithin(size * to, size * from, size * (from + 1));
    if (tree.childCounts[to] > 0) this.#parents[tree.links[to]] = this.#parents[tree.links[to] + 1] = to;
    this.#onRenumbered(from, to);
  }

  #markStale(node: number): void {
    for (; node !== NO_LINK; node = this.#parents[node]) this.#stale.add(node);
  }
}
