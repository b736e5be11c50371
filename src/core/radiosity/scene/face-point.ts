import { triangulatePolygon } from '../../geometry/mesh/triangulate.js';
import { cornersOf, type Scene } from './scene.js';

/** A point of a face as a blend of three vertices. It is moved from place to place, so that loops allocate nothing. */
export class FacePoint {
  face = -1;
  a = 0;
  b = 0;
  c = 0;
  weightB = 0.5;
  weightC = 0.5;

  readonly #scene: Scene;
  #triangles: number[] = [];

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** A point that rounding has put just outside the face is brought back to its edge. */
  moveTo(face: number, x: number, y: number, z: number): void {
    const { positions: p, faces } = this.#scene;
    if (face !== this.face) this.#triangles = triangulatePolygon(p, cornersOf(faces, face));
    this.face = face;
    let best = -Infinity;
    for (let at = 0; at < this.#triangles.length && best < 0; at += 3) {
      const a = 3 * this.#triangles[at];
      const b = 3 * this.#triangles[at + 1];
      const c = 3 * this.#triangles[at + 2];
      let [bb, bc, cc, toB, toC] = [0, 0, 0, 0, 0];
      for (let axis = 0; axis < 3; axis++) {
        const edgeB = p[b + axis] - p[a + axis];
        const edgeC = p[c + axis] - p[a + axis];
        const offset = (axis === 0 ? x : axis === 1 ? y : z) - p[a + axis];
        bb += edgeB * edgeB;
        bc += edgeB * edgeC;
        cc += edgeC * edgeC;
        toB += offset * edgeB;
        toC += offset * edgeC;
      }
      const determinant = bb * cc - bc * bc;
      // A triangle without area is taken only if there is no other.
      const weightB = determinant > 0 ? (cc * toB - bc * toC) / determinant : -Number.MAX_VALUE;
      const weightC = determinant > 0 ? (bb * toC - bc * toB) / determinant : 0;
      const depthInside = Math.min(weightB, weightC, 1 - weightB - weightC);
      if (!(depthInside > best)) continue;
      best = depthInside;
      const total = Math.max(0, weightB) + Math.max(0, weightC) + Math.max(0, 1 - weightB - weightC);
      this.a = a / 3;
      this.b = b / 3;
      this.c = c / 3;
      this.weightB = Math.max(0, weightB) / total;
      this.weightC = Math.max(0, weightC) / total;
    }
  }

  /** One component of a value that has `size` of them at each vertex. */
  blend(values: ArrayLike<number>, size: number, component: number): number {
    return (
      (1 - this.weightB - this.weightC) * values[size * this.a + component] +
      this.weightB * values[size * this.b + component] +
      this.weightC * values[size * this.c + component]
    );
  }
}
