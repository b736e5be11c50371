import { expect, it } from 'vitest';
import { halveImage, sampleTexture } from '../../../src/core/geometry/color/image.js';
import { makeMaterial } from '../../../src/core/geometry/color/material.js';
import { surfaceColor } from '../../../src/core/geometry/color/surface-color.js';
import { fromSrgb, toSrgbByte } from '../../../src/core/srgb.js';

/** Red and green above, blue and clear white below. */
const image = {
  width: 2,
  height: 2,
  data: Uint8Array.of(255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 255, 0),
};
const near = (values) => values.map((value) => expect.closeTo(value, 6));
const written = (write, ...values) => {
  const out = new Float64Array(4);
  write(...values, out);
  return [...out];
};

it('brings every byte back from its linear value', () => {
  for (let byte = 0; byte < 256; byte++) expect(toSrgbByte(fromSrgb(byte / 255))).toBe(byte);
});

it.each([
  ['repeat', 0.25, 0.25, [1, 0, 0, 1]],
  ['repeat', 0.5, 0.25, [0.5, 0.5, 0, 1]],
  ['repeat', -0.25, 3.25, [0, 1, 0, 1]],
  ['repeat', 0, 0.25, [0.5, 0.5, 0, 1]],
  ['clamp', -7, 9, [0, 0, 1, 1]],
  ['mirror', 1.25, -0.25, [0, 1, 0, 1]],
  ['mirror', 0.5, 0.5, [0.5, 0.5, 0.5, 0.75]],
])('samples a texture that is set to %s at %f %f', (wrap, u, v, expected) => {
  expect(written(sampleTexture, { image, wrap: [wrap, wrap] }, u, v)).toEqual(near(expected));
});

it('keeps texels sharp when asked', () => {
  const texture = { image, wrap: ['repeat', 'repeat'], nearest: true };
  expect(written(sampleTexture, texture, 0.49, 0.51)).toEqual([0, 0, 1, 1]);
});

it('halves an image in linear light', () => {
  expect([...halveImage(image).data]).toEqual([188, 188, 188, 191]);
});

it('multiplies base colour, texture and corner colour, and applies the alpha mode', () => {
  const texture = { image, wrap: ['clamp', 'clamp'] };
  const surface = (changes) => ({
    triangles: Uint32Array.of(0, 1, 2, 2, 1, 0),
    cornerUvs: Float32Array.of(0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 2),
    cornerColors: Uint8Array.of(...Array(9).fill(0), 255, 255, 255, 0, 255, 255, 255, 0, 255),
    materials: [makeMaterial(), makeMaterial({ color: [1, 0.5, 0.2], texture, opacity: 0.8, ...changes })],
    triangleMaterials: Uint32Array.of(0, 1),
  });
  const at = (changes) => written(surfaceColor, surface(changes), 1, 0.25, 0.25);
  expect(at({})).toEqual(near([0.375, 0.1875, 0.1, 1]));
  expect(at({ alphaMode: 'blend' })[3]).toBeCloseTo(0.6);
  expect([0.55, 0.65].map((alphaCutoff) => at({ alphaMode: 'mask', alphaCutoff })[3])).toEqual([1, 0]);
});
