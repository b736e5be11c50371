import { BORDER, next, previous, triangleOf, type CornerTable } from '../../geometry/mesh/corner-table.js';
import { squaredDistanceToTriangle } from './nearest-point.js';

/** Only so many faces round a vertex are tried in one step, which keeps a hub from taking quadratic time. */
export const MAX_RING = 128;

/** Finds the original surface's nearest point by walking on it. A dead end can only overestimate. */
export class SurfaceWalk {
  /** Where the last walk ended. */
  face = 0;
  /** Triangles tested so far. */
  effort = 0;

  readonly #positions: Float32Array;
  readonly #triangles: Uint32Array;
  readonly #opposites: Int32Array;
  /** Of the nearest point of `face`, and of the face last tried. */
  readonly #weights = new Float64Array(3);
  readonly #trial = new Float64Array(3);
  /** The squared distance to that nearest point. */
  #least = 0;

  constructor({ triangles, opposites }: CornerTable, positions: Float32Array) {
    this.#positions = positions;
    this.#triangles = triangles;
    this.#opposites = opposites;
  }

  /** The squared distance to `point`, walking from face `start`, and stopping early once it is `enough`. */
  squaredDistance(point: Float64Array, start: number, enough: number): number {
    const squared = this.#walkTowards(point, start, enough);
    return squared >= 0 ? squared : this.descend(point, this.face, enough);
  }

  /** The same, more slowly, by steps that only ever come nearer. With a `corner`, its vertex's faces are tried first. */
  descend(point: Float64Array, start: number, enough: number, corner = -1): number {
    this.#least = Infinity;
    this.#tryFace(point, start);
    if (corner >= 0) this.#tryRing(point, corner);
    for (let from = -1; this.#least > enough && this.face !== from;) {
      from = this.face;
      // Inside a face, the nearest point is a local minimum. On an edge, the faces round its heavier end may be nearer.
      const first = this.#weights[0];
      const second = this.#weights[1];
      const third = this.#weights[2];
      if (first > 0 && second > 0 && third > 0) break;
      this.#tryRing(point, 3 * from + (first >= second && first >= third ? 0 : second >= third ? 1 : 2));
    }
    return this.#least;
  }

  /**
   * Crosses whichever edge the point lies farthest beyond, which is quick. Returns the squared distance once the
   * point lies over the face or near enough, or −1 at a boundary or on coming round to a face again.
   */
  #walkTowards(point: Float64Array, start: number, enough: number): number {
    const positions = this.#positions;
    const triangles = this.#triangles;
    for (let face = start, marked = -1, steps = 1; ; steps++) {
      const a = Math.imul(3, triangles[3 * face]);
      const b = Math.imul(3, triangles[3 * face + 1]);
      const c = Math.imul(3, triangles[3 * face + 2]);
      const px = point[0] - positions[a];
      const py = point[1] - positions[a + 1];
      const pz = point[2] - positions[a + 2];
      const ux = positions[b] - positions[a];
      const uy = positions[b + 1] - positions[a + 1];
      const uz = positions[b + 2] - positions[a + 2];
      const vx = positions[c] - positions[a];
      const vy = positions[c + 1] - positions[a + 1];
      const vz = positions[c + 2] - positions[a + 2];
      const uu = ux * ux + uy * uy + uz * uz;
      const uv = ux * vx + uy * vy + uz * vz;
      const vv = vx * vx + vy * vy + vz * vz;
      const pu = px * ux + py * uy + pz * uz;
      const pv = px * vx + py * vy + pz * vz;
      // The corners' weights, times the determinant.
      const determinant = uu * vv - uv * uv;
      const s = vv * pu - uv * pv;
      const t = uu * pv - uv * pu;
      const r = determinant - s - t;
      const beyond = r < s && r < t ? 0 : s < t ? 1 : 2;
      const isOver = r > 0 && s > 0 && t > 0;
      const toCorner = px * px + py * py + pz * pz;
      const across = isOver || toCorner <= enough ? BORDER : this.#opposites[3 * face + beyond];
      if (across === BORDER || triangleOf(across) === marked) {
        this.face = face;
        this.effort += steps;
        if (!isOver) return toCorner <= enough ? toCorner : -1;
        const x = px - (s * ux + t * vx) / determinant;
        const y = py - (s * uy + t * vy) / determinant;
        const z = pz - (s * uz + t * vz) / determinant;
        return x * x + y * y + z * z;
      }
      // Brent's way to notice a cycle: mark the face at each power of two.
      if ((steps & (steps - 1)) === 0) marked = face;
      face = triangleOf(across);
    }
  }

  /** Tries the faces round a corner's vertex, however they wind. */
  #tryRing(point: Float64Array, corner: number): void {
    const pivot = this.#triangles[corner];
    for (let way = 0; way < 2; way++) {
      let tip = this.#opposites[way === 0 ? next(corner) : previous(corner)];
      for (let left = MAX_RING; tip !== BORDER && left > 0; left--) {
        if (triangleOf(tip) === triangleOf(corner)) return;
        this.#tryFace(point, triangleOf(tip));
        tip = this.#opposites[this.#triangles[next(tip)] === pivot ? previous(tip) : next(tip)];
      }
    }
  }

  #tryFace(point: Float64Array, face: number): void {
    const triangles = this.#triangles;
    const trial = this.#trial;
    const at = 3 * face;
    const squared = squaredDistanceToTriangle(
      this.#positions,
      triangles[at],
      triangles[at + 1],
      triangles[at + 2],
      point,
      trial,
    );
    this.effort++;
    if (squared >= this.#least) return;
    this.#least = squared;
    this.face = face;
    for (let side = 0; side < 3; side++) this.#weights[side] = trial[side];
  }
}
