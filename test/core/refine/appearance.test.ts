import { describe, expect, it } from 'vitest';
import { checkMmfSize, estimateMmfBytes } from '../../../src/core/formats/mmf/mmf-size.js';
import { writeMmf } from '../../../src/core/formats/mmf/mmf-writer.js';
import { makeMaterial } from '../../../src/core/geometry/color/material.js';
import { sphere } from '../../../src/core/geometry/shapes/primitives.js';
import { distance, dot, normalize, vectorAt } from '../../../src/core/geometry/vector.js';
import { Batches } from '../../../src/core/refine/draw/batches.js';
import { sizesOnGpu, withMipmaps } from '../../../src/core/refine/draw/mipmaps.js';
import { reduceMesh } from '../../../src/core/refine/simplify/reduce.js';
import { Refinement } from '../../../src/core/refine/refinement.js';
import { simplify } from '../../../src/core/refine/simplify.js';
import { faceLists } from '../../../src/core/refine/simplify/replay.js';
import { finish } from '../../../src/core/work.js';
import { COLORED_MODELS, HUES, paintedTexture, patchwork } from '../../support/colored-models.js';
import { comparePictures, rayCast } from '../../support/ray-cast.js';
import {
  drawnMesh,
  hierarchyOf,
  lumpyBall,
  SAMPLES,
  triples,
  unmatchedEdges,
} from '../../support/refine-samples.js';

const VIEW = { eye: [2.8, 2.2, 4.6], target: [0, 0, 0], up: [0, 1, 0], fov: 30, width: 300, height: 300 };

/** What is drawn of a mesh at each of these tolerances. */
function levelsOf(mesh, tolerances, goal = { criteria: ['error'] }) {
  const [hierarchy, batches] = [hierarchyOf(mesh), new Batches(mesh)];
  return tolerances.map((pixelError) => {
    const refinement = new Refinement(hierarchy, batches);
    finish(refinement.place({ view: VIEW, pixelError, ...goal }));
    const drawn = drawnMesh(finish(refinement.report()).updates, batches);
    return { ...drawn, positions: drawn.positions.map((value, at) => value + hierarchy.origin[at % 3]) };
  });
}

const ALL_LEVELS = [0, 1, 4, 16, 64, 5000];
const textured = (texture = paintedTexture(1, 1, () => HUES[0])) => [makeMaterial({ texture })];
const cornersOf = (mesh, value) => triples(mesh.triangles).map((face) => face.map(value));

describe('at every level of detail', () => {
  it('each face reads one chart of the texture, and no gutter', () => {
    const levels = levelsOf(COLORED_MODELS['textured ball'](12), ALL_LEVELS);
    for (const level of levels) {
      const inCharts = (corner) => [3 * level.cornerUvs[2 * corner], 2 * level.cornerUvs[2 * corner + 1]];
      for (const face of cornersOf(level, inCharts)) {
        expect(new Set(face.map((place) => place.map(Math.floor).join())).size).toBe(1);
        expect(Math.max(...face.flat().map((value) => Math.abs((value % 1) - 0.5)))).toBeLessThan(0.4001);
      }
    }
    expect(levels.at(-1).triangles.length / 3).toBeLessThan(40);
  });

  it('a seam that ends in the surface stays open', () => {
    // The texture of a sheet is torn along half its middle line, by a gap that grows towards the edge.
    const half = (side) => ({
      cells: [16, 8],
      place: (s, t) => [2 * s - 1, t + (side - 1) / 2, 0.1 * Math.sin(5 * s)],
      uv: (s, t) => [s, t + (side - 1) / 2 + side * Math.max(0, 20 * (s - 0.5))],
    });
    for (const level of levelsOf(patchwork([half(1), half(-1)], textured()), ALL_LEVELS)) {
      for (const face of cornersOf(level, (corner) => level.cornerUvs[2 * corner + 1]))
        expect(Math.min(Math.max(...face), -Math.min(...face))).toBeLessThan(2);
    }
  });

  it("the end of a seam, folded along it, leaves each face with its own side's values", () => {
    const half = (side) => ({
      cells: [4, 1],
      place: (s, t) => [s, t + (side - 1) / 2, 0],
      uv: (s) => [s, side * Math.max(0, 4 * s - 2)],
    });
    const mesh = patchwork([half(1), half(-1)], textured());
    const vertexAt = (x) => triples(mesh.positions).findIndex((point) => distance(point, [x, 0, 0]) === 0);
    const fold = {
      count: 1,
      pairs: Uint32Array.of(vertexAt(0.75), vertexAt(0.5)),
      offsets: new Float64Array(3),
    };
    const refinement = new Refinement(hierarchyOf(mesh, fold), new Batches(mesh));
    finish(refinement.place({ view: VIEW, pixelError: 1e4 }));
    const { positions, cornerUvs, triangles } = drawnMesh(finish(refinement.report()).updates);
    expect(triangles.length / 3).toBe(14);
    for (const face of triples(triangles)) {
      const side = Math.sign(face.reduce((sum, corner) => sum + positions[3 * corner + 1], 0));
      for (const corner of face) expect(side * cornerUvs[2 * corner + 1]).toBeGreaterThanOrEqual(0);
    }
  });

  it("a cube's sides keep their own colours and normals", () => {
    const levels = levelsOf(COLORED_MODELS['painted cube'](), ALL_LEVELS);
    for (const level of levels) {
      for (const corner of level.triangles) {
        const side = HUES.findIndex((hue) => distance(hue, vectorAt(level.colors, corner)) === 0);
        const outwards = side < 3 ? 1 : -1;
        expect([level.positions, level.normals].map((values) => values[3 * corner + (side % 3)])).toEqual([
          expect.closeTo(outwards, 3),
          outwards,
        ]);
      }
    }
    expect(levels[1].triangles.length / 3).toBeLessThan(40);
  });

  it('a flat face that runs into a fillet is flat, and the fillet is round', () => {
    const top = { cells: [6, 6], place: (s, t) => [2 * s - 1, 0, 1 - 2 * t] };
    const arc = (s) => [Math.sin((s * Math.PI) / 2), Math.cos((s * Math.PI) / 2)];
    const fillet = {
      cells: [6, 6],
      place: (s, t) => [1 + 0.3 * arc(s)[0], 0.3 * arc(s)[1] - 0.3, 1 - 2 * t],
    };
    const levels = levelsOf(patchwork([top, fillet]), ALL_LEVELS);
    for (const { positions, normals, triangles } of levels) {
      for (const face of triples(triangles).filter((corners) =>
        corners.some((corner) => positions[3 * corner] < 0.5),
      ))
        for (const corner of face) expect(vectorAt(normals, corner)).toEqual([0, 1, 0]);
    }
    const [{ positions, normals, triangles }] = levels;
    for (const corner of triangles.filter(
      (each) => positions[3 * each] > 1.01 && positions[3 * each + 1] > -0.29,
    )) {
      const radial = normalize([positions[3 * corner] - 1, positions[3 * corner + 1] + 0.3, 0]);
      expect(dot(radial, normalize(vectorAt(normals, corner)))).toBeGreaterThan(Math.cos(0.06));
    }
  });

  it('a seam of the texture leaves no mark in the shading', () => {
    for (const level of levelsOf(COLORED_MODELS['textured ball'](12), ALL_LEVELS)) {
      const normalAt = new Map(
        Array.from(level.triangles, (corner) => [
          `${vectorAt(level.positions, corner)}`,
          vectorAt(level.normals, corner),
        ]),
      );
      expect(triples(level.normals)).toEqual(
        triples(level.positions).map((point) => normalAt.get(`${point}`)),
      );
    }
  });

  it('a texture slides by no more than the tolerance on a flat sheet, where the geometry asks for nothing', () => {
    const place = (s, t) => [2 * s - 1, 2 * t - 1, 0];
    const stripes = paintedTexture(64, 64, (u, v) =>
      Array(3).fill(Math.sin(40 * u) * Math.sin(40 * v) > 0 ? 255 : 0),
    );
    const mesh = patchwork(
      [{ cells: [24, 24], place, uv: (s, t) => [s, (t + t * t) / 2] }],
      textured(stripes),
    );
    const view = { ...VIEW, eye: [0, 0, 5] };
    const [level] = levelsOf(mesh, [2], { view });
    const pixelsPerUnit = 150 / Math.tan(Math.PI / 12) / 5;
    for (const face of triples(level.triangles)) {
      const mean = (values, size, axis) =>
        face.reduce((sum, corner) => sum + values[size * corner + axis] / 3, 0);
      const t = Math.sqrt(0.25 + 2 * mean(level.cornerUvs, 2, 1)) - 0.5;
      const belongs = place(mean(level.cornerUvs, 2, 0), t);
      expect(
        pixelsPerUnit *
          distance(
            belongs,
            [0, 1, 2].map((axis) => mean(level.positions, 3, axis)),
          ),
      ).toBeLessThan(2);
    }
    expect(level.triangles.length).toBeLessThan(mesh.triangles.length / 3);
  });

  it('a border between materials on a flat sheet keeps its place with few triangles', () => {
    const border = (t) => 0.3 * Math.sin(6 * t);
    const side = (material) => ({
      cells: [16, 32],
      place: (s, t) => [border(t) * (material ? 1 - s : s) + (material ? s : s - 1), 2 * t - 1, 0],
      material,
    });
    const mesh = patchwork(
      [side(0), side(1)],
      [makeMaterial({ color: [1, 0, 0] }), makeMaterial({ color: [0, 0, 1] })],
    );
    const view = { ...VIEW, eye: [0, 0, 5], width: 100, height: 100 };
    const [level] = levelsOf(mesh, [1], { view });
    // A border that is 100 pixels long and strays by half a pixel spoils 50 of 5,600 pixels, in two channels.
    expect(comparePictures(rayCast(mesh, view, 2), rayCast(level, view, 2)).colorError).toBeLessThan(
      (170 * 50) / 5600,
    );
    expect(level.triangles.length).toBeLessThan(mesh.triangles.length / 10);
  });
});

it('averages mipmaps in linear light, from a picture brought to powers of two', () => {
  const checkered = paintedTexture(4, 2, (u, v) =>
    Array(3).fill((Math.floor(4 * u) + Math.floor(2 * v)) % 2 ? 255 : 0),
  );
  const ramp = paintedTexture(100, 3, (u) => [255 * u, 0, 0]);
  const [first, second] = finish(withMipmaps([{ texture: checkered }, { texture: ramp }])).map(
    ({ texture }) => texture.levels,
  );
  expect([...first.at(-1).data]).toEqual([188, 188, 188, 255]);
  expect(second.slice(0, 3).map(({ width, height }) => `${width}×${height}`)).toEqual([
    '128×4',
    '64×2',
    '32×1',
  ]);
  for (let x = 1; x < 127; x++)
    expect(Math.abs(second[0].data[4 * (128 + x)] - (255 * (x + 0.5)) / 128)).toBeLessThan(1.5);
});

it.each([
  ['that fit once they are powers of two', 4, { width: 4200, height: 3000 }, false, [4096, 4096]],
  ['that fit only until they grow to powers of two', 3, { width: 4400, height: 4400 }, false, [4096, 4096]],
  ['of pixel art, which is stretched', 1000, { width: 24, height: 24 }, true, [256, 256]],
])('keeps textures %s within 67 million texels', (_, count, image, nearest, [width, height]) => {
  expect(sizesOnGpu(Array(count).fill({ image, nearest }))).toEqual(Array(count).fill({ width, height }));
});

describe('a reduced mesh', () => {
  it('is closed where the original was only cut, and keeps survey coordinates', () => {
    const cut = SAMPLES.patches();
    const offset = [5e5, 4e6, 100];
    const { positions, triangles } = finish(
      reduceMesh({ ...cut, positions: cut.positions.map((value, at) => value + offset[at % 3]) }, 400),
    );
    expect([triangles.length / 3, unmatchedEdges(triangles)]).toEqual([400, 0]);
    for (const [x, y, z] of triples(positions.map((value, at) => value - offset[at % 3])))
      expect(Math.abs(Math.hypot(Math.hypot(x, y) - 1, z) - 0.4)).toBeLessThan(0.04);
  });

  it('is the original when that is small enough', () => {
    expect(finish(reduceMesh(sphere(3), 1000)).triangles).toHaveLength(sphere(3).triangles.length);
  });
});

describe('the size of an MMF', () => {
  it.each(['ball', 'knot', 'hills'])('is foreseen for the %s, on the large side', (name) => {
    const mesh = SAMPLES[name]();
    const sequence = finish(simplify(mesh));
    const { length } = Buffer.concat(
      finish(writeMmf(mesh, { ...sequence, ...finish(faceLists(mesh, sequence)) })),
    );
    expect(estimateMmfBytes(mesh) / length).toBeGreaterThan(1);
    expect(estimateMmfBytes(mesh) / length).toBeLessThan(1.15);
  });

  it('is refused before the work if it could not be read, with a number of faces that can', () => {
    const [positions, triangles] = [
      new Float64Array(3 * 2_250_000).fill(lumpyBall(1).positions[1]),
      new Uint32Array(3 * 4_500_000),
    ];
    const check = (faces) => checkMmfSize('scan.ply', { positions, triangles }, faces);
    expect(check).toThrow(/^scan.ply would make an MMF of about \d+ MB.*--faces 3\d00000/);
    expect(() => check(3_200_000)).not.toThrow();
  });
});
