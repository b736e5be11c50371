import { focalLength, type Camera, type Size } from '../../core/geometry/camera.js';
import { viewOf } from '../../core/geometry/camera/framing.js';
import { distance, vectorAt } from '../../core/geometry/vector.js';
import { fit } from '../../core/morph/display/geometry.js';
import type { MeshDefect } from '../../core/morph/repair/flat-error.js';
import { matrixOf, poseAt } from '../../core/motion/pose.js';
import { INK } from '../figure/drawing/color.js';
import { Lines } from '../figure/drawing/lines.js';
import { stillItem, type Picture } from './scene.js';

/** As a share of the picture's shorter side. */
const RADIUS_IN_PICTURE = 0.38;

/** A refused mesh by itself, with its offending edges in red. It stands where the camera is looking. */
export function defectPicture({ mesh, edges }: MeshDefect): (camera: Camera, size: Size) => Picture {
  const { geometry, radius } = fit(mesh);
  const lines = new Lines();
  for (let at = 0; at < edges.length; at += 2) {
    lines.segment(vectorAt(geometry.start, edges[at]), vectorAt(geometry.start, edges[at + 1]), INK.red);
  }
  // On a large mesh a bad edge may be shorter than a pixel.
  const points = Float32Array.from([...edges].flatMap((vertex) => vectorAt(geometry.start, vertex)));
  return (camera, size) => {
    const center = camera.target;
    const pixels = RADIUS_IN_PICTURE * Math.min(size.width, size.height);
    const reach = (pixels * distance(camera.eye, center)) / focalLength({ ...camera, ...size });
    const matrix = matrixOf(poseAt(center), reach / radius);
    const layer = {
      items: [{ ...stillItem(geometry, matrix, INK.neutral), colors: [INK.neutral, undefined] }],
      strokes: [{ lines, width: 3, onTop: true }],
      dots: [{ points, color: INK.red, size: 6, onTop: true }],
      matrix,
    };
    return { view: viewOf(camera, size, { center, radius: reach }), layers: [layer] };
  };
}
