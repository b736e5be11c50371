// Bisects points at the median of their box's longest side. The points are sorted once along each axis, and each split
// keeps the three lists in order, so a node's box and median can be read off.
// splat/build/bisector.ts makes the same splits one by one, and the tests hold the two to the same tree.
import { DIGIT_BITS, FEW_POINTS, LIST_BYTES, LOPSIDED } from './median-tree-layout';

const DIGITS = 1 << DIGIT_BITS;
const STACK_ENTRY = 12;
const ALL_AXES = 0b111;

let count = 0;
let positions: usize = 0;
let lists: usize = 0;
/** Pairs of key and point while sorting. Afterwards, a byte for the side of each point, and then the stack. */
let pairs: usize = 0;
let points: usize = 0;
let order: usize = 0;
let starts: usize = 0;
let ends: usize = 0;
let links: usize = 0;
let planes: usize = 0;
/** The nodes that are still to be split, each with its level and its `current` bits. */
let stack: usize = 0;
let stackEnd: usize = 0;
let isCompact = false;
let nodeCount = 0;
let deepest = 0;

/** Takes the addresses of the input, of the scratch space, and of the arrays of a `Partition`. */
export function begin(
  pointCount: i32,
  compact: bool,
  positionsAt: usize,
  scratchAt: usize,
  pointsAt: usize,
  orderAt: usize,
  startsAt: usize,
  endsAt: usize,
  linksAt: usize,
  planesAt: usize,
): void {
  count = pointCount;
  positions = positionsAt;
  lists = scratchAt;
  pairs = scratchAt + LIST_BYTES * count;
  points = pointsAt;
  order = orderAt;
  starts = startsAt;
  ends = endsAt;
  links = linksAt;
  planes = planesAt;
  isCompact = compact;
  stack = pairs + 4 * count;
}

/** Call it once all three axes are sorted. */
export function addRoot(): void {
  stackEnd = stack;
  nodeCount = 1;
  deepest = 0;
  addNode(0, 0, count, lists, 0, 0);
}

/**
 * Each axis has two lists of the points in its order, and a split copies a node's part of one into the other.
 * `current` has a bit for each axis, which says which list holds the node's points now.
 */
function listOf(axis: i32, current: i32): usize {
  return lists + 4 * count * (2 * axis + ((current >> axis) & 1));
}

function coordinate(list: usize, place: i32, axis: i32): f64 {
  return load<f32>(positions + 12 * load<i32>(list + 4 * place) + 4 * axis);
}

/** Pairs each point with its coordinate, as an integer in the same order, and counts the digits of those. */
export function listKeys(from: usize, to: usize, first: i32, end: i32): void {
  for (let point = first; point < end; point++) {
    // Adding zero turns −0 into 0.
    const bits = reinterpret<i32>(load<f32>(from + 12 * point) + 0);
    // Flipping all bits of a negative float, and the sign bit of any other, puts them in unsigned order.
    const key = u32(bits ^ ((bits >> 31) | i32.MIN_VALUE));
    store<u64>(to + 8 * point, (u64(point) << 32) | key);
    inline.always(countDigit(key & (DIGITS - 1)));
    inline.always(countDigit(DIGITS + ((key >> DIGIT_BITS) & (DIGITS - 1))));
    inline.always(countDigit(2 * DIGITS + (key >> (2 * DIGIT_BITS))));
  }
}

function countDigit(slot: u32): void {
  store<i32>(4 * slot, load<i32>(4 * slot) + 1);
}

/** Turns each value's count into the address at which its pairs go. */
function placeDigits(counts: usize, to: usize): void {
  for (let at = counts; at < counts + 4 * DIGITS; at += 4) {
    const found = load<i32>(at);
    store<usize>(at, to);
    to += 8 * found;
  }
}

/** One pass of the sort: moves each pair to the next place for its digit. */
export function scatter(from: usize, end: usize, counts: usize, shift: u32): void {
  for (; from < end; from += 8) {
    const pair = load<u64>(from);
    const slot = counts + 4 * ((u32(pair) >> shift) & (DIGITS - 1));
    const to = load<usize>(slot);
    store<usize>(slot, to + 8);
    store<u64>(to, pair);
  }
}

function dropKeys(from: usize, to: usize, first: i32, end: i32): void {
  for (let place = first; place < end; place++) store<i32>(to + 4 * place, load<i32>(from + 8 * place, 4));
}

/**
 * An engine swaps in optimised code only between calls, so a long loop is made of many calls.
 * Its body is exported, so that it is not inlined.
 */
const CALL_LENGTH = 4096;

/** A radix sort, which leaves equal points in the order of their numbers. */
export function sortAlong(axis: i32): void {
  let from = pairs;
  let to = pairs + 8 * count;
  // Memory starts with a count for each value of each digit.
  memory.fill(0, 0, 3 * 4 * DIGITS);
  for (let first = 0; first < count; first += CALL_LENGTH)
    listKeys(positions + 4 * axis, from, first, min(count, first + CALL_LENGTH));
  for (let digit = 0; digit < 3; digit++) {
    placeDigits(4 * DIGITS * digit, to);
    for (let first = 0; first < count; first += CALL_LENGTH)
      scatter(
        from + 8 * first,
        from + 8 * min(count, first + CALL_LENGTH),
        4 * DIGITS * digit,
        DIGIT_BITS * digit,
      );
    const sorted = to;
    to = from;
    from = sorted;
  }
  dropKeys(from, listOf(axis, 0), 0, count);
}

function addLeaf(node: i32, place: i32, point: i32): void {
  store<i32>(starts + 4 * node, place);
  store<i32>(ends + 4 * node, place + 1);
  store<i32>(links + 4 * node, 0);
  store<i32>(order + 4 * place, point);
  store<u64>(points + 12 * place, load<u64>(positions + 12 * point));
  store<u32>(points + 12 * place, load<u32>(positions + 12 * point, 8), 8);
}

/** Records a node whose points are a part of `list`. One with several waits on the stack. */
function addNode(node: i32, start: i32, end: i32, list: usize, level: i32, current: i32): void {
  if (end - start === 1) {
    inline.always(addLeaf(node, start, load<i32>(list + 4 * start)));
    return;
  }
  store<i32>(starts + 4 * node, start);
  store<i32>(ends + 4 * node, end);
  // A pair is split without the lists, from its two points in `order`, so its parent need not keep the lists up.
  store<u64>(order + 4 * start, load<u64>(list + 4 * start));
  store<i32>(stackEnd, node);
  store<i32>(stackEnd, level, 4);
  store<i32>(stackEnd, current, 8);
  stackEnd += STACK_ENTRY;
}

/** Gives a node its two children, and returns the first. */
function addChildren(node: i32, axis: i32, offset: f64, level: i32): i32 {
  const child = nodeCount;
  const plane = planes + 8 * (child - 1);
  v128.store(plane, f32x4(0, 0, 0, f32(offset)));
  store<f32>(plane + 4 * axis, 1);
  store<i32>(links + 4 * node, child);
  nodeCount = child + 2;
  deepest = max(deepest, level);
  return child;
}

/** −1 for a point on the high side of the plane in hand, and otherwise 0. */
function sideOf(sides: usize, point: i32): usize {
  return usize(i32(load<i8>(sides + point)));
}

/** Copies a list with the low side first. A mask picks each point's place, since no branch could be predicted. */
function splitList(from: usize, end: usize, low: usize, high: usize): void {
  const sides = pairs;
  // A load may have to wait until the stores before it know their addresses, so four points are loaded at once.
  for (; from + 16 <= end; from += 16) {
    const a = load<i32>(from);
    const b = load<i32>(from, 4);
    const c = load<i32>(from, 8);
    const d = load<i32>(from, 12);
    const isHighA = inline.always(sideOf(sides, a));
    const isHighB = inline.always(sideOf(sides, b));
    const isHighC = inline.always(sideOf(sides, c));
    const isHighD = inline.always(sideOf(sides, d));
    store<i32>((high & isHighA) | (low & ~isHighA), a);
    high += 4 & isHighA;
    low += 4 & ~isHighA;
    store<i32>((high & isHighB) | (low & ~isHighB), b);
    high += 4 & isHighB;
    low += 4 & ~isHighB;
    store<i32>((high & isHighC) | (low & ~isHighC), c);
    high += 4 & isHighC;
    low += 4 & ~isHighC;
    store<i32>((high & isHighD) | (low & ~isHighD), d);
    high += 4 & isHighD;
    low += 4 & ~isHighD;
  }
  for (; from < end; from += 4) {
    const point = load<i32>(from);
    const isHigh = inline.always(sideOf(sides, point));
    store<i32>((high & isHigh) | (low & ~isHigh), point);
    high += 4 & isHigh;
    low += 4 & ~isHigh;
  }
}

function markSide(from: usize, end: usize, side: i32): void {
  const sides = pairs;
  for (; from + 16 <= end; from += 16) {
    const four = v128.load(from);
    store<i8>(sides + i32x4.extract_lane(four, 0), side);
    store<i8>(sides + i32x4.extract_lane(four, 1), side);
    store<i8>(sides + i32x4.extract_lane(four, 2), side);
    store<i8>(sides + i32x4.extract_lane(four, 3), side);
  }
  for (; from < end; from += 4) store<i8>(sides + load<i32>(from), side);
}

/** The list of the plane's axis is in two halves already. This brings the other two axes' lists into line with it. */
function splitLists(axis: i32, current: i32, start: i32, middle: i32, end: i32): void {
  const parted = inline.always(listOf(axis, current));
  inline.always(markSide(parted + 4 * start, parted + 4 * middle, 0));
  inline.always(markSide(parted + 4 * middle, parted + 4 * end, -1));
  for (let step = 1; step < 3; step++) {
    const other = (axis + step) % 3;
    const from = inline.always(listOf(other, current));
    const to = inline.always(listOf(other, ~current));
    splitList(from + 4 * start, from + 4 * end, to + 4 * start, to + 4 * middle);
  }
}

/** The axis of the longest of three sides, the first among equals, without a branch. */
function longestOf(x: f64, y: f64, z: f64): i32 {
  return i32(x < max(y, z)) << i32(y < z);
}

function splitPair(node: i32, start: i32, level: i32): void {
  const x = inline.always(coordinate(order, start + 1, 0)) - inline.always(coordinate(order, start, 0));
  const y = inline.always(coordinate(order, start + 1, 1)) - inline.always(coordinate(order, start, 1));
  const z = inline.always(coordinate(order, start + 1, 2)) - inline.always(coordinate(order, start, 2));
  const axis = inline.always(longestOf(abs(x), abs(y), abs(z)));
  const first = inline.always(coordinate(order, start, axis));
  const second = inline.always(coordinate(order, start + 1, axis));
  const low = load<i32>(order + 4 * (start + i32(second < first)));
  const high = load<i32>(order + 4 * (start + i32(second >= first)));
  const child = inline.always(addChildren(node, axis, (first + second) * 0.5, level));
  inline.always(addLeaf(child, start, low));
  inline.always(addLeaf(child + 1, start + 1, high));
}

function extent(axis: i32, current: i32, start: i32, end: i32): f64 {
  const list = inline.always(listOf(axis, current));
  return inline.always(coordinate(list, end - 1, axis)) - inline.always(coordinate(list, start, axis));
}

/** The first place in a list whose coordinate is at least `offset`. */
function firstFrom(list: usize, axis: i32, start: i32, end: i32, offset: f64): i32 {
  while (start < end) {
    const place = (start + end) >> 1;
    if (coordinate(list, place, axis) < offset) start = place + 1;
    else end = place;
  }
  return start;
}

function splitLarger(node: i32, start: i32, end: i32, level: i32, current: i32): void {
  const x = inline.always(extent(0, current, start, end));
  const y = inline.always(extent(1, current, start, end));
  const z = inline.always(extent(2, current, start, end));
  const axis = inline.always(longestOf(x, y, z));
  const list = inline.always(listOf(axis, current));
  let middle = (start + end) >> 1;
  const median = inline.always(coordinate(list, middle, axis));
  let offset = (inline.always(coordinate(list, (start + end - 1) >> 1, axis)) + median) * 0.5;
  if (isCompact && end - start > FEW_POINTS) {
    const halfway = (coordinate(list, start, axis) + coordinate(list, end - 1, axis)) / 2;
    if (abs(median - halfway) > LOPSIDED * max(x, max(y, z))) {
      offset = halfway;
      middle = firstFrom(list, axis, start, end, halfway);
    }
  }
  // Four points or fewer part into pairs and leaves, which need no lists.
  if (end - start > 4) splitLists(axis, current, start, middle, end);
  const child = inline.always(addChildren(node, axis, offset, level));
  const nextCurrent = current ^ ALL_AXES ^ (1 << axis);
  inline.always(addNode(child + 1, middle, end, list, level, nextCurrent));
  inline.always(addNode(child, start, middle, list, level, nextCurrent));
}

/** Splits nodes until they have had about so many points in all, and returns how many nodes there then are. */
export function splitSome(pointCount: i32): i32 {
  while (pointCount > 0 && stackEnd > stack) {
    stackEnd -= STACK_ENTRY;
    const node = load<i32>(stackEnd);
    const level = load<i32>(stackEnd, 4) + 1;
    const start = load<i32>(starts + 4 * node);
    const end = load<i32>(ends + 4 * node);
    if (end - start === 2) splitPair(node, start, level);
    else splitLarger(node, start, end, level, load<i32>(stackEnd, 8));
    pointCount -= end - start;
  }
  return nodeCount;
}

export function depth(): i32 {
  return deepest;
}
