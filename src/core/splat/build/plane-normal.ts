/** The two ways to choose the normal of a splitting plane. Each writes it to the first three numbers of `plane`. */
import { Covariance } from './covariance.js';

/** False where no direction varies most. For a pair, it runs from one point to the other. */
export function faceGreatestVariance(
  points: Float32Array,
  start: number,
  end: number,
  covariance: Covariance,
  plane: Float64Array,
): boolean {
  if (end - start > 2) {
    covariance.measure(points, start, end);
    return covariance.greatestAxis(plane);
  }
  const x = points[3 * start + 3] - points[3 * start];
  const y = points[3 * start + 4] - points[3 * start + 1];
  const z = points[3 * start + 5] - points[3 * start + 2];
  const length = Math.sqrt(x * x + y * y + z * z);
  plane[0] = x / length;
  plane[1] = y / length;
  plane[2] = z / length;
  return length > 0;
}

/** Of equal sides, the first wins. */
export function faceLongestSide(points: Float32Array, start: number, end: number, plane: Float64Array): void {
  let minX = points[3 * start];
  let minY = points[3 * start + 1];
  let minZ = points[3 * start + 2];
  let maxX = minX;
  let maxY = minY;
  let maxZ = minZ;
  for (let at = 3 * start + 3, stop = 3 * end; at < stop; at += 3) {
    const x = points[at];
    const y = points[at + 1];
    const z = points[at + 2];
    minX = Math.min(minX, x);
    maxX = Math.max(maxX, x);
    minY = Math.min(minY, y);
    maxY = Math.max(maxY, y);
    minZ = Math.min(minZ, z);
    maxZ = Math.max(maxZ, z);
  }
  const isX = +(maxX - minX >= Math.max(maxY - minY, maxZ - minZ));
  const isY = +(maxY - minY >= maxZ - minZ) * (1 - isX);
  plane[0] = isX;
  plane[1] = isY;
  plane[2] = 1 - isX - isY;
}
