// The phases in which the textbook solver prepares a room. Each runs through several files.
import { stepsOf } from '../../slices.js';

export const meshing = stepsOf('mesh', {
  facets: 2,
  index: 1,
  overlaps: 2,
  occluders: 1,
  patches: 2,
  elements: 4,
});
export const subdividing = stepsOf('subdivide', { refine: 8, locator: 1 });
export const stitching = stepsOf('stitch', { weld: 2, index: 1, rings: 2, vertices: 2, triangles: 1 });
