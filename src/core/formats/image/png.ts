import { decode, type DecodedPng } from 'fast-png';
import { FigureError } from '../../errors.js';
import type { RgbaImage } from '../../geometry/color/image.js';
import { viewOf } from '../archive/archives.js';
import { cutShort, formatError } from '../file-errors.js';
import type { InputFile } from '../source.js';

/** At its best, deflate spends two bits on a run of 258 bytes. */
const MOST_DEFLATE_RATIO = 1032;

/** Pixels of 1, 2 or 4 bits share bytes, and each row starts a new one. */
function unpackBits({ data, width, height, depth }: DecodedPng): Uint8Array {
  const rowBytes = Math.ceil((width * depth) / 8);
  return new Uint8Array(width * height).map((_, pixel) => {
    const bit = (pixel % width) * depth;
    return (
      (data[Math.floor(pixel / width) * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) &
      ((1 << depth) - 1)
    );
  });
}

/** A PNG's samples at their own depth, one to a place in `data`. The caller has checked its size. */
export function decodePngSamples({ name, bytes }: InputFile): DecodedPng {
  const view = viewOf(bytes);
  const [width, height, depth, isInterlaced] = [view.getUint32(16), view.getUint32(20), bytes[24], bytes[28]];
  if ((width * height * depth) / 8 > MOST_DEFLATE_RATIO * bytes.length) {
    throw cutShort(name, `${width} × ${height} pixels do not fit in ${bytes.length} bytes`);
  }
  // The library would scramble these.
  if (depth < 8 && isInterlaced) {
    throw new FigureError(
      'unsupported',
      `${name} is interlaced with ${depth} bits a pixel. Save it with 8 or 16.`,
    );
  }
  try {
    const png = decode(bytes, { checkCrc: true });
    return depth < 8 ? { ...png, data: unpackBits(png) } : png;
  } catch {
    throw formatError(name, 'the PNG is truncated or damaged. Download or export it again.');
  }
}

export function decodePng(file: InputFile): RgbaImage {
  const { width, height, depth, channels, palette, transparency, data: samples } = decodePngSamples(file);
  if (channels === 4 && samples instanceof Uint8Array) return { width, height, data: samples };
  const data = new Uint8Array(4 * width * height);
  const scale = 255 / (2 ** depth - 1);
  const channelStep = channels < 3 ? 0 : 1;
  for (let to = 0, at = 0; to < data.length; to += 4, at += channels) {
    if (palette && channels === 1) {
      const entry = palette[samples[at]] ?? palette[0];
      for (let channel = 0; channel < 4; channel++) data[to + channel] = entry[channel] ?? 255;
      continue;
    }
    for (let channel = 0; channel < 3; channel++)
      data[to + channel] = samples[at + channel * channelStep] * scale + 0.5;
    if (channels % 2 === 0) data[to + 3] = samples[at + channels - 1] * scale + 0.5;
    else data[to + 3] = transparency?.every((key, channel) => samples[at + channel] === key) ? 0 : 255;
  }
  return { width, height, data };
}
