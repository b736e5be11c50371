// Which program would have printed a matrix: one of the right ones, or one with a classic mistake.
import { bestFit } from '../../checking/best-fit.js';
import type { Estimate, Estimates } from './estimates.js';
import { transposed, withRowSums, type Matrix } from './matrix.js';
import { WRONG_WEIGHTS, type WrongWeights } from './wrong-weights.js';

type Mistake = Pick<WrongWeights, 'code' | 'cause'> & Partial<WrongWeights>;

export interface CheckedMatrix {
  yours: Matrix;
  count: number;
  /** Its row sums, if it is normalised. They then say nothing, so ours are scaled to the same. */
  normalizedSums: number[] | undefined;
  /** False for the entries of a patch that is partly buried, since programs rightly differ on what that sees. */
  counts(at: number): boolean;
  /** For each entry, the error that the hemicube's cells explain. */
  bounds: Matrix;
}

export interface MatrixFit {
  estimate: Estimate;
  /** None for a right program. A scene of a few patches may fit several, of which the commonest is first. */
  mistakes: Mistake[];
}

interface Candidate {
  estimate: Estimate;
  matrix: Matrix;
  /** The sum of squared differences from the checked matrix. */
  misfit: number;
}

/** A mistake is named if the matrix has gone this far from ours towards it, where 1 is all the way… */
const NAMING_SHARE = { least: 0.75, most: 1.25 };
/** …and that is this many standard deviations of the rest of the difference. */
const NAMING_SIGMAS = 6;
/** Any mistake that leaves no more than this share of the misfit is as good an explanation as the best. */
const RIVAL_SHARE = 0.05;
/** A mistake is named only if no more than this share of the misfit is left beyond the error of its own cells. */
const UNEXPLAINED_SHARE = 0.01;

const TRANSPOSED: Mistake = {
  code: 'transposed',
  cause:
    'The matrix is transposed. Row i holds the shares of the light that leaves patch i, as seen from patch i.',
};

/** Whether `yours` lies at `wrong` rather than at `right`, by a regression on their difference. */
function isExplainedBy({ yours, counts }: CheckedMatrix, right: Matrix, wrong: Matrix): boolean {
  let [along, squared, noise] = [0, 0, 0];
  for (let at = 0; at < yours.length; at++) {
    const step = wrong[at] - right[at];
    if (step === 0 || !counts(at)) continue;
    along += step * (yours[at] - right[at]);
    squared += step ** 2;
    noise += (step * (yours[at] - wrong[at])) ** 2;
  }
  const share = along / squared;
  return (
    share >= NAMING_SHARE.least && share <= NAMING_SHARE.most && along > NAMING_SIGMAS * Math.sqrt(noise)
  );
}

/** The squared differences that the cells do not explain. Where a mistake makes an entry larger, its error grows too. */
function unexplained(
  { yours, counts, bounds }: CheckedMatrix,
  estimates: Estimates,
  right: Matrix,
  wrong: Matrix,
): number {
  const [center, area] = [estimates.center.matrix(), estimates.area.matrix()];
  let left = 0;
  for (let at = 0; at < wrong.length; at++) {
    const growth = wrong[at] > right[at] && right[at] > 0 ? wrong[at] / right[at] : 1;
    const allowed = growth * (bounds[at] + Math.abs(center[at] - area[at]));
    if (counts(at)) left += Math.max(0, Math.abs(yours[at] - wrong[at]) - allowed) ** 2;
  }
  return left;
}

function candidateOf(
  { yours, normalizedSums, counts }: CheckedMatrix,
  estimate: Estimate,
  own: Matrix,
): Candidate {
  const matrix = normalizedSums ? withRowSums(own, normalizedSums) : own;
  let misfit = 0;
  for (let at = 0; at < matrix.length; at++) if (counts(at)) misfit += (matrix[at] - yours[at]) ** 2;
  return { estimate, matrix, misfit };
}

export function fitFormFactors(checked: CheckedMatrix, estimates: Estimates): MatrixFit {
  const distinct = [...new Set([estimates.center, estimates.area, estimates.own ?? estimates.center])];
  const rights = distinct.map((estimate) => candidateOf(checked, estimate, estimate.matrix()));
  const right = bestFit(rights);

  /** The right programs with this mistake made in them, where that explains the checked matrix. */
  const fitsOf = ({ weighting }: Mistake): Candidate[] =>
    rights.flatMap(({ estimate, matrix: base }) => {
      const matrix = weighting ? estimate.matrix(weighting) : transposed(estimate.matrix(), checked.count);
      const wrong = candidateOf(checked, estimate, matrix);
      // To be nearer than the right matrix is not enough: other mistakes may lie the same way.
      const explains =
        wrong.misfit < right.misfit &&
        isExplainedBy(checked, base, wrong.matrix) &&
        unexplained(checked, estimates, base, wrong.matrix) <= UNEXPLAINED_SHARE * right.misfit;
      return explains ? wrong : [];
    });
  const explaining = [...WRONG_WEIGHTS, TRANSPOSED].flatMap((mistake) => {
    const fits = fitsOf(mistake);
    return fits.length > 0 ? { ...bestFit(fits), mistake } : [];
  });
  const close = Math.max(bestFit([right, ...explaining]).misfit, RIVAL_SHARE * right.misfit);
  const named = explaining.filter(({ misfit }) => misfit <= close);
  return { estimate: (named[0] ?? right).estimate, mistakes: named.map(({ mistake }) => mistake) };
}
