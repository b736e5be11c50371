import { WebIO } from '@gltf-transform/core';
import { expect } from 'chai';
import { writeObj } from '../../src/core/formats/mesh/write/mesh-writers.js';
import { sphere } from '../../src/core/geometry/shapes/primitives.js';
import { seededRandom } from '../../src/core/random.js';
import { boundingBox } from '../../src/core/geometry/bounds.js';
import {
  difference,
  mountSettled,
  nextEvent,
  part,
  recordEvents,
  rejection,
  screenOf,
  shareOf,
  until,
} from '../support/figures.js';
import { click, drag, dropFiles } from '../support/input.js';
import {
  canDecodeVideo,
  canEncodeVideo,
  videoTrackOf,
  framesOf,
  inline,
  isBlue,
  isGreen,
  isRed,
  mountEditor,
  pictureOf,
  skipDrawing,
  TETRAHEDRON,
  traffic,
  useTool,
} from '../support/morph-editor.js';

const isYellow = (red, green, blue) => red > 180 && green > 140 && blue < 90;
const objVertices = (text) =>
  [...text.matchAll(/^v (.*)/gm)].flatMap(([, line]) => line.split(' ').map(Number));

/** The columns at which each separate thing in a picture on white starts and ends. */
function columnsOf({ data, width, height }) {
  const isInked = (x) =>
    Array.from({ length: height }, (_, y) => data[4 * (y * width + x)]).some((red) => red < 250);
  const inked = Array.from({ length: width }, (_, x) => isInked(x));
  return [...inked.keys(), width].filter((x) => !!inked[x] !== !!inked[x - 1]);
}

describe('the picture of <morph-editor> with two shapes', () => {
  it('counts triangles, and draws only the families that are asked for', async () => {
    const figure = await mountEditor('from="block" to="block" layout="single"');
    expect(figure.stats).to.include({ trianglesA: 12, trianglesB: 12, trianglesMorph: 60 });
    expect(figure.stats.ms.match).to.be.a('number');
    figure.to = 'sphere';
    for (const [family, own] of [
      ['a', isGreen],
      ['b', isBlue],
      ['edges', isRed],
    ]) {
      figure.families = family;
      const picture = await pictureOf(figure);
      for (const test of [isGreen, isBlue, isRed])
        expect(shareOf(picture, test) > 0.002, family).to.equal(test === own);
    }
  });

  it('changes t without a matching or an upload', async () => {
    const figure = await mountEditor('from="chair" to="cone"');
    const before = await screenOf(figure);
    const counts = await traffic(() => Object.assign(figure, { t: 0.9 }).whenSettled());
    expect(counts).to.include({ uploads: 0, matchings: 0 });
    expect(difference(before, await screenOf(figure))).to.be.above(0.005);
  });

  it('blends the two colours with t', async () => {
    const figure = await mountEditor('layout="single" color-by="blend" from-color="red" to-color="blue"');
    const isPurple = (red, green, blue) => red > green + 30 && Math.abs(red - blue) < 4;
    expect(shareOf(await pictureOf(figure), isPurple)).to.be.above(0.1);
    figure.t = 0;
    expect(shareOf(await pictureOf(figure), isPurple)).to.equal(0);
  });

  it('frames a strip of five separate shapes at 600 × 200', async () => {
    const figure = await mountEditor('from="chair" to="torus" layout="strip"');
    const columns = columnsOf(await pictureOf(figure, { width: 600, height: 200 }));
    expect(columns).to.have.length(10);
    expect(columns[0]).to.be.within(1, 60);
    expect(columns[9]).to.be.within(540, 599);
  });

  it('does not flicker where families overlap in one plane', async () => {
    const figure = await mountEditor('from="chair" to="table" layout="single"');
    const pictures = [];
    for (const t of [0.5, 0.5001, 0.5002]) pictures.push(await pictureOf(Object.assign(figure, { t })));
    for (const next of pictures.slice(1)) expect(difference(pictures[0], next, 60)).to.be.below(0.001);
  });

  it('lights up where a clicked face came from', async () => {
    const figure = await mountEditor('from="block" to="sphere" camera="0 0 12 0 0 0 16"');
    const picks = recordEvents(figure, 'cg-pick');
    const picture = part(figure, '.picture');
    const middle = [...figure.shadowRoot.querySelectorAll('.caption')][1].offsetLeft;
    await click(picture, [middle + 5, picture.clientHeight / 2 + 2]);
    await figure.whenSettled();
    expect(picks[0]).to.nested.include({ family: 'a', 'a.kind': 'face', 'b.kind': 'vertex' });
    expect(picks[0].normal[2]).to.be.closeTo(1, 1e-9);
    const { data, width } = await screenOf(figure);
    const thirds = new Set();
    for (let at = 0; at < data.length; at += 4) {
      if (isYellow(...data.subarray(at, at + 3))) thirds.add(Math.floor((3 * ((at / 4) % width)) / width));
    }
    expect([...thirds]).to.have.members([0, 1, 2]);
    await click(picture, [20, 60]);
    expect(picks[1]).to.equal(null);
  });

  it('marks a crossing on the Gauss map, though no red face is drawn', async () => {
    const figure = await mountEditor('from="tetrahedron" to="block" turn="20 30 10" families="a b"');
    expect(shareOf(await pictureOf(figure), isRed)).to.equal(0);
    figure.show = 'gauss-map';
    expect(shareOf(await pictureOf(figure), isRed)).to.be.above(0);
  });

  it('takes a dropped file on either side, and copies it into the tag', async () => {
    const figure = await mountEditor('');
    dropFiles(figure, [new File([TETRAHEDRON], 'shape.obj')], [500, 200]);
    await figure.whenSettled();
    expect(figure.stats).to.include({ trianglesA: 12, trianglesB: 4 });
    dropFiles(
      figure,
      [new File([TETRAHEDRON.replace('f 2 3 4\n', '').replace('v 1', 'v 3')], 'shape.obj')],
      [60, 200],
    );
    await figure.whenSettled();
    expect(part(figure, '[part="notice"]').textContent).to.contain('1 hole');
    const copy = await mountSettled(await figure.toHTML());
    expect(copy.stats).to.include({ trianglesA: 4, trianglesB: 4 });
    expect(difference(await pictureOf(copy), await pictureOf(figure))).to.equal(0);
  });

  it('shows the outline of a flat mesh, and then the morph that it had', async () => {
    const figure = await mountEditor('families="a b"');
    const before = await screenOf(figure);
    const error = await rejection(
      figure.load(new File(['v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'], 'flat.obj')),
    );
    expect(error).to.include({ code: 'geometry' });
    expect(error.message).to.match(/^flat.obj is flat.* 3 edges/);
    expect(shareOf(await screenOf(figure), isRed)).to.be.above(0.001);
    await useTool(figure, 'dismiss');
    expect(difference(before, await screenOf(figure))).to.equal(0);
  });

  it('has a picture when it starts paused', async () => {
    expect(shareOf(await screenOf(await mountEditor('paused')))).to.be.above(0.05);
  });

  for (const format of ['gif', 'webm', 'mp4']) {
    it(`makes a ${format} frame by frame, with progress`, async () => {
      const figure = await mountEditor('layout="single" duration="1"');
      const progress = recordEvents(figure, 'cg-progress');
      const making = figure.export(format, { width: 160, height: 120, fps: 6, background: 'white' });
      if (format !== 'gif' && !canEncodeVideo)
        return expect((await rejection(making)).message).to.contain('GIF');
      if (format !== 'gif' && !canDecodeVideo)
        return expect((await (await videoTrackOf(await making)).computePacketStats()).packetCount).to.equal(
          6,
        );
      const frames = await framesOf(await making);
      expect(frames).to.have.length(6);
      frames.slice(1).forEach((frame, at) => expect(difference(frame, frames[at], 40)).to.be.above(0.01));
      expect([isGreen, isBlue].map((test) => shareOf(frames[0], test) > 0.05)).to.deep.equal([true, false]);
      expect([isGreen, isBlue].map((test) => shareOf(frames[5], test) > 0.05)).to.deep.equal([false, true]);
      await until(() => progress.at(-1)?.fraction === 1);
      expect(figure.t).to.equal(0.5);
    });
  }

  it('draws a frame of a video again when the context is lost in the middle of it', async () => {
    const figure = await mountEditor('layout="single"');
    const record = async () =>
      framesOf(await figure.export('gif', { width: 64, fps: 2, background: 'white' }));
    const whole = await record();
    const { drawElements } = WebGLRenderingContext.prototype;
    let draws = 0;
    WebGLRenderingContext.prototype.drawElements = function (...args) {
      if (++draws === 8) this.getExtension('WEBGL_lose_context').loseContext();
      drawElements.apply(this, args);
    };
    try {
      expect((await record()).map((frame, at) => difference(frame, whole[at]))).to.deep.equal([
        0, 0, 0, 0, 0, 0,
      ]);
      expect(draws).to.be.above(8);
    } finally {
      WebGLRenderingContext.prototype.drawElements = drawElements;
    }
  });
});

describe('<morph-editor> with two shapes', () => {
  skipDrawing();

  it('matches again as B is turned by hand, and leaves the camera alone', async () => {
    const figure = await mountEditor('from="cylinder" to="cylinder"');

    const y = part(figure, '.picture').clientHeight / 2;
    const { matchings, uploads } = await traffic(async () => {
      await drag(figure, [465, y - 20], [480, y + 30]);
      await figure.whenSettled();
    });
    expect(figure.turn).not.to.equal('0 0 0');
    expect(figure.camera).to.equal('');
    expect(Math.min(matchings, uploads)).to.be.above(0);
  });

  it('simplifies two shapes whose morph would be too large, and says so', async () => {
    const figure = await mountEditor('layout="single" families="none"');
    const loads = recordEvents(figure, 'cg-load');
    const scans = [1, 2].map((seed) => {
      const [random, { positions, triangles }] = [seededRandom(seed), sphere(30)];
      const mesh = { positions: positions.map((value) => value * (1 + random() / 20)), triangles };
      return new File([...writeObj(mesh)], `scan${seed}.obj`);
    });
    dropFiles(figure, scans);
    await figure.whenSettled();
    const { trianglesA, trianglesMorph } = figure.stats;
    expect(trianglesMorph).to.be.within(5e5, 5e6);
    expect(loads.at(-1).warnings[0]).to.match(
      new RegExp(`^scan1.obj was simplified .* to ${trianglesA.toLocaleString('en-US')},`),
    );
  });

  it('exports the shape at t and a morph target, fitted or as in the files', async () => {
    const far = TETRAHEDRON.replace(/^v (\d)/gm, (_, x) => `v ${1000 + 4 * x}`);
    const figure = await mountEditor('from="a.obj" to="b.obj" t="0.25" fit="none"', {
      children: inline('a.obj', TETRAHEDRON) + inline('b.obj', far),
    });
    const exportedBox = async () => boundingBox(objVertices(await (await figure.export('obj')).text()));
    expect(await exportedBox()).to.deep.equal({ min: [250, 0, 0], max: [251.75, 1, 1] });
    figure.fit = 'box';
    expect((await exportedBox()).max).to.deep.equal([0.5, 0.40625, 0.40625]);

    const glb = await new WebIO().readBinary(
      new Uint8Array(await (await figure.export('glb')).arrayBuffer()),
    );
    const [primitive] = glb.getRoot().listMeshes()[0].listPrimitives();
    const [start, shift] = [primitive, primitive.listTargets()[0]].map((owner) =>
      owner.getAttribute('POSITION').getArray(),
    );
    expect(boundingBox(start.map((value, at) => value + shift[at])).max).to.deep.equal([0.5, 0.125, 0.125]);
    expect(primitive.getIndices().getCount()).to.equal(3 * figure.stats.trianglesMorph);
  });

  it('plays from the start to the end, and stops there', async () => {
    const figure = await mountEditor('duration="0.3"');
    await useTool(figure, 'play');
    await until(() => figure.t === 1 && part(figure, '[data-tool="play"]').title === 'Play');
    figure.loop = true;
    figure.play();
    await until(() => figure.t < 1);
    figure.pause();
    const { t } = figure;
    await figure.whenSettled();
    expect(figure.t).to.equal(t);
  });

  (canEncodeVideo ? it : it.skip)("rejects with the encoder's error when it fails half-way", async () => {
    const figure = await mountEditor('layout="single"');
    const Encoder = VideoEncoder;
    window.VideoEncoder = class extends Encoder {
      constructor(callbacks) {
        super({
          ...callbacks,
          output: () => callbacks.error(new DOMException('Out of order', 'EncodingError')),
        });
      }
    };
    try {
      const error = await rejection(figure.export('webm', { width: 64, fps: 4 }));
      expect(error.message).to.contain('Out of order');
    } finally {
      window.VideoEncoder = Encoder;
    }
  });

  it('stops making a video when told to', async () => {
    const figure = await mountEditor('');
    const abort = new AbortController();
    void nextEvent(figure, 'cg-progress').then(() => abort.abort());
    expect(
      (await rejection(figure.export('gif', { duration: 600, width: 64, signal: abort.signal }))).name,
    ).to.equal('AbortError');
  });
});
