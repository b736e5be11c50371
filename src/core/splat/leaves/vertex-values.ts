/** A file's values for its vertices, in the compact form that surfels keep. */
import type { Vertices } from '../../geometry/mesh/attributes.js';
import type { Vec3 } from '../../geometry/vector.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Surfels } from '../surfels.js';
import type { ModelTraits } from '../traits/traits.js';

/** Single precision is enough once positions are measured from an origin within the model. */
export function* relativeTo(
  [x, y, z]: Vec3,
  positions: Float64Array,
  relative: Float32Array = new Float32Array(positions.length),
): Work<Float32Array> {
  yield* inSlices('normals', positions.length / 3, (start, end) => {
    for (let at = 3 * start; at < 3 * end; at += 3) {
      relative[at] = positions[at] - x;
      relative[at + 1] = positions[at + 1] - y;
      relative[at + 2] = positions[at + 2] - z;
    }
  });
  return relative;
}

/** What a scanner recorded besides colour, as the hierarchy keeps it. */
export function scannerBytes(
  { intensities, classes }: Vertices,
  { intensityRange }: ModelTraits,
): Pick<Surfels, 'intensities' | 'classes'> {
  if (!intensities || !intensityRange) return { classes };
  const [low, high] = intensityRange;
  const bytes = new Uint8ClampedArray(intensities.length);
  for (let point = 0; point < bytes.length; point++)
    bytes[point] = (255 * (intensities[point] - low)) / (high - low);
  return { intensities: new Uint8Array(bytes.buffer), classes };
}
