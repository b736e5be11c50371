// Fits a sphere and a normal cone to every node of a partition, two parts at a time. splat/build/node-fitter.ts is the
// plain version: it does the same arithmetic, and the tests hold the two to the same bits.
import { MAX_PARTS, FIT_LEVELS, ROUND_UP } from './fit-nodes-layout';

// Memory starts with the parts of the node in hand, as a row of doubles for each of their numbers: x, y and z, and
// then these. A part is known by its byte within a row, and a SIMD load there gets it and the next.
const ROW = 8 * MAX_PARTS;
const RADIUS = 3 * ROW;
const NORMAL = 4 * ROW;
const COSINE = 7 * ROW;
const SINE = 8 * ROW;
const THICKNESS = 9 * ROW;

let starts: usize = 0;
let ends: usize = 0;
let links: usize = 0;
let spheres: usize = 0;
let cones: usize = 0;
let thicknesses: usize = 0;
let childCounts: usize = 0;
let oriented = false;
let slack: f64 = 0;

/** Takes the addresses of the partition's arrays and the tree's. */
export function begin(
  startsAt: usize,
  endsAt: usize,
  linksAt: usize,
  spheresAt: usize,
  conesAt: usize,
  thicknessesAt: usize,
  childCountsAt: usize,
  isOriented: bool,
  cosineSlack: f64,
): void {
  starts = startsAt;
  ends = endsAt;
  links = linksAt;
  spheres = spheresAt;
  cones = conesAt;
  thicknesses = thicknessesAt;
  childCounts = childCountsAt;
  oriented = isOriented;
  slack = cosineSlack;
}

function leafCountOf(node: i32): i32 {
  return load<i32>(ends + 4 * node) - load<i32>(starts + 4 * node);
}

function sineOf(cosine: f64): f64 {
  return sqrt(max<f64>(0, 1 - cosine * cosine));
}

/** Gives the leaves among some nodes their surfels. `cosines` is 0 where all are flat. */
export function placeLeaves(
  first: i32,
  end: i32,
  points: usize,
  order: usize,
  vertices: usize,
  radii: usize,
  normals: usize,
  cosines: usize,
): void {
  for (let node = first; node < end; node++) {
    const isParent = inline.always(leafCountOf(node)) > 1;
    store<u8>(childCounts + node, 2 * i32(isParent));
    if (isParent) continue;
    const place = load<i32>(starts + 4 * node);
    const surfel = load<i32>(order + 4 * place);
    const cosine: f32 = cosines ? load<f32>(cosines + 4 * surfel) : 1;
    v128.store(spheres + 16 * node, v128.load32_lane(radii + 4 * surfel, v128.load(points + 12 * place), 3));
    v128.store(cones + 16 * node, f32x4.replace_lane(v128.load(normals + 12 * surfel), 3, cosine));
    store<u8>(thicknesses + node, cosine > 0 ? i32(ceil(255 * inline.always(sineOf(cosine)))) : 255);
    store<i32>(links + 4 * node, load<i32>(vertices + 4 * surfel));
  }
}

function listPart(node: i32, at: usize): usize {
  const sphere = spheres + 16 * node;
  const cone = cones + 16 * node;
  store<f64>(at, load<f32>(sphere));
  store<f64>(at, load<f32>(sphere, 4), ROW);
  store<f64>(at, load<f32>(sphere, 8), 2 * ROW);
  store<f64>(at, load<f32>(sphere, 12), RADIUS);
  store<f64>(at, load<f32>(cone), NORMAL);
  store<f64>(at, load<f32>(cone, 4), NORMAL + ROW);
  store<f64>(at, load<f32>(cone, 8), NORMAL + 2 * ROW);
  store<f64>(at, load<f32>(cone, 12), COSINE);
  store<f64>(at, inline.always(sineOf(load<f32>(cone, 12))), SINE);
  store<f64>(at, f64(load<u8>(thicknesses + node)) * (1.0 / 255), THICKNESS);
  return at + 8;
}

/** Lists a parent's descendants from byte `at` of the rows on, and returns where they end. */
function listDescendants(parent: i32, levels: i32, at: usize): usize {
  const first = load<i32>(links + 4 * parent);
  for (let node = first; node < first + 2; node++) {
    if (levels > 1 && load<u8>(childCounts + node)) at = listDescendants(node, levels - 1, at);
    else at = inline.always(listPart(node, at));
  }
  return at;
}

function least(pair: v128): f64 {
  return min(f64x2.extract_lane(pair, 0), f64x2.extract_lane(pair, 1));
}

function greatest(pair: v128): f64 {
  return max(f64x2.extract_lane(pair, 0), f64x2.extract_lane(pair, 1));
}

/** Pairs are taken from the end. The first part of an odd count is paired with the second again, which does no harm. */
function bytesToNextPair(at: usize, from: usize): usize {
  return usize(8) << usize(at - from > 8);
}

function placeCenter(node: i32, from: usize, to: usize): void {
  let minX = f64x2.splat(Infinity);
  let minY = minX;
  let minZ = minX;
  let maxX = f64x2.neg(minX);
  let maxY = maxX;
  let maxZ = maxX;
  for (let at = to; at > from;) {
    at -= inline.always(bytesToNextPair(at, from));
    const radius = v128.load(at, RADIUS);
    minX = f64x2.pmin(minX, f64x2.sub(v128.load(at), radius));
    minY = f64x2.pmin(minY, f64x2.sub(v128.load(at, ROW), radius));
    minZ = f64x2.pmin(minZ, f64x2.sub(v128.load(at, 2 * ROW), radius));
    maxX = f64x2.pmax(maxX, f64x2.add(v128.load(at), radius));
    maxY = f64x2.pmax(maxY, f64x2.add(v128.load(at, ROW), radius));
    maxZ = f64x2.pmax(maxZ, f64x2.add(v128.load(at, 2 * ROW), radius));
  }
  const sphere = spheres + 16 * node;
  store<f32>(sphere, f32((inline.always(least(minX)) + inline.always(greatest(maxX))) * 0.5));
  store<f32>(sphere, f32((inline.always(least(minY)) + inline.always(greatest(maxY))) * 0.5), 4);
  store<f32>(sphere, f32((inline.always(least(minZ)) + inline.always(greatest(maxZ))) * 0.5), 8);

  const isSigned = oriented;
  let x: f64 = 0;
  let y: f64 = 0;
  let z: f64 = 0;
  for (let at = from; at < to; at += 8) {
    const nx = load<f64>(at, NORMAL);
    const ny = load<f64>(at, NORMAL + ROW);
    const nz = load<f64>(at, NORMAL + 2 * ROW);
    const sign: f64 = isSigned ? 1 : f64(2 * i32(x * nx + y * ny + z * nz >= 0) - 1);
    x += sign * nx;
    y += sign * ny;
    z += sign * nz;
  }
  const length = sqrt(x * x + y * y + z * z);
  const cone = cones + 16 * node;
  if (length > 0) {
    store<f32>(cone, f32(x / length));
    store<f32>(cone, f32(y / length), 4);
    store<f32>(cone, f32(z / length), 8);
  } else v128.store(cone, f32x4(0, 0, 1, 0));
}

function dot(x: v128, y: v128, z: v128, u: v128, v: v128, w: v128): v128 {
  return f64x2.add(f64x2.add(f64x2.mul(x, u), f64x2.mul(y, v)), f64x2.mul(z, w));
}

function widenToHold(node: i32, from: usize, to: usize): void {
  const sphere = spheres + 16 * node;
  const cone = cones + 16 * node;
  const cx = f64x2.splat(load<f32>(sphere));
  const cy = f64x2.splat(load<f32>(sphere, 4));
  const cz = f64x2.splat(load<f32>(sphere, 8));
  const ax = f64x2.splat(load<f32>(cone));
  const ay = f64x2.splat(load<f32>(cone, 4));
  const az = f64x2.splat(load<f32>(cone, 8));
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const slacks = f64x2.splat(slack);
  // Clearing the sign bit takes the absolute value, for normals that are not oriented.
  const signMask = i64x2.splat(oriented ? -1 : i64.MAX_VALUE);
  let radius = zero;
  let cosine = one;
  let thickness = zero;
  for (let at = to; at > from;) {
    at -= inline.always(bytesToNextPair(at, from));
    const x = f64x2.sub(v128.load(at), cx);
    const y = f64x2.sub(v128.load(at, ROW), cy);
    const z = f64x2.sub(v128.load(at, 2 * ROW), cz);
    const ownRadius = v128.load(at, RADIUS);
    radius = f64x2.pmax(radius, f64x2.add(f64x2.sqrt(inline.always(dot(x, y, z, x, y, z))), ownRadius));

    const axesDot = inline.always(
      dot(ax, ay, az, v128.load(at, NORMAL), v128.load(at, NORMAL + ROW), v128.load(at, NORMAL + 2 * ROW)),
    );
    const apartCosine = f64x2.sub(v128.and(axesDot, signMask), slacks);
    const apartSine = f64x2.sqrt(f64x2.pmax(zero, f64x2.sub(one, f64x2.mul(apartCosine, apartCosine))));
    const ownCosine = v128.load(at, COSINE);
    const isPastHalfTurn = f64x2.le(f64x2.add(apartCosine, ownCosine), zero);
    const edgeCosine = f64x2.sub(
      f64x2.mul(apartCosine, ownCosine),
      f64x2.mul(apartSine, v128.load(at, SINE)),
    );
    cosine = f64x2.pmin(cosine, v128.bitselect(f64x2.neg(one), edgeCosine, isPastHalfTurn));

    const tilt = f64x2.pmin(
      one,
      f64x2.add(apartSine, f64x2.mul(v128.load(at, THICKNESS), f64x2.abs(axesDot))),
    );
    const height = f64x2.abs(inline.always(dot(x, y, z, ax, ay, az)));
    thickness = f64x2.pmax(thickness, f64x2.add(height, f64x2.mul(ownRadius, tilt)));
  }
  const widest = inline.always(greatest(radius));
  store<f32>(sphere, f32(widest * ROUND_UP), 12);
  store<f32>(cone, f32(max<f64>(-1, inline.always(least(cosine)) - slack)), 12);
  store<u8>(
    thicknesses + node,
    i32(min<f64>(255, ceil((255 * inline.always(greatest(thickness))) / widest))),
  );
}

/**
 * A node of few leaves and all the parents under it, whose numbers are consecutive, share one list of parts.
 * All are centred before any is widened, so that the processor can overlap their square roots.
 */
function fitSmall(root: i32): void {
  // A tree of so few leaves has fewer levels than that, so the parts are all the leaves, in order.
  const end = listDescendants(root, MAX_PARTS, 0);
  const base = load<i32>(starts + 4 * root);
  const first = load<i32>(links + 4 * root);
  const stop = first + 2 * (leafCountOf(root) - 1);
  placeCenter(root, 0, end);
  for (let node = first; node < stop; node++)
    if (load<u8>(childCounts + node))
      placeCenter(node, 8 * (load<i32>(starts + 4 * node) - base), 8 * (load<i32>(ends + 4 * node) - base));
  widenToHold(root, 0, end);
  for (let node = first; node < stop; node++)
    if (load<u8>(childCounts + node))
      widenToHold(node, 8 * (load<i32>(starts + 4 * node) - base), 8 * (load<i32>(ends + 4 * node) - base));
}

function fitIfSmall(node: i32): void {
  if (load<u8>(childCounts + node) && leafCountOf(node) <= MAX_PARTS) fitSmall(node);
}

/** Fits the parents from `last` down to `first`. All the leaves and all higher numbers must be done. */
export function fitParents(last: i32, first: i32): void {
  for (let node = last; node >= first; node--) {
    if (inline.always(leafCountOf(node)) <= MAX_PARTS) continue;
    fitIfSmall(load<i32>(links + 4 * node) + 1);
    fitIfSmall(load<i32>(links + 4 * node));
    const end = listDescendants(node, FIT_LEVELS, 0);
    placeCenter(node, 0, end);
    widenToHold(node, 0, end);
  }
  if (first === 0) fitIfSmall(0);
}
