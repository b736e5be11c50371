import { expect, test } from 'vitest';
import { readQsIndex } from '../../../src/core/formats/qs/qs-index.js';
import { readQsNotes } from '../../../src/core/formats/qs/qs-notes.js';
import { summarizeQs } from '../../../src/core/formats/qs/qs-summary.js';
import { selectVertices } from '../../../src/core/geometry/mesh/attributes.js';
import { boundingBox } from '../../../src/core/geometry/bounds.js';
import { childrenOf } from '../../../src/core/geometry/sphere-tree.js';
import { add, distance, vectorAt } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { buildQs } from '../../../src/core/splat/out-of-core/build-qs.js';
import { Spool } from '../../../src/core/splat/out-of-core/spool.js';
import { TopPlanes } from '../../../src/core/splat/out-of-core/top-planes.js';
import { OutOfCoreService } from '../../../src/core/splat/out-of-core/service.js';
import { Workers } from '../../../src/core/threads/pool.js';
import { fakePool } from '../../support/fake-workers.js';
import { qsOf, rangesOf, readQs } from '../../support/qs-files.js';
import { axisOf, centerOf, leavesUnder, radiusOf } from '../../support/splat-checks.js';
import { siteCloud } from '../../support/survey-site.js';

function memoryScratch() {
  const pieces = [];
  return {
    append: async (bytes) => ({ position: pieces.push(bytes.slice()) - 1, length: bytes.length }),
    read: async (...extents) =>
      new Uint8Array(Buffer.concat(extents.map(({ position }) => pieces[position]))),
    clear: async () => void pieces.fill(undefined),
  };
}

/** `files` are lists of batches. They are spooled last file first, as threads might. */
async function built(files, { threads = 2, ...options } = {}) {
  const scratch = { sorted: memoryScratch(), encoded: memoryScratch() };
  const spool = new Spool(scratch.encoded);
  for (const [file, batches] of [...files.entries()].reverse())
    for (const batch of batches) await spool.add(file, batch);
  const random = seededRandom(threads);
  const workers = new Workers(
    fakePool(() => new OutOfCoreService(), { capacity: threads, lag: () => 5 * random() }).pool,
  );
  const job = {
    spool,
    scratch,
    threads: workers.several(),
    progress() {},
    blockPoints: 500,
    sampling: 'vertices',
    ...options,
  };
  const { bytes, write } = await buildQs(job);
  // What is never written stays marked.
  const file = new Uint8Array(bytes).fill(0xee);
  await write(async (position, piece) => file.set(piece, position));
  return file;
}

const CORNER = [596_000, 243_000, 70];
const cloud = siteCloud(3500, { corner: CORNER });
const part = (start, end) =>
  selectVertices(
    cloud,
    Uint32Array.from({ length: end - start }, (_, point) => start + point),
  );
const leavesOf = (tree) =>
  tree.roots
    .flatMap((root) => leavesUnder(tree, root))
    .map((leaf) => ({
      center: add(centerOf(tree, leaf), tree.origin),
      radius: radiusOf(tree, leaf),
      normal: axisOf(tree, leaf),
      color: tree.colors && vectorAt(tree.colors, leaf),
    }));
const nearest = (leaves, [x, y, z]) => {
  const gap = ({ center }) => (center[0] - x) ** 2 + (center[1] - y) ** 2 + (center[2] - z) ** 2;
  return leaves.reduce((best, leaf) => (gap(leaf) < gap(best) ? leaf : best));
};

test.each([
  ['eight blocks', {}, 1],
  ['sixteen oriented blocks', { blockPoints: 250, partition: 'oriented' }, 1],
  ['four fragments', { fragmentLevels: 1 }, 4],
])('in %s, every point comes back in its place and colour', async (_, options, fragments) => {
  const bytes = await built([[part(0, 1000), part(1000, 1001)], [part(1001, 3500)]], options);
  const summary = await summarizeQs({ name: 'a.qs', bytes });
  expect(summary).toMatchObject({ points: 3500, fragments });
  const notes = readQsNotes(await readQsIndex('a.qs', rangesOf(bytes)));
  expect(notes).toMatchObject({ nodes: summary.nodes, depth: summary.depth, up: 'z', oriented: false });
  expect(distance(notes.bounds.max, boundingBox(cloud.positions).max)).toBeLessThan(0.01);
  const leaves = leavesOf(await readQs(bytes));
  let sameColors = 0;
  for (let point = 0; point < 3500; point += 7) {
    const { center, radius, color } = nearest(leaves, vectorAt(cloud.positions, point));
    expect(distance(center, vectorAt(cloud.positions, point))).toBeLessThan(0.5 * radius);
    sameColors += +(distance(color, vectorAt(cloud.colors, point)) < 7);
  }
  // Where two points nearly coincide, the nearest leaf may be the other one's.
  expect(sameColors / 500).toBeGreaterThan(0.9);
});

test('nodes that reach from a roof to the ground end high in the tree, so that a view finds them in few pages', async () => {
  const random = seededRandom(1);
  const positions = Array.from({ length: 8192 }, () => [100 * random(), 100 * random()]).flatMap(([x, y]) => [
    x,
    y,
    Math.hypot(x - 50, y - 50) < 30 ? 40 : 0,
  ]);
  async function deepestTallNode(options) {
    const files = [[{ positions: Float64Array.from(positions) }]];
    const tree = await readQs(await built(files, { blockPoints: 4096, ...options }));
    const under = (node) =>
      radiusOf(tree, node) < 20 ? -1 : 1 + Math.max(-1, ...childrenOf(tree, node).map(under));
    return under(0);
  }
  // A median in height falls within the ground or the roof, and so leaves a tall node under each.
  const [compact, median] = [await deepestTallNode({}), await deepestTallNode({ split: 'median' })];
  expect(median - compact).toBeGreaterThanOrEqual(2);
});

test('the splats are as large as those that are built in memory', async () => {
  const meanRadius = async (bytes) =>
    leavesOf(await readQs(bytes)).reduce((sum, { radius }) => sum + radius, 0) / 3500;
  expect((await meanRadius(await built([[cloud]]))) / (await meanRadius(qsOf(cloud)))).toBeCloseTo(1, 1);
});

test('the file is the same for any number of threads, and however the points are batched', async () => {
  const once = await built([[cloud]], { threads: 1 });
  expect(
    Buffer.compare(once, await built([[part(0, 77)], [part(77, 900), part(900, 3500)]], { threads: 3 })),
  ).toBe(0);
});

test("a file's sections are put in order, and beside 16-bit colours, those that looked like bytes are black", async () => {
  const spool = new Spool(memoryScratch());
  const point = (x, more?) => ({
    positions: Float64Array.of(x, 0, 0),
    colors: Uint8Array.of(x, 9, 9),
    ...more,
  });
  await spool.add(0, point(3, { hasWideColors: true }), 1);
  await spool.add(1, point(5));
  await spool.add(0, point(1), 0);
  await spool.add(0, point(4), 1);
  await spool.add(0, point(2, { hasWideColors: true }), 0);
  const firsts = (values) => [...values.filter((_, at) => at % 3 === 0)];
  const { positions, colors } = await spool.sample(5);
  expect([firsts(positions), firsts(colors)]).toEqual([
    [1, 2, 3, 4, 5],
    [0, 2, 3, 0, 5],
  ]);
});

test('normals are kept, a file with no colour is plain, and points without a position are left out', async () => {
  const normals = (count) => new Float32Array(3 * count).map((_, at) => [0.6, 0, 0.8][at % 3]);
  const plain = { positions: part(2000, 3500).positions.fill(NaN, 0, 3), normals: normals(1500) };
  const bytes = await built([[{ ...part(0, 2000), normals: normals(2000) }], [plain]]);
  const tree = await readQs(bytes);
  const leaves = leavesOf(tree);
  expect([(await summarizeQs({ name: 'a.qs', bytes })).points, tree.oriented]).toEqual([3499, true]);
  expect(leaves.filter(({ normal }) => distance(normal, [0.6, 0, 0.8]) > 0.05)).toEqual([]);
  expect(leaves.filter(({ color }) => distance(color, [214, 196, 168]) < 7).length).toBeGreaterThanOrEqual(
    1499,
  );
});

test('a cloud with no colour has its intensities baked in', async () => {
  const intensities = Float32Array.from(
    { length: 3500 },
    (_, point) => cloud.positions[3 * point] - CORNER[0],
  );
  const leaves = leavesOf(await readQs(await built([[{ positions: cloud.positions, intensities }]])));
  const [west, east] = [0, 1000].map((x) => nearest(leaves, add(CORNER, [x, 500, 0])).color[0]);
  expect([west < 75, east > 220]).toEqual([true, true]);
});

test.each([0, 0.6, 1])(
  'blocks are about equal when a share of %d of the points coincide (seed 1)',
  (share) => {
    const random = seededRandom(1);
    const points = Array.from({ length: 64_000 }, () =>
      (random() < share ? [0.25, 0, 0] : [random(), Math.round(5 * random()), 0]).map(Math.fround),
    );
    const planes = new TopPlanes(Float32Array.from(points.slice(0, 8000).flat()), 4, 'axis');
    const counts = Array(16).fill(0);
    for (const point of points) counts[planes.blockOf(...point)]++;
    expect([Math.min(...counts) > 2000, Math.max(...counts) < 6500]).toEqual([true, true]);
  },
);
