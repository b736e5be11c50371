// Garland and Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997.
import { prefetchRecords } from './prefetch.js';

/** Q(v) = vᵀAv + 2b·v + c is held as A's xx xy xz yy yz zz, then b and c, and last the area of surface that it stands for. */
const STRIDE = 11;
const AREA = 10;
/**
 * Pulls towards the edge's middle, as shares of A's trace. The weak one only decides what the planes leave open, and
 * the firm one is tried where the minimum would lie more than the edge's length away.
 */
const WEAK_PULL = 1e-7;
const FIRM_PULL = 1e-2;
/** Too little to reorder real costs, but on flat ground, where they are all zero, short edges go first. */
const SHORT_FIRST = 1e-9;

/** For each vertex, the weighted sum of squared distances from a set of planes. */
export class Quadrics {
  /** Set by `place`. */
  readonly optimum = new Float64Array(3);
  /** Of the vertices as they are now. */
  readonly positions: Float64Array;
  readonly #terms: Float64Array;

  constructor(positions: Float64Array) {
    this.positions = positions;
    this.#terms = new Float64Array((STRIDE * positions.length) / 3);
  }

  /** Adds the plane through a vertex that has the unit normal (x, y, z). */
  addPlane(vertex: number, x: number, y: number, z: number, weight: number): void {
    const terms = this.#terms;
    const { positions } = this;
    const d = -(x * positions[3 * vertex] + y * positions[3 * vertex + 1] + z * positions[3 * vertex + 2]);
    const at = STRIDE * vertex;
    terms[at] += weight * x * x;
    terms[at + 1] += weight * x * y;
    terms[at + 2] += weight * x * z;
    terms[at + 3] += weight * y * y;
    terms[at + 4] += weight * y * z;
    terms[at + 5] += weight * z * z;
    terms[at + 6] += weight * x * d;
    terms[at + 7] += weight * y * d;
    terms[at + 8] += weight * z * d;
    terms[at + 9] += weight * d * d;
  }

  addArea(vertex: number, area: number): void {
    this.#terms[STRIDE * vertex + AREA] += area;
  }

  area(vertex: number): number {
    return this.#terms[STRIDE * vertex + AREA];
  }

  prefetch(vertices: Int32Array, count: number): void {
    prefetchRecords(this.#terms, STRIDE, vertices, count);
  }

  /** Moves a vertex to the `optimum`, with the planes of both. */
  merge(kept: number, merged: number): void {
    const terms = this.#terms;
    for (let axis = 0; axis < 3; axis++) this.positions[3 * kept + axis] = this.optimum[axis];
    for (let term = 0; term < STRIDE; term++) terms[STRIDE * kept + term] += terms[STRIDE * merged + term];
  }

  /** Sets `optimum` to the minimum of two vertices' summed quadrics, and returns the cost there. */
  place(first: number, second: number): number {
    const { optimum, positions } = this;
    const terms = this.#terms;
    const i = STRIDE * first;
    const j = STRIDE * second;
    const xx = terms[i] + terms[j];
    const xy = terms[i + 1] + terms[j + 1];
    const xz = terms[i + 2] + terms[j + 2];
    const yy = terms[i + 3] + terms[j + 3];
    const yz = terms[i + 4] + terms[j + 4];
    const zz = terms[i + 5] + terms[j + 5];
    const bx = terms[i + 6] + terms[j + 6];
    const by = terms[i + 7] + terms[j + 7];
    const bz = terms[i + 8] + terms[j + 8];
    const ex = positions[3 * second] - positions[3 * first];
    const ey = positions[3 * second + 1] - positions[3 * first + 1];
    const ez = positions[3 * second + 2] - positions[3 * first + 2];
    const squaredLength = ex * ex + ey * ey + ez * ez;
    const mx = positions[3 * first] + ex / 2;
    const my = positions[3 * first + 1] + ey / 2;
    const mz = positions[3 * first + 2] + ez / 2;
    // The minimum is sought as an offset d from the middle m, where half the gradient is g = Am + b.
    const gx = xx * mx + xy * my + xz * mz + bx;
    const gy = xy * mx + yy * my + yz * mz + by;
    const gz = xz * mx + yz * my + zz * mz + bz;
    const trace = xx + yy + zz;

    let dx = 0;
    let dy = 0;
    let dz = 0;
    for (let attempt = 0; attempt < 2; attempt++) {
      // Solves (A + pull) d = −g by elimination, which is stable because the matrix is positive definite.
      const pull = trace * (attempt === 0 ? WEAK_PULL : FIRM_PULL);
      // Rows are multiplied by the pivots and not divided, so that no division waits for another.
      const pivotX = xx + pull;
      const pivotY = pivotX * (yy + pull) - xy * xy;
      const rest = pivotX * yz - xy * xz;
      const hy = pivotX * gy - xy * gx;
      const hz = pivotX * gz - xz * gx;
      dz = (rest * hy - pivotY * hz) / (pivotY * (pivotX * (zz + pull) - xz * xz) - rest * rest);
      dy = (hy + rest * dz) * (-1 / pivotY);
      dx = (gx + xy * dy + xz * dz) * (-1 / pivotX);
      // Nearly parallel planes meet far away, where the vertex would make a spike.
      if (dx * dx + dy * dy + dz * dz <= squaredLength) break;
      dx = dy = dz = 0;
    }
    optimum[0] = mx + dx;
    optimum[1] = my + dy;
    optimum[2] = mz + dz;
    // Q(m + d) = Q(m) + 2g·d + dᵀAd
    const atMiddle = (gx + bx) * mx + (gy + by) * my + (gz + bz) * mz + terms[i + 9] + terms[j + 9];
    const curved =
      xx * dx * dx + yy * dy * dy + zz * dz * dz + 2 * (xy * dx * dy + xz * dx * dz + yz * dy * dz);
    const cost = atMiddle + 2 * (gx * dx + gy * dy + gz * dz) + curved;
    return Math.max(0, cost) + SHORT_FIRST * squaredLength * (terms[i + AREA] + terms[j + AREA]);
  }
}
