/** The error for a mesh that encloses no volume, with the outline that a figure shows in red. */
import { counted } from '../../counted.js';
import { FigureError } from '../../errors.js';
import { borderCorners, facingEdge, next, type CornerTable } from '../../geometry/mesh/corner-table.js';
import type { Mesh } from '../../geometry/mesh.js';
import { cross, dot, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';

/** The `evidence` of a `geometry` error: the mesh, and two of its vertices for each edge of its outline. */
export interface MeshDefect {
  mesh: Mesh;
  edges: Uint32Array;
}

/** The edges at which a mesh without volume ends: its borders, or else where it folds back on itself. */
function outlineOf(table: CornerTable): number[] {
  const borders = borderCorners(table);
  if (borders.length > 0) return borders;
  const point = (corner: number): Vec3 => vectorAt(table.positions, table.triangles[corner]);
  const normal = (corner: number): Vec3 =>
    cross(subtract(point(next(corner)), point(corner)), subtract(point(next(next(corner))), point(corner)));
  return [...table.opposites].filter(
    (opposite, corner) => opposite < corner && dot(normal(corner), normal(opposite)) <= 0,
  );
}

export function flatError(name: string, table: CornerTable): FigureError {
  const outline = outlineOf(table);
  const edges = Uint32Array.from(outline.flatMap((corner) => facingEdge(table, corner)));
  const defect: MeshDefect = { mesh: { positions: table.positions, triangles: table.triangles }, edges };
  const cause = `within its outline of ${counted(outline.length, 'edge')} it encloses no volume`;
  return new FigureError('geometry', `${name} is flat: ${cause}. Give it some thickness.`, defect);
}
