// The normal, normal cone and radius of each vertex of a mesh, in two passes over its triangles. The tests hold it to the
// same bits as the plain versions: `vertexNormals`, `vertexConeCosines` and splat/leaves/covering-radii.ts.
import { SUM_BYTES } from './vertex-discs-layout';

/** The rows of so many triangles take 12 KB, which stays in the processor's first cache. */
const BATCH = 256;
/** Where a vertex's balance lies in its sums, after its normal. */
const BALANCE = 24;

// Memory starts with rows of doubles for the triangles in hand. Short loops over them let the processor overlap the
// slow square roots, and take two at a time.
const ROW = 8 * BATCH;
const X = 0;
const Y = ROW;
const Z = 2 * ROW;
const UU = 3 * ROW;
const VV = 4 * ROW;
const UV = 5 * ROW;
// What `enclose` puts in the place of two of those.
const RADIUS = UU;
const DOUBLE_AREA = VV;

let areaSum: f64 = 0;
let radiusSum: f64 = 0;
let isBalanced = true;

export function begin(): void {
  areaSum = radiusSum = 0;
  isBalanced = true;
}

/** Of the triangles' enclosing radii, weighted by their areas. */
export function meanRadius(): f64 {
  return radiusSum / areaSum;
}

/**
 * On a closed surface each vertex has the same neighbours along outgoing edges as along incoming ones.
 * A vertex's balance is the sum of the hashes of the first, less that of the second. It needs no edge table, and
 * overlooks a vertex on a boundary once in 2³² times.
 */
export function isClosed(): bool {
  return isBalanced;
}

/** MurmurHash3's finaliser. */
function hash(value: u32): u32 {
  let bits = (value ^ (value >> 16)) * 0x85ebca6b;
  bits = (bits ^ (bits >> 13)) * 0xc2b2ae35;
  return bits ^ (bits >> 16);
}

/** One coordinate of the side from vertex `from` to vertex `to`. */
function side(coordinates: usize, from: u32, to: u32): f64 {
  return f64(load<f32>(coordinates + 12 * to)) - f64(load<f32>(coordinates + 12 * from));
}

/** Fills the rows for some triangles. With u and v for two sides, they hold u × v, and perhaps the dot products. */
function measure(count: i32, triangles: usize, positions: usize, withProducts: bool): void {
  for (let at = 0; at < 8 * count; at += 8, triangles += 12) {
    const a = load<u32>(triangles);
    const b = load<u32>(triangles, 4);
    const c = load<u32>(triangles, 8);
    const ux = inline.always(side(positions, a, b));
    const uy = inline.always(side(positions + 4, a, b));
    const uz = inline.always(side(positions + 8, a, b));
    const vx = inline.always(side(positions, a, c));
    const vy = inline.always(side(positions + 4, a, c));
    const vz = inline.always(side(positions + 8, a, c));
    store<f64>(at, uy * vz - uz * vy, X);
    store<f64>(at, uz * vx - ux * vz, Y);
    store<f64>(at, ux * vy - uy * vx, Z);
    if (!withProducts) continue;
    store<f64>(at, ux * ux + uy * uy + uz * uz, UU);
    store<f64>(at, vx * vx + vy * vy + vz * vz, VV);
    store<f64>(at, ux * vx + uy * vy + uz * vz, UV);
  }
}

/** Twice the areas of two triangles in the rows. */
function lengths(at: i32): v128 {
  const x = v128.load(at, X);
  const y = v128.load(at, Y);
  const z = v128.load(at, Z);
  return f64x2.sqrt(f64x2.add(f64x2.add(f64x2.mul(x, x), f64x2.mul(y, y)), f64x2.mul(z, z)));
}

/** Fills the rows `RADIUS` and `DOUBLE_AREA`. This is `enclosingRadius`, with both of its branches taken. */
function enclose(count: i32): void {
  for (let at = 0; at < 8 * count; at += 16) {
    const uu = v128.load(at, UU);
    const vv = v128.load(at, VV);
    const uv = v128.load(at, UV);
    const ww = f64x2.sub(f64x2.add(uu, vv), f64x2.add(uv, uv));
    const longest = f64x2.pmax(uu, f64x2.pmax(vv, ww));
    const obtuse = f64x2.mul(longest, f64x2.splat(0.25));
    const spanned = f64x2.mul(f64x2.splat(4), f64x2.sub(f64x2.mul(uu, vv), f64x2.mul(uv, uv)));
    const circumscribed = f64x2.div(f64x2.mul(f64x2.mul(uu, vv), ww), spanned);
    const acute = f64x2.pmin(circumscribed, f64x2.mul(longest, f64x2.splat(1.0 / 3)));
    const isAcute = f64x2.lt(f64x2.add(longest, longest), f64x2.add(f64x2.add(uu, vv), ww));
    const squared = v128.bitselect(acute, obtuse, v128.and(isAcute, f64x2.gt(circumscribed, obtuse)));
    v128.store(at, f64x2.sqrt(squared), RADIUS);
    v128.store(at, inline.always(lengths(at)), DOUBLE_AREA);
  }
}

function addTo(sum: usize, xy: v128, z: f64, balance: u32): void {
  v128.store(sum, f64x2.add(v128.load(sum), xy));
  store<f64>(sum, load<f64>(sum, 16) + z, 16);
  store<u32>(sum, load<u32>(sum, BALANCE) + balance, BALANCE);
}

function addToCorners(count: i32, triangles: usize, radii: usize, sums: usize): void {
  let areas = areaSum;
  let weightedRadii = radiusSum;
  for (let at = 0; at < 8 * count; at += 8, triangles += 12, radii += 4) {
    const a = load<u32>(triangles);
    const b = load<u32>(triangles, 4);
    const c = load<u32>(triangles, 8);
    const xy = f64x2(load<f64>(at, X), load<f64>(at, Y));
    const z = load<f64>(at, Z);
    const radius = load<f64>(at, RADIUS);
    areas += load<f64>(at, DOUBLE_AREA);
    weightedRadii += load<f64>(at, DOUBLE_AREA) * radius;
    const hashA = inline.always(hash(a));
    const hashB = inline.always(hash(b));
    const hashC = inline.always(hash(c));
    inline.always(addTo(sums + SUM_BYTES * a, xy, z, hashB - hashC));
    inline.always(addTo(sums + SUM_BYTES * b, xy, z, hashC - hashA));
    inline.always(addTo(sums + SUM_BYTES * c, xy, z, hashA - hashB));
    store<f32>(radii, f32(radius));
  }
  areaSum = areas;
  radiusSum = weightedRadii;
}

/** Adds some triangles to their corners' sums, and writes their enclosing radii. */
export function addTriangles(
  count: i32,
  triangles: usize,
  radii: usize,
  positions: usize,
  sums: usize,
): void {
  for (let first = 0; first < count; first += BATCH) {
    const some = min(BATCH, count - first);
    measure(some, triangles + 12 * first, positions, true);
    enclose(some);
    addToCorners(some, triangles + 12 * first, radii + 4 * first, sums);
  }
}

/** Scales some vertices' sums to unit length. A sum of zero has no direction, and becomes +z. */
export function writeNormals(first: i32, end: i32, sums: usize, normals: usize): void {
  for (let vertex = first; vertex < end; vertex++) {
    const sum = sums + SUM_BYTES * vertex;
    const x = load<f64>(sum);
    const y = load<f64>(sum, 8);
    const z = load<f64>(sum, 16);
    const length = sqrt(x * x + y * y + z * z);
    store<f32>(normals + 12 * vertex, length > 0 ? f32(x / length) : 0);
    store<f32>(normals + 12 * vertex, length > 0 ? f32(y / length) : 0, 4);
    store<f32>(normals + 12 * vertex, length > 0 ? f32(z / length) : 1, 8);
    if (load<u32>(sum, BALANCE)) isBalanced = false;
  }
}

/** Scales the rows' normals to unit length. That of a triangle without area becomes NaN. */
function normalize(count: i32): void {
  for (let at = 0; at < 8 * count; at += 16) {
    const toUnit = f64x2.div(f64x2.splat(1), inline.always(lengths(at)));
    v128.store(at, f64x2.mul(v128.load(at, X), toUnit), X);
    v128.store(at, f64x2.mul(v128.load(at, Y), toUnit), Y);
    v128.store(at, f64x2.mul(v128.load(at, Z), toUnit), Z);
  }
}

function cosineAt(normal: usize, x: f64, y: f64, z: f64, slack: f64): f32 {
  return f32(
    max<f64>(-1, x * load<f32>(normal) + y * load<f32>(normal, 4) + z * load<f32>(normal, 8) - slack),
  );
}

function raise(at: usize, value: f32): void {
  store<f32>(at, max(load<f32>(at), value));
}

function lower(at: usize, value: f32): void {
  store<f32>(at, min(load<f32>(at), value));
}

/** Widens the radii and cones of some triangles' corners to hold them. */
export function holdTriangles(
  count: i32,
  triangles: usize,
  triangleRadii: usize,
  positions: usize,
  normals: usize,
  radii: usize,
  cosines: usize,
  slack: f64,
): void {
  for (let first = 0; first < count; first += BATCH) {
    const some = min(BATCH, count - first);
    measure(some, triangles, positions, false);
    normalize(some);
    for (let at = 0; at < 8 * some; at += 8, triangles += 12, triangleRadii += 4) {
      const a = load<u32>(triangles);
      const b = load<u32>(triangles, 4);
      const c = load<u32>(triangles, 8);
      const radius = load<f32>(triangleRadii);
      const x = load<f64>(at, X);
      const y = load<f64>(at, Y);
      const z = load<f64>(at, Z);
      inline.always(raise(radii + 4 * a, radius));
      inline.always(raise(radii + 4 * b, radius));
      inline.always(raise(radii + 4 * c, radius));
      if (isNaN(x)) continue;
      inline.always(lower(cosines + 4 * a, inline.always(cosineAt(normals + 12 * a, x, y, z, slack))));
      inline.always(lower(cosines + 4 * b, inline.always(cosineAt(normals + 12 * b, x, y, z, slack))));
      inline.always(lower(cosines + 4 * c, inline.always(cosineAt(normals + 12 * c, x, y, z, slack))));
    }
  }
}
