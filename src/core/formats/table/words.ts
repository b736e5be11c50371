// Rows that need not line up as a table does: numbers among labels and brackets, as programs print them.
import { AMBIGUOUS, ambiguousNumber, looseNumber, withoutComment, type Line } from './cells.js';
import { readHeaderLine, type Columns, type Header, type HeaderLine } from './header.js';

export interface WordRow {
  /** Counted from 1. */
  line: number;
  words: string[];
  /** For each word: its number, NaN if it stands for one that failed, or undefined if it is a label. */
  values: (number | undefined)[];
  /** The words come from the columns that a header named. */
  isInColumns: boolean;
  /** Why a header forbids taking this for a row of data. */
  conflict?: string;
}

/** How C, Java, Python, Visual C++ and spreadsheets print a failed number. An empty cell is one too. */
const FAILED = /^([+-]?(nan(ind|q|s)?|inf(inity)?|1\.#[a-z]+\d*)|#n\/a|#[a-z/0]+[!?]|)$/i;
/** A quoted cell, or a run of characters between separators other than the comma. */
const GROUP = /"[^"]*"|[^\s;:=|"'()[\]{}<>]+/g;
/** Enough to outvote the titles, without a pass over a large file. */
const SAMPLED_LINES = 200;

const QUOTED_DECIMAL_COMMA = /"[^"]*\d,\d+"/;
const COMMA_AT_QUOTE = /,"|",/;
const COMMA_SEPARATES = /\d,\d+,|,"|",/;
const OTHER_SEPARATES = /\d[^\d,]*,?[\s;|]\D*\d/;

/** The mark that most lines use. A comma is one only where something else parts the numbers. */
function decimalMarkOf(lines: Line[]): '.' | ',' | undefined {
  let [points, commas, quotedCommas] = [0, 0, 0];
  for (const { text } of lines) {
    const withoutIndices = text.replace(/[([]\d+,\d+[)\]]/, '');
    if (/\d\.\d/.test(text)) points++;
    else if (QUOTED_DECIMAL_COMMA.test(text) && COMMA_AT_QUOTE.test(text)) quotedCommas++;
    else if (COMMA_SEPARATES.test(withoutIndices.replace(/, /g, ' '))) continue;
    else if (/\d,\d/.test(withoutIndices) && OTHER_SEPARATES.test(text)) commas++;
    if (points + commas === SAMPLED_LINES) break;
  }
  return commas > 0 && commas >= points ? ',' : points > quotedCommas ? '.' : undefined;
}

function wordsIn(text: string, hasDecimalCommas: boolean): string[] {
  const words: string[] = [];
  for (const group of text.replaceAll('->', ' ').match(GROUP) ?? []) {
    if (group[0] === '"') words.push(...wordsInCell(group.slice(1, -1), hasDecimalCommas).filter(Boolean));
    else if (!group.includes(',')) words.push(group);
    else for (const word of group.split(hasDecimalCommas ? /^,+|,+$/ : ',')) if (word) words.push(word);
  }
  return words;
}

/** A spreadsheet may show −1.5 as (1.5), so that stays one word, which is no number. */
const wordsInCell = (cell: string, hasDecimalCommas: boolean): string[] =>
  Number.isNaN(looseNumber(cell)) && !/^\s*(\([\d.,]+\)\s*)?$/.test(cell)
    ? wordsIn(cell, hasDecimalCommas)
    : [cell.trim()];

function valueOf(word: string): number | undefined {
  const value = word === '0' ? 0 : Number(word) || looseNumber(word);
  return Number.isFinite(value) ? value : FAILED.test(word) || !Number.isNaN(value) ? NaN : undefined;
}

/** Numbers that a header names, in the reader's order and after their `labels`, or else as they are with any conflict. */
export function underHeader(row: WordRow, header: Header, numbers: string[], labels: string[] = []): WordRow {
  const { places, width } = header;
  if (!places || numbers.length !== width) return { ...row, conflict: header.conflictWith(numbers.length) };
  const words = [...labels, ...places.map((place) => numbers[place])];
  return { ...row, words, values: words.map(valueOf) };
}

function readRow(line: number, text: string, hasDecimalCommas: boolean, above?: HeaderLine): WordRow {
  const cells = above?.cellsOf(text);
  const wanted = cells && above?.header.places?.map((place) => cells[place]);
  const words =
    wanted?.flatMap((cell) => wordsInCell(cell, hasDecimalCommas)) ?? wordsIn(text, hasDecimalCommas);
  const row = { line, words, values: words.map(valueOf), isInColumns: !!wanted };
  if (!above || wanted) return row;
  const { header } = above;
  if (cells) return { ...row, conflict: header.conflictWith(header.width) };
  // The row is not separated as the names are, as in "patch 3: (0.1, 0.2, 0.3)", or has another length.
  const first = row.values.findIndex((value) => value !== undefined);
  return header.isCertain && !row.values.includes(undefined, first)
    ? underHeader(row, header, words.slice(first), words.slice(0, first))
    : row;
}

/** The words of each line that has any. Under a header, they are those of one of the `layouts`, in its order. */
export function* wordRows(name: string, lines: Iterable<Line>, layouts: Columns[]): Generator<WordRow> {
  const bare = Array.from(lines, ({ number, text }) => ({
    number,
    // In "patch #3" the sign starts no comment, but straight after a separator it does.
    text: withoutComment(text.replace(/(?<=[a-z] ?)#(?=\d)|(?<=[,;"])(?=#|\/\/)/i, ' ')),
    // NumPy and gnuplot put the header in a comment.
    comment: /^\s*[#%/]+\s*(.*)/.exec(text)?.[1],
  }));
  const mark = decimalMarkOf(bare);
  const otherMark = mark && (mark === '.' ? ',' : '.');
  let above: HeaderLine | undefined;
  for (const { number, text, comment } of bare) {
    const row = readRow(number, text, mark === ',', above);
    const { words, values } = row;
    // A title may hold a number or two, with either mark.
    const odd = otherMark && words.find((word) => word.includes(otherMark) && AMBIGUOUS.test(word));
    if (odd && (values.filter(Number.isFinite).length > 2 || !values.includes(undefined)))
      throw ambiguousNumber(`${name}, line ${number}`, odd);
    const names = values.some(Number.isFinite) ? undefined : readHeaderLine(comment ?? text, layouts);
    if (comment ? names?.header.isCertain : names?.header.isLikely) above = names;
    else if (words.length > 0) yield row;
  }
}
