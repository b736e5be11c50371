import { gather } from '../../geometry/mesh/attributes.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { Surface } from '../../geometry/color/surface-color.js';
import { resized } from '../../resized.js';
import { squaredDistanceToTriangle } from '../measure-nodes/nearest-point.js';
import type { NodeMesh } from '../hierarchy/node-mesh.js';
import { faceOf, firstCorner, meshCorner } from '../simplify/collapsing-mesh.js';
import type { CornerGroups } from './corner-groups.js';
import { WedgeTracker, type Wedges } from './wedges.js';

/** Values per wedge of `colorWedges`, where the mesh has them. */
export interface WedgeColorValues {
  colorWedges?: Wedges;
  /** sRGB bytes, which the face's material multiplies. */
  colors?: Uint8Array;
  uvs?: Float32Array;
}

/** A surface whose corners can each be given values of their own. */
export function copyByCorner(mesh: Mesh): Surface {
  const { triangles, colors, materials, triangleMaterials } = mesh;
  const cornerColors = mesh.cornerColors?.slice() ?? (colors && gather(colors, triangles, 3));
  return { triangles, cornerColors, cornerUvs: mesh.cornerUvs?.slice(), materials, triangleMaterials };
}

/**
 * The colours and texture coordinates of all nodes. A new wedge takes those of the nearest point of the faces that
 * it replaces, so it stays on its own side of every seam.
 */
export class WedgeColors {
  /** The faces' corners as they are now. */
  readonly surface: Surface;

  readonly #mesh: NodeMesh;
  readonly #tracker: WedgeTracker;
  #colors: Uint8Array | undefined;
  #uvs: Float32Array | undefined;
  readonly #point = new Float64Array(3);
  readonly #weights = new Float64Array(3);

  constructor(mesh: NodeMesh, original: Mesh, leaves: CornerGroups) {
    const { cornerColors, cornerUvs } = (this.surface = copyByCorner(original));
    this.#mesh = mesh;
    this.#tracker = new WedgeTracker(mesh, leaves);
    const someCorner = new Uint32Array(leaves.count);
    leaves.ofCorner.forEach((wedge, corner) => (someCorner[wedge] = corner));
    this.#colors = cornerColors && gather(cornerColors, someCorner, 3);
    this.#uvs = cornerUvs && gather(cornerUvs, someCorner, 2);
  }

  /** Gives the selected contraction's node its colours. */
  merge(): void {
    const { node, kept, collapsing } = this.#mesh;
    if (this.#tracker.joinsOneWedge()) {
      const corners = collapsing.changed.subarray(0, collapsing.changedCount);
      return this.#project(node, corners, collapsing.killed.subarray(0, collapsing.killedCount));
    }
    const made = this.#tracker.merge();
    this.#reserve(this.#tracker.count);
    for (const { wedge, corners, killed } of made) this.#project(wedge, corners, killed);
    if (made.length > 0) return;
    // A node that is left with stitches alone still colours them.
    this.#colors?.copyWithin(3 * node, 3 * kept, 3 * kept + 3);
    this.#uvs?.copyWithin(2 * node, 2 * kept, 2 * kept + 2);
  }

  finish(): WedgeColorValues {
    const { count } = this.#tracker;
    const [colors, uvs] = [this.#colors?.slice(0, 3 * count), this.#uvs?.slice(0, 2 * count)];
    return { colorWedges: this.#tracker.finish(), colors, uvs };
  }

  /** Makes room for so many wedges, and some more. */
  #reserve(count: number): void {
    if (this.#colors && this.#colors.length < 3 * count) this.#colors = resized(this.#colors, 4 * count);
    if (this.#uvs && this.#uvs.length < 2 * count) this.#uvs = resized(this.#uvs, 3 * count);
  }

  /** Gives a wedge the values at the point nearest the new node, of its corners' faces and its `killed` ones. */
  #project(wedge: number, corners: ArrayLike<number>, killed: ArrayLike<number>): void {
    const { positions, node, faceCount } = this.#mesh;
    for (let axis = 0; axis < 3; axis++) this.#point[axis] = positions[3 * node + axis];
    let least = Infinity;
    let nearest = 0;
    for (let at = 0; at < killed.length + corners.length; at++) {
      const face = at < killed.length ? killed[killed.length - 1 - at] : faceOf(corners[at - killed.length]);
      const squared = face < faceCount ? this.#squaredDistanceTo(face) : Infinity;
      if (squared >= least) continue;
      least = squared;
      nearest = face;
    }
    this.#squaredDistanceTo(nearest);
    const { cornerColors, cornerUvs } = this.surface;
    // Half a step makes the bytes round to the nearest.
    if (cornerColors) this.#interpolate(cornerColors, this.#colors!, 3, 0.5, nearest, wedge, corners);
    if (cornerUvs) this.#interpolate(cornerUvs, this.#uvs!, 2, 0, nearest, wedge, corners);
  }

  /** It leaves the nearest point's weights in `#weights`. */
  #squaredDistanceTo(face: number): number {
    const mesh = this.#mesh;
    const first = firstCorner(face);
    const [a, b, c] = [mesh.nodeAt(first), mesh.nodeAt(first + 1), mesh.nodeAt(first + 2)];
    return squaredDistanceToTriangle(mesh.positions, a, b, c, this.#point, this.#weights);
  }

  /** Gives a wedge and its corners the value at the point last found on `face`. */
  #interpolate(
    ofCorners: Uint8Array | Float32Array,
    ofWedges: Uint8Array | Float32Array,
    size: number,
    bias: number,
    face: number,
    wedge: number,
    corners: ArrayLike<number>,
  ): void {
    for (let part = 0; part < size; part++) {
      let value = bias;
      for (let side = 0; side < 3; side++)
        value += this.#weights[side] * ofCorners[size * (3 * face + side) + part];
      ofWedges[size * wedge + part] = value;
      // A stitch's corners lie past the end, where writing does nothing.
      for (let at = 0; at < corners.length; at++) ofCorners[size * meshCorner(corners[at]) + part] = value;
    }
  }
}
