import { expect } from 'chai';
import { projectPoint } from '../../src/core/geometry/camera.js';
import { distinctColor } from '../../src/core/splat/color/palettes.js';
import { SplatBudget } from '../../src/elements/qsplat-viewer/splat-budget.js';
import {
  difference,
  mount,
  mountSettled,
  nextEvent,
  nextFrame,
  part,
  pixelsOf,
  recordEvents,
  rejection,
  screenOf,
  shareOf,
  tool,
  until,
} from '../support/figures.js';
import { click, drag } from '../support/input.js';
import { qsOf } from '../support/qs-files.js';
import { knot, moved, sheet } from '../support/splat-samples.js';
import { change, colorAt, presetViewer, viewerOf, viewFor } from '../support/splat-viewers.js';

const FRONT = '0 0 40 0 0 0';
const eightPoints = (attributes = '') =>
  presetViewer(`preset="eight-points" camera="${FRONT}" ${attributes}`);
const hasHue =
  (strongest, weakest) =>
  (...rgba) =>
    rgba[3] > 127 && rgba[strongest] > rgba[weakest] + 60;

describe('<qsplat-viewer> detail', () => {
  it('follows pixel-size', async () => {
    const viewer = await presetViewer('pixel-size="32"');
    const coarse = viewer.stats;
    expect(coarse).to.include({ points: 90_000, nodes: 179_999, depth: 17 });
    expect(coarse.ms).to.have.keys('read', 'build', 'traverse', 'draw');
    // Half the size is four times the splats, less what narrower cones let it cull.
    expect((await change(viewer, { pixelSize: 16 })).splats / coarse.splats).to.be.within(3, 6);
  });

  it('starts coarse and refines to the picture that one pixel gives, with progress on the way', async () => {
    const viewer = mount('<qsplat-viewer></qsplat-viewer>');
    const events = recordEvents(viewer, 'cg-progress');
    await viewer.whenSettled();
    const [refined, picture] = [viewer.stats, await screenOf(viewer)];
    const steps = events.filter(({ phase }) => phase === 'refine');
    expect(steps[0].stats.splats).to.be.within(1, refined.splats / 3);
    expect(steps.at(-1).fraction).to.equal(1);
    expect((await change(viewer, { pixelSize: 1 })).splats).to.equal(refined.splats);
    expect(difference(picture, await screenOf(viewer))).to.equal(0);
  });

  for (const settings of ['', 'pixel-size="2"']) {
    it(`keeps drawing while the camera never rests, with <qsplat-viewer ${settings}>`, async () => {
      const viewer = await presetViewer(settings);
      const seen = new Set();
      for (let frame = 0; seen.size < 4; frame++) {
        viewer.camera = `${16 * Math.sin(frame / 20)} 0 ${16 * Math.cos(frame / 20)} 0 0 0`;
        await nextFrame();
        seen.add(viewer.stats.visited);
      }
      await viewer.whenSettled();
      const fresh = await presetViewer(`${settings} camera="${viewer.camera}"`);
      expect(difference(await screenOf(viewer), await screenOf(fresh))).to.equal(0);
    });
  }

  it('is paced to the speed of any machine', () => {
    for (const splatsPerMs of [300, 1000, 10_000]) {
      const budget = new SplatBudget();
      const frameMs = (draws) => 4 + draws / splatsPerMs;
      for (let frame = 0; frame < 20; frame++) budget.recordDrawing(budget.splats, frameMs(budget.splats));
      expect(frameMs(budget.splats)).to.be.within(1000 / 60, 1000 / 30);
    }
  });

  it('is computed anew for the size of a saved picture', async () => {
    const viewer = await viewerOf(knot(20), 'pixel-size="20"');
    const onScreen = await screenOf(viewer);
    const saved = await pixelsOf(await viewer.toBlob({ width: 640, background: 'transparent' }));
    expect(difference(onScreen, await screenOf(viewer))).to.equal(0);
    viewer.parentNode.style.width = '640px';
    await viewer.whenSettled();
    expect(difference(saved, await screenOf(viewer))).to.equal(0);
  });
});

describe('<qsplat-viewer> for teaching', () => {
  it('steps through the levels from the root, and plays on to the whole', async () => {
    const viewer = await eightPoints();
    const changes = recordEvents(viewer, 'cg-change');
    const counts = [];
    for (const name of ['step', 'step', 'step', 'step', 'step', 'step', 'play']) {
      await click(tool(viewer, name));
      counts.push((await change(viewer, {})).splats);
    }
    expect(counts).to.deep.equal([1, 2, 4, 8, 8, 8, 8]);
    expect(changes[1]).to.deep.equal({ name: 'max-depth', value: 1 });
    expect(viewer.maxDepth).to.equal(undefined);
  });

  it('waits at the root when it starts paused, but not when it is paused later', async () => {
    const viewer = await eightPoints('paused');
    const counts = [viewer.stats.splats];
    for (const method of ['step', 'play', 'pause']) {
      viewer[method]();
      counts.push((await change(viewer, {})).splats);
    }
    expect(counts).to.deep.equal([1, 2, 8, 8]);
    expect((await mountSettled(await viewer.toHTML())).stats.splats).to.equal(8);
  });

  it('rebuilds for another partition without reading again, and colours the cells', async () => {
    const viewer = await eightPoints('color-by="cell" max-depth="1" shading="unlit"');
    const loads = recordEvents(viewer, 'cg-load');
    async function cellAt(point) {
      const color = await colorAt(viewer, projectPoint(viewFor(FRONT), point));
      return [0, 1].findIndex((cell) => distinctColor(cell).join() === color.join());
    }
    const sides = async () => [await cellAt([6, 4, 0]), await cellAt([1, -3, 0]), await cellAt([-1, 3, 0])];
    expect(await sides()).to.deep.equal([1, 1, 0]);
    await change(viewer, { partition: 'oriented' });
    expect(await sides()).to.deep.equal([1, 0, 1]);
    expect(loads).to.deep.equal([]);
  });

  it('names the levels that it colours', async () => {
    const viewer = await eightPoints('color-by="depth" max-depth="2" shading="unlit"');
    expect(part(viewer, '[part~=legend]').textContent.trim().split(/\s+/)).to.deep.equal([
      'Legend',
      'Level',
      '2',
    ]);
    const colorOfLeaf = () => colorAt(viewer, projectPoint(viewFor(FRONT), [6, 4, 0]));
    expect(await colorOfLeaf()).to.deep.equal(distinctColor(2));
    await change(viewer, { maxDepth: 3 });
    expect(await colorOfLeaf()).to.deep.equal(distinctColor(3));
  });

  it('gives the cell that is shown for a click, on a splat or inside its sphere', async () => {
    const viewer = await eightPoints('color-by="cell" max-depth="1" show="spheres"');
    for (const point of [
      [6, 4, 0],
      [5, -1, 0],
    ]) {
      const picked = nextEvent(viewer, 'cg-pick');
      await click(viewer, projectPoint(viewFor(FRONT), point));
      expect(await picked).to.deep.include({ level: 1, leaf: false, center: [3.5, 1, 0] });
    }
  });

  it('has a depth slider that ends at the leaves', async () => {
    const viewer = await eightPoints('controls="max-depth"');
    const end = () => part(viewer, '[data-setting=max-depth] [type=range]').max;
    expect(end()).to.equal('3');
    await change(viewer, { preset: 'knot', pixelSize: 40 });
    expect(end()).to.equal('17');
  });

  it('draws spheres in blue, cones in green and planes in purple', async () => {
    const viewer = await eightPoints('max-depth="2"');
    for (const [show, isInk] of Object.entries({
      spheres: hasHue(2, 0),
      cones: hasHue(1, 0),
      planes: hasHue(2, 1),
    })) {
      await change(viewer, { show: 'none' });
      expect(shareOf(await screenOf(viewer), isInk), show).to.equal(0);
      await change(viewer, { show });
      expect(shareOf(await screenOf(viewer), isInk), show).to.be.above(0.001);
    }
  });

  it("gives a clicked splat's sphere, cone and ancestors, and null beside it", async () => {
    const viewer = await eightPoints();
    async function pickAt(point) {
      const picked = nextEvent(viewer, 'cg-pick');
      await click(viewer, projectPoint(viewFor(FRONT), point));
      const detail = await picked;
      await viewer.whenSettled();
      return detail;
    }
    const picked = await pickAt([2.3, 0.3, 0]);
    expect(picked).to.deep.include({
      vertex: 2,
      leaf: true,
      level: 3,
      center: [2, 0, 0],
      radius: 1,
      coneAngle: 0,
    });
    expect(picked.ancestors.map(({ level }) => level)).to.deep.equal([2, 1, 0]);
    // Its parent holds (2, 0) and (1, −3).
    expect(picked.ancestors[0].center).to.deep.equal([1.5, -1.5, 0]);
    expect(part(viewer, '[part~=pick]').textContent).to.contain('Leaf at level 3');
    expect(shareOf(await screenOf(viewer), hasHue(2, 0))).to.be.above(0.005);
    expect(await pickAt([7, -5, 0])).to.equal(null);
    expect(part(viewer, '[part~=pick]')).to.equal(null);
  });

  it("picks in the file's own coordinates", async () => {
    const viewer = await viewerOf(moved(sheet(9), [596648, 243620, 73]));
    const picked = nextEvent(viewer, 'cg-pick');
    await click(viewer);
    const { center, vertex } = await picked;
    center.forEach((value, axis) =>
      expect(value - [596648, 243620, 73][axis]).to.be.closeTo(sheet(9).positions[3 * vertex + axis], 1e-6),
    );
  });

  it('keeps its cut while the observer walks round, and shows what was culled', async () => {
    const viewer = await presetViewer('pixel-size="10" camera="0 0 7 0 0 0"');
    const { splats, culled } = viewer.stats;
    await click(tool(viewer, 'observer'));
    await viewer.whenSettled();
    const before = await screenOf(viewer);
    await drag(viewer, [100, 150], [160, 140]);
    expect(await change(viewer, {})).to.include({ splats, culled });
    expect(viewer.camera).to.equal('0 0 7 0 0 0');
    const after = await screenOf(viewer);
    expect(difference(before, after)).to.be.above(0.02);
    await change(viewer, { cull: 'none' });
    expect(shareOf(await screenOf(viewer))).to.be.above(1.3 * shareOf(after));
  });
});

describe('<qsplat-viewer> and .qs', () => {
  const bytes = qsOf(knot(30));
  const realFetch = globalThis.fetch;
  afterEach(() => (globalThis.fetch = realFetch));

  /** Answers the next request with a body that the test feeds by hand. */
  function slowServer() {
    let body;
    const stream = new ReadableStream({ start: (controller) => (body = controller) });
    globalThis.fetch = async () => new Response(stream);
    return body;
  }

  it('draws coarsely while the file is still arriving', async () => {
    const body = slowServer();
    const viewer = mount('<qsplat-viewer src="slow.qs" cull="none"></qsplat-viewer>');
    const loads = recordEvents(viewer, 'cg-load');
    const progress = recordEvents(viewer, 'cg-progress');
    body.enqueue(bytes.slice(0, 3));
    body.enqueue(bytes.slice(3, 3001));
    await until(() => progress.some(({ stats }) => stats.splats > 0));
    expect(shareOf(await screenOf(viewer))).to.be.above(0.1);
    expect(viewer.stats.splats).to.be.within(100, 500);
    expect(loads).to.deep.equal([]);
    body.enqueue(bytes.slice(3001));
    body.close();
    expect(await change(viewer, {})).to.include({ points: 8100, splats: 8100 });
    expect(loads.map(({ name, points }) => [name, points])).to.deep.equal([['slow.qs', 8100]]);
    expect(new Uint8Array(await (await viewer.export('qs')).arrayBuffer())).to.deep.equal(bytes);
  });

  it('goes back to the previous model when the file is cut short', async () => {
    const viewer = await presetViewer('preset="eight-points"');
    const before = await screenOf(viewer);
    const body = slowServer();
    const loading = rejection(viewer.load('short.qs'));
    body.enqueue(bytes.slice(0, 5000));
    await until(() => viewer.stats.splats > 8);
    body.close();
    expect((await loading).message).to.match(/short.qs is cut short/);
    expect(viewer.stats).to.include({ points: 8, splats: 8 });
    expect(difference(before, await screenOf(viewer))).to.equal(0);
  });

  it('keeps a mesh working when its partition changes just as a download breaks off', async () => {
    const viewer = await viewerOf(knot(12));
    const body = slowServer();
    const loading = rejection(viewer.load('broken.qs'));
    body.enqueue(bytes.slice(0, 5000));
    await until(() => viewer.stats.points === 8100);
    body.error(new TypeError('The connection was reset.'));
    viewer.partition = 'oriented';
    expect((await loading).message).to.match(/broken.qs broke off/);
    viewer.pixelSize = 3;
    expect((await rejection(viewer.whenSettled())).code).to.equal('fetch');
    const fresh = await viewerOf(knot(12), 'partition="oriented" pixel-size="3"');
    expect(viewer.stats).to.include({
      points: 1296,
      splats: fresh.stats.splats,
      visited: fresh.stats.visited,
    });
    expect(difference(await screenOf(viewer), await screenOf(fresh))).to.equal(0);
  });

  it('reads a gzipped one', async () => {
    const viewer = await eightPoints('hidden');
    const packed = await new Response(
      new Blob([bytes]).stream().pipeThrough(new CompressionStream('gzip')),
    ).blob();
    await viewer.load(new File([packed], 'KNOT.QS.gz'));
    expect(viewer.stats.points).to.equal(8100);
  });

  it('is built again after its worker has let it go', async () => {
    const viewer = await presetViewer('pixel-size="20"');
    await viewer.load(new File([bytes], 'knot.qs'));
    const { splats } = viewer.stats;
    const { parentNode } = viewer;
    viewer.remove();
    await new Promise((resolve) => setTimeout(resolve, 5500));
    parentNode.append(viewer);
    expect((await change(viewer, { pixelSize: 10 })).splats).to.be.above(2 * splats);
  });
});
