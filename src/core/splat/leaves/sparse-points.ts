/**
 * With `sampling="auto"`, points that do not sample a surface get smaller splats, so that they hide nothing.
 * The thresholds here are matters of taste: each trades blobs that hide the subject against gaps in it.
 */
import { gather } from '../../geometry/mesh/attributes.js';
import { clamp } from '../../geometry/vector.js';
import { stratified } from './indices.js';

/** Past this multiple of the median radius, points are more likely noise round the subject than part of it. */
const SPARSE_RATIO = 2.5;
/** A cloud cannot pass for a surface with fewer points than this, or a median radius over this share of its diagonal. */
const MIN_POINTS = 1500;
const MAX_MEDIAN_RADIUS = 1 / 22;
/** The points of such a cloud are dots: a quarter of the median radius, but between these shares of the diagonal. */
const DOT_RADIUS = { share: 1 / 4, min: 1 / 200, max: 1 / 70 };
/**
 * Points that fill a volume, as foliage does, have no surface to cover. Between these surface variations, which
 * are those of a crease and of random points, a splat shrinks to this share of its radius.
 */
const SCATTERED = { from: 0.05, to: 0.15, scale: 0.55 };
/** The median is taken from so many radii, since sorting them all would be slow. */
const MEDIAN_SAMPLE = 1024;

/** `variations` are the points' surface variations, and `cloudSize` the diagonal. */
export function shrinkSparse(radii: Float32Array, variations: Float32Array, cloudSize: number): void {
  const sample = gather(radii, stratified(radii.length, MEDIAN_SAMPLE), 1).sort();
  const median = sample[sample.length >> 1];
  const smallest = Math.min(median, DOT_RADIUS.min * cloudSize);
  if (radii.length < MIN_POINTS || median > MAX_MEDIAN_RADIUS * cloudSize) {
    radii.fill(clamp(DOT_RADIUS.share * median, smallest, DOT_RADIUS.max * cloudSize));
    return;
  }
  const limit = SPARSE_RATIO * median;
  for (let point = 0; point < radii.length; point++) {
    // The sparser a point is past the limit, the smaller it becomes, so no border shows where the density falls.
    if (radii[point] > limit) radii[point] = Math.max(smallest, limit * (limit / radii[point]) ** 2);
    const scatter = clamp((variations[point] - SCATTERED.from) / (SCATTERED.to - SCATTERED.from), 0, 1);
    radii[point] *= 1 - scatter * (1 - SCATTERED.scale);
  }
}
