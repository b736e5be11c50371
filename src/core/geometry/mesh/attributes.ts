// Moving a mesh's values between vertices and corners.
import type { Mesh } from '../mesh.js';

type Values = Float64Array | Float32Array | Uint32Array | Uint8Array;

/** The entries at `indices` of an array that packs `size` numbers to an entry. */
export function gather<Packed extends Values>(values: Packed, indices: Uint32Array, size: number): Packed {
  const out = new (values.constructor as new (length: number) => Packed)(size * indices.length);
  for (let entry = 0, to = 0; entry < indices.length; entry++) {
    for (let part = 0; part < size; part++) out[to++] = values[size * indices[entry] + part];
  }
  return out;
}

/** All that a mesh holds per vertex. */
export type Vertices = Pick<
  Mesh,
  'positions' | 'normals' | 'colors' | 'intensities' | 'classes' | 'opacities'
>;

export const selectVertices = (from: Vertices, indices: Uint32Array): Vertices => ({
  positions: gather(from.positions, indices, 3),
  normals: from.normals && gather(from.normals, indices, 3),
  colors: from.colors && gather(from.colors, indices, 3),
  intensities: from.intensities && gather(from.intensities, indices, 1),
  classes: from.classes && gather(from.classes, indices, 1),
  opacities: from.opacities && gather(from.opacities, indices, 1),
});

export interface Merged<Packed> {
  means: Packed;
  /** Whether some vertex had values that differ, so that its mean loses something. */
  differ: boolean;
}

/** Unit normals closer than this in every component, about 0.06°, differ only by rounding. */
const NORMAL_TOLERANCE = 1e-3;

/** Sums triples by the vertex that each belongs to. `firsts` holds each vertex's first triple, or -1. */
function sumByVertex(
  values: Float32Array | Uint8Array,
  vertices: Uint32Array,
  count: number,
  tolerance: number,
): { sums: Float32Array; counts: Uint32Array; firsts: Int32Array; differ: boolean } {
  const sums = new Float32Array(3 * count);
  const counts = new Uint32Array(count);
  const firsts = new Int32Array(count).fill(-1);
  let differ = false;
  for (let entry = 0; entry < vertices.length; entry++) {
    const vertex = vertices[entry];
    if (counts[vertex]++ === 0) firsts[vertex] = entry;
    for (let axis = 0; axis < 3; axis++) {
      const value = values[3 * entry + axis];
      sums[3 * vertex + axis] += value;
      if (Math.abs(value - values[3 * firsts[vertex] + axis]) > tolerance) differ = true;
    }
  }
  return { sums, counts, firsts, differ };
}

/** Colour k belongs to `vertices[k]`, one of `count`. A vertex with none is white. */
export function mergeColors(colors: Uint8Array, vertices: Uint32Array, count: number): Merged<Uint8Array> {
  const { sums, counts, differ } = sumByVertex(colors, vertices, count, 0);
  const means = new Uint8Array(3 * count);
  for (let at = 0; at < means.length; at++) {
    const share = counts[Math.floor(at / 3)];
    means[at] = share > 0 ? Math.round(sums[at] / share) : 255;
  }
  return { means, differ };
}

/** Normal k belongs to `vertices[k]`, one of `count`. A vertex with none has 0 0 0. */
export function mergeNormals(
  normals: Float32Array,
  vertices: Uint32Array,
  count: number,
): Merged<Float32Array> {
  const { sums, firsts, differ } = sumByVertex(normals, vertices, count, NORMAL_TOLERANCE);
  for (let at = 0; at < sums.length; at += 3) {
    const first = firsts[at / 3];
    if (first < 0) continue;
    const length = Math.sqrt(sums[at] ** 2 + sums[at + 1] ** 2 + sums[at + 2] ** 2);
    // The two sides of a sheet cancel, and the first then stands for both.
    for (let axis = 0; axis < 3; axis++)
      sums[at + axis] = length > NORMAL_TOLERANCE ? sums[at + axis] / length : normals[3 * first + axis];
  }
  return { means: sums, differ };
}

/** A mesh's colours, from sRGB bytes at the corners of its triangles. */
export function colorsFromCorners(
  cornerColors: Uint8Array,
  triangles: Uint32Array,
  vertexCount: number,
): Pick<Mesh, 'colors' | 'cornerColors'> {
  const { means, differ } = mergeColors(cornerColors, triangles, vertexCount);
  return { colors: means, cornerColors: differ ? cornerColors : undefined };
}
