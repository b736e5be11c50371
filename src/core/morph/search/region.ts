import { ROUNDING, type NormalDiagram } from '../normal-diagram.js';
import { boxVertexRegion, boxWidth, type Arcs } from './diagram-boxes.js';

/** A vertex's region with more sides is bounded by an even sample of them. */
const MAX_PLANES = 8;
/** A `boxWidth`, on the unit sphere. Planes cost more than they save on a smaller box. */
const WIDE = 0.5;

/** The part of the Gauss map that one query searches: a box, cut down by half-spaces through the origin. */
export class Region {
  readonly box = new Float64Array(6);
  /** Unit vectors. The region holds only points whose product with each is not positive. */
  readonly planes = new Float64Array(3 * MAX_PLANES);
  planeCount = 0;

  /** A vertex's region: the directions along which none of its edges rises. */
  setToVertex(diagram: NormalDiagram, arcs: Arcs, vertex: number): void {
    const { spokes, firstSpoke, directions } = diagram;
    boxVertexRegion(diagram, arcs, vertex, this.box);
    const valence = firstSpoke[vertex + 1] - firstSpoke[vertex];
    const planes = this.#isWide ? Math.min(valence, MAX_PLANES) : 0;
    this.planeCount = 0;
    for (let plane = 0; plane < planes; plane++)
      this.#addPlane(directions, spokes[firstSpoke[vertex] + Math.floor((plane * valence) / planes)]);
  }

  /** An edge's arc. Two opposite half-spaces leave only the plane of its great circle. */
  setToArc({ directions, mesh }: NormalDiagram, { corners, boxes }: Arcs, arc: number): void {
    for (let at = 0; at < 6; at++) this.box[at] = boxes[6 * arc + at];
    this.planeCount = 0;
    if (!this.#isWide) return;
    this.#addPlane(directions, corners[arc]);
    this.#addPlane(directions, mesh.opposites[corners[arc]]);
  }

  get #isWide(): boolean {
    return boxWidth(this.box, 0) > WIDE;
  }

  #addPlane(directions: Float64Array, index: number): void {
    for (let axis = 0; axis < 3; axis++)
      this.planes[3 * this.planeCount + axis] = directions[3 * index + axis];
    this.planeCount++;
  }

  /** Whether the box at offset `at` lies wholly outside one of the half-spaces. */
  planesExclude(boxes: Float64Array, at: number): boolean {
    const { planes } = this;
    for (let plane = 0; plane < 3 * this.planeCount; plane += 3) {
      let least = 0;
      for (let axis = 0; axis < 3; axis++) {
        least += planes[plane + axis] * boxes[planes[plane + axis] > 0 ? at + axis : at + axis + 3];
      }
      if (least > ROUNDING) return true;
    }
    return false;
  }
}
