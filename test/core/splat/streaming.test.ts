import { setImmediate } from 'node:timers/promises';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { pixelRay } from '../../../src/core/geometry/camera.js';
import { frameBox } from '../../../src/core/geometry/camera/framing.js';
import { add, distance, subtract } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { LOADED_COLORS } from '../../../src/core/splat/color/palettes.js';
import { BuiltModel } from '../../../src/core/splat/service/built-model.js';
import { CachedTree } from '../../../src/core/splat/stream/cached-tree.js';
import { HEAD_BYTES, openQs } from '../../../src/core/splat/stream/open-qs.js';
import { PAGE_BYTES, PAGE_SPAN, PageCache } from '../../../src/core/splat/stream/page-cache.js';
import { StreamedModel } from '../../../src/core/splat/stream/streamed-model.js';
import { finish } from '../../../src/core/work.js';
import { HttpRanges } from '../../../src/elements/qsplat-viewer/input/http-ranges.js';
import { fuzz } from '../../support/fuzz.js';
import { qsOf, rangesOf, readQs } from '../../support/qs-files.js';
import { FAULTS, fileOfBytes, serveRanges } from '../../support/range-server.js';
import { moved, sheet } from '../../support/splat-samples.js';
import { siteAt, siteCloud } from '../../support/survey-site.js';

const bytes = qsOf(siteCloud(100_000));
const site = await openQs('site.qs', rangesOf(bytes));
const { traits } = site;
const whole = await readQs(bytes);
/** The plain traversal of the file, decoded whole. */
const oracle = new BuiltModel({ ...whole, traits });
const { signal } = new AbortController();
/** A try that the test's own server stalls is given up soon. One that a busy machine stalls is only tried again. */
const IMPATIENT = { stallMs: 150, retryMs: Array(20).fill(0) };

const servers = [];
afterEach(() => servers.splice(0).forEach((server) => server.close()));

async function overHttp(file, options?, patience = IMPATIENT) {
  const server = await serveRanges(fileOfBytes(file), options);
  servers.push(server);
  const ranges = new HttpRanges(new URL(`${server.origin}/site.qs`), 'site.qs', patience);
  const read = (start, end) => ranges.read(start, end, signal);
  const head = await ranges.open(HEAD_BYTES, signal);
  return { server, ranges, model: new StreamedModel(await openQs('site.qs', read), read, head) };
}

const inMemory = (head = new Uint8Array(0), enoughSplats?) =>
  new StreamedModel(site, rangesOf(bytes), head, enoughSplats);

async function completed(steps) {
  for (;;) {
    const step = await steps.next();
    if (step.done) return step.value;
  }
}

const requestFor = (camera, more?) => ({
  view: { fov: 40, up: [0, 0, 1], ...camera, width: 160, height: 120 },
  ...{ pixelSize: 3, frustum: true, cone: false, colorBy: 'model', outlined: false, memory: Infinity },
  ...more,
});
const overview = (more?) =>
  requestFor(
    frameBox({ min: [-500, -500, 0], max: [500, 500, 0] }, { width: 4, height: 3 }, { up: 'z' }),
    more,
  );

function closeUp(x, y, height, more?) {
  const target = subtract([x, y, siteAt(x, y)[0]], whole.origin);
  return requestFor({ eye: add(target, [0.3 * height, -height, 1.5 * height]), target }, more);
}

const flight = (seed, length) => {
  const random = seededRandom(seed);
  return Array.from({ length }, () => closeUp(1000 * random(), 1000 * random(), 5 * 60 ** random()));
};
const digest = ({ spheres, looks, lacks }) => [
  Buffer.from(spheres.buffer).toString('base64'),
  Buffer.from(looks.buffer).toString('base64'),
  lacks,
];
const expectWhole = (result, request) =>
  expect(digest(result)).toEqual(digest(finish(oracle.splats(request))));

/** The bytes of pages that a view needs. */
async function needOf(request) {
  const model = inMemory();
  await completed(model.splats(request));
  return model.cache.bytes;
}

test.each([1, 2])(
  'a flight with room for just one view, over a faulty line, sees what the whole file shows (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const faults = Object.keys(FAULTS);
    const met = new Set();
    const fault = () => {
      const name = random() < 0.2 ? faults[met.size % faults.length] : undefined;
      return name && met.add(name) && name;
    };
    const { model, server } = await overHttp(bytes, { fault, hidesLength: seed === 2 });
    for (const view of flight(seed, 12)) {
      const request = { ...view, memory: await needOf(view) };
      // As a figure does while its camera moves.
      model.quickSplats({ ...flight(seed + 2, 1)[0], memory: request.memory }, 2000, true);
      expectWhole(await completed(model.splats(request)), request);
      expect(model.cache.bytes).toBeLessThanOrEqual(request.memory);
    }
    expect([met.size, server.ranges.length > 30]).toEqual([faults.length, true]);
  },
);

test('a close view reads a small part of the file, counts it, and does not read it twice', async () => {
  const { model, server, ranges } = await overHttp(bytes, {}, { stallMs: 1e6, retryMs: [] });
  const opened = server.sentBytes;
  const { leaves, count } = await completed(model.splats(closeUp(700, 300, 20)));
  expect([leaves, count > 100]).toEqual([count, true]);
  expect(server.sentBytes - opened).toBeLessThan(0.15 * bytes.length);
  expect(ranges.fetchedBytes).toBe(server.sentBytes);
  const requests = server.ranges.length;
  await completed(model.splats(closeUp(700, 300, 20)));
  expect(server.ranges.length).toBe(requests);
});

test('under a smaller budget the picture is coarser, the farthest first, and says so', async () => {
  const request = closeUp(500, 500, 250, { pixelSize: 1 });
  const need = await needOf(request);
  const model = inMemory();
  const results = [];
  for (const share of [1, 0.6, 0.3, 0.1]) {
    results.push(await completed(model.splats({ ...request, memory: share * need })));
    expect(model.cache.bytes).toBeLessThanOrEqual(share * need);
  }
  expect(results.map(({ lacks }) => lacks)).toEqual([undefined, 'memory', 'memory', 'memory']);
  for (const [rank, { count, coarsestMissing }] of results.slice(1).entries()) {
    expect(count).toBeLessThan(results[rank].count);
    expect(coarsestMissing).toBeGreaterThan(results[rank].coarsestMissing);
    // Nothing that is larger on screen than the coarsest missing node was given up.
    expect(await needOf({ ...request, pixelSize: coarsestMissing * 1.001 })).toBeLessThanOrEqual(
      [0.6, 0.3, 0.1][rank] * need,
    );
  }
});

test('adaptive detail stops short of enough splats, at the same cut for any finer size that is asked for', async () => {
  const enough = 45_000;
  const model = inMemory(undefined, enough);
  const adaptive = (pixelSize) => completed(model.splats(overview({ pixelSize, isAdaptive: true })));
  const result = await adaptive(0.1);
  expect([result.count > 0.8 * enough, result.count <= enough]).toEqual([true, true]);
  expectWhole(result, overview({ pixelSize: result.pixelSize }));
  expect((await adaptive(0.9 * result.pixelSize)).pixelSize).toBe(result.pixelSize);
  expect((await adaptive(1.1 * result.pixelSize)).pixelSize).toBe(1.1 * result.pixelSize);
});

test('a page is never worth more than the pages on the way to it', async () => {
  const cache = new PageCache();
  cache.add(0, bytes, true);
  const tree = new CachedTree(site.index, cache);
  tree.begin();
  // A child can look larger than its parent, since rounding lets it stick out.
  for (let node = 0, level = 0; tree.childCounts[node] > 0; node = tree.links[node] + 1, level++) {
    tree.reserveFor(1);
    tree.open(node, level, 10 + level);
  }
  expect([tree.demand.size > 2, new Set(tree.demand.values())]).toEqual([true, new Set([10])]);
});

test('queued requests have not stalled while another is arriving', async () => {
  const [stallMs, pieces] = [100, 5];
  let sendNext;
  let answerQueued;
  const slow = new ReadableStream({
    start: (body) => void (sendNext = (last) => (body.enqueue(new Uint8Array(1)), last && body.close())),
  });
  const fetch = vi.fn().mockResolvedValueOnce(new Response(slow, { status: 206 }));
  fetch.mockImplementationOnce(
    (_, { signal }) =>
      new Promise((resolve, reject) => {
        answerQueued = () => resolve(new Response(new Uint8Array(1), { status: 206 }));
        signal.onabort = reject;
      }),
  );
  vi.stubGlobal('fetch', fetch).useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.unstubAllGlobals().useRealTimers());
  const ranges = new HttpRanges(new URL('http://127.0.0.1/a.qs'), 'a.qs', { stallMs, retryMs: [] });
  const reads = Promise.all([ranges.read(0, pieces, signal), ranges.read(9, 10, signal)]);
  for (let piece = 1; piece <= pieces; piece++) {
    await vi.advanceTimersByTimeAsync(0.6 * stallMs);
    sendNext(piece === pieces);
    while (ranges.fetchedBytes < piece) await setImmediate();
  }
  answerQueued();
  expect((await reads).map(({ length }) => length)).toEqual([pieces, 1]);
});

test('two views at once, with room for only one, both finish', async () => {
  const requests = [closeUp(100, 100, 40), closeUp(900, 900, 40)];
  const memory = Math.max(...(await Promise.all(requests.map(needOf))));
  const model = inMemory();
  const results = await Promise.all(
    requests.map((request) => completed(model.splats({ ...request, memory }))),
  );
  results.forEach((result, rank) => expectWhole(result, requests[rank]));
});

test('the pages that look largest are wanted first, and those unused for longest go first', () => {
  const cache = new PageCache();
  const held = () => [0, 1, 2, 3, 4].filter((page) => cache.get(page));
  const demand = (sizes) => new Map(Object.entries(sizes).map(([page, size]) => [Number(page), size]));
  const load = (pages) => pages.forEach((page) => cache.add(page, new Uint8Array(PAGE_SPAN), false));
  const wanted = cache.plan(demand({ 0: 90, 1: 5, 2: 40, 3: 2 }), 3 * PAGE_SPAN);
  expect(wanted).toEqual([0, 2, 1]);
  load(wanted);
  cache.plan(demand({ 0: 90, 1: 5, 2: 40 }), 3 * PAGE_SPAN);
  load(cache.plan(demand({ 0: 90, 4: 3 }), 3 * PAGE_SPAN));
  expect(held()).toEqual([0, 2, 4]);
});

test('a pick fetches what it lacks, and names its node by its place in the file', async () => {
  const request = closeUp(640, 420, 10);
  const ray = pixelRay(request.view, 80, 60);
  const picked = await completed(inMemory().pick(request, ray, {}));
  const expected = finish(oracle.pick(request, ray, {}));
  expect([picked.leaf, picked.center, picked.level, picked.vertex]).toEqual([
    true,
    expected.center,
    expected.level,
    undefined,
  ]);
  const colorWord = new DataView(bytes.buffer).getUint16(picked.node + 4);
  expect(colorWord >> 11).toBe(picked.color[0] >> 3);
});

test('what has not been loaded has a colour of its own', async () => {
  const model = inMemory(bytes.slice(0, PAGE_SPAN));
  const request = overview({ colorBy: 'loaded', pixelSize: 4 });
  const shown = ({ looks }) =>
    Object.keys(LOADED_COLORS).filter((name) =>
      looks.some((red, at) => at % 8 === 4 && red === LOADED_COLORS[name][0]),
    );
  expect(shown(model.quickSplats(request, Infinity, false))).toContain('not loaded');
  expect(shown(await completed(model.splats(request)))).toContain('fine enough');
  expect(shown(await completed(model.splats(request)))).not.toContain('not loaded');
});

describe('a server that fails', () => {
  test.each([
    ['busy', /the server answered 503/],
    ['reset', /the connection failed/],
    ['silent', /stopped sending/],
    ['wrong range', /the wrong range/],
  ])(
    'as %s is tried three times and reported, and the model works again afterwards',
    async (name, message) => {
      const { model, server } = await overHttp(
        bytes,
        {},
        { stallMs: name === 'silent' ? 1000 : 1e6, retryMs: [0, 0] },
      );
      const request = closeUp(300, 800, 15);
      server.fault = () => name;
      const before = server.ranges.length;
      await expect(completed(model.splats(request))).rejects.toMatchObject({
        code: 'fetch',
        message: expect.stringMatching(message),
      });
      const tries = server.ranges.slice(before).map(String);
      expect(Math.max(...tries.map((range) => tries.filter((other) => other === range).length))).toBe(3);
      expect(model.quickSplats(request, Infinity, false).count).toBeGreaterThan(0);
      server.fault = undefined;
      expectWhole(await completed(model.splats(request)), request);
    },
  );

  test.each([
    ['its date', fileOfBytes(bytes, 2), {}],
    ['its length', fileOfBytes(Buffer.concat([bytes, new Uint8Array(4)])), {}],
    [
      'being cut short, where the length is hidden',
      fileOfBytes(bytes.subarray(0, HEAD_BYTES)),
      { hidesLength: true },
    ],
  ])('to keep its file the same is found out by %s', async (_, other, options) => {
    const { model, server } = await overHttp(bytes, options);
    server.file = other;
    await expect(completed(model.splats(closeUp(300, 800, 15)))).rejects.toThrow(/site.qs has changed/);
  });

  test.each([false, true])(
    'with a file that is cut short is refused at once, with the length hidden: %s',
    async (hidesLength) => {
      await expect(overHttp(bytes.subarray(0, bytes.length - 4), { hidesLength })).rejects.toThrow(
        /is cut short/,
      );
    },
  );
});

test('a file without notes is measured by its first levels, and one of several fragments by all of theirs', async () => {
  const bare = (file) => file.subarray(new DataView(file.buffer).getInt32(8));
  const file = new Uint8Array(Buffer.concat([bytes, qsOf(moved(sheet(30), [2000, 0, 0], 100))].map(bare)));
  let furthest = 0;
  const read = (start, end) => ((furthest += end - start), rangesOf(file)(start, end));
  const {
    points,
    traits: { bounds },
  } = await openQs('a.qs', read);
  expect([points, furthest < HEAD_BYTES]).toEqual([100_900, true]);
  expect(
    distance(bounds.min.slice(0, 2).concat(0), [0, -100, 0]) +
      distance(bounds.max.slice(0, 2).concat(0), [2100, 1000, 0]),
  ).toBeLessThan(15);
});

test('a file that is still arriving shows more the more there is, and asks for nothing beyond it', async () => {
  const counts = [];
  for (const arrived of [600, 3000, PAGE_BYTES + 5, 200_000]) {
    const part = bytes.slice(0, arrived);
    const model = new StreamedModel(
      await openQs('a.qs', rangesOf(part), arrived),
      rangesOf(part),
      new Uint8Array(0),
    );
    counts.push((await completed(model.splats(overview({ pixelSize: 0 })))).count);
  }
  expect(counts).toEqual([...new Set(counts)].sort((a, b) => a - b));
  expect(await openQs('a.qs', rangesOf(bytes.slice(0, 30)), 30)).toBeUndefined();
});

test('damage that only a traversal meets gives a picture or a message', async () => {
  const small = qsOf(siteCloud(300));
  const opened = await openQs('a.qs', rangesOf(small));
  await fuzz(small, (damaged) =>
    completed(
      new StreamedModel(opened, rangesOf(damaged), new Uint8Array(0)).splats(
        overview({ pixelSize: 0, maxDepth: 30 }),
      ),
    ),
  );
});
