// An aerial survey of a made-up site, of any number of points, for tests and benchmarks.
import { seededRandom } from '../../src/core/random.js';

/** Metres. */
const SITE_SIDE = 1000;
const LOT = 50;
const BATCH = 100_000;

const hills = (u, v) => 40 * Math.sin(u / 170) * Math.cos(v / 130) + 6 * Math.sin(u / 23 + v / 31);

/** The height, the ASPRS class and the colour at a place: hills, with a house on every other lot. */
export function siteAt(x, y) {
  const [column, row] = [Math.floor(x / LOT), Math.floor(y / LOT)];
  const [u, v] = [x - LOT * (column + 0.5), y - LOT * (row + 0.5)];
  if ((column + row) % 2 === 0 && Math.abs(u) < 12 && Math.abs(v) < 8)
    return [hills(x - u, y - v) + 16 - 0.6 * Math.abs(v), 6, 200, 80 + 9 * (column % 8), 60];
  const stripe = 30 * Math.sin(x / 3) * Math.sin(y / 5);
  return [hills(x, y), 2, 110 + stripe, 160 + stripe, 80];
}

/** The points in batches, flown strip by strip from `south` to `north`, with `corner` added to each. */
export function* siteBatches(count, { corner = [0, 0, 0], south = 0, north = SITE_SIDE, seed = 1 } = {}) {
  const random = seededRandom(seed);
  for (let start = 0; start < count; start += BATCH) {
    const length = Math.min(BATCH, count - start);
    const batch = {
      positions: new Float64Array(3 * length),
      colors: new Uint8Array(3 * length),
      classes: new Uint8Array(length),
    };
    for (let point = 0; point < length; point++) {
      const [x, y] = [SITE_SIDE * random(), south + ((north - south) * (start + length * random())) / count];
      const spot = siteAt(x, y);
      batch.positions[3 * point] = x + corner[0];
      batch.positions[3 * point + 1] = y + corner[1];
      batch.positions[3 * point + 2] = spot[0] + corner[2];
      batch.classes[point] = spot[1];
      for (let channel = 0; channel < 3; channel++) batch.colors[3 * point + channel] = spot[2 + channel];
    }
    yield batch;
  }
}

/** At most one batch of points, as a cloud. */
export const siteCloud = (count, options?) => ({
  ...siteBatches(count, options).next().value,
  triangles: new Uint32Array(0),
});

/** The pieces of a binary PLY. */
export function* plyPieces(count, batches) {
  const properties = [...'xyz']
    .map((name) => `float ${name}`)
    .concat(['red', 'green', 'blue'].map((name) => `uchar ${name}`));
  const header = [
    'ply',
    'format binary_little_endian 1.0',
    `element vertex ${count}`,
    ...properties.map((text) => `property ${text}`),
    'end_header',
  ];
  yield new TextEncoder().encode(`${header.join('\n')}\n`);
  for (const { positions, colors } of batches) {
    const view = new DataView(new ArrayBuffer(5 * positions.length));
    for (let at = 0; at < positions.length; at++) {
      const [row, part] = [15 * Math.floor(at / 3), at % 3];
      view.setFloat32(row + 4 * part, positions[at], true);
      view.setUint8(row + 12 + part, colors[at]);
    }
    yield new Uint8Array(view.buffer);
  }
}

/** The pieces of a LAS 1.2 in millimetres from `corner`. Its intensity grows to the east. */
export function* lasPieces(count, batches, { corner = [0, 0, 0], colored = true } = {}) {
  const recordBytes = colored ? 26 : 20;
  const header = new DataView(new ArrayBuffer(227));
  new Uint8Array(header.buffer).set(new TextEncoder().encode('LASF'));
  header.setUint16(24, 0x0102);
  header.setUint16(94, 227, true);
  header.setUint32(96, 227, true);
  header.setUint8(104, colored ? 2 : 0);
  header.setUint16(105, recordBytes, true);
  header.setUint32(107, count, true);
  corner.forEach((offset, axis) => {
    header.setFloat64(131 + 8 * axis, 0.001, true);
    header.setFloat64(155 + 8 * axis, offset, true);
    header.setFloat64(179 + 16 * axis, offset + (axis < 2 ? SITE_SIDE : 70), true);
    header.setFloat64(187 + 16 * axis, offset - (axis < 2 ? 0 : 50), true);
  });
  yield new Uint8Array(header.buffer);
  for (const { positions, colors, classes } of batches) {
    const view = new DataView(new ArrayBuffer(recordBytes * classes.length));
    classes.forEach((code, point) => {
      const at = recordBytes * point;
      for (let axis = 0; axis < 3; axis++) {
        view.setInt32(at + 4 * axis, Math.round(1000 * (positions[3 * point + axis] - corner[axis])), true);
        if (colored) view.setUint16(at + 20 + 2 * axis, 257 * colors[3 * point + axis], true);
      }
      view.setUint16(at + 12, positions[3 * point] - corner[0], true);
      view.setUint8(at + 15, code);
    });
    yield new Uint8Array(view.buffer);
  }
}
