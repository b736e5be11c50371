// The point records of a LAZ file, chunk by chunk. What laz-perf would misread or crash on is refused first.
import { loadDecoder } from '../../../decoders/load.js';
import { FigureError } from '../../../errors.js';
import { viewOf } from '../../archive/archives.js';
import { cutShort, formatError } from '../../file-errors.js';
import { BATCH_POINTS, type RangedFile } from '../point-stream.js';
import { integerSeries } from './arithmetic.js';
import { isExtendedFormat, RECORD_BYTES, type LasHeader } from './las-header.js';

export interface Chunk {
  start: number;
  end: number;
  pointCount: number;
}

const FORMATS_WITHOUT_WAVEFORMS = [0, 1, 2, 3, 6, 7, 8];
/** In COPC, each chunk has a count of its own. */
const VARIABLE_CHUNKS = 0xffffffff;
/** LASzip's record ends with a list of the items in a point: their type, size and version, of two bytes each. */
const ITEMS_START = 34;
const ITEM_BYTES = 6;
/** Identical points still take some hundredths of a bit each. */
const MAX_POINTS_PER_BYTE = 1000;
/** The layers of point formats 6, 7 and 8. Each extra byte adds one. */
const LAYER_COUNTS = [9, 10, 11];

const damaged = (name: string): FigureError =>
  formatError(name, 'its compressed points are damaged. Download or export it again.');

/** Refuses a method that laz-perf lacks, and returns how many points a chunk has. */
function readChunkSize(name: string, { pointFormat, laszip }: LasHeader): number {
  const refuse = (cause: string): never => {
    throw new FigureError(
      'unsupported',
      `${name} ${cause}. Unpack it to LAS, as "laszip -i FILE -olas" does.`,
    );
  };
  if (laszip!.length < ITEMS_START + ITEM_BYTES) throw damaged(name);
  const view = viewOf(laszip!);
  if (!FORMATS_WITHOUT_WAVEFORMS.includes(pointFormat))
    refuse(`holds compressed waveforms (point format ${pointFormat})`);
  // The number of the method and the version of each item in a record happen to agree.
  const expected = isExtendedFormat(pointFormat) ? 3 : 2;
  const versions = [view.getUint16(0, true)];
  for (let at = ITEMS_START; at + ITEM_BYTES <= laszip!.length; at += ITEM_BYTES)
    versions.push(view.getUint16(at + 4, true));
  const other = versions.find((version) => version !== expected);
  if (other !== undefined)
    refuse(`was compressed by a method of LASzip that is too ${other < expected ? 'old' : 'new'}`);
  return view.getUint32(12, true);
}

async function findTable(file: RangedFile, { pointsStart }: LasHeader): Promise<number> {
  const offsetAt = async (at: number): Promise<number> =>
    Number(viewOf(await file.read(at, at + 8)).getBigInt64(0, true));
  if (pointsStart + 8 > file.size) throw cutShort(file.name, 'it ends before its points');
  // A writer that could not go back puts the table's place at the very end.
  const given = await offsetAt(pointsStart);
  const start = given === -1 ? await offsetAt(file.size - 8) : given;
  if (start >= pointsStart + 8 && start + 8 <= file.size) return start;
  throw cutShort(file.name, 'its table of chunks, which comes last, is missing');
}

export async function listChunks(file: RangedFile, header: LasHeader): Promise<Chunk[]> {
  const chunkPoints = readChunkSize(file.name, header);
  const tableStart = await findTable(file, header);
  const chunkCount = viewOf(await file.read(tableStart, tableStart + 8)).getUint32(4, true);
  if (chunkCount > tableStart) throw damaged(file.name);
  // An entry is two 32-bit numbers, and the code never doubles them.
  const table = await file.read(tableStart + 8, tableStart + 8 + 16 * (chunkCount + 1));
  const chunks: Chunk[] = [];
  let [end, left] = [header.pointsStart + 8, header.count];
  try {
    const next = integerSeries(table);
    for (let chunk = 0; chunk < chunkCount; chunk++) {
      // The table's first series holds the counts of points, where they vary, and the second the sizes in bytes.
      const pointCount = chunkPoints === VARIABLE_CHUNKS ? next(0) : Math.min(chunkPoints, left);
      const start = end;
      end += next(1);
      left -= pointCount;
      if (pointCount > 0) chunks.push({ start, end, pointCount });
    }
  } catch {
    throw cutShort(file.name, 'it ends inside its table of chunks');
  }
  const isSound = ({ start, end, pointCount }: Chunk): boolean =>
    end - start > header.recordBytes && pointCount <= MAX_POINTS_PER_BYTE * (end - start);
  if (left !== 0 || end > tableStart || !chunks.every(isSound)) throw damaged(file.name);
  return chunks;
}

/** After its first point, a layered chunk gives its count of points and the size of each layer. */
function fitsLayers(bytes: Uint8Array, pointCount: number, { pointFormat, recordBytes }: LasHeader): boolean {
  const view = viewOf(bytes);
  const layerCount = LAYER_COUNTS[pointFormat - 6] + recordBytes - RECORD_BYTES[pointFormat];
  let size = recordBytes + 4 * (1 + layerCount);
  for (let layer = 1; layer <= layerCount; layer++) size += view.getUint32(recordBytes + 4 * layer, true);
  return size <= bytes.length && view.getUint32(recordBytes, true) === pointCount;
}

/** Each batch holds until the next is asked for. */
export async function* lazRecords(
  file: RangedFile,
  header: LasHeader,
  chunks: Chunk[],
): AsyncGenerator<Uint8Array> {
  const { pointFormat, recordBytes } = header;
  const decode = await (await loadDecoder('laz')).createLazDecoder();
  for (const { start, end, pointCount } of chunks) {
    const bytes = await file.read(start, end);
    try {
      if (isExtendedFormat(pointFormat) && !fitsLayers(bytes, pointCount, header))
        throw new RangeError('Wrong sizes');
      yield* decode({ bytes, pointCount, pointFormat, recordBytes }, BATCH_POINTS);
    } catch {
      throw damaged(file.name);
    }
  }
}
