import * as v from 'valibot';
import { formatError } from '../../formats/file-errors.js';
import { readSavedFile } from '../../formats/saved-file.js';
import { between } from '../../formats/schemas.js';
import type { InputFile } from '../../formats/source.js';
import { CAMERA_SYNTAX, parseCamera } from '../../geometry/camera/camera-text.js';
import { PRIMITIVE_NAMES } from '../../geometry/shapes/primitive-names.js';
import { LARGEST_COORDINATE, poseSchema, rigidPose, vectorSchema } from '../../motion/files/rigid-pose.js';
import { SIDES, type Animation, type ImportedMesh, type MorphEnd } from '../animation.js';
import { ANIMATION_LIMITS } from '../limits.js';
import { ANIMATION_FORMAT } from './write-animation.js';
import { newMorphId } from '../edits/morphs.js';

/** One check for a whole list: a schema for each number would take seconds on a large mesh. */
const triples = (what: string, isValid: (value: number) => boolean): v.GenericSchema<number[]> =>
  v.custom<number[]>(
    (list) =>
      Array.isArray(list) &&
      list.length % 3 === 0 &&
      list.every((item) => typeof item === 'number' && isValid(item)),
    `Expected a list of ${what}`,
  );

const endSchema = v.object({
  shape: v.union(
    [v.picklist(PRIMITIVE_NAMES), v.object({ mesh: v.pipe(v.number(), v.integer(), v.minValue(0)) })],
    `Expected {"mesh": its index in "meshes"}, or one of: ${PRIMITIVE_NAMES.join(', ')}`,
  ),
  size: v.optional(between(ANIMATION_LIMITS.smallest, ANIMATION_LIMITS.largest), 1),
  color: v.pipe(v.string(), v.regex(/^#[\da-f]{6}$/i, 'Expected a colour such as "#29a861"')),
});

const morphSchema = v.object({
  from: endSchema,
  to: endSchema,
  start: between(0, ANIMATION_LIMITS.seconds),
  duration: v.pipe(between(0, ANIMATION_LIMITS.seconds), v.gtValue(0)),
  keys: v.pipe(v.array(poseSchema), v.minLength(1), v.maxLength(ANIMATION_LIMITS.keys)),
  placement: poseSchema,
});

const meshSchema = v.object({
  name: v.string(),
  positions: triples('x, y and z for each vertex', (value) => Math.abs(value) <= LARGEST_COORDINATE),
  triangles: triples(
    'three vertex indices for each triangle',
    (value) => Number.isInteger(value) && value >= 0,
  ),
});

const ANIMATION = {
  ...ANIMATION_FORMAT,
  schema: v.object({
    camera: v.optional(
      v.pipe(
        v.string(),
        v.check((text) => !!parseCamera(text), `Expected ${CAMERA_SYNTAX}`),
      ),
    ),
    keepInView: v.optional(v.boolean()),
    frame: v.optional(v.object({ min: vectorSchema, max: vectorSchema })),
    morphs: v.pipe(v.array(morphSchema), v.maxLength(ANIMATION_LIMITS.morphs)),
    meshes: v.optional(v.array(meshSchema), []),
  }),
};

export function readAnimation(file: InputFile): Animation {
  const saved = readSavedFile(file, ANIMATION);
  const meshes = saved.meshes.map(({ name, positions, triangles }, at): ImportedMesh => {
    const stray = triangles.find((vertex) => 3 * vertex >= positions.length);
    if (stray !== undefined) {
      throw formatError(
        file.name,
        `meshes[${at}] uses vertex ${stray}, but has only ${positions.length / 3}, counted from 0.`,
      );
    }
    return {
      name,
      mesh: { positions: Float64Array.from(positions), triangles: Uint32Array.from(triangles) },
    };
  });
  const morphs = saved.morphs.map((morph, at) => {
    const place = `${file.name}, morph ${at + 1}`;
    const [from, to] = SIDES.map((side): MorphEnd => {
      const { shape, size, color } = morph[side];
      if (typeof shape === 'string') return { shape, size, color };
      if (shape.mesh < meshes.length) return { shape: meshes[shape.mesh], size, color };
      throw formatError(
        place,
        `it uses meshes[${shape.mesh}], but the file has ${meshes.length}, counted from 0.`,
      );
    });
    const keys = morph.keys.map((key, index) => rigidPose(`${place}, key ${index + 1}`, key));
    return {
      ...morph,
      id: newMorphId(),
      from,
      to,
      keys,
      placement: rigidPose(`${place}, placement`, morph.placement),
    };
  });
  return { morphs, camera: saved.camera, keepInView: saved.keepInView, frame: saved.frame };
}
