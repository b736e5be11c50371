// The header of a LAS file, versions 1.0 to 1.4 (ASPRS), and the record in which LASzip describes itself.
import { FigureError } from '../../../errors.js';
import type { Box } from '../../../geometry/bounds.js';
import type { Vec3 } from '../../../geometry/vector.js';
import { viewOf } from '../../archive/archives.js';
import { cutShort, formatError } from '../../file-errors.js';
import type { RangedFile } from '../point-stream.js';

export interface LasHeader {
  pointFormat: number;
  recordBytes: number;
  /** Where the colour lies in a record, if it has one. */
  colorAt?: number;
  count: number;
  pointsStart: number;
  /** A coordinate is its stored integer × scale + offset. */
  scale: Vec3;
  offset: Vec3;
  box: Box;
  /** The content of LASzip's record, if the points are compressed. */
  laszip?: Uint8Array;
}

/** Both are indexed by the point format. A record may be longer, by "extra bytes". */
export const RECORD_BYTES = [20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67];
const COLOR_PLACES = [0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30];
/** The formats of LAS 1.4, which have a whole byte for the class, and which LASzip stores in layers. */
export const isExtendedFormat = (pointFormat: number): boolean => pointFormat >= 6;

/** Where the header's fields start. The box is given as the greatest and the least x, then y, then z. */
const AT = {
  major: 24,
  minor: 25,
  headerBytes: 94,
  pointsStart: 96,
  pointFormat: 104,
  recordBytes: 105,
  count: 107,
  scale: 131,
  offset: 155,
  max: 179,
  min: 187,
  longCount: 247,
};
const SHORTEST_HEADER = 227;
const LONGEST_HEADER = 375;
const RECORD_HEADER_BYTES = 54;
const LASZIP_RECORD_ID = 22204;
/** LASzip sets a high bit of the point format. */
const FORMAT_BITS = 0x3f;

async function findLaszipRecord(file: RangedFile, start: number, end: number): Promise<Uint8Array> {
  const records = await file.read(start, end);
  const view = viewOf(records);
  for (let at = 0; at + RECORD_HEADER_BYTES <= records.length;) {
    const [id, length] = [view.getUint16(at + 18, true), view.getUint16(at + 20, true)];
    at += RECORD_HEADER_BYTES + length;
    if (id === LASZIP_RECORD_ID) return records.subarray(at - length, at);
  }
  throw formatError(file.name, 'its points are compressed, but it does not say how. Export it again.');
}

export async function readLasHeader(file: RangedFile): Promise<LasHeader> {
  const { name, size } = file;
  const bytes = await file.read(0, LONGEST_HEADER);
  if (bytes.length < SHORTEST_HEADER) throw cutShort(name, 'it ends inside its header');
  const view = viewOf(bytes);
  const [major, minor, pointFormat] = [bytes[AT.major], bytes[AT.minor], bytes[AT.pointFormat] & FORMAT_BITS];
  if (major !== 1 || pointFormat >= RECORD_BYTES.length) {
    throw new FigureError(
      'unsupported',
      `${name} is LAS ${major}.${minor} with point format ${pointFormat}. Save it as LAS 1.4 or older.`,
    );
  }
  const [headerBytes, pointsStart, recordBytes] = [
    view.getUint16(AT.headerBytes, true),
    view.getUint32(AT.pointsStart, true),
    view.getUint16(AT.recordBytes, true),
  ];
  if (pointsStart > size) throw cutShort(name, 'it ends before its points');
  const triple = (at: number, step = 8): Vec3 =>
    [0, 1, 2].map((axis) => view.getFloat64(at + step * axis, true)) as Vec3;
  const [scale, offset] = [triple(AT.scale), triple(AT.offset)];
  const isSound = scale.every(Boolean) && [...scale, ...offset].every(Number.isFinite);
  if (
    !isSound ||
    headerBytes < SHORTEST_HEADER ||
    pointsStart < headerBytes ||
    recordBytes < RECORD_BYTES[pointFormat]
  )
    throw formatError(name, 'its header is damaged. Download or export it again.');
  const longCount =
    minor >= 4 && headerBytes >= LONGEST_HEADER ? Number(view.getBigUint64(AT.longCount, true)) : 0;
  return {
    pointFormat,
    recordBytes,
    colorAt: COLOR_PLACES[pointFormat] || undefined,
    count: longCount || view.getUint32(AT.count, true),
    pointsStart,
    scale,
    offset,
    box: { min: triple(AT.min, 16), max: triple(AT.max, 16) },
    laszip:
      bytes[AT.pointFormat] === pointFormat
        ? undefined
        : await findLaszipRecord(file, headerBytes, pointsStart),
  };
}
