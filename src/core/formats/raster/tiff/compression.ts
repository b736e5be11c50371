// Unpacks a TIFF's strips and tiles. No decoder here can loop for ever, or outgrow its block, on a damaged file.
import { unzlibSync } from 'fflate';
import { FigureError } from '../../../errors.js';
import type { TiffImage } from './directory.js';
import { unpackLzw } from './lzw.js';
import { unpackZstd } from './zstd.js';

export const COMPRESSION = {
  none: 1,
  lzw: 5,
  jpeg: 7,
  deflate: 8,
  oldDeflate: 32_946,
  packBits: 32_773,
  lerc: 34_887,
  zstd: 50_000,
  webp: 50_001,
};

export const isLossy = (image: TiffImage): boolean => image.numbers('Compression')[0] === COMPRESSION.jpeg;

/** Gives new bytes, of which there should be at most `capacity`. */
export type Unpack = (packed: Uint8Array, capacity: number) => Uint8Array;

function adler32(bytes: Uint8Array): number {
  const modulus = 65_521;
  // The most bytes after which both sums are still small integers.
  const run = 2048;
  let [low, high] = [1, 0];
  for (let start = 0; start < bytes.length; start += run) {
    for (let at = start, end = Math.min(start + run, bytes.length); at < end; at++) high += low += bytes[at];
    [low, high] = [low % modulus, high % modulus];
  }
  return high * 2 ** 16 + low;
}

function unpackDeflate(packed: Uint8Array, capacity: number): Uint8Array {
  const greatestRatio = 1032;
  const bytes = unzlibSync(packed, {
    out: new Uint8Array(Math.min(capacity, greatestRatio * packed.length)),
  });
  // fflate skips the checksum. It ends the stream, which some writers pad.
  const checksum = adler32(bytes);
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  for (let at = packed.length - 4; at >= 0; at--) if (view.getUint32(at) === checksum) return bytes.slice();
  throw new RangeError();
}

/** Each run starts with a signed byte n. From 0 up, n + 1 bytes are copied, and below 0 one byte is repeated 1 − n times. */
function unpackPackBits(packed: Uint8Array, capacity: number): Uint8Array {
  const greatestRatio = 64;
  const bytes = new Uint8Array(Math.min(capacity, greatestRatio * packed.length));
  let written = 0;
  for (let at = 0; at < packed.length && written < bytes.length;) {
    const count = (packed[at++] << 24) >> 24;
    if (count >= 0)
      for (const end = Math.min(packed.length, at + count + 1); at < end;) bytes[written++] = packed[at++];
    else if (count > -128) bytes.fill(packed[at++], written, (written += 1 - count));
  }
  return bytes.subarray(0, written);
}

export function unpackerFor(name: string, compression: number): Unpack {
  const { none, lzw, zstd, deflate, oldDeflate, packBits } = COMPRESSION;
  if (compression === none) return (packed) => packed.slice();
  if (compression === lzw) return unpackLzw;
  if (compression === zstd) return unpackZstd;
  if (compression === deflate || compression === oldDeflate) return unpackDeflate;
  if (compression === packBits) return unpackPackBits;
  throw new FigureError(
    'unsupported',
    `${name} has compression number ${compression}, which is not read. Save it with Deflate or LZW.`,
  );
}
