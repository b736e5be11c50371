import { array, integer, maxValue, minValue, number, object, optional, pipe } from 'valibot';
import { FigureError } from '../../errors.js';
import { formatError } from '../../formats/file-errors.js';
import { readSavedFile } from '../../formats/saved-file.js';
import type { InputFile } from '../../formats/source.js';
import { peekText } from '../../formats/text.js';
import { poseSchema, rigidPose } from './rigid-pose.js';
import { readPoseText } from './pose-text.js';
import type { Pose } from '../pose.js';

/** Poses in their order, with null for each empty slot. */
export type Slots = readonly (Pose | null)[];

export const POSE_EXTENSIONS = ['json', 'txt', 'csv'];
const MAX_POSES = 1000;
/** Ample for that many poses in any layout. */
const MAX_BYTES = 4e6;

export const POSES = {
  format: 'cgfigs-poses',
  version: 1,
  schema: object({
    poses: array(poseSchema),
    slots: optional(array(pipe(number(), integer(), minValue(1), maxValue(MAX_POSES)))),
  }),
};

export const filledSlots = (slots: Slots): Pose[] => slots.filter((pose) => pose !== null);

export const isPoseJson = (file: InputFile): boolean =>
  /^\s*\{\s*["'\p{L}]|"(format|poses)"\s*:/u.test(peekText(file, 1024));

function readPoseJson(file: InputFile): Slots {
  const { poses, slots } = readSavedFile(file, POSES);
  const rigid = poses.map((pose, at) => rigidPose(`${file.name}, pose ${at + 1}`, pose));
  if (!slots) return rigid;
  if (slots.length !== poses.length || slots.some((slot, at) => slot <= slots[at - 1])) {
    throw formatError(
      file.name,
      '"slots" should hold one number for each pose, in rising order. Correct it, or leave it out.',
    );
  }
  return Array.from({ length: slots.at(-1) ?? 0 }, (_, at) => rigid[slots.indexOf(at + 1)] ?? null);
}

/** Reads our JSON, or plain text. Rounded axes are made orthonormal; scaled or mirrored ones are refused. */
export function readPoses(file: InputFile): Slots {
  const slots =
    file.bytes.length > MAX_BYTES ? undefined : isPoseJson(file) ? readPoseJson(file) : readPoseText(file);
  if (slots && slots.length <= MAX_POSES) return slots;
  throw new FigureError(
    'limit',
    `${file.name} is past the limit of 1,000 poses and 4 MB. Keep only the key poses.`,
  );
}

export function writePoses(slots: Slots, duration?: number): string {
  const numbers = slots.flatMap((pose, at) => (pose ? [at + 1] : []));
  const hasGaps = numbers.some((slot, at) => slot !== at + 1);
  const poses = filledSlots(slots).map(({ O, U, V, W }) => `\n    ${JSON.stringify({ O, U, V, W })}`);
  const fields = [
    `"format": "${POSES.format}"`,
    `"version": ${POSES.version}`,
    ...(duration ? [`"duration": ${duration}`] : []),
    `"poses": [${poses.join()}\n  ]`,
    ...(hasGaps ? [`"slots": ${JSON.stringify(numbers)}`] : []),
  ];
  return `{\n  ${fields.join(',\n  ')}\n}\n`;
}
