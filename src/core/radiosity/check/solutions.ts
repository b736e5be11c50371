/** The radiosities that right programs give for a scene. */
import { clamp } from '../../geometry/vector.js';
import { sampledFormFactor, type Estimate, type Estimates } from './estimates.js';
import type { FacePatches } from './face-patches.js';
import { reciprocal, rowSums, withRowSums, type Matrix } from './matrix.js';
import { quickRadiosity } from './quick-radiosity.js';

export interface CandidateSolution {
  radiosity: Float64Array;
  /** What it assumes of the program, or its mistake. */
  description: string;
}

export interface RightSolution extends CandidateSolution {
  estimate: Estimate;
  /** As the program finds them, before any normalising. */
  formFactors: Matrix;
  shoots: boolean;
  isNormalized: boolean;
}

/** Of a patch's own light and the room's mean: what shooting that stops near convergence leaves out. */
export const UNSHOT = 0.03;
/** For all the pairs that hold an emitter, and for one pair. With fewer than `least`, the cells' values are kept. */
const LAMP_RAYS = { all: 4e5, least: 8, most: 256 };
/** Where every row's sum is this near to 1, normalising changes too little to tell. */
const CLOSED = 0.01;
/** A larger form factor covers enough cells to be exact as it is. */
export const SMALL_FORM_FACTOR = 0.05;

/** A small lamp covers few cells, yet most of the light comes from it, so its form factors are sampled directly. */
function withExactLamps(patches: FacePatches, estimate: Estimate): Matrix {
  const matrix = estimate.matrix().slice();
  const count = patches.list.length;
  const lamps = [...patches.list.keys()].filter((patch) => patches.list[patch].isEmitter);
  const samples = Math.round(clamp(LAMP_RAYS.all / (2 * count * lamps.length), 0, LAMP_RAYS.most));
  for (const lamp of samples < LAMP_RAYS.least ? [] : lamps) {
    for (const pair of [...patches.list.keys()].flatMap((other) => [
      [lamp, other],
      [other, lamp],
    ])) {
      const at = pair[0] * count + pair[1];
      if (matrix[at] < SMALL_FORM_FACTOR)
        matrix[at] = sampledFormFactor(patches, pair, estimate.from, { samples });
    }
  }
  return matrix;
}

/** The F of B = E + ρ·F·B for a program with these form factors. Shooting from j to i uses j's hemicube. */
export function asUsed(
  { list }: FacePatches,
  { shoots, isNormalized }: Pick<RightSolution, 'shoots' | 'isNormalized'>,
  formFactors: Matrix,
): Matrix {
  const rows = isNormalized
    ? withRowSums(
        formFactors,
        list.map(() => 1),
      )
    : formFactors;
  return shoots
    ? reciprocal(
        rows,
        list.map(({ area }) => area),
      )
    : rows;
}

export function rightSolutions(patches: FacePatches, estimates: Estimates): RightSolution[] {
  const { list } = patches;
  const { center, area, own } = estimates;
  const sources: [Estimate, Matrix][] = [center, area].map((estimate) => [
    estimate,
    withExactLamps(patches, estimate),
  ]);
  if (own) sources.push([own, own.matrix()]);
  const isClosed = sources.every(([estimate]) =>
    rowSums(estimate.matrix(), list.length).every((sum) => Math.abs(sum - 1) < CLOSED),
  );
  return sources.flatMap(([estimate, formFactors]) => {
    return (estimate.from === 'area' ? [false] : [false, true]).flatMap((shoots) =>
      (isClosed ? [false] : [false, true]).map((isNormalized) => {
        const how =
          estimate.from === 'area'
            ? 'exchanged over each patch’s whole area'
            : `${shoots ? 'shot from' : 'gathered at'} each patch’s centre`;
        return {
          estimate,
          formFactors,
          shoots,
          isNormalized,
          radiosity: quickRadiosity(list, asUsed(patches, { shoots, isNormalized }, formFactors)),
          description: `Light is ${how}${isNormalized ? ', with normalised form factors' : ''}.`,
        };
      }),
    );
  });
}
