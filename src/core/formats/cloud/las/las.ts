// LAS and LAZ, the formats of lidar. A COPC file is a LAZ whose chunks are the nodes of an octree.
import type { Vertices } from '../../../geometry/mesh/attributes.js';
import { viewOf } from '../../archive/archives.js';
import { cutShort } from '../../file-errors.js';
import type { ParsedMesh } from '../../mesh/mesh-file.js';
import { checkVertexCount } from '../../mesh/mesh-parts.js';
import type { InputFile } from '../../source.js';
import { degreesToMetres } from '../degrees.js';
import { BATCH_POINTS, collectPoints, rangesOf } from '../point-stream.js';
import type { PointBatch, PointStream, RangedFile, Section } from '../point-stream.js';
import { isExtendedFormat, readLasHeader, type LasHeader } from './las-header.js';
import { lazRecords, listChunks, type Chunk } from './laz.js';

async function* lasRecords(
  file: RangedFile,
  { pointsStart, count, recordBytes }: LasHeader,
): AsyncGenerator<Uint8Array> {
  const placeOf = (point: number): number => pointsStart + Math.min(point, count) * recordBytes;
  for (let point = 0; point < count; point += BATCH_POINTS)
    yield file.read(placeOf(point), placeOf(point + BATCH_POINTS));
}

function readPoints(records: Uint8Array, { pointFormat, recordBytes, scale, offset }: LasHeader): Vertices {
  const view = viewOf(records);
  const count = records.length / recordBytes;
  const [positions, intensities, classes] = [
    new Float64Array(3 * count),
    new Float32Array(count),
    new Uint8Array(count),
  ];
  const [classAt, classBits] = isExtendedFormat(pointFormat) ? [16, 0xff] : [15, 0x1f];
  for (let point = 0, at = 0; point < count; point++, at += recordBytes) {
    for (let axis = 0; axis < 3; axis++)
      positions[3 * point + axis] = view.getInt32(at + 4 * axis, true) * scale[axis] + offset[axis];
    intensities[point] = view.getUint16(at + 12, true);
    classes[point] = records[at + classAt] & classBits;
  }
  return { positions, intensities, classes };
}

/** The standard asks for 16-bit colour, but many files hold bytes in those fields, or zeros for no colour. */
function readColors(
  records: Uint8Array,
  { recordBytes, colorAt }: LasHeader,
): Pick<PointBatch, 'colors' | 'hasWideColors'> {
  if (colorAt === undefined) return {};
  const view = viewOf(records);
  const values = new Uint16Array((3 * records.length) / recordBytes);
  let bits = 0;
  for (let to = 0, at = colorAt; to < values.length; at += recordBytes) {
    for (let channel = 0; channel < 3; channel++)
      bits |= values[to++] = view.getUint16(at + 2 * channel, true);
  }
  if (bits === 0) return {};
  const colors = new Uint8Array(values.length);
  // Writers multiply a byte by 256 or by 257, and the high byte undoes both.
  const shift = bits > 0xff ? 8 : 0;
  for (let at = 0; at < values.length; at++) colors[at] = values[at] >> shift;
  return { colors, hasWideColors: shift > 0 };
}

const chunksIn = (chunks: Chunk[], { index, count }: Section): Chunk[] =>
  chunks.slice(
    Math.floor((chunks.length * index) / count),
    Math.floor((chunks.length * (index + 1)) / count),
  );

export async function streamLas(file: RangedFile): Promise<PointStream> {
  const header = await readLasHeader(file);
  const { count, laszip } = header;
  const room = Math.floor((file.size - header.pointsStart) / header.recordBytes);
  if (!laszip && count > room)
    throw cutShort(file.name, `it holds ${room} of the ${count} points that its header declares`);
  const chunks = laszip && count > 0 ? await listChunks(file, header) : undefined;
  const projection = degreesToMetres(header.box);
  async function* batchesOf(source: AsyncGenerator<Uint8Array>): AsyncGenerator<PointBatch> {
    for await (const records of source) {
      const points = { ...readPoints(records, header), ...readColors(records, header) };
      projection?.apply(points.positions);
      yield points;
    }
  }
  return {
    format: laszip ? 'laz' : 'las',
    count,
    hasFaces: false,
    up: 'z',
    warnings: projection ? [projection.warning] : [],
    batches: () => batchesOf(chunks ? lazRecords(file, header, chunks) : lasRecords(file, header)),
    batchesIn: chunks && ((section) => batchesOf(lazRecords(file, header, chunksIn(chunks, section)))),
  };
}

export async function readLas(file: InputFile): Promise<ParsedMesh> {
  const stream = await streamLas(rangesOf(file));
  const { format, count, up, warnings } = stream;
  checkVertexCount(file.name, count);
  return { format, mesh: { ...(await collectPoints(stream)), triangles: new Uint32Array(), up }, warnings };
}
