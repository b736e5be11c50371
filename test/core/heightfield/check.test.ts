import { encode } from 'fast-png';
import { describe, expect, it } from 'vitest';
import { ScratchRay } from '../../../src/core/geometry/bvh/scratch-ray.js';
import { checkTrace } from '../../../src/core/heightfield/check/check-trace.js';
import { fitDepth } from '../../../src/core/heightfield/check/fit-depth.js';
import { GBuffer, GROUND } from '../../../src/core/heightfield/check/g-buffer.js';
import { readTracedPicture } from '../../../src/core/heightfield/check/picture.js';
import { PlainTracer } from '../../../src/core/heightfield/check/plain-tracer.js';
import { rightVariants } from '../../../src/core/heightfield/check/variants.js';
import { gridBox } from '../../../src/core/heightfield/grid/grid-heights.js';
import { prepareTerrain } from '../../../src/core/heightfield/prepared-terrain.js';
import { buildScene } from '../../../src/core/heightfield/scene/scene.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import { asPfm, asPpm, asTextPpm, traceProgram } from '../../support/students/trace.js';

const gridOf = (columns, rows, cellSize, height) => ({
  columns,
  rows,
  cellSize,
  heights: new Float32Array(columns * rows).map((_, at) => height(at % columns, Math.floor(at / columns))),
});
const noise = seededRandom(4);
const size = { width: 96, height: 72 };
const SCENES = {
  hills: {
    grid: gridOf(
      17,
      17,
      [30, 30],
      (x, y) => 500 + 45 * Math.sin(0.9 * x + 1) * Math.cos(0.7 * y) + 4 * x + 12 * noise(),
    ),
    view: { eye: [-130, -620, 980], target: [0, 0, 500], fov: 36, sun: [250, 24], ...size },
  },
  'rough ground with lamps and a ball': {
    grid: gridOf(31, 22, [0.2, 0.3], (x, y) => 0.6 * Math.sin(0.4 * x + 0.02 * y * y) + 0.15 * noise()),
    view: {
      ...{ eye: [4, -6, 6], target: [0, 0, 0], fov: 40, sun: [0, 90], ...size },
      lights: [
        { position: [-40, -10, 20], color: [0.8, 0.8, 0.8] },
        { position: [20, 30, 30], color: [0.5, 0.3, 0.3] },
      ],
      spheres: [{ center: [0, 0, 1.4], radius: 0.5 }],
    },
  },
};

function checkFile({ grid, view }, kind, bytes) {
  const objects = view.spheres?.map((sphere) => ({
    type: 'sphere',
    ...sphere,
    color: [1, 0, 0],
    diffuse: 1,
    ambient: 0,
  }));
  const scene = finish(buildScene({ lights: view.lights, objects }));
  const settings = { ...view, up: [0, 0, 1], traversal: 'mipmap', exaggeration: 1, pixelError: 1 };
  return checkTrace(grid, scene, settings, kind, { name: 'mine', bytes: new Uint8Array(bytes) });
}
const check = (scene, options, write = options.depth ? asPfm : asPpm) =>
  checkFile(scene, options.depth ? 'depth' : 'image', write(traceProgram(scene.grid, scene.view, options)));

const asPng = ({ width, height, values }) =>
  encode({
    width,
    height,
    channels: 3,
    data: Uint8Array.from(values.flat(), (value) => 255 * Math.min(1, value) + 0.5),
  });

/** The nearest is white, and a miss black. */
const asGreyPng =
  (depth) =>
  ({ width, height, values }) => {
    const hits = values.flat().filter(Number.isFinite);
    const [near, far] = [Math.min(...hits), 1.1 * Math.max(...hits)];
    const data = (depth === 8 ? Uint8Array : Uint16Array).from(
      values,
      ([t]) => (2 ** depth - 1) * Math.max(0, (far - t) / (far - near)),
    );
    return encode({ width, height, depth, channels: 1, data });
  };

const FOUR = [0.25, 0.75].flatMap((x) => [0.25, 0.75].map((y) => [x, y]));

describe.each(Object.entries(SCENES))('on %s', (_, scene) => {
  it.each([
    [{}, asPpm, /bilinear.*flat.*gamma about 1\./],
    [
      { surface: 'rising', gamma: 2.2, sky: [0, 0, 0] },
      asPng,
      /north-east to south-west.*flat.*gamma about 2.2/,
    ],
    [
      { surface: 'falling', ambient: 0, diffuse: 1.4, samples: [[0, 0]] },
      asTextPpm,
      /north-west to south-east.*top left/,
    ],
    [{ normals: 'central', diffuse: 3, sky: [1, 1, 1] }, asPfm, /smooth/],
    [{ surface: 'rising', normals: 'mean', gamma: 2 }, asPpm, /smooth/],
    [{ surface: 'falling', samples: FOUR }, asPpm, /flat/],
    [{ depth: 'ray' }, asPfm, /bilinear.*along the ray/],
    [{ depth: 'axis', surface: 'rising' }, asPfm, /north-east to south-west.*axis/],
    [{ depth: 'axis', surface: 'falling' }, asGreyPng(16), /north-west to south-east.*axis/],
    [{ depth: 'ray' }, asGreyPng(8), /along the ray/],
  ])('a right program passes with %j', (options, write, assumed) => {
    const { findings, assumptions } = check(scene, options, write);
    expect(findings).toEqual([]);
    expect(assumptions.join(' ')).toMatch(assumed);
  });
});

it.each(
  [
    ['half cell', 'half-cell', {}],
    ['half cell', 'half-cell', { depth: 'ray', surface: 'rising' }],
    ['n cells', 'cell-count', { depth: 'axis' }],
    ['rows flipped', 'flipped-rows', { surface: 'falling' }],
    ['columns flipped', 'flipped-columns', { depth: 'ray' }],
    ['transposed', 'transposed', { normals: 'central' }],
    ['upside down', 'upside-down', { depth: 'ray' }],
    ['mirrored', 'mirrored', { depth: 'ray' }],
    ['full angle', 'full-angle', { depth: 'ray' }],
    ['fov across', 'horizontal-fov', { depth: 'axis' }],
    ['no aspect', 'aspect-ratio', { depth: 'axis' }],
    ['raw right', 'basis-not-unit', { depth: 'ray' }],
    ['long rays', 'depth-scale', { depth: 'ray' }],
    ['too tall', /^(depth|extra-hits|missing-hits)$/, { depth: 'ray' }],
    ['skips cells', 'missing-hits', { depth: 'ray' }],
    ['acne', 'shadow-acne', { gamma: 2.2 }],
    ['no shadows', 'no-shadows', {}],
    ['no clamp', 'negative-cosine', {}],
    ['slope sign', 'reversed-slope', {}],
    ['no cell size', 'slope-per-cell', {}],
    ['not unit', 'normal-not-unit', {}],
  ].flatMap(([bug, code, options], at) =>
    // Depths are quick to check, so they are tried on both scenes. For pictures the scenes take turns.
    Object.keys(SCENES).flatMap((name, index) =>
      options.depth || index === at % 2 ? [[bug, name, code, options]] : [],
    ),
  ),
)('the mistake "%s" on %s is named %s', (bug, name, code, options) => {
  expect(check(SCENES[name], { ...options, bug }).findings[0]?.code).toMatch(code);
});

describe('under the sun', () => {
  const codesOf = (options) => check(SCENES.hills, options).findings.map(({ code }) => code);

  it.each([
    ['from east', 'sun-azimuth'],
    ['x for y', 'swapped-slopes'],
    ['away', 'no-light'],
    ['high start', 'missing-shadows'],
  ])('the mistake "%s" is named %s', (bug, code) => expect(codesOf({ bug })).toEqual([code]));

  it('angles that are taken for radians are named', () => {
    const scene = { ...SCENES.hills, view: { ...SCENES.hills.view, sun: [250, 26] } };
    expect(check(scene, { bug: 'sun degrees' }).findings).toMatchObject([{ code: 'sun-degrees' }]);
  });

  it('a mistake that has no name is given no cause', () => {
    const codes = codesOf({ bug: 'too narrow' });
    expect(codes).toContain('shading');
    expect(codes.filter((code) => !/^(shading|(extra|missing)-(hits|shadows))$/.test(code))).toEqual([]);
  });

  it('soft shadows pass, and hide no mistake', () => {
    const scene = { ...SCENES.hills, view: { ...SCENES.hills.view, width: 160, height: 120 } };
    const { findings, assumptions } = check(scene, { sunWidth: 0.14 });
    expect(findings).toEqual([]);
    expect(assumptions.at(-1)).toContain('soft');
    expect(codesOf({ sunWidth: 0.14, bug: 'half cell' })).toEqual(['half-cell']);
  });

  it('bytes that overflow are named', () => {
    const wrapped = (picture) =>
      asPpm({ ...picture, values: picture.values.map((color) => color.map((value) => value % 1)) });
    expect(check(SCENES.hills, { diffuse: 2 }, wrapped).findings).toMatchObject([{ code: 'overflow' }]);
  });

  it('ground of several colours is refused, with the reason', () => {
    expect(() => codesOf({ isTinted: true })).toThrow('more than one colour');
  });
});

describe('a verdict', () => {
  it('marks the pixels at fault, and has both sets of numbers', () => {
    const right = traceProgram(SCENES.hills.grid, SCENES.hills.view, { depth: 'ray' });
    const spoiled = [34, 35, 36].flatMap((row) => [47, 48, 49].map((column) => 96 * row + column));
    const values = right.values.map(([t], pixel) => [spoiled.includes(pixel) ? t + 5 : t]);
    const { findings, difference } = checkFile(SCENES.hills, 'depth', asPfm({ ...right, values }));
    expect(findings).toMatchObject([{ code: 'depth', where: { pixel: [48, 35] } }]);
    expect(findings[0].values.yours[0] - findings[0].values.ours[0]).toBeCloseTo(5, 2);
    const { data } = difference;
    expect([...values.keys()].filter((pixel) => data[4 * pixel] > data[4 * pixel + 1])).toEqual(spoiled);
  });

  it('gives shades that are brighter than 1 as the file has them', () => {
    const right = traceProgram(SCENES.hills.grid, SCENES.hills.view, { diffuse: 3 });
    const pixel = 96 * 35 + 48;
    right.values[pixel] = [2, NaN, 2];
    const { findings, assumptions, values } = checkFile(SCENES.hills, 'image', asPfm(right));
    expect(findings).toMatchObject([{ code: 'not-a-number', values: { yours: [2, NaN, 2] } }]);
    expect(assumptions.at(-1)).toMatch(/green, ambient is 0\.(2|19).*diffuse (3|2\.9)/);
    const brightest = Math.max(...right.values.flat().filter(Number.isFinite));
    for (const shown of values) expect(Math.max(...shown.filter(Number.isFinite))).toBeCloseTo(brightest, 1);
  });

  it.each(['image', 'depth'])('fails a blank %s', (kind) => {
    const values = new Array(96 * 72).fill([0.5, 0.5, 0.5]);
    expect(checkFile(SCENES.hills, kind, asPpm({ ...size, values })).ok).toBe(false);
  });
});

it('fits depths to more hits than a call can take as arguments', () => {
  const { grid, view } = SCENES.hills;
  const settings = { ...view, up: [0, 0, 1], exaggeration: 1 };
  const setup = { grid, box: gridBox(grid, 400, 650), scene: {}, settings };
  const buffer = new GBuffer(
    setup,
    rightVariants(grid)[0].layout,
    new Uint32Array(150_000).fill(96 * 35 + 48),
    false,
  );
  const picture = { ...size, step: 0, values: new Float32Array(3 * 96 * 72).fill(buffer.depths.ray[0]) };
  expect(buffer.entriesOf(GROUND)).toHaveLength(150_000);
  expect(fitDepth(buffer, picture, settings, false)[0].misfit).toBe(0);
});

it('refuses a picture that is cut short, too large or no picture', () => {
  const read = (text) => () => readTracedPicture({ name: 'a.ppm', bytes: new TextEncoder().encode(text) });
  expect(read('P6 2 2 255\nabc')).toThrow(/fewer than 2 × 2 pixels/);
  expect(read('P6 90000 90000 255\n')).toThrow(/more than 2048/);
  expect(read('GIF89a')).toThrow(/not a PNG, PPM/);
});

it('reads a text picture that PowerShell saved as UTF-16', () => {
  const bytes = new Uint8Array(Buffer.from('\ufeffP3\r\n1 1\r\n4\r\n1 2 4\r\n', 'utf16le'));
  expect([...readTracedPicture({ name: 'a.ppm', bytes }).values]).toEqual([0.25, 0.5, 1]);
});

it('the plain tracer finds the hits of the mipmap', () => {
  const { grid } = SCENES.hills;
  const tracers = [new PlainTracer(grid), finish(prepareTerrain({ grid })).tracer('mipmap', 0)];
  const random = seededRandom(9);
  const spread = (width) => width * (random() - 0.5);
  for (let round = 0; round < 500; round++) {
    const origin = { originX: spread(700), originY: spread(700), originZ: 550 + spread(300) };
    const direction = { directionX: spread(2), directionY: spread(2), directionZ: spread(1) };
    const [plain, fast] = tracers.map((tracer) => {
      const ray = Object.assign(new ScratchRay(), origin, direction);
      return tracer.trace(ray) ? ray.far : -1;
    });
    expect(plain).toBeCloseTo(fast, 3);
  }
});
