/**
 * A bounding volume hierarchy over any primitives, given only their boxes. Splits follow the surface area
 * heuristic, evaluated in bins as in Wald, "On fast Construction of SAH-based Bounding Volume Hierarchies".
 */
import { progressOf } from '../slices.js';
import type { Work } from '../work.js';

/** Node 0 is the root; with no primitives there are no nodes. The functions below say how nodes are packed. */
export interface Bvh {
  bounds: Float32Array;
  links: Int32Array;
  /** The primitives' indices, leaf by leaf. Data stored in this order can be indexed by slot directly. */
  order: Uint32Array;
  /** Nodes on the longest path from the root, which is also enough room for a traversal's stack. */
  depth: number;
}

/** Where a node's box starts in `bounds`: min x, y, z and max x, y, z, rounded outwards to single precision. */
export const boundsOffset = (node: number): number => 6 * node;

/** How many primitives a leaf holds. It is 0 for an inner node. */
export const primitiveCount = (links: Int32Array, node: number): number => links[2 * node + 1];

/** The slot in `order` of a leaf's first primitive. The others follow it. */
export const firstSlot = (links: Int32Array, leaf: number): number => links[2 * leaf];

/** The first child of an inner node. The second follows it. */
export const firstChild = (links: Int32Array, node: number): number => links[2 * node];

const BINS = 12;
/** The cost of visiting a node, where testing a primitive costs 1. */
const NODE_COST = 1;
/** Most nodes hold no more than so many full leaves, and there the best axis gains little over the widest. */
const FEW_LEAVES = 6;
/** Primitives handled between two steps of the work. */
const STEP = 1 << 15;

function clearBox(box: Float64Array, at: number): void {
  box[at] = box[at + 1] = box[at + 2] = Infinity;
  box[at + 3] = box[at + 4] = box[at + 5] = -Infinity;
}

function growBox(box: Float64Array, at: number, by: Float64Array, from: number): void {
  box[at] = Math.min(box[at], by[from]);
  box[at + 1] = Math.min(box[at + 1], by[from + 1]);
  box[at + 2] = Math.min(box[at + 2], by[from + 2]);
  box[at + 3] = Math.max(box[at + 3], by[from + 3]);
  box[at + 4] = Math.max(box[at + 4], by[from + 4]);
  box[at + 5] = Math.max(box[at + 5], by[from + 5]);
}

function halfArea(box: Float64Array): number {
  const x = box[3] - box[0];
  const y = box[4] - box[1];
  const z = box[5] - box[2];
  return x * y + y * z + z * x;
}

/** Splits ranges of `order`. Its arrays are scratch space, so that the build allocates nothing per node. */
class Splitter {
  /** The box of the range last measured. */
  readonly box = new Float64Array(6);

  readonly #boxes: Float64Array;
  readonly #order: Uint32Array;
  /** Along each axis, for min + max, which is twice a primitive's centre. */
  readonly #lowestCenters = new Float64Array(3);
  readonly #binsPerUnit = new Float64Array(3);
  readonly #binBoxes = new Float64Array(6 * BINS);
  readonly #binCounts = new Int32Array(BINS);
  readonly #costsAbove = new Float64Array(BINS);
  readonly #swept = new Float64Array(6);

  constructor(boxes: Float64Array, order: Uint32Array) {
    this.#boxes = boxes;
    this.#order = order;
  }

  measure(start: number, end: number): void {
    const boxes = this.#boxes;
    const order = this.#order;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      let lowestCenter = Infinity;
      let highestCenter = -Infinity;
      for (let slot = start; slot < end; slot++) {
        const from = boxes[6 * order[slot] + axis];
        const to = boxes[6 * order[slot] + axis + 3];
        low = Math.min(low, from);
        high = Math.max(high, to);
        lowestCenter = Math.min(lowestCenter, from + to);
        highestCenter = Math.max(highestCenter, from + to);
      }
      this.box[axis] = low;
      this.box[axis + 3] = high;
      this.#lowestCenters[axis] = lowestCenter;
      // A little less than all the bins, so that the highest centre falls in the last.
      this.#binsPerUnit[axis] = (BINS * (1 - 1e-9)) / (highestCenter - lowestCenter);
    }
  }

  /**
   * Reorders the measured range and returns where its second half starts, or −1 if it is best left a leaf. A range
   * of up to `widestOnly` primitives is split along its widest axis only.
   */
  split(start: number, end: number, leafSize: number, widestOnly: number): number {
    const count = end - start;
    if (count === 1) return -1;
    let bestCost = count <= leafSize ? (count - NODE_COST) * halfArea(this.box) : Infinity;
    const binsPerUnit = this.#binsPerUnit;
    const widest = count <= widestOnly ? Math.min(binsPerUnit[0], binsPerUnit[1], binsPerUnit[2]) : Infinity;
    let bestAxis = -1;
    let bestBin = 0;
    for (let axis = 0; axis < 3; axis++) {
      if (this.#binsPerUnit[axis] === Infinity || this.#binsPerUnit[axis] > widest) continue;
      this.#fillBins(start, end, axis);
      clearBox(this.#swept, 0);
      for (let bin = 1, below = 0; bin < BINS; bin++) {
        if (this.#binCounts[bin - 1] === 0) continue;
        below += this.#binCounts[bin - 1];
        growBox(this.#swept, 0, this.#binBoxes, 6 * (bin - 1));
        const cost = below * halfArea(this.#swept) + this.#costsAbove[bin];
        if (below === count || !(cost < bestCost)) continue;
        bestCost = cost;
        bestAxis = axis;
        bestBin = bin;
      }
    }
    if (bestAxis >= 0) return this.#partition(start, end, bestAxis, bestBin);
    // Primitives that share one centre cannot be told apart, so any halving will do.
    return count <= leafSize ? -1 : (start + end) >> 1;
  }

  #binOf(primitive: number, axis: number): number {
    const center = this.#boxes[6 * primitive + axis] + this.#boxes[6 * primitive + axis + 3];
    return ((center - this.#lowestCenters[axis]) * this.#binsPerUnit[axis]) | 0;
  }

  #fillBins(start: number, end: number, axis: number): void {
    for (let bin = 0; bin < BINS; bin++) {
      this.#binCounts[bin] = 0;
      clearBox(this.#binBoxes, 6 * bin);
    }
    for (let slot = start; slot < end; slot++) {
      const bin = this.#binOf(this.#order[slot], axis);
      this.#binCounts[bin]++;
      growBox(this.#binBoxes, 6 * bin, this.#boxes, 6 * this.#order[slot]);
    }
    clearBox(this.#swept, 0);
    for (let bin = BINS - 1, above = 0; bin > 0; bin--) {
      above += this.#binCounts[bin];
      growBox(this.#swept, 0, this.#binBoxes, 6 * bin);
      this.#costsAbove[bin] = above * halfArea(this.#swept);
    }
  }

  #partition(start: number, end: number, axis: number, firstBinAbove: number): number {
    const order = this.#order;
    let middle = start;
    for (let slot = start; slot < end; slot++) {
      const primitive = order[slot];
      if (this.#binOf(primitive, axis) >= firstBinAbove) continue;
      order[slot] = order[middle];
      order[middle++] = primitive;
    }
    return middle;
  }
}

/**
 * `boxes` has six finite numbers a primitive: min x, y, z and max x, y, z. No leaf holds more than `leafSize`
 * primitives. `fillsLeaves` is for a tracer that tests a whole leaf at the cost of one primitive, so that none is
 * split further. The result takes at most 68 bytes a primitive.
 */
export function* buildBvh(boxes: Float64Array, { leafSize = 4, fillsLeaves = false } = {}): Work<Bvh> {
  const count = boxes.length / 6;
  const order = new Uint32Array(count).map((_, index) => index);
  const bounds = new Float32Array(12 * count);
  const links = new Int32Array(4 * count);
  const splitter = new Splitter(boxes, order);
  const pending = count > 0 ? [{ node: 0, start: 0, end: count, level: 1 }] : [];
  let nodeCount = pending.length;
  let depth = 0;
  let handled = 0;

  for (let task = pending.pop(); task; task = pending.pop()) {
    const { node, start, end, level } = task;
    splitter.measure(start, end);
    for (let side = 0; side < 6; side++) {
      const value = splitter.box[side];
      // Two units in the last place of a single, so that rounding to nearest cannot shrink the box.
      bounds[6 * node + side] = value + (side < 3 ? -1 : 1) * (Math.abs(value) * 2 ** -22 + 1e-37);
    }
    const middle =
      fillsLeaves && end - start <= leafSize
        ? -1
        : splitter.split(start, end, leafSize, fillsLeaves ? FEW_LEAVES * leafSize : 0);
    links[2 * node] = middle < 0 ? start : nodeCount;
    links[2 * node + 1] = middle < 0 ? end - start : 0;
    if (middle >= 0) {
      pending.push({ node: nodeCount + 1, start: middle, end, level: level + 1 });
      pending.push({ node: nodeCount, start, end: middle, level: level + 1 });
      nodeCount += 2;
    }
    depth = Math.max(depth, level);
    if ((handled += end - start) < STEP) continue;
    handled = 0;
    yield progressOf('build', start, count);
  }
  return { bounds: bounds.slice(0, 6 * nodeCount), links: links.slice(0, 2 * nodeCount), order, depth };
}
