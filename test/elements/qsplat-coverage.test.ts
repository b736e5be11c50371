import { expect } from 'chai';
import { SHAPES } from '../../src/elements/qsplat-viewer/settings.js';
import { difference, mount, screenOf, shareOf } from '../support/figures.js';
import { coverage, rasterize } from '../support/splat-coverage.js';
import { cube, insideOut, knot, moved, objText, sheet } from '../support/splat-samples.js';
import { change, presetViewer, viewerOf, viewFor } from '../support/splat-viewers.js';

const SCENES = {
  'a closed surface': [
    knot(20),
    {
      'as a whole': '3 4 16 0 0 0',
      'close up': '0.4 0 2.6 0 -1 0 50',
      'from a hair away': '0 -1.02 0.75 0.1 -1 0 90',
    },
  ],
  'an open sheet': [
    sheet(30),
    {
      'from the front': '0.5 0.3 5 0 0 0',
      'from behind': '0.5 0.3 -5 0 0 0',
      'at a grazing angle': '4 0.2 0.3 0 0 0',
      'with splats larger than the picture': '0.01 0.02 0.08 0 0 0 40',
    },
  ],
  'a cube of eight vertices': [
    cube(),
    { 'from outside': '5 4 7 0 0 0', 'face on': '0 0 2.8 0 0 0 90', 'from inside': '0.1 0.2 0.3 1 1 0 70' },
  ],
};

/** The pixels that the triangles cover, by mesh and camera. */
const rasters = new Map();

async function expectCovered(viewer, mesh, camera, settings, label) {
  await change(viewer, { camera, ...settings });
  const byCamera = rasters.get(mesh) ?? rasters.set(mesh, {}).get(mesh);
  const measured = coverage((byCamera[camera] ??= rasterize(mesh, viewFor(camera))), await screenOf(viewer));
  expect(measured.share, label).to.be.at.least(0.995);
  return measured;
}

describe('<qsplat-viewer> covers 99.5% of the pixels that the triangles would', () => {
  for (const splat of SHAPES) {
    it(`with ${splat} splats, on ${Object.keys(SCENES).join(', ')}`, async () => {
      const viewer = mount(
        `<qsplat-viewer preset="eight-points" splat="${splat}" sampling="vertices"></qsplat-viewer>`,
      );
      for (const [name, [mesh, cameras]] of Object.entries(SCENES)) {
        // The first picture of each mesh is then already one of those that are measured.
        Object.assign(viewer, { camera: Object.values(cameras)[0], pixelSize: undefined });
        await viewer.load(new File([objText(mesh)], 'model.obj'));
        expect([viewer.splat, viewer.stats.points]).to.deep.equal([splat, mesh.positions.length / 3]);
        for (const [place, camera] of Object.entries(cameras)) {
          for (const pixelSize of [undefined, 40])
            await expectCovered(viewer, mesh, camera, { pixelSize }, `${name} ${place}, ${pixelSize}`);
        }
      }
    });
  }

  it('and hardly more, where the mesh is fine', async () => {
    const viewer = await presetViewer('camera="3 4 16 0 0 0"');
    const { spread } = await expectCovered(viewer, knot(100), viewer.camera, {});
    // Splats two pixels wide overhang a rope thirty wide by about one on each side.
    expect(spread).to.be.below(1.1);
  });

  it('with cone culling, where the front shows', async () => {
    const [mesh, cameras] = SCENES['a closed surface'];
    const viewer = await viewerOf(mesh, `cull="frustum cone" camera="${cameras['close up']}"`);
    await expectCovered(viewer, mesh, cameras['close up'], {});
    expect(viewer.stats.culled).to.be.above(0);
  });

  it('after a round trip through .qs', async () => {
    const [mesh, cameras] = SCENES['an open sheet'];
    const viewer = await viewerOf(mesh, `camera="${cameras['from the front']}"`);
    await viewer.load(new File([await viewer.export('qs')], 'sheet.qs'));
    for (const [place, camera] of Object.entries(cameras))
      await expectCovered(viewer, mesh, camera, {}, place);
  });

  it('from the bare points, in survey coordinates', async () => {
    const mesh = moved(sheet(40), [596648, 243620, 73]);
    const viewer = await viewerOf({ ...mesh, triangles: new Uint32Array(0) });
    for (const z of [77, 69, 73.4])
      await expectCovered(viewer, mesh, `596648.1 243620.1 ${z} 596648 243620 73`, {}, `z = ${z}`);
  });
});

describe('<qsplat-viewer> culling', () => {
  it('skips the back of a closed surface by default, and the picture stays the same', async () => {
    const viewer = await viewerOf(knot(40));
    const [culled, picture] = [viewer.stats, await screenOf(viewer)];
    const all = await change(viewer, { cull: 'none' });
    expect([all.culled, all.splats]).to.deep.equal([0, all.points]);
    expect(culled.splats).to.be.below(0.8 * all.splats);
    expect(shareOf(picture)).to.be.closeTo(shareOf(await screenOf(viewer)), 0.005);
  });

  it('leaves a closed surface that is inside out alone', async () => {
    const { stats } = await viewerOf(insideOut(knot(15)));
    expect(stats.splats).to.equal(stats.points);
  });

  it('removes an open surface from behind only when asked to', async () => {
    const viewer = await viewerOf(sheet(20), 'camera="0 0 -5 0 0 0"');
    expect(viewer.stats.splats).to.equal(400);
    expect((await change(viewer, { cull: 'frustum cone' })).splats).to.equal(0);
    expect(shareOf(await screenOf(viewer))).to.equal(0);
  });

  it('by the frustum saves work, and changes no pixel', async () => {
    const viewer = await viewerOf(sheet(30), 'camera="0.3 0 0.8 0 0 0" cull="none"');
    const picture = await screenOf(viewer);
    expect((await change(viewer, { cull: 'frustum' })).splats).to.be.below(300);
    expect(difference(picture, await screenOf(viewer))).to.equal(0);
  });
});

describe('<qsplat-viewer> shapes', () => {
  it('have the areas of their geometry, as points and as quads', async () => {
    const viewer = await presetViewer('preset="eight-points"');
    // Only the leaf at (2, 0, 0) is in these narrow views. Its normal leans by atan(2 ÷ 10).
    for (const [fov, radius] of [
      [0.14, 98.2],
      [0.2, 68.8],
    ]) {
      const areaOf = async (splat) => {
        await change(viewer, { splat, camera: `2 0 1000 2 0 0 ${fov}` });
        return shareOf(await screenOf(viewer)) * 320 * 240;
      };
      const disc = Math.PI * radius ** 2;
      const areas = {
        round: disc,
        sphere: disc,
        square: 4 * radius ** 2,
        ellipse: disc * Math.cos(Math.atan(0.2)),
      };
      for (const [splat, area] of Object.entries(areas))
        expect((await areaOf(splat)) / area, splat).to.be.closeTo(1, 0.015);
    }
    await change(viewer, { splat: 'round', camera: '0 0 1000 0 0 0 0.9' });
    expect((shareOf(await screenOf(viewer)) * 320 * 240) / (8 * Math.PI * 15.28 ** 2)).to.be.closeTo(
      1,
      0.015,
    );
  });

  it('all differ, and are lit', async () => {
    const viewer = await presetViewer('pixel-size="24" color-by="size"');
    const pictures = [];
    for (const splat of SHAPES) {
      await change(viewer, { splat });
      const picture = await screenOf(viewer);
      for (const other of pictures) expect(difference(picture, other), splat).to.be.above(0.01);
      pictures.push(picture);
      expect(new Set(picture.data.filter((_, at) => at % 4 === 0)).size, splat).to.be.above(60);
    }
  });
});
