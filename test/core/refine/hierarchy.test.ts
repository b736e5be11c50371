import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { writeMmf } from '../../../src/core/formats/mmf/mmf-writer.js';
import { cylinder, sphere } from '../../../src/core/geometry/shapes/primitives.js';
import { addScaled, distance, dot, subtract, vectorAt } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { buildVertexHierarchy } from '../../../src/core/refine/build-hierarchy.js';
import { ActiveFront } from '../../../src/core/refine/front.js';
import { squaredDistanceToTriangle } from '../../../src/core/refine/measure-nodes/nearest-point.js';
import { refinePreset } from '../../../src/core/refine/explain/presets.js';
import { faceLists } from '../../../src/core/refine/simplify/replay.js';
import { simplify } from '../../../src/core/refine/simplify.js';
import { finish } from '../../../src/core/work.js';
import { fuzz } from '../../support/fuzz.js';
import { read } from '../../support/mesh-samples.js';
import { fixturePath } from '../../support/paths.js';
import { hierarchyOf, lumpyBall, SAMPLES, sheet, triples } from '../../support/refine-samples.js';

const [LOG, DELTA] = ['octahedron.mmf', 'octahedron-delta.mmf'].map((name) =>
  readFileSync(fixturePath('refine', name), 'utf8'),
);

async function build(content) {
  const { name, mesh, contractions } = await read('model.mmf', content);
  return finish(buildVertexHierarchy(mesh, contractions ?? finish(simplify(mesh)), name));
}

function distanceToMesh(positions, triangles, point) {
  const [at, weights] = [Float64Array.from(point), new Float64Array(3)];
  let least = Infinity;
  for (let first = 0; first < triangles.length; first += 3)
    least = Math.min(
      least,
      squaredDistanceToTriangle(
        positions,
        triangles[first],
        triangles[first + 1],
        triangles[first + 2],
        at,
        weights,
      ),
    );
  return Math.sqrt(least);
}

describe('an MMF', () => {
  it('gives the forest and the positions that its lines say', async () => {
    const { parents, positions, roots, height, vertexIds } = await build(LOG);
    expect([...parents]).toEqual([6, 7, 6, 7, 8, 9, 8, 9, -1, -1]);
    expect(triples(positions).slice(6)).toEqual([
      [0.5, 0.5, 0],
      [-0.5, -0.5, 0],
      [0.25, 0.25, 0.5],
      [-0.5, -0.5, 0],
    ]);
    expect([...vertexIds].slice(6)).toEqual([2, 1, 2, 1]);
    expect([[...roots], height]).toEqual([[9, 8], 2]);
  });

  it('is the same in both dialects, and with its lists in any order', async () => {
    const expected = await build(LOG);
    expect(await build(DELTA)).toEqual(expected);
    expect(await build(LOG.replace('1 5 & 2 6 4 8', '5 1 & 8 4 2 6'))).toEqual(expected);
  });

  it('is written in the long dialect, whichever it was read in', async () => {
    const { mesh, contractions } = await read('model.mmf', DELTA);
    const pieces = finish(writeMmf(mesh, { ...contractions, ...finish(faceLists(mesh, contractions)) }));
    expect(Buffer.concat(pieces).toString()).toBe(LOG.replace('-0 ', '0 ').replace('-2.5e-01', '-0.25'));
  });

  it('opens whole as release 0.1.0 wrote it', async () => {
    const hierarchy = await build(readFileSync(fixturePath('refine', 'ball-0.1.0.mmf')));
    const { positions } = sphere(2);
    expect(hierarchy).toMatchObject({ leafCount: 42, nodeCount: 82, faceCount: 80 });
    expect(hierarchy.positions.slice(0, positions.length)).toEqual(Float32Array.from(positions));
    expect(hierarchy.colors.slice(0, positions.length)).toEqual(
      Uint8Array.from(positions, (value) => Math.round(255 * (value + 0.5))),
    );
  });

  it('may stop early, and may join vertices that share no edge', async () => {
    const front = new ActiveFront(await build(`${LOG.split('v%')[0]}v% 5 6 0 0 -1 & 1 2 3 4 5 6 7 8`));
    expect([front.triangleCount, front.activeCount]).toEqual([8, 5]);
    front.adapt({ shouldSplit: () => true });
    expect([front.triangleCount, front.activeCount]).toEqual([8, 6]);
  });

  it.each([
    [LOG, 'v% 2 4', 'v% 2 1', /^model.mmf, line 18: vertex 1 is dead: it merged into another at line 17/],
    [LOG, 'v% 3 5', 'v% 4 5', /line 19: vertex 4 is dead/],
    [LOG, 'v% 2 4', 'v% 2 9', /line 18: .*9/],
    [
      LOG,
      '3 7 &',
      '3 6 &',
      /line 18: face 6 is listed as killed, but it does not hold both vertices 2 and 4/,
    ],
    [LOG, '3 7 &', '3 &', /line 18: face 7 holds both vertices 2 and 4, but is not listed as killed/],
    [LOG, '& 6 8', '& 6 8 1', /line 19: face 1 is listed as changed, but it is dead already/],
    [LOG, '& 6 8', '& 6', /line 19: face 8 holds just one of vertices 3 and 5, but is not listed as changed/],
    [DELTA, 'f- 7', 'f- 8', /line 21: face 8 is listed as killed/],
  ])('is refused with its line when it contradicts the mesh (%#)', async (text, from, to, message) => {
    await expect(build(text.replace(from, to))).rejects.toMatchObject({
      code: 'format',
      message: expect.stringMatching(message),
    });
  });

  it.each([LOG, DELTA])('is refused or refines to its own mesh, however it is damaged (%#)', (text) =>
    fuzz(new TextEncoder().encode(text), build, (hierarchy) => {
      const front = new ActiveFront(hierarchy);
      front.adapt({ shouldSplit: () => true });
      expect(front.triangleCount).toBe(hierarchy.faceCount);
      expect(Math.max(...front.triangles())).toBeLessThan(hierarchy.leafCount);
    }),
  );
});

describe('errors', () => {
  it('are measured to the nearest point of a triangle, which no sample of it beats', () => {
    const random = seededRandom(1);
    for (let round = 0; round < 300; round++) {
      const positions = Float32Array.from({ length: 9 }, () => Math.round(4 * random()));
      const point = [0, 1, 2].map(() => 8 * random() - 2);
      const weights = new Float64Array(3);
      const found = Math.sqrt(
        squaredDistanceToTriangle(positions, 0, 1, 2, Float64Array.from(point), weights),
      );
      const nearest = triples(positions).reduce(
        (sum, corner, side) => addScaled(sum, corner, weights[side]),
        [0, 0, 0],
      );
      expect(Math.min(...weights)).toBeGreaterThan(-1e-12);
      expect(distance(point, nearest)).toBeCloseTo(found, 9);
      // A point of a convex set is nearest when no corner lies beyond it.
      for (const corner of triples(positions))
        expect(dot(subtract(point, nearest), subtract(corner, nearest))).toBeLessThan(1e-9);
    }
  });

  it('are 2 ÷ √3 for the corners of the cube, above a tetrahedron that stays', () => {
    const { mesh, sequence } = finish(refinePreset('cube'));
    const { errors } = finish(buildVertexHierarchy(mesh, sequence));
    expect([...errors.subarray(8)]).toEqual([
      ...Array(4).fill(expect.closeTo(2 / Math.sqrt(3), 6)),
      Infinity,
      Infinity,
    ]);
  });

  it.each(
    ['thin ring', 'thin gear', 'flat gear', 'book'].flatMap((name) => [
      [name, true],
      [name, false],
    ]),
  )('bound the distance both ways on the %s (kernel: %s)', (name, useKernel) => {
    const mesh = SAMPLES[name]();
    const hierarchy = finish(buildVertexHierarchy(mesh, finish(simplify(mesh)), name, { useKernel }));
    const { positions, errors } = hierarchy;
    const front = new ActiveFront(hierarchy);
    for (const tolerance of [0.003, 0.02, 0.1]) {
      front.adapt({ shouldSplit: (node) => errors[node] > tolerance });
      const coarse = front.triangles();
      const there = [...new Set(mesh.triangles)].map((vertex) =>
        distanceToMesh(positions, coarse, vectorAt(positions, vertex)),
      );
      const back = triples(coarse).map((face) => {
        const middle = face.reduce(
          (sum, node) => addScaled(sum, vectorAt(positions, node), 1 / 3),
          [0, 0, 0],
        );
        return distanceToMesh(positions, mesh.triangles, middle);
      });
      expect(Math.max(...there, ...back)).toBeLessThanOrEqual(tolerance);
    }
    expect(front.triangleCount).toBeLessThan(hierarchy.faceCount / 2);
  });

  it('are not overestimated at the creases of long thin triangles', () => {
    const hierarchy = hierarchyOf(cylinder(400));
    const front = new ActiveFront(hierarchy);
    // A 40-sided prism, of 156 faces, is this far inside a cylinder of radius 0.36.
    front.adapt({ shouldSplit: (node) => hierarchy.errors[node] > 0.36 * (1 - Math.cos(Math.PI / 40)) });
    expect(front.triangleCount).toBeLessThan(2 * 156);
  });

  it('are not overestimated on a thin plate of slivers with a hole', () => {
    const outline = (u) => {
      const [x, y] = [Math.cos(2 * Math.PI * u), Math.sin(2 * Math.PI * u)];
      return [x, y].map((value) => value / Math.max(Math.abs(x), Math.abs(y)));
    };
    const hole = (u) => [0.6 + 0.1 * Math.cos(2 * Math.PI * u + 0.7), 0.1 * Math.sin(2 * Math.PI * u + 0.7)];
    const plate = sheet(
      128,
      4,
      (u, v) => [...(v < 0.5 ? outline(u) : hole(u)), v === 0 || v === 0.75 ? -0.02 : 0.02],
      'uv',
    );
    const front = new ActiveFront(hierarchyOf(plate));
    // A hole of 16 sides is this far inside the circle. With the plate's four corners, that makes 80 faces.
    front.adapt({ shouldSplit: (node) => front.hierarchy.errors[node] > 0.1 * (1 - Math.cos(Math.PI / 16)) });
    expect(front.triangleCount).toBeLessThan(2 * 80);
  });

  it('count colour, so that a picture on a flat sheet survives', () => {
    const plain = sheet(40, 40, (u, v) => [u, v, 0]);
    const paint = (shade) => ({
      ...plain,
      colors: Uint8Array.from(triples(plain.positions).flatMap((point) => Array(3).fill(shade(...point)))),
    });
    const [ramp, disc] = [(x) => 240 * x, (x, y) => (Math.hypot(x - 0.5, y - 0.5) < 0.3 ? 0 : 255)].map(
      (shade) => {
        const front = new ActiveFront(hierarchyOf(paint(shade)));
        front.adapt({ shouldSplit: (node) => front.hierarchy.errors[node] > 0.004 });
        return front;
      },
    );
    expect(ramp.triangleCount).toBeLessThan(40);
    const { positions, colors } = disc.hierarchy;
    expect(disc.triangleCount).toBeLessThan(disc.hierarchy.faceCount);
    for (const face of triples(disc.triangles())) {
      if (new Set(face.map((node) => colors[3 * node] > 127)).size === 1) continue;
      for (const node of face)
        expect(Math.abs(Math.hypot(...vectorAt(positions, node)) - 0.3)).toBeLessThan(0.08);
    }
  });
});

it('is the same for a surveyed model with or without an unreferenced vertex far away', () => {
  const ball = lumpyBall(6);
  const surveyed = ball.positions.map((value, at) => value + [5e5, 4e6, 100][at % 3]);
  const [clean, stray] = [surveyed, Float64Array.of(...surveyed, 0, 0, 0)].map((positions) =>
    hierarchyOf({ positions, triangles: ball.triangles }),
  );
  expect([stray.origin, stray.box]).toEqual([clean.origin, clean.box]);
  expect(stray.positions.slice(0, surveyed.length)).toEqual(clean.positions.slice(0, surveyed.length));
  expect(stray.positions.slice(3 * stray.leafCount)).toEqual(clean.positions.slice(3 * clean.leafCount));
});
