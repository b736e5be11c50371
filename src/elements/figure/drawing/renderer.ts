/** What an element's renderer is given, and what it must do. */
import type { Regl } from 'regl';
import type { Size } from '../../../core/geometry/camera.js';
import type { Rectangle } from '../screen-space.js';

/** One drawn picture: its size in CSS pixels, and the device pixels along each of those. */
export interface Frame extends Size {
  pixelRatio: number;
}

/**
 * Draws pictures with one regl context. The context can go at any time and a new renderer is then made,
 * so a picture holds plain arrays, and the renderer uploads whichever it has not seen.
 */
export interface Renderer<Picture> {
  /** The canvas starts transparent, and its colours are premultiplied. */
  draw(picture: Picture, frame: Frame): void;
}

/** A picture that draws itself, in place of the element's renderer. */
export type SelfDrawnPicture = (regl: Regl, frame: Frame) => void;

/** regl's viewport for a part of the frame. */
export function viewportOf({ x, y, width, height }: Rectangle, frame: Frame): Rectangle {
  const device = (pixels: number): number => Math.round(pixels * frame.pixelRatio);
  const [left, bottom] = [device(x), device(frame.height - y - height)];
  return { x: left, y: bottom, width: device(x + width) - left, height: device(frame.height - y) - bottom };
}
