/** Moves an object in the viewer's terms, so that nobody needs to know where the axes are. */
import {
  cameraBasis,
  focalLength,
  projectPoint,
  unprojectPoint,
  type Camera,
  type Size,
} from '../../geometry/camera.js';
import { addScaled, dot, length, normalize, toRadians, type Vec3 } from '../../geometry/vector.js';
import type { Turn } from './arcball.js';
import { turned, type Pose } from '../pose.js';

type Viewpoint = Camera & Size;

export const SNAP_RADIANS = toRadians(15);
/** A move in depth shows less than one across the screen, so a drag goes this many times as far. */
export const PUSH_SPEED = 2;
/** The sine of 17°. Nearer than that to straight down, a level move would not take the object away. */
const MIN_LEVEL_LENGTH = 0.3;

/** The origin moves by so many pixels right and down, in the plane of the screen. */
export function slidAcross(pose: Pose, view: Viewpoint, right: number, down: number): Pose {
  const [x, y, depth] = projectPoint(view, pose.O);
  return { ...pose, O: unprojectPoint(view, x + right, y + down, depth) };
}

/** Away from the viewer, keeping its height above the floor unless the view is nearly straight down. */
export function pushedAway(pose: Pose, view: Viewpoint, pixels: number): Pose {
  const { forward } = cameraBasis(view);
  const level = addScaled(forward, view.up, -dot(forward, view.up));
  const depth = projectPoint(view, pose.O)[2];
  // Exponential, so that the object can come as near as one likes and never passes the eye.
  const amount = depth * Math.expm1((PUSH_SPEED * pixels) / focalLength(view));
  return {
    ...pose,
    O: addScaled(pose.O, length(level) > MIN_LEVEL_LENGTH ? normalize(level) : forward, amount),
  };
}

/** Puts on a grid each coordinate that has clearly moved. The others stay, so what stood on the floor still does. */
export function snappedMove(before: Pose, after: Pose, step: number): Pose {
  const O = after.O.map((value, axis) =>
    Math.abs(value - before.O[axis]) < step / 2 ? before.O[axis] : Math.round(value / step) * step,
  );
  return { ...after, O: O as Vec3 };
}

/** With `snaps`, by a multiple of 15° about the nearest of the world's axes. */
export function turnedBy(pose: Pose, { axis, radians }: Turn, snaps: boolean): Pose {
  if (!snaps) return turned(pose, axis, radians);
  const nearest = axis.map(Math.abs).indexOf(Math.max(...axis.map(Math.abs)));
  const worldAxis = axis.map((part, at) => (at === nearest ? Math.sign(part) : 0)) as Vec3;
  return turned(pose, worldAxis, Math.round(radians / SNAP_RADIANS) * SNAP_RADIANS);
}
