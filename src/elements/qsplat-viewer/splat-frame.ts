import type { Shading } from '../../core/geometry/sphere-tree.js';
import type { SplatRequest, SplatResult } from '../../core/splat/service/model.js';
import type { Pane } from '../figure/camera/pane.js';
import type { Frame } from '../figure/drawing/renderer.js';
import type { Model } from './models.js';
import type { Shape } from './settings.js';

/** All that decides a picture, but for the model. With no pixel size in its request, detail adapts. */
export interface FramePlan {
  request: Omit<SplatRequest, 'pixelSize'> & { pixelSize: number | undefined };
  panes: Pane[];
  size: Frame;
  shape: Shape;
  shading: Shading;
}

/**
 * One picture's cut, with the cameras that it was made for. It is only ever drawn through those, so no holes show in
 * motion. A large one takes several refreshes of the screen to draw.
 */
export interface SplatFrame extends FramePlan {
  model: Model;
  request: SplatRequest;
  splats: SplatResult;
  traverseMs: number;
}

/** A Gaussian splat is drawn twice: once to find the nearest surface, and once to blend with it. */
export const passesOf = (shape: Shape): number => (shape === 'gaussian' ? 2 : 1);

/** How many splats must be drawn to finish a frame, over all its panes and passes. */
export const drawsOf = ({ splats, panes, shape }: SplatFrame): number =>
  splats.count * panes.length * passesOf(shape);
