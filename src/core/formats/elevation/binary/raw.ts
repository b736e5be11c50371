// The square heightmaps of game engines and terrain generators: .r16, .r32 and .raw.
import { formatError } from '../../file-errors.js';
import type { InputFile } from '../../source.js';
import { extensionOf } from '../../archive/unpack.js';
import { bytesOf, type NumberType } from '../../raster/number-type.js';
import { readSamplesInEitherOrder } from './samples.js';
import { checkGridSize, type Raster } from '../raster.js';

const TYPES: Record<string, NumberType[]> = { r16: ['Uint16'], r32: ['Float32'], raw: ['Uint16', 'Uint8'] };

/** Floats fill a square of bytes too, but their last bytes, which hold the exponent, barely vary. */
function looksLikeFloats(bytes: Uint8Array): boolean {
  const variety = (lane: number): number =>
    new Set(bytes.subarray(0, 1 << 22).filter((_, at) => at % 4 === lane)).size;
  return bytes.length % 4 === 0 && 4 * variety(3) < variety(1);
}

export function readRaw({ name, bytes }: InputFile): Raster {
  const types = TYPES[extensionOf(name)];
  let type = types.find((each) => Number.isInteger(Math.sqrt(bytes.length / bytesOf(each))));
  if (!type) {
    throw formatError(
      name,
      `${bytes.length} bytes are no square of ${8 * bytesOf(types[0])}-bit samples, so the file is truncated or ` +
        'is not square. Save a heightmap that is not square as a 16-bit PNG.',
    );
  }
  if (type === 'Uint8' && looksLikeFloats(bytes)) type = 'Float32';
  const side = Math.sqrt(bytes.length / bytesOf(type));
  checkGridSize(name, side, side);
  const samples = readSamplesInEitherOrder(bytes, { type, columns: side, rows: side, littleEndian: true });
  return { format: 'raw', columns: side, rows: side, samples, isImage: true };
}
