import { nextCorner, previousCorner, type CollapsingMesh } from './collapsing-mesh.js';
import { penaltyFor } from './penalties.js';
import { BATCH, prefetchRecords } from './prefetch.js';
import type { Quadrics } from './quadrics.js';

const UNKNOWN = -1;
/** A threshold that no cost is within, so that no edge is given its penalty. */
const NO_PENALTIES = -1;

/**
 * A vertex owns its edges to higher numbers, and remembers the cheapest. Merging only adds planes, so the cost of
 * an edge whose other end has changed is still a lower bound, and is not worked out again until it is needed.
 */
export class CheapestEdges {
  /** For each vertex. None of its edges costs less, and it is infinite for a vertex that owns none. */
  readonly costs: Float64Array;

  readonly #mesh: CollapsingMesh;
  readonly #quadrics: Quadrics;
  readonly #partners: Int32Array;
  /** Whether a vertex's cost includes penalties, which any change nearby may lift. */
  readonly #isPenalized: Uint8Array;
  /** Whether a vertex is among `#ends`. Zero between calls. */
  readonly #isListed: Uint8Array;
  readonly #corners: Int32Array;
  /** The other ends of the edges that are being compared. */
  readonly #ends: Int32Array;
  #endCount = 0;
  readonly #batch = new Int32Array(2 * BATCH);

  constructor(mesh: CollapsingMesh, quadrics: Quadrics) {
    const count = mesh.valence.length;
    this.costs = new Float64Array(count);
    this.#mesh = mesh;
    this.#quadrics = quadrics;
    this.#partners = new Int32Array(count).fill(UNKNOWN);
    this.#isPenalized = new Uint8Array(count);
    this.#isListed = new Uint8Array(count);
    this.#corners = new Int32Array(mesh.faceCount + 1);
    this.#ends = new Int32Array(count + 1);
  }

  /** Brings what the cheapest edges of some vertices, in rising order, need into the cache, unless an end is locked. */
  prefetch(vertices: Int32Array, start: number, end: number, isLocked: Uint8Array): void {
    const { nearby } = this.#mesh;
    const batch = this.#batch;
    let count = 0;
    for (let at = start; at < end; at++) {
      const partner = this.#partners[vertices[at]];
      if (isLocked[vertices[at]] || (partner !== UNKNOWN && isLocked[partner])) continue;
      batch[count++] = vertices[at];
      if (partner !== UNKNOWN) batch[count++] = partner;
    }
    const found = this.#mesh.prefetch(batch, count);
    prefetchRecords(this.#quadrics.positions, 3, nearby, found);
    // No vertex of the batch owns an edge to a number below the first, so those quadrics are not needed.
    let higher = 0;
    for (let at = 0; at < found; at++) {
      nearby[higher] = nearby[at];
      higher += Number(nearby[at] >= vertices[start]);
    }
    this.#quadrics.prefetch(nearby, higher);
  }

  /** The other end of a vertex's cheapest edge. This brings its cost up to date. */
  partnerOf(vertex: number): number {
    if (this.#partners[vertex] === UNKNOWN) {
      this.#listEdgesOf(vertex);
      this.#choose(vertex);
    }
    return this.#partners[vertex];
  }

  /** Chooses again, with penalties on the edges that would otherwise pass `threshold`. */
  chooseWithPenalties(vertex: number, threshold: number): void {
    this.#listEdgesOf(vertex);
    this.#choose(vertex, threshold);
  }

  /** Follows the contraction just made. The lower number is kept, so no other vertex comes to own a new edge. */
  update(kept: number, merged: number): void {
    const mesh = this.#mesh;
    for (let at = 0; at < mesh.killedCount; at++) this.#outdate(mesh.tipOf(mesh.killed[at]), kept, merged);
    for (let at = 0; at < 2 * mesh.changedCount; at++) {
      this.#outdate(mesh.ring[at], kept, merged);
      this.#listEdge(kept, mesh.ring[at]);
    }
    this.#choose(kept);
    this.costs[merged] = Infinity;
  }

  /** Forgets a neighbour's cheapest edge if the contraction may have changed which that is. */
  #outdate(neighbor: number, kept: number, merged: number): void {
    const partners = this.#partners;
    if (this.#isPenalized[neighbor]) this.costs[neighbor] = 0;
    else if (partners[neighbor] !== kept && partners[neighbor] !== merged) return;
    partners[neighbor] = UNKNOWN;
  }

  #listEdgesOf(vertex: number): void {
    const { vertexAt } = this.#mesh;
    const corners = this.#corners;
    for (let at = 0, count = this.#mesh.gather(vertex, corners); at < count; at++) {
      this.#listEdge(vertex, vertexAt[nextCorner(corners[at])]);
      this.#listEdge(vertex, vertexAt[previousCorner(corners[at])]);
    }
  }

  /** Adds an edge to `#ends` if the vertex owns it and it is new. That is a matter of chance, so it has no branch. */
  #listEdge(vertex: number, other: number): void {
    const isOwned = Number(other > vertex);
    this.#ends[this.#endCount] = other;
    this.#endCount += isOwned & ~this.#isListed[other];
    this.#isListed[other] = isOwned;
  }

  /** Remembers the cheapest of the listed edges, and empties the list. */
  #choose(vertex: number, threshold = NO_PENALTIES): void {
    const quadrics = this.#quadrics;
    let least = Infinity;
    let partner = UNKNOWN;
    for (let at = this.#endCount - 1; at >= 0; at--) {
      const other = this.#ends[at];
      this.#isListed[other] = 0;
      let cost = quadrics.place(vertex, other);
      if (cost <= threshold && cost < least)
        cost += penaltyFor(this.#mesh, quadrics, vertex, other, threshold);
      if (cost < least) {
        least = cost;
        partner = other;
      }
    }
    this.#endCount = 0;
    this.costs[vertex] = least;
    this.#partners[vertex] = partner;
    this.#isPenalized[vertex] = Number(threshold !== NO_PENALTIES);
  }
}
