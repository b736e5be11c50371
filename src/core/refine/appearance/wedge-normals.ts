import { areaNormal, writeUnit } from '../../geometry/mesh/normals.js';
import { dot, length, scale, toRadians, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { resized } from '../../resized.js';
import type { NodeMesh } from '../hierarchy/node-mesh.js';
import { nextCorner, previousCorner } from '../simplify/collapsing-mesh.js';
import type { CornerGroups } from './corner-groups.js';
import { WedgeTracker, type NewWedge, type Wedges } from './wedges.js';

/** A sliver of a scan can outlive its neighbours and grow large. Its normal is dropped once it is this far off. */
const STALE_COSINE = Math.cos(toRadians(30));

/** The normals of all nodes. Each wedge has the mean normal of the original surface that it stands for. */
export class WedgeNormals {
  readonly tracker: WedgeTracker;
  readonly #mesh: NodeMesh;
  /** For each wedge, the sum of those normals, weighted by area. */
  #sums: Float32Array;
  readonly #triangle = new Uint32Array(3);
  readonly #normal = new Float64Array(3);

  constructor(mesh: NodeMesh, leaves: CornerGroups & { sums: Float32Array }) {
    this.tracker = new WedgeTracker(mesh, leaves);
    this.#mesh = mesh;
    this.#sums = leaves.sums;
  }

  /** Gives the selected contraction's node its normals. */
  merge(): void {
    const { node, kept, merged } = this.#mesh;
    if (this.tracker.joinsOneWedge()) return this.#add(node, kept, merged);
    const made = this.tracker.merge();
    if (3 * this.tracker.count > this.#sums.length) this.#sums = resized(this.#sums, 4 * this.tracker.count);
    // A node that is left with stitches alone still shades them.
    if (made.length === 0) this.#add(node, kept, merged);
    for (const each of made) {
      this.#add(each.wedge, ...each.sources);
      if (made.length > 1) this.#replaceIfStale(each);
    }
  }

  finish(): { normals: Float32Array; normalWedges: Wedges } {
    const normals = this.#sums.slice(0, 3 * this.tracker.count);
    for (let at = 0; at < normals.length; at += 3)
      writeUnit(normals[at], normals[at + 1], normals[at + 2], normals, at);
    return { normals, normalWedges: this.tracker.finish() };
  }

  #add(wedge: number, first: number, second: number): void {
    const sums = this.#sums;
    for (let axis = 0; axis < 3; axis++)
      sums[3 * wedge + axis] = sums[3 * first + axis] + (first === second ? 0 : sums[3 * second + axis]);
  }

  /** Turns a wedge's normal to that of its faces as they now are, if it is far from that. It keeps its weight. */
  #replaceIfStale({ wedge, corners }: NewWedge): void {
    const mesh = this.#mesh;
    const [triangle, normal] = [this.#triangle, this.#normal];
    const facing: Vec3 = [0, 0, 0];
    triangle[0] = mesh.node;
    for (const corner of corners) {
      triangle[1] = mesh.nodeAt(nextCorner(corner));
      triangle[2] = mesh.nodeAt(previousCorner(corner));
      areaNormal(mesh.positions, triangle, 0, normal);
      for (let axis = 0; axis < 3; axis++) facing[axis] += normal[axis];
    }
    const sum = vectorAt(this.#sums, wedge);
    const [weight, area] = [length(sum), length(facing)];
    if (area > 0 && !(dot(sum, facing) > STALE_COSINE * weight * area))
      this.#sums.set(scale(facing, (weight || Number.EPSILON) / area), 3 * wedge);
  }
}
