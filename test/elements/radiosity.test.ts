import { expect } from 'chai';
import { add, cross, length, subtract, vectorAt } from '../../src/core/geometry/vector.js';
import '../../src/elements/radiosity-room/index.js';
import '../../src/elements/radiosity-viewer/index.js';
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
import { canTouch, click, drag, pagePoint, perform, press, touchDrag } from '../support/input.js';

const FIXTURES = '/test/fixtures/radiosity';
const COARSE = 'quality="textbook" hemicube="32" patch-size="0.7" subdivisions="0"';

const room = (attributes = '') => `<radiosity-room ${COARSE} ${attributes}></radiosity-room>`;
const saved = async (figure) => JSON.parse(await (await figure.export('json')).text());
const savedFile = async (figure) => new File([await figure.export('json')], 'solved.json');
const isLit = (red, green, blue, alpha) => alpha > 127 && red + green > 60;
const isRed = (red, green, blue) => red > 60 && red > 2 * green && red > 2 * blue;
const eyeOf = (figure) => figure.camera.split(' ').slice(0, 3).map(Number);

async function after(figure, action) {
  await action;
  await figure.whenSettled();
}

describe('<radiosity-room>', () => {
  it('lights an OBJ with its MTL, seen through its open side, to the reference value', async () => {
    const figure = await mountSettled(`<radiosity-room src="${FIXTURES}/cornell-box.obj"></radiosity-room>`);
    expect(figure.stats.unshot).to.be.below(1e-4);
    expect(figure.stats.elements).to.be.above(figure.stats.patches);
    expect(shareOf(await screenOf(figure), isRed)).to.be.above(0.04);
    const { faces } = await (await fetch(`${FIXTURES}/cornell-box.expected.json`)).json();
    const { elements, vertices } = await saved(figure);
    const means = faces.map(() => 0);
    elements.corners.forEach((ring, element) => {
      const [first, ...rest] = ring.map((vertex) => vectorAt(vertices.positions, vertex));
      const fan = rest
        .slice(1)
        .map((corner, at) => cross(subtract(rest[at], first), subtract(corner, first)));
      const [face, area] = [elements.faces[element], length(fan.reduce(add, [0, 0, 0])) / 2];
      means[face] += (area * elements.radiosity[3 * element]) / faces[face].area;
    });
    for (const { index, radiosity } of faces)
      expect(means[index] / radiosity[0], `face ${index}`).to.be.closeTo(1, 0.02);
  });

  it('shows at a pixel the radiosity that a pick there reports', async () => {
    const figure = await mountSettled(room('exposure="1.5" controls="none"'));
    const { data, width } = await screenOf(figure);
    const [{ radiosity, material, face }] = await Promise.all([
      nextEvent(figure, 'cg-pick'),
      click(figure, [175, 80]),
    ]);
    expect([material, face]).to.deep.equal(['white', 2]);
    radiosity.forEach((value, channel) => {
      const expected = 255 * (1.055 * ((1.5 * value) / Math.PI) ** (1 / 2.4) - 0.055);
      expect(data[4 * (80 * width + 175) + channel]).to.be.closeTo(expected, 2);
    });
  });

  it('waits when paused, steps one shot at a time, and plays to the end', async () => {
    const figure = await mountSettled(room('paused'));
    expect(figure.stats).to.include({ shots: 0, unshot: 1 });
    await after(figure, figure.step());
    await after(figure, click(tool(figure, 'step')));
    expect(figure.stats.shots).to.equal(2);
    expect((await saved(figure)).progress.history).to.have.length(2);
    await after(figure, click(tool(figure, 'play')));
    expect(figure.stats.unshot).to.be.below(1e-3);
    await after(figure, click(tool(figure, 'step')));
    expect(figure.stats.shots).to.equal(0);
  });

  it('draws a picture every so many shots, and stops after so many', async () => {
    const figure = mount(room('display-every="5" stop-after="17"'));
    const reports = recordEvents(figure, 'cg-progress');
    await figure.whenSettled();
    const shots = reports.filter(({ phase }) => phase === 'shoot').map(({ stats }) => stats.shots);
    expect(shots).to.deep.equal([5, 10, 15, 17]);
    expect(await (await figure.export('unshot')).text()).to.match(/^shot,unshot\n0,1\n(.+\n){17}$/);
    await after(figure, figure.step());
    expect(figure.stats.shots).to.equal(18);
    Object.assign(figure, { stopAfter: 3, paused: false });
    await figure.whenSettled();
    expect(figure.stats.shots).to.equal(3);
  });

  it('stops early, and goes on from there', async () => {
    const figure = mount(room('display-every="1"'));
    await until(() => figure.stats.shots >= 2);
    await after(figure, figure.stop());
    const { progress } = await saved(figure);
    expect(progress.finished).to.be.false;
    expect(progress.history).to.have.length(figure.stats.shots);
    figure.displayEvery = undefined;
    await after(figure, figure.play());
    expect((await saved(figure)).progress.history.slice(0, progress.history.length)).to.deep.equal(
      progress.history,
    );
    expect(figure.stats.unshot).to.be.below(1e-3);
  });

  it('adds the ambient term to the picture and to nothing that is saved', async () => {
    const figure = await mountSettled(room('stop-after="1"'));
    const [plain, json] = [await screenOf(figure), await saved(figure)];
    figure.show = 'ambient';
    await figure.whenSettled();
    expect(shareOf(await screenOf(figure), isLit)).to.be.above(shareOf(plain, isLit) + 0.1);
    expect(await saved(figure)).to.deep.equal(json);
  });

  it('changes the picture for each overlay and for flat shading, without solving again', async () => {
    const figure = await mountSettled(room('stop-after="12"'));
    const [plain, reports] = [await screenOf(figure), recordEvents(figure, 'cg-progress')];
    for (const change of [
      ...['patches', 'elements', 'shooter', 'unshot'].map((show) => ({ show })),
      { show: '', shading: 'flat' },
    ]) {
      await after(figure, Object.assign(figure, change));
      expect(difference(plain, await screenOf(figure)), JSON.stringify(change)).to.be.above(0.002);
      expect(part(figure, '.plot') !== null).to.equal(change.show === 'unshot');
    }
    expect(reports).to.be.empty;
  });

  it('solves again from the panel without a new mesh, and copies the edit as HTML', async () => {
    const figure = await mountSettled(room());
    await after(figure, click(tool(figure, 'settings')));
    const reports = recordEvents(figure, 'cg-progress');
    const input = Object.assign(part(figure, 'input[aria-label="red"]'), { value: '#0000ff' });
    await after(figure, input.dispatchEvent(new Event('input')));
    expect(figure.materials).to.equal('red Kd 0 0 1');
    expect(new Set(reports.map(({ phase }) => phase))).to.deep.equal(new Set(['shoot']));
    const screen = await screenOf(figure);
    expect(shareOf(screen, isRed)).to.equal(0);
    expect(difference(screen, await screenOf(await mountSettled(await figure.toHTML())))).to.equal(0);
  });

  it('gets brighter when a lamp is turned up, though the exposure is automatic', async () => {
    const figure = await mountSettled(room('hidden'));
    const { exposure } = await saved(figure);
    await after(figure, (figure.materials = 'lamp Ke 32 27 19'));
    expect((await saved(figure)).exposure / exposure).to.be.closeTo(1, 1e-3);
    figure.materials = 'sofa Kd 1';
    expect(await rejection(figure.whenSettled())).to.include({ code: 'attribute' });
  });

  it('shows the hemicube and form factors of a clicked patch, until Escape', async () => {
    const figure = await mountSettled(
      '<radiosity-room preset="two-patches" quality="textbook" hemicube="4" patch-size="1"></radiosity-room>',
    );
    const plain = await screenOf(figure);
    const [pick] = await Promise.all([
      nextEvent(figure, 'cg-pick'),
      after(figure, click(figure, [235, 130])),
    ]);
    const byHand = 1 / (Math.PI * 1.125 ** 2);
    expect(pick).to.deep.include({ reflectance: [0.5, 0.5, 0.5], emission: [0, 0, 0] });
    expect(pick.area).to.be.closeTo(1, 1e-6);
    expect(pick.formFactorSum).to.be.closeTo(byHand, 1e-6);
    expect(part(figure, '[part~=patch]').textContent).to.contain('Patch 1').and.contain(byHand.toFixed(4));
    // The lamp fills 4 of the 64 squares round the unfolded hemicube.
    const cells = await pixelsOf(part(figure, '[part~=patch] canvas'));
    expect(shareOf(cells, (red) => red > 180)).to.be.closeTo(4 / 64, 0.01);
    expect(difference(plain, await screenOf(figure))).to.be.above(0.05);
    expect(await (await figure.export('form-factors')).text()).to.contain(
      `0,0,1,1,1,${byHand.toPrecision(6)}`,
    );
    await after(figure, press('Escape'));
    expect(difference(plain, await screenOf(figure))).to.equal(0);
  });

  it('opens a saved room with its settings, and goes on to the same end', async () => {
    const whole = await mountSettled(room('materials="green Kd 0.7"'));
    const part = await mountSettled(room('materials="green Kd 0.7" stop-after="9" hidden'));
    const figure = mount('<radiosity-room paused></radiosity-room>');
    await figure.load(await savedFile(part));
    expect(figure).to.include({ quality: 'textbook', hemicube: 32, materials: 'green Kd 0.7' });
    expect(figure.stats.shots).to.equal(9);
    await after(figure, figure.play());
    expect(figure.stats.shots).to.equal(whole.stats.shots);
    expect(difference(await screenOf(whole), await screenOf(figure), 1)).to.equal(0);
  });

  it('keeps the room and its edits when another cannot be lit', async () => {
    const figure = await mountSettled(room('materials="red Kd 0.2"'));
    const before = await screenOf(figure);
    const obj = new File(['mtllib bad.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n'], 'bad.obj');
    const error = await rejection(figure.load([obj, new File(['newmtl a\nKe 5 5\n'], 'bad.mtl')]));
    expect(error.message).to.contain('bad.mtl, line 2');
    const point = new File(['v 1 1 1\nv 1 1 1\nv 1 1 1\nf 1 2 3\n'], 'point.obj');
    expect((await rejection(figure.load(point))).message).to.contain('no face with any area');
    expect(figure.materials).to.equal('red Kd 0.2');
    expect(difference(before, await screenOf(figure))).to.equal(0);
    figure.materials = '';
    await rejection(figure.whenSettled());
    expect(shareOf(await screenOf(figure), isRed)).to.be.above(0.04);
  });
});

describe('<radiosity-viewer>', () => {
  const viewer = (attributes = '') =>
    `<radiosity-viewer src="${FIXTURES}/saved-v1.json" ${attributes}></radiosity-viewer>`;

  it('shows the same picture as the room that saved it', async () => {
    const solver = await mountSettled(room('stop-after="30"'));
    const figure = mount('<radiosity-viewer></radiosity-viewer>');
    await figure.load(await savedFile(solver));
    expect(difference(await screenOf(solver), await screenOf(figure), 1)).to.equal(0);
    expect(figure.stats).to.include({
      shots: 30,
      elements: solver.stats.elements,
      patches: solver.stats.patches,
    });
    expect(await (await figure.export('glb')).slice(0, 4).text()).to.equal('glTF');
  });

  it('sends a scene that is not yet lit to the solver', async () => {
    const figure = mount(`<radiosity-viewer src="${FIXTURES}/furnace.obj"></radiosity-viewer>`);
    expect((await rejection(figure.whenSettled())).message).to.contain('has not been lit yet');
  });

  it('leaves out the walls that face away', async () => {
    const figure = await mountSettled(viewer('camera="0 1 -4.2 0 1 0 36"'));
    expect(shareOf(await screenOf(figure), isRed)).to.be.above(0.04);
  });

  it('walks level by keys, as far as a wall, and looks about by dragging', async () => {
    const figure = await mountSettled(viewer('navigation="walk" camera="0 1.6 0.8 0 1 -1 60"'));
    figure.focus();
    await press('w');
    const [x, y, z] = eyeOf(figure);
    expect([x, y]).to.deep.equal([0, 1.6]);
    expect(z).to.be.within(0.6, 0.79);
    await press('d');
    expect(eyeOf(figure)[0]).to.be.above(0.03);
    await perform(...Array(40).fill(['keyboard', 'press', 'ArrowUp']));
    expect(eyeOf(figure)[2]).to.be.within(-0.99, -0.9);
    const [eye, moves] = [eyeOf(figure), recordEvents(figure, 'cg-camera')];
    await drag(figure, [100, 100], [160, 100]);
    expect(eyeOf(figure)).to.deep.equal(eye);
    expect(moves.at(-1).target[0]).to.be.below(eye[0] - 0.3);
  });

  it('starts a walk inside the room', async () => {
    const figure = await mountSettled(viewer());
    const moves = recordEvents(figure, 'cg-camera');
    await after(figure, click(tool(figure, 'walk')));
    const { eye } = moves.at(-1);
    expect(Math.max(Math.abs(eye[0]), Math.abs(eye[1] - 1), Math.abs(eye[2]))).to.be.below(1);
  });

  (canTouch ? it : it.skip)('walks by touch', async () => {
    const figure = await mountSettled(viewer());
    const moves = recordEvents(figure, 'cg-camera');
    await after(figure, click(tool(figure, 'walk')));
    const { eye } = moves.at(-1);
    await touchDrag(figure, [100, 100], [130, 100]);
    await until(() => moves.at(-1).target[0] < -0.05);
    await perform(['touchscreen', 'touchStart', ...pagePoint(part(figure, '[aria-label="Walk forwards"]'))]);
    await until(() => moves.at(-1).eye[2] < eye[2] - 0.15);
    await perform(['touchscreen', 'touchEnd']);
  });
});
