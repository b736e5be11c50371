import { cameraBasis, unprojectPoint, type Camera, type Size } from '../camera.js';
import { translateCamera } from './framing.js';
import { add, clamp, distance, dot, lerp, rotate, subtract, toRadians } from '../vector.js';

/** Short of the pole, where "right" would be undefined. */
const MAX_ELEVATION = toRadians(89.5);

/** Moves the eye round the target as on a turntable: radians to the right, and radians up. */
export function orbit(camera: Camera, rightwards: number, upwards: number): Camera {
  const { right, forward } = cameraBasis(camera);
  const elevation = Math.asin(clamp(-dot(forward, camera.up), -1, 1));
  const rise = clamp(elevation + upwards, -MAX_ELEVATION, MAX_ELEVATION) - elevation;
  const raised = rotate(subtract(camera.eye, camera.target), right, -rise);
  return { ...camera, eye: add(camera.target, rotate(raised, camera.up, rightwards)) };
}

/** Slides the camera so that what lies at the target's depth moves by (dx, dy) pixels. */
export function pan(camera: Camera, size: Size, dx: number, dy: number): Camera {
  const depth = distance(camera.eye, camera.target);
  const reached = unprojectPoint({ ...camera, ...size }, size.width / 2 + dx, size.height / 2 + dy, depth);
  return translateCamera(camera, subtract(camera.target, reached));
}

/** Scales the distance to the target by `factor`, keeping what lies at its depth under pixel (x, y) still. */
export function zoom(camera: Camera, size: Size, factor: number, x: number, y: number): Camera {
  const anchor = unprojectPoint({ ...camera, ...size }, x, y, distance(camera.eye, camera.target));
  return { ...camera, eye: lerp(anchor, camera.eye, factor), target: lerp(anchor, camera.target, factor) };
}
