/**
 * Small vectors in doubles, for code that runs once per frame or per object.
 * Each call allocates, so inner loops work on typed arrays instead.
 */
export type Vec3 = [number, number, number];

export const add = (a: Vec3, b: Vec3): Vec3 => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const subtract = (a: Vec3, b: Vec3): Vec3 => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const scale = (a: Vec3, s: number): Vec3 => [a[0] * s, a[1] * s, a[2] * s];
export const addScaled = (a: Vec3, b: Vec3, s: number): Vec3 => add(a, scale(b, s));
export const lerp = (a: Vec3, b: Vec3, t: number): Vec3 => add(scale(a, 1 - t), scale(b, t));
export const dot = (a: Vec3, b: Vec3): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const length = (a: Vec3): number => Math.hypot(a[0], a[1], a[2]);
export const distance = (a: Vec3, b: Vec3): number => length(subtract(a, b));

export const cross = (a: Vec3, b: Vec3): Vec3 => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** The zero vector stays zero. */
export const normalize = (a: Vec3): Vec3 => scale(a, 1 / (length(a) || 1));

/** Some unit vector at right angles to `a`. */
export const perpendicular = (a: Vec3): Vec3 =>
  normalize(cross(a, Math.abs(a[0]) < Math.abs(a[1]) ? [1, 0, 0] : [0, 1, 0]));

/** In radians. The vectors may have any length. */
export const angleBetween = (a: Vec3, b: Vec3): number => Math.atan2(length(cross(a, b)), dot(a, b));

/** Turns `a` by `radians` about the unit vector `axis`, right-handed (Rodrigues' formula). */
export function rotate(a: Vec3, axis: Vec3, radians: number): Vec3 {
  const cosine = Math.cos(radians);
  const turned = addScaled(scale(a, cosine), cross(axis, a), Math.sin(radians));
  return addScaled(turned, axis, dot(axis, a) * (1 - cosine));
}

/** Entry `index` of a packed xyz array. */
export const vectorAt = (packed: ArrayLike<number>, index: number): Vec3 => [
  packed[3 * index],
  packed[3 * index + 1],
  packed[3 * index + 2],
];

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(high, Math.max(low, value));

export const toRadians = (degrees: number): number => (degrees * Math.PI) / 180;
export const toDegrees = (radians: number): number => (radians * 180) / Math.PI;
