import { xOf, yOf, zOf } from './arrays.as';

// A matrix is three columns of four floats, for an offset's x, y and z.
export const COLUMN_Y = 16;
export const COLUMN_Z = 32;

/** Below this squared sine, single precision cannot tell what lies over a triangle, and its edges stand in for it. */
const SLIVER = 1e-10;

// Set by `fitMatrix`: the normal, as long as twice the area, and the squared length of the longer edge from a.
export let normalX: f64 = 0;
export let normalY: f64 = 0;
export let normalZ: f64 = 0;
export let squaredLongerEdge: f64 = 0;

function column(s: f64, t: f64, height: f64): v128 {
  return f32x4(f32(-s - t), f32(s), f32(t), f32(height));
}

/**
 * Writes the three columns of a matrix for the triangle with its corners at the bytes a, b and c. It turns an offset
 * from a into four numbers: the weight of a less 1, the weights of b and c, and the height, which is NaN for a sliver.
 */
export function fitMatrix(matrix: i32, a: i32, b: i32, c: i32): void {
  const ux = xOf(b) - xOf(a);
  const uy = yOf(b) - yOf(a);
  const uz = zOf(b) - zOf(a);
  const vx = xOf(c) - xOf(a);
  const vy = yOf(c) - yOf(a);
  const vz = zOf(c) - zOf(a);
  const nx = (normalX = uy * vz - uz * vy);
  const ny = (normalY = uz * vx - ux * vz);
  const nz = (normalZ = ux * vy - uy * vx);
  const nn = nx * nx + ny * ny + nz * nz;
  const longer = (squaredLongerEdge = max(ux * ux + uy * uy + uz * uz, vx * vx + vy * vy + vz * vz));
  const scale = 1 / max(nn, f64.MIN_NORMAL_VALUE);
  const toUnit = select<f64>(sqrt(nn) * scale, NaN, nn > SLIVER * longer * longer);
  v128.store(matrix, column((vy * nz - vz * ny) * scale, (ny * uz - nz * uy) * scale, nx * toUnit));
  v128.store(matrix, column((vz * nx - vx * nz) * scale, (nz * ux - nx * uz) * scale, ny * toUnit), COLUMN_Y);
  v128.store(matrix, column((vx * ny - vy * nx) * scale, (nx * uy - ny * ux) * scale, nz * toUnit), COLUMN_Z);
}
