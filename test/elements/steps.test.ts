import { expect } from 'chai';
import '../../src/elements/vdr-mesh/index.js';
import { farCube, INLINE_CUBE } from '../support/cube.js';
import {
  difference,
  mount,
  nextEvent,
  nextFrame,
  part,
  pixelsOf,
  recordEvents,
  screenOf,
  shareOf,
  tool,
  until,
} from '../support/figures.js';
import { click, dropFiles, press } from '../support/input.js';

const FRONT = '0 0 9 0 0 0 30';
const SIDE = '9 0 0 0 0 0 30';

/** A figure that is `hidden` makes no WebGL context, which is most of its cost. */
async function lesson(attributes, tags) {
  const root = mount(`<div><vdr-mesh id="f" ${attributes}>${INLINE_CUBE}</vdr-mesh>${tags}</div>`);
  const figure = root.firstElementChild;
  await figure.whenSettled();
  return { figure, root, steps: [...root.querySelectorAll('cg-step')] };
}

describe('<cg-step>', () => {
  it('gives the figure its own attributes plus the step’s, in every order of visits', async () => {
    const { figure, steps } = await lesson(
      `pixel-error="2" camera="${FRONT}" hidden`,
      `<cg-step for="f" pixel-error="8" paused>a</cg-step>
       <cg-step for="f" show="wireframe" camera="${SIDE}">b</cg-step>
       <cg-step for="f" preset="knot">c</cg-step>`,
    );
    const expected = [
      [8, true, '', FRONT, undefined],
      [2, false, 'wireframe', SIDE, undefined],
      [2, false, '', FRONT, 'knot'],
    ];
    const events = recordEvents(figure, 'cg-step');
    const order = [0, 1, 2, 0, 2, 1, 0, 0];
    for (const index of order) {
      steps[index].activate();
      expect([figure.pixelError, figure.paused, figure.show, figure.camera, figure.preset]).to.deep.equal(
        expected[index],
      );
    }
    expect(events).to.deep.equal(order.map((index) => ({ step: steps[index], index })));
    await steps[0].updateComplete;
    expect(steps.map((step) => step.getAttribute('aria-current'))).to.deep.equal(['step', null, null]);
  });

  it('takes a setting that came as a property for the figure’s own', async () => {
    const root = mount(
      '<div><vdr-mesh id="f" preset="cube" hidden></vdr-mesh><cg-step for="f" pixel-error="8"></cg-step><cg-step for="f"></cg-step></div>',
    );
    const [figure, first, second] = root.children;
    await Object.assign(figure, { pixelError: 3 }).whenSettled();
    first.activate();
    second.activate();
    expect(figure.pixelError).to.equal(3);
  });

  it('leaves the user’s file, its view and the settings that no step holds', async () => {
    const { figure, steps } = await lesson(
      '',
      `<cg-step for="f" preset="knot" camera="${SIDE}" pixel-error="8"></cg-step>`,
    );
    dropFiles(figure, [farCube()]);
    figure.shading = 'flat';
    await figure.whenSettled();
    const loads = recordEvents(figure, 'cg-load');
    steps[0].activate();
    await figure.whenSettled();
    expect([loads.length, figure.pixelError, figure.shading, figure.camera]).to.deep.equal([
      0,
      8,
      'flat',
      '',
    ]);
    expect(shareOf(await screenOf(figure))).to.be.above(0.1);
  });

  it('eases the camera round the model, makes its end the view to reset to, and jumps under reduced motion', async () => {
    const { figure, steps } = await lesson(
      `camera="${FRONT}"`,
      `<cg-step for="f" camera="${SIDE}"></cg-step>`,
    );
    await until(() => figure.visibility.inView);
    steps[0].activate();
    expect(figure.currentCamera).to.equal(FRONT);
    await nextFrame();
    expect(Math.hypot(...figure.currentCamera.split(' ').slice(0, 3).map(Number))).to.be.closeTo(9, 1e-4);
    await figure.whenSettled();
    expect(figure.currentCamera).to.equal(SIDE);
    part(figure, '.picture').focus();
    await press('ArrowLeft');
    expect(figure.camera).not.to.equal(SIDE);
    tool(figure, 'reset').click();
    expect(figure.currentCamera).to.equal(SIDE);

    figure.camera = FRONT;
    const { matchMedia } = window;
    window.matchMedia = (query) => ({ matches: query.includes('reduce') });
    steps[0].activate();
    window.matchMedia = matchMedia;
    expect(figure.currentCamera).to.equal(SIDE);
  });

  it('takes effect on a click and from the keyboard, inside its figure too, but not through a link', async () => {
    const figure = mount(`<vdr-mesh preset="cube" controls="none">
      <cg-step pixel-error="4">four</cg-step><cg-step pixel-error="5">five <a href="#link">link</a></cg-step>
    </vdr-mesh>`);
    await figure.whenSettled();
    const [first, second] = figure.children;
    await click(first);
    await click(second.querySelector('a'));
    expect(figure.pixelError).to.equal(4);
    first.focus();
    await press('Tab');
    await press('Enter');
    expect([figure.pixelError, second.active]).to.deep.equal([5, true]);
  });

  it('takes a click on its text while its figure’s picture is scrolled out of view', async () => {
    const figure = mount(
      '<vdr-mesh preset="cube" style="margin-bottom: 3000px"><cg-step pixel-error="3">Rather coarse</cg-step></vdr-mesh>',
    );
    await figure.whenSettled();
    scrollTo(0, 200);
    await click(figure.firstElementChild);
    expect([figure.pixelError, scrollY]).to.deep.equal([3, 200]);
  });

  it('takes effect when scrolled to, down and up, and a clicked step holds until another is reached', async () => {
    const step = (error) => `<cg-step for="f" pixel-error="${error}" style="margin: 90vh 0">text</cg-step>`;
    const { figure, steps } = await lesson('hidden', [2, 3, 4].map(step).join(''));
    expect(figure.pixelError).to.equal(1);
    for (const [index, block] of [
      [0, 'center'],
      [2, 'center'],
      [1, 'start'],
    ]) {
      steps[index].scrollIntoView({ block });
      expect((await nextEvent(figure, 'cg-step')).index).to.equal(index);
    }
    steps[0].click();
    scrollBy(0, -5);
    await nextEvent(document, 'scroll');
    expect(figure.pixelError).to.equal(2);
  });

  it('finds a figure that arrives later, and names a wrong id or setting', async () => {
    const root = mount('<div><cg-step for="late" pixel-error="6" pixel-eror="2"></cg-step></div>');
    const step = root.firstElementChild;
    expect((await nextEvent(step, 'cg-error')).message).to.include('for="late"> names no figure');
    step.activate();
    root.insertAdjacentHTML('beforeend', '<vdr-mesh id="late" preset="cube" hidden></vdr-mesh>');
    expect((await nextEvent(step, 'cg-error')).message).to.include('has no setting "pixel-eror"');
    expect(root.lastElementChild.pixelError).to.equal(6);
  });

  it('makes its picture without disturbing the figure or the page', async () => {
    const { figure, steps, root } = await lesson(
      `camera="${FRONT}"`,
      '<cg-step for="f" camera="5 4 6 0 0 0"></cg-step>',
    );
    const events = ['cg-done', 'cg-step', 'cg-load'].map((name) => recordEvents(root.ownerDocument, name));
    const options = { background: 'white' };
    const picture = await pixelsOf(await steps[0].toBlob(options));
    expect([figure.camera, events.flat()]).to.deep.equal([FRONT, []]);
    expect(difference(picture, await pixelsOf(await figure.toBlob(options)))).to.be.above(0.05);
    steps[0].activate();
    expect(difference(picture, await pixelsOf(await figure.toBlob(options)))).to.equal(0);
  });
});

describe('<cg-value>', () => {
  it('follows a setting, a statistic and the last pick', async () => {
    const { figure, root } = await lesson(
      `camera="${FRONT}"`,
      `<cg-value for="f" name="pixel-error" digits="2"></cg-value>
       <cg-step for="f"><cg-value name="stats.triangles"></cg-value></cg-step>
       <cg-value for="f" name="pick.vertex"></cg-value>`,
    );
    const texts = () => [...root.querySelectorAll('cg-value')].map((value) => value.textContent);
    await figure.updateComplete;
    expect(texts()).to.deep.equal(['1.0', String(figure.stats.triangles), '–']);
    figure.pixelError = 0.126;
    await figure.whenSettled();
    const picked = nextEvent(figure, 'cg-pick');
    await click(figure, [160, 120]);
    const { vertex } = await picked;
    expect(texts()).to.deep.equal(['0.13', '12', String(vertex)]);
    await figure.load(farCube());
    expect(texts()[2]).to.equal('–');
  });

  it('says what it accepts', async () => {
    const { root } = await lesson('hidden', '<cg-value for="f" name="triangles"></cg-value>');
    expect(root.lastElementChild.shadowRoot.textContent).to.include(
      'a setting of <vdr-mesh>, stats.FIELD or pick.FIELD',
    );
  });
});
