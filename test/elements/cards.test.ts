// Where cards, legends, notices and the settings go, and linked figures.
import { expect } from 'chai';
import { pictureOfCards } from '../../src/elements/ui/card-picture.js';
import '../../src/elements/vdr-mesh/index.js';
import { CUBE_OBJ, farCube, INLINE_CUBE } from '../support/cube.js';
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
  until,
} from '../support/figures.js';
import { click, dropFiles } from '../support/input.js';

const WIDE = 'style="width: 640px; max-width: none"';
const boxOf = (figure, selector) => part(figure, selector).getBoundingClientRect();
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const contains = (a, b) => a.left <= b.left && a.right >= b.right && a.top <= b.top && a.bottom >= b.bottom;

async function pickAt(figure, point) {
  const picked = nextEvent(figure, 'cg-pick');
  await click(figure, point);
  const detail = await picked;
  await figure.whenSettled();
  return detail;
}

describe('cards', () => {
  for (const [name, style] of Object.entries({ wide: WIDE, narrow: '' })) {
    it(`leave the picture of a ${name} figure clear, with the settings open too`, async () => {
      const figure = await mountSettled(
        `<vdr-mesh preset="cube" show="stats" color-by="depth" ${style}></vdr-mesh>`,
      );
      const check = (...selectors) => {
        for (const selector of selectors)
          expect(overlap(boxOf(figure, selector), boxOf(figure, '.picture')), selector).to.be.false;
      };
      check('[part~=stats]', '[part~=legend]');
      expect(contains(figure.getBoundingClientRect(), boxOf(figure, '[part~=stats]'))).to.be.true;
      const button = tool(figure, 'settings').getBoundingClientRect().toJSON();
      tool(figure, 'settings').click();
      await figure.whenSettled();
      check('[part~=stats]', '[part~=legend]', '[part=panel]');
      expect(tool(figure, 'settings').getBoundingClientRect().toJSON()).to.deep.equal(button);
      if (!style) expect(figure.visibility.size).to.deep.equal({ width: 320, height: 240 });
    });

    it(`of a pick keep off the point, and never move the picture of a ${name} figure`, async () => {
      const figure = await mountSettled(`<vdr-mesh camera="0 0 2 0 0 0" ${style}>${INLINE_CUBE}</vdr-mesh>`);
      const picture = boxOf(figure, '.picture');
      for (const [across, down] of [
        [0.1, 0.9],
        [0.5, 0.7],
        [0.2, 0.3],
      ]) {
        const [x, y] = [across * picture.width, down * picture.height];
        await pickAt(figure, [x, y]);
        const [left, top] = [picture.left + x, picture.top + y];
        const near = { left: left - 12, right: left + 12, top: top - 12, bottom: top + 12 };
        expect(overlap(boxOf(figure, '.card'), near)).to.be.false;
        expect(contains(figure.getBoundingClientRect(), boxOf(figure, '.card'))).to.be.true;
        expect(boxOf(figure, '.picture').toJSON()).to.deep.equal(picture.toJSON());
        await click(tool(figure, 'close'));
        expect(part(figure, '.card')).to.equal(null);
      }
      expect(figure.offsetHeight).to.equal(picture.height);
    });
  }

  it('are joined under a very small picture by its toolbar, menu and sliders', async () => {
    const figure = await mountSettled(
      '<vdr-mesh preset="cube" controls="play step reset open save settings pixel-error" style="width: 160px"></vdr-mesh>',
    );
    await click(tool(figure, 'save'));
    for (const selector of ['[part=toolbar]', '[part=panel]', '[part=controls]']) {
      expect(overlap(boxOf(figure, selector), boxOf(figure, '.picture')), selector).to.be.false;
      expect(contains(figure.getBoundingClientRect(), boxOf(figure, selector)), selector).to.be.true;
    }
    expect(figure.visibility.size).to.deep.equal({ width: 160, height: 120 });
  });

  it('move under the picture and back as the figure is resized, with no error on the page', async () => {
    const figure = await mountSettled(`<vdr-mesh preset="cube" show="stats" ${WIDE}></vdr-mesh>`);
    for (const width of [400, 200, 640]) {
      figure.style.width = `${width}px`;
      await until(() => figure.visibility.size.height === 0.75 * width);
      await until(() => !!part(figure, '.tray [part~=stats]') === width < 480);
    }
  });

  it('number both axes of a plot, grow with --cg-font-size as the buttons do, and fold away for good', async () => {
    const figure = await mountSettled(`<vdr-mesh preset="cube" show="stats" ${WIDE}></vdr-mesh>`);
    for (const axis of ['.scale', '.ticks'])
      expect(part(figure, `.plot ${axis}`).textContent).to.match(/^(\s*[\d.,]+\s){2,}\s*$/);

    const heights = () => ['.facts dt', '.tool'].map((selector) => boxOf(figure, selector).height);
    const before = heights();
    figure.style.setProperty('--cg-font-size', '18px');
    heights().forEach((height, index) => expect(height / before[index]).to.be.closeTo(1.5, 0.1));
    figure.style.removeProperty('--cg-font-size');

    const { width } = figure.visibility.size;
    await click(part(figure, '[part~=stats] summary'));
    await until(() => figure.visibility.size.width > width + 50);
    await Object.assign(figure, { pixelError: 3 }).whenSettled();
    expect(boxOf(figure, '[part~=stats]').height).to.be.below(40);
  });

  it('close at once, without waiting for a worker, and are left out by cards="none", which keeps the event', async () => {
    const figure = await mountSettled(`<vdr-mesh>${INLINE_CUBE}</vdr-mesh>`);
    await pickAt(figure, [160, 120]);
    tool(figure, 'close').click();
    await figure.updateComplete;
    expect(figure.offsetHeight).to.equal(240);

    figure.cards = 'none';
    expect(await pickAt(figure, [160, 120])).to.have.property('vertex');
    expect(part(figure, '.card')).to.equal(null);
  });

  it('go under a saved picture when asked for, at any scale', async () => {
    const figure = await mountSettled(
      '<vdr-mesh preset="cube" color-by="depth" background="white"></vdr-mesh>',
    );
    const plain = await pixelsOf(await figure.toBlob({ scale: 3 }));
    const { width, height, data } = await pixelsOf(await figure.toBlob({ scale: 3, cards: true }));
    expect([plain.width, plain.height, width]).to.deep.equal([960, 720, 960]);
    expect(height - 720).to.be.within(3 * 40, 3 * 80);
    expect(
      difference({ ...plain, width, height: 720, data: data.subarray(0, plain.data.length) }, plain),
    ).to.equal(0);
    const isOfRamp = (...rgba) => Math.max(...rgba.slice(0, 3)) - Math.min(...rgba.slice(0, 3)) > 60;
    expect(shareOf({ data: data.subarray(plain.data.length) }, isOfRamp)).to.be.above(0.03);
  });

  it('show a menu’s chosen option in a saved picture', async () => {
    const root = mount('<div></div>').attachShadow({ mode: 'open' });
    root.innerHTML = `<div class="figure"><div class="card"><details open>
      <select><option>first</option><option>second</option></select></details></div></div>`;
    root.querySelector('select').value = 'second';
    expect((await pictureOfCards(root, 200)).src)
      .to.contain('second')
      .and.not.contain('first');
  });
});

describe('warnings', () => {
  it('are one folded line, which controls="none" hides', async () => {
    const figure = await mountSettled(`<vdr-mesh preset="cube" ${WIDE}></vdr-mesh>`);
    figure.status.notify('A long warning. '.repeat(20), 'Another.');
    await figure.updateComplete;
    expect(boxOf(figure, '[part=notice]').height).to.be.below(40);
    await click(part(figure, '[part=notice] summary'));
    expect(boxOf(figure, '[part=notice]').height).to.be.above(60);
    await Object.assign(figure, { controls: 'none' }).updateComplete;
    expect(part(figure, '[part=notice]')).to.equal(null);
  });
});

describe('linked figures', () => {
  async function pair(first, second) {
    const root = mount(
      `<div><vdr-mesh id="a" ${first}></vdr-mesh><vdr-mesh camera-from="a" ${second}></vdr-mesh></div>`,
    );
    const figures = [...root.children];
    const settle = () => Promise.all(figures.map((figure) => figure.whenSettled()));
    await settle();
    return [...figures, settle];
  }

  it('share the settings of link both ways, and no others', async () => {
    const [a, b] = await pair(
      'preset="cube" pixel-error="5" hidden',
      'preset="cube" hidden show="wireframe" link="camera pixel-error show"',
    );
    expect([b.pixelError, a.show]).to.deep.equal([5, 'wireframe']);
    Object.assign(b, { pixelError: 7, colorBy: 'depth' });
    a.show = '';
    expect([a.pixelError, b.show, a.colorBy]).to.deep.equal([7, '', 'model']);
  });

  it('both take a dropped file if they showed the same, and keep one camera', async () => {
    const [a, b, settle] = await pair('preset="cube" camera="0 0 9 0 0 0"', 'preset="cube"');
    dropFiles(b, [farCube()]);
    await settle();
    for (const figure of [a, b]) expect(figure.project([500, 0, 0]).x).to.be.closeTo(160, 1);
    a.camera = '500 0 90 500 0 0';
    expect(b.camera).to.equal(a.camera);
  });

  it('part their cameras if they did not, until the page sets the source again', async () => {
    const url = `data:text/plain,${encodeURIComponent(CUBE_OBJ)}`;
    const [a, b, settle] = await pair('preset="cube" camera="0 0 9 0 0 0"', `src="${url}"`);
    const before = await screenOf(b);
    dropFiles(a, [farCube()]);
    await settle();
    expect(shareOf(await screenOf(a))).to.be.above(0.1);
    a.camera = '500 0 90 500 0 0';
    await settle();
    expect(difference(await screenOf(b), before)).to.equal(0);
    a.preset = 'cube';
    await settle();
    b.camera = '1 2 9 0 0 0';
    expect(a.camera).to.equal(b.camera);
  });
});

describe('a browser that is too old', () => {
  it('shows the description and the cause', async () => {
    const { checkVisibility } = Element.prototype;
    delete Element.prototype.checkVisibility;
    try {
      const figure = mount('<vdr-mesh alt="A globe"></vdr-mesh>');
      expect((await nextEvent(figure, 'cg-error')).code).to.equal('unsupported');
      expect(part(figure, '.alt').textContent).to.equal('A globe');
      expect(part(figure, '[role=alert]').textContent).to.include('Safari 17.4');
      expect(boxOf(figure, '[role=alert]').height).to.be.above(20);
      figure.remove();
    } finally {
      Element.prototype.checkVisibility = checkVisibility;
    }
  });
});
