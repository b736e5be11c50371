import { selectVertices } from '../../geometry/mesh/attributes.js';
import { boxCenter } from '../../geometry/bounds.js';
import { vertexCount, type Mesh } from '../../geometry/mesh.js';
import type { Work } from '../../work.js';
import type { Sampling, Surfels } from '../surfels.js';
import { diagonalOf } from '../traits/bulk.js';
import type { ModelTraits } from '../traits/traits.js';
import { indicesBelow, indicesWhere } from './indices.js';
import { relativeTo, scannerBytes } from './vertex-values.js';

/** Gaussian splats that are fainter than this are haze, which opaque splats would turn into clutter. */
const MIN_OPACITY = 0.05;

export const isVisible = (opacity: number): boolean => opacity >= MIN_OPACITY;

export const visibleIndices = (opacities: Float32Array): Uint32Array =>
  indicesWhere(opacities.length, (point) => isVisible(opacities[point]));

/** One surfel for each point that can be seen. Its size waits for the build, which finds its neighbours. */
export function* cloudSurfels(cloud: Mesh, sampling: Sampling, traits: ModelTraits): Work<Surfels> {
  const { opacities } = cloud;
  const vertices = opacities ? visibleIndices(opacities) : indicesBelow(vertexCount(cloud));
  const points = opacities ? selectVertices(cloud, vertices) : cloud;
  const origin = boxCenter(traits.bulk);
  return {
    origin,
    positions: yield* relativeTo(origin, points.positions),
    vertices,
    normals: points.normals,
    colors: points.colors,
    ...scannerBytes(points, traits),
    oriented: !!points.normals && hasAllNormals(points.normals),
    solid: false,
    cloudSize: sampling === 'auto' ? diagonalOf(traits.bulk) : undefined,
  };
}

/** Scanners write zeros for normals that they could not measure. */
export const hasNormal = (normals: Float32Array, point: number): boolean =>
  normals[3 * point] !== 0 || normals[3 * point + 1] !== 0 || normals[3 * point + 2] !== 0;

export function hasAllNormals(normals: Float32Array): boolean {
  for (let point = 0; 3 * point < normals.length; point++) if (!hasNormal(normals, point)) return false;
  return true;
}
