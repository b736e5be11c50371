import { describe, expect, test } from 'vitest';
import { focalLength, pixelRay, projectPoint } from '../../../src/core/geometry/camera.js';
import { ancestorsOf } from '../../../src/core/geometry/sphere-tree.js';
import { addScaled, distance, dot, normalize, subtract } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { distinctColor } from '../../../src/core/splat/color/palettes.js';
import { eightPoints } from '../../../src/core/splat/explain/eight-points.js';
import { outlineOf } from '../../../src/core/splat/explain/outline.js';
import { pickNode } from '../../../src/core/splat/explain/picking.js';
import { buildHierarchy, treeOver } from '../../../src/core/splat/hierarchy.js';
import { traverse, traverseWithin } from '../../../src/core/splat/traversal.js';
import { CELL_NUMBERS } from '../../../src/core/splat/traverse/cells.js';
import { finish } from '../../../src/core/work.js';
import { centerOf, faceNormals, leavesUnder, radiusOf, storedPoints } from '../../support/splat-checks.js';
import { cube, knot, RULES, sheet } from '../../support/splat-samples.js';

const viewFrom = (eye, target = [0, 0, 0], fov = 30) => ({
  eye,
  target,
  fov,
  up: [0, 1, 0],
  width: 400,
  height: 300,
});
const cutOf = (tree, options) =>
  finish(
    traverse(tree, { view: viewFrom([0, 0, 30]), pixelSize: 0, frustum: false, cone: false, ...options }),
  );

describe.each(RULES)('$partition partition at the $split', (rule) => {
  test.each([
    ['the knot', knot(12)],
    ['a sheet', sheet(20)],
    ['a cube', cube()],
  ])('culling never drops a visible leaf of %s (seed 1)', (_, mesh) => {
    const tree = finish(buildHierarchy(mesh, rule));
    const normals = faceNormals(storedPoints(tree, mesh), mesh.triangles);
    const random = seededRandom(1);
    const within = (reach) => [0, 1, 2].map(() => reach * (2 * random() - 1));
    const tally = { visible: 0, culled: 0 };
    for (let round = 0; round < 30; round++) {
      const view = viewFrom(within(round % 2 ? 3 : 15), within(3), 10 + 100 * random());
      const cut = cutOf(tree, { view, pixelSize: 40 * random() ** 2, frustum: true, cone: true });
      const drawn = [...cut.nodes].flatMap((node) => leavesUnder(tree, node));
      const isDrawn = new Set(drawn);
      expect(isDrawn.size).toBe(drawn.length);
      // A leaf is visible if some point of its sphere is in the picture, with one of its triangles facing the eye.
      const isVisible = (leaf) =>
        [0, 1, 1, 1, 1, 1].some((share) => {
          const point = addScaled(
            centerOf(tree, leaf),
            normalize(within(1)),
            0.999 * share * radiusOf(tree, leaf),
          );
          const [x, y, depth] = projectPoint(view, point);
          const faces = normals[tree.links[leaf]].some(
            (normal) => dot(normal, subtract(view.eye, point)) > 0,
          );
          return faces && depth > 0 && x >= 0 && x <= view.width && y >= 0 && y <= view.height;
        });
      const visible = leavesUnder(tree, 0).filter(isVisible);
      expect(visible.filter((leaf) => !isDrawn.has(leaf))).toEqual([]);
      tally.visible += visible.length;
      tally.culled += cut.culled;
    }
    expect(Math.min(tally.visible, tally.culled)).toBeGreaterThan(0);
  });
});

const knotTree = finish(buildHierarchy(knot(30)));
const eight = finish(treeOver(eightPoints(), {}));

test.each([4, 10, 60])(
  'at %i pixels, each splat is the first node on its path that is small enough',
  (pixelSize) => {
    const view = viewFrom([3, 4, 25]);
    const diameter = (node) =>
      (2 * radiusOf(knotTree, node) * focalLength(view)) / projectPoint(view, centerOf(knotTree, node))[2];
    const cut = cutOf(knotTree, { view, pixelSize });
    const nodes = [...cut.nodes];
    expect(nodes.flatMap((node) => leavesUnder(knotTree, node))).toEqual(leavesUnder(knotTree, 0));
    expect(nodes.filter((node) => knotTree.childCounts[node] > 0 && diameter(node) > pixelSize)).toEqual([]);
    expect([cut.visited, cut.culled]).toEqual([2 * nodes.length - 1, 0]);
    for (let index = 0; index < nodes.length; index += 37) {
      const ancestors = ancestorsOf(knotTree, nodes[index]);
      expect(ancestors.length).toBe(cut.levels[index]);
      expect(Math.min(...ancestors.map(diameter))).toBeGreaterThan(pixelSize);
    }
  },
);

test('each level of bisection doubles the splats, until the leaves', () => {
  expect([0, 1, 2, 3, 4].map((maxDepth) => cutOf(eight, { maxDepth }).nodes.length)).toEqual([1, 2, 4, 8, 8]);
});

test('nodes share a cell number just when they share an ancestor at that level', () => {
  const { nodes, cells } = cutOf(knotTree, { maxDepth: 7, cellLevel: 4 });
  const ancestors = [...nodes].map((node) => ancestorsOf(knotTree, node).at(-5));
  const pairs = new Set(ancestors.map((ancestor, index) => `${ancestor} ${cells[index]}`));
  expect([new Set(ancestors).size, new Set(cells).size, pairs.size]).toEqual([16, 16, 16]);
});

test('a traversal of several steps takes up the recursion where it stopped', () => {
  const tree = finish(buildHierarchy(knot(64)));
  const cut = cutOf(tree, {});
  expect([cut.visited > 1 << 16, cut.visited]).toEqual([true, tree.nodeCount]);
  expect(cut.nodes.join()).toBe(leavesUnder(tree, 0).join());
});

test('each root of a file of many fragments has a cell number with a colour', () => {
  const count = 300;
  const [spheres, childCounts] = [new Float32Array(4 * count), new Uint8Array(count)];
  const { cells } = cutOf({ roots: [...childCounts.keys()], spheres, childCounts }, {});
  expect([cells.length, Math.max(...cells)]).toEqual([count, CELL_NUMBERS - 1]);
});

test('sixteen cells, or levels, have colours that can be told apart, and no two of 64 are the same', () => {
  const gaps = (count) =>
    Array.from({ length: count }, (_, a) =>
      Array.from({ length: a }, (_, b) => distance(distinctColor(a), distinctColor(b))),
    ).flat();
  expect(Math.min(...gaps(17))).toBeGreaterThan(40);
  expect(Math.min(...gaps(64))).toBeGreaterThan(5);
});

test('a splat that is scaled up into the picture is not culled', () => {
  // The leaf at (6, 4) has radius 1, and lies about 2 from the middle of this very narrow view.
  const view = viewFrom([8, 4, 100], [8, 4, 0], 0.1);
  expect(
    [1, 2.2].map((splatScale) => cutOf(eight, { view, frustum: true, splatScale }).nodes.length),
  ).toEqual([0, 1]);
});

test('a whole tree is culled at its root when it is behind the eye, or has its back to it', () => {
  const flat = finish(buildHierarchy(sheet(10, () => 0)));
  expect(cutOf(flat, { view: viewFrom([0, 0, 9], [0, 0, 20]), frustum: true })).toMatchObject({
    visited: 1,
    culled: 1,
  });
  expect(cutOf(flat, { view: viewFrom([0, 0, -9]), cone: true })).toMatchObject({ visited: 1, culled: 1 });
  expect(cutOf(flat, { view: viewFrom([0, 0, 9]), cone: true, frustum: true }).nodes.length).toBe(100);
});

test('estimated normals never cull, since they might point either way', () => {
  const cloud = finish(buildHierarchy({ ...sheet(10, () => 0), triangles: new Uint32Array(0) }));
  for (const z of [9, -9])
    expect(cutOf(cloud, { view: viewFrom([0, 0, z]), cone: true }).nodes.length).toBe(100);
});

test.each([10, 300, 3000])('a budget of %i splats is kept, and mostly used', (budget) => {
  const options = { view: viewFrom([0, 0, 20]), pixelSize: 1, frustum: true, cone: false };
  const cut = finish(traverseWithin(knotTree, options, budget));
  expect(cut.nodes.length).toBeLessThanOrEqual(budget);
  expect(cutOf(knotTree, { ...options, pixelSize: cut.pixelSize }).nodes).toEqual(cut.nodes);
  expect(cutOf(knotTree, { ...options, pixelSize: cut.pixelSize / 1.26 }).nodes.length).toBeGreaterThan(
    budget,
  );
});

test('picking finds the splat under the pointer, the nearer of two, or nothing', () => {
  const { nodes } = cutOf(eight, {});
  const view = viewFrom([0, 0, 40]);
  const at = (point) => pickNode(eight, nodes, pixelRay(view, ...projectPoint(view, point).slice(0, 2)));
  expect(centerOf(eight, at([3.5, 5.5, 0]))).toEqual([3, 5, 0]);
  expect(at([0, 0, 0])).toBeUndefined();
  for (const side of [1, -1]) {
    const ray = { origin: [20 * side, 0, 0], direction: [-side, 0, 0] };
    expect(centerOf(eight, pickNode(eight, nodes, ray))[0]).toBe(2 * side);
  }
});

test("the outline has a plane for each split so far, kept to its node's side of the planes above", () => {
  const { nodes, planes } = outlineOf(eight, cutOf(eight, { maxDepth: 2 }));
  expect(nodes.map(({ level }) => level)).toEqual([2, 2, 2, 2]);
  expect(planes.map(({ newest }) => newest)).toEqual([false, true, true]);
  const [first, left, right] = planes.map(({ corners }) => corners);
  for (const corner of first) expect(distance(corner, [0, 0, 0])).toBeCloseTo(radiusOf(eight, 0), 5);
  expect(Math.max(...first.map(([x]) => Math.abs(x)))).toBe(0);
  expect(Math.max(...left.map(([x]) => x))).toBeCloseTo(0, 9);
  expect(Math.min(...right.map(([x]) => x))).toBeCloseTo(0, 9);
});

test('a cut too fine to outline is stood in for by level 6', () => {
  const { nodes, planes } = outlineOf(knotTree, cutOf(knotTree, {}));
  expect(nodes.map(({ level }) => level)).toEqual(Array(64).fill(6));
  expect(planes.length).toBe(63);
});
