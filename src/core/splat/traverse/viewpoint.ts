import { cameraBasis, focalLength, frustumPlanes, type Camera, type Size } from '../../geometry/camera.js';
import { facesAway } from '../../geometry/cones.js';
import type { SphereTree } from '../../geometry/sphere-tree.js';

/** A bit for each of the frustum's four side planes. */
export const ALL_PLANES = 0b1111;
/** In place of such bits, for a sphere that lies wholly outside a plane. */
export const OUTSIDE = -1;

type Spheres = SphereTree['spheres'];

/** How a node looks from the eye. */
export class Viewpoint {
  readonly #eye: Float64Array;
  readonly #forward: Float64Array;
  readonly #planes: Float64Array;
  readonly #focal: number;
  /** A splat that is drawn larger than its sphere can reach into the picture from outside it. */
  readonly #cullScale: number;

  constructor(view: Camera & Size, splatScale = 1) {
    this.#eye = Float64Array.from(view.eye);
    this.#forward = Float64Array.from(cameraBasis(view).forward);
    this.#planes = frustumPlanes(view);
    this.#focal = focalLength(view);
    this.#cullScale = Math.max(1, splatScale);
  }

  /** Which of the `candidates` among the frustum's planes the sphere straddles, or `OUTSIDE`. */
  straddledPlanes(spheres: Spheres, node: number, candidates: number): number {
    const eye = this.#eye;
    const planes = this.#planes;
    const x = spheres[4 * node] - eye[0];
    const y = spheres[4 * node + 1] - eye[1];
    const z = spheres[4 * node + 2] - eye[2];
    const radius = this.#cullScale * spheres[4 * node + 3];
    let straddled = 0;
    for (let plane = 0; plane < 4; plane++) {
      if (!(candidates & (1 << plane))) continue;
      // The planes meet at the eye, so measured from there they have no offsets.
      const height = planes[4 * plane] * x + planes[4 * plane + 1] * y + planes[4 * plane + 2] * z;
      if (height < -radius) return OUTSIDE;
      if (height < radius) straddled |= 1 << plane;
    }
    return straddled;
  }

  seesOnlyBacks(spheres: Spheres, cones: Float32Array, node: number): boolean {
    const eye = this.#eye;
    const x = spheres[4 * node] - eye[0];
    const y = spheres[4 * node + 1] - eye[1];
    const z = spheres[4 * node + 2] - eye[2];
    return facesAway(cones, node, x, y, z, spheres[4 * node + 3]);
  }

  /** In pixels: 2rf / z. What lies behind the eye, when it is not culled, is given the size of its mirror image. */
  diameterOf(spheres: Spheres, node: number): number {
    const eye = this.#eye;
    const forward = this.#forward;
    const x = spheres[4 * node] - eye[0];
    const y = spheres[4 * node + 1] - eye[1];
    const z = spheres[4 * node + 2] - eye[2];
    const radius = spheres[4 * node + 3];
    const depth = Math.abs(x * forward[0] + y * forward[1] + z * forward[2]);
    return depth > radius ? (2 * radius * this.#focal) / depth : Infinity;
  }
}
