import { describe, expect, it } from 'vitest';
import { frameBox } from '../../../src/core/geometry/camera/framing.js';
import { orbit } from '../../../src/core/geometry/camera/orbit.js';
import { sphere } from '../../../src/core/geometry/shapes/primitives.js';
import { distance, lerp, vectorAt } from '../../../src/core/geometry/vector.js';
import { seededRandom } from '../../../src/core/random.js';
import { ViewCriteria } from '../../../src/core/refine/criteria.js';
import { Batches } from '../../../src/core/refine/draw/batches.js';
import { blendCorners } from '../../../src/core/refine/draw/corner-values.js';
import { DrawnTriangle } from '../../../src/core/refine/draw/drawn-triangle.js';
import { previewTriangles } from '../../../src/core/refine/draw/preview.js';
import { TRIANGLE_BYTES, TriangleBuffer } from '../../../src/core/refine/draw/triangle-buffer.js';
import { ActiveFront } from '../../../src/core/refine/front.js';
import { Geomorph } from '../../../src/core/refine/geomorph.js';
import { refinePreset } from '../../../src/core/refine/explain/presets.js';
import { Refinement } from '../../../src/core/refine/refinement.js';
import { finish } from '../../../src/core/work.js';
import { COLORED_MODELS } from '../../support/colored-models.js';
import {
  drawnMesh,
  hierarchyOf,
  joined,
  lumpyBall,
  randomView,
  SAMPLES,
  unmatchedEdges,
} from '../../support/refine-samples.js';
import { weld } from '../../../src/core/geometry/mesh/weld.js';

const SIZE = { width: 400, height: 300 };

/** A refinement with the page's copy of its buffers, and a GPU that hears only of unsent slots. */
function figureOf(mesh, hierarchy = hierarchyOf(mesh)) {
  const refinement = new Refinement(hierarchy, new Batches(mesh));
  const [buffers, gpu] = [[], []];
  function draw(share) {
    const report = finish(refinement.report({}, share));
    for (const update of report.updates) (buffers[update.batch] ??= new TriangleBuffer()).apply(update);
    buffers.forEach((buffer, batch) => {
      const unsent = buffer.takeUnsent();
      if (!unsent || gpu[batch].length !== buffer.data.length) gpu[batch] = buffer.data.slice();
      for (const slot of unsent ?? [])
        gpu[batch].set(
          buffer.data.subarray(slot * TRIANGLE_BYTES, (slot + 1) * TRIANGLE_BYTES),
          slot * TRIANGLE_BYTES,
        );
    });
    return report;
  }
  const onGpu = () => gpu.map((data, batch) => ({ data, slotCount: buffers[batch].slotCount }));
  /** The triangles' bytes, whatever their slots. */
  const contents = () =>
    onGpu().flatMap(({ data, slotCount }, batch) =>
      Array.from(
        { length: slotCount },
        (_, slot) => batch + Buffer.from(data.buffer, slot * TRIANGLE_BYTES, TRIANGLE_BYTES).toString('hex'),
      ).sort(),
    );
  return {
    refinement,
    hierarchy,
    draw,
    onGpu,
    contents,
    aim: (goal) => finish(refinement.move(Infinity, goal)),
  };
}

const randomGoal = ({ box }, random) => ({
  view: randomView(box, random, SIZE),
  pixelError: 8 * random() ** 2,
});

describe('updates', () => {
  it.each(['can', 'textured ball'])(
    'leave the GPU, once geomorphs end, as a fresh figure of the %s fills it (seed 1)',
    (name) => {
      const mesh = COLORED_MODELS[name](8);
      const [figure, random] = [figureOf(mesh), seededRandom(1)];
      for (let round = 0; round < 8; round++) {
        let goal;
        for (let change = 0; change < 4; change++) {
          figure.aim((goal = randomGoal(figure.hierarchy, random)));
          figure.draw(0.6 * random());
        }
        while (figure.draw(0.3).isMorphing);
        const fresh = figureOf(mesh, figure.hierarchy);
        fresh.aim(goal);
        fresh.draw();
        expect(figure.contents().join('\n')).toBe(fresh.contents().join('\n'));
      }
    },
  );

  it('send no more than the faces that a move touches', () => {
    const { refinement, hierarchy, draw } = figureOf(lumpyBall(6));
    const view = { ...frameBox(hierarchy.box, SIZE), ...SIZE };
    finish(refinement.move(0, { view }));
    draw();
    for (const goal of [
      { view, criteria: [] },
      { view, pixelError: 1000 },
    ]) {
      for (let { hasArrived } = finish(refinement.move(0, goal)); !hasArrived;) {
        const before = refinement.front.isSplit.slice();
        ({ hasArrived } = finish(refinement.move(1)));
        const index =
          before.findIndex((was, node) => was !== refinement.front.isSplit[node]) - hierarchy.leafCount;
        expect(draw().updates[0].slots.length).toBeLessThanOrEqual(
          hierarchy.touched.starts[index + 1] - hierarchy.touched.starts[index],
        );
      }
    }
  });
});

describe('a geomorph', () => {
  /** Where each vertex of the original is drawn, and what each live corner shows. */
  function stateOf(geomorph) {
    const { faces, corners, hierarchy, isSplit } = geomorph.drawn;
    const [triangle, placeOf, appearances] = [new DrawnTriangle(), new Map(), new Map()];
    for (const face of faces.items.subarray(0, faces.size)) {
      blendCorners(geomorph, face, triangle);
      for (let side = 0; side < 3; side++)
        placeOf.set(corners[3 * face + side], vectorAt(triangle.positions, side));
      appearances.set(face, [...triangle.normals, ...triangle.colors, ...triangle.uvs]);
    }
    const places = Array.from({ length: hierarchy.leafCount }, (_, node) => {
      while (hierarchy.parents[node] >= 0 && !isSplit[hierarchy.parents[node]])
        node = hierarchy.parents[node];
      return placeOf.get(node);
    });
    return { places, appearances };
  }

  function largestChange(before, after) {
    let largest = Math.max(...after.places.map((place, vertex) => distance(place, before.places[vertex])));
    for (const [face, values] of after.appearances)
      before.appearances
        .get(face)
        ?.forEach((value, at) => (largest = Math.max(largest, Math.abs(value - values[at]))));
    return largest;
  }

  it.each(['textured ball', 'painted cube'])(
    'moves every vertex and value of the %s continuously, however it is reversed (seed 2)',
    (name) => {
      const hierarchy = hierarchyOf(COLORED_MODELS[name](5));
      const target = new ActiveFront(hierarchy);
      const [geomorph, random] = [new Geomorph(target), seededRandom(2)];
      const retarget = () => {
        const goal = randomGoal(hierarchy, random);
        target.adapt(
          new ViewCriteria(hierarchy, { ...goal, pixelError: random() < 0.3 ? 0 : 4 * goal.pixelError }),
        );
      };
      const changeAfter = (share) => {
        const before = stateOf(geomorph);
        finish(geomorph.advance(share));
        return largestChange(before, stateOf(geomorph));
      };
      retarget();
      finish(geomorph.advance(Infinity));
      let travelled = 0;
      for (let round = 0; round < 12; round++) {
        retarget();
        expect(changeAfter(0)).toBeLessThan(1e-6);
        // No value ranges over more than 4, and each level of the hierarchy adds at most that to its speed.
        expect(changeAfter(1e-4)).toBeLessThan(4 * hierarchy.height * 1e-4);
        travelled += changeAfter([0.4, 0.2, 0.9997][round % 3]);
        // After the longest wait, these cross the moment at which the geomorphs end.
        for (let frame = 0; frame < 3; frame++)
          expect(changeAfter(1e-4)).toBeLessThan(4 * hierarchy.height * 1e-4);
      }
      expect(travelled).toBeGreaterThan(1);
    },
  );

  it("takes a cube's corner in a straight line from where it was folded, and back", () => {
    const { mesh, sequence } = finish(refinePreset('cube'));
    const hierarchy = hierarchyOf(mesh, sequence);
    const target = new ActiveFront(hierarchy);
    const geomorph = new Geomorph(target);
    const [folded, own] = [vectorAt(mesh.positions, 0), vectorAt(mesh.positions, 1)];
    const placeAfter = (first, ...shares) => {
      target.adapt({ shouldSplit: (node) => node >= first });
      for (const share of shares) finish(geomorph.advance(share));
      return stateOf(geomorph).places[1];
    };
    expect(placeAfter(9, Infinity)).toEqual(folded);
    expect(placeAfter(8, 0.5, 0.75)).toEqual(lerp(folded, own, 0.75));
    expect(placeAfter(9, 0, 0.5)).toEqual(lerp(folded, own, 0.25));
    expect([placeAfter(9, 0.25), geomorph.drawn.triangleCount, geomorph.isMoving]).toEqual([
      folded,
      10,
      false,
    ]);
  });

  it.each(['ball', 'patches'])('opens no crack in what the GPU holds of the %s (seed 3)', (name) => {
    const [figure, random] = [figureOf(SAMPLES[name]()), seededRandom(3)];
    for (let frame = 0; frame < 24; frame++) {
      if (frame % 3 === 0) figure.aim(randomGoal(figure.hierarchy, random));
      figure.draw(0.5 * random());
      expect(unmatchedEdges(weld(drawnMesh(figure.onGpu())).triangles)).toBe(0);
    }
  });
});

describe('a triangle budget', () => {
  const BUDGET = 5000;
  const { mesh } = finish(refinePreset('globe'));
  const hierarchy = hierarchyOf(mesh);
  const start = { ...frameBox(hierarchy.box, { width: 800, height: 800 }), width: 800, height: 800 };
  const countAt = (front, goal) => (front.adapt(new ViewCriteria(hierarchy, goal)), front.triangleCount);
  const spin = Array.from({ length: 90 }, (_, frame) => ({
    ...start,
    ...orbit(start, (4 * frame * Math.PI) / 180, 0),
  }));
  const zoom = Array.from({ length: 50 }, (_, frame) => ({
    ...start,
    eye: lerp(start.target, start.eye, 0.92 ** (17 - Math.abs(frame - 17))),
  }));

  const plain = new ActiveFront(hierarchy);
  const path = [...spin, ...zoom].map((view) => {
    const goal = { view, pixelError: 0.5, triangleBudget: BUDGET };
    return { goal, wanted: countAt(plain, goal) };
  });

  it.each([Infinity, 0.07])(
    'is kept to and used over a spin and a zoom, with %s of a geomorph a frame',
    (share) => {
      const refinement = new Refinement(hierarchy, new Batches(mesh));
      const wasRaised = new Set();
      for (const { goal, wanted } of path) {
        finish(refinement.move(Infinity, goal));
        const { triangles, tolerance } = finish(refinement.report({}, share));
        expect(triangles).toBeLessThanOrEqual(1.05 * BUDGET);
        const isRaised = wanted > BUDGET;
        if (isRaised) expect(triangles).toBeGreaterThanOrEqual(0.9 * BUDGET);
        if (isRaised || wanted < 0.9 * BUDGET) expect(tolerance > 0.5).toBe(isRaised);
        wasRaised.add(isRaised);
      }
      expect(wasRaised.size).toBe(2);
    },
  );

  it('does not flicker: in a slow spin, hardly a move is undone within five frames', () => {
    const refinement = new Refinement(hierarchy, new Batches(mesh));
    const movedAt = new Map();
    let [moves, undone] = [0, 0];
    for (let degrees = 0; degrees < 120; degrees++) {
      const view = { ...start, ...orbit(start, (degrees * Math.PI) / 180, 0) };
      finish(refinement.move(Infinity, { view, pixelError: 0, triangleBudget: BUDGET }));
      for (const node of refinement.front.moved.drain().filter(() => degrees > 0)) {
        moves++;
        if (degrees - movedAt.get(node) <= 5) undone++;
        movedAt.set(node, degrees);
      }
    }
    expect(undone / moves).toBeLessThan(0.05);
  });

  it('gives a copy the tolerance that its past has led to', () => {
    const [figure, copy, fresh] = [0, 1, 2].map(() => figureOf(mesh, hierarchy));
    const goal = { view: start, pixelError: 0, triangleBudget: BUDGET };
    for (const each of [{ ...goal, view: { ...start, width: 1600, height: 1600 } }, goal]) figure.aim(each);
    finish(copy.refinement.place(goal, figure.refinement.encode()));
    for (const each of [copy, fresh]) each.aim(goal);
    const [own, copied, afresh] = [figure, copy, fresh].map((each) => each.draw().tolerance);
    expect(copied).toBe(own);
    expect(afresh).toBeLessThan(own);
  });

  it('reaches the least tolerance that fits new settings, and then rests (seed 4)', () => {
    const [refinement, random] = [new Refinement(hierarchy, new Batches(mesh)), seededRandom(4)];
    for (const criteria of [undefined, ['error'], ['frustum'], []]) {
      const view = { ...randomView(hierarchy.box, random, SIZE), target: [0, 0, 0] };
      const goal = { view, pixelError: 0, criteria, triangleBudget: 1000 };
      finish(refinement.move(Infinity, goal));
      const { triangles, tolerance } = finish(refinement.report());
      const withError = { ...goal, criteria: criteria && [...criteria, 'error'] };
      expect(countAt(plain, { ...withError, pixelError: tolerance })).toBe(triangles);
      expect(triangles).toBeLessThanOrEqual(1000);
      expect(countAt(plain, { ...withError, pixelError: 0.999 * tolerance })).toBeGreaterThan(1000);
      expect(finish(refinement.move(Infinity, goal))).toMatchObject({ splits: 0, collapses: 0 });
    }
  });

  it('holds with the eye among the triangles, and where separate pieces alone would exceed it', () => {
    const piece = sphere(1);
    const dust = Array.from({ length: 200 }, (_, index) => ({
      ...piece,
      positions: piece.positions.map((value, at) => value / 50 + Math.sin(index * (1 + (at % 3)))),
    }));
    for (const [model, view, criteria] of [
      [joined(lumpyBall(8), ...dust), start, undefined],
      [lumpyBall(), { ...start, eye: [0, 0, 0.5] }, ['error']],
    ]) {
      const figure = figureOf(model);
      figure.aim({ view, criteria, triangleBudget: 500 });
      const { triangles } = figure.draw();
      expect(triangles).toBeGreaterThan(450);
      expect(triangles).toBeLessThanOrEqual(500);
    }
  });
});

it('puts a held front back from its code, and takes the code of another model for the coarsest mesh', () => {
  const mesh = SAMPLES.book();
  const figure = figureOf(mesh);
  const copy = figureOf(mesh, figure.hierarchy);
  const goal = { view: { ...frameBox(figure.hierarchy.box, SIZE), ...SIZE }, criteria: [] };
  finish(figure.refinement.move(137, goal));
  finish(copy.refinement.place(goal, figure.refinement.encode()));
  expect(copy.refinement.front.isSplit).toEqual(figure.refinement.front.isSplit);
  finish(copy.refinement.place(goal, `1${figure.refinement.encode()}`));
  expect(copy.draw().triangles).toBeLessThan(40);
});

it('previews a small mesh whole, and a large one with few triangles that stay on it', () => {
  const previewOf = (mesh) =>
    drawnMesh(finish(previewTriangles(mesh, Float32Array.from(mesh.positions), new Batches(mesh))));
  expect(previewOf(sphere(10)).triangles).toHaveLength(3 * 2000);
  const { positions, triangles } = previewOf(sphere(72));
  expect(triangles.length / 3 / 50_000).toBeCloseTo(1, 0);
  expect(
    positions.every(
      (_, at) => at % 3 > 0 || Math.abs(Math.hypot(...vectorAt(positions, at / 3)) - 0.5) < 1e-3,
    ),
  ).toBe(true);
});
