// Decodes a TIFF's strips or tiles, and joins them.
import { FigureError } from '../../../errors.js';
import { checkFileSize } from '../../../limits.js';
import { cutShort, formatError } from '../../file-errors.js';
import type { InputFile } from '../../source.js';
import type { PixelData, Pixels } from '../pixels.js';
import { COMPRESSION, unpackerFor, type Unpack } from './compression.js';
import { decodeLerc } from './lerc-block.js';
import { lossyUnpacker } from './lossy.js';
import type { TiffImage } from './directory.js';

const [HORIZONTAL_PREDICTOR, FLOAT_PREDICTOR] = [2, 3];

type ArrayType = {
  new (length: number): PixelData;
  new (buffer: ArrayBufferLike): PixelData;
  BYTES_PER_ELEMENT: number;
};

/** By SampleFormat and BitsPerSample. Masks have one bit, and scanned maps may have two or four. */
const ARRAY_TYPES: Record<string, ArrayType | undefined> = {
  '1 1': Uint8Array,
  '1 2': Uint8Array,
  '1 4': Uint8Array,
  '1 8': Uint8Array,
  '1 16': Uint16Array,
  '1 32': Uint32Array,
  '2 8': Int8Array,
  '2 16': Int16Array,
  '2 32': Int32Array,
  '3 32': Float32Array,
  '3 64': Float64Array,
};

/** How the samples of one strip or tile are stored. */
interface BlockFormat {
  Type: ArrayType;
  bits: number;
  width: number;
  height: number;
  channels: number;
  littleEndian: boolean;
  predictor: number;
  isLerc: boolean;
  /** Undoes the compression, or for LERC the one around it. */
  unpack: Unpack;
}

interface Block {
  data: PixelData;
  valid?: Uint8Array | null;
}

function swapBytes(bytes: Uint8Array, size: number): void {
  for (let at = 0; at < bytes.length; at += size) {
    for (let low = at, high = at + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

/** Each value becomes the sum of those before it in its row and channel. Overflow is meant to wrap. */
function accumulate(values: PixelData | BigUint64Array, rowLength: number, stride: number): void {
  const numbers = values as Uint8Array;
  for (let row = 0; row < values.length; row += rowLength) {
    for (let at = row + stride; at < row + rowLength; at++) numbers[at] += numbers[at - stride];
  }
}

/** The floating-point predictor stores each row as planes of bytes, the most significant first. */
function joinBytePlanes(planes: Uint8Array, rowBytes: number, size: number): Uint8Array {
  const bytes = new Uint8Array(planes.length);
  for (let row = 0, from = 0; row < bytes.length; row += rowBytes) {
    for (let lane = size - 1; lane >= 0; lane--) {
      for (let at = row + lane; at < row + rowBytes; at += size) bytes[at] = planes[from++];
    }
  }
  return bytes;
}

function decodeBlock(packed: Uint8Array, rows: number, format: BlockFormat): Block {
  const { Type, bits, width, height, channels, predictor, unpack } = format;
  const rowLength = width * channels;
  const rowBytes = Math.ceil((rowLength * bits) / 8);
  if (format.isLerc) {
    // LERC may add a header and a mask to samples that it cannot shrink.
    const blob = unpack(packed, 2 * height * rowBytes + 1024);
    const block = decodeLerc(blob, height * rowLength);
    if (block.data.length < rows * rowLength) throw new RangeError();
    // The writer swaps a big-endian file's bytes before LERC sees them.
    const { buffer, byteOffset, byteLength } = block.data;
    if (!format.littleEndian) swapBytes(new Uint8Array(buffer, byteOffset, byteLength), bits / 8);
    return block;
  }
  const unpacked = unpack(packed, height * rowBytes);
  if (unpacked.length < rows * rowBytes) throw new RangeError();
  const bytes =
    unpacked.buffer.byteLength === rows * rowBytes ? unpacked : unpacked.slice(0, rows * rowBytes);
  if (bits < 8) {
    const sampleAt = (row: number, bit: number): number =>
      (bytes[row * rowBytes + (bit >> 3)] >> (8 - bits - (bit & 7))) & ((1 << bits) - 1);
    return {
      data: new Uint8Array(rows * rowLength).map((_, at) =>
        sampleAt(Math.floor(at / rowLength), (at % rowLength) * bits),
      ),
    };
  }
  if (predictor === FLOAT_PREDICTOR) {
    accumulate(bytes, rowBytes, channels);
    return { data: new Type(joinBytePlanes(bytes, rowBytes, bits / 8).buffer) };
  }
  if (!format.littleEndian) swapBytes(bytes, bits / 8);
  if (predictor === HORIZONTAL_PREDICTOR) {
    const integers =
      bits === 64 ? new BigUint64Array(bytes.buffer) : new ARRAY_TYPES[`1 ${bits}`]!(bytes.buffer);
    accumulate(integers, rowLength, channels);
  }
  return { data: new Type(bytes.buffer) };
}

async function blockFormatOf(name: string, image: TiffImage): Promise<BlockFormat> {
  const { none, deflate, zstd, packBits, lerc, jpeg, webp } = COMPRESSION;
  const [compression = none] = image.numbers('Compression');
  const aroundLerc = [none, deflate, zstd][image.numbers('LercParameters')[1] ?? 0];
  const channels = image.number('PlanarConfiguration', 1) === 1 ? image.channels : 1;
  const unpack =
    compression === jpeg || compression === webp
      ? await lossyUnpacker(name, image, compression === jpeg ? 'jpeg' : 'webp', channels)
      : unpackerFor(name, compression === lerc ? aroundLerc : compression);
  const bits = image.bits;
  const Type = ARRAY_TYPES[`${image.number('SampleFormat', 1)} ${bits}`];
  if (!Type) {
    throw new FigureError(
      'unsupported',
      `${name} has ${bits}-bit samples of a rare type. Save it as 32-bit floats or 16-bit integers.`,
    );
  }
  // Writers record a predictor even for compressions that ignore it.
  const predictor = [none, packBits, jpeg, webp].includes(compression)
    ? 1
    : (image.numbers('Predictor')[0] ?? 1);
  if (predictor > FLOAT_PREDICTOR)
    throw new FigureError(
      'unsupported',
      `${name} has the unknown predictor ${predictor}. Save it with none.`,
    );
  return {
    Type,
    bits,
    width: image.blockSize[0],
    height: image.blockSize[1],
    channels,
    littleEndian: image.littleEndian,
    predictor,
    isLerc: compression === lerc,
    unpack,
  };
}

/** The bytes of each strip or tile, which are none for one that a sparse file leaves out. */
function listBlocks({ name, bytes }: InputFile, image: TiffImage, count: number): Uint8Array[] {
  const kind = image.isTiled ? 'Tile' : 'Strip';
  const [offsets, sizes] = [image.numbers(`${kind}Offsets`), image.numbers(`${kind}ByteCounts`)];
  if (!(count >= 1 && offsets.length >= count && sizes.length >= count)) {
    throw formatError(
      name,
      `its size calls for ${count} blocks of samples, but it lists ${offsets.length}. Export it again.`,
    );
  }
  return offsets.slice(0, count).map((offset, index) => {
    if (offset + sizes[index] <= bytes.length) return bytes.subarray(offset, offset + sizes[index]);
    throw cutShort(
      name,
      `${kind.toLowerCase()} ${index + 1} of ${count} ends at byte ${offset + sizes[index]}, and it has ${bytes.length}`,
    );
  });
}

/** The part of the image that a block covers. Where channels are stored apart, each has a plane of blocks. */
interface BlockPlace {
  left: number;
  top: number;
  width: number;
  height: number;
  plane: number;
}

type Samples = Omit<Pixels, 'isColor'>;

function copyBlock({ data, valid }: Block, format: BlockFormat, place: BlockPlace, samples: Samples): void {
  const { left, top, width, height, plane } = place;
  const { channels, data: target } = samples;
  const hidden = valid && (samples.hidden ??= new Uint8Array(samples.width * samples.height));
  for (let row = 0; row < height; row++) {
    const [from, to] = [row * format.width, (top + row) * samples.width + left];
    if (format.channels === channels)
      target.set(data.subarray(from * channels, (from + width) * channels), to * channels);
    else for (let at = 0; at < width; at++) target[(to + at) * channels + plane] = data[from + at];
    if (hidden && plane === 0) for (let at = 0; at < width; at++) hidden[to + at] = valid[from + at] ? 0 : 1;
  }
}

function hideBlock({ left, top, width, height }: BlockPlace, samples: Samples): void {
  samples.hidden ??= new Uint8Array(samples.width * samples.height);
  for (let row = top; row < top + height; row++)
    samples.hidden.fill(1, row * samples.width + left, row * samples.width + left + width);
}

/** The blocks that a sparse file leaves out hold its "no data" value if it has one, and else zeros. */
export async function readTiffSamples(
  file: InputFile,
  image: TiffImage,
  hasNoData = false,
): Promise<Samples> {
  const format = await blockFormatOf(file.name, image);
  const { width, height, channels } = image;
  const [across, down] = [Math.ceil(width / format.width), Math.ceil(height / format.height)];
  const blocks = listBlocks(file, image, (across * down * channels) / format.channels);
  const largest = Math.max(width * height, format.width * format.height);
  checkFileSize(`${file.name}, unpacked,`, largest * channels * format.Type.BYTES_PER_ELEMENT);
  const placeOf = (index: number): BlockPlace => {
    const [left, top] = [
      (index % across) * format.width,
      (Math.floor(index / across) % down) * format.height,
    ];
    const plane = Math.floor(index / (across * down));
    return {
      left,
      top,
      plane,
      width: Math.min(format.width, width - left),
      height: Math.min(format.height, height - top),
    };
  };

  // Allocated only once a block has borne out the header.
  let samples: Samples | undefined;
  for (const [index, packed] of blocks.entries()) {
    if (packed.length === 0) continue;
    const place = placeOf(index);
    let block;
    try {
      block = decodeBlock(packed, place.height, format);
    } catch {
      throw formatError(
        file.name,
        `block ${index + 1} of ${blocks.length} is truncated or damaged. Download or export the file again.`,
      );
    }
    samples ??= { width, height, channels, data: new format.Type(width * height * channels) };
    copyBlock(block, format, place, samples);
  }
  if (!samples) throw formatError(file.name, 'every sample is a void, so there is nothing to show.');
  for (let index = 0; hasNoData && index < across * down; index++)
    if (blocks[index]?.length === 0) hideBlock(placeOf(index), samples);
  return samples;
}
