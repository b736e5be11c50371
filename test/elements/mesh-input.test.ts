import { expect } from 'chai';
import { meanColor } from '../../src/core/geometry/color/mean-color.js';
import { readMeshInWorker } from '../../src/elements/figure/input-files/mesh-input.js';
import { openLocation } from '../../src/elements/figure/input-files/opened-source.js';

async function read(location) {
  const context = { signal: new AbortController().signal, progress() {} };
  return (await readMeshInWorker(openLocation(location, [], context), context)).result;
}

const fixture = async (path) => (await fetch(`/test/fixtures/${path}`)).blob();

describe('reading models in a worker', () => {
  const [BOX, SITE] = [
    [134, 116, 107],
    [138, 130, 95],
  ];
  for (const [name, color] of [
    ['object.obj', BOX],
    ['object-draco.glb', BOX],
    ['object-meshopt.glb', BOX],
    ['cloud.laz', SITE],
    ['cloud.copc.laz', SITE],
  ]) {
    it(`reads ${name} in its colours`, async () => {
      const { mesh, warnings } = await read({ url: `/test/fixtures/models/${name}` });
      expect([meanColor(mesh).map(Math.round), warnings]).to.deep.equal([color, []]);
    });
  }

  it('decodes a WebP that is dropped with its model, and keeps its alpha', async () => {
    const files = [
      new File([await fixture('models/object.obj')], 'object.obj'),
      new File(['newmtl painted\nmap_Kd maps/a.webp\n'], 'object.mtl'),
      new File([await fixture('images/alpha.webp')], 'a.webp'),
    ];
    const { width, data } = (await read({ files })).mesh.materials[0].texture.image;
    expect([width, data[3], data.at(-1)]).to.deep.equal([30, 255, 0]);
  });
});
