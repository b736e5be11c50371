// Measures a node's error, sphere and normal cone, for a mesh of one colour. Read refine/measure-nodes/ first: each
// part here does what its namesake does there, and the comments here only say how it differs.
//
// There are no objects. An array, a record or a vector is the byte at which it starts, and what a class would hold
// in its fields, a part holds in its globals. A field's offset is the last argument of a load or a store, and
// where fields are taken from the last to the first, that makes no difference to the result.
import { FACE_BYTES } from './measure-nodes-layout';
import { intAt } from './measure-nodes/arrays.as';
import { distanceToFan } from './measure-nodes/distance-to-fan.as';
import { kept, loadFan, merged, reach, size } from './measure-nodes/fan.as';
import {
  BATCH,
  children,
  cones,
  topology,
  detached,
  ERASES,
  errors,
  firstOnFace,
  faceRecords,
  hinges,
  leafCount,
  scratch,
  nodeAt,
  opposites,
  order,
  PINCHES,
  positions,
  spheres,
  touchedItems,
  touchedStarts,
} from './measure-nodes/inputs.as';
import { fitCone, fitSphere } from './measure-nodes/node-bounds.as';
import { errorOf, positionOf } from './measure-nodes/nodes.as';
import { distanceToSurface } from './measure-nodes/distance-to-surface.as';
import { attach, count, detach, farthestFrom } from './measure-nodes/samples.as';
import { walkEffort } from './measure-nodes/surface-walk.as';

export { addSamples } from './measure-nodes/samples.as';
export { addFaceRecords } from './measure-nodes/surface-walk.as';

function moveToHinge(hinge: i32): f64 {
  for (let place = 0; place < count; place++) attach(intAt(detached, place), hinge / 3);
  return sqrt(farthestFrom(positionOf(intAt(nodeAt, hinge))));
}

/** The contraction at a place in the order. A last batch reads zeros past the end, and gets the first. */
function indexAt(place: i32): i32 {
  return max(intAt(order, place) - leafCount, 0);
}

/** See refine/simplify/prefetch.ts. Each loop reads what the one before has told the whereabouts of. */
function prefetch(start: i32): void {
  let bits = 0;
  for (let place = start; place < start + BATCH; place++) {
    const index = indexAt(place);
    bits |= intAt(touchedStarts, index) | intAt(children, 2 * index);
    bits |= intAt(positions, 3 * (leafCount + index)) | load<u8>(topology + index);
  }
  for (let place = start; place < start + BATCH; place++) {
    const index = indexAt(place);
    for (let side = 0; side < 2; side++) {
      const child = intAt(children, 2 * index + side);
      bits |= intAt(touchedItems, intAt(touchedStarts, index + side));
      bits |= intAt(spheres, 4 * child) | intAt(cones, 4 * child) | intAt(errors, child);
    }
  }
  for (let place = start; place < start + BATCH; place++) {
    const index = indexAt(place);
    for (let at = intAt(touchedStarts, index), end = intAt(touchedStarts, index + 1); at < end; at++) {
      const face = intAt(touchedItems, at) >>> 2;
      bits |= load<i32>(faceRecords + FACE_BYTES * face) | intAt(opposites, 3 * face);
      bits |= intAt(nodeAt, 3 * face) | intAt(firstOnFace, face);
    }
  }
  // This keeps the compiler from dropping the reads.
  store<i32>(scratch, bits);
}

/** Measures the node at a place in the order, and returns about how many triangles it tested. */
export function measure(place: i32): f64 {
  if (place % BATCH === 0) prefetch(place);
  const node = intAt(order, place);
  const effortBefore = walkEffort;
  const change = i32(load<u8>(topology + node - leafCount));
  loadFan(node);
  let error = f64(max(load<f32>(errorOf(kept)), load<f32>(errorOf(merged))));
  if (change === PINCHES) error = max(error, reach);
  detach();
  if (size > 0) error = distanceToSurface(distanceToFan(error));
  else if (intAt(hinges, node - leafCount) >= 0)
    error = max(error, moveToHinge(intAt(hinges, node - leafCount)));
  if (change !== ERASES) store<f32>(errorOf(node), f32(error));
  fitSphere();
  fitCone();
  return f64(walkEffort - effortBefore + i64(count) * (size >> 1));
}
