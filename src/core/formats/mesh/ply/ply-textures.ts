// Textures as MeshLab writes them: `comment TextureFile` lines, and coordinates on the faces or the vertices.
import { makeMaterial, PLAIN_GRAY } from '../../../geometry/color/material.js';
import type { Mesh } from '../../../geometry/mesh.js';
import type { OpenedSource } from '../../archive/unpack.js';
import { loadPictures } from '../pictures.js';

/**
 * `cornerUvs` are as the file has them, with NaN for none, and are changed in place. `textureOf` gives a triangle's
 * place among the `files`.
 */
export async function readPlyTextures(
  opened: OpenedSource,
  files: string[],
  cornerUvs: Float32Array,
  textureOf: (triangle: number) => number,
): Promise<{ surface: Partial<Mesh>; warnings: string[] }> {
  const numbers = new Map<string | undefined, number>();
  const triangleMaterials = new Uint32Array(cornerUvs.length / 6).map((_, triangle) => {
    const file = Number.isFinite(cornerUvs[6 * triangle]) ? files[textureOf(triangle)] : undefined;
    if (!numbers.has(file)) numbers.set(file, numbers.size);
    return numbers.get(file)!;
  });
  const used = [...numbers.keys()];
  const { pictures, warnings } = await loadPictures(
    opened,
    used.filter((file) => file !== undefined),
  );
  if (pictures.size === 0) return { surface: {}, warnings };
  const materials = used.map((name = '') => {
    const picture = pictures.get(name);
    return picture
      ? makeMaterial({ name, texture: { ...picture, wrap: ['repeat', 'repeat'] } })
      : makeMaterial({ name, color: [PLAIN_GRAY, PLAIN_GRAY, PLAIN_GRAY], uncolored: true });
  });
  // The file's v runs up from the bottom of the picture.
  cornerUvs.forEach(
    (value, at) => (cornerUvs[at] = !Number.isFinite(value) ? 0 : at % 2 ? 1 - value : value),
  );
  return { surface: { materials, triangleMaterials, cornerUvs }, warnings };
}
