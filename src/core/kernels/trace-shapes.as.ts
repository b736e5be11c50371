// Takes one ray through a BVH of shapes. Boxes are tested four at a time in single precision, with room for its
// rounding, and shapes in double precision.
import { entryRow, HUGE, meetFourBoxes, ROW } from './shared/four-boxes.as';
import {
  INNER_RADIUS,
  NORMAL,
  RADIUS,
  RAY,
  RAY_FAR,
  RING_NORMAL,
  SECOND_VERTEX,
  SHAPE_SIZE,
  SPHERE,
  STACK,
  STACK_ENTRY,
  THIRD_VERTEX,
  TRIANGLE,
  TYPE,
} from './trace-shapes-layout';
import { NODE_CHILDREN } from './triangle-bvh-layout';

/** The byte at which the test of a node leaves the distances to its four boxes. */
const BOX_DISTANCES = STACK - ROW;
/** Several times what a box's test can lose to rounding, as a share of the coordinates. */
const ROUNDING = 1e-6;
/** A triangle's edges move out by this share of its size, so that no ray slips between two that share one. */
const EDGE_TOLERANCE = 1e-9;

let nodesStart = 0;
let orderStart = 0;
let shapesStart = 0;
let largestCoordinate: f32 = 0;

/** `order` lists the shapes leaf by leaf, with the last of each leaf complemented. */
export function setScene(nodes: i32, order: i32, shapes: i32, largest: f32): void {
  nodesStart = nodes;
  orderStart = order;
  shapesStart = shapes;
  largestCoordinate = largest;
}

function origin(axis: i32): f64 {
  return load<f64>(8 * (RAY + axis));
}

function direction(axis: i32): f64 {
  return load<f64>(8 * (RAY + 3 + axis));
}

/** `shape` is the byte at which it starts. */
function part(shape: i32, index: i32): f64 {
  return load<f64>(shape + 8 * index);
}

function isInRange(t: f64): bool {
  return t > 0 && t < load<f64>(8 * RAY_FAR);
}

function recordHit(t: f64, normalX: f64, normalY: f64, normalZ: f64): bool {
  store<f64>(8 * RAY_FAR, t);
  store<f64>(8 * NORMAL, normalX);
  store<f64>(8 * NORMAL, normalY, 8);
  store<f64>(8 * NORMAL, normalZ, 16);
  return true;
}

// In the tests of shapes, x, y, z lead from the ray's origin to the first vertex or the centre, and dx, dy, dz is its direction.

/** Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection". x, y, z is their −T, hence the −1. */
function intersectTriangle(shape: i32, x: f64, y: f64, z: f64, dx: f64, dy: f64, dz: f64): bool {
  const edge1X = part(shape, SECOND_VERTEX) - part(shape, 0);
  const edge1Y = part(shape, SECOND_VERTEX + 1) - part(shape, 1);
  const edge1Z = part(shape, SECOND_VERTEX + 2) - part(shape, 2);
  const edge2X = part(shape, THIRD_VERTEX) - part(shape, 0);
  const edge2Y = part(shape, THIRD_VERTEX + 1) - part(shape, 1);
  const edge2Z = part(shape, THIRD_VERTEX + 2) - part(shape, 2);
  const pX = dy * edge2Z - dz * edge2Y;
  const pY = dz * edge2X - dx * edge2Z;
  const pZ = dx * edge2Y - dy * edge2X;
  const scale = -1 / (edge1X * pX + edge1Y * pY + edge1Z * pZ);
  const u = (x * pX + y * pY + z * pZ) * scale;
  if (!(u >= -EDGE_TOLERANCE && u <= 1 + EDGE_TOLERANCE)) return false;
  const qX = y * edge1Z - z * edge1Y;
  const qY = z * edge1X - x * edge1Z;
  const qZ = x * edge1Y - y * edge1X;
  const v = (dx * qX + dy * qY + dz * qZ) * scale;
  const t = (edge2X * qX + edge2Y * qY + edge2Z * qZ) * scale;
  if (!(v >= -EDGE_TOLERANCE && u + v <= 1 + EDGE_TOLERANCE && isInRange(t))) return false;
  return recordHit(
    t,
    edge1Y * edge2Z - edge1Z * edge2Y,
    edge1Z * edge2X - edge1X * edge2Z,
    edge1X * edge2Y - edge1Y * edge2X,
  );
}

function squaredLength(x: f64, y: f64, z: f64): f64 {
  return x * x + y * y + z * z;
}

/** Measured from the ray's closest approach, which stays precise for a small sphere far away. */
function intersectSphere(shape: i32, x: f64, y: f64, z: f64, dx: f64, dy: f64, dz: f64): bool {
  const directionSquared = squaredLength(dx, dy, dz);
  const closest = (x * dx + y * dy + z * dz) / directionSquared;
  const radius = part(shape, RADIUS);
  const squaredHalfChord =
    radius * radius - squaredLength(x - closest * dx, y - closest * dy, z - closest * dz);
  if (squaredHalfChord < 0) return false;
  const halfChord = sqrt(squaredHalfChord / directionSquared);
  const t = closest > halfChord ? closest - halfChord : closest + halfChord;
  return isInRange(t) && recordHit(t, t * dx - x, t * dy - y, t * dz - z);
}

/** A disk is a ring with no hole. */
function intersectRing(shape: i32, x: f64, y: f64, z: f64, dx: f64, dy: f64, dz: f64): bool {
  const normalX = part(shape, RING_NORMAL);
  const normalY = part(shape, RING_NORMAL + 1);
  const normalZ = part(shape, RING_NORMAL + 2);
  const t = (x * normalX + y * normalY + z * normalZ) / (dx * normalX + dy * normalY + dz * normalZ);
  if (!isInRange(t)) return false;
  const radius = sqrt(squaredLength(x - t * dx, y - t * dy, z - t * dz));
  return (
    radius <= part(shape, RADIUS) &&
    radius >= part(shape, INNER_RADIUS) &&
    recordHit(t, normalX, normalY, normalZ)
  );
}

function intersect(index: i32): bool {
  const shape = shapesStart + 8 * SHAPE_SIZE * index;
  const x = part(shape, 0) - origin(0);
  const y = part(shape, 1) - origin(1);
  const z = part(shape, 2) - origin(2);
  const dx = direction(0);
  const dy = direction(1);
  const dz = direction(2);
  if (part(shape, TYPE) === TRIANGLE) return intersectTriangle(shape, x, y, z, dx, dy, dz);
  if (part(shape, TYPE) === SPHERE) return intersectSphere(shape, x, y, z, dx, dy, dz);
  return intersectRing(shape, x, y, z, dx, dy, dz);
}

/** Three doubles of the ray, rounded. Adding 0 turns −0 into 0, so that only a negative number has its sign bit set. */
function vectorAt(first: i32): v128 {
  const xy = f32x4.demote_f64x2_zero(v128.load(8 * first));
  const zw = f32x4.demote_f64x2_zero(v128.load(8 * first, 16));
  return f32x4.add(v128.shuffle<f32>(xy, zw, 0, 1, 4, 4), f32x4.splat(0));
}

function roundedFar(): f32 {
  return <f32>(load<f64>(8 * RAY_FAR) * (1 + ROUNDING));
}

/** Puts a node's children in `lanes` on the stack, with the nearest on top, and gives the new top. */
function pushChildren(node: i32, lanes: i32, bottom: i32): i32 {
  let top = bottom;
  for (; lanes !== 0; lanes &= lanes - 1) {
    // An insertion sort. Distances are floats that are not negative, which have the order of their bits.
    const distance = load<i32>(4 * ctz(lanes), BOX_DISTANCES);
    let at = top;
    for (; at > bottom && load<i32>(at - STACK_ENTRY, 4) < distance; at -= STACK_ENTRY)
      store<i64>(at, load<i64>(at - STACK_ENTRY));
    store<i32>(at, load<i32>(node + 4 * ctz(lanes), 4 * NODE_CHILDREN));
    store<i32>(at, distance, 4);
    top += STACK_ENTRY;
  }
  return top;
}

/** The index of the nearest shape that the ray hits, or with `anyHit` of the first found. Else −1. */
export function trace(anyHit: bool): i32 {
  const start = inline.always(vectorAt(RAY));
  const heading = inline.always(vectorAt(RAY + 3));
  const signs = v128.and(heading, f32x4.splat(-0.0));
  const per = v128.or(f32x4.pmin(f32x4.div(f32x4.splat(1), f32x4.abs(heading)), f32x4.splat(HUGE)), signs);
  // The origin moves ahead for the faces through which the ray enters, and back for those through which it leaves.
  const size = f32x4.add(f32x4.abs(start), f32x4.splat(largestCoordinate));
  const margin = v128.or(f32x4.mul(size, f32x4.splat(<f32>ROUNDING)), signs);
  const ahead = f32x4.add(start, margin);
  const behind = f32x4.sub(start, margin);
  const perX = f32x4.splat(f32x4.extract_lane(per, 0));
  const perY = f32x4.splat(f32x4.extract_lane(per, 1));
  const perZ = f32x4.splat(f32x4.extract_lane(per, 2));
  const aheadX = f32x4.splat(f32x4.extract_lane(ahead, 0));
  const aheadY = f32x4.splat(f32x4.extract_lane(ahead, 1));
  const aheadZ = f32x4.splat(f32x4.extract_lane(ahead, 2));
  const behindX = f32x4.splat(f32x4.extract_lane(behind, 0));
  const behindY = f32x4.splat(f32x4.extract_lane(behind, 1));
  const behindZ = f32x4.splat(f32x4.extract_lane(behind, 2));
  const backwards = i32x4.bitmask(heading);
  const inX = entryRow(0, (backwards & 1) !== 0);
  const inY = entryRow(1, (backwards & 2) !== 0);
  const inZ = entryRow(2, (backwards & 4) !== 0);
  let far = roundedFar();
  let found = -1;
  let top = STACK;
  // A child is the word at which a node starts or, for a leaf, the complement of its first slot in `order`.
  for (let child = 0; ; child = load<i32>((top -= STACK_ENTRY))) {
    if (child >= 0) {
      const node = nodesStart + 4 * child;
      // prettier-ignore
      const lanes = inline.always(meetFourBoxes(
        node, BOX_DISTANCES, far,
        inX, aheadX, behindX, perX,
        inY, aheadY, behindY, perY,
        inZ, aheadZ, behindZ, perZ,
      ));
      top = inline.always(pushChildren(node, lanes, top));
    } else {
      for (let slot = ~child, listed = 0; listed >= 0; slot++) {
        listed = load<i32>(orderStart + 4 * slot);
        const index = listed < 0 ? ~listed : listed;
        if (!intersect(index)) continue;
        if (anyHit) return index;
        found = index;
        far = roundedFar();
      }
    }
    // Children that lie beyond the nearest hit so far are dropped.
    while (top > STACK && load<f32>(top - STACK_ENTRY, 4) > far) top -= STACK_ENTRY;
    if (top === STACK) break;
  }
  return found;
}
