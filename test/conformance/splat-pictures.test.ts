import { execFileSync } from 'node:child_process';
import { afterAll, expect, test } from 'vitest';
import { preview } from '../../scripts/preview.mjs';
import { sourceAt } from '../../src/cli/files.js';
import { readMesh } from '../../src/core/formats/read-mesh.js';
import { boundingBox } from '../../src/core/geometry/bounds.js';
import { frameBox } from '../../src/core/geometry/camera/framing.js';
import { hasColor } from '../../src/core/geometry/color/surface-color.js';
import { conformancePath } from '../support/paths.js';
import { comparePictures, rayCast } from '../support/ray-cast.js';

const SIZE = { width: 400, height: 300 };
execFileSync(process.execPath, ['scripts/build-workers.mjs']);
const { page, close } = await preview({
  html: '<main></main>',
  elements: ['qsplat-viewer'],
  files: conformancePath(),
  ...SIZE,
});
afterAll(close);

/** What a new figure shows of a file, and with `reopens`, then of the .qs that it saves. */
async function pictures(attributes, reopens?) {
  const encoded = await page.evaluate(
    async (attributes, reopens) => {
      const main = document.querySelector('main');
      main.innerHTML = `<qsplat-viewer ${attributes}></qsplat-viewer>`;
      const viewer = main.firstChild;
      async function screen() {
        await viewer.whenSettled();
        const canvas = viewer.shadowRoot.querySelector('.picture canvas');
        const context = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
        context.drawImage(canvas, 0, 0);
        return context.getImageData(0, 0, canvas.width, canvas.height).data.join();
      }
      const first = await screen();
      if (!reopens) return [first];
      await viewer.load(new File([await viewer.export('qs')], 'saved.qs'));
      return [first, await screen()];
    },
    attributes,
    reopens,
  );
  return encoded.map((text) => ({ ...SIZE, data: Uint8Array.from(text.split(',')) }));
}

test.each([
  'models/polycam-scan.glb',
  'models/fuze/fuze.obj',
  'models/bracket-draco.glb',
  'models/garden-meshopt.glb',
  'models/featuretype.stl',
  'meshes/meshes/bunny.ply.gz',
])('%s is splatted as a ray cast shows it', async (name) => {
  const { mesh } = await readMesh(await sourceAt(conformancePath(name)));
  const camera = frameBox(boundingBox(mesh.positions), SIZE);
  const [picture] = await pictures(
    `src="${name}" shading="unlit" camera="${[...camera.eye, ...camera.target].join(' ')}"`,
  );
  const { overlap, colorError } = comparePictures(picture, rayCast(mesh, { ...camera, ...SIZE }));
  expect(overlap).toBeGreaterThanOrEqual(0.95);
  if (hasColor(mesh)) expect(colorError).toBeLessThanOrEqual(8);
});

test.each([
  'meshes/meshes/bunny.ply.gz',
  'meshes/meshes/b9_training.ply.gz',
  'models/autzen-1.2.laz',
  'models/milk.pcd',
])('%s reopens from its .qs as the same picture', async (name) => {
  const { overlap, colorError } = comparePictures(...(await pictures(`src="${name}"`, true)));
  expect(overlap).toBeGreaterThanOrEqual(0.97);
  expect(colorError).toBeLessThanOrEqual(8);
});
