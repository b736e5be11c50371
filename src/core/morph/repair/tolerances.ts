import { emptyBox, growBox } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import { distance } from '../../geometry/vector.js';

export interface Tolerances {
  /** Lengths that are zero but for rounding to double precision. */
  zero: number;
  /** Lengths that may be zero but for rounding to single precision, or to six decimals. */
  tiny: number;
}

export function tolerancesOf({ positions, triangles }: Mesh): Tolerances {
  // A stray vertex that no triangle uses must not set the scale.
  const box = emptyBox();
  for (const vertex of triangles) growBox(box, positions, vertex);
  const { min, max } = box;
  // Far from the origin, a few units in the last place of a coordinate can exceed either share of the size.
  const rounding = 4 * Number.EPSILON * Math.max(...[...min, ...max].map(Math.abs));
  const size = distance(min, max);
  return { zero: 1e-12 * size + rounding, tiny: 1e-6 * size + rounding };
}
