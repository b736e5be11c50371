// Shapes for the morph tests, and measures of them that share no code with the matcher.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { readMesh } from '../../src/core/formats/read-mesh.js';
import { sourceOf } from '../../src/core/formats/source.js';
import { sphere } from '../../src/core/geometry/shapes/primitives.js';
import {
  cross,
  dot,
  length,
  normalize,
  rotate,
  scale,
  subtract,
  vectorAt,
} from '../../src/core/geometry/vector.js';
import { makeSolid } from '../../src/core/morph/solid.js';
import { seededRandom } from '../../src/core/random.js';
import { finish } from '../../src/core/work.js';
import { fixturePath } from './paths.js';

export const morphFixture = (name) => ({
  name,
  bytes: new Uint8Array(readFileSync(fixturePath('morph', name))),
});
export const fixtureMesh = async (name) => (await readMesh(sourceOf(morphFixture(name)))).mesh;
export const fixtureJson = (name) => JSON.parse(readFileSync(fixturePath('morph', name), 'utf8'));

export const solidOf = (mesh) => finish(makeSolid('shape.off', mesh));
export const meshOf = (points, faces) => ({
  positions: Float64Array.from(points.flat()),
  triangles: Uint32Array.from(faces.flat()),
});
export const pointsOf = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, vertex) => vectorAt(positions, vertex));
export const facesOf = ({ triangles }) =>
  Array.from({ length: triangles.length / 3 }, (_, face) => vectorAt(triangles, face));
export const mapped = (mesh, move) => meshOf(pointsOf(mesh).map(move), facesOf(mesh));
export const tilted = (mesh, axis, radians) =>
  mapped(mesh, (point) => rotate(point, normalize(axis), radians));
export const randomDirection = (random) => normalize([random() - 0.5, random() - 0.5, random() - 0.5]);
export const support = (mesh, direction) =>
  pointsOf(mesh).reduce((most, point) => Math.max(most, dot(point, direction)), -Infinity);

/** Each face's normal, as long as the face is large. */
export function areaVectors(mesh) {
  const points = pointsOf(mesh);
  return facesOf(mesh).map(([a, b, c]) =>
    cross(subtract(points[b], points[a]), subtract(points[c], points[a])).map((part) => part / 2),
  );
}

export const areaOf = (mesh) => areaVectors(mesh).reduce((sum, vector) => sum + length(vector), 0);

export const volumeOf = (mesh) =>
  areaVectors(mesh).reduce(
    (sum, vector, face) => sum + dot(vector, vectorAt(mesh.positions, mesh.triangles[3 * face])) / 3,
    0,
  );

/** Minkowski's cubic for convex shapes. Its mixed volumes need only faces and support functions. */
export function mixedVolume(a, b, t) {
  const mixed = (faces, other) => {
    const points = pointsOf(other);
    return areaVectors(faces).reduce(
      (sum, vector) => sum + Math.max(...points.map((point) => dot(point, vector))),
      0,
    );
  };
  const s = 1 - t;
  return s ** 3 * volumeOf(a) + s * s * t * mixed(a, b) + s * t * t * mixed(b, a) + t ** 3 * volumeOf(b);
}

/** Each edge is used once in each direction, and the Euler characteristic is as given. */
export function expectClosed(mesh, euler = 2) {
  const edges = facesOf(mesh).flatMap(([a, b, c]) => [
    [a, b],
    [b, c],
    [c, a],
  ]);
  const names = new Set(edges.map(String));
  expect(names.size, 'distinct directed edges').toBe(edges.length);
  expect(
    edges.filter(([from, to]) => !names.has(`${to},${from}`)),
    'unpaired edges',
  ).toEqual([]);
  expect(mesh.positions.length / 3 - mesh.triangles.length / 6, 'Euler characteristic').toBe(euler);
}

export const expectNear = (actual, expected, tolerance = 1e-9) =>
  expect(Math.abs(actual / expected - 1), `${actual} against ${expected}`).toBeLessThan(tolerance);

/** The hull of points in general position, adding one at a time. */
export function hullOf(points) {
  let faces = [
    [0, 1, 2],
    [0, 2, 1],
  ];
  points.forEach((point, index) => {
    if (index < 3) return;
    const sees = ([a, b, c]) =>
      dot(cross(subtract(points[b], points[a]), subtract(points[c], points[a])), subtract(point, points[a])) >
      0;
    const edges = faces.filter(sees).flatMap(([a, b, c]) => [
      [a, b],
      [b, c],
      [c, a],
    ]);
    const names = new Set(edges.map(String));
    const horizon = edges.filter(([from, to]) => !names.has(`${to},${from}`));
    faces = [...faces.filter((face) => !sees(face)), ...horizon.map((edge) => [...edge, index])];
  });
  return meshOf(points, faces);
}

export const randomHull = (random, count) =>
  hullOf(
    Array.from({ length: count }, () => randomDirection(random).map((part, axis) => part * (1 + axis / 3))),
  );

/** A sphere with noise on its radius, whose morphs are as large for its size as a scan's. */
export function roughBall(detail, seed) {
  const random = seededRandom(seed);
  return mapped(sphere(detail), (point) => scale(point, 1 + random() / detail));
}

/** Cuts each triangle into four, which leaves the shape as it was but for rounding. */
export function subdivided(mesh, times = 1) {
  if (times === 0) return mesh;
  const points = pointsOf(mesh);
  const middles = new Map();
  const middle = (a, b) => {
    const name = [Math.min(a, b), Math.max(a, b)].join();
    if (!middles.has(name))
      middles.set(name, points.push(points[a].map((part, k) => (part + points[b][k]) / 2)) - 1);
    return middles.get(name);
  };
  const faces = facesOf(mesh).flatMap(([a, b, c]) => {
    const [ab, bc, ca] = [middle(a, b), middle(b, c), middle(c, a)];
    return [
      [a, ab, ca],
      [b, bc, ab],
      [c, ca, bc],
      [ab, bc, ca],
    ];
  });
  return subdivided(meshOf(points, faces), times - 1);
}
