// A model may give a vertex other values in each face that uses it. A scene has one vertex for each set of values.
import { gather } from '../../geometry/mesh/attributes.js';
import type { Mesh } from '../../geometry/mesh.js';
import { triangulateFaces, type Polygons } from '../../geometry/mesh/triangulate.js';
import type { Scene } from '../scene/scene.js';

/** A normal that leans farther from its face than 40° was averaged over a sharp edge, as round a box. */
const SMOOTH_COSINE = Math.cos((40 * Math.PI) / 180);
/** One that leans less than half a degree says no more than the face does. */
const FLAT_COSINE = Math.cos((0.5 * Math.PI) / 180);
/** At the hub of a huge fan only so many copies are compared, or the time would grow with the square. */
const MOST_COMPARED = 16;

/** For each corner: its normal where the triangle is part of a curved surface, and else 0 0 0. */
function smoothNormals({ positions: p, triangles, normals, cornerNormals }: Mesh): Float32Array | undefined {
  const kept = cornerNormals?.slice() ?? (normals && gather(normals, triangles, 3));
  if (!kept) return undefined;
  let isAnySmooth = false;
  for (let corner = 0; corner < triangles.length; corner += 3) {
    const [a, b, c] = [3 * triangles[corner], 3 * triangles[corner + 1], 3 * triangles[corner + 2]];
    const crossed = (u: number, v: number): number =>
      (p[b + u] - p[a + u]) * (p[c + v] - p[a + v]) - (p[b + v] - p[a + v]) * (p[c + u] - p[a + u]);
    const [x, y, z] = [crossed(1, 2), crossed(2, 0), crossed(0, 1)];
    let least = Infinity;
    for (let at = 3 * corner; at < 3 * corner + 9; at += 3)
      least = Math.min(least, Math.abs(kept[at] * x + kept[at + 1] * y + kept[at + 2] * z));
    least /= Math.sqrt(x * x + y * y + z * z);
    if (least > SMOOTH_COSINE && least < FLAT_COSINE) isAnySmooth = true;
    else kept.fill(0, 3 * corner, 3 * corner + 9);
  }
  return isAnySmooth ? kept : undefined;
}

/** Gives each corner a vertex. The model's keep their numbers, and copies follow them. */
function splitVertices(
  { positions, triangles }: Mesh,
  attributes: (Float32Array | Uint8Array)[],
): { vertexOf: Uint32Array; sources: Uint32Array; firstCorners: Uint32Array } {
  let count = positions.length / 3;
  const sources = new Uint32Array(count + triangles.length).map((_, vertex) => vertex);
  const firstCorners = new Int32Array(sources.length).fill(-1);
  const nextCopy = new Int32Array(sources.length).fill(-1);
  const areAlike = (a: number, b: number): boolean => {
    for (const values of attributes) {
      const size = values.length / triangles.length;
      for (let part = 0; part < size; part++)
        if (values[size * a + part] !== values[size * b + part]) return false;
    }
    return true;
  };
  const vertexOf = triangles.map((original, corner) => {
    if (firstCorners[original] < 0) firstCorners[original] = corner;
    for (let copy = original, tried = 0; copy >= 0 && tried < MOST_COMPARED; copy = nextCopy[copy], tried++)
      if (areAlike(firstCorners[copy], corner)) return copy;
    [sources[count], firstCorners[count], nextCopy[count]] = [original, corner, nextCopy[original]];
    return (nextCopy[original] = count++);
  });
  return {
    vertexOf,
    sources: sources.subarray(0, count),
    firstCorners: Uint32Array.from(firstCorners.subarray(0, count), (corner) => Math.max(0, corner)),
  };
}

/** `polygons`, where the file has them, are those from which the mesh's triangles were cut. */
export function verticesOfModel(
  mesh: Mesh,
  hasTextures: boolean,
  polygons?: Polygons,
): Pick<Scene, 'positions' | 'faces' | 'normals' | 'uvs' | 'colors'> {
  const { triangles } = mesh;
  const normals = smoothNormals(mesh);
  const uvs = hasTextures ? mesh.cornerUvs : undefined;
  const colors = mesh.cornerColors ?? (mesh.colors && gather(mesh.colors, triangles, 3));
  const { vertexOf, sources, firstCorners } = splitVertices(
    mesh,
    [normals, uvs, colors].filter((values) => !!values),
  );

  const faces = {
    corners: polygons?.corners.slice() ?? vertexOf,
    ends: polygons?.ends ?? new Uint32Array(triangles.length / 3).map((_, face) => 3 * (face + 1)),
  };
  const sourceCorners = polygons && triangulateFaces(mesh.positions, polygons).sourceCorners;
  vertexOf.forEach((vertex, corner) => (faces.corners[sourceCorners?.[corner] ?? corner] = vertex));
  return {
    positions: gather(mesh.positions, sources, 3),
    faces,
    normals: normals && gather(normals, firstCorners, 3),
    uvs: uvs && gather(uvs, firstCorners, 2),
    colors: colors && gather(colors, firstCorners, 3),
  };
}
