import { describe, expect, it } from 'vitest';
import { triangleCount } from '../../../src/core/geometry/mesh.js';
import { PRIMITIVES } from '../../../src/core/geometry/shapes/primitives.js';
import { matchSolids } from '../../../src/core/morph/match.js';
import { matchWithinLimit } from '../../../src/core/morph/size.js';
import { expectedTriangles } from '../../../src/core/morph/size/forecast.js';
import { morphAt } from '../../../src/core/morph/tables.js';
import { rotationOf } from '../../../src/core/motion/pose.js';
import { seededRandom } from '../../../src/core/random.js';
import { reduceMesh } from '../../../src/core/refine/simplify/reduce.js';
import { finish } from '../../../src/core/work.js';
import { randomPose } from '../../support/poses.js';
import { expectNear, randomDirection, roughBall, solidOf, support } from '../../support/solids.js';

const rough = [1, 2].map((seed) => solidOf(roughBall(8, seed)));

describe("the forecast of a morph's size", () => {
  it('is exact for two blocks: 24 triangles of faces, and 18 crossings on average', () => {
    const block = solidOf(PRIMITIVES.block());
    // Three great circles each, and any two great circles cross twice.
    expectNear(finish(expectedTriangles(block, block)), 24 + 2 * 18);
  });

  it('is the mean over rotations for rough shapes', () => {
    const random = seededRandom(1);
    const sizes = Array.from({ length: 6 }, () =>
      triangleCount(finish(matchSolids(...rough, { rotation: rotationOf(randomPose(random)) }))),
    );
    expectNear(finish(expectedTriangles(...rough)), sizes.reduce((a, b) => a + b) / sizes.length, 0.05);
  });
});

describe('a morph within a limit', () => {
  const exact = finish(matchSolids(...rough));

  it('is the exact one if that fits', () => {
    const { pair, morph } = finish(
      matchWithinLimit(rough, reduceMesh, { maxTriangles: triangleCount(exact) }),
    );
    expect(pair).toBe(rough);
    expect(morph.counts).toEqual(exact.counts);
  });

  it('is otherwise that of simpler shapes, neither far smaller than it may be nor far from the exact one', () => {
    const maxTriangles = triangleCount(exact) / 2;
    const { pair, morph } = finish(matchWithinLimit(rough, reduceMesh, { maxTriangles }));
    expect(triangleCount(morph)).toBeLessThanOrEqual(maxTriangles);
    expect(triangleCount(morph)).toBeGreaterThan(maxTriangles / 10);
    const middle = morphAt(morph, pair[0].positions, pair[1].positions, 0.5);
    const random = seededRandom(2);
    for (const direction of [0, 1, 2].map(() => randomDirection(random))) {
      // The noise is a tenth of the radius, and simplifying may take no more than that.
      expectNear(
        support(middle, direction),
        (support(rough[0], direction) + support(rough[1], direction)) / 2,
        0.1,
      );
    }
  });

  it('leaves a small shape as it is', () => {
    const pair = [rough[0], solidOf(PRIMITIVES.cone())];
    const maxTriangles = triangleCount(finish(matchSolids(...pair))) - 1;
    expect(
      finish(matchWithinLimit(pair, reduceMesh, { maxTriangles })).pair.map(
        (solid, side) => solid === pair[side],
      ),
    ).toEqual([false, true]);
  });
});
