/**
 * Where a grid lies on Earth, as plain data that needs no map projection: the directions from the Earth's centre at a
 * lattice of places in the grid, interpolated by cubics. Directions have no seam at the antimeridian or at a pole.
 */
import {
  addScaled,
  clamp,
  dot,
  length,
  subtract,
  toDegrees,
  toRadians,
  vectorAt,
  type Vec3,
} from './vector.js';

export type LonLat = [longitude: number, latitude: number];

export interface GlobeLattice {
  columns: number;
  rows: number;
  /** Unit vectors, row by row, from the grid's first sample to its last. */
  directions: Float64Array;
}

/** Good to a millimetre across 1,000 km, and to a small part of a cell for a grid of the whole world. */
const SIDE = 33;
/** Each step about doubles the digits that are right. If the last still moves by `SETTLED` cells, there is no such place. */
const [NEWTON_STEPS, SETTLED] = [6, 0.01];

function directionOf([longitude, latitude]: LonLat): Vec3 {
  const [around, up] = [toRadians(longitude), toRadians(latitude)];
  return [Math.cos(up) * Math.cos(around), Math.cos(up) * Math.sin(around), Math.sin(up)];
}

/** Undefined if a part of the grid is off the globe. */
export function sampleGlobe(
  columns: number,
  rows: number,
  toGlobe: (column: number, row: number) => LonLat,
): GlobeLattice | undefined {
  const directions = new Float64Array(3 * SIDE * SIDE);
  for (let node = 0; node < SIDE * SIDE; node++)
    directions.set(directionOf(toGlobe(...placeOfNode({ columns, rows }, node))), 3 * node);
  return directions.every(Number.isFinite) ? { columns, rows, directions } : undefined;
}

const placeOfNode = ({ columns, rows }: Omit<GlobeLattice, 'directions'>, node: number): [number, number] => [
  ((node % SIDE) * (columns - 1)) / (SIDE - 1),
  (Math.floor(node / SIDE) * (rows - 1)) / (SIDE - 1),
];

/** The first of the four nodes round a share of a side, and Lagrange's weights for them. */
function cubicWeights(share: number): [first: number, weights: number[]] {
  const first = clamp(Math.floor(share * (SIDE - 1)) - 1, 0, SIDE - 4);
  const [a, b, c, d] = [0, 1, 2, 3].map((node) => share * (SIDE - 1) - first - node);
  return [first, [(-b * c * d) / 6, (a * c * d) / 2, (-a * b * d) / 2, (a * b * c) / 6]];
}

function directionAt({ columns, rows, directions }: GlobeLattice, column: number, row: number): Vec3 {
  const [left, across] = cubicWeights(column / (columns - 1));
  const [top, down] = cubicWeights(row / (rows - 1));
  let sum: Vec3 = [0, 0, 0];
  for (let y = 0; y < 4; y++)
    for (let x = 0; x < 4; x++)
      sum = addScaled(sum, vectorAt(directions, (top + y) * SIDE + left + x), across[x] * down[y]);
  return sum;
}

export function lonLatAt(lattice: GlobeLattice, column: number, row: number): LonLat {
  const [x, y, z] = directionAt(lattice, column, row);
  return [toDegrees(Math.atan2(y, x)), toDegrees(Math.atan2(z, Math.hypot(x, y)))];
}

export const centerOf = (lattice: GlobeLattice): LonLat =>
  lonLatAt(lattice, (lattice.columns - 1) / 2, (lattice.rows - 1) / 2);

/** The columns and rows that best make a small `move` of the direction, starting at a place. */
function cellsFor(lattice: GlobeLattice, column: number, row: number, move: Vec3): [number, number] {
  const slope = (dx: number, dy: number): Vec3 =>
    subtract(directionAt(lattice, column + dx, row + dy), directionAt(lattice, column - dx, row - dy));
  const [across, down] = [slope(0.5, 0), slope(0, 0.5)];
  // Least squares, by the normal equations.
  const [aa, ad, dd, am, dm] = [
    dot(across, across),
    dot(across, down),
    dot(down, down),
    dot(across, move),
    dot(down, move),
  ];
  return [(dd * am - ad * dm) / (aa * dd - ad * ad), (aa * dm - ad * am) / (aa * dd - ad * ad)];
}

/** The column and row of a place, by Newton's method from the nearest node. Undefined if it is off the grid. */
export function cellAt(lattice: GlobeLattice, place: LonLat): [column: number, row: number] | undefined {
  const wanted = directionOf(place);
  const gaps = Array.from({ length: SIDE * SIDE }, (_, node) =>
    length(subtract(vectorAt(lattice.directions, node), wanted)),
  );
  let [column, row] = placeOfNode(lattice, gaps.indexOf(Math.min(...gaps)));
  let moved = Infinity;
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const [dx, dy] = cellsFor(lattice, column, row, subtract(wanted, directionAt(lattice, column, row)));
    [column, row, moved] = [column + dx, row + dy, Math.hypot(dx, dy)];
  }
  const isInside = Math.min(column, row, lattice.columns - 1 - column, lattice.rows - 1 - row) >= -0.5;
  const isOnThisSide = dot(wanted, directionAt(lattice, column, row)) > 0;
  return isInside && isOnThisSide && moved < SETTLED ? [column, row] : undefined;
}

/** The columns and rows, in proportion, that lead from the grid's centre along a bearing from true north. */
export function cellsTowards(lattice: GlobeLattice, bearing: number): [columns: number, rows: number] {
  const [longitude, latitude] = centerOf(lattice);
  const [east, north] = [directionOf([longitude + 90, 0]), directionOf([longitude, latitude + 90])];
  // A degree of latitude is shorter than the sphere's of the same place by this, on the Earth's ellipsoid.
  const squaredEccentricity = 0.00669438;
  const meridian = (1 - squaredEccentricity) / (1 - squaredEccentricity * Math.sin(toRadians(latitude)) ** 2);
  const [sine, cosine] = [Math.sin(toRadians(bearing)), Math.cos(toRadians(bearing))];
  const move = east.map((part, axis) => part * sine + (north[axis] * cosine) / meridian) as Vec3;
  return cellsFor(lattice, (lattice.columns - 1) / 2, (lattice.rows - 1) / 2, move);
}
