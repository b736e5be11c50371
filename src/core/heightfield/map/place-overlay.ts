// Takes lines and points from longitude and latitude onto a terrain, and leaves out what is far from it.
import { FigureError } from '../../errors.js';
import type { Point2 } from '../../formats/crs/placement.js';
import { projectionOf, type Projection } from '../../formats/crs/projection.js';
import type { PlacedRaster } from '../../formats/crs/raster-projection.js';
import { formatError } from '../../formats/file-errors.js';
import type { Features } from '../../formats/vector/features.js';
import { assumedDatumWarnings, missError, projectionFor, type Layer } from './layer.js';
import { evenShares, isOnTerrain } from './shares.js';

/** Lines one after another: x and y for each vertex, and the vertex after the last of each line. */
export interface Polylines {
  vertices: Float64Array;
  ends: Uint32Array;
}

/** All in shares of the terrain's width from the west and of its depth from the north. */
export interface Overlay {
  lines: Polylines;
  points: { at: Point2; name?: string }[];
}

/** A line that is straight in degrees is curved on a map, so it is cut into pieces of at most this share of it. */
const LONGEST_PIECE = 1 / 64;
/** A terrain's extent in degrees is found on a lattice of this many intervals each way. */
const EXTENT_INTERVALS = 16;
/** Each worker keeps an index of them all. */
const MOST_VERTICES = 2e6;

/** Longitudes are counted on from the terrain's own, with no jump at the antimeridian. */
interface Surroundings {
  center: Point2;
  low: Point2;
  high: Point2;
}

/** The same meridian, by whole turns as near as can be to the longitude `to`. */
const unwrap = (longitude: number, to: number): number =>
  longitude - 360 * Math.round((longitude - to) / 360);

/** The terrain as a map whose coordinates are shares. */
function inShares({ toMap, toGlobe }: Projection, { columns, rows }: PlacedRaster): Projection {
  return {
    toGlobe: (x, y) => toGlobe(x * (columns - 1), y * (rows - 1)),
    toMap(longitude, latitude) {
      const [column, row] = toMap(unwrap(longitude, 0), latitude);
      return [column / (columns - 1), row / (rows - 1)];
    },
  };
}

/** A box of longitudes and latitudes that holds the terrain with some room. Far outside it, projections fail. */
function surroundingsOf({ toMap, toGlobe }: Projection): Surroundings {
  const center = toGlobe(0.5, 0.5);
  const places = evenShares(EXTENT_INTERVALS).map((shares) => {
    const [longitude, latitude] = toGlobe(...shares);
    return [unwrap(longitude, center[0]), latitude];
  });
  // A terrain that holds a pole has every longitude.
  for (const pole of [-90, 90])
    if (isOnTerrain(toMap(0, pole))) places.push([center[0] - 180, pole], [center[0] + 180, pole]);
  const [[west, east], [south, north]] = [0, 1].map((axis) => {
    const degrees = places.map((place) => place[axis]);
    const [low, high] = [Math.min(...degrees), Math.max(...degrees)];
    return [low - (high - low) / EXTENT_INTERVALS, high + (high - low) / EXTENT_INTERVALS];
  });
  return { center, low: [west, Math.max(-90, south)], high: [east, Math.min(90, north)] };
}

/** The stretch of a segment, from 0 to 1, that is inside the box. It is empty if the first exceeds the second. */
function clip(from: Point2, to: Point2, { low, high }: Surroundings): [enter: number, leave: number] {
  let [enter, leave] = [0, 1];
  for (const axis of [0, 1]) {
    const [a, b] = [low, high].map((side) => (side[axis] - from[axis]) / (to[axis] - from[axis]));
    [enter, leave] = [Math.max(enter, Math.min(a, b)), Math.min(leave, Math.max(a, b))];
  }
  return [enter, leave];
}

/** The parts of a line that are near the terrain, in shares. A line of one place is a segment from it to itself. */
function projectLine(line: Point2[], map: Projection, around: Surroundings): Point2[][] {
  const parts: Point2[][] = [[]];
  for (let index = line.length === 1 ? 0 : 1; index < line.length; index++) {
    const previous = line[index - 1] ?? line[0];
    const from: Point2 = [unwrap(previous[0], around.center[0]), previous[1]];
    const to: Point2 = [unwrap(line[index][0], from[0]), line[index][1]];
    const [enter, leave] = clip(from, to, around);
    if (enter > 0 && parts.at(-1)!.length > 0) parts.push([]);
    if (!(enter <= leave)) continue;
    const share = Math.max(
      ...[0, 1].map((axis) => Math.abs(to[axis] - from[axis]) / (around.high[axis] - around.low[axis])),
    );
    const pieces = Math.max(1, Math.ceil(((leave - enter) * share) / LONGEST_PIECE));
    for (let piece = parts.at(-1)!.length > 0 ? 1 : 0; piece <= pieces; piece++) {
      const t = enter + ((leave - enter) * piece) / pieces;
      const place = map.toMap(from[0] + t * (to[0] - from[0]), from[1] + t * (to[1] - from[1]));
      const last = parts.at(-1)!.at(-1);
      // A map of the world is cut where its east meets its west.
      if (last && !(Math.abs(place[0] - last[0]) < 0.5)) parts.push([]);
      if (Number.isFinite(place[0] + place[1])) parts.at(-1)!.push(place);
    }
  }
  return parts.filter((part) => part.length > 1);
}

/** A file's features in WGS 84. This is all that an overlay needs of projections, before it meets a terrain. */
export async function inDegrees(features: Features): Promise<Features> {
  const { name, crs, lines, points } = features;
  const places = [...points.map(({ at }) => at), ...lines.flat()];
  if (places.length === 0) throw formatError(name, 'it has no lines and no points.');
  if (crs) {
    const { toGlobe } = await projectionOf(name, crs, places[0]);
    return {
      ...features,
      lines: lines.map((line) => line.map((place) => toGlobe(...place))),
      points: points.map((point) => ({ ...point, at: toGlobe(...point.at) })),
    };
  }
  const wild = places.find((place) => place.some((degrees) => Math.abs(degrees) > 360));
  if (!wild) return features;
  throw formatError(
    name,
    `it has the place (${wild.join(', ')}), which is not in degrees, and names no coordinate system. Save it in WGS 84.`,
  );
}

function isNear([longitude, latitude]: Point2, { center, low, high }: Surroundings): boolean {
  return [unwrap(longitude, center[0]), latitude].every(
    (degrees, axis) => degrees >= low[axis] && degrees <= high[axis],
  );
}

/** In shares. Undefined if nothing of the file is on the terrain. */
function projectFeatures(
  file: Features,
  map: Projection,
  around: Surroundings,
): Pick<Features, 'lines' | 'points'> | undefined {
  const lines = file.lines.flatMap((line) => projectLine(line, map, around));
  const points = file.points
    .filter(({ at }) => isNear(at, around))
    .map((point) => ({ ...point, at: map.toMap(...point.at) }))
    .filter(({ at }) => isOnTerrain(at));
  return points.length > 0 || lines.some((line) => line.some(isOnTerrain)) ? { lines, points } : undefined;
}

function missOf(file: Features, terrain: PlacedRaster, around: Surroundings): FigureError {
  const first = file.points[0]?.at ?? file.lines.flat()[0];
  const isSwapped = isNear([first[1], first[0]], around);
  const hint = isSwapped ? 'It seems to give latitude first, where longitude is expected.' : '';
  return missError(file.name, first, terrain.name, around.center, hint);
}

/** Rejects with the reason if the terrain has no known place, or all the files miss it. */
export async function placeOverlay(files: Features[], terrain: PlacedRaster): Promise<Layer<Overlay>> {
  const name = files.map((file) => file.name).join(', ');
  const map = inShares(await projectionFor(name, terrain), terrain);
  const around = surroundingsOf(map);
  const placed = [];
  const misses = [];
  for (const file of await Promise.all(files.map(inDegrees))) {
    const projected = projectFeatures(file, map, around);
    if (projected) placed.push(projected);
    else misses.push(missOf(file, terrain, around));
  }
  if (placed.length === 0) throw misses[0];

  const lines = placed.flatMap((file) => file.lines);
  const points = placed.flatMap((file) => file.points);
  let count = 0;
  const ends = Uint32Array.from(lines, (line) => (count += line.length));
  if (count + points.length > MOST_VERTICES)
    throw new FigureError(
      'limit',
      `${name} has more than the limit of 2 million points on the terrain. Simplify it.`,
    );
  return {
    name,
    content: { lines: { vertices: Float64Array.from(lines.flat(2)), ends }, points },
    warnings: [
      ...files.flatMap((file) => file.warnings),
      ...misses.map(({ message }) => message),
      ...assumedDatumWarnings(terrain),
    ],
  };
}
