import { distance, lerp, type Vec3 } from './vector.js';

export interface Box {
  min: Vec3;
  max: Vec3;
}

export interface Sphere {
  center: Vec3;
  radius: number;
}

export const emptyBox = (): Box => ({
  min: [Infinity, Infinity, Infinity],
  max: [-Infinity, -Infinity, -Infinity],
});

/** The axis-aligned box round packed xyz positions. */
export function boundingBox(positions: ArrayLike<number>): Box {
  const { min, max } = emptyBox();
  for (let at = 0; at < positions.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[at + axis];
      if (value < min[axis]) min[axis] = value;
      if (value > max[axis]) max[axis] = value;
    }
  }
  return { min, max };
}

export const boxCenter = (box: Box): Vec3 => lerp(box.min, box.max, 0.5);

export const sphereAround = (box: Box): Sphere => ({
  center: boxCenter(box),
  radius: distance(box.min, box.max) / 2,
});

export const boxCorners = ({ min, max }: Box): Vec3[] =>
  Array.from({ length: 8 }, (_, bits) => [
    (bits & 1 ? max : min)[0],
    (bits & 2 ? max : min)[1],
    (bits & 4 ? max : min)[2],
  ]);

/** Widens a box to hold one of some packed xyz positions. */
export function growBox({ min, max }: Box, positions: ArrayLike<number>, vertex = 0): void {
  for (let axis = 0; axis < 3; axis++) {
    min[axis] = Math.min(min[axis], positions[3 * vertex + axis]);
    max[axis] = Math.max(max[axis], positions[3 * vertex + axis]);
  }
}
