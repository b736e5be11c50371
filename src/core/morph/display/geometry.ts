/** Solids and morphs as the single-precision arrays that a figure draws. */
import { boundingBox, boxCenter, type Box } from '../../geometry/bounds.js';
import { applyMap } from '../../geometry/linear-map.js';
import type { Mesh } from '../../geometry/mesh.js';
import { cross, normalize, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';
import type { Morph } from '../match.js';
import type { Family } from '../tables.js';

/** Triangles whose vertices each move from a start to an end. A still mesh has one array for both. */
export interface Geometry {
  start: Float32Array;
  end: Float32Array;
  triangles: Uint32Array;
  counts?: Record<Family, number>;
}

/** A mesh centred on its box, with the box's longest side scaled to one. */
export interface Fitted {
  geometry: Geometry;
  /** In the mesh's own coordinates. */
  box: Box;
  center: Vec3;
  extent: number;
  /** Of the sphere about the centre that holds the fitted mesh. */
  radius: number;
}

/** A simplified mesh is given the `box` of its original, so that it stands just where that does. */
export function fit({ positions, triangles }: Mesh, box = boundingBox(positions)): Fitted {
  const center = boxCenter(box);
  const extent = Math.max(...subtract(box.max, box.min)) || 1;
  const fitted = new Float32Array(positions.length);
  let farthest = 0;
  for (let at = 0; at < positions.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) fitted[at + axis] = (positions[at + axis] - center[axis]) / extent;
    farthest = Math.max(farthest, fitted[at] ** 2 + fitted[at + 1] ** 2 + fitted[at + 2] ** 2);
  }
  return {
    geometry: { start: fitted, end: fitted, triangles },
    box,
    center,
    extent,
    radius: Math.sqrt(farthest),
  };
}

/** The positions that one column of the G table names: 0 for A, 1 for B. */
export function gatherEnds(pairs: Uint32Array, column: number, positions: ArrayLike<number>): Float32Array {
  const gathered = new Float32Array((3 * pairs.length) / 2);
  for (let vertex = 0; 2 * vertex < pairs.length; vertex++) {
    for (let axis = 0; axis < 3; axis++)
      gathered[3 * vertex + axis] = positions[3 * pairs[2 * vertex + column] + axis];
  }
  return gathered;
}

/** The first of a parallelogram's two triangles. Any other triangle is itself. */
export const firstHalfOf = ({ counts }: Morph, triangle: number): number =>
  triangle - (Math.max(0, triangle - counts.a - counts.b) % 2);

/** The outward normal of one of a morph's triangles, which is the same at every t. */
export function normalOf(morph: Morph, a: Mesh, b: Mesh, triangle: number): Vec3 {
  const { pairs, triangles, map } = morph;
  // Only the first half of a parallelogram starts with two of its sides, each an edge of one shape.
  const first = firstHalfOf(morph, triangle);
  const side = (from: number, to: number): Vec3 => {
    const [tail, head] = [from, to].map((corner) => 2 * triangles[3 * first + corner]);
    return pairs[tail] !== pairs[head]
      ? subtract(vectorAt(a.positions, pairs[head]), vectorAt(a.positions, pairs[tail]))
      : applyMap(
          map,
          subtract(vectorAt(b.positions, pairs[head + 1]), vectorAt(b.positions, pairs[tail + 1])),
        );
  };
  return normalize(cross(side(0, 1), side(1, 2)));
}
