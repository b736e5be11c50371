import { COSINE_SLACK } from '../../geometry/cones.js';
import type { Mesh } from '../../geometry/mesh.js';
import { areaNormal, writeUnit } from '../../geometry/mesh/normals.js';
import { materialOf, surfaceColor } from '../../geometry/color/surface-color.js';
import { progressOf } from '../../slices.js';
import { toSrgbByte } from '../../srgb.js';
import type { Work } from '../../work.js';
import type { Discs, Surfels } from '../surfels.js';
import type { SamplePlan } from './spacing.js';
import { TriangleSampler } from './triangle-sampler.js';

const SAMPLES_PER_STEP = 1 << 14;
/** A vertex is on a crease if a triangle leans by more than 25° from its normal, and then lends it to no sample. */
const CREASE_COSINE = Math.cos((25 * Math.PI) / 180);
/** A file's normal that is over 60° from its triangle's is a mistake, or belongs to the other side. */
const TRUSTED_COSINE = 0.5;

export type MeshSurfels = Surfels & Required<Discs>;

const color = new Float64Array(4);

/** Writes the colour of a point of a triangle. False where a texture's alpha cuts the surface away. */
export function writeColor(
  mesh: Mesh,
  triangle: number,
  b1: number,
  b2: number,
  colors: Uint8Array,
  surfel: number,
): boolean {
  surfaceColor(mesh, triangle, b1, b2, color);
  for (let channel = 0; channel < 3; channel++) colors[3 * surfel + channel] = toSrgbByte(color[channel]);
  // Splats are opaque, so glass is kept whole and only the clear half of a texture goes.
  const material = materialOf(mesh, triangle);
  return color[3] > (material?.alphaMode === 'blend' ? material.opacity / 2 : 0);
}

/**
 * Writes the planned samples into `out` from place `first` on, and returns where they end.
 * `atVertices` has a surfel for every vertex of the mesh.
 */
export function* addSamples(
  mesh: Mesh,
  atVertices: MeshSurfels,
  { triangles: sampled, spacings, count }: SamplePlan,
  out: MeshSurfels,
  first: number,
): Work<number> {
  const { triangles } = mesh;
  const { positions } = atVertices;
  const sampler = new TriangleSampler(positions, triangles);
  const faceNormal = new Float32Array(3);
  const cornerPositions = new Float64Array(9);
  const cornerNormals = new Float32Array(9);
  const scratch = new Float64Array(3);
  let triangle = 0;
  let next = first;
  /** Also those that were cut away. */
  let visited = 0;

  /** A corner lends the samples its own normal only where the surface is smooth. Elsewhere they take the triangle's. */
  function loadCorner(corner: number): void {
    const vertex = triangles[3 * triangle + corner];
    const given = mesh.cornerNormals ?? mesh.normals;
    const source = given ?? atVertices.normals;
    const at = 3 * (mesh.cornerNormals ? 3 * triangle + corner : vertex);
    const cosine =
      source[at] * faceNormal[0] + source[at + 1] * faceNormal[1] + source[at + 2] * faceNormal[2];
    const isSmooth = given ? cosine > TRUSTED_COSINE : atVertices.cosines[vertex] > CREASE_COSINE;
    for (let axis = 0; axis < 3; axis++) {
      cornerPositions[3 * corner + axis] = positions[3 * vertex + axis];
      cornerNormals[3 * corner + axis] = isSmooth ? source[at + axis] : faceNormal[axis];
    }
  }

  function addSample(b1: number, b2: number, radius: number): void {
    visited++;
    if (out.colors && !writeColor(mesh, triangle, b1, b2, out.colors, next)) return;
    const b0 = 1 - b1 - b2;
    const at = 3 * next;
    for (let axis = 0; axis < 3; axis++) {
      out.positions[at + axis] =
        b0 * cornerPositions[axis] + b1 * cornerPositions[3 + axis] + b2 * cornerPositions[6 + axis];
      scratch[axis] = b0 * cornerNormals[axis] + b1 * cornerNormals[3 + axis] + b2 * cornerNormals[6 + axis];
    }
    const { normals } = out;
    writeUnit(scratch[0], scratch[1], scratch[2], normals, at);
    out.cosines[next] =
      normals[at] * faceNormal[0] +
      normals[at + 1] * faceNormal[1] +
      normals[at + 2] * faceNormal[2] -
      COSINE_SLACK;
    // Intensities and classes are not blended, but taken from the nearest corner.
    const nearest = triangles[3 * triangle + (b0 >= b1 && b0 >= b2 ? 0 : b1 >= b2 ? 1 : 2)];
    if (out.intensities) out.intensities[next] = atVertices.intensities![nearest];
    if (out.classes) out.classes[next] = atVertices.classes![nearest];
    out.radii[next++] = radius;
  }

  for (let rank = 0, reported = 0; rank < sampled.length; rank++) {
    triangle = sampled[rank];
    areaNormal(positions, triangles, triangle, scratch);
    writeUnit(scratch[0], scratch[1], scratch[2], faceNormal, 0);
    for (let corner = 0; corner < 3; corner++) loadCorner(corner);
    sampler.sample(triangle, spacings[rank], addSample);
    if (visited - reported < SAMPLES_PER_STEP) continue;
    reported = visited;
    yield progressOf('sample', visited, count);
  }
  return next;
}
