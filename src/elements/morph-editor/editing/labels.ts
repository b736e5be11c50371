import { html, nothing } from 'lit';
import { projectPoint, type View } from '../../../core/geometry/camera.js';
import { addScaled, type Vec3 } from '../../../core/geometry/vector.js';
import { placedAt } from '../../ui/styled.js';

const LINE_PIXELS = 17;

/** An object's name, just above it, which ties it to its button under the picture. */
export function labelOver(view: View, center: Vec3, size: number, text: string): unknown {
  const [x, y, depth] = projectPoint(view, addScaled(center, view.up, 0.5 * size));
  return depth > 0
    ? html`<span class="caption" aria-hidden="true" ${placedAt({ x, y: y - LINE_PIXELS }, view)}
        >${text}</span
      >`
    : nothing;
}
