import type { RayCaster } from '../../../geometry/bvh/ray-caster.js';

/** How high the bent path rises, as a share of its length: enough for a rug or a fold, and not for a wall. */
const RISE = 0.3;

/**
 * Whether two places on a surface are in the same open space: whether a straight path joins them, or one that is
 * bent over the curve between them. Each is six numbers of its array: a point just above the surface, and a normal.
 */
export function areInSight(
  caster: RayCaster,
  a: Float32Array,
  from: number,
  b: Float32Array,
  to: number,
): boolean {
  const x = b[to] - a[from];
  const y = b[to + 1] - a[from + 1];
  const z = b[to + 2] - a[from + 2];
  if (!caster.isBlocked(a[from], a[from + 1], a[from + 2], x, y, z, 1)) return true;
  const rise = (RISE / 2) * Math.sqrt(x * x + y * y + z * z);
  const upX = rise * (a[from + 3] + b[to + 3]);
  const upY = rise * (a[from + 4] + b[to + 4]);
  const upZ = rise * (a[from + 5] + b[to + 5]);
  return (
    !caster.isBlocked(a[from], a[from + 1], a[from + 2], upX + x / 2, upY + y / 2, upZ + z / 2, 1) &&
    !caster.isBlocked(b[to], b[to + 1], b[to + 2], upX - x / 2, upY - y / 2, upZ - z / 2, 1)
  );
}
