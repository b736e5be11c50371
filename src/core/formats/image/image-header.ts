// A picture's format and size, from its first bytes, so that a huge one is refused before it is decoded.
import { viewOf } from '../archive/archives.js';

export type WebImageFormat = 'png' | 'jpeg' | 'webp';
export type ImageFormat = WebImageFormat | 'bmp' | 'tga';

export interface ImageSize {
  width: number;
  height: number;
}

const textAt = (bytes: Uint8Array, at: number): string => String.fromCharCode(...bytes.subarray(at, at + 4));

/** By a signature, which BMP barely has and TGA lacks. */
export function detectImageFormat(bytes: Uint8Array): WebImageFormat | undefined {
  if (textAt(bytes, 0) === '\x89PNG') return 'png';
  if (bytes[0] === 0xff && bytes[1] === 0xd8 && bytes[2] === 0xff) return 'jpeg';
  return textAt(bytes, 0) === 'RIFF' && textAt(bytes, 8) === 'WEBP' ? 'webp' : undefined;
}

/** JPEG's SOF markers, which hold the size, are C0 to CF but for three that mean something else. */
const isSofMarker = (marker: number): boolean => marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);

function jpegSize(view: DataView): ImageSize {
  let at = 2;
  for (;;) {
    const marker = view.getUint8(at + 1);
    if (view.getUint8(at) !== 0xff || marker === 0xff) at++;
    else if (isSofMarker(marker)) return { width: view.getUint16(at + 7), height: view.getUint16(at + 5) };
    else at += 2 + view.getUint16(at + 2);
  }
}

function webpSize(view: DataView, chunk: string): ImageSize {
  const bits = (at: number, shift: number, count: number): number =>
    (view.getUint32(at, true) >>> shift) & (2 ** count - 1);
  if (chunk === 'VP8X') return { width: bits(24, 0, 24) + 1, height: bits(26, 8, 24) + 1 };
  if (chunk === 'VP8L') return { width: bits(21, 0, 14) + 1, height: bits(21, 14, 14) + 1 };
  return { width: bits(26, 0, 14), height: bits(26, 16, 14) };
}

/** Throws a RangeError if the bytes end before they say it. */
export function imageSize(bytes: Uint8Array, format: ImageFormat): ImageSize {
  const view = viewOf(bytes);
  if (format === 'png') return { width: view.getUint32(16), height: view.getUint32(20) };
  if (format === 'bmp') return { width: view.getUint32(18, true), height: Math.abs(view.getInt32(22, true)) };
  if (format === 'tga') return { width: view.getUint16(12, true), height: view.getUint16(14, true) };
  return format === 'jpeg' ? jpegSize(view) : webpSize(view, textAt(bytes, 12));
}
