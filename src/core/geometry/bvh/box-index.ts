import { forEachIndex, stepsOf } from '../../slices.js';
import { finish, type Work } from '../../work.js';
import { forEachNear, overlaps } from './bvh-search.js';
import { buildBvh, type Bvh } from '../bvh.js';
import type { Vec3 } from '../vector.js';

const step = stepsOf('index', { measure: 1, build: 3 });

/** Writes the box round `points`, widened by `margin`, as six numbers from `at` on. */
function writeBox(boxes: Float64Array, at: number, points: Vec3[], margin: number): Float64Array {
  for (let axis = 0; axis < 3; axis++) {
    let [low, high] = [Infinity, -Infinity];
    for (const point of points) {
      low = Math.min(low, point[axis]);
      high = Math.max(high, point[axis]);
    }
    boxes[at + axis] = low - margin;
    boxes[at + axis + 3] = high + margin;
  }
  return boxes;
}

/** Finds which of many things have boxes near a place. */
export class BoxIndex {
  readonly #boxes: Float64Array;
  readonly #bvh: Bvh;
  readonly #wanted = new Float64Array(6);

  private constructor(boxes: Float64Array, bvh: Bvh) {
    this.#boxes = boxes;
    this.#bvh = bvh;
  }

  /** Each thing has the box round its points. */
  static *of(count: number, pointsOf: (index: number) => Vec3[]): Work<BoxIndex> {
    const boxes = new Float64Array(6 * count);
    const measure = (index: number): Float64Array => writeBox(boxes, 6 * index, pointsOf(index), 0);
    yield* step('measure', forEachIndex('index', count, 4096, measure));
    return new BoxIndex(boxes, yield* step('build', buildBvh(boxes)));
  }

  static ofPoints(points: Vec3[]): BoxIndex {
    return finish(BoxIndex.of(points.length, (index) => [points[index]]));
  }

  /** The things whose boxes come within `margin` of a point along every axis. */
  near(point: Vec3, margin: number): number[] {
    return this.nearBoxRound([point], margin);
  }

  nearBoxRound(points: Vec3[], margin: number): number[] {
    const wanted = writeBox(this.#wanted, 0, points, margin);
    const found: number[] = [];
    forEachNear(this.#bvh, wanted, (index) => overlaps(this.#boxes, 6 * index, wanted) && found.push(index));
    return found;
  }
}
