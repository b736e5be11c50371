// The planes at which a room can be cut open.
import { dot, normalize, scale, toDegrees, type Vec3 } from '../../geometry/vector.js';
import { MOST_WALLS, type Plane } from './findings.js';
import type { Hit, SurveyGeometry } from './geometry.js';
import { quantile, type Interior } from './interior.js';

/**
 * An outer wall stops at least `rays` of the rays towards it, to within `flatness` of a cell. That is little, since
 * furniture and inner walls stop many first; with less, the door of a wardrobe would pass for a wall.
 */
const OUTER_WALL = { rays: 0.1, flatness: 0.1 };
/** A few grid points may stand in a window, beyond the wall, so it is looked for from this quantile of them on. */
const WITHIN_WALL = 0.97;
/** The sine of the angle by which a wall may lean: about 1°. */
const UPRIGHT = 0.02;
/**
 * Cosines to a wall that has been found. Within 20° a direction would find it again, and within 50° an axis may take
 * its corner for a wall.
 */
const SAME_WALL = 0.94;
const SAME_CORNER = 0.64;
/** These are tried too, since a wall of panels or curtains has no one normal. */
const AXES: Vec3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 0, 1],
  [0, 0, -1],
];

/** The ways in which the upright faces lie from the grid points that see them, the most seen first. */
function wallDirections(geometry: SurveyGeometry, { points }: Interior): Vec3[] {
  const byDegree = new Map<number, { direction: Vec3; count: number }>();
  const note = ({ triangle, isBack }: Hit): void => {
    const outwards = scale(geometry.normalOf(triangle), isBack ? 1 : -1);
    if (Math.abs(outwards[1]) > UPRIGHT) return;
    const degree = Math.round(toDegrees(Math.atan2(outwards[0], outwards[2])) + 360) % 360;
    if (!byDegree.has(degree))
      byDegree.set(degree, { direction: normalize([outwards[0], 0, outwards[2]]), count: 0 });
    byDegree.get(degree)!.count++;
  };
  for (const { hits } of points) hits.forEach(note);
  const seen = [...byDegree.values()].filter(({ count }) => count > OUTER_WALL.rays * points.length);
  return seen.sort((a, b) => b.count - a.count).map(({ direction }) => direction);
}

function wallTowards(geometry: SurveyGeometry, { points, grid }: Interior, normal: Vec3): Plane | undefined {
  const cell = dot(normal.map(Math.abs) as Vec3, grid.cell);
  const farthest = quantile(
    points.map(({ position }) => dot(position, normal)),
    WITHIN_WALL,
  );
  const stops = points
    .map(({ position }) => dot(position, normal) + (geometry.cast(position, normal)?.distance ?? Infinity))
    .filter((stop) => stop > farthest && stop < farthest + 2 * cell);
  const offset = quantile(stops, 0.5);
  const onWall = stops.filter((stop) => Math.abs(stop - offset) < OUTER_WALL.flatness * cell);
  return onWall.length > OUTER_WALL.rays * points.length ? { normal, offset } : undefined;
}

/** The inner faces of the outer walls. A side that is open has none. */
export function outerWalls(geometry: SurveyGeometry, interior: Interior): Plane[] {
  const walls: Plane[] = [];
  const tryDirection = (direction: Vec3, sameFrom: number): void => {
    const isNew = walls.every(({ normal }) => dot(normal, direction) < sameFrom);
    const wall = isNew && walls.length < MOST_WALLS && wallTowards(geometry, interior, direction);
    if (wall) walls.push(wall);
  };
  for (const direction of wallDirections(geometry, interior)) tryDirection(direction, SAME_WALL);
  for (const axis of AXES) tryDirection(axis, SAME_CORNER);
  return walls;
}
