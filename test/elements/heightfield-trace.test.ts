import { expect } from 'chai';
import { Landscape } from '../../src/core/heightfield/generate/landscape.js';
import { makePreset } from '../../src/core/heightfield/generate/presets.js';
import { gridHeightAt } from '../../src/core/heightfield/grid/grid-heights.js';
import { finish } from '../../src/core/work.js';
import '../../src/elements/heightfield-trace/index.js';
import {
  difference,
  mount,
  mountSettled,
  nextEvent,
  part,
  pixelsOf,
  recordEvents,
  rejection,
  screenOf,
  shareOf,
  tool,
  until,
} from '../support/figures.js';
import { click, drag, dropFiles, pagePoint, perform, press } from '../support/input.js';

const tag = (attributes, children = '') => `<heightfield-trace ${attributes}>${children}</heightfield-trace>`;
const child = (name, text) => `<script type="text/plain" data-name="${name}">${text}</script>`;
const sceneOf = (fields) => JSON.stringify({ format: 'cgfigs-scene', version: 1, ...fields });

/** 40 m square, and rising eastwards: z = 110 + x ÷ 2. */
const ramp = child(
  'ramp.asc',
  'ncols 3\nnrows 3\nxllcorner 5e5\nyllcorner 5e6\ncellsize 20\n100 110 120\n100 110 120\n100 110 120',
);
const redBall = sceneOf({ objects: [{ type: 'sphere', center: [0, 0, 116], radius: 5, color: [1, 0, 0] }] });
const isRed = (red, green, blue, alpha) => alpha > 127 && red > 60 && green < 10;

describe('<heightfield-trace>', () => {
  it('shows a coarse picture, and then reports each pass', async () => {
    const figure = mount(tag('preset="3x3" samples="3"'));
    const progress = recordEvents(figure, 'cg-progress');
    await figure.whenSettled();
    await until(() => progress.at(-1)?.fraction === 1);
    expect(progress.filter(({ phase }) => phase === 'render').map(({ fraction }) => fraction)).to.deep.equal([
      0,
      1 / 3,
      2 / 3,
      1,
    ]);
    expect(figure.stats).to.include({ columns: 3, rows: 3, samples: 3 });
    expect(figure.stats.ms).to.have.keys('read', 'build', 'render');
  });

  it('draws what it counts as hits, saves the same at any size, adds samples, and starts again for fewer', async () => {
    const figure = await mountSettled(tag('preset="3x3" samples="1"'));
    const [first, { rays, hits }] = [await screenOf(figure), figure.stats];
    expect(Math.round(shareOf(first) * first.width * first.height)).to.equal(hits);
    const large = await pixelsOf(await figure.toBlob({ width: 480, background: 'transparent' }));
    expect([large.width, large.height]).to.deep.equal([480, 360]);
    expect(shareOf(large)).to.be.closeTo(shareOf(first), 0.005);

    const progress = recordEvents(figure, 'cg-progress');
    figure.samples = 2;
    figure.seed = 9;
    await figure.whenSettled();
    await until(() => progress.length > 0);
    expect(progress.map(({ fraction }) => fraction)).to.deep.equal([1]);
    figure.samples = 1;
    await figure.whenSettled();
    expect(figure.stats.rays).to.equal(rays);
    expect(difference(await screenOf(figure), first, 0)).to.equal(0);
  });

  it('when paused shows the coarse picture, adds a pass for each step, and is copied with those', async () => {
    const figure = await mountSettled(tag('preset="3x3" samples="3" paused'));
    expect(figure.stats.samples).to.equal(0);
    expect(shareOf(await screenOf(figure))).to.be.above(0.1);
    await click(tool(figure, 'step'));
    await figure.whenSettled();
    expect(figure.stats.samples).to.equal(1);
    const copy = await mountSettled(await figure.toHTML());
    expect(copy.stats.samples).to.equal(1);
    expect(difference(await screenOf(figure), await screenOf(copy))).to.equal(0);
    await click(tool(figure, 'play'));
    await figure.whenSettled();
    expect(figure.stats.samples).to.equal(3);
  });

  it('keeps the passes that it has when stopped', async () => {
    const figure = mount(tag('preset="3x3" samples="256"'));
    await until(() => figure.stats.samples > 0);
    figure.stop();
    await figure.whenSettled();
    expect(figure.stats.samples).to.be.within(1, 255);
    expect(
      difference(await pixelsOf(await figure.toBlob({ background: 'transparent' })), await screenOf(figure)),
    ).to.equal(0);
  });

  it('follows the camera before the drag has ended', async () => {
    const figure = await mountSettled(tag('preset="3x3" samples="1"'));
    const before = await screenOf(figure);
    const shown = nextEvent(figure, 'cg-progress');
    await perform(
      ['mouse', 'move', ...pagePoint(figure)],
      ['mouse', 'down'],
      ['mouse', 'move', ...pagePoint(figure, [220, 150])],
    );
    const { fraction } = await shown;
    const during = await screenOf(figure);
    await perform(['mouse', 'up']);
    expect(fraction).to.equal(0);
    expect(difference(before, during)).to.be.above(0.1);
  });

  it('gives the same picture by either traversal, and a hotter map of steps by dda', async () => {
    const figure = await mountSettled(tag('resolution="129" samples="1"'));
    const seen = [];
    for (const colorBy of ['height', 'steps']) {
      for (const traversal of ['mipmap', 'dda']) {
        await Object.assign(figure, { colorBy, traversal }).whenSettled();
        seen.push(await screenOf(figure));
      }
    }
    expect(difference(seen[0], seen[1], 1)).to.equal(0);
    const [cool, hot] = seen.slice(2).map((map) => shareOf(map, (red) => red > 160));
    expect(hot).to.be.above(2 * cool);
    expect(part(figure, '[part~="legend"]').textContent).to.include('1000');
  });

  it('traces the preset qaeb with no grid, samples one only to export it, and keeps the eye above it', async () => {
    const figure = await mountSettled(tag('preset="qaeb" samples="1" pixel-error="4" resolution="9"'));
    expect(figure.stats.columns).to.equal(undefined);
    expect(figure.stats.hits).to.be.above(0.3 * 320 * 240);
    expect(await (await figure.export('hf')).slice(0, 4).text()).to.equal('8 8 ');

    await Object.assign(figure, { pixelError: 16, camera: '0 -3000 4000 0 0 1000' }).whenSettled();
    await drag(figure, [160, 220], [160, 60]);
    await figure.whenSettled();
    const [x, y, z] = figure.camera.split(' ').map(Number);
    const ground = new Landscape({ seed: 1, roughness: 0.5 }).heightAt(x, y, 0.01);
    expect(z - ground).to.be.within(10, 300);
  });

  describe('picking', () => {
    it('reports true position and height, whatever the exaggeration', async () => {
      const figure = await mountSettled(tag('samples="1" exaggeration="3" camera="8 -5 900 8 -5 0 1"', ramp));
      const picked = nextEvent(figure, 'cg-pick');
      await click(part(figure, '.picture'));
      const { position, height } = await picked;
      // A pixel is 0.17 m wide there, and the click may fall in the next one.
      [8, -5, 114].forEach((expected, axis) => expect(position[axis]).to.be.closeTo(expected, 0.3));
      expect(height).to.be.closeTo(110 + position[0] / 2, 1e-6);
    });

    it('walks the ray to the patch that it hits, and then along its shadow ray', async () => {
      const figure = await mountSettled(
        tag(
          'preset="3x3" samples="1" traversal="dda" sun="180 60" camera="-0.5 -3 0.3 -0.5 0 0.3" ray="0.5 0.5"',
        ),
      );
      const caption = () => part(figure, '.ray p').textContent;
      expect(part(figure, '[part~="ray"] strong').textContent).to.match(
        /^Height 0\.(3|29).* 0\.49\d m W, 0\.4\d+ m S/,
      );
      expect(caption()).to.equal('Eye ray: 1 cell. Shadow ray: 1 cell, lit.');
      await click(tool(figure, 'walk'));
      expect(caption()).to.equal("It hits this cell's patch.");
      figure.step();
      await figure.updateComplete;
      expect(caption()).to.match(/^Shadow ray\. It misses/);
      expect(figure.paused).to.be.false;
      expect(part(figure, '.drawings').innerHTML).not.to.match(/NaN|Infinity/);
    });

    it('leaves half of a small picture clear, whichever half the pixel is in', async () => {
      const figure = mount(tag('preset="3x3" samples="1"'));
      for (const ray of ['0.5 0.45', '0.5 0.55']) {
        await Object.assign(figure, { ray }).whenSettled();
        await figure.updateComplete;
        const [card, marker] = ['[part~="ray"]', '.marker'].map((name) =>
          part(figure, name).getBoundingClientRect(),
        );
        expect(card.height, ray).to.be.within(60, figure.offsetHeight / 2);
        expect(marker.bottom < card.top || marker.top > card.bottom, ray).to.be.true;
      }
    });

    it('fits its drawings into a card that is narrowed to leave the pixel clear', async () => {
      const figure = mount(
        tag('preset="3x3" samples="1" camera="0 -1 2 0 0 0" style="width: 640px; height: 400px"'),
      );
      figure.parentElement.style.width = '640px';
      await figure.whenSettled();
      await click(figure, [260, 190]);
      await until(() => part(figure, '.ray'));
      await figure.updateComplete;
      expect(part(figure, '.bottom > .cards').style.maxWidth).not.to.be.empty;
      const card = part(figure, '[part~="ray"]');
      expect(card.scrollWidth).to.be.at.most(card.clientWidth + 1);
    });

    it('reports null for the sky, and closes with Escape', async () => {
      const figure = await mountSettled(tag('preset="3x3" samples="1" controls="none"'));
      const picks = recordEvents(figure, 'cg-pick');
      await click(figure, [4, 4]);
      await until(() => picks.length === 1);
      await press('Enter');
      await until(() => part(figure, '.ray'));
      await press('Escape');
      expect(picks.map((pick) => pick && 'hit')).to.deep.equal([null, 'hit', null]);
      expect(part(figure, '.ray')).to.be.null;
    });
  });

  describe('the sun', () => {
    it('moves with Alt and a drag, which leaves the camera alone, and with the compass, which turns with it', async () => {
      const figure = await mountSettled(tag('preset="3x3" samples="1"'));
      await drag(figure, [100, 150], [200, 120], { keys: ['Alt'] });
      expect([figure.sun, figure.camera]).to.deep.equal(['5 55', '']);

      // Looking east, the top of the compass is east and its right is south.
      await Object.assign(figure, { camera: '-5 0 3 0 0 0' }).whenSettled();
      const compass = part(figure, '.compass');
      const changes = recordEvents(figure, 'cg-change');
      await drag(compass, [24, 24], [24 + 8, 24]);
      const [azimuth, altitude] = figure.sun.split(' ').map(Number);
      expect(azimuth).to.be.closeTo(180, 5);
      expect(altitude).to.be.closeTo(45, 4);
      compass.focus();
      await press('ArrowUp');
      expect(changes.at(-1)).to.deep.equal({ name: 'sun', value: `${azimuth} ${altitude + 5}` });
    });
  });

  describe('a scene', () => {
    it('is read from a child, and stays when a broken one follows', async () => {
      const figure = await mountSettled(
        tag(
          'samples="1" scene="ball.json"',
          child('ball.json', redBall) + ramp + child('bad.json', sceneOf({ light: [] })),
        ),
      );
      const share = shareOf(await screenOf(figure), isRed);
      expect(share).to.be.above(0.005);
      Object.assign(figure, { src: 'ramp.asc', scene: 'bad.json' });
      expect((await rejection(figure.whenSettled())).message).to.match(/^bad.json: light is not valid/);
      expect(shareOf(await screenOf(figure), isRed)).to.equal(share);
    });

    it('that is dropped on a terrain is copied with the tag', async () => {
      const figure = await mountSettled(tag('samples="1"', ramp));
      dropFiles(figure, [new File([redBall], 'dropped.json')]);
      await figure.whenSettled();
      const copy = await mountSettled(await figure.toHTML());
      expect(shareOf(await screenOf(copy), isRed)).to.be.above(0.005);
      expect(difference(await screenOf(copy), await screenOf(figure), 0)).to.equal(0);
    });

    it('that is dropped brings its camera, and ends with its terrain, as its error does', async () => {
      const figure = await mountSettled(tag('samples="1"', ramp));
      await drag(figure, [100, 100], [160, 120]);
      dropFiles(figure, [
        new File(
          [sceneOf({ camera: { eye: [0, 0, 900], target: [0, 0, 0] }, background: [1, 0, 0] })],
          'far.json',
        ),
      ]);
      await figure.whenSettled();
      expect(shareOf(await screenOf(figure), isRed)).to.be.above(0.9);
      dropFiles(figure, [new File([sceneOf({ light: [] })], 'bad.json')]);
      await rejection(figure.whenSettled());
      dropFiles(figure, [new File(['P2 2 2 255 0 10 20 255'], 'grey.pgm')]);
      await figure.whenSettled();
      expect(shareOf(await screenOf(figure), isRed)).to.equal(0);
      expect(figure.stats.hits).to.be.above(5000);
    });

    it('of mount gives up its background on request, and exported with the heights gives the same picture', async () => {
      const figure = await mountSettled(tag('preset="mount" samples="1"'));
      expect(shareOf(await screenOf(figure))).to.equal(1);
      expect(shareOf(await pixelsOf(await figure.toBlob({ background: 'transparent' })))).to.be.within(
        0.2,
        0.6,
      );
      const [scene, heights] = await Promise.all(['scene', 'hf'].map((format) => figure.export(format)));
      const copy = mount(
        tag('samples="1" cell-size="0.045" scene="s.json"', child('s.json', await scene.text())),
      );
      await copy.load(new File([heights], 'mount.hf'));
      expect(copy.stats.assumed).to.equal(undefined);
      expect(difference(await screenOf(copy), await screenOf(figure), 0)).to.equal(0);
    });
  });

  it('takes the resolution that it builds, and keeps the eye above the ground through the wheel and a new seed', async () => {
    const figure = await mountSettled(tag('resolution="34" samples="1" camera="0 -900 3400 0 0 3000"'));
    expect([figure.resolution, figure.stats.columns]).to.deep.equal([65, 65]);
    const box = part(figure, '.picture');
    const [clientX, clientY] = pagePoint(figure, [160, 200]);
    for (let notch = 0; notch < 25; notch++)
      box.dispatchEvent(new WheelEvent('wheel', { deltaY: -100, ctrlKey: true, clientX, clientY }));
    for (const seed of [1, 7, 9]) {
      await Object.assign(figure, { seed }).whenSettled();
      const [x, y, z] = figure.camera.split(' ').map(Number);
      expect(z).to.be.above(
        gridHeightAt(finish(makePreset('fractal', { seed, resolution: 65 })).terrain.grid, x, y),
      );
      expect(figure.stats.hits).to.be.above(1000);
    }
  });

  it('says when it chose a scale, and rescales without reading again', async () => {
    const figure = await mountSettled(tag('samples="1"', child('grey.pgm', 'P2 2 2 255 0 10 20 255')));
    const loads = recordEvents(figure, 'cg-load');
    expect(figure.stats.assumed).to.equal('cell size and height range');
    await Object.assign(figure, { cellSize: '30 20', heightRange: '5 9' }).whenSettled();
    expect(figure.stats).to.deep.include({ cellSize: [30, 20], assumed: undefined });
    expect(await (await figure.export('hf')).slice(0, 8).text()).to.equal('1 1 5 9\n');
    expect(loads).to.be.empty;
  });

  it('keeps the view when the reader exaggerates', async () => {
    const figure = await mountSettled(
      tag('preset="3x3" samples="1" camera="0 -6 4 0 0 0" controls="exaggeration"'),
    );
    const box = part(figure, '[data-setting="exaggeration"] [type="text"]');
    box.value = '2';
    box.dispatchEvent(new Event('change'));
    expect(figure.camera).to.equal('0 -6 2 0 0 0 30');
  });
});
