import { forEachInSlices } from '../../../slices.js';
import type { Work } from '../../../work.js';
import type { ElementNode } from '../mesh/subdivision.js';
import { SNAP } from '../mesh/tolerances.js';

/** Finds the element at a point (u, v) of a facet: by its lattice cell, then down what is left of the tree. */
export class Locator {
  /** For u, then v: the eye, the direction of the run's first cell, and its change from cell to cell. */
  readonly run = new Float64Array(6);

  /** For each facet: where its lattice starts, and its cells per unit of u and v. */
  readonly #lattices: Float64Array;
  /** For each facet: its cells along u and v, and the first of them in `entries`. */
  readonly #grids: Int32Array;
  /** Here and in `children`, an inner node's index, or the complement of an element's. */
  readonly #entries: Int32Array;
  readonly #children: Int32Array;
  readonly #cuts: Float64Array;

  private constructor(roots: ElementNode[], innerCount: number) {
    this.#lattices = new Float64Array(4 * roots.length);
    this.#grids = new Int32Array(3 * roots.length);
    this.#entries = new Int32Array(
      roots.reduce((sum, { lattice: { cells } }) => sum + cells[0] * cells[1], 0),
    );
    this.#children = new Int32Array(2 * innerCount);
    this.#cuts = new Float64Array(3 * innerCount);
  }

  /** The elements are the leaves, which are numbered in the order of the trees. */
  static *of(roots: ElementNode[], elementCount: number): Work<Locator> {
    const locator = new Locator(roots, elementCount - roots.length);
    let [innerNodes, elements, entry] = [0, 0, 0];
    const pack = ({ children, cut }: ElementNode): number => {
      if (!children) return ~elements++;
      const inner = innerNodes++;
      locator.#cuts.set(cut!, 3 * inner);
      locator.#children.set(children.map(pack), 2 * inner);
      return inner;
    };
    yield* forEachInSlices('subdivide', roots, 64, (root, facet) => {
      const { start, step, cells } = root.lattice;
      const top = pack(root);
      locator.#lattices.set([...start, 1 / step[0], 1 / step[1]], 4 * facet);
      locator.#grids.set([...cells, entry], 3 * facet);
      for (let row = 0; row < cells[1]; row++) {
        for (let column = 0; column < cells[0]; column++) {
          const [u, v] = [start[0] + (column + 0.5) * step[0], start[1] + (row + 0.5) * step[1]];
          locator.#entries[entry++] = locator.#descend(top, u, v, step);
        }
      }
    });
    return locator;
  }

  /** Writes the elements of the cells from `start` up to `end`, which lie in a row and see one facet. */
  locateRun(facet: number, nearness: Float64Array, items: Int32Array, start: number, end: number): void {
    const { run } = this;
    const lattices = this.#lattices;
    const grids = this.#grids;
    const cuts = this.#cuts;
    const entries = this.#entries;
    const children = this.#children;
    const u0 = lattices[4 * facet];
    const v0 = lattices[4 * facet + 1];
    const perU = lattices[4 * facet + 2];
    const perV = lattices[4 * facet + 3];
    const columns = grids[3 * facet];
    const rows = grids[3 * facet + 1];
    const first = grids[3 * facet + 2];
    const eyeU = run[0];
    const eyeV = run[3];
    const stepU = run[2];
    const stepV = run[5];
    for (
      let cell = start, towardsU = run[1], towardsV = run[4];
      cell < end;
      cell++, towardsU += stepU, towardsV += stepV
    ) {
      const depth = 1 / nearness[cell];
      const u = eyeU + depth * towardsU;
      const v = eyeV + depth * towardsV;
      // A facet is drawn a little wider than its lattice.
      let column = ((u - u0) * perU) | 0;
      let row = ((v - v0) * perV) | 0;
      if (column >>> 0 >= columns) column = column < 0 ? 0 : columns - 1;
      if (row >>> 0 >= rows) row = row < 0 ? 0 : rows - 1;
      let node = entries[first + row * columns + column];
      while (node >= 0)
        node = children[2 * node + +(cuts[3 * node] * u + cuts[3 * node + 1] * v > cuts[3 * node + 2])];
      items[cell] = ~node;
    }
  }

  /** The deepest node that holds all of the cell round (u, v). */
  #descend(node: number, u: number, v: number, step: number[]): number {
    const cuts = this.#cuts;
    while (node >= 0) {
      const height = cuts[3 * node] * u + cuts[3 * node + 1] * v - cuts[3 * node + 2];
      const reach = (Math.abs(cuts[3 * node]) * step[0] + Math.abs(cuts[3 * node + 1]) * step[1]) / 2;
      if (Math.abs(height) < reach - SNAP / 100) break;
      node = this.#children[2 * node + (height > 0 ? 1 : 0)];
    }
    return node;
  }
}
