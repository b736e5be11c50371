// A table with one height in each cell, as spreadsheets, NumPy, pandas, R and MATLAB save a matrix.
import { formatError } from '../../file-errors.js';
import { checkGridSize, type Raster } from '../raster.js';
import type { Sheet } from '../../table/sheet.js';

/** As a share of the step: how far rounding may have moved a value of an axis. */
const ROUNDING = 0.1;
/** Two columns that are longer than this are more likely points without their heights. */
const LONGEST_PAIR_OF_COLUMNS = 8;

/** The step between evenly spaced values, which may be rounded. Undefined for other values. */
function evenStep(values: number[]): number | undefined {
  const step = (values[values.length - 1] - values[0]) / (values.length - 1);
  const isEven = values.every(
    (value, index) => Math.abs(value - values[0] - index * step) < ROUNDING * Math.abs(step),
  );
  return isEven ? step : undefined;
}

const isCounting = (values: number[]): boolean =>
  (values[0] === 0 || values[0] === 1) && values.every((value, index) => value === values[0] + index);

const rowOf = ({ values, width }: Sheet, row: number): number[] => [
  ...values.subarray(row * width, (row + 1) * width),
];
const columnOf = ({ values, width, height }: Sheet, column: number): number[] =>
  Array.from({ length: height }, (_, row) => values[row * width + column]);

/** How many rows at the top, and columns at the left, only number the others. What lies next to them tells them from a ramp. */
function numberingOf(sheet: Sheet): [top: number, left: number] {
  const { width, height, heading } = sheet;
  const isAbove =
    !heading && width > 3 && height > 2 && isCounting(rowOf(sheet, 0)) && evenStep(rowOf(sheet, 1)) !== 1;
  const isBeside =
    height > 1 &&
    isCounting(columnOf(sheet, 0)) &&
    (heading
      ? /^(|id|index|row|n[or]\.?)$/i.test(heading[0])
      : height > 3 && evenStep(columnOf(sheet, 1)) !== 1);
  // Both at once, from one corner, are heights that rise both ways.
  return isAbove && isBeside ? [0, 0] : [Number(isAbove), Number(isBeside)];
}

export function readMatrix(name: string, sheet: Sheet): Raster {
  const { values, width, height } = sheet;
  if (sheet.wordsInColumn) throw sheet.wordsInColumn;
  // Numbers along the top and down the side of a table with an empty corner are its x and y.
  const [xs, ys] = [rowOf(sheet, 0).slice(1), columnOf(sheet, 0).slice(1)];
  const [stepX, stepY] = [evenStep(xs), evenStep(ys)];
  const hasAxes = Number.isNaN(values[0]) && stepX !== undefined && stepY !== undefined;
  if (sheet.wordInCorner && !hasAxes) throw sheet.wordInCorner;
  const [top, left] = hasAxes ? [1, 1] : numberingOf(sheet);

  const [columns, rows] = [width - left, height - top];
  if (columns === 2 && rows > LONGEST_PAIR_OF_COLUMNS)
    throw formatError(name, 'it has two columns of numbers, where x, y and z are needed.');
  checkGridSize(name, columns, rows);
  const samples = new Float32Array(columns * rows);
  for (let row = 0; row < rows; row++) {
    samples.set(values.subarray((row + top) * width + left, (row + top + 1) * width), row * columns);
  }
  const raster: Raster = { format: 'matrix', columns, rows, samples };
  if (hasAxes && !(isCounting(xs) && isCounting(ys)))
    raster.placement = { origin: [xs[0], ys[0]], step: [stepX, stepY] };
  return raster;
}
