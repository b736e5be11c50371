import { expect } from 'chai';
import { writeModelGlb } from '../../src/core/formats/mesh/write/model-glb.js';
import { writePly } from '../../src/core/formats/mesh/write/ply-writer.js';
import { classColor } from '../../src/core/splat/color/palettes.js';
import { COLORED_MODELS } from '../support/colored-models.js';
import {
  difference,
  mount,
  mountSettled,
  part,
  recordEvents,
  rejection,
  screenOf,
  shareOf,
  until,
} from '../support/figures.js';
import { drag } from '../support/input.js';
import { qsOf } from '../support/qs-files.js';
import { comparePictures, rayCast } from '../support/ray-cast.js';
import { joined, knot, meshOf, onSphere, randomPoints, withoutFaces } from '../support/splat-samples.js';
import { change, viewerOfFile, viewFor } from '../support/splat-viewers.js';
import { lasPieces, siteBatches, siteCloud } from '../support/survey-site.js';

const CAMERA = '2.5 2.2 5.6 0 0 0';
const CORNER = [596_000, 243_000, 70];
const lasOf = (count, colored) =>
  new Blob([...lasPieces(count, siteBatches(count, { corner: CORNER }), { corner: CORNER, colored })]);
const legendText = (viewer) =>
  part(viewer, '[part~=legend]')?.textContent.replace(/\s+/g, ' ').replace('Legend', '').trim();
const noticeText = (viewer) => viewer.shadowRoot.textContent;

describe('<qsplat-viewer> shows what a ray cast shows', () => {
  for (const [name, make] of Object.entries(COLORED_MODELS)) {
    it(`of the ${name}`, async () => {
      const mesh = make();
      const viewer = await viewerOfFile(
        'model.glb',
        writeModelGlb(mesh),
        `shading="unlit" camera="${CAMERA}"`,
      );
      const { overlap, colorError } = comparePictures(await screenOf(viewer), rayCast(mesh, viewFor(CAMERA)));
      expect(overlap).to.be.at.least(0.95);
      expect(colorError).to.be.at.most(8);
    });
  }
});

describe('<qsplat-viewer> reopens a saved .qs as the same picture', () => {
  const ball = meshOf(randomPoints(12_000, 1, onSphere));
  const strays = meshOf([
    [40, 3, 0],
    [0, -900, 20],
    [0.2, 1.25, 0.3],
  ]);
  const cases = {
    'a mesh': () => ['knot.ply', writePly(knot(50))],
    'a sampled mesh': () => ['tree.glb', writeModelGlb(COLORED_MODELS['low-poly tree']())],
    'a cloud without normals': () => ['cloud.ply', writePly(withoutFaces(knot(60)))],
    'a cloud with strays': () => ['strays.ply', writePly(joined(ball, strays))],
    'a survey, as it is coloured and shaded': () => [
      'site.las',
      lasOf(30_000, true),
      'color-by="class" splat-scale="1.3"',
    ],
  };
  for (const [name, make] of Object.entries(cases)) {
    it(`for ${name}`, async () => {
      const viewer = await viewerOfFile(...make());
      const reopened = await viewerOfFile('saved.qs', await viewer.export('qs'));
      const { overlap, colorError } = comparePictures(await screenOf(viewer), await screenOf(reopened));
      expect(overlap).to.be.at.least(0.97);
      expect(colorError).to.be.at.most(8);
      expect([reopened.stats.points, reopened.up]).to.deep.equal([viewer.stats.points, viewer.up]);
    });
  }
});

describe('<qsplat-viewer> with a survey', () => {
  it('stands it with z up unless up or camera is set, and only for that file', async () => {
    const viewer = await viewerOfFile('site.las', lasOf(3000, true), 'hidden');
    const ups = [viewer.up];
    for (const settings of [
      { up: 'y' },
      { up: undefined },
      { camera: '0 0 9 0 0 0' },
      { camera: '' },
      { preset: 'eight-points' },
    ]) {
      await change(viewer, settings);
      ups.push(viewer.up);
    }
    expect(ups).to.deep.equal(['z', 'y', 'z', 'y', 'z', 'y']);
  });

  for (const attributes of ['', 'up="y"']) {
    it(`is the same figure when it is copied as HTML, before and after a turn: <qsplat-viewer ${attributes}>`, async () => {
      const viewer = await viewerOfFile('site.las', lasOf(3000, false), attributes);
      for (const turns of [false, true]) {
        if (turns) await drag(viewer, [100, 100], [150, 120]);
        await viewer.whenSettled();
        const copy = await mountSettled(await viewer.toHTML());
        expect(difference(await screenOf(viewer), await screenOf(copy))).to.equal(0);
        copy.remove();
      }
    });
  }

  it('colours it by intensity, height or class, each with its key', async () => {
    const viewer = await viewerOfFile('site.las', lasOf(20_000, false), 'shading="unlit"');
    const shareOfColor = async (color) =>
      shareOf(await screenOf(viewer), (...rgb) => rgb.slice(0, 3).join() === color.join());
    expect(legendText(viewer)).to.equal('Intensity 200 400 600 800');
    await change(viewer, { colorBy: 'height' });
    expect(legendText(viewer)).to.match(/^Height .*\b100\b/);
    await change(viewer, { colorBy: 'class' });
    expect(legendText(viewer)).to.equal('Class 2 ground 6 building');
    const [ground, buildings, all] = [
      await shareOfColor(classColor(2)),
      await shareOfColor(classColor(6)),
      shareOf(await screenOf(viewer)),
    ];
    expect(ground + buildings).to.be.closeTo(all, 1e-9);
    expect(buildings / all).to.be.within(0.05, 0.4);
    await change(viewer, { preset: 'eight-points' });
    expect([legendText(viewer), noticeText(viewer).includes('has no class')]).to.deep.equal([
      undefined,
      true,
    ]);
  });

  it('darkens what lies behind an edge with eye-dome lighting, and leaves a face that fronts the eye alone', async () => {
    const square = (half, z) =>
      randomPoints(8000, 1, (random) => [half * (2 * random() - 1), half * (2 * random() - 1), z]);
    const cloud = {
      ...meshOf([...square(1, 0), ...square(0.5, 0.5)]),
      colors: new Uint8Array(48_000).fill(240),
    };
    const viewer = await viewerOfFile('steps.ply', writePly(cloud), 'camera="0 0 8 0 0 0"');
    const { data } = await screenOf(viewer);
    const row = Array.from({ length: 50 }, (_, x) => data[4 * (120 * 320 + 160 + x)]);
    // The upper square ends 30 pixels from the middle.
    expect(Math.min(...row.slice(0, 25), ...row.slice(40))).to.be.above(225);
    expect(Math.min(...row.slice(28, 36))).to.be.below(190);
  });
});

describe('<qsplat-viewer>', () => {
  it('frames the bulk of a cloud, and scales its splats', async () => {
    const points = [...randomPoints(400, 1, onSphere), [500, 0, 0]];
    const viewer = await viewerOfFile('ball.ply', writePly(meshOf(points)));
    const before = shareOf(await screenOf(viewer));
    expect(before).to.be.above(0.03);
    await change(viewer, { splatScale: 0.5 });
    expect(before / shareOf(await screenOf(viewer))).to.be.within(3, 4.2);
  });

  it('shows a rough picture while it builds, and keeps a turn that was made meanwhile', async () => {
    const viewer = await mountSettled('<qsplat-viewer preset="eight-points" pixel-size="4"></qsplat-viewer>');
    const loads = recordEvents(viewer, 'cg-load');
    viewer.addEventListener('cg-progress', ({ detail }) => detail.phase === 'normals' && viewer.pause());
    void viewer.load(new File([writeModelGlb(COLORED_MODELS['painted cube']())], 'cube.glb'));
    await until(async () => shareOf(await screenOf(viewer)) > 0.2);
    expect([loads.length, viewer.stats.points]).to.deep.equal([0, 1 << 14]);
    await drag(viewer, [100, 100], [150, 120]);
    const { camera } = viewer;
    await until(() => (viewer.play(), loads.length > 0));
    expect([viewer.camera, viewer.stats.points > 1e5]).to.deep.equal([camera, true]);
  });
});

describe('<qsplat-viewer> and a server that sends ranges', () => {
  const bytes = qsOf({ ...siteCloud(90_000), up: 'z' });
  const CLOSE = 'camera="700 270 20 700 300 -20" up="z"';
  const realFetch = globalThis.fetch;
  let status;
  beforeEach(() => {
    status = 206;
    globalThis.fetch = async (_, { headers }) => {
      const [start, last] = headers.Range.match(/\d+/g).map(Number);
      const body = bytes.slice(start, last + 1);
      return new Response(body, {
        status,
        headers: { 'Content-Range': `bytes ${start}-${start + body.length - 1}/${bytes.length}` },
      });
    };
  });
  afterEach(() => (globalThis.fetch = realFetch));

  it('reads only what its view needs, shows what the whole file shows, and saves all of it', async () => {
    const viewer = await mountSettled(`<qsplat-viewer src="site.qs" ${CLOSE}></qsplat-viewer>`);
    expect(viewer.stats.fetchedBytes).to.be.within(1, 0.5 * bytes.length);
    const whole = await viewerOfFile('site.qs', bytes, CLOSE);
    expect(shareOf(await screenOf(viewer))).to.be.above(0.9);
    expect(difference(await screenOf(viewer), await screenOf(whole), 0)).to.equal(0);
    expect(new Uint8Array(await (await viewer.export('qs')).arrayBuffer()).join()).to.equal(bytes.join());
  });

  it('is coarser under a small budget, and says so until there is room', async () => {
    const viewer = await mountSettled('<qsplat-viewer src="site.qs" memory="0.1"></qsplat-viewer>');
    const cramped = viewer.stats;
    expect([cramped.pixelSize > 2, noticeText(viewer).includes('memory="0.1"')]).to.deep.equal([true, true]);
    expect((await change(viewer, { memory: 10 })).splats).to.be.above(4 * cramped.splats);
    expect(noticeText(viewer)).not.to.contain('coarser');
  });

  it('reports a range that fails, keeps its picture, and goes on at the next move', async () => {
    const viewer = mount('<qsplat-viewer src="site.qs" pixel-size="30"></qsplat-viewer>');
    await viewer.whenSettled();
    status = 503;
    viewer.pixelSize = 1;
    expect((await rejection(viewer.whenSettled())).message).to.match(
      /part of site.qs: the server answered 503/,
    );
    expect(shareOf(await screenOf(viewer))).to.be.above(0.15);
    status = 206;
    expect((await change(viewer, { camera: '700 270 20 700 300 -20' })).pixelSize).to.equal(1);
  });
});
