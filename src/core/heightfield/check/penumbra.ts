/** Soft shadows are a right program's choice, so their edges are not judged. */
import {
  addScaled,
  cross,
  length,
  normalize,
  perpendicular,
  toRadians,
  type Vec3,
} from '../../geometry/vector.js';
import type { Comparison } from './fit.js';
import { GBuffer, LIT, type Layout, type Setup } from './g-buffer.js';
import { thinned } from './pixels.js';

/** Half the width of the widest light, as seen from the ground. */
const LIGHT_RADIUS = toRadians(5);
/** Shadows are soft if this share of the pixels that are neither lit nor in shadow lie in a penumbra… */
const SOFT_SHARE = 0.9;
/** …and those are this share of all that is amiss there. A hard edge in the wrong place has next to none. */
const BLENDED_SHARE = 0.5;
const SAMPLED_PIXELS = 500;

/** Four ways round the edge of a light. */
const EDGES = [0, 1, 2, 3].map((quarter) => (toLight: Vec3): Vec3 => {
  const side = perpendicular(normalize(toLight));
  const way = quarter % 2 > 0 ? cross(normalize(toLight), side) : side;
  return addScaled(toLight, way, (quarter < 2 ? 1 : -1) * Math.tan(LIGHT_RADIUS) * length(toLight));
});

/** Takes the faults that a wide light explains out of the comparison, and says whether there were any. */
export function dropPenumbraFaults(setup: Setup, layout: Layout, { faults }: Comparison): boolean {
  const suspects = ['shading', 'extra-shadows', 'missing-shadows'] as const;
  // In a penumbra, some edges of a light are seen and some are not.
  const inPenumbra = (pixels: number[]): Set<number> => {
    const [first, ...others] = EDGES.map(
      (turnLight) => new GBuffer(setup, { ...layout, turnLight }, Uint32Array.from(pixels), true).shadows,
    );
    const lights = first.length / pixels.length;
    const found = new Set<number>();
    first.forEach((shadow, slot) => {
      if (others.some((other) => (other[slot] === LIT) !== (shadow === LIT)))
        found.add(pixels[Math.floor(slot / lights)]);
    });
    return found;
  };
  const blended = faults.get('shading') ?? [];
  const sample = thinned(blended, SAMPLED_PIXELS);
  if (sample.length === 0 || inPenumbra(sample).size < SOFT_SHARE * sample.length) return false;
  const explained = inPenumbra(suspects.flatMap((fault) => faults.get(fault) ?? []));
  if (blended.length < BLENDED_SHARE * explained.size) return false;
  for (const fault of suspects)
    faults.set(fault, faults.get(fault)?.filter((pixel) => !explained.has(pixel)) ?? []);
  return true;
}
