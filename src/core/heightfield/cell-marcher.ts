/**
 * A ray's march from cell to cell (Amanatides and Woo, "A Fast Voxel Traversal Algorithm for Ray Tracing"),
 * and its exact meeting with each cell's bilinear patch.
 *
 * It works in grid space: u counts columns, v counts rows, and z is metres. The ray crosses a grid line at
 * t = (line − origin) ÷ direction. That is computed afresh for every line, where the paper adds up increments,
 * so two neighbouring cells agree on where one ends and the other starts, whichever traversal led to them.
 */
import type { Grid } from '../geometry/grid.js';

export class CellMarcher {
  // The ray. `TerrainHit` says why it is in fields, and why they start at 0.5.
  originU = 0.5;
  originV = 0.5;
  originZ = 0.5;
  directionU = 0.5;
  directionV = 0.5;
  directionZ = 0.5;
  /** The change of t per unit of u and of v: 1 ÷ direction, and huge where the direction is 0. */
  perU = 0.5;
  perV = 0.5;
  /** The range of t to march. After a hit, `from` is the hit's t. */
  from = 0.5;
  until = 0.5;
  /** The cell that was hit. */
  column = 0;
  row = 0;
  fromBelow = false;
  /** Counts the cells that are visited, and `onCell` hears of each, for figures that show the march. */
  steps = 0;
  onCell: ((column: number, row: number, from: number, to: number) => void) | undefined = undefined;

  readonly #heights: Float32Array;
  readonly #columns: number;
  readonly #contact: number;
  /** The t at which the ray leaves the cell whose patch is being tested. */
  #leave = 0.5;

  /** A ray within `contact` metres of a patch touches it. That is what closes the cracks between patches. */
  constructor({ heights, columns }: Grid, contact: number) {
    this.#heights = heights;
    this.#columns = columns;
    this.#contact = contact;
  }

  /** Marches from a cell at `from`, until a patch is hit or `until` is reached. */
  march(column: number, row: number): boolean {
    const { originU, originV, originZ, directionZ, perU, perV, until } = this;
    const heights = this.#heights;
    const columns = this.#columns;
    // The grid lines by which the ray can leave a cell are `column + aheadU` and `row + aheadV`.
    const aheadU = perU < 0 ? 0 : 1;
    const aheadV = perV < 0 ? 0 : 1;
    const lowOriginZ = originZ - this.#contact;
    let nextU = (column + aheadU - originU) * perU;
    let nextV = (row + aheadV - originV) * perV;
    let enter = this.from;
    for (;;) {
      const leave = Math.max(enter, Math.min(nextU, nextV, until));
      this.steps++;
      if (this.onCell !== undefined) this.onCell(column, row, enter, leave);
      const at = row * columns + column;
      // A patch is nowhere higher than its corners, so a ray whose lowest point is above all four misses it.
      const low = lowOriginZ + directionZ * (directionZ < 0 ? leave : enter);
      if (
        low <= heights[at] ||
        low <= heights[at + 1] ||
        low <= heights[at + columns] ||
        low <= heights[at + columns + 1]
      ) {
        this.from = enter;
        this.#leave = leave;
        if (this.#intersectPatch(column, row)) return true;
      }
      if (leave >= until) return false;
      enter = leave;
      if (nextU < nextV) {
        column += 2 * aheadU - 1;
        nextU = (column + aheadU - originU) * perU;
      } else {
        row += 2 * aheadV - 1;
        nextV = (row + aheadV - originV) * perV;
      }
    }
  }

  /** A void, which is a sample without a height, is NaN. That makes every term NaN, and so every test false. */
  #intersectPatch(column: number, row: number): boolean {
    const { directionU, directionV, from } = this;
    const heights = this.#heights;
    const columns = this.#columns;
    const contact = this.#contact;
    const at = row * columns + column;
    // The patch is z = corner + alongU·u + alongV·v + twist·u·v, with u and v from 0 to 1.
    const corner = heights[at];
    const alongU = heights[at + 1] - corner;
    const alongV = heights[at + columns] - corner;
    const twist = heights[at + columns + 1] - heights[at + 1] - alongV;
    const u = this.originU - column + directionU * from;
    const v = this.originV - row + directionV * from;
    // So at t = from + s, the ray's height above the patch is a·s² + b·s + c.
    let a = -twist * directionU * directionV;
    let b = this.directionZ - directionU * (alongU + twist * v) - directionV * (alongV + twist * u);
    let c = this.originZ - corner + this.directionZ * from - (alongU * u + (alongV + twist * u) * v);
    // A ray under the patch, or on it and rising out of it, is mirrored, so that one case serves for both sides.
    const fromBelow = c < -contact || (c <= contact && b > 0);
    if (fromBelow) {
      a = -a;
      b = -b;
      c = -c;
    }
    // A ray that already touches the patch hits it at `from`.
    if (!(c <= contact)) {
      const length = this.#leave - from;
      const endsClear = c + length * (b + a * length) > contact;
      // The parabola's lowest point, at s = −b ÷ 2a, is inside the cell.
      const dipsBetween = b < 0 && 2 * a * length > -b;
      if (endsClear && !dipsBetween) return false;
      const discriminant = b * b - 4 * a * c;
      if (endsClear ? discriminant < 0 : Number.isNaN(discriminant)) return false;
      // The first positive root, in whichever form does not cancel. A ray that only comes within `contact`
      // has none, and hits at the end of the cell.
      const root = Math.sqrt(discriminant);
      const s = b < 0 ? (2 * c) / (root - b) : (b + root) / (-2 * a);
      this.from = from + (s >= 0 && s < length ? s : length);
    }
    this.column = column;
    this.row = row;
    this.fromBelow = fromBelow;
    return true;
  }
}
