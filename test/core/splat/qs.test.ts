import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  coneCosine,
  decodeNormal,
  encodeNormal,
  encodeNormalAndCone,
  qsTables,
} from '../../../src/core/formats/qs/qs-codes.js';
import { QsGrouping } from '../../../src/core/formats/qs/qs-grouping.js';
import { readQsIndex } from '../../../src/core/formats/qs/qs-index.js';
import { FragmentTop } from '../../../src/core/formats/qs/qs-merge.js';
import { readQsNotes } from '../../../src/core/formats/qs/qs-notes.js';
import { summarizeQs } from '../../../src/core/formats/qs/qs-summary.js';
import { writeQs } from '../../../src/core/formats/qs/qs-writer.js';
import { childrenOf, PLAIN_COLOR } from '../../../src/core/geometry/sphere-tree.js';
import { add, distance, dot, normalize, vectorAt } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { classColor, HEIGHT_RAMP } from '../../../src/core/splat/color/palettes.js';
import { exportQs, leafRuleOf } from '../../../src/core/splat/export-qs.js';
import { buildHierarchy } from '../../../src/core/splat/hierarchy.js';
import { finish } from '../../../src/core/work.js';
import { fuzz } from '../../support/fuzz.js';
import { qsOf, rangesOf, readQs as read } from '../../support/qs-files.js';
import { axisOf, centerOf, leavesUnder, radiusOf } from '../../support/splat-checks.js';
import {
  cube,
  joined,
  knot,
  meshOf,
  moved,
  onSphere,
  RULES,
  sheet,
  withoutFaces,
} from '../../support/splat-samples.js';

const build = (mesh, rule?) => finish(buildHierarchy(mesh, rule));
const notesOf = async (bytes) => readQsNotes(await readQsIndex('a.qs', rangesOf(bytes)));
const fromHex = (text) => new Uint8Array(Buffer.from(text.replace(/\s/g, ''), 'hex'));
const placeOf = (tree, node) => add(centerOf(tree, node), tree.origin);

const leafSpheres = (tree) =>
  leavesUnder(tree, 0).map((leaf) => ({ center: placeOf(tree, leaf), radius: radiusOf(tree, leaf) }));
const largest = (tree) => Math.max(...leavesUnder(tree, 0).map((leaf) => radiusOf(tree, leaf)));
/** The spheres that lie inside none of `holders`. */
const unheld = (spheres, holders) =>
  spheres.filter(
    (inner) =>
      !holders.some(
        ({ center, radius }) =>
          Math.abs(center[0] - inner.center[0]) < radius &&
          distance(center, inner.center) + inner.radius <= radius + 1e-6,
      ),
  );

function patched(bytes, at, ...values) {
  const copy = bytes.slice();
  copy.set(values, at);
  return copy;
}

// Two coloured leaves under a root at (1, 2, 3) of radius 13. Sphere code 0 is 1 cell at (0, 2, 5), and
// 7620 is the parent itself. Normal code 16383 is +z. The colours are red and blue.
const HEADER = '5153706c61743131 LENGTH 00000002 00000001 3f800000 40000000 40400000 41500000 00000002';
const LEAVES = '0000 fffc f800  ee20 ffff 001f';
const byHand = fromHex(`${HEADER.replace('LENGTH', '00000034')} ${LEAVES}`);

test.each([
  ['without', byHand],
  ['with', fromHex(`${HEADER.replace('LENGTH', '00000038')} 00000000 ${LEAVES}`)],
])("a file made by hand reads rightly, %s an offset in the root's group", async (_, bytes) => {
  const tree = await read(bytes);
  expect(childrenOf(tree, 0).map((node) => [...placeOf(tree, node), radiusOf(tree, node)])).toEqual([
    [-11, -6, 1, 1],
    [1, 2, 3, 13],
  ]);
  expect([...tree.colors.subarray(3, 9)]).toEqual([255, 0, 0, 0, 0, 255]);
  expect([...tree.cones.subarray(4, 12)]).toEqual([0, 0, 1, Math.fround(Math.sqrt(255 / 256)), 0, 0, 1, -1]);
});

test('there are 7,621 sphere codes', () => expect(qsTables().spheres.length / 4).toBe(7621));

test('a normal survives to within 3 degrees (seed 1)', () => {
  const random = seededRandom(1);
  const normals = Array.from({ length: 5000 }, () =>
    normalize([random() - 0.5, random() - 0.5, random() - 0.5]),
  );
  const cosines = normals.map((normal) => dot(normal, decodeNormal(encodeNormal(...normal))));
  expect(Math.min(...cosines)).toBeGreaterThan(Math.cos(Math.PI / 60));
});

test('a cone still holds its normals after its axis is rounded (seed 1)', () => {
  const random = seededRandom(1);
  const angleOf = (cosine) => Math.acos(Math.min(1, cosine));
  const slacks = Array.from({ length: 2000 }, () => {
    const [axis, halfAngle] = [onSphere(random), 0.6 * random()];
    const cones = Float32Array.of(...axis, Math.cos(halfAngle));
    const word = encodeNormalAndCone({ cones, oriented: true }, 0);
    return angleOf(coneCosine(word & 3)) - angleOf(dot(decodeNormal(word >> 2), axis)) - halfAngle;
  });
  expect(Math.min(...slacks)).toBeGreaterThan(0);
});

test.each([
  [-2, 0],
  [2, 3],
])('high in a tree, a group is formed by splitting its largest member, and not one at x = %i', (x, rank) => {
  // The first plane parts a wide sheet from a narrow one of as many points.
  const tree = build(joined(sheet(12), moved(sheet(12), [x, 0, 0], 0.05)));
  const grouping = new QsGrouping(tree, true);
  finish(grouping.plan());
  const members = new Uint32Array(4);
  expect(grouping.groupUnder(0, members, 0)).toBe(4);
  expect(leavesUnder(tree, members[rank]).length).toBe(144);
});

test("the levels above a large file's blocks hold the blocks' spheres (seed 1)", () => {
  const random = seededRandom(1);
  const spheres = Array.from({ length: 64 }, () => ({ center: onSphere(random), radius: 0.2 * random() }));
  const top = new FragmentTop(spheres, [5e5, 0, 0], false);
  const slacks = spheres.map(
    ({ center, radius }, block) =>
      top.rootOf(block).radius - distance(top.rootOf(block).center, center) - radius,
  );
  expect(Math.min(...slacks)).toBeGreaterThanOrEqual(0);
});

describe.each(RULES)('written from the $partition partition at the $split', (rule) => {
  test.each(
    Object.entries({
      'the knot': knot(14),
      'a sheet in survey coordinates': moved(sheet(20), [596648.03, 243620.01, 73]),
      'two parts far apart': joined(sheet(15), moved(sheet(6), [40, 0, 0])),
      'a cube': cube(),
      'one triangle': meshOf(
        [
          [0, 0, 0],
          [1, 0, 0],
          [0, 1, 0],
        ],
        [[0, 1, 2]],
      ),
      'two points': meshOf([
        [0, 0, 0],
        [1, 0, 0],
      ]),
      'duplicate points': meshOf(Array(9).fill([1, 2, 3])),
    }),
  )('%s has the same leaves, held by every sphere and cone above them', async (_, mesh) => {
    const built = build(mesh, rule);
    const decoded = await read(finish(writeQs(built, { mustHold: true, minRadius: Infinity }, built.traits)));
    const originals = leavesUnder(built, 0);
    const originalOf = new Map(leavesUnder(decoded, 0).map((leaf, rank) => [leaf, originals[rank]]));
    expect([originalOf.size, decoded.leafCount]).toEqual([originals.length, originals.length]);
    const rounding = 1e-6 * radiusOf(decoded, 0);
    const faults = [];
    for (let node = 0; node < decoded.nodeCount; node++) {
      for (const leaf of leavesUnder(decoded, node).map((leaf) => originalOf.get(leaf))) {
        const reach = distance(placeOf(decoded, node), placeOf(built, leaf)) + radiusOf(built, leaf);
        if (!(reach <= radiusOf(decoded, node) + rounding)) faults.push(`sphere ${node}`);
        if (!(dot(axisOf(decoded, node), axisOf(built, leaf)) >= decoded.cones[4 * node + 3] - 1e-6))
          faults.push(`cone ${node}`);
      }
    }
    expect(faults).toEqual([]);
    for (const [leaf, original] of mesh.colors ? originalOf : []) {
      // Half a step of five bits is 4.1.
      for (const [channel, byte] of vectorAt(decoded.colors, leaf).entries())
        expect(Math.abs(byte - built.colors[3 * original + channel])).toBeLessThanOrEqual(4);
    }
  });

  test.each([6, 30, 100])(
    'parts that lie %i apart keep their small splats and their colours',
    async (gap) => {
      const mesh = joined(sheet(80), moved(sheet(9), [gap, 0, 0], 0.1));
      const colors = Uint8Array.from(mesh.positions, (_, at) => (at < 3 * 80 * 80 ? 0 : 255));
      const built = build({ ...mesh, colors }, rule);
      const decoded = await read(finish(exportQs(built)));
      expect(largest(decoded) / largest(built)).toBeLessThanOrEqual(3);
      const white = leavesUnder(decoded, 0).filter((leaf) => decoded.colors[3 * leaf] === 255);
      expect(new Set(white.map((leaf) => Math.round(placeOf(decoded, leaf)[0])))).toEqual(new Set([gap]));
      expect(white.length).toBeGreaterThanOrEqual(81);
    },
  );

  test.each([32, 35, 36, 40, 45, 50, 58])('a sheet of %i² points takes at most 7 bytes for each', (side) => {
    expect(qsOf(sheet(side), rule).length / side ** 2).toBeLessThanOrEqual(7);
  });
});

test('one point cannot be written', () => {
  expect(() => qsOf(meshOf([[0, 0, 0]]))).toThrow(/at least two points/);
});

/** For each leaf of one tree, how far it is from the likest leaf of another, in units of that one's radius. */
const misfits = (tree, other) => {
  const others = leafSpheres(other);
  return leafSpheres(tree).map(({ center: [x, y, z], radius }) => {
    let least = Infinity;
    for (const { center, radius: size } of others) {
      const apart = Math.sqrt((x - center[0]) ** 2 + (y - center[1]) ** 2 + (z - center[2]) ** 2);
      least = Math.min(least, (apart + Math.abs(radius - size)) / size);
    }
    return least;
  });
};

test.each([3, 100, 1e4, 1e6])(
  'a stray point %i away swells no splat, and is itself kept small and in place',
  async (away) => {
    const cloud = joined(
      withoutFaces(sheet(45)),
      meshOf([
        [away, 0.3 * away, 1],
        [0, 0, 0.9],
      ]),
    );
    const built = build(cloud, { sampling: 'auto' });
    const bytes = finish(exportQs(built));
    const decoded = await read(bytes);
    expect(Math.max(...misfits(decoded, built))).toBeLessThan(1.5);
    expect((await summarizeQs({ name: 'a.qs', bytes })).points).toBe(45 * 45 + 2);
    expect(decoded.leafCount).toBeLessThan(away > 1e4 ? 8 * 45 * 45 : 1.5 * 45 * 45);
  },
);

test.each(RULES)(
  'leaves that the planes part from their neighbours are moved back, not copied: %o',
  async (rule) => {
    // Planes through two sheets leave cells with a few points of one among many of the other.
    const mesh = joined(
      sheet(50),
      moved(
        sheet(23, () => 0),
        [0.1, 0.2, 0.9],
        0.45,
      ),
    );
    const built = build(mesh, rule);
    const decoded = await read(finish(exportQs(built)));
    const unmoved = await read(finish(writeQs(built, leafRuleOf(built, false), built.traits)));
    expect(decoded.leafCount - built.leafCount).toBeLessThanOrEqual(
      (unmoved.leafCount - built.leafCount) / 5,
    );
    expect(largest(decoded) / largest(built)).toBeLessThan(1.8);
    expect(
      unheld(
        leafSpheres(built).filter((_, rank) => rank % 5 === 0),
        leafSpheres(decoded),
      ),
    ).toEqual([]);
  },
);

test('the colours that are shown are baked in, and the rest of the look is noted', async () => {
  const cloud = {
    ...withoutFaces(sheet(20, (x) => x)),
    up: 'z',
    classes: new Uint8Array(400).fill(2).fill(6, 200),
  };
  const built = build(cloud);
  const leafColors = async (look) => {
    const tree = await read(finish(exportQs(built, look)));
    return leavesUnder(tree, 0)
      .sort((a, b) => centerOf(tree, a)[2] - centerOf(tree, b)[2])
      .map((leaf) => vectorAt(tree.colors, leaf));
  };
  const byHeight = await leafColors({});
  expect(
    [distance(byHeight[0], HEIGHT_RAMP[0]), distance(byHeight.at(-1), HEIGHT_RAMP.at(-1))].filter(
      (gap) => gap > 7,
    ),
  ).toEqual([]);
  const byClass = await leafColors({ colorBy: 'class' });
  expect(
    [2, 6].map((code) => byClass.filter((color) => distance(color, classColor(code)) < 7).length),
  ).toEqual([200, 200]);
  expect(await notesOf(finish(exportQs(built)))).toMatchObject({
    up: 'z',
    shading: 'eye-dome',
    oriented: false,
    isCloud: true,
  });
  const look = { up: 'y', shading: 'unlit', splatScale: 2 };
  expect(await notesOf(finish(exportQs(built, look)))).toMatchObject(look);
});

test.each(['0.1.0', '0.2.0'])('a file of version %s opens whole', async (version) => {
  const tree = await read(readFileSync(new URL(`../../fixtures/splats/knot-${version}.qs`, import.meta.url)));
  const built = build(knot(8));
  expect([tree.leafCount, tree.colors.length > 0]).toEqual([576, true]);
  expect(unheld(leafSpheres(built), leafSpheres(tree))).toEqual([]);
});

const written = qsOf(sheet(30));
/** Without our notes, as QSplat would write it. */
const sample = written.slice(new DataView(written.buffer).getInt32(8));

test('joined files are one file, with comments, and with colour in only some', async () => {
  const comment = fromHex('5153706c61743131 00000018 00000000 00000002 68690000');
  const bytes = Uint8Array.from([...comment, ...sample, ...byHand, ...written]);
  expect(await summarizeQs({ name: 'a.qs', bytes })).toMatchObject({ points: 1802, fragments: 3 });
  const tree = await read(bytes);
  const [plain, colored, plainAgain] = tree.roots.map((root) => leavesUnder(tree, root)[0]);
  expect([plain, colored, plainAgain].map((leaf) => vectorAt(tree.colors, leaf))).toEqual([
    PLAIN_COLOR,
    [255, 0, 0],
    PLAIN_COLOR,
  ]);
  expect(distance(placeOf(tree, colored), [-11, -6, 1])).toBeLessThan(1e-5);
  // Notes on one part say nothing of the whole.
  expect(await notesOf(bytes)).toBeUndefined();
  const { bounds, leaves } = await notesOf(Uint8Array.from([...written, ...qsOf(moved(cube(), [9, 0, 0]))]));
  expect([leaves, bounds.max[0], Math.round(bounds.min[0])]).toEqual([908, 10, -1]);
});

describe('a bad file is refused', () => {
  test('wherever it is cut short', async () => {
    const small = qsOf(sheet(5));
    for (let length = 1; length < small.length; length++)
      await expect(read(small.subarray(0, length))).rejects.toThrow(/a.qs (is cut short|holds no points)/);
  });

  const text = (words) => new TextEncoder().encode(words);
  test.each([
    ['format', /holds no points/, new Uint8Array(0)],
    ['format', /HTML page/, text('<!doctype html><title>404</title>')],
    ['format', /not a .qs file/, text('ply\nformat ascii 1.0')],
    ['unsupported', /version 09/, patched(sample, 6, ...text('09'))],
    ['format', /cannot be 3 bytes/, patched(sample, 8, 0, 0, 0, 3)],
    ['format', /cut short/, patched(sample, 8, 0x7f, 0, 0, 0)],
    ['format', /cannot hold 2130707332 points/, patched(sample, 12, 0x7f)],
    ['format', /promises 901 points, not 900/, patched(sample, 14, 901 >> 8, 901 & 255)],
    ['format', /root is not a sphere/, patched(sample, 32, 0x7f, 0xc0)],
    ['format', /cannot have 9 children/, patched(sample, 39, 9)],
    ['format', /not where its offset says/, patched(sample, 43, 0)],
    ['format', /8191 is not a sphere code/, patched(byHand, 40, 0xff, 0xf8)],
    ['format', /0 is not a normal code/, patched(byHand, 42, 0, 0)],
    ['format', /children that its parent denies/, patched(byHand, 41, 1)],
    ['format', /outgrows its fragment/, patched(sample, 40, 0, 1)],
    ['format', /not another fragment/, Uint8Array.from([...sample, ...text('left-over bytes')])],
  ])('as %s: %s', async (code, message, bytes) => {
    await expect(read(bytes)).rejects.toThrow(
      expect.objectContaining({ code, message: expect.stringMatching(message) }),
    );
  });
});

test('a cut, flipped or spliced file gives a sound tree or a message', async () => {
  await fuzz(qsOf(sheet(8)), read, (tree) => {
    for (let node = 0; node < tree.nodeCount; node++) {
      const children = childrenOf(tree, node);
      if (children.some((child) => child <= node || child >= tree.nodeCount))
        throw new Error('A stray child');
      if (!Number.isFinite(radiusOf(tree, node))) throw new Error('A sphere without a size');
    }
  });
});
