import { isMainThread } from 'node:worker_threads';
import { BufferAttribute, BufferGeometry, DoubleSide, Ray } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { serveThread, threadsOf } from '../src/cli/threads.js';
import { ScratchRay } from '../src/core/geometry/bvh/scratch-ray.js';
import { pixelRay } from '../src/core/geometry/camera.js';
import type { Grid } from '../src/core/geometry/grid.js';
import { makePreset } from '../src/core/heightfield/generate/presets.js';
import { makeDrape } from '../src/core/heightfield/map/drape.js';
import { indexOverlay } from '../src/core/heightfield/map/overlay-index.js';
import type { PresetName } from '../src/core/heightfield/options.js';
import { prepareTerrain, terrainBounds } from '../src/core/heightfield/prepared-terrain.js';
import { Film } from '../src/core/heightfield/render/film.js';
import type { MapLayers } from '../src/core/heightfield/render/ground-color.js';
import { sunDirection } from '../src/core/heightfield/render/lighting.js';
import { PixelShader } from '../src/core/heightfield/render/pixel-shader.js';
import type { RenderSettings } from '../src/core/heightfield/render/render-settings.js';
import { openingCamera } from '../src/core/heightfield/view/opening-camera.js';
import { buildScene, prepareScene } from '../src/core/heightfield/scene/scene.js';
import { DEFAULT_SUN } from '../src/core/heightfield/scene/sun.js';
import type { TerrainTracer } from '../src/core/heightfield/terrain.js';
import { TraceService } from '../src/core/heightfield/service/trace-service.js';
import { TraceWorkers } from '../src/core/heightfield/service/trace-workers.js';
import { seededRandom } from '../src/core/random.js';
import { finish } from '../src/core/work.js';
import { commitName, importFromCommit } from './earlier-commit.js';
import { medianTimes, publish, record, retainedBytes } from './harness.js';

const size = { width: 512, height: 512 };
const sun = sunDirection(DEFAULT_SUN);
const options = {
  ...size,
  up: [0, 0, 1],
  traversal: 'mipmap',
  sun: DEFAULT_SUN,
  exaggeration: 1,
  pixelError: 1,
};

const gridOf = (name: PresetName, resolution?: number): Grid =>
  (finish(makePreset(name, { resolution })).terrain as { grid: Grid }).grid;

/** The eye's rays for a bare grid, worked out beforehand for both tracers. */
function raysAt(grid: Grid) {
  const bounds = terrainBounds(finish(prepareTerrain({ grid })));
  const view = {
    ...options,
    ...openingCamera(bounds, finish(buildScene()), size, { exaggeration: 1 }),
  } as RenderSettings;
  const directions = new Float64Array(3 * size.width * size.height);
  for (let pixel = 0; 3 * pixel < directions.length; pixel++) {
    const [column, row] = [Math.floor(pixel / size.height), pixel % size.height];
    directions.set(pixelRay(view, column + 0.5, row + 0.5).direction, 3 * pixel);
  }
  return { eye: view.eye, directions, rayOffset: 1e-5 * bounds.box.max[0] };
}

type Rays = ReturnType<typeof raysAt>;

// These outlive the collections between runs, after which V8 would otherwise compile both tracers again.
const ourRays = [new ScratchRay(), new ScratchRay()];
const peerRays = [new Ray(), new Ray()];

/** A ray from the eye through each pixel, and one to the sun from each hit. */
function ourFrame(tracer: TerrainTracer, { eye, directions, rayOffset }: Rays) {
  const [ray, shadow] = ourRays;
  [ray.originX, ray.originY, ray.originZ] = eye;
  [shadow.directionX, shadow.directionY, shadow.directionZ] = sun;
  const counts = { hits: 0, shadowed: 0 };
  for (let at = 0; at < directions.length; at += 3) {
    ray.directionX = directions[at];
    ray.directionY = directions[at + 1];
    ray.directionZ = directions[at + 2];
    ray.far = shadow.far = Infinity;
    if (!tracer.trace(ray)) continue;
    counts.hits++;
    shadow.originX = ray.originX + ray.directionX * ray.far;
    shadow.originY = ray.originY + ray.directionY * ray.far;
    shadow.originZ = ray.originZ + ray.directionZ * ray.far + rayOffset;
    if (tracer.occludes(shadow)) counts.shadowed++;
  }
  return counts;
}

function peerFrame(bvh: MeshBVH, { eye, directions, rayOffset }: Rays) {
  const [ray, shadow] = peerRays;
  ray.origin.fromArray(eye);
  shadow.direction.fromArray(sun);
  const counts = { hits: 0, shadowed: 0 };
  for (let at = 0; at < directions.length; at += 3) {
    ray.direction.fromArray(directions, at);
    const hit = bvh.raycastFirst(ray, DoubleSide);
    if (!hit) continue;
    counts.hits++;
    shadow.origin.copy(hit.point).z += rayOffset;
    if (bvh.raycastFirst(shadow, DoubleSide)) counts.shadowed++;
  }
  return counts;
}

/** Two triangles a cell, made outside the timing. The peer reorders its index, so each build gets a copy. */
function peerBuilder({ columns, rows, heights, cellSize }: Grid): () => MeshBVH {
  const positions = new Float32Array(3 * heights.length);
  const index = new Uint32Array(6 * (columns - 1) * (rows - 1));
  for (let at = 0, corner = 0; at < heights.length; at++) {
    const [column, row] = [at % columns, Math.floor(at / columns)];
    positions.set(
      [(column - (columns - 1) / 2) * cellSize[0], ((rows - 1) / 2 - row) * cellSize[1], heights[at]],
      3 * at,
    );
    if (column === columns - 1 || row === rows - 1) continue;
    index.set([at, at + columns, at + 1, at + 1, at + columns, at + columns + 1], corner);
    corner += 6;
  }
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  return () => new MeshBVH(geometry.setIndex(new BufferAttribute(index.slice(), 1)));
}

const tracerOf = (grid: Grid, traversal: 'mipmap' | 'dda' = 'mipmap'): TerrainTracer =>
  finish(prepareTerrain({ grid })).tracer(traversal, 0);

async function againstPeer(name: string, grid: Grid): Promise<void> {
  const [rays, tracer, bvh] = [raysAt(grid), tracerOf(grid), peerBuilder(grid)()];
  const [ours, theirs] = [ourFrame(tracer, rays), peerFrame(bvh, rays)];
  // Triangles are not quite the patches, but a fast frame of the wrong picture would prove nothing.
  if (Math.abs(ours.hits - theirs.hits) + Math.abs(ours.shadowed - theirs.shadowed) > 0.01 * ours.hits) {
    throw new Error(`The tracers disagree on ${name}: ${JSON.stringify({ ours, theirs })}`);
  }
  const [ourTime, peerTime] = await medianTimes([() => ourFrame(tracer, rays), () => peerFrame(bvh, rays)], {
    warmUps: 0,
  });
  const rate = ({ hits }: typeof ours, time: number): number =>
    (size.width * size.height + hits) / time / 1000;
  const peer = { name: 'three-mesh-bvh', value: rate(theirs, peerTime) };
  record({ name: `Trace ${name}`, unit: 'M rays a second', ours: rate(ours, ourTime), peer, atLeast: 11 });
}

async function bareGrids(): Promise<void> {
  const [mount, medium] = [gridOf('mount'), gridOf('fractal', 1025)];
  await againstPeer("mount's grid", mount);
  await againstPeer('a 1025² fractal', medium);

  const [ours, value] = await medianTimes(
    [() => finish(prepareTerrain({ grid: medium })), peerBuilder(medium)],
    { runs: 3 },
  );
  record({
    name: 'Build for 1025²',
    unit: 'ms',
    ours,
    peer: { name: 'three-mesh-bvh', value },
    speedup: true,
    atLeast: 50,
  });

  const large = gridOf('fractal', 4097);
  const { bytes, result } = await retainedBytes(() =>
    finish(prepareTerrain(structuredClone({ grid: large }))),
  );
  // Node does not count a kernel's memory among its array buffers.
  const kernelBytes = (result.terrain as { grid: Grid }).grid.heights.buffer.byteLength;
  record({
    name: 'Memory of a worker with 4097²',
    unit: 'bytes a sample',
    ours: (bytes + kernelBytes) / large.heights.length,
    atMost: 4.5,
  });

  const frames = [mount, medium, large].flatMap((grid) => {
    const rays = raysAt(grid);
    return [tracerOf(grid), tracerOf(grid, 'dda')].map((tracer) => () => {
      tracer.steps = 0;
      const { hits } = ourFrame(tracer, rays);
      return tracer.steps / (size.width * size.height + hits);
    });
  });
  const steps = frames.map((frame) => frame());
  const times = await medianTimes(frames, { warmUps: 0 });
  record({
    name: 'A frame of 4097²',
    unit: 'ms',
    ours: times[4],
    peer: { name: '1025²', value: times[2] },
    atMost: 2.5,
  });
  publish(
    'Traversals of a bare grid, 512² pixels',
    ['mount, 201²', 'fractal, 1025²', 'fractal, 4097²'].map((name, index) => ({
      Grid: name,
      'Mipmap, ms': times[2 * index],
      'DDA, ms': times[2 * index + 1],
      'Mipmap, steps a ray': steps[2 * index],
      'DDA, steps a ray': steps[2 * index + 1],
    })),
  );
}

function setUp(name: PresetName) {
  const preset = finish(makePreset(name));
  const [terrain, scene] = [finish(prepareTerrain(preset.terrain)), finish(buildScene(preset.scene))];
  const camera = openingCamera(terrainBounds(terrain), scene, size, { exaggeration: 1 });
  return { preset, terrain, scene, settings: { ...options, ...camera } as RenderSettings };
}

/** One pass of a whole picture, in this thread. The shader is kept between frames, as 0.1.0 keeps its own. */
function frameOf({ terrain, scene, settings }: ReturnType<typeof setUp>, layers?: MapLayers): () => Film {
  const shader = new PixelShader(terrain, prepareScene(scene), settings, layers);
  return () => {
    const film = new Film(size);
    for (const request of film.missing(1)) film.add(request, finish(shader.renderStrip(request)));
    return film;
  };
}

/** The same picture by release 0.1.0, whose names these are. */
async function earlierFrameOf({ preset, settings }: ReturnType<typeof setUp>): Promise<() => Film> {
  const earlier = await importFromCommit(
    ...['studio', 'scene', 'film'].map((file) => `src/core/heightfield/${file}.ts`),
  );
  const studio = new earlier.Studio();
  finish(studio.setTerrain(preset.terrain));
  studio.setScene(finish(earlier.buildScene(preset.scene)));
  return () => {
    const film = new earlier.Film(size);
    for (const request of film.missing(1)) film.add(request, finish(studio.paint(settings, request)));
    return film;
  };
}

async function shadedFrames(): Promise<void> {
  for (const [name, atLeast] of [['mount', 1.5], ['forest', 1.5], ['qaeb']] as [PresetName, number?][]) {
    const picture = setUp(name);
    const frames = [frameOf(picture), await earlierFrameOf(picture)];
    const [hits, earlierHits] = frames.map((frame) => frame().counts.hits);
    if (Math.abs(hits - earlierHits) > 1e-4 * hits)
      throw new Error(`${name} has ${hits} hits, and had ${earlierHits}.`);
    const [ours, value] = await medianTimes(frames);
    record({
      name: `A shaded frame of ${name}, one thread`,
      unit: 'ms',
      ours,
      peer: { name: commitName, value },
      speedup: true,
      atLeast,
    });
  }
}

/** A walk of 50,000 steps of 2 m on the 10 km of `fractal`, as a receiver logs it in 14 hours. */
function walk(): Float64Array {
  const random = seededRandom(1);
  const shares = new Float64Array(100_000).fill(0.5);
  for (let at = 2, heading = 0; at < shares.length; at += 2) {
    const [x, y] = [shares[at - 2], shares[at - 1]];
    // It turns back near the edge.
    heading =
      Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) > 0.45
        ? Math.atan2(0.5 - y, 0.5 - x)
        : heading + 0.3 * (random() - 0.5);
    shares.set([x + 2e-4 * Math.cos(heading), y + 2e-4 * Math.sin(heading)], at);
  }
  return shares;
}

async function layers(): Promise<void> {
  const picture = setUp('fractal');
  const random = seededRandom(2);
  const data = new Uint32Array(4096 ** 2).map(() => 0xff000000 + 0xffffff * random());
  const drape = makeDrape({ width: 4096, height: 4096, data }, { left: 0, top: 0, right: 1, bottom: 1 });
  const overlay = indexOverlay(
    { lines: { vertices: walk(), ends: Uint32Array.of(50_000) }, points: [] },
    picture.terrain.ground.box,
  );
  const [ours, value] = await medianTimes([frameOf(picture, { drape, overlay }), frameOf(picture)], {
    runs: 9,
    warmUps: 2,
  });
  record({
    name: 'A frame of fractal with a 4096² drape and a track of 50,000 points',
    unit: 'ms',
    ours,
    peer: { name: 'bare', value },
    atMost: 1.3,
  });
}

const withThreads = threadsOf('bench', () => new TraceService());

async function threads(): Promise<void> {
  const { preset, scene, settings } = setUp('fractal');
  // Both sides run on the same fresh threads. A tracer in this one would also have to add up the film, and would run
  // code that the rows above have compiled for every kind of terrain and layer.
  const [value, ours] = await withThreads(2, (pool) => {
    const workers = new TraceWorkers(pool);
    const { signal } = new AbortController();
    const [terrains, scenes] = [
      workers.holdTerrain(signal, preset.terrain),
      workers.holdScene(signal, scene),
    ];
    const renderOn = (count: number) => () =>
      workers.render({ terrain: terrains.slice(0, count), scene: scenes, settings }, new Film(size), 4, {
        isUrgent: true,
      });
    return medianTimes([renderOn(1), renderOn(2)], { warmUps: 2 });
  });
  record({
    name: 'Four samples of fractal, two workers',
    unit: 'ms',
    ours,
    peer: { name: 'one', value },
    speedup: true,
    atLeast: 1.7,
  });
}

if (isMainThread) {
  await bareGrids();
  await shadedFrames();
  await layers();
  await threads();
} else {
  serveThread();
}
