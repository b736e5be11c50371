// Finds the point of a lit mesh that a ray meets, or that is nearest to a place.
import type { Ray } from '../../geometry/camera.js';
import {
  addScaled,
  cross,
  dot,
  length,
  normalize,
  subtract,
  vectorAt,
  type Vec3,
} from '../../geometry/vector.js';
import type { RoomMesh } from '../solution.js';

export interface SurfacePoint {
  element: number;
  face: number;
  /** In the scene's own coordinates. */
  position: Vec3;
  normal: Vec3;
  /** From the ray's origin, or from the point asked for. */
  distance: number;
  /** The vertices of its triangle, and their weights there. */
  vertices: number[];
  weights: number[];
}

/** A normal that is asked for must be within 60° of the surface's. */
const FACING = 0.5;
/** Triangles that follow each other lie near each other, so each run of so many has a bounding sphere, which is tested first. */
const RUN_LENGTH = 32;

/** The point of a triangle that is nearest to the origin, as weights of its corners. */
function nearestWeights(corners: Vec3[], normal: Vec3): number[] {
  const weights = corners.map((_, index) =>
    dot(cross(corners[(index + 1) % 3], corners[(index + 2) % 3]), normal),
  );
  const total = weights[0] + weights[1] + weights[2];
  if (weights.every((weight) => weight >= 0)) return weights.map((weight) => weight / total);
  const onEdges = corners.map((from, index) => {
    const edge = subtract(corners[(index + 1) % 3], from);
    const along = Math.min(1, Math.max(0, -dot(from, edge) / dot(edge, edge)));
    const onEdge = [0, 0, 0].with(index, 1 - along).with((index + 1) % 3, along);
    return { onEdge, distance: length(addScaled(from, edge, along)) };
  });
  return onEdges.sort((a, b) => a.distance - b.distance)[0].onEdge;
}

export class RoomSurface {
  /** Centre and radius, for each run of triangles. */
  #spheres: Float64Array | undefined;

  constructor(readonly mesh: RoomMesh) {}

  /**
   * The first front that a ray of unit direction meets. Like the picture, it passes through backs and through the
   * points that `isHidden` names.
   */
  hit({ origin, direction }: Ray, isHidden?: (point: SurfacePoint) => boolean): SurfacePoint | undefined {
    const from = subtract(origin, this.mesh.origin);
    let best: SurfacePoint | undefined;
    const reaches = (x: number, y: number, z: number, radius: number): boolean =>
      x * x + y * y + z * z - (x * direction[0] + y * direction[1] + z * direction[2]) ** 2 <= radius ** 2;
    for (const triangle of this.#candidates(from, reaches)) {
      const { corners, normal } = this.#seenFrom(triangle, from);
      const weights = corners.map(
        (_, index) => -dot(cross(corners[(index + 1) % 3], corners[(index + 2) % 3]), direction),
      );
      const total = weights[0] + weights[1] + weights[2];
      const distance = dot(corners[0], normal) / dot(direction, normal);
      const isNearer = total > 0 && distance > 0 && distance < (best?.distance ?? Infinity);
      if (!isNearer || weights.some((weight) => weight < 0)) continue;
      const point = this.#pointOf(
        triangle,
        from,
        weights.map((weight) => weight / total),
      );
      if (!isHidden?.(point)) best = point;
    }
    return best;
  }

  /** The nearest point of any surface or, given a normal, of one that faces that way. */
  nearest(position: Vec3, facing?: Vec3): SurfacePoint | undefined {
    const from = subtract(position, this.mesh.origin);
    const wanted = facing && normalize(facing);
    let best: SurfacePoint | undefined;
    // The first pass looks only where the point may lie on the triangle, which leaves little for the second.
    for (const slack of [0, Infinity]) {
      const reaches = (x: number, y: number, z: number, radius: number): boolean =>
        x * x + y * y + z * z <= (radius + Math.min(slack, best?.distance ?? Infinity)) ** 2;
      for (const triangle of this.#candidates(from, reaches)) {
        const { corners, normal } = this.#seenFrom(triangle, from);
        if (length(normal) === 0 || (wanted && dot(normal, wanted) < FACING)) continue;
        const point = this.#pointOf(triangle, from, nearestWeights(corners, normal));
        if (point.distance < (best?.distance ?? Infinity)) best = point;
      }
    }
    return best;
  }

  /** The triangles whose spheres, seen from a point, pass a test. */
  *#candidates(
    from: Vec3,
    reaches: (x: number, y: number, z: number, radius: number) => boolean,
  ): Generator<number> {
    const count = this.mesh.triangles.elements.length;
    const passes = (spheres: Float64Array, at: number): boolean =>
      reaches(spheres[at] - from[0], spheres[at + 1] - from[1], spheres[at + 2] - from[2], spheres[at + 3]);
    if (!this.#spheres) {
      this.#spheres = new Float64Array(4 * Math.ceil(count / RUN_LENGTH));
      for (let start = 0; start < count; start += RUN_LENGTH)
        this.#writeSphere(
          start,
          Math.min(count, start + RUN_LENGTH),
          this.#spheres,
          (4 * start) / RUN_LENGTH,
        );
    }
    const single = new Float64Array(4);
    for (let start = 0; start < count; start += RUN_LENGTH) {
      if (!passes(this.#spheres, (4 * start) / RUN_LENGTH)) continue;
      for (let triangle = start; triangle < Math.min(count, start + RUN_LENGTH); triangle++) {
        this.#writeSphere(triangle, triangle + 1, single, 0);
        if (passes(single, 0)) yield triangle;
      }
    }
  }

  #writeSphere(start: number, end: number, spheres: Float64Array, at: number): void {
    const { positions, elements, triangles } = this.mesh;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let corner = 3 * start; corner < 3 * end; corner++) {
        const value = positions[3 * elements.corners[triangles.corners[corner]] + axis];
        low = Math.min(low, value);
        high = Math.max(high, value);
      }
      spheres[at + axis] = (low + high) / 2;
      squared += (high - low) ** 2;
    }
    // Half the box's diagonal, and a little for rounding.
    spheres[at + 3] = 0.501 * Math.sqrt(squared);
  }

  #verticesOf(triangle: number): number[] {
    return [0, 1, 2].map(
      (corner) => this.mesh.elements.corners[this.mesh.triangles.corners[3 * triangle + corner]],
    );
  }

  #seenFrom(triangle: number, from: Vec3): { corners: Vec3[]; normal: Vec3 } {
    const corners = this.#verticesOf(triangle).map((vertex) =>
      subtract(vectorAt(this.mesh.positions, vertex), from),
    );
    return {
      corners,
      normal: normalize(cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]))),
    };
  }

  #pointOf(triangle: number, from: Vec3, weights: number[]): SurfacePoint {
    const { corners, normal } = this.#seenFrom(triangle, from);
    const element = this.mesh.triangles.elements[triangle];
    const offset = corners.reduce((sum, corner, index) => addScaled(sum, corner, weights[index]), [
      0, 0, 0,
    ] as Vec3);
    return {
      element,
      face: this.mesh.faces[element],
      position: offset.map((value, axis) => value + from[axis] + this.mesh.origin[axis]) as Vec3,
      normal,
      distance: length(offset),
      vertices: this.#verticesOf(triangle),
      weights,
    };
  }
}
