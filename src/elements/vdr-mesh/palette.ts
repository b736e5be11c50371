import type { Reason } from '../../core/refine/draw/triangle-buffer.js';
import { INK, type Rgba } from '../figure/drawing/color.js';

export const REASON_COLORS: Record<Reason, Rgba> = {
  error: INK.green,
  orientation: INK.orange,
  frustum: INK.blue,
  leaf: INK.purple,
  pending: INK.red,
};

/** From the roots to the deepest leaves. Most of a front lies in the lower half, so that has the most change. */
export const DEPTH_COLORS: Rgba[] = [
  [0.33, 0.25, 0.6, 1],
  [0.3, 0.4, 0.8, 1],
  [0.25, 0.62, 0.86, 1],
  [0.3, 0.78, 0.66, 1],
  [0.84, 0.88, 0.4, 1],
  [0.97, 0.64, 0.28, 1],
  [0.88, 0.32, 0.3, 1],
  [0.66, 0.18, 0.4, 1],
];
