import type { Box } from '../../geometry/bounds.js';
import type { Grid } from '../../geometry/grid.js';
import { clamp } from '../../geometry/vector.js';
import type { HeightFunction } from '../terrain.js';

/** The box of a grid whose heights have this range, in metres from its centre. */
export function gridBox({ columns, rows, cellSize }: Grid, lowest: number, highest: number): Box {
  const [east, north] = [((columns - 1) * cellSize[0]) / 2, ((rows - 1) * cellSize[1]) / 2];
  return { min: [-east, -north, lowest], max: [east, north, highest] };
}

/** The height of a grid's bilinear patches, at metres east and north of its centre. Outside, that of its edge. */
export function gridHeightAt({ columns, rows, heights, cellSize }: Grid, x: number, y: number): number {
  const u = clamp((columns - 1) / 2 + x / cellSize[0], 0, columns - 1);
  const v = clamp((rows - 1) / 2 - y / cellSize[1], 0, rows - 1);
  const column = Math.min(u | 0, columns - 2);
  const row = Math.min(v | 0, rows - 2);
  const at = row * columns + column;
  const north = heights[at] + (heights[at + 1] - heights[at]) * (u - column);
  const south = heights[at + columns] + (heights[at + columns + 1] - heights[at + columns]) * (u - column);
  return north + (south - north) * (v - row);
}

/** No patch is steeper than this. A difference with a void is NaN, and fails its test. */
function steepestSlope({ columns, rows, heights, cellSize }: Grid): number {
  let eastwards = 0;
  let southwards = 0;
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      const east = column > 0 ? Math.abs(heights[at] - heights[at - 1]) : 0;
      const south = row > 0 ? Math.abs(heights[at] - heights[at - columns]) : 0;
      if (east > eastwards) eastwards = east;
      if (south > southwards) southwards = south;
    }
  }
  return Math.hypot(eastwards / cellSize[0], southwards / cellSize[1]);
}

/** A grid seen as a function. */
export class GridHeightFunction implements HeightFunction {
  #steepest: number | undefined;

  constructor(
    readonly grid: Grid,
    readonly box: Box,
  ) {}

  get steepest(): number {
    return (this.#steepest ??= steepestSlope(this.grid));
  }

  heightAt(x: number, y: number): number {
    return gridHeightAt(this.grid, x, y);
  }

  clearance(x: number, y: number, z: number): number {
    return z - gridHeightAt(this.grid, x, y);
  }
}
