/** Of one candidate or more, the first with the least misfit. */
export const bestBy = <Candidate>(
  candidates: Candidate[],
  misfitOf: (candidate: Candidate) => number,
): Candidate => candidates.reduce((best, other) => (misfitOf(other) < misfitOf(best) ? other : best));

export const bestFit = <Fit extends { misfit: number }>(fits: Fit[]): Fit =>
  bestBy(fits, ({ misfit }) => misfit);
