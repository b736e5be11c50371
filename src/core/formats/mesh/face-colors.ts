import { colorsFromCorners } from '../../geometry/mesh/attributes.js';
import type { Mesh } from '../../geometry/mesh.js';
import type { Triangulation } from '../../geometry/mesh/triangulate.js';
import { packColorsOrWhite } from './mesh-parts.js';

/** A mesh's colours, from one colour for each of the file's faces. A face without one has NaN. */
export function colorsOfFaces(
  faceColors: Float32Array,
  { triangles, triangleFaces }: Triangulation,
  vertexCount: number,
  leastScale?: 1 | 255,
): Pick<Mesh, 'colors' | 'cornerColors'> {
  if (triangles.length === 0 || faceColors.every(Number.isNaN)) return {};
  const bytes = packColorsOrWhite(faceColors, leastScale);
  const cornerColors = new Uint8Array(3 * triangles.length).map((_, at) => {
    const triangle = Math.floor(at / 9);
    return bytes[3 * (triangleFaces?.[triangle] ?? triangle) + (at % 3)];
  });
  return colorsFromCorners(cornerColors, triangles, vertexCount);
}
