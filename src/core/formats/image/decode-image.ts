// Pictures are decoded here and not by the browser, so that Node and every worker get the same pixels.
import decodeJpegWithLibrary from 'jpeg-js/lib/decoder.js';
import { loadDecoder } from '../../decoders/load.js';
import { FigureError } from '../../errors.js';
import type { RgbaImage } from '../../geometry/color/image.js';
import { LIMITS } from '../../limits.js';
import { formatError } from '../file-errors.js';
import type { InputFile } from '../source.js';
import { decodeBmp, decodeTga } from './bitmaps.js';
import { detectImageFormat, imageSize, type ImageFormat } from './image-header.js';
import { decodePng } from './png.js';

export type ImageDecoder = (file: InputFile) => RgbaImage;

/** Each block of 8 × 8 pixels takes at least one bit. */
const MOST_JPEG_PIXELS_PER_BYTE = 512;

function decodeJpeg({ bytes }: InputFile): RgbaImage {
  const size = imageSize(bytes, 'jpeg');
  if (size.width * size.height > MOST_JPEG_PIXELS_PER_BYTE * bytes.length)
    throw new RangeError('Too few bytes');
  // Our own limit on pixels has been applied.
  const limits = { maxResolutionInMP: Infinity, maxMemoryUsageInMB: Infinity };
  const { width, height, data } = decodeJpegWithLibrary(bytes, { useTArray: true, ...limits });
  return { width, height, data };
}

const DECODERS = { png: decodePng, jpeg: decodeJpeg, bmp: decodeBmp, tga: decodeTga };

async function loadWebpDecoder(): Promise<ImageDecoder> {
  const decode = await (await loadDecoder('webp')).createWebpDecoder();
  return ({ bytes }) => {
    const { width, height, data } = decode(bytes)!;
    return { width, height, data: new Uint8Array(data.buffer, data.byteOffset, data.length) };
  };
}

/** Anything that a decoder throws means that the file is damaged. */
function explainFailure<Result>({ name }: InputFile, decode: () => Result): Result {
  try {
    return decode();
  } catch (thrown) {
    if (thrown instanceof FigureError) throw thrown;
    throw formatError(name, 'the picture is truncated or damaged. Download or export it again.');
  }
}

/** The pixels that a picture's header declares. Throws if they are none, or more than the limit. */
export function checkedPixelCount(file: InputFile, format: ImageFormat): number {
  const { name } = file;
  const { width, height } = explainFailure(file, () => imageSize(file.bytes, format));
  if (width * height === 0) throw formatError(name, 'the picture has no pixels.');
  if (width * height <= LIMITS.imagePixels) return width * height;
  throw new FigureError(
    'limit',
    `${name} has ${width} × ${height} pixels, more than the limit of 134 million. Use a smaller version of it.`,
  );
}

/** A synchronous decoder for one format. It refuses an oversized picture by its header, and ignores EXIF turns. */
export async function loadImageDecoder(format: ImageFormat): Promise<ImageDecoder> {
  const decode = format === 'webp' ? await loadWebpDecoder() : DECODERS[format];
  return (file) => {
    checkedPixelCount(file, format);
    return explainFailure(file, () => decode(file));
  };
}

/** Told by the content where that can tell. Throws for anything that we do not decode. */
export function imageFormatOf({ name, bytes }: InputFile): ImageFormat {
  const format = detectImageFormat(bytes);
  if (format) return format;
  if (/\.bmp$/i.test(name) && String.fromCharCode(bytes[0], bytes[1]) === 'BM') return 'bmp';
  if (/\.tga$/i.test(name)) return 'tga';
  const kind = String.fromCharCode(...bytes.subarray(1, 4)) === 'KTX' ? 'a KTX texture, ' : '';
  throw new FigureError(
    'unsupported',
    `${name} is ${kind}not a PNG, JPEG or WebP picture. Save it as one of those.`,
  );
}

/** Decodes a PNG, JPEG, WebP, BMP or TGA. Bad input rejects with a `FigureError`. */
export const decodeImage = async (file: InputFile): Promise<RgbaImage> =>
  (await loadImageDecoder(imageFormatOf(file)))(file);
