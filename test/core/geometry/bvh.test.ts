import { describe, expect, it } from 'vitest';
import { ScratchRay } from '../../../src/core/geometry/bvh/scratch-ray.js';
import { buildBvh } from '../../../src/core/geometry/bvh.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';

function randomBoxes(count, random, { offset = 0, spread = 10 } = {}) {
  const box = () => {
    const min = [0, 1, 2].map(() => offset + Math.round(8 * spread * random()) / 8);
    return [...min, ...min.map((low) => low + (random() < 0.2 ? 0 : random()))];
  };
  return Float64Array.from(Array.from({ length: count }, box).flat());
}

/** Where a ray enters a closed box, by clipping it to each slab in turn. */
function entryOf(boxes, index, ray) {
  const origin = [ray.originX, ray.originY, ray.originZ];
  let [enter, leave] = [0, Infinity];
  [ray.directionX, ray.directionY, ray.directionZ].forEach((step, axis) => {
    const [low, high] = [0, 3].map((side) => boxes[6 * index + axis + side] - origin[axis]);
    if (step === 0) return void (low <= 0 && high >= 0 ? 0 : (leave = -1));
    enter = Math.max(enter, Math.min(low / step, high / step));
    leave = Math.min(leave, Math.max(low / step, high / step));
  });
  return enter <= leave ? enter : Infinity;
}

/** The nearest entry into any box, and the nodes that were opened to find it. */
function search({ bounds, links, order }, boxes, ray) {
  let [nearest, steps] = [Infinity, 0];
  for (const pending = links.length > 0 ? [0] : []; pending.length > 0; steps++) {
    const node = pending.pop();
    const [first, size] = links.subarray(2 * node);
    if (entryOf(bounds, node, ray) >= nearest) continue;
    if (size === 0) pending.push(first, first + 1);
    for (const index of order.subarray(first, first + size))
      nearest = Math.min(nearest, entryOf(boxes, index, ray));
  }
  return { nearest, steps };
}

describe('a BVH', () => {
  it.each([
    ['one box', 1, {}],
    ['scattered boxes', 500, {}],
    ['boxes far from the origin', 200, { offset: 4e6 + 0.1 }],
    ['boxes at one place', 100, { spread: 0 }],
  ])('holds each of %s once, inside every node above it', (_, count, layout) => {
    const boxes = randomBoxes(count, seededRandom(count), layout);
    const { bounds, links, order, depth } = finish(buildBvh(boxes, { leafSize: 3 }));
    const levels = [];
    function primitivesUnder(node, level) {
      const [first, size] = links.subarray(2 * node);
      levels.push(level);
      expect(size).toBeLessThanOrEqual(3);
      const held = size
        ? [...order.subarray(first, first + size)]
        : [first, first + 1].flatMap((child) => primitivesUnder(child, level + 1));
      const isInside = (index) =>
        [0, 1, 2].every(
          (axis) =>
            bounds[6 * node + axis] <= boxes[6 * index + axis] &&
            bounds[6 * node + axis + 3] >= boxes[6 * index + axis + 3],
        );
      expect(held.every(isInside)).toBe(true);
      return held;
    }
    expect(primitivesUnder(0, 1).sort((a, b) => a - b)).toEqual([...Array(count).keys()]);
    expect(depth).toBe(Math.max(...levels));
    expect(links.length).toBe(2 * levels.length);
  });

  it.each([0, 1, 7, 400])('finds the hits of brute force among %i boxes, in few steps', (count) => {
    const random = seededRandom(count);
    const boxes = randomBoxes(count, random);
    const bvh = finish(buildBvh(boxes));
    let steps = 0;
    // Eighths put many rays in the planes of faces, and zeros make them parallel to an axis.
    const place = () => Math.round(80 * random()) / 8;
    const step = () => (random() < 0.3 ? 0 : random() - 0.5);
    const rays = 1000;
    for (let trial = 0; trial < rays; trial++) {
      const ray = Object.assign(new ScratchRay(), { originX: place(), originY: place(), originZ: place() });
      Object.assign(ray, { directionX: step(), directionY: step(), directionZ: step() });
      const nearest = Math.min(...Array.from({ length: count }, (_, index) => entryOf(boxes, index, ray)));
      const found = search(bvh, boxes, ray);
      expect(found.nearest).toBe(nearest);
      steps += found.steps;
    }
    expect(steps / rays).toBeLessThan(40);
  });
});
