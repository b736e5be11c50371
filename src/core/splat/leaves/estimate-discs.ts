import { perpendicular, vectorAt } from '../../geometry/vector.js';
import { COVARIANCE_NUMBERS, GIVEN_UP, NEIGHBORHOOD } from '../../kernels/neighbors-layout.js';
import { forEachIndex, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { Covariance } from '../build/covariance.js';
import type { KernelMemory } from '../build/kernel-memory.js';
import type { Partition } from '../build/partition.js';
import type { Discs, Surfels } from '../surfels.js';
import { hasNormal } from './cloud-surfels.js';
import { NeighborSearch, searchAll, squaredDistance } from './neighbors.js';
import { shrinkSparse } from './sparse-points.js';

/**
 * A splat reaches to its 8th neighbour. Among points scattered at random, about 8 splats then lie over any
 * spot, which leaves a few spots in a thousand bare.
 */
const REACHED_NEIGHBOR = 8;
/** A stray point is far from everything, so its splat is kept to this multiple of that neighbour's. */
const MAX_STRAY_RATIO = 2;
const POINTS_PER_STEP = 4096;
const step = stepsOf('normals', { search: 3, fit: 2 });

/** Gives each point of a cloud a radius, and a tangent plane if it has none, from its nearest neighbours. */
export function* estimateDiscs(
  partition: Partition,
  { normals: givenNormals, cloudSize }: Surfels,
  memory: KernelMemory,
): Work<Discs> {
  const { points, order } = partition;
  const { found, covariances } = yield* step('search', searchAll(partition, memory));
  const search = new NeighborSearch(partition);
  const covariance = new Covariance();
  const nearby = new Float32Array(3 * NEIGHBORHOOD);
  const normal = new Float64Array(3);
  /** For each point, the neighbour that its splat reaches to, and the distance to that. */
  const neighbors = new Uint32Array(order.length);
  const distances = new Float32Array(order.length);
  const variations = new Float32Array(order.length);
  const normals = givenNormals?.slice() ?? new Float32Array(points.length);

  /** For a point that the kernel gave up on. Measures its covariance, and returns the neighbour that its splat reaches to. */
  function searchPlainly(place: number): number {
    search.find(place);
    for (let at = 0; at < 3 * search.count; at++)
      nearby[at] = points[3 * search.found[Math.floor(at / 3)] + (at % 3)];
    covariance.measure(nearby, 0, search.count);
    return search.found[Math.min(REACHED_NEIGHBOR, search.count - 1)];
  }

  function fitNeighborhood(place: number): void {
    const isFound = found[NEIGHBORHOOD * place] !== GIVEN_UP;
    const reached = isFound ? found[NEIGHBORHOOD * place + REACHED_NEIGHBOR] : searchPlainly(place);
    const point = order[place];
    distances[point] = Math.sqrt(squaredDistance(points, place, reached));
    neighbors[point] = order[reached];
    if (givenNormals && hasNormal(givenNormals, point)) return;
    if (isFound) covariance.take(covariances, COVARIANCE_NUMBERS * place);
    variations[point] = covariance.surfaceVariation;
    // Points on a line fit any plane through it, and coincident points any plane at all.
    if (!covariance.leastAxis(normal)) {
      normal.set(covariance.greatestAxis(normal) ? perpendicular(vectorAt(normal, 0)) : [0, 0, 1]);
    }
    for (let axis = 0; axis < 3; axis++) normals[3 * point + axis] = normal[axis];
  }

  yield* step('fit', forEachIndex('fit', order.length, POINTS_PER_STEP, fitNeighborhood));
  memory.freeFrom(found);
  const radii = new Float32Array(order.length);
  for (let point = 0; point < radii.length; point++)
    radii[point] = Math.min(distances[point], MAX_STRAY_RATIO * distances[neighbors[point]]);
  if (cloudSize) shrinkSparse(radii, variations, cloudSize);
  return { radii, normals };
}
