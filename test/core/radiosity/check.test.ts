import { describe, expect, it } from 'vitest';
import { readMesh } from '../../../src/core/formats/read-mesh.js';
import { sourceOf } from '../../../src/core/formats/source.js';
import { checkFormFactors } from '../../../src/core/radiosity/check/check-form-factors.js';
import { checkRadiosity } from '../../../src/core/radiosity/check/check-radiosity.js';
import { checkRadiosityFile } from '../../../src/core/radiosity/check/check-room.js';
import { radiositiesInMesh } from '../../../src/core/radiosity/check/colored-mesh.js';
import { FacePatches } from '../../../src/core/radiosity/check/face-patches.js';
import { withRowSums } from '../../../src/core/radiosity/check/matrix.js';
import { plainRoom } from '../../../src/core/radiosity/check/plain-room.js';
import { readFormFactors, readRadiosityRows } from '../../../src/core/radiosity/check/printed-results.js';
import { quickRadiosity } from '../../../src/core/radiosity/check/quick-radiosity.js';
import { readRoom } from '../../../src/core/radiosity/files/read-room.js';
import { seededRandom } from '../../../src/core/random.js';
import {
  boxScene,
  formFactors,
  mtlText,
  objText,
  plyText,
  radiosities,
  rowsText,
  sheet,
} from '../../support/students/radiosity.js';
import { f, g, textFile } from '../../support/students/vectors.js';

async function roomOf(quads, materials = mtlText) {
  const { scene } = await readRoom(
    sourceOf(textFile('room.obj', objText(quads)), textFile('room.mtl', materials)),
  );
  return { quads, scene, patches: new FacePatches(scene) };
}

const closed = await roomOf(boxScene());
const open = await roomOf(
  boxScene({ cuts: 4, isOpen: true, size: 275 }).map((quad) =>
    quad.material === 'lamp' ? { ...quad, Kd: [0.3, 0.3, 0.3] } : quad,
  ),
  mtlText.replace('Kd 0 0 0', 'Kd 0.3 0.3 0.3'),
);
const corner = await roomOf([
  ...sheet([0, 0, 0], [1, 0, 0], [0, 1, 0], 'lamp'),
  ...sheet([0, 0, 0], [0, 1, 0], [0, 0, 1], 'white'),
]);
const ROOMS = { closed, open, corner };

const codesOf = ({ findings }) => findings.map(({ code }) => code);
const checkText = ({ patches }, text, n) =>
  checkFormFactors(patches, readFormFactors(textFile('F.txt', text), patches.list.length), n);
const checkMatrix = (room, options) => checkText(room, rowsText(formFactors(room.quads, options)), options.n);

describe('form factors', () => {
  it.each([
    ['closed', { n: 4 }, 'centre'],
    ['closed', { n: 4, turn: 0.4, normalize: true }, 'normalised'],
    ['closed', { n: 40, turn: 0.3 }, 'centre'],
    ['closed', { n: 12, points: 4 }, 'whole area'],
    ['open', { n: 10, turn: 0.8, culls: true }, ''],
    ['open', { n: 20, normalize: true }, 'normalised'],
    ['corner', { n: 4, turn: 0.2 }, ''],
    ['corner', { n: 60, points: 6 }, 'whole area'],
  ])('of a right program pass in the %s room with %o', (room, options, assumed) => {
    const { findings, assumptions } = checkMatrix(ROOMS[room], options);
    expect(findings).toEqual([]);
    expect(assumptions.join()).toContain(assumed);
  });

  it('pass in a room of a thousand patches, where thin ones lie along rows of cells', async () => {
    const room = await roomOf(boxScene({ cuts: 13 }));
    const matrix = plainRoom(room.scene, 20).formFactors;
    const printed = { matrix, firstNumber: 0, rounding: () => 5e-7, lineOf: () => 1 };
    expect(checkFormFactors(room.patches, printed, 20).findings).toEqual([]);
  });

  it('are checked for a hemicube with an odd number of cells too', () => {
    expect(checkText(corner, '0 0.200044\n0.200044 0', 101).ok).toBe(true);
    expect(codesOf(checkText(corner, '0 0.6285\n0.6285 0', 101))[0]).toBe('missing-pi');
  });

  it('agree with the closed form for two unit squares at a right angle', () => {
    expect(checkText(corner, '0 0.200044\n0.200044 0', 400).ok).toBe(true);
    expect(codesOf(checkText(corner, '0 0.22\n0.22 0', 400))).toContain('value');
  });

  it('are the same as a matrix, a numbered table and triples from 0 or 1', () => {
    const matrix = formFactors(closed.quads, { n: 6 });
    const triples = (base) =>
      matrix.flatMap((row, i) =>
        row.flatMap((value, j) => (value ? `F[${i + base}][${j + base}] = ${g(value)}` : [])),
      );
    const table = `,${[...matrix.keys()]}\n${matrix.map((row, i) => [i, ...row.map(g)]).join('\n')}`;
    const read = (text) => readFormFactors(textFile('F.txt', text), matrix.length).matrix;
    const shuffled = matrix.map((row, i) => `patch ${i + 1}: ${row.map(g).join(' ')} sum=1.0`).reverse();
    for (const text of [
      table,
      shuffled.join('\n'),
      triples(0).join('\n'),
      [matrix.length, ...triples(1)].join('\r\n'),
    ]) {
      expect(read(text)).toEqual(read(rowsText(matrix)));
    }
    expect(() => read(rowsText(matrix.slice(1)))).toThrow(`where the scene has ${matrix.length} faces`);
  });

  it.each([
    ['no z', 'side-without-z'],
    ['no pi', 'missing-pi'],
    ['transposed', 'transposed'],
    ['no depth', 'no-occlusion'],
    ['top only', 'missing-sides'],
    ['not squared', 'missing-square'],
    ['counts cells', 'equal-weights'],
    ['not cleared', 'row-not-cleared'],
  ])('with the mistake %s are named %s', (bug, code) => {
    expect(codesOf(checkMatrix(closed, { n: 8, bug }))[0]).toBe(code);
    expect(codesOf(checkMatrix(open, { n: 24, turn: 0.5, bug }))[0]).toBe(code);
  });

  it.each([
    ['three sides', ['row-sum', 'value']],
    ['long normal', ['row-sum', 'value']],
    ['shifted', ['visibility', 'value']],
  ])('with the mistake %s, which has no name, are given no cause', (bug, codes) => {
    expect(codesOf(checkMatrix(closed, { n: 16, bug }))).toEqual(codes);
  });

  it('that are a quarter of their size, or in which a patch sees itself, are named', () => {
    const matrix = formFactors(closed.quads, { n: 8 });
    const codeOf = (change) =>
      codesOf(
        checkText(closed, rowsText(matrix.map((row, i) => row.map((value, j) => change(value, i === j)))), 8),
      )[0];
    expect(codeOf((value) => value / 4)).toBe('cell-area');
    expect(codeOf((value, isOwn) => (isOwn ? 0.1 : value))).toBe('back-faces');
  });

  it('show the missing z through normalising, and on two squares', () => {
    expect(codesOf(checkMatrix(closed, { n: 16, turn: 0.5, normalize: true, bug: 'no z' }))).toEqual([
      'side-without-z',
    ]);
    expect(codesOf(checkMatrix(corner, { n: 4, bug: 'no z' }))[0]).toBe('side-without-z');
  });
});

describe('radiosities', () => {
  const solved = (room, options) => radiosities(room.quads, formFactors(room.quads, options), options);
  const check = (room, options, text = rowsText(solved(room, options), f)) =>
    checkRadiosity(room.patches, readRadiosityRows(textFile('B.txt', text), room.quads.length), options.n);

  it.each([
    ['closed', { n: 8 }],
    ['closed', { n: 12, points: 3, turn: 0.3 }],
    ['open', { n: 30, turn: 0.6 }],
    ['open', { n: 16, normalize: true }],
    ['corner', { n: 20 }],
  ])('of a right program pass in the %s room with %o, as radiance', (room, options) => {
    expect(check(ROOMS[room], options)).toMatchObject({
      findings: [],
      assumptions: [expect.stringContaining('radiance'), expect.anything()],
    });
  });

  it('are refused if a channel is missing, and the patch’s number would pass for red', () => {
    expect(() => readRadiosityRows(textFile('B.txt', '0 0.5 0.5\n1 0.2 0.2\n2 0.1 0.1'), 3)).toThrow(
      'only two numbers',
    );
  });

  it('with red and blue exchanged are named', () => {
    const text = rowsText(solved(closed, { n: 16 }).map((color) => color.toReversed()));
    expect(codesOf(check(closed, { n: 16 }, text))).toEqual(['swapped-channels']);
  });

  it('pass as radiosity, and as a PLY with any exposure and gamma', async () => {
    const colors = solved(closed, { n: 16 });
    expect(
      check(
        closed,
        { n: 16 },
        rowsText(colors, (value) => g(Math.PI * value), ','),
      ),
    ).toMatchObject({ ok: true, assumptions: [expect.stringContaining('are radiosity'), expect.anything()] });
    const ply = (shade) => textFile('B.ply', plyText(closed.quads, colors, shade));
    expect(
      (
        await checkRadiosityFile(
          closed.scene,
          ply((value) => value),
          16,
        )
      ).findings,
    ).toEqual([]);
    const { mesh } = await readMesh(sourceOf(ply((value) => (1.7 * value) ** (1 / 2.2))));
    expect(
      checkRadiosity(closed.patches, radiositiesInMesh('B.ply', mesh, closed.patches), 16).findings,
    ).toEqual([]);
  });

  const rightMatrix = formFactors(open.quads, { n: 24 });

  it.each([
    ['no z', 'side-without-z'],
    ['no depth', 'no-occlusion'],
    ['no areas', 'area-ratio'],
    ['one bounce', 'direct-only'],
    ['dark lamps', 'missing-emission'],
    ['sender’s colour', 'sender-reflectance'],
    ['over pi', 'extra-pi'],
    ['few shots', 'unconverged'],
    ['clamped', 'clamped'],
    ['red for all', 'surface'],
    ['ambient', 'surface'],
  ])('with the mistake %s are named %s', (bug, code) => {
    const matrix = ['no z', 'no depth'].includes(bug) ? formFactors(open.quads, { n: 24, bug }) : rightMatrix;
    const text = rowsText(radiosities(open.quads, matrix, { bug }), f);
    expect(codesOf(check(open, { n: 24 }, text))[0]).toBe(code);
  });
});

it.each([0.3, 0.9, 0.99])(
  'extrapolated sweeps give E ÷ (1 − ρ) in a closed room that glows evenly, at ρ = %f',
  (rho) => {
    // Each of a ring of patches sees only the ten nearest, so light spreads slowly.
    const [count, random] = [60, seededRandom(3)];
    const near = (at) => (count + 5 + (at % count) - Math.floor(at / count)) % count <= 10;
    const shares = new Float32Array(count ** 2).map((_, at) => near(at) * random());
    const patches = new Array(count).fill({ reflectance: [rho, rho / 2, 0], emitted: [1, 2, 3] });
    const expected = [1 / (1 - rho), 2 / (1 - rho / 2), 3];
    const solved = quickRadiosity(patches, withRowSums(shares, new Array(count).fill(1)));
    const errors = solved.map((value, at) => Math.abs(value / expected[at % 3] - 1));
    // A last change of a thousandth leaves at most this. At ρ = 0.99, sweeps alone do not come so near.
    expect(Math.max(...errors)).toBeLessThan(1e-3 / (1 - rho));
  },
);
