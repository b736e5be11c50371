import type { Size } from '../../core/geometry/camera.js';

/** A place in the picture, in CSS pixels from its top left corner. */
export interface Point {
  x: number;
  y: number;
}

/** A part of the picture, in CSS pixels from its top left corner. */
export type Rectangle = Point & Size;
