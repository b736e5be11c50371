// Text without a header of its own: a point on each line, or else a matrix of heights.
import { FigureError } from '../../../errors.js';
import { formatError } from '../../file-errors.js';
import type { InputFile } from '../../source.js';
import { extensionOf } from '../../archive/unpack.js';
import { DEGREES, FOOT } from '../../crs/coordinate-system.js';
import { gridPoints, type Points } from './lattice.js';
import { readMatrix } from './matrix.js';
import type { Raster } from '../raster.js';
import { readSheet, type Sheet } from '../../table/sheet.js';
import { Table } from '../../table/table.js';

const X_NAME = /^((point |utm |coord )?x|lon|lng|long|longitude|(utm )?(e|east|easting)|col|column)\b/;
const Y_NAME = /^((point |utm |coord )?y|lat|latitude|(utm )?(n|north|northing)|row)\b/;
const Z_NAME = /^((point )?z|h|height|alt|altitude|elev|elevation|depth|value|grid code|band ?1)\b/;
const IN_FEET = /\b(ft|feet|ftus)\b/;
/** Room for an index, a colour and a normal beside x, y and z. */
const MOST_POINT_COLUMNS = 10;

type Columns = [x: number, y: number, z: number];

const columnOf = ({ values, width, height }: Sheet, column: number): Float64Array =>
  new Float64Array(height).map((_, row) => values[row * width + column]);

function namedColumns(name: string, names: string[]): Columns | undefined {
  const [x, y, z] = [X_NAME, Y_NAME, Z_NAME].map((pattern) => names.findIndex((word) => pattern.test(word)));
  if (x < 0 || y < 0 || (names.length > MOST_POINT_COLUMNS && z < 0)) return undefined;
  const others = names.flatMap((word, column) =>
    column === x || column === y || /^(|f?id|index)$/.test(word) ? [] : [column],
  );
  if (z >= 0 || others.length === 1) return [x, y, z >= 0 ? z : others[0]];
  if (others.length === 0) throw formatError(name, 'it has x and y, but no column of heights.');
  throw formatError(
    name,
    `none of its columns (${names.join(', ')}) is named as the height. Name that one "z".`,
  );
}

/** The orders worth trying where the columns have no names. */
function likelyColumns({ width }: Sheet): Columns[] {
  return [[0, 1, 2], width > 3 ? [1, 2, 3] : [1, 2, 0]];
}

const within = (values: Float64Array, limit: number): boolean =>
  values.every((value) => Math.abs(value) <= limit);

/** A second column that is too large for a latitude, in fractions of a unit and over a few units, is a longitude. */
const isLatitudeFirst = (first: Float64Array, second: Float64Array): boolean =>
  within(first, 90) &&
  within(second, 180) &&
  second.every((value) => Math.abs(value) > 90 && Math.abs(value - second[0]) < 5) &&
  !second.every(Number.isInteger);

function readPoints(table: Table, sheet: Sheet, columns: Columns, names?: string[]): Raster {
  if (sheet.wordInCorner) throw sheet.wordInCorner;
  const [x, y, z] = columns.map((column) => columnOf(sheet, column));
  const unplaced = x.findIndex((value, row) => !Number.isFinite(value + y[row]));
  if (unplaced >= 0) throw formatError(table.name, `point ${unplaced + 1} has no x or no y.`);
  const [xName, yName, zName] = columns.map((column) => names?.[column] ?? '');
  const points: Points = !names && isLatitudeFirst(x, y) ? { x: y, y: x, z } : { x, y, z };
  if (yName.startsWith('row')) points.y = y.map((row) => -row);
  if (zName.startsWith('depth') && z.some((depth) => depth > 0) && !z.some((depth) => depth < 0))
    points.z = z.map((depth) => 0 - depth);

  const raster = gridPoints(table.name, points, !/[\r\n]\s*$/.test(table.text.slice(-80)));
  if (/^l/.test(xName) && within(x, 360) && within(y, 90)) raster.system = DEGREES;
  if (IN_FEET.test(xName)) raster.system = { kind: 'planar', unit: FOOT };
  if (IN_FEET.test(zName)) raster.heightUnit = FOOT;
  else if (/\b(m|met(er|re)s)\b/.test(zName)) raster.heightUnit = 1;
  return raster;
}

export function readXyzOrMatrix(file: InputFile): Raster {
  const table = new Table(file);
  const sheet = readSheet(table);
  const { width, height } = sheet;
  const names = sheet.heading?.map((word) =>
    word
      .toLowerCase()
      .replace(/[^a-z\d]+/g, ' ')
      .trim(),
  );
  if (width < 3 && sheet.wordsInColumn) throw sheet.wordsInColumn;
  const named = names && namedColumns(file.name, names);
  if (named) return readPoints(table, sheet, named, names);
  if (width < 3 || width > MOST_POINT_COLUMNS) return readMatrix(file.name, sheet);

  // A table that is long and narrow is a list of points, and any other may be a small matrix.
  const mustBePoints = extensionOf(file.name) === 'xyz' || height > (width === 3 ? 3 : 4 * width);
  const failures: FigureError[] = [];
  for (const columns of likelyColumns(sheet)) {
    try {
      const raster = readPoints(table, sheet, columns);
      if (mustBePoints || raster.samples.length === height) return raster;
    } catch (thrown) {
      if (!(thrown instanceof FigureError)) throw thrown;
      failures.push(thrown);
    }
  }
  if (mustBePoints) throw failures[0];
  return readMatrix(file.name, sheet);
}
