import { boundingBox, boxCorners } from '../../geometry/bounds.js';
import { cameraBasis, focalLength, type Camera, type Size } from '../../geometry/camera.js';
import { frameBox, type UpAxis } from '../../geometry/camera/framing.js';
import { addScaled, dot, scale, subtract, type Vec3 } from '../../geometry/vector.js';
import { stretchCamera, stretchPoint } from '../render/exaggeration.js';
import { wallFoot } from '../render/walls.js';
import { objectCorners, type Scene } from '../scene/scene.js';
import type { TerrainBounds } from '../terrain.js';

/** The share of the picture's width or height that the terrain fills. */
const FILL = 0.94;
/** In degrees: nearly from the south, so that north is up. A higher view would show more ground and less relief. */
const OBLIQUE_VIEW = { azimuth: -8, elevation: 38 };

/** The scene's own camera, or else one that fills the picture with the terrain and the objects, from the south. */
export function openingCamera(
  { box, surfacePoints }: TerrainBounds,
  scene: Scene,
  size: Size,
  { exaggeration, up = 'z' }: { exaggeration: number; up?: UpAxis },
): Omit<Camera, 'up'> {
  if (scene.camera) return scene.camera;
  const feet = boxCorners({ ...box, min: [box.min[0], box.min[1], wallFoot(box, exaggeration)] }).slice(0, 4);
  // A narrow summit may fall between the other points.
  const summit: Vec3 = [0, 0, box.max[2]];
  const points = [...surfacePoints, summit, ...feet, ...objectCorners(scene)].map((point) =>
    stretchPoint(point, exaggeration),
  );
  // With y up, north is at the top and the view is a map's.
  const angles = up === 'z' ? OBLIQUE_VIEW : { azimuth: 0, elevation: 0 };
  const loose = frameBox(boundingBox(points.flat()), size, { up, ...angles });
  const { eye, target, fov } = fitTightly(loose, points, size);
  return stretchCamera({ eye, target, fov }, 1 / exaggeration);
}

/**
 * Moves the camera, without turning it, to the nearest place that shows all the points. Its target only
 * rises or falls, so that the terrain still turns about its own centre.
 */
function fitTightly(camera: Camera, points: Vec3[], size: Size): Camera {
  const { right, up, forward } = cameraBasis(camera);
  const offsets = points.map((point) => subtract(point, camera.target));
  const slopeOf = (pixels: number): number => (FILL * pixels) / 2 / focalLength({ ...camera, ...size });
  // How far out the side of the frustum lies, at the target's depth, when it just touches a point.
  const reach = (outwards: Vec3, slope: number): number =>
    Math.max(...offsets.map((offset) => dot(offset, outwards) - slope * dot(offset, forward)));
  const [across, upwards] = [slopeOf(size.width), slopeOf(size.height)];
  const [top, bottom] = [reach(up, upwards), reach(scale(up, -1), upwards)];
  const back = Math.max(
    (top + bottom) / 2 / upwards,
    reach(right, across) / across,
    reach(scale(right, -1), across) / across,
  );
  const rise = (top - bottom) / 2;
  return {
    ...camera,
    eye: addScaled(addScaled(camera.target, up, rise), forward, -back),
    target: addScaled(camera.target, camera.up, rise / dot(up, camera.up)),
  };
}
