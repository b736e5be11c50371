// What must hold whatever the shape of the faces: no leaks, no seams, and no dependence on how a room is written.
import { describe, expect, it } from 'vitest';
import { add, rotate, scale, toRadians, vectorAt } from '../../../src/core/geometry/vector.js';
import { RoomSurface } from '../../../src/core/radiosity/display/room-surface.js';
import { roomPreset } from '../../../src/core/radiosity/scene/presets.js';
import { buildRoom } from '../../../src/core/radiosity/textbook/mesh/room.js';
import { SceneBuilder } from '../../../src/core/radiosity/scene/scene-builder.js';
import { cornersOf } from '../../../src/core/radiosity/scene/scene.js';
import { createSolver } from '../../../src/core/radiosity/solve.js';
import { finish } from '../../../src/core/work.js';
import { divided, moved, roomWith, tilted, triangulated } from '../../support/radiosity/hard-scenes.js';
import { lit, started, worstDifference } from '../../support/radiosity/running.js';

const QUICK = { quality: 'textbook', hemicube: 32 };

const reader =
  ({ at }) =>
  (position, normal) =>
    at(position, normal)[0];

/** The edges that no other element has the other way round. */
function openEdges({ positions, elements }) {
  const edges = new Set();
  elements.ends.forEach((_, element) => {
    const points = Array.from(cornersOf(elements, element), (vertex) => vectorAt(positions, vertex));
    points.forEach((point, corner) => edges.add(`${point} ${points[(corner + 1) % points.length]}`));
  });
  return [...edges].map((edge) => edge.split(' ')).filter(([from, to]) => !edges.has(`${to} ${from}`));
}

describe('a sealed room beside a lit one', () => {
  const parted = roomWith((build, { lamp, sheet, block }) => {
    build.box(sheet, [2.37, 0, 0], [2.37, 2.5, 3]);
    build.box({ bottom: lamp }, [1.9, 2.5, 1], [2.37, 2.5, 1.5]);
    build.at([1, 0, 1], 30, () => build.box(block, [-0.3, 0, -0.3], [0.3, 0.5, 0.3]));
  });
  const rounded = moved(tilted(triangulated(parted)), (point) =>
    point.map((value) => Number(value.toFixed(6))),
  );
  // Faces 5 and 7 are the far wall and the dark side of the partition.
  it.each([
    ['standard quality', parted, {}, [5, 7]],
    ['the textbook', parted, QUICK, [5, 7]],
    ['slanted triangles with six decimals', rounded, {}, [10, 11, 14, 15]],
  ])('stays at exactly 0 with %s', (_, scene, options, darkFaces) => {
    const { faces, mesh, lighting } = lit(scene, options);
    expect(
      faces.filter(({ radiosity }) => radiosity.every((value) => value === 0)).map(({ index }) => index),
    ).toEqual(darkFaces);
    if (scene !== parted) return;
    mesh.faces.forEach((_, element) => {
      const vertices = [...cornersOf(mesh.elements, element)];
      const isBeyond = vertices.some((vertex) => mesh.positions[3 * vertex] + mesh.origin[0] > 2.371);
      if (isBeyond)
        expect(
          vertices.flatMap((vertex) => vectorAt(lighting.vertices, vertex)).every((value) => value === 0),
        ).toBe(true);
    });
  });
});

describe('the Cornell box', () => {
  const cornell = roomPreset('cornell');
  const solved = lit(cornell);

  it('is the same on every run', () => {
    expect(lit(cornell, QUICK).lighting.vertices).toEqual(lit(cornell, QUICK).lighting.vertices);
  });

  it.each([
    ['far from the origin, in kilometres', (point) => add(scale(point, 1e-3), [5e5, 4e6, 300])],
    ['in micrometres', (point) => scale(point, 1e6)],
  ])('changes by less than 1% %s', (_, move) => {
    expect(worstDifference(lit(moved(cornell, move)), solved)).toBeLessThan(0.01);
  });

  it('is dark under a box, and lit right up to it', () => {
    const at = reader(solved);
    const beside = (offset) =>
      add([0.35, 0, 0.38], scale([-Math.cos(0.2967), 0, -Math.sin(0.2967)], 0.3 + offset));
    const under = new RoomSurface(solved.mesh).nearest(beside(-0.002), [0, 1, 0]);
    expect(vectorAt(solved.lighting.elements, under.element)).toEqual([0, 0, 0]);
    expect(at(beside(0.002), [0, 1, 0]) / at(beside(0.03), [0, 1, 0])).toBeGreaterThan(0.9);
  });

  it('is a mesh without cracks: every edge has a twin, but round the open front and the feet of the boxes', () => {
    const loose = openEdges(solved.mesh);
    expect(loose.length).toBeGreaterThan(0);
    expect(loose.flat().filter((point) => !/,1$|,-1,/.test(point))).toEqual([]);
  });
});

describe('a wall in parts', () => {
  const wallOf = (parts) => {
    const build = new SceneBuilder();
    const white = build.material('white', [0.7, 0.7, 0.7]);
    build.box(
      { bottom: white, top: white, front: white, left: white, right: white },
      [0, 0, 0],
      [3, 2, 2],
      'in',
    );
    build.box({ bottom: build.material('lamp', [0, 0, 0], [9, 9, 9]) }, [0.5, 1.99, 0.4], [1, 1.99, 0.8]);
    for (const part of parts) build.face(white, ...part.map(([x, y]) => [x, y, 0]));
    return lit(build.scene('wall'));
  };
  const whole = wallOf([
    [
      [0, 0],
      [3, 0],
      [3, 2],
      [0, 2],
    ],
  ]);

  it.each([
    [
      'split in two',
      [
        [
          [0, 0],
          [1.13, 0],
          [1.13, 2],
          [0, 2],
        ],
        [
          [1.13, 0],
          [3, 0],
          [3, 2],
          [1.13, 2],
        ],
      ],
    ],
    [
      'of a concave face and two triangles, with T-junctions',
      [
        [
          [0, 0],
          [3, 0],
          [3, 0.7],
          [1.13, 0.7],
          [1.13, 2],
          [0, 2],
        ],
        [
          [1.13, 0.7],
          [3, 0.7],
          [3, 2],
        ],
        [
          [1.13, 0.7],
          [3, 2],
          [1.13, 2],
        ],
      ],
    ],
  ])('%s matches the whole wall, with no seam', (_, parts) => {
    const split = wallOf(parts);
    const mean = split.faces
      .slice(6)
      .reduce((sum, { area, radiosity }) => sum + (area * radiosity[0]) / 6, 0);
    expect(mean / whole.faces[6].radiosity[0]).toBeCloseTo(1, 2);
    const [atSplit, atWhole] = [reader(split), reader(whole)];
    for (let y = 0.1; y < 1.7; y += 0.0731) {
      const [left, right] = [-1e-5, 1e-5].map((offset) => atSplit([1.13 + offset, y, 0], [0, 0, 1]));
      expect(left / right).toBeCloseTo(1, 3);
      expect(Math.abs(left / atWhole([1.13, y, 0], [0, 0, 1]) - 1)).toBeLessThan(0.02);
    }
  });
});

describe('faces', () => {
  const roomOf = (...faces) => {
    const build = new SceneBuilder();
    const gray = build.material('grey', [0.5, 0.5, 0.5]);
    for (const face of faces) build.face(gray, ...face);
    return finish(buildRoom(build.scene('faces')));
  };
  const square = [
    [0, 0, 0],
    [1, 0, 0],
    [1, 1, 0],
    [0, 1, 0],
  ];

  it('that are bent are split from the first corner to the third', () => {
    const { facets, faceAreas, size } = roomOf(square.with(1, [1, 0, 1]));
    expect(facets).toHaveLength(2);
    expect(faceAreas[0] * size ** 2).toBeCloseTo(0.5 + Math.sqrt(3) / 2, 9);
  });

  it('with many corners, or with repeated ones, keep their area', () => {
    const disc = Array.from({ length: 100 }, (_, side) => [
      Math.cos(side * 0.02 * Math.PI),
      Math.sin(side * 0.02 * Math.PI),
      3,
    ]);
    const { faceAreas, size } = roomOf(disc, [
      square[0],
      square[1],
      square[1],
      [1, 0.5, 0],
      square[2],
      square[3],
    ]);
    expect(faceAreas[0] * size ** 2).toBeCloseTo(50 * Math.sin(0.02 * Math.PI), 9);
    expect(faceAreas[1] * size ** 2).toBeCloseTo(1, 9);
  });

  it('without area are skipped with a warning', () => {
    const { facets, scene } = roomOf(
      square,
      [square[0], square[1], [2, 0, 0]],
      [square[0], square[0], square[0]],
    );
    expect(facets).toHaveLength(1);
    for (const options of [QUICK, {}])
      expect(finish(createSolver(scene, options)).warnings).toEqual(['Faces without area were skipped: 2.']);
  });

  it('that are repeated reflect once, and both report it', () => {
    const withCopies = (copies) =>
      lit(
        roomWith((build, { lamp, block, wall }) => {
          build.box({ bottom: lamp }, [1, 2.5, 1], [1.5, 2.5, 1.5]);
          build.box(block, [2, 0, 1], [3, 1, 2]);
          for (let copy = 0; copy < copies; copy++) build.box({ top: wall }, [2, 0, 1], [3, 1, 2]);
        }),
        QUICK,
      ).faces;
    const [once, thrice] = [withCopies(0), withCopies(2)];
    expect(thrice.slice(0, once.length)).toEqual(once);
    expect(thrice.at(-1).radiosity).toEqual(once[7].radiosity);
  });
});

describe('a room of many small triangles', () => {
  const room = roomWith((build, { lamp, wall, block }) => {
    build.box({ bottom: lamp }, [1, 2.49, 1], [1.5, 2.49, 1.5]);
    build.at([2.6, 0, 1.6], 23, () =>
      build.box({ ...block, bottom: wall }, [-0.4, -0.1, -0.4], [0.4, 0.8, 0.4]),
    );
  });
  const [plain, fine] = [lit(room), lit(divided(room, 24_000))];

  it('has the light of the same room in a few faces, right up to a box that is sunk into its floor', () => {
    const errors = [];
    for (let angle = 0; angle < 6.28; angle += 0.05) {
      const side = Math.max(Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle)));
      for (const reach of [0.41, 0.46, 0.9]) {
        const place = add([2.6, 0, 1.6], rotate([reach / side, 0, 0], [0, 1, 0], angle + toRadians(23)));
        errors.push(Math.abs(fine.at(place, [0, 1, 0])[0] / plain.at(place, [0, 1, 0])[0] - 1));
      }
    }
    errors.sort((a, b) => a - b);
    expect(errors[errors.length >> 1]).toBeLessThan(0.02);
    expect(errors.at(-1)).toBeLessThan(0.25);
  });
});

it('leaves no edge open where faces meet in T-junctions, or where a lamp lies in its ceiling', () => {
  const build = new SceneBuilder();
  const white = build.material('white', [0.7, 0.7, 0.7]);
  build.box(
    { bottom: white, top: white, front: white, left: white, right: white },
    [0, 0, 0],
    [3, 2, 2],
    'in',
  );
  build.box({ front: white }, [0, 0, 0], [1.13, 2, 0]);
  build.box({ front: white }, [1.13, 0, 0], [3, 0.77, 0]);
  build.box({ front: white }, [1.13, 0.77, 0], [3, 2, 0]);
  build.at([1, 2, 1], 31, () =>
    build.box({ bottom: build.material('lamp', [0, 0, 0], [9, 9, 9]) }, [-0.3, 0, -0.2], [0.3, 0, 0.2]),
  );
  for (const options of [{}, QUICK])
    expect(openEdges(started(build.scene('room'), options).mesh)).toEqual([]);
});
