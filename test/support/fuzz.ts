import { expect } from 'vitest';
import { FigureError } from '../../src/core/errors.js';
import { seededRandom } from '../../src/core/random.js';

/** Damaged copies per sample. Set CGFIGS_FUZZ_ROUNDS for a longer search. */
const fuzzRounds = Number(process.env.CGFIGS_FUZZ_ROUNDS) || 300;

const WORDS = [
  '0',
  '-1',
  '19999999',
  '4294967295',
  '1e308',
  '1e999',
  'nan',
  '0.5',
  'null',
  '',
  '\n',
  '#',
  '\\',
];
const INTEGERS = [0, -1, 0x7fffffff, 19_999_999, 0x7fc00000, 0x7f800000];

/** The samples are small, so a reader that takes this much has trusted a count in them. */
const ALLOCATION_BYTES = 64e6;

const splice = (bytes, start, end, inserted) =>
  new Uint8Array(Buffer.concat([bytes.subarray(0, start), inserted, bytes.subarray(end)]));

function damageOnce(bytes, below) {
  const at = below(bytes.length);
  const pick = (items) => items[below(items.length)];
  return pick([
    () => bytes.slice(0, at),
    () => splice(bytes, at, at + 1, Uint8Array.of(bytes[at] ^ (1 << below(8)))),
    () => splice(bytes, at, at + below(16), new Uint8Array()),
    () => {
      const from = below(bytes.length);
      return splice(bytes, at, at + below(8), bytes.subarray(from, from + below(40)));
    },
    () => splice(bytes, at, at + 4, new Uint8Array(Int32Array.of(pick(INTEGERS)).buffer)),
    () => {
      const number = pick([
        ...Buffer.from(bytes)
          .toString('latin1')
          .matchAll(/[\d.]+/g),
      ]);
      return number
        ? splice(bytes, number.index, number.index + number[0].length, Buffer.from(pick(WORDS)))
        : bytes;
    },
  ])();
}

/** A copy that is cut, flipped, spliced or given an extreme number, up to three times. */
export function damage(bytes, seed) {
  const random = seededRandom(seed);
  const below = (limit) => Math.floor(random() * limit);
  for (let left = 1 + below(3); left > 0; left--) bytes = damageOnce(bytes, below);
  return bytes;
}

/**
 * Gives `read` damaged copies of `sample`. It must return a result that passes `check`, or throw a FigureError
 * that is not `internal`, and allocate little. A failure names the seed that `damage` replays it from.
 * A slow reader gets only a `share` of the rounds.
 */
export async function fuzz(sample, read, check, { share = 1 } = {}) {
  await check?.(await read(sample));
  let before = process.memoryUsage().arrayBuffers;
  for (let seed = 0; seed < share * fuzzRounds; seed++) {
    try {
      const result = await read(damage(sample, seed));
      await check?.(result);
    } catch (thrown) {
      if (!(thrown instanceof FigureError) || thrown.code === 'internal') {
        throw new Error(`Seed ${seed}: ${thrown.message}`, { cause: thrown });
      }
    }
    const after = process.memoryUsage().arrayBuffers;
    expect(after - before, `seed ${seed}`).toBeLessThan(ALLOCATION_BYTES);
    before = after;
  }
}
