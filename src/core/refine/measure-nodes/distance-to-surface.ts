/**
 * The other half of a node's error: how far its fan is from the original surface. Samples cannot see a fan that
 * bridges a notch or a hole, so the surface's nearest point is sought from query points on the fan: the node, and
 * points on its spokes (the edges to its neighbours).
 */
import { triangleOf } from '../../geometry/mesh/corner-table.js';
import type { Fan } from './fan.js';
import type { Samples } from './samples.js';
import type { SurfaceWalk } from './surface-walk.js';

/** A spoke whose middle raises the error is searched for its worst point in so many steps. */
export const SPOKE_STEPS = 8;
/** A distance of this many times the known error is sought again with care. Below that, an overestimate costs little. */
export const RETRY_RATIO = 1.25;
/** A smooth surface is never this share of a fan's reach away, so such a distance is sought from each of the fan's faces. */
export const IMPLAUSIBLE_SHARE = 0.1;
/** Those searches start from at most so many faces, or a huge fan would take quadratic time. */
export const MAX_STARTS = 24;
/** A fan with so many samples lies over many faces, and a walk sets out from the nearest of about that many. */
export const MANY_SAMPLES = 128;

/** In a closed fan each neighbour follows the node once and precedes it once, so their numbers cancel. */
function isClosed({ triangles, size }: Fan): boolean {
  let sum = 0;
  for (let at = 0; at < 3 * size; at += 3) sum += triangles[at + 1] - triangles[at + 2];
  return sum === 0;
}

export class DistanceToSurface {
  readonly #positions: Float32Array;
  readonly #fan: Fan;
  readonly #samples: Samples;
  readonly #walk: SurfaceWalk;
  readonly #point = new Float64Array(3);
  /** Both are squared: the error so far, and the distance above which a walk is tried again. */
  #worst = 0;
  #retryAbove = 0;

  constructor(positions: Float32Array, fan: Fan, samples: Samples, walk: SurfaceWalk) {
    this.#positions = positions;
    this.#fan = fan;
    this.#samples = samples;
    this.#walk = walk;
  }

  /** The greatest distance of a query point, or the `known` error if that is more. */
  measure(known: number): number {
    const { node, triangles, faces, size } = this.#fan;
    const walk = this.#walk;
    const isOpen = !isClosed(this.#fan);
    this.#worst = known * known;
    this.#retryAbove = (RETRY_RATIO * known) ** 2;
    for (let triangle = 0; triangle < size; triangle++) {
      const next = triangles[3 * triangle + 1];
      const previous = triangles[3 * triangle + 2];
      // A face is never far from where it began, so the walk starts there.
      this.#querySpoke(node, next, faces[triangle]);
      // Within a closed fan, the distance peaks on an edge or at a sample. An open one may overhang the boundary.
      if (!isOpen) continue;
      this.#query(node, next, previous, 1 / 3, 1 / 3, walk.face);
      this.#querySpoke(node, previous, walk.face);
    }
    this.#query(node, node, node, 0, 0, walk.face);
    return Math.max(known, Math.sqrt(this.#worst));
  }

  #querySpoke(node: number, neighbor: number, start: number): void {
    if (!this.#query(node, neighbor, neighbor, 0.5, 0, start)) return;
    for (let step = 1; step < SPOKE_STEPS; step++)
      if (2 * step !== SPOKE_STEPS)
        this.#query(node, neighbor, neighbor, step / SPOKE_STEPS, 0, this.#walk.face);
  }

  /** Measures from a + s (b − a) + t (c − a), walking from face `start`, and says whether that raised the error. */
  #query(a: number, b: number, c: number, s: number, t: number, start: number): boolean {
    const positions = this.#positions;
    const point = this.#point;
    const worst = this.#worst;
    for (let axis = 0; axis < 3; axis++)
      point[axis] =
        (1 - s - t) * positions[3 * a + axis] + s * positions[3 * b + axis] + t * positions[3 * c + axis];
    const stride = Math.floor(this.#samples.count / MANY_SAMPLES);
    const near = stride > 0 ? triangleOf(this.#samples.nearestTo(point, stride)) : start;
    let squared = this.#walk.squaredDistance(point, near, worst);
    if (squared <= worst) return false;
    if (squared > this.#retryAbove) squared = this.#retry(squared);
    this.#worst = Math.max(worst, squared);
    return squared > worst;
  }

  /** The quick walk may have gone round a thin part or stuck at a crease, so careful ones start again elsewhere. */
  #retry(found: number): number {
    const { faces, touchedCount, reach } = this.#fan;
    const [walk, samples, point, worst] = [this.#walk, this.#samples, this.#point, this.#worst];
    let least = found;
    if (samples.count > 0) {
      const corner = samples.nearestTo(point, 1);
      // A distance to a point counts as a quarter of one to a triangle.
      walk.effort += samples.count >> 2;
      least = Math.min(least, walk.descend(point, triangleOf(corner), worst, corner));
    }
    const implausible = Math.max(worst, (IMPLAUSIBLE_SHARE * reach) ** 2);
    for (let at = 0; at < Math.min(touchedCount, MAX_STARTS) && least > implausible; at++)
      least = Math.min(least, walk.descend(point, faces[at], worst));
    return least;
  }
}
