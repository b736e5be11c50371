// Points on a grid through the scene. Each looks round, to tell what kind of place it is in.
import type { Box } from '../../geometry/bounds.js';
import { clamp, subtract, type Vec3 } from '../../geometry/vector.js';
import { forEachIndex } from '../../slices.js';
import type { Work } from '../../work.js';
import { randomDirection, type SurveyGeometry, type Hit } from './geometry.js';

/** Enough for a dozen in the smallest room of a flat. */
const GRID_POINTS = 2000;
/** However thin or long the scene is, each axis has a few layers, and none has so many that the others lack them. */
const ALONG_AXIS = { least: 5, most: 48 };
/** As a share of a cell. It keeps whole rows from lying in one wall. */
const JITTER = 0.5;
/** From each point: in random directions, and round the horizon. Few will do, since many points are judged together. */
export const RAYS = 16;
const LEVEL_RAYS = 12;
/** The scene's outermost faces lie on its box, so rays go on past that by this share of its height. */
const OVERSHOOT = 0.05;

export interface GridPoint {
  position: Vec3;
  /** The heights of what lies below and above. There always is a floor. */
  floor: number;
  ceiling: number | undefined;
  /** The share of the horizon that walls and windows close. */
  enclosure: number;
  /** What its `RAYS` random rays met. The rest reached the sky. */
  hits: Hit[];
}

export interface PointGrid {
  box: Box;
  /** Cells along each axis, and a cell's sides. */
  counts: Vec3;
  cell: Vec3;
  /** For each cell, x running fastest. A cell has none if nothing lies under its point. */
  points: (GridPoint | undefined)[];
}

/** The number of a cell, or −1 outside the grid. */
export const cellAt = ({ counts }: PointGrid, x: number, y: number, z: number): number =>
  x < 0 || y < 0 || z < 0 || x >= counts[0] || y >= counts[1] || z >= counts[2]
    ? -1
    : x + counts[0] * (y + counts[1] * z);

export const placeOfCell = ([across, high]: Vec3, cell: number): Vec3 => [
  cell % across,
  Math.floor(cell / across) % high,
  Math.floor(cell / (across * high)),
];

export const levelDirection = (radians: number): Vec3 => [Math.sin(radians), 0, Math.cos(radians)];

/** The share of the hits of some points that pass a test. */
export function shareOfHits(points: GridPoint[], test: (hit: Hit) => boolean): number {
  let [passed, all] = [0, 0];
  for (const { hits } of points) {
    all += hits.length;
    for (const hit of hits) if (test(hit)) passed++;
  }
  return passed / (all || 1);
}

/** The share of their random rays that reach the sky. */
export const skyShare = (points: GridPoint[]): number =>
  points.reduce((sum, { hits }) => sum + RAYS - hits.length, 0) / (RAYS * points.length);

function distanceWithin({ min, max }: Box, from: Vec3, direction: Vec3): number {
  let exit = Infinity;
  for (let axis = 0; axis < 3; axis++)
    exit = Math.min(exit, Math.abs(((direction[axis] > 0 ? max : min)[axis] - from[axis]) / direction[axis]));
  return exit + OVERSHOOT * (max[1] - min[1]);
}

function gridPointAt(
  geometry: SurveyGeometry,
  box: Box,
  position: Vec3,
  random: () => number,
): GridPoint | undefined {
  const within = (direction: Vec3): Hit | undefined =>
    geometry.cast(position, direction, distanceWithin(box, position, direction));
  const below = within([0, -1, 0]);
  if (!below) return undefined;
  const above = within([0, 1, 0]);
  const turn = random();
  let walls = 0;
  for (let ray = 0; ray < LEVEL_RAYS; ray++) {
    const direction = levelDirection((2 * Math.PI * (ray + turn)) / LEVEL_RAYS);
    if (within(direction) || geometry.meetsGlass(position, direction)) walls++;
  }
  const hits: Hit[] = [];
  for (let ray = 0; ray < RAYS; ray++) {
    const hit = geometry.cast(position, randomDirection(random));
    if (hit) hits.push(hit);
  }
  return {
    position,
    floor: position[1] - below.distance,
    ceiling: above && position[1] + above.distance,
    enclosure: walls / LEVEL_RAYS,
    hits,
  };
}

export function* placeGridPoints(geometry: SurveyGeometry, box: Box, random: () => number): Work<PointGrid> {
  const extent = subtract(box.max, box.min);
  const spacing = Math.cbrt((extent[0] * extent[1] * extent[2]) / GRID_POINTS);
  const counts = extent.map((side) =>
    spacing > 0 ? clamp(Math.round(side / spacing), ALONG_AXIS.least, ALONG_AXIS.most) : 0,
  ) as Vec3;
  const cell = extent.map((side, axis) => side / counts[axis]) as Vec3;
  const points: PointGrid['points'] = [];
  yield* forEachIndex('survey', counts[0] * counts[1] * counts[2], 256, (index) => {
    const position = placeOfCell(counts, index).map(
      (place, axis) => box.min[axis] + cell[axis] * (place + 0.5 + JITTER * (random() - 0.5)),
    );
    points.push(gridPointAt(geometry, box, position as Vec3, random));
  });
  return { box, counts, cell, points };
}
