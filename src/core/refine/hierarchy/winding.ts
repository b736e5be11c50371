import type { Box } from '../../geometry/bounds.js';
import { areaNormal } from '../../geometry/mesh/normals.js';
import { dot, length, type Vec3 } from '../../geometry/vector.js';

/** A surface is nearly closed when its normals cancel to less than this share of its area. */
const NEARLY_CLOSED = 0.1;

export interface Winding {
  /** The mesh is a solid whose faces point inwards, as after mirroring. */
  isInsideOut: boolean;
  /** Where a sheet or a bowl faces on the whole. A solid faces nowhere. */
  facing?: Vec3;
}

/** For a mesh that is centred on the origin. The sign of its volume tells which way a solid's faces point. */
export function findWinding(positions: Float32Array, triangles: Uint32Array): Winding {
  const normal = new Float64Array(3);
  const sum: Vec3 = [0, 0, 0];
  let area = 0;
  let volume = 0;
  for (let face = 0; 3 * face < triangles.length; face++) {
    areaNormal(positions, triangles, face, normal);
    area += Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    for (let axis = 0; axis < 3; axis++) {
      sum[axis] += normal[axis];
      volume += normal[axis] * positions[3 * triangles[3 * face] + axis];
    }
  }
  return length(sum) < NEARLY_CLOSED * area
    ? { isInsideOut: volume < 0 }
    : { isInsideOut: false, facing: sum };
}

/** 1 if an eye sees the fronts of faces, −1 if it sees their backs, and 0 if it may well see both. */
export function seenSide({ isInsideOut, facing }: Winding, box: Box, eye: Vec3): number {
  if (facing) return dot(facing, eye) < 0 ? 0 : 1;
  if (!isInsideOut) return 1;
  // From within their box, faces that point inwards may be a room.
  return eye.every((value, axis) => value > box.min[axis] && value < box.max[axis]) ? 0 : -1;
}
