import { describe, expect, it } from 'vitest';
import { skewOf } from '../../../src/core/motion/check/differences.js';
import { readPoses, writePoses } from '../../../src/core/motion/files/pose-file.js';
import { poseAt } from '../../../src/core/motion/pose.js';
import { seededRandom } from '../../../src/core/random.js';
import { fuzz } from '../../support/fuzz.js';
import { poseGap, poseNumbers, randomPose } from '../../support/poses.js';
import { morphFixture } from '../../support/solids.js';

const read = (text) => readPoses({ name: 'poses.txt', bytes: new TextEncoder().encode(text) });
const json = (fields) => JSON.stringify({ format: 'cgfigs-poses', version: 1, ...fields });
const two = [poseAt([1.5, -2, 0.25]), { O: [0, 3.5, 1], U: [0.6, 0.8, 0], V: [-0.8, 0.6, 0], W: [0, 0, 1] }];
const rows = two.map(poseNumbers);
const table = (separator, cell = String) => rows.map((row) => row.map(cell).join(separator)).join('\n');
const withComma = (number) => String(number).replace('.', ',');

const expectRigid = (pose) => expect(skewOf(pose)).toBeLessThan(1e-13);

describe('a pose file', () => {
  it('reads back bit for bit, with its empty slots', () => {
    const random = seededRandom(1);
    const slots = [null, randomPose(random), randomPose(random), null, randomPose(random)];
    expect(read(writePoses(slots))).toEqual(slots);
    expect(JSON.parse(writePoses([...two, null]))).toEqual({
      format: 'cgfigs-poses',
      version: 1,
      poses: two,
    });
  });

  it('of version 1 still reads', () => {
    expect(readPoses(morphFixture('poses-v1.json'))).toEqual([two[0], null, two[1]]);
  });

  it.each([
    ['spaces', table(' ')],
    ['commas', table(',')],
    ['commas and spaces', table(', ')],
    ['tabs, CRLF and a byte-order mark', `\ufeff${table('\t').replace('\n', '\r\n')}\r\n`],
    ['semicolons and decimal commas', table(';', withComma)],
    ['spaces and decimal commas', table(' ', withComma)],
    ['quoted decimal commas', table(',', (number) => `"${withComma(number)}"`)],
    [
      'decimal commas, quoted only where needed',
      table(',', (number) => (Number.isInteger(number) ? number : `"${withComma(number)}"`)),
    ],
    ['column names', `Ox,Oy,Oz,Ux,Uy,Uz,Vx,Vy,Vz,Wx,Wy,Wz\n${table(',')}`],
    ['a title and comments', `Poses for project 3\n# O U V W\n${table(' ')} // the last`],
    [
      'named columns in another order, and one more',
      `note;Wx;Wy;Wz;Ox;Oy;Oz;Ux;Uy;Uz;Vx;Vy;Vz\n${rows.map((row) => ['"a; b"', ...row.slice(9), ...row.slice(0, 9)].join(';')).join('\n')}`,
    ],
    [
      'an index column without a name',
      `,Ox,Oy,Oz,Ux,Uy,Uz,Vx,Vy,Vz,Wx,Wy,Wz\n${rows.map((row, at) => [at, ...row]).join('\n')}`,
    ],
    ['a version in the title, over decimal commas', `Poses, version 1.2\n${table(';', withComma)}`],
    ['a comment that touches a number', `${table(' ')}# the last`],
    ['a comment after a separator', table(';').replace('\n', ';# the first 1 2\n')],
    ['titles that hold n/a and 1.250', `Units: n/a\nRun 1.250 of May\n${table(';', withComma)}`],
    [
      'a version over three quoted decimals',
      `v1.2 poses\n${table(',', (number) => `"${withComma(number.toFixed(3))}"`)}`,
    ],
    ['a count first', `2\n${table(' ')}`],
    ['numbered rows', rows.map((row, at) => `${at + 1} ${row.join(' ')}`).join('\n')],
    ['named rows', rows.map((row, at) => `F${at + 1}: ${row.join(' ')}`).join('\n')],
    ['rows named in two words', rows.map((row, at) => `pose ${at + 1}: ${row.join(' ')}`).join('\n')],
    ['one number a line', rows.flat().join('\n')],
    ['one line', rows.flat().join(' ')],
    [
      'vectors in brackets',
      two
        .map((pose) =>
          Object.values(pose)
            .map((vector) => `(${vector})`)
            .join(' '),
        )
        .join('\n'),
    ],
    [
      'named vectors',
      two
        .map(
          (pose, at) =>
            `Pose ${at + 1}\n${Object.entries(pose)
              .map(([name, vector]) => `${name} = ${vector.join(' ')}`)
              .join('\n')}`,
        )
        .join('\n\n'),
    ],
  ])('may be text with %s', (_, text) => expect(read(text)).toEqual(two));

  it('may have thousands grouped in a quoted cell', () => {
    expect(read(table(',').replace('1.5', '"1,250.5"'))[0].O).toEqual([1250.5, -2, 0.25]);
  });

  it('is made orthonormal again after rounding', () => {
    const random = seededRandom(2);
    for (let trial = 0; trial < 300; trial++) {
      const [pose, decimals] = [randomPose(random), 2 + (trial % 5)];
      const [mended] = read(
        poseNumbers(pose)
          .map((value) => value.toFixed(decimals))
          .join(' '),
      );
      expectRigid(mended);
      expect(poseGap(mended, pose)).toBeLessThan(10 ** -decimals);
    }
  });

  it.each([
    [`${table(' ')}\n0 0 0 2 0 0 0 2 0 0 0 2`, /line 3, pose 3: it is scaled: U has length 2/],
    [json({ poses: [two[0], { ...two[1], W: [0, 0, -1] }] }), /pose 2: it is mirrored/],
    [json({ poses: [{ ...two[0], V: [0.6, 0.8, 0] }] }), /pose 1: it is sheared: U and V are 53.13°/],
    [json({ poses: [{ ...two[0], O: [1, 2] }] }), /poses\[0\]\.O/],
    [json({ poses: two, slots: [2, 2] }), /"slots"/],
    [json({ poses: two, version: 2 }), /version 2/],
    [`${rows[0].slice(1).join(' ')}\n${rows[1].join(' ')}`, /line 1: pose 1 has 11 numbers/],
    [`${table(' ')}\n1 2 3`, /line 3: pose 3 has 3 numbers/],
    [table(' ').replace('3.5', 'NaN'), /line 2: expected a plain number.*"NaN"/],
    [`${table(' ')}\n${'nan '.repeat(12)}`, /line 3: .*"nan"/],
    [table(',').replace('1.5', '#DIV/0!'), /line 1: .*"#DIV\/0!"/],
    [table(',').replace('3.5', '"1,250"'), /line 2: the comma in "1,250" could mark decimals or thousands/],
    [table(' ').replace('1.5', '1 250.5'), /line 1: pose 1 has 13 numbers/],
    [`// saved\n${json({ poses: two })}`, /not valid JSON/],
    ['', /no poses/],
    [`${rows[0].join(' ')}\n`.repeat(1001), /limit of 1,000 poses/],
  ])('is refused with the cause, case %#', (text, message) => expect(() => read(text)).toThrow(message));

  it.each([table(' '), writePoses([two[0], null, two[1]])])('survives damage, case %#', (text) =>
    fuzz(
      new TextEncoder().encode(text),
      (bytes) => readPoses({ name: 'poses', bytes }),
      (slots) => slots.filter(Boolean).forEach(expectRigid),
    ),
  );
});
