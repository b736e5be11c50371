import type { FacePatch } from './face-patches.js';
import type { Matrix } from './matrix.js';

export type PatchColors = Pick<FacePatch, 'reflectance' | 'emitted'>;

/** Sweeps end when the values have moved by no more than this share of the light that is reflected. */
const SETTLED = 1e-3;
/** Enough for white walls. Wrong form factors may make light without end. */
export const MAX_SWEEPS = 60;

/** Red, green and blue for each patch in turn. */
export const emissionOf = (patches: PatchColors[]): Float64Array =>
  Float64Array.from(patches.flatMap(({ emitted }) => emitted));

/** Solves B = π·Ke + ρ·F·B by Gauss and Seidel's iteration. */
export function plainRadiosity(patches: PatchColors[], formFactors: Matrix): Float64Array {
  const radiosity = emissionOf(patches);
  for (let sweeps = 0; sweeps < MAX_SWEEPS; sweeps++) if (sweep(patches, formFactors, radiosity)) break;
  return radiosity;
}

/** Lets each patch gather once, and says whether the light has settled. */
export function sweep(patches: PatchColors[], formFactors: Matrix, radiosity: Float64Array): boolean {
  let [moved, reflected] = [0, 0];
  patches.forEach(({ reflectance, emitted }, patch) => {
    gathered(formFactors, patch, radiosity).forEach((irradiance, channel) => {
      const value = emitted[channel] + reflectance[channel] * irradiance;
      moved += Math.abs(value - radiosity[3 * patch + channel]);
      reflected += value - emitted[channel];
      radiosity[3 * patch + channel] = value;
    });
  });
  return moved <= SETTLED * reflected;
}

/** One row of F·B. */
export function gathered(formFactors: Matrix, patch: number, radiosity: Float64Array): number[] {
  const count = radiosity.length / 3;
  const row = formFactors.subarray(patch * count, (patch + 1) * count);
  let red = 0;
  let green = 0;
  let blue = 0;
  for (let other = 0, at = 0; other < row.length; other++, at += 3) {
    red += row[other] * radiosity[at];
    green += row[other] * radiosity[at + 1];
    blue += row[other] * radiosity[at + 2];
  }
  return [red, green, blue];
}
