import { FEW_POINTS, LOPSIDED } from '../../kernels/median-tree-layout.js';
import type { Progress, Work } from '../../work.js';
import { indicesBelow } from '../leaves/indices.js';
import { Covariance } from './covariance.js';
import { medianOf } from './median.js';
import { faceGreatestVariance, faceLongestSide } from './plane-normal.js';
import { moveLowFirst, swapLowFirst } from './reorder.js';

export const PARTITIONS = ['axis', 'oriented'] as const;
export const SPLITS = ['median', 'mean'] as const;

export interface BisectionRule {
  /** The plane lies across the longest side of the box (the default), or across the direction of greatest variance. */
  partition?: (typeof PARTITIONS)[number];
  /**
   * Where along that direction it lies. By default `axis` splits at the median, and `oriented` through the mean.
   * `compact` is the median, or the middle of the box where the median is lopsided, as it is between a roof and the
   * ground: the nodes of one level then stay alike in size.
   */
  split?: (typeof SPLITS)[number] | 'compact';
}

/** The default rule, or its `compact` form. */
export const isAxisMedian = ({ partition = 'axis', split = 'median' }: BisectionRule): boolean =>
  partition === 'axis' && split !== 'mean';

/** A point set that is split in two, again and again, by reordering it in place. */
export interface Bisector {
  /** Packed xyz in their current order, and the index that each had at first. */
  points: Float32Array;
  order: Uint32Array;
  /** The latest splitting plane, as unit normal xyz and offset. Its low side has normal · p ≤ offset. */
  plane: Float64Array;
  /** normal · p for the points that it split, in no particular order. */
  heights: Float32Array;
  /** Room for finding the median, and for the high side's points and indices while the low side is closed up. */
  scratch: Float32Array;
  scratchOrder: Uint32Array;
  /** Only for the oriented partition. */
  covariance: Covariance | undefined;
  split: NonNullable<BisectionRule['split']>;
}

export function createBisector(positions: Float32Array, { partition, split }: BisectionRule): Bisector {
  const count = positions.length / 3;
  return {
    points: positions.slice(),
    order: indicesBelow(count),
    plane: new Float64Array(4),
    heights: new Float32Array(count),
    scratch: new Float32Array(3 * count),
    scratchOrder: new Uint32Array(count),
    covariance: partition === 'oriented' ? new Covariance() : undefined,
    split: split ?? (partition === 'oriented' ? 'mean' : 'median'),
  };
}

/** Splits two or more points, and returns where the high side starts. Neither side is ever empty. */
export function bisect(bisector: Bisector, start: number, end: number): number {
  chooseNormal(bisector, start, end);
  movePlaneToMean(bisector, start, end);
  const middle = splitAtMean(bisector, start, end);
  if (middle !== undefined) return middle;
  movePlaneToMedian(bisector, start, end);
  return splitAtMedian(bisector, start, end);
}

/** `bisect` for millions of points, where each pass over them is a step of work. */
export function* bisectInPasses(
  bisector: Bisector,
  start: number,
  end: number,
  progress: Progress,
): Work<number> {
  yield progress;
  chooseNormal(bisector, start, end);
  yield progress;
  movePlaneToMean(bisector, start, end);
  yield progress;
  const middle = splitAtMean(bisector, start, end);
  if (middle !== undefined) return middle;
  movePlaneToMedian(bisector, start, end);
  yield progress;
  return splitAtMedian(bisector, start, end);
}

function chooseNormal({ points, plane, covariance }: Bisector, start: number, end: number): void {
  if (!covariance || !faceGreatestVariance(points, start, end, covariance, plane))
    faceLongestSide(points, start, end, plane);
}

/** Measures the heights on the way. */
function movePlaneToMean({ points, plane, heights }: Bisector, start: number, end: number): void {
  plane[3] = project(points, start, end, plane, heights) / (end - start);
}

/** The mean, where the plane lies by now, is the first guess. */
function movePlaneToMedian({ plane, heights, scratch }: Bisector, start: number, end: number): void {
  plane[3] = medianOf(heights, start, end, plane[3], scratch);
}

/** Undefined, with no point moved, if the split must be at the median instead. */
function splitAtMean(bisector: Bisector, start: number, end: number): number | undefined {
  // A pair's mean is also its median, and up to half of all splits part a pair.
  if (bisector.split !== 'mean' && end - start > 2) return undefined;
  const middle = swapLowFirst(bisector, start, end, 0);
  // If one side is empty the points coincide, and only halving them by count makes progress.
  return middle > start && middle < end ? middle : undefined;
}

function splitAtMedian(bisector: Bisector, start: number, end: number): number {
  const { plane, heights } = bisector;
  const count = end - start;
  const median = plane[3];
  if (bisector.split === 'compact' && count > FEW_POINTS) {
    const [low, high] = [lowest(heights, start, end), highestBelow(heights, start, end, Infinity)];
    if (Math.abs(median - (low + high) / 2) > LOPSIDED * (high - low)) {
      plane[3] = (low + high) / 2;
      return moveLowFirst(bisector, start, end, 0);
    }
  }
  let below = 0;
  for (let index = start; index < end; index++) below += +(heights[index] < median);
  // The first few of the points that lie on the plane make up the low half.
  const ties = (count >>> 1) - below;
  const middle = (bisector.covariance ? swapLowFirst : moveLowFirst)(bisector, start, end, ties);
  // Of an even count, the plane goes half way between the two middle points.
  if (count % 2 === 0 && ties === 0) plane[3] = (highestBelow(heights, start, end, median) + median) / 2;
  return middle;
}

/** Fills the heights, and returns their sum. */
function project(
  points: Float32Array,
  start: number,
  end: number,
  plane: Float64Array,
  heights: Float32Array,
): number {
  const x = plane[0];
  const y = plane[1];
  const z = plane[2];
  let sum = 0;
  if (x === 1 || y === 1 || z === 1) {
    // Along an axis, the heights are there to be copied.
    for (let index = start, at = 3 * start + (x === 1 ? 0 : y === 1 ? 1 : 2); index < end; index++, at += 3) {
      sum += heights[index] = points[at];
    }
    return sum;
  }
  for (let index = start, at = 3 * start; index < end; index++, at += 3) {
    sum += heights[index] = x * points[at] + y * points[at + 1] + z * points[at + 2];
  }
  return sum;
}

function lowest(heights: Float32Array, start: number, end: number): number {
  let least = Infinity;
  for (let index = start; index < end; index++) least = Math.min(least, heights[index]);
  return least;
}

function highestBelow(heights: Float32Array, start: number, end: number, limit: number): number {
  let most = -Infinity;
  for (let index = start; index < end; index++)
    if (heights[index] > most && heights[index] < limit) most = heights[index];
  return most;
}
