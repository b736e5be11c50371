// Each checker on an input of an assignment's size, from the bytes of the files to the verdict.
import { readMesh } from '../src/core/formats/read-mesh.js';
import { sourceOf } from '../src/core/formats/source.js';
import { pixelRay } from '../src/core/geometry/camera.js';
import { frameBox } from '../src/core/geometry/camera/framing.js';
import { PRIMITIVES, torus } from '../src/core/geometry/shapes/primitives.js';
import { dot, normalize } from '../src/core/geometry/vector.js';
import { writeObj } from '../src/core/formats/mesh/write/mesh-writers.js';
import { makePreset } from '../src/core/heightfield/generate/presets.js';
import * as heightfield from '../src/core/heightfield/index.js';
import { sunDirection } from '../src/core/heightfield/render/lighting.js';
import { TerrainHit } from '../src/core/heightfield/terrain.js';
import * as morph from '../src/core/morph/index.js';
import * as motion from '../src/core/motion/index.js';
import { Estimate } from '../src/core/radiosity/check/estimates.js';
import { FacePatches } from '../src/core/radiosity/check/face-patches.js';
import { plainRadiosity } from '../src/core/radiosity/check/plain-radiosity.js';
import * as radiosity from '../src/core/radiosity/index.js';
import { seededRandom } from '../src/core/random.js';
import * as refine from '../src/core/refine/index.js';
import * as splat from '../src/core/splat/index.js';
import { finish } from '../src/core/work.js';
import { mmfText } from '../test/support/mmf-text.js';
import { randomPose } from '../test/support/poses.js';
import { lumpyBall } from '../test/support/refine-samples.js';
import { motionProgram } from '../test/support/students/motion.js';
import { boxScene, mtlText, objText, rowsText } from '../test/support/students/radiosity.js';
import { asPpm } from '../test/support/students/trace.js';
import { textFile } from '../test/support/students/vectors.js';
import { record } from './harness.js';

const MOST_SECONDS = 5;
const shown = (count: number): string => count.toLocaleString('en-US');

/** One run of each, as a student waits for it. A wrong result may take longer, since its cause is looked for. */
async function measure(name: string, check, right, wrong, unnamed?): Promise<void> {
  for (const [kind, file] of Object.entries({ right, wrong, 'wrong for no known cause': unnamed })) {
    if (!file) continue;
    globalThis.gc!();
    const start = process.cpuUsage();
    const verdict = await check(file);
    const { user, system } = process.cpuUsage(start);
    if (verdict.ok !== (file === right))
      throw new Error(`${name}: the verdict is wrong. ${JSON.stringify(verdict.findings)}`);
    record({
      name: `${name}, ${kind}`,
      unit: 's',
      ours: (user + system) / 1e6,
      atMost: MOST_SECONDS,
    });
  }
}

const meshIn = async (file) => (await readMesh(sourceOf(file))).mesh;
const objFile = (mesh) => textFile('mesh.obj', [...writeObj(mesh)].join(''));
const rowsOf = (values, width: number) =>
  Array.from({ length: values.length / width }, (_, row) => [
    ...values.subarray(width * row, width * (row + 1)),
  ]);

async function rooms(): Promise<void> {
  const quads = boxScene({ cuts: 13 });
  const { scene } = await radiosity.readRoom(
    sourceOf(textFile('room.obj', objText(quads)), textFile('room.mtl', mtlText)),
  );
  const solved = radiosity.plainRoom(scene, 32);
  const printed = (values, width: number) => textFile('result.txt', rowsText(rowsOf(values, width)));
  const count = quads.length;
  const patches = new FacePatches(scene);
  const withoutZ = new Estimate(patches, 32, 'center').matrix((right, [, , z]) => right / z);
  await measure(
    `Form factors of ${shown(count)} patches`,
    (file) => radiosity.checkFormFactorFile(scene, file, 32),
    printed(solved.formFactors, count),
    printed(withoutZ, count),
  );
  await measure(
    `Radiosities of ${shown(count)} patches`,
    (file) => radiosity.checkRadiosityFile(scene, file, 32),
    printed(solved.radiosity, 3),
    printed(plainRadiosity(patches.list, withoutZ), 3),
    printed(
      solved.radiosity.map((value, at) => (at % 300 < 30 ? value / 2 : value)),
      3,
    ),
  );
}

async function sphereTree(): Promise<void> {
  const mesh = lumpyBall(60);
  const model = objFile(mesh);
  const { nodes } = splat.listNodes(finish(splat.buildHierarchy(mesh)));
  const printed = (shrink: number) =>
    textFile(
      'tree.txt',
      rowsText(
        nodes.map(({ parent, center, radius, cone }, at) => [
          parent,
          ...center,
          at % 2 ? radius : shrink * radius,
          ...cone!.axis,
          cone!.angle,
        ]),
      ),
    );
  await measure(
    `A sphere tree of ${shown(mesh.positions.length / 3)} vertices`,
    async (file) => splat.checkSphereTree(await meshIn(model), splat.readNodeList(file)),
    printed(1),
    printed(0.7),
  );
}

async function refinement(): Promise<void> {
  const mesh = lumpyBall(60);
  const mmf = textFile('model.mmf', mmfText(mesh));
  async function readHierarchy() {
    const read = await readMesh(sourceOf(mmf));
    return finish(refine.buildVertexHierarchy(read.mesh, read.contractions!));
  }
  const hierarchy = await readHierarchy();
  const size = { width: 800, height: 600 };
  const goal = { view: { ...frameBox(hierarchy.box, size), ...size }, pixelError: 2 };
  // Cautious measures of error give far more triangles than ours.
  const triangles = refine.plainRefinement(mesh, hierarchy, new refine.ViewCriteria(hierarchy, goal, 0.01));
  const positions = Float64Array.from(hierarchy.positions, (value, at) => value + hierarchy.origin[at % 3]);
  await measure(
    `A refinement of ${shown(mesh.triangles.length / 3)} triangles to ${shown(triangles.length / 3)}`,
    async (file) => refine.checkRefinementFile(await readHierarchy(), goal, file),
    objFile({ positions, triangles }),
    objFile({ positions: positions.map((value, at) => (at % 100 ? value : value + 0.01)), triangles }),
  );
}

async function terrain(): Promise<void> {
  const { grid } = finish(makePreset('fractal')).terrain;
  const mipmap = finish(heightfield.buildMipmap(grid));
  const size = { width: 512, height: 512 };
  const camera = frameBox(mipmap.box, size, { up: 'z', elevation: 30, fill: 1.6 });
  const settings = {
    ...camera,
    ...size,
    sun: [250, 25],
    traversal: 'mipmap',
    exaggeration: 1,
    pixelError: 1,
  };
  const [tracer, ray, hit] = [
    new heightfield.GridTracer(grid, mipmap),
    new heightfield.ScratchRay(),
    new TerrainHit(),
  ];
  const sun = sunDirection(settings.sun);
  function cast([originX, originY, originZ], [directionX, directionY, directionZ]): boolean {
    return tracer.trace(
      Object.assign(ray, { originX, originY, originZ, directionX, directionY, directionZ, far: Infinity }),
    );
  }
  const values = Array.from({ length: 512 * 512 }, (_, at) => {
    const { origin, direction } = pixelRay(settings, (at % 512) + 0.5, (at >> 9) + 0.5);
    if (!cast(origin, direction)) return [0.1, 0.3, 0.9];
    tracer.describe(hit, false);
    const point = origin.map((value, axis) => value + ray.far * direction[axis] + (axis === 2 ? 0.01 : 0));
    const cosine = Math.max(0, dot(normalize([-hit.slopeX, -hit.slopeY, 1]), sun));
    return new Array(3).fill(0.2 + (cast(point, sun) ? 0 : 0.7 * cosine));
  });
  const scene = finish(heightfield.buildScene());
  await measure(
    `A 512 × 512 picture of ${grid.columns} × ${grid.rows} heights`,
    (bytes) => heightfield.checkTrace(grid, scene, settings, 'image', { name: 'mine.ppm', bytes }),
    asPpm({ ...size, values }),
    asPpm({ ...size, values: values.map((_, at) => values[at ^ 511]) }),
  );
}

async function animation(): Promise<void> {
  const [a, b] = [PRIMITIVES.chair(), torus(48, 24)].map((mesh) => finish(morph.makeSolid('shape', mesh)));
  const mesh = morph.morphAt(finish(morph.matchSolids(a, b)), a.positions, b.positions, 0.3);
  await measure(
    `A morph of ${shown(mesh.triangles.length / 3)} triangles`,
    async (file) => morph.checkMorph(a, b, 0.3, await meshIn(file)),
    objFile(mesh),
    objFile({ ...mesh, triangles: mesh.triangles.slice(0, 3 * Math.floor(mesh.triangles.length / 6)) }),
  );

  const random = seededRandom(1);
  const keys = Array.from({ length: 100 }, () => randomPose(random));
  await measure(
    'A motion through 100 keys',
    (file) => motion.checkMotion(keys, motion.readSampledPoses(file)),
    textFile('poses.txt', motionProgram(keys)),
    textFile('poses.txt', motionProgram(keys, { bug: 'long way' })),
  );
}

for (const kind of [rooms, sphereTree, refinement, terrain, animation]) await kind();
