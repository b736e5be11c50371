// Takes one ray through a grid. Read heightfield/grid-tracer.ts and cell-marcher.ts first: `enterBox`, `walkMipmap`,
// `march` and `intersectPatch` are their methods of the same names, and are explained there.
//
// There is one shortcut more. Each node also keeps its steepest slope, in a byte, and a ray that starts above the
// ground and climbs more steeply than that cannot meet the node. Most shadow rays and sky rays leave at once by it.
import {
  HEADER_BYTES,
  HIT_COLUMN,
  HIT_FROM_BELOW,
  HIT_ROW,
  HIT_U,
  HIT_V,
  LEAF_SHIFT,
  LEVELS,
  RAY,
  RAY_FAR,
  SIDE_TOLERANCE,
  STEPS,
  MAX_UNITS,
} from './trace-grid-layout';

/** Stands in for 1 ÷ 0. */
const HUGE = 1e200;
/** The steepness of a node with a void, through which a ray could get under the ground. No ray is as steep. */
const SHEER = 255;
/** That of a ray which may be under the ground or falls, and so cannot take the shortcut. Every node is steeper. */
const NO_SHORTCUT = -1;
/** Steepness counts from a squared slope of two to this power, which is a slope of one in a million. */
const FLATTEST_EXPONENT = -40;
const FLOAT_EXPONENT_BIAS = 127;
/** A node's slopes are taken to be this much steeper, which covers their rounding to single precision. */
const SLOPE_MARGIN = 1.01;

let columns = 0;
let rows = 0;
let columnsPerMeter = 0.0;
let rowsPerMeter = 0.0;
let contact = 0.0;
let mipmapFloor = 0.0;
let metersPerUnit = 0.0;
let unitsPerMeter = 0.0;
let topLevel = 0;
let rangesStart = 0;
let steepnessStart = 0;

export function setGrid(gridColumns: i32, gridRows: i32, width: f64, depth: f64, contactDistance: f64): void {
  columns = gridColumns;
  rows = gridRows;
  columnsPerMeter = 1 / width;
  rowsPerMeter = -1 / depth;
  contact = contactDistance;
}

export function setMipmap(levels: i32, ranges: i32, steepnesses: i32, floorHeight: f64, unit: f64): void {
  topLevel = levels - 1;
  rangesStart = ranges;
  steepnessStart = steepnesses;
  mipmapFloor = floorHeight;
  metersPerUnit = unit;
  unitsPerMeter = 1 / unit;
}

function nodeAt(level: i32, x: i32, y: i32): i32 {
  return load<i32>(8 * level, 4 * LEVELS) + y * load<i32>(8 * level, 4 * LEVELS + 4) + x;
}

function steepnessOfNode(node: i32): i32 {
  return i32(load<u8>(steepnessStart + node));
}

/** A squared slope on a scale of four steps an octave, rounded down: the float's exponent and its next two bits. */
function steepness(squaredSlope: f32): i32 {
  const leadingBits = i32(reinterpret<u32>(squaredSlope) >>> 21);
  return max(0, min(SHEER - 1, leadingBits - 4 * (FLOAT_EXPONENT_BIAS + FLATTEST_EXPONENT)));
}

/** The squared slopes from four heights to four others. Both are given by their first byte. */
function squaredSlopes(at: i32, other: i32, perMeter: v128): v128 {
  const rise = f32x4.mul(f32x4.sub(v128.load(at, HEADER_BYTES), v128.load(other, HEADER_BYTES)), perMeter);
  return f32x4.mul(rise, rise);
}

/**
 * Finds the steepness of a row of leaves, four cells at a time, and passes it up to their ancestors. A patch is
 * nowhere steeper eastwards than one of its two edges that run east, and likewise southwards.
 */
export function measureSteepness(y: i32): void {
  const perWidth = f32x4.splat(f32(SLOPE_MARGIN * columnsPerMeter));
  const perDepth = f32x4.splat(f32(SLOPE_MARGIN * rowsPerMeter));
  const pitch = 4 * columns;
  for (let column = 0; column < columns - 1; column += 4) {
    let most = f32x4.splat(0);
    for (let row = y << LEAF_SHIFT; row < min(rows - 1, (y + 1) << LEAF_SHIFT); row++) {
      const at = row * pitch + 4 * column;
      // As unsigned integers, floats that are not negative keep their order, and NaN is above them all.
      const across = i32x4.max_u(
        squaredSlopes(at, at + 4, perWidth),
        squaredSlopes(at + pitch, at + pitch + 4, perWidth),
      );
      const down = i32x4.max_u(
        squaredSlopes(at, at + pitch, perDepth),
        squaredSlopes(at + 4, at + pitch + 4, perDepth),
      );
      most = i32x4.max_u(most, f32x4.add(across, down));
    }
    // Lanes past the row's last cell are dropped, and the greatest of the others is brought to lane 0.
    most = v128.and(most, i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(columns - 1 - column)));
    most = i32x4.max_u(most, v128.shuffle<f32>(most, most, 2, 3, 0, 1));
    most = i32x4.max_u(most, v128.shuffle<f32>(most, most, 1, 0, 3, 2));
    // A node's steepness is rounded up, which makes that of NaN `SHEER`.
    const found = 1 + steepness(f32x4.extract_lane(most, 0));
    for (let level = 0; level <= topLevel; level++) {
      const at = steepnessStart + nodeAt(level, column >> (level + LEAF_SHIFT), y >> level);
      if (i32(load<u8>(at)) >= found) break;
      store<u8>(at, found);
    }
  }
}

/** The ray as it was given, in metres. */
function givenOrigin(axis: i32): f64 {
  return load<f64>(8 * (RAY + axis));
}

function givenDirection(axis: i32): f64 {
  return load<f64>(8 * (RAY + 3 + axis));
}

// The ray in grid space, from where it enters the box. That is at t = `entry`, and it leaves `end` later.
let originU = 0.0;
let originV = 0.0;
let originZ = 0.0;
let directionU = 0.0;
let directionV = 0.0;
let directionZ = 0.0;
let perU = 0.0;
let perV = 0.0;
let perZ = 0.0;
let entry = 0.0;
let end = 0.0;

function clampInside(value: f64, size: f64): f64 {
  return min(max(value, 0), size * (1 - f64.EPSILON));
}

function enterBox(): bool {
  const width = f64(columns - 1);
  const depth = f64(rows - 1);
  const u = givenOrigin(0) * columnsPerMeter + width / 2;
  const v = givenOrigin(1) * rowsPerMeter + depth / 2;
  const z = givenOrigin(2);
  const du = givenDirection(0) * columnsPerMeter;
  const dv = givenDirection(1) * rowsPerMeter;
  const dz = givenDirection(2);
  const inverseU = select(HUGE, 1 / du, du === 0);
  const inverseV = select(HUGE, 1 / dv, dv === 0);
  const inverseZ = select(HUGE, 1 / dz, dz === 0);
  const toFloor = (mipmapFloor - z) * inverseZ;
  const toCeiling = (mipmapFloor + metersPerUnit * MAX_UNITS - z) * inverseZ;
  const toWest = -u * inverseU;
  const toEast = (width - u) * inverseU;
  const toNorth = -v * inverseV;
  const toSouth = (depth - v) * inverseV;
  const enterU = min(toWest, toEast);
  const enterV = min(toNorth, toSouth);
  const slackU = SIDE_TOLERANCE * abs(inverseU);
  const slackV = SIDE_TOLERANCE * abs(inverseV);
  const leave = min(
    min(load<f64>(8 * RAY_FAR), max(toFloor, toCeiling)),
    min(max(toWest, toEast) + slackU, max(toNorth, toSouth) + slackV),
  );
  const earliest = max(max(0, min(toFloor, toCeiling)), max(enterU - slackU, enterV - slackV));
  if (!(earliest <= leave)) return false;
  const enter = max(earliest, max(select(enterU, 0, enterU < leave), select(enterV, 0, enterV < leave)));
  originU = clampInside(u + du * enter, width);
  originV = clampInside(v + dv * enter, depth);
  originZ = z + dz * enter;
  directionU = du;
  directionV = dv;
  directionZ = dz;
  perU = inverseU;
  perV = inverseV;
  perZ = inverseZ;
  entry = enter;
  end = min(
    leave - enter,
    min(
      max(-originU * inverseU, (width - originU) * inverseU),
      max(-originV * inverseV, (depth - originV) * inverseV),
    ),
  );
  return true;
}

function intersectPatch(corners: v128, column: i32, row: i32, from: f64, leave: f64): bool {
  const corner = f64(f32x4.extract_lane(corners, 0));
  const northEast = f64(f32x4.extract_lane(corners, 1));
  const alongU = northEast - corner;
  const alongV = f64(f32x4.extract_lane(corners, 2)) - corner;
  const twist = f64(f32x4.extract_lane(corners, 3)) - northEast - alongV;
  const u = originU - column + directionU * from;
  const v = originV - row + directionV * from;
  let a = -twist * directionU * directionV;
  let b = directionZ - directionU * (alongU + twist * v) - directionV * (alongV + twist * u);
  let c = originZ - corner + directionZ * from - (alongU * u + (alongV + twist * u) * v);
  const fromBelow = c <= contact && (c < -contact || b > 0);
  if (fromBelow) {
    a = -a;
    b = -b;
    c = -c;
  }
  if (!(c <= contact)) {
    const length = leave - from;
    const endsClear = c + length * (b + a * length) > contact;
    if (endsClear && !(b < 0 && 2 * a * length > -b)) return false;
    const discriminant = b * b - 4 * a * c;
    if (endsClear ? discriminant < 0 : isNaN(discriminant)) return false;
    const root = sqrt(discriminant);
    const s = b < 0 ? (2 * c) / (root - b) : (b + root) / (-2 * a);
    from += s >= 0 && s < length ? s : length;
  }
  store<f64>(8 * RAY_FAR, entry + from);
  store<f64>(8 * HIT_U, originU - column + directionU * from);
  store<f64>(8 * HIT_V, originV - row + directionV * from);
  store<i32>(4 * HIT_COLUMN, column);
  store<i32>(4 * HIT_ROW, row);
  store<i32>(4 * HIT_FROM_BELOW, i32(fromBelow));
  return true;
}

let steps = 0;

/** From a cell at `enter`, until a patch is hit or `until` is reached. */
function march(column: i32, row: i32, enter: f64, until: f64): bool {
  const aheadU = i32(perU >= 0);
  const aheadV = i32(perV >= 0);
  const lowZ = originZ - contact;
  let nextU = (column + aheadU - originU) * perU;
  let nextV = (row + aheadV - originV) * perV;
  while (true) {
    const leave = max(enter, min(min(nextU, nextV), until));
    const corners = cornersOf(column, row);
    const low = f32(lowZ + min(directionZ * leave, directionZ * enter));
    steps++;
    if (
      v128.any_true(f32x4.le(f32x4.splat(low), corners)) &&
      inline.always(intersectPatch(corners, column, row, enter, leave))
    )
      return true;
    if (leave >= until) return false;
    enter = leave;
    if (nextU < nextV) {
      column += 2 * aheadU - 1;
      nextU = (column + aheadU - originU) * perU;
    } else {
      row += 2 * aheadV - 1;
      nextV = (row + aheadV - originV) * perV;
    }
  }
}

/** The north-west, north-east, south-west and south-east heights of a cell. */
function cornersOf(column: i32, row: i32): v128 {
  const at = 4 * (row * columns + column);
  return v128.load64_lane(at + 4 * columns, v128.load64_zero(at, HEADER_BYTES), 1, HEADER_BYTES);
}

/** Whether the ray starts clear above the patch of the cell that it starts in. */
function startsAbove(column: i32, row: i32): bool {
  const corners = cornersOf(column, row);
  const north = f64x2.promote_low_f32x4(corners);
  const south = f64x2.promote_low_f32x4(v128.shuffle<f64>(corners, corners, 1, 0));
  const sides = f64x2.add(north, f64x2.mul(f64x2.sub(south, north), f64x2.splat(originV - row)));
  const west = f64x2.extract_lane(sides, 0);
  return originZ - west - (f64x2.extract_lane(sides, 1) - west) * (originU - column) > 2 * contact;
}

function steepnessOfRay(): i32 {
  const squaredRun = givenDirection(0) * givenDirection(0) + givenDirection(1) * givenDirection(1);
  return steepness(f32((directionZ * directionZ) / squaredRun));
}

/** Of the node on a level that holds a cell. */
function steepnessOver(level: i32, column: i32, row: i32): i32 {
  return steepnessOfNode(nodeAt(level, column >> (level + LEAF_SHIFT), row >> (level + LEAF_SHIFT)));
}

function walkMipmap(): bool {
  const aheadU = i32(perU >= 0);
  const aheadV = i32(perV >= 0);
  const originUnits = (originZ - mipmapFloor) * unitsPerMeter;
  const perUnit = perZ * metersPerUnit;
  // A range is read as one word. A ray that falls meets the highest height first, so it swaps the word's halves.
  const rotation = select(16, 0, perZ < 0);
  let column = i32(originU);
  let row = i32(originV);
  let level = entry === 0 ? 0 : max(0, topLevel - 1);
  let t = 0.0;

  let raySteepness = NO_SHORTCUT;
  if (entry === 0 && directionZ > 0 && inline.always(startsAbove(column, row))) {
    raySteepness = inline.always(steepnessOfRay());
    // The walk starts at the largest node round the ray's start that is less steep than the ray.
    while (level < topLevel && inline.always(steepnessOver(level + 1, column, row)) <= raySteepness) level++;
  }

  while (true) {
    const shift = level + LEAF_SHIFT;
    const x = column >> shift;
    const y = row >> shift;
    const node = nodeAt(level, x, y);
    const nextU = (((x + aheadU) << shift) - originU) * perU;
    const nextV = (((y + aheadV) << shift) - originV) * perV;
    const leave = min(min(nextU, nextV), end);
    steps++;
    const nodeSteepness = raySteepness < 0 ? 0 : steepnessOfNode(node);
    if (nodeSteepness > raySteepness) {
      // Through a void, the ray may get under the ground.
      if (nodeSteepness === SHEER) raySteepness = NO_SHORTCUT;
      const range = rotl(load<u32>(rangesStart + 4 * node), rotation);
      const from = max(t, (f64(range & 0xffff) - originUnits) * perUnit);
      const to = min(leave, (f64(range >>> 16) - originUnits) * perUnit);
      if (from <= to) {
        t = from;
        const last = (1 << shift) - 1;
        column = max(x << shift, min(i32(originU + directionU * t), min(column | last, columns - 2)));
        row = max(y << shift, min(i32(originV + directionV * t), min(row | last, rows - 2)));
        if (level > 0) {
          level = max(0, level - 2);
          continue;
        }
        if (inline.always(march(column, row, from, to))) return true;
      }
    }
    if (leave >= end) return false;
    t = max(t, leave);
    // On to the neighbour, and up a level if that has another parent, without a branch.
    if (nextU < nextV) {
      column = ((x + aheadU) << shift) + aheadU - 1;
      level += ~(x ^ aheadU) & i32(level < topLevel);
    } else {
      row = ((y + aheadV) << shift) + aheadV - 1;
      level += ~(y ^ aheadV) & i32(level < topLevel);
    }
  }
}

export function trace(usesMipmap: bool): bool {
  if (!inline.always(enterBox())) return false;
  steps = load<i32>(4 * STEPS);
  const isHit = usesMipmap ? inline.always(walkMipmap()) : march(i32(originU), i32(originV), 0, end);
  store<i32>(4 * STEPS, steps);
  return isHit;
}
