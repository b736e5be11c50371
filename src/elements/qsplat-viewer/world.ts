import { sphereAround, type Box } from '../../core/geometry/bounds.js';
import type { UpAxis } from '../../core/geometry/camera/framing.js';
import { add, distance, subtract } from '../../core/geometry/vector.js';
import type { World } from '../figure/camera/camera-rig.js';
import type { Model } from './models.js';

/** The eight points lie in a plane, and their spheres reach well outside their box. */
const EIGHT_POINTS_VIEW = {
  box: { min: [-8.5, -8.5, 0], max: [8.5, 8.5, 0] } as Box,
  framing: { azimuth: 14, elevation: 10 },
};
/** The spheres of the first few levels reach far outside the model, so it is framed smaller. */
const FILL_AT_LEVEL = [0.66, 0.66, 0.7, 0.75, 0.8, 0.85, 0.9];
/** A site that is less high than this share of its length hides its own plan from the usual angle. */
const FLAT_SHARE = 0.3;
/** In degrees, for such a site. */
const FLAT_ELEVATION = 40;
/** Outliers beyond this many radii of the bulk share the last depth, so that they cannot use up the depth buffer. */
const MAX_DEPTH_REACH = 20;

/** What the camera needs to know of a model that is drawn down to `depthLimit`. */
export function worldOf(
  { origin, traits, roots, input }: Model,
  up: UpAxis,
  depthLimit: number | undefined,
): World {
  const { center, radius } = sphereAround(traits.bulk);
  const reach = roots.reduce(
    (most, root) => Math.max(most, distance(add(root.center, origin), center) + root.radius),
    0,
  );
  const content = { center, radius: Math.min(reach, MAX_DEPTH_REACH * radius || reach) };
  if (input?.preset === 'eight-points') return { origin, content, ...EIGHT_POINTS_VIEW };
  const sides = subtract(traits.bulk.max, traits.bulk.min);
  const isFlatSite = up === 'z' && traits.up === 'z' && sides[2] < FLAT_SHARE * Math.max(...sides);
  const framing = {
    fill: FILL_AT_LEVEL[depthLimit ?? -1],
    elevation: isFlatSite ? FLAT_ELEVATION : undefined,
  };
  return { origin, content, box: traits.bulk, framing };
}
