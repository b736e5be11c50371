import { cutShort, quote } from '../../file-errors.js';
import type { NumberType } from '../../numbers.js';
import type { InputFile } from '../../source.js';
import { peekText, TextScanner } from '../../text.js';

/** Indexed by NumberType. */
const TYPE_NAMES = [
  ['int8', 'char'],
  ['uint8', 'uchar'],
  ['int16', 'short'],
  ['uint16', 'ushort'],
  ['int32', 'int'],
  ['uint32', 'uint'],
  ['int64'],
  ['uint64'],
  ['float32', 'float'],
  ['float64', 'double'],
];

export interface PlyProperty {
  name: string;
  type: NumberType;
  /** For a list, the type of its length. */
  lengthType: NumberType | undefined;
}

export interface PlyElement {
  name: string;
  count: number;
  properties: PlyProperty[];
}

const ENCODINGS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

export interface PlyHeader {
  encoding: (typeof ENCODINGS)[number];
  /** Without those that hold nothing. */
  elements: PlyElement[];
  /** The pictures that its `comment TextureFile` lines name. */
  textureFiles: string[];
  /** For a text body, stands on the header's last line. */
  scanner: TextScanner;
  /** The first byte of a binary body. */
  bodyStart: number;
}

const [TAB, SPACE] = [9, 32];
export const [LF, CR] = [10, 13];
/** The bit by which a small letter differs from its capital. */
const LOWER_CASE = 32;
const END_HEADER = Array.from('end_header', (letter) => letter.charCodeAt(0));

/** The byte after the header's last line break, or -1 where the header is cut or is not in single bytes. */
export function findBodyStart(bytes: Uint8Array): number {
  // The break that began this line, or 0 once the line has had a word.
  let lineBreak = 0;
  for (let at = 0; at < bytes.length && bytes[at] !== 0; at++) {
    if (bytes[at] === LF || bytes[at] === CR) lineBreak = bytes[at];
    if (bytes[at] <= SPACE && lineBreak) continue;
    if (
      lineBreak &&
      END_HEADER.every((code, offset) => (bytes[at + offset] | LOWER_CASE) === (code | LOWER_CASE))
    ) {
      at += END_HEADER.length;
      while (bytes[at] === SPACE || bytes[at] === TAB) at++;
      // After a header whose lines end in a lone CR, an LF is data.
      return at + (bytes[at] === CR && bytes[at + 1] === LF && lineBreak !== CR ? 2 : 1);
    }
    lineBreak = 0;
  }
  return -1;
}

function parseType(scanner: TextScanner, word: string): NumberType {
  const type = TYPE_NAMES.findIndex((names) => names.includes(word));
  if (type < 0) throw scanner.error(`${quote(word)} is not a PLY property type, such as float or uchar.`);
  return type;
}

function parseHeader(scanner: TextScanner, bodyStart: number): PlyHeader {
  const word = (): string => scanner.word().toLowerCase();
  const elements: PlyElement[] = [];
  const textureFiles: string[] = [];
  let encoding: PlyHeader['encoding'] | undefined;
  while (scanner.nextLine()) {
    const keyword = word();
    if (keyword === 'format') {
      const written = word();
      encoding = ENCODINGS.find((known) => known === written);
      if (!encoding) throw scanner.error(`the format ${quote(written)} is none of ${ENCODINGS.join(', ')}.`);
    } else if (keyword === 'element') {
      const name = word();
      const count = scanner.integer();
      if (count < 0) throw scanner.error(`an element cannot have ${count} entries.`);
      elements.push({ name, count, properties: [] });
    } else if (keyword === 'property') {
      if (elements.length === 0) throw scanner.error('a property comes before any element.');
      const first = word();
      const lengthType = first === 'list' ? parseType(scanner, word()) : undefined;
      const type = parseType(scanner, first === 'list' ? word() : first);
      elements.at(-1)!.properties.push({ name: word(), type, lengthType });
    } else if (keyword === 'comment') {
      // MeshLab lets `<this>` stand for the model's own name.
      const stem = (): string => scanner.name.replace(/\.[^.]*$/, '');
      if (word() === 'texturefile') textureFiles.push(scanner.restAsName().replace('<this>', stem));
    } else if (keyword === 'end_header') {
      if (!encoding) throw scanner.error('the header has no "format" line.');
      if (encoding !== 'ascii' && bodyStart < 0) {
        throw scanner.error('this binary PLY was saved again as text, which destroys it. Use the original.');
      }
      const filled = elements.filter(({ count, properties }) => count > 0 && properties.length > 0);
      return { encoding, elements: filled, textureFiles, scanner, bodyStart };
    }
  }
  throw cutShort(scanner.name, 'its header has no "end_header" line');
}

export function readPlyHeader(file: InputFile): PlyHeader {
  const bodyStart = findBodyStart(file.bytes);
  if (bodyStart >= 0) {
    const header = parseHeader(new TextScanner(file, peekText(file, bodyStart)), bodyStart);
    if (header.encoding !== 'ascii') return header;
  }
  return parseHeader(new TextScanner(file), -1);
}
