/** Forecasts the size of a morph without matching it. */
import { triangleOf, type CornerTable } from '../../geometry/mesh/corner-table.js';
import { IDENTITY } from '../../geometry/linear-map.js';
import { triangleCount, vertexCount } from '../../geometry/mesh.js';
import { clamp, dot, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { forEachIndex, inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { NormalDiagram } from '../normal-diagram.js';

const VERTICES_PER_STEP = 1 << 13;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** A rough shape has hundreds of maxima along each direction, so a few give a steady mean. */
const DIRECTION_COUNT = 16;
/** On a spiral that covers the sphere evenly. None lies in a plane of the axes, where a model's edges would tie. */
const DIRECTIONS = Array.from({ length: DIRECTION_COUNT }, (_, at): Vec3 => {
  const [z, angle] = [(2 * at + 1) / DIRECTION_COUNT - 1, GOLDEN_ANGLE * (at + 1)];
  const radius = Math.sqrt(1 - z * z);
  return [radius * Math.cos(angle), radius * Math.sin(angle), z];
});

interface Complexity {
  faces: number;
  /** Of all the arcs on the Gauss map, in radians. */
  arcLength: number;
  /** How many vertices are local maxima along one direction, on average. */
  maxima: number;
}

function* complexityOf(mesh: CornerTable): Work<Complexity> {
  const { normals, directions, spokes, firstSpoke } = yield* NormalDiagram.of(mesh, IDENTITY);
  let [arcLength, maxima] = [0, 0];
  yield* inSlices('forecast', mesh.opposites.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      const [l, r] = [4 * triangleOf(corner), 4 * triangleOf(mesh.opposites[corner])];
      const cosine =
        normals[l] * normals[r] + normals[l + 1] * normals[r + 1] + normals[l + 2] * normals[r + 2];
      // Two corners face each edge, so each adds half of its arc.
      arcLength += Math.acos(clamp(cosine, -1, 1)) / 2;
    }
  });
  yield* forEachIndex('forecast', vertexCount(mesh), VERTICES_PER_STEP, (vertex) => {
    const edges = Array.from(spokes.subarray(firstSpoke[vertex], firstSpoke[vertex + 1]), (spoke) =>
      vectorAt(directions, spoke),
    );
    for (const direction of DIRECTIONS) maxima += Number(edges.every((edge) => dot(edge, direction) < 0));
  });
  return { faces: triangleCount(mesh), arcLength, maxima: maxima / DIRECTION_COUNT };
}

/**
 * The morph's triangles, as a mean over all rotations of B, in time linear in the shapes. Each face meets every
 * maximum of the other shape. By Poincaré's formula, curves of lengths L₁ and L₂ on the unit sphere cross L₁L₂ / 2π²
 * times on average, and each crossing of two arcs gives two triangles.
 */
export function* expectedTriangles(solidA: CornerTable, solidB: CornerTable): Work<number> {
  const [a, b] = [yield* complexityOf(solidA), yield* complexityOf(solidB)];
  return a.faces * b.maxima + b.faces * a.maxima + (a.arcLength * b.arcLength) / Math.PI ** 2;
}
