import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeObj } from '../../src/core/formats/mesh/write/mesh-writers.js';
import { PRIMITIVES } from '../../src/core/geometry/shapes/primitives.js';
import { writePoses } from '../../src/core/motion/files/pose-file.js';
import { poseFromAngles } from '../../src/core/motion/pose.js';
import { cgfigs, cgfigsError, cgfigsJson, scratch } from '../support/cli.js';
import { mmfText } from '../support/mmf-text.js';
import { morphProgram } from '../support/students/morph.js';
import { motionProgram } from '../support/students/motion.js';
import { formFactors, mtlText, objText, rowsText, sheet } from '../support/students/radiosity.js';
import { refineProgram } from '../support/students/refine.js';
import { splatProgram } from '../support/students/splat.js';
import { asTextPpm, traceProgram } from '../support/students/trace.js';

function saved(name, content) {
  writeFileSync(join(scratch, name), typeof content === 'string' ? content : [...content].join(''));
  return name;
}

const [ball, block] = [PRIMITIVES.sphere(), PRIMITIVES.block()];
const mmf = mmfText(ball);
const view = { eye: [0, 1, 3], target: [0, 0.5, 0], up: [0, 1, 0], fov: 40, width: 160, height: 120 };
const heights = Array.from({ length: 81 }, (_, at) => Math.round(12 * Math.sin(at % 9) + at / 9));
const hills = { columns: 9, rows: 9, cellSize: [10, 10], heights };
const asc = `ncols 9\nnrows 9\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\n${heights.join(' ')}\n`;
const terrainView = {
  eye: [-20, -110, 90],
  target: [0, 0, 0],
  fov: 40,
  sun: [250, 20],
  width: 80,
  height: 60,
};
const keys = [poseFromAngles([1, 0, 0], [0, 0, 0]), poseFromAngles([0, 1, 2], [20, 0, 90])];

const squares = [
  ...sheet([0, 0, 0], [1, 0, 0], [0, 1, 0], 'lamp'),
  ...sheet([0, 0, 0], [0, 1, 0], [0, 0, 1], 'white'),
];
saved('room.mtl', mtlText);

describe.each([
  [
    'radiosity',
    [saved('room.obj', objText(squares)), '--hemicube', '4', '--form-factors'],
    (bug) => rowsText(formFactors(squares, { n: 4, bug })),
    'no z',
    'side-without-z',
  ],
  [
    'splat',
    [saved('ball.obj', writeObj(ball)), '--tree'],
    (bug) => splatProgram(ball, { bug }),
    'centres',
    'centers-only',
  ],
  [
    'refine',
    [
      saved('ball.mmf', mmf),
      '--camera',
      '0 1 3 0 0.5 0 40',
      '--size',
      '160x120',
      '--pixel-error',
      '9',
      '--criteria',
      'orientation, error',
      '--mesh',
    ],
    (bug) => refineProgram(mmf, view, 9, { bug, frustum: false }),
    'one face',
    'missing-faces',
  ],
  [
    'trace',
    [saved('hills.asc', asc), '--camera', '-20 -110 90 0 0 0 40', '--sun', '250 20', '--image'],
    (bug) => asTextPpm(traceProgram(hills, terrainView, { bug })).toString(),
    'no shadows',
    'no-shadows',
  ],
  [
    'morph',
    ['sphere', 'block', '--t', '0.25', '--mesh'],
    (bug) => morphProgram(ball, block, 0.25, { bug }),
    'no edges',
    'missing-family',
  ],
  [
    'motion',
    [saved('keys.json', writePoses(keys)), '--poses'],
    (bug) => motionProgram(keys, { bug }),
    'long way',
    'long-way',
  ],
])('cgfigs check %s', (kind, args, program, bug, code) => {
  it('exits with 0 for a right result', () => {
    expect(cgfigsJson('check', kind, ...args, saved('right', program('')))).toMatchObject({
      ok: true,
      findings: [],
    });
  });

  it('exits with 2 for a wrong one, and says what and where', () => {
    const { status, stdout } = cgfigs('check', kind, ...args, saved('wrong', program(bug)));
    expect(status).toBe(2);
    expect(stdout).toMatch(new RegExp(`^The result is wrong.\\n\\n1\\. .+ \\[${code}\\]\\n   Look at `));
  });

  it('exits with 1 for a file that is no result, or a missing option', () => {
    expect(cgfigsError('check', kind, ...args, saved('junk', 'Segmentation fault\n'))).toContain('junk');
    expect(cgfigsError('check', kind, ...args.slice(0, -1))).toContain(args.at(-1));
  });
});

it('gives the same finding as JSON as in words, which every kind of check prints alike', () => {
  const poses = saved('wrong', motionProgram(keys, { bug: 'long way' }));
  const command = ['check', 'motion', 'keys.json', '--poses', poses];
  const [words, json] = [cgfigs(...command), cgfigs(...command, '--json')];
  const { ok, findings } = JSON.parse(json.stdout);
  expect([json.status, ok, findings[0].code]).toEqual([2, false, 'long-way']);
  expect(words.stdout).toContain(`1. ${findings[0].message} [long-way]`);
});
