// The SIMD version of refine/measure-nodes/surface-walk.ts. Each face's matrix is worked out beforehand, so a step
// of the quick walk is one product of a matrix and a vector.
import { FACE_BYTES } from '../measure-nodes-layout';
import { allX, allY, allZ, dots, intAt, squaredLength, xOf, yOf, zOf } from './arrays.as';
import { COLUMN_Y, COLUMN_Z, fitMatrix } from './face-matrix.as';
import { faceRecords, MAX_RING, opposites, triangles } from './inputs.as';
import { positionOf } from './nodes.as';

const BORDER = -1;
const INSIDE = -1;
/** In a face's record, after its matrix: its first corner. */
const ORIGIN = 48;

/** Where the last walk ended. */
export let face = 0;
/** Triangles tested so far. */
export let walkEffort: i64 = 0;
let least: f64 = 0;
/** The corner that weighs most in the nearest point so far, if that is on an edge. */
let nearestCorner = INSIDE;

function pointAt(corner: i32): i32 {
  return positionOf(intAt(triangles, corner));
}

function triangleOf(corner: i32): i32 {
  return u32(corner) / 3;
}

function next(corner: i32): i32 {
  return select(corner - 2, corner + 1, u32(corner) % 3 === 2);
}

function previous(corner: i32): i32 {
  return select(corner + 2, corner - 1, u32(corner) % 3 === 0);
}

/** Where along an edge the nearest point lies, from 0 to 1. */
function share(along: f64, squaredLength: f64): f64 {
  return min(max(along, 0) / max(squaredLength, f64.MIN_NORMAL_VALUE), 1);
}

/** As in refine/measure-nodes/nearest-point.ts. */
function tryFace(point: v128, tried: i32): void {
  const a = pointAt(3 * tried);
  const b = pointAt(3 * tried + 1);
  const c = pointAt(3 * tried + 2);
  const ux = xOf(b) - xOf(a);
  const uy = yOf(b) - yOf(a);
  const uz = zOf(b) - zOf(a);
  const vx = xOf(c) - xOf(a);
  const vy = yOf(c) - yOf(a);
  const vz = zOf(c) - zOf(a);
  const px = f64(f32x4.extract_lane(point, 0)) - xOf(a);
  const py = f64(f32x4.extract_lane(point, 1)) - yOf(a);
  const pz = f64(f32x4.extract_lane(point, 2)) - zOf(a);
  const uu = ux * ux + uy * uy + uz * uz;
  const uv = ux * vx + uy * vy + uz * vz;
  const vv = vx * vx + vy * vy + vz * vz;
  const pu = px * ux + py * uy + pz * uz;
  const pv = px * vx + py * vy + pz * vz;
  const determinant = uu * vv - uv * uv;
  let s = vv * pu - uv * pv;
  let t = uu * pv - uv * pu;
  const isInside = min(min(s, t), determinant - (s + t)) > 0;
  if (isInside) {
    s /= determinant;
    t /= determinant;
  } else {
    const ww = uu - 2 * uv + vv;
    const pw = pv - pu - uv + uu;
    const alongU = share(pu, uu);
    const alongV = share(pv, vv);
    const alongW = share(pw, ww);
    const onU = alongU * (alongU * uu - 2 * pu);
    const onV = alongV * (alongV * vv - 2 * pv);
    const onW = uu - 2 * pu + alongW * (alongW * ww - 2 * pw);
    const isOnW = onW < min(onU, onV);
    s = select(1 - alongW, select<f64>(alongU, 0, onU <= onV), isOnW);
    t = select(1 - s, select<f64>(0, alongV, onU <= onV), isOnW);
  }
  const dx = px - s * ux - t * vx;
  const dy = py - s * uy - t * vy;
  const dz = pz - s * uz - t * vz;
  const squared = dx * dx + dy * dy + dz * dz;
  walkEffort++;
  if (squared >= least) return;
  least = squared;
  face = tried;
  nearestCorner = select(INSIDE, 3 * tried + select(0, 1 + i32(s < t), 1 - s - t >= max(s, t)), isInside);
}

function tryRing(point: v128, corner: i32): void {
  const pivot = intAt(triangles, corner);
  for (let way = 0; way < 2; way++) {
    let tip = intAt(opposites, way === 0 ? next(corner) : previous(corner));
    for (let left = MAX_RING; tip !== BORDER && left > 0; left--) {
      if (triangleOf(tip) === triangleOf(corner)) return;
      tryFace(point, triangleOf(tip));
      tip = intAt(opposites, select(previous(tip), next(tip), intAt(triangles, next(tip)) === pivot));
    }
  }
}

export function descend(point: v128, start: i32, enough: f64, corner: i32): f64 {
  least = Infinity;
  tryFace(point, start);
  if (corner >= 0) tryRing(point, corner);
  for (let from = -1; least > enough && face !== from && nearestCorner !== INSIDE;) {
    from = face;
    tryRing(point, nearestCorner);
  }
  return least;
}

export function addFaceRecords(start: i32, end: i32): void {
  for (let at = start; at < end; at++) {
    fitMatrix(faceRecords + FACE_BYTES * at, pointAt(3 * at), pointAt(3 * at + 1), pointAt(3 * at + 2));
    v128.store(faceRecords + FACE_BYTES * at, v128.load(pointAt(3 * at)), ORIGIN);
  }
}

export function squaredDistance(point: v128, start: i32, enough: f64): f64 {
  for (let here = start, marked = -1, steps = 1; ; steps++) {
    const record = faceRecords + FACE_BYTES * here;
    const offset = f32x4.sub(point, v128.load(record, ORIGIN));
    const local = dots(
      allX(offset),
      allY(offset),
      allZ(offset),
      v128.load(record),
      v128.load(record, COLUMN_Y),
      v128.load(record, COLUMN_Z),
    );
    const r = f32x4.extract_lane(local, 0) + 1;
    const s = f32x4.extract_lane(local, 1);
    const t = f32x4.extract_lane(local, 2);
    const height = f64(f32x4.extract_lane(local, 3));
    const across = intAt(opposites, 3 * here + select(0, 2 - i32(s < t), r < min(s, t)));
    const isOver = min(r, min(s, t)) > 0;
    const toCorner = f64(squaredLength(offset));
    if (isOver || toCorner <= enough || across === BORDER || triangleOf(across) === marked) {
      face = here;
      walkEffort += steps;
      if (isOver && !isNaN(height)) return height * height;
      return toCorner <= enough ? toCorner : descend(point, here, enough, -1);
    }
    marked = select(marked, here, steps & (steps - 1));
    here = triangleOf(across);
  }
  return unreachable();
}
