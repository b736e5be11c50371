/** A ray against a grid with no acceleration: every cell on its way, as a bilinear patch or as two triangles. */
import { gridStatistics, type Grid } from '../../geometry/grid.js';
import type { ScratchRay } from '../../geometry/bvh/scratch-ray.js';
import { clamp } from '../../geometry/vector.js';
import { measureSlopes, PatchPoint } from '../grid/patch-slopes.js';
import type { TerrainHit } from '../terrain.js';

/** Triangles are named for the diagonal that they share. */
export const SURFACES = ['bilinear', 'northwest-southeast', 'northeast-southwest'] as const;
export type Surface = (typeof SURFACES)[number];

/** Stands in for a direction of 0, which cannot be divided by. */
const TINY = 1e-100;
/** As a share of a stretch of ray: a root this far beyond its end is kept, so that no ray slips between two cells. */
const OVERLAP = 1e-7;
/** The floor and the ceiling lie this share of the terrain's size beyond its heights, so that rounding loses no hit. */
const MARGIN = 1e-6;

export class PlainTracer {
  /** Where the last hit is. */
  readonly point = new PatchPoint();
  readonly grid: Grid;
  readonly #surface: Surface;
  readonly #floor: number;
  readonly #ceiling: number;
  /** The ray in grid space, where u counts columns and v counts rows. */
  #u = 0.5;
  #v = 0.5;
  #du = 0.5;
  #dv = 0.5;
  /** The piece of surface last tested is z = corner + alongU·u + alongV·v + twist·u·v. */
  #alongU = 0.5;
  #alongV = 0.5;
  #twist = 0.5;

  constructor(
    grid: Grid,
    surface: Surface = 'bilinear',
    { min, max }: { min: number; max: number } = gridStatistics(grid),
  ) {
    const margin = MARGIN * (max - min + grid.cellSize[0]);
    this.grid = grid;
    this.#surface = surface;
    this.#floor = min - margin;
    this.#ceiling = max + margin;
  }

  /** Finds the first hit, from either side, and moves `ray.far` to it. The ray is in metres from the grid's centre. */
  trace(ray: ScratchRay): boolean {
    const { columns, rows, heights, cellSize } = this.grid;
    const u = (this.#u = ray.originX / cellSize[0] + (columns - 1) / 2);
    const v = (this.#v = (rows - 1) / 2 - ray.originY / cellSize[1]);
    const du = (this.#du = ray.directionX / cellSize[0] || TINY);
    const dv = (this.#dv = -ray.directionY / cellSize[1] || TINY);
    const z = ray.originZ;
    const dz = ray.directionZ || TINY;
    let from = Math.max(
      0,
      ((du > 0 ? 0 : columns - 1) - u) / du,
      ((dv > 0 ? 0 : rows - 1) - v) / dv,
      ((dz > 0 ? this.#floor : this.#ceiling) - z) / dz,
    );
    const end = Math.min(ray.far, ((dz > 0 ? this.#ceiling : this.#floor) - z) / dz);
    let column = clamp(Math.floor(u + du * from), 0, columns - 2);
    let row = clamp(Math.floor(v + dv * from), 0, rows - 2);
    while (from < end && column >= 0 && column < columns - 1 && row >= 0 && row < rows - 1) {
      const nextU = (column + (du > 0 ? 1 : 0) - u) / du;
      const nextV = (row + (dv > 0 ? 1 : 0) - v) / dv;
      const to = Math.min(nextU, nextV, end);
      const at = row * columns + column;
      const low = z + dz * (dz > 0 ? from : to);
      const isLow =
        low <= heights[at] ||
        low <= heights[at + 1] ||
        low <= heights[at + columns] ||
        low <= heights[at + columns + 1];
      if (isLow && to > from && this.#intersectCell(ray, column, row, from, to)) return true;
      if (nextU < nextV) column += du > 0 ? 1 : -1;
      else row += dv > 0 ? 1 : -1;
      from = Math.max(from, to);
    }
    return false;
  }

  /** The slopes at the last hit: the surface's own, or central differences that are interpolated. */
  describe(hit: TerrainHit, smooth: boolean): void {
    if (smooth) return measureSlopes(this.grid, this.point, true, hit);
    hit.slopeX = (this.#alongU + this.#twist * this.point.v) / this.grid.cellSize[0];
    hit.slopeY = -(this.#alongV + this.#twist * this.point.u) / this.grid.cellSize[1];
  }

  #intersectCell(ray: ScratchRay, column: number, row: number, from: number, to: number): boolean {
    this.point.column = column;
    this.point.row = row;
    if (this.#surface === 'bilinear') return this.#intersectPiece(ray, from, to);
    const u = this.#u - column;
    const v = this.#v - row;
    // The t at which the ray crosses the diagonal.
    const diagonal =
      this.#surface === 'northwest-southeast'
        ? (v - u) / (this.#du - this.#dv)
        : (1 - u - v) / (this.#du + this.#dv);
    if (!(diagonal > from && diagonal < to)) return this.#intersectPiece(ray, from, to);
    return this.#intersectPiece(ray, from, diagonal) || this.#intersectPiece(ray, diagonal, to);
  }

  /** For a stretch of the ray that stays over one patch or one triangle. */
  #intersectPiece(ray: ScratchRay, from: number, to: number): boolean {
    const { point } = this;
    const { columns, heights } = this.grid;
    const at = point.row * columns + point.column;
    const du = this.#du * (to - from);
    const dv = this.#dv * (to - from);
    const u = this.#u + this.#du * from - point.column;
    const v = this.#v + this.#dv * from - point.row;
    let corner = heights[at];
    let alongU = heights[at + 1] - corner;
    let alongV = heights[at + columns] - corner;
    let twist = heights[at + columns + 1] - heights[at + 1] - alongV;
    if (Number.isNaN(twist)) return false;
    // A triangle is the patch with u·v replaced by the plane that agrees with it at three corners.
    if (this.#surface === 'northwest-southeast') {
      if (u + du / 2 > v + dv / 2) alongV += twist;
      else alongU += twist;
    } else if (this.#surface === 'northeast-southwest' && u + v + (du + dv) / 2 > 1) {
      alongU += twist;
      alongV += twist;
      corner -= twist;
    }
    if (this.#surface !== 'bilinear') twist = 0;

    // At a share s of the stretch, the ray clears the surface by a·s² + b·s + c.
    const a = -twist * du * dv;
    const b = ray.directionZ * (to - from) - du * (alongU + twist * v) - dv * (alongV + twist * u);
    const c = ray.originZ + ray.directionZ * from - (corner + alongU * u + alongV * v + twist * u * v);
    // The roots are c ÷ q and q ÷ a. Neither form cancels, and for a triangle, whose a is 0, the first is the root.
    const q = -(b + (b < 0 ? -1 : 1) * Math.sqrt(b * b - 4 * a * c)) / 2;
    const first = c / q >= 0 ? c / q : Infinity;
    const s = q / a >= 0 ? Math.min(first, q / a) : first;
    if (!(s <= 1 + OVERLAP)) return false;
    ray.far = from + s * (to - from);
    point.u = u + s * du;
    point.v = v + s * dv;
    this.#alongU = alongU;
    this.#alongV = alongV;
    this.#twist = twist;
    return true;
  }
}
