// The shared parts in detail, through one element.
import { expect } from 'chai';
import '../../src/elements/qsplat-viewer/index.js';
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
  tool,
  until,
} from '../support/figures.js';
import { click, dropFiles, press, type } from '../support/input.js';
import { SPHERE_OBJ } from '../support/samples.js';

const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const CUBE_URL = '/test/fixtures/meshes/glued-header.off';
const child = (name, text, more = '') =>
  `<script type="text/plain" data-name="${name}" ${more}>${text}</script>`;
/** With one leaf a vertex, the count of points tells which file is shown. */
const viewer = (attributes = 'preset="eight-points"', children = '') =>
  `<qsplat-viewer ${attributes} sampling="vertices">${children}</qsplat-viewer>`;
/** For tests that never look at the picture, whose WebGL context is most of a figure's cost. */
const undrawn = (attributes = 'preset="eight-points"', children = '') =>
  viewer(`${attributes} hidden`, children);

describe('sources', () => {
  it('reads a URL with a query string, and a data URL', async () => {
    expect((await mountSettled(undrawn(`src="${CUBE_URL}?v=2.ply#top"`))).stats.points).to.equal(8);
    expect(
      (await mountSettled(undrawn(`src="data:,${encodeURIComponent(TRIANGLE)}"`))).stats.points,
    ).to.equal(3);
  });

  it('takes the first child that no attribute claims, indented or in base64', async () => {
    const indented = `\n    ${TRIANGLE.replaceAll('\n', '\n    ')}`;
    const children =
      child('p.svg', '<svg xmlns="http://www.w3.org/2000/svg"/>') +
      child('a.obj', indented) +
      child('b.obj', SPHERE_OBJ);
    expect((await mountSettled(undrawn('poster="p.svg"', children))).stats.points).to.equal(3);
    const encoded = child(
      'a.obj',
      `\n${btoa(TRIANGLE).replace(/.{8}/g, '$&\n  ')}`,
      'data-encoding="base64"',
    );
    expect((await mountSettled(undrawn('', encoded))).stats.points).to.equal(3);
  });

  it('prefers a child to the URL of the same name, and follows its changes', async () => {
    const figure = await mountSettled(
      undrawn(
        `src="${CUBE_URL}"`,
        child(CUBE_URL.replace('/test', '/x/../test'), 'OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2'),
      ),
    );
    expect(figure.stats.points).to.equal(3);
    figure.replaceChildren();
    await figure.whenSettled();
    expect(figure.stats.points).to.equal(8);
  });

  it('names a child that is not the base64 that it claims to be', async () => {
    const error = await rejection(
      mount(undrawn('', child('a.ply', '%%%', 'data-encoding="base64"'))).whenSettled(),
    );
    expect(error.code).to.equal('format');
    expect(error.message).to.match(/a\.ply.*base64/);
  });

  it('shows whichever of src, preset and files was given last', async () => {
    const figure = await mountSettled(undrawn(`src="${CUBE_URL}"`));
    const loads = recordEvents(figure, 'cg-load');
    figure.preset = 'eight-points';
    await figure.whenSettled();
    await figure.load(new File([TRIANGLE], 'mine.obj'));
    figure.setAttribute('src', CUBE_URL);
    await figure.whenSettled();
    expect(loads.map(({ name }) => name)).to.deep.equal(['eight-points', 'mine.obj', 'glued-header.off']);
  });

  it('shows its poster until it has a picture', async () => {
    const figure = mount(
      viewer(
        'src="/missing.ply" poster="p.svg"',
        child('p.svg', '<svg xmlns="http://www.w3.org/2000/svg" width="7" height="5"/>'),
      ),
    );
    await rejection(figure.whenSettled());
    // WebKit gives an SVG that is on the page the size of its box.
    const poster = Object.assign(new Image(), { src: part(figure, '.poster').src });
    await poster.decode();
    expect(poster.naturalWidth).to.equal(7);
    await figure.load(CUBE_URL);
    expect(part(figure, '.poster')).to.equal(null);
  });
});

describe('settings', () => {
  it('takes properties that were set before the element was upgraded', async () => {
    const template = Object.assign(document.createElement('template'), { innerHTML: undrawn() });
    const figure = Object.assign(template.content.firstChild, { pixelSize: 12 });
    mount('<div></div>').append(figure);
    await figure.whenSettled();
    expect(Object.hasOwn(figure, 'pixelSize')).to.be.false;
    expect(figure.pixelSize).to.equal(12);
  });

  for (const [attribute, value] of [
    ['pixel-size', 'big'],
    ['pixel-size', '-1'],
    ['max-depth', '1.5'],
    ['cull', 'frustum walls'],
    ['camera', '0 0 1 0 0'],
    ['camera', '1 1 1 1 1 1'],
    ['camera', '0,5 0 1 0 0'],
    ['camera', '0 0 1 0 0 0 180'],
    ['camera-from', 'nobody'],
    ['background', 'url(x)'],
    ['controls', 'everything'],
  ]) {
    it(`refuses ${attribute}="${value}"`, async () => {
      const error = await rejection(
        mount(undrawn(`preset="eight-points" ${attribute}="${value}"`)).whenSettled(),
      );
      expect(error.code).to.equal('attribute');
      expect(error.message).to.contain(`${attribute}="${value}"`).and.contain('It accepts');
    });
  }

  it('is changed from the panel, which reports it and reflects nothing', async () => {
    const figure = await mountSettled(viewer());
    const changes = recordEvents(figure, 'cg-change');
    await click(tool(figure, 'settings'));
    const box = part(figure, '[data-setting=pixel-size] [type=text]');
    box.focus();
    await type('12\n');
    box.select();
    await type('twelve\n');
    expect(box.validationMessage).to.contain('a number');
    expect(changes).to.deep.equal([{ name: 'pixel-size', value: 12 }]);
    expect(figure.pixelSize).to.equal(12);
    expect(figure.hasAttribute('pixel-size')).to.be.false;
  });

  it('draws on the background given, and turns dark where the text is light', async () => {
    const figure = mount(viewer());
    const cornerWith = async (background, color) => {
      Object.assign(figure, { background }).style.color = color;
      return [...(await pixelsOf(await figure.toBlob({ width: 40 }))).data.subarray(0, 4)];
    };
    expect(await cornerWith('#102030', '')).to.deep.equal([16, 32, 48, 255]);
    expect(await cornerWith('transparent', '')).to.deep.equal([0, 0, 0, 0]);
    expect((await cornerWith('', '#eee'))[0]).to.be.below(60);
    expect((await cornerWith('', '#222'))[0]).to.be.above(230);
  });
});

describe('cameras', () => {
  it('moves linked figures together, both ways, whichever comes first', async () => {
    const first = mount(
      viewer('preset="eight-points" camera-from="middle"') +
        viewer('preset="eight-points" id="middle" camera="0 5 40 0 0 0"'),
    );
    const figures = [
      first,
      first.nextElementSibling,
      mount(viewer('preset="eight-points" camera-from="middle"')),
    ];
    await Promise.all(figures.map((figure) => figure.whenSettled()));
    const cameras = () => [...new Set(figures.map(({ camera }) => camera))];
    expect(cameras()).to.deep.equal(['0 5 40 0 0 0']);
    for (const figure of figures) {
      const [before] = cameras();
      figure.focus();
      await press('ArrowRight');
      expect(cameras()).to.have.length(1).and.not.include(before);
    }
    tool(figures[2], 'reset').click();
    expect(cameras()).to.deep.equal(['0 5 40 0 0 0']);
  });

  it('survives figures that name each other, and the removal of the one named', async () => {
    const first = mount(
      undrawn('preset="eight-points" id="a" camera-from="b"') +
        undrawn('preset="eight-points" id="b" camera-from="a"'),
    );
    const second = first.nextElementSibling;
    await Promise.all([first.whenSettled(), second.whenSettled()]);
    first.camera = '0 0 50 0 0 0';
    first.remove();
    await second.whenSettled();
    expect(second.camera).to.equal('0 0 50 0 0 0');
  });

  it("frames a file that the reader drops, whatever the author's camera", async () => {
    const aimedAway = await mountSettled(viewer('preset="eight-points" camera="0 0 50 0 0 100"'));
    dropFiles(aimedAway, [new File([SPHERE_OBJ], 'sphere.obj')]);
    await aimedAway.whenSettled();
    const framed = await mountSettled(viewer('', child('sphere.obj', SPHERE_OBJ)));
    expect(difference(await screenOf(aimedAway), await screenOf(framed))).to.equal(0);
  });

  it('shows a model in survey coordinates as it would at the origin', async () => {
    const moved = SPHERE_OBJ.replace(
      /^v (\S+) (\S+)/gm,
      (_, x, y) => `v ${Number(x) + 701362} ${Number(y) + 4485513}`,
    );
    const far = await mountSettled(
      viewer('camera="701362 4485513 5 701362 4485513 0"', child('a.obj', moved)),
    );
    const near = await mountSettled(viewer('camera="0 0 5 0 0 0"', child('a.obj', SPHERE_OBJ)));
    expect(difference(await screenOf(far), await screenOf(near), 40)).to.be.below(0.005);
  });
});

describe('copying', () => {
  it('writes only what differs from the defaults', async () => {
    const figure = await mountSettled(viewer('preset="eight-points" loading="lazy" pixel-size="9" paused'));
    expect(await figure.toHTML()).to.equal(
      '<qsplat-viewer preset="eight-points" pixel-size="9" sampling="vertices" paused></qsplat-viewer>',
    );
  });

  it('keeps the figure’s shape and width', async () => {
    const figure = await mountSettled(viewer('preset="eight-points" style="width: 200px; height: 260px"'));
    const copy = await mountSettled(await figure.toHTML());
    expect(copy.visibility.size).to.deep.equal({ width: 200, height: 260 });
  });

  it('keeps inline text from ending its script element', async () => {
    const figure = mount(undrawn('', child('a.obj', '')));
    figure.firstChild.textContent = `# </${'script'}><b>\n${TRIANGLE}`;
    await figure.whenSettled();
    const copy = await mountSettled(await figure.toHTML());
    expect(copy.children).to.have.length(1);
    expect(copy.stats.points).to.equal(3);
  });

  it('says so if a file that the user opened can no longer be read', async () => {
    const figure = mount(undrawn());
    await figure.load(new File([TRIANGLE], 'mine.obj'));
    tool(figure, 'save').click();
    await figure.updateComplete;
    const { readAsDataURL } = FileReader.prototype;
    FileReader.prototype.readAsDataURL = function () {
      FileReader.prototype.readAsDataURL = readAsDataURL;
      this.dispatchEvent(new ProgressEvent('error'));
    };
    part(figure, '[data-format="html"]').click();
    expect((await nextEvent(figure, 'cg-error')).message).to.contain('mine.obj has changed');
  });

  it('shows the tag where there is no clipboard', async () => {
    Object.defineProperty(navigator, 'clipboard', { value: undefined, configurable: true });
    const figure = await mountSettled(viewer());
    await click(tool(figure, 'save'));
    await click([...figure.shadowRoot.querySelectorAll('.item')].at(-1));
    await until(() => part(figure, 'textarea'));
    delete navigator.clipboard;
    expect(part(figure, 'textarea').value).to.equal(
      '<qsplat-viewer preset="eight-points" sampling="vertices"></qsplat-viewer>',
    );
  });
});
