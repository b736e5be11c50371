// The SIMD version of refine/measure-nodes/distance-to-surface.ts.
import {
  FACE,
  faceAt,
  reach,
  touchedCount,
  neighborOf,
  NEXT,
  node,
  PREVIOUS,
  recordOf,
  size,
} from './fan.as';
import { RETRY_RATIO, MANY_SAMPLES, MAX_STARTS, IMPLAUSIBLE_SHARE, SPOKE_STEPS } from './inputs.as';
import { positionOf } from './nodes.as';
import { count, nearestTo } from './samples.as';
import { descend, face, squaredDistance } from './surface-walk.as';

let worst: f64 = 0;
let retryAbove: f64 = 0;

function retry(point: v128, found: f64): f64 {
  let least = found;
  if (count > 0) {
    const corner = nearestTo(point, 1);
    least = min(least, descend(point, corner / 3, worst, corner));
  }
  const implausible = max(worst, IMPLAUSIBLE_SHARE * IMPLAUSIBLE_SHARE * reach * reach);
  for (let at = 0; at < min(touchedCount, MAX_STARTS) && least > implausible; at++)
    least = min(least, descend(point, faceAt(at), worst, -1));
  return least;
}

function query(point: v128, start: i32): bool {
  const near = count < MANY_SAMPLES ? start : nearestTo(point, count / MANY_SAMPLES) / 3;
  let squared = squaredDistance(point, near, worst);
  if (squared > worst && squared > retryAbove) squared = retry(point, squared);
  if (squared <= worst) return false;
  worst = squared;
  return true;
}

function between(from: v128, to: v128, share: f32): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), f32x4.splat(share)));
}

function querySpoke(apex: v128, neighbor: v128, start: i32): void {
  if (!query(between(apex, neighbor, 0.5), start)) return;
  for (let step = 1; step < SPOKE_STEPS; step++)
    if (2 * step !== SPOKE_STEPS) query(between(apex, neighbor, f32(step) / f32(SPOKE_STEPS)), face);
}

function isClosed(): bool {
  let sum = 0;
  for (let at = 0; at < size; at++) sum += load<i32>(recordOf(at), NEXT) - load<i32>(recordOf(at), PREVIOUS);
  return sum === 0;
}

export function distanceToSurface(known: f64): f64 {
  const apex = v128.load(positionOf(node));
  worst = known * known;
  retryAbove = RETRY_RATIO * RETRY_RATIO * worst;
  const isOpen = !isClosed();
  for (let triangle = 0; triangle < size; triangle++) {
    const next = v128.load(neighborOf(recordOf(triangle), NEXT));
    querySpoke(apex, next, load<i32>(recordOf(triangle), FACE));
    if (!isOpen) continue;
    const previous = v128.load(neighborOf(recordOf(triangle), PREVIOUS));
    query(between(between(next, previous, 0.5), apex, 1.0 / 3), face);
    querySpoke(apex, previous, face);
  }
  query(apex, face);
  return max(known, sqrt(worst));
}
