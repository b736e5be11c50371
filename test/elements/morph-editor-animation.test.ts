import axe from 'axe-core';
import { expect } from 'chai';
import { gzipSync } from 'fflate';
import { writeAnimation } from '../../src/core/animation/files/write-animation.js';
import { firstMorph } from '../../src/core/animation/edits/morphs.js';
import { writeObj } from '../../src/core/formats/mesh/write/mesh-writers.js';
import { sphere } from '../../src/core/geometry/shapes/primitives.js';
import { PRIMITIVE_NAMES } from '../../src/core/geometry/shapes/primitive-names.js';
import { poseFromAngles } from '../../src/core/motion/pose.js';
import {
  difference,
  nextFrame,
  part,
  rejection,
  screenOf,
  shareOf,
  tool,
  until,
} from '../support/figures.js';
import { canTouch, drag, dropFiles, press, touchDrag } from '../support/input.js';
import {
  canDecodeVideo,
  canEncodeVideo,
  download,
  dragHandle,
  dragRing,
  framesOf,
  handleOf,
  inline,
  isBlue,
  isGreen,
  mountEditor,
  newId,
  pictureOf,
  saved,
  skipDrawing,
  TETRAHEDRON,
  traffic,
  typeInto,
  use,
  useTool,
} from '../support/morph-editor.js';

const blank = (id?) => mountEditor('mode="animation" preset="blank"', { id });
const playerOf = (text, attributes = '') =>
  mountEditor(`src="film.json" readonly ${attributes}`, { children: inline('film.json', text) });
const firstOf = async (figure) => (await saved(figure)).morphs[0];

describe('the picture of <morph-editor mode="animation">', () => {
  it('takes a newcomer from a chair to the video of its landing as a table', async () => {
    const id = newId();
    const figure = await mountEditor('mode="animation"', { id });
    await useTool(figure, 'new');
    await typeInto(figure, 'Shape A', 'ch');
    await typeInto(figure, 'Shape B', 'ta');
    await dragHandle(figure, 'move', [25, 0]);
    await useTool(figure, 'add-loop');
    await dragHandle(figure, 'move', [-20, 10]);
    await dragRing(figure, 20);
    await typeInto(figure, 'Lasts, in seconds', '0.4\n');

    const { from, to, keys, placement, duration } = await firstOf(figure);
    expect([from.shape, to.shape, keys.length, duration]).to.deep.equal(['chair', 'table', 5, 0.4]);
    // Both stand on the floor, and at the top of the loop the shape is upside down.
    expect(keys[0].O[1]).to.be.closeTo(0.5, 1e-6);
    expect(placement.O[1]).to.be.closeTo(0.3, 1e-6);
    expect(placement.O[0]).to.be.above(2.2);
    expect(keys[2].O[1]).to.be.above(2);
    expect(keys[2].V[1]).to.be.below(-0.8);

    await useTool(figure, 'play');
    await until(() => figure.t === 1);
    await useTool(figure, 'video');
    const frames = await framesOf(await download(figure, canEncodeVideo && canDecodeVideo ? 'webm' : 'gif'));
    expect(frames).to.have.length(10);
    frames.slice(1).forEach((frame, at) => expect(difference(frame, frames[at], 40)).to.be.above(0.003));
    expect([isGreen, isBlue].map((test) => shareOf(frames[0], test) > 0.001)).to.deep.equal([true, false]);
    expect([isGreen, isBlue].map((test) => shareOf(frames[9], test) > 0.001)).to.deep.equal([false, true]);

    const file = await (await download(figure, 'json')).text();
    const picture = await pictureOf(Object.assign(figure, { t: 0.6 }));
    expect(shareOf(picture, (red) => red < 100)).to.be.above(0.003);
    figure.remove();
    for (const reopened of [
      await playerOf(file, 't="0.6"'),
      await mountEditor('mode="animation" t="0.6"', { id }),
    ]) {
      expect(difference(await pictureOf(reopened), picture)).to.equal(0);
    }
  });

  it('keeps the whole motion in the video and in a narrower player, unless the author has zoomed in', async () => {
    // The floor is grey, so colour at an edge is a shape that is cut off.
    const isColored = (r, g, b, alpha) => alpha > 127 && Math.max(r, g, b) - Math.min(r, g, b) > 40;
    const isWhole = ({ data, width, height }) => {
      const isCut = (x, y) => isColored(...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1)));
      const edges = [...Array(width).keys()].flatMap((x) => [
        [x, 0],
        [x, height - 1],
      ]);
      edges.push(
        ...[...Array(height).keys()].flatMap((y) => [
          [0, y],
          [width - 1, y],
        ]),
      );
      return shareOf({ data }, isColored) > 0 && !edges.some(([x, y]) => isCut(x, y));
    };
    const options = { width: 90, height: 120, fps: 4, background: 'white' };
    const videoIsWhole = async (of) => (await framesOf(await of.export('gif', options))).every(isWhole);
    const reopened = async () => playerOf(await (await figure.export('json')).text());

    const figure = await blank();
    await useTool(figure, 'add-loop');
    await useTool(figure, 'add-loop');
    await drag(figure, [20, 150], [45, 150]);
    for (let loop = 0; loop < 2; loop++) await useTool(figure, 'add-loop');
    expect(await videoIsWhole(figure)).to.equal(true);
    const player = await reopened();
    player.style.width = '120px';
    player.style.height = '400px';
    await nextFrame();
    for (const t of [0, 0.5, 1]) {
      await Object.assign(player, { t }).whenSettled();
      expect(isWhole(await screenOf(player)), `t = ${t}`).to.equal(true);
    }
    part(figure, '.picture').focus();
    for (let step = 0; step < 8; step++) await press('Equal');
    expect([await videoIsWhole(figure), await videoIsWhole(await reopened())]).to.deep.equal([false, false]);
  });

  it('keeps an imported mesh in its one file, and refuses a bad one without harm', async () => {
    const figure = await blank();
    dropFiles(figure, [new File([TETRAHEDRON], 'wedge.obj')], [480, 300]);
    await figure.whenSettled();
    const file = await saved(figure);
    expect(file.morphs[0].to.shape).to.deep.equal({ mesh: 0 });
    expect(file.meshes[0]).to.include({ name: 'wedge.obj' });
    const picture = await pictureOf(figure);
    expect(difference(await pictureOf(await playerOf(JSON.stringify(file))), picture)).to.equal(0);

    const flat = { ...file, meshes: [{ ...file.meshes[0], triangles: [0, 1, 2] }] };
    for (const [text, message] of [
      [JSON.stringify(flat), /wedge.obj is flat/],
      ['{"format": "cgfigs-animation"', /not valid JSON/],
    ]) {
      expect((await rejection(figure.load(new File([text], 'bad.json')))).message).to.match(message);
      expect(await saved(figure)).to.deep.equal(file);
    }
    await useTool(figure, 'undo');
    expect((await firstOf(figure)).to.shape).to.equal('sphere');
  });
});

describe('<morph-editor mode="animation">', () => {
  skipDrawing();

  it('matches again only when the relative rotation changes', async () => {
    const figure = await blank();
    const matchingsBy = async (edit) => {
      const before = figure.stats.matchings;
      await edit();
      return figure.stats.matchings - before;
    };
    expect(await matchingsBy(() => dragRing(figure, 40))).to.equal(0);
    await use(figure, '[data-key="B"]');
    expect(await matchingsBy(() => dragHandle(figure, 'move', [-30, -30]))).to.equal(0);
    expect(await matchingsBy(() => useTool(figure, 'duplicate-morph'))).to.equal(0);
    await use(figure, '[data-key="B"]');
    expect(await matchingsBy(() => dragRing(figure, 40))).to.be.above(0);
    await use(figure, '[data-key="2"]');
    expect(await matchingsBy(() => dragRing(figure, 40))).to.be.above(0);
  });

  it('takes hold of B where it is seen, without selecting it first', async () => {
    const figure = await blank();
    const [x, y] = handleOf(figure, 'move');
    await drag(figure, [560 - x, y], [560 - x, y - 60]);
    const { keys, placement } = await firstOf(figure);
    expect(placement.O[1]).to.be.above(1);
    expect(keys.map(({ O }) => O)).to.deep.equal([[-2, 0.375, 0], placement.O]);
    await useTool(figure, 'floor');
    expect((await firstOf(figure)).placement.O[1]).to.be.closeTo(0.5, 1e-6);
  });

  it('inserts, reorders and deletes keys on the timeline', async () => {
    const figure = await blank();
    const xs = async () => (await firstOf(figure)).keys.map(({ O }) => O[0]);
    await useTool(figure, 'add-key');
    await press('KeyN');
    expect(await xs()).to.deep.equal([-2, 0, 1, 2]);
    const strip = part(figure, '.keys');
    await drag(strip, [12, 12], [(2 * strip.clientWidth) / 3, 12]);
    expect(await xs()).to.deep.equal([0, 1, -2, 2]);
    await useTool(figure, 'key-earlier');
    expect(await xs()).to.deep.equal([0, -2, 1, 2]);
    await press('Delete');
    expect(await xs()).to.deep.equal([0, 1, 2]);
    for (let step = 0; step < 3; step++) await press('Control', 'KeyZ');
    expect(await xs()).to.deep.equal([-2, 0, 1, 2]);
  });

  it('leaves the keys alone when Backspace is pressed in a menu', async () => {
    const figure = await blank();
    part(figure, '[aria-label="Shape A"]').focus();
    await press('Backspace');
    await press('Delete');
    expect((await firstOf(figure)).keys).to.have.length(2);
  });

  (canTouch ? it : it.skip)(
    'lets a finger reorder the keys of a strip that fits, and only scroll one that overflows',
    async () => {
      for (const [count, order] of [
        [3, [0, 2, 1]],
        [40, [...Array(40).keys()]],
      ]) {
        const keys = order.map((_, x) => poseFromAngles([x, 1, 0], [0, 0, 0]));
        const children = inline('film.json', writeAnimation({ morphs: [{ ...firstMorph(), keys }] }));
        const figure = await mountEditor('mode="animation"', { children });
        const strip = part(figure, '.keys');
        await touchDrag(strip, [strip.clientWidth - 14, 12], [strip.clientWidth / 2, 12]);
        expect((await firstOf(figure)).keys.map(({ O }) => O[0])).to.deep.equal(order);
        // Firefox's automated touches never scroll.
        if (count > 3 && 'chrome' in window) await until(() => strip.scrollLeft > 0);
        figure.remove();
      }
    },
  );

  it('shows the chosen key in its boxes, whatever was typed for the last', async () => {
    const figure = await blank();
    await useTool(figure, 'settings');
    await typeInto(figure, 'Position z', '0.000\n');
    part(figure, '[data-key="2"]').click();
    await figure.whenSettled();
    expect(part(figure, '[aria-label="Position z"]').value).to.equal('0');
  });

  it('shows the same for a mode and a preset of another, however they came to be set', async () => {
    const changed = await blank();
    await Object.assign(changed, { preset: 'pair' }).whenSettled();
    const fresh = [
      await mountEditor('mode="animation" preset="pair"'),
      await mountEditor('preset="pair" mode="animation"'),
    ];
    for (const figure of [changed, ...fresh])
      expect([figure.mode, figure.stats.morphs]).to.deep.equal(['animation', 4]);
  });

  it('leaves the picture more than half of a frame of 360 × 270', async () => {
    const figure = await blank();
    Object.assign(figure.style, { width: '360px', height: '270px', minHeight: '0' });
    expect(part(figure, '.picture').clientHeight).to.be.above(135);
    tool(figure, 'floor').focus();
    // WebKit scrolls to the focus a moment later.
    await until(
      () => tool(figure, 'floor').getBoundingClientRect().bottom <= figure.getBoundingClientRect().bottom,
    );
  });

  it('adds, times and deletes morphs', async () => {
    const figure = await blank();
    const timings = async () => (await saved(figure)).morphs.map(({ start, duration }) => [start, duration]);
    await useTool(figure, 'add-morph');
    expect(await timings()).to.deep.equal([
      [0, 3],
      [3, 3],
    ]);
    const lanes = part(figure, '.lanes');
    const second = lanes.clientWidth / 8;
    await drag(lanes, [4 * second, 12], [3 * second, 12]);

    expect((await timings())[1]).to.deep.equal([2, 3]);
    // That shortened the whole, and the lanes now span six seconds.
    await drag(part(figure, '.grip'), [5, 12], [5 - lanes.clientWidth / 6, 12]);
    expect(await timings()).to.deep.equal([
      [0, 2],
      [2, 3],
    ]);
    for (let step = 0; step < 2; step++) await useTool(figure, 'delete-morph');
    expect(await timings()).to.deep.equal([]);
    await useTool(figure, 'add-morph');
    expect(figure.stats).to.include({ morphs: 1, seconds: 3 });
  });

  it('gives a typed number to the morph that it was typed for, when another is clicked next', async () => {
    const figure = await blank();
    await useTool(figure, 'add-morph');
    await typeInto(figure, 'Lasts, in seconds', '2.6');
    await use(figure, '.clip');
    expect((await saved(figure)).morphs.map(({ duration }) => duration)).to.deep.equal([3, 2.6]);
    expect(part(figure, '.clip').ariaPressed).to.equal('true');
  });

  const text = writeAnimation({ morphs: [firstMorph()] });
  const utf16 = Uint16Array.from(`\ufeff${text}`, (letter) => letter.charCodeAt(0));
  for (const [how, name, content] of [
    ['in UTF-16', 'film.json', utf16],
    ['gzipped', 'film.json.gz', gzipSync(new TextEncoder().encode(text))],
    ['with its format far down', 'film.json', text.replace('{', `{"notes": "${'x'.repeat(5000)}",`)],
  ]) {
    it(`takes its mode from a file saved ${how}`, async () => {
      const figure = await mountEditor('');
      await figure.load(new File([content], name));
      expect(figure.mode).to.equal('animation');
      expect(figure.stats).to.include({ morphs: 1, seconds: 3 });
    });
  }

  it('brings back edits with a mesh so large that the browser stores it apart', async () => {
    const id = newId();
    const figure = await blank(id);
    await figure.load(new File([...writeObj(sphere(24))], 'ball.obj'));
    const file = await (await figure.export('json')).text();
    expect(file.length).to.be.above(400_000);
    figure.remove();
    expect((await (await (await blank(id)).export('json')).text()) === file).to.equal(true);
  });

  it('plays ten morphs with no matching and no upload after the first frame', async () => {
    const morphs = Array.from({ length: 10 }, (_, at) => {
      const plain = firstMorph();
      const placement = poseFromAngles([2, 1, -at], [10 * at, 0, 0]);
      return {
        ...plain,
        from: { ...plain.from, shape: PRIMITIVE_NAMES[at % 8] },
        placement,
        start: at / 10,
        duration: 0.5,
      };
    });
    const figure = await playerOf(writeAnimation({ morphs }), 't="0" show="path"');
    expect(figure.stats).to.include({ morphs: 10, matchings: 10 });
    expect([tool(figure, 'undo'), tool(figure, 'add-key'), part(figure, '.gizmo')]).to.deep.equal([
      null,
      null,
      null,
    ]);
    const counts = await traffic(async () => {
      for (const t of [0.2, 0.5, 0.8, 0]) await Object.assign(figure, { t }).whenSettled();
      figure.play();
      await until(() => figure.t === 1);
      await nextFrame();
    });
    expect(counts).to.include({ uploads: 0, matchings: 0 });
    expect(counts.draws).to.be.above(50);
  });

  for (const mode of ['morph', 'pose', 'animation']) {
    it(`has labelled controls that fit 320 px in ${mode} mode`, async () => {
      const figure = await mountEditor(`mode="${mode}" alt="A test"`);
      figure.style.width = '320px';
      await nextFrame();
      await figure.whenSettled();
      const footer = part(figure, '.footer');
      expect(footer.scrollWidth).to.be.at.most(320);
      expect(part(figure, '.picture').clientHeight).to.be.above(180);
      await useTool(figure, 'settings');
      expect((await axe.run(figure)).violations.map(({ id }) => id)).to.deep.equal([]);
    });
  }
});
