import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { writeModelGlb } from '../../src/core/formats/mesh/write/model-glb.js';
import { cgfigs, cgfigsError, cgfigsJson, scratch } from '../support/cli.js';
import { COLORED_MODELS } from '../support/colored-models.js';
import { read } from '../support/mesh-samples.js';
import { fixturePath } from '../support/paths.js';
import { comparePictures, rayCast } from '../support/ray-cast.js';
import { lumpyBall, triples } from '../support/refine-samples.js';

const { positions, triangles } = lumpyBall(10);
const lines = [
  ...triples(positions).map((point) => `v ${point.join(' ')}`),
  ...triples(triangles).map((face) => `f ${face.map((vertex) => vertex + 1).join(' ')}`),
];
writeFileSync(join(scratch, 'ball.obj'), lines.join('\n'));
const counts = (result) =>
  Object.entries(result).map(([path, { splits, collapses, triangles }]) => [
    path,
    splits,
    collapses,
    triangles,
  ]);

function csvRows(name) {
  const lines = readFileSync(join(scratch, name), 'utf8').trim().split('\n');
  return lines.map((line) => line.split(','));
}
const lastRowOf = (rows) => Object.fromEntries(rows[0].map((name, at) => [name, rows.at(-1)[at]]));

it('simplifies to an MMF that refines as the mesh does at half the size and tolerance, and writes CSV', () => {
  const sizes = { vertices: 1002, triangles: 2000, contractions: 1000 };
  expect(cgfigsJson('simplify', 'ball.obj', '-o', 'ball.mmf')).toMatchObject({
    ...sizes,
    ms: { read: expect.any(Number), build: expect.any(Number) },
  });
  expect(cgfigsJson('info', 'ball.mmf')).toMatchObject(sizes);
  const large = cgfigsJson('refine', 'ball.mmf', '--pixel-error', '8');
  const small = cgfigsJson(...'refine ball.obj --pixel-error 4 --size 400x400 -o table.csv'.split(' '));
  expect(Object.keys(large)).toEqual(['spin', 'zoom', 'flip', 'rebuild']);
  expect(counts(small)).toEqual(counts(large));
  expect(large.spin.triangles).toBeLessThan(1000);
  const rows = csvRows('table.csv');
  expect(rows[0].slice(0, 5)).toEqual(['path', 'ms', 'splits', 'collapses', 'triangles']);
  expect(lastRowOf(rows)).toMatchObject({
    model: 'ball.obj',
    criteria: 'frustum orientation error',
    pixel_error: '4',
    triangle_budget: '',
    width: '400',
  });
  expect(rows.slice(1).map(([path, ...cells]) => [path, ...cells.slice(0, 4).map(Number)])).toEqual(
    Object.entries(small).map(([path, cost]) => [
      path,
      ...Object.values(cost).map((value) => expect.closeTo(value, 3)),
    ]),
  );
});

it('prints a table, for 800 × 800 and one pixel of error by default', () => {
  const { stdout } = cgfigs('refine', fixturePath('refine', 'octahedron.mmf'), '-o', 'usual.csv');
  expect(lastRowOf(csvRows('usual.csv'))).toMatchObject({ pixel_error: '1', width: '800', height: '800' });
  expect(stdout).toMatch(/^path +ms +splits +collapses +triangles\n(.*\n){3}rebuild +[\d.]+ +4.0 +0.0 +8\n$/);
});

it('names what is wrong with its input', () => {
  const text = readFileSync(fixturePath('refine', 'octahedron.mmf'), 'utf8');
  writeFileSync(join(scratch, 'dead.mmf'), text.replace('v% 2 4', 'v% 2 1'));
  writeFileSync(join(scratch, 'cloud.obj'), 'v 0 0 0\nv 1 0 0\n');
  expect(cgfigsError('refine', 'dead.mmf')).toContain('dead.mmf, line 18: vertex 1 is dead');
  expect(cgfigsError('simplify', 'cloud.obj')).toContain('cloud.obj has points but no faces');
  expect(cgfigsError('refine', 'ball.obj', '--pixel-error', '-1')).toContain('--pixel-error');
});

it.each([
  [['simplify'], /say with --faces/],
  [['simplify', '--faces', '100'], /ball.obj/],
  [['refine'], /must end in .csv/],
])('%s does not write over a model', (command, message) => {
  expect(cgfigsError(...command, 'ball.obj', '-o', 'ball.obj')).toMatch(message);
  expect(readFileSync(join(scratch, 'ball.obj'), 'utf8')).toBe(lines.join('\n'));
});

it.each([
  ['glb', 'textured ball', []],
  ['ply', 'painted cube', []],
  ['obj', 'leaf', [expect.stringContaining('A .glb keeps the textures')]],
  ['mmf', 'leaf', [expect.stringContaining('A .glb keeps the textures')]],
])('writes a smaller model as %s, from the %s', async (ending, name, warnings) => {
  const original = COLORED_MODELS[name]();
  writeFileSync(join(scratch, 'model.glb'), writeModelGlb(original));
  const result = cgfigsJson('simplify', 'model.glb', '--faces', '500', '-o', `small.${ending}`);
  const { mesh } = await read(`small.${ending}`, readFileSync(join(scratch, `small.${ending}`)));
  expect(result).toMatchObject({ triangles: mesh.triangles.length / 3, warnings });
  expect(result.triangles).toBeOneOf([499, 500]);
  if (warnings.length > 0) return expect(mesh.colors[1]).toBeGreaterThan(2 * mesh.colors[0]);
  const view = { eye: [2.8, 2.2, 4.6], target: [0, 0, 0], width: 80, height: 80 };
  const { overlap, colorError } = comparePictures(rayCast(original, view, 2), rayCast(mesh, view, 2));
  expect(overlap).toBeGreaterThan(0.98);
  expect(colorError).toBeLessThan(4);
});
