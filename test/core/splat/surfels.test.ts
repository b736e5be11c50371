import { describe, expect, test } from 'vitest';
import { vertexNormals } from '../../../src/core/geometry/mesh/normals.js';
import {
  add,
  distance,
  dot,
  length,
  normalize,
  scale,
  subtract,
  vectorAt,
} from '../../../src/core/geometry/vector.js';
import { COVARIANCE_NUMBERS, GIVEN_UP, NEIGHBORHOOD } from '../../../src/core/kernels/neighbors-layout.js';
import { NeighborSearch, searchAll } from '../../../src/core/splat/leaves/neighbors.js';
import { partitionPoints } from '../../../src/core/splat/build/partition.js';
import { buildHierarchy } from '../../../src/core/splat/hierarchy.js';
import { surfelsOf } from '../../../src/core/splat/surfels.js';
import { finish } from '../../../src/core/work.js';
import { axisOf, inKernelMemory, leavesUnder, radiusOf } from '../../support/splat-checks.js';
import {
  RULES,
  onSphere,
  randomPoints,
  cube,
  insideOut,
  joined,
  knot,
  meshOf,
  moved,
  sheet,
} from '../../support/splat-samples.js';

const surfels = (mesh) => finish(surfelsOf(mesh));

test('a vertex normal weights its triangles by area', () => {
  const { positions, triangles } = meshOf(
    [
      [0, 0, 0],
      [3, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ],
    [
      [0, 1, 2],
      [0, 2, 3],
    ],
  );
  expect(
    distance(vectorAt(finish(vertexNormals(positions, triangles)), 0), normalize([1, 0, 3])),
  ).toBeLessThan(1e-7);
});

test.each([
  ['a cube', true, cube()],
  ['the knot', true, knot(20)],
  ['two separate cubes', true, joined(cube(), moved(cube(), [5, 0, 0]))],
  ['a sheet', false, sheet(5)],
  ['a cube with a triangle missing', false, { ...cube(), triangles: cube().triangles.slice(3) }],
  [
    'a cube with a triangle turned over',
    false,
    { ...cube(), triangles: Uint32Array.from([0, 3, 2, ...cube().triangles.slice(3)]) },
  ],
  ['a cube that is inside out', false, insideOut(cube())],
  [
    'a large cube beside a small one that is inside out',
    false,
    joined(cube(), insideOut(moved(cube(), [5, 0, 0], 0.1))),
  ],
])('%s is solid: %s', (_, solid, mesh) => expect(surfels(mesh).solid).toBe(solid));

test('the knot has the counts of a torus', () => {
  const { positions, triangles } = knot(10);
  expect([positions.length / 3, triangles.length / 3]).toEqual([900, 1800]);
});

describe('a point cloud', () => {
  /** The radius and the normal of each point. */
  function discs(points, { sampling, ...more } = {}) {
    const tree = finish(buildHierarchy({ ...meshOf(points), ...more }, { sampling }));
    const leaves = leavesUnder(tree, 0).sort((a, b) => tree.links[a] - tree.links[b]);
    const [radii, normals] = [radiusOf, axisOf].map((get) => leaves.map((leaf) => get(tree, leaf)));
    return { radii, normals, oriented: tree.oriented, tree };
  }
  function covarianceOf(points) {
    const mean = scale(points.reduce(add), 1 / points.length);
    const offsets = points.map((point) => subtract(point, mean));
    return ['00', '11', '22', '01', '12', '20'].map(([a, b]) =>
      offsets.reduce((sum, offset) => sum + offset[a] * offset[b], 0),
    );
  }
  const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

  test.each(RULES)('finds the neighbours that brute force does, however uneven (seed 3): %o', (rule) => {
    const points = [
      ...randomPoints(600, 3, (random) => [random(), Math.round(8 * random()) / 8, 0.1 * random()]),
      ...randomPoints(700, 4, (random) => [0.5 + 1e-3 * random(), 1e-3 * random(), 0]),
      ...randomPoints(100, 5, (random) => [1 / random(), Math.round(3 * random()), 0].map(Math.round)),
    ];
    const partition = finish(partitionPoints(Float32Array.from(points.flat()), rule));
    const stored = points.map((_, place) => vectorAt(partition.points, place));
    const distinct = [...new Map(stored.map((point) => [point.join(), point])).values()];
    const search = new NeighborSearch(partition);
    const { found: fromKernel, covariances } = inKernelMemory((memory) => searchAll(partition, memory));
    const wrong = [];
    let givenUp = 0;
    stored.forEach((point, place) => {
      const nearest = Float64Array.from(distinct, (other) => distance(point, other)).sort();
      const check = (found, tolerance) =>
        found.forEach(
          (other, rank) =>
            Math.abs(distance(point, stored[other]) - nearest[rank]) <= tolerance * nearest[rank] ||
            wrong.push(place),
        );
      search.find(place);
      check(search.found, 1e-12);
      // The kernel ranks by 18 bits of each squared distance.
      if (fromKernel[NEIGHBORHOOD * place] === GIVEN_UP) givenUp++;
      else {
        const found = fromKernel.subarray(NEIGHBORHOOD * place, NEIGHBORHOOD * (place + 1));
        check(found, 1e-5);
        const expected = covarianceOf([...found].map((other) => stored[other]));
        const error = (sum, at) => Math.abs(sum - covariances[COVARIANCE_NUMBERS * place + at]);
        if (!(Math.max(...expected.map(error)) < 1e-5 * Math.max(...expected))) wrong.push(place);
      }
    });
    expect(wrong).toEqual([]);
    expect([givenUp > 0, givenUp < 0.4 * points.length]).toEqual([true, true]);
  });

  test("gets a sphere's normals, up to sign (seed 4)", () => {
    const points = randomPoints(4000, 4, onSphere);
    const { normals, oriented } = discs(points);
    expect(oriented).toBe(false);
    // Twelve of 4,000 points span about 0.11 radians, and a fitted plane cannot tilt by more than its patch.
    expect(Math.min(...points.map((point, index) => Math.abs(dot(point, normals[index]))))).toBeGreaterThan(
      Math.cos(0.15),
    );
  });

  test.each([
    ['vertices', 1000],
    ['auto', 2000],
  ])('scattered at random covers 99.5%% of its surface, with sampling %s (seed 5)', (sampling, count) => {
    const points = randomPoints(count, 5, onSphere);
    const { radii } = discs(points, { sampling });
    const probes = randomPoints(4000, 6, onSphere);
    const covered = probes.filter((probe) =>
      points.some((point, index) => distance(probe, point) <= radii[index]),
    );
    expect(covered.length / probes.length).toBeGreaterThan(0.995);
  });

  test('has the same splats when every point is repeated, or one is repeated without end', () => {
    const points = randomPoints(200, 7, onSphere);
    const { radii } = discs(points);
    expect(discs(Array(15).fill(points).flat()).radii.slice(-200)).toEqual(radii);
    expect(
      discs([...points, ...Array(50_000).fill(points[0])])
        .radii.slice(0, 200)
        .map((radius, at) => radius / radii[at]),
    ).toEqual(Array(200).fill(expect.closeTo(1, 5)));
  });

  test('keeps a stray point as small as the rest', () => {
    const { radii } = discs([[50, 0, 0], ...randomPoints(1000, 8, onSphere)]);
    expect(radii[0]).toBeLessThanOrEqual(2 * Math.max(...radii.slice(1)));
  });

  test('draws a haze round its subject smaller than the subject itself (seed 1)', () => {
    const haze = randomPoints(400, 1, (random) => [0, 1, 2].map(() => 8 * random() - 4)).filter(
      (point) => length(point) > 1.8,
    );
    const points = [...haze, ...randomPoints(8000, 2, onSphere)];
    const hidden = (sampling) =>
      discs(points, { sampling })
        .radii.slice(0, haze.length)
        .reduce((sum, radius) => sum + radius ** 2, 0);
    // As a share of the area of the haze's own outline, which is about 64.
    expect((Math.PI * hidden('vertices')) / 64).toBeGreaterThan(1);
    expect((Math.PI * hidden('auto')) / 64).toBeLessThan(0.03);
  });

  test('of too few points to be a surface is drawn as dots', () => {
    const { radii } = discs(randomPoints(300, 1, onSphere), { sampling: 'auto' });
    // Together they cover well under half of the sphere's area of 4π.
    expect(radii.reduce((sum, radius) => sum + radius ** 2, 0) / 4).toBeLessThan(0.25);
    expect(Math.min(...radii)).toBeGreaterThan(0.02);
  });

  test('that fills a volume gets smaller splats than a surface would', () => {
    const points = randomPoints(8000, 1, (random) => [random(), random(), random()]);
    expect(median(discs(points, { sampling: 'auto' }).radii) / median(discs(points).radii)).toBeLessThan(0.7);
  });

  test("keeps the file's normals, and estimates only those that it lacks", () => {
    const points = randomPoints(500, 9, onSphere);
    const tilted = points.map(([x, y, z]) => normalize([x + 0.5, y, z]).map(Math.fround));
    const normals = Float32Array.from(tilted.flat());
    expect(discs(points, { normals })).toMatchObject({ normals: tilted, oriented: true });
    const mended = discs(points, { normals: normals.slice().fill(0, 0, 3) }).normals;
    expect(mended.slice(1)).toEqual(tilted.slice(1));
    expect(Math.abs(dot(mended[0], points[0]))).toBeGreaterThan(0.98);
  });

  test('leaves out Gaussian splats that are under 5% opaque', () => {
    const points = randomPoints(60, 1, onSphere);
    const { tree } = discs(points, {
      opacities: Float32Array.from(points, (_, index) => [0.04, 0.06, 1][index % 3]),
    });
    const kept = leavesUnder(tree, 0).map((leaf) => tree.links[leaf]);
    expect(kept.sort((a, b) => a - b)).toEqual([...points.keys()].filter((index) => index % 3 > 0));
  });
});
