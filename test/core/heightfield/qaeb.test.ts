import { describe, expect, it } from 'vitest';
import { focalLength, pixelRay } from '../../../src/core/geometry/camera.js';
import { addScaled } from '../../../src/core/geometry/vector.js';
import { Landscape, sampleLandscape } from '../../../src/core/heightfield/generate/landscape.js';
import { makePreset } from '../../../src/core/heightfield/generate/presets.js';
import { QaebTracer } from '../../../src/core/heightfield/qaeb.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import { gridOf, mapView, placeOf, rayOf, render } from '../../support/terrain.js';

const { terrain, scene } = finish(makePreset('qaeb'));
const ground = new Landscape(terrain.landscape);
const { eye, target } = scene.camera;
const size = { width: 320, height: 240, fov: 40, up: [0, 0, 1] };

/** The distances up one column, and the steps that they took. */
function climb(view, column, { resumes = true } = {}) {
  const tracer = new QaebTracer(ground, 1 / focalLength(view));
  const rays = Array.from({ length: view.height }, (_, step) => {
    const { direction } = pixelRay(view, column + 0.5, view.height - step - 0.5);
    const ray = rayOf(view.eye, direction);
    if (!resumes) tracer.startColumn();
    tracer.trace(ray);
    return { direction, t: ray.far };
  });
  return { rays, steps: tracer.steps };
}

describe('QAEB', () => {
  it.each([
    ['level', { eye, target }],
    ['steep', { eye: addScaled(target, [0, -0.6, 1], 2000), target }],
    ['straight down', { eye: addScaled(target, [0, 0, 1], 3000), target }],
    ['rolled', { eye, target, up: [1, 0, 0.1] }],
    ['close', { eye: addScaled(target, [2, 3, 3], 1), target }],
  ])('is right to a pixel for a %s camera', (_, camera) => {
    const view = { ...size, ...camera };
    const errorAngle = 1 / focalLength(view);
    // In pixels, as they are wide at that distance.
    const depthUnder = (direction, t) => {
      const [x, y, z] = addScaled(view.eye, direction, t);
      return Math.max(Math.abs(x), Math.abs(y)) > ground.box.max[0]
        ? -1
        : (ground.heightAt(x, y, errorAngle * t) - z) / (errorAngle * t);
    };
    const rays = [3, 160, 300].flatMap((column) =>
      climb(view, column).rays.filter((_, row) => row % 8 === 0),
    );
    expect(rays.filter(({ t }) => t < Infinity).length).toBeGreaterThan(20);
    for (const { direction, t } of rays) {
      if (t < Infinity) expect(Math.abs(depthUnder(direction, t))).toBeLessThan(1);
      // From the eye in half strides, with no resuming, the ray is nowhere more than a pixel under the ground.
      let deepest = -Infinity;
      for (let s = 0.1; s < Math.min(t, 1e5); s *= 1 + errorAngle / 2)
        deepest = Math.max(deepest, depthUnder(direction, s));
      expect(deepest).toBeLessThan(1);
    }
  });

  it.each([0.5, 0.7, 0.8])('leaps through no peak at roughness %d', (roughness) => {
    const rough = new Landscape({ seed: 1, roughness });
    const [errorAngle, random] = [0.003, seededRandom(5)];
    const tracer = new QaebTracer(rough, errorAngle);
    for (let round = 0; round < 20; round++) {
      const [x, y, turn] = [9000 * random(), 9000 * random(), 7 * random()];
      const origin = [x, y, rough.heightAt(x, y, 0.01) + 300];
      const direction = [Math.cos(turn), Math.sin(turn), -0.3];
      tracer.log = [];
      tracer.startColumn();
      tracer.trace(rayOf(origin, direction));
      const leaps = tracer.log.filter(({ from, to }) => to - from > 2 * errorAngle * from);
      expect(leaps.length).toBeGreaterThan(0);
      // In pixels, where plain strides would have looked.
      let deepest = 0;
      for (const { from, to } of leaps) {
        for (let t = from; t < to; t *= 1 + errorAngle) {
          const [east, north, z] = addScaled(origin, direction, t);
          deepest = Math.max(deepest, (rough.heightAt(east, north, errorAngle * t) - z) / (errorAngle * t));
        }
      }
      expect(deepest, `round ${round}`).toBeLessThan(1);
    }
  });

  it('takes fewer steps by resuming from the hit below, in strides that grow with distance', () => {
    const view = { ...size, eye, target };
    expect(climb(view, 100).steps).toBeLessThan(climb(view, 100, { resumes: false }).steps / 3);
    const tracer = new QaebTracer(ground, 0.01);
    tracer.trace(rayOf(eye, [0, 0.8, -0.6]));
    tracer.log = [];
    tracer.trace(rayOf(eye, [0, 0.999, -0.045]));
    const strides = tracer.log.slice(1, 51);
    expect(strides).toHaveLength(50);
    for (const { from, to } of strides) expect((to - from) / from).toBeCloseTo(0.01, 9);
  });

  it('casts the shadow of a ridge with sides of 45°, to within half a stride of its crest', () => {
    const ridge = gridOf(65, 65, (x, y) => Math.max(0, 8 - Math.abs(y + 20)));
    const view = { ...mapView(64), traversal: 'qaeb', sun: [180, 15] };
    const { pixel } = render(ridge, view, { terrain: { ambient: 0, sides: 'open' } });
    const altitude = (15 * Math.PI) / 180;
    for (let row = 1; row < 44; row++) {
      const behind = 51.5 - row;
      const underCrest = 8 - behind * Math.tan(altitude);
      // Half a stride: a pixel, which is 1 m, and 0.04 of the way.
      const mayMiss = 1 + (0.04 * behind) / Math.cos(altitude);
      if (underCrest < 0 || underCrest > mayMiss)
        expect(pixel(32, row)[0] > 0, `${behind} m behind`).toBe(underCrest < 0);
    }
  });

  it.each([
    ['from below', -10],
    ['from above', 30],
  ])('lights an object as the exact tracer does, with the ground seen %s', (_, height) => {
    // A spike in a corner makes the terrain's box tall enough to hold the spheres.
    const plain = gridOf(65, 65, (x, y) => (x > 30 && y > 30 ? 20 : 0));
    const material = { color: [1, 0, 0], diffuse: 1, ambient: 0 };
    const description = {
      terrain: { color: [0, 1, 0], sides: 'open' },
      objects: [
        { type: 'sphere', center: [0, -36, 8], radius: 3, ...material },
        { type: 'sphere', center: [10, -28, 8], radius: 3, ...material },
      ],
    };
    const view = {
      eye: [0, -90, height],
      target: [0, -30, 5],
      fov: 25,
      width: 96,
      height: 96,
      sun: [135, 30],
    };
    const [exact, marched] = ['mipmap', 'qaeb'].map((traversal) =>
      render(plain, { ...view, traversal }, description).pixels.filter((red, at) => at % 4 === 0 && red > 0),
    );
    expect(exact.length).toBeGreaterThan(300);
    expect(marched).toEqual(exact);
  });

  it('finds nearly the exact hits on a grid', () => {
    const grid = gridOf(41, 30, (x, y) => 3 * Math.sin(x / 3) * Math.cos(y / 4));
    const [exact, marched] = ['mipmap', 'qaeb'].map(
      (traversal) => render(grid, { traversal, width: 200, height: 150 }).hits,
    );
    expect(Math.abs(marched / exact - 1)).toBeLessThan(0.01);
  });
});

describe('the landscape', () => {
  it.each([0, 0.5, 0.8])(
    'stays in its box, and never overstates a clearance, at roughness %d',
    (roughness) => {
      const landscape = new Landscape({ seed: 9, roughness });
      const random = seededRandom(2);
      for (let trial = 0; trial < 3000; trial++) {
        const [x, y, detail] = [1e5 * (random() - 0.5), 1e5 * (random() - 0.5), 10 ** (4 * random() - 2)];
        const height = landscape.heightAt(x, y, detail);
        const offset = Math.sign(random() - 0.5) * 10 ** (4 * random() - 1);
        const share = landscape.clearance(x, y, height + offset, detail) / offset;
        expect(height >= landscape.box.min[2] && height <= landscape.box.max[2]).toBe(true);
        expect(share > 0 && share < 1 + 1e-9).toBe(true);
      }
    },
  );

  it('gains detail at every scale, without a jump', () => {
    const places = Array.from({ length: 200 }, (_, index) => [37.3 * index, -11.9 * index]);
    const change = (from, to) =>
      Math.max(
        ...places.map((place) => Math.abs(ground.heightAt(...place, from) - ground.heightAt(...place, to))),
      );
    for (const detail of [16, 128, 4096, 65536].map((parts) => 5000 / parts)) {
      expect(change(detail, detail / 2) / detail).toBeGreaterThan(0.02);
      expect(change(1.001 * detail, 0.999 * detail) / detail).toBeLessThan(0.002);
    }
  });

  it('is sampled with north in the first row', () => {
    const grid = finish(sampleLandscape(terrain.landscape, 129));
    expect(grid.heights[5 * 129 + 100]).toBeCloseTo(
      ground.heightAt(...placeOf(grid, 100, 5), grid.cellSize[0] / 2),
      3,
    );
  });
});
