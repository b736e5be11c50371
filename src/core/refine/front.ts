/**
 * The active front: a cut through the hierarchy that moves by single splits and collapses.
 *
 * A split waits for the later contractions on each of its faces, so every triangle on show is one that the
 * contraction sequence itself made, and that its newest corner's bounds were measured on. The split nodes
 * end up as the wanted ones and what those need, whatever the path that led there.
 */
import type { Progress, Work } from '../work.js';
import type { Criterion } from './criteria.js';
import { DenseSet } from './front/dense-set.js';
import { childOfEntry, faceOfEntry, isKilled, type VertexHierarchy } from './hierarchy.js';

/** A move takes well under a microsecond, so a step of long work takes milliseconds. */
export const MOVES_PER_STEP = 8192;

/** How many moves are left is not known. */
export const MOVING: Progress = { phase: 'refine', fraction: 0 };

const NOTHING: Criterion = { shouldSplit: () => false };

export class ActiveFront {
  /** Three nodes for each face. They are current for the faces in `faces`. */
  readonly corners: Uint32Array;
  /** The live faces. */
  readonly faces: DenseSet;
  /** The nodes that have split or collapsed since someone last drained this. */
  readonly moved: DenseSet;
  /** The active nodes that have children. */
  readonly splittable: DenseSet;
  /** The split nodes that nothing depends on. */
  readonly collapsible: DenseSet;
  readonly isSplit: Uint8Array;
  /** For each node, how many split nodes have it as a prerequisite. */
  readonly dependents: Uint32Array;
  /** Live faces of the mesh itself, without stitches. */
  triangleCount = 0;
  /** All moves so far. */
  splits = 0;
  collapses = 0;

  #criterion = NOTHING;
  /** A queue of the wanted nodes, which starts at `#splitsDone`. */
  readonly #toSplit: number[] = [];
  #splitsDone = 0;
  /** A stack with a wanted node at the bottom, and on each node a prerequisite that it waits for. */
  readonly #forced: number[] = [];
  /** Unwanted collapsible nodes. They are listed once the splits are done, since those may need them. */
  #toCollapse: number[] | undefined;

  /** Starts at the roots. */
  constructor(readonly hierarchy: VertexHierarchy) {
    const { nodeCount, coarsestCorners } = hierarchy;
    this.corners = coarsestCorners.slice();
    this.faces = new DenseSet(coarsestCorners.length / 3);
    this.moved = new DenseSet(nodeCount);
    this.splittable = new DenseSet(nodeCount);
    this.collapsible = new DenseSet(nodeCount);
    this.isSplit = new Uint8Array(nodeCount);
    this.dependents = new Uint32Array(nodeCount);
    for (const root of hierarchy.roots) if (root >= hierarchy.leafCount) this.splittable.add(root);
    for (const face of hierarchy.rootFaces) this.#addFace(face);
  }

  get activeCount(): number {
    return this.hierarchy.roots.length + this.splits - this.collapses;
  }

  /** The mesh as it stands: three nodes for each triangle, stitches included. */
  triangles(): Uint32Array {
    const { faces, corners } = this;
    return new Uint32Array(3 * faces.size).map(
      (_, at) => corners[3 * faces.items[Math.floor(at / 3)] + (at % 3)],
    );
  }

  /** Moves all the way to what `criterion` wants. Without one, it goes back to the roots. */
  adapt(criterion = NOTHING): void {
    this.aim(criterion);
    this.advance(Infinity);
  }

  /** `adapt`, as long work. */
  *moveTo(criterion = NOTHING): Work<void> {
    this.aim(criterion);
    while (!this.advance(MOVES_PER_STEP)) yield MOVING;
  }

  /** Sets where `advance` heads. A criterion that wants a node must want its parent. */
  aim(criterion = NOTHING): void {
    const toSplit = this.#toSplit;
    this.#criterion = criterion;
    toSplit.length = this.#forced.length = this.#splitsDone = 0;
    this.#toCollapse = undefined;
    const { items, size } = this.splittable;
    for (let at = 0; at < size; at++) if (criterion.shouldSplit(items[at])) toSplit.push(items[at]);
  }

  /** Makes up to so many moves, splits first, and says whether the front has arrived. */
  advance(moves: number): boolean {
    let left = moves;
    for (let node = this.#nextSplit(); node >= 0; node = this.#nextSplit()) {
      if (left-- <= 0) return false;
      this.#split(node);
    }
    const toCollapse = (this.#toCollapse ??= this.#findUnwanted());
    while (toCollapse.length > 0) {
      if (left-- <= 0) return false;
      this.#collapse(toCollapse.pop()!, toCollapse);
    }
    return true;
  }

  /** The next node that is wanted or forced, and whose prerequisites are all split, or −1. */
  #nextSplit(): number {
    const { isSplit } = this;
    const forced = this.#forced;
    const toSplit = this.#toSplit;
    const { leafCount, prerequisites } = this.hierarchy;
    const { starts, items } = prerequisites;
    while (forced.length > 0 || this.#splitsDone < toSplit.length) {
      if (forced.length === 0) forced.push(toSplit[this.#splitsDone++]);
      const node = forced[forced.length - 1];
      if (isSplit[node]) {
        forced.pop();
        continue;
      }
      const end = starts[node - leafCount + 1];
      let at = starts[node - leafCount];
      while (at < end && isSplit[items[at]]) at++;
      if (at === end) return node;
      forced.push(items[at]);
    }
    return -1;
  }

  #findUnwanted(): number[] {
    const { items, size } = this.collapsible;
    const unwanted: number[] = [];
    for (let at = 0; at < size; at++) if (!this.#criterion.shouldSplit(items[at])) unwanted.push(items[at]);
    return unwanted;
  }

  #split(node: number): void {
    const { leafCount, children, touched, prerequisites } = this.hierarchy;
    const index = node - leafCount;
    for (let at = touched.starts[index]; at < touched.starts[index + 1]; at++) {
      const entry = touched.items[at];
      if (isKilled(entry)) this.#addFace(faceOfEntry(entry));
      else this.#replaceCorner(faceOfEntry(entry), node, children[2 * index + childOfEntry(entry)]);
    }
    for (let at = prerequisites.starts[index]; at < prerequisites.starts[index + 1]; at++)
      if (this.dependents[prerequisites.items[at]]++ === 0) this.collapsible.delete(prerequisites.items[at]);
    this.isSplit[node] = 1;
    this.splittable.delete(node);
    this.collapsible.add(node);
    for (let at = 2 * index; at < 2 * index + 2; at++) {
      if (children[at] < leafCount) continue;
      this.splittable.add(children[at]);
      if (this.#criterion.shouldSplit(children[at])) this.#toSplit.push(children[at]);
    }
    this.moved.add(node);
    this.splits++;
  }

  #collapse(node: number, toCollapse: number[]): void {
    const { leafCount, children, touched, prerequisites } = this.hierarchy;
    const index = node - leafCount;
    for (let at = touched.starts[index]; at < touched.starts[index + 1]; at++) {
      const entry = touched.items[at];
      if (isKilled(entry)) this.#removeFace(faceOfEntry(entry));
      else this.#replaceCorner(faceOfEntry(entry), children[2 * index + childOfEntry(entry)], node);
    }
    for (let at = prerequisites.starts[index]; at < prerequisites.starts[index + 1]; at++) {
      const freed = prerequisites.items[at];
      if (--this.dependents[freed] > 0) continue;
      this.collapsible.add(freed);
      if (!this.#criterion.shouldSplit(freed)) toCollapse.push(freed);
    }
    this.isSplit[node] = 0;
    this.collapsible.delete(node);
    this.splittable.delete(children[2 * index]);
    this.splittable.delete(children[2 * index + 1]);
    this.splittable.add(node);
    this.moved.add(node);
    this.collapses++;
  }

  #replaceCorner(face: number, from: number, to: number): void {
    const { corners } = this;
    for (let at = 3 * face; at < 3 * face + 3; at++) if (corners[at] === from) corners[at] = to;
  }

  #addFace(face: number): void {
    this.faces.add(face);
    if (face < this.hierarchy.faceCount) this.triangleCount++;
  }

  #removeFace(face: number): void {
    this.faces.delete(face);
    if (face < this.hierarchy.faceCount) this.triangleCount--;
  }
}
