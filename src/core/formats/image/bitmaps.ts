// BMP and TGA, the plain rows of blue, green and red in which older models keep their textures.
import { FigureError } from '../../errors.js';
import type { RgbaImage } from '../../geometry/color/image.js';
import { viewOf } from '../archive/archives.js';
import type { InputFile } from '../source.js';
import { imageSize, type ImageSize } from './image-header.js';

interface Rows extends ImageSize {
  bytes: Uint8Array;
  pixelBytes: number;
  rowBytes: number;
  isTopFirst: boolean;
  hasAlpha: boolean;
  /** For pixels of one byte: blue, green, red and one more byte each. Without it they are grey. */
  palette?: Uint8Array;
}

function toRgba({
  width,
  height,
  bytes,
  pixelBytes,
  rowBytes,
  isTopFirst,
  hasAlpha,
  palette,
}: Rows): RgbaImage {
  if (bytes.length < (height - 1) * rowBytes + width * pixelBytes) throw new RangeError('Too few rows');
  const data = new Uint8Array(4 * width * height);
  const step = pixelBytes === 1 && !palette ? 0 : 1;
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, at = (isTopFirst ? y : height - 1 - y) * rowBytes; x < width; x++, at += pixelBytes) {
      const blue = palette ? 4 * bytes[at] : at;
      for (let channel = 2; channel >= 0; channel--) data[to++] = (palette ?? bytes)[blue + step * channel];
      data[to++] = hasAlpha ? bytes[at + 3] : 255;
    }
  }
  return { width, height, data };
}

function checkKind({ name }: InputFile, isPlain: boolean, bitCount: number): void {
  if (isPlain && [8, 24, 32].includes(bitCount)) return;
  throw new FigureError('unsupported', `${name} is a rare kind of BMP or TGA. Save it as PNG.`);
}

const BMP_FILE_HEADER_BYTES = 14;
/** No compression, and masks for the channels, which writers set to the usual order. */
const PLAIN_BMP_METHODS = [0, 3];

export function decodeBmp(file: InputFile): RgbaImage {
  const { bytes } = file;
  const view = viewOf(bytes);
  const size = imageSize(bytes, 'bmp');
  const bitCount = view.getUint16(28, true);
  checkKind(file, PLAIN_BMP_METHODS.includes(view.getUint32(30, true)), bitCount);
  return toRgba({
    ...size,
    bytes: bytes.subarray(view.getUint32(10, true)),
    pixelBytes: bitCount / 8,
    rowBytes: 4 * Math.ceil((size.width * bitCount) / 32),
    isTopFirst: view.getInt32(22, true) < 0,
    hasAlpha: false,
    palette: bitCount === 8 ? bytes.subarray(BMP_FILE_HEADER_BYTES + view.getUint32(14, true)) : undefined,
  });
}

const TGA_HEADER_BYTES = 18;
const [TRUE_COLOR, GRAY, RUN_LENGTH] = [2, 3, 8];
const LONGEST_RUN = 128;
/** In the descriptor byte. */
const [ALPHA_BIT_COUNT, TOP_FIRST] = [0xf, 0x20];

/** Each packet is a count, then one pixel to repeat or that many pixels. */
function unpackRuns(packed: Uint8Array, pixelBytes: number, size: number): Uint8Array {
  const out = new Uint8Array(Math.min(size, LONGEST_RUN * packed.length));
  for (let at = 0, to = 0; to < size;) {
    const length = pixelBytes * ((packed[at] % LONGEST_RUN) + 1);
    const stored = packed[at++] >= LONGEST_RUN ? pixelBytes : length;
    if (!(at + stored <= packed.length)) throw new RangeError('Too few packets');
    for (let byte = 0; byte < length; byte++) out[to++] = packed[at + (byte % stored)];
    at += stored;
  }
  return out;
}

export function decodeTga(file: InputFile): RgbaImage {
  const { bytes } = file;
  const size = imageSize(bytes, 'tga');
  const [idBytes, hasColorMap, type] = bytes;
  const [bitCount, descriptor] = bytes.subarray(16);
  checkKind(file, !hasColorMap && [TRUE_COLOR, GRAY].includes(type & ~RUN_LENGTH), bitCount);
  const [pixelBytes, stored] = [bitCount / 8, bytes.subarray(TGA_HEADER_BYTES + idBytes)];
  const rowBytes = size.width * pixelBytes;
  return toRgba({
    ...size,
    bytes: type & RUN_LENGTH ? unpackRuns(stored, pixelBytes, rowBytes * size.height) : stored,
    pixelBytes,
    rowBytes,
    isTopFirst: (descriptor & TOP_FIRST) !== 0,
    hasAlpha: bitCount === 32 && (descriptor & ALPHA_BIT_COUNT) > 0,
  });
}
