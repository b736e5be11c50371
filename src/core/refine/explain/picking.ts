import type { Ray } from '../../geometry/camera.js';
import { cross, dot, length, perpendicular, subtract, vectorAt } from '../../geometry/vector.js';
import type { ActiveFront } from '../front.js';

/** A click this many pixels beside the model still finds a vertex on its outline. */
const NEAR_MISS_PIXELS = 8;

/**
 * The corner nearest the ray, of the first triangle that it meets, or −1.
 * `slope` is the width of a pixel at a distance of one unit.
 */
export function pickNode({ faces, corners, hierarchy }: ActiveFront, ray: Ray, slope: number): number {
  const { positions } = hierarchy;
  const right = perpendicular(ray.direction);
  const axes = [right, cross(ray.direction, right), ray.direction];
  const matrix = Float64Array.from(axes.flatMap((axis) => [...axis, -dot(axis, ray.origin)]));
  // A triangle's corners, in coordinates whose z axis is the ray.
  const local = new Float64Array(9);
  let nearestDepth = Infinity;
  let hit = -1;
  let leastMiss = (NEAR_MISS_PIXELS * slope) ** 2;
  let nearMiss = -1;
  for (let slot = 0; slot < faces.size; slot++) {
    const first = 3 * faces.items[slot];
    for (let side = 0; side < 3; side++) {
      const at = 3 * corners[first + side];
      for (let row = 0; row < 3; row++) {
        const along = matrix[4 * row] * positions[at] + matrix[4 * row + 1] * positions[at + 1];
        local[3 * side + row] = along + matrix[4 * row + 2] * positions[at + 2] + matrix[4 * row + 3];
      }
      // The squared tangent of the angle by which the ray misses this corner.
      const miss = (local[3 * side] ** 2 + local[3 * side + 1] ** 2) / local[3 * side + 2] ** 2;
      if (local[3 * side + 2] <= 0 || miss >= leastMiss) continue;
      leastMiss = miss;
      nearMiss = corners[first + side];
    }
    // Seen along the ray, these areas are the corners' weights. It passes through if they all have one sign.
    const a = local[3] * local[7] - local[4] * local[6];
    const b = local[6] * local[1] - local[7] * local[0];
    const c = local[0] * local[4] - local[1] * local[3];
    if (Math.min(a, b, c) < 0 && Math.max(a, b, c) > 0) continue;
    const depth = (a * local[2] + b * local[5] + c * local[8]) / (a + b + c);
    if (!(depth > 0 && depth < nearestDepth)) continue;
    nearestDepth = depth;
    hit = first;
  }
  if (hit < 0) return nearMiss;
  const sineTo = (node: number): number => {
    const offset = subtract(vectorAt(positions, node), ray.origin);
    return length(cross(offset, ray.direction)) / length(offset);
  };
  return [...corners.subarray(hit, hit + 3)].sort((one, other) => sineTo(one) - sineTo(other))[0];
}
