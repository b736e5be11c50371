// The SIMD version of refine/measure-nodes/distance-to-fan.ts, for four samples at a time. A sample's nearest point
// is straight over or under it or else on an edge, so a first pass finds heights, and a second tries the edges for
// the samples that are still far. Floats that are not negative have the order of their bits, with NaN last, and
// integers compare faster.
import { GROUP_BYTES, TRIANGLE_BYTES } from '../measure-nodes-layout';
import { allW, allX, allY, allZ, dots, greatest, intAt, setInt } from './arrays.as';
import { COLUMN_Y, COLUMN_Z } from './face-matrix.as';
import { FACE, FAR_EDGE, fitEdges, NEXT_SPOKE, node, PREVIOUS_SPOKE, recordOf, size } from './fan.as';
import { detached, groups, scratch } from './inputs.as';
import { positionOf } from './nodes.as';
import { attach, ROW_FACE, count, ROW_DISTANCE, laneOf, ROW_Y, ROW_Z } from './samples.as';

/** Gives each sample of a group the nearest of the triangles that it lies straight over or under. Returns how far. */
function findHeights(group: i32, apex: v128): v128 {
  const z = f32x4.sub(v128.load(group, ROW_Z), allZ(apex));
  const y = f32x4.sub(v128.load(group, ROW_Y), allY(apex));
  const x = f32x4.sub(v128.load(group), allX(apex));
  const one = f32x4.splat(1);
  let least = f32x4.splat(f32.POSITIVE_INFINITY);
  let choice = v128.load32_splat(recordOf(0), FACE);
  for (let record = recordOf(0), end = recordOf(size); record < end; record += TRIANGLE_BYTES) {
    const face = v128.load32_splat(record, FACE);
    const ofZ = v128.load(record, COLUMN_Z);
    const ofY = v128.load(record, COLUMN_Y);
    const ofX = v128.load(record);
    const s = dots(x, y, z, allY(ofX), allY(ofY), allY(ofZ));
    const t = dots(x, y, z, allZ(ofX), allZ(ofY), allZ(ofZ));
    // All bits are set where a weight is negative, which makes the height NaN.
    const isOutside = i32x4.shr_s(v128.or(v128.or(s, t), f32x4.sub(one, f32x4.add(s, t))), 31);
    const height = v128.or(f32x4.abs(dots(x, y, z, allW(ofX), allW(ofY), allW(ofZ))), isOutside);
    choice = v128.bitselect(face, choice, i32x4.lt_u(height, least));
    least = i32x4.min_u(height, least);
  }
  v128.store(group, choice, ROW_FACE);
  v128.store(group, least, ROW_DISTANCE);
  return least;
}

/** The squared distances of four points from an edge. They are given as offsets from its start. */
function toEdge(x: v128, y: v128, z: v128, edge: v128): v128 {
  const along = f32x4.mul(dots(x, y, z, allX(edge), allY(edge), allZ(edge)), allW(edge));
  const share = i32x4.min_s(i32x4.max_s(along, f32x4.splat(0)), f32x4.splat(1));
  const dx = f32x4.sub(x, f32x4.mul(share, allX(edge)));
  const dy = f32x4.sub(y, f32x4.mul(share, allY(edge)));
  const dz = f32x4.sub(z, f32x4.mul(share, allZ(edge)));
  return dots(dx, dy, dz, dx, dy, dz);
}

/** One row of four far samples, from `first` on in their list. */
function rowOf(first: i32, row: i32): v128 {
  let values = v128.load32_splat(intAt(scratch, first) + row);
  values = v128.load32_lane(intAt(scratch, first + 1) + row, values, 1);
  values = v128.load32_lane(intAt(scratch, first + 2) + row, values, 2);
  return v128.load32_lane(intAt(scratch, first + 3) + row, values, 3);
}

/** Moves four samples to a triangle whose edge is nearer, if there is one. Returns their squared distances. */
function tryEdges(first: i32, apex: v128): v128 {
  const x = f32x4.sub(inline.always(rowOf(first, 0)), allX(apex));
  const y = f32x4.sub(inline.always(rowOf(first, ROW_Y)), allY(apex));
  const z = f32x4.sub(inline.always(rowOf(first, ROW_Z)), allZ(apex));
  const height = inline.always(rowOf(first, ROW_DISTANCE));
  let least = f32x4.mul(height, height);
  let choice = inline.always(rowOf(first, ROW_FACE));
  for (let record = recordOf(0), end = recordOf(size); record < end; record += TRIANGLE_BYTES) {
    const farEdge = v128.load(record, FAR_EDGE);
    const spoke = v128.load(record, NEXT_SPOKE);
    const toSpokes = i32x4.min_u(
      inline.always(toEdge(x, y, z, spoke)),
      inline.always(toEdge(x, y, z, v128.load(record, PREVIOUS_SPOKE))),
    );
    const toFarEdge = inline.always(
      toEdge(f32x4.sub(x, allX(spoke)), f32x4.sub(y, allY(spoke)), f32x4.sub(z, allZ(spoke)), farEdge),
    );
    const squared = i32x4.min_u(toSpokes, toFarEdge);
    choice = v128.bitselect(v128.load32_splat(record, FACE), choice, i32x4.lt_u(squared, least));
    least = i32x4.min_u(squared, least);
  }
  v128.store32_lane(intAt(scratch, first) + ROW_FACE, choice, 0);
  v128.store32_lane(intAt(scratch, first + 1) + ROW_FACE, choice, 1);
  v128.store32_lane(intAt(scratch, first + 2) + ROW_FACE, choice, 2);
  v128.store32_lane(intAt(scratch, first + 3) + ROW_FACE, choice, 3);
  return least;
}

/** Puts the detached samples on the fan. Returns the greatest distance of one, or the `known` error if that is more. */
export function distanceToFan(known: f64): f64 {
  const apex = v128.load(positionOf(node));
  // `scratch` lists the lanes of the samples that are far.
  let farCount = 0;
  for (let group = groups, end = laneOf(count); group < end; group += GROUP_BYTES) {
    // Any triangle within the error so far will do. The other samples need the nearest.
    const isFar = f32x4.ge(findHeights(group, apex), f32x4.splat(f32(known)));
    for (let lanes = i32x4.bitmask(isFar); lanes !== 0; lanes &= lanes - 1)
      setInt(scratch, farCount++, group + 4 * ctz(lanes));
  }
  let worst = f32x4.splat(0);
  if (farCount > 0) fitEdges();
  // The first of them fills up the last four.
  v128.store(scratch + 4 * farCount, v128.load32_splat(scratch));
  for (let first = 0; first < farCount; first += 4) worst = i32x4.max_s(worst, tryEdges(first, apex));
  for (let place = 0; place < count; place++)
    inline.always(attach(intAt(detached, place), load<i32>(laneOf(place), ROW_FACE)));
  return max(known, sqrt(greatest(worst)));
}
