import { cameraBasis, focalLength, projectPoint, type View } from '../../core/geometry/camera.js';
import {
  addScaled,
  cross,
  perpendicular,
  rotate,
  subtract,
  toRadians,
  type Vec3,
} from '../../core/geometry/vector.js';
import type { VertexFacts } from '../../core/refine/explain/reasons.js';
import { faded, INK } from '../figure/drawing/color.js';
import { Lines } from '../figure/drawing/lines.js';

/** The cone is drawn inside its sphere, at this share of the radius, unless it would then be too few pixels to see. */
const CONE_LENGTH = { share: 0.6, leastPixels: 28 };
/** The segments of its base, and the lines from there to its tip. */
const [BASE_SEGMENTS, SIDE_LINES] = [24, 4];

/** Marks a picked vertex, with the bounding sphere and the normal cone that the criteria test. */
export function pickLines({ position, sphere, cone }: VertexFacts, origin: Vec3, view: View): Lines {
  const lines = new Lines();
  const vertex = subtract(position, origin);
  const pixel = projectPoint(view, vertex)[2] / focalLength(view);
  const { forward } = cameraBasis(view);
  lines.circle(subtract(sphere.center, origin), forward, sphere.radius, faded(INK.blue, 0.9));
  if (cone) {
    const side = cross(cone.axis, perpendicular(cone.axis));
    const edge = rotate(cone.axis, side, toRadians(cone.angle));
    const length = Math.max(CONE_LENGTH.share * sphere.radius, CONE_LENGTH.leastPixels * pixel);
    const base = Array.from({ length: BASE_SEGMENTS }, (_, step) =>
      addScaled(vertex, rotate(edge, cone.axis, (2 * Math.PI * step) / BASE_SEGMENTS), length),
    );
    lines.loop(base, INK.orange);
    for (let step = 0; step < base.length; step += BASE_SEGMENTS / SIDE_LINES)
      lines.segment(vertex, base[step], INK.orange);
  }
  // Rings within each other make a dot.
  for (const pixels of [1, 2.5, 4]) lines.circle(vertex, forward, pixels * pixel, INK.red, 16);
  return lines;
}
