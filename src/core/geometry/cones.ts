/**
 * Normal cones (Shirman and Abi-Ezzi, "The Cone of Normals Technique", 1993). A cone is four packed numbers:
 * its unit axis, and the cosine of its half-angle, which is −1 for a cone that holds every direction.
 */
import { inSlices } from '../slices.js';
import type { Work } from '../work.js';
import { areaNormal } from './mesh/normals.js';

/** Taken off a stored cosine, so that rounding to single precision can only widen its cone. */
export const COSINE_SLACK = 5e-7;

/** The sine of an angle between 0 and π. */
export const sineOf = (cosine: number): number => Math.sqrt(Math.max(0, 1 - cosine * cosine));

/**
 * Whether every surface inside a sphere, with its normals inside cone `index`, has its back to the eye.
 * (x, y, z) runs from the eye to the sphere's centre. Negate it to ask whether all of it faces the eye.
 */
export function facesAway(
  cones: Float32Array,
  index: number,
  x: number,
  y: number,
  z: number,
  radius: number,
): boolean {
  const along = cones[4 * index] * x + cones[4 * index + 1] * y + cones[4 * index + 2] * z;
  const cosine = cones[4 * index + 3];
  if (along <= radius || cosine <= 0) return false;
  // The normal that leans most towards the eye is the axis, turned that way by the half-angle.
  const across = Math.sqrt(Math.max(0, x * x + y * y + z * z - along * along));
  return along * cosine - across * sineOf(cosine) > radius;
}

/** For each vertex, the cosine of the narrowest cone round its normal that holds its triangles' normals. */
export function* vertexConeCosines(
  positions: Float32Array | Float64Array,
  triangles: Uint32Array,
  normals: Float32Array,
): Work<Float32Array> {
  const cosines = new Float32Array(positions.length / 3).fill(1);
  yield* inSlices('cones', triangles.length / 3, (start, end) =>
    widenCones(positions, triangles.subarray(3 * start, 3 * end), normals, cosines),
  );
  return cosines;
}

function widenCones(
  positions: Float32Array | Float64Array,
  triangles: Uint32Array,
  normals: Float32Array,
  cosines: Float32Array,
): void {
  const face = new Float64Array(3);
  for (let triangle = 0; 3 * triangle < triangles.length; triangle++) {
    areaNormal(positions, triangles, triangle, face);
    const toUnit = 1 / Math.sqrt(face[0] * face[0] + face[1] * face[1] + face[2] * face[2]);
    if (toUnit === Infinity) continue;
    const x = face[0] * toUnit;
    const y = face[1] * toUnit;
    const z = face[2] * toUnit;
    widenCone(cosines, normals, triangles[3 * triangle], x, y, z);
    widenCone(cosines, normals, triangles[3 * triangle + 1], x, y, z);
    widenCone(cosines, normals, triangles[3 * triangle + 2], x, y, z);
  }
}

function widenCone(
  cosines: Float32Array,
  normals: Float32Array,
  vertex: number,
  x: number,
  y: number,
  z: number,
): void {
  const at = Math.imul(3, vertex);
  const cosine = x * normals[at] + y * normals[at + 1] + z * normals[at + 2];
  cosines[vertex] = Math.min(cosines[vertex], Math.max(-1, cosine - COSINE_SLACK));
}
