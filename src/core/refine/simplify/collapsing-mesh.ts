import { CornerLists } from './corner-lists.js';
import { BATCH, prefetchIntegers } from './prefetch.js';

/**
 * A face's record: its three vertices, and a flag for dead. A corner is a place in these records, so corners are
 * numbered four to a face here, and three to a face in a `Mesh`.
 */
const RECORD = 4;
const DEAD = 3;

export const faceOf = (corner: number): number => corner >> 2;
export const firstCorner = (face: number): number => RECORD * face;
/** The same corner as a `Mesh` numbers it. */
export const meshCorner = (corner: number): number => 3 * faceOf(corner) + (corner & 3);
// The sides run 0 → 1 → 2 → 0. Which one comes up is a matter of chance, so these do without a branch.
export const nextCorner = (corner: number): number => corner + 1 - 3 * ((corner >> 1) & 1);
export const previousCorner = (corner: number): number => corner + 2 - 3 * (((corner & 3) + 1) >> 1);

/** What a contraction does to the surface's topology. */
export type TopologyChange = typeof INTACT | typeof PINCHES | typeof ERASES;
export const INTACT = 0;
/** It closes a tube or a hole, or cuts a strip. */
export const PINCHES = 1;
/** It leaves a separate piece with no faces, or with two back to back. */
export const ERASES = 2;

/** Marks for a neighbour of a contraction: which of its two vertices it shares faces with, and whether more than one. */
const WITH_KEPT = 1;
const WITH_MERGED = 2;
const SEVERAL = 4;
const WITH_BOTH = WITH_KEPT | WITH_MERGED | SEVERAL;

/** A batch has two ends for each contraction. This is room for twice the six neighbours that an end has on average. */
const NEARBY_ROOM = 2 * BATCH * 12;

/** A mesh that knows the faces at each vertex while pairs of vertices merge. It assumes no topology. */
export class CollapsingMesh {
  readonly faceCount: number;
  /** Indexed by a corner, it gives the vertex there. */
  readonly vertexAt: Int32Array;
  /** The number of live faces at each vertex. */
  readonly valence: Int32Array;

  /** Set by `select`: the faces that hold both vertices. */
  readonly killed: Int32Array;
  killedCount = 0;
  /** Set by `select`: a corner of each other face. The first `keptCount` are at the kept vertex. */
  readonly changed: Int32Array;
  changedCount = 0;
  keptCount = 0;
  /** Set by `select`: for each of those corners, the vertices at the next one and the previous one. */
  readonly ring: Int32Array;

  /** Set by `prefetch`. */
  readonly nearby = new Int32Array(NEARBY_ROOM);

  readonly #lists: CornerLists;
  /** For each neighbour, whose faces it has. Zero between calls. */
  readonly #marks: Uint8Array;
  #kept = -1;
  #merged = -1;

  constructor(vertexCount: number, triangles: Uint32Array) {
    const faceCount = (this.faceCount = triangles.length / 3);
    const records = (this.vertexAt = new Int32Array(RECORD * faceCount));
    const valence = (this.valence = new Int32Array(vertexCount));
    this.#marks = new Uint8Array(vertexCount);
    this.killed = new Int32Array(faceCount);
    this.changed = new Int32Array(2 * faceCount + 1);
    this.ring = new Int32Array(2 * faceCount + 2);
    // A face that names a vertex twice is listed there once.
    const isListed = (corner: number): boolean =>
      (corner & 3) === 0 ||
      (records[corner] !== records[corner - 1] && records[corner] !== records[corner & ~3]);
    for (let face = 0; face < faceCount; face++) {
      for (let side = 0, corner = RECORD * face; side < 3; side++, corner++) {
        records[corner] = triangles[3 * face + side];
        if (isListed(corner)) valence[records[corner]]++;
      }
    }
    this.#lists = new CornerLists(valence);
    for (let corner = 0; corner < records.length; corner++)
      if ((corner & 3) !== DEAD && isListed(corner)) this.#lists.append(records[corner], corner);
  }

  isAlive(face: number): boolean {
    return this.vertexAt[RECORD * face + DEAD] === 0;
  }

  /** Brings the faces at some vertices into the cache. Their neighbours go to `nearby`; returns how many. */
  prefetch(vertices: Int32Array, count: number): number {
    const { nearby, vertexAt } = this;
    const found = this.#lists.collect(vertices, count, nearby);
    for (let at = 0; at < found; at++) nearby[at] = vertexAt[nextCorner(nearby[at])];
    prefetchIntegers(this.valence, 1, vertices, count);
    return found;
  }

  /** Writes the live corners at a vertex to `corners` from `start` on, and returns where they end. Its list sheds the dead. */
  gather(vertex: number, corners: Int32Array, start = 0): number {
    const { vertexAt: records } = this;
    const lists = this.#lists;
    const { items } = lists;
    const first = lists.startOf(vertex);
    let count = 0;
    for (let at = first, end = lists.endOf(vertex); at < end; at++) {
      const corner = items[at];
      corners[start + count] = items[first + count] = corner;
      count += 1 - records[corner | DEAD];
    }
    lists.shorten(vertex, count);
    return start + count;
  }

  /** Selects the contraction that the other methods work on, and finds the faces that it would kill and change. */
  select(kept: number, merged: number): void {
    const { vertexAt, changed, killed, ring } = this;
    if (kept === this.#kept && merged === this.#merged) return;
    this.#kept = kept;
    this.#merged = merged;
    const middle = this.gather(kept, changed);
    const end = this.gather(merged, changed, middle);
    let killedCount = 0;
    let changedCount = 0;
    for (let at = 0; at < end; at++) {
      const corner = changed[at];
      const other = at < middle ? merged : kept;
      const next = (ring[2 * changedCount] = vertexAt[nextCorner(corner)]);
      const previous = (ring[2 * changedCount + 1] = vertexAt[previousCorner(corner)]);
      if (next !== other && previous !== other) changed[changedCount++] = corner;
      else if (at < middle) killed[killedCount++] = faceOf(corner);
    }
    this.killedCount = killedCount;
    this.changedCount = changedCount;
    this.keptCount = middle - killedCount;
  }

  /** The third vertex of a face that the selected contraction kills. */
  tipOf(face: number): number {
    const { vertexAt } = this;
    const first = RECORD * face;
    return vertexAt[first] + vertexAt[first + 1] + vertexAt[first + 2] - this.#kept - this.#merged;
  }

  /** What the selected contraction would do, after the link condition of Dey and others (1999). */
  topologyChange(): TopologyChange {
    const { ring, changedCount, killed, killedCount, keptCount } = this;
    const marks = this.#marks;
    if (changedCount === 0) return killedCount === 0 ? INTACT : this.hingeCorner() < 0 ? ERASES : PINCHES;
    for (let at = 0; at < 2 * changedCount; at++) {
      const mark = marks[ring[at]];
      marks[ring[at]] = mark | (at < 2 * keptCount ? WITH_KEPT : WITH_MERGED) | (Number(mark > 0) * SEVERAL);
    }
    // The ends may share no neighbours but the tips of the killed faces, and a tip must keep a face with one of them.
    let losesAnEdge = false;
    let sharedTips = 0;
    for (let at = 0; at < killedCount; at++) {
      const tip = this.tipOf(killed[at]);
      if (tip === this.#kept || tip === this.#merged) continue;
      if (marks[tip] === 0) losesAnEdge = true;
      if (marks[tip] === WITH_BOTH) sharedTips++;
    }
    // The edge to a neighbour that only one face has is on a boundary. A vertex with more than two pinches it.
    let neighbors = 0;
    let shared = 0;
    let openEdges = 0;
    for (let at = 0; at < 2 * changedCount; at++) {
      const mark = marks[ring[at]];
      marks[ring[at]] = 0;
      neighbors += Number(mark > 0);
      openEdges += Number(mark > 0) & Number(mark < SEVERAL);
      shared += Number(mark === WITH_BOTH);
    }
    // The faces that are left lie back to back. They are a whole piece unless a neighbour has others.
    if (neighbors === 2 && changedCount > 1) {
      const mostFaces = Math.max(this.valence[ring[0]], this.valence[ring[1]]);
      return mostFaces <= changedCount + killedCount ? ERASES : PINCHES;
    }
    return losesAnEdge || shared > sharedTips || openEdges > 2 ? PINCHES : INTACT;
  }

  /**
   * Where the selected contraction kills every face at its two ends, those faces were a flap that hung from their
   * tips. This finds the hinge: a corner of a surviving face at one of the tips, or −1 if they were a separate piece.
   */
  hingeCorner(): number {
    const lists = this.#lists;
    const doomed = new Set(this.killed.subarray(0, this.killedCount));
    const survives = (corner: number): boolean => this.isAlive(faceOf(corner)) && !doomed.has(faceOf(corner));
    for (const tip of new Set([...doomed].map((face) => this.tipOf(face)))) {
      const corner = lists.items.subarray(lists.startOf(tip), lists.endOf(tip)).find(survives);
      if (corner !== undefined) return corner;
    }
    return -1;
  }

  /** Carries out the selected contraction. A killed face keeps the vertices that it had. */
  contract(): void {
    const { vertexAt: records, changed, changedCount, ring, valence } = this;
    const kept = this.#kept;
    const merged = this.#merged;
    for (let at = 0; at < this.killedCount; at++) {
      const first = RECORD * this.killed[at];
      records[first + DEAD] = 1;
      for (let corner = first; corner < first + 3; corner++) valence[records[corner]]--;
    }
    for (let at = this.keptCount; at < changedCount; at++) {
      const corner = changed[at];
      records[corner] = kept;
      if (ring[2 * at] === merged) records[nextCorner(corner)] = ring[2 * at] = kept;
      if (ring[2 * at + 1] === merged) records[previousCorner(corner)] = ring[2 * at + 1] = kept;
    }
    this.#lists.shorten(merged, 0);
    this.#lists.replace(kept, changed, changedCount);
    valence[kept] = changedCount;
    valence[merged] = 0;
  }
}
