// What the comparison's worker makes of each kind of verdict: drawings, inspections and picks.
import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { screwPoses } from '../../../src/core/animation/presets/poses.js';
import { readGrid } from '../../../src/core/formats/read-grid.js';
import { readMesh } from '../../../src/core/formats/read-mesh.js';
import { sourceOf } from '../../../src/core/formats/source.js';
import { PRIMITIVES } from '../../../src/core/geometry/shapes/primitives.js';
import { buildScene } from '../../../src/core/heightfield/scene/scene.js';
import { makeSolid } from '../../../src/core/morph/solid.js';
import { readRoom } from '../../../src/core/radiosity/files/read-room.js';
import { roomPreset } from '../../../src/core/radiosity/scene/presets.js';
import { buildVertexHierarchy } from '../../../src/core/refine/build-hierarchy.js';
import { finish } from '../../../src/core/work.js';
import { CompareService } from '../../../src/workers/compare/service.js';
import { fixturePath } from '../../support/paths.js';
import { HILLS_VIEW, STONE_VIEW } from '../../support/student-files.js';
import { morphProgram } from '../../support/students/morph.js';
import { motionProgram } from '../../support/students/motion.js';
import { refineProgram } from '../../support/students/refine.js';
import { splatProgram } from '../../support/students/splat.js';
import { asPfm, asPpm, traceProgram } from '../../support/students/trace.js';

const MINE = fixturePath('../../demo/data/mine');
const bytesOf = (name) => readFileSync(`${MINE}/${name}`);
const sourceFor = (...names) => sourceOf(...names.map((name) => ({ name, bytes: bytesOf(name) })));

const CONDITIONS = {
  compareSize: '400x400',
  pixelError: 1,
  criteria: 'frustum orientation error',
  exaggeration: 1,
  t: 0.5,
};

const ring = (await readMesh(sourceFor('ring.obj'))).mesh;
const stone = await readMesh(sourceFor('stone.mmf'));
const { grid } = await readGrid(sourceFor('hills.asc'));
const shapes = [PRIMITIVES.block(), PRIMITIVES.cone()];
const MODELS = {
  radiosity: (await readRoom(sourceFor('room.obj', 'room.mtl'))).scene,
  splat: ring,
  refine: finish(buildVertexHierarchy(stone.mesh, stone.contractions, 'stone')),
  trace: { grid, scene: finish(buildScene()), settings: { ...HILLS_VIEW, traversal: 'grid', pixelError: 1 } },
  morph: shapes.map((mesh) => finish(makeSolid('shape', mesh))),
  motion: { keys: screwPoses(), up: 'y' },
};

function compare(kind, name, content, { model = MODELS[kind], ...conditions } = {}) {
  const camera = kind === 'trace' ? HILLS_VIEW : STONE_VIEW;
  const files = [{ name, blob: new Blob([content]) }];
  return new CompareService().compare(
    kind,
    model,
    { ...CONDITIONS, ...conditions },
    files,
    async () => {},
    async () => camera,
  );
}

const codesOf = (comparer) => comparer.summary().verdict.findings.map(({ code }) => code);

/** Each finding that names a place opens an inspection there, with something on both sides. */
function expectFindingsToOpen(comparer) {
  const { verdict, box } = comparer.summary();
  expect(verdict.ok).toBe(false);
  expect([...box.min, ...box.max].every(Number.isFinite)).toBe(true);
  expect(Object.keys(comparer.show().drawings)).toEqual(['yours', 'ours', 'difference']);
  for (const { code, where } of verdict.findings.filter(({ where }) => Object.keys(where).length > 0)) {
    const { rows } = comparer.show(where).inspection;
    expect(
      rows.filter(({ yours, ours }) => yours.length > 0 && ours.length > 0),
      code,
    ).toEqual(rows);
    expect(rows.length, code).toBeGreaterThan(0);
  }
}

describe('the files of the site', () => {
  const FILES = {
    'form-factors.txt': ['radiosity', 'side-without-z'],
    'radiosity.txt': ['radiosity', 'side-without-z'],
    'tree.txt': ['splat', 'centers-only'],
    'refined.obj': ['refine', 'reversed-orientation'],
    'hills.png': ['trace', 'half-cell'],
    'morph.obj': ['morph', 'missing-family'],
    'poses.txt': ['motion', 'long-way'],
  };

  it.each(readdirSync(MINE).filter((name) => name.includes('-fixed')))(
    '%s passes, and did not before',
    async (mended) => {
      const name = mended.replace('-fixed', '');
      const [kind, code] = FILES[name];
      const wrong = await compare(kind, name, bytesOf(name), { hemicube: 32 });
      expect(codesOf(wrong)[0]).toBe(code);
      expectFindingsToOpen(wrong);
      expect(codesOf(await compare(kind, mended, bytesOf(mended), { hemicube: 32 }))).toEqual([]);
    },
  );
});

it('draws the cone of a small node as long as that of the root', async () => {
  const comparer = await compare('splat', 'tree.txt', '-1 0 0 0 9 0 0 1 0.5\n0 1 0 0 0.01 0 0 1 0.2\n');
  const [ofRoot, ofLeaf] = [0, 1].map((node) => {
    const [apex, onRim] = comparer.show({ node }).drawings.yours.paths.at(-1).points;
    return Math.hypot(...apex.map((value, axis) => value - onRim[axis]));
  });
  expect(ofRoot).toBeGreaterThan(0);
  expect(ofLeaf).toBeCloseTo(ofRoot, 9);
});

describe('every finding can be opened', () => {
  it.each(['drops median', 'shares median', 'stops early', 'axes', 'clockwise', 'diameter'])(
    'in a tree with the mistake "%s"',
    async (bug) => expectFindingsToOpen(await compare('splat', 'tree.txt', splatProgram(ring, { bug }))),
  );

  it.each([
    ['parents in a circle', '-1 0 0 0 1\n2 1 0 0 1\n1 0 1 0 1\n0 1 1 0 1\n0 1 1 1 1\n'],
    ['a parent that is not there', '-1 0 0 0 1\n0 1 0 0 1\n0 0 1 0 1\n99 1 1 0 1\n'],
    ['no root', '1 0 0 0 1\n2 1 0 0 1\n0 0 1 0 1\n'],
    ['a centre that is not a number', '-1 nan nan nan 1\n0 1 0 0 1\n0 0 1 0 nan\n'],
  ])('in a tree with %s', async (_, text) => expectFindingsToOpen(await compare('splat', 'tree.txt', text)));

  it.each(['one face', 'stale corner', 'midpoint', 'second flipped', 'no focal length'])(
    'in a mesh with the mistake "%s"',
    async (bug) => {
      const text = refineProgram(bytesOf('stone.mmf').toString(), STONE_VIEW, 1, { bug });
      expectFindingsToOpen(await compare('refine', 'mine.obj', text));
    },
  );

  it.each(['twice', 'clockwise', 'half', 'minima', 'backwards'])(
    'in a morph with the mistake "%s"',
    async (bug) =>
      expectFindingsToOpen(
        await compare('morph', 'mine.obj', morphProgram(...shapes, 0.3, { bug }), { t: 0.3 }),
      ),
  );

  it('in poses that are not numbers', async () => {
    const text = motionProgram(screwPoses()).replace(/\n\S+/g, '\nnan');
    expectFindingsToOpen(await compare('motion', 'poses.txt', text));
  });
});

describe('what a file holds', () => {
  // The form factors are the closed forms from the two centres.
  const atRightAngle = (text, more?) =>
    compare('radiosity', 'mine.txt', text, { model: roomPreset('right-angle'), hemicube: 32, ...more });
  const firstRowAt = (comparer, where) => comparer.show(where).inspection.rows[0];

  it.each([
    ['a matrix', '0 0.0711\n0.1077 0'],
    ['a matrix with numbered rows', '1 0 0.0711\n2 0.1077 0'],
    ['rows of i j F', '0 1 0.0711\n1 0 0.1077'],
  ])('is form factors for %s, even in a scene of two patches', async (_, text) => {
    const { name, yours, ours } = firstRowAt(await atRightAngle(text), { patch: 0, receiver: 1 });
    expect(name).toMatch(/^form factor/);
    expect(yours[0]).toBeCloseTo(0.0711, 6);
    expect(ours[0]).toBeCloseTo(0.0711, 3);
  });

  it('is radiosities for rows of three colours', async () => {
    const row = firstRowAt(await atRightAngle('3.1416 1.5708 0.15708\n0.12 0.06 0.006'), { patch: 1 });
    expect(row).toMatchObject({ name: 'radiosity', yours: [0.12, 0.06, 0.006] });
  });

  it('is what the page says, where the rows read either way', async () => {
    const text = '1 2 0.0711\n2 1 0.1077';
    expect(firstRowAt(await atRightAngle(text), { patch: 0 }).name).toBe('sum of form factors');
    expect(firstRowAt(await atRightAngle(text, { compareAs: 'radiosity' }), { patch: 0 }).name).toBe(
      'radiosity',
    );
  });

  it('is refused with both readings where neither fits', async () => {
    await expect(compare('radiosity', 'mine.txt', '0.1 0.2 0.3\n0.1 0.2 0.3 0.4 0.5\n')).rejects.toThrow(
      /^As form factors, mine\.txt.* As radiosities, mine\.txt, line 2/,
    );
  });

  const view = { ...HILLS_VIEW, width: 64, height: 48 };

  it('is depths for a grey picture of floats, which are shown in metres', async () => {
    const depths = traceProgram(grid, view, { depth: 'ray' });
    const comparer = await compare('trace', 'mine.pfm', asPfm(depths));
    const { yours, ours } = firstRowAt(comparer, { pixel: [32, 24] });
    expect(codesOf(comparer)).toEqual([]);
    for (const [depth] of [yours, ours]) expect(depth).toBeCloseTo(depths.values[24 * 64 + 32][0], 1);
  });

  it.each([
    ['depths', { depth: 'ray' }, ([depth]) => (depth < Infinity ? 1 - (depth - 1200) / 1400 : 0)],
    ['a shaded image', {}, ([, green]) => green],
  ])('is %s for grey bytes, if they pass as that', async (reading, options, grayOf) => {
    const { values, ...size } = traceProgram(grid, view, options);
    const gray = asPpm({ ...size, values: values.map((value) => [0, 1, 2].map(() => grayOf(value))) });
    const { verdict } = (await compare('trace', 'mine.ppm', gray)).summary();
    expect(verdict.findings).toEqual([]);
    expect(verdict.assumptions[0]).toContain(`read as ${reading}`);
  });
});

describe('clicks on a sphere tree', () => {
  it.each([
    ['a mesh', ring],
    ['a cloud', { ...ring, triangles: new Uint32Array() }],
  ])('go down a level at a time to the leaf under the pointer, on %s', async (_, model) => {
    const rows = bytesOf('tree.txt')
      .toString()
      .trim()
      .split('\n')
      .map((line) => line.split(' ').map(Number));
    const comparer = await compare('splat', 'tree.txt', bytesOf('tree.txt'), { model });
    // Straight at the ring's outermost vertex, from a little above its plane.
    const ray = {
      origin: [4.36, 0.4, 0.1],
      direction: [-3, -0.4, -0.1].map((value) => value / Math.hypot(3, 0.4, 0.1)),
    };
    let where = comparer.pick(ray, 'yours');
    for (let next; (next = comparer.pick(ray, 'yours', where)).node !== where.node; where = next)
      expect(rows[next.node][0]).toBe(where.node);
    expect(rows[where.node].slice(1, 4)).toEqual([1.36, 0, 0]);
  });
});
