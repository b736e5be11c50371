import { bisect, createBisector, type BisectionRule } from '../build/bisector.js';

/**
 * The first levels of bisection, chosen from a sample. They are always at the median, so that all the blocks are
 * about as large. Node k has the children 2k and 2k + 1, and the root is node 1.
 */
export class TopPlanes {
  readonly blockCount: number;

  readonly #planes: Float64Array;
  /** Of the points that lie exactly on each plane, the share that go to the first child, and how many are owed to it. */
  readonly #tieShares: Float64Array;
  readonly #tiesOwed: Float64Array;

  constructor(sample: Float32Array, levels: number, partition: BisectionRule['partition']) {
    this.blockCount = 2 ** levels;
    this.#planes = new Float64Array(4 * this.blockCount);
    this.#tieShares = new Float64Array(this.blockCount);
    this.#tiesOwed = new Float64Array(this.blockCount);
    const bisector = createBisector(sample, { partition, split: 'median' });
    const split = (node: number, start: number, end: number): void => {
      if (node >= this.blockCount) return;
      const middle = bisect(bisector, start, end);
      const heights = bisector.heights.subarray(start, end);
      const below = heights.reduce((count, height) => count + +(height < bisector.plane[3]), 0);
      const ties = heights.reduce((count, height) => count + +(height === bisector.plane[3]), 0);
      this.#planes.set(bisector.plane, 4 * node);
      this.#tieShares[node] = (middle - start - below) / (ties || 1);
      split(2 * node, start, middle);
      split(2 * node + 1, middle, end);
    };
    split(1, 0, sample.length / 3);
  }

  /** The block of the next point. Millions of repeats of one point are dealt out among several. */
  blockOf(x: number, y: number, z: number): number {
    const planes = this.#planes;
    let node = 1;
    while (node < this.blockCount) {
      const at = 4 * node;
      const height = Math.fround(planes[at] * x + planes[at + 1] * y + planes[at + 2] * z);
      node = 2 * node + (height === planes[at + 3] ? this.#sideOfTie(node) : +(height > planes[at + 3]));
    }
    return node - this.blockCount;
  }

  /** Error diffusion: the first child gets a point whenever it is owed a whole one. */
  #sideOfTie(node: number): number {
    this.#tiesOwed[node] += this.#tieShares[node];
    if (this.#tiesOwed[node] < 1) return 1;
    this.#tiesOwed[node]--;
    return 0;
  }
}
