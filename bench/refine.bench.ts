import jpegCodec from 'jpeg-js';
import { MeshoptSimplifier } from 'meshoptimizer';
import { BufferAttribute, BufferGeometry, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { sourceAt } from '../src/cli/files.js';
import { readMesh } from '../src/core/formats/read-mesh.js';
import { writeModelGlb } from '../src/core/formats/mesh/write/model-glb.js';
import { sourceOf } from '../src/core/formats/source.js';
import { projectPoint } from '../src/core/geometry/camera.js';
import { frameBox } from '../src/core/geometry/camera/framing.js';
import { triangleCount, type Mesh } from '../src/core/geometry/mesh.js';
import { orbit } from '../src/core/geometry/camera/orbit.js';
import { knotMesh } from '../src/core/geometry/shapes/knot.js';
import { cross, length, lerp, subtract, vectorAt } from '../src/core/geometry/vector.js';
import { seededRandom } from '../src/core/random.js';
import { buildVertexHierarchy } from '../src/core/refine/build-hierarchy.js';
import { ViewCriteria, type Goal } from '../src/core/refine/criteria.js';
import { Batches } from '../src/core/refine/draw/batches.js';
import { Refinement } from '../src/core/refine/refinement.js';
import { measurePaths, planPaths } from '../src/core/refine/explain/camera-paths.js';
import { CAMERA_PATHS, type Measurements } from '../src/core/refine/explain/measurements.js';
import { ActiveFront } from '../src/core/refine/front.js';
import type { VertexHierarchy } from '../src/core/refine/hierarchy.js';
import type { Sequence } from '../src/core/refine/simplify/sequence.js';
import { simplify } from '../src/core/refine/simplify.js';
import { finish } from '../src/core/work.js';
import { RefineService } from '../src/workers/refine-service.js';
import { COLORED_MODELS, paintedTexture } from '../test/support/colored-models.js';
import { bunnyPath, dragonPath, median, medianTimes, publish, record } from './harness.js';

type Surface = Pick<Mesh, 'triangles'> & { positions: Float32Array };

const SIZE = { width: 800, height: 800 };
const MODEL_WIDTH = 600;
const BUDGET = 5000;
/** A quarter of a second, at 60 frames a second. */
const GEOMORPH_PER_FRAME = 1 / 15;
const RMS_SAMPLES = 100_000;

/** The usual camera, moved along its line of sight until the model is 600 pixels wide. */
function wideView({ box, positions, leafCount }: VertexHierarchy): Goal['view'] {
  const view = { ...frameBox(box, SIZE), ...SIZE };
  for (let pass = 0; pass < 3; pass++) {
    let [left, right] = [Infinity, -Infinity];
    for (let leaf = 0; leaf < leafCount; leaf += 7) {
      const [x] = projectPoint(view, vectorAt(positions, leaf));
      [left, right] = [Math.min(left, x), Math.max(right, x)];
    }
    view.eye = lerp(view.target, view.eye, (right - left) / MODEL_WIDTH);
  }
  return view;
}

/** The goal at which the spinning front has about so many triangles. */
function goalWith(hierarchy: VertexHierarchy, triangles: number): Goal {
  const [front, view] = [new ActiveFront(hierarchy), wideView(hierarchy)];
  let pixelError = 1;
  for (let factor = 8; factor > 1.002; factor = Math.sqrt(factor)) {
    let mean = 0;
    for (let turn = 0; turn < 12; turn++) {
      front.adapt(
        new ViewCriteria(hierarchy, {
          view: { ...orbit(view, (turn * Math.PI) / 6, 0), ...SIZE },
          pixelError,
        }),
      );
      mean += front.triangleCount / 12;
    }
    pixelError *= mean > triangles ? factor : 1 / factor;
  }
  return { view, pixelError };
}

/** Each case's camera paths with their median times. The cases alternate. */
function flyAll(cases: [VertexHierarchy, Goal][]): Measurements[] {
  const runs = Array.from({ length: 5 }, () => cases.map((each) => finish(measurePaths(...each))));
  return runs[0].map((first, index) => {
    for (const path of CAMERA_PATHS) first[path].ms = median(runs.map((run) => run[index][path].ms));
    return first;
  });
}

/** The mesh after as many contractions as leave at most `target` faces. */
function coarsened(mesh: Mesh, sequence: Sequence, target: number): Surface {
  const hierarchy = finish(buildVertexHierarchy(mesh, sequence));
  const front = new ActiveFront(hierarchy);
  let first = hierarchy.nodeCount;
  while (front.triangleCount < target - 1) {
    first--;
    front.adapt({ shouldSplit: (node) => node >= first });
  }
  const own = front.faces.items.slice(0, front.faces.size).filter((face) => face < hierarchy.faceCount);
  return {
    positions: hierarchy.positions.map((value, at) => value + hierarchy.origin[at % 3]),
    triangles: Uint32Array.from(
      [...own].flatMap((face) => [...front.corners.subarray(3 * face, 3 * face + 3)]),
    ),
  };
}

/** The mean squared distance to `to` from points spread evenly over `from`. */
function meanSquaredDistance(from: Surface, to: Surface): number {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(to.positions, 3));
  const bvh = new MeshBVH(geometry.setIndex(new BufferAttribute(to.triangles.slice(), 1)));
  const cornersOf = (face: number) =>
    [0, 1, 2].map((side) => vectorAt(from.positions, from.triangles[3 * face + side]));
  const areas = Array.from({ length: from.triangles.length / 3 }, (_, face) => {
    const [a, b, c] = cornersOf(face);
    return length(cross(subtract(b, a), subtract(c, a)));
  });
  const spacing = areas.reduce((sum, area) => sum + area) / RMS_SAMPLES;
  const random = seededRandom(1);
  let [sum, count, passed] = [0, 0, 0];
  areas.forEach((area, face) => {
    for (passed += area; (count + 0.5) * spacing < passed; count++) {
      const [a, b, c] = cornersOf(face);
      const point = lerp(a, lerp(b, c, random()), Math.sqrt(random()));
      sum += bvh.closestPointToPoint(new Vector3(...point))!.distance ** 2;
    }
  });
  return sum / count;
}

const rmsDistance = (a: Surface, b: Surface): number =>
  Math.sqrt((meanSquaredDistance(a, b) + meanSquaredDistance(b, a)) / 2);

const { mesh: dragon } = await readMesh(await sourceAt(dragonPath));
const dragonSequence = finish(simplify(dragon));
const dragonHierarchy = finish(buildVertexHierarchy(dragon, dragonSequence));
new ActiveFront(dragonHierarchy).adapt({ shouldSplit: () => true });
record({
  name: 'Peak memory to read, simplify and fully refine the dragon',
  unit: 'MB',
  ours: process.resourceUsage().maxRSS / 1000,
  atMost: 1000,
});

if (bunnyPath) {
  const { mesh, contractions } = await readMesh(await sourceAt(bunnyPath));
  const bunny = finish(buildVertexHierarchy(mesh, contractions ?? finish(simplify(mesh))));
  const goal = { view: wideView(bunny), pixelError: 1 };
  const { triangles } = finish(measurePaths(bunny, goal)).spin;
  const [ofBunny, ofDragon] = flyAll([
    [bunny, goal],
    [dragonHierarchy, goalWith(dragonHierarchy, triangles)],
  ]);
  record({
    name: 'The bunny 600 px wide, at 1 px of error',
    unit: 'triangles',
    ours: Math.round(triangles),
    atMost: 16_000,
  });
  record({
    name: 'An update of the spinning bunny',
    unit: 'ms',
    ours: ofBunny.spin.ms,
    peer: { name: 'rebuild', value: ofBunny.rebuild.ms },
    atMost: 0.25,
  });
  record({
    name: 'An update of the spinning dragon, at an equal front',
    unit: 'ms',
    ours: ofDragon.spin.ms,
    peer: { name: 'bunny', value: ofBunny.spin.ms },
    atMost: 2.5,
  });
  publish(
    'The bunny: means per update',
    CAMERA_PATHS.map((path) => ({ path, ...ofBunny[path] })),
  );
  publish(
    'The dragon at an equal front',
    CAMERA_PATHS.map((path) => ({ path, ...ofDragon[path] })),
  );
} else {
  console.error(
    'No --bunny was given, so the rows that need it are left out and the dragon is flown instead.',
  );
  const [ofDragon] = flyAll([[dragonHierarchy, { view: wideView(dragonHierarchy), pixelError: 1 }]]);
  record({
    name: 'An update of the spinning dragon',
    unit: 'ms',
    ours: ofDragon.spin.ms,
    peer: { name: 'rebuild', value: ofDragon.rebuild.ms },
    atMost: 0.25,
  });
  publish(
    'The dragon: means per update',
    CAMERA_PATHS.map((path) => ({ path, ...ofDragon[path] })),
  );
}

const { spin, zoom } = planPaths(wideView(dragonHierarchy));
const budgeted = new Refinement(dragonHierarchy, new Batches(dragon));
const drawnCounts = [...spin[0].through, ...zoom[0].through].map((camera) => {
  finish(budgeted.move(Infinity, { view: { ...camera, ...SIZE }, triangleBudget: BUDGET }));
  return finish(budgeted.report({}, GEOMORPH_PER_FRAME)).triangles;
});
const budget = { unit: 'triangles', peer: { name: 'budget', value: BUDGET } };
record({
  name: 'The most drawn of the dragon under a budget',
  ...budget,
  ours: Math.max(...drawnCounts),
  atMost: 1.05,
});
record({
  name: 'The least drawn of the dragon under a budget',
  ...budget,
  ours: Math.min(...drawnCounts),
  atLeast: 0.9,
});

await MeshoptSimplifier.ready;
const original = { positions: Float32Array.from(dragon.positions), triangles: dragon.triangles };
const target = Math.floor(triangleCount(dragon) / 100);
const runPeer = (): Uint32Array =>
  MeshoptSimplifier.simplify(dragon.triangles, original.positions, 3, 3 * target, 1)[0];
const [peerTime, ourTime, buildTime] = await medianTimes(
  [runPeer, () => finish(simplify(dragon)), () => finish(buildVertexHierarchy(dragon, dragonSequence))],
  { runs: 3, warmUps: 0 },
);
record({
  name: "The dragon's simplification and vertex hierarchy",
  unit: 'ms',
  ours: ourTime + buildTime,
  peer: { name: 'meshoptimizer, to 1%', value: peerTime },
  atMost: 8,
});
record({
  name: 'Simplify the dragon to no faces',
  unit: 'ms',
  ours: ourTime,
  peer: { name: 'meshoptimizer, to 1%', value: peerTime },
  atMost: 7,
});
const peerSurface = { ...original, triangles: runPeer() };
const ourSurface = coarsened(dragon, dragonSequence, peerSurface.triangles.length / 3);
const millionths = 1e6 / length(subtract(dragonHierarchy.box.max, dragonHierarchy.box.min));
record({
  name: `RMS distance of the dragon at ${peerSurface.triangles.length / 3} faces`,
  unit: 'ppm of its diagonal',
  ours: millionths * rmsDistance(original, ourSurface),
  peer: { name: 'meshoptimizer', value: millionths * rmsDistance(original, peerSurface) },
  atMost: 1,
});

// As many faces and texels as a phone's scan of a room, in a picture whose sides are no powers of two.
const scan = COLORED_MODELS['textured ball'](48);
const random = seededRandom(2);
const photo = paintedTexture(4096, 1920, (u, v) => [255 * u, 255 * v, 100 + 30 * random()]);
const { data: jpeg } = jpegCodec.encode(photo.image, 90);
scan.materials[0].texture = { ...photo, encoded: { mimeType: 'image/jpeg', bytes: jpeg } };
const scanFile = { name: 'scan.glb', bytes: writeModelGlb(scan) };
const [scanTime] = await medianTimes(
  [async () => finish(new RefineService().preview(await readMesh(sourceOf(scanFile))))],
  { runs: 3, warmUps: 0 },
);
record({
  name: 'Read a textured phone scan and prepare its first picture',
  unit: 'ms',
  ours: scanTime,
  atMost: 2000,
});

// 18 × 75² and 18 × 237² faces, which is 9.99 times as many.
const [small, large] = [75, 237].map((segments) => finish(knotMesh(segments)));
const [smallTime, largeTime] = await medianTimes(
  [small, large].map((mesh) => () => finish(simplify(mesh))),
  { runs: 3 },
);
record({
  name: 'Simplify ten times the faces (1 M)',
  unit: 'ms',
  ours: largeTime,
  peer: { name: '0.1 M faces', value: smallTime },
  atMost: 15,
});
