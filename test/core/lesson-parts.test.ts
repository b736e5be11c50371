import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distance } from '../../src/core/geometry/vector.js';
import { cameraBetween } from '../../src/elements/figure/camera/camera-flight.js';
import { formatValue } from '../../src/elements/tags/format-value.js';
import { layOutLabels } from '../../src/elements/ui/label-layout.js';

test.each([
  [0.012345, 2, false, '0.012'],
  [0.5, 2, false, '0.50'],
  [1234, 2, false, '1200'],
  [1234, undefined, false, '1234'],
  [1234567, undefined, false, '1,234,567'],
  [-2.71828, undefined, false, '-2.72'],
  [0.0000123, 2, false, '1.2e-5'],
  [0.862, 2, true, '86%'],
  [Float32Array.of(0.63, 0.065, 0), 2, false, '0.63, 0.065, 0'],
  [undefined, 2, false, '–'],
])('%s to %s digits (percent: %s) reads %s', (value, digits, isPercent, text) => {
  expect(formatValue(value, digits, isPercent)).toBe(text);
});

test('a flight starts and ends at its two cameras, and keeps its distance between theirs', () => {
  const point = fc.tuple(...[0, 1, 2].map(() => fc.integer({ min: -50, max: 50 })));
  const camera = fc
    .record({ eye: point, target: point, up: fc.constant([0, 1, 0]), fov: fc.integer({ min: 10, max: 90 }) })
    .filter(({ eye, target }) => distance(eye, target) > 0);
  fc.assert(
    fc.property(camera, camera, (from, to) => {
      expect(distance(cameraBetween(from, to, 0).eye, from.eye)).toBeLessThan(1e-5);
      expect(distance(cameraBetween(from, to, 1).eye, to.eye)).toBeLessThan(1e-5);
      const [near, half, far] = [from, cameraBetween(from, to, 0.5), to].map(({ eye, target }) =>
        distance(eye, target),
      );
      expect(half).toBeCloseTo(Math.sqrt(near * far), 6);
    }),
    {
      seed: 2,
      examples: [
        [
          { eye: [0, 9, 0], target: [0, 0, 0], up: [0, 1, 0], fov: 30 },
          { eye: [-4, 1, -3], target: [0, 0, 0], up: [0, 1, 0], fov: 30 },
        ],
      ],
    },
  );
});

test('labels stay inside the picture, and one that may give way covers no earlier one', () => {
  const between = (min, max) => fc.integer({ min, max });
  const label = fc.record({
    x: between(0, 320),
    y: between(0, 240),
    width: between(10, 200),
    height: fc.constant(18),
    isOptional: fc.boolean(),
  });
  fc.assert(
    fc.property(fc.array(label, { maxLength: 30 }), (labels) => {
      const boxes = layOutLabels(labels, { width: 320, height: 240 }).map((placement) => placement?.box);
      boxes.forEach((box, index) => {
        if (!box) return expect(labels[index].isOptional).toBe(true);
        expect(Math.min(box.x, box.y, 320 - box.x - box.width, 240 - box.y - box.height)).toBeGreaterThan(0);
        for (const other of labels[index].isOptional ? boxes.slice(0, index).filter(Boolean) : []) {
          const across = Math.min(box.x + box.width, other.x + other.width) - Math.max(box.x, other.x);
          expect(Math.min(across, 18 - Math.abs(box.y - other.y))).toBeLessThanOrEqual(0);
        }
      });
    }),
    { seed: 3 },
  );
});
