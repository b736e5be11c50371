import { hash32 } from '../../random.js';
import { gather, mergeColors, mergeNormals, selectVertices } from './attributes.js';
import { triangleCount, vertexCount, type Mesh } from '../mesh.js';

/**
 * Whether the indices say too little to be the surface's connectivity. A connected surface has about half as
 * many vertices as triangles; loose triangles, polygons and strips have more vertices than triangles.
 */
export function isSoup(mesh: Mesh): boolean {
  if (vertexCount(mesh) <= triangleCount(mesh)) return false;
  const used = new Uint8Array(vertexCount(mesh));
  for (const vertex of mesh.triangles) used[vertex] = 1;
  return used.reduce((sum, flag) => sum + flag, 0) > triangleCount(mesh);
}

/** Numbers the distinct positions in order of first appearance, by a hash table that is at most half full. */
function findDistinct(positions: Float64Array): { numbers: Uint32Array; firsts: Uint32Array } {
  const count = positions.length / 3;
  const numbers = new Uint32Array(count);
  const firsts = new Uint32Array(count);
  const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * count + 1))).fill(-1);
  const mask = table.length - 1;
  const point = new Float64Array(3);
  const words = new Int32Array(point.buffer);
  const isAt = (vertex: number): boolean =>
    positions[3 * vertex] === point[0] &&
    positions[3 * vertex + 1] === point[1] &&
    positions[3 * vertex + 2] === point[2];
  let distinct = 0;
  for (let vertex = 0; vertex < count; vertex++) {
    // Adding zero turns -0 into 0, so that both hash alike.
    for (let axis = 0; axis < 3; axis++) point[axis] = positions[3 * vertex + axis] + 0;
    let hash = 0;
    for (let word = 0; word < 6; word++) hash = hash32(hash ^ words[word]) | 0;
    let slot = hash & mask;
    while (table[slot] >= 0 && !isAt(firsts[table[slot]])) slot = (slot + 1) & mask;
    if (table[slot] < 0) {
      table[slot] = distinct;
      firsts[distinct++] = vertex;
    }
    numbers[vertex] = table[slot];
  }
  return { numbers, firsts: firsts.subarray(0, distinct) };
}

/**
 * Merges vertices at exactly the same position. Where their colours or normals differ, the corners keep them and
 * the vertex takes their mean. Vertices keep their order and triangles their numbers. Returns the same mesh if
 * nothing merges.
 */
export function weld(mesh: Mesh): Mesh {
  const { numbers, firsts } = findDistinct(mesh.positions);
  if (firsts.length === numbers.length) return mesh;
  const normals = mesh.normals && mergeNormals(mesh.normals, numbers, firsts.length);
  const colors = mesh.colors && mergeColors(mesh.colors, numbers, firsts.length);
  return {
    ...mesh,
    ...selectVertices({ ...mesh, normals: undefined, colors: undefined }, firsts),
    triangles: mesh.triangles.map((vertex) => numbers[vertex]),
    normals: normals?.means,
    colors: colors?.means,
    cornerNormals:
      mesh.cornerNormals ?? (normals?.differ ? gather(mesh.normals!, mesh.triangles, 3) : undefined),
    cornerColors: mesh.cornerColors ?? (colors?.differ ? gather(mesh.colors!, mesh.triangles, 3) : undefined),
  };
}
