// A figure whose worker or WebGL context is taken away.
import { expect } from 'chai';
import '../../src/elements/index.js';
import {
  difference,
  mount,
  mountSettled,
  nextEvent,
  pixelsOf,
  recordEvents,
  rejection,
  screenOf,
} from '../support/figures.js';
import { click } from '../support/input.js';
import { samples, sampleTag } from '../support/samples.js';

const { postMessage } = Worker.prototype;
afterEach(() => (Worker.prototype.postMessage = postMessage));

/** Does `harm` to the worker that is next asked for a slice of work, after `spared` others. */
function harmWorker(harm, spared = 0) {
  Worker.prototype.postMessage = function (message, ...rest) {
    if (message.path?.[0] !== 'advance' || spared-- > 0) return postMessage.call(this, message, ...rest);
    Worker.prototype.postMessage = postMessage;
    return harm(this);
  };
}

const throwIn = (message) => (worker) => worker.dispatchEvent(new ErrorEvent('error', { message }));

const QUICKER = { 'qsplat-viewer': { sampling: 'vertices' } };

for (const [tag, { file }] of Object.entries(samples)) {
  it(`<${tag}> reports a crashed worker once, and works at the next load`, async () => {
    const figure = mount(sampleTag(tag, { ...QUICKER[tag], style: 'width: 160px' }));
    const load = () => figure.load(new File([file.bytes], file.name));
    await load();
    const [picture, errors] = [await screenOf(figure), recordEvents(figure, 'cg-error')];
    // The first slice is the reader's. The viewer has no other worker.
    harmWorker(
      throwIn('Uncaught RangeError: Array buffer allocation failed'),
      tag === 'radiosity-viewer' ? 0 : 1,
    );
    expect(await rejection(load())).to.include({ code: 'limit' });
    await load();
    expect(errors).to.have.length(1);
    expect(difference(picture, await screenOf(figure))).to.equal(0);
  });
}

it('a figure whose worker is ended without a word reports that, and works at the next change', async () => {
  const figure = await mountSettled(sampleTag('qsplat-viewer'));
  harmWorker((worker) => worker.terminate());
  figure.partition = 'oriented';
  expect((await rejection(figure.whenSettled())).message).to.contain('ended the figure’s worker');
  figure.background = 'white';
  await figure.whenSettled();
  const fresh = await mountSettled(
    sampleTag('qsplat-viewer', { partition: 'oriented', background: 'white' }),
  );
  expect(difference(await screenOf(fresh), await screenOf(figure))).to.equal(0);
});

it('a pick whose worker crashes is reported, and the next pick clears that', async () => {
  const figure = await mountSettled(sampleTag('vdr-mesh'));
  const failed = nextEvent(figure, 'cg-error');
  harmWorker(throwIn('Uncaught RangeError: Array buffer allocation failed'));
  await click(figure);
  expect(await failed).to.include({ code: 'limit' });
  const picked = nextEvent(figure, 'cg-pick');
  await click(figure, [160, 100]);
  await picked;
  await figure.whenSettled();
});

it('draws a saved picture again when the context is lost in the middle of it', async () => {
  const figure = await mountSettled('<vdr-mesh preset="cube"></vdr-mesh>');
  const expected = await pixelsOf(await figure.toBlob({ width: 120 }));
  const { prototype } = WebGLRenderingContext;
  const { clear } = prototype;
  prototype.clear = function (mask) {
    clear.call(this, mask);
    if (this.canvas.width !== 120) return;
    prototype.clear = clear;
    this.getExtension('WEBGL_lose_context').loseContext();
  };
  const picture = await pixelsOf(await figure.toBlob({ width: 120 }));
  expect(prototype.clear).to.equal(clear);
  expect(difference(expected, picture)).to.equal(0);
});
