// The textbook's progressive refinement. solvers.test.ts has what holds for both solvers.
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { addScaled, vectorAt } from '../../../src/core/geometry/vector.js';
import { RoomSurface } from '../../../src/core/radiosity/display/room-surface.js';
import { readSavedRoom } from '../../../src/core/radiosity/files/read-saved-room.js';
import { savedProgressOf } from '../../../src/core/radiosity/files/saved-progress.js';
import { roomPreset } from '../../../src/core/radiosity/scene/presets.js';
import { cornersOf } from '../../../src/core/radiosity/scene/scene.js';
import { createSolver } from '../../../src/core/radiosity/solve.js';
import { FormFactors } from '../../../src/core/radiosity/textbook/form-factors.js';
import { buildRoom } from '../../../src/core/radiosity/textbook/mesh/room.js';
import { buildSubstructure } from '../../../src/core/radiosity/textbook/substructure.js';
import { finish } from '../../../src/core/work.js';
import { fixturePath } from '../../support/paths.js';
import { errorsOf, readJson, sceneAt } from '../../support/radiosity/accuracy.js';
import { advanced, illuminationOf, lit, pictureOf, started } from '../../support/radiosity/running.js';

const cornell = roomPreset('cornell');
const COARSE = { quality: 'textbook', hemicube: 16, patchSize: 0.7, subdivisions: 0 };
const sum = (values) => values.reduce((total, value) => total + value, 0);

describe('progressive refinement', () => {
  it('always shoots from the patch with the most unshot power', () => {
    const run = started(cornell, { ...COARSE, patchSize: 0.2 });
    const emitted = sum(run.state.unshot);
    for (let shot = 1; shot <= 300; shot++) {
      const powers = Array.from({ length: run.patchCount }, (_, patch) =>
        sum(run.state.unshot.subarray(3 * patch, 3 * patch + 3)),
      );
      expect(powers[advanced(run, shot).shooters[0]]).toBe(Math.max(...powers));
    }
    expect(run.state.history).toHaveLength(300);
    expect(run.state.history[299]).toBeCloseTo(sum(run.state.unshot) / emitted, 6);
  });

  it('reaches the solution of the full system of equations', () => {
    const run = advanced(started(cornell, COARSE));
    const patches = Array.from({ length: run.patchCount }, (_, patch) => ({
      ...run.patchAt(patch),
      row: run.formFactorsFrom(patch),
    }));
    let powers = patches.map(() => 0);
    for (let sweep = 0; sweep < 100; sweep++) {
      const next = patches.map(({ area, emission }) => Math.PI * area * emission[0]);
      patches.forEach(({ row }, from) =>
        row.forEach((factor, to) => (next[to] += patches[to].reflectance[0] * factor * powers[from])),
      );
      powers = next;
    }
    const { area, radiosity } = pictureOf(run).faces[2];
    expect((radiosity[0] * area) / sum(powers.filter((_, patch) => patches[patch].face === 2))).toBeCloseTo(
      1,
      2,
    );
  });

  it('subdivides elements at the edges of shadows, and not on the ceiling', () => {
    const countsOf = (subdivisions) => {
      const { faces } = started(cornell, { ...COARSE, subdivisions }).mesh;
      return [0, 1].map((face) => faces.filter((owner) => owner === face).length);
    };
    const [[floor, ceiling], [finerFloor, sameCeiling]] = [countsOf(0), countsOf(2)];
    expect(finerFloor).toBeGreaterThan(2 * floor);
    expect(sameCeiling).toBe(ceiling);
  });

  it('has the same form factors when they do not fit in memory', () => {
    const { mesh } = finish(buildSubstructure(finish(buildRoom(cornell)), COARSE, illuminationOf(cornell)));
    const [tight, roomy] = [5000, undefined].map((memory) => finish(FormFactors.of(mesh, COARSE, memory)));
    for (let pass = 0; pass < 2; pass++)
      mesh.patches.forEach((_, patch) => expect(tight.rowOf(patch)).toEqual(roomy.rowOf(patch)));
    expect(tight.bytes).toBeLessThanOrEqual(5000);
    expect(roomy.bytes).toBeGreaterThan(50_000);
  });

  it('comes nearer to the path-traced Cornell box as its knobs are raised', async () => {
    const scene = await sceneAt(fixturePath('radiosity/cornell-box.obj'));
    const expected = readJson(fixturePath('radiosity/cornell-box.expected.json'));
    const [coarse, middling, fine] = [
      [16, 280, 0],
      [64, 110, 1],
      [160, 40, 1],
    ].map(([hemicube, patchSize, subdivisions]) =>
      errorsOf(lit(scene, { quality: 'textbook', hemicube, patchSize, subdivisions }), expected),
    );
    for (const measure of ['face', 'probes']) {
      expect(middling[measure]).toBeLessThan(coarse[measure] / 1.5);
      expect(fine[measure]).toBeLessThan(middling[measure] / 1.5);
    }
    expect(fine.probes).toBeLessThan(0.05);
  });
});

describe('a textbook room of version 1', async () => {
  const { saved } = await readSavedRoom({
    name: 'saved.json',
    bytes: readFileSync(fixturePath('radiosity/saved-v1.json')),
  });
  const resumed = (options) =>
    finish(finish(createSolver(saved.scene, options)).start(saved, savedProgressOf(saved)));

  it.each([0, 2])(
    'goes on from its shot and its picture, with its elements now subdivided %i times',
    (subdivisions) => {
      const run = resumed({ ...saved.options, subdivisions });
      expect(run.status.shots).toBe(20);
      const { mesh, lighting } = finish(run.solution());
      const [surface, before] = [new RoomSurface(saved.solution.mesh), saved.solution.lighting.elements];
      let differing = 0;
      mesh.faces.forEach((face, element) => {
        // What arrives at a black lamp is not in the picture.
        if (saved.materials[saved.scene.faceMaterials[face]].reflectance[0] === 0) return;
        const ring = Array.from(cornersOf(mesh.elements, element), (vertex) =>
          vectorAt(mesh.positions, vertex),
        );
        const center = ring.reduce((mean, corner) => addScaled(mean, corner, 1 / ring.length), mesh.origin);
        if (Math.abs(lighting.elements[3 * element] - before[3 * surface.nearest(center).element]) > 1e-4)
          differing++;
      });
      // An element that straddles two saved ones may take the light of either.
      expect(differing).toBeLessThan(0.02 * mesh.faces.length);
      expect(advanced(run).status.unshot).toBeLessThan(1e-3);
    },
  );

  it('ends with about the light of a room that was never saved', () => {
    const [after, fresh] = [pictureOf(advanced(resumed(saved.options))), lit(saved.scene, saved.options)];
    for (const wall of [0, 1, 2, 3, 4])
      expect(after.faces[wall].radiosity[0] / fresh.faces[wall].radiosity[0]).toBeCloseTo(1, 1);
  });
});
