import { describe, expect, it } from 'vitest';
import { writeObj, writeOff } from '../../../src/core/formats/mesh/write/mesh-writers.js';
import { readMesh } from '../../../src/core/formats/read-mesh.js';
import { sourceOf } from '../../../src/core/formats/source.js';
import { buildCornerTable, facingEdge } from '../../../src/core/geometry/mesh/corner-table.js';
import { glider, PRIMITIVES, sphere } from '../../../src/core/geometry/shapes/primitives.js';
import { add, length, lerp, scale } from '../../../src/core/geometry/vector.js';
import { matchAllPairs } from '../../../src/core/morph/all-pairs.js';
import { matchSolids } from '../../../src/core/morph/match.js';
import { PRIMITIVE_NAMES } from '../../../src/core/geometry/shapes/primitive-names.js';
import { morphAt } from '../../../src/core/morph/tables.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import {
  areaOf,
  areaVectors,
  expectClosed,
  expectNear,
  facesOf,
  mapped,
  meshOf,
  mixedVolume,
  pointsOf,
  solidOf,
  subdivided,
  tilted,
  volumeOf,
} from '../../support/solids.js';

const box = tilted(PRIMITIVES.block(), [1, 2, 3], 1);
const ball = solidOf(sphere(2));
const reversed = (mesh, which = () => true) =>
  meshOf(
    pointsOf(mesh),
    facesOf(mesh).map((face, at) => (which(at) ? face.reverse() : face)),
  );
const joined = (a, b) =>
  meshOf(
    [...pointsOf(a), ...pointsOf(b)],
    [...facesOf(a), ...facesOf(b).map((face) => face.map((at) => at + a.positions.length / 3))],
  );
const soupOf = (mesh) =>
  meshOf(
    facesOf(mesh)
      .flat()
      .map((at) => pointsOf(mesh)[at]),
    [[...mesh.triangles.keys()]],
  );

/** The repaired mesh is the box again, as far as a morph can tell. */
function expectLikeBox(mesh, tolerance = 1e-9) {
  const solid = solidOf(mesh);
  const morph = morphAt(finish(matchSolids(solid, ball)), solid.positions, ball.positions, 0.5);
  expectClosed(morph);
  expectNear(volumeOf(morph), mixedVolume(box, ball, 0.5), tolerance);
  return solid;
}

function refusal(mesh) {
  try {
    solidOf(mesh);
  } catch (error) {
    expect(error.code).toBe('geometry');
    return error;
  }
  throw new Error('Expected a refusal.');
}

/** Puts new vertices along one side of a face's first edge, and fills the crack with triangles of no area. */
function withJunctions(mesh, face, fractions) {
  const [points, faces] = [pointsOf(mesh), facesOf(mesh)];
  const [[a, b, c]] = faces.splice(face, 1);
  const chain = [a, ...fractions.map((t) => points.push(lerp(points[a], points[b], t)) - 1), b];
  chain
    .slice(1)
    .forEach((vertex, at) => faces.push([chain[at], vertex, c], ...(at > 0 ? [[a, vertex, chain[at]]] : [])));
  return meshOf(points, faces);
}

describe('primitives', () => {
  it.each([...Object.entries(PRIMITIVES), ['glider', glider]])(
    '%s is one closed, outward sheet',
    (name, make) => {
      const mesh = make();
      expectClosed(mesh, name === 'torus' || name === 'chair' ? 0 : 2);
      expect(volumeOf(mesh)).toBeGreaterThan(0.01);
      expect(solidOf(mesh)).toMatchObject({ ...mesh, warnings: [] });
    },
  );

  it('are all listed by name', () => expect(Object.keys(PRIMITIVES)).toEqual(PRIMITIVE_NAMES));

  it.each([
    ['obj', writeObj],
    ['off', writeOff],
  ])('read back from %s bit for bit', async (extension, write) => {
    const mesh = tilted(sphere(30), [1, 2, 3], 1);
    const bytes = new TextEncoder().encode([...write(mesh)].join(''));
    const read = (await readMesh(sourceOf({ name: `ball.${extension}`, bytes }))).mesh;
    expect([...read.positions].every((value, at) => value === mesh.positions[at])).toBe(true);
    expect(read.triangles.join()).toBe(mesh.triangles.join());
  });
});

describe('a corner table', () => {
  it('pairs each corner with the one that faces the same edge', () => {
    const { table, nonManifold } = finish(buildCornerTable(PRIMITIVES.chair()));
    expect(nonManifold).toEqual([]);
    table.opposites.forEach((opposite, corner) => {
      expect(facingEdge(table, opposite)).toEqual(facingEdge(table, corner).reverse());
    });
  });
});

describe('repair', () => {
  it('welds a soup, even one whose copies of a vertex differ by rounding', () => {
    expect(expectLikeBox(soupOf(box)).warnings).toEqual([]);
    const random = seededRandom(1);
    const jittered = mapped(soupOf(box), (point) => point.map((part) => part + 1e-7 * random()));
    expect(expectLikeBox(jittered, 1e-5).positions).toHaveLength(24);
  });

  it('turns a mesh that is inside out, wholly or in part, and leaves its input alone', () => {
    const inverted = reversed(box);
    expectLikeBox(inverted);
    expect(inverted).toEqual(reversed(box));
    expectLikeBox(reversed(box, (face) => face % 3 === 0));
  });

  it('turns each part by itself, but keeps a cavity', () => {
    const apart = mapped(box, (point) => add(scale(point, 0.5), [3, 0, 0]));
    expectNear(volumeOf(solidOf(joined(box, reversed(apart)))), 1.125 * volumeOf(box));
    const hollow = joined(box, reversed(mapped(box, (point) => scale(point, 0.5))));
    for (const mesh of [hollow, reversed(hollow)]) expectNear(volumeOf(solidOf(mesh)), 0.875 * volumeOf(box));
  });

  it('ignores unused vertices and triangles that name a vertex twice', () => {
    const solid = expectLikeBox(meshOf([...pointsOf(box), [1e9, 0, 0]], [...facesOf(box), [0, 0, 1]]));
    expect(solid.positions).toEqual(box.positions);
  });

  it.each([[[0.5]], [[0.1, 0.3, 0.35, 0.9]], [[0]], [[1]], [[0.4, 0.4, 0.4]]])(
    'removes triangles without area at %j',
    (fractions) => {
      for (let face = 0; face < 12; face++) {
        const solid = expectLikeBox(
          withJunctions(withJunctions(box, face, fractions), (5 * face) % 11, [0.25]),
        );
        expect(Math.min(...areaVectors(solid).map(length))).toBeGreaterThan(1e-4);
      }
    },
  );

  it('removes them when single precision has given them a little area', () => {
    for (let face = 0; face < 12; face++) {
      expectLikeBox(
        mapped(withJunctions(box, face, [0.3]), (point) => point.map(Math.fround)),
        1e-5,
      );
    }
  });

  it('caps holes and counts them', () => {
    const holed = meshOf(pointsOf(box), facesOf(box).slice(2));
    expect(expectLikeBox(holed).warnings).toEqual(['shape.off has 1 hole, now capped.']);
    const chair = PRIMITIVES.chair();
    const isSole = (face) => face.every((at) => pointsOf(chair)[at][1] === -0.5);
    const solid = solidOf(
      meshOf(
        pointsOf(chair),
        facesOf(chair).filter((face) => !isSole(face)),
      ),
    );
    expect(solid.warnings).toEqual(['shape.off has 4 holes, now capped.']);
    expectNear(areaOf(solid), areaOf(chair));
  });

  it('parts surfaces that touch at a vertex', () => {
    const points = [
      [0, 0, 0],
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
      [-1, 0, 0],
      [0, -1, 0],
      [0, 0, -1],
    ];
    const tetrahedron = (a, b, c) => [
      [0, b, a],
      [0, a, c],
      [0, c, b],
      [a, b, c],
    ];
    const solid = solidOf(meshOf(points, [...tetrahedron(1, 2, 3), ...tetrahedron(4, 6, 5)]));
    expectClosed(solid, 4);
    expectNear(volumeOf(solid), 1 / 3);
  });

  it('gives any damaged mesh a sound table, which the search matches as all pairs do', () => {
    for (let seed = 0; seed < 300; seed++) {
      const random = seededRandom(seed);
      const base = seed % 2 ? sphere(2) : subdivided(PRIMITIVES.block());
      const points = pointsOf(base).map((point, _, all) =>
        random() < 0.1 ? all[Math.floor(random() * all.length)] : point,
      );
      const faces = facesOf(base)
        .filter(() => random() > (seed % 5) / 10)
        .map((face) => (random() < 0.2 ? face.reverse() : face));
      const vertex = () => Math.floor(random() * points.length);
      // Fins, inner walls and doubled faces.
      for (let extra = 0; extra < seed % 7; extra++) {
        const face = faces[Math.floor(random() * faces.length)];
        faces.push(random() < 0.5 ? [...face] : face.with(0, vertex()));
      }
      const solid = solidOf(meshOf(points, faces));
      const isPaired = (opposite, corner) =>
        String(facingEdge(solid, opposite)) === String(facingEdge(solid, corner).reverse());
      expect(solid.opposites.every(isPaired), `seed ${seed}`).toBe(true);
      const { counts } = finish(matchSolids(solid, ball));
      expect(counts.a).toBeGreaterThanOrEqual(solid.triangles.length / 3);
      if (seed < 70)
        expect(counts, `seed ${seed}`).toEqual(
          finish(matchSolids(solid, ball, { findMatches: matchAllPairs })).counts,
        );
    }
  });
});

describe('non-manifold edges', () => {
  const cube = mapped(PRIMITIVES.block(), (point) => point.map((part) => (part > 0 ? 1 : 0)));
  /** Unit cubes as loose triangles, tilted, which the welding of seams then joins. */
  const voxels = (cells) =>
    tilted(
      soupOf(cells.map((cell) => mapped(cube, (point) => add(point, cell))).reduce(joined)),
      [1, 2, 3],
      1,
    );
  const withFaces = (mesh, faces, points = []) =>
    meshOf([...pointsOf(mesh), ...points], [...facesOf(mesh), ...faces]);

  it.each([
    ['an edge', [1, 1, 0], /^shape.off has 1 non-manifold edge, now repaired.$/],
    ['a face', [0, 1, 0], /^shape.off has [45] non-manifold edges, now repaired.$/],
  ])('part two cubes that share %s into the two cubes', (_, cell, warning) => {
    const solid = solidOf(voxels([[0, 0, 0], cell]));
    expect(solid.warnings.join()).toMatch(warning);
    expectClosed(solid, 4);
    expectNear(volumeOf(solid), 2);
    expectNear(areaOf(solid), 12);
  });

  it('part them too when any one face is wound the wrong way', () => {
    const cubes = voxels([
      [0, 0, 0],
      [1, 1, 0],
    ]);
    for (let flipped = 0; flipped < 24; flipped++) {
      const solid = solidOf(reversed(cubes, (face) => face === flipped));
      expect(solid.warnings, `face ${flipped}`).toHaveLength(1);
      expect(solid.opposites).not.toContain(-1);
      expectNear(volumeOf(solid), 2);
    }
  });

  it('part any heap of cubes into its cubes, also in single precision', () => {
    for (let seed = 0; seed < 20; seed++) {
      const random = seededRandom(seed);
      const cells = Array.from({ length: 27 }, (_, at) => [
        at % 3,
        Math.floor(at / 3) % 3,
        Math.floor(at / 9),
      ]).filter(() => random() < 0.6);
      const solid = solidOf(mapped(voxels(cells), (point) => point.map(Math.fround)));
      expectClosed(solid, 2 * cells.length);
      expectNear(volumeOf(solid), cells.length, 1e-5);
    }
  });

  it('drop a face that is there twice, and the second side of a mesh that has both', () => {
    expect(expectLikeBox(withFaces(box, facesOf(box).slice(3, 5))).triangles).toHaveLength(36);
    const open = meshOf(pointsOf(box), facesOf(box).slice(2));
    for (const mesh of [box, open])
      expect(expectLikeBox(withFaces(mesh, facesOf(reversed(mesh)))).triangles).toHaveLength(36);
  });

  it('leave a fin as a thin plate beside the whole solid, whichever way it faces', () => {
    for (const [a, b] of facesOf(cube).flatMap(([u, v]) => [
      [u, v],
      [v, u],
    ])) {
      const tip = lerp([0.5, 0.5, 0.5], lerp(pointsOf(cube)[a], pointsOf(cube)[b], 0.5), 3);
      const solid = solidOf(withFaces(cube, [[a, b, 8]], [tip]));
      expectClosed(solid, 4);
      expectNear(volumeOf(solid), 1);
      expect(solid.triangles).toHaveLength(3 * 14);
    }
  });

  it('cut a one-sided surface where the file itself disagrees', () => {
    const count = 24;
    const points = Array.from({ length: 2 * count }, (_, at) => {
      const [angle, side] = [(2 * Math.PI * (at >> 1)) / count, at % 2 ? 0.3 : -0.3];
      const radius = 1 + side * Math.cos(angle / 2);
      return [radius * Math.cos(angle), radius * Math.sin(angle), side * Math.sin(angle / 2)];
    });
    const faces = Array.from({ length: count }, (_, at) => {
      const [a, b, c, d] = [2 * at, 2 * at + 1, ...(at + 1 < count ? [2 * at + 2, 2 * at + 3] : [1, 0])];
      return [
        [a, c, b],
        [b, c, d],
      ];
    }).flat();
    const solid = solidOf(meshOf(points, [...faces.slice(20), ...faces.slice(0, 20)]));
    expect(solid.warnings[0]).toBe('shape.off has 1 non-manifold edge, now repaired.');
    expectClosed(solid);
    expect(
      pointsOf(solid)
        .slice(2 * count, 2 * count + 2)
        .toSorted(),
    ).toEqual(points.slice(0, 2).toSorted());
  });
});

describe('refusals', () => {
  it('count the outline of a flat mesh, open or two-sided', () => {
    const square = [
      [0, 0, 0],
      [1, 0, 0],
      [1, 1, 0],
      [0, 1, 0],
    ];
    const front = [
      [0, 1, 2],
      [0, 2, 3],
    ];
    for (const faces of [front, [...front, [1, 0, 3], [1, 3, 2]]]) {
      const { message, evidence } = refusal(tilted(meshOf(square, faces), [1, 2, 3], 1));
      expect(message).toMatch(/is flat.* 4 edges/);
      expect(evidence.edges).toHaveLength(8);
    }
  });

  it('name a point cloud', () => expect(refusal(meshOf(pointsOf(box), [])).message).toMatch(/point cloud/));
});
