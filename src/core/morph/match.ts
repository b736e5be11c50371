/**
 * The morph (1 − t)·A + t·B as one table of moving vertices, after Kaul and Rossignac's
 * "Solid-interpolating deformations: construction and animation of PIPs" (1991).
 */
import type { CornerTable } from '../geometry/mesh/corner-table.js';
import { IDENTITY, type Matrix3 } from '../geometry/linear-map.js';
import { stepsOf } from '../slices.js';
import type { Work } from '../work.js';
import { isClosedSurface, roundingNoise } from './convexity.js';
import { MAX_MORPH_TRIANGLES, type FindMatches } from './matches.js';
import { NormalDiagram } from './normal-diagram.js';
import { GROWTH, MAX_PERTURBATION, MIN_PERTURBATION, obliqueAxis, perturbed } from './perturbation.js';
import { searchMatches } from './search.js';
import { buildTables, type MorphTables } from './tables.js';

export interface Morph extends MorphTables {
  /** What B was matched under: its rotation, and then the perturbation. */
  map: Matrix3;
}

export interface MatchOptions {
  /** Match against B turned by this rotation. The tables still number B's own vertices. */
  rotation?: Matrix3;
  findMatches?: FindMatches;
  maxTriangles?: number;
}

const step = stepsOf('match', { diagrams: 0, search: 4, tables: 1, check: 0 });

/**
 * Matches two closed meshes, as `makeSolid` gives them. Time and memory follow the size of the result, which can
 * be the product of theirs: past 5 million triangles it throws. Two convex shapes give a closed convex surface.
 */
export function* matchSolids(a: CornerTable, b: CornerTable, options: MatchOptions = {}): Work<Morph> {
  const { rotation = IDENTITY, findMatches = searchMatches, maxTriangles = MAX_MORPH_TRIANGLES } = options;
  const diagramA = yield* step('diagrams', NormalDiagram.of(a, IDENTITY));
  let leastPerturbed: Morph | undefined;
  // One attempt is enough, unless there is noise from rounding.
  for (let attempt = 0, perturbation = MIN_PERTURBATION; perturbation <= MAX_PERTURBATION; attempt++) {
    const map = perturbed(rotation, obliqueAxis(attempt), perturbation);
    const diagramB = yield* step('diagrams', NormalDiagram.of(b, map));
    // The perturbation must outweigh the tilts that rounding gave the two shapes' faces, taken together.
    const noise = roundingNoise(diagramA, diagramB);
    if (perturbation < 2 * noise) {
      perturbation = GROWTH * noise;
      continue;
    }
    const matches = yield* step('search', findMatches(diagramA, diagramB, maxTriangles));
    const morph = { ...(yield* step('tables', buildTables(a, b, matches))), map };
    if (noise === 0 || (yield* step('check', isClosedSurface(morph)))) return morph;
    leastPerturbed ??= morph;
    perturbation *= GROWTH;
  }
  // No attempt gave a closed surface.
  return leastPerturbed!;
}
