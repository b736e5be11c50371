/** The usual mistakes in fitting a parent's sphere. Each is known by the radius that it gives to every parent. */
import { distance } from '../../geometry/vector.js';
import { ListedTree } from './listed-tree.js';

/** A radius matches a mistake's formula if it is this near to it, as a share, beyond what printing explains. */
const FORMULA_TOLERANCE = 1e-3;

export interface Mistake {
  code: string;
  advice: string;
}

/** For each node, the radius at which its sphere would hold its leaves' spheres, and their centres alone. */
export interface NeededRadii {
  spheres: number[];
  centers: number[];
}

export class SphereMistakes {
  readonly #tree: ListedTree;
  readonly #needed: NeededRadii;
  readonly #tolerance: number;
  readonly #parents: number[];

  constructor(tree: ListedTree, needed: NeededRadii, tolerance: number) {
    this.#tree = tree;
    this.#needed = needed;
    this.#tolerance = tolerance;
    this.#parents = tree.topDown.filter((node) => tree.children[node].length > 1);
  }

  /** Why spheres are too small, if one mistake explains them all. */
  causeOfSmall(): Mistake | undefined {
    if (this.#parents.every((node) => this.#holdsOnlyCenters(node))) {
      const advice =
        'Each parent holds only the centres of its children: add each child’s radius to its distance.';
      return { code: 'centers-only', advice };
    }
    if (this.#parents.every((node) => this.#liesMidway(node))) {
      const advice =
        'Each parent is midway between its children. With that radius, it must lie nearer to the larger one.';
      return { code: 'midway-center', advice };
    }
    return undefined;
  }

  /**
   * The node that shows best that diameters were printed, if they were. A tree of spheres that are all twice their
   * size agrees with itself, so only the parents of leaves show it.
   */
  nodeWithDiameter(): number | undefined {
    const tree = this.#tree;
    const lowest = this.#parents.filter((node) => tree.children[node].every((child) => tree.isLeaf(child)));
    // Where a pair's leaves coincide, the right radius fits the mistake too.
    const isRight = (node: number): boolean => this.#hasRadius(node, this.#needed.spheres[node], 4);
    if (lowest.every(isRight) || !lowest.every((node) => this.#countsDistanceTwice(node))) return undefined;
    return lowest.reduce((a, b) => (tree.nodes[b].radius > tree.nodes[a].radius ? b : a));
  }

  #holdsOnlyCenters(node: number): boolean {
    const furthest = Math.max(...this.#childrenOf(node).map(({ away }) => away));
    return this.#hasRadius(node, furthest) || this.#hasRadius(node, this.#needed.centers[node]);
  }

  /** With the radius of the smallest sphere round both children, which is right only at that sphere's own centre. */
  #liesMidway(node: number): boolean {
    const [a, b] = this.#childrenOf(node);
    return (
      Math.abs(a.away - b.away) <= 2 * this.#tolerance &&
      this.#hasRadius(node, a.away + (a.radius + b.radius) / 2)
    );
  }

  #countsDistanceTwice(node: number): boolean {
    return this.#hasRadius(
      node,
      Math.max(...this.#childrenOf(node).map(({ away, radius }) => 2 * away + radius)),
      2,
    );
  }

  #hasRadius(node: number, radius: number, tolerances = 1): boolean {
    return (
      Math.abs(this.#tree.nodes[node].radius - radius) <=
      tolerances * this.#tolerance + FORMULA_TOLERANCE * radius
    );
  }

  /** Each child's distance from the node's centre, and its radius. */
  #childrenOf(node: number): { away: number; radius: number }[] {
    const { nodes, children } = this.#tree;
    return children[node].map((child) => ({
      away: distance(nodes[node].center, nodes[child].center),
      radius: nodes[child].radius,
    }));
  }
}
