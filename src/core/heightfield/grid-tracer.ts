import type { ScratchRay } from '../geometry/bvh/scratch-ray.js';
import type { Grid } from '../geometry/grid.js';
import { LEAF_SHIFT, SIDE_TOLERANCE, MAX_UNITS } from '../kernels/trace-grid-layout.js';
import { CellMarcher } from './cell-marcher.js';
import { VisitRecorder } from './grid/visit-recorder.js';
import { tolerancesOf, type Mipmap } from './mipmap.js';
import { measureSlopes, PatchPoint } from './grid/patch-slopes.js';
import type { TerrainHit, TerrainTracer, Visit } from './terrain.js';

/** Stands in for 1 ÷ 0. Infinity would give NaN for a ray that runs along a grid line. */
const HUGE = 1e200;

/**
 * Exact rays against a grid. A ray is clipped to the grid's bounding box. Then it either walks the mipmap, which is
 * in `#walkMipmap`, or marches every cell on its way.
 */
export class GridTracer implements TerrainTracer {
  readonly #grid: Grid;
  readonly #mipmap: Mipmap;
  readonly #usesMipmap: boolean;
  readonly #cells: CellMarcher;
  readonly #columnsPerMeter: number;
  readonly #rowsPerMeter: number;
  readonly #unitsPerMeter: number;
  readonly #rayOffset: number;
  readonly #point = new PatchPoint();
  #recorder: VisitRecorder | undefined = undefined;
  /** Where the ray enters the box. The marcher's ray starts there, so a distant eye costs no precision. */
  #entry = 0.5;
  #perZ = 0.5;

  constructor(grid: Grid, mipmap: Mipmap, traversal: 'mipmap' | 'dda' = 'mipmap') {
    this.#grid = grid;
    this.#mipmap = mipmap;
    this.#usesMipmap = traversal === 'mipmap';
    this.#columnsPerMeter = 1 / grid.cellSize[0];
    this.#rowsPerMeter = -1 / grid.cellSize[1];
    this.#unitsPerMeter = 1 / mipmap.unit;
    const { contact, rayOffset } = tolerancesOf(mipmap);
    this.#cells = new CellMarcher(grid, contact);
    this.#rayOffset = rayOffset;
  }

  get steps(): number {
    return this.#cells.steps;
  }

  set steps(count: number) {
    this.#cells.steps = count;
  }

  get log(): Visit[] | undefined {
    return this.#recorder?.visits;
  }

  set log(visits: Visit[] | undefined) {
    this.#recorder = visits && new VisitRecorder(this.#grid, this.#mipmap, visits);
    this.#cells.onCell = this.#recorder?.cell.bind(this.#recorder);
  }

  startColumn(): void {}

  trace(ray: ScratchRay): boolean {
    if (!this.#enterBox(ray)) return false;
    if (this.#recorder !== undefined) this.#recorder.entry = this.#entry;
    const cells = this.#cells;
    const grid = this.#grid;
    const column = Math.min(cells.originU | 0, grid.columns - 2);
    const row = Math.min(cells.originV | 0, grid.rows - 2);
    if (!(this.#usesMipmap ? this.#walkMipmap(column, row) : cells.march(column, row))) return false;
    ray.far = this.#entry + cells.from;
    this.#recorder?.hit(cells.from);
    return true;
  }

  occludes(ray: ScratchRay): boolean {
    return this.trace(ray);
  }

  describe(hit: TerrainHit, smooth: boolean): void {
    const cells = this.#cells;
    const point = this.#point;
    point.column = cells.column;
    point.row = cells.row;
    point.u = cells.originU - cells.column + cells.directionU * cells.from;
    point.v = cells.originV - cells.row + cells.directionV * cells.from;
    measureSlopes(this.#grid, point, smooth, hit);
    hit.fromBelow = cells.fromBelow;
    hit.rayOffset = this.#rayOffset;
  }

  /** Gives the marcher the part of the ray that is inside the box, in grid space. False if there is none. */
  #enterBox(ray: ScratchRay): boolean {
    const cells = this.#cells;
    const { floor, unit } = this.#mipmap;
    const width = this.#grid.columns - 1;
    const depth = this.#grid.rows - 1;
    const u = ray.originX * this.#columnsPerMeter + width / 2;
    const v = ray.originY * this.#rowsPerMeter + depth / 2;
    const directionU = ray.directionX * this.#columnsPerMeter;
    const directionV = ray.directionY * this.#rowsPerMeter;
    const { originZ, directionZ } = ray;
    const perU = directionU === 0 ? HUGE : 1 / directionU;
    const perV = directionV === 0 ? HUGE : 1 / directionV;
    const perZ = directionZ === 0 ? HUGE : 1 / directionZ;
    const ceiling = floor + unit * MAX_UNITS;

    // The slab test: the ray is inside from the last of its three entries to the first of its three exits.
    const tolerance = SIDE_TOLERANCE;
    const enterZ = Math.max(0, ((perZ < 0 ? ceiling : floor) - originZ) * perZ);
    const enterU = ((perU < 0 ? width : 0) - u) * perU;
    const enterV = ((perV < 0 ? depth : 0) - v) * perV;
    const leave = Math.min(
      ray.far,
      ((perZ < 0 ? floor : ceiling) - originZ) * perZ,
      ((perU < 0 ? -tolerance : width + tolerance) - u) * perU,
      ((perV < 0 ? -tolerance : depth + tolerance) - v) * perV,
    );
    const earliest = Math.max(
      enterZ,
      enterU - tolerance * Math.abs(perU),
      enterV - tolerance * Math.abs(perV),
    );
    if (!(earliest <= leave)) return false;
    // It starts at the true sides, without the tolerance, unless it runs along one and never crosses it.
    const enter = Math.max(earliest, enterU < leave ? enterU : 0, enterV < leave ? enterV : 0);

    const originU = clampInside(u + directionU * enter, width);
    const originV = clampInside(v + directionV * enter, depth);
    const until = Math.min(
      leave - enter,
      ((perU < 0 ? 0 : width) - originU) * perU,
      ((perV < 0 ? 0 : depth) - originV) * perV,
    );
    this.#entry = enter;
    this.#perZ = perZ;
    cells.originU = originU;
    cells.originV = originV;
    cells.originZ = originZ + directionZ * enter;
    cells.directionU = directionU;
    cells.directionV = directionV;
    cells.directionZ = directionZ;
    cells.perU = perU;
    cells.perV = perV;
    cells.from = 0;
    cells.until = until;
    return true;
  }

  /**
   * Skips each node whose range of heights the ray misses, enters the others, and marches their leaves. It needs no
   * stack, because a level and a cell (column, row) are enough to name the current node.
   */
  #walkMipmap(column: number, row: number): boolean {
    const cells = this.#cells;
    const { ranges, starts, widths, floor, unit } = this.#mipmap;
    const { originU, originV, directionU, directionV, perU, perV, until: end } = cells;
    const lastColumn = this.#grid.columns - 2;
    const lastRow = this.#grid.rows - 2;
    const originUnits = (cells.originZ - floor) * this.#unitsPerMeter;
    const perUnit = this.#perZ * unit;
    const aheadU = perU < 0 ? 0 : 1;
    const aheadV = perV < 0 ? 0 : 1;
    // Which end of a node's range the ray meets first: 1, the highest, if it falls.
    const nearSide = perUnit < 0 ? 1 : 0;
    const top = starts.length - 1;
    // A ray from inside the box, such as a shadow ray, is probably near the ground, so it starts among the leaves.
    // One from outside has met the box already, and starts below the root.
    let level = this.#entry === 0 ? 0 : Math.max(0, top - 1);
    let t = 0;
    for (;;) {
      const shift = level + LEAF_SHIFT;
      const x = column >> shift;
      const y = row >> shift;
      const nextU = (((x + aheadU) << shift) - originU) * perU;
      const nextV = (((y + aheadV) << shift) - originV) * perV;
      const leave = Math.min(nextU, nextV, end);
      const node = 2 * (starts[level] + y * widths[level] + x);
      // The stretch of the ray that is both over the node and within its heights.
      const from = Math.max(t, (ranges[node + nearSide] - originUnits) * perUnit);
      const to = Math.min(leave, (ranges[node + 1 - nearSide] - originUnits) * perUnit);
      cells.steps++;
      this.#recorder?.node(level, x, y, t, from <= to ? from : leave, from <= to);
      const west = x << shift;
      const north = y << shift;
      const last = (1 << shift) - 1;

      if (from <= to) {
        // Move up to where that stretch begins. Rounding must not take the cell out of this node.
        t = from;
        column = Math.max(west, Math.min((originU + directionU * t) | 0, west + last, lastColumn));
        row = Math.max(north, Math.min((originV + directionV * t) | 0, north + last, lastRow));
        if (level > 0) {
          // A ray that reaches a node's heights mostly reaches its child's too, so it goes on to a grandchild.
          level = Math.max(0, level - 2);
          continue;
        }
        cells.from = from;
        cells.until = to;
        if (cells.march(column, row)) return true;
      }

      if (leave >= end) return false;
      t = Math.max(t, leave);
      // On to the neighbour, and up a level if that has another parent, as it does east of an odd x or west of an even.
      if (nextU < nextV) {
        column = aheadU ? west + last + 1 : west - 1;
        if (((x ^ aheadU) & 1) === 0 && level < top) level++;
      } else {
        row = aheadV ? north + last + 1 : north - 1;
        if (((y ^ aheadV) & 1) === 0 && level < top) level++;
      }
    }
  }
}

/** From 0 to just short of `size`, so that the point is in a cell. */
function clampInside(value: number, size: number): number {
  return value < 0 ? 0 : value < size ? value : size * (1 - Number.EPSILON);
}
