/** Poses as plain text: twelve numbers each, O then U, V and W, on one line or on several. */
import { formatError } from '../../formats/file-errors.js';
import type { InputFile } from '../../formats/source.js';
import { vectorAt } from '../../geometry/vector.js';
import { rigidPose } from './rigid-pose.js';
import { NUMBERS_PER_POSE, readRows, type Row } from './pose-rows.js';
import type { Pose } from '../pose.js';

/** Many programs write the number of poses first, or number each row. */
function withoutCounts(rows: Row[]): Row[] {
  const total = rows.reduce((sum, { numbers }) => sum + numbers.length, 0);
  const [first] = rows[0]?.numbers ?? [];
  if (rows[0]?.numbers.length === 1 && first * NUMBERS_PER_POSE === total - 1) return rows.slice(1);
  const isNumbered =
    rows.length > 1 &&
    Number.isInteger(first) &&
    rows.every(({ numbers }, at) => numbers.length === NUMBERS_PER_POSE + 1 && numbers[0] === first + at);
  return isNumbered ? rows.map(({ place, numbers }) => ({ place, numbers: numbers.slice(1) })) : rows;
}

export function readPoseText(file: InputFile): Pose[] {
  const poses: Pose[] = [];
  // The start of a pose that goes on in the next line.
  let pending: Row | undefined;
  const miscounted = ({ place, numbers }: Row): Error =>
    formatError(
      place,
      `pose ${poses.length + 1} has ${numbers.length} numbers where twelve are needed: three each for O, U, V and W.`,
    );
  for (const row of withoutCounts(readRows(file))) {
    const { place } = pending ?? row;
    const numbers = [...(pending?.numbers ?? []), ...row.numbers];
    // A line holds a part of one pose, or some whole ones.
    if (numbers.length > NUMBERS_PER_POSE && (pending || numbers.length % NUMBERS_PER_POSE > 0)) {
      throw miscounted(pending ?? row);
    }
    pending = numbers.length < NUMBERS_PER_POSE ? { place, numbers } : undefined;
    for (let start = 0; start + NUMBERS_PER_POSE <= numbers.length; start += NUMBERS_PER_POSE) {
      const [O, U, V, W] = [0, 1, 2, 3].map((vector) => vectorAt(numbers, start / 3 + vector));
      poses.push(rigidPose(`${place}, pose ${poses.length + 1}`, { O, U, V, W }));
    }
  }
  if (pending) throw miscounted(pending);
  if (poses.length > 0) return poses;
  throw formatError(
    file.name,
    'it holds no poses. Give twelve numbers for each: three each for O, U, V and W.',
  );
}
