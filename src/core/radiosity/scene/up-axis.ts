// A quarter turn about x takes a scene with z up to one with y up, and its north, +y, to −z.
import type { UpAxis } from '../../geometry/camera/framing.js';
import type { Vec3 } from '../../geometry/vector.js';

export const toYUp = (point: Vec3, up: UpAxis): Vec3 =>
  up === 'y' ? point : [point[0], point[2], -point[1]];

export const fromYUp = (point: Vec3, up: UpAxis): Vec3 =>
  up === 'y' ? point : [point[0], -point[2], point[1]];

export const turnedWarning = (name: string): string =>
  `${name} seems to have z up, and was taken so. If it now lies on its side, set up to y.`;
