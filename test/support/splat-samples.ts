// Models for the splatting tests, in Node and in the browser.
import { knotMesh } from '../../src/core/geometry/shapes/knot.js';
import { seededRandom } from '../../src/core/random.js';
import { finish } from '../../src/core/work.js';

export const RULES = ['axis', 'oriented'].flatMap((partition) =>
  ['median', 'mean'].map((split) => ({ partition, split })),
);

export const meshOf = (points, triangles = []) => ({
  positions: Float64Array.from(points.flat()),
  triangles: Uint32Array.from(triangles.flat()),
});

export const knot = (segments) => finish(knotMesh(segments));

/** An open sheet over the square from −1 to 1 that faces +z, with `side` × `side` unevenly spaced vertices. */
export function sheet(side, height = (x, y) => 0.15 * Math.sin(3 * x) * Math.cos(2 * y)) {
  const random = seededRandom(side);
  const place = (index) => (2 * (index + 0.6 * (random() - 0.5))) / (side - 1) - 1;
  const points = [];
  const triangles = [];
  for (let row = 0; row < side; row++) {
    for (let column = 0; column < side; column++) {
      const [x, y, at] = [place(column), place(row), row * side + column];
      points.push([x, y, height(x, y)]);
      if (row > 0 && column > 0) triangles.push([at - side - 1, at - side, at], [at - side - 1, at, at - 1]);
    }
  }
  return meshOf(points, triangles);
}

/** From −1 to 1, facing outwards. */
export const cube = () =>
  meshOf(
    Array.from({ length: 8 }, (_, bits) => [1, 2, 4].map((bit) => (bits & bit ? 1 : -1))),
    ['0231', '4576', '0154', '2673', '0462', '1375'].map((face) =>
      [0, 1, 2, 0, 2, 3].map((corner) => Number(face[corner])),
    ),
  );

export const insideOut = (mesh) => ({ ...mesh, triangles: mesh.triangles.toReversed() });

export const moved = (mesh, offset, factor = 1) => ({
  ...mesh,
  positions: mesh.positions.map((value, at) => factor * value + offset[at % 3]),
});

export const joined = (a, b) => ({
  positions: Float64Array.from([...a.positions, ...b.positions]),
  triangles: Uint32Array.from([
    ...a.triangles,
    ...b.triangles.map((vertex) => vertex + a.positions.length / 3),
  ]),
});

export function objText({ positions, triangles }) {
  const rows = (word, packed) =>
    Array.from(
      { length: packed.length / 3 },
      (_, row) => `${word} ${packed.subarray(3 * row, 3 * row + 3).join(' ')}\n`,
    );
  return [
    ...rows('v', positions),
    ...rows(
      'f',
      triangles.map((vertex) => vertex + 1),
    ),
  ].join('');
}

export function randomPoints(count, seed, place) {
  const random = seededRandom(seed);
  return Array.from({ length: count }, () => place(random));
}

export const onSphere = (random) => {
  const [z, angle] = [2 * random() - 1, 2 * Math.PI * random()];
  return [Math.sqrt(1 - z * z) * Math.cos(angle), Math.sqrt(1 - z * z) * Math.sin(angle), z];
};

export const withoutFaces = ({ positions, colors }) => ({ positions, colors, triangles: new Uint32Array(0) });
