// Lines, comments, cells and their numbers, for every reader of rows of numbers.
import type { FigureError } from '../../errors.js';
import { formatError, quote } from '../file-errors.js';
import { parseNumber } from '../text.js';

/** Thousands in groups, as in 1,234,567.8 or 1 234,5. The first capture is the mark between them. */
const GROUPED = /^[+−-]?[1-9]\d{0,2}([,.'’\s])\d{3}(\1\d{3})*((?!\1)[.,]\d*)?$/;
/** One thousand and five, or one and a bit. */
export const AMBIGUOUS = /^[+−-]?[1-9]\d{0,2}[.,]\d{3}$/;
/** A spreadsheet's errors, such as #DIV/0!, start like comments, and must not pass for them. */
const COMMENT = /((^|\s)%|(?<=^|[\s\d)\]])(#(?!n\/a|[a-z/0]+[!?])|\/\/)).*/i;

export interface Line {
  /** Counted from 1. */
  number: number;
  text: string;
}

export function* linesOf(text: string): Generator<Line> {
  const pattern = /([^\r\n]*)(?:\r*\n|\r|$)/y;
  for (let number = 1; pattern.lastIndex < text.length; number++) {
    // Old DOS programs end a file with Ctrl+Z.
    const line = pattern.exec(text)![1].replace('\x1a', '');
    if (/[^\s"]/.test(line)) yield { number, text: line };
  }
}

export const withoutComment = (text: string): string =>
  /[#/%]/.test(text) ? text.replace(COMMENT, '') : text;

/** A separator within quotes is part of its cell. */
export function splitCells(line: string, separator: string | RegExp): string[] {
  const isSpace = typeof separator !== 'string';
  if (!line.includes('"')) return (isSpace ? line.trim() : line).split(separator);
  const cells = [''];
  line
    .trim()
    .split('"')
    .forEach((part, index) => {
      const [first, ...others] = index % 2 ? [part] : part.split(separator);
      cells[cells.length - 1] += first;
      for (const other of others) cells.push(other);
    });
  return cells;
}

/** The value of a cell, with a lone mark taken for the decimal one. NaN if it is no number. */
export function looseNumber(cell: string): number {
  const word = cell.trim();
  const groupMark = AMBIGUOUS.test(word) ? undefined : GROUPED.exec(word)?.[1];
  return parseNumber(groupMark ? word.replaceAll(groupMark, '') : word);
}

export const ambiguousNumber = (place: string, word: string): FigureError =>
  formatError(
    place,
    `the ${word.includes('.') ? 'point' : 'comma'} in ${quote(word)} could mark decimals or thousands. ` +
      'Save the numbers without grouping, or with more or fewer than three decimals.',
  );
