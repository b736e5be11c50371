/**
 * One half of a node's error: how far the original surface is from its fan. Each sample moves to a new face near it
 * when its own changes (Ciampalini and others, "Multiresolution Decimation Based on Global Error", 1997). So in any
 * front, each sample lies within an active node's error of a point that is drawn and has its colour.
 */
import { triangleOf } from '../../geometry/mesh/corner-table.js';
import { distance, vectorAt } from '../../geometry/vector.js';
import type { ColorDeviation } from './color-deviation.js';
import type { Fan } from './fan.js';
import { squaredDistanceToTriangle } from './nearest-point.js';
import type { Samples } from './samples.js';

export class DistanceToFan {
  readonly #positions: Float32Array;
  readonly #samples: Samples;
  readonly #colors: ColorDeviation | undefined;
  readonly #point = new Float64Array(3);
  readonly #weights = new Float64Array(3);

  constructor(positions: Float32Array, samples: Samples, colors: ColorDeviation | undefined) {
    this.#positions = positions;
    this.#samples = samples;
    this.#colors = colors;
  }

  /** Puts the detached samples on the fan. Returns the greatest distance of one, or the `known` error if that is more. */
  measure(fan: Fan, known: number): number {
    const samples = this.#samples;
    const { ids, points, count } = samples;
    const point = this.#point;
    let worst = known * known;
    for (let at = 0; at < count; at++) {
      point[0] = points[3 * at];
      point[1] = points[3 * at + 1];
      point[2] = points[3 * at + 2];
      // Any triangle within the error so far will do. Only a sample that may raise it needs the nearest.
      let triangle = fan.triangleUnder(point, worst, this.#weights);
      if (triangle < 0 || (this.#colors && this.#squaredColorError(ids[at], fan, triangle, worst) > worst)) {
        let least = Infinity;
        for (let other = 0; other < fan.size; other++) {
          const squared = this.#squaredError(ids[at], fan, other, least, worst);
          if (squared < least) triangle = other;
          least = Math.min(least, squared);
        }
        worst = Math.max(worst, least);
      }
      samples.attach(ids[at], fan.faces[triangle]);
    }
    return Math.max(known, Math.sqrt(worst));
  }

  /** A contraction that leaves no fan moves its samples to the face of its hinge `corner`, at `node`. Returns how far. */
  moveToHinge(node: number, corner: number): number {
    const samples = this.#samples;
    const hinge = vectorAt(this.#positions, node);
    let farthest = 0;
    for (let at = 0; at < samples.count; at++) {
      farthest = Math.max(farthest, distance(hinge, vectorAt(samples.points, at)));
      samples.attach(samples.ids[at], triangleOf(corner));
    }
    return farthest;
  }

  /** Of a sample on a triangle. It need not be exact from `toBeat` up, nor from `enough` down. */
  #squaredError(sample: number, fan: Fan, triangle: number, toBeat: number, enough: number): number {
    const { triangles } = fan;
    const at = 3 * triangle;
    const squared = squaredDistanceToTriangle(
      this.#positions,
      triangles[at],
      triangles[at + 1],
      triangles[at + 2],
      this.#point,
      this.#weights,
    );
    if (!this.#colors || squared >= toBeat) return squared;
    return Math.max(squared, this.#squaredColorError(sample, fan, triangle, enough));
  }

  #squaredColorError(sample: number, fan: Fan, triangle: number, enough: number): number {
    return this.#colors!.measure(sample, fan, triangle, this.#weights, Math.sqrt(enough)) ** 2;
  }
}
