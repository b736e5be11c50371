import wasm from '#kernels/trace-grid';
import type { ScratchRay } from '../../geometry/bvh/scratch-ray.js';
import type { Grid } from '../../geometry/grid.js';
import { instantiate } from '../../kernels/instantiate.js';
import {
  HEADER_BYTES,
  HIT_COLUMN,
  LEVELS,
  RAY,
  RAY_FAR,
  HIT_FROM_BELOW,
  HIT_ROW,
  HIT_U,
  HIT_V,
  STEPS,
} from '../../kernels/trace-grid-layout.js';
import { forEachIndex, inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { tolerancesOf, type Mipmap } from '../mipmap.js';
import { measureSlopes, PatchPoint } from './patch-slopes.js';
import type { TerrainHit, TerrainTracer } from '../terrain.js';

interface Kernel {
  setGrid(columns: number, rows: number, cellWidth: number, cellDepth: number, contact: number): void;
  setMipmap(levels: number, rangesStart: number, steepnessStart: number, floor: number, unit: number): void;
  measureSteepness(leafRow: number): void;
  trace(usesMipmap: number): number;
}

/** A grid and its mipmap in the kernel's memory. They take the place of the originals, so there is one copy. */
export interface KernelGrid {
  grid: Grid;
  mipmap: Mipmap;
  kernel: Kernel;
}

/** The kernel reads heights four at a time, and so up to this far past the last. */
const OVERRUN_BYTES = 16;
const HEIGHTS_PER_STEP = 1 << 22;
const LEAF_ROWS_PER_STEP = 32;

export function* loadKernel(grid: Grid, mipmap: Mipmap): Work<KernelGrid> {
  const { starts, widths, floor, unit } = mipmap;
  const nodeCount = mipmap.ranges.length / 2;
  const leafRows = (starts[1] ?? nodeCount) / widths[0];
  const rangesStart = HEADER_BYTES + grid.heights.byteLength;
  const steepnessStart = rangesStart + mipmap.ranges.byteLength;
  const { kernel, buffer } = instantiate<Kernel>(wasm, steepnessStart + nodeCount + OVERRUN_BYTES);
  const heights = new Float32Array(buffer, HEADER_BYTES, grid.heights.length);
  const ranges = new Uint16Array(buffer, rangesStart, mipmap.ranges.length);
  const copy = (start: number, end: number): void => heights.set(grid.heights.subarray(start, end), start);
  yield* inSlices('copy', heights.length, copy, HEIGHTS_PER_STEP);
  ranges.set(mipmap.ranges);
  new Int32Array(buffer).set(
    [...starts].flatMap((start, level) => [start, widths[level]]),
    LEVELS,
  );
  kernel.setGrid(grid.columns, grid.rows, ...grid.cellSize, tolerancesOf(mipmap).contact);
  kernel.setMipmap(starts.length, rangesStart, steepnessStart, floor, unit);
  yield* forEachIndex('slopes', leafRows, LEAF_ROWS_PER_STEP, kernel.measureSteepness);
  return { grid: { ...grid, heights }, mipmap: { ...mipmap, ranges }, kernel };
}

/** `GridTracer` in WebAssembly: the same hits, in the same steps or fewer, and with no log. */
export class KernelTracer implements TerrainTracer {
  readonly #grid: Grid;
  readonly #trace: Kernel['trace'];
  readonly #usesMipmap: number;
  readonly #rayOffset: number;
  readonly #doubles: Float64Array;
  readonly #integers: Int32Array;
  readonly #point = new PatchPoint();

  constructor({ grid, mipmap, kernel }: KernelGrid, traversal: 'mipmap' | 'dda' = 'mipmap') {
    this.#grid = grid;
    this.#trace = kernel.trace;
    this.#usesMipmap = Number(traversal === 'mipmap');
    this.#rayOffset = tolerancesOf(mipmap).rayOffset;
    this.#doubles = new Float64Array(grid.heights.buffer, 0, HEADER_BYTES / 8);
    this.#integers = new Int32Array(grid.heights.buffer, 0, HEADER_BYTES / 4);
  }

  /** Shared by all the tracers of one grid. */
  get steps(): number {
    return this.#integers[STEPS];
  }

  set steps(count: number) {
    this.#integers[STEPS] = count;
  }

  startColumn(): void {}

  trace(ray: ScratchRay): boolean {
    const doubles = this.#doubles;
    ray.writeTo(doubles, RAY);
    if (this.#trace(this.#usesMipmap) === 0) return false;
    ray.far = doubles[RAY_FAR];
    return true;
  }

  occludes(ray: ScratchRay): boolean {
    return this.trace(ray);
  }

  describe(hit: TerrainHit, smooth: boolean): void {
    const point = this.#point;
    point.column = this.#integers[HIT_COLUMN];
    point.row = this.#integers[HIT_ROW];
    point.u = this.#doubles[HIT_U];
    point.v = this.#doubles[HIT_V];
    measureSlopes(this.#grid, point, smooth, hit);
    hit.fromBelow = this.#integers[HIT_FROM_BELOW] === 1;
    hit.rayOffset = this.#rayOffset;
  }
}
