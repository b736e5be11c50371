import { describe, expect, it } from 'vitest';
import { PRIMITIVES } from '../../../src/core/geometry/shapes/primitives.js';
import { fit } from '../../../src/core/morph/display/geometry.js';
import { castRay } from '../../../src/core/morph/display/picking.js';
import { matrixOf, poseAt } from '../../../src/core/motion/pose.js';

const still = matrixOf(poseAt([0, 0, 0]));
// The block measures 1 × 0.75 × 0.625.
const block = { geometry: fit(PRIMITIVES.block()).geometry, t: 0, from: still, to: still };

describe('picking', () => {
  it('hits the centre of a face, where the ray runs exactly through the edge between two triangles', () => {
    expect(castRay(block, { origin: [0, 0, 4], direction: [0, 0, -1] })?.distance).toBeCloseTo(
      4 - 0.3125,
      12,
    );
  });

  it('misses with a ray that passes beside the shape, in the plane of a face', () => {
    expect(castRay(block, { origin: [0.5, 0.5, 4], direction: [0, 0, -1] })).toBeUndefined();
  });
});
