// The heightfields of the University of Utah's CS 6620: "nx ny minz maxz", one separator byte, then floats.
// nx and ny count cells. x is the slow index, and y grows northwards.
import { gridStatistics, type Grid } from '../../geometry/grid.js';
import { viewOf } from '../archive/archives.js';
import { checkGridSize, type Raster } from '../elevation/raster.js';
import { cutShort, formatError, quote } from '../file-errors.js';
import type { InputFile } from '../source.js';
import { peekText } from '../text.js';

const HEADER = /^\s*(\d+)\s+(\d+)\s+([-+.\de]+)\s+([-+.\de]+)\s/i;
/** As a share of the header's bounds: how far printing may have rounded them. */
const ROUNDING = 1e-4;

export function readHf(file: InputFile): Raster {
  const { name, bytes } = file;
  const head = peekText(file, 256);
  const header = HEADER.exec(head);
  if (!header) throw formatError(name, `it starts with ${quote(head)}, where "nx ny minz maxz" is expected.`);
  const [columns, rows] = [Number(header[1]) + 1, Number(header[2]) + 1];
  checkGridSize(name, columns, rows);
  const size = 4 * columns * rows;
  // Any byte may start the data, so only the size can show that the header ends in CR LF.
  const endsInCrLf = head.startsWith('\r\n', header[0].length - 1) && bytes.length > header[0].length + size;
  const start = header[0].length + (endsInCrLf ? 1 : 0);
  const sizes = `${columns} × ${rows} samples take ${size} bytes, and it has ${bytes.length - start}`;
  if (bytes.length - start < size) throw cutShort(name, sizes);
  if (!/^\s{0,2}$/.test(String.fromCharCode(...bytes.subarray(start + size, start + size + 3)))) {
    throw formatError(name, `${sizes}. The header must count cells, and the file be written in binary mode.`);
  }

  const view = viewOf(bytes.subarray(start));
  const read = (littleEndian: boolean): Float32Array => {
    const samples = new Float32Array(columns * rows);
    for (let column = 0, at = 0; column < columns; column++) {
      for (let row = rows - 1; row >= 0; row--, at += 4)
        samples[row * columns + column] = view.getFloat32(at, littleEndian);
    }
    return samples;
  };
  // The byte order is the writer's. The stated bounds are too coarse to use, but they do tell the order.
  const misfit = (heights: Float32Array): number => {
    const { min, max } = gridStatistics({ heights });
    return Math.abs(min - Number(header[3])) + Math.abs(max - Number(header[4]));
  };
  const tolerance = ROUNDING * (Math.abs(Number(header[3])) + Math.abs(Number(header[4])));
  const little = read(true);
  const big = misfit(little) <= tolerance ? undefined : read(false);
  return { format: 'hf', columns, rows, samples: big && misfit(big) < tolerance ? big : little };
}

/** Little-endian. The format has no cell size, and no mark for voids, which are written as NaN. */
export function writeHf(grid: Grid): Uint8Array<ArrayBuffer> {
  const { columns, rows, heights } = grid;
  const { min, max } = gridStatistics(grid);
  const header = new TextEncoder().encode(`${columns - 1} ${rows - 1} ${min} ${max}\n`);
  const bytes = new Uint8Array(header.length + 4 * heights.length);
  bytes.set(header);
  const view = viewOf(bytes);
  for (let column = 0, at = header.length; column < columns; column++) {
    for (let row = rows - 1; row >= 0; row--, at += 4)
      view.setFloat32(at, heights[row * columns + column], true);
  }
  return bytes;
}
