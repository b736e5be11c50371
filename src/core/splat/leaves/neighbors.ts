import wasm from '#kernels/neighbors';
import { COVARIANCE_NUMBERS, MAX_SCANNED, NEIGHBORHOOD } from '../../kernels/neighbors-layout.js';
import { progressOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { KernelMemory } from '../build/kernel-memory.js';
import { planeIndex, type Partition } from '../build/partition.js';

const POINTS_PER_STEP = 1 << 13;

/**
 * Finds a point's nearest neighbours by using a partition as a k-d tree. Repeats of a point count once, since they
 * would fill its neighbourhood and shrink its splat to nothing.
 */
export class NeighborSearch {
  /** After `find`: places in the partition's leaf order, nearest first, the point itself included. */
  readonly found = new Uint32Array(NEIGHBORHOOD);
  /** Fewer than `NEIGHBORHOOD` only if the cloud has no more. */
  count = 0;

  readonly #partition: Partition;
  readonly #squaredDistances = new Float64Array(NEIGHBORHOOD);
  #place = 0;

  constructor(partition: Partition) {
    this.#partition = partition;
  }

  find(place: number): void {
    // Repeats lie together in leaf order, and a depth camera can write a million of them.
    if (this.count > 0 && squaredDistance(this.#partition.points, place, this.#place) === 0) return;
    this.#place = place;
    this.count = 0;
    this.#visit(0);
  }

  #visit(node: number): void {
    const { points, starts, ends, links, planes } = this.#partition;
    if (ends[node] - starts[node] <= MAX_SCANNED) {
      for (let place = starts[node]; place < ends[node]; place++) this.#offer(place);
      return;
    }
    const at = planeIndex(links[node]);
    let height = -planes[at + 3];
    for (let axis = 0; axis < 3; axis++) height += planes[at + axis] * points[3 * this.#place + axis];
    const nearSide = height < 0 ? 0 : 1;
    this.#visit(links[node] + nearSide);
    if (this.count < NEIGHBORHOOD || height * height < this.#squaredDistances[NEIGHBORHOOD - 1])
      this.#visit(links[node] + 1 - nearSide);
  }

  /** One round of insertion sort. */
  #offer(place: number): void {
    const { found, count } = this;
    const { points } = this.#partition;
    const distances = this.#squaredDistances;
    const squared = squaredDistance(points, place, this.#place);
    if (count === NEIGHBORHOOD && squared >= distances[count - 1]) return;
    let rank = count;
    while (rank > 0 && distances[rank - 1] > squared) rank--;
    for (let tied = rank - 1; tied >= 0 && distances[tied] === squared; tied--)
      if (squaredDistance(points, place, found[tied]) === 0) return;
    for (let moved = count === NEIGHBORHOOD ? count - 1 : this.count++; moved > rank; moved--) {
      distances[moved] = distances[moved - 1];
      found[moved] = found[moved - 1];
    }
    distances[rank] = squared;
    found[rank] = place;
  }
}

export function squaredDistance(points: Float32Array, a: number, b: number): number {
  const x = points[3 * a] - points[3 * b];
  const y = points[3 * a + 1] - points[3 * b + 1];
  const z = points[3 * a + 2] - points[3 * b + 2];
  return x * x + y * y + z * z;
}

interface Kernel {
  begin(...addresses: number[]): void;
  searchUnder(node: number): void;
}

/**
 * `found` for every place, and the covariance of those points, by the SIMD kernel. Where a place's list starts with
 * `GIVEN_UP`, ask `NeighborSearch`.
 */
export function* searchAll(
  partition: Partition,
  memory: KernelMemory,
): Work<{ found: Uint32Array; covariances: Float32Array }> {
  const { points, order, starts, ends, links, planes } = partition;
  const kernel = memory.kernel<Kernel>(wasm);
  const found = memory.allocate(Uint32Array, NEIGHBORHOOD * order.length);
  const covariances = memory.allocate(Float32Array, COVARIANCE_NUMBERS * order.length);
  kernel.begin(
    ...[points, starts, ends, links, planes, found, covariances].map((values) => memory.addressOf(values)),
  );
  for (const pending = [0]; pending.length > 0;) {
    const node = pending.pop()!;
    if (ends[node] - starts[node] > POINTS_PER_STEP) pending.push(links[node] + 1, links[node]);
    else {
      kernel.searchUnder(node);
      yield progressOf('search', ends[node], order.length);
    }
  }
  return { found, covariances };
}
