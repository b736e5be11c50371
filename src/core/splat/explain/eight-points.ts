import type { Mesh } from '../../geometry/mesh.js';
import { normalize } from '../../geometry/vector.js';
import type { Surfels } from '../surfels.js';

/**
 * Eight points in the plane z = 0, with radius 1 and the normals of a dome. Their box is 12 × 10, so the first
 * axis split is x = 0. Their mean is 0, Σx² = Σy² = 100 and Σxy = 72, so the first oriented split is x + y = 0.
 */
export function eightPoints(): Surfels {
  const half = [
    [6, 4],
    [3, 5],
    [2, 0],
    [1, -3],
  ];
  const points = [...half, ...half.map(([x, y]) => [-x, -y])];
  return {
    origin: [0, 0, 0],
    positions: Float32Array.from(points.flatMap(([x, y]) => [x, y, 0])),
    radii: new Float32Array(8).fill(1),
    normals: Float32Array.from(points.flatMap(([x, y]) => normalize([x, y, 10]))),
    cosines: new Float32Array(8).fill(1),
    vertices: Uint32Array.from(points.keys()),
    oriented: true,
    solid: false,
  };
}

export function eightPointsMesh(): Mesh {
  const { positions, normals } = eightPoints();
  return { positions: Float64Array.from(positions), triangles: new Uint32Array(0), normals };
}
