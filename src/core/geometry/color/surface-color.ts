// The one definition of a surface's colour: base colour × texture × vertex colour, in linear light.
// A point of a triangle is (1 − b1 − b2) × its first corner + b1 × its second + b2 × its third.
import { LINEAR_OF_BYTE, sampleTexture, type Texture } from './image.js';
import type { Material } from './material.js';
import type { Mesh } from '../mesh.js';

/** What the colour depends on. */
export type Surface = Pick<
  Mesh,
  'triangles' | 'colors' | 'cornerColors' | 'cornerUvs' | 'materials' | 'triangleMaterials'
>;

/** Whether the file gives any colour. If not, a figure paints the surface in a colour of its own. */
export const hasColor = ({ colors, materials = [] }: Surface): boolean =>
  colors !== undefined || materials.some(({ uncolored }) => !uncolored);

export const materialOf = (
  { materials, triangleMaterials }: Surface,
  triangle: number,
): Material | undefined => materials?.[triangleMaterials![triangle]];

function textureAt(
  texture: Texture | undefined,
  uvs: Float32Array | undefined,
  triangle: number,
  b1: number,
  b2: number,
  out: Float64Array,
): void {
  if (!texture || !uvs) return void (out[0] = out[1] = out[2] = out[3] = 1);
  const at = 6 * triangle;
  const b0 = 1 - b1 - b2;
  const u = b0 * uvs[at] + b1 * uvs[at + 2] + b2 * uvs[at + 4];
  const v = b0 * uvs[at + 1] + b1 * uvs[at + 3] + b2 * uvs[at + 5];
  sampleTexture(texture, u, v, out);
}

/**
 * Writes linear RGB and coverage, from 0 to 1, to the four places of `out`. A surface with no colour is white.
 * It allocates nothing. `toSrgbByte` gives the bytes to show.
 */
export function surfaceColor(
  surface: Surface,
  triangle: number,
  b1: number,
  b2: number,
  out: Float64Array,
): void {
  const material = materialOf(surface, triangle);
  textureAt(material?.texture, surface.cornerUvs, triangle, b1, b2, out);
  if (material) {
    for (let channel = 0; channel < 3; channel++) out[channel] *= material.color[channel];
    const { alphaMode, alphaCutoff } = material;
    const alpha = out[3] * material.opacity;
    out[3] = alphaMode === 'blend' ? alpha : alphaMode === 'mask' && alpha < alphaCutoff ? 0 : 1;
  }
  const { triangles, cornerColors } = surface;
  const colors = cornerColors ?? surface.colors;
  if (!colors) return;
  const corner = 3 * triangle;
  const a = 3 * (cornerColors ? corner : triangles[corner]);
  const b = 3 * (cornerColors ? corner + 1 : triangles[corner + 1]);
  const c = 3 * (cornerColors ? corner + 2 : triangles[corner + 2]);
  for (let channel = 0; channel < 3; channel++) {
    out[channel] *=
      (1 - b1 - b2) * LINEAR_OF_BYTE[colors[a + channel]] +
      b1 * LINEAR_OF_BYTE[colors[b + channel]] +
      b2 * LINEAR_OF_BYTE[colors[c + channel]];
  }
}
