/** The box that the opening view frames. A model's bulk is all of it but the outliers. */
import { growBox, type Box } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { Presentation } from '../../geometry/sphere-tree.js';
import { distance, subtract } from '../../geometry/vector.js';

/** A point is an outlier if it lies further outside the core than this share of the core's longest side. */
const OUTLIER_MARGIN = 0.25;
/**
 * Outliers are framed too, unless that would shrink the rest by more than this. A mesh's thin parts, such as a
 * mast, are usually meant, and a cloud's far points are usually noise.
 */
const MAX_SHRINKING = { mesh: 4, cloud: 1.5 };

export const diagonalOf = ({ min, max }: Box): number => distance(min, max);

/** `bounds`, unless that would make `inner` look too small. */
export const framedBox = (bounds: Box, inner: Box, kind: keyof typeof MAX_SHRINKING): Box =>
  diagonalOf(bounds) > MAX_SHRINKING[kind] * diagonalOf(inner) ? inner : bounds;

/** `core` is a box round most of the model. */
export function boxesOf(mesh: Mesh, core: Box): Pick<Presentation, 'bounds' | 'bulk'> {
  const { positions, triangles } = mesh;
  const kind = triangles.length > 0 ? 'mesh' : 'cloud';
  const isIncluded = usedVertices(mesh);
  const bounds = boxOf(positions, isIncluded);
  const margin = OUTLIER_MARGIN * Math.max(...subtract(core.max, core.min));
  // The bulk holds the core, so if the core is large enough already, no outliers need be sought.
  if (margin === 0 || framedBox(bounds, core, kind) === bounds) return { bounds, bulk: bounds };

  const [low, high] = [core.min.map((end) => end - margin), core.max.map((end) => end + margin)];
  for (let vertex = 0, at = 0; vertex < isIncluded.length; vertex++) {
    for (let axis = 0; axis < 3; axis++, at++)
      if (positions[at] < low[axis] || positions[at] > high[axis]) isIncluded[vertex] = 0;
  }
  const bulk = boxOf(positions, isIncluded);
  growBox(bulk, core.min);
  growBox(bulk, core.max);
  return { bounds, bulk: framedBox(bounds, bulk, kind) };
}

/** In local variables, which is quicker over millions of points than `growBox`. */
function boxOf(positions: Float64Array, isIncluded: Uint8Array): Box {
  let minX = Infinity,
    minY = Infinity,
    minZ = Infinity,
    maxX = -Infinity,
    maxY = -Infinity,
    maxZ = -Infinity;
  for (let vertex = 0, at = 0; vertex < isIncluded.length; vertex++, at += 3) {
    if (!isIncluded[vertex]) continue;
    if (positions[at] < minX) minX = positions[at];
    if (positions[at] > maxX) maxX = positions[at];
    if (positions[at + 1] < minY) minY = positions[at + 1];
    if (positions[at + 1] > maxY) maxY = positions[at + 1];
    if (positions[at + 2] < minZ) minZ = positions[at + 2];
    if (positions[at + 2] > maxZ) maxZ = positions[at + 2];
  }
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}

/** 1 for each vertex of some triangle, or for each point of a cloud. */
function usedVertices({ positions, triangles }: Mesh): Uint8Array {
  const isUsed = new Uint8Array(positions.length / 3).fill(+(triangles.length === 0));
  for (let at = 0; at < triangles.length; at += 3)
    isUsed[triangles[at]] = isUsed[triangles[at + 1]] = isUsed[triangles[at + 2]] = 1;
  return isUsed;
}
