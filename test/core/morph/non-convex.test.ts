import { describe, expect, it } from 'vitest';
import { glider, PRIMITIVES, sphere, torus } from '../../../src/core/geometry/shapes/primitives.js';
import { add, cross, dot, perpendicular, scale, subtract } from '../../../src/core/geometry/vector.js';
import { matchAllPairs } from '../../../src/core/morph/all-pairs.js';
import { IDENTITY } from '../../../src/core/geometry/linear-map.js';
import { matchSolids } from '../../../src/core/morph/match.js';
import { NormalDiagram } from '../../../src/core/morph/normal-diagram.js';
import { rises } from '../../../src/core/morph/predicates.js';
import { morphAt, sourceFeaturesOf } from '../../../src/core/morph/tables.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import {
  areaVectors,
  facesOf,
  mapped,
  meshOf,
  pointsOf,
  randomDirection,
  solidOf,
  subdivided,
  support,
  tilted,
} from '../../support/solids.js';

const { block, chair, table, cone } = PRIMITIVES;

function rough(seed) {
  const random = seededRandom(seed);
  return mapped(sphere(3), (point) => scale(point, 0.6 + random()));
}

const pairs = [
  ['chair and table', chair(), table()],
  ['chair and itself, tilted', ...[chair(), chair()].map((mesh) => tilted(mesh, [1, 2, 3], 1))],
  ['torus and block', torus(), subdivided(block())],
  ['cone and glider', cone(), glider()],
  ['torus and itself', torus(12, 8), torus(12, 8)],
  ['two rough shapes', rough(1), rough(2)],
].map(([name, a, b]) => [name, solidOf(a), solidOf(b)]);

/** Each triangle or parallelogram by its vertex pairs, with its winding, whichever corner it starts from. */
function facetNames({ pairs: vertices, triangles, counts }) {
  const names = facesOf({ triangles }).map((face) =>
    face.map((at) => `${vertices[2 * at]}:${vertices[2 * at + 1]}`),
  );
  const first = counts.a + counts.b;
  const quads = names
    .slice(first)
    .flatMap((half, at) => (at % 2 ? [] : [[...half, names[first + at + 1][2]]]));
  return [...names.slice(0, first), ...quads]
    .map(
      (corners) => corners.map((_, at) => [...corners.slice(at), ...corners.slice(0, at)].join()).sort()[0],
    )
    .sort();
}

/** The depth of the first face that each ray of a small parallel view meets, or Infinity. */
function depthPicture(mesh, forward, frontsOnly = true) {
  const side = 40;
  const right = perpendicular(forward);
  const up = cross(right, forward);
  const points = pointsOf(mesh).map((point) => [
    ...[right, up].map((axis) => (dot(point, axis) / 1.9 + 0.5) * side),
    dot(point, forward),
  ]);
  const depths = new Array(side * side).fill(Infinity);
  for (const face of facesOf(mesh)) {
    const [a, b, c] = face.map((at) => points[at]);
    const area = (p, q, x, y) => (q[0] - p[0]) * (y - p[1]) - (q[1] - p[1]) * (x - p[0]);
    const whole = area(a, b, c[0], c[1]);
    if ((frontsOnly ? whole : Math.abs(whole)) < 1e-12) continue;
    const span = (k) => [
      Math.max(0, Math.ceil(Math.min(a[k], b[k], c[k]) - 0.37)),
      Math.min(side - 1, Math.max(a[k], b[k], c[k])),
    ];
    for (let [x, lastX] = span(0); x <= lastX; x++) {
      for (let [y, lastY] = span(1); y <= lastY; y++) {
        const weights = [
          [b, c],
          [c, a],
          [a, b],
        ].map(([p, q]) => area(p, q, x + 0.37, y + 0.37) / whole);
        if (Math.min(...weights) >= 0)
          depths[y * side + x] = Math.min(depths[y * side + x], dot(weights, [a[2], b[2], c[2]]));
      }
    }
  }
  return depths;
}

const differing = (a, b) =>
  a.filter((depth, at) => depth !== b[at] && !(Math.abs(depth - b[at]) < 1e-8)).length;

describe.each(pairs)('the morph of %s', (_, a, b) => {
  const morph = finish(matchSolids(a, b));
  const at = (t) => morphAt(morph, a.positions, b.positions, t);

  it('has the triangles that the all-pairs loop finds, each once', () => {
    const names = facetNames(morph);
    expect(names).toEqual(facetNames(finish(matchSolids(a, b, { findMatches: matchAllPairs }))));
    expect(new Set(names).size).toBe(names.length);
  });

  it('loses no face of A or B', () => {
    const origins = facesOf(morph).map((_, triangle) => sourceFeaturesOf(morph, triangle));
    for (const [side, solid] of [
      ['a', a],
      ['b', b],
    ]) {
      const kept = origins.filter(({ family }) => family === side).map((origin) => String(origin[side]));
      expect(new Set(kept)).toEqual(new Set(facesOf(solid).map(String)));
    }
  });

  it('blends the support functions', () => {
    const random = seededRandom(5);
    const mesh = at(0.3);
    for (const direction of [
      ...Array.from({ length: 30 }, () => randomDirection(random)),
      [0, 1, 0],
      [-1, 0, 0],
    ]) {
      expect(support(mesh, direction)).toBeCloseTo(
        0.7 * support(a, direction) + 0.3 * support(b, direction),
        10,
      );
    }
  });

  it('looks like A, then like B, with no holes between', () => {
    const forward = randomDirection(seededRandom(9));
    expect(differing(depthPicture(at(0), forward), depthPicture(a, forward))).toBe(0);
    expect(differing(depthPicture(at(1), forward), depthPicture(b, forward))).toBe(0);
    const middle = depthPicture(at(0.5), forward);
    expect(middle.filter(Number.isFinite).length).toBeGreaterThan(100);
    // Through a hole, one would see a back face, or a copy of A that the morph should enclose.
    expect(differing(middle, depthPicture(at(0.5), forward, false))).toBe(0);
    for (const end of pointsOf(b).filter((_, vertex) => vertex % 9 === 0)) {
      const inner = depthPicture(
        mapped(a, (start) => scale(add(start, end), 0.5)),
        forward,
      );
      expect(inner.filter((depth, pixel) => depth < middle[pixel] - 1e-8)).toEqual([]);
    }
  });
});

describe('the matching rules', () => {
  it('keep a face wherever a vertex is above all its neighbours', () => {
    const [a, b] = [rough(3), rough(4)].map(solidOf);
    const points = pointsOf(b);
    const isPeak = (normal, vertex) =>
      facesOf(b).every(
        (face) =>
          !face.includes(vertex) ||
          face.every((other) => dot(normal, subtract(points[other], points[vertex])) <= 0),
      );
    const expected = areaVectors(a).flatMap((normal) => points.filter((_, vertex) => isPeak(normal, vertex)));
    expect(expected.length).toBeGreaterThan(2 * facesOf(a).length);
    expect(finish(matchSolids(a, b)).counts.a).toBe(expected.length);
  });

  it('are exact where doubles cannot tell', () => {
    const faces = [
      [0, 1, 2],
      [0, 3, 1],
      [1, 3, 2],
      [2, 3, 0],
    ];
    const diagram = (points) => finish(NormalDiagram.of(solidOf(meshOf(points, faces)), IDENTITY));
    // Face 0 has the normal (1, 1, 1), and corner 2 faces the edge from vertex 0 to vertex 1.
    const slope = diagram([
      [3, 0, 0],
      [0, 3, 0],
      [0, 0, 3],
      [0, 0, 0],
    ]);
    for (const excess of [1e-30, -1e-30, 5e-324, -5e-324]) {
      const other = diagram([
        [0, 0, 0],
        [-0.1, 0.1, excess],
        [-0.1, 0, 0.1],
        [-0.1, 0, 0],
      ]);
      expect(rises(slope, 0, other, 2)).toBe(excess > 0);
    }
  });
});
