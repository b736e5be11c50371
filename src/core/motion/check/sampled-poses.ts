import { readPrintedRows, SIX_DIGITS, type LabeledRow } from '../../checking/printed-rows.js';
import { formatError } from '../../formats/file-errors.js';
import { readSavedFile } from '../../formats/saved-file.js';
import type { InputFile } from '../../formats/source.js';
import { vectorAt } from '../../geometry/vector.js';
import { isPoseJson, POSES } from '../files/pose-file.js';
import { NUMBERS_PER_POSE, POSE_LAYOUTS } from '../files/pose-rows.js';
import type { Pose } from '../pose.js';

/** Poses as a program gave them, which need not be rigid or even finite. */
export interface SampledPoses {
  poses: (Pose & { line?: number })[];
  rounding(value: number): number;
}

const LAYOUT = 'a pose as O, U, V and W, perhaps after its t or its number, or one of those four vectors';

const VECTORS = ['O', 'U', 'V', 'W'];

/** A pose may stand on four lines, perhaps under a line with its t or its number. */
function joinVectors(file: InputFile, rows: LabeledRow[]): LabeledRow[] {
  const vectors = rows.filter(({ numbers }) => numbers.length === 3);
  if (vectors.length % 4 > 0) {
    throw formatError(
      file.name,
      `it has ${vectors.length} vectors, where each pose needs four: O, U, V and W.`,
    );
  }
  return Array.from({ length: vectors.length / 4 }, (_, pose) => {
    const own = vectors.slice(4 * pose, 4 * pose + 4);
    return {
      ...own[0],
      numbers: own.flatMap(({ numbers }) => numbers),
      labels: own.flatMap(({ labels }) => labels),
    };
  });
}

/** Vectors that are all labelled may come in any order. */
function poseOf({ line, numbers, labels }: LabeledRow): SampledPoses['poses'][number] {
  const named = labels.map((label) => label.toUpperCase()).filter((label) => VECTORS.includes(label));
  const order = named.toSorted().join() === VECTORS.join() ? named : VECTORS;
  const [O, U, V, W] = VECTORS.map((name) => vectorAt(numbers.slice(-NUMBERS_PER_POSE), order.indexOf(name)));
  return { O, U, V, W, line };
}

function readPosesAsGiven(file: InputFile): SampledPoses {
  if (isPoseJson(file)) {
    const { poses } = readSavedFile(file, POSES);
    return { poses, rounding: (value) => SIX_DIGITS * (1 + Math.abs(value)) };
  }
  const { rows, rounding } = readPrintedRows(file, {
    widths: [1, 3, NUMBERS_PER_POSE, 1 + NUMBERS_PER_POSE],
    headers: POSE_LAYOUTS,
    description: LAYOUT,
  });
  const whole = rows.filter(({ numbers }) => numbers.length >= NUMBERS_PER_POSE);
  return { poses: (whole.length > 0 ? whole : joinVectors(file, rows)).map(poseOf), rounding };
}

export function readSampledPoses(file: InputFile): SampledPoses {
  const sampled = readPosesAsGiven(file);
  if (sampled.poses.length >= 3) return sampled;
  throw formatError(
    file.name,
    'it takes at least three poses to check a motion: both ends, and one between.',
  );
}
