/** Rows of numbers as a student's program prints them, among its headings, counts and remarks. */
import { counted } from '../counted.js';
import type { FigureError } from '../errors.js';
import { formatError, quote } from '../formats/file-errors.js';
import type { InputFile } from '../formats/source.js';
import { linesOf, type Line } from '../formats/table/cells.js';
import { Header, type Columns } from '../formats/table/header.js';
import { underHeader, wordRows, type WordRow } from '../formats/table/words.js';
import { decodeText } from '../formats/text.js';

export interface Row {
  /** From 1. */
  line: number;
  /** NaN where the program printed that, or an infinity: it is a result to explain, not bad input. */
  numbers: number[];
}

export interface LabeledRow extends Row {
  /** The words that are not numbers. */
  labels: string[];
  startsWithLabel: boolean;
}

export interface Layout {
  /** How many numbers a row may hold. */
  widths: number[];
  /** The columns that a header may name, the best choice first. */
  headers: Columns[];
  /** Completes the sentence "Each row should be …". */
  description: string;
}

export interface PrintedRows {
  rows: LabeledRow[];
  /** The most that printing can have changed a value of this size. */
  rounding(value: number): number;
}

const NO_VALUE = /^(none|null|nil|undefined|n\/a)$/i;
const SUM = /^(row_?)?(sum|total)s?$/i;
/** Half a unit in the last place, of six decimals and of six significant digits. */
const SIX_DECIMALS = 5e-7;
export const SIX_DIGITS = 5e-6;
/** Numbers with fewer decimals, such as 0.5 and 0.25, are likelier to be exact than rounded. */
const FEWEST_DECIMALS = 3;

/** If the whole text is one list of lists, as JSON and NumPy print them, the inner ones, wherever lines break. */
function innerLists(text: string): Line[] | undefined {
  if (!/^[^\d[]*\[\s*[[({]/.test(text)) return undefined;
  const lists: Line[] = [];
  let [depth, line, start, firstLine] = [0, 1, 0, 1];
  for (const { 0: mark, index } of text.matchAll(/[[\](){}]|\r\n?|\n/g)) {
    if (mark.trim() === '') line++;
    else if (depth === 0 && mark !== '[') continue;
    else if (depth === 0 && lists.length > 0) return undefined;
    else if ('[({'.includes(mark)) {
      if (++depth === 2) [start, firstLine] = [index, line];
    } else if (--depth === 1) lists.push({ number: firstLine, text: text.slice(start, index) });
  }
  return lists;
}

/** Believes the names in a row that gives one before each number, as "b=0.3 g=0.2 r=0.1" and JSON objects do. */
function byOwnNames(layouts: Columns[]): (row: WordRow) => WordRow {
  let last: { key: string; header: Header } | undefined;
  return (row) => {
    const { words, values } = row;
    if (words.length % 2 > 0 || values.some((value, at) => at % 2 === 0 && value !== undefined)) return row;
    const [names, numbers] = [0, 1].map((parity) => words.filter((_, at) => at % 2 === parity));
    // A name that comes twice is an index in a label, as in "i=0 j=1 F(i,j)=0.5".
    if (new Set(names).size < names.length) return row;
    if (last?.key !== names.join()) last = { key: names.join(), header: new Header(names, layouts) };
    return last.header.isLikely ? underHeader(row, last.header, numbers) : row;
  };
}

/** Parts numbers from labels. A sum that the program printed as its own check is no part of the row. */
function labeled({ line, words, values }: WordRow): LabeledRow {
  const row: LabeledRow = { line, numbers: [], labels: [], startsWithLabel: false };
  for (let at = 0; at < words.length; at++) {
    const value = values[at] ?? (NO_VALUE.test(words[at]) ? NaN : undefined);
    if (value !== undefined) row.numbers.push(value);
    else if (SUM.test(words[at]) && (at === 0 || at === words.length - 2)) break;
    else {
      row.startsWithLabel ||= row.numbers.length === 0;
      row.labels.push(words[at]);
    }
  }
  return row;
}

/** A count, a size, or the numbers of a matrix's columns. */
const isPreamble = ({ numbers }: Row): boolean =>
  numbers.every(Number.isInteger) &&
  (numbers.length <= 3 || numbers.every((value, at) => value === numbers[0] + at));

/** Whether a line that is not as long as a row can be passed over. One that is labelled as the `last` row was cannot. */
const isRemark = (row: LabeledRow, last: LabeledRow | undefined): boolean =>
  last
    ? row.startsWithLabel && row.labels.join() !== last.labels.join()
    : row.startsWithLabel || isPreamble(row);

/** A file in which every fraction has the same few `decimals` was printed with no more. */
function roundingOf(decimals: Set<number>): PrintedRows['rounding'] {
  const [places] = decimals;
  const isFixed = decimals.size === 1 && places >= FEWEST_DECIMALS && places < 6;
  const absolute = isFixed ? 0.5 * 10 ** -places : SIX_DECIMALS;
  return (value) => absolute + SIX_DIGITS * Math.abs(value);
}

/** The lines that hold as many numbers as the layout allows. */
export function readPrintedRows(file: InputFile, { widths, headers, description }: Layout): PrintedRows {
  const misfit = ({ line, numbers, labels, startsWithLabel }: LabeledRow): FigureError => {
    const stray = labels.length > 0 && !startsWithLabel ? ` and ${quote(labels[0])}` : '';
    const cause = `it has ${counted(numbers.length, 'number')}${stray}. Each row should be ${description}.`;
    return formatError(`${file.name}, line ${line}`, cause);
  };
  const text = decodeText(file);
  const reordered = byOwnNames(headers);
  const rows: LabeledRow[] = [];
  const decimals = new Set<number>();
  let longestRemark: LabeledRow | undefined;
  for (const words of wordRows(file.name, innerLists(text) ?? linesOf(text), headers)) {
    const printed = reordered(words);
    const row = labeled(printed);
    const { line, numbers, labels, startsWithLabel } = row;
    if (numbers.length === 0) continue;
    if (printed.conflict) throw formatError(`${file.name}, line ${line}`, printed.conflict);
    const hasWordForNumber =
      printed.isInColumns && labels.length > 0 && !startsWithLabel && numbers.length > 1;
    if (hasWordForNumber) throw misfit(row);
    if (widths.includes(numbers.length)) {
      rows.push(row);
      for (const word of decimals.size > 1 ? [] : printed.words)
        if (/\d[.,]\d/.test(word)) decimals.add(word.length - 1 - word.search(/[.,]/));
    } else if (!isRemark(row, rows.at(-1))) throw misfit(row);
    else if (numbers.length > (longestRemark?.numbers.length ?? 0)) longestRemark = row;
  }
  if (rows.length > 0) return { rows, rounding: roundingOf(decimals) };
  throw longestRemark
    ? misfit(longestRemark)
    : formatError(file.name, `it has no rows of numbers. Each row should be ${description}.`);
}

/** The rows in the order of their first column, if that numbers them from 0 or from 1. */
export function inNumberedOrder(rows: Row[]): Row[] | undefined {
  const sorted = rows.toSorted((a, b) => a.numbers[0] - b.numbers[0]);
  const isFrom = (base: number): boolean => sorted.every(({ numbers }, at) => numbers[0] === base + at);
  return isFrom(0) || isFrom(1) ? sorted : undefined;
}

export const withoutFirstColumn = (rows: Row[]): Row[] =>
  rows.map(({ line, numbers }) => ({ line, numbers: numbers.slice(1) }));
