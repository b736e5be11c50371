import type { Matrix } from './matrix.js';
import { emissionOf, MAX_SWEEPS, sweep, type PatchColors } from './plain-radiosity.js';

/** After so many sweeps, each changes the light by a nearly constant share of what the one before did. */
const SWEEPS_PER_LEAP = 4;

/**
 * `plainRadiosity` in fewer sweeps. Their changes form a geometric series, whose remainder is added at once
 * (Aitken's extrapolation). Light that grows without end is returned as it stands when that shows.
 */
export function quickRadiosity(patches: PatchColors[], formFactors: Matrix): Float64Array {
  const radiosity = emissionOf(patches);
  let movedBefore: number[] = [];
  for (let sweeps = 1; sweeps <= MAX_SWEEPS; sweeps++) {
    const before = radiosity.slice();
    if (sweep(patches, formFactors, radiosity)) break;
    const moved = [0, 0, 0];
    radiosity.forEach((value, at) => (moved[at % 3] += value - before[at]));
    const ratios = moved.map((change, channel) => change / movedBefore[channel]);
    movedBefore = moved;
    if (sweeps % SWEEPS_PER_LEAP > 0) continue;
    if (sweeps === SWEEPS_PER_LEAP && ratios.some((ratio) => ratio > 1)) break;
    radiosity.forEach((value, at) => {
      const ratio = ratios[at % 3];
      if (ratio > 0 && ratio < 1) radiosity[at] += ((value - before[at]) * ratio) / (1 - ratio);
    });
  }
  return radiosity;
}
