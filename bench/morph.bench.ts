import createManifold from 'manifold-3d';
import { triangleCount } from '../src/core/geometry/mesh.js';
import { PRIMITIVES, sphere, torus } from '../src/core/geometry/shapes/primitives.js';
import { knotMesh } from '../src/core/geometry/shapes/knot.js';
import { normalize, rotate, vectorAt } from '../src/core/geometry/vector.js';
import { matchAllPairs } from '../src/core/morph/all-pairs.js';
import { matchSolids } from '../src/core/morph/match.js';
import { makeSolid } from '../src/core/morph/solid.js';
import { finish } from '../src/core/work.js';
import { median, publish, record, retainedBytes } from './harness.js';

const solid = (mesh) => finish(makeSolid('shape', mesh));
const match = (a, b, options?) => finish(matchSolids(a, b, options));

/** A sphere, and a copy turned so that their edges cross. */
function spheres(frequency: number) {
  const mesh = sphere(frequency);
  const axis = normalize([1, 2, 3]);
  const positions = mesh.positions.map(
    (_, at) => rotate(vectorAt(mesh.positions, Math.floor(at / 3)), axis, 0.7)[at % 3],
  );
  return [solid(mesh), solid({ ...mesh, positions })] as const;
}

const [small, large, huge] = [16, 32, 64].map(spheres);

const wasm = await createManifold();
wasm.setup();
const [peerA, peerB] = small.map(
  ({ positions, triangles }) =>
    new wasm.Manifold(
      new wasm.Mesh({ numProp: 3, vertProperties: Float32Array.from(positions), triVerts: triangles }),
    ),
);
function sumWithPeer(): void {
  const sum = peerA.minkowskiSum(peerB);
  // The library computes nothing until it is asked.
  if (sum.numTri() === 0) throw new Error('manifold-3d gave an empty sum.');
  sum.delete();
}

/** Not the harness's timer: the collection that it forces before each run also throws away compiled code. */
function warmTimes(tasks: (() => unknown)[], runs: number, warmUps: number): number[] {
  const rounds = Array.from({ length: warmUps + runs }, () =>
    tasks.map((task) => {
      const start = performance.now();
      task();
      return performance.now() - start;
    }),
  );
  return tasks.map((_, index) => median(rounds.slice(warmUps).map((round) => round[index])));
}

const [smallTime, largeTime] = warmTimes([() => match(...small), () => match(...large)], 21, 10);
const [allPairsTime, peerTime] = warmTimes(
  [() => match(...small, { findMatches: matchAllPairs }), sumWithPeer],
  3,
  1,
);
const ours = { name: 'Match two spheres of 5,120 triangles', unit: 'ms', ours: smallTime, speedup: true };
record({ ...ours, peer: { name: 'manifold-3d', value: peerTime }, atLeast: 100 });
record({ ...ours, peer: { name: 'the all-pairs loop', value: allPairsTime }, atLeast: 40 });
record({
  name: 'Match two spheres of 20,480 triangles',
  unit: 'ms',
  ours: largeTime,
  peer: { name: 'two of 5,120', value: smallTime },
  atMost: 6,
});

/** The most bytes alive at a few moments of a matching, for each triangle of input and output. */
async function peakBytes([a, b]: typeof small): Promise<number> {
  const steps = [...matchSolids(a, b)].length;
  let peak = 0;
  for (const share of [0.25, 0.5, 0.75, 1]) {
    const { bytes } = await retainedBytes(() => {
      const work = matchSolids(a, b);
      for (let step = 0; step < share * steps; step++) work.next();
      return work;
    });
    peak = Math.max(peak, bytes);
  }
  return peak / (triangleCount(a) + triangleCount(b) + match(a, b).triangles.length / 3);
}
record({
  name: 'Memory while matching two spheres of 81,920 triangles',
  unit: 'bytes a triangle',
  ours: await peakBytes(huge),
  peer: { name: 'two of 5,120', value: await peakBytes(small) },
  atMost: 1.5,
});

const table = [];
for (const [pair, ...meshes] of [
  ['Simple: block and cone', PRIMITIVES.block(), PRIMITIVES.cone()],
  ['Complex: chair and torus', PRIMITIVES.chair(), torus(48, 24)],
  ['Very complex: knot and torus', finish(knotMesh(48)), torus(96, 48)],
] as const) {
  const [a, b] = meshes.map(solid);
  const [ms] = warmTimes([() => match(a, b)], 5, 3);
  const morph = match(a, b).triangles.length / 3;
  table.push({
    Pair: pair,
    A: triangleCount(a),
    B: triangleCount(b),
    Morph: morph,
    ms: Number(ms.toPrecision(3)),
  });
}
publish('Morphs: triangles, and the time to match', table);
