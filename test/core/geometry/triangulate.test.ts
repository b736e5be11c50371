import { expect, it } from 'vitest';
import { triangulate, triangulatePolygon } from '../../../src/core/geometry/mesh/triangulate.js';
import { add, dot, normalize, rotate } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { faceNormals } from '../../support/mesh-samples.js';

/** A skyline on a grid: concave, with many corners on straight sides, and of known area. */
function skyline(random) {
  const heights = Array.from({ length: 1 + Math.floor(8 * random()) }, () => 1 + Math.floor(3 * random()));
  const bottom = Array.from({ length: heights.length + 1 }, (_, x) => [x, 0, 0]);
  const top = heights.flatMap((y, x) =>
    y === heights[x - 1]
      ? [[x + 1, y, 0]]
      : [
          [x, y, 0],
          [x + 1, y, 0],
        ],
  );
  const points = [...bottom, ...top.reverse()];
  points.push(...points.splice(0, Math.floor(random() * points.length)));
  return { points, area: heights.reduce((sum, height) => sum + height) };
}

it('covers concave polygons exactly, facing their way and keeping every side, in any plane', () => {
  for (let seed = 0; seed < 1000; seed++) {
    const random = seededRandom(seed);
    const { points, area } = skyline(random);
    const axis = seed % 2 ? normalize([random(), random(), random()]) : [1, 0, 0];
    const angle = seed % 2 ? 7 * random() : ((seed % 8) * Math.PI) / 4;
    const positions = points.flatMap((point) => add(rotate(point, axis, angle), [7e5, 4e6, 100]));
    const triangles = triangulatePolygon(positions, [...points.keys()]);

    const areas = faceNormals({ positions, triangles }).map(
      (normal) => dot(normal, rotate([0, 0, 1], axis, angle)) / 2,
    );
    expect(areas, `seed ${seed}`).toHaveLength(points.length - 2);
    expect(Math.min(...areas), `seed ${seed}`).toBeGreaterThan(-1e-6);
    expect(
      areas.reduce((sum, part) => sum + part),
      `seed ${seed}`,
    ).toBeCloseTo(area, 6);
    const edges = triangles.map((from, at) => `${from} ${triangles[at % 3 === 2 ? at - 2 : at + 1]}`);
    expect(edges, `seed ${seed}`).toEqual(
      expect.arrayContaining(points.map((_, at) => `${at} ${(at + 1) % points.length}`)),
    );
  }
});

it('leaves open a hole that is joined to the outline by a cut', () => {
  const positions = [0, 0, 0, 3, 0, 0, 3, 3, 0, 0, 3, 0, 1, 1, 0, 1, 2, 0, 2, 2, 0, 2, 1, 0];
  const triangles = triangulatePolygon(positions, [0, 1, 2, 3, 0, 4, 5, 6, 7, 4]);
  expect(
    faceNormals({ positions, triangles }).reduce((sum, normal) => sum + Math.abs(normal[2]) / 2, 0),
  ).toBe(8);
});

it('keeps the order of faces, and those without area', () => {
  const polygons = { corners: Uint32Array.of(2, 1, 0, 0, 1, 2, 3), ends: Uint32Array.of(3, 7) };
  expect([...triangulate(new Float64Array(12), polygons)]).toEqual([2, 1, 0, 0, 1, 2, 0, 2, 3]);
});
