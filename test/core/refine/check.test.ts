import { describe, expect, it } from 'vitest';
import { frameBox, translateCamera } from '../../../src/core/geometry/camera/framing.js';
import { seededRandom } from '../../../src/core/random.js';
import { checkRefinement, checkRefinementFile } from '../../../src/core/refine/check/check-refinement.js';
import { COVERED, widestGap } from '../../../src/core/refine/check/masks.js';
import { ViewCriteria } from '../../../src/core/refine/criteria.js';
import { ActiveFront } from '../../../src/core/refine/front.js';
import { simplify } from '../../../src/core/refine/simplify.js';
import { finish } from '../../../src/core/work.js';
import { mmfText } from '../../support/mmf-text.js';
import { hierarchyOf, lumpyBall, randomView, SAMPLES } from '../../support/refine-samples.js';
import { coverage, outlineError } from '../../support/silhouette.js';
import { refineProgram } from '../../support/students/refine.js';
import { f, textFile } from '../../support/students/vectors.js';

function modelOf(mesh, change = (sequence) => sequence) {
  const sequence = change(finish(simplify(mesh)));
  return { mesh, hierarchy: hierarchyOf(mesh, sequence), text: mmfText(mesh, sequence) };
}

const moved = (mesh, move) => ({ ...mesh, positions: mesh.positions.map(move) });
const MODELS = {
  ball: modelOf(lumpyBall(12)),
  knot: modelOf(SAMPLES.knot()),
  'hills far from the origin': modelOf(moved(SAMPLES.hills(), (value) => 100 * value + 3000)),
  'a ring with seams': modelOf(moved(SAMPLES.patches(), (value) => 0.05 * value)),
  'a ball whose parents lie on a child': modelOf(lumpyBall(8), (sequence) => ({
    ...sequence,
    offsets: sequence.offsets.map(() => 0),
  })),
};

function check({ hierarchy, text }, { fill = 0.9, pixelError = 4, width = 200, criteria }, options) {
  const size = { width, height: 0.75 * width };
  const view = { ...frameBox(hierarchy.box, size, { fill, azimuth: 20, elevation: 25 }), ...size };
  const printed = refineProgram(text, translateCamera(view, hierarchy.origin), pixelError, options);
  return checkRefinementFile(hierarchy, { view, pixelError, criteria }, textFile('mine.obj', printed));
}
const codesOf = ({ findings }) => findings.map(({ code }) => code);

describe('a right program', () => {
  it.each(Object.keys(MODELS))(
    'passes on %s with each measure of error and rule for splits',
    async (name) => {
      for (const [goal, options] of [
        [{ pixelError: 8 }, { measure: 'deviation', listsAll: true }],
        [
          { fill: 2.5, pixelError: 20 },
          { measure: 'edge', print: f },
        ],
        [
          { fill: 0.3, pixelError: 5 },
          { measure: 'sphere', needs: 'faces' },
        ],
      ]) {
        expect((await check(MODELS[name], goal, options)).findings).toEqual([]);
      }
    },
  );

  it('may lack a test that the criteria leave out', async () => {
    const goal = { fill: 6, pixelError: 1 };
    expect(codesOf(await check(MODELS.ball, goal, { frustum: false }))).toEqual(['needless-outside']);
    const criteria = ['orientation', 'error'];
    expect(codesOf(await check(MODELS.ball, { ...goal, criteria }, { frustum: false }))).toEqual([]);
  });

  it.each([
    ...['thin gear', 'inside-out ball', 'flat gear', 'patches', 'book'].map((name) => [name, SAMPLES[name]]),
    ['hills in survey coordinates', () => moved(SAMPLES.hills(), (value) => 50 * value + 4e6)],
  ])('is what ours is on the %s', (_, make) => {
    const [hierarchy, random] = [hierarchyOf(make()), seededRandom(5)];
    const positions = Float64Array.from(hierarchy.positions, (value, at) => value + hierarchy.origin[at % 3]);
    for (const pixelError of [0, 1, 5]) {
      const goal = { view: randomView(hierarchy.box, random, { width: 120, height: 90 }), pixelError };
      const front = new ActiveFront(hierarchy);
      front.adapt(new ViewCriteria(hierarchy, goal));
      const triangles = front.triangles();
      const { findings, ours } = checkRefinement(hierarchy, goal, { positions, triangles });
      expect(findings).toEqual([]);
      expect(`${ours.triangles} ${ours.positions}` === `${triangles} ${positions}`).toBe(true);
    }
  });
});

describe('a single mistake', () => {
  it('is named in survey coordinates as it is at the origin, where one vertex is out of place', () => {
    const [near, far] = [0, 4e6].map((offset) => {
      const hierarchy = hierarchyOf(moved(SAMPLES.hills(), (value) => 50 * value + offset));
      const size = { width: 120, height: 90 };
      const goal = { view: { ...frameBox(hierarchy.box, size), ...size } };
      const front = new ActiveFront(hierarchy);
      front.adapt(new ViewCriteria(hierarchy, goal));
      const triangles = front.triangles();
      const positions = Float64Array.from(
        hierarchy.positions,
        (value, at) => value + hierarchy.origin[at % 3],
      );
      positions[3 * triangles[30] + 1] += 0.5;
      return codesOf(checkRefinement(hierarchy, goal, { positions, triangles }));
    });
    expect([near, far]).toEqual([['vertex-off-hierarchy'], ['vertex-off-hierarchy']]);
  });

  it.each([
    ['no offset', 'offset-ignored'],
    ['minus offset', 'offset-subtracted'],
    ['offset from j', 'offset-from-merged'],
    ['offset from original', 'offset-from-original'],
    ['midpoint', 'midpoint'],
    ['not restored', 'position-not-restored'],
    ['stale corner', 'not-a-cut'],
    ['one face', 'missing-faces'],
    ['second flipped', 'flipped-faces'],
    ['twice', 'duplicate-faces'],
    ['keeps dead', 'dead-faces'],
    ['one off', 'wrong-indices'],
  ])('in the mesh, "%s", is named %s', async (bug, code) => {
    for (const model of [MODELS.ball, MODELS['hills far from the origin']])
      expect(codesOf(await check(model, { pixelError: 8 }, { bug }))).toEqual([code]);
  });

  it.each([
    ['no focal length', 'silhouette', 'knot', {}],
    ['no cone', 'orientation-without-cone', 'knot', { width: 800, fill: 2, pixelError: 1 }],
    ['no radius', 'frustum-without-radius', 'knot', { width: 800, fill: 3, pixelError: 0.5 }],
    ['no orientation', 'needless-behind', 'ball', { pixelError: 1 }],
    ['no orientation', 'needless-behind', 'ball', { pixelError: 1, fill: 3 }],
    ['reversed', 'reversed-orientation', 'ball', { pixelError: 1 }],
    ['no error', 'needless-detail', 'ball', { fill: 0.1, pixelError: 6 }],
  ])('in the criteria, "%s", is named %s', async (bug, code, name, goal) => {
    expect(codesOf(await check(MODELS[name], goal, { bug }))).toEqual([code]);
  });

  it('of writing only the faces that are drawn is told from a split that forgets one', async () => {
    const messageOf = async (bug) =>
      (await check(MODELS.ball, { pixelError: 8 }, { bug })).findings[0].message;
    expect(await messageOf('culls')).toContain('drawn or culled');
    expect(await messageOf('one face')).toContain('A split must');
  });

  it('in the order of splits is named where the surface folds', async () => {
    const wants = ({ position }) => Math.sin(1e4 * position[0]) > -0.8;
    const codes = async (bug) => codesOf(await check(MODELS.ball, { width: 400 }, { wants, bug }));
    expect(await codes('no dependencies')).toContain('fold-over');
    expect(await codes('')).not.toContain('fold-over');
  });

  it('that has no name is shown where it is', () => {
    const { mesh, hierarchy } = MODELS.ball;
    const goal = {
      view: randomView(hierarchy.box, seededRandom(1), { width: 40, height: 30 }),
      criteria: [],
    };
    const positions = mesh.positions.with(3 * 77, 1.5);
    const { findings, extra, missing } = checkRefinement(hierarchy, goal, { ...mesh, positions });
    expect(findings).toMatchObject([
      { code: 'vertex-off-hierarchy', where: { point: [...positions.subarray(3 * 77, 3 * 78)] } },
    ]);
    expect(extra).toEqual(
      [...mesh.triangles].flatMap((vertex, at) => (vertex === 77 ? Math.floor(at / 3) : [])),
    );
    expect(missing.triangles.length).toBeGreaterThan(0);
  });
});

describe('the silhouettes', () => {
  it('cover what a rasteriser covers', () => {
    const { mesh, hierarchy } = MODELS.knot;
    const view = {
      ...frameBox(hierarchy.box, { width: 90, height: 60 }, { fill: 1.5 }),
      width: 90,
      height: 60,
    };
    const { original } = checkRefinement(hierarchy, { view }, mesh).silhouettes;
    const expected = coverage(mesh.positions, mesh.triangles, translateCamera(view, hierarchy.origin));
    expect(original.map((value) => +(value === COVERED))).toEqual(expected);
  });

  it('are as far apart as a search of every ring finds', () => {
    const [size, random] = [{ width: 31, height: 23 }, seededRandom(2)];
    for (let round = 0; round < 30; round++) {
      const [a, b] = [0, 1].map(() => new Uint8Array(31 * 23).map(() => (random() < 0.01 ? COVERED : 0)));
      const widest = Math.max(widestGap(a, b, size).distance, widestGap(b, a, size).distance);
      expect(widest).toBe(outlineError(a, b, size));
    }
  });
});
