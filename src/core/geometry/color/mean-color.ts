import { toSrgbByte } from '../../srgb.js';
import { bakeColors } from './bake.js';
import { surfaceArea } from '../mesh/measure.js';
import { triangleCount, vertexCount, type Mesh } from '../mesh.js';
import { areaNormal } from '../mesh/normals.js';
import { hasColor, materialOf, surfaceColor } from './surface-color.js';
import type { Vec3 } from '../vector.js';

/** Over the whole surface. The mean of so many is good to a small fraction of a byte. */
const SAMPLES = 200_000;
/** The steps of Roberts' R2 sequence, which spreads points evenly without a lattice for a texture to beat against. */
const [STEP_1, STEP_2] = [0.7548776662466927, 0.5698402909980532];

function meanByArea(mesh: Mesh, area: number): Vec3 {
  const sums: Vec3 = [0, 0, 0];
  const [normal, color] = [new Float64Array(3), new Float64Array(4)];
  let [s, t] = [0.5, 0.5];
  for (let triangle = 0; triangle < triangleCount(mesh); triangle++) {
    areaNormal(mesh.positions, mesh.triangles, triangle, normal);
    const share = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2) / (2 * area);
    const count = mesh.colors || materialOf(mesh, triangle)?.texture ? Math.ceil(share * SAMPLES) : 1;
    for (let sample = 0; sample < count; sample++) {
      s = (s + STEP_1) % 1;
      t = (t + STEP_2) % 1;
      if (s + t < 1) surfaceColor(mesh, triangle, s, t, color);
      else surfaceColor(mesh, triangle, 1 - s, 1 - t, color);
      for (let channel = 0; channel < 3; channel++)
        sums[channel] += (toSrgbByte(color[channel]) * share) / count;
    }
  }
  return sums;
}

/** The mean of the sRGB bytes, by area or, in a cloud, by point. Undefined if the file gives no colour. */
export function meanColor(mesh: Mesh): Vec3 | undefined {
  if (!hasColor(mesh)) return undefined;
  const area = surfaceArea(mesh);
  if (area > 0) return meanByArea(mesh, area);
  const colors = bakeColors(mesh).colors!;
  const sums: Vec3 = [0, 0, 0];
  for (let at = 0; at < colors.length; at++) sums[at % 3] += colors[at];
  return sums.map((sum) => sum / vertexCount(mesh)) as Vec3;
}
