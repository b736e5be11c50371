// Whether the coordinates of a model or a cloud show it to be a survey, in which z is up.
import { boxCenter, type Box } from '../../geometry/bounds.js';
import { subtract, type Vec3 } from '../../geometry/vector.js';

/** Eastings and northings are larger than this, and no height on Earth is, even in feet. */
const MIN_MAP_COORDINATE = 30_000;
/** Land is at least this many times as wide, both ways, as it is high. A face or a relief seldom is. */
const MIN_FLATNESS = 3;
/** A box from so many is near enough for ratios as rough as these. */
const SAMPLED_POINTS = 1000;
/** At each end of each axis, so that a few strays do not decide. */
const IGNORED_SHARE = 0.02;

/** Whether the box lies far out in x and y, by more than its own size, and near zero in z. */
function isOnMap({ min, max }: Box): boolean {
  const [x, y, z] = boxCenter({ min, max }).map(Math.abs);
  const size = Math.max(...subtract(max, min));
  return Math.min(x, y) > Math.max(MIN_MAP_COORDINATE, size) && z < MIN_MAP_COORDINATE;
}

/** The box round most of a sample of the points. */
function bulkOf(positions: Float64Array): Box {
  const count = Math.min(SAMPLED_POINTS, positions.length / 3);
  const ignored = Math.floor(IGNORED_SHARE * count);
  const sorted = [0, 1, 2].map((axis) =>
    new Float64Array(count)
      .map((_, sample) => positions[3 * Math.floor((sample * positions.length) / (3 * count)) + axis])
      .sort(),
  );
  const corner = (rank: number): Vec3 => sorted.map((values) => values[rank]) as Vec3;
  return { min: corner(ignored), max: corner(count - 1 - ignored) };
}

/** A flat mesh may as well be a plate or a wall, so only map coordinates count for a mesh. */
export function isSurvey(positions: Float64Array, isCloud: boolean): boolean {
  const bulk = bulkOf(positions);
  const [x, y, z] = subtract(bulk.max, bulk.min);
  return isOnMap(bulk) || (isCloud && z > 0 && MIN_FLATNESS * z < Math.min(x, y));
}
