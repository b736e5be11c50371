// Form factors for people to look at.
import { csvLine } from '../../formats/csv.js';
import { forEachInSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import type { HemicubeView, PatchFacts, SolverRun } from '../solver.js';
import { BACK, SIDES } from '../textbook/hemicube.js';

export interface PatchView extends PatchFacts, Omit<HemicubeView, 'cube' | 'patches' | 'faces'> {
  patch: number;
  resolution: number;
  /** For each cell of the hemicube: the patch that it sees, `NOTHING` or `BACK`. */
  cells: Int32Array;
  /** The sum of the form factors, and that of all the cells' weights. */
  sum: number;
  weightSum: number;
  /** For each patch, its material. */
  patchMaterials: Uint32Array;
}

/** Form factors are kept in single precision. */
const rounded = (value: number): number => Number(value.toPrecision(7));

export function inspectPatch(run: SolverRun, patch: number): PatchView {
  const { mesh } = run;
  const { cube, patches, center, uAxis, vAxis, normal, densities } = run.hemicubeOn(patch);
  const patchMaterials = new Uint32Array(run.patchCount);
  mesh.patches.forEach(
    (owner, element) => (patchMaterials[owner] = run.scene.faceMaterials[mesh.faces[element]]),
  );
  return {
    ...run.patchAt(patch),
    ...{ patch, center, uAxis, vAxis, normal, densities, patchMaterials },
    resolution: cube.resolution,
    cells: patches,
    sum: cube.weights.reduce((sum, weight, cell) => (patches[cell] >= 0 ? sum + weight : sum), 0),
    weightSum: cube.weights.reduce((sum, weight) => sum + weight, 0),
  };
}

/** Lines of CSV, a patch's at a time: its form factor to every patch that it sees. */
export function* formFactorTable(run: SolverRun): Work<string[]> {
  const facts = Array.from({ length: run.patchCount }, (_, patch) => run.patchAt(patch));
  const parts = [csvLine(['from_patch', 'from_face', 'from_area', 'to_patch', 'to_face', 'form_factor'])];
  yield* forEachInSlices('export', facts, 1, ({ face, area }, from) => {
    const lines = [...run.formFactorsFrom(from)]
      .sort(([a], [b]) => a - b)
      .map(([to, factor]) => csvLine([from, face, rounded(area), to, facts[to].face, rounded(factor)]));
    parts.push(lines.join(''));
  });
  return parts;
}

/** Lines of CSV, a row of cells at a time: each cell's centre in the hemicube's own axes, its weight, and what it sees. */
export function* hemicubeTable(run: SolverRun, patch: number): Work<string[]> {
  const { cube, patches, faces } = run.hemicubeOn(patch);
  const parts = [csvLine(['side', 'row', 'column', 'x', 'y', 'z', 'weight', 'sees', 'face', 'patch'])];
  const seenBy = (cell: number): (string | number)[] =>
    patches[cell] >= 0
      ? ['front', faces[cell], patches[cell]]
      : [patches[cell] === BACK ? 'back' : 'nothing', '', ''];
  const rows = SIDES.flatMap((side) => Array.from({ length: cube.rows(side) }, (_, row) => ({ side, row })));
  yield* forEachInSlices('export', rows, 1, ({ side, row }, rowsBefore) => {
    const lines = Array.from({ length: cube.resolution }, (_, column) => {
      const cell = rowsBefore * cube.resolution + column;
      const numbers = [...cube.centerOf(side, row, column), cube.weights[cell]].map(rounded);
      return csvLine([side.name, row, column, ...numbers, ...seenBy(cell)]);
    });
    parts.push(lines.join(''));
  });
  return parts;
}
