// The SIMD version of refine/measure-nodes/fan.ts.
import { TRIANGLE_BYTES } from '../measure-nodes-layout';
import { intAt, squaredLength } from './arrays.as';
import { fitMatrix, normalX, normalY, normalZ, squaredLongerEdge } from './face-matrix.as';
import { children, fanTriangles, KILLED, leafCount, nodeAt, touchedItems, touchedStarts } from './inputs.as';
import { positionOf } from './nodes.as';

// The fields of a triangle's record, which starts with the 48 bytes of its matrix.
export const FACE = 48;
/** The nodes at its other two corners. */
export const NEXT = 52;
export const PREVIOUS = 56;
/** Three doubles, as long as twice its area. */
export const NORMAL = 64;
/** Set by `fitEdges`: each edge as a vector, followed by one over its squared length. */
export const NEXT_SPOKE = 96;
export const PREVIOUS_SPOKE = 112;
export const FAR_EDGE = 128;

export let node = 0;
export let kept = 0;
export let merged = 0;
export let size = 0;
export let touchedCount = 0;
export let reach: f64 = 0;
let firstTouched = 0;

export function faceAt(triangle: i32): i32 {
  return intAt(touchedItems, firstTouched + triangle) >>> 2;
}

export function recordOf(triangle: i32): i32 {
  return fanTriangles + TRIANGLE_BYTES * triangle;
}

/** The byte of the position of a triangle's `NEXT` or `PREVIOUS` node. */
export function neighborOf(record: i32, which: i32): i32 {
  return positionOf(load<i32>(record + which));
}

export function loadFan(newNode: i32): void {
  const index = newNode - leafCount;
  node = newNode;
  kept = intAt(children, 2 * index);
  merged = intAt(children, 2 * index + 1);
  firstTouched = intAt(touchedStarts, index);
  touchedCount = intAt(touchedStarts, index + 1) - firstTouched;
  let count = 0;
  for (let record = recordOf(0); count < touchedCount; count++, record += TRIANGLE_BYTES) {
    // An entry is packed as refine/hierarchy.ts says.
    const entry = intAt(touchedItems, firstTouched + count);
    if (entry & KILLED) break;
    const child = select(merged, kept, entry & 1);
    const corners = nodeAt + 12 * (entry >>> 2);
    const c = load<i32>(corners, 8);
    const b = load<i32>(corners, 4);
    const a = load<i32>(corners);
    // Which corner is the child's is a matter of chance, so `select` stands in for branches.
    const newA = select(newNode, a, a === child);
    const newB = select(newNode, b, b === child);
    const newC = select(newNode, c, c === child);
    store<i32>(corners, newC, 8);
    store<i32>(corners, newB, 4);
    store<i32>(corners, newA);
    store<i32>(record, select(newC, select(newA, newB, b === child), a === child), PREVIOUS);
    store<i32>(record, select(newB, select(newC, newA, b === child), a === child), NEXT);
    store<i32>(record, entry >>> 2, FACE);
  }
  size = count;
  let squaredReach: f64 = 0;
  for (let record = recordOf(0), end = recordOf(count); record < end; record += TRIANGLE_BYTES) {
    inline.always(
      fitMatrix(record, positionOf(newNode), neighborOf(record, NEXT), neighborOf(record, PREVIOUS)),
    );
    store<f64>(record, normalZ, NORMAL + 16);
    store<f64>(record, normalY, NORMAL + 8);
    store<f64>(record, normalX, NORMAL);
    squaredReach = max(squaredReach, squaredLongerEdge);
  }
  reach = sqrt(squaredReach);
}

function withInverse(edge: v128): v128 {
  return f32x4.replace_lane(edge, 3, 1 / max(squaredLength(edge), f32.MIN_NORMAL_VALUE));
}

/** Only far samples need the edges, so `loadFan` leaves them out. */
export function fitEdges(): void {
  const apex = v128.load(positionOf(node));
  for (let record = recordOf(0); record < recordOf(size); record += TRIANGLE_BYTES) {
    const next = v128.load(neighborOf(record, NEXT));
    const previous = v128.load(neighborOf(record, PREVIOUS));
    v128.store(record, inline.always(withInverse(f32x4.sub(previous, next))), FAR_EDGE);
    v128.store(record, inline.always(withInverse(f32x4.sub(previous, apex))), PREVIOUS_SPOKE);
    v128.store(record, inline.always(withInverse(f32x4.sub(next, apex))), NEXT_SPOKE);
  }
}
