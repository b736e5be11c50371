/** Cells are numbered modulo this prime. It divides no power of 2 or 4, so siblings differ at any level. */
export const CELL_NUMBERS = 251;

/**
 * For `color-by="cell"`. A cell is a node at `cellLevel`, with all under it. Its number is read off the path to it:
 * the root is the lowest digit, and the rank of each child on the way is the next.
 */
export class CellNumbering {
  readonly #roots: number;
  readonly #maxChildren: number;
  readonly #cellLevel: number;

  constructor(roots: number, maxChildren: number, cellLevel = 0) {
    this.#roots = roots;
    this.#maxChildren = maxChildren;
    this.#cellLevel = cellLevel;
  }

  ofRoot(root: number): number {
    return root % CELL_NUMBERS;
  }

  /** `cell` and `level` are the parent's. */
  ofChild(cell: number, level: number, rank: number): number {
    if (level >= this.#cellLevel) return cell;
    const placeValue = (this.#roots * this.#maxChildren ** level) % CELL_NUMBERS;
    return (cell + rank * placeValue) % CELL_NUMBERS;
  }
}
