import { describe, expect, it } from 'vitest';
import { readMesh } from '../../../src/core/formats/read-mesh.js';
import { sourceOf } from '../../../src/core/formats/source.js';
import { cone, PRIMITIVES, sphere, torus } from '../../../src/core/geometry/shapes/primitives.js';
import { checkMorph } from '../../../src/core/morph/check/check-morph.js';
import { makeSolid } from '../../../src/core/morph/solid.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import { morphProgram } from '../../support/students/morph.js';
import { textFile } from '../../support/students/vectors.js';

const solid = (mesh) => finish(makeSolid('shape', mesh));
const [block, chair, tetrahedron] = ['block', 'chair', 'tetrahedron'].map((name) =>
  solid(PRIMITIVES[name]()),
);
const [ball, ring, spike] = [sphere(2), torus(10, 6), cone(7)].map(solid);

async function check([a, b], options, t = 0.3) {
  const { mesh } = await readMesh(sourceOf(textFile('morph.obj', morphProgram(a, b, t, options))));
  return checkMorph(a, b, t, mesh);
}

describe('a right program', () => {
  const pairs = {
    'two blocks': [block, block],
    'ball and cone': [ball, spike],
    'chair and block': [chair, block],
    'ring and chair': [ring, chair],
  };

  it.each(
    Object.keys(pairs).flatMap((pair) =>
      [
        { turn: 1e-6 },
        { turn: 1e-3, axis: [-0.7, 0.2, -0.4], otherDiagonal: true },
        { turn: 1e-5, keepsTurn: true },
        { turn: 0.01, axis: [0.9, -0.3, 0.5], keepsTurn: true, shift: [2, 0, -5] },
      ].map((options) => [pair, options]),
    ),
  )('passes on %s with %o', async (pair, options) => {
    expect((await check(pairs[pair], options, 0.5)).findings).toEqual([]);
  });

  it('is told what was assumed, and passes at the ends', async () => {
    const { assumptions } = await check([ball, spike], { turn: 0.01, keepsTurn: true, shift: [2, 0, -5] });
    expect(assumptions).toEqual([
      expect.stringMatching(/turned by 0\.57/),
      expect.stringMatching(/moved by \(2, .*-5\)/),
    ]);
    for (const t of [0, 1]) expect((await check([ball, spike], {}, t)).findings).toEqual([]);
  });
});

describe('a single mistake', () => {
  it.each([
    ['no edges', 'missing-family', 'parallelograms'],
    ['no B', 'missing-family', 'triangles of B'],
    ['twice', 'duplicate-faces', 'parallelograms'],
    ['clockwise', 'flipped-faces', 'parallelograms'],
    ['backwards', 'reversed-time', '1 − t'],
    ['sum', 'missing-weight', 'weight'],
    ['squared', 'other-shape', 't = 0.3'],
    ['minima', 'wrong-vertex', 'triangles of A'],
    ['one direction', 'missing-faces', 'parallelograms'],
    ['half', 'missing-faces', 'parallelograms'],
  ])('%s is named %s, of the %s', async (bug, code, family) => {
    for (const pair of [
      [ball, spike],
      [tetrahedron, ring],
    ]) {
      expect((await check(pair, { bug })).findings[0]).toMatchObject({
        code,
        message: expect.stringContaining(family),
      });
    }
  });

  it('of cutting a parallelogram along both diagonals is not blamed on edges that are taken twice', async () => {
    const { findings } = await check([ball, spike], { bug: 'two diagonals' });
    expect(findings.find(({ code }) => code === 'duplicate-faces').message).toContain('share its diagonal');
  });

  it('of matching a face with too many vertices gives extra faces', async () => {
    expect((await check([ball, spike], { bug: 'few neighbours' })).findings[0].code).toBe('extra-faces');
  });

  it('of matching only the farthest vertex shows on a shape that is not convex', async () => {
    expect((await check([ball, spike], { bug: 'global' })).ok).toBe(true);
    expect((await check([ball, chair], { bug: 'global' })).findings[0].code).toBe('global-maximum');
  });
});

it('passes right programs with seeded random tie-breaks', async () => {
  const random = seededRandom(18);
  const any = (items) => items[Math.floor(random() * items.length)];
  for (let round = 0; round < 12; round++) {
    const pair = [0, 1].map(() => any([block, chair, tetrahedron, ring, spike]));
    const options = {
      turn: 10 ** (-6 + 3 * random()),
      axis: [0, 1, 2].map(() => random() - 0.5),
      keepsTurn: random() < 0.5,
    };
    expect((await check(pair, options, 0.1 + 0.8 * random())).findings, `round ${round}`).toEqual([]);
  }
});
