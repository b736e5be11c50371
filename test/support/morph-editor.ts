// Helpers for the tests of <morph-editor>.
import { ALL_FORMATS, BlobSource, Input, VideoSampleSink } from 'mediabunny';
import { GifReader } from 'omggif';
import { poseAt, poseFromAngles } from '../../src/core/motion/pose.js';
import '../../src/elements/morph-editor/index.js';
import { chooseCodec } from '../../src/elements/morph-editor/video/codecs.js';
import { mountSettled, part, pixelsOf } from './figures.js';
import { click, drag, pagePoint, perform, type } from './input.js';

/** Edits are kept by id, so each editor gets one of its own. */
export const newId = () => `editor-${crypto.randomUUID()}`;

export async function mountEditor(attributes, { id = newId(), children = '' } = {}) {
  return mountSettled(
    `<morph-editor id="${id}" style="width: 560px; max-width: none" ${attributes}>${children}</morph-editor>`,
  );
}

export const inline = (name, text) => `<script type="text/plain" data-name="${name}">${text}</script>`;

export const poseFile = (...poses) => JSON.stringify({ format: 'cgfigs-poses', version: 1, poses });
export const TWO = [poseAt([-2, 1, 0]), poseFromAngles([2, 1, 1], [0, 0, 90])];
export const START = poseAt([0, 1, 0]);
export const withPoses = (poses, attributes = '', id = newId()) =>
  mountEditor(`mode="pose" ${attributes}`, { id, children: inline('poses.json', poseFile(...poses)) });

export const TETRAHEDRON = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n';

export const saved = async (figure) => JSON.parse(await (await figure.export('json')).text());

export async function use(figure, selector) {
  await click(part(figure, selector));
  await figure.whenSettled();
}

export const useTool = (figure, name) => use(figure, `[data-tool="${name}"]`);

export async function typeInto(figure, label, text) {
  const control = part(figure, `[aria-label="${label}"]`);
  control.focus();
  control.select?.();
  await type(text);
  await figure.whenSettled();
}

/** The name and the content of what the Save menu would have put in the user's downloads. */
export async function download(figure, format) {
  const original = HTMLAnchorElement.prototype.click;
  const offered = new Promise((resolve) => {
    HTMLAnchorElement.prototype.click = function () {
      resolve(this);
    };
  });
  try {
    await click(part(figure, `[data-format="${format}"]`));
    const { href, download: name } = await offered;
    const blob = await (await fetch(href)).blob();
    return new File([blob], name, { type: blob.type });
  } finally {
    HTMLAnchorElement.prototype.click = original;
  }
}

/** The middle of a handle, in the figure's pixels, and its radius. */
export function handleOf(figure, name) {
  const [handle, frame] = [part(figure, `[data-handle="${name}"]`), figure].map((node) =>
    node.getBoundingClientRect(),
  );
  return [
    handle.left + handle.width / 2 - frame.left,
    handle.top + handle.height / 2 - frame.top,
    handle.width / 2,
  ];
}

export async function dragHandle(figure, name, [right, down], options?) {
  const [x, y] = handleOf(figure, name);
  await drag(figure, [x, y], [x + right, y + down], options);
  await figure.whenSettled();
}

/** Drags the ring anticlockwise. */
export async function dragRing(figure, degrees, keys = []) {
  const [x, y, radius] = handleOf(figure, 'tumble');
  const [start, ...rest] = [0, 1, 2, 3].map((step) => {
    const bearing = Math.PI / 2 - ((degrees * Math.PI) / 180) * (step / 3);
    return [
      'mouse',
      'move',
      ...pagePoint(figure, [x + radius * Math.cos(bearing), y + radius * Math.sin(bearing)]),
    ];
  });
  const hold = (method) => keys.map((key) => ['keyboard', method, key]);
  await perform(...hold('down'), start, ['mouse', 'down'], ...rest, ['mouse', 'up'], ...hold('up'));
  await figure.whenSettled();
}

export const pictureOf = async (figure, options?) =>
  pixelsOf(await figure.toBlob({ width: 240, height: 180, background: 'white', ...options }));

export const isGreen = (red, green, blue) => green > red + 30 && green > blue + 15;
export const isBlue = (red, green, blue) => blue > red + 40 && blue > green + 25;
export const isRed = (red, green, blue) => red > green + 60 && red > blue + 60 && Math.abs(green - blue) < 25;

/** Counts uploads to the GPU, draw calls and requests for a matching while `during` runs. */
export async function traffic(during) {
  const counts = { uploads: 0, matchings: 0, draws: 0 };
  const asksForMatch = (message) => message.argumentList?.some(({ value }) => value?.method === 'match');
  const watched = [
    [WebGLRenderingContext.prototype, 'bufferData', 'uploads'],
    [WebGLRenderingContext.prototype, 'bufferSubData', 'uploads'],
    [WebGLRenderingContext.prototype, 'drawElements', 'draws'],
    [Worker.prototype, 'postMessage', 'matchings', asksForMatch],
  ].map(([owner, name, count, isCounted = () => true]) => {
    const original = owner[name];
    owner[name] = function (...args) {
      if (isCounted(...args)) counts[count]++;
      return original.apply(this, args);
    };
    return () => (owner[name] = original);
  });
  try {
    await during();
  } finally {
    watched.forEach((restore) => restore());
  }
  return counts;
}

export const videoTrackOf = (blob) =>
  new Input({ source: new BlobSource(blob), formats: ALL_FORMATS }).getPrimaryVideoTrack();

/** Every frame of a video or a GIF. */
export async function framesOf(blob) {
  if (blob.type === 'image/gif') {
    const gif = new GifReader(new Uint8Array(await blob.arrayBuffer()));
    const canvas = new ImageData(gif.width, gif.height);
    return Array.from({ length: gif.numFrames() }, (_, index) => {
      gif.decodeAndBlitFrameRGBA(index, canvas.data);
      return structuredClone(canvas);
    });
  }
  const frames = [];
  for await (const sample of new VideoSampleSink(await videoTrackOf(blob)).samples()) {
    const frame = sample.toVideoFrame();
    frames.push(await pixelsOf(frame));
    frame.close();
    sample.close();
  }
  return frames;
}

const VP9 = { codec: 'vp09.00.10.08', width: 160, height: 120 };
// WebKitGTK crashes unless chooseCodec is the first to ask.
await chooseCodec('webm', VP9, 30).catch(() => undefined);

/** Some builds of Firefox have no encoder at all. */
export const canEncodeVideo = (await VideoEncoder.isConfigSupported(VP9)).supported;
/** WebKitGTK has a decoder only with GStreamer's extra plugins. */
export const canDecodeVideo = (await VideoDecoder.isConfigSupported(VP9)).supported;

/** For a suite that reads no pixels. In software WebGL, drawing takes much of a test's time. */
export function skipDrawing() {
  const { prototype } = WebGLRenderingContext;
  const { drawArrays, drawElements } = prototype;
  before(() => Object.assign(prototype, { drawArrays() {}, drawElements() {} }));
  after(() => Object.assign(prototype, { drawArrays, drawElements }));
}
