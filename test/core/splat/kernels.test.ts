// Each WebAssembly kernel of the build against the plain TypeScript, bit for bit.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { vertexConeCosines } from '../../../src/core/geometry/cones.js';
import { vertexNormals } from '../../../src/core/geometry/mesh/normals.js';
import { MAX_PARTS } from '../../../src/core/kernels/fit-nodes-layout.js';
import { UNCOVERED } from '../../../src/core/kernels/vertex-discs-layout.js';
import { medianPartition } from '../../../src/core/splat/build/median-tree.js';
import { fitToDescendants } from '../../../src/core/splat/build/node-fitter.js';
import { partitionPoints } from '../../../src/core/splat/build/partition.js';
import { buildHierarchy } from '../../../src/core/splat/hierarchy.js';
import { coveringRadii } from '../../../src/core/splat/leaves/covering-radii.js';
import { measureSurface, vertexDiscs } from '../../../src/core/splat/leaves/vertex-discs.js';
import { finish } from '../../../src/core/work.js';
import { anyMesh, inKernelMemory, leavesUnder } from '../../support/splat-checks.js';
import { cube, knot, meshOf, moved, RULES, sheet, withoutFaces } from '../../support/splat-samples.js';

const doubling = meshOf(Array.from({ length: 100 }, (_, power) => [2 ** power, power % 3, 0]));
/** The largest takes several steps of each kernel. */
const examples = [doubling, knot(12), sheet(70), withoutFaces(sheet(30)), moved(cube(), [0, 0, 0], 1e-30)];
const forAnyMesh = (check) =>
  fc.assert(fc.property(anyMesh, check), { seed: 1, numRuns: 60, examples: examples.map((mesh) => [mesh]) });

/** Quicker than `toEqual` on long arrays, and −0 is 0. */
function expectSame(actual, expected) {
  const firstDifference = (name) =>
    ArrayBuffer.isView(expected[name])
      ? expected[name].length === actual[name].length &&
        expected[name].findIndex((value, at) => value !== actual[name][at])
      : expected[name] === actual[name] && -1;
  const names = Object.keys(expected);
  expect(names.map((name) => [name, firstDifference(name)])).toEqual(names.map((name) => [name, -1]));
}

test.each(['median', 'compact'])(
  '%s cuts from sorted lists are those that are found one by one, ties included (seed 1)',
  (split) =>
    forAnyMesh((mesh) => {
      // Half of the zeros are negative.
      const positions = Float32Array.from(mesh.positions, (value, at) => (at % 2 ? value : -value));
      expectSame(
        inKernelMemory((memory) => medianPartition(positions, { split }, memory)),
        finish(partitionPoints(positions, { split })),
      );
    }),
);

test("a mesh's normals, cones and radii are the plain ones (seed 1)", () =>
  forAnyMesh(({ triangles, ...mesh }) => {
    const positions = Float32Array.from(mesh.positions);
    const normals = finish(vertexNormals(positions, triangles));
    const used = new Set(triangles);
    expectSame(
      inKernelMemory(function* (memory) {
        return yield* vertexDiscs(yield* measureSurface(positions, triangles, memory), memory);
      }),
      {
        normals,
        cosines: finish(vertexConeCosines(positions, triangles, normals)),
        radii: coveringRadii(positions, triangles).map((radius, at) => (used.has(at) ? radius : UNCOVERED)),
      },
    );
  }));

test.each(RULES)('every parent is what fitting it alone gives (seed 1): %o', (rule) =>
  forAnyMesh((mesh) => {
    const tree = finish(buildHierarchy(mesh, rule));
    const refitted = structuredClone(tree);
    for (let node = tree.nodeCount - 1; node >= 0; node--) {
      if (tree.childCounts[node] === 0) continue;
      fitToDescendants(refitted, node, leavesUnder(tree, node).length <= MAX_PARTS ? Infinity : undefined);
    }
    const { spheres, cones, thicknesses } = refitted;
    expectSame(tree, { spheres, cones, thicknesses });
  }),
);

test('builds that take turns in one thread do not disturb each other', () => {
  const meshes = [knot(30), withoutFaces(sheet(70)), sheet(50)];
  const alone = meshes.map((mesh) => finish(buildHierarchy(mesh)));
  const builds = meshes.map((mesh) => buildHierarchy(mesh));
  const steps = builds.map((build) => build.next());
  while (steps.some(({ done }) => !done))
    builds.forEach((build, rank) => steps[rank].done || (steps[rank] = build.next()));
  alone.forEach(({ spheres, cones, links, planes }, rank) =>
    expectSame(steps[rank].value, { spheres, cones, links, planes }),
  );
});
