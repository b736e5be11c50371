import { describe, expect, it } from 'vitest';
import { readGrid } from '../../../src/core/formats/read-grid.js';
import { pixelRay, projectPoint } from '../../../src/core/geometry/camera.js';
import { addScaled, distance } from '../../../src/core/geometry/vector.js';
import { makePreset } from '../../../src/core/heightfield/generate/presets.js';
import { Navigator } from '../../../src/core/heightfield/view/navigation.js';
import { prepareTerrain, terrainBounds } from '../../../src/core/heightfield/prepared-terrain.js';
import { openingCamera } from '../../../src/core/heightfield/view/opening-camera.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import { sourceWith } from '../../support/maps.js';
import { bruteForce, gridOf, setUp } from '../../support/terrain.js';

const size = { width: 48, height: 36 };
const dem = (await readGrid(sourceWith('dem.tif'))).grid;
const preset = (name) => (seed) => finish(makePreset(name, { seed, resolution: 65 }));
const file =
  (height, ...rest) =>
  (seed) => ({ terrain: { grid: gridOf(41, 31, (x, y) => height(x, y, seed), ...rest) }, scene: {} });

/** Each gives a terrain for a seed. */
const SOURCES = {
  fractal: preset('fractal'),
  qaeb: preset('qaeb'),
  mount: preset('mount'),
  '3x3': preset('3x3'),
  'a GeoTIFF': () => ({ terrain: { grid: dem }, scene: {} }),
  'a high plain': file((x, y, seed) => 3000 + 50 * seed + Math.sin(x / 99), [30, 20]),
  'an island among voids': file((x, y, seed) => (Math.hypot(x - 8, y - 3) < 9 ? seed + Math.cos(x) : NaN)),
};

function stage(source, seed, exaggeration) {
  const { terrain, scene } = SOURCES[source](seed);
  const prepared = finish(prepareTerrain(terrain));
  const bounds = terrainBounds(prepared);
  const opening = openingCamera(bounds, { camera: scene.camera, bvh: { links: [] } }, size, { exaggeration });
  return {
    terrain,
    ground: prepared.ground,
    navigator: new Navigator(terrain, bounds, exaggeration),
    opening: { ...opening, up: [0, 0, 1] },
  };
}

/** Whether a picture would have any hit. Its columns are traced from the middle, until one has. */
function showsGround(terrain, view) {
  const { shader } = setUp(terrain, { ...view, ...size, pixelError: 0.25 });
  const columns = Array.from({ length: size.width }, (_, at) => (at + size.width / 2) % size.width);
  return columns.some((left) => finish(shader.renderStrip({ pass: 0, left, width: 1 })).hits > 0);
}

describe.each(Object.keys(SOURCES))('on %s', (source) => {
  it.each([1, 2, 3])('the eye stays above the ground, and the ground in the picture (seed %i)', (seed) => {
    const random = seededRandom(seed);
    const signed = () => 2 * random() - 1;
    const exaggeration = [1, 1, 4][seed % 3];
    let now = stage(source, 1, exaggeration);
    let camera = now.opening;
    for (let round = 0; round < 16; round++) {
      const [kind, a, b, x, y] = [
        Math.floor(5 * random()),
        signed(),
        signed(),
        size.width * random(),
        size.height * random(),
      ];
      // A gesture is many small moves the same way.
      for (let move = 0; move < 14; move++) {
        if (kind === 0) camera = now.navigator.turn(camera, size, a / 5, b / 8);
        if (kind === 1) camera = now.navigator.pan(camera, size, 5 * a, 5 * b);
        if (kind === 2 || kind === 3) camera = now.navigator.zoom(camera, size, a < 0.4 ? 0.78 : 1.28, x, y);
      }
      if (kind === 4) {
        now = stage(source, 2 + round, exaggeration);
        camera = now.navigator.settle(camera, size);
      }
      expect(now.ground.clearance(...camera.eye, 0.01), `round ${round}`).not.toSatisfy(
        (clearance) => clearance <= 0,
      );
      expect(showsGround(now.terrain, { ...camera, exaggeration }), `round ${round}`).toBe(true);
    }
  });
});

describe('zooming', () => {
  const { navigator, opening } = stage('a GeoTIFF', 1, 1);
  const [x, y] = [16, 15];
  const { origin, direction } = pixelRay({ ...opening, ...size }, x, y);
  const ground = addScaled(origin, direction, bruteForce(dem, origin, direction, 1e5));

  it('goes towards the ground under the pointer, which stays there, and stops two cells short', () => {
    let camera = navigator.zoom(opening, size, 0.5, x, y);
    expect(distance(camera.eye, ground) / distance(opening.eye, ground)).toBeCloseTo(0.5, 2);
    for (let notch = 0; notch < 60; notch++) camera = navigator.zoom(camera, size, 0.8, x, y);
    expect(projectPoint({ ...camera, ...size }, ground)).toEqual([
      expect.closeTo(x, 0),
      expect.closeTo(y, 0),
      expect.closeTo(58, -1),
    ]);
  });

  it('leaves a good camera alone when the terrain changes', () => {
    expect(navigator.settle(opening, size)).toBe(opening);
  });
});

it('a ridge hides what is behind it, and not what is on it', () => {
  const terrain = { grid: gridOf(41, 41, (x, y) => Math.max(0, 8 - Math.abs(y))) };
  const navigator = new Navigator(terrain, terrainBounds(finish(prepareTerrain(terrain))), 2);
  const hidden = [
    [0, -12, 0],
    [0, -3, 5],
    [0, 0, 8],
    [0, 4, 4],
    [0, 12, 0],
    [0, 12, 9],
  ].map(([x, y, z]) => navigator.hides([0, -60, 2 * 20], [x, y, 2 * z]));
  expect(hidden).toEqual([false, false, false, true, true, false]);
});
