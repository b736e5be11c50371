import { triangleCount, vertexCount, type Mesh } from '../../geometry/mesh.js';
import { cross, distance, length, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';

/** What the checks need to know of the mesh. */
export interface MeshFacts {
  points: Vec3[];
  /** For each vertex, the normals of its triangles, at any length. */
  faceNormals: Vec3[][];
  /** For each vertex, whether it must have a leaf. */
  isUsed: boolean[];
  /** Infinite for a cloud, whose leaves may have any size. */
  longestEdge: number;
}

export function meshFactsOf(mesh: Mesh): MeshFacts {
  const isCloud = triangleCount(mesh) === 0;
  const points = Array.from({ length: vertexCount(mesh) }, (_, vertex) => vectorAt(mesh.positions, vertex));
  const faceNormals = points.map((): Vec3[] => []);
  const isUsed = points.map(() => isCloud);
  let longestEdge = isCloud ? Infinity : 0;
  for (let triangle = 0; triangle < triangleCount(mesh); triangle++) {
    const corners = vectorAt(mesh.triangles, triangle);
    const [a, b, c] = corners.map((vertex) => points[vertex]);
    const normal = cross(subtract(b, a), subtract(c, a));
    longestEdge = Math.max(longestEdge, distance(a, b), distance(b, c), distance(c, a));
    for (const vertex of corners) {
      isUsed[vertex] = true;
      if (length(normal) > 0) faceNormals[vertex].push(normal);
    }
  }
  return { points, faceNormals, isUsed, longestEdge };
}
