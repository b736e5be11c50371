import { cameraBasis, focalLength, frustumPlanes, type Camera, type Size } from '../geometry/camera.js';
import { facesAway } from '../geometry/cones.js';
import type { VertexHierarchy } from './hierarchy.js';
import { seenSide } from './hierarchy/winding.js';

export const CRITERIA = ['frustum', 'orientation', 'error'] as const;
export type CriterionName = (typeof CRITERIA)[number];

/** What a front should adapt to. The view is relative to the hierarchy's origin. */
export interface Goal {
  view: Camera & Size;
  /** In pixels; 1 by default. With 0, all that can be seen is refined to the original. */
  pixelError?: number;
  /** The reasons for which detail may be left out; all by default. */
  criteria?: readonly CriterionName[];
  /** The most triangles to draw; see `TriangleBudget`. With one, pieces smaller than the tolerance may vanish. */
  triangleBudget?: number;
}

/** Says which nodes should be split. */
export interface Criterion {
  shouldSplit(node: number): boolean;
}

/** A node without a normal cone is on a boundary or wraps round a thin part, which can lose width from both sides. */
const BOTH_SIDES = 2;

/** Hoppe's three tests for one view. A node is split unless one of them stops it. */
export class ViewCriteria implements Criterion {
  readonly #spheres: Float32Array;
  readonly #cones: Float32Array;
  readonly #errors: Float32Array;
  readonly #eye: Float64Array;
  readonly #forward: Float64Array;
  readonly #planes: Float64Array;
  /** The most pixels that one unit covers at a depth of one unit, which is in the picture's corners. */
  readonly #pixelsPerUnit: number;
  /** The cosine of the angle from the line of sight to the picture's corners. */
  readonly #cornerCosine: number;
  readonly #keepsPieces: boolean;
  /** In pixels. */
  readonly tolerance: number;
  /** 1 when the eye sees the fronts of faces, −1 when it sees their backs, and 0 to skip the test. */
  readonly seenSide: number;

  /** `tolerance` stands in for the goal's. */
  constructor(hierarchy: VertexHierarchy, goal: Goal, tolerance?: number) {
    const { view, pixelError = 1, criteria = CRITERIA, triangleBudget } = goal;
    ({ spheres: this.#spheres, cones: this.#cones, errors: this.#errors } = hierarchy);
    this.#eye = Float64Array.from(view.eye);
    this.#forward = Float64Array.from(cameraBasis(view).forward);
    this.#planes = criteria.includes('frustum') ? frustumPlanes(view) : new Float64Array(0);
    this.#pixelsPerUnit = Math.hypot(focalLength(view), view.width / 2, view.height / 2);
    this.#cornerCosine = focalLength(view) / this.#pixelsPerUnit;
    this.#keepsPieces = triangleBudget === undefined;
    this.tolerance = tolerance ?? (criteria.includes('error') ? pixelError : 0);
    this.seenSide = criteria.includes('orientation')
      ? seenSide(hierarchy.winding, hierarchy.box, view.eye)
      : 0;
  }

  shouldSplit(node: number): boolean {
    if (this.isBase(node)) return true;
    return !(this.#isAccurate(node) || this.#facesAway(node) || this.#isOutside(node));
  }

  /** Whether a node's split is part of the coarsest mesh, which no view does without. */
  isBase(node: number): boolean {
    return this.#errorOf(node) === Infinity;
  }

  /** The first criterion that stops a node from splitting, if any. */
  stopReason(node: number): CriterionName | undefined {
    if (this.isBase(node)) return undefined;
    if (this.#isOutside(node)) return 'frustum';
    if (this.#facesAway(node)) return 'orientation';
    return this.#isAccurate(node) ? 'error' : undefined;
  }

  /** A node's error in pixels. It has no bound when the node's sphere holds the eye. */
  pixelError(node: number): number {
    const depth = this.#nearestDepth(node);
    return depth > 0 ? this.#pixelsAtUnitDepth(node) / depth : Infinity;
  }

  #isAccurate(node: number): boolean {
    return this.#pixelsAtUnitDepth(node) < this.tolerance * this.#nearestDepth(node);
  }

  /**
   * A contraction that erases a separate piece has an infinite error, so the piece always shows. Under a budget it
   * may vanish, and its error is then the diameter of its sphere, if that has been measured.
   */
  #errorOf(node: number): number {
    const error = this.#errors[node];
    if (error < Infinity || this.#keepsPieces) return error;
    const radius = this.#spheres[4 * node + 3];
    return radius > 0 ? 2 * radius : Infinity;
  }

  /** The pixels that a node's error would cover at a depth of one unit. */
  #pixelsAtUnitDepth(node: number): number {
    const hasCone = this.#cones[4 * node + 3] > 0;
    return this.#errorOf(node) * this.#pixelsPerUnit * (hasCone ? 1 : BOTH_SIDES);
  }

  /** The least depth at which a point of the node's sphere could show. Beside or behind the eye, its distance decides. */
  #nearestDepth(node: number): number {
    const spheres = this.#spheres;
    const forward = this.#forward;
    const x = spheres[4 * node] - this.#eye[0];
    const y = spheres[4 * node + 1] - this.#eye[1];
    const z = spheres[4 * node + 2] - this.#eye[2];
    const radius = spheres[4 * node + 3];
    const depth = x * forward[0] + y * forward[1] + z * forward[2] - radius;
    return Math.max(depth, this.#cornerCosine * (Math.sqrt(x * x + y * y + z * z) - radius));
  }

  /** `seenSide` turns the way to the sphere round for an eye that sees backs. At 0, nothing faces away. */
  #facesAway(node: number): boolean {
    const { seenSide } = this;
    const spheres = this.#spheres;
    const eye = this.#eye;
    const at = 4 * node;
    const x = seenSide * (spheres[at] - eye[0]);
    const y = seenSide * (spheres[at + 1] - eye[1]);
    const z = seenSide * (spheres[at + 2] - eye[2]);
    return facesAway(this.#cones, node, x, y, z, spheres[at + 3]);
  }

  #isOutside(node: number): boolean {
    const spheres = this.#spheres;
    const planes = this.#planes;
    const at = 4 * node;
    for (let plane = 0; plane < planes.length; plane += 4) {
      const inwards =
        planes[plane] * spheres[at] +
        planes[plane + 1] * spheres[at + 1] +
        planes[plane + 2] * spheres[at + 2];
      if (inwards + planes[plane + 3] < -spheres[at + 3]) return true;
    }
    return false;
  }
}
