/** Hoppe's three tests with the loosest bounds in common use. No right program splits a node that these stop. */
import { cameraBasis, focalLength, frustumPlanes, type Camera, type Size } from '../../geometry/camera.js';
import {
  add,
  clamp,
  cross,
  distance,
  dot,
  length,
  normalize,
  subtract,
  vectorAt,
  type Vec3,
} from '../../geometry/vector.js';
import { CRITERIA, type Criterion, type CriterionName, type Goal } from '../criteria.js';
import type { Lineage } from './lineage.js';

/** Even these bounds are widened, for ways of fitting that differ in detail. */
const SLACK = 1.2;

/** For unit vectors. Normals that cancel give a zero axis, which is then at right angles to everything. */
const angleOfAxes = (a: Vec3, b: Vec3): number => Math.acos(clamp(dot(a, b), -1, 1));

/** For each node, a sphere round its own position and a normal cone round its mean normal. */
interface LooseBounds {
  radii: Float64Array;
  axes: Vec3[];
  angles: Float64Array;
}

/** A leaf's bounds hold its faces, and any other node's hold those of its children. */
function nestBounds(lineage: Lineage): LooseBounds {
  const { positions, leafCount, nodeCount, faceCount } = lineage.hierarchy;
  const [radii, angles] = [0, 1].map(() => new Float64Array(nodeCount));
  const sums = Array.from({ length: leafCount }, (): Vec3 => [0, 0, 0]);
  const normals = Array.from({ length: faceCount }, (_, face) => {
    const leaves = vectorAt(lineage.faces, face);
    const [a, b, c] = leaves.map((leaf) => vectorAt(positions, leaf));
    const normal = cross(subtract(b, a), subtract(c, a));
    const longest = Math.max(distance(a, b), distance(b, c), distance(c, a));
    for (const leaf of leaves) {
      sums[leaf] = add(sums[leaf], normal);
      radii[leaf] = Math.max(radii[leaf], longest);
    }
    return normalize(normal);
  });
  const axes = sums.map(normalize);
  normals.forEach((normal, face) => {
    for (const leaf of vectorAt(lineage.faces, face))
      angles[leaf] = Math.max(angles[leaf], angleOfAxes(axes[leaf], normal));
  });
  for (let node = leafCount; node < nodeCount; node++) {
    const children = lineage.childrenOf(node);
    sums[node] = add(sums[children[0]], sums[children[1]]);
    axes[node] = normalize(sums[node]);
    for (const child of children) {
      const apart = distance(vectorAt(positions, node), vectorAt(positions, child));
      radii[node] = Math.max(radii[node], apart + radii[child]);
      angles[node] = Math.max(angles[node], angleOfAxes(axes[node], axes[child]) + angles[child]);
    }
  }
  return { radii, axes, angles };
}

export class LooseCriteria implements Criterion {
  readonly bounds: LooseBounds;
  readonly #positions: Float32Array;
  readonly #view: Camera & Size;
  readonly #forward: Vec3;
  readonly #planes: Float64Array;
  readonly #pixelError: number;
  readonly #criteria: readonly CriterionName[];

  constructor(lineage: Lineage, { view, pixelError = 1, criteria = CRITERIA }: Goal) {
    this.bounds = nestBounds(lineage);
    this.#positions = lineage.hierarchy.positions;
    this.#view = view;
    this.#forward = cameraBasis(view).forward;
    this.#planes = frustumPlanes(view);
    this.#pixelError = pixelError;
    this.#criteria = criteria;
  }

  shouldSplit(node: number): boolean {
    return !this.#criteria.some((criterion) => this.stops(criterion, node));
  }

  stops(criterion: CriterionName, node: number): boolean {
    const radius = SLACK * this.bounds.radii[node];
    if (criterion === 'frustum') return this.distanceOutside(node) > radius;
    const offset = this.#offsetOf(node);
    if (criterion === 'orientation') {
      const spread = SLACK * this.bounds.angles[node] + Math.asin(Math.min(1, radius / length(offset)));
      return this.turnFromEye(node) - spread > Math.PI / 2;
    }
    // The most cautious measure of error is the whole width of the sphere.
    return 2 * radius * focalLength(this.#view) < this.#pixelError * (dot(offset, this.#forward) - radius);
  }

  /** How far a node's own position is outside the frustum. It is negative inside. */
  distanceOutside(node: number): number {
    const [planes, point] = [this.#planes, vectorAt(this.#positions, node)];
    let farthest = -Infinity;
    for (let at = 0; at < planes.length; at += 4)
      farthest = Math.max(
        farthest,
        -dot([planes[at], planes[at + 1], planes[at + 2]], point) - planes[at + 3],
      );
    return farthest;
  }

  /** The angle between a node's mean normal and the way to the eye. */
  turnFromEye(node: number): number {
    return Math.PI - angleOfAxes(this.bounds.axes[node], normalize(this.#offsetOf(node)));
  }

  #offsetOf(node: number): Vec3 {
    return subtract(vectorAt(this.#positions, node), this.#view.eye);
  }
}
