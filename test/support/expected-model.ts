import { expect } from 'vitest';
import { meanColor } from '../../src/core/geometry/color/mean-color.js';
import { boundingBox } from '../../src/core/geometry/bounds.js';
import { surfaceArea } from '../../src/core/geometry/mesh/measure.js';
import { distance } from '../../src/core/geometry/vector.js';

function expectWithin(values, expected, tolerance, what) {
  expect(Math.max(...expected.map((value, at) => Math.abs(values[at] - value))), what).toBeLessThanOrEqual(
    tolerance,
  );
}

/** Checks a model against an entry of an expected.json, whose numbers have six figures or more. */
export function expectModel(mesh, expected, { isQuantized = false } = {}) {
  const { points, triangles = 0, bounds, area, centroid, meanSrgb, intensity, classes } = expected;
  expect(mesh.triangles.length / 3).toBe(triangles);
  if (points) expect(mesh.positions.length / 3).toBe(points);
  const tolerance = (isQuantized ? 1e-3 : 1e-5) * distance(bounds.min, bounds.max);
  const { min, max } = boundingBox(mesh.positions);
  expectWithin([...min, ...max], [...bounds.min, ...bounds.max], tolerance, 'bounds');
  if (area) expectWithin([surfaceArea(mesh) / area], [1], isQuantized ? 1e-3 : 1e-5, 'area');
  if (centroid) {
    const sums = [0, 0, 0];
    mesh.positions.forEach((value, at) => (sums[at % 3] += value / points));
    expectWithin(sums, centroid, tolerance, 'centroid');
  }
  if (meanSrgb) expectWithin(meanColor(mesh), meanSrgb, 1, 'mean colour');
  else expect(meanColor(mesh)).toBeUndefined();
  if (intensity) expect([0, -1].map((at) => mesh.intensities.toSorted().at(at))).toEqual(intensity);
  if (classes) {
    const counts = {};
    for (const code of mesh.classes) counts[code] = (counts[code] ?? 0) + 1;
    expect(counts).toEqual(classes);
  }
}
