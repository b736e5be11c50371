// ESRI's raw rasters, GridFloat .flt and .bil, which an .hdr file describes. GTOPO30's .dem is a .bil too.
import { FigureError } from '../../../errors.js';
import { cutShort, formatError, quote } from '../../file-errors.js';
import type { InputFile } from '../../source.js';
import { decodeText } from '../../text.js';
import { extensionOf } from '../../archive/unpack.js';
import { bytesOf, type NumberType } from '../../raster/number-type.js';
import { readSamples, readSamplesInEitherOrder, type SampleLayout } from './samples.js';
import { EsriHeader } from '../text/esri-header.js';
import type { Raster } from '../raster.js';

function readHeader(hdr: InputFile): EsriHeader {
  const text = decodeText(hdr);
  if (text.trimStart().startsWith('ENVI')) {
    throw new FigureError(
      'unsupported',
      `${hdr.name} is an ENVI header, not an ESRI one. Convert the raster to GeoTIFF.`,
    );
  }
  const header = new EsriHeader(hdr.name);
  for (const line of text.split(/[\r\n]+/)) header.take(line);
  return header;
}

/** The types that the header allows, the likeliest first. */
function sampleTypes(header: EsriHeader, bits: number, isGridFloat: boolean): NumberType[] {
  const stated = header.word('pixeltype') ?? (isGridFloat ? 'float' : '');
  if (stated.startsWith('float') && (bits === 32 || bits === 64)) return [`Float${bits}`];
  if (stated.startsWith('float') || (bits !== 8 && bits !== 16 && bits !== 32)) {
    throw new FigureError(
      'unsupported',
      `${header.name} describes ${bits}-bit samples. Convert the raster to GeoTIFF.`,
    );
  }
  if (stated) return [stated.startsWith('signed') ? `Int${bits}` : `Uint${bits}`];
  // ESRI's default is unsigned, but the USGS writes signed heights and floats without saying so.
  if ((header.number('nodata') ?? 0) < 0 && bits < 32) return [`Int${bits}`];
  return bits === 8 ? ['Uint8'] : bits === 16 ? ['Int16', 'Uint16'] : ['Int32', 'Float32'];
}

/** Whether a signed integer is too large for a height, yet is no void. */
const isTooHigh = (value: number, bits: number): boolean =>
  bits === 16 ? value > 30_000 && value < 32_767 : Math.abs(value) > 1e8 && Math.abs(value) < 2e9;

/** The size of a sample, for a header that gives none. */
const bitsToFill = (bytes: number, samples: number): number =>
  bytes > 2 * samples ? 32 : bytes > samples ? 16 : 8;

export function readBil(file: InputFile, hdr: InputFile): Raster {
  const header = readHeader(hdr);
  const { columns, rows } = header.size();
  const bands = header.number('nbands') ?? 1;
  if (bands !== 1) {
    throw new FigureError(
      'unsupported',
      `${file.name} has ${bands} bands, like an aerial photograph. Heights have one.`,
    );
  }
  const skipped = header.number('skipbytes') ?? 0;
  const bytes = file.bytes.subarray(Math.max(0, skipped));
  const isGridFloat = extensionOf(file.name) === 'flt';
  const bits = header.number('nbits') ?? (isGridFloat ? 32 : bitsToFill(bytes.length, columns * rows));
  const [type, otherType] = sampleTypes(header, bits, isGridFloat);

  const packedRow = columns * bytesOf(type);
  const rowBytes = Math.max(packedRow, Math.floor(header.number('totalrowbytes') ?? 0));
  const sizes = `${hdr.name} describes ${columns} × ${rows} samples of ${bits} bits, or ${rows * rowBytes} bytes, and it has ${bytes.length}`;
  if (bytes.length < (rows - 1) * rowBytes + packedRow) throw cutShort(file.name, sizes);
  if (bytes.length >= rows * rowBytes + Math.min(rowBytes, rows * bytesOf(type))) {
    throw formatError(file.name, `${sizes}. Check that the two files belong together.`);
  }

  const order = header.word('byteorder');
  if (order !== undefined && !/^[ilm]/.test(order)) {
    throw formatError(
      hdr.name,
      `the byte order is ${quote(order)}, where I, M, LSBFIRST or MSBFIRST is expected.`,
    );
  }
  const layout: SampleLayout = { type, columns, rows, rowBytes, littleEndian: !order?.startsWith('m') };
  const read = order ? readSamples : readSamplesInEitherOrder;
  let samples = read(bytes, layout);
  if (otherType && samples.some((value) => isTooHigh(value, bits)))
    samples = read(bytes, { ...layout, type: otherType });
  const noData = header.number('nodata');
  return {
    format: isGridFloat ? 'flt' : 'bil',
    columns,
    rows,
    samples,
    noData,
    placement: header.placement(),
  };
}
