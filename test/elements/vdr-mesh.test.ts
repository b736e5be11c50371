import { expect } from 'chai';
import { writeModelGlb } from '../../src/core/formats/mesh/write/model-glb.js';
import { TRIANGLE_BYTES } from '../../src/core/refine/draw/triangle-buffer.js';
import '../../src/elements/vdr-mesh/index.js';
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
import { COLORED_MODELS } from '../support/colored-models.js';
import { click, drag } from '../support/input.js';
import { comparePictures, rayCast } from '../support/ray-cast.js';

const OCTAHEDRON = await (await fetch('/test/fixtures/refine/octahedron.mmf')).text();

/** A unit sphere of 2,208 triangles, red above its equator and blue below. */
function ballObj() {
  const [around, down] = [48, 24];
  const lines = [];
  for (let row = 0; row <= down; row++) {
    const [radius, y] = [Math.sin((Math.PI * row) / down), Math.cos((Math.PI * row) / down)];
    for (let column = 0; column < around; column++) {
      const angle = (2 * Math.PI * column) / around;
      lines.push(
        `v ${radius * Math.cos(angle)} ${y} ${radius * Math.sin(angle)} ${Number(2 * row <= down)} 0 ${Number(2 * row >= down)}`,
      );
    }
  }
  const id = (row, column) => 1 + row * around + (row % down === 0 ? 0 : column % around);
  for (let row = 0; row < down; row++) {
    for (let column = 0; column < around; column++) {
      if (row > 0) lines.push(`f ${id(row, column)} ${id(row, column + 1)} ${id(row + 1, column)}`);
      if (row < down - 1)
        lines.push(`f ${id(row, column + 1)} ${id(row + 1, column + 1)} ${id(row + 1, column)}`);
    }
  }
  return lines.join('\n');
}
const BALL_TRIANGLES = 2 * 48 * 23;

const tag = (name, text, attributes) =>
  `<vdr-mesh ${attributes}><script type="text/plain" data-name="${name}">${text}</script></vdr-mesh>`;
/** Geomorphs draw many frames, so only the tests that ask for them have them. */
const ball = (attributes = '', geomorph = 0) =>
  mountSettled(tag('ball.obj', ballObj(), `camera="0 0 5 0 0 0" geomorph="${geomorph}" ${attributes}`));

async function set(figure, values) {
  await Object.assign(figure, values).whenSettled();
  return figure.stats;
}

async function stepped(figure) {
  figure.step();
  await figure.whenSettled();
  return figure.stats;
}

describe('<vdr-mesh>', () => {
  it('draws a ball as large as the closed form says, in its own colours, from fewer triangles', async () => {
    const figure = await ball('controls="none"');
    expect(figure.stats.triangles).to.be.within(100, BALL_TRIANGLES / 2);
    expect(figure.stats.activeVertices).to.equal(figure.stats.triangles / 2 + 2);
    const screen = await screenOf(figure);
    const radius = 120 / Math.tan(Math.PI / 12) / Math.sqrt(24);
    expect(Math.sqrt((shareOf(screen) * 320 * 240) / Math.PI)).to.be.closeTo(radius, 1);
    const [reds, blues] = [(red, _, blue) => red > 2 * blue, (red, _, blue) => blue > 2 * red].map((test) =>
      shareOf(screen, test),
    );
    // Colours mix in linear light, so the lesser is over half the greater in sRGB until it has fallen to 0.214.
    const band = (4 / Math.PI) * Math.sin(((1 - 0.214) * Math.PI) / 24);
    for (const share of [reds, blues]) expect(share / shareOf(screen)).to.be.closeTo((1 - band) / 2, 0.01);
  });

  it('leaves out more with each criterion, and nothing with none', async () => {
    const figure = await ball();
    figure.camera = '0 0 2 0 0 0';
    const counts = [];
    for (const criteria of ['none', 'orientation', 'orientation frustum', 'orientation frustum error'])
      counts.push((await set(figure, { criteria, pixelError: 4 })).triangles);
    expect(counts[0]).to.equal(BALL_TRIANGLES);
    counts.slice(1).forEach((count, index) => expect(count).to.be.below(counts[index]));
    expect((await set(figure, { pixelError: 0 })).triangles).to.equal(counts[2]);
  });

  it('sends the GPU only what changed, and ends with the picture of a fresh front', async () => {
    const figure = await ball('show="wireframe"');
    const { bufferData, bufferSubData } = WebGLRenderingContext.prototype;
    let bytes = 0;
    Object.assign(WebGLRenderingContext.prototype, {
      bufferData(...args) {
        bytes += args[1].byteLength ?? args[1];
        bufferData.apply(this, args);
      },
      bufferSubData(...args) {
        bytes += args[2].byteLength;
        bufferSubData.apply(this, args);
      },
    });
    const { triangles, splits, collapses, uploaded } = await set(figure, { camera: '0.6 0 5 0 0 0' });
    Object.assign(WebGLRenderingContext.prototype, { bufferData, bufferSubData });
    expect(splits + collapses).to.be.above(0);
    expect(uploaded).to.be.below(triangles / 3);
    expect(bytes / TRIANGLE_BYTES).to.be.within(uploaded, triangles / 2);

    await drag(figure, [100, 120], [220, 150]);
    await figure.whenSettled();
    const fresh = await ball('show="wireframe"', 0.25);
    await set(fresh, { camera: figure.camera });
    expect(figure.stats.triangles).to.equal(fresh.stats.triangles);
    expect(difference(await screenOf(figure), await screenOf(fresh))).to.be.below(0.001);
  });

  it('draws each shading, colouring and overlay differently, without moving the front', async () => {
    const figure = await ball();
    const { triangles } = figure.stats;
    let before = await screenOf(figure);
    for (const values of [
      { shading: 'flat' },
      { colorBy: 'depth' },
      { colorBy: 'reason' },
      { show: 'wireframe' },
      { view: 'observer' },
    ]) {
      expect((await set(figure, values)).triangles).to.equal(triangles);
      const after = await screenOf(figure);
      expect(difference(before, after, 4), JSON.stringify(values)).to.be.above(0.01);
      before = after;
    }
  });

  it('shows the observer a back that faces away, and keeps the front while the observer moves', async () => {
    const figure = await ball('view="observer" observer-camera="0 0 -5 0 0 0" color-by="reason"', 0.25);
    const orange = async () =>
      shareOf(await screenOf(figure), (red, green, blue) => red > 1.2 * green && green > 1.2 * blue);
    expect(await orange()).to.be.above(0.2);
    const { triangles } = figure.stats;
    await drag(figure, [40, 120], [280, 120]);
    await figure.whenSettled();
    expect(figure.stats.triangles).to.equal(triangles);
    expect(await orange()).to.be.below(0.01);
    await set(figure, { camera: '0 0 -5 0 0 0' });
    expect(await orange()).to.be.above(0.2);
  });

  it('makes one move for each step, from the tetrahedron to the cube and back', async () => {
    const figure = await mountSettled('<vdr-mesh preset="cube" paused show="tree"></vdr-mesh>');
    expect(figure.stats).to.include({ triangles: 4, activeVertices: 4 });
    expect(
      [...figure.shadowRoot.querySelectorAll('.vertex-number')]
        .map((label) => label.textContent.trim())
        .join(''),
    ).to.equal('11124436668775');
    for (const triangles of [6, 8, 10, 12])
      expect(await stepped(figure)).to.include({ triangles, splits: 1, collapses: 0 });
    expect((await set(figure, { pixelError: 1000 })).triangles).to.equal(12);
    expect(await stepped(figure)).to.include({ triangles: 10, splits: 0, collapses: 1 });
    figure.play();
    await figure.whenSettled();
    expect(figure.stats.triangles).to.equal(4);
  });

  it('steps from the coarsest mesh by its button, and saves the held front as its picture', async () => {
    const figure = await mountSettled(
      '<vdr-mesh preset="cube" shading="flat" background="transparent"></vdr-mesh>',
    );
    for (const triangles of [4, 6]) {
      await click(tool(figure, 'step'));
      await figure.whenSettled();
      expect(figure.stats.triangles).to.equal(triangles);
    }
    expect(difference(await screenOf(figure), await pixelsOf(await figure.toBlob()))).to.be.below(0.01);
  });

  it('keeps a held front when its job has been released, and steps on from there', async () => {
    const figure = await mountSettled('<vdr-mesh preset="cube" paused></vdr-mesh>');
    await stepped(figure);
    const [parent, before] = [figure.parentNode, await screenOf(figure)];
    figure.remove();
    await new Promise((resolve) => setTimeout(resolve, 5500));
    parent.append(figure);
    await figure.whenSettled();
    expect(difference(before, await screenOf(figure))).to.equal(0);
    expect(await stepped(figure)).to.include({ triangles: 8, splits: 1 });
  });

  it('says why a clicked vertex stays as it is, and follows it as the view changes', async () => {
    const figure = await ball('controls="none"');
    const picked = nextEvent(figure, 'cg-pick');
    await click(figure, [180, 70]);
    const { notSplit, notCollapsed, pixelError, position } = await picked;
    expect(notSplit).to.equal('error');
    expect(pixelError).to.be.below(1);
    expect(notCollapsed).to.be.oneOf(['visible', 'dependency']);
    expect(Math.hypot(position[0] - 0.18, position[1] - 0.46, position[2] - 0.87)).to.be.below(0.25);
    await set(figure, { camera: '0 0 -5 0 0 0' });
    expect(part(figure, '[part~="pick"]').textContent).to.contain('faces away');
    const cleared = nextEvent(figure, 'cg-pick');
    await click(figure, [315, 10]);
    expect(await cleared).to.equal(null);
  });

  it('picks in the tree', async () => {
    const figure = await mountSettled('<vdr-mesh preset="cube" show="tree" controls="none"></vdr-mesh>');
    const picked = nextEvent(figure, 'cg-pick');
    await click(figure, [290, 225]);
    expect(await picked).to.deep.include({
      vertex: 5,
      position: [-1, -1, 1],
      notSplit: 'leaf',
      notCollapsed: 'visible',
    });
  });

  it('refines a saved picture for its own size, and leaves the figure as it is', async () => {
    const figure = await ball('pixel-error="4"');
    const { triangles } = figure.stats;
    const large = await pixelsOf(await figure.toBlob({ width: 1280, background: 'transparent' }));
    const radius = 480 / Math.tan(Math.PI / 12) / Math.sqrt(24);
    expect(Math.sqrt((shareOf(large) * 1280 * 960) / Math.PI)).to.be.closeTo(radius, 1.5);
    expect(figure.stats.triangles).to.equal(triangles);
  });

  it('exports an MMF that loads to the same picture', async () => {
    const figure = await ball('show="wireframe"');
    const [before, { triangles }] = [await screenOf(figure), figure.stats];
    await figure.load(new File([await figure.export('mmf')], 'ball.mmf'));
    expect(figure.stats.triangles).to.equal(triangles);
    expect(figure.stats.ms).not.to.have.property('simplify');
    expect(difference(before, await screenOf(figure))).to.be.below(0.001);
  });

  it('names the line of a bad contraction, and goes on refining the model that it had', async () => {
    const figure = await mountSettled(tag('good.mmf', OCTAHEDRON, 'pixel-error="5000"'));
    const error = await rejection(figure.load(new File([OCTAHEDRON.replace('v% 2 4', 'v% 2 1')], 'bad.mmf')));
    expect(error).to.include({ code: 'format' });
    expect(error.message).to.contain('bad.mmf, line 18: vertex 1 is dead');
    expect(figure.stats.triangles).to.equal(4);
    figure.pixelError = 1;
    await until(() => figure.stats.triangles === 8);
  });

  it('copies a held front and its picked vertex as HTML', async () => {
    const figure = await ball('show="wireframe" shading="flat" controls="none"');
    const picked = nextEvent(figure, 'cg-pick');
    await click(figure, [180, 70]);
    await picked;
    await set(figure, { paused: true, camera: '4 1 -2 0 0 0' });
    await stepped(figure);
    const copy = await mountSettled(await figure.toHTML());
    expect([copy.paused, copy.stats.triangles]).to.eql([true, figure.stats.triangles]);
    expect(difference(await screenOf(figure), await screenOf(copy))).to.be.below(0.001);
    expect((await stepped(copy)).triangles).to.equal((await stepped(figure)).triangles);
  });

  it('draws a model as soon as it is read, and keeps a turn that was made before its hierarchy', async () => {
    const figure = await mountSettled('<vdr-mesh preset="cube" controls="none"></vdr-mesh>');
    const [cube, loads] = [await screenOf(figure), recordEvents(figure, 'cg-load')];
    figure.addEventListener('cg-progress', () => figure.pause(), { once: true });
    await set(figure, { preset: 'globe' });
    expect(loads).to.eql([]);
    const preview = await screenOf(figure);
    expect(difference(cube, preview)).to.be.above(0.2);
    await drag(figure, [100, 120], [220, 150]);
    await figure.whenSettled();
    const [{ camera }, turned] = [figure, await screenOf(figure)];
    expect(difference(preview, turned)).to.be.above(0.1);
    figure.play();
    await figure.whenSettled();
    expect([loads.length, figure.camera]).to.eql([1, camera]);
    expect(difference(turned, await screenOf(figure), 40)).to.be.below(0.02);
  });

  it('shows a step on its way while it morphs, and settles on the picture without geomorphs', async () => {
    const cube = (seconds) =>
      mountSettled(`<vdr-mesh preset="cube" paused controls="none" geomorph="${seconds}"></vdr-mesh>`);
    const [smooth, sudden] = [await cube(10), await cube(0)];
    const before = await screenOf(sudden);
    await stepped(sudden);
    const after = await screenOf(sudden);
    smooth.step();
    await until(async () => difference(before, await screenOf(smooth), 2) > 0.002);
    expect(difference(after, await screenOf(smooth), 2)).to.be.above(0.002);
    await set(smooth, { geomorph: 0.1 });
    expect(difference(after, await screenOf(smooth), 0)).to.equal(0);
  });

  it('stands a mesh in survey coordinates with z up, unless it is told otherwise', async () => {
    const site = 'v 500000 4000000 90\nv 500010 4000000 90\nv 500000 4000010 91\nf 1 2 3';
    const figure = await mountSettled(tag('site.obj', site, ''));
    expect(figure.up).to.equal('z');
    await set(figure, { up: 'y' });
    expect((await mountSettled(await figure.toHTML())).up).to.equal('y');
  });

  it('keeps to a triangle budget, and says what tolerance that took', async () => {
    const figure = await ball('triangle-budget="200"');
    expect(figure.stats.triangles).to.be.within(180, 200);
    const { pixelError, triangles } = figure.stats;
    expect(pixelError).to.be.above(1);
    expect(await set(figure, { triangleBudget: 5000 })).to.include({ pixelError: 1 });
    expect(await set(figure, { triangleBudget: undefined, pixelError })).to.include({ triangles });
  });

  it('shows each coloured model in turn unlit as a ray caster does', async () => {
    const figure = mount('<vdr-mesh preset="cube" shading="unlit" controls="none" geomorph="0"></vdr-mesh>');
    const view = { eye: [2.8, 2.2, 4.6], target: [0, 0, 0], width: 320, height: 240 };
    for (const [name, make] of Object.entries(COLORED_MODELS)) {
      const mesh = make();
      await figure.load(new File([writeModelGlb(mesh)], 'model.glb'));
      await set(figure, { camera: '2.8 2.2 4.6 0 0 0' });
      const { overlap, colorError } = comparePictures(rayCast(mesh, view, 2), await screenOf(figure));
      expect(overlap, name).to.be.at.least(0.95);
      expect(colorError, name).to.be.at.most(8);
    }
  });

  it('measures its open table again when the criteria change, and says what it measured', async () => {
    const figure = await ball();
    await figure.measure({ width: 200 });
    await set(figure, { criteria: 'none' });
    const card = part(figure, '[part~="measurements"]');
    expect(card.textContent.replace(/\s+/g, ' ')).to.contain(
      'ball.obj at 200 × 200, 1 px of error. Criteria: none',
    );
    expect(card.querySelector('table').rows[1].cells[4].textContent.replace(/\D/g, '')).to.equal(
      `${BALL_TRIANGLES}`,
    );
    const [, spin] = (await (await figure.export('csv', { width: 200 })).text()).split('\n');
    expect(spin).to.contain(`,0,0,${BALL_TRIANGLES},ball.obj,none,1,,200,200,30,0,0,5,`);
  });

  it('measures by its method and its button, as a table and as CSV', async () => {
    const figure = mount(tag('ball.obj', ballObj(), 'pixel-error="2"'));
    const { spin, flip, rebuild } = await figure.measure();
    expect(spin.splits).to.be.within(0.1, flip.splits);
    expect(rebuild.splits).to.equal(rebuild.triangles / 2);
    const rows = (await (await figure.export('csv')).text()).trim().split('\n');
    expect(rows.map((row) => row.split(',')[0])).to.eql(['path', 'spin', 'zoom', 'flip', 'rebuild']);
    expect(Number(rows[1].split(',')[1])).to.be.closeTo(spin.ms, 1e-4);
    await figure.whenSettled();
    await click(tool(figure, 'measure'));
    expect(part(figure, 'table')).to.equal(null);
    await click(tool(figure, 'measure'));
    await until(() => part(figure, 'table'));
    expect(part(figure, 'table').rows).to.have.length(5);
    expect((await rejection(figure.measure({ signal: AbortSignal.abort() }))).name).to.equal('AbortError');
  });
});
