// Rays, and the lighting of large rooms. CGFIGS_ROOM names a room's file; without it, the living room stands in.
import { basename } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { BufferAttribute, BufferGeometry, DoubleSide, Ray } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { sourceAt } from '../src/cli/files.js';
import { serveThread, threadsOf } from '../src/cli/threads.js';
import { readMesh } from '../src/core/formats/read-mesh.js';
import { boxCenter } from '../src/core/geometry/bounds.js';
import { RayCaster } from '../src/core/geometry/bvh/ray-caster.js';
import { buildTriangleBvh } from '../src/core/geometry/bvh/triangle-bvh.js';
import { normalize } from '../src/core/geometry/vector.js';
import { readRoom } from '../src/core/radiosity/files/read-room.js';
import { SceneVariants, type PreparedScene } from '../src/core/radiosity/prepare.js';
import { livingRoom } from '../src/core/radiosity/scene/living-room.js';
import { sceneBox, type Scene } from '../src/core/radiosity/scene/scene.js';
import { litTriangles } from '../src/core/radiosity/scene/triangles.js';
import { holdSolver, RadiosityService, startWithPreview } from '../src/core/radiosity/service.js';
import { createSolver, solveRadiosity } from '../src/core/radiosity/solve.js';
import { surveyScene } from '../src/core/radiosity/survey/survey.js';
import { seededRandom } from '../src/core/random.js';
import { finish } from '../src/core/work.js';
import { divided, triangulated } from '../test/support/radiosity/hard-scenes.js';
import { commitName, importFromCommit } from './earlier-commit.js';
import { dragonPath, medianTimes, record } from './harness.js';

const withThreads = threadsOf('radiosity', () => new RadiosityService(createSolver));

const peerOf = (positions: Float32Array, triangles: Uint32Array): MeshBVH =>
  new MeshBVH(
    new BufferGeometry()
      .setAttribute('position', new BufferAttribute(positions, 3))
      .setIndex(new BufferAttribute(triangles.slice(), 1)),
  );

/** As a figure does it: a preview, and then the whole. With no workers it runs in this thread, whose memory is measured. */
const light = (
  { scene, materials, lights }: PreparedScene,
  workerCount: number,
): Promise<{ first: number; done: number; bits: Buffer }> =>
  withThreads(workerCount > 0 ? 2 : 1, async (pool) => {
    const workers = pool.several(Math.max(1, workerCount));
    globalThis.gc!();
    const [start, { signal }] = [performance.now(), new AbortController()];
    const solver = holdSolver(workers, signal, { scene, options: {} });
    const run = solver.hold(signal, 'start', { materials, lights });
    let first = NaN;
    const show = (): number => (first = performance.now() - start);
    await startWithPreview(
      { workers, solver, run },
      { scene, options: {}, materials, lights },
      { signal, show },
    );
    await run.run({}, 'runUntil', Infinity);
    await run.run({}, 'drawing');
    const { lighting } = await run.run({}, 'snapshot');
    return { first, done: performance.now() - start, bits: Buffer.from(lighting.vertices.buffer) };
  });

/** From random places in the room's box, in random directions. */
async function measureRays(scene: Scene, name: string): Promise<void> {
  const box = sceneBox(scene);
  const center = boxCenter(box);
  const positions = Float32Array.from(scene.positions, (value, at) => value - center[at % 3]);
  const { vertices } = litTriangles(scene);
  const [caster, peer] = [
    new RayCaster(finish(buildTriangleBvh(positions, vertices))),
    peerOf(positions, vertices),
  ];
  const [count, random, ray] = [200_000, seededRandom(1), new Ray()];
  const rays = Float32Array.from(
    Array.from({ length: count }, () => [
      ...box.max.map((high, axis) => (high - box.min[axis]) * (random() - 0.5)),
      ...normalize([random() - 0.5, random() - 0.5, random() - 0.5]),
    ]).flat(),
  );
  const hits = [0, 0];
  const [ours, theirs] = await medianTimes(
    [
      () => {
        for (let at = 0; at < rays.length; at += 6)
          if (
            caster.nearest(rays[at], rays[at + 1], rays[at + 2], rays[at + 3], rays[at + 4], rays[at + 5]) >=
            0
          )
            hits[0]++;
      },
      () => {
        for (let at = 0; at < rays.length; at += 6) {
          ray.origin.fromArray(rays, at);
          ray.direction.fromArray(rays, at + 3);
          if (peer.raycastFirst(ray, DoubleSide)) hits[1]++;
        }
      },
    ],
    { runs: 3 },
  );
  if (Math.abs(hits[0] / hits[1] - 1) > 1e-3)
    throw new Error(`The tracers disagree: ${hits.join(' and ')} hits.`);
  const perSecond = (ms: number): number => count / ms / 1000;
  record({
    name: `Incoherent rays in ${name}`,
    unit: 'M rays a second',
    ours: perSecond(ours),
    peer: { name: 'three-mesh-bvh', value: perSecond(theirs) },
    atLeast: 10,
  });
}

async function measure(): Promise<void> {
  const path = process.env.CGFIGS_ROOM;
  const name = path ? basename(path) : 'the living room of 100,000 triangles';
  const file = path ? await readRoom(await sourceAt(path)) : { scene: livingRoom(18), settings: {} };
  const room = new SceneVariants(file, finish(surveyScene(file.scene, 'y'))).prepare({});
  const one = await light(room, 0);
  // The peak of the process only rises, so this comes before the other workers and the peers.
  const large = await light({ ...room, scene: divided(room.scene, 500_000) }, 0);
  record({
    name: 'Peak memory for 500,000 triangles',
    unit: 'MB',
    ours: process.resourceUsage().maxRSS / 1e3,
    atMost: 800,
  });
  record({
    name: `Light ${name}, divided into 500,000`,
    unit: 'ms',
    ours: large.done,
    peer: { name: 'undivided', value: one.done },
    atMost: 1.5,
  });
  const [single, two] = [await light(room, 1), await light(room, 2)];
  if (!two.bits.equals(one.bits)) throw new Error('Two workers gave another result than one.');
  record({
    name: `Light ${name} with two workers`,
    unit: 'ms',
    ours: two.done,
    peer: { name: 'one', value: single.done },
    speedup: true,
    atLeast: 1.4,
  });

  const { mesh: dragon } = await readMesh(await sourceAt(dragonPath));
  const dragonPositions = Float32Array.from(dragon.positions);
  const [value] = await medianTimes([() => peerOf(dragonPositions, dragon.triangles)]);
  const peer = { name: "three-mesh-bvh's dragon", value };
  record({ name: `First picture of ${name}`, unit: 'ms', ours: one.first, peer, atMost: 8 });
  record({ name: `Light ${name}`, unit: 'ms', ours: one.done, peer, atMost: 32 });
  await measureRays(room.scene, name);

  const earlier = await importFromCommit<{ solveRadiosity: typeof solveRadiosity }>('src/core/index.ts');
  const living = triangulated(livingRoom(5.55));
  const tasks = [solveRadiosity, earlier.solveRadiosity].map((solve) => () => finish(solve(living)));
  const [ours, theirs] = await medianTimes(tasks, { runs: 1, warmUps: 0 });
  record({
    name: 'Light the living room of 10,000 triangles',
    unit: 'ms',
    ours,
    peer: { name: commitName, value: theirs },
    speedup: true,
    atLeast: 8,
  });
}

if (isMainThread) await measure();
else serveThread();
