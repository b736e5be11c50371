import { selectVertices } from '../../geometry/mesh/attributes.js';
import { triangleCount, vertexCount, type Mesh } from '../../geometry/mesh.js';
import { areaNormal, writeUnit } from '../../geometry/mesh/normals.js';
import { hasColor, surfaceColor } from '../../geometry/color/surface-color.js';
import { seededRandom } from '../../random.js';
import { toSrgbByte } from '../../srgb.js';
import { isVisible } from '../leaves/cloud-surfels.js';
import { stratified } from '../leaves/indices.js';

/** Only so many triangles are looked at for each point of a sample, so that the time does not grow with the mesh. */
const TRIANGLES_PER_POINT = 4;

/** A cloud of at most `count` points that stands for a model: spread evenly over its area, or over its points. */
export function evenSample(mesh: Mesh, count: number): Mesh {
  if (mesh.triangles.length > 0) return sampleByArea(mesh, count);
  const { opacities } = mesh;
  const chosen = stratified(vertexCount(mesh), count);
  const visible = opacities ? chosen.filter((point) => isVisible(opacities[point])) : chosen;
  return { ...selectVertices(mesh, visible), triangles: new Uint32Array(0), up: mesh.up };
}

function sampleByArea(mesh: Mesh, count: number): Mesh {
  const { positions, triangles } = mesh;
  const chosen = stratified(triangleCount(mesh), TRIANGLES_PER_POINT * count);
  const normal = new Float64Array(3);
  const areaSums = new Float64Array(chosen.length);
  let area = 0;
  for (let rank = 0; rank < chosen.length; rank++) {
    areaNormal(positions, triangles, chosen[rank], normal);
    areaSums[rank] = area += Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
  }

  const random = seededRandom(1);
  const points = new Float64Array(3 * count);
  const normals = new Float32Array(3 * count);
  const colors = hasColor(mesh) ? new Uint8Array(3 * count) : undefined;
  const color = new Float64Array(4);
  for (let point = 0, rank = 0; point < count; point++) {
    while (areaSums[rank] < (area * (point + 0.5)) / count) rank++;
    const triangle = chosen[rank];
    // The triangle widens in proportion to the distance from its first corner, so the root spreads the points evenly.
    const fromCorner = Math.sqrt(random());
    const b1 = fromCorner * random();
    const b2 = fromCorner - b1;
    if (colors) surfaceColor(mesh, triangle, b1, b2, color);
    for (let axis = 0; axis < 3; axis++) {
      const first = positions[3 * triangles[3 * triangle] + axis];
      points[3 * point + axis] =
        first +
        b1 * (positions[3 * triangles[3 * triangle + 1] + axis] - first) +
        b2 * (positions[3 * triangles[3 * triangle + 2] + axis] - first);
      if (colors) colors[3 * point + axis] = toSrgbByte(color[axis]);
    }
    areaNormal(positions, triangles, triangle, normal);
    writeUnit(normal[0], normal[1], normal[2], normals, 3 * point);
  }
  return { positions: points, triangles: new Uint32Array(0), normals, colors, up: mesh.up };
}
