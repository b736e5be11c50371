// The SIMD version of refine/measure-nodes/node-bounds.ts. Spheres and cones are passed as the bytes at which they start.
import { TRIANGLE_BYTES } from '../measure-nodes-layout';
import { dot, squaredLength, setVector, squaredBetween, wOf, xOf, yOf, zOf } from './arrays.as';
import { kept, merged, neighborOf, NEXT, node, NORMAL, PREVIOUS, reach, recordOf, size } from './fan.as';
import { MARGIN_COSINE, MARGIN_SINE, RADIUS_MARGIN, SLIVER_AREA } from './inputs.as';
import { coneOf, positionOf, sphereOf } from './nodes.as';
import { farthestFrom, leastCosineWith } from './samples.as';

function sineOf(cosine: f64): f64 {
  return sqrt(max(0, 1 - cosine * cosine));
}

function squaredDistanceTo(point: v128, at: i32): f32 {
  return squaredLength(f32x4.sub(v128.load(at), point));
}

export function fitSphere(): void {
  const sphere = sphereOf(node);
  const first = sphereOf(kept);
  const second = sphereOf(merged);
  const gap = sqrt(squaredBetween(first, second));
  const largerBy = wOf(second) - wOf(first);
  const share = gap > abs(largerBy) ? (1 + largerBy / gap) / 2 : f64(largerBy > 0);
  const rest = 1 - share;
  setVector(
    sphere,
    rest * xOf(first) + share * xOf(second),
    rest * yOf(first) + share * yOf(second),
    rest * zOf(first) + share * zOf(second),
  );
  const center = v128.load(sphere);
  let ofFan = size > 0 ? squaredDistanceTo(center, positionOf(node)) : f32(0);
  for (let record = recordOf(0); record < recordOf(size); record += TRIANGLE_BYTES)
    ofFan = max(
      ofFan,
      max(
        squaredDistanceTo(center, neighborOf(record, NEXT)),
        squaredDistanceTo(center, neighborOf(record, PREVIOUS)),
      ),
    );
  const squared = max(f64(ofFan), farthestFrom(sphere));
  const pastFirst = sqrt(squaredBetween(sphere, first)) + wOf(first);
  const pastSecond = sqrt(squaredBetween(sphere, second)) + wOf(second);
  store<f32>(sphere, f32(RADIUS_MARGIN * max(sqrt(squared), max(pastFirst, pastSecond))), 12);
}

function setAxis(cone: i32, first: i32, second: i32): void {
  const cosGamma = dot(first, second);
  const cosDelta = wOf(second) * wOf(first) + sineOf(wOf(second)) * sineOf(wOf(first));
  const sinDelta = sineOf(wOf(second)) * wOf(first) - wOf(second) * sineOf(wOf(first));
  const isNested = cosGamma >= cosDelta;
  const even = sineOf(cosGamma) * (1 + cosDelta);
  const odd = sinDelta * (1 + cosGamma);
  const ofFirst = isNested ? f64(sinDelta <= 0) : even - odd;
  const ofSecond = isNested ? f64(sinDelta > 0) : even + odd;
  const x = ofFirst * xOf(first) + ofSecond * xOf(second);
  const y = ofFirst * yOf(first) + ofSecond * yOf(second);
  const z = ofFirst * zOf(first) + ofSecond * zOf(second);
  const length = sqrt(x * x + y * y + z * z);
  if (length > 0) setVector(cone, x / length, y / length, z / length);
  else setVector(cone, 0, 0, 1);
}

function cosineToHold(cone: i32, otherNode: i32): f64 {
  const other = coneOf(otherNode);
  const between = dot(cone, other);
  return between > 0 && wOf(other) > 0 ? between * wOf(other) - sineOf(between) * sineOf(wOf(other)) : -1;
}

/** Sets a cone's axis, and returns the cosine that it then needs. */
function fitAxisAndCosine(cone: i32): f64 {
  if (wOf(coneOf(kept)) <= 0 || wOf(coneOf(merged)) <= 0) return -1;
  setAxis(cone, coneOf(kept), coneOf(merged));
  const axisX = xOf(cone);
  const axisY = yOf(cone);
  const axisZ = zOf(cone);
  let cosine = min(cosineToHold(cone, kept), cosineToHold(cone, merged));
  for (let triangle = 0; triangle < size; triangle++) {
    const record = recordOf(triangle);
    const normal = record + NORMAL;
    const z = load<f64>(normal, 16);
    const y = load<f64>(normal, 8);
    const x = load<f64>(normal);
    const along = x * axisX + y * axisY + z * axisZ;
    const length = sqrt(x * x + y * y + z * z);
    if (along >= cosine * length) continue;
    const pointsAnywhere = along <= 0 || length <= 2 * SLIVER_AREA * reach * reach;
    const ofCorners = pointsAnywhere
      ? min(cosineToHold(cone, load<i32>(record, NEXT)), cosineToHold(cone, load<i32>(record, PREVIOUS)))
      : -1;
    cosine = min(cosine, max(along / length, ofCorners));
  }
  return cosine > 0 ? min(cosine, leastCosineWith(cone)) : -1;
}

export function fitCone(): void {
  const cone = coneOf(node);
  const cosine = fitAxisAndCosine(cone);
  store<f32>(cone, cosine > 0 ? f32(min(1, cosine) * MARGIN_COSINE - sineOf(cosine) * MARGIN_SINE) : -1, 12);
}
