/** The second pass of building a hierarchy, which gives each node its error, its bounding sphere and its normal cone. */
import type { Mesh } from '../geometry/mesh.js';
import { progressOf, stepsOf } from '../slices.js';
import type { Work } from '../work.js';
import type { Bounds, Unmeasured } from './hierarchy.js';
import type { TopologyChanges } from './hierarchy/face-history.js';
import { localOrder } from './measure-nodes/local-order.js';
import { kernelMeasurer } from './measure-nodes/measuring-kernel.js';
import { leafBounds } from './measure-nodes/node-bounds.js';
import { plainMeasurer, type NodeMeasurer } from './measure-nodes/node-measurer.js';
import type { StitchedMesh } from './hierarchy/stitches.js';

const PHASE = 'measure';
const step = stepsOf(PHASE, { leaves: 1, order: 1, samples: 1, nodes: 21 });

/** Work is counted in tests of a point against a triangle, since a node near a root takes far more than one near a leaf. */
const TESTS_PER_STEP = 100_000;
/**
 * Balanced trees take some hundreds of triangle tests a vertex, but chains take time quadratic in their length.
 * Past the sum of these two allowances, the remaining contractions are not measured and stay split.
 */
const TESTS_PER_VERTEX = 5000;
const TESTS_FOR_ANY_MESH = 2e8;

function* measureEach(count: number, measurer: NodeMeasurer, mostTests: number): Work<void> {
  for (let at = 0, tests = 0; at < count && tests < mostTests;) {
    const stepEnd = tests + TESTS_PER_STEP;
    while (at < count && tests < stepEnd) tests += 1 + measurer.measure(at++);
    yield progressOf(PHASE, at, count);
  }
  measurer.finish?.();
}

export function* measureNodes(
  hierarchy: Unmeasured,
  mesh: Mesh,
  stitched: StitchedMesh,
  topology: TopologyChanges,
  useKernel: boolean,
): Work<Bounds> {
  const { leafCount, positions, colorWedges } = hierarchy;
  const bounds = yield* step('leaves', leafBounds(positions, stitched));
  const order = yield* step('order', localOrder(hierarchy, leafCount + topology.usableCount));
  const inputs = [hierarchy, stitched, topology, bounds, order] as const;
  // The kernel knows nothing of colours, and declines a mesh that is too large for it.
  const kernel = useKernel && !colorWedges ? yield* step('samples', kernelMeasurer(...inputs)) : undefined;
  const measurer = kernel ?? (yield* step('samples', plainMeasurer(...inputs, mesh)));
  const mostTests = TESTS_FOR_ANY_MESH + TESTS_PER_VERTEX * leafCount;
  yield* step('nodes', measureEach(order.length, measurer, mostTests));
  return bounds;
}
