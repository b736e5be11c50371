// The directories of a TIFF or BigTIFF: one for each image in the file, each a list of numbered tags.
import { viewOf } from '../../archive/archives.js';
import { formatError } from '../../file-errors.js';
import type { InputFile } from '../../source.js';
import { peekText } from '../../text.js';
import { bytesOf, type NumberType } from '../number-type.js';

const TAGS = {
  NewSubfileType: 254,
  ImageWidth: 256,
  ImageLength: 257,
  BitsPerSample: 258,
  Compression: 259,
  PhotometricInterpretation: 262,
  StripOffsets: 273,
  SamplesPerPixel: 277,
  RowsPerStrip: 278,
  StripByteCounts: 279,
  PlanarConfiguration: 284,
  Predictor: 317,
  ColorMap: 320,
  TileWidth: 322,
  TileLength: 323,
  TileOffsets: 324,
  TileByteCounts: 325,
  ExtraSamples: 338,
  SampleFormat: 339,
  JPEGTables: 347,
  ModelPixelScale: 33_550,
  ModelTiepoint: 33_922,
  ModelTransformation: 34_264,
  GeoKeyDirectory: 34_735,
  GeoDoubleParams: 34_736,
  GeoAsciiParams: 34_737,
  GDAL_METADATA: 42_112,
  GDAL_NODATA: 42_113,
  LercParameters: 50_674,
};
const USED_TAGS = new Set(Object.values(TAGS));

export const PHOTOMETRIC = { whiteIsZero: 0, rgb: 2, palette: 3, cmyk: 5, yCbCr: 6 };

type FieldType = NumberType | 'BigUint64';

interface Field {
  type: FieldType;
  bytes: Uint8Array;
}

/** By a field's type. Text is bytes, and no tag that we use is a fraction. */
const FIELD_TYPES: Record<number, FieldType | undefined> = {
  1: 'Uint8',
  2: 'Uint8',
  3: 'Uint16',
  4: 'Uint32',
  6: 'Int8',
  7: 'Uint8',
  8: 'Int16',
  9: 'Int32',
  11: 'Float32',
  12: 'Float64',
  16: 'BigUint64',
};

/** Enough for an image and its mask at every level of detail. A damaged list may have no end. */
const MOST_DIRECTORIES = 64;
/** The longest list is that of the blocks, which in the largest picture are fewer than this. */
const MOST_VALUES = 2 ** 22;

/** One image of the file. Its tags' values are known to lie inside the file. */
export class TiffImage {
  readonly #fields: Map<number, Field>;

  constructor(
    fields: Map<number, Field>,
    readonly littleEndian: boolean,
  ) {
    this.#fields = fields;
  }

  /** None if the tag is absent. */
  numbers(tag: keyof typeof TAGS): number[] {
    const field = this.#fields.get(TAGS[tag]);
    if (!field) return [];
    const [view, size] = [viewOf(field.bytes), bytesOf(field.type)];
    return Array.from({ length: view.byteLength / size }, (_, index) =>
      Number(view[`get${field.type}`](index * size, this.littleEndian)),
    );
  }

  number(tag: keyof typeof TAGS, otherwise = 0): number {
    return this.numbers(tag)[0] ?? otherwise;
  }

  bytes(tag: keyof typeof TAGS): Uint8Array | undefined {
    return this.#fields.get(TAGS[tag])?.bytes;
  }

  text(tag: keyof typeof TAGS): string | undefined {
    const bytes = this.bytes(tag);
    return bytes && peekText({ name: tag, bytes }, bytes.length).replaceAll('\0', '');
  }

  get width(): number {
    return this.number('ImageWidth');
  }

  get height(): number {
    return this.number('ImageLength');
  }

  get channels(): number {
    return this.number('SamplesPerPixel', 1);
  }

  get bits(): number {
    return this.number('BitsPerSample', 1);
  }

  get photometric(): number {
    return this.number('PhotometricInterpretation', 1);
  }

  get isUnsigned(): boolean {
    return this.number('SampleFormat', 1) === 1;
  }

  get isTiled(): boolean {
    return this.#fields.has(TAGS.TileWidth);
  }

  /** The width and height of a tile, or of a strip. */
  get blockSize(): [width: number, height: number] {
    if (this.isTiled) return [this.number('TileWidth'), this.number('TileLength')];
    return [this.width, Math.min(this.height, this.number('RowsPerStrip', Infinity))];
  }
}

export const isTiff = ({ bytes }: InputFile): boolean =>
  /^(II[*+]\0|MM\0[*+])/.test(String.fromCharCode(...bytes.subarray(0, 4)));

/** Throws a `RangeError` at anything that lies outside the file. */
function walkDirectories(bytes: Uint8Array): TiffImage[] {
  const view = viewOf(bytes);
  const littleEndian = bytes[0] === 'I'.charCodeAt(0);
  const isBig = view.getUint16(2, littleEndian) === '+'.charCodeAt(0);
  const [offsetType, countType] = isBig
    ? (['BigUint64', 'BigUint64'] as const)
    : (['Uint32', 'Uint16'] as const);
  const offsetBytes = bytesOf(offsetType);
  const read = (type: FieldType, at: number): number => Number(view[`get${type}`](at, littleEndian));

  const images = [];
  for (
    let at = read(offsetType, offsetBytes);
    at > 0 && images.length < MOST_DIRECTORIES;
    at = read(offsetType, at)
  ) {
    const fields = new Map<number, Field>();
    const entries = read(countType, at);
    at += bytesOf(countType);
    // An entry is a tag, a type, a count, and either the values or where they are.
    for (let entry = 0; entry < entries; entry++, at += 4 + 2 * offsetBytes) {
      const [tag, type] = [read('Uint16', at), FIELD_TYPES[read('Uint16', at + 2)]];
      if (!type || !USED_TAGS.has(tag)) continue;
      const count = read(offsetType, at + 4);
      const length = count * bytesOf(type);
      const start = length > offsetBytes ? read(offsetType, at + 4 + offsetBytes) : at + 4 + offsetBytes;
      if (count > MOST_VALUES || start + length > bytes.length) throw new RangeError();
      fields.set(tag, { type, bytes: bytes.subarray(start, start + length) });
    }
    images.push(new TiffImage(fields, littleEndian));
  }
  return images;
}

export interface Tiff {
  image: TiffImage;
  /** Smaller copies of the image, and the masks of all of them. */
  overviews: TiffImage[];
  masks: TiffImage[];
}

const [OVERVIEW, MASK] = [1, 4];

export function openTiff(file: InputFile): Tiff {
  let images: TiffImage[] = [];
  try {
    if (isTiff(file)) images = walkDirectories(file.bytes);
  } catch (thrown) {
    if (!(thrown instanceof RangeError)) throw thrown;
  }
  if (images.length === 0) {
    throw formatError(
      file.name,
      'the TIFF is truncated or damaged: its directory cannot be read. Download or export it again.',
    );
  }
  const kindOf = (image: TiffImage): number => image.number('NewSubfileType') & (OVERVIEW | MASK);
  return {
    image: images.find((image) => kindOf(image) === 0) ?? images[0],
    overviews: images.filter((image) => kindOf(image) === OVERVIEW),
    masks: images.filter((image) => kindOf(image) & MASK),
  };
}
