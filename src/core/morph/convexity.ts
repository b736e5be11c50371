/** Two convex shapes must give a closed surface, even if rounding in their files has made some edges slightly reflex. */
import { BORDER, buildCornerTable } from '../geometry/mesh/corner-table.js';
import type { Work } from '../work.js';
import type { NormalDiagram } from './normal-diagram.js';
import { ROUNDING_ANGLE } from './perturbation.js';
import type { MorphTables } from './tables.js';

/** Euler's V − E + F = 2, where a closed triangle mesh has E = 3F / 2. */
const isSphereLike = (vertices: number, triangles: number): boolean => vertices - triangles / 2 === 2;

/** Convex, but perhaps for rounding. */
export const isConvex = ({ vertexCount, faceCount, maxReflexAngle }: NormalDiagram): boolean =>
  maxReflexAngle < ROUNDING_ANGLE && isSphereLike(vertexCount, faceCount);

/** The sharpest reflex bend in two shapes that are convex but for rounding. It is zero for any other pair. */
export const roundingNoise = (a: NormalDiagram, b: NormalDiagram): number =>
  isConvex(a) && isConvex(b) ? Math.max(a.maxReflexAngle, b.maxReflexAngle) : 0;

export function* isClosedSurface({ pairs, triangles }: MorphTables): Work<boolean> {
  if (!isSphereLike(pairs.length / 2, triangles.length / 3)) return false;
  // Only the connectivity is asked for, so the vertices may all lie at the origin.
  const positions = new Float64Array((3 * pairs.length) / 2);
  const { table, nonManifold } = yield* buildCornerTable({ positions, triangles });
  return nonManifold.length === 0 && !table.opposites.includes(BORDER);
}
