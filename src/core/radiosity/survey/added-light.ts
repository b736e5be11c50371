// Where the sun and the ceiling panels go in a room that has no light of its own.
import { add, distance, scale, type Vec3 } from '../../geometry/vector.js';
import { sunDirection } from '../scene/light-settings.js';
import type { SurveyGeometry } from './geometry.js';
import { shareOf, type Interior } from './interior.js';
import { skyShare, type GridPoint } from './point-grid.js';

/** In degrees. A low sun reaches far in through a window, and a high one over an open model's walls. */
const ALTITUDE = { roofed: 30, open: 50 };
/** The azimuths that are tried are off the axes, since a sun that is square to a wall grazes the walls beside it. */
const AZIMUTHS = { first: 5, step: 20 };
/** Over an open model the sun stands this far to one side of the eye, so that shadows show. */
const BESIDE_THE_EYE = 55;

/** Where less of the view than this is sky, daylight is too dim and too noisy to light the room alone. */
const LEAST_SKY = 0.02;
/**
 * Panels stand about this many storey heights apart, which lights a floor evenly, or farther where there would be too
 * many: each adds to the cost of the direct light.
 */
const PANEL_SPACING = 1.1;
const MOST_PANELS = 24;
/** As shares of that spacing: half a panel's side, and its distance below the ceiling. */
const PANEL_RADIUS = 0.11;
const PANEL_GAP = 0.002;
/** A tile of the floor with less than this share of the fullest one's points is a sliver of the room, and gets none. */
const LEAST_TILE = 1 / 8;

/** The azimuth and altitude from which most of the room gets sun. `eyeAzimuth` is as in a `Framing`. */
export function placeSun(
  geometry: SurveyGeometry,
  interior: Interior | undefined,
  eyeAzimuth: number,
): [number, number] {
  // A framing's azimuth runs the other way, and from the south: the eye's bearing is 180° minus it.
  const besideTheEye = Math.round(540 - eyeAzimuth + BESIDE_THE_EYE) % 360;
  if (!interior?.isRoofed) return [besideTheEye, ALTITUDE.open];
  let best = { azimuth: besideTheEye, sunlit: 0 };
  for (let azimuth = AZIMUTHS.first; azimuth < 360; azimuth += AZIMUTHS.step) {
    const direction = sunDirection(azimuth, ALTITUDE.roofed, 'y');
    const sunlit = shareOf(interior.points, ({ position }) => !geometry.cast(position, direction));
    if (sunlit > best.sunlit) best = { azimuth, sunlit };
  }
  return [best.azimuth, ALTITUDE.roofed];
}

/** Counter-clockwise from below, under the lowest ceiling above its corners. Undefined if a wall is in the way. */
function panelOver(
  geometry: SurveyGeometry,
  { position, ceiling }: GridPoint,
  spacing: number,
): Vec3[] | undefined {
  const corners = [
    [1, 1],
    [-1, 1],
    [-1, -1],
    [1, -1],
  ].map(([x, z]) => add(position, scale([x, 0, z], PANEL_RADIUS * spacing)));
  if (!corners.every((corner) => geometry.sees(position, corner))) return undefined;
  const ceilings = corners.map(
    (corner) => position[1] + (geometry.cast(corner, [0, 1, 0])?.distance ?? Infinity),
  );
  const height = Math.min(ceiling!, ...ceilings);
  if (Math.max(ceiling!, ...ceilings) - height > 2 * PANEL_RADIUS * spacing) return undefined;
  return corners.map(([x, , z]) => [x, height - PANEL_GAP * spacing, z]);
}

/** The corners of a panel for each part of the room that daylight does not reach. */
export function placePanels(geometry: SurveyGeometry, { points, floor, ceiling, box }: Interior): Vec3[][] {
  const height = ceiling - floor;
  const floorArea = (box.max[0] - box.min[0]) * (box.max[2] - box.min[2]);
  const spacing = Math.max(PANEL_SPACING * height, Math.sqrt(floorArea / MOST_PANELS));
  const tileAlong = (axis: number, point: Vec3): number => {
    const extent = box.max[axis] - box.min[axis];
    return Math.floor((Math.max(1, Math.round(extent / spacing)) * (point[axis] - box.min[axis])) / extent);
  };
  const tiles = new Map<string, GridPoint[]>();
  for (const point of points) {
    // Under a table, the ceiling is the table.
    if (point.ceiling === undefined || point.ceiling - point.floor < height / 2) continue;
    const key = [
      tileAlong(0, point.position),
      tileAlong(2, point.position),
      Math.round((point.ceiling - floor) / height),
    ].join();
    (tiles.get(key) ?? tiles.set(key, []).get(key)!).push(point);
  }
  const fullest = Math.max(...[...tiles.values()].map((tile) => tile.length));
  return [...tiles.values()].flatMap((tile) => {
    if (skyShare(tile) >= LEAST_SKY || tile.length < LEAST_TILE * fullest) return [];
    const middle = scale(tile.map(({ position }) => position).reduce(add), 1 / tile.length);
    const nearestFirst = tile.toSorted((a, b) => distance(a.position, middle) - distance(b.position, middle));
    // The middle itself, where it is in the room, keeps the panels in line.
    const above = geometry.sees(nearestFirst[0].position, middle) && geometry.cast(middle, [0, 1, 0]);
    const centered = above
      ? [{ ...nearestFirst[0], position: middle, ceiling: middle[1] + above.distance }]
      : [];
    for (const point of [...centered, ...nearestFirst]) {
      const panel = panelOver(geometry, point, spacing);
      if (panel) return [panel];
    }
    return [];
  });
}
