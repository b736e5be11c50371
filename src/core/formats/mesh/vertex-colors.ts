// How vertex colours and materials combine outside glTF, where no specification says that they multiply.
import { colorsFromCorners, gather } from '../../geometry/mesh/attributes.js';
import type { Mesh } from '../../geometry/mesh.js';

export const isOneColor = (colors: Uint8Array | Float32Array): boolean =>
  colors.every((value: number, at: number) => value === colors[at % 3]);

/**
 * A texture replaces vertex colours, since photogrammetry programs write the same colours both ways. Vertex
 * colours replace a material's plain colour, unless they are all alike and so are only an exporter's default.
 */
export function preferDetailedColors(mesh: Mesh): Mesh {
  const { colors, triangles, materials, triangleMaterials } = mesh;
  if (!colors || !materials || !triangleMaterials) return mesh;
  const isUniform = isOneColor(colors);
  if (materials.every(({ texture, uncolored }) => texture || (isUniform && !uncolored)))
    return { ...mesh, colors: undefined, cornerColors: undefined };
  const whitened = materials.map((material) => ({ ...material, color: [1, 1, 1] }) as typeof material);
  if (!materials.some(({ texture }) => texture)) return { ...mesh, materials: whitened };
  const cornerColors = mesh.cornerColors ?? gather(colors, triangles, 3);
  triangleMaterials.forEach((material, triangle) => {
    if (materials[material].texture) cornerColors.fill(255, 9 * triangle, 9 * triangle + 9);
  });
  return { ...mesh, materials: whitened, ...colorsFromCorners(cornerColors, triangles, colors.length / 3) };
}
