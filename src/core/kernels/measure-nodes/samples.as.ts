// The SIMD version of refine/measure-nodes/samples.ts. A sample has its vertex's number.
import { GROUP_BYTES, SAMPLE_BYTES } from '../measure-nodes-layout';
import { allX, allY, allZ, dots, dotsWith, gatherRows, greatest, intAt, setInt } from './arrays.as';
import { faceAt, touchedCount } from './fan.as';
import {
  cones,
  detached,
  firstOnFace,
  groups,
  scratch,
  sampleCorners,
  samples,
  triangles,
} from './inputs.as';
import { positionOf } from './nodes.as';

/** In a sample's record, after its position. */
const NEXT = 12;
// A group is four detached samples, one in each lane of five rows: their x, y and z, their distances from the fan,
// and the faces that they go to.
export const ROW_Y = 16;
export const ROW_Z = 32;
export const ROW_DISTANCE = 48;
export const ROW_FACE = 64;

/** Of the detached samples. */
export let count = 0;

/** The byte of a detached sample's lane in its group's first row. */
export function laneOf(place: i32): i32 {
  return groups + GROUP_BYTES * (place >> 2) + 4 * (place & 3);
}

export function attach(sample: i32, face: i32): void {
  store<i32>(samples + SAMPLE_BYTES * sample, intAt(firstOnFace, face), NEXT);
  setInt(firstOnFace, face, sample);
}

/** Puts each vertex on the first face that has it. */
export function addSamples(startCorner: i32, endCorner: i32): void {
  for (let corner = startCorner; corner < endCorner; corner++) {
    const vertex = intAt(triangles, corner);
    if (intAt(sampleCorners, vertex) >= 0) continue;
    setInt(sampleCorners, vertex, corner);
    v128.store(samples + SAMPLE_BYTES * vertex, v128.load(positionOf(vertex)));
    attach(vertex, corner / 3);
  }
}

export function detach(): void {
  const queue = detached;
  let end = 0;
  for (let at = 0; at < touchedCount; at++) {
    const first = intAt(firstOnFace, faceAt(at));
    setInt(firstOnFace, faceAt(at), -1);
    setInt(queue, end, first);
    end += i32(first >= 0);
  }
  for (let place = 0, links = samples + NEXT; place < end; place++) {
    const next = load<i32>(links + SAMPLE_BYTES * intAt(queue, place));
    if (next >= 0) setInt(queue, end++, next);
  }
  count = end;
  // The first sample fills up the last group.
  v128.store(queue + 4 * end, v128.load32_splat(queue));
  for (let first = 0, group = groups; first < end; first += 4, group += GROUP_BYTES)
    inline.always(gatherRows(samples, queue + 4 * first, group));
}

function squaredDistances(group: i32, point: v128): v128 {
  const dx = f32x4.sub(v128.load(group), allX(point));
  const dy = f32x4.sub(v128.load(group, ROW_Y), allY(point));
  const dz = f32x4.sub(v128.load(group, ROW_Z), allZ(point));
  return dots(dx, dy, dz, dx, dy, dz);
}

/** The squared distance of the farthest detached sample from the vector at a byte. */
export function farthestFrom(at: i32): f64 {
  const point = v128.load(at);
  let most = f32x4.splat(0);
  for (let group = groups, end = laneOf(count); group < end; group += GROUP_BYTES)
    most = i32x4.max_s(most, inline.always(squaredDistances(group, point)));
  return greatest(most);
}

/** The least cosine between a cone's axis and the normal of a detached sample, but no less than zero. */
export function leastCosineWith(cone: i32): f64 {
  // 1 − cosine is not negative, so its greatest can be found by comparing integers.
  const one = f32x4.splat(1);
  let most = f32x4.splat(0);
  for (let first = 0, rows = scratch; first < count; first += 4) {
    inline.always(gatherRows(cones, detached + 4 * first, rows));
    const cosines = inline.always(
      dotsWith(v128.load(rows), v128.load(rows, ROW_Y), v128.load(rows, ROW_Z), cone),
    );
    most = i32x4.max_s(most, f32x4.sub(one, cosines));
  }
  return max(0, 1 - greatest(most));
}

/** The corner of the nearest detached sample, of those in every `stride`th group. */
export function nearestTo(point: v128, stride: i32): i32 {
  let least = f32.POSITIVE_INFINITY;
  let nearest = 0;
  for (let first = 0; first < count; first += 4 * stride) {
    const group = laneOf(first);
    const gaps = inline.always(squaredDistances(group, point));
    if (!v128.any_true(f32x4.lt(gaps, f32x4.splat(least)))) continue;
    // The samples have been placed by now, so this row is free.
    v128.store(group, gaps, ROW_DISTANCE);
    for (let lane = 0; lane < 4; lane++) {
      const gap = load<f32>(group + 4 * lane, ROW_DISTANCE);
      nearest = select(first + lane, nearest, gap < least);
      least = min(least, gap);
    }
  }
  return intAt(sampleCorners, intAt(detached, nearest));
}
