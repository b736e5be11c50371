import { describe, expect, it } from 'vitest';
import { sourceAt } from '../../src/cli/files.js';
import { pixelRay } from '../../src/core/geometry/camera.js';
import { UP_VECTORS } from '../../src/core/geometry/camera/framing.js';
import { colorsAt, radiosityAt } from '../../src/core/radiosity/display/probing.js';
import { RoomSurface } from '../../src/core/radiosity/display/room-surface.js';
import { toneMapped } from '../../src/core/radiosity/display/tone.js';
import { readRoom } from '../../src/core/radiosity/files/read-room.js';
import { emits, sceneBox } from '../../src/core/radiosity/scene/scene.js';
import { solveRadiosity } from '../../src/core/radiosity/solve.js';
import { SurveyGeometry, pickByWeight } from '../../src/core/radiosity/survey/geometry.js';
import { seededRandom } from '../../src/core/random.js';
import { toSrgb } from '../../src/core/srgb.js';
import { finish } from '../../src/core/work.js';
import { conformancePath } from '../support/paths.js';
import { readJson } from '../support/radiosity/accuracy.js';
import { survey } from '../support/radiosity/rooms.js';

const rooms = Object.entries(readJson(conformancePath('rooms', 'expected.json'))).filter(
  ([name]) => name !== 'about',
);

describe.each(rooms)('%s', (name, expected) => {
  const read = async () => readRoom(await sourceAt(conformancePath('rooms', name)));

  it('has its shape, its lamps and its colours', async () => {
    const { scene } = await read();
    const { min, max } = sceneBox(scene);
    const geometry = new SurveyGeometry(
      { ...scene, materials: scene.materials.map((each) => ({ ...each, isGlass: false })) },
      'y',
    );
    expect(geometry.areas).toHaveLength(expected.triangles);
    [...expected.bounds.min, ...expected.bounds.max].forEach((value, at) =>
      expect(([...min, ...max][at] - value) / geometry.size).toBeCloseTo(0, 4),
    );
    expect((geometry.areas.reduce((a, b) => a + b) * geometry.size ** 2) / expected.area).toBeCloseTo(1, 3);
    // An emitter that is nearly transparent is no lamp.
    expect(scene.materials.filter(emits).map((material) => material.name)).toEqual(
      expected.emissiveMaterials.filter((lamp) => !expected.blendedMaterials?.includes(lamp)),
    );
    // The reference takes a mirror's and a glass ball's Kd as it stands.
    if (!scene.textures) return;
    const random = seededRandom(1);
    const colors = pickByWeight(geometry.areas, 20_000).map((triangle) => {
      const position = geometry.toScene(geometry.randomPoint(triangle, random));
      return colorsAt({ face: geometry.triangles.faces[triangle], position }, { scene }).reflectance;
    });
    expected.meanSrgb.forEach((mean, channel) => {
      const ours = colors.reduce((sum, color) => sum + 255 * toSrgb(color[channel]), 0) / colors.length;
      expect(Math.abs(ours - mean)).toBeLessThan(3);
    });
  });

  it('is lit as it comes, so that a walker sees it neither black nor washed out', async () => {
    const { scene, settings } = await read();
    const { up = 'y' } = settings;
    const room = finish(solveRadiosity(scene, settings));
    const camera = { ...survey(scene, up).walk, up: UP_VECTORS[up], width: 16, height: 12 };
    const surface = new RoomSurface(room.mesh);
    const levels = Array.from({ length: 16 * 12 }, (_, pixel) =>
      surface.hit(pixelRay(camera, (pixel % 16) + 0.5, (pixel >> 4) + 0.5)),
    )
      .filter(Boolean)
      .map((point) =>
        toSrgb(toneMapped(Math.max(...radiosityAt(point, room, room.lighting)), room.lighting.exposure)),
      )
      .sort((a, b) => a - b);
    expect(levels.length).toBeGreaterThan((16 * 12) / 2);
    expect(levels[Math.floor(0.1 * levels.length)]).toBeGreaterThan(0.08);
    expect(levels[Math.floor(0.75 * levels.length)]).toBeLessThan(0.97);
  });
});
