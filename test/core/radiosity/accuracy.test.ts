import { describe, expect, it } from 'vitest';
import { radiosityAt } from '../../../src/core/radiosity/display/probing.js';
import { RoomSurface } from '../../../src/core/radiosity/display/room-surface.js';
import { solveRadiosity } from '../../../src/core/radiosity/solve.js';
import { finish } from '../../../src/core/work.js';
import { fixturePath } from '../../support/paths.js';
import { errorsOf, readJson, sceneAt, TARGETS } from '../../support/radiosity/accuracy.js';
import { hardScenes } from '../../support/radiosity/hard-scenes.js';
import { PathTracer } from '../../support/radiosity/path-tracer.js';

const reference = async (name) => ({
  scene: await sceneAt(fixturePath('radiosity', `${name}.obj`)),
  expected: readJson(fixturePath('radiosity', `${name}.expected.json`)),
});

function expectAccuracy(scene, quality, expected) {
  const solved = finish(solveRadiosity(scene, { quality }));
  const errors = errorsOf(solved, expected);
  expect(errors.face, `face ${errors.worstFace}`).toBeLessThan(TARGETS[quality].face);
  expect(errors.probes).toBeLessThan(TARGETS[quality].probes);
  for (const { index, area } of expected.faces) expect(solved.faces[index].area / area).toBeCloseTo(1, 4);
  expect(solved.warnings).toEqual([]);
  return solved;
}

/** The far wall is lit smoothly, so each point there should be the mean of its neighbours. */
function expectNoSpeckles(solved) {
  const surface = new RoomSurface(solved.mesh);
  const at = (x, y) => radiosityAt(surface.nearest([x, y, 3], [0, 0, -1]), solved, solved.lighting)[0];
  for (let x = 0.4; x < 1.9; x += 0.083) {
    for (let y = 0.4; y < 1.5; y += 0.083) {
      const around = at(x + 0.15, y) + at(x - 0.15, y) + at(x, y + 0.15) + at(x, y - 0.15);
      expect(Math.abs((4 * at(x, y)) / around - 1), `speckle at ${x} ${y}`).toBeLessThan(0.02);
    }
  }
}

describe.each(['standard', 'high'])('%s quality', (quality) => {
  it.each(['cornell-box', 'two-rooms', 'table-room'])('matches the path-traced %s', async (name) => {
    const { scene, expected } = await reference(name);
    expectAccuracy(scene, quality, expected);
  });

  it.each(Object.keys(hardScenes))('matches our path tracer on %s', (name) => {
    const solved = expectAccuracy(
      hardScenes[name](),
      quality,
      readJson(fixturePath('radiosity/hard', `${name}.json`)),
    );
    // These two are lit by one small bright spot.
    if (quality === 'standard' && ['lamp-by-wall', 'uplighter'].includes(name)) expectNoSpeckles(solved);
  });
});

it('is within 0.5% in the furnace, on every face and at every vertex', async () => {
  const { scene, expected } = await reference('furnace');
  const solved = finish(solveRadiosity(scene));
  expect(errorsOf(solved, expected).face).toBeLessThan(0.005);
  const exact = expected.faces[0].radiosity;
  const worst = solved.lighting.vertices.reduce(
    (most, value, at) => Math.max(most, Math.abs(value / exact[at % 3] - 1)),
    0,
  );
  expect(worst).toBeLessThan(0.005);
});

describe('the path tracer of these tests', () => {
  const expectAgreement = (ours, theirs) =>
    ours.radiosity.forEach((value, channel) => {
      const noise = Math.hypot(ours.stderr[channel], theirs.stderr[channel]);
      expect(noise / value).toBeLessThan(0.03);
      expect(Math.abs(value - theirs.radiosity[channel])).toBeLessThan(4.5 * noise);
    });

  it.each([false, true])('agrees with the Cornell reference, with aimsAtSpots %s', async (aimsAtSpots) => {
    const { scene, expected } = await reference('cornell-box');
    const tracer = new PathTracer(scene, { aimsAtSpots });
    const probe = expected.probes.find(({ face, position }) => face === 2 && position[2] < 200);
    expectAgreement(tracer.radiosityOf(probe.face, 20_000, probe.position), probe);
    expectAgreement(tracer.radiosityOf(6, 20_000), expected.faces[6]);
  });

  it('agrees with it when following light from the lamp', async () => {
    const { scene, expected } = await reference('cornell-box');
    const faces = new PathTracer(scene).radiosityByParticles(100_000);
    for (const face of [0, 2, 3, 4, 5]) expectAgreement(faces[face], expected.faces[face]);
  });
});
