import type { Surface } from '../../geometry/color/surface-color.js';

/** Texture coordinates that differ by less are one place, rounded twice: a tenth of a texel of a large texture. */
const SAME_UV = 1e-5;

/**
 * How much two corners at one vertex differ in what they show, from 0 to 1. It is 0 unless a seam runs between
 * them, and 1 where the material changes or the texture is cut.
 */
export function seamContrast(
  { cornerColors, cornerUvs, materials, triangleMaterials }: Surface,
  corner: number,
  other: number,
): number {
  const material = triangleMaterials?.[Math.floor(corner / 3)];
  if (material !== triangleMaterials?.[Math.floor(other / 3)]) return 1;
  if (cornerUvs && materials![material!].texture) {
    for (let axis = 0; axis < 2; axis++)
      if (Math.abs(cornerUvs[2 * corner + axis] - cornerUvs[2 * other + axis]) > SAME_UV) return 1;
  }
  let contrast = 0;
  for (let channel = 0; cornerColors && channel < 3; channel++) {
    const difference = cornerColors[3 * corner + channel] - cornerColors[3 * other + channel];
    contrast = Math.max(contrast, Math.abs(difference) / 255);
  }
  return contrast;
}
