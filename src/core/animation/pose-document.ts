/** The pose editor's document. */
import { minValue, number, object, optional, pipe } from 'valibot';
import { readSavedFile } from '../formats/saved-file.js';
import { between } from '../formats/schemas.js';
import type { InputFile } from '../formats/source.js';
import { boundingBox, type Box } from '../geometry/bounds.js';
import { addScaled, distance } from '../geometry/vector.js';
import { Path } from '../motion/path.js';
import { poseSchema, rigidPose, vectorSchema } from '../motion/files/rigid-pose.js';
import {
  filledSlots,
  isPoseJson,
  POSES,
  readPoses,
  writePoses,
  type Slots,
} from '../motion/files/pose-file.js';
import type { Pose } from '../motion/pose.js';
import { MAX_SECONDS } from './limits.js';

export const SLOT_COUNT = 9;

export interface PoseDocument {
  slots: Slots;
  /** Seconds for the whole motion, where the file says. */
  duration?: number;
  /** Where the user has put the object, while it is off the path. */
  current?: Pose;
  /** The box round the path, and the object's size, as they were on opening, so that edits hold the view still. */
  stage: Box & { size: number };
}

/** The object has one size wherever that suits the spread of the origins, as it does in the presets. */
const USUAL_SIZE = 1.25;
const USUAL_SPREAD = { min: 3, max: 15 };
/** Otherwise it is scaled so that this many of it span the origins. */
const SIZES_PER_SPREAD = 5;
/** The path swings out between its keys. More samples would only make its box slightly more exact. */
const SAMPLES_PER_KEY = 8;

/** A pose says nothing of size, so the object is made to suit the distances that it travels. */
function stageFor(slots: Slots): PoseDocument['stage'] {
  const keys = filledSlots(slots);
  const { min, max } = boundingBox(keys.flatMap(({ O }) => O));
  const spread = keys.length > 0 ? distance(min, max) : 0;
  if (spread === 0) {
    // With one origin or none, the stage is just some room to move in.
    const center = keys[0]?.O ?? [0, 1.5, 0];
    return {
      min: addScaled(center, [2.5, 0.8, 1], -1),
      max: addScaled(center, [2.5, 1.2, 1], 1),
      size: USUAL_SIZE,
    };
  }
  const path = new Path(keys);
  const samples = SAMPLES_PER_KEY * keys.length;
  const box = boundingBox(Array.from({ length: samples + 1 }, (_, at) => path.at(at / samples).O).flat());
  const isUsual = spread >= USUAL_SPREAD.min && spread <= USUAL_SPREAD.max;
  return { ...box, size: isUsual ? USUAL_SIZE : spread / SIZES_PER_SPREAD };
}

const padded = (slots: Slots): Slots =>
  Array.from({ length: Math.max(SLOT_COUNT, slots.length) }, (_, at) => slots[at] ?? null);

export const poseDocument = (slots: Slots): PoseDocument => ({
  slots: padded(slots),
  stage: stageFor(slots),
});

const WITH_EDITOR = {
  ...POSES,
  schema: object({
    duration: optional(between(0.1, MAX_SECONDS)),
    editor: optional(
      object({
        current: optional(poseSchema),
        stage: object({ min: vectorSchema, max: vectorSchema, size: pipe(number(), minValue(1e-30)) }),
      }),
    ),
  }),
};

export function readPoseDocument(file: InputFile): PoseDocument {
  const document = poseDocument(readPoses(file));
  if (!isPoseJson(file)) return document;
  const { duration, editor } = readSavedFile(file, WITH_EDITOR);
  return {
    ...document,
    ...editor,
    duration,
    current: editor?.current && rigidPose(`${file.name}, editor.current`, editor.current),
  };
}

/** A pose file with the editor's own state added, for kept edits and copied tags. */
export const writePoseDocument = ({ slots, duration, current, stage }: PoseDocument): string =>
  JSON.stringify({ ...JSON.parse(writePoses(slots, duration)), editor: { current, stage } });
