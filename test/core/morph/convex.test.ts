import { describe, expect, it } from 'vitest';
import { cone, cylinder, PRIMITIVES, sphere } from '../../../src/core/geometry/shapes/primitives.js';
import { lerp, rotate } from '../../../src/core/geometry/vector.js';
import { matchSolids } from '../../../src/core/morph/match.js';
import { morphAt } from '../../../src/core/morph/tables.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import {
  areaOf,
  expectClosed,
  expectNear,
  fixtureJson,
  fixtureMesh,
  hullOf,
  mapped,
  mixedVolume,
  pointsOf,
  randomDirection,
  randomHull,
  solidOf,
  subdivided,
  tilted,
  volumeOf,
} from '../../support/solids.js';

function morphOf(meshA, meshB) {
  const [a, b] = [meshA, meshB].map(solidOf);
  const tables = finish(matchSolids(a, b));
  return (t) => morphAt(tables, a.positions, b.positions, t);
}

/** `plain` are the same two shapes with fewer triangles, for a quicker reference. */
function expectExact(a, b, plain = [a, b], tolerance = 1e-9) {
  const mesh = morphOf(a, b)(0.4);
  expectClosed(mesh);
  expectNear(volumeOf(mesh), mixedVolume(...plain, 0.4), tolerance);
  return mesh;
}

const { block, tetrahedron } = PRIMITIVES;

describe('the morph of two convex shapes', () => {
  it.each(fixtureJson('expected.json').pairs)(
    "has Qhull's volume and area for $a and $b",
    async ({ a, b, samples }) => {
      const [meshA, meshB] = [await fixtureMesh(a), await fixtureMesh(b)];
      const [forwards, backwards] = [morphOf(meshA, meshB), morphOf(meshB, meshA)];
      for (const { t, volume, area } of samples) {
        for (const mesh of [forwards(t), backwards(1 - t)]) {
          expectClosed(mesh);
          expectNear(volumeOf(mesh), volume);
          expectNear(areaOf(mesh), area);
        }
      }
    },
  );

  it('has 60 triangles from a cube to itself', async () => {
    const cube = await fixtureMesh('cube.off');
    expect(morphOf(cube, cube)(0.5).triangles.length / 3).toBe(60);
  });

  it('has the very vertices of A at t = 0 and of B at t = 1', () => {
    const [a, b] = [sphere(3), tilted(cone(), [1, 2, 3], 1)];
    const distinct = (mesh) => new Set(pointsOf(mesh).map(String));
    const at = morphOf(a, b);
    expect(distinct(at(0))).toEqual(distinct(a));
    const corners = distinct(b);
    expect([...distinct(at(1))].filter((point) => !corners.has(point))).toEqual([]);
    expectNear(volumeOf(at(1)), volumeOf(b), 1e-13);
  });

  it.each([1, 2, 3, 4, 5, 6, 7, 8])('is the hull of all blended vertices, seed %i', (seed) => {
    const random = seededRandom(seed);
    const [a, b, t] = [randomHull(random, 4 + 3 * seed), randomHull(random, 30 - 2 * seed), random()];
    const sums = pointsOf(a).flatMap((start) => pointsOf(b).map((end) => lerp(start, end, t)));
    // A jiggle far below the tolerance keeps the plain hull algorithm clear of the flat parallelograms.
    const hull = hullOf(sums.map((point) => point.map((part) => part + 1e-11 * random())));
    const mesh = morphOf(a, b)(t);
    expectClosed(mesh);
    expectNear(volumeOf(mesh), volumeOf(hull));
    expectNear(areaOf(mesh), areaOf(hull));
  });

  it('is exact for flat faces in many triangles, parallel up to rounding', () => {
    const shapes = [block(), cylinder(8), cone(12), tetrahedron(), sphere(1)];
    for (let seed = 0; seed < 50; seed++) {
      const random = seededRandom(seed);
      const [axis, angle] = [randomDirection(random), 6 * random()];
      const pair = [shapes[seed % 5], shapes[Math.floor(seed / 5) % 5]];
      const offset = seed % 3 === 0 ? 40 : 0;
      const [a, b] = pair.map((mesh, side) =>
        mapped(tilted(subdivided(mesh, 1 + ((seed + side) % 2)), axis, angle), (point) =>
          point.map((part) => part + offset),
        ),
      );
      expectExact(a, b, pair);
    }
  });

  it('is exact for faces that miss being parallel by any small angle', () => {
    for (let exponent = 2; exponent <= 17; exponent += 0.5) {
      const [a, b] = [block(), cylinder(8)].map((mesh) => tilted(subdivided(mesh), [3, 1, 2], 0.7));
      expectExact(a, tilted(b, [1, -2, 0.3], 10 ** -exponent));
    }
  });

  it('is exact for needles, and for shapes of any scale', () => {
    const [a, b] = [cylinder(600), block()].map((mesh) => tilted(mesh, [1, 1, 2], 2));
    expectExact(a, b);
    for (const size of [1e-12, 1e12])
      expectExact(
        ...[cone(), block()].map((mesh) => mapped(mesh, (point) => point.map((part) => part * size))),
      );
  });

  it.each([
    ['single precision', Math.fround],
    ['six decimals', (part) => Number(part.toFixed(6))],
  ])('stays closed for tilted flat faces saved in %s', (_, round) => {
    for (let seed = 0; seed < 10; seed++) {
      const axis = randomDirection(seededRandom(seed));
      const pair = [block(), cylinder(8)];
      const [a, b] = pair.map((mesh) =>
        mapped(tilted(subdivided(mesh, 2), axis, 1), (point) => point.map(round)),
      );
      // The files themselves are only this near to the shapes.
      expectExact(a, b, pair, 1e-5);
    }
  });

  it('matches against a turned B as if its coordinates were turned', () => {
    const [a, b] = [cone(), block()].map(solidOf);
    const axis = [0.6, 0, 0.8];
    const rotation = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ].flatMap((unit) => rotate(unit, axis, 0.9));
    const turned = tilted(b, axis, 0.9);
    const mesh = morphAt(finish(matchSolids(a, b, { rotation })), a.positions, turned.positions, 0.5);
    expectClosed(mesh);
    expectNear(volumeOf(mesh), mixedVolume(a, turned, 0.5));
  });

  it('stops past five million triangles', () => {
    const lens = (axis) =>
      solidOf(
        tilted(
          mapped(cone(4000), ([x, y, z]) => [x, y / 1000, z]),
          axis,
          Math.PI / 2,
        ),
      );
    const [a, b] = [solidOf(cylinder(4000)), lens([1, 0, 0])];
    expect(() => finish(matchSolids(a, b))).toThrow(
      expect.objectContaining({ code: 'limit', message: expect.stringMatching(/5 million/) }),
    );
  });
});
