/** Keeps a motion in the picture. The motion is given as spheres that hold the object at many moments. */
import { boundingBox, type Box, type Sphere } from '../../geometry/bounds.js';
import { cameraBasis, frustumPlanes, type Camera, type Size } from '../../geometry/camera.js';
import { frameBox, type Framing } from '../../geometry/camera/framing.js';
import { addScaled, dot, vectorAt } from '../../geometry/vector.js';

/** A camera that backs away leaves this much round each sphere, for the moments between two of them. */
const SPARE = 1.05;

/** How far the eye must go back until every sphere, grown by `growth`, is inside the frustum. */
function shortfall(camera: Camera, size: Size, spheres: Sphere[], growth: number): number {
  const planes = frustumPlanes({ ...camera, ...size });
  const { forward } = cameraBasis(camera);
  let most = 0;
  for (let at = 0; at < planes.length; at += 4) {
    const normal = vectorAt(planes.subarray(at), 0);
    const gainPerUnit = dot(normal, forward);
    for (const { center, radius } of spheres)
      most = Math.max(most, (growth * radius - dot(normal, center) - planes[at + 3]) / gainPerUnit);
  }
  return most;
}

export const showsAll = (camera: Camera, size: Size, spheres: Sphere[]): boolean =>
  shortfall(camera, size, spheres, 1) === 0;

/** The same camera if it shows everything, and otherwise one further back on its line of sight. */
export function keepInView(camera: Camera, size: Size, spheres: Sphere[]): Camera {
  if (showsAll(camera, size, spheres)) return camera;
  const { forward } = cameraBasis(camera);
  return { ...camera, eye: addScaled(camera.eye, forward, -shortfall(camera, size, spheres, SPARE)) };
}

/** Frames the box alone for as long as that shows the motion too, so that most edits leave the view still. */
export function frameMotion(box: Box, size: Size, framing: Framing, spheres: Sphere[]): Camera {
  const camera = frameBox(box, size, framing);
  if (showsAll(camera, size, spheres)) return camera;
  const wider = boundingBox([box.min, box.max, ...spheres.map(({ center }) => center)].flat());
  return keepInView(frameBox(wider, size, framing), size, spheres);
}
