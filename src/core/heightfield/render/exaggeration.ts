// Rays, cameras and scenes are in true heights. The picture shows them stretched upwards by the exaggeration.
import type { Camera } from '../../geometry/camera.js';
import type { Vec3 } from '../../geometry/vector.js';

export const stretchPoint = ([x, y, z]: Vec3, factor: number): Vec3 => [x, y, z * factor];

/** Where a camera stands in the exaggerated picture or, with the inverse factor, in true heights. */
export const stretchCamera = <C extends Omit<Camera, 'up'>>(camera: C, factor: number): C => ({
  ...camera,
  eye: stretchPoint(camera.eye, factor),
  target: stretchPoint(camera.target, factor),
});
