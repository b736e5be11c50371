import { describe, expect, it } from 'vitest';
import { orbit, zoom } from '../../../src/core/geometry/camera/orbit.js';
import { seededRandom } from '../../../src/core/random.js';
import { buildVertexHierarchy } from '../../../src/core/refine/build-hierarchy.js';
import { compareFaces } from '../../../src/core/refine/check/compare-faces.js';
import { cutOf } from '../../../src/core/refine/check/cut.js';
import { Lineage } from '../../../src/core/refine/check/lineage.js';
import { CRITERIA, ViewCriteria } from '../../../src/core/refine/criteria.js';
import { ActiveFront } from '../../../src/core/refine/front.js';
import { simplify } from '../../../src/core/refine/simplify.js';
import { finish } from '../../../src/core/work.js';
import {
  CLOSED,
  hierarchyOf,
  randomView,
  recklessSequence,
  SAMPLES,
  triples,
  unmatchedEdges,
} from '../../support/refine-samples.js';

const SIZE = { width: 400, height: 300 };

/** Small turns and zooms, with now and then a jump to another camera and other settings. */
function* randomPath(hierarchy, seed, frames) {
  const random = seededRandom(seed);
  let goal;
  for (let frame = 0; frame < frames; frame++) {
    if (frame % 4 === 0) {
      const criteria = CRITERIA.filter(() => random() < 0.85);
      goal = { view: randomView(hierarchy.box, random, SIZE), pixelError: 8 * random() ** 2, criteria };
    }
    const turned = orbit(goal.view, 0.3 * random(), 0.2 * random() - 0.1);
    goal = { ...goal, view: zoom(turned, SIZE, 0.7 + 0.6 * random(), 200, 150) };
    yield new ViewCriteria(hierarchy, goal);
  }
}

/** The mesh's own live faces, as "face: corners". */
const liveFaces = ({ faces, corners, hierarchy }) =>
  [...faces.items.subarray(0, faces.size)]
    .filter((face) => face < hierarchy.faceCount)
    .sort((a, b) => a - b)
    .map((face) => `${face}: ${corners[3 * face]},${corners[3 * face + 1]},${corners[3 * face + 2]}`);

/** The shipped checker compares the faces. Its vertices are the nodes here, so no tolerance is involved. */
function checkCut(front, mesh, lineage) {
  const { parents, leafCount, children, positions } = front.hierarchy;
  expect(parents.some((parent, node) => front.isSplit[node] && parent >= 0 && !front.isSplit[parent])).toBe(
    false,
  );
  const cut = cutOf(parents, front.isSplit);
  const triangles = front.triangles();
  const { strays, missing, faceOf } = compareFaces(lineage, cut, Int32Array.from(parents.keys()), {
    positions,
    triangles,
  });
  expect([...strays, ...missing]).toEqual([]);
  expect(front.triangleCount).toBe(faceOf.filter((face) => face < front.hierarchy.faceCount).length);
  const leaves = [...mesh.triangles, ...children.filter((node) => node < leafCount)];
  expect(front.activeCount).toBe(new Set(leaves.map((leaf) => cut.active[leaf])).size);
}

const cases = Object.keys(SAMPLES).flatMap((name) => ['quadric', 'reckless'].map((kind) => [name, kind]));

describe.each(cases)('the front of the %s, with %s contractions', (name, kind) => {
  const mesh = SAMPLES[name]();
  const sequence = kind === 'quadric' ? finish(simplify(mesh)) : recklessSequence(mesh, seededRandom(5));
  const hierarchy = finish(buildVertexHierarchy(mesh, sequence));
  const lineage = new Lineage(hierarchy);

  it('is a valid cut, the same as from the roots, and closed if the mesh is, along a random path (seed 1)', () => {
    const front = new ActiveFront(hierarchy);
    const sizes = new Set();
    for (const criteria of randomPath(hierarchy, 1, 16)) {
      front.adapt(criteria);
      checkCut(front, mesh, lineage);
      const fresh = new ActiveFront(hierarchy);
      fresh.adapt(criteria);
      expect(front.isSplit.join('')).toBe(fresh.isSplit.join(''));
      expect(
        front.isSplit.some(
          (isSplit, node) => !isSplit && node >= hierarchy.leafCount && criteria.shouldSplit(node),
        ),
      ).toBe(false);
      if (CLOSED.includes(name) || name === 'patches') expect(unmatchedEdges(front.triangles())).toBe(0);
      sizes.add(front.triangleCount);
    }
    expect(sizes.size).toBeGreaterThan(3);
  });

  it('is a valid cut wherever it is interrupted, and the original with no criteria (seed 2)', () => {
    const front = new ActiveFront(hierarchy);
    for (const criteria of randomPath(hierarchy, 2, 6)) {
      front.aim(criteria);
      const before = front.splits + front.collapses;
      if (!front.advance(57)) expect(front.splits + front.collapses).toBe(before + 57);
      checkCut(front, mesh, lineage);
    }
    front.adapt(
      new ViewCriteria(hierarchy, { view: randomView(hierarchy.box, seededRandom(3), SIZE), criteria: [] }),
    );
    expect(liveFaces(front)).toEqual(triples(mesh.triangles).map((face, index) => `${index}: ${face}`));
  });
});

describe('updates', () => {
  const hierarchy = hierarchyOf(SAMPLES.ball());

  it('make no move twice, and none for the same view', () => {
    const front = new ActiveFront(hierarchy);
    for (const criteria of randomPath(hierarchy, 4, 12)) {
      const [before, moves] = [front.isSplit.slice(), front.splits + front.collapses];
      front.adapt(criteria);
      front.adapt(criteria);
      expect(front.splits + front.collapses - moves).toBe(
        before.filter((was, node) => was !== front.isSplit[node]).length,
      );
    }
  });
});
