import type { Finding, Where } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { vectorAt } from '../../geometry/vector.js';
import { FAULTS, type Comparison, type Fault } from './fit.js';
import type { Picture } from './picture.js';
import { neighborhoods } from './pixels.js';

/**
 * What may be at fault without a finding: always a `count` of pixels, and else a share of those that show the ground.
 * That is one for wrong `hits`, and for other faults one where the program samples `exact`ly as we do, and one where not.
 */
const ALLOWED = { count: 3, hits: 2e-4, exact: 2e-3, sampled: 0.01 };
/** Faults are speckles if they have, on average, fewer than so many of their own kind among their eight neighbours. */
const SPECKLE_NEIGHBORS = 6;
/** With this share of the shadows lit, there are none. */
const NO_SHADOWS = 0.9;
/** A fault is given a cause only if it has so many times more pixels than are wrong in their hit or their shading. */
const DOMINANCE = 4;

const MESSAGES: Record<Fault, string> = {
  'not-a-number': 'The value is not a number',
  'missing-hits': 'Rays miss the terrain where they should hit it',
  'extra-hits': 'Something is drawn where rays should miss',
  depth: 'The depth is wrong',
  shading: 'No ambient, diffuse and gamma explain the shading',
  'negative-cosine': 'Ground that faces away from a light is darker than the ambient light makes it',
  'extra-shadows': 'Ground that sees the light is in shadow',
  'missing-shadows': 'Light leaks into shadows',
};

const ADVICE: Partial<Record<Fault, string>> = {
  shading: ' If the ground has a texture, highlights or light from the sky, turn those off for the check.',
  'negative-cosine': ' Take the cosine as 0 there.',
};

export const countFaults = ({ faults }: Comparison, kinds: readonly Fault[] = FAULTS): number =>
  kinds.reduce((sum, fault) => sum + (faults.get(fault)?.length ?? 0), 0);

/** The pixels at fault that no mistake with shadows would explain. */
export const countBeyondShadows = (comparison: Comparison): number =>
  countFaults(comparison, ['missing-hits', 'extra-hits', 'depth', 'shading']);

/** The fault with the most others round it, and how many a fault has on average. */
function densest(picture: Picture, pixels: number[]): { pixel: number; meanNeighbors: number } {
  const [isFault, around] = [new Uint8Array(picture.width * picture.height), neighborhoods(picture)];
  for (const pixel of pixels) isFault[pixel] = 1;
  const counts = pixels.map((pixel) => around(pixel).reduce((sum, other) => sum + isFault[other], -1));
  const most = counts.reduce((best, count) => Math.max(best, count));
  const crowded = pixels.filter((_, at) => counts[at] === most);
  return {
    pixel: crowded[crowded.length >> 1],
    meanNeighbors: counts.reduce((sum, count) => sum + count) / pixels.length,
  };
}

/** Where to look, and the numbers there. */
export function placeOf(
  picture: Picture,
  ours: Float32Array,
  pixel: number,
): Pick<Finding, 'where' | 'values'> {
  const where: Where = { pixel: [pixel % picture.width, Math.floor(pixel / picture.width)] };
  return {
    where,
    values: {
      name: 'red, green and blue',
      yours: vectorAt(picture.values, pixel),
      ours: vectorAt(ours, pixel),
    },
  };
}

/** One finding for each kind of fault that too many pixels have, the most widespread first. */
export function describeFaults(
  picture: Picture,
  comparison: Comparison,
  groundCount: number,
  isExact: boolean,
): Finding[] {
  const { faults, ours, shadowCount } = comparison;
  const countOf = (fault: Fault): number => faults.get(fault)?.length ?? 0;
  const allowed = (fault: Fault): number => {
    if (fault === 'not-a-number') return 0;
    const share = fault.endsWith('hits') ? ALLOWED.hits : isExact ? ALLOWED.exact : ALLOWED.sampled;
    return Math.max(ALLOWED.count, share * groundCount);
  };
  // Where the shading as a whole does not fit, some pixels look like any fault by chance.
  const standsOut = (fault: Fault): boolean => countOf(fault) > DOMINANCE * countBeyondShadows(comparison);
  return FAULTS.filter((fault) => countOf(fault) > allowed(fault))
    .filter(
      (fault) => fault !== 'negative-cosine' || standsOut(fault) || countOf('shading') <= allowed('shading'),
    )
    .sort((p, q) => countOf(q) - countOf(p))
    .map((fault) => {
      const { pixel, meanNeighbors } = densest(picture, faults.get(fault)!);
      const [place, count] = [placeOf(picture, ours, pixel), counted(countOf(fault), 'pixel')];
      if (fault === 'extra-shadows' && standsOut(fault) && meanNeighbors < SPECKLE_NEIGHBORS) {
        const message = `Lit ground is speckled with shadow, at ${count}. A shadow ray meets the surface that it leaves, so start it a little above.`;
        return { code: 'shadow-acne', message, ...place };
      }
      if (fault === 'missing-shadows' && standsOut(fault) && countOf(fault) >= NO_SHADOWS * shadowCount)
        return {
          code: 'no-shadows',
          message: `There are no cast shadows: ${count} that cannot see a light are lit by it.`,
          ...place,
        };
      return { code: fault, message: `${MESSAGES[fault]} at ${count}.${ADVICE[fault] ?? ''}`, ...place };
    });
}
