// Rows of numbers as programs, spreadsheets and people write them, with any separator and decimal mark.
import type { FigureError } from '../../errors.js';
import { formatError, quote } from '../file-errors.js';
import type { InputFile } from '../source.js';
import { parseNumber, TextScanner } from '../text.js';
import {
  AMBIGUOUS,
  ambiguousNumber,
  linesOf,
  looseNumber,
  splitCells,
  withoutComment,
  type Line,
} from './cells.js';

/** Where two fit alike, the first is meant: "1,5 200,5" has two numbers. */
const SEPARATORS = [';', '\t', '|', /\s+/, ','] as const;
type Separator = (typeof SEPARATORS)[number];

/** How C, R, NumPy, spreadsheets and GRASS write "no value". */
const VOID_WORD = /^([+-]?(nan.*|inf(inity)?|1\.#.+)|#?n\/?a|#[a-z/0]+[!?]|null|none|no_?data|\*|-+|)$/i;
const COMMA_IN_HEADER = /^(cellsize|dx|[xy]llc\w+)\s+-?\d+,\d+\s*$/im;
/** How much of a file decides its separator and its decimal mark: enough to outvote its titles, and quick to read. */
const SAMPLED = { lines: 60, lineLength: 2000, numbers: 100, headerLength: 1000 };

export const isNumber = (cell: string): boolean => !Number.isNaN(looseNumber(cell));
export const isBlank = (cell: string): boolean => cell.trim() === '';
export const isLabel = (cell: string): boolean => !isNumber(cell) && !VOID_WORD.test(cell.trim());

function chooseSeparator(lines: Iterable<Line>): Separator {
  const scores = SEPARATORS.map(() => 0);
  let sampled = 0;
  for (const { text } of lines) {
    const shares = SEPARATORS.map((separator) => {
      const cells = splitCells(withoutComment(text).slice(0, SAMPLED.lineLength), separator).filter(
        (cell) => !isBlank(cell),
      );
      const values = cells.filter((cell) => !isLabel(cell)).length;
      return values >= 2 ? values / cells.length : 0;
    });
    // A title fits no separator well.
    if (Math.max(...shares) <= 0.5) continue;
    shares.forEach((share, index) => (scores[index] += share));
    if (++sampled === SAMPLED.lines) break;
  }
  return sampled ? SEPARATORS[scores.indexOf(Math.max(...scores))] : /\s+/;
}

export class Table {
  readonly name: string;
  readonly text: string;
  readonly #separator: Separator;
  #hasPointAfterTwoDigits?: boolean;
  #decimalMark?: '.' | ',' | 'unknown';

  constructor(file: InputFile) {
    this.name = file.name;
    this.text = new TextScanner(file).text.replace(/\0$/, '');
    this.#separator = chooseSeparator(this.lines());
  }

  /** Every line that is not blank. */
  lines(): Generator<Line> {
    return linesOf(this.text);
  }

  /** None for a comment. */
  cells({ text }: Line): string[] {
    const content = withoutComment(text);
    return isBlank(content) ? [] : splitCells(content, this.#separator);
  }

  place(line: Line): string {
    return `${this.name}, line ${line.number}`;
  }

  /** A cell's number, or NaN for a void. */
  value(cell: string, line: Line): number {
    // Most cells need no more than this. A blank one gives 0 too, so a zero is looked at again.
    const plain = Number(cell);
    if (plain && (!cell.includes('.') || this.#pointIsDecimal())) return plain;
    if (cell === '0') return 0;
    const word = cell.trim();
    if (AMBIGUOUS.test(word)) return this.#ambiguousValue(word, line);
    const value = looseNumber(word);
    if (!Number.isNaN(value) || VOID_WORD.test(word)) return value;
    throw this.notANumber(word, line);
  }

  notANumber(text: string, line: Line): FigureError {
    return formatError(this.place(line), `expected a number but found ${quote(text)}.`);
  }

  /** Spreadsheets that separate with semicolons write 1.210 for a height of 1210, and no height reaches 10.000. */
  #pointIsDecimal(): boolean {
    if (this.#separator === ',' || this.#mark() === '.') return true;
    if (this.#mark() === ',') return false;
    return this.#separator !== ';' || (this.#hasPointAfterTwoDigits ??= /\d\d\.\d/.test(this.text));
  }

  #ambiguousValue(word: string, line: Line): number {
    const mark = this.#mark();
    if (mark !== 'unknown') return parseNumber(word.includes(mark) ? word : word.replace(/[.,]/, ''));
    const isDecimal = word.includes('.')
      ? this.#pointIsDecimal()
      : this.#separator === ';' || COMMA_IN_HEADER.test(this.text.slice(0, SAMPLED.headerLength));
    if (isDecimal) return parseNumber(word);
    throw ambiguousNumber(this.place(line), word);
  }

  /** The decimal mark, by the numbers that can be read only one way. */
  #mark(): '.' | ',' | 'unknown' {
    if (this.#decimalMark) return this.#decimalMark;
    const votes = { '.': 0, ',': 0 };
    for (const line of this.lines()) {
      const cells = /[.,]/.test(line.text) ? this.cells(line) : [];
      const numbers = cells.map((cell) => cell.trim()).filter(isNumber);
      // A header may have been typed with another mark than the data.
      if (numbers.length < 2 && cells.some(isLabel)) continue;
      for (const word of numbers) {
        const marks = word.match(/[.,]/g) as ('.' | ',')[] | null;
        if (!marks || AMBIGUOUS.test(word)) continue;
        const last = marks[marks.length - 1];
        // A mark that comes twice groups thousands, which is a vote for the other.
        votes[last === marks.at(-2) ? (last === '.' ? ',' : '.') : last]++;
      }
      if (votes['.'] + votes[','] > SAMPLED.numbers) break;
    }
    return (this.#decimalMark = votes['.'] > votes[','] ? '.' : votes[','] > votes['.'] ? ',' : 'unknown');
  }
}
