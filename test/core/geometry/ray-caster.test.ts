import { describe, expect, it } from 'vitest';
import { RayCaster } from '../../../src/core/geometry/bvh/ray-caster.js';
import { buildTriangleBvh } from '../../../src/core/geometry/bvh/triangle-bvh.js';
import {
  cross,
  dot,
  lerp,
  normalize,
  rotate,
  subtract,
  vectorAt,
} from '../../../src/core/geometry/vector.js';
import { castRay } from '../../../src/core/kernels/cast-ray.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';

const casterOf = (positions, triangles = [...Array(positions.length / 3).keys()]) =>
  new RayCaster(finish(buildTriangleBvh(positions, triangles)));

const pointFrom = (random, size = 1) => [0, 1, 2].map(() => size * (random() - 0.5));

function soup(count, random) {
  return Array.from({ length: count }, () => {
    const [center, size] = [pointFrom(random), 1.5 * random() ** 3];
    return [0, 1, 2].flatMap(() => pointFrom(random, size).map((value, axis) => value + center[axis]));
  }).flat();
}

/** Some have a direction along an axis, or in a plane of two. */
const rayFrom = (random) => ({
  origin: pointFrom(random),
  direction: pointFrom(random).map((value, axis) => (axis > 0 && random() < 0.15 ? 0 : value)),
  far: random() < 0.5 ? 1e30 : random(),
});

/** Möller and Trumbore's test of every triangle, in doubles. */
function bruteForce(positions, { origin, direction, far }) {
  let best = { triangle: -1, distance: far, isBack: false };
  for (let triangle = 0; 9 * triangle < positions.length; triangle++) {
    const [a, b, c] = [0, 1, 2].map((corner) => vectorAt(positions, 3 * triangle + corner));
    const [ab, ac, offset] = [subtract(b, a), subtract(c, a), subtract(origin, a)];
    const [p, q] = [cross(direction, ac), cross(offset, ab)];
    const [u, v, distance] = [dot(offset, p), dot(direction, q), dot(ac, q)].map(
      (value) => value / dot(ab, p),
    );
    if (u >= 0 && v >= 0 && u + v <= 1 && distance > 0 && distance < best.distance)
      best = { triangle, distance, isBack: dot(ab, p) < 0 };
  }
  return best;
}

describe.each([1, 5, 37, 400])('rays at %i triangles, seeded by that number', (count) => {
  const random = seededRandom(count);
  const positions = soup(count, random);
  const caster = casterOf(positions);
  const rays = Array.from({ length: 400 }, () => rayFrom(random));
  // Aimed at the first triangle, so that even a lone one is hit.
  const middle = lerp(vectorAt(positions, 0), lerp(vectorAt(positions, 1), vectorAt(positions, 2), 0.5), 0.5);
  rays[0] = { origin: [1, 1, 1], direction: subtract(middle, [1, 1, 1]), far: 2 };

  it('meet what brute force finds', () => {
    expect(bruteForce(positions, rays[0]).triangle).toBeGreaterThan(-1);
    for (const ray of rays) {
      const { triangle, distance, isBack } = bruteForce(positions, ray);
      expect(caster.isBlocked(...ray.origin, ...ray.direction, ray.far)).toBe(triangle >= 0);
      expect(caster.nearest(...ray.origin, ...ray.direction, ray.far)).toBe(triangle);
      expect(caster.isBack).toBe(isBack);
      if (triangle >= 0) expect(caster.distance).toBeCloseTo(distance, 2);
    }
  });

  it('give the same bits in the kernel and in its twin', () => {
    for (const ray of rays) {
      const triangle = caster.nearest(...ray.origin, ...ray.direction, ray.far);
      const found = triangle < 0 ? -1 : 2 * triangle + Number(caster.isBack);
      expect({ found, distance: caster.distance }).toEqual(castRay(caster.bvh, ray));
    }
  });
});

describe('a ray', () => {
  const tilt = (point) => rotate(point, normalize([1, 2, 3]), 0.7);

  it('cannot leave a closed solid through an edge or a corner', () => {
    const ring = Array.from({ length: 200 }, (_, side) =>
      rotate([0.4, 0, 0], [0, 1, 0], (side * Math.PI) / 100),
    );
    const points = [...ring, [0, 0.3, 0], [0, -0.3, 0]].map(tilt);
    const triangles = ring.flatMap((_, at) => [at, (at + 1) % 200, 200, (at + 1) % 200, at, 201]);
    const caster = casterOf(points.flat(), triangles);
    const random = seededRandom(1);
    let escaped = 0;
    triangles.forEach((from, corner) => {
      const to = triangles[corner % 3 === 2 ? corner - 2 : corner + 1];
      for (const along of [0, random(), random(), random()]) {
        const origin = pointFrom(random, 0.1);
        const direction = subtract(lerp(points[from], points[to], along), origin);
        if (caster.nearest(...origin, ...direction) < 0) escaped++;
      }
    });
    expect(escaped).toBe(0);
  });

  it('meets the front of two triangles that lie back to back, from either side and at any slant', () => {
    const corners = [
      [-1, -1, 0],
      [1, -1, 0],
      [0, 1, 0],
    ].map(tilt);
    const caster = casterOf(corners.flat(), [0, 1, 2, 1, 0, 2]);
    const random = seededRandom(2);
    for (let ray = 0; ray < 500; ray++) {
      const [x, y, height] = pointFrom(random);
      const origin = tilt([x, y, height ** 3 + Math.sign(height) * 1e-3]);
      expect(caster.nearest(...origin, ...subtract([0, 0, 0], origin))).toBe(height > 0 ? 0 : 1);
      expect(caster.isBack).toBe(false);
    }
  });

  it.each([[[]], [[0, 0, 0, 1, 1, 1, 2, 2, 2]], [Array(9).fill(0)]])(
    'misses %j, which has no area',
    (positions) => {
      expect(casterOf(positions).nearest(0, 0, 1, 0, 0, -1)).toBe(-1);
    },
  );
});
