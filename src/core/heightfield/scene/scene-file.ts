import * as v from 'valibot';
import { readSavedFile } from '../../formats/saved-file.js';
import { between, triple } from '../../formats/schemas.js';
import type { Source } from '../../formats/source.js';
import { openSource } from '../../formats/archive/unpack.js';
import { DEFAULT_FOV } from '../../geometry/camera/framing.js';
import { distance, length } from '../../geometry/vector.js';
import { SCENE_FORMAT } from './scene-writer.js';
import type { SceneDescription } from './scene.js';

const MAX_OBJECTS = 1_000_000;
/** Each costs a shadow ray for every sample of every pixel. */
const MAX_LIGHTS = 64;

/** Unknown names are refused, so that a typing slip does not pass for a default. */
const fields = <Entries extends v.ObjectEntries>(
  entries: Entries,
): v.StrictObjectSchema<Entries, v.ErrorMessage<v.StrictObjectIssue>> =>
  v.strictObject(entries, ({ expected }) => {
    if (expected === 'never') return `The names allowed there are ${Object.keys(entries).join(', ')}`;
    return expected === 'Object' ? 'It should be an object, in braces' : 'It is missing';
  });

const point = triple(between(-1e15, 1e15, 'It should be within ±1e15'));
const size = between(Number.MIN_VALUE, 1e15, 'It should be above 0');
const share = between(0, 1, 'It should be from 0 to 1');
const color = triple(between(0, 1, 'Colours run from 0 to 1, so divide those from 0 to 255 by 255'));
const light = triple(between(0, 10, 'The colours of lights run from 0 to 10, and 1 is full brightness'));
const normal = v.pipe(
  point,
  v.check((vector) => length(vector) > 0, 'A normal cannot be zero'),
);

const material = {
  color: v.optional(color, [0.8, 0.8, 0.8]),
  diffuse: v.optional(share, 0.6),
  ambient: v.optional(share, 0.4),
};

const shape = v.pipe(
  v.variant('type', [
    fields({
      type: v.literal('triangle'),
      vertices: v.strictTuple([point, point, point], 'It should be a list of three points'),
      ...material,
    }),
    fields({ type: v.literal('sphere'), center: point, radius: size, ...material }),
    fields({ type: v.literal('disk'), center: point, normal, radius: size, ...material }),
    fields({
      type: v.literal('ring'),
      center: point,
      normal,
      innerRadius: between(0, 1e15, 'It cannot be negative'),
      outerRadius: size,
      ...material,
    }),
  ]),
  v.check(
    (found) => found.type !== 'ring' || found.innerRadius < found.outerRadius,
    'Its innerRadius should be less than its outerRadius',
  ),
);

const camera = v.pipe(
  fields({
    eye: point,
    target: point,
    fov: v.optional(between(1e-3, 179, 'It should be degrees between 0 and 180'), DEFAULT_FOV),
  }),
  v.check(({ eye, target }) => distance(eye, target) > 0, 'Its eye and its target should differ'),
);

/** The length is checked first, so that a list far too long is refused at once. */
const listOf = <Item extends v.GenericSchema>(
  item: Item,
  most: number,
): v.GenericSchema<unknown, v.InferOutput<Item>[]> =>
  v.pipe(
    v.unknown(),
    v.check(
      (list) => !Array.isArray(list) || list.length <= most,
      `It has more than the limit of ${most} entries`,
    ),
    v.array(item),
  );

const schema = fields({
  format: v.string(),
  version: v.number(),
  camera: v.optional(camera),
  background: v.optional(color),
  zenith: v.optional(color),
  haze: v.optional(size),
  ambient: v.optional(light),
  terrain: v.optional(
    fields({
      color: v.optional(color),
      tints: v.optional(v.pipe(v.array(color), v.minLength(1, 'It needs at least one colour'))),
      diffuse: v.optional(share),
      ambient: v.optional(share),
      normals: v.optional(v.picklist(['smooth', 'patch'])),
      sides: v.optional(v.picklist(['walls', 'open'])),
    }),
  ),
  lights: v.optional(listOf(fields({ position: point, color: v.optional(light, [1, 1, 1]) }), MAX_LIGHTS)),
  objects: v.optional(listOf(shape, MAX_OBJECTS)),
});

export async function readSceneFile(source: Source): Promise<SceneDescription> {
  const { file } = await openSource(source, ['json']);
  return readSavedFile(file, { ...SCENE_FORMAT, schema });
}
