// Finds the block of numbers in a text file, between any titles, column names and footnotes.
import type { FigureError } from '../../errors.js';
import { cutShort, formatError, quote } from '../file-errors.js';
import { NumberList } from '../number-list.js';
import type { Line } from './cells.js';
import { isBlank, isLabel, isNumber, type Table } from './table.js';

export interface Sheet {
  /** Row by row. NaN for empty cells. */
  values: Float64Array;
  width: number;
  height: number;
  /** The name above each column. */
  heading?: string[];
  /** What to say if a word in the first cell, which reads as NaN, turns out to be no corner of a table. */
  wordInCorner?: FigureError;
  /** What to say if a column of words, which is left out, turns out to be missed. */
  wordsInColumn?: FigureError;
}

/** For each cell in a row of data, whether it holds words. */
type RowPattern = boolean[];

/** The pattern is taken from about so many cells. A long line counts for few, so that twenty lines are always read. */
const [SAMPLED_CELLS, CELLS_PER_LINE] = [2000, 100];
const UNITS_LINE = /^[\s,;"]*[([]?(m|ft|deg\w*|units?)\b/i;

const filledLength = (cells: string[]): number => cells.findLastIndex((cell) => !isBlank(cell)) + 1;

/** The commonest pattern among the first lines with numbers in them. */
function findPattern(table: Table): RowPattern {
  const counts = new Map<string, number>();
  let commonest = '';
  let sampled = 0;
  for (const line of table.lines()) {
    const cells = table.cells(line);
    if (cells.filter(isNumber).length < 2) continue;
    const pattern = cells.map((cell) => (isLabel(cell) ? 'a' : '0')).join('');
    counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
    if (counts.get(pattern)! > (counts.get(commonest) ?? 0)) commonest = pattern;
    sampled += Math.min(cells.length, CELLS_PER_LINE);
    if (sampled > SAMPLED_CELLS) break;
  }
  if (commonest) return [...commonest].map((mark) => mark === 'a');
  const [first] = table.lines();
  throw formatError(table.name, `it starts with ${quote(first?.text ?? '')} and has no rows of numbers.`);
}

/** Whether a line is the first row of data. One with a slip in it is, so that it is reported and not skipped. */
function startsData(cells: string[], pattern: RowPattern): boolean {
  const numeric = cells.filter((_, column) => !pattern[column]);
  const [numbers, words] = [numeric.filter(isNumber).length, numeric.filter(isLabel).length];
  const isWhole = cells.length === pattern.length;
  // Between spaces, a stray word makes a cell of its own. A title seldom holds a whole row of fractions.
  const fractions = cells.filter((cell) => isNumber(cell) && /[.,]/.test(cell)).length;
  if (words > 0) return (isWhole && numbers > words) || (words === 1 && fractions > 2);
  return numbers > 1 || (isWhole && filledLength(cells) === cells.length && !numeric.includes('-'));
}

function isFootnote(cells: string[], pattern: RowPattern): boolean {
  const numbers = cells.filter(isNumber).length;
  const fitsData = pattern[0] || cells.length === pattern.length;
  return isLabel(cells[0]) && numbers < (fitsData ? 1 : 3);
}

/** Names are often a comment, and not always separated as the numbers are. */
function namesIn(table: Table, line: Line, length: number): string[] | undefined {
  const text = line.text.replace(/^\s*(#|\/\/|%)+\s*/, '');
  const ways = [table.cells({ ...line, text }), text.split(/[,;\t]/), text.trim().split(/\s+(?![([])/)];
  return ways.find(
    (names) => names.length >= length - 1 && filledLength(names) > 1 && filledLength(names) <= length,
  );
}

function findStart(table: Table, pattern: RowPattern): { first: Line; heading?: Line; names?: string[] } {
  let above: { heading: Line; names: string[] } | undefined;
  for (const line of table.lines()) {
    if (startsData(table.cells(line), pattern)) return { first: line, ...above };
    const names = namesIn(table, line, pattern.length);
    const isUnderNames = above && (UNITS_LINE.test(line.text) || !/\p{L}/u.test(line.text));
    if (names && !isUnderNames) above = { heading: line, names };
  }
  throw formatError(table.name, 'it has no rows of numbers.');
}

function raggedError(table: Table, line: Line, count: number, usual: number): FigureError {
  const cause = `it has ${count} cells where other lines have ${usual}`;
  const isCut = count < usual && table.text.trimEnd().endsWith(line.text.trimEnd());
  return isCut ? cutShort(table.place(line), cause) : formatError(table.place(line), `${cause}.`);
}

/** Empty columns between others are voids, unless they only space the numbers out, as doubled tabs do. */
function keptColumns(pattern: RowPattern, used: boolean[]): number[] {
  const [left, right] = [used.indexOf(true), used.lastIndexOf(true)];
  const isSpacedOut = 2 * used.filter(Boolean).length - 1 <= right - left + 1;
  return [...pattern.keys()].filter(
    (column) => used[column] || (!isSpacedOut && !pattern[column] && column > left && column < right),
  );
}

function selectColumns(values: Float64Array, width: number, kept: number[]): Float64Array {
  if (kept.length === width) return values;
  return new Float64Array((values.length / width) * kept.length).map(
    (_, at) => values[Math.floor(at / kept.length) * width + kept[at % kept.length]],
  );
}

/** Leaves out columns of words, such as names, and empty columns to the left and right. */
export function readSheet(table: Table): Sheet {
  const pattern = findPattern(table);
  const { first, heading, names } = findStart(table, pattern);
  const list = new NumberList(Float64Array);
  const used = pattern.map(() => false);
  const wordAt = (column: number): FigureError => table.notANumber(table.cells(first)[column], first);
  const wordInCorner = !pattern[0] && isLabel(table.cells(first)[0]) ? wordAt(0) : undefined;
  let footnote: Line | undefined;

  for (const line of table.lines()) {
    if (line.number < first.number || line.text === heading?.text) continue;
    const cells = table.cells(line);
    const filled = filledLength(cells);
    if (filled === 0) continue;
    if (!Number(cells[0]) && isFootnote(cells, pattern)) {
      footnote ??= line;
      continue;
    }
    if (footnote) throw table.notANumber(footnote.text, footnote);
    if (wordInCorner && line.number === first.number) cells[0] = '';
    const lacksNumbers = cells.length <= (list.length ? used.lastIndexOf(true) : pattern.length - 1);
    if (filled > pattern.length || lacksNumbers) throw raggedError(table, line, filled, pattern.length);
    for (let column = 0; column < pattern.length; column++) {
      const cell = pattern[column] ? '' : (cells[column] ?? '');
      used[column] ||= !isBlank(cell);
      list.push(table.value(cell, line));
    }
  }

  const kept = keptColumns(pattern, used);
  // R writes no name above its row names.
  const shift = names?.length === pattern.length - 1 && used.at(-1) ? 1 : 0;
  // Words down the left side name the rows.
  const wordsColumn = pattern.indexOf(true, kept.length > 2 ? 1 : 0);
  return {
    values: selectColumns(list.toArray(), pattern.length, kept),
    width: kept.length,
    height: list.length / pattern.length,
    heading: names && kept.map((column) => (names[column - shift] ?? '').trim()),
    wordInCorner,
    wordsInColumn: wordsColumn < 0 ? undefined : wordAt(wordsColumn),
  };
}
