// What a line of column names says about the rows under it.
import { splitCells } from './cells.js';

/**
 * The columns that a reader wants, in the order that it assumes where nothing names them. Each is a pattern for
 * its name, whose first alternative is the one that messages use.
 */
export type Columns = readonly string[];

/** With more columns than this left over, they may be wanted ones under other names. */
const MOST_OTHER_COLUMNS = 3;
/** No reader wants fewer. One or two familiar words are a title. */
const FEWEST_COLUMNS = 3;
/** What programs print beside the wanted columns. Any other unknown name may be their own word for a wanted one. */
const OTHER_QUANTITY = /^(area|depth|level|sum|total)$/i;

export class Header {
  readonly width: number;
  /** Where the wanted columns stand. Undefined if some go by other names, or are missing. */
  readonly places: number[] | undefined;
  /** Every name is one of the reader's, so this is surely a header, and not a title that mentions the columns. */
  readonly isCertain: boolean;
  /** It names all that a reader wants, or is mostly made of such names. */
  readonly isLikely: boolean;
  readonly #layouts: Columns[];
  readonly #names: string[];
  /** The place of each column that is named. */
  readonly #named = new Map<string, number>();

  /** `layouts` are the choices that a reader offers, the best first. */
  constructor(cells: string[], layouts: Columns[]) {
    const width = (this.width = cells.findLastIndex((cell) => cell.trim()) + 1);
    const names = (this.#names = cells.slice(0, width).map((cell) => cell.replace(/\(.*|[^a-z]/gi, '')));
    const named = this.#named;
    this.#layouts = layouts;
    for (const column of layouts.flat()) {
      const pattern = new RegExp(`^(${column})$`, 'i');
      const place = names.findIndex((name) => pattern.test(name));
      if (place >= 0) named.set(column, place);
    }
    const whole = layouts.find((columns) => columns.every((column) => named.has(column)));
    const mayBeLonger = whole && width > whole.length + MOST_OTHER_COLUMNS && !this.conflictWith(width);
    this.places = mayBeLonger ? undefined : whole?.map((column) => named.get(column)!);
    // A few names, such as "Ox Oy Oz", may head one line of a row that takes several.
    const isWide = width >= FEWEST_COLUMNS && layouts.some(({ length }) => 2 * width > length);
    this.isCertain = isWide && named.size === width;
    // The columns of a matrix have one name, as in "i, F1, F2".
    this.isLikely = !!whole || (isWide && 2 * named.size > width && new Set(names).size === width);
  }

  /** Why a row of `count` numbers cannot be read by position. Undefined if nothing in the header speaks against it. */
  conflictWith(count: number): string | undefined {
    const layouts = this.#layouts;
    const layout = layouts.find(({ length }) => length === count);
    if (!layout && count !== this.width) return undefined;
    // A row may start with a number that has no name, and may end early.
    const agrees = (count === this.width ? [0] : [0, 1]).some(
      (shift) =>
        layout &&
        [...this.#named].every(
          ([column, place]) => place + shift >= count || layout[place + shift] === column,
        ),
    );
    const missing = layouts[0].find(
      (column) => !this.#named.has(column) && layouts.every((other) => other.includes(column)),
    );
    const isReplaced = missing && layout && OTHER_QUANTITY.test(this.#names[layout.indexOf(missing)]);
    if (agrees && !(isReplaced && count === this.width)) return undefined;
    return missing
      ? `no column is named ${missing.split('|')[0]}. Add it, or give it that name.`
      : `it has ${count} numbers, where the header names ${this.width} columns.`;
  }
}

export interface HeaderLine {
  header: Header;
  /** The cells of a line below, if they line up with the names. */
  cellsOf(row: string): string[] | undefined;
}

export function readHeaderLine(text: string, layouts: Columns[]): HeaderLine {
  const separator = /[\t;|]/.exec(text)?.[0] ?? (text.includes(',') ? ',' : /\s+/);
  const names = splitCells(text, separator);
  const header = new Header(names, layouts);
  const places = header.places ?? [header.width - 1];
  const fewest = typeof separator === 'string' ? Math.max(...places) + 1 : names.length;
  return {
    header,
    cellsOf(row) {
      const cells = splitCells(row, separator);
      // A cell too many, as from a comma inside a number, would shift all the others.
      const fits = cells.length >= fewest && cells.slice(names.length).every((cell) => cell.trim() === '');
      return fits && places.some((place) => cells[place].trim()) ? cells : undefined;
    },
  };
}
