import type { View } from '../../../core/geometry/camera.js';
import type { Lines } from '../drawing/lines.js';
import type { Rectangle } from '../screen-space.js';

/** A part of the picture, and what it is seen through. */
export interface Pane extends Rectangle {
  view: View;
  /** In the observer's pane: the outline of the eye's frustum. */
  frustum?: Lines;
}
