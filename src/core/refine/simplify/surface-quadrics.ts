/** The planes that a vertex should stay near: those of its faces, and upright ones along boundaries and seams. */
import {
  BORDER,
  buildCornerTable,
  facingEdge,
  next,
  previous,
  type CornerTable,
} from '../../geometry/mesh/corner-table.js';
import { triangleCount, type Mesh } from '../../geometry/mesh.js';
import { areaNormal } from '../../geometry/mesh/normals.js';
import { cross, dot, length, scale, subtract, vectorAt } from '../../geometry/vector.js';
import { inSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { seamContrast } from '../appearance/color-seams.js';
import { Quadrics } from './quadrics.js';

const step = stepsOf('planes', { faces: 1, connect: 1, edges: 1 });

/** Moving a boundary sideways costs this many times as much as lifting the surface beside it. */
const BOUNDARY_WEIGHT = 100;
/** The same for each side of a seam, which may give way sooner because it is no part of the outline. */
const SEAM_WEIGHT = 4;

function addFacePlanes(quadrics: Quadrics, { positions, triangles }: Mesh, start: number, end: number): void {
  const normal = new Float64Array(3);
  for (let face = start; face < end; face++) {
    areaNormal(positions, triangles, face, normal);
    const length = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
    if (length === 0) continue;
    // Each corner takes a third of the area, which is half the normal's length.
    const share = length / 6;
    for (let at = 3 * face; at < 3 * face + 3; at++) {
      quadrics.addPlane(triangles[at], normal[0] / length, normal[1] / length, normal[2] / length, share);
      quadrics.addArea(triangles[at], share);
    }
  }
}

/** How firmly the edge that a corner faces is held from moving sideways. */
function edgeWeight(mesh: Mesh, { triangles, opposites }: CornerTable, corner: number): number {
  const other = opposites[corner];
  if (other === BORDER) return BOUNDARY_WEIGHT;
  if (!mesh.cornerColors && !mesh.materials) return 0;
  const windsAlike = triangles[next(corner)] === triangles[previous(other)];
  const atStart = seamContrast(mesh, next(corner), windsAlike ? previous(other) : next(other));
  const atEnd = seamContrast(mesh, previous(corner), windsAlike ? next(other) : previous(other));
  return SEAM_WEIGHT * Math.max(atStart, atEnd) ** 2;
}

/** Adds the plane that holds an edge and stands upright on its face, weighted like a face of the edge's size. */
function addEdgePlane(
  quadrics: Quadrics,
  { positions, triangles }: Mesh,
  corner: number,
  weight: number,
): void {
  const ends = [triangles[next(corner)], triangles[previous(corner)]];
  const [from, to, tip] = [...ends, triangles[corner]].map((vertex) => vectorAt(positions, vertex));
  const edge = subtract(to, from);
  const outwards = cross(edge, cross(edge, subtract(tip, from)));
  if (length(outwards) === 0) return;
  for (const vertex of ends)
    quadrics.addPlane(vertex, ...scale(outwards, 1 / length(outwards)), (weight * dot(edge, edge)) / 2);
}

/** `positions` are the mesh's own, near the origin. The quadrics go on reading them as they move. */
export function* surfaceQuadrics(original: Mesh, positions: Float64Array): Work<Quadrics> {
  const mesh = { ...original, positions };
  const quadrics = new Quadrics(positions);
  const addFaces = (start: number, end: number): void => addFacePlanes(quadrics, mesh, start, end);
  yield* step('faces', inSlices('planes', triangleCount(mesh), addFaces));
  const { table, nonManifold } = yield* step('connect', buildCornerTable(mesh));
  // Where more than two faces meet, the table leaves some unpaired, but the surface does not end there.
  const edgeKey = (corner: number): string => facingEdge(mesh, corner).sort().join();
  const sharedEdges = new Set(nonManifold.map(edgeKey));
  const addEdges = (start: number, end: number): void => {
    for (let corner = start; corner < end; corner++) {
      const weight = edgeWeight(mesh, table, corner);
      if (weight > 0 && !(nonManifold.length > 0 && sharedEdges.has(edgeKey(corner))))
        addEdgePlane(quadrics, mesh, corner, weight);
    }
  };
  yield* step('edges', inSlices('planes', mesh.triangles.length, addEdges));
  return quadrics;
}
