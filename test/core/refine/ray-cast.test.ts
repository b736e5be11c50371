import { describe, expect, it } from 'vitest';
import { makeMaterial } from '../../../src/core/geometry/color/material.js';
import { COLORED_MODELS, HUES, paintedTexture, patchwork } from '../../support/colored-models.js';
import { comparePictures, rayCast } from '../../support/ray-cast.js';

// At a distance of 2, a square of side 2 covers the middle 20 × 20 pixels.
const VIEW = { eye: [0, 0, 2], target: [0, 0, 0], fov: 90, width: 60, height: 40 };
const square = (z, more) => ({ cells: [1, 1], place: (s, t) => [2 * s - 1, 2 * t - 1, z], ...more });
const pixel = ({ data, width }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];

describe('the ray caster that judges the figures', () => {
  it('shows a texture upright, on the pixels that perspective says', () => {
    const texture = paintedTexture(2, 2, (u, v) => HUES[Math.floor(2 * u) + 2 * Math.floor(2 * v)]);
    const mesh = patchwork([square(0, { uv: (s, t) => [s, 1 - t] })], [makeMaterial({ texture })]);
    const picture = rayCast(mesh, VIEW);
    expect([pixel(picture, 20, 10), pixel(picture, 39, 10), pixel(picture, 20, 29)]).toEqual(
      HUES.slice(0, 3).map((hue) => [...hue, 255]),
    );
    expect(picture.data.filter((value, at) => at % 4 === 3 && value > 0)).toHaveLength(400);
  });

  it('shows the nearest side, and mixes a translucent one in linear light', () => {
    expect(pixel(rayCast(COLORED_MODELS['painted cube'](), VIEW), 31, 22)).toEqual([...HUES[2], 255]);
    const veil = makeMaterial({ color: [0, 0, 1], opacity: 0.5, alphaMode: 'blend' });
    const veiled = patchwork([square(0), square(0.5, { material: 1 })], [makeMaterial(), veil]);
    expect(pixel(rayCast(veiled, VIEW), 33, 22)).toEqual([188, 188, 255, 255]);
  });

  it('sees a shift and a wrong colour', () => {
    const [light, dark] = [200, 170].map((gray) => patchwork([square(0, { color: [gray, gray, 0] })]));
    const shifted = { ...VIEW, eye: [0.5, 0, 2], target: [0.5, 0, 0] };
    expect(comparePictures(rayCast(light, VIEW), rayCast(dark, shifted))).toEqual({
      overlap: 15 / 25,
      colorError: 20,
    });
  });
});
