import type { Camera, Size } from '../../geometry/camera.js';
import type { Coloring } from '../options.js';
import type { Rgb, TerrainStyle } from '../scene/scene.js';
import type { SunAngles } from '../scene/sun.js';
import type { Traversal } from '../terrain.js';

/** How a terrain and its scene are to be traced and shown. What is left out is as the scene has it. */
export interface ShadingOptions extends Pick<TerrainStyle, 'normals' | 'sides'> {
  traversal: Traversal;
  /** From the grid's north. Below the horizon it gives no light. */
  sun: SunAngles;
  /** Stretches everything upwards, the camera's position included. The sun stays where it is. */
  exaggeration: number;
  /** QAEB's stride, in pixels. */
  pixelError: number;
  colorBy?: Coloring;
  color?: Rgb;
  /** Metres of height between contours. Without it there are none. */
  contourInterval?: number;
  /** Traced pixels to a CSS pixel, in which the widths of lines are given. */
  lineScale?: number;
  /** Leave the picture transparent where the scene would have its background. */
  cutOut?: boolean;
}

/** All that one picture depends on, besides the terrain and the scene. */
export interface RenderSettings extends Camera, Size, ShadingOptions {}

export const coloringOf = (
  { colorBy, color }: Pick<ShadingOptions, 'colorBy' | 'color'>,
  style: TerrainStyle = {},
): Coloring => colorBy ?? ((color ?? style.color) ? 'single' : 'height');
