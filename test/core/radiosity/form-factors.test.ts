import { describe, expect, it } from 'vitest';
import { addScaled, dot, normalize, scale } from '../../../src/core/geometry/vector.js';
import {
  formFactorTable,
  hemicubeTable,
  inspectPatch,
} from '../../../src/core/radiosity/display/inspection.js';
import { roomPreset } from '../../../src/core/radiosity/scene/presets.js';
import { SceneBuilder } from '../../../src/core/radiosity/scene/scene-builder.js';
import {
  BACK,
  Hemicube,
  NOTHING,
  SIDES,
  unfoldedCell,
} from '../../../src/core/radiosity/textbook/hemicube.js';
import { Fragment, lambertFactor, seenFrom } from '../../../src/core/radiosity/visibility/view-factor.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import { fixturePath } from '../../support/paths.js';
import { readJson } from '../../support/radiosity/accuracy.js';
import { hardScenes, roomWith } from '../../support/radiosity/hard-scenes.js';
import { PathTracer } from '../../support/radiosity/path-tracer.js';
import { advanced, lit, started } from '../../support/radiosity/running.js';

const { polygonToPolygon, pointToPolygon } = readJson(fixturePath('radiosity/view-factors.json'));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const textbook = (options?) => ({ quality: 'textbook', subdivisions: 0, ...options });
const rowsOf = (work) =>
  finish(work)
    .join('')
    .trim()
    .split('\n')
    .map((line) => line.split(','));

/** So dark that the second polygon has nothing worth shooting back. */
const REFLECTANCE = 1e-4;

function pairOf(from, to) {
  const build = new SceneBuilder();
  build.face(build.material('from', [0, 0, 0], [1, 1, 1]), ...from);
  build.face(build.material('to', [REFLECTANCE, REFLECTANCE, REFLECTANCE]), ...to);
  return build.scene('pair');
}

/** The form factor from one polygon to another: the share of the first's power that the second receives. */
function solvedFactor(from, to, options) {
  const [source, target] = lit(pairOf(from, to), options, options.quality ? Infinity : 1).faces;
  return (target.radiosity[0] * target.area) / (REFLECTANCE * Math.PI * source.area);
}

describe('the hemicube', () => {
  it('of resolution 4 has 4 × 4 cells on top and 4 × 2 on each side, with the delta form factors', () => {
    const { weights } = new Hemicube(4);
    expect(weights).toHaveLength(16 + 4 * 8);
    expect(weights[5]).toBeCloseTo(0.25 / (Math.PI * (0.25 ** 2 + 0.25 ** 2 + 1) ** 2), 7);
    expect(weights[16 + 4]).toBeCloseTo((0.75 * 0.25) / (Math.PI * (0.75 ** 2 + 0.75 ** 2 + 1) ** 2), 7);
    expect(sum(weights)).toBeGreaterThan(1.02);
    expect(sum(new Hemicube(4, { normalize: true }).weights)).toBeCloseTo(1, 6);
    expect(sum(new Hemicube(200).weights)).toBeCloseTo(1, 4);
  });

  it('unfolds into a cross in which neighbours across a fold see neighbouring directions', () => {
    const places = Array.from({ length: 48 }, (_, cell) => unfoldedCell(4, cell));
    expect(new Set(places.map(String)).size).toBe(48);
    // The top's corner cell at +x +y, and the top rows' cells of the +x and +y sides that touch it.
    expect([places[15], places[16 + 7], places[24 + 7]]).toEqual([
      [5, 2],
      [6, 2],
      [5, 1],
    ]);
    // The same at −x −y.
    expect([places[0], places[32 + 4], places[40 + 4]]).toEqual([
      [2, 5],
      [1, 5],
      [2, 6],
    ]);
  });

  it('converges on the form factors from a point', () => {
    const [coarse, middling, fine] = [8, 64, 512].map((hemicube) =>
      pointToPolygon.map(({ from: { position }, to, viewFactor }) => {
        const speck = [
          [-1, -1, 0],
          [1, -1, 0],
          [1, 1, 0],
          [-1, 1, 0],
        ].map((corner) => addScaled(position, corner, 1e-2));
        return Math.abs(solvedFactor(speck, to, textbook({ hemicube, patchSize: 1e3 })) / viewFactor - 1);
      }),
    );
    expect(sum(middling)).toBeLessThan(sum(coarse) / 3);
    expect(sum(fine)).toBeLessThan(sum(middling) / 3);
    expect(Math.max(...fine)).toBeLessThan(0.01);
  });

  it('converges on the form factors between polygons', () => {
    const errors = (hemicube, patchSize) =>
      polygonToPolygon
        .filter(({ name }) => !/10|0\.1/.test(name))
        .map(({ from, to, viewFactor }) =>
          Math.abs(solvedFactor(from, to, textbook({ hemicube, patchSize })) / viewFactor - 1),
        );
    const [coarse, fine] = [errors(8, 0.5), errors(128, 0.0625)];
    expect(sum(fine)).toBeLessThan(sum(coarse) / 5);
    expect(Math.max(...fine)).toBeLessThan(0.01);
  });

  it('does not brighten an open scene when normalised', () => {
    const { from, to } = polygonToPolygon[0];
    const [plain, normalized] = [false, true].map((normalizeFormFactors) =>
      solvedFactor(from, to, textbook({ hemicube: 4, patchSize: 1, normalizeFormFactors })),
    );
    // From the centre, the other square fills the four middle cells.
    expect(plain).toBeCloseTo(1 / (Math.PI * 1.125 ** 2), 6);
    expect(normalized).toBeCloseTo(plain / sum(new Hemicube(4).weights), 6);
  });

  // The centres of cells fall on the edges of a square that is seen from −½ to ½, and on the top and bottom of a side.
  it.each([
    ['top', [0, 0, 1], [0, 1, 0], [1, 0, 0]],
    ['+x', [1, 0, 0], [0, 0, 1], [0, 1, 0]],
    ['-x', [-1, 0, 0], [0, 0, 1], [0, -1, 0]],
    ['+y', [0, 1, 0], [0, 0, 1], [-1, 0, 0]],
    ['-y', [0, -1, 0], [0, 0, 1], [1, 0, 0]],
  ])('counts a centre on an edge on one side of a square only, on its %s', (side, forward, up, right) => {
    const [low, high] = side === 'top' ? [-0.5, 0.5] : [1 / 6, 5 / 6];
    const square = [
      [-0.5, low],
      [-0.5, high],
      [0.5, high],
      [0.5, low],
    ].map(([a, b]) => addScaled(addScaled(forward, right, a), up, b));
    const patch = [
      [-0.1, -0.1, 0],
      [0.1, -0.1, 0],
      [0.1, 0.1, 0],
      [-0.1, 0.1, 0],
    ];
    const { faces } = started(pairOf(patch, square), textbook({ hemicube: 6, patches: 'faces' })).hemicubeOn(
      0,
    );
    expect(faces.filter((face) => face === 1)).toHaveLength(side === 'top' ? 3 * 3 : 3 * 2);
  });

  it.each([4, 6, 10, 14])(
    'of resolution %i sees a square one away in half of its rows and columns',
    (hemicube) => {
      const centers = Array.from(
        { length: hemicube / 2 },
        (_, cell) => (2 * cell + Number(hemicube % 4 === 0)) / hemicube - 0.5,
      );
      const byHand = sum(
        centers.flatMap((x) =>
          centers.map((y) => (2 / hemicube) ** 2 / (Math.PI * (x * x + y * y + 1) ** 2)),
        ),
      );
      const run = started(roomPreset('two-patches'), textbook({ hemicube, patchSize: 1 }));
      expect(run.formFactorsFrom(0).get(1)).toBeCloseTo(byHand, 6);
    },
  );

  it('sees in each cell what a ray through its centre meets', () => {
    const scene = hardScenes.slanted();
    const [run, tracer] = [started(scene, textbook({ hemicube: 12 })), new PathTracer(scene)];
    const random = seededRandom(1);
    let backs = 0;
    for (let patch = 0; patch < run.patchCount; patch += 3) {
      const { cube, center, uAxis, vAxis, normal, faces } = run.hemicubeOn(patch);
      const directions = SIDES.flatMap((side) =>
        Array.from({ length: cube.rows(side) * 12 }, (_, cell) =>
          cube.centerOf(side, Math.floor(cell / 12), cell % 12),
        ),
      ).map(([u, v, up]) => addScaled(addScaled(scale(uAxis, u), vAxis, v), normal, up));
      directions.forEach((direction, cell) => {
        const seenAlong = (ray) => {
          const hit = tracer.trace(addScaled(center, run.mesh.origin, 1), ray, Infinity);
          return hit && dot(hit.normal, ray) > 0 ? BACK : (hit?.face ?? NOTHING);
        };
        if (faces[cell] === BACK) backs++;
        if (faces[cell] === seenAlong(direction)) return;
        // A centre on an edge may see either side of it.
        const beside = Array.from({ length: 60 }, () =>
          direction.map((value) => value + 4e-4 * (random() - 0.5)),
        );
        expect(beside.map(seenAlong)).toContain(faces[cell]);
      });
    }
    expect(backs).toBeGreaterThan(0);
  });
});

describe("Lambert's formula", () => {
  it.each(pointToPolygon)('is exact $name', ({ from, to, viewFactor }) => {
    const [[x, y, z], [normalX, normalY, normalZ]] = [from.position, normalize(from.normal)];
    const receiver = { x, y, z, normalX, normalY, normalZ };
    const factor = lambertFactor(seenFrom(Float64Array.from(to.flat()), receiver, new Fragment()), receiver);
    expect(factor / viewFactor).toBeCloseTo(1, 9);
  });

  it.each(polygonToPolygon)('gives standard quality within 0.5% for $name', ({ from, to, viewFactor }) => {
    expect(Math.abs(solvedFactor(from, to, {}) / viewFactor - 1)).toBeLessThan(0.005);
  });
});

describe('form factors for people', () => {
  const run = started(roomPreset('two-patches'), textbook({ hemicube: 400, patchSize: 1 }));

  it('are written as CSV from patch to patch', () => {
    const [header, ...rows] = rowsOf(formFactorTable(run));
    expect(header.join()).toBe('from_patch,from_face,from_area,to_patch,to_face,form_factor');
    expect(rows.map((row) => row.slice(0, 5).join())).toEqual(['0,0,1,1,1', '1,1,1,0,0']);
    for (const row of rows) expect(Number(row[5])).toBeCloseTo(0.239456, 4);
  });

  it('of standard quality add up to the form factor from square to square', () => {
    const rows = rowsOf(formFactorTable(started(roomPreset('two-patches')))).filter((row) => row[1] === '0');
    expect(new Set(rows.map((row) => row[4]))).toEqual(new Set(['1']));
    expect(sum(rows.map((row) => row[2] * row[5])) / 0.199825).toBeCloseTo(1, 2);
  });

  it('are painted so that density times area adds up to the form factor', () => {
    const { densities, sum: total, center } = inspectPatch(run, 0);
    expect(center.map((value) => Number(value.toFixed(4)) + 0)).toEqual([-0.5, 0, 0]);
    expect([...run.mesh.faces]).toEqual([0, 0, 0, 0, 1, 1, 1, 1]);
    expect(sum(densities) / 4).toBeCloseTo(0.239456, 4);
    expect(total).toBeCloseTo(0.239456, 4);
  });

  it('are listed cell by cell, each with its weight and what it sees', () => {
    const coarse = started(roomPreset('two-patches'), textbook({ hemicube: 4, patchSize: 1 }));
    const [header, ...rows] = rowsOf(hemicubeTable(coarse, 0));
    expect(header.join()).toBe('side,row,column,x,y,z,weight,sees,face,patch');
    expect(rows).toHaveLength(48);
    for (const [, , , x, y, z, weight] of rows)
      expect(Number(weight)).toBeCloseTo((0.25 * z) / Math.PI / (x * x + y * y + z * z) ** 2, 7);
    const seen = rows.filter((row) => row[7] !== 'nothing').map((row) => row.toSpliced(3, 4).join());
    expect(seen).toEqual([
      'top,1,1,front,1,1',
      'top,1,2,front,1,1',
      'top,2,1,front,1,1',
      'top,2,2,front,1,1',
    ]);
  });

  describe.each([textbook({ hemicube: 40 }), {}])('of a patch that is picked, with %j', (options) => {
    const scene = roomWith((build, { lamp }) => build.box({ bottom: lamp }, [1, 2.5, 1], [1.5, 2.5, 1.5]));
    const patchesOf = (picked, face) => [
      ...new Set(picked.mesh.patches.filter((_, at) => picked.mesh.faces[at] === face)),
    ];

    it('come with its colours, its area, and what it has yet to shoot', () => {
      const picked = started(scene, options);
      const [lamp, wall] = [6, 4].map((face) => inspectPatch(picked, patchesOf(picked, face)[0]));
      expect(lamp).toMatchObject({ face: 6, reflectance: [0, 0, 0] });
      lamp.emission.forEach((value, channel) => expect(value).toBeCloseTo([20, 18, 15][channel], 4));
      lamp.unshot.forEach((value, channel) => expect(value).toBeCloseTo(Math.PI * [20, 18, 15][channel], 4));
      expect(sum(patchesOf(picked, 6).map((patch) => picked.patchAt(patch).area))).toBeCloseTo(0.25, 5);
      expect(wall).toMatchObject({ emission: [0, 0, 0], unshot: [0, 0, 0] });
      expect(wall.reflectance[1]).toBeCloseTo(0.3, 6);
      expect(wall.sum).toBeCloseTo(1, 2);
      expect(advanced(picked, 1).patchAt(patchesOf(picked, 0)[0]).unshot[0]).toBeGreaterThan(0);
    });
  });
});

it('makes patch i of face i with patches="faces", whatever its shape, and whatever stands on it', () => {
  const scene = roomWith((build, { lamp, wall, block }) => {
    build.box({ bottom: lamp }, [1, 2.5, 1], [1.5, 2.5, 1.5]);
    build.face(wall, [0, 0, 0], [1, 1, 1], [2, 2, 2]);
    build.face(
      wall,
      ...[
        [3, 1],
        [3, 2],
        [3.2, 2],
        [3.2, 1.2],
        [3.8, 1.2],
        [3.8, 1],
      ].map(([x, z]) => [x, 1, z]),
    );
    build.box(block, [0.2, 0, 0.2], [0.8, 0.5, 0.8]);
  });
  const run = started(scene, textbook({ hemicube: 20, patches: 'faces' }));
  const facts = Array.from({ length: run.patchCount }, (_, patch) => run.patchAt(patch));
  expect(facts.map(({ face }) => face)).toEqual([...scene.faces.ends.keys()]);
  [12, 12, 10, 10, 7.5, 7.5, 0.25, 0, 0.32].forEach((area, face) =>
    expect(facts[face].area).toBeCloseTo(area, 6),
  );
  expect(
    addScaled(run.hemicubeOn(0).center, run.mesh.origin, 1).map((value) => Number(value.toFixed(3))),
  ).toEqual([2, 0, 1.5]);
  expect(run.formFactorsFrom(7).size).toBe(0);
  expect(advanced(run).status.phase).toBe('done');
});
