import { triangleOf } from '../../geometry/mesh/corner-table.js';
import type { Fan } from './fan.js';

/** A sample's record: x, y, z, and the next sample on its face. One cache line brings all of it. */
const RECORD = 4;
const NEXT = 3;

/** One corner for each of the groups that `groupOfCorner` sorts them into. */
export function oneCornerEach(groupOfCorner: Uint32Array): Uint32Array {
  const groupCount = groupOfCorner.reduce((most, group) => Math.max(most, group + 1), 0);
  const cornerOf = new Int32Array(groupCount).fill(-1);
  for (let corner = groupOfCorner.length - 1; corner >= 0; corner--) cornerOf[groupOfCorner[corner]] = corner;
  let count = 0;
  for (let group = 0; group < groupCount; group++)
    if (cornerOf[group] >= 0) cornerOf[count++] = cornerOf[group];
  return new Uint32Array(cornerOf.buffer, 0, count);
}

/** The vertices of the original surface. Each is attached to one face of the collapsing mesh, in a linked list. */
export class Samples {
  /** For each sample, the corner of the original that it is, and the vertex there. */
  readonly corners: Uint32Array;
  readonly vertices: Uint32Array;

  /** Set by `detach`: so many samples, and their positions. */
  count = 0;
  readonly ids: Int32Array;
  readonly points: Float32Array;

  readonly #floats: Float32Array;
  readonly #links: Int32Array;
  readonly #firstOnFace: Int32Array;

  constructor(positions: Float32Array, triangles: Uint32Array, corners: Uint32Array) {
    this.corners = corners;
    this.vertices = corners.map((corner) => triangles[corner]);
    this.ids = new Int32Array(corners.length + 1);
    this.points = new Float32Array(3 * corners.length);
    this.#floats = new Float32Array(RECORD * corners.length);
    this.#links = new Int32Array(this.#floats.buffer);
    this.#firstOnFace = new Int32Array(triangles.length / 3).fill(-1);
    for (let sample = 0; sample < corners.length; sample++) {
      for (let axis = 0; axis < 3; axis++)
        this.#floats[RECORD * sample + axis] = positions[3 * this.vertices[sample] + axis];
      this.attach(sample, triangleOf(corners[sample]));
    }
  }

  attach(sample: number, face: number): void {
    this.#links[RECORD * sample + NEXT] = this.#firstOnFace[face];
    this.#firstOnFace[face] = sample;
  }

  /** Takes the samples off all the faces that the fan's contraction changed or killed. */
  detach({ faces, touchedCount }: Fan): void {
    const { ids, points } = this;
    const floats = this.#floats;
    let count = 0;
    for (let at = 0; at < touchedCount; at++) {
      ids[count] = this.#firstOnFace[faces[at]];
      count += Number(ids[count] >= 0);
      this.#firstOnFace[faces[at]] = -1;
    }
    // The faces' lists are followed in turns, so that their waits for memory overlap.
    for (let at = 0; at < count; at++) {
      const record = RECORD * ids[at];
      for (let axis = 0; axis < 3; axis++) points[3 * at + axis] = floats[record + axis];
      if (this.#links[record + NEXT] >= 0) ids[count++] = this.#links[record + NEXT];
    }
    this.count = count;
  }

  /** Of every `stride`th detached sample, the one that is nearest to a point. Returns its corner of the original. */
  nearestTo(point: Float64Array, stride: number): number {
    const { points, count } = this;
    let least = Infinity;
    let nearest = 0;
    for (let at = 0; at < count; at += stride) {
      const x = points[3 * at] - point[0];
      const y = points[3 * at + 1] - point[1];
      const z = points[3 * at + 2] - point[2];
      if (x * x + y * y + z * z >= least) continue;
      least = x * x + y * y + z * z;
      nearest = at;
    }
    return this.corners[this.ids[nearest]];
  }
}
