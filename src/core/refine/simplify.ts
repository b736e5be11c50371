/**
 * Quadric edge collapse in rounds. Each round sweeps the vertices in order and contracts the edges that cost
 * less than a rising threshold and share no face with another of that round. That is nearly the greedy order
 * without a heap, and it keeps both the trees and the chains of dependencies short.
 */
import { boxCenter } from '../geometry/bounds.js';
import { vertexCount, type Mesh } from '../geometry/mesh.js';
import { forEachIndex, progressOf, stepsOf } from '../slices.js';
import type { Work } from '../work.js';
import { CollapsingMesh } from './simplify/collapsing-mesh.js';
import { CheapestEdges } from './simplify/cheapest-edges.js';
import { penaltyFor } from './simplify/penalties.js';
import { surfaceQuadrics } from './simplify/surface-quadrics.js';
import { BATCH } from './simplify/prefetch.js';
import type { Quadrics } from './simplify/quadrics.js';
import { checkRefinable, type Sequence } from './simplify/sequence.js';
import { surfaceBox } from './simplify/centering.js';

const PHASE = 'simplify';
const step = stepsOf(PHASE, { planes: 2, costs: 1, contract: 12 });

/**
 * From one round to the next. Cost grows as the sixth power of an edge's length, so this asks for 6% of the
 * vertices. Hardly more can be contracted at once, and a faster rise would leave the greedy order behind.
 */
const THRESHOLD_GROWTH = 1.2;
/** The list of vertices is cleared of those without edges once this share of them has been merged away. */
const DEAD_SHARE = 0.2;
const EDGES_PER_STEP = 2048;
const VERTICES_PER_STEP = 1 << 14;

class Simplifier {
  /** The contractions so far, as in a `Sequence`. */
  count = 0;
  readonly pairs: Uint32Array;
  readonly offsets: Float64Array;

  readonly #mesh: CollapsingMesh;
  readonly #quadrics: Quadrics;
  readonly #edges: CheapestEdges;
  /** Whether one of a vertex's faces has changed in this round. */
  readonly #isTouched: Uint8Array;
  /** The vertices that own an edge (see `CheapestEdges`), among some that no longer do. */
  #owners: Int32Array;
  /** The owners that this round tries. */
  readonly #due: Int32Array;
  #threshold = 0;

  constructor(input: Mesh, quadrics: Quadrics) {
    const count = vertexCount(input);
    this.pairs = new Uint32Array(2 * count);
    this.offsets = new Float64Array(3 * count);
    this.#mesh = new CollapsingMesh(count, input.triangles);
    this.#quadrics = quadrics;
    this.#edges = new CheapestEdges(this.#mesh, quadrics);
    this.#isTouched = new Uint8Array(count);
    this.#owners = new Int32Array(count).map((_, vertex) => vertex);
    this.#due = new Int32Array(count);
  }

  /** Finds the cheapest edge of every vertex. */
  findCosts(): Work<void> {
    return forEachIndex(PHASE, this.#owners.length, VERTICES_PER_STEP, (vertex) =>
      this.#edges.partnerOf(vertex),
    );
  }

  *run(): Work<void> {
    const vertexCount = this.#owners.length;
    for (let droppedAt = 0; this.#owners.length > 0;) {
      const dueCount = this.#findDue();
      this.#isTouched.fill(0);
      for (let start = 0; start < dueCount; start += EDGES_PER_STEP) {
        this.#sweep(start, Math.min(dueCount, start + EDGES_PER_STEP));
        yield progressOf(PHASE, this.count, vertexCount);
      }
      this.#raiseThreshold(dueCount);
      if (dueCount === 0 || this.count - droppedAt >= DEAD_SHARE * this.#owners.length) {
        this.#dropEdgeless();
        droppedAt = this.count;
      }
    }
  }

  /** Lists the owners whose cost is within the threshold. The infinite cost of one without edges never is. */
  #findDue(): number {
    const { costs } = this.#edges;
    const [owners, due, threshold] = [this.#owners, this.#due, Math.min(this.#threshold, Number.MAX_VALUE)];
    let count = 0;
    for (let at = 0; at < owners.length; at++) if (costs[owners[at]] <= threshold) due[count++] = owners[at];
    return count;
  }

  #dropEdgeless(): void {
    const { costs } = this.#edges;
    const owners = this.#owners;
    let count = 0;
    for (let at = 0; at < owners.length; at++) if (costs[owners[at]] < Infinity) owners[count++] = owners[at];
    this.#owners = owners.subarray(0, count);
  }

  /** If no edge was due, or the threshold is still 0, it first rises to the lowest cost above it. */
  #raiseThreshold(dueCount: number): void {
    const { costs } = this.#edges;
    if (dueCount === 0 || this.#threshold === 0) {
      let next = Infinity;
      for (const vertex of this.#owners)
        if (costs[vertex] > this.#threshold) next = Math.min(next, costs[vertex]);
      if (next < Infinity) this.#threshold = next;
    }
    this.#threshold *= THRESHOLD_GROWTH;
  }

  #sweep(start: number, end: number): void {
    const [due, isTouched] = [this.#due, this.#isTouched];
    for (let at = start; at < end; at++) {
      if (at % BATCH === 0) this.#edges.prefetch(due, at, Math.min(end, at + BATCH), isTouched);
      if (!isTouched[due[at]]) this.#tryCheapestEdge(due[at]);
    }
  }

  /** Contracts the cheapest edge that a vertex owns, if it is within the threshold even with its penalty. */
  #tryCheapestEdge(vertex: number): void {
    const edges = this.#edges;
    const threshold = this.#threshold;
    const other = edges.partnerOf(vertex);
    if (edges.costs[vertex] > threshold || this.#isTouched[other]) return;
    const cost = this.#quadrics.place(vertex, other);
    const penalty = penaltyFor(this.#mesh, this.#quadrics, vertex, other, threshold);
    if (cost + penalty <= threshold) this.#contract(vertex, other);
    else edges.chooseWithPenalties(vertex, threshold);
  }

  /** Merges two vertices at the quadrics' `optimum`. */
  #contract(kept: number, merged: number): void {
    const mesh = this.#mesh;
    const { optimum, positions } = this.#quadrics;
    for (let axis = 0; axis < 3; axis++)
      this.offsets[3 * this.count + axis] = optimum[axis] - positions[3 * kept + axis];
    this.pairs[2 * this.count] = kept;
    this.pairs[2 * this.count + 1] = merged;
    this.count++;
    this.#quadrics.merge(kept, merged);
    mesh.select(kept, merged);
    mesh.contract();
    this.#isTouched[kept] = this.#isTouched[merged] = 1;
    for (let at = 0; at < 2 * mesh.changedCount; at++) this.#isTouched[mesh.ring[at]] = 1;
    this.#edges.update(kept, merged);
  }
}

/** The contractions that take a mesh down to no faces, keeping boundaries and avoiding flips while it can. */
export function* simplify(mesh: Mesh, name = 'The mesh'): Work<Sequence> {
  checkRefinable(name, mesh);
  const center = boxCenter(surfaceBox(mesh));
  const positions = new Float64Array(mesh.positions.length);
  for (let at = 0; at < positions.length; at++) positions[at] = mesh.positions[at] - center[at % 3];
  const simplifier = new Simplifier(mesh, yield* step('planes', surfaceQuadrics(mesh, positions)));
  yield* step('costs', simplifier.findCosts());
  yield* step('contract', simplifier.run());
  const { count, pairs, offsets } = simplifier;
  return { count, pairs: pairs.slice(0, 2 * count), offsets: offsets.slice(0, 3 * count) };
}
