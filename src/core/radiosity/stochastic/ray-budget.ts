/** Rays in one task: a few milliseconds' worth. */
const RAYS_PER_TASK = 16_000;
/** For one patch. It keeps a task within half as much again of its size. */
const MOST_RAYS = 8000;

/** Deals about `total` rays out to the patches in proportion to their weights, and at least `least` to each. The counts are even. */
export function dealRays(weights: Float64Array, total: number, least: number): Uint16Array {
  const sum = weights.reduce((a, b) => a + b, 0) || 1;
  const spare = Math.max(total - least * weights.length, total / 2);
  return Uint16Array.from(weights, (weight) =>
    Math.min(MOST_RAYS, least + 2 * Math.round((spare * weight) / sum / 2)),
  );
}

/** Runs of patches that each make one task. */
export function taskRuns(counts: Uint16Array): { first: number; counts: Uint16Array }[] {
  const runs = [];
  for (let first = 0, end = 0; first < counts.length; first = end) {
    for (let rays = 0; end < counts.length && rays < RAYS_PER_TASK; end++) rays += counts[end];
    runs.push({ first, counts: counts.slice(first, end) });
  }
  return runs;
}
