import { expect, it } from 'vitest';
import { add, subtract } from '../../../src/core/geometry/vector.js';
import { slide } from '../../../src/core/radiosity/display/collision.js';
import { RoomSurface } from '../../../src/core/radiosity/display/room-surface.js';
import { withTriangles } from '../../../src/core/radiosity/display/element-triangles.js';
import { seededRandom } from '../../../src/core/random.js';
import { finish } from '../../../src/core/work.js';
import { roomWith } from '../../support/radiosity/hard-scenes.js';

const { positions, faces } = roomWith(() => {});
const indices = faces.ends.map((_, face) => face);
const surface = new RoomSurface(
  finish(
    withTriangles({
      origin: [0, 0, 0],
      positions: Float32Array.from(positions),
      elements: faces,
      faces: indices,
      patches: indices,
    }),
  ),
);
const UP = [0, 1, 0];

it.each([1, 2, 3])('keeps a random walk clear of the walls, with seed %d', (seed) => {
  const random = seededRandom(seed);
  let [eye, heading, nearest] = [[2, 1.5, 1.5], 0, Infinity];
  for (let step = 0; step < 600; step++) {
    heading += 0.4 * (random() - 0.5);
    eye = add(eye, slide(surface, eye, [0.1 * Math.cos(heading), 0, 0.1 * Math.sin(heading)], 0.08, UP));
    nearest = Math.min(nearest, ...eye, ...subtract([4, 2.5, 3], eye));
  }
  expect(nearest).toBeCloseTo(0.08, 6);
});

it('slides along a wall that is met at a grazing angle', () => {
  const [x, y, z] = slide(surface, [1, 1.5, 0.081], [0.5, 0, -0.01], 0.08, UP);
  [0.5, 0, -0.001].forEach((value, axis) => expect([x, y, z][axis]).toBeCloseTo(value, 9));
});
