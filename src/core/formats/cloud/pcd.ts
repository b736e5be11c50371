// The Point Cloud Library's PCD: a text header, then rows of text, rows of bytes, or packed columns.
import { viewOf } from '../archive/archives.js';
import { cutShort, formatError, quote } from '../file-errors.js';
import type { ParsedMesh } from '../mesh/mesh-file.js';
import { checkVertexCount } from '../mesh/mesh-parts.js';
import { copyColumn, NumberType, TYPE_BYTES } from '../numbers.js';
import type { InputFile } from '../source.js';
import { TextScanner } from '../text.js';
import { PACKED_COLOR_NAMES, vertexColumns, type Column, type Field } from './fields.js';
import { MAX_LZF_RATIO, unpackLzf } from './lzf.js';

/** In the order of NumberType. */
const TYPE_CODES = ['i1', 'u1', 'i2', 'u2', 'i4', 'u4', 'i8', 'u8', 'f4', 'f8'];
const LONGEST_HEADER = 1 << 16;

interface PcdField extends Field {
  /** Values in the field, as in a histogram. */
  length: number;
}

interface PcdHeader {
  fields: PcdField[];
  count: number;
  encoding: string;
}

const bytesOf = (fields: PcdField[]): number =>
  fields.reduce((sum, { type, length }) => sum + TYPE_BYTES[type] * length, 0);

/** Leaves the scanner on the DATA line. */
function readHeader(scanner: TextScanner): PcdHeader {
  const lines = new Map<string, string[]>();
  while (!lines.has('data')) {
    if (!scanner.nextLine()) throw cutShort(scanner.name, 'its header has no DATA line');
    lines.set(scanner.word().toLowerCase(), scanner.rest().toLowerCase().split(/\s+/));
  }
  const numberOn = (keyword: string): number | undefined =>
    lines.has(keyword) ? Number(lines.get(keyword)![0]) : undefined;
  const count = numberOn('points') ?? numberOn('width')! * (numberOn('height') ?? 1);
  if (!(Number.isInteger(count) && count >= 0))
    throw formatError(scanner.name, 'its header gives no count of POINTS.');
  const fields = (lines.get('fields') ?? lines.get('columns') ?? []).map((name, place): PcdField => {
    const wordOn = (keyword: string, usual: string): string => lines.get(keyword)?.[place] ?? usual;
    const type = TYPE_CODES.indexOf(wordOn('type', 'f') + wordOn('size', '4'));
    const length = Number(wordOn('count', '1'));
    if (type < 0 || !(Number.isInteger(length) && length >= 0))
      throw formatError(scanner.name, `the TYPE, SIZE or COUNT of its field ${quote(name)} is not valid.`);
    const isPackedColor = PACKED_COLOR_NAMES.includes(name) && TYPE_BYTES[type] === 4;
    return { name: length > 0 ? name : '', type: isPackedColor ? NumberType.Uint32 : type, length };
  });
  return { fields, count, encoding: lines.get('data')![0] };
}

const float = new Float32Array(1);
const bitsOfFloat = new Uint32Array(float.buffer);

/** PCL once printed a packed colour as the float with its bits, and now prints the integer. */
function packedColor(value: number): number {
  if (value >>> 0 === value) return value;
  float[0] = value;
  return bitsOfFloat[0];
}

function readText(scanner: TextScanner, { fields, count }: PcdHeader, columns: Column[]): void {
  const targets = fields.map((_, place) => columns.find((column) => column.place === place));
  for (let point = 0; point < count; point++) {
    if (!scanner.nextLine()) throw cutShort(scanner.place, `it ends after ${point} of ${count} points`);
    for (let place = 0; place < fields.length; place++) {
      // Padding is declared, but not printed.
      for (let item = fields[place].name === '_' ? 0 : fields[place].length; item > 0; item--) {
        const value = scanner.numberOrNaN();
        const target = targets[place];
        if (!target || item < fields[place].length) continue;
        target.values[target.step * point + target.first] =
          target.values instanceof Uint32Array ? packedColor(value) : value;
      }
    }
  }
  if (scanner.nextLine() && /[\d.+-]/.test(scanner.peek()))
    throw scanner.error('there are more points than the header declares. Correct its POINTS line.');
}

function unpackColumns(name: string, body: Uint8Array, size: number): Uint8Array {
  const packedSize = body.length < 8 ? Infinity : viewOf(body).getUint32(0, true);
  if (8 + packedSize > body.length) throw cutShort(name, 'it ends inside its compressed points');
  const unpacked = size <= MAX_LZF_RATIO * packedSize && unpackLzf(body.subarray(8, 8 + packedSize), size);
  if (unpacked) return unpacked;
  throw formatError(name, 'its compressed points are damaged, or do not match its header. Export it again.');
}

function readBinary(data: Uint8Array, { fields, count, encoding }: PcdHeader, columns: Column[]): void {
  const isByColumn = encoding !== 'binary';
  for (const { place, values, first, step } of columns) {
    const start = bytesOf(fields.slice(0, place)) * (isByColumn ? count : 1);
    const rowBytes = bytesOf(isByColumn ? [fields[place]] : fields);
    copyColumn(
      { view: viewOf(data), littleEndian: true, start, rowBytes },
      fields[place].type,
      values,
      first,
      step,
    );
  }
}

export function readPcd(file: InputFile): ParsedMesh {
  const { name, bytes } = file;
  // One character for each byte, so that the match ends where the points start.
  const start = new TextDecoder('latin1').decode(bytes.subarray(0, LONGEST_HEADER));
  const binaryHeader = /^[^]*?[\r\n][ \t]*DATA[ \t]+binary\w*[ \t]*\r?\n/i.exec(start)?.[0];
  const scanner = new TextScanner(
    binaryHeader ? { name, bytes: bytes.subarray(0, binaryHeader.length) } : file,
  );
  const header = readHeader(scanner);
  const { fields, count, encoding } = header;
  checkVertexCount(name, count);
  if (!(binaryHeader ? ['binary', 'binary_compressed'] : ['ascii']).includes(encoding))
    throw scanner.error(
      `${quote(encoding)} is none of ascii, binary and binary_compressed, or its points are missing.`,
    );

  const size = count * bytesOf(fields);
  const body = binaryHeader ? bytes.subarray(binaryHeader.length) : undefined;
  const data = body && encoding === 'binary_compressed' && count > 0 ? unpackColumns(name, body, size) : body;
  if (data ? data.length < size : scanner.text.length < count * fields.length)
    throw cutShort(name, `it is too short for the ${count} points that it declares`);
  const vertices = vertexColumns(fields, count);
  if (!vertices) throw formatError(name, 'its points have no x, y and z fields.');
  if (data) readBinary(data, header, vertices.columns);
  else readText(scanner, header, vertices.columns);
  return { format: 'pcd', mesh: { ...vertices.finish(), triangles: new Uint32Array() }, warnings: [] };
}
