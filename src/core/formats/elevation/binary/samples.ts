// Samples with no header of their own.
import { viewOf } from '../../archive/archives.js';
import { bytesOf, type NumberType } from '../../raster/number-type.js';

export interface SampleLayout {
  type: NumberType;
  columns: number;
  rows: number;
  littleEndian: boolean;
  /** From one row to the next, where they are not packed. */
  rowBytes?: number;
}

export function readSamples(bytes: Uint8Array, layout: SampleLayout): Float32Array {
  const sampleBytes = bytesOf(layout.type);
  const { type, columns, rows, littleEndian, rowBytes = columns * sampleBytes } = layout;
  const view = viewOf(bytes);
  const read: (at: number, littleEndian: boolean) => number = view[`get${type}`].bind(view);
  const samples = new Float32Array(columns * rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      samples[row * columns + column] = read(row * rowBytes + column * sampleBytes, littleEndian);
    }
  }
  return samples;
}

/** Fewer samples than this cannot tell noise from terrain. */
const FEWEST_TELLING_SAMPLES = 256;

/** How much consecutive samples differ, over how much distant ones do: about 1 for noise, far less for terrain. */
function noisiness(samples: Float32Array): number {
  // The golden section and an odd stride keep out of step with the rows. About 50,000 samples are looked at.
  const far = Math.floor(0.382 * samples.length);
  const ratios = { near: 0, far: 0 };
  const apart = (a: number, b: number): number =>
    a === b ? 0 : Math.abs(a - b) / (Math.abs(a) + Math.abs(b)) || 0;
  const stride = 1 + 2 * Math.floor(samples.length / 1e5);
  for (let at = 0; at + 1 < samples.length; at += stride) {
    ratios.near += apart(samples[at], samples[at + 1]);
    ratios.far += apart(samples[at], samples[(at + far) % samples.length]);
  }
  return ratios.near / ratios.far;
}

/** For a file that does not state its byte order: the layout's, unless that gives noise and the other terrain. */
export function readSamplesInEitherOrder(bytes: Uint8Array, layout: SampleLayout): Float32Array {
  const usual = readSamples(bytes, layout);
  if (usual.length < FEWEST_TELLING_SAMPLES) return usual;
  const swapped = readSamples(bytes, { ...layout, littleEndian: !layout.littleEndian });
  return 2 * noisiness(swapped) < noisiness(usual) ? swapped : usual;
}
