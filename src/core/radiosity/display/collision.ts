import {
  add,
  addScaled,
  cross,
  dot,
  length,
  normalize,
  rotate,
  scale,
  subtract,
  toRadians,
  type Vec3,
} from '../../geometry/vector.js';
import type { RoomSurface } from './room-surface.js';

/** In degrees from the step. Those to the sides find the walls that the step only grazes. */
const FEELERS = [0, -45, 45, -90, 90];
/** How far those reach, in clearances. */
const FEELER_REACH = 2.5;
/** A step along a wall must not count as one towards it, for all the rounding. */
const PARALLEL = 1e-6;

/** How much of a step can be taken, and the normal of what stops it. */
function sweep(
  surface: RoomSurface,
  from: Vec3,
  step: Vec3,
  clearance: number,
  up: Vec3,
): { share: number; normal?: Vec3 } {
  let nearest: { share: number; normal?: Vec3 } = { share: 1 };
  for (const degrees of FEELERS) {
    const hit = surface.hit({ origin: from, direction: rotate(normalize(step), up, toRadians(degrees)) });
    if (!hit || (degrees !== 0 && hit.distance > FEELER_REACH * clearance)) continue;
    // The clearance is from the wall's plane, since at a grazing angle that is much nearer than the hit.
    const gap = Math.max(0, dot(subtract(from, hit.position), hit.normal) - clearance);
    const approach = -dot(step, hit.normal);
    if (approach > PARALLEL * length(step) && gap < nearest.share * approach)
      nearest = { share: gap / approach, normal: hit.normal };
  }
  return nearest;
}

/** The part of a step that keeps `clearance` from the walls. What a wall stops goes on along it, at the same height. */
export function slide(surface: RoomSurface, from: Vec3, step: Vec3, clearance: number, up: Vec3): Vec3 {
  const { share, normal } = sweep(surface, from, step, clearance, up);
  const taken = scale(step, share);
  if (!normal) return taken;
  const along = normalize(cross(normal, up));
  const rest = scale(along, (1 - share) * dot(step, along));
  if (length(rest) === 0) return taken;
  return addScaled(taken, rest, sweep(surface, add(from, taken), rest, clearance, up).share);
}
