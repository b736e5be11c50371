import { describe, expect, it } from 'vitest';
import { pixelRay, projectPoint } from '../../../src/core/geometry/camera.js';
import { frameBox } from '../../../src/core/geometry/camera/framing.js';
import { sphere } from '../../../src/core/geometry/shapes/primitives.js';
import { normalize, vectorAt } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { ViewCriteria } from '../../../src/core/refine/criteria.js';
import { measurePaths } from '../../../src/core/refine/explain/camera-paths.js';
import { ActiveFront } from '../../../src/core/refine/front.js';
import { pickNode } from '../../../src/core/refine/explain/picking.js';
import { describeVertex } from '../../../src/core/refine/explain/reasons.js';
import { TreeLayout } from '../../../src/core/refine/explain/tree-diagram.js';
import { finish } from '../../../src/core/work.js';
import {
  hierarchyOf,
  joined,
  randomView,
  recklessSequence,
  reversed,
  SAMPLES,
  sheet,
} from '../../support/refine-samples.js';
import { coverage, outlineError, pinholeFinder } from '../../support/silhouette.js';

const SIZE = { width: 120, height: 100 };
const ball = sphere(20);
const ballHierarchy = hierarchyOf(ball);
const fromFront = (distance, size = { width: 600, height: 600 }) => ({
  eye: [0, 0, distance],
  target: [0, 0, 0],
  up: [0, 1, 0],
  fov: 30,
  ...size,
});

function frontFor(hierarchy, goal) {
  const front = new ActiveFront(hierarchy);
  front.adapt(new ViewCriteria(hierarchy, goal));
  return front;
}

const verticesWhere = (front, test) =>
  [...new Set(front.triangles())].filter((node) => test(...vectorAt(front.hierarchy.positions, node))).length;

describe('the silhouette', () => {
  it('is judged by an oracle that sees a shift and a pinhole', () => {
    const view = fromFront(3, SIZE);
    const full = coverage(ball.positions, ball.triangles, view);
    const shifted = full.map((_, at) => full[at - 3] ?? 0);
    expect(outlineError(full, shifted, view)).toBe(3);
    // The ball's outline is 31.5 pixels from its middle.
    expect(pinholeFinder(ball, view)(full.with(50 * 120 + 60, 0))).toBeCloseTo(31, 0);
  });

  it.each(Object.keys(SAMPLES))(
    'of the %s is within the tolerance and a pixel, with quadric or reckless contractions (seed 1)',
    (name) => {
      const [mesh, random] = [SAMPLES[name](), seededRandom(1)];
      const quadric = hierarchyOf(mesh);
      const reckless = hierarchyOf(mesh, recklessSequence(mesh, seededRandom(1)));
      for (let round = 0; round < 12; round++) {
        const view = randomView(quadric.box, random, SIZE);
        const pixelError = [0, 1, 2, 6][round % 4];
        // These meshes have parts thinner than a pixel, which one sample a pixel would show as stray dots.
        const fine = { ...view, width: 4 * view.width, height: 4 * view.height };
        const full = coverage(quadric.positions, mesh.triangles, fine);
        for (const [kind, hierarchy] of Object.entries({ quadric, reckless })) {
          const refined = coverage(
            hierarchy.positions,
            frontFor(hierarchy, { view, pixelError }).triangles(),
            fine,
          );
          expect(outlineError(full, refined, fine) / 4, `${kind}, round ${round}`).toBeLessThanOrEqual(
            pixelError + 1,
          );
        }
      }
    },
  );

  it('has no pinholes along seams', () => {
    const strip = (part) =>
      sheet(8, 32, (u, v) => [(part + u) / 2 - 1, 2 * v - 1, 0.2 * Math.sin(9 * v + part + u)]);
    const mesh = joined(...[0, 1, 2, 3].map(strip));
    const hierarchy = hierarchyOf(mesh);
    for (const azimuth of [-35, -10, 20, 40, 160]) {
      const view = { ...frameBox(hierarchy.box, SIZE, { azimuth }), ...SIZE };
      const front = frontFor(hierarchy, { view, pixelError: 4 });
      expect(front.triangleCount).toBeLessThan(hierarchy.faceCount / 3);
      const fine = { ...view, width: 4 * view.width, height: 4 * view.height };
      const depthOf = pinholeFinder({ ...mesh, positions: Float64Array.from(hierarchy.positions) }, fine);
      const sewn = front.triangles();
      const unsewn = sewn.filter((_, at) => front.faces.items[Math.floor(at / 3)] < hierarchy.faceCount);
      expect(depthOf(coverage(hierarchy.positions, sewn, fine)) / 4).toBeLessThanOrEqual(5);
      expect(depthOf(coverage(hierarchy.positions, unsewn, fine)) / 4).toBeGreaterThan(5);
    }
  });

  it('never vanishes, however far away, and nor does a small separate piece', () => {
    const piece = sphere(2);
    const hierarchy = hierarchyOf(
      joined(ball, { ...piece, positions: piece.positions.map((value) => 0.6 + value / 50) }),
    );
    const front = frontFor(hierarchy, { view: fromFront(1e6) });
    expect(front.triangleCount).toBeLessThan(50);
    const isOnPiece = (...point) => Math.min(...point) > 0.5;
    expect(verticesWhere(front, isOnPiece)).toBeGreaterThanOrEqual(4);
    expect(verticesWhere(front, (...point) => !isOnPiece(...point))).toBeGreaterThanOrEqual(12);
  });
});

describe('each criterion alone', () => {
  const full = frontFor(ballHierarchy, { view: fromFront(3), criteria: [] });

  it('frustum leaves what is in view original, and the rest coarse', () => {
    const view = { ...fromFront(3), fov: 3 };
    const front = frontFor(ballHierarchy, { view, criteria: ['frustum'] });
    const inView = (...point) =>
      projectPoint(view, point)
        .slice(0, 2)
        .every((pixel) => pixel > 0 && pixel < 600);
    expect(verticesWhere(front, inView)).toBe(verticesWhere(full, inView));
    expect(front.triangleCount).toBeLessThan(full.triangleCount / 2);
  });

  it.each([
    ['outwards', ballHierarchy],
    ['inwards', hierarchyOf(reversed(ball))],
  ])(
    'orientation leaves the near side original and the far side coarse, with faces wound %s',
    (_, hierarchy) => {
      const front = frontFor(hierarchy, { view: fromFront(3), criteria: ['orientation'] });
      const [isNear, isFar] = [(x, y, z) => z > 0.25 / 3, (x, y, z) => z < -0.25];
      expect(verticesWhere(front, isNear)).toBe(verticesWhere(full, isNear));
      expect(verticesWhere(front, isFar)).toBeLessThan(verticesWhere(full, isFar) / 3);
    },
  );

  it('orientation leaves the back of a sheet alone, since that is then what one sees', () => {
    const hills = hierarchyOf(SAMPLES.hills());
    expect(frontFor(hills, { view: fromFront(-6), criteria: ['orientation'] }).triangleCount).toBe(
      hills.faceCount,
    );
  });

  it("error halves a ball's triangles when the tolerance doubles, as a chord's sag says it should", () => {
    const [fine, coarse] = [0.5, 2].map((pixelError) =>
      frontFor(ballHierarchy, { view: fromFront(3), pixelError, criteria: ['error'] }),
    );
    expect(Math.log2(fine.triangleCount / coarse.triangleCount)).toBeCloseTo(2, 0);
  });

  it('no tolerance splits even what is exact', () => {
    const flat = hierarchyOf(sheet(10, 10, (u, v) => [u, v, 0]));
    expect(frontFor(flat, { view: fromFront(3), pixelError: 0 }).triangleCount).toBe(200);
  });
});

describe('explaining a front', () => {
  const view = fromFront(1.5);
  const criteria = new ViewCriteria(ballHierarchy, { view });
  const front = frontFor(ballHierarchy, { view });

  it('picks the vertex under the pointer on the near side, and none beside the model', () => {
    for (const node of new Set(front.triangles())) {
      const point = vectorAt(ballHierarchy.positions, node);
      const [x, y] = projectPoint(view, point);
      if (normalize(point)[2] > 0.8) expect(pickNode(front, pixelRay(view, x + 0.5, y), 1e-3)).toBe(node);
    }
    expect(pickNode(front, pixelRay(view, 3000, 300), 1e-3)).toBe(-1);
  });

  it('gives reasons that agree with where a vertex is', () => {
    const all = [...new Set(front.triangles())].map((node) => describeVertex(front, criteria, node));
    expect(new Set(all.map((facts) => facts.notSplit))).toEqual(
      new Set(['error', 'orientation', 'frustum', 'leaf']),
    );
    expect(new Set(all.map((facts) => facts.notCollapsed))).toEqual(new Set(['visible', 'dependency']));
    for (const { notSplit, notCollapsed, position, pixelError, parentPixelError, dependents } of all) {
      const [x, y] = projectPoint(view, position);
      if (notSplit === 'frustum') expect(Math.max(Math.abs(x - 300), Math.abs(y - 300))).toBeGreaterThan(300);
      if (notSplit === 'orientation') expect(position[2]).toBeLessThan(0.25 / 1.5);
      if (notSplit === 'error') expect(pixelError).toBeLessThan(1);
      if (notCollapsed === 'visible') expect(parentPixelError).toBeGreaterThanOrEqual(1);
      else expect(dependents).toBeGreaterThan(0);
    }
  });

  it('draws a tree of bounded size, whose front runs from left to right', () => {
    const { nodes, front: line, height } = new TreeLayout(ballHierarchy).draw(front, criteria);
    expect(nodes.length).toBeLessThan(1000);
    expect(line.map(({ x }) => x)).toEqual(line.map(({ x }) => x).sort((a, b) => a - b));
    expect([line[0].x, line.at(-1).x]).toEqual([expect.closeTo(0, 1), expect.closeTo(1, 1)]);
    expect(line.every(({ depth }) => depth > 0 && depth <= height)).toBe(true);
  });
});

it('measures camera paths whose counts follow from the fronts', () => {
  const goal = { view: fromFront(3) };
  const { spin, zoom, flip, rebuild } = finish(measurePaths(ballHierarchy, goal));
  // The paths end where they begin, and each split of a closed surface adds two faces.
  for (const { splits, collapses } of [spin, zoom, flip]) expect(splits).toBe(collapses);
  expect([rebuild.splits * 2, rebuild.collapses]).toEqual([rebuild.triangles, 0]);
  expect(flip.triangles).toBe(rebuild.triangles);
  expect(spin.triangles / frontFor(ballHierarchy, goal).triangleCount).toBeCloseTo(1, 1);
  expect(spin.splits).toBeLessThan(flip.splits / 10);
  expect(zoom.triangles).toBeGreaterThan(spin.triangles);
});
