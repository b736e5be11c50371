import { inSlices } from '../../slices.js';
import { finish, type Work } from '../../work.js';
import type { Mesh } from '../mesh.js';

/**
 * Triangle `triangle`'s normal, as long as twice its area, written to `out`.
 * Positions are packed xyz, and the triangle is counter-clockwise seen from the front.
 */
export function areaNormal(
  positions: Float32Array | Float64Array,
  triangles: Uint32Array,
  triangle: number,
  out: Float64Array,
): void {
  const a = Math.imul(3, triangles[3 * triangle]);
  const b = Math.imul(3, triangles[3 * triangle + 1]);
  const c = Math.imul(3, triangles[3 * triangle + 2]);
  const x = positions[a];
  const y = positions[a + 1];
  const z = positions[a + 2];
  const ux = positions[b] - x;
  const uy = positions[b + 1] - y;
  const uz = positions[b + 2] - z;
  const vx = positions[c] - x;
  const vy = positions[c + 1] - y;
  const vz = positions[c + 2] - z;
  out[0] = uy * vz - uz * vy;
  out[1] = uz * vx - ux * vz;
  out[2] = ux * vy - uy * vx;
}

/** Scales xyz to unit length and writes it to `out` at `at`. The zero vector becomes +z. */
export function writeUnit(x: number, y: number, z: number, out: Float32Array, at: number): void {
  const length = Math.sqrt(x * x + y * y + z * z);
  out[at] = length > 0 ? x / length : 0;
  out[at + 1] = length > 0 ? y / length : 0;
  out[at + 2] = length > 0 ? z / length : 1;
}

/** Packed unit normals: at each vertex, the mean of its triangles' normals, weighted by their areas. */
export function* vertexNormals(
  positions: Float32Array | Float64Array,
  triangles: Uint32Array,
): Work<Float32Array> {
  const sums = new Float64Array(positions.length);
  yield* inSlices('normals', triangles.length / 3, (start, end) =>
    addAreaNormals(positions, triangles.subarray(3 * start, 3 * end), sums),
  );
  const normals = new Float32Array(positions.length);
  for (let at = 0; at < sums.length; at += 3) writeUnit(sums[at], sums[at + 1], sums[at + 2], normals, at);
  return normals;
}

function addAreaNormals(
  positions: Float32Array | Float64Array,
  triangles: Uint32Array,
  sums: Float64Array,
): void {
  const normal = new Float64Array(3);
  for (let triangle = 0; 3 * triangle < triangles.length; triangle++) {
    areaNormal(positions, triangles, triangle, normal);
    const x = normal[0];
    const y = normal[1];
    const z = normal[2];
    addTo(sums, triangles[3 * triangle], x, y, z);
    addTo(sums, triangles[3 * triangle + 1], x, y, z);
    addTo(sums, triangles[3 * triangle + 2], x, y, z);
  }
}

function addTo(sums: Float64Array, vertex: number, x: number, y: number, z: number): void {
  const at = Math.imul(3, vertex);
  sums[at] += x;
  sums[at + 1] += y;
  sums[at + 2] += z;
}

const isZero = (normals: Float32Array, at: number): boolean =>
  normals[at] === 0 && normals[at + 1] === 0 && normals[at + 2] === 0;

/** Replaces, in place, each normal of 0 0 0 with that of the surface at its vertex, or of its corner's triangle. */
export function completeNormals({ positions, triangles, normals, cornerNormals }: Mesh): void {
  if (!normals || triangles.length === 0) return;
  let computed: Float32Array | undefined;
  for (let at = 0; at < normals.length; at += 3) {
    if (!isZero(normals, at)) continue;
    computed ??= finish(vertexNormals(positions, triangles));
    normals.set(computed.subarray(at, at + 3), at);
  }
  const normal = new Float64Array(3);
  for (let at = 0; cornerNormals && at < cornerNormals.length; at += 3) {
    if (!isZero(cornerNormals, at)) continue;
    areaNormal(positions, triangles, Math.floor(at / 9), normal);
    writeUnit(normal[0], normal[1], normal[2], cornerNormals, at);
  }
}
