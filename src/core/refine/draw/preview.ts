/**
 * A mesh to draw while the hierarchy is being built. A large one is reduced in one pass by vertex clustering
 * (Rossignac and Borrel, 1993): the vertices in each cell of a grid merge into one.
 */
import { LINEAR_OF_BYTE } from '../../geometry/color/image.js';
import { surfaceArea } from '../../geometry/mesh/measure.js';
import { triangleCount, type Mesh } from '../../geometry/mesh.js';
import { areaNormal, vertexNormals } from '../../geometry/mesh/normals.js';
import { inSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Batches } from './batches.js';
import { DrawnTriangle } from './drawn-triangle.js';
import { REASONS, TRIANGLE_BYTES, type BufferUpdate } from './triangle-buffer.js';

const PHASE = 'preview';
const step = stepsOf(PHASE, { cluster: 3, normals: 1 });

/** About so many triangles are drawn, which even software WebGL turns smoothly. */
const PREVIEW_TRIANGLES = 50_000;
/** Clustering spoils the picture, so a mesh that it would not even halve is drawn whole. */
const MOST_UNCLUSTERED = 2 * PREVIEW_TRIANGLES;
/** A surface at a slant crosses about one and a half cells for each cell's face of its area, with two triangles each. */
const TRIANGLES_PER_CELL_AREA = 3;
/** The cells along one axis, such that a cell's three coordinates fit in one number. */
const MAX_CELLS = 2 ** 17;
/** Where a vertex's normal is more than 40° from its face's, it is likely to be on a crease. */
const SMOOTH_COSINE = 0.77;

interface Clustered {
  positions: Float32Array;
  triangles: Uint32Array;
  /** The face of the original that each triangle is. */
  faces: Uint32Array;
}

function* cluster(mesh: Mesh, positions: Float32Array): Work<Clustered> {
  const all = new Uint32Array(triangleCount(mesh)).map((_, face) => face);
  if (all.length <= MOST_UNCLUSTERED) return { positions, triangles: mesh.triangles, faces: all };

  const cellSize = Math.sqrt((TRIANGLES_PER_CELL_AREA * surfaceArea(mesh)) / PREVIEW_TRIANGLES);
  const clusterAt = new Map<number, number>();
  const clusterOf = new Uint32Array(positions.length / 3);
  const means = new Float32Array(positions.length);
  const sizes = new Uint32Array(clusterOf.length);
  yield* inSlices(PHASE, clusterOf.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) {
      let cell = 0;
      for (let axis = 0; axis < 3; axis++)
        cell = cell * MAX_CELLS + Math.floor(positions[3 * vertex + axis] / cellSize);
      const own = clusterAt.get(cell) ?? clusterAt.size;
      if (sizes[own]++ === 0) clusterAt.set(cell, own);
      clusterOf[vertex] = own;
      for (let axis = 0; axis < 3; axis++)
        means[3 * own + axis] += (positions[3 * vertex + axis] - means[3 * own + axis]) / sizes[own];
    }
  });
  const at = (face: number, side: number): number => clusterOf[mesh.triangles[3 * face + side]];
  const faces = all.filter(
    (face) => at(face, 0) !== at(face, 1) && at(face, 1) !== at(face, 2) && at(face, 2) !== at(face, 0),
  );
  const triangles = new Uint32Array(3 * faces.length).map((_, corner) =>
    at(faces[Math.floor(corner / 3)], corner % 3),
  );
  return { positions: means.subarray(0, 3 * clusterAt.size), triangles, faces };
}

/** Fills in a triangle's corners. They keep the colours that they have in the original. */
function fillCorners(
  mesh: Mesh,
  { positions, triangles, faces }: Clustered,
  normals: Float32Array,
  index: number,
  out: DrawnTriangle,
): void {
  const facing = new Float64Array(3);
  areaNormal(positions, triangles, index, facing);
  const area = Math.hypot(facing[0], facing[1], facing[2]);
  const colors = mesh.cornerColors ?? mesh.colors;
  for (let side = 0; side < 3; side++) {
    const at = 3 * triangles[3 * index + side];
    const corner = 3 * faces[index] + side;
    const colorAt = 3 * (mesh.cornerColors ? corner : mesh.triangles[corner]);
    const along = facing[0] * normals[at] + facing[1] * normals[at + 1] + facing[2] * normals[at + 2];
    for (let axis = 0; axis < 3; axis++) {
      out.positions[3 * side + axis] = positions[at + axis];
      out.normals[3 * side + axis] = along > SMOOTH_COSINE * area ? normals[at + axis] : facing[axis];
      out.colors[3 * side + axis] = colors ? LINEAR_OF_BYTE[colors[colorAt + axis]] : 1;
    }
    for (let axis = 0; axis < 2; axis++) out.uvs[2 * side + axis] = mesh.cornerUvs?.[2 * corner + axis] ?? 0;
  }
}

/** The whole of each batch's buffer. `positions` are the mesh's, relative to its origin. */
export function* previewTriangles(
  mesh: Mesh,
  positions: Float32Array,
  batches: Batches,
): Work<BufferUpdate[]> {
  const clustered = yield* step('cluster', cluster(mesh, positions));
  const normals = yield* step('normals', vertexNormals(clustered.positions, clustered.triangles));
  const byBatch = batches.list.map((): number[] => []);
  clustered.faces.forEach((face, index) => byBatch[batches.batchOf(face)].push(index));
  const triangle = Object.assign(new DrawnTriangle(), { reason: REASONS.indexOf('pending') });
  return byBatch.map((indices, batch) => {
    const data = new Uint8Array(indices.length * TRIANGLE_BYTES);
    const floats = new Float32Array(data.buffer);
    indices.forEach((index, slot) => {
      fillCorners(mesh, clustered, normals, index, triangle);
      triangle.write(data, floats, slot, batches.colorOf(clustered.faces[index]));
    });
    return { batch, slotCount: indices.length, slots: Uint32Array.from(indices.keys()), data };
  });
}
