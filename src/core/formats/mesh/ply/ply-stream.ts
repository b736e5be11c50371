// The vertices of a PLY in batches.
import type { Vertices } from '../../../geometry/mesh/attributes.js';
import { BATCH_POINTS, type PointStream, type RangedFile } from '../../cloud/point-stream.js';
import { cutShort } from '../../file-errors.js';
import { TextScanner } from '../../text.js';
import { bytesOf } from './ply-blocks.js';
import { openPlyBody } from './ply-body.js';
import { isFaceElement } from './ply-faces.js';
import { CR, findBodyStart, LF, readPlyHeader, type PlyElement, type PlyHeader } from './ply-header.js';
import { readVertices } from './ply-vertices.js';

const LONGEST_HEADER = 1 << 16;
const TEXT_SLICE_BYTES = 1 << 21;

/** Gives `count` rows from the start of a body. */
type BatchReader = (header: PlyHeader, bytes: Uint8Array, count: number) => Vertices;

async function* binaryBatches(
  file: RangedFile,
  header: PlyHeader,
  element: PlyElement,
  read: BatchReader,
): AsyncGenerator<Vertices> {
  const rowBytes = bytesOf(element.properties);
  for (let row = 0; row < element.count; row += BATCH_POINTS) {
    const [start, count] = [header.bodyStart + row * rowBytes, Math.min(BATCH_POINTS, element.count - row)];
    yield read({ ...header, bodyStart: 0 }, await file.read(start, start + count * rowBytes), count);
  }
}

async function* textBatches(
  file: RangedFile,
  header: PlyHeader,
  element: PlyElement,
  read: BatchReader,
): AsyncGenerator<Vertices> {
  let [start, left, linesBefore] = [header.bodyStart, element.count, header.scanner.line];
  while (left > 0) {
    const slice = await file.read(start, start + TEXT_SLICE_BYTES);
    // A CR at the very end may be half of a CRLF.
    const lastBreak = Math.max(slice.lastIndexOf(LF), slice.lastIndexOf(CR, -2));
    const bytes = start + slice.length < file.size ? slice.subarray(0, lastBreak + 1) : slice;
    if (bytes.length === 0)
      throw cutShort(file.name, `it ends after ${element.count - left} of ${element.count} vertex entries`);
    const counter = new TextScanner({ name: file.name, bytes });
    let count = 0;
    while (count < left && counter.nextLine()) count++;
    const scanner = new TextScanner({ name: file.name, bytes }, counter.text, linesBefore);
    if (count > 0) yield read({ ...header, scanner }, bytes, count);
    start += bytes.length;
    left -= count;
    linesBefore += counter.line - 1;
  }
}

/** Undefined unless the vertices come first, in rows of plain values. */
export async function streamPly(file: RangedFile): Promise<PointStream | undefined> {
  const { name } = file;
  const start = await file.read(0, LONGEST_HEADER);
  const bodyStart = findBodyStart(start);
  if (bodyStart < 0) return undefined;
  const header = { ...readPlyHeader({ name, bytes: start.subarray(0, bodyStart) }), bodyStart };
  const [element] = header.elements;
  if (element?.name !== 'vertex' || element.properties.some(({ lengthType }) => lengthType !== undefined))
    return undefined;
  const isText = header.encoding === 'ascii';
  const leastRowBytes = isText ? element.properties.length : bytesOf(element.properties);
  if (bodyStart + element.count * leastRowBytes > file.size)
    throw cutShort(name, `it is too short for the ${element.count} vertex entries it declares`);
  const read: BatchReader = (part, bytes, count) =>
    readVertices(name, openPlyBody({ name, bytes }, part), { ...element, count }, { isCloud: true }).finish();
  return {
    format: 'ply',
    count: element.count,
    hasFaces: header.elements.some(isFaceElement),
    warnings: [],
    batches: () => (isText ? textBatches : binaryBatches)(file, header, element, read),
  };
}
