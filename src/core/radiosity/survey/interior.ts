// Which grid points are inside the room, and not outdoors, within a wall or in a cupboard.
import { emptyBox, growBox, type Box } from '../../geometry/bounds.js';
import { DisjointSets } from './disjoint-sets.js';
import type { SurveyGeometry, Hit } from './geometry.js';
import { cellAt, placeOfCell, shareOfHits, type GridPoint, type PointGrid } from './point-grid.js';

export interface Interior {
  /** With only the grid points that are inside. */
  grid: PointGrid;
  points: GridPoint[];
  /** The box round them, out to the walls. */
  box: Box;
  isRoofed: boolean;
  /** Its walls point outwards, as those of a solid do. */
  isInsideOut: boolean;
  /** The heights of the main storey. Without a roof, `ceiling` is the top of the scene. */
  floor: number;
  ceiling: number;
}

/** Shares of the horizon. A corner of two walls closes a quarter, a porch a half, and a courtyard nearly all. */
const ENCLOSURE = { corner: 0.25, room: 0.55, courtyard: 0.8 };
/** A space that sees more backs than this is the inside of a solid, or a room that is inside out. */
const MOSTLY_BACKS = 0.75;
/**
 * If the main room sees fewer backs than `room`, the model is well wound, and a space that sees more than `solid` is
 * already a solid. The inside of a thick wall sees some fronts, of the walls that run through it.
 */
const WELL_WOUND = { room: 0.1, solid: 0.5 };
/**
 * To be taken for rooms that are inside out, such spaces must fill `volume` of the scene, which furniture and thick
 * walls do not, and `squareWalls` of what they see must be level or upright, which in a ball or a statue it is not.
 * Those under `ofLargest` of the largest one are taken for its furniture.
 */
const INSIDE_OUT = { volume: 0.35, squareWalls: 0.7, ofLargest: 1 / 4 };
/** A face is level or upright if the vertical part of its normal is this near to 1 or to 0. */
const SQUARE_TOLERANCE = 0.02;
/**
 * Beside the largest space, one with less volume or less height than this is a cupboard or a gap above the ceiling.
 * Greater shares would lose small rooms too.
 */
const LESSER_SPACE = { volume: 0.02, height: 0.6 };
/**
 * A room has a roof if `nearWalls` of the points near its walls, and `ofCells` of all the cells, are indoors. With
 * less, beams and shelves would pass for a roof. With more, a house with a walled yard would have none.
 */
const ROOFED = { nearWalls: 0.4, ofCells: 0.08 };
/**
 * Floors are sorted into so many levels, and the main one is the lowest with this share of the fullest level's points.
 * So the ground floor wins over a larger one above it, but a pit or a stairwell does not.
 */
const STOREY = { levels: 40, share: 0.4 };
/** Furniture raises the floor of some points and lowers the ceiling of others, so these quantiles stand for them all. */
const TYPICAL = { floor: 0.5, ceiling: 0.85, height: 0.75 };
/** The nooks of an object, as under a chair, are enclosed too. They fill less than this share of the cells. */
const LEAST_VOLUME = 0.04;
/** An open room differs from a bowl in that this share of its points stand on one level floor. */
const LEVEL_FLOOR = 0.3;

export const shareOf = <Item>(items: Item[], test: (item: Item) => unknown): number =>
  items.filter(test).length / (items.length || 1);

export const quantile = (values: number[], share: number): number =>
  new Float64Array(values).sort()[Math.floor(share * (values.length - 1))];

const isIndoors = ({ ceiling, enclosure }: GridPoint): boolean =>
  ceiling !== undefined && enclosure > ENCLOSURE.room;

/** Groups of grid points that can reach each other, the largest first. */
function findSpaces(geometry: SurveyGeometry, grid: PointGrid): GridPoint[][] {
  const sets = new DisjointSets(grid.points.length);
  grid.points.forEach((point, cell) => {
    const [x, y, z] = placeOfCell(grid.counts, cell);
    for (const other of [cellAt(grid, x + 1, y, z), cellAt(grid, x, y + 1, z), cellAt(grid, x, y, z + 1)]) {
      const neighbor = grid.points[other];
      if (point && neighbor && geometry.sees(point.position, neighbor.position)) sets.join(cell, other);
    }
  });
  const { groupOf, count } = sets.groups();
  const spaces = Array.from({ length: count }, (): GridPoint[] => []);
  grid.points.forEach((point, cell) => point && spaces[groupOf[cell]].push(point));
  return spaces.filter((space) => space.length > 0).sort((a, b) => b.length - a.length);
}

export function hasSquareWalls(geometry: SurveyGeometry, space: GridPoint[]): boolean {
  const isSquare = ({ triangle }: Hit): boolean =>
    Math.abs(Math.abs(geometry.normals[3 * triangle + 1]) - 0.5) > 0.5 - SQUARE_TOLERANCE;
  return shareOfHits(space, isSquare) > INSIDE_OUT.squareWalls;
}

/** The spaces that hold air. */
function findAir(geometry: SurveyGeometry, grid: PointGrid): { spaces: GridPoint[][]; isInsideOut: boolean } {
  const spaces = findSpaces(geometry, grid);
  const backsSeenBy = (points: GridPoint[]): number => shareOfHits(points, ({ isBack }) => isBack);
  const [main = []] = spaces.map((space) => space.filter(isIndoors)).sort((a, b) => b.length - a.length);
  const mostBacks = backsSeenBy(main) < WELL_WOUND.room ? WELL_WOUND.solid : MOSTLY_BACKS;
  const solids = spaces.filter((space) => backsSeenBy(space) > mostBacks);
  // A grid point that all but lies in a wall can join that wall's inside to the room.
  const air = spaces
    .filter((space) => !solids.includes(space))
    .map((space) => space.filter((point) => backsSeenBy([point]) <= MOSTLY_BACKS));
  const shells = solids.filter(
    (space) => space.length > INSIDE_OUT.ofLargest * solids[0].length && hasSquareWalls(geometry, space),
  );
  const isInsideOut =
    shells.flat().length >
    Math.max(INSIDE_OUT.volume * grid.points.length, air.flat().filter(isIndoors).length);
  return { spaces: isInsideOut ? shells : air, isInsideOut };
}

function withoutLesserSpaces(spaces: GridPoint[][], top: number): GridPoint[] {
  const heightOf = (space: GridPoint[]): number =>
    quantile(
      space.map(({ floor, ceiling = top }) => ceiling - floor),
      TYPICAL.height,
    );
  const [largest, ...others] = spaces.toSorted((a, b) => b.length - a.length);
  const leastHeight = LESSER_SPACE.height * heightOf(largest);
  const rooms = others.filter(
    (space) => space.length > LESSER_SPACE.volume * largest.length && heightOf(space) > leastHeight,
  );
  return [largest, ...rooms].flat();
}

/** The lowest floor that many grid points stand on, and what is above them. */
function mainStorey(points: GridPoint[], { min, max }: Box): Pick<Interior, 'floor' | 'ceiling'> {
  const step = (max[1] - min[1]) / STOREY.levels;
  const levels: GridPoint[][] = [];
  for (const point of points)
    (levels[Math.max(0, Math.round((point.floor - min[1]) / step))] ??= []).push(point);
  const most = Math.max(...levels.flatMap((level) => level.length));
  const storey = levels.find((level) => level?.length > STOREY.share * most)!;
  return {
    floor: quantile(
      storey.map(({ floor }) => floor),
      TYPICAL.floor,
    ),
    ceiling: quantile(
      storey.map(({ ceiling = max[1] }) => ceiling),
      TYPICAL.ceiling,
    ),
  };
}

export function findInterior(geometry: SurveyGeometry, grid: PointGrid): Interior | undefined {
  const { spaces, isInsideOut } = findAir(geometry, grid);
  const nearWalls = spaces.flat().filter(({ enclosure }) => enclosure >= ENCLOSURE.corner);
  const isRoofed =
    nearWalls.filter(isIndoors).length >
    Math.max(ROOFED.nearWalls * nearWalls.length, ROOFED.ofCells * grid.points.length);
  const isInside = (point: GridPoint): boolean =>
    isRoofed
      ? isIndoors(point) || point.enclosure > ENCLOSURE.courtyard
      : point.enclosure >= ENCLOSURE.corner;
  const rooms = spaces.map((space) => space.filter(isInside));
  if (rooms.flat().length <= LEAST_VOLUME * grid.points.length) return undefined;

  const points = withoutLesserSpaces(rooms, grid.box.max[1]);
  const storey = mainStorey(points, grid.box);
  const isOnFloor = ({ floor }: GridPoint): boolean => Math.abs(floor - storey.floor) < grid.cell[1] / 4;
  if (!isRoofed && shareOf(points, isOnFloor) < LEVEL_FLOOR) return undefined;
  const inside = new Set<GridPoint | undefined>(points);
  const box = emptyBox();
  for (const { position } of points) growBox(box, position);
  grid.cell.forEach((side, axis) => {
    box.min[axis] = Math.max(grid.box.min[axis], box.min[axis] - side);
    box.max[axis] = Math.min(grid.box.max[axis], box.max[axis] + side);
  });
  return {
    grid: { ...grid, points: grid.points.map((point) => (inside.has(point) ? point : undefined)) },
    points,
    box,
    isRoofed,
    isInsideOut,
    ...storey,
  };
}
