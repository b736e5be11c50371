import type { Ray } from '../../geometry/camera.js';
import type { SphereTree } from '../../geometry/sphere-tree.js';

export interface PickOptions {
  asSpheres?: boolean;
  /** The width of a pixel at a distance of 1. A splat is never drawn smaller, so no radius counts as less. */
  pixelWidth?: number;
  splatScale?: number;
}

/**
 * The one of `nodes` that shows where the ray meets the picture. Flat splats are stacked by the distance of
 * their centres, and `asSpheres` by where the ray enters them.
 */
export function pickNode(
  { spheres }: SphereTree,
  nodes: Uint32Array,
  { origin, direction }: Ray,
  { asSpheres = false, pixelWidth = 0, splatScale = 1 }: PickOptions = {},
): number | undefined {
  let picked: number | undefined;
  let nearest = Infinity;
  for (const node of nodes) {
    const x = spheres[4 * node] - origin[0];
    const y = spheres[4 * node + 1] - origin[1];
    const z = spheres[4 * node + 2] - origin[2];
    const along = x * direction[0] + y * direction[1] + z * direction[2];
    const radius = Math.max(splatScale * spheres[4 * node + 3], pixelWidth * along);
    const squaredHalfChord = radius * radius - (x * x + y * y + z * z - along * along);
    if (along <= 0 || squaredHalfChord < 0) continue;
    const distance = asSpheres ? along - Math.sqrt(squaredHalfChord) : along;
    if (distance < nearest) [picked, nearest] = [node, distance];
  }
  return picked;
}
