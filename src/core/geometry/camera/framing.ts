import { boxCorners, sphereAround, type Box, type Sphere } from '../bounds.js';
import { cameraBasis, type Camera, type Size, type View } from '../camera.js';
import { add, addScaled, dot, normalize, subtract, toRadians, type Vec3 } from '../vector.js';

export type UpAxis = 'y' | 'z';

export const UP_VECTORS: Record<UpAxis, Vec3> = { y: [0, 1, 0], z: [0, 0, 1] };
export const DEFAULT_FOV = 30;

/** In radii, so that the eye and the clipping planes stay just clear of a sphere. */
const CLEARANCE = 1.05;
/** As a share of the depth, so that near and far still differ in single precision round a tiny or distant model. */
const MIN_DEPTH_RANGE = 1e-3;
/** From inside the content, this still leaves a 24-bit depth buffer 12 bits at the far end. */
const MAX_FAR_OVER_NEAR = 4000;

export interface Framing {
  up?: UpAxis;
  /** Degrees to the right of the front view. The front is +z when y is up, and south (−y) when z is up. */
  azimuth?: number;
  /** Degrees above the horizon. */
  elevation?: number;
  fov?: number;
  /** The share of the picture that the box may fill. */
  fill?: number;
}

/** A camera that looks at the centre of the box, from as near as shows all of it. */
export function frameBox(box: Box, size: Size, framing: Framing = {}): Camera {
  const { up = 'y', azimuth = 20, elevation = 15, fov = DEFAULT_FOV, fill } = framing;
  const level = Math.cos(toRadians(elevation));
  const side = Math.sin(toRadians(azimuth)) * level;
  const front = Math.cos(toRadians(azimuth)) * level;
  const above = Math.sin(toRadians(elevation));
  const toEye: Vec3 = up === 'y' ? [side, above, front] : [side, -front, above];
  const { center, radius } = sphereAround(box);
  const outside = addScaled(center, toEye, CLEARANCE * radius || 1);
  return backAway({ eye: outside, target: center, up: UP_VECTORS[up], fov }, boxCorners(box), size, fill);
}

/** Moves the eye back along its line of sight until all the points are within `fill` of the picture. */
export function backAway(camera: Camera, points: Vec3[], size: Size, fill = 0.96): Camera {
  const { right, up, forward } = cameraBasis(camera);
  const slopeUp = Math.tan(toRadians(camera.fov) / 2) * fill;
  const slopeRight = (slopeUp * size.width) / size.height;
  const shortfalls = points.map((point) => {
    const offset = subtract(point, camera.eye);
    const depthNeeded = Math.max(
      Math.abs(dot(offset, right)) / slopeRight,
      Math.abs(dot(offset, up)) / slopeUp,
    );
    return depthNeeded - dot(offset, forward);
  });
  return { ...camera, eye: addScaled(camera.eye, forward, -Math.max(0, ...shortfalls)) };
}

/** A view whose depth range hugs `content`, which keeps the depth buffer precise at any scale. */
export function viewOf(camera: Camera, { width, height }: Size, content: Sphere): View {
  const depth = dot(subtract(content.center, camera.eye), normalize(subtract(camera.target, camera.eye)));
  const reach = Math.max(CLEARANCE * content.radius, MIN_DEPTH_RANGE * Math.abs(depth)) || 1;
  const far = Math.max(depth, 0) + reach;
  return { ...camera, width, height, near: Math.max(depth - reach, far / MAX_FAR_OVER_NEAR), far };
}

export const translateCamera = <C extends Camera>(camera: C, offset: Vec3): C => ({
  ...camera,
  eye: add(camera.eye, offset),
  target: add(camera.target, offset),
});
