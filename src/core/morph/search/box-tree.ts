import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Region } from './region.js';

/** About where testing a node's box begins to save tests of its items. */
const LEAF_SIZE = 6;
const PER_STEP = 1 << 14;
/** The centres that are looked at to choose a cut. More would give slightly better cuts, and a slower build. */
const SAMPLES = 16;

/**
 * A tree of boxes in double precision, which tells apart normals that differ by the perturbation alone.
 * Nodes lie in depth-first order, so a search needs no stack.
 */
export class BoxTree {
  /** The items that the last search found. */
  readonly found: Uint32Array;
  readonly #boxes: Float64Array;
  readonly #order: Uint32Array;
  #nodeBoxes = new Float64Array(0);
  /** Where each node's items start in `order`. A leaf's items end where those of the next node start. */
  readonly #starts: Uint32Array;
  /** The first node that is not within each node. */
  readonly #exits: Uint32Array;
  #nodeCount = 0;

  static *over(boxes: Float64Array): Work<BoxTree> {
    const tree = new BoxTree(boxes);
    const count = tree.#order.length;
    const pending = count > 0 ? [0, count] : [];
    yield* inSlices('tree', count, (_, end) => tree.#divide(pending, end), PER_STEP);
    tree.#nodeBoxes = new Float64Array(6 * tree.#nodeCount);
    tree.#starts[tree.#nodeCount] = count;
    yield* inSlices('tree', tree.#nodeCount, (start, end) => tree.#fit(start, end), PER_STEP);
    return tree;
  }

  private constructor(boxes: Float64Array) {
    this.#boxes = boxes;
    const count = boxes.length / 6;
    this.found = new Uint32Array(count);
    this.#order = new Uint32Array(count);
    for (let item = 0; item < count; item++) this.#order[item] = item;
    this.#starts = new Uint32Array(2 * count + 1);
    this.#exits = new Uint32Array(2 * count);
  }

  /** Fills `found` with the items whose boxes may meet the region, and returns their number. */
  search(region: Region): number {
    const nodeBoxes = this.#nodeBoxes;
    const boxes = this.#boxes;
    const exits = this.#exits;
    const starts = this.#starts;
    const order = this.#order;
    const found = this.found;
    const nodeCount = this.#nodeCount;
    const { box } = region;
    // prettier-ignore
    const x0 = box[0], y0 = box[1], z0 = box[2], x1 = box[3], y1 = box[4], z1 = box[5];
    const hasPlanes = region.planeCount > 0;
    const misses = (other: Float64Array, at: number): boolean =>
      // One branch instead of six, since each of them is hard to predict.
      (+(other[at] > x1) |
        +(other[at + 1] > y1) |
        +(other[at + 2] > z1) |
        +(other[at + 3] < x0) |
        +(other[at + 4] < y0) |
        +(other[at + 5] < z0)) !==
        0 ||
      (hasPlanes && region.planesExclude(other, at));
    let count = 0;
    for (let node = 0; node < nodeCount;) {
      if (misses(nodeBoxes, 6 * node)) {
        node = exits[node];
        continue;
      }
      // An inner node starts where its first child does, so this loop is empty for it.
      for (let at = starts[node++]; at < starts[node]; at++) {
        found[count] = order[at];
        count += +!misses(boxes, 6 * order[at]);
      }
    }
    return count;
  }

  /** Makes nodes from a stack of ranges of `order`, the leftmost on top, until all items before `until` are in leaves. */
  #divide(pending: number[], until: number): void {
    while (pending.length > 0 && pending[pending.length - 2] < until) {
      const end = pending.pop()!;
      const start = pending.pop()!;
      this.#starts[this.#nodeCount++] = start;
      if (end - start <= LEAF_SIZE) continue;
      const middle = this.#partition(start, end);
      pending.push(middle, end, start, middle);
    }
  }

  /** Cuts across the widest spread of centres, as samples show it. Centres are left doubled, which keeps their order. */
  #partition(start: number, end: number): number {
    const boxes = this.#boxes;
    const order = this.#order;
    const stride = 1 + Math.floor((end - start) / SAMPLES);
    let [widest, cutAxis, cut] = [0, 0, 0];
    for (let axis = 0; axis < 3; axis++) {
      let [low, high] = [Infinity, -Infinity];
      for (let at = start; at < end; at += stride) {
        const center = boxes[6 * order[at] + axis] + boxes[6 * order[at] + axis + 3];
        if (center < low) low = center;
        if (center > high) high = center;
      }
      if (high - low <= widest) continue;
      widest = high - low;
      cutAxis = axis;
      cut = (low + high) / 2;
    }
    let middle = start;
    // Every item is swapped, and only those below the cut move the middle on, so that nothing branches.
    for (let at = start; at < end && widest > 0; at++) {
      const item = order[at];
      order[at] = order[middle];
      order[middle] = item;
      middle += +(boxes[6 * item + cutAxis] + boxes[6 * item + cutAxis + 3] < cut);
    }
    // The many triangles of one flat face share a normal.
    return middle > start && middle < end ? middle : (start + end) >> 1;
  }

  /** Boxes a range of nodes, counted from the last, so that children come before their parents. */
  #fit(start: number, end: number): void {
    const boxes = this.#boxes;
    const order = this.#order;
    const starts = this.#starts;
    const exits = this.#exits;
    const nodeCount = this.#nodeCount;
    const nodeBoxes = this.#nodeBoxes;
    for (let node = nodeCount - 1 - start; node >= nodeCount - end; node--) {
      const isLeaf = starts[node + 1] > starts[node];
      // An inner node's first child comes next, and its second where the first ends.
      const second = isLeaf ? 0 : exits[node + 1];
      exits[node] = isLeaf ? node + 1 : exits[second];
      for (let axis = 0; axis < 3; axis++) {
        let low = isLeaf ? Infinity : Math.min(nodeBoxes[6 * node + 6 + axis], nodeBoxes[6 * second + axis]);
        let high = isLeaf
          ? -Infinity
          : Math.max(nodeBoxes[6 * node + 9 + axis], nodeBoxes[6 * second + axis + 3]);
        for (let at = starts[node]; at < starts[node + 1]; at++) {
          low = Math.min(low, boxes[6 * order[at] + axis]);
          high = Math.max(high, boxes[6 * order[at] + axis + 3]);
        }
        nodeBoxes[6 * node + axis] = low;
        nodeBoxes[6 * node + axis + 3] = high;
      }
    }
  }
}
