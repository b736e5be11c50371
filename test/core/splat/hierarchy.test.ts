import fc from 'fast-check';
import { deepStrictEqual } from 'node:assert';
import { describe, expect, test } from 'vitest';
import { childrenOf } from '../../../src/core/geometry/sphere-tree.js';
import {
  add,
  distance,
  dot,
  lerp,
  normalize,
  scale,
  subtract,
  vectorAt,
} from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { planeIndex } from '../../../src/core/splat/build/partition.js';
import { treeWithHelpers } from '../../../src/core/splat/build/shared-build.js';
import { buildSubtree } from '../../../src/core/splat/build/subtree.js';
import { eightPoints } from '../../../src/core/splat/explain/eight-points.js';
import { buildHierarchy, treeOver } from '../../../src/core/splat/hierarchy.js';
import { surfelsOf } from '../../../src/core/splat/surfels.js';
import { traitsOf } from '../../../src/core/splat/traits/traits.js';
import { finish } from '../../../src/core/work.js';
import {
  anyMesh,
  centerOf,
  checkHierarchy,
  leavesUnder,
  radiusOf,
  storedPoints,
} from '../../support/splat-checks.js';
import { cube, knot, meshOf, moved, RULES, sheet } from '../../support/splat-samples.js';

const build = (mesh, rule?) => finish(buildHierarchy(mesh, rule));
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const pointsUnder = (tree, node) => leavesUnder(tree, node).map((leaf) => centerOf(tree, leaf));
const meanOf = (points) => scale(points.reduce(add), 1 / points.length);

function planeAt(tree, node) {
  const at = planeIndex(tree.links[node]);
  return { normal: [...tree.planes.subarray(at, at + 3)], offset: tree.planes[at + 3] };
}

test('random meshes and clouds keep every invariant, by every rule (seed 1)', () => {
  const check = (mesh) => {
    const surfels = finish(surfelsOf(mesh));
    for (const rule of RULES) checkHierarchy(finish(treeOver(surfels, rule)), mesh);
  };
  fc.assert(fc.property(anyMesh, check), { seed: 1, numRuns: 80 });
});

describe.each(RULES)('$partition partition at the $split', (rule) => {
  test.each(
    Object.entries({
      'a closed surface': knot(12),
      'an open sheet': sheet(25),
      'a sheet in survey coordinates': moved(sheet(15), [596648, 243620, 73], 0.01),
      'a tiny cube': moved(cube(), [0, 0, 0], 1e-12),
      'one point': meshOf([[1, 2, 3]]),
      'duplicate points': meshOf(times(500, () => [1, 2, 3])),
      'collinear points': meshOf(times(300, (index) => [index, 2 * index, -index])),
      'a coplanar grid': meshOf(times(256, (index) => [index % 16, index >> 4, 0])),
      'points that double in distance': meshOf(times(55, (index) => [(-2) ** index, 0, 0])),
    }),
  )('%s keeps every invariant', (_, mesh) => checkHierarchy(build(mesh, rule), mesh));

  test('each plane has the stated direction and place, and parts its two sides', () => {
    const tree = build(knot(8), rule);
    for (let node = 0; node < tree.nodeCount; node++) {
      if (tree.childCounts[node] === 0) continue;
      const { normal, offset } = planeAt(tree, node);
      const [low, high] = childrenOf(tree, node).map((child) => pointsUnder(tree, child));
      const points = [...low, ...high];
      const mean = meanOf(points);
      const variance = (direction) =>
        points.reduce((sum, point) => sum + dot(subtract(point, mean), direction) ** 2, 0);
      const extent = (direction) =>
        Math.max(...points.map((point) => dot(point, direction))) -
        Math.min(...points.map((point) => dot(point, direction)));

      expect(Math.max(...low.map((point) => dot(point, normal)))).toBeLessThan(offset + 1e-6);
      expect(Math.min(...high.map((point) => dot(point, normal)))).toBeGreaterThan(offset - 1e-6);
      if (rule.split === 'median') expect(low.length).toBe(points.length >> 1);
      else expect(offset).toBeCloseTo(dot(mean, normal), 5);
      if (rule.partition === 'axis') {
        expect(extent(normal)).toBe(Math.max(extent([1, 0, 0]), extent([0, 1, 0]), extent([0, 0, 1])));
      } else {
        expect(variance(normal)).toBeGreaterThanOrEqual(variance(powerIteration(points, mean)) * (1 - 1e-6));
      }
    }
  });

  test('many duplicates give a balanced tree', () => {
    expect(build(meshOf(times(1 << 14, () => [5, 5, 5])), rule).depth).toBe(14);
  });
});

function powerIteration(points, mean) {
  let direction = [0.3, 0.5, 0.8];
  const offsets = points.map((point) => subtract(point, mean));
  const covariance = [0, 1, 2].map((row) => offsets.map((offset) => scale(offset, offset[row])).reduce(add));
  for (let round = 0; round < 60; round++)
    direction = normalize(covariance.map((row) => dot(row, direction)));
  return direction;
}

test('the eight points are split as worked out by hand', () => {
  const sides = (tree) =>
    childrenOf(tree, 0).map((child) =>
      leavesUnder(tree, child)
        .map((leaf) => tree.links[leaf])
        .sort(),
    );
  const axis = finish(treeOver(eightPoints(), {}));
  expect(sides(axis)).toEqual([
    [4, 5, 6, 7],
    [0, 1, 2, 3],
  ]);
  expect(planeAt(axis, 0)).toEqual({ normal: [1, 0, 0], offset: 0 });
  expect([axis.nodeCount, axis.depth]).toEqual([15, 3]);
  expect(centerOf(axis, 0)).toEqual([0, 0, 0]);
  expect(radiusOf(axis, 0)).toBeCloseTo(Math.hypot(6, 4) + 1, 5);

  const oriented = finish(treeOver(eightPoints(), { partition: 'oriented' }));
  expect(sides(oriented)).toEqual([
    [3, 4, 5, 6],
    [0, 1, 2, 7],
  ]);
  expect(distance(planeAt(oriented, 0).normal, [Math.SQRT1_2, Math.SQRT1_2, 0])).toBeLessThan(1e-6);
});

test('by default axis splits at the median, and oriented through the mean', () => {
  const mesh = meshOf([0, 1, 2, 3, 4, 50].map((x) => [x, 0, 0]));
  const sizes = (tree) =>
    childrenOf(tree, 0)
      .map((child) => leavesUnder(tree, child).length)
      .sort();
  expect(sizes(build(mesh))).toEqual([3, 3]);
  expect(sizes(build(mesh, { partition: 'oriented' }))).toEqual([1, 5]);
});

test('where no direction has the greatest variance, the oriented partition splits the longest side', () => {
  // A regular hexagon varies alike in every direction of its plane, and this one is longest along y.
  const hexagon = times(6, (index) => [Math.sin((index * Math.PI) / 3), Math.cos((index * Math.PI) / 3), 0]);
  expect(planeAt(build(meshOf(hexagon), { partition: 'oriented' }), 0).normal).toEqual([0, 1, 0]);
});

test("every point of a triangle lies in one of its corners' spheres (seed 2)", () => {
  const random = seededRandom(2);
  const traits = traitsOf(cube());
  for (let round = 0; round < 300; round++) {
    const mesh = meshOf(
      times(3, () => [random(), random() * (round % 2 ? 1 : 0.01), 0]),
      [[0, 1, 2]],
    );
    const tree = finish(treeOver(finish(surfelsOf(mesh, 'vertices', traits)), {}));
    const spheres = leavesUnder(tree, 0).map((leaf) => [centerOf(tree, leaf), radiusOf(tree, leaf)]);
    const [a, b, c] = storedPoints(tree, mesh);
    const gaps = times(50, () => lerp(lerp(a, b, random()), c, random() ** 2)).map((point) =>
      Math.min(...spheres.map(([center, radius]) => distance(point, center) - radius)),
    );
    expect(Math.max(...gaps)).toBeLessThanOrEqual(0);
  }
});

test('a leaf is no larger than its triangles need', () => {
  const radiusFor = (points) => radiusOf(build(meshOf(points, [[0, 1, 2]])), 4);
  expect(
    radiusFor([
      [0, 0, 0],
      [3, 0, 0],
      [0, 4, 0],
    ]),
  ).toBeCloseTo(2.5, 6);
  expect(
    radiusFor([
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ]),
  ).toBeCloseTo(Math.sqrt(2 / 3), 6);
});

test('an unused vertex, however far, has no leaf and no say in the origin', () => {
  const tree = build(
    meshOf(
      [
        [1e9, 0, 0],
        [0, 0, 0],
        [2, 0, 0],
        [0, 2, 0],
      ],
      [[1, 2, 3]],
    ),
  );
  expect([tree.leafCount, tree.origin]).toEqual([3, [1, 1, 0]]);
});

test('survey coordinates keep their millimetres', () => {
  const mesh = moved(sheet(10), [596648, 243620, 73], 0.01);
  const tree = build(mesh);
  for (const leaf of leavesUnder(tree, 0)) {
    expect(
      distance(add(centerOf(tree, leaf), tree.origin), vectorAt(mesh.positions, tree.links[leaf])),
    ).toBeLessThan(1e-8);
  }
});

describe.each(RULES)('in blocks, with the $partition partition at the $split', (rule) => {
  const mesh = knot(12);
  const surfels = finish(surfelsOf(mesh));
  const whole = finish(buildSubtree(surfels, rule));
  const withoutColors = (tree) => ({ ...tree, colors: undefined });

  test('the tree is the one that is built at once, with colours at most a step off', () => {
    const blocked = finish(treeOver(surfels, rule, 100));
    deepStrictEqual(withoutColors(blocked), withoutColors(whole));
    expect(
      Math.max(...blocked.colors.map((byte, at) => Math.abs(byte - whole.colors[at]))),
    ).toBeLessThanOrEqual(1);
  });

  test('helpers that are slow, quick or broken change nothing (seed 1)', async () => {
    const random = seededRandom(1);
    const built = [0, 0, 0];
    const build = async (helper, block) => {
      for (let wait = 20 * random(); wait > 0; wait--) await null;
      if (built[helper]++ > 0 && helper === 2) throw new Error('It crashed.');
      return finish(buildSubtree(structuredClone(block), rule));
    };
    const work = treeWithHelpers(surfels, rule, { count: 3, build }, 60);
    const fractions = [];
    let step = await work.next();
    for (; !step.done; step = await work.next()) fractions.push(step.value.fraction);
    deepStrictEqual([fractions, fractions.at(-1)], [fractions.toSorted((a, b) => a - b), 1]);
    deepStrictEqual(step.value, finish(treeOver(surfels, rule, 60)));
    expect(Math.min(...built)).toBe(2);
  });
});

test('an empty model is refused', () => {
  expect(() => build(meshOf([]))).toThrow(/no points/);
});

test.each([
  ['mesh', knot(100)],
  ['cloud', { ...knot(60), triangles: new Uint32Array(0) }],
])('a %s is built in many steps, and progress never falls', (_, mesh) => {
  const phases = new Map();
  finish(buildHierarchy(mesh), ({ phase, fraction }) =>
    phases.set(phase, [...(phases.get(phase) ?? []), fraction]),
  );
  expect([...phases.keys()]).toEqual(['normals', 'build']);
  expect(phases.get('build').length).toBeGreaterThan(10);
  for (const fractions of phases.values()) expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(phases.get('build').at(-1)).toBe(1);
});
