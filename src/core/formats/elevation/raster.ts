// What every elevation reader gives, and the one way from there to a grid in metres.
import { FigureError } from '../../errors.js';
import { gridStatistics, naturalCellSize, rescaleGrid, type Grid } from '../../geometry/grid.js';
import { LIMITS } from '../../limits.js';
import { formatError } from '../file-errors.js';
import type { GridFile, GridFormat } from './grid-file.js';
import {
  DEGREES,
  FOOT,
  groundScale,
  guessSystem,
  type CoordinateSystem,
  type Reference,
} from '../crs/coordinate-system.js';
import { WGS84_DEGREES, type Georeference } from '../crs/crs.js';
import { fromNorthWest, type Placement } from '../crs/placement.js';
import { LARGEST_HEIGHT, markVoids } from './voids.js';

/** Samples as the file has them, and whatever it says about them. */
export interface Raster extends Reference {
  format: GridFormat;
  columns: number;
  rows: number;
  samples: Float32Array;
  noData?: number;
  /** A height is `sample * scale + offset`, in the height unit. */
  scale?: number;
  offset?: number;
  /** The samples are shades of grey, with no vertical scale. */
  isImage?: boolean;
  placement?: Placement;
  /** For a format with a usual cell size, where the file does not give one. */
  likelyCellSize?: number;
  warnings?: string[];
}

/** To be called before anything is allocated. */
export function checkGridSize(name: string, columns: number, rows: number): void {
  const size = `${columns} × ${rows} samples`;
  if (Math.max(columns, rows) > LIMITS.gridSide) {
    throw new FigureError(
      'limit',
      `${name} has ${size}, past the limit of ${LIMITS.gridSide.toLocaleString('en')} a side. Crop or resample it.`,
    );
  }
  if (Number.isInteger(columns) && Number.isInteger(rows) && Math.min(columns, rows) >= 2) return;
  throw formatError(name, `the grid has ${size}, where whole numbers from 2 × 2 up are needed.`);
}

function putNorthWestFirst({ samples, columns, rows }: Raster, [stepX, stepY]: Placement['step']): void {
  // Reversing everything flips both ways.
  if (stepY > 0) samples.reverse();
  if (stepY > 0 === stepX < 0) return;
  for (let row = 0; row < rows; row++) samples.subarray(row * columns, (row + 1) * columns).reverse();
}

/** A turn of so many radians moves no height noticeably, and some writers leave one by rounding. */
const MOST_TURN = 1e-3;

function groundCellSize(
  name: string,
  rows: number,
  placement: Placement,
  system: CoordinateSystem,
): [number, number] {
  const { origin, step, shear = [0, 0] } = placement;
  if (Math.abs(shear[0]) + Math.abs(shear[1]) > MOST_TURN * (Math.abs(step[0]) + Math.abs(step[1]))) {
    throw new FigureError(
      'unsupported',
      `${name} is rotated against north. Resample it north up, as gdalwarp does.`,
    );
  }
  const middle = origin[1] + (step[1] * (rows - 1)) / 2;
  const [x, y] = groundScale(system, middle).map((scale, axis) => scale * Math.abs(step[axis]));
  if (Math.min(x, y) > 1e-15 && Math.max(x, y) < 1e15) return [x, y];
  throw formatError(
    name,
    `cells of ${Math.abs(step[0])} × ${Math.abs(step[1])} at y = ${middle} have no size on the ground in ` +
      `${system.kind} coordinates. Correct the cell size or the coordinate system.`,
  );
}

function heightUnitOf({ system, heightUnit, isImage }: Raster, warnings: string[]): number {
  if (heightUnit !== undefined) return heightUnit;
  // The several kinds of foot differ by far less than a tenth of a millimetre.
  if (isImage || !system || system.kind === 'geographic' || Math.abs(system.unit - FOOT) > 1e-4) return 1;
  warnings.push('The heights have no stated unit, and are taken to be in feet like the coordinates.');
  return system.unit;
}

function georeferenceOf(
  { columns, rows, crs }: Raster,
  placement: Placement,
  system: CoordinateSystem,
): Georeference {
  // `DEGREES` itself is a guess, or comes from a column's name. A file that states a datum has a system of its own.
  const isAssumed = !crs && system === DEGREES;
  return {
    placement: fromNorthWest(placement, columns, rows),
    crs: isAssumed ? WGS84_DEGREES : crs,
    isAssumed,
  };
}

/** Makes voids NaN, heights and cells metres, and north first. The raster's samples are used up. */
export function finishGrid(name: string, raster: Raster): Omit<GridFile, 'globe'> {
  const {
    format,
    columns,
    rows,
    samples: heights,
    placement,
    scale = 1,
    offset = 0,
    isImage = false,
  } = raster;
  const warnings = [...(raster.warnings ?? []), ...markVoids(name, raster)];
  const unit = heightUnitOf(raster, warnings) * (raster.isDepth ? -1 : 1);
  if (scale !== 1 || offset !== 0 || unit !== 1) {
    for (let at = 0; at < heights.length; at++) heights[at] = (heights[at] * scale + offset) * unit;
  }
  const { min, max, voids } = gridStatistics({ heights });
  if (voids === heights.length)
    throw formatError(name, 'every sample is a void, so there is no terrain to show.');
  if (Math.max(-min, max) > LARGEST_HEIGHT)
    throw formatError(name, `its scale gives heights from ${min} to ${max}.`);

  const assumed = { cellSize: !placement, heightRange: isImage };
  if (!placement) {
    const likely = raster.likelyCellSize;
    const cellSize: Grid['cellSize'] = likely ? [likely, likely] : naturalCellSize(columns, rows, max - min);
    return { name, format, grid: { columns, rows, heights, cellSize }, warnings, assumed };
  }
  const system = raster.system ?? guessSystem(placement, columns, rows, max - min);
  const cellSize = groundCellSize(name, rows, placement, system);
  putNorthWestFirst(raster, placement.step);
  const measured = { columns, rows, heights, cellSize };
  const grid = isImage ? rescaleGrid(measured, { cellSize }, assumed) : measured;
  return { name, format, grid, warnings, assumed, georeference: georeferenceOf(raster, placement, system) };
}
