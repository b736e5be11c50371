import { describe, expect, it } from 'vitest';
import { writeMmf } from '../../../src/core/formats/mmf/mmf-writer.js';
import { surfaceArea } from '../../../src/core/geometry/mesh/measure.js';
import { cone } from '../../../src/core/geometry/shapes/primitives.js';
import { dot, length } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { buildVertexHierarchy } from '../../../src/core/refine/build-hierarchy.js';
import { measurePaths } from '../../../src/core/refine/explain/camera-paths.js';
import { faceLists } from '../../../src/core/refine/simplify/replay.js';
import { simplify } from '../../../src/core/refine/simplify.js';
import { finish } from '../../../src/core/work.js';
import { read } from '../../support/mesh-samples.js';
import { lumpyBall, meshOf, replayPlainly, SAMPLES, sheet } from '../../support/refine-samples.js';

const listOf = ({ starts, faces }, index) => [...faces.subarray(starts[index], starts[index + 1])];
const rising = (values) => values.toSorted((a, b) => a - b);

/** The mesh at the first moment that it has at most so many faces. */
function coarsened(mesh, faceCount) {
  let result;
  replayPlainly(mesh, finish(simplify(mesh)), ({ points, faces }) => {
    if (!result && faces.size <= faceCount) result = meshOf(points, [...faces.values()]);
  });
  return result;
}

describe.each(Object.keys(SAMPLES))('simplifying the %s', (name) => {
  const mesh = SAMPLES[name]();
  const sequence = finish(simplify(mesh));
  const steps = [];
  const { faces } = replayPlainly(mesh, sequence, ({ killed, changed, turns, faces }) =>
    steps.push({ killed, changed, turns, left: faces.size }),
  );

  it('contracts edges until no face has one', () => {
    expect([...faces.values()].filter((corners) => new Set(corners).size > 1)).toEqual([]);
    expect(steps.filter(({ killed }) => killed.length === 0)).toEqual([]);
  });

  it('turns no face over until a twentieth of them are left', () => {
    const early = steps.filter(({ left }) => left > mesh.triangles.length / 60);
    expect(early.length).toBeGreaterThan(0.9 * sequence.count);
    expect(early.flatMap(({ turns }) => turns).filter(([before, after]) => dot(before, after) < 0)).toEqual(
      [],
    );
  });

  it('lists the faces that a search of all of them finds', () => {
    const lists = finish(faceLists(mesh, sequence));
    for (const kind of ['killed', 'changed'])
      expect(steps.map((_, index) => rising(listOf(lists[kind], index)))).toEqual(
        steps.map((step) => rising(step[kind])),
      );
  });
});

it('keeps the boundary and the corners of a flat sheet, even in survey coordinates', () => {
  const coarse = coarsened(
    sheet(20, 20, (u, v) => [596_000 + 3 * u, 243_000 + 2 * v, 80]),
    2,
  );
  expect(surfaceArea(coarse)).toBeCloseTo(6, 4);
});

it('keeps a ball round', () => {
  const ball = sheet(
    40,
    20,
    (u, v) => {
      const [around, down] = [2 * Math.PI * u, Math.PI * (0.02 + 0.96 * v)];
      return [Math.sin(down) * Math.cos(around), Math.cos(down), Math.sin(down) * Math.sin(around)];
    },
    'u',
  );
  const { positions, triangles } = coarsened(ball, 200);
  // 200 equal triangles on a unit sphere have a circumradius of 0.22, and so sag by 0.024.
  for (const vertex of triangles)
    expect(Math.abs(length([...positions.subarray(3 * vertex, 3 * vertex + 3)]) - 1)).toBeLessThan(0.048);
});

it.each([
  ['a plane, where every cost is zero', () => sheet(64, 64, (u, v) => [u, v, 0])],
  ['a cone with a hub of 2,000 faces', () => cone(2000)],
])('makes a shallow tree of %s', (_, make) => {
  const mesh = make();
  const { height, leafCount } = finish(buildVertexHierarchy(mesh, finish(simplify(mesh))));
  expect(height).toBeLessThan(2 * Math.log2(leafCount));
});

it('gives the same pairs at any scale', () => {
  const ball = lumpyBall(6);
  const pairsAt = (scale) =>
    finish(simplify({ ...ball, positions: ball.positions.map((value) => value * scale) })).pairs;
  expect(pairsAt(2 ** -40)).toEqual(pairsAt(1));
  expect(pairsAt(2 ** 40)).toEqual(pairsAt(1));
});

it('gets through meshes that are no surface at all', () => {
  const random = seededRandom(1);
  const points = Array.from({ length: 60 }, () => [random(), random(), random()]);
  for (const mesh of [
    meshOf(
      points,
      Array.from({ length: 900 }, () => Math.floor(60 * random())),
    ),
    meshOf(
      points,
      points.slice(2).map((_, page) => [0, 1, page + 2]),
    ),
    meshOf(points, Array(500).fill([0, 1, 2])),
    sheet(8, 8, () => [1, 1, 1]),
    sheet(8, 8, (u, v) => [u + v, 0, 0]),
  ]) {
    const { points, faces } = replayPlainly(mesh, finish(simplify(mesh)));
    expect(points.flat().every(Number.isFinite)).toBe(true);
    expect([...faces.values()].filter((corners) => new Set(corners).size > 1)).toEqual([]);
  }
});

it('reports progress that never falls', () => {
  const mesh = lumpyBall();
  const fractions = { simplify: [], hierarchy: [], write: [], measure: [] };
  const note = ({ phase, fraction }) => fractions[phase].push(fraction);
  const sequence = finish(simplify(mesh), note);
  const hierarchy = finish(buildVertexHierarchy(mesh, sequence), note);
  finish(writeMmf(mesh, { ...sequence, ...finish(faceLists(mesh, sequence)) }), note);
  const view = { eye: [0, 0, 5], target: [0, 0, 0], up: [0, 1, 0], fov: 30, width: 20, height: 20 };
  finish(measurePaths(hierarchy, { view }), note);
  for (const values of Object.values(fractions)) {
    expect(values).toEqual(rising(values));
    expect(values.at(-1)).toBeCloseTo(1, 2);
  }
});

it('refuses a point cloud, and a mesh past the limit', () => {
  const { positions } = lumpyBall(2);
  expect(() => finish(simplify({ positions, triangles: new Uint32Array() }, 'scan.ply'))).toThrow(
    /^scan.ply has points but no faces/,
  );
  expect(() => finish(simplify({ positions, triangles: new Uint32Array(3 * 8_000_001) }))).toThrow(
    /limit .* 8 million/,
  );
});

it('writes an MMF that reads back as the same mesh, colours and contractions', async () => {
  const mesh = SAMPLES.knot();
  const sequence = finish(simplify(mesh));
  const lists = finish(faceLists(mesh, sequence));
  const file = await read('knot.mmf', Buffer.concat(finish(writeMmf(mesh, { ...sequence, ...lists }))));
  expect(file.mesh.triangles).toEqual(mesh.triangles);
  expect(file.mesh.colors).toEqual(mesh.colors);
  expect([...file.mesh.positions]).toEqual([...mesh.positions].map((value) => expect.closeTo(value, 14)));
  expect(file.contractions).toMatchObject({ pairs: sequence.pairs, ...lists });
  expect([...file.contractions.offsets]).toEqual(
    [...sequence.offsets].map((value) => expect.closeTo(value, 7)),
  );
});
