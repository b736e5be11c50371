/** Turns a mesh as it was saved into the closed, outward-facing corner table that matching needs. */
import { counted } from '../counted.js';
import { FigureError } from '../errors.js';
import {
  borderCorners,
  buildCornerTable,
  numberFans,
  type CornerTable,
} from '../geometry/mesh/corner-table.js';
import { surfaceArea } from '../geometry/mesh/measure.js';
import type { Mesh } from '../geometry/mesh.js';
import { stepsOf } from '../slices.js';
import type { Work } from '../work.js';
import { separateSheets } from './repair/edges.js';
import { flatError } from './repair/flat-error.js';
import { capHoles } from './repair/holes.js';
import { weldBorders, withoutCollapsed } from './repair/seams.js';
import { removeSlivers } from './repair/slivers.js';
import { tolerancesOf } from './repair/tolerances.js';
import { faceOutwards, windAlike } from './repair/winding.js';

const step = stepsOf('repair', { connect: 5, orient: 2, slivers: 3 });

export interface Solid extends CornerTable {
  name: string;
  warnings: string[];
}

/** The mesh as manifold surfaces that each wind one way, and how many edges had to be mended for that. */
function* connect(mesh: Mesh, seamWidth: number): Work<{ table: CornerTable; badEdges: number }> {
  let { table, nonManifold } = yield* buildCornerTable(mesh);
  // A mesh that is closed as it stands is not welded, since its parts may touch on purpose.
  const borders = borderCorners(table);
  if (borders.length > 0)
    ({ table, nonManifold } = yield* buildCornerTable(yield* weldBorders(table, borders, seamWidth)));
  if (nonManifold.length > 0) table = yield* separateSheets(table, nonManifold);
  const { twisted } = yield* windAlike(table);
  return { table: yield* numberFans(table), badEdges: nonManifold.length + twisted };
}

/**
 * Welds seams, separates sheets at non-manifold edges, winds all faces outwards, caps holes and removes triangles
 * without area. A clean mesh keeps its numbering. A flat one throws a `geometry` error with a `MeshDefect`.
 */
export function* makeSolid(name: string, input: Mesh): Work<Solid> {
  const noSurface = new FigureError(
    'geometry',
    `${name} has no triangles with any area, and a morph needs a surface. Use a mesh, not a point cloud.`,
  );
  const mesh = withoutCollapsed(input);
  if (mesh.triangles.length === 0) throw noSurface;
  const tolerances = tolerancesOf(mesh);
  const { table: open, badEdges } = yield* step('connect', connect(mesh, tolerances.tiny));
  if (open.triangles.length === 0) throw noSurface;

  const { table, holes } = capHoles(open);
  const volume = yield* step('orient', faceOutwards(table));
  // That is the volume of a plate of thickness `tiny`, since the area counts both of its sides.
  if (volume <= (tolerances.tiny * surfaceArea(table)) / 2) throw flatError(name, open);
  const solid = yield* step('slivers', removeSlivers(table, tolerances));
  if (solid.triangles.length === 0) throw noSurface;
  const warnings = [
    ...(badEdges > 0 ? [`${name} has ${counted(badEdges, 'non-manifold edge')}, now repaired.`] : []),
    ...(holes > 0 ? [`${name} has ${counted(holes, 'hole')}, now capped.`] : []),
  ];
  return { ...solid, name, warnings };
}
