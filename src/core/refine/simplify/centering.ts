import { boxCenter, type Box } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import { clamp, type Vec3 } from '../../geometry/vector.js';

/** The box round the vertices that faces use. */
export function surfaceBox({ positions, triangles }: Mesh): Box {
  const isUsed = new Uint8Array(positions.length / 3);
  for (let corner = 0; corner < triangles.length; corner++) isUsed[triangles[corner]] = 1;
  const min: Vec3 = [Infinity, Infinity, Infinity];
  const max: Vec3 = [-Infinity, -Infinity, -Infinity];
  for (let vertex = 0; vertex < isUsed.length; vertex++) {
    if (!isUsed[vertex]) continue;
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], positions[3 * vertex + axis]);
      max[axis] = Math.max(max[axis], positions[3 * vertex + axis]);
    }
  }
  return { min, max };
}

/**
 * Positions relative to the centre of the surface. Unreferenced vertices are never drawn, and are moved into its
 * box: one left at 0, 0, 0 in a survey would otherwise cost the model its framing and its precision.
 */
export function centerOnSurface(mesh: Mesh): { origin: Vec3; positions: Float32Array } {
  const box = surfaceBox(mesh);
  const origin = boxCenter(box);
  const positions = new Float32Array(mesh.positions.length);
  for (let at = 0; at < positions.length; at += 3) {
    for (let axis = 0; axis < 3; axis++)
      positions[at + axis] = clamp(mesh.positions[at + axis], box.min[axis], box.max[axis]) - origin[axis];
  }
  return { origin, positions };
}
