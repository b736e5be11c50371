import { describe, expect, it } from 'vitest';
import { cone, cylinder } from '../../../src/core/geometry/shapes/primitives.js';
import { distance, vectorAt } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { buildVertexHierarchy } from '../../../src/core/refine/build-hierarchy.js';
import { localOrder } from '../../../src/core/refine/measure-nodes/local-order.js';
import { simplify } from '../../../src/core/refine/simplify.js';
import { finish } from '../../../src/core/work.js';
import {
  hierarchyOf,
  joined,
  lumpyBall,
  meshOf,
  SAMPLES,
  sheet,
  triples,
} from '../../support/refine-samples.js';

const bothWays = (mesh, sequence = finish(simplify(mesh))) =>
  [true, false].map((useKernel) => finish(buildVertexHierarchy(mesh, sequence, 'It', { useKernel })));
const scaled = (mesh, scale) => ({ ...mesh, positions: mesh.positions.map((value) => scale * value) });
const inPlace = (pairs) => ({
  count: pairs.length,
  pairs: Uint32Array.from(pairs.flat()),
  offsets: new Float64Array(3 * pairs.length),
});

describe('the kernel', () => {
  it.each([
    ...Object.entries(SAMPLES),
    ['slivers of a cylinder', () => cylinder(200)],
    ['hub of a cone', () => cone(300)],
    ['two pieces', () => joined(lumpyBall(6), scaled(lumpyBall(3), 0.1))],
    ['tiny ball', () => scaled(lumpyBall(6), 1e-12)],
    ['huge ball', () => scaled(lumpyBall(6), 1e12)],
  ])('measures what the plain version does on the %s', (_, make) => {
    const { positions, triangles } = make();
    const [kernel, plain] = bothWays({ positions, triangles });
    const rounding = 1e-6 * distance(plain.box.min, plain.box.max);
    expect(kernel.errors.map(Number.isFinite)).toEqual(plain.errors.map(Number.isFinite));
    // A sample on an edge may go to either face. That seldom moves a later error or sphere, but often a cone.
    for (const [name, size] of [
      ['errors', 1],
      ['spheres', 4],
    ]) {
      const [ours, theirs] = [kernel, plain].map((each) => each[name].subarray(size * plain.leafCount));
      const differing = ours.filter(
        (value, at) => value !== theirs[at] && !(Math.abs(value - theirs[at]) < rounding),
      );
      expect(differing.length / ours.length, name).toBeLessThan(0.02);
    }
  });

  it.each(['ball', 'hills', 'thin ring'])(
    'gives the same cones where no sample has moved before, on the %s (seed 1)',
    (name) => {
      const [mesh, random] = [SAMPLES[name](), seededRandom(1)];
      const faces = triples(mesh.triangles);
      const isTaken = [];
      const edges = faces.filter(([a, b]) => {
        if (isTaken[a] || isTaken[b]) return false;
        for (const vertex of faces.filter((face) => face.includes(a) || face.includes(b)).flat())
          isTaken[vertex] = true;
        return true;
      });
      const sequence = inPlace(edges.map(([a, b]) => [a, b]));
      const [kernel, plain] = bothWays(mesh, {
        ...sequence,
        offsets: sequence.offsets.map(() => 0.02 * (random() - 0.5)),
      });
      const [ours, theirs] = [kernel, plain].map(({ cones, leafCount }) => [
        ...cones.subarray(4 * leafCount),
      ]);
      expect(theirs.filter((cosine, at) => at % 4 === 3 && cosine > 0).length).toBeGreaterThan(20);
      expect(ours).toEqual(theirs.map((value) => expect.closeTo(value, 5)));
    },
  );
});

it('measures each face in the order of its contractions, and one place after another', () => {
  const hierarchy = hierarchyOf(sheet(100, 100, (u, v) => [u, v, Math.sin(9 * u * v) / 9]));
  const { leafCount, nodeCount, touched, positions } = hierarchy;
  const order = finish(localOrder(hierarchy, nodeCount - 5));
  expect(order.toSorted()).toEqual(order.map((_, at) => leafCount + at));
  expect(order).toHaveLength(nodeCount - 5 - leafCount);
  const lastOnFace = [];
  const early = order.filter((node) =>
    touched.items
      .subarray(touched.starts[node - leafCount], touched.starts[node - leafCount + 1])
      .some((entry) => {
        const isEarly = lastOnFace[entry >> 2] > node;
        lastOnFace[entry >> 2] = node;
        return isEarly;
      }),
  );
  expect([...early]).toEqual([]);
  const span = (nodes) => {
    const gaps = nodes
      .subarray(100)
      .map((node, at) => 1000 * distance(vectorAt(positions, node), vectorAt(positions, nodes[at])));
    return gaps.toSorted()[gaps.length >> 1];
  };
  expect(span(order)).toBeLessThan(span(order.toSorted()) / 2);
});

it('counts a flap that vanishes whole by how far it reached, also in what comes after', () => {
  const floor = sheet(6, 6, (u, v) => [u, v, 0]);
  // The flap stands on the floor's middle vertex. Its two upper corners merge, and then that vertex and a neighbour.
  const mesh = meshOf([...floor.positions, 0.5, 0.5, 3, 0.6, 0.5, 3], [...floor.triangles, 24, 49, 50]);
  for (const { errors } of bothWays(
    mesh,
    inPlace([
      [49, 50],
      [24, 25],
    ]),
  )) {
    expect(errors[51]).toBeCloseTo(Math.hypot(3, 0.1), 5);
    expect(errors[52]).toBeCloseTo(3, 5);
  }
});

it.each([1, 2, 3])('takes no dead end for an error of half an edge, on a flat sheet (seed %i)', (seed) => {
  const random = seededRandom(seed);
  const mesh = sheet(24, 24, (u, v) => [u, v, 0]);
  // As in a scan, some vertices lie on a neighbour, where a walk over the surface finds no direction.
  for (let vertex = 0; vertex < 625; vertex++) {
    const isInner = [vertex % 25, Math.floor(vertex / 25)].every((place) => place > 1 && place < 23);
    if (isInner && random() < 0.2)
      mesh.positions.set(
        vectorAt(mesh.positions, vertex - [1, 25, 26][Math.floor(3 * random())]),
        3 * vertex,
      );
  }
  for (const { errors, leafCount } of bothWays(mesh))
    expect(Math.max(...errors.subarray(leafCount, leafCount + 400))).toBeLessThan(0.5 / 24);
});
