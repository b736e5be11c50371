import { describe, expect, test } from 'vitest';
import { makeMaterial } from '../../../src/core/geometry/color/material.js';
import { NO_LINK } from '../../../src/core/geometry/sphere-tree.js';
import {
  add,
  addScaled,
  distance,
  dot,
  lerp,
  subtract,
  vectorAt,
} from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { MAX_SAMPLES } from '../../../src/core/splat/leaves/spacing.js';
import { TriangleSampler } from '../../../src/core/splat/leaves/triangle-sampler.js';
import { SplatSource } from '../../../src/core/splat/service/splat-service.js';
import { surfelsOf } from '../../../src/core/splat/surfels.js';
import { traitsOf } from '../../../src/core/splat/traits/traits.js';
import { finish } from '../../../src/core/work.js';
import { paintedTexture } from '../../support/colored-models.js';
import {
  cube,
  joined,
  knot,
  meshOf,
  moved,
  onSphere,
  randomPoints,
  sheet,
} from '../../support/splat-samples.js';
import { siteCloud } from '../../support/survey-site.js';

const sampled = (mesh) => finish(surfelsOf(mesh, 'auto'));
const countWhere = ({ vertices }, test) =>
  vertices.reduce((count, vertex, surfel) => count + +test(surfel, vertex), 0);

/** The unit square in the plane z = 0, with a texture across it. */
const square = (texture, material?) => ({
  ...meshOf(
    [
      [0, 0, 0],
      [1, 0, 0],
      [1, 1, 0],
      [0, 1, 0],
    ],
    [
      [0, 1, 2],
      [0, 2, 3],
    ],
  ),
  cornerUvs: Float32Array.of(0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1),
  materials: [makeMaterial({ texture: { ...texture, nearest: true }, ...material })],
  triangleMaterials: new Uint32Array(2),
});

test('samples lie on their triangle, cover it, and are no larger than their cells (seed 1)', () => {
  const random = seededRandom(1);
  for (let round = 0; round < 200; round++) {
    const corners = [0, 1, 2].map(() => [random(), random() * (round % 2 ? 1 : 0.02), 0].map(Math.fround));
    const sampler = new TriangleSampler(Float32Array.from(corners.flat()), Uint32Array.of(0, 1, 2));
    const [a, b, c] = corners;
    const samples = [];
    sampler.sample(0, 0.1, (b1, b2, radius) => {
      expect(Math.min(b1, b2, 1 - b1 - b2)).toBeGreaterThan(-1e-9);
      samples.push([addScaled(addScaled(a, subtract(b, a), b1), subtract(c, a), b2), radius]);
    });
    expect(samples.length).toBe(sampler.count(0, 0.1));
    expect(Math.max(...samples.map(([, radius]) => radius))).toBeLessThan(Math.hypot(0.05, 0.1));
    const probes = [
      ...corners,
      ...Array.from({ length: 60 }, () => lerp(lerp(a, b, random()), c, random() ** 3)),
    ];
    const gaps = probes.map((probe) =>
      Math.min(...samples.map(([center, radius]) => distance(probe, center) - radius)),
    );
    expect(Math.max(...gaps)).toBeLessThan(1e-9);
  }
});

test('a cube is a cube: flat faces with their own normals, and no vertex', () => {
  const surfels = sampled(cube());
  const { positions, normals, radii, vertices } = surfels;
  expect(
    countWhere(
      surfels,
      (surfel, vertex) =>
        vertex === NO_LINK &&
        Math.abs(dot(vectorAt(positions, surfel), vectorAt(normals, surfel)) - 1) < 1e-6 &&
        radii[surfel] < 0.01,
    ),
  ).toBe(vertices.length);
  expect([vertices.length > 1e5, surfels.solid]).toEqual([true, true]);
});

test('a rounded surface keeps smooth normals between its vertices', () => {
  const { positions, normals, vertices, origin } = sampled(sheet(12, (x) => 0.3 * x * x));
  let worst = 0;
  for (let surfel = 0; surfel < vertices.length; surfel += 11) {
    const [x, y] = add(vectorAt(positions, surfel), origin);
    if (Math.max(Math.abs(x), Math.abs(y)) < 0.7)
      worst = Math.max(worst, Math.abs(normals[3 * surfel] / normals[3 * surfel + 2] + 0.6 * x));
  }
  // Each facet's own slope would be off by up to 0.6 × half its width of 0.29.
  expect(worst).toBeLessThan(0.045);
});

test('an even scan keeps one leaf a vertex, and only a lid on it is sampled', () => {
  const scan = sheet(120);
  expect(sampled(scan)).toEqual(finish(surfelsOf(scan, 'vertices')));
  const surfels = sampled(
    joined(
      scan,
      meshOf(
        [
          [0, 0, 0.3],
          [0.2, 0, 0.3],
          [0, 0.2, 0.3],
        ],
        [[0, 1, 2]],
      ),
    ),
  );
  expect(countWhere(surfels, (_, vertex) => vertex !== NO_LINK)).toBe(120 * 120);
  expect(surfels.radii.reduce((most, radius) => Math.max(most, radius))).toBeLessThan(0.025);
});

test('a texture is sampled as finely as its texels, up to a limit', () => {
  const counts = [4, 600, 3000].map((side) => {
    const image = { width: side, height: side, data: new Uint8Array(4 * side * side) };
    return sampled(square({ image, wrap: ['clamp', 'clamp'] })).vertices.length;
  });
  expect(counts[0] / 80_000).toBeCloseTo(1, 1);
  expect(counts[1] / 600 ** 2).toBeCloseTo(1, 1);
  expect([counts[2] <= MAX_SAMPLES, counts[2] > 0.9 * MAX_SAMPLES]).toEqual([true, true]);
});

describe('of a texture that is red on the left, and clear blue on the right', () => {
  const texture = paintedTexture(2, 1, (u) => (u < 0.5 ? [255, 0, 0, 255] : [0, 0, 255, 0]));

  test('each sample has the colour of its place', () => {
    const surfels = sampled(square(texture));
    expect(
      countWhere(
        surfels,
        (surfel) =>
          Math.abs(surfels.positions[3 * surfel]) > 1e-6 &&
          surfels.positions[3 * surfel] < 0 !== (surfels.colors[3 * surfel] === 255),
      ),
    ).toBe(0);
  });

  test.each([
    [{ alphaMode: 'opaque' }, 1],
    [{ alphaMode: 'mask' }, 0.5],
    [{ alphaMode: 'blend', opacity: 0.2 }, 0.5],
  ])('%o keeps a share of %d', (material, share) => {
    expect(sampled(square(texture, material)).vertices.length / 80_000).toBeCloseTo(share, 1);
  });

  test('nothing is left if it is all cut away, which is said', () => {
    expect(() => sampled(square(texture, { alphaMode: 'blend', opacity: 0 }))).toThrow(/transparent/);
  });
});

describe('the opening view', () => {
  const ball = randomPoints(3000, 1, onSphere);

  test('frames all of a model without outliers, also one with a thin mast', () => {
    const mast = meshOf(
      [
        [0, 0, 0],
        [0.001, 0, 0],
        [0, 0, 5],
      ],
      [[0, 1, 2]],
    );
    for (const mesh of [
      meshOf(ball),
      knot(10),
      joined(sheet(20), mast),
      meshOf([
        [0, 0, 0],
        [0, 0, 0],
        [9, 0, 0],
      ]),
    ]) {
      const { bulk, bounds } = traitsOf(mesh);
      expect(bulk).toEqual(bounds);
    }
  });

  test.each([3, 100])('leaves out %i far points, and keeps the rest exact', (count) => {
    const strays = randomPoints(count, 2, (random) =>
      onSphere(random).map((part) => part * (5 + 1e7 * random() ** 8)),
    );
    const { bulk, bounds } = traitsOf(meshOf([...strays, ...ball]));
    expect(bulk).toEqual(traitsOf(meshOf(ball)).bounds);
    expect(distance(bounds.min, bounds.max)).toBeGreaterThan(100);
    const { positions, origin } = sampled(meshOf([...strays, ...ball]));
    expect(distance(add(vectorAt(positions, count), origin), ball[0])).toBeLessThan(1e-6);
  });
});

test('shading and colour suit the file', () => {
  const { positions, colors, triangles } = siteCloud(200);
  const bare = { positions, triangles };
  const intensities = new Float32Array(200).map((_, point) => point);
  const looks = [
    [bare, 'lit', 'model'],
    [{ ...bare, colors }, 'eye-dome', 'model'],
    [{ ...bare, colors, normals: new Float32Array(600).fill(0.577) }, 'lit', 'model'],
    [{ ...bare, up: 'z' }, 'eye-dome', 'height'],
    [{ ...bare, up: 'z', intensities }, 'eye-dome', 'intensity'],
    [{ ...moved(cube(), [5e5, 4e6, 0]), up: 'z' }, 'lit', 'model'],
    [
      square(
        paintedTexture(1, 1, () => [9, 9, 9, 255]),
        { unlit: true },
      ),
      'unlit',
      'model',
    ],
  ];
  for (const [mesh, shading, colorBy] of looks) expect(traitsOf(mesh)).toMatchObject({ shading, colorBy });
});

test('a rough model has few points, and is framed like the whole', () => {
  const mesh = knot(60);
  const { points, traits, origin } = finish(new SplatSource(mesh).rough()).describe();
  expect([points, traits, origin]).toEqual([1 << 14, traitsOf(mesh), sampled(mesh).origin]);
});
