// The attribute `inspect`: "x y z" or, for a patch that faces a given way, "x y z nx ny nz".
import { parseNumbers } from '../../core/geometry/camera/camera-text.js';
import { vectorAt } from '../../core/geometry/vector.js';
import type { Place } from '../radiosity/picking.js';

/** Undefined for any other text, as for none. */
export function parsePlace(text: string): Place | undefined {
  const numbers = parseNumbers(text) ?? [];
  if (numbers.length !== 3 && numbers.length !== 6) return undefined;
  return { position: vectorAt(numbers, 0), normal: numbers.length > 3 ? vectorAt(numbers, 1) : undefined };
}

/** The normal is rounded, since it only has to tell faces apart. */
export const describePlace = ({ position, normal }: Required<Place>): string =>
  [...position.map((value) => value.toPrecision(12)), ...normal.map((value) => value.toFixed(3))]
    .map(Number)
    .join(' ');
