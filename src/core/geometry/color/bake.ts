import { toSrgbByte } from '../../srgb.js';
import { colorsFromCorners } from '../mesh/attributes.js';
import { vertexCount, type Mesh } from '../mesh.js';
import { hasColor, surfaceColor } from './surface-color.js';

/** For formats without textures: the colours at vertices and corners, with materials and textures multiplied in. */
export function bakeColors(mesh: Mesh): Pick<Mesh, 'colors' | 'cornerColors'> {
  if (!mesh.materials || !hasColor(mesh)) return { colors: mesh.colors, cornerColors: mesh.cornerColors };
  const cornerColors = new Uint8Array(3 * mesh.triangles.length);
  const color = new Float64Array(4);
  for (let corner = 0; corner < mesh.triangles.length; corner++) {
    surfaceColor(mesh, Math.floor(corner / 3), Number(corner % 3 === 1), Number(corner % 3 === 2), color);
    for (let channel = 0; channel < 3; channel++)
      cornerColors[3 * corner + channel] = toSrgbByte(color[channel]);
  }
  return colorsFromCorners(cornerColors, mesh.triangles, vertexCount(mesh));
}
