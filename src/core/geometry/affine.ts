import { cross, dot, toRadians, type Vec3 } from './vector.js';

/** A 4 × 4 matrix in doubles, by columns, whose last row is 0 0 0 1. */
export type Affine = readonly number[];

export const IDENTITY: Affine = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

/** The transform that applies `b` and then `a`. */
export const compose = (a: Affine, b: Affine): Affine =>
  IDENTITY.map((_, at) => {
    const row = at % 4;
    return [0, 1, 2, 3].reduce((sum, k) => sum + a[row + 4 * k] * b[at - row + k], 0);
  });

export const transformPoint = (m: Affine, x: number, y: number, z: number): Vec3 => [
  m[0] * x + m[4] * y + m[8] * z + m[12],
  m[1] * x + m[5] * y + m[9] * z + m[13],
  m[2] * x + m[6] * y + m[10] * z + m[14],
];

// prettier-ignore
export const translation = (x: number, y: number, z: number): Affine => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1];

// prettier-ignore
export const scaling = (x: number, y: number, z: number): Affine => [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1];

/** A right-handed turn about axis 0, 1 or 2. */
export function rotation(axis: number, degrees: number): Affine {
  const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
  const angle = toRadians(degrees);
  const matrix = [...IDENTITY];
  matrix[5 * u] = matrix[5 * v] = Math.cos(angle);
  matrix[4 * u + v] = Math.sin(angle);
  matrix[4 * v + u] = -Math.sin(angle);
  return matrix;
}

/** Scales, then turns by a unit quaternion xyzw, then moves. */
export function fromTrs(
  move: number[] = [0, 0, 0],
  turn: number[] = [0, 0, 0, 1],
  size: number[] = [1, 1, 1],
): Affine {
  const [x, y, z, w] = turn;
  const columns = [
    [1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0],
    [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0],
    [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0],
  ];
  return [
    ...columns.flatMap((column, axis) => column.map((value) => value * size[axis])),
    move[0],
    move[1],
    move[2],
    1,
  ];
}

/** Like `transformPoint`, from one packed array to another. */
export function transformInto(
  m: Affine,
  from: ArrayLike<number>,
  at: number,
  out: Float64Array | Float32Array,
  to: number,
): void {
  for (let row = 0; row < 3; row++)
    out[to + row] = m[row] * from[at] + m[row + 4] * from[at + 1] + m[row + 8] * from[at + 2] + m[row + 12];
}

/** Normals go through the inverse transpose, which is the cofactors over the determinant. Lengths are not kept. */
export function normalTransform(m: Affine): { matrix: Affine; mirrors: boolean } {
  const [x, y, z] = [0, 4, 8].map((at) => m.slice(at, at + 3) as Vec3);
  const mirrors = dot(x, cross(y, z)) < 0;
  const columns = [cross(y, z), cross(z, x), cross(x, y), [0, 0, 0]];
  // So that the normals of a model in very small or large units still fit single precision.
  const factor = (mirrors ? -1 : 1) / (Math.hypot(...columns.flat()) || 1);
  return { matrix: columns.flatMap((column) => [...column, 0]).map((value) => value * factor), mirrors };
}
