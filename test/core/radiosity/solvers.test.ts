// What both solvers promise.
import { afterEach, describe, expect, it, vi } from 'vitest';
import { RayCaster } from '../../../src/core/geometry/bvh/ray-caster.js';
import { readSavedRoom } from '../../../src/core/radiosity/files/read-saved-room.js';
import { savedProgressOf } from '../../../src/core/radiosity/files/saved-progress.js';
import { writeSavedRoom } from '../../../src/core/radiosity/files/saved-room.js';
import { livingRoom } from '../../../src/core/radiosity/scene/living-room.js';
import { roomPreset } from '../../../src/core/radiosity/scene/presets.js';
import { SceneBuilder } from '../../../src/core/radiosity/scene/scene-builder.js';
import { createSolver } from '../../../src/core/radiosity/solve.js';
import { ItemBuffer } from '../../../src/core/radiosity/textbook/rendering/item-buffer.js';
import { finish } from '../../../src/core/work.js';
import { roomWith, triangulated } from '../../support/radiosity/hard-scenes.js';
import {
  advanced,
  illuminationOf,
  lit,
  pictureOf,
  started,
  worstDifference,
} from '../../support/radiosity/running.js';

const cornell = roomPreset('cornell');
const COARSE = { quality: 'textbook', hemicube: 16, patchSize: 0.7, subdivisions: 0 };
const edited = (changes) => cornell.materials.map((material) => ({ ...material, ...changes[material.name] }));
const recolored = edited({ lamp: { emission: [3, 9, 27] }, red: { reflectance: [0.1, 0.2, 0.9] } });

afterEach(() => vi.restoreAllMocks());

describe.each([
  ['textbook', COARSE],
  ['standard', { quality: 'standard' }],
])('%s quality', (_, options) => {
  const solver = finish(createSolver(cornell, options));
  const startWith = (materials, saved?) => finish(solver.start({ materials, lights: [] }, saved));

  it('has nothing lit before the first shot, with the ambient term kept apart', () => {
    const { lighting, faces } = pictureOf(startWith(cornell.materials));
    expect(new Set(lighting.vertices)).toEqual(new Set([0]));
    const absorbing = faces.reduce(
      (sum, { index, area }) =>
        sum + area * (1 - cornell.materials[cornell.faceMaterials[index]].reflectance[0]),
      0,
    );
    // Standard quality leaves out the floor under the boxes.
    expect(lighting.ambient[0] / ((16 * Math.PI * 0.2) / absorbing)).toBeCloseTo(1, 1);
  });

  it('is lit again in other colours with the form factors that it has, and matches a fresh solution', () => {
    advanced(startWith(cornell.materials));
    const spies = [
      vi.spyOn(ItemBuffer.prototype, 'render'),
      vi.spyOn(RayCaster.prototype, 'nearest'),
      vi.spyOn(RayCaster.prototype, 'isBlocked'),
    ];
    const again = pictureOf(advanced(startWith(recolored)));
    for (const spy of spies) expect(spy).not.toHaveBeenCalled();
    vi.restoreAllMocks();
    expect(worstDifference(again, lit({ ...cornell, materials: recolored }, options))).toBeLessThan(0.01);
  });

  it('keeps its exposure when a lamp is turned up, so that the picture brightens', () => {
    const { emission } = cornell.materials.find(({ name }) => name === 'lamp');
    const [own, doubled] = [1, 2].map((times) =>
      pictureOf(advanced(startWith(edited({ lamp: { emission: emission.map((value) => times * value) } })))),
    );
    expect(doubled.faces[0].radiosity[0] / own.faces[0].radiosity[0]).toBeCloseTo(2, 4);
    expect(doubled.lighting.exposure / own.lighting.exposure).toBeCloseTo(1, 4);
  });

  it('gives a dark room when its lamp is turned off', () => {
    const run = advanced(startWith(edited({ lamp: { emission: [0, 0, 0] } })));
    const { lighting } = pictureOf(run);
    expect(run.status).toMatchObject({ phase: 'done', unshot: 0 });
    expect(new Set([...lighting.vertices, ...lighting.elements, ...lighting.ambient])).toEqual(new Set([0]));
    expect(lighting.exposure).toBe(1);
  });

  it('goes on from a saved file as if it had not stopped', async () => {
    const first = advanced(startWith(recolored), 5);
    const solution = finish(first.solution());
    const room = {
      scene: cornell,
      materials: recolored,
      lights: [],
      options,
      solution,
      isFinished: false,
      state: first.state,
    };
    const { saved } = await readSavedRoom({
      name: 'saved.json',
      bytes: new TextEncoder().encode(writeSavedRoom(room).join('')),
    });
    const second = startWith(saved.materials, savedProgressOf(saved));
    expect(second.status.shots).toBe(5);
    expect(worstDifference(pictureOf(advanced(second)), pictureOf(advanced(first)))).toBeLessThan(1e-5);
  });

  it('reports progress that never falls within a phase', () => {
    const build = new SceneBuilder();
    // More facets than one step takes, in any of the phases.
    build.lathe(
      build.material('lamp', [0, 0, 0], [1, 1, 1]),
      [
        [1, 0],
        [0, 1],
      ],
      300,
    );
    const scene = build.scene('spire');
    const reports = [];
    const note = (progress) => reports.push(progress);
    finish(finish(createSolver(scene, options), note).start(illuminationOf(scene)), note);
    const falls = reports.filter(
      ({ phase, fraction }, at) =>
        phase === reports[at - 1]?.phase && fraction < reports[at - 1].fraction - 1e-12,
    );
    expect(falls).toEqual([]);
  });

  it('refuses a scene whose faces have no area', () => {
    const build = new SceneBuilder();
    build.face(build.material('lamp', [0, 0, 0], [1, 1, 1]), [0, 0, 0], [1, 1, 1], [2, 2, 2]);
    expect(() => started(build.scene('line'), options)).toThrow(/no face with any area/);
  });
});

describe('standard quality', () => {
  it('has the direct light as its first shot, and then one bounce a shot', () => {
    const run = started(roomPreset('two-rooms'));
    const darkFaces = (shots) =>
      pictureOf(advanced(run, shots)).faces.filter(({ radiosity }) => radiosity[0] === 0).length;
    const [direct, once, twice] = [darkFaces(1), darkFaces(2), darkFaces(3)];
    expect(direct).toBeGreaterThan(once + 3);
    expect(twice).toBe(0);
  });

  it('treats more emitting materials than there are lamps', () => {
    const withMaterials = (count) =>
      roomWith((build) => {
        const lamps = Array.from({ length: count }, (_, index) =>
          build.material(`${index}`, [0, 0, 0], [5, 5, 5]),
        );
        for (let index = 0; index < 18; index++)
          build.box(
            { bottom: lamps[index % count] },
            [0.2 + 0.2 * index, 2.5, 1],
            [0.35 + 0.2 * index, 2.5, 1.4],
          );
      });
    expect(worstDifference(lit(withMaterials(18)), lit(withMaterials(1)))).toBeLessThan(0.01);
  });

  it('previews a furnished room about as bright as it will be, and leaves no trace of that', () => {
    const scene = triangulated(livingRoom(2.8));
    const solver = finish(createSolver(scene));
    const preview = finish(solver.preview(illuminationOf(scene)));
    const [after, without] = [finish(solver.start(illuminationOf(scene))), started(scene)].map((run) => {
      // Every bounce, where the preview has only its first few. The slow final gather is left out.
      while (run.status.phase === 'shoot') run.steps.next();
      return pictureOf(run);
    });
    expect(preview.lighting.exposure / after.lighting.exposure).toBeCloseTo(1, 1);
    expect(after.faces).toEqual(without.faces);
    expect(
      Buffer.from(after.lighting.vertices.buffer).equals(Buffer.from(without.lighting.vertices.buffer)),
    ).toBe(true);
  });
});

describe('a scene that cannot be lit', () => {
  const whitened = (scene, reflectance) => ({
    ...scene,
    materials: scene.materials.map((material) => ({ ...material, reflectance })),
  });
  const closed = (reflectance) =>
    whitened(
      roomWith((build, { lamp }) => build.box({ bottom: lamp }, [1, 2.5, 1], [1.5, 2.5, 1.5])),
      reflectance,
    );

  it.each([
    ['a reflectance of 1', closed([1, 1, 1]), {}, /never dies away.*"wall".* of 1 in/],
    ['a reflectance of 1 in one channel', closed([0.5, 0.5, 1]), COARSE, /of 1 in blue/],
    ['a hemicube that makes light', closed([0.99, 0.99, 0.99]), { ...COARSE, hemicube: 4 }, /normalise them/],
    ['elements beyond counting', cornell, { quality: 'textbook', elementSize: 1e-4 }, /600,000 elements/],
  ])('is refused for %s', (_, scene, options, message) => {
    expect(() => lit(scene, options)).toThrow(message);
  });

  it('is not one that is perfectly white but open', () => {
    expect(lit(whitened(cornell, [1, 1, 1]), COARSE).faces[0].radiosity[0]).toBeGreaterThan(0);
  });
});
