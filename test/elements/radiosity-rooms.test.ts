// Rooms as they come, and what a user does to their light.
import { expect } from 'chai';
import '../../src/elements/radiosity-room/index.js';
import '../../src/elements/radiosity-viewer/index.js';
import {
  difference,
  mount,
  mountSettled,
  nextEvent,
  part,
  pixelsOf,
  screenOf,
  shareOf,
  tool,
} from '../support/figures.js';
import { click, drag, dropFiles, press } from '../support/input.js';
import { crossingSlabs } from '../support/radiosity/hard-scenes.js';

const ROOMS = '/test/fixtures/rooms';
const COARSE = 'quality="textbook" hemicube="16" subdivisions="0" patch-size="1"';

const room = (attributes = '') => `<radiosity-room ${COARSE} ${attributes}></radiosity-room>`;
const saved = async (figure) => JSON.parse(await (await figure.export('json')).text());
const savedFile = async (figure) => new File([await figure.export('json')], 'solved.json');
const fileAt = async (path) => new File([await (await fetch(path)).blob()], path.split('/').at(-1));
const isLit = (red, green, blue, alpha) => alpha > 127 && red + green > 60;
const litShare = async (figure) => shareOf(await screenOf(figure), isLit);
const labelled = (figure, label) => part(figure, `[aria-label="${label}"]`);

async function after(figure, action) {
  await action;
  await figure.whenSettled();
}

/** The panel scrolls, so its buttons are pressed directly. */
const pressButton = (figure, button) => after(figure, button.click());
const setInput = (figure, label, value) =>
  after(figure, Object.assign(labelled(figure, label), { value }).dispatchEvent(new Event('input')));

async function expectCopyAlike(figure) {
  const copy = await mountSettled(await figure.toHTML());
  expect(copy.stats.shots).to.equal(figure.stats.shots);
  expect(difference(await screenOf(figure), await screenOf(copy), 1)).to.equal(0);
  copy.remove();
}

describe('a room as it comes', () => {
  it('shows its inside through thick walls, to the eye and to a click, unless the cutaway is off', async () => {
    const figure = await mountSettled(room(`src="${ROOMS}/room-thick-walls.obj" controls="none"`));
    expect(await litShare(figure)).to.be.above(0.2);
    const pick = async () =>
      (await Promise.all([nextEvent(figure, 'cg-pick'), click(figure, [160, 130])]))[0];
    expect((await pick()).face).to.be.below(7);
    await after(figure, Object.assign(figure, { cutaway: 'none', inspect: '' }));
    expect(await litShare(figure)).to.equal(0);
    expect((await pick()).face).to.be.at.least(7);
  });

  it('is cut open along walls at any angle, and shows nothing that is buried in them', async () => {
    const { positions, faces } = crossingSlabs();
    const lines = (word, list, size, from) =>
      Array.from(
        { length: list.length / size },
        (_, at) =>
          `${word} ${Array.from(list.slice(size * at, size * (at + 1)), (value) => value + from).join(' ')}\n`,
      );
    const figure = mount(room('lamps="0 0 0 1" up="y" controls="none" camera="0 4 6 0 0 0 35"'));
    await figure.load(
      new File([...lines('v', positions, 3, 0), ...lines('f', faces.corners, 4, 1)], 'slabs.obj'),
    );
    const screen = await screenOf(figure);
    expect(shareOf(screen, isLit)).to.be.above(0.15);
    // A few pixels on the outline may be dark. The ends below the floor alone would be 1e-3.
    expect(shareOf(screen, (red, green, blue, alpha) => alpha > 127 && red < 30)).to.be.below(4e-4);
  });

  it('shows every texel of a texture whose sides are no powers of two, on one element', async () => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 6, height: 3 });
    const context = canvas.getContext('2d');
    for (let column = 0; column < 6; column++)
      Object.assign(context, { fillStyle: column % 2 ? '#00f' : '#f00' }).fillRect(column, 0, 1, 3);
    const files = [
      new File(
        [
          'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 4 0 0\nv 4 3 0\nv 0 3 0\nvt 0 0\nvt 2 0\nvt 2 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n',
        ],
        'a.obj',
      ),
      new File(['newmtl a\nmap_Kd a.png\n'], 'a.mtl'),
      new File([await new Promise((resolve) => canvas.toBlob(resolve))], 'a.png'),
    ];
    const figure = mount(
      room(
        'patch-size="9" element-size="9" sun="180 0" up="y" camera="2 1.5 1.5 2 1.5 0 90" controls="none"',
      ).replace(' patch-size="1"', ''),
    );
    await figure.load(files);
    expect(figure.stats.elements).to.equal(1);
    const { data, width, height } = await screenOf(figure);
    const at = (stripe) => 4 * (width * (height >> 1) + Math.round(((stripe + 0.5) * width) / 12));
    const stripes = Array.from({ length: 12 }, (_, stripe) =>
      data[at(stripe)] > data[at(stripe) + 2] ? 'r' : 'b',
    );
    expect(stripes.join('')).to.equal('rb'.repeat(6));
  });

  it('has no dotted cracks where walls that are boxes meet', async () => {
    const view = 'navigation="walk" camera="4 1.5 -1 0 1.2 -1.5 62"';
    const figure = await mountSettled(
      `<radiosity-room src="${ROOMS}/room-window.glb" sky="1" lamps="2 2 -2 1" ${view}></radiosity-room>`,
    );
    const { data, width } = await pixelsOf(await figure.toBlob({ width: 1200, background: 'black' }));
    const level = (x, y) => data[4 * (y * width + x)] + data[4 * (y * width + x) + 1];
    const dots = [];
    // Above the furniture, whose dark corners would count too.
    for (let y = 1; y < 300; y++) {
      for (let x = 1; x < width - 1; x++) {
        const [across, along] = [
          Math.min(level(x - 1, y), level(x + 1, y)),
          Math.min(level(x, y - 1), level(x, y + 1)),
        ];
        if (level(x, y) < 0.87 * Math.max(across, along) - 4) dots.push([x, y]);
      }
    }
    expect(dots).to.be.empty;
  });

  it('is given light, says so, and keeps that light when its sun is dragged', async () => {
    const figure = mount(room(`src="${ROOMS}/room-no-lamp.obj" style="height: 420px"`));
    const { warnings, faces } = await nextEvent(figure, 'cg-load');
    expect([warnings.join(), faces]).to.deep.equal([
      warnings.find((text) => text.includes('ceiling panels')),
      6,
    ]);
    await figure.whenSettled();
    const before = await saved(figure);
    await after(figure, click(tool(figure, 'settings')));
    const sun = labelled(figure, 'Move the sun');
    sun.scrollIntoView({ block: 'center' });
    const [dial, box] = [sun.parentElement, sun].map((element) => element.getBoundingClientRect());
    const middle = [dial.x + dial.width / 2 - box.x, dial.y + dial.height / 2 - box.y];
    await after(figure, drag(sun, [13, 13], middle));
    expect(Number(figure.sun.split(' ')[1])).to.be.above(85);
    const now = await saved(figure);
    expect(now.lights[0].direction[1]).to.be.above(0.99);
    expect([now.lights[1], now.materials]).to.deep.equal([before.lights[1], before.materials]);
  });

  it('drops what was set for the last file when the user opens another', async () => {
    const figure = await mountSettled(room('preset="two-patches" exposure="9" sky="1" inspect="0.5 0.5 0"'));
    const files = await Promise.all(
      ['obj', 'mtl'].map((ending) => fileAt(`/test/fixtures/radiosity/cornell-box.${ending}`)),
    );
    await after(figure, dropFiles(figure, files));
    expect(figure).to.include({
      patchSize: undefined,
      exposure: undefined,
      sky: '',
      inspect: '',
      hemicube: 16,
    });
    await after(figure, click(tool(figure, 'settings')));
    // The room is in millimetres, and the slider follows it.
    await setInput(figure, 'Patch size', 170);
    expect(figure.patchSize).to.be.within(200, 600);
  });
});

describe('the panel', () => {
  it('turns a lamp off to a dark room, and brings it back from black', async () => {
    const figure = await mountSettled(room());
    await after(figure, click(tool(figure, 'settings')));
    await setInput(figure, 'lamp power', 0);
    expect(await litShare(figure)).to.equal(0);
    expect((await saved(figure)).materials[3].emission).to.deep.equal([0, 0, 0]);
    await setInput(figure, 'lamp power', 50);
    await setInput(figure, 'lamp light', '#000000');
    await setInput(figure, 'lamp light', '#ff0000');
    expect(figure.materials).to.equal('lamp Ke 16 0 0');
    expect(await litShare(figure)).to.be.above(0.2);
  });

  it('makes any material a lamp, and a surface again', async () => {
    const figure = await mountSettled(room('materials="lamp Ke 0"'));
    await after(figure, click(tool(figure, 'settings')));
    await pressButton(figure, labelled(figure, 'Make green a lamp'));
    expect(figure.materials).to.match(/^green Ke [\d. ]+; lamp Ke 0 0 0$/);
    expect(await litShare(figure)).to.be.above(0.2);
    await pressButton(figure, labelled(figure, 'Make green a lamp'));
    expect(figure.materials).to.equal('lamp Ke 0 0 0');
  });

  it('adds a lamp by a click, moves it as far as a wall, and removes it', async () => {
    const figure = await mountSettled(room('materials="lamp Ke 0"'));
    await after(figure, click(tool(figure, 'settings')));
    await pressButton(figure, part(figure, '[aria-label="Lights"] .action'));
    await after(figure, click(tool(figure, 'settings')));
    await after(figure, click(figure, [175, 80]));
    const place = () => figure.lamps.split(' ').slice(0, 3).map(Number);
    expect(place()[2]).to.be.closeTo(-0.5, 0.03);
    expect(figure.inspect).to.equal('');
    expect(await litShare(figure)).to.be.above(0.15);
    await after(figure, drag(labelled(figure, 'Move lamp 1'), [13, 13], [130, 13]));
    expect(place()[0]).to.be.closeTo(0.94, 0.01);
    await after(figure, press('ArrowLeft'));
    expect(place()[0]).to.be.within(0.8, 0.92);
    await expectCopyAlike(figure);
    await after(figure, click(tool(figure, 'settings')));
    await pressButton(figure, labelled(figure, 'Remove lamp 1'));
    expect(await litShare(figure)).to.equal(0);
  });
});

describe('a room that is held', () => {
  it('is lit as far again after an edit, and is copied as it stands', async () => {
    const figure = await mountSettled(room('paused'));
    for (let shot = 0; shot < 3; shot++) await after(figure, figure.step());
    await expectCopyAlike(figure);
    await after(figure, (figure.materials = 'red Kd 0.2'));
    expect(figure.stats.shots).to.equal(3);
    await after(figure, figure.step());
    expect(figure.stats.shots).to.equal(4);
  });

  it('is lit to the end after an edit, if it was stepped to the end', async () => {
    const figure = await mountSettled(room('preset="two-patches" paused'));
    while (!(await saved(figure)).progress.finished) await after(figure, figure.step());
    await after(figure, (figure.materials = 'grey Kd 0.9'));
    expect((await saved(figure)).progress.finished).to.be.true;
    await expectCopyAlike(figure);
  });
});

describe('a saved room', () => {
  it('brings its texture, lights and viewing settings to both elements, and takes them away again', async () => {
    const settings = { exposure: 1.5, up: 'z', shading: 'flat', cutaway: 'none' };
    const first = mount(room(`src="${ROOMS}/room-tiled.obj" lamps="2 1 2 0.5"`));
    await after(first, Object.assign(first, settings));
    const [file, screen] = [await savedFile(first), await screenOf(first)];
    for (const tag of ['radiosity-viewer', 'radiosity-room']) {
      const figure = mount(`<${tag}></${tag}>`);
      await figure.load(file);
      expect(figure).to.include(settings);
      expect(difference(screen, await screenOf(figure), 1)).to.equal(0);
      await figure.load('/test/fixtures/radiosity/saved-v1.json');
      expect(figure).to.include({ exposure: undefined, up: 'y', shading: 'smooth', cutaway: 'auto' });
    }
  });

  it('is copied with the settings that were put back to their defaults', async () => {
    const first = await mountSettled(
      room('materials="red Kd 0.1" shading="flat" normalize-form-factors stop-after="9" hidden'),
    );
    const figure = mount('<radiosity-room stop-after="9"></radiosity-room>');
    await figure.load(await savedFile(first));
    await after(
      figure,
      Object.assign(figure, { materials: '', shading: 'smooth', subdivisions: 1, hemicube: undefined }),
    );
    await expectCopyAlike(figure);
    await after(figure, (figure.normalizeFormFactors = false));
    expect((await mountSettled(await figure.toHTML())).normalizeFormFactors).to.be.false;
  });

  it('of version 1 in standard quality is shown as it was in both elements, until Play lights it again', async () => {
    const src = '/test/fixtures/radiosity/saved-v1-standard.json.gz';
    const viewer = await mountSettled(`<radiosity-viewer src="${src}"></radiosity-viewer>`);
    const figure = await mountSettled(`<radiosity-room src="${src}"></radiosity-room>`);
    const screen = await screenOf(viewer);
    expect(figure.stats).to.include({ shots: 226, elements: 3900 });
    expect(difference(screen, await screenOf(figure))).to.equal(0);
    await after(figure, click(tool(figure, 'play')));
    expect(figure.stats.shots).to.be.below(226);
    expect(difference(screen, await screenOf(figure))).to.be.below(0.01);
  });

  it('walks at once after the Walk button', async () => {
    const figure = await mountSettled(
      '<radiosity-viewer src="/test/fixtures/radiosity/saved-v1.json"></radiosity-viewer>',
    );
    await after(figure, click(tool(figure, 'walk')));
    await press('w');
    expect(figure.camera).not.to.equal('');
  });
});
