import { describe, expect, it } from 'vitest';
import { readPrintedMesh } from '../../../src/core/checking/printed-mesh.js';
import { readPrintedRows } from '../../../src/core/checking/printed-rows.js';
import { sourceOf } from '../../../src/core/formats/source.js';
import { readSampledPoses } from '../../../src/core/motion/check/sampled-poses.js';
import { readPoses } from '../../../src/core/motion/files/pose-file.js';
import { readFormFactors, readRadiosityRows } from '../../../src/core/radiosity/check/printed-results.js';
import { readNodeList } from '../../../src/core/splat/check/node-list.js';
import { textFile } from '../../support/students/vectors.js';

const layout = { widths: [4], headers: [['id', 'x', 'y', 'z']], description: 'four numbers' };
const read = (text) => readPrintedRows(textFile('out.txt', text), layout);

it.each([
  ['spaces', '0 0.5 -1e-3 2\n1 0.25 0 3\n'],
  ['commas under a header', 'id,x,y,z\r\n0,0.5,-1e-3,2\r\n1,0.25,0,3\r\n'],
  ['a count first', '2\n0\t0.5\t-0.001\t2\n1\t0.25\t0\t3'],
  ['a size first, and a remark last', '2 4\n0 .5 -1E-03 2.\n1 .25 0 3\nDone in 0.2 s\n'],
  ['decimal commas', '0;0,5;-0,001;2\n1;0,25;0;3\n'],
  ['decimal commas between spaces', '0 0,5 -0,001 2\n1 0,25 0 3\n'],
  ['labels and brackets', 'Results for 2 patches\npatch 0: (0.5, -0.001, 2)\npatch 1: (0.25, 0, 3) # last\n'],
  ['a NumPy array', '[[ 0.  0.5 -0.001  2. ]\n [ 1.  0.25  0.  3. ]]'],
  ['a NumPy array that wraps its rows', 'array([[ 0.,  0.5,\n  -0.001,  2. ],\n [ 1.,  0.25,\n  0.,  3. ]])'],
  ['JSON on one line', '[[0,0.5,-0.001,2],[1,0.25,0,3]]'],
  [
    'JSON objects',
    JSON.stringify(
      [
        { id: 0, at: [0.5, -0.001, 2] },
        { id: 1, at: [0.25, 0, 3] },
      ],
      null,
      1,
    ),
  ],
  ['a list on each line', '[[0], [0.5, -0.001, 2]]\n[[1], [0.25, 0, 3]]'],
  ['sums beside and below', '0 0.5 -0.001 2  sum=2.499\n1 0.25 0 3  sum=4.25\nTotal 1 0.75 -0.001 5'],
  ['a number sign', 'Patch #0: 0.5 -0.001 2\nPatch #1: 0.25 0 3'],
  ['named columns in another order, among others', 'z,depth,id,x,y\n2,7,0,0.5,-0.001\n,,,,\n3,8,1,0.25,0'],
  ['a header over rows that do not line up with it', 'id x y z\nPatch 0: (0.5, -0.001, 2)\n1 (0.25, 0, 3)'],
  ['tuples in quoted cells', '0,"(0.5, -0.001, 2)"\n1,"(0.25, 0, 3)"'],
  ['decimal commas and commas, under a version', 'Solver 1.2\n0, 0,5, -0,001, 2\n1, 0,25, 0, 3'],
])('reads rows printed with %s', (_, text) => {
  expect(read(text).rows.map(({ numbers }) => numbers)).toEqual([
    [0, 0.5, -0.001, 2],
    [1, 0.25, 0, 3],
  ]);
});

describe('names of columns', () => {
  const POSE = 't Ox Oy Oz Ux Uy Uz Vx Vy Vz Wx Wy Wz';
  const poseRows = [0, 1, 2].map((at) => [at / 2, at, 2.5, 3, 0.6, 0.8, 0, -0.8, 0.6, 0, 0, 0, 1]);
  const vectorsOf = ({ O, U, V, W }) => [O, U, V, W];
  // prettier-ignore
  const TABLES = [
    ['poses', POSE, poseRows, (file) => readSampledPoses(file).poses.map(vectorsOf)],
    ['keys', POSE, poseRows, readPoses],
    ['nodes', 'id parent x y z radius', [[0, -1, 1, 2, 3, 9], [1, 0, 4, 5, 6, 2], [2, 0, 7, 8, 9, 1]],
      (file) => readNodeList(file).nodes.map(({ parent, center, radius }) => [parent, center, radius])],
    ['colours', 'patch r g b', [[0, 0.1, 0.2, 0.3], [1, 0.4, 0.5, 0.6]], (file) => readRadiosityRows(file, 2).colors],
    ['form factors', 'area i j f', [[2, 0, 1, 0.25], [3, 1, 4, 0.5]], (file) => readFormFactors(file, 5).matrix],
  ];
  const STYLES = {
    CSV: ([names, ...rows]) => [names, ...rows].join('\n'),
    spaces: (rows) => rows.map((row) => row.join(' ')).join('\n'),
    comment: ([names, ...rows]) => `# ${names.join(' ')}\n${rows.join('\n')}`,
    JSON: ([names, ...rows]) =>
      JSON.stringify(rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])))),
  };

  describe.each(TABLES)('of %s', (kind, header, rows, reader) => {
    const names = header.split(' ');
    const readAs = (style, change) =>
      reader(textFile('out.txt', STYLES[style]([names, ...rows].map(change))));
    // Keys are no JSON list, and a comment is a header only if all its words are names.
    const styles = Object.keys(STYLES).filter(
      (style) => !['keys JSON', 'form factors comment'].includes(`${kind} ${style}`),
    );

    it.each(styles)('are believed in any order, in %s', (style) => {
      const plain = reader(textFile('out.txt', rows.map((row) => row.slice(1)).join('\n')));
      expect(readAs(style, (row) => row.toReversed())).toEqual(plain);
    });

    it.each(styles)('are refused by the one that is missing, in %s', (style) => {
      for (let at = 1; at < names.length; at++)
        expect(() => readAs(style, (row) => row.toSpliced(at, 1))).toThrow(
          `no column is named ${names[at]}.`,
        );
    });
  });

  const poses = (text) => readSampledPoses(textFile('out.txt', text)).poses.map(vectorsOf);
  const colors = (text) => readRadiosityRows(textFile('out.txt', text), 2).colors.flat();

  it('are refused over rows that lack a number', () => {
    expect(() => poses([POSE.split(' '), ...poseRows.map((row) => row.toSpliced(4, 1))].join('\n'))).toThrow(
      'line 2: it has 12 numbers, where the header names 13 columns.',
    );
  });

  it.each([
    'patch,B1,B2,B3\n0,1,2,3\n1,4,5,6',
    'r,g,b\n0,1,2,3\n1,4,5,6',
    'Radiosities r g b\n1 2 3\n4 5 6',
    '# r g b values\n0 1 2 3\n1 4 5 6',
    'patch,x,y,z,area,b,g,r\n0,9,9,9,9,3,2,1\n1,9,9,9,9,6,5,4',
    'patch b g r\nPatch 0: (3,2,1)\nPatch 1: (6,5,4)\nTotal: 9,7,5',
  ])('may be other words, too few, too many, or a title: %j', (text) =>
    expect(colors(text)).toEqual([1, 2, 3, 4, 5, 6]),
  );

  it('are refused where another quantity stands in the place of one', () =>
    expect(() => colors('r,g,area\n1,2,3\n4,5,6')).toThrow('line 2: no column is named b.'));

  it.each([
    ['poses', 'x y z Ux Uy Uz Vx Vy Vz Wx Wy Wz'],
    ['poses', 'Ox Oy Oz Ux Uy Uz Vx Vy Vz Nx Ny Nz'],
    ['keys', 'x y z Ux Uy Uz Vx Vy Vz Wx Wy Wz'],
    ['nodes', 'p x y z r'],
    ['nodes', 'parent cx cy cz sphere_radius'],
    ['colours', 'r v b'],
    ['form factors', 'from to factor'],
    ['form factors', 'shooter receiver F'],
    ['form factors', 'i j F(i,j)'],
  ])('of %s may be a program’s own, if the known ones are in their places: %s', (kind, header) => {
    const [, , table, reader] = TABLES.find(([name]) => name === kind);
    const [names, rows] = [header.split(' '), table.map((row) => row.slice(1))];
    const texts = [STYLES.spaces([names, ...rows])];
    if (kind !== 'keys')
      texts.push(STYLES.spaces(rows.map((row) => row.map((value, at) => `${names[at]}=${value}`))));
    for (const text of texts)
      expect(reader(textFile('out.txt', text))).toEqual(reader(textFile('out.txt', rows.join('\n'))));
  });

  it.each(['', '# '])('may head each vector of a pose, after %j', (mark) => {
    const lines = poseRows.flatMap((row) =>
      [...'OUVW'].map((v, at) => `${mark}${v}x ${v}y ${v}z\n${row.slice(3 * at + 1, 3 * at + 4).join(' ')}`),
    );
    const plain = poseRows.map((row) => row.slice(1)).join('\n');
    for (const [, , , reader] of TABLES.slice(0, 2))
      expect(reader(textFile('out.txt', lines.join('\n')))).toEqual(reader(textFile('out.txt', plain)));
  });

  it('of a matrix are not taken for i j F', () => {
    const { matrix } = readFormFactors(textFile('F.txt', 'i,F0,F1\n0,0,0.25\n1,0.5,0'), 2);
    expect([...matrix]).toEqual([0, 0.25, 0.5, 0]);
  });

  it.each([' ', '\n'])('may be labels on the vectors of a pose, with %j between', (gap) => {
    const text = poseRows.map((row) =>
      [1, 2, 3, 0].map((at) => `${'OUVW'[at]} = (${row.slice(1).slice(3 * at, 3 * at + 3)})`).join(gap),
    );
    expect(poses(text.join('\n'))).toEqual(poses(poseRows.join('\n')));
  });
});

it('keeps failed numbers, however they are printed', () => {
  expect(read('None null #DIV/0! 1e999').rows[0].numbers).toEqual([NaN, NaN, NaN, NaN]);
  expect(read('-nan(ind) 1.#INF00 NaN Infinity').rows[0].numbers).toEqual([NaN, NaN, NaN, NaN]);
});

it('names the line that is short or holds a stray word', () => {
  expect(() => read('1 2 3 4\n1 2.5 3')).toThrow(
    'out.txt, line 2: it has 3 numbers. Each row should be four numbers.',
  );
  expect(() => read('1 2 3 4\n1 2 x3 4')).toThrow('line 2: it has 3 numbers and "x3"');
  expect(() => read('row 1 2 3 4\nrow 1 2 3')).toThrow('line 2');
  expect(() => read('Run 7\nrow 1.5 2 3\nrow 1.5 2 3')).toThrow('line 2: it has 3 numbers');
  expect(() => read('0,0.5,"1,250",2')).toThrow('line 1: the comma in "1,250" could mark');
  expect(() => read('id,x,y,z\n0,1,2,(3.5)')).toThrow('line 2: it has 3 numbers and "(3.5)"');
  expect(() => read('nothing here')).toThrow('no rows of numbers');
});

it('allows for fewer than six decimals only where every number has so few', () => {
  expect(read('0.125 0.250 1.000 0.000').rounding(0)).toBe(5e-4);
  expect(read('0.125 0.25 1 0').rounding(0)).toBe(5e-7);
});

it('reads an OBJ whose vertices are numbered from 0 as one numbered from 1', async () => {
  const vertices = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n';
  for (const faces of ['f 1 2 3\nf 4 2 1 # 0 is not used', 'f 0 1 2\nf 3 1 0']) {
    const { triangles } = await readPrintedMesh(sourceOf(textFile('mine.obj', vertices + faces)));
    expect([...triangles]).toEqual([0, 1, 2, 3, 1, 0]);
  }
});
