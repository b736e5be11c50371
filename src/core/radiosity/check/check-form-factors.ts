// Checks a matrix of form factors. It is first fitted with right programs and with classic mistakes. If no mistake
// explains it, each entry and each row's sum must be near enough to ours, and patches must see what they exchange with.
import { Faults, verdictOf, type Verdict } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { visibilityFault } from './check-visibility.js';
import { ASSUMED_RESOLUTION, estimatesFor } from './estimates.js';
import type { FacePatches } from './face-patches.js';
import { fitFormFactors, type MatrixFit } from './fit-form-factors.js';
import { FormFactorBounds } from './form-factor-bounds.js';
import { MatrixFindings } from './matrix-findings.js';
import { rowSums, withRowSums, type Matrix } from './matrix.js';
import type { PrintedFormFactors } from './printed-results.js';

export interface FormFactorVerdict extends Verdict {
  /** The right matrix that is nearest to the checked one, and the checked one, scaled back if it was normalised. */
  ours: Matrix;
  yours: Matrix;
}

/** A patch that sees more backs than this is partly buried. */
const BURIED_SHARE = 0.02;
/** What adding up a row in single precision may lose, besides the rounding of its printed digits. */
const SUM_ROUNDING = 1e-4;

/** If no entry is less than the one above it, the place where the last row has gathered most in excess. */
function unclearedEntry(yours: Matrix, ours: Matrix, count: number): number | undefined {
  if (yours.some((value, at) => at >= count && value < yours[at - count])) return undefined;
  const excess = new Faults<number>();
  for (let at = yours.length - count; at < yours.length; at++) excess.note(yours[at] - ours[at], () => at);
  return rowSums(yours, count).at(-1)! > 2 ? excess.worst : undefined;
}

/** A fault that leaves nothing to fit. */
function grossFault(
  yours: Matrix,
  ours: Matrix,
  count: number,
): { code: string; at: number; lead: string } | undefined {
  const failed = yours.findIndex((value) => !(value >= 0));
  if (failed >= 0) {
    const lead =
      'A form factor is negative or is not a number. A cosine below 0 means that the patches do not face each other, and a patch is at no distance from itself.';
    return { code: 'not-a-number', at: failed, lead };
  }
  const uncleared = unclearedEntry(yours, ours, count);
  const lead = 'Each row holds the rows before it too. Set the sums to 0 before each patch’s hemicube.';
  return uncleared === undefined ? undefined : { code: 'row-not-cleared', at: uncleared, lead };
}

const assumptionsOf = (
  { estimate }: MatrixFit,
  isNormalized: boolean,
  resolution: number | undefined,
): string[] => [
  estimate.from === 'center'
    ? 'The form factors are from each patch’s centre, so they are not reciprocal.'
    : 'The form factors are from each patch’s whole area.',
  ...(isNormalized ? ['Each row is normalised to a sum of 1.'] : []),
  ...(resolution
    ? []
    : [`With no size given, errors are allowed as for a hemicube of ${ASSUMED_RESOLUTION} cells a side.`]),
];

export function checkFormFactors(
  patches: FacePatches,
  printed: PrintedFormFactors,
  resolution?: number,
): FormFactorVerdict {
  const findings = new MatrixFindings(patches, printed);
  const { count } = findings;
  const estimates = estimatesFor(patches, resolution);
  const center = estimates.center.matrix();
  const gross = grossFault(printed.matrix, center, count);
  if (gross) {
    const finding = findings.atPair(
      gross.code,
      gross.at,
      gross.lead,
      printed.matrix[gross.at],
      center[gross.at],
    );
    return { ...verdictOf([finding]), ours: center, yours: printed.matrix };
  }

  const bounds = new FormFactorBounds(patches, estimates, resolution ?? ASSUMED_RESOLUTION);
  const counts = (at: number): boolean => bounds.backShareAt(at) <= BURIED_SHARE;
  const printedSums = rowSums(printed.matrix, count);
  const sumRounding = Math.sqrt(count) * printed.rounding(0) + SUM_ROUNDING;
  const isNormalized =
    printedSums.some(Boolean) &&
    printedSums.every((sum) => sum === 0 || Math.abs(sum - 1) <= 2 * sumRounding);
  const normalizedSums = isNormalized ? printedSums : undefined;
  const fit = fitFormFactors(
    { yours: printed.matrix, count, normalizedSums, counts, bounds: bounds.entries },
    estimates,
  );

  const ours = fit.estimate.matrix();
  const ourSums = rowSums(ours, count);
  const yours = isNormalized ? withRowSums(printed.matrix, ourSums) : printed.matrix;
  const assumptions = assumptionsOf(fit, isNormalized, resolution);
  const yourSums = rowSums(yours, count);
  const rowFinding = bounds
    .faultsOfSums(yourSums, sumRounding)
    .report((row, rows) => findings.atRow(row, rows, yourSums[row], ourSums[row]));

  if (fit.mistakes.length > 0) {
    const cause = fit.mistakes.map(({ cause }) => cause).join(' Or, since these numbers fit that too: ');
    const apart = new Faults<number>();
    yours.forEach((value, at) => apart.note(counts(at) ? Math.abs(value - ours[at]) : 0, () => at));
    const named = apart.report((at) => findings.atPair(fit.mistakes[0].code, at, cause, yours[at], ours[at]));
    return { ...verdictOf([named, rowFinding], assumptions), ours, yours };
  }
  const valueFinding = bounds.faultsOfEntries(yours, printed.rounding).report((at, entries) => {
    const lead = `The hemicube’s cells cannot explain the error in ${counted(entries, 'form factor')}.`;
    return findings.atPair('value', at, lead, yours[at], ours[at]);
  });
  const unseen: number[] = [];
  yours.forEach((value, at) => value > 0 && ours[at] === 0 && bounds.isUnseen(at) && unseen.push(at));
  const visibilityFinding = visibilityFault(patches, findings, yours, unseen);
  return { ...verdictOf([visibilityFinding, rowFinding, valueFinding], assumptions), ours, yours };
}
