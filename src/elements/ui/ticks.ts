/** The largest of 1, 2 or 5 times a power of ten that is at most `limit`. */
export function roundStep(limit: number): number {
  const exponent = Math.floor(Math.log10(limit));
  const steps = [10, 5, 2, 1, 0.5].map((digit) => Number(`${digit}e${exponent}`));
  return steps.find((step) => step <= limit)!;
}

function multiples(from: number, to: number, step: number): number[] {
  // A bound such as 0.3 is a multiple of 0.1, though not in binary.
  const [first, last] = [Math.ceil(from / step - 1e-9), Math.floor(to / step + 1e-9)];
  return Array.from({ length: last - first + 1 }, (_, rank) =>
    Number(((first + rank) * step).toPrecision(14)),
  );
}

export interface Scale {
  from: number;
  to: number;
  logarithmic?: boolean;
  /** Ticks fall on whole numbers only. */
  integer?: boolean;
}

/** Where a value lies on a scale: 0 at `from`, 1 at `to`. */
export function shareOf(value: number, { from, to, logarithmic }: Scale): number {
  if (from === to) return 0.5;
  return logarithmic ? Math.log(value / from) / Math.log(to / from) : (value - from) / (to - from);
}

/** From two to `most` round values on a scale, or its one value if it has no length. */
export function ticksOf({ from, to, logarithmic, integer }: Scale, most = 5): number[] {
  if (!(from < to)) return [from];
  const round = logarithmic
    ? ticksOf({ from: Math.log10(from), to: Math.log10(to), integer: true }, most)
        .filter(Number.isInteger)
        .map((exponent) => Number(`1e${exponent}`))
    : evenTicks(from, to, integer ? 1 : 0, most);
  return round.length >= 2 ? round : [from, to];
}

function evenTicks(from: number, to: number, leastStep: number, most: number): number[] {
  let step = Math.max(leastStep, roundStep((to - from) / most));
  // Round steps grow by 2 or 2.5, so a factor just over that finds the next and skips none.
  while (multiples(from, to, step).length > most) step = roundStep(2.6 * step);
  return multiples(from, to, step);
}
