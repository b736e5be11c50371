// Which program would have printed some radiosities: one of the right ones, or one with a classic mistake.
import { bestFit } from '../../checking/best-fit.js';
import type { FacePatches } from './face-patches.js';
import type { PrintedRadiosities } from './printed-results.js';
import { readingsOf, type Reading } from './readings.js';
import { UNSHOT, type CandidateSolution, type RightSolution } from './solutions.js';
import { MISTAKES, type Mistake } from './wrong-solutions.js';

export interface Fit<Kind extends CandidateSolution = CandidateSolution> {
  solution: Kind;
  reading: Reading;
  /** The root of the mean squared relative difference. */
  misfit: number;
}

type WrongSolution = CandidateSolution & { mistake: Mistake; base: RightSolution };

/** Below this misfit a right program fits so well that no mistake is looked for, which is the slow part. */
const GOOD_FIT = UNSHOT / 3;
/** Of the room's mean light. Differences on darker patches than this count for less. */
const DARK = 0.2;
/**
 * A mistake is named if it leaves at most this share of the misfit of the best right solution. The larger share
 * holds where what is left is no more than right programs differ by.
 */
const NAMING_SHARE = { any: 0.2, withinNoise: 0.5 };

/** So many mistakes are tried in every kind of right program. */
const SHORTLIST = 2;

export const outside = (value: number, low: number, high: number): number =>
  Math.max(0, low - value, value - high);

function misfitOf(
  radiosity: Float64Array,
  { values, lows, highs }: Omit<Reading, 'description'>,
  mean: number,
): number {
  let sum = 0;
  for (let at = 0; at < radiosity.length; at++) {
    const scale = Math.min(radiosity[at], values[at]) + DARK * mean;
    sum += Math.log1p(outside(radiosity[at], lows[at], highs[at]) / Math.abs(scale)) ** 2 || 0;
  }
  return Math.sqrt(sum / radiosity.length);
}

/** With the reading of the printed colours that suits the solution best. */
const fitOf = <Kind extends CandidateSolution>(
  solution: Kind,
  printed: PrintedRadiosities,
  mean: number,
): Fit<Kind> =>
  bestFit(
    readingsOf(printed, solution.radiosity).map((reading) => ({
      solution,
      reading,
      misfit: misfitOf(solution.radiosity, reading, mean),
    })),
  );

/** The best first. */
export const fitRightSolutions = (
  rights: RightSolution[],
  printed: PrintedRadiosities,
  mean: number,
): Fit<RightSolution>[] =>
  rights.map((solution) => fitOf(solution, printed, mean)).sort((a, b) => a.misfit - b.misfit);

/** How far a right solution is from the nearest that differs in its cells or in where its hemicubes stand. */
function noiseOf(base: RightSolution, rights: RightSolution[], mean: number): number {
  const values = [...base.radiosity];
  const others = rights.filter(
    ({ formFactors, isNormalized }) => formFactors !== base.formFactors && isNormalized === base.isNormalized,
  );
  return Math.min(
    ...others.map(({ radiosity }) => misfitOf(radiosity, { values, lows: values, highs: values }, mean)),
  );
}

/**
 * A mistake may fit best on top of a right program that is not the nearest, but each try solves the whole room.
 * So all are made in the nearest program with and without normalising, and only if none is plain there,
 * the likeliest in the others.
 */
function likeliestMistake(
  patches: FacePatches,
  rightFits: Fit<RightSolution>[],
  printed: PrintedRadiosities,
  mean: number,
): Fit<WrongSolution> {
  const nearestFirst = rightFits.map(({ solution }) => solution);
  const fitsIn = (bases: RightSolution[], mistakes: Mistake[]): Fit<WrongSolution>[] =>
    mistakes.flatMap((mistake) =>
      bases.flatMap((base) =>
        mistake.solve(patches, base).map((solution) => fitOf({ ...solution, mistake, base }, printed, mean)),
      ),
    );
  const nearest = [false, true].flatMap(
    (normalizes) => nearestFirst.find(({ isNormalized }) => isNormalized === normalizes) ?? [],
  );
  const fits = fitsIn(nearest, MISTAKES).sort((a, b) => a.misfit - b.misfit);
  if (fits[0].misfit <= NAMING_SHARE.any * rightFits[0].misfit) return fits[0];
  const likeliest = [...new Set(fits.map(({ solution }) => solution.mistake))].slice(0, SHORTLIST);
  const others = nearestFirst.filter((base) => !nearest.includes(base));
  return bestFit([fits[0], ...fitsIn(others, likeliest)]);
}

/** The mean radiosity of the room, without what its lamps emit. */
export function meanReflected({ list }: FacePatches, radiosity: Float64Array): number {
  const power = radiosity.reduce(
    (sum, value, at) =>
      sum + list[Math.floor(at / 3)].area * (value - list[Math.floor(at / 3)].emitted[at % 3]),
    0,
  );
  return power / (3 * list.reduce((sum, { area }) => sum + area, 0));
}

/** The mistake that fits so much better than any right program that it can be named, if there is one. */
export function namedMistake(
  patches: FacePatches,
  rightFits: Fit<RightSolution>[],
  printed: PrintedRadiosities,
  mean: number,
): Fit<WrongSolution> | undefined {
  const [right] = rightFits;
  if (!(right.misfit > GOOD_FIT)) return undefined;
  const wrong = likeliestMistake(patches, rightFits, printed, mean);
  const rights = rightFits.map(({ solution }) => solution);
  const isNoise = wrong.misfit <= UNSHOT + noiseOf(wrong.solution.base, rights, mean);
  return wrong.misfit <= NAMING_SHARE[isNoise ? 'withinNoise' : 'any'] * right.misfit ? wrong : undefined;
}
