// Gaussian splats as SuperSplat compresses them: each run of 256 has a box, and each splat a place in that box.
import type { Vertices } from '../../../geometry/mesh/attributes.js';
import { findFields } from '../../cloud/fields.js';
import { formatError } from '../../file-errors.js';
import { fieldsOf, readColumns } from './ply-vertices.js';
import type { PlyBody } from './ply-body.js';
import type { PlyElement } from './ply-header.js';

const CHUNK_SPLATS = 256;
const POSITION_RANGES = 'min_x min_y min_z max_x max_y max_z';
/** Older files have none, and their colours run from 0 to 1. */
const COLOR_RANGES = 'min_r min_g min_b max_r max_g max_b';
const PACKED = 'packed_position packed_color';

export const hasPackedSplats = ([chunks, splats]: PlyElement[]): boolean =>
  chunks?.name === 'chunk' &&
  splats?.name === 'vertex' &&
  findFields(fieldsOf(splats), [PACKED]) !== undefined;

function readFields<Values extends Float32Array | Uint32Array>(
  body: PlyBody,
  element: PlyElement,
  places: number[],
  Type: new (length: number) => Values,
): Values {
  const step = places.length;
  const values = new Type(step * element.count);
  readColumns(
    body,
    element,
    places.map((place, first) => ({ place, values, first, step })),
    true,
  );
  return values;
}

/** The field of `bitCount` bits at `shift`, from 0 to 1. */
const share = (word: number, shift: number, bitCount: number): number =>
  ((word >>> shift) & (2 ** bitCount - 1)) / (2 ** bitCount - 1);

export function readPackedSplats(name: string, body: PlyBody, [chunks, splats]: PlyElement[]): Vertices {
  const places = findFields(fieldsOf(chunks), [`${POSITION_RANGES} ${COLOR_RANGES}`, POSITION_RANGES]);
  const { count } = splats;
  if (!places || CHUNK_SPLATS * chunks.count < count)
    throw formatError(name, 'its chunks do not cover its splats. Export it again.');
  const ranges = readFields(body, chunks, places, Float32Array);
  const packed = readFields(body, splats, findFields(fieldsOf(splats), [PACKED])!, Uint32Array);
  const [positions, colors, opacities] = [
    new Float64Array(3 * count),
    new Uint8ClampedArray(3 * count),
    new Float32Array(count),
  ];
  const within = (at: number, part: number): number => ranges[at] + part * (ranges[at + 3] - ranges[at]);
  for (let splat = 0; splat < count; splat++) {
    const chunk = places.length * Math.floor(splat / CHUNK_SPLATS);
    const [position, color] = [packed[2 * splat], packed[2 * splat + 1]];
    // A position has 11, 10 and 11 bits, and a colour has a byte each for red, green, blue and opacity.
    positions[3 * splat] = within(chunk, share(position, 21, 11));
    positions[3 * splat + 1] = within(chunk + 1, share(position, 11, 10));
    positions[3 * splat + 2] = within(chunk + 2, share(position, 0, 11));
    for (let channel = 0; channel < 3; channel++) {
      const part = share(color, 24 - 8 * channel, 8);
      colors[3 * splat + channel] = 255 * (places.length > 6 ? within(chunk + 6 + channel, part) : part);
    }
    opacities[splat] = share(color, 0, 8);
  }
  return { positions, colors: new Uint8Array(colors.buffer), opacities };
}
