import { describe, expect, it } from 'vitest';
import { checkMotion } from '../../../src/core/motion/check/check-motion.js';
import { readSampledPoses } from '../../../src/core/motion/check/sampled-poses.js';
import { poseFromAngles } from '../../../src/core/motion/pose.js';
import { seededRandom } from '../../../src/core/random.js';
import { motionProgram } from '../../support/students/motion.js';
import { f, g, textFile } from '../../support/students/vectors.js';

function randomKeys(seed, count, size) {
  const random = seededRandom(seed);
  const within = (range) => [0, 1, 2].map(() => range * (random() - 0.5));
  return Array.from({ length: count }, () => poseFromAngles(within(size), within(360)));
}

const SLIDE = [poseFromAngles([0, 0, 0], [10, 20, 30]), poseFromAngles([3, 1, 2], [10, 20, 30])];
const SCENES = [randomKeys(1, 2, 4), randomKeys(2, 4, 900), randomKeys(3, 9, 0.1)];
const check = (keys, text) => checkMotion(keys, readSampledPoses(textFile('poses.txt', text)));
const codesOf = (keys, options) => check(keys, motionProgram(keys, options)).findings.map(({ code }) => code);

describe('a right program', () => {
  const halfTurn = [poseFromAngles([1, 0, 0], [0, 0, 0]), poseFromAngles([-1, 0, 2], [0, 0, 180])];

  it.each([
    ['a row for each pose', {}],
    ['its t first, in CSV', { print: (pose, _, t) => [t, ...pose.flat()].map(f).join() }],
    [
      'four labelled lines a pose',
      {
        print: (pose, at) =>
          `Pose ${at + 1}\n${pose.map((v, n) => `${'OUVW'[n]} = (${v.map(g)})`).join('\n')}`,
      },
    ],
    ['both ends of each screw', { perScrew: true, count: 5 }],
  ])('passes with %s', (_, options) => {
    for (const keys of [...SCENES, SLIDE, halfTurn]) expect(codesOf(keys, options)).toEqual([]);
  });

  it('may go either way round a half turn, and may loop', () => {
    expect(codesOf(halfTurn, { bug: 'long way' })).toEqual([]);
    const looped = check(SCENES[1], motionProgram([...SCENES[1], SCENES[1][0]]));
    expect(looped).toMatchObject({ ok: true, assumptions: [expect.stringContaining('loops')] });
  });
});

describe('a single mistake', () => {
  it.each([
    ['long way', 'long-way'],
    ['straight', 'straight-line'],
    ['blend', 'blended-frames'],
    ['no slide', 'no-slide'],
    ['backwards', 'reversed-turn'],
    ['degrees', 'degrees'],
    ['world origin', 'axis-through-origin'],
    ['rows', 'transposed-frame'],
    ['short', 'stops-short'],
    ['half', 'half-angle'],
    ['slides back', 'reversed-slide'],
    ['long axis', 'not-rigid'],
    ['arc sine', 'arc-sine'],
    ['blends axes', 'blended-frames'],
    ['slow start', 'uneven-time'],
    ['midpoint', 'axis-position'],
    ['eased', 'angle'],
  ])('%s is named %s', (bug, code) => {
    for (const keys of SCENES) expect(codesOf(keys, { bug })[0]).toBe(code);
  });

  it('explains the NaN of two keys with one orientation, and gives its line', () => {
    const [finding] = check(SLIDE, `25\n${motionProgram(SLIDE, { bug: 'no special case' })}`).findings;
    expect(finding).toMatchObject({ code: 'not-a-number', where: { pose: 0, line: 2 } });
    expect(finding.message).toContain('same orientation');
  });
});
