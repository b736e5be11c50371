/**
 * The maximum mipmap of Tevs, Ihrke and Seidel, "Maximum Mipmaps for Fast, Accurate, and Scalable Dynamic
 * Height Field Rendering". Nodes also keep their minimum, so that rays under the surface skip as well.
 */
import { FigureError } from '../errors.js';
import type { Box } from '../geometry/bounds.js';
import type { Grid } from '../geometry/grid.js';
import { LEAF_SHIFT, MAX_UNITS } from '../kernels/trace-grid-layout.js';
import { forEachIndex } from '../slices.js';
import type { Work } from '../work.js';
import { gridBox } from './grid/grid-heights.js';

export interface Mipmap {
  /**
   * The lowest and the highest height of each node, as whole `unit`s above `floor`, rounded outwards. The levels
   * follow each other from the leaves to the root, each row by row from the north.
   */
  ranges: Uint16Array;
  /** Each level's first node, and its nodes per row. */
  starts: Int32Array;
  widths: Int32Array;
  /** In metres, the height that 0 stands for in `ranges`, and what each 1 adds. */
  floor: number;
  unit: number;
  /** The bounding box of the samples, in metres from the grid's centre. */
  box: Box;
}

/** Left free below the lowest sample and above the highest, so that widened ranges still fit in 16 bits. */
const SPARE_UNITS = 4;

const LEAF_ROWS_PER_STEP = 16;

/** In metres: how near a ray must come to a patch to touch it, and how far above a hit a shadow ray starts. */
export function tolerancesOf({ floor, unit }: Mipmap): { contact: number; rayOffset: number } {
  const span = unit * MAX_UNITS;
  const magnitude = Math.abs(floor) + span;
  return {
    // Some tens of times the rounding error of a patch's equation in the largest grid.
    contact: 1e-10 * span + 1e-14 * magnitude,
    // Single precision turns a plane into a staircase, whose steps must not shadow each other.
    rayOffset: 2 ** -22 * magnitude,
  };
}

/** The number of nodes of a level that cover a side of so many samples. */
const nodesAlong = (samples: number, level: number): number => ((samples - 2) >> (LEAF_SHIFT + level)) + 1;

/** Writes the lowest and the highest sample of each leaf in a row into `extremes`, in metres. */
function measureLeafRow({ columns, rows, heights }: Grid, leafRow: number, extremes: Float32Array): void {
  const width = nodesAlong(columns, 0);
  const lastRow = Math.min(rows - 1, (leafRow + 1) << LEAF_SHIFT);
  for (let leaf = 0; leaf < width; leaf++) {
    const lastColumn = Math.min(columns - 1, (leaf + 1) << LEAF_SHIFT);
    let low = Infinity;
    let high = -Infinity;
    for (let row = leafRow << LEAF_SHIFT; row <= lastRow; row++) {
      for (let at = row * columns + (leaf << LEAF_SHIFT); at <= row * columns + lastColumn; at++) {
        const height = heights[at];
        if (Number.isNaN(height)) continue;
        low = Math.min(low, height);
        high = Math.max(high, height);
      }
    }
    extremes[2 * (leafRow * width + leaf)] = low;
    extremes[2 * (leafRow * width + leaf) + 1] = high;
  }
}

function overallRange(extremes: Float32Array): [lowest: number, highest: number] {
  let lowest = Infinity;
  let highest = -Infinity;
  for (let at = 0; at < extremes.length; at += 2) {
    lowest = Math.min(lowest, extremes[at]);
    highest = Math.max(highest, extremes[at + 1]);
  }
  return [lowest, highest];
}

/**
 * Each range is widened by a whole unit on each side, which outweighs all rounding in a traversal. Storing a number
 * rounds it down, hence the + 2. A leaf with nothing but voids gets an empty range, which every ray misses.
 */
function fillLeaves({ ranges, floor, unit }: Mipmap, extremes: Float32Array): void {
  for (let at = 0; at < extremes.length; at += 2) {
    const isVoid = extremes[at] > extremes[at + 1];
    ranges[at] = isVoid ? MAX_UNITS : (extremes[at] - floor) / unit - 1;
    ranges[at + 1] = isVoid ? 0 : (extremes[at + 1] - floor) / unit + 2;
  }
}

/** Each node gets the range of its four children. Where a level has an odd side, the last child counts twice. */
function fillLevel({ ranges, starts, widths }: Mipmap, level: number): void {
  const width = widths[level - 1];
  const height = (starts[level] - starts[level - 1]) / width;
  for (let y = 0, parent = 2 * starts[level]; y < height; y += 2) {
    const north = 2 * (starts[level - 1] + y * width);
    const south = y + 1 < height ? north + 2 * width : north;
    for (let x = 0; x < width; x += 2, parent += 2) {
      const west = 2 * x;
      const east = x + 1 < width ? west + 2 : west;
      ranges[parent] = Math.min(
        ranges[north + west],
        ranges[north + east],
        ranges[south + west],
        ranges[south + east],
      );
      ranges[parent + 1] = Math.max(
        ranges[north + west + 1],
        ranges[north + east + 1],
        ranges[south + west + 1],
        ranges[south + east + 1],
      );
    }
  }
}

/** Even a flat grid gets a range of heights that is thick compared with the rounding of its coordinates. */
const spanOf = ({ min, max }: Box): number =>
  Math.max(max[2] - min[2], 1e-3 * Math.max(max[0], max[1]), 1e-6 * Math.abs(max[2]));

function layOutLevels({ columns, rows }: Grid): [starts: number[], widths: number[]] {
  const [starts, widths] = [[0], [nodesAlong(columns, 0)]];
  for (let level = 0; nodesAlong(Math.max(columns, rows), level) > 1; level++) {
    starts.push(starts[level] + widths[level] * nodesAlong(rows, level));
    widths.push(nodesAlong(columns, level + 1));
  }
  return [starts, widths];
}

/** The result takes a twelfth of a byte per sample: 4 bytes for the 64 cells of a leaf, and a third more above. */
export function* buildMipmap(grid: Grid): Work<Mipmap> {
  const { columns, rows } = grid;
  const extremes = new Float32Array(2 * nodesAlong(columns, 0) * nodesAlong(rows, 0));
  yield* forEachIndex('measure', nodesAlong(rows, 0), LEAF_ROWS_PER_STEP, (row) =>
    measureLeafRow(grid, row, extremes),
  );
  const [lowest, highest] = overallRange(extremes);
  if (!Number.isFinite(highest - lowest)) {
    throw new FigureError('geometry', 'A terrain needs at least 2 × 2 samples, with finite heights.');
  }
  const box = gridBox(grid, lowest, highest);
  const unit = spanOf(box) / (MAX_UNITS - 2 * SPARE_UNITS);

  const [starts, widths] = layOutLevels(grid);
  const mipmap: Mipmap = {
    ranges: new Uint16Array(2 * (starts.at(-1)! + 1)),
    starts: Int32Array.from(starts),
    widths: Int32Array.from(widths),
    floor: lowest - SPARE_UNITS * unit,
    unit,
    box,
  };
  fillLeaves(mipmap, extremes);
  yield* forEachIndex('build', starts.length - 1, 1, (below) => fillLevel(mipmap, below + 1));
  return mipmap;
}
