import { describe, expect, it } from 'vitest';
import { PRIMITIVES, sphere, torus } from '../../../src/core/geometry/shapes/primitives.js';
import { checkSphereTree } from '../../../src/core/splat/check/check-tree.js';
import { listNodes, readNodeList } from '../../../src/core/splat/check/node-list.js';
import { buildHierarchy } from '../../../src/core/splat/hierarchy.js';
import { finish } from '../../../src/core/work.js';
import { splatProgram } from '../../support/students/splat.js';
import { f, textFile } from '../../support/students/vectors.js';

const moved = ({ positions, triangles }, move) => ({ positions: positions.map(move), triangles });
const CURVED = [sphere(8), moved(torus(40, 16), (value, at) => 0.1 * value * [1, 3, 0.5][at % 3])];
const MESHES = [
  ...CURVED,
  moved(PRIMITIVES.chair(), (value) => 500 * value + 1000),
  PRIMITIVES.tetrahedron(),
];

const check = (mesh, text) => checkSphereTree(mesh, readNodeList(textFile('tree.txt', text)));
const codesOf = (mesh, options) => check(mesh, splatProgram(mesh, options)).findings.map(({ code }) => code);

describe('a right program', () => {
  it.each([
    { split: 'median', fit: 'merge' },
    { split: 'mean', fit: 'mean', base: 1, print: f, separator: ',' },
    { split: 'oriented', fit: 'leaves', degrees: true, byArea: true },
    { split: 'cyclic', cones: false, base: 1 },
  ])('passes with %o', (options) => {
    for (const mesh of MESHES) expect(check(mesh, splatProgram(mesh, options)).findings).toEqual([]);
  });

  it('may number its rows, give a count and a header, and list children first', () => {
    const rows = splatProgram(CURVED[0])
      .trim()
      .split('\n')
      .map((row) => row.split(' '));
    const backwards = rows
      .toReversed()
      .map(([parent, ...rest], at) => [at + 1, parent < 0 ? -1 : rows.length - parent, ...rest].join(';'));
    const verdict = check(
      CURVED[0],
      [rows.length, 'id;parent;x;y;z;r;nx;ny;nz;angle', ...backwards].join('\r\n'),
    );
    expect(verdict).toMatchObject({ findings: [], assumptions: ['Nodes are numbered from 1.'] });
  });

  it('may call its nodes by any numbers, and the root’s parent None', () => {
    const rows = splatProgram(CURVED[0], { cones: false })
      .trim()
      .split('\n')
      .map((row) => row.split(' '));
    const idOf = (node) => 9000 - 3 * node;
    const named = rows.map(([parent, ...rest], at) => [
      idOf(at),
      parent < 0 ? 'None' : idOf(parent),
      ...rest,
    ]);
    const findingsOf = (list) => check(CURVED[0], list.map((row) => row.join(' ')).join('\n')).findings;
    expect(findingsOf(named)).toEqual([]);
    expect(findingsOf(rows.with(0, rows[0].with(0, 'None')))).toEqual([]);
    expect(findingsOf(named.with(5, named[5].with(1, 77)))).toMatchObject([
      { code: 'not-a-tree', message: expect.stringContaining('node 8985') },
    ]);
  });

  it.each(['axis', 'oriented'])('is what our own %s tree is', (partition) => {
    for (const mesh of MESHES) {
      expect(checkSphereTree(mesh, listNodes(finish(buildHierarchy(mesh, { partition })))).findings).toEqual(
        [],
      );
    }
  });
});

describe('a single mistake', () => {
  it.each([
    ['centres', 'centers-only'],
    ['drops median', 'vertex-without-leaf'],
    ['shares median', 'vertex-in-two-leaves'],
    ['stops early', 'leaf-off-vertex'],
    ['midway', 'midway-center'],
    ['diameter', 'diameters'],
    ['doubles', 'loose-sphere'],
    ['always x', 'loose-partition'],
    ['axes', 'axes-only'],
    ['clockwise', 'flipped-normals'],
    ['not unit', 'axis-not-unit'],
    ['full angle', 'loose-cone'],
  ])('%s is named %s', (bug, code) => {
    for (const mesh of CURVED) expect(codesOf(mesh, { bug })[0]).toBe(code);
  });

  it('of naming the row before as the parent is not blamed on the splits', () => {
    const rows = splatProgram(CURVED[1]).trim().split('\n');
    const [finding] = check(CURVED[1], rows.map((row, at) => row.replace(/\S+/, at - 1)).join('\n')).findings;
    expect(finding).toMatchObject({ code: 'too-deep', message: expect.stringContaining('no other child') });
  });

  it('in one cone is found at that row', () => {
    const rows = splatProgram(CURVED[0])
      .split('\n')
      .map((row) => row.split(' '));
    const withRow = (node, row) =>
      check(
        CURVED[0],
        rows
          .with(node, row)
          .map((own) => own.join(' '))
          .join('\n'),
      ).findings[0];
    expect(withRow(4, rows[4].with(8, 0.01))).toMatchObject({ code: 'cone-too-narrow', where: { node: 4 } });
    const leaf = rows.findIndex((row) => row[8] === '0');
    const [x, y, z] = rows[leaf].slice(5, 8);
    expect(withRow(leaf, rows[leaf].toSpliced(5, 3, -y, x, -z))).toMatchObject({
      code: 'wrong-normal',
      where: { node: leaf },
    });
  });

  it('in one row is found at that row', () => {
    const rows = splatProgram(CURVED[0], { cones: false, fit: 'leaves' }).split('\n');
    const withRow = (change) =>
      check(CURVED[0], rows.with(5, change(rows[5].split(' ')).join(' ')).join('\n')).findings;
    const where = { node: 5, line: 6 };
    expect(withRow((row) => row.with(4, 0.99 * row[4]))).toMatchObject([{ code: 'sphere-too-small', where }]);
    expect(withRow((row) => row.with(1, 'nan'))).toMatchObject([{ code: 'not-a-number', where }]);
    expect(withRow((row) => row.with(0, 6))).toMatchObject([{ code: 'not-a-tree', where }]);
  });
});
