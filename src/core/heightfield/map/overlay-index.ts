import type { Box } from '../../geometry/bounds.js';
import { LineIndex } from './line-index.js';
import type { Overlay, Polylines } from './place-overlay.js';
import { sharesToMeters } from './shares.js';

/** An overlay that is ready to draw on one terrain. */
export interface OverlayIndex {
  lines?: LineIndex;
  points?: LineIndex;
}

export function indexOverlay({ lines, points }: Overlay, box: Box): OverlayIndex {
  const indexOf = ({ vertices: shares, ends }: Polylines): LineIndex | undefined => {
    const vertices = new Float64Array(shares.length);
    for (let at = 0; at < shares.length; at += 2)
      [vertices[at], vertices[at + 1]] = sharesToMeters(box, shares[at], shares[at + 1]);
    return ends.length > 0 ? new LineIndex({ vertices, ends }) : undefined;
  };
  const dots = {
    vertices: Float64Array.from(points.flatMap(({ at }) => [...at, ...at])),
    ends: Uint32Array.from(points, (_, index) => 2 * index + 2),
  };
  return { lines: indexOf(lines), points: indexOf(dots) };
}
