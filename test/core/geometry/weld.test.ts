import fc from 'fast-check';
import { expect, it } from 'vitest';
import { isSoup, weld } from '../../../src/core/geometry/mesh/weld.js';

it('merges exactly the equal positions, in order, as a Set of their text does', () => {
  const coordinate = fc.constantFrom(0, -0, 1, 1 + 2 ** -52, -1, 4485513.72);
  const soup = fc.array(fc.tuple(coordinate, coordinate, coordinate), {
    minLength: 1,
    maxLength: 300,
    size: 'max',
  });
  fc.assert(
    fc.property(soup, (points) => {
      const keys = points.map(String);
      const distinct = [...new Set(keys)];
      const welded = weld({
        positions: Float64Array.from(points.flat()),
        triangles: Uint32Array.from(keys.keys()),
      });
      expect(String(welded.positions)).toBe(String(distinct));
      expect([...welded.triangles]).toEqual(keys.map((key) => distinct.indexOf(key)));
    }),
    { seed: 1 },
  );
});

it('averages colours and normals, and keeps a unit normal where they cancel', () => {
  const welded = weld({
    positions: Float64Array.of(0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1),
    triangles: new Uint32Array(),
    normals: Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, -1),
    colors: Uint8Array.of(255, 0, 10, 255, 100, 20, 1, 2, 3, 1, 2, 3),
  });
  expect(welded.normals).toEqual(Float32Array.of(Math.SQRT1_2, Math.SQRT1_2, 0, 0, 0, 1));
  expect([...welded.colors]).toEqual([255, 50, 15, 1, 2, 3]);
});

it('takes loose quads for a soup, but not a connected surface among unused vertices', () => {
  const mesh = (...triangles) => ({
    positions: new Float64Array(300),
    triangles: Uint32Array.from(triangles),
  });
  expect(isSoup(mesh(0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7))).toBe(true);
  expect(isSoup(mesh(0, 1, 2, 0, 2, 3, 0, 3, 1, 2, 1, 3))).toBe(false);
});

it('keeps at the corners what differs between merged vertices, and nothing where they agree', () => {
  const square = {
    positions: Float64Array.of(0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0),
    triangles: Uint32Array.of(0, 1, 2, 5, 3, 4),
    normals: Float32Array.from({ length: 18 }, (_, at) => (at % 3 === 2 ? 1 : 0)),
    colors: Uint8Array.of(9, 0, 0, 9, 0, 0, 9, 0, 0, 0, 7, 0, 0, 8, 0, 0, 6, 0),
    intensities: Float32Array.of(1, 2, 3, 1, 3, 4),
  };
  const welded = weld(square);
  expect([...welded.cornerColors]).toEqual([9, 0, 0, 9, 0, 0, 9, 0, 0, 0, 6, 0, 0, 7, 0, 0, 8, 0]);
  expect(welded.cornerNormals).toBeUndefined();
  expect([...welded.intensities]).toEqual([1, 2, 3, 4]);
});
