/** What the renderer draws. All three modes describe their pictures in these terms. */
import type { View } from '../../core/geometry/camera.js';
import type { Vec3 } from '../../core/geometry/vector.js';
import type { Geometry } from '../../core/morph/display/geometry.js';
import type { PlacedGeometry } from '../../core/morph/display/picking.js';
import type { Rgba } from '../figure/drawing/color.js';
import type { Lines, LineStyle } from '../figure/drawing/lines.js';

export interface Item extends PlacedGeometry {
  /** One colour, or one for each family. A family with none is left out. */
  colors: (Rgba | undefined)[];
  /** A ghost is see-through, and casts a fainter shadow. A decal lies on another item's surface. */
  role?: 'ghost' | 'decal';
}

export interface Stroke extends LineStyle {
  lines: Lines;
}

export interface Dots {
  points: Float32Array;
  color: Rgba;
  /** In CSS pixels. */
  size: number;
  onTop?: boolean;
}

export interface Layer {
  /** Pixels right and down by which the layer is moved on screen, so that shapes in a row are all seen alike. */
  shift?: [number, number];
  items: Item[];
  strokes?: Stroke[];
  dots?: Dots[];
  /** Places the strokes and dots. */
  matrix?: number[];
}

export interface Floor {
  up: Vec3;
  height: number;
  cell: number;
}

export interface Picture {
  view: View;
  layers: Layer[];
  floor?: Floor;
  /** Kept on the GPU though not drawn now, so that playback uploads nothing. */
  held?: Geometry[];
}

/** The pictures of a figure as it stands now, for any t. Later edits do not change them. */
export type PictureAt = (t: number) => Picture;

export const stillItem = (geometry: Geometry, matrix: number[], color: Rgba, role?: Item['role']): Item => ({
  geometry,
  t: 0,
  from: matrix,
  to: matrix,
  colors: [color],
  role,
});

export const blend = (from: Rgba, to: Rgba, t: number): Rgba =>
  from.map((value, channel) => (1 - t) * value + t * to[channel]) as Rgba;

/** The five values of t in a strip, and in superimposed instances. */
export const INSTANTS = [0, 0.25, 0.5, 0.75, 1];
