/** The files in which a student's program gives its form factors or its radiosities. */
import {
  inNumberedOrder,
  readPrintedRows,
  withoutFirstColumn,
  type Row,
} from '../../checking/printed-rows.js';
import { counted } from '../../counted.js';
import type { FigureError } from '../../errors.js';
import { formatError } from '../../formats/file-errors.js';
import type { InputFile } from '../../formats/source.js';
import { vectorAt } from '../../geometry/vector.js';
import type { Rgb } from '../scene/scene.js';
import type { Matrix } from './matrix.js';

export interface PrintedFormFactors {
  matrix: Matrix;
  /** The number that the file gives its first patch. */
  firstNumber: number;
  /** How far the printed digits may have moved a value. */
  rounding: (value: number) => number;
  lineOf(sender: number, receiver?: number): number | undefined;
}

export interface PrintedRadiosities {
  colors: Rgb[];
  firstNumber: number;
  lines?: number[];
  /** The colours are bytes for a screen, with some exposure and gamma. */
  areBytes?: boolean;
  /** They come from vertices that neighbouring patches share. */
  areSmoothed?: boolean;
}

/** For each column, the names that a header may give it. */
const TRIPLE = ['i|from|sender|source', 'j|to|receiver|target', 'f|ff|fij|formfactor|value'];
const COLOR = ['r|red', 'g|green', 'b|blue'];

/** Rows that start with the number of their patch may come in any order. */
function byPatch(
  file: InputFile,
  rows: Row[],
  width: number,
  layout: string,
): { rows: Row[]; firstNumber: number } {
  if (rows.every(({ numbers }) => numbers.length === width)) return { rows, firstNumber: 0 };
  const sorted = rows.every(({ numbers }) => numbers.length > width) && inNumberedOrder(rows);
  if (sorted) return { rows: withoutFirstColumn(sorted), firstNumber: sorted[0].numbers[0] };
  const { line } = rows.find(({ numbers }) => numbers.length > width)!;
  throw formatError(
    `${file.name}, line ${line}`,
    `it has one number too many. Each row should be ${layout}.`,
  );
}

const miscounted = (file: InputFile, rows: Row[], count: number): FigureError =>
  formatError(
    file.name,
    `it has ${counted(rows.length, 'row')}, where the scene has ${counted(count, 'face')}. Each face is one patch, in order.`,
  );

function fromTriples(file: InputFile, rows: Row[], count: number): Omit<PrintedFormFactors, 'rounding'> {
  const firstNumber = rows.some(({ numbers }) => numbers[0] === 0 || numbers[1] === 0) ? 0 : 1;
  const matrix = new Float32Array(count ** 2);
  const lines = new Uint32Array(count ** 2);
  for (const { line, numbers } of rows) {
    const [sender, receiver] = [numbers[0] - firstNumber, numbers[1] - firstNumber];
    if (![sender, receiver].every((patch) => Number.isInteger(patch) && patch >= 0 && patch < count)) {
      const range = `${firstNumber} to ${count - 1 + firstNumber}`;
      throw formatError(
        `${file.name}, line ${line}`,
        `a row should be i j F, with patches numbered from ${range}. Each face is one patch, in order.`,
      );
    }
    matrix[sender * count + receiver] += numbers[2];
    lines[sender * count + receiver] = line;
  }
  const lineOf = (sender: number, receiver?: number): number | undefined =>
    (receiver === undefined
      ? lines.subarray(sender * count, (sender + 1) * count).find(Boolean)
      : lines[sender * count + receiver]) || undefined;
  return { matrix, firstNumber, lineOf };
}

/** A matrix with a row for each sender, or rows of `i j F`. */
export function readFormFactors(file: InputFile, count: number): PrintedFormFactors {
  const layout = `the ${count} form factors from one patch, since the scene has ${counted(count, 'face')}, or i j F`;
  const { rows: all, rounding } = readPrintedRows(file, {
    widths: [count, count + 1, 3],
    headers: [TRIPLE],
    description: layout,
  });
  const isTriple = ({ numbers }: Row): boolean =>
    numbers.length === 3 && numbers.slice(0, 2).every(Number.isInteger);
  // With two or three patches a matrix has three columns too, but its diagonal is 0 where i and j differ.
  const isMatrix =
    all.length === count &&
    all.every(({ numbers }, at) => numbers.length >= count && numbers.at(at - count) === 0);
  // A file of triples may start with the matrix's size.
  const isSize = (row: Row, at: number): boolean =>
    at === 0 && row.numbers[0] === count && row.numbers[1] === count;
  if (!isMatrix && all.every(isTriple)) {
    const triples = all.filter((row, at) => !isSize(row, at));
    return { ...fromTriples(file, triples, count), rounding };
  }

  const headed = all.filter(({ numbers }) => numbers.length >= count);
  const hasColumnNumbers = headed.length === count + 1 && headed[0].numbers.every(Number.isInteger);
  const body = hasColumnNumbers ? headed.slice(1) : headed;
  if (body.length !== count) throw miscounted(file, body, count);
  const { rows, firstNumber } = byPatch(file, body, count, layout);
  const matrix = new Float32Array(count ** 2);
  rows.forEach(({ numbers }, sender) => matrix.set(numbers, sender * count));
  return { matrix, rounding, firstNumber, lineOf: (sender) => rows[sender].line };
}

/** A row of `r g b` for each patch. */
export function readRadiosityRows(file: InputFile, count: number): PrintedRadiosities {
  const layout = 'r g b, perhaps after the patch’s number';
  const headers = [['patch|patchid|id|i|index|face', ...COLOR], COLOR];
  const printed = readPrintedRows(file, { widths: [3, 4], headers, description: layout }).rows;
  if (printed.length !== count) throw miscounted(file, printed, count);
  const { rows, firstNumber } = byPatch(file, printed, 3, layout);
  if (count > 2 && inNumberedOrder(rows))
    throw formatError(
      file.name,
      `its rows have only two numbers after the patch’s. Each should be ${layout}.`,
    );
  const values = rows.flatMap(({ numbers }) => numbers);
  return {
    colors: rows.map(({ numbers }) => vectorAt(numbers, 0)),
    firstNumber,
    lines: rows.map(({ line }) => line),
    areBytes: values.includes(255) && values.every((value) => Number.isInteger(value) && value <= 255),
  };
}
