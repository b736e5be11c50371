import { BufferAttribute, BufferGeometry } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { sourceAt } from '../src/cli/files.js';
import { readMesh } from '../src/core/formats/read-mesh.js';
import { vertexCount } from '../src/core/geometry/mesh.js';
import { knotMesh } from '../src/core/geometry/shapes/knot.js';
import { exportQs } from '../src/core/splat/export-qs.js';
import { buildHierarchy } from '../src/core/splat/hierarchy.js';
import { finish } from '../src/core/work.js';
import { commitName, commitProgram } from './earlier-commit.js';
import { buildCommand, runSplat, withSite } from './splat-command.js';
import { dragonPath, median, medianTimes, record, retainedBytes } from './harness.js';

const { mesh: dragon } = await readMesh(await sourceAt(dragonPath));
const points = vertexCount(dragon);
const partitions = ['axis', 'oriented'] as const;

// The peer reorders its index, so each run gets a copy. Its positions are converted outside the timing.
const peerPositions = new BufferAttribute(Float32Array.from(dragon.positions), 3);
function buildPeer(): MeshBVH {
  const geometry = new BufferGeometry().setAttribute('position', peerPositions);
  return new MeshBVH(geometry.setIndex(new BufferAttribute(dragon.triangles.slice(), 1)));
}

const [peerTime, ...ourTimes] = await medianTimes([
  buildPeer,
  ...partitions.map((partition) => () => finish(buildHierarchy(dragon, { partition }))),
]);
partitions.forEach((partition, index) =>
  record({
    name: `Build the dragon's hierarchy, ${partition}`,
    unit: 'ms',
    ours: ourTimes[index],
    peer: { name: 'three-mesh-bvh', value: peerTime },
    atMost: 1,
  }),
);

const command = await buildCommand();
record({
  name: "Build the dragon's hierarchy in a fresh process",
  unit: 'ms',
  ours: median([1, 2, 3].map(() => runSplat(command, dragonPath).ms.build)),
  peer: { name: 'three-mesh-bvh, warm', value: peerTime },
  atMost: 0.7,
});

const { bytes, result: hierarchy } = await retainedBytes(() => finish(buildHierarchy(dragon)));
record({
  name: "Memory held by the dragon's hierarchy",
  unit: 'bytes a point',
  ours: bytes / points,
  atMost: 100,
});
record({
  name: 'The dragon as .qs',
  unit: 'bytes a point',
  ours: finish(exportQs(hierarchy)).length / points,
  atMost: 7,
});

// The counts of points are 9 × 120² and 9 × 380², which is 10.03 times as many.
const [small, large] = [120, 380].map((segments) => finish(knotMesh(segments)));
const [smallTime, largeTime] = await medianTimes(
  [small, large].map((mesh) => () => finish(buildHierarchy(mesh))),
  { runs: 3 },
);
record({
  name: 'Build for ten times the points (1.3 M)',
  unit: 'ms',
  ours: largeTime,
  peer: { name: '0.13 M points', value: smallTime },
  atMost: 15,
});

const CLOUD_POINTS = 4e6;
await withSite(CLOUD_POINTS, async (cloud, output) => {
  const [ours, theirs] = [command, await commitProgram('src/cli/main.ts')].map((program) =>
    runSplat(program, cloud, '-o', output),
  );
  record({
    name: 'A cloud of 4 M points without normals, to .qs',
    unit: 'ms',
    ours: ours.totalMs,
    peer: { name: commitName, value: theirs.totalMs },
    speedup: true,
    atLeast: 3,
  });
  record({
    name: 'Peak memory for that',
    unit: 'bytes a point',
    ours: ours.peakBytes / CLOUD_POINTS,
    atMost: 150,
  });
});
