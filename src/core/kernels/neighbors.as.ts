// The nearest neighbours of all the points of a k-d tree, four candidates at a time. splat/leaves/neighbors.ts is
// the plain search: the tests hold the two to the same answers, and it takes the points that are given up here.
//
// A bucket of nearby points collects the candidates within one ball round them all. Each point then guesses the radius
// of its neighbourhood, lists the candidates within that, and ranks them. A guess that takes in too few or too many
// is corrected, so the factors below decide only how long the search takes, and how many points it gives up.
import { COVARIANCE_NUMBERS, GIVEN_UP, MAX_SCANNED, NEIGHBORHOOD } from './neighbors-layout';

/** The points of a node of at most this many share one list of candidates, which spares each its own descent. */
const MAX_BUCKET = 24;
/** With more candidates than this, the density is too uneven for sharing to pay. One more scan still fits in a row. */
const MAX_CANDIDATES = 496;
/** So many candidates are ranked. The lowest bits of a squared distance give way to its place among them. */
const MAX_NEAR = 32;
/** A neighbourhood's squared radius is seldom more than this many times the mean of the last few. */
const MAX_GROWTH: f32 = 2.2;
/** On a surface the count grows as the squared radius, so this many times the mean takes in about 20: between 12 and 32. */
const FIRST_GUESS: f32 = 1.7;
/** For a guess that took in too many, or too few. Neither jumps that range. */
const SHRINK: f32 = 0.6;
const GROW: f32 = 1.5;
const TRIES = 6;
/** The weight of the latest neighbourhood in the running mean. */
const MEAN_WEIGHT: f32 = 0.2;
/** The mean is kept between these multiples of the bucket's squared radius, so that it follows a change of density. */
const MIN_MEAN: f32 = 0.1;
const MAX_MEAN: f32 = 2;

// Memory starts with rows of the candidates' x, y, z, places and squared distances. Then come the keys and places of
// the near ones, and their keys in order.
const ROW = 4 * 512;
const PLACES = 3 * ROW;
const DISTANCES = 4 * ROW;
const KEYS = 5 * ROW;
const NEAR = 6 * ROW;
const RANKED = 7 * ROW;

let points = 0;
let starts = 0;
let ends = 0;
let links = 0;
let planes = 0;
let found = 0;
let covariances = 0;
let candidates = 0;
/** A running mean over the last few neighbourhoods. */
let meanSquaredRadius: f32 = 0;

function squaredDistance(place: i32, x: f32, y: f32, z: f32): f32 {
  const dx = load<f32>(points + 12 * place) - x;
  const dy = load<f32>(points + 12 * place, 4) - y;
  const dz = load<f32>(points + 12 * place, 8) - z;
  return dx * dx + dy * dy + dz * dz;
}

/** Adds the points under a node that are within `radius` of (x, y, z) to the candidates. */
function collect(node: i32, x: f32, y: f32, z: f32, radius: f32): void {
  if (candidates > MAX_CANDIDATES) return;
  const start = load<i32>(starts + 4 * node);
  const end = load<i32>(ends + 4 * node);
  if (end - start > MAX_SCANNED) {
    const child = load<i32>(links + 4 * node);
    const plane = planes + 8 * (child - 1);
    const height =
      load<f32>(plane) * x + load<f32>(plane, 4) * y + load<f32>(plane, 8) * z - load<f32>(plane, 12);
    if (height <= radius) collect(child, x, y, z, radius);
    if (height >= -radius) collect(child + 1, x, y, z, radius);
    return;
  }
  for (let place = start; place < end; place++) {
    const at = 4 * candidates;
    store<f32>(at, load<f32>(points + 12 * place));
    store<f32>(at, load<f32>(points + 12 * place, 4), ROW);
    store<f32>(at, load<f32>(points + 12 * place, 8), 2 * ROW);
    store<i32>(at, place, PLACES);
    candidates += i32(inline.always(squaredDistance(place, x, y, z)) <= radius * radius);
  }
}

function measureCandidates(place: i32): void {
  const x = v128.load32_splat(points + 12 * place);
  const y = v128.load32_splat(points + 12 * place, 4);
  const z = v128.load32_splat(points + 12 * place, 8);
  for (let at = 0; at < 4 * candidates; at += 16) {
    const dx = f32x4.sub(v128.load(at), x);
    const dy = f32x4.sub(v128.load(at, ROW), y);
    const dz = f32x4.sub(v128.load(at, 2 * ROW), z);
    v128.store(at, f32x4.add(f32x4.add(f32x4.mul(dx, dx), f32x4.mul(dy, dy)), f32x4.mul(dz, dz)), DISTANCES);
  }
  v128.store(4 * candidates, f32x4.splat(Infinity), DISTANCES);
}

/** Lists the candidates under a squared distance, and counts them. It stops soon after there are too many. */
function listNear(limit: f32): i32 {
  const limits = f32x4.splat(limit);
  let count = 0;
  for (let first = 0; first < candidates && count <= MAX_NEAR; first += 64) {
    let bits: u64 = 0;
    for (let lane = 0; lane < 64 && first + lane < candidates; lane += 4)
      bits |= u64(i32x4.bitmask(f32x4.lt(v128.load(4 * (first + lane), DISTANCES), limits))) << u64(lane);
    for (; bits; bits &= bits - 1, count++) {
      const at = 4 * (first + i32(ctz(bits)));
      // The bits of a positive float are in the same order as its values.
      store<i32>(4 * count, (load<i32>(at, DISTANCES) & -MAX_NEAR) | count, KEYS);
      store<i32>(4 * count, load<i32>(at, PLACES), NEAR);
    }
  }
  return count;
}

/** Sorts the keys by counting the smaller ones, which has no branch to mispredict. */
function rankNear(count: i32): void {
  v128.store(4 * count, i32x4.splat(i32.MAX_VALUE), KEYS);
  for (let first = 0; first < 4 * count; first += 16) {
    const keys = v128.load(first, KEYS);
    let ranks = i32x4.splat(0);
    for (let at = 0; at < 4 * count; at += 4)
      ranks = i32x4.sub(ranks, i32x4.lt_s(v128.load32_splat(at, KEYS), keys));
    store<i32>(4 * i32x4.extract_lane(ranks, 0), i32x4.extract_lane(keys, 0), RANKED);
    store<i32>(4 * i32x4.extract_lane(ranks, 1), i32x4.extract_lane(keys, 1), RANKED);
    store<i32>(4 * i32x4.extract_lane(ranks, 2), i32x4.extract_lane(keys, 2), RANKED);
    store<i32>(4 * i32x4.extract_lane(ranks, 3), i32x4.extract_lane(keys, 3), RANKED);
  }
}

/** Writes the nearest to `out`. False if two of them coincide. */
function writeNearest(out: i32): bool {
  for (let at = 0; at < 4 * NEIGHBORHOOD; at += 4) {
    const key = load<i32>(at, RANKED);
    const place = load<i32>(4 * (key & (MAX_NEAR - 1)), NEAR);
    store<i32>(out + at, place);
    // Keys that differ only in their lowest bits stand for the same distance.
    for (let tied = at - 4; tied >= 0 && (load<i32>(tied, RANKED) ^ key) < MAX_NEAR; tied -= 4) {
      const other = points + 12 * load<i32>(out + tied);
      if (squaredDistance(place, load<f32>(other), load<f32>(other, 4), load<f32>(other, 8)) === 0)
        return false;
    }
  }
  return true;
}

/** Writes xx, yy, zz, xy, yz and zx. The sums are taken from the point itself, and centred afterwards. */
function writeCovariance(place: i32): void {
  const origin = v128.load(points + 12 * place);
  const first = found + 4 * NEIGHBORHOOD * place;
  let sum = f32x4.splat(0);
  let squares = sum;
  let products = sum;
  for (let at = first; at < first + 4 * NEIGHBORHOOD; at += 4) {
    const offset = f32x4.sub(v128.load(points + 12 * load<i32>(at)), origin);
    sum = f32x4.add(sum, offset);
    squares = f32x4.add(squares, f32x4.mul(offset, offset));
    products = f32x4.add(products, f32x4.mul(offset, f32x4.shuffle(offset, offset, 1, 2, 0, 3)));
  }
  const mean = f32x4.mul(sum, f32x4.splat(1.0 / f32(NEIGHBORHOOD)));
  const out = covariances + 4 * COVARIANCE_NUMBERS * place;
  v128.store(out, f32x4.sub(squares, f32x4.mul(sum, mean)));
  v128.store(out, f32x4.sub(products, f32x4.mul(sum, f32x4.shuffle(mean, mean, 1, 2, 0, 3))), 12);
}

/** All that lies within `covered` of the point is among the candidates. */
function searchPoint(place: i32, covered: f32): bool {
  measureCandidates(place);
  let limit = min(covered * covered, FIRST_GUESS * meanSquaredRadius);
  for (let tries = 0; tries < TRIES; tries++) {
    const count = listNear(limit);
    if (count > MAX_NEAR) limit *= SHRINK;
    else if (count >= NEIGHBORHOOD) {
      rankNear(count);
      meanSquaredRadius += MEAN_WEIGHT * (load<f32>(4 * (NEIGHBORHOOD - 1), RANKED) - meanSquaredRadius);
      return writeNearest(found + 4 * NEIGHBORHOOD * place);
    } else if (limit < covered * covered) limit = min(covered * covered, GROW * limit);
    else break;
  }
  meanSquaredRadius += MEAN_WEIGHT * (limit - meanSquaredRadius);
  return false;
}

function searchBucket(start: i32, end: i32): void {
  const x = load<f32>(points + 12 * start);
  const y = load<f32>(points + 12 * start, 4);
  const z = load<f32>(points + 12 * start, 8);
  let sum = f32x4.splat(0);
  for (let place = start; place < end; place++)
    sum = f32x4.add(sum, f32x4.sub(v128.load(points + 12 * place), f32x4(x, y, z, 0)));
  const middleX = x + f32x4.extract_lane(sum, 0) / f32(end - start);
  const middleY = y + f32x4.extract_lane(sum, 1) / f32(end - start);
  const middleZ = z + f32x4.extract_lane(sum, 2) / f32(end - start);
  let bucketSquaredRadius: f32 = 0;
  for (let place = start; place < end; place++)
    bucketSquaredRadius = max(bucketSquaredRadius, squaredDistance(place, middleX, middleY, middleZ));
  meanSquaredRadius = min(
    max(meanSquaredRadius, MIN_MEAN * bucketSquaredRadius),
    MAX_MEAN * bucketSquaredRadius,
  );
  const radius = sqrt(bucketSquaredRadius) + sqrt(MAX_GROWTH * meanSquaredRadius);
  candidates = 0;
  collect(0, middleX, middleY, middleZ, radius);
  for (let place = start; place < end; place++) {
    const covered = radius - sqrt(squaredDistance(place, middleX, middleY, middleZ));
    if (candidates > MAX_CANDIDATES || !searchPoint(place, covered))
      store<u32>(found + 4 * NEIGHBORHOOD * place, GIVEN_UP);
    else writeCovariance(place);
  }
}

/** Lists the neighbours of the points under a node, as places in leaf order, nearest first. */
export function searchUnder(node: i32): void {
  const start = load<i32>(starts + 4 * node);
  const end = load<i32>(ends + 4 * node);
  if (end - start > MAX_BUCKET) {
    searchUnder(load<i32>(links + 4 * node));
    searchUnder(load<i32>(links + 4 * node) + 1);
  } else searchBucket(start, end);
}

/** Takes the addresses of the partition's arrays, and of each point's neighbours and their covariance. */
export function begin(
  pointsAt: i32,
  startsAt: i32,
  endsAt: i32,
  linksAt: i32,
  planesAt: i32,
  foundAt: i32,
  covariancesAt: i32,
): void {
  points = pointsAt;
  starts = startsAt;
  ends = endsAt;
  links = linksAt;
  planes = planesAt;
  found = foundAt;
  covariances = covariancesAt;
  meanSquaredRadius = 0;
}
