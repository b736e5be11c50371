// Strips and tiles that are small JPEG or WebP pictures, as in most aerial photographs.
import decodeJpeg from 'jpeg-js/lib/decoder.js';
import { FigureError } from '../../../errors.js';
import type { RgbaImage } from '../../../geometry/color/image.js';
import { loadImageDecoder } from '../../image/decode-image.js';
import { imageSize } from '../../image/image-header.js';
import type { Unpack } from './compression.js';
import { PHOTOMETRIC, type TiffImage } from './directory.js';

const MARKER_BYTES = 2;

function jpegDecoderOf(image: TiffImage): (block: Uint8Array) => RgbaImage {
  // The tables stand once, as a JPEG without a picture. They go between a block's first marker and its next.
  const tables = image.numbers('JPEGTables').slice(MARKER_BYTES, -MARKER_BYTES);
  const colorTransform = image.photometric === PHOTOMETRIC.yCbCr;
  return (block) => {
    const whole = new Uint8Array(block.length + tables.length);
    whole.set(block.subarray(0, MARKER_BYTES));
    whole.set(tables, MARKER_BYTES);
    whole.set(block.subarray(MARKER_BYTES), MARKER_BYTES + tables.length);
    return decodeJpeg(whole, {
      useTArray: true,
      colorTransform,
      maxResolutionInMP: Infinity,
      maxMemoryUsageInMB: Infinity,
    });
  };
}

export async function lossyUnpacker(
  name: string,
  image: TiffImage,
  format: 'jpeg' | 'webp',
  channels: number,
): Promise<Unpack> {
  if (image.bits !== 8 || (format === 'jpeg' && channels !== 1 && channels !== 3)) {
    throw new FigureError(
      'unsupported',
      `${name} is compressed as ${format.toUpperCase()} with samples of ${channels} × ${image.bits} bits. Save it with three bands of 8 bits, or with Deflate.`,
    );
  }
  const webp = format === 'webp' && (await loadImageDecoder(format));
  const decode = webp ? (bytes: Uint8Array) => webp({ name, bytes }) : jpegDecoderOf(image);
  return (block, capacity) => {
    const { width, height } = imageSize(block, format);
    if (width !== image.blockSize[0] || width * height * channels > capacity) throw new RangeError();
    const { data } = decode(block);
    const samples = new Uint8Array(width * height * channels);
    for (let from = 0, to = 0; to < samples.length; from += 4)
      for (let channel = 0; channel < channels; channel++) samples[to++] = data[from + channel];
    return samples;
  };
}
