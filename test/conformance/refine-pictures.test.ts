import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { preview } from '../../scripts/preview.mjs';
import { runScript } from '../../scripts/shell.mjs';
import { sourceAt } from '../../src/cli/files.js';
import { readMesh } from '../../src/core/formats/read-mesh.js';
import { formatCamera } from '../../src/core/geometry/camera/camera-text.js';
import { frameBox } from '../../src/core/geometry/camera/framing.js';
import { hasColor } from '../../src/core/geometry/color/surface-color.js';
import { surfaceBox } from '../../src/core/refine/simplify/centering.js';
import { conformancePath } from '../support/paths.js';
import { comparePictures, rayCast } from '../support/ray-cast.js';

const SIZE = { width: 320, height: 240 };
const expected = JSON.parse(readFileSync(conformancePath('models', 'expected.json'), 'utf8'));
const names = Object.keys(expected).filter((name) => /\.(glb|obj|stl)$/.test(name));

let browser;
beforeAll(async () => {
  runScript('build-workers.mjs');
  const html =
    '<vdr-mesh preset="cube" shading="unlit" controls="none" style="width: 320px; height: 240px"></vdr-mesh>';
  browser = await preview({ html, elements: ['vdr-mesh'], files: conformancePath('models'), ...SIZE });
});
afterAll(() => browser?.close());

async function pictureFrom(figure, src, camera) {
  await Object.assign(figure, { src, camera }).whenSettled();
  const bitmap = await createImageBitmap(figure.shadowRoot.querySelector('.picture canvas'));
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d');
  context.drawImage(bitmap, 0, 0);
  return [...context.getImageData(0, 0, bitmap.width, bitmap.height).data];
}

it.each(names)('<vdr-mesh> shows %s unlit as a ray caster does, at first and from behind', async (name) => {
  const { mesh } = await readMesh(await sourceAt(conformancePath('models', name)));
  const behind = frameBox(surfaceBox(mesh), SIZE, { azimuth: 215, elevation: -15 });
  for (const camera of [undefined, behind]) {
    const data = await browser.page.$eval('vdr-mesh', pictureFrom, name, camera ? formatCamera(camera) : '');
    const view = { ...(camera ?? frameBox(surfaceBox(mesh), SIZE)), ...SIZE };
    const { overlap, colorError } = comparePictures(rayCast(mesh, view), { ...SIZE, data });
    expect.soft(overlap).toBeGreaterThanOrEqual(0.95);
    if (hasColor(mesh)) expect.soft(colorError).toBeLessThanOrEqual(8);
  }
});
