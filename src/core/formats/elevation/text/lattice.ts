// Puts points that lie on a regular grid, in any order and with any of them missing, back on it.
import { FigureError } from '../../../errors.js';
import { formatError } from '../../file-errors.js';
import { checkGridSize, type Raster } from '../raster.js';

export interface Points {
  x: Float64Array;
  y: Float64Array;
  z: Float64Array;
}

interface Axis {
  start: number;
  step: number;
  count: number;
}

/** How far from its line a coordinate may be, in cells: degrees are often rounded to four or five places. */
const ROUNDING = 0.15;
/** Scattered points with whole coordinates lie on a grid too, but seldom next to each other. */
const LEAST_SHARE_WITH_NEIGHBORS = 0.5;
/** Of the grid's samples. Fewer are scattered points, for which a huge grid would be allocated. */
const LEAST_FILL = 0.01;
/** As a share of an axis: a smaller gap is noise in the last digits. */
const NOISE = 1e-6;

function fitAxis(coordinates: Float64Array): Axis | undefined {
  const lines = coordinates
    .slice()
    .sort()
    .filter((value, at, sorted) => value !== sorted[at - 1]);
  const [start, extent] = [lines[0], lines[lines.length - 1] - lines[0]];
  const gaps = lines.subarray(1).map((value, at) => value - lines[at]);
  const wide = gaps.filter((gap) => gap > NOISE * extent).sort();
  const usualGap = wide[(wide.length - 1) >> 1];
  const cells = gaps.reduce((sum, gap) => sum + Math.round(gap / usualGap), 0);
  const step = extent / cells;
  const isOnLine = (value: number): boolean =>
    Math.abs((value - start) / step - Math.round((value - start) / step)) < ROUNDING;
  return lines.every(isOnLine) ? { start, step, count: cells + 1 } : undefined;
}

const scattered = (name: string, count: number): FigureError =>
  new FigureError(
    'unsupported',
    `${name} holds ${count} scattered points, not an evenly spaced grid. Interpolate them onto one first, as gdal_grid does.`,
  );

/** Whether the missing points are those that would come after the last one, along its row or its column. */
const allFollow = (given: Uint8Array, last: number, missing: number, columns: number): boolean =>
  [1, -1, columns, -columns].some((stride) => {
    let count = 0;
    while (given[last + (count + 1) * stride] === 0) count++;
    return count === missing;
  });

/** The points that have another next to them in their row, and one in their column. */
function countWithNeighbors(given: Uint8Array, columns: number): number {
  let count = 0;
  for (let at = 0; at < given.length; at++) {
    const column = at % columns;
    const beside = (column > 0 && given[at - 1]) || (column < columns - 1 && given[at + 1]);
    if (given[at] && beside && (given[at - columns] || given[at + columns])) count++;
  }
  return count;
}

/** `endsAbruptly` says that the file has no line end after its last point. */
export function gridPoints(name: string, { x, y, z }: Points, endsAbruptly: boolean): Raster {
  const [across, up] = [fitAxis(x), fitAxis(y)];
  if (!across || !up || z.length < LEAST_FILL * across.count * up.count) throw scattered(name, z.length);
  const [columns, rows] = [across.count, up.count];
  checkGridSize(name, columns, rows);

  const samples = new Float32Array(columns * rows).fill(NaN);
  const given = new Uint8Array(columns * rows);
  let count = 0;
  let last = 0;
  for (let point = 0; point < z.length; point++) {
    last =
      Math.round((y[point] - up.start) / up.step) * columns +
      Math.round((x[point] - across.start) / across.step);
    if (given[last] && !Object.is(samples[last], Math.fround(z[point]))) {
      throw formatError(
        name,
        `the point (${x[point]}, ${y[point]}) has two heights, ${samples[last]} and ${z[point]}. A grid has one.`,
      );
    }
    count += 1 - given[last];
    given[last] = 1;
    samples[last] = z[point];
  }

  if (countWithNeighbors(given, columns) < LEAST_SHARE_WITH_NEIGHBORS * count) throw scattered(name, count);

  const missing = given.length - count;
  if (endsAbruptly && missing > 0 && allFollow(given, last, missing, columns)) {
    throw formatError(
      name,
      `the file is truncated: it stops ${missing} points before the end of a row. Export it again.`,
    );
  }
  return {
    format: 'xyz',
    columns,
    rows,
    samples,
    placement: { origin: [across.start, up.start], step: [across.step, up.step] },
    warnings: missing
      ? [`${missing} of the ${columns} × ${rows} points are missing, and are shown as voids.`]
      : [],
  };
}
