import { progressOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { bisect, createBisector, type BisectionRule, type Bisector } from './bisector.js';

/** Points that are split in one step of work: a few milliseconds' worth. */
const POINTS_PER_STEP = 100_000;

/** A binary tree over a point set, down to one point a leaf. Node 0 is the root. */
export interface Partition {
  /** Packed xyz in leaf order, and the index that each had in the input. A point's index in leaf order is its place. */
  points: Float32Array;
  order: Uint32Array;
  /** Each node holds the points from its start up to its end. */
  starts: Uint32Array;
  ends: Uint32Array;
  /** A parent's first child; the second follows it. */
  links: Uint32Array;
  /** For each pair of siblings, the plane between them: unit normal xyz and offset. See `planeIndex`. */
  planes: Float32Array;
  nodeCount: number;
  depth: number;
}

/** Where in `planes` the plane lies whose low side is node `firstChild`. Pairs start at nodes 1, 3, 5… */
export const planeIndex = (firstChild: number): number => 2 * (firstChild - 1);

/** Recursive bisection of at least one point. */
export function* partitionPoints(positions: Float32Array, rule: BisectionRule): Work<Partition> {
  const count = positions.length / 3;
  const bisector = createBisector(positions, rule);
  const partition: Partition = {
    points: bisector.points,
    order: bisector.order,
    starts: new Uint32Array(2 * count - 1),
    ends: new Uint32Array(2 * count - 1),
    links: new Uint32Array(2 * count - 1),
    planes: new Float32Array(4 * (count - 1)),
    nodeCount: 1,
    depth: 0,
  };
  partition.ends[0] = count;
  const pending = count > 1 ? [0, 0] : [];
  while (pending.length > 0) {
    splitSome(partition, bisector, pending);
    yield progressOf('partition', partition.nodeCount, partition.links.length);
  }
  return partition;
}

/** `pending` is a stack of pairs of node and level that are still to be split. */
function splitSome(partition: Partition, bisector: Bisector, pending: number[]): void {
  const { starts, ends } = partition;
  for (let handled = 0; handled < POINTS_PER_STEP && pending.length > 0;) {
    const node = pending[pending.length - 2];
    handled += ends[node] - starts[node];
    addChildren(partition, bisector.plane, pending, bisect(bisector, starts[node], ends[node]));
  }
}

/** Records the split of the last pending node, whose children take its place. */
function addChildren(partition: Partition, plane: Float64Array, pending: number[], middle: number): void {
  const { starts, ends, links, planes } = partition;
  const level = pending.pop()! + 1;
  const node = pending.pop()!;
  const start = starts[node];
  const end = ends[node];
  const child = (links[node] = partition.nodeCount);
  partition.nodeCount += 2;
  starts[child] = start;
  ends[child] = starts[child + 1] = middle;
  ends[child + 1] = end;
  for (let part = 0; part < 4; part++) planes[planeIndex(child) + part] = plane[part];
  if (end - middle > 1) pending.push(child + 1, level);
  if (middle - start > 1) pending.push(child, level);
  if (level > partition.depth) partition.depth = level;
}
