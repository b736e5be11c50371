import type { Size } from '../../core/geometry/camera.js';
import type { Extras } from '../ui/chrome.js';
import type { CameraControls } from './camera/camera-controls.js';
import type { Point } from './screen-space.js';
import type { Pane } from './camera/pane.js';
import type { Frame, SelfDrawnPicture } from './drawing/renderer.js';
import type { Drag, Pointer } from './interaction/input.js';

/**
 * What fills a figure and takes its input: the element itself, or a comparison while one is on show.
 * `Figure` describes each member but the last, where it offers them to an element.
 */
export interface Content<Picture> {
  picture(size: Size): Picture | SelfDrawnPicture | undefined;
  computePicture?(frame: Frame, background?: string): Promise<Picture | undefined>;
  pane?(size: Size): Pane | undefined;
  extras?(): Extras;
  cameraControls(at?: Point): CameraControls;
  grab?(pointer: Pointer): Drag | undefined;
  pick?(pointer: Pointer): void | Promise<void>;
  handleKey?(event: KeyboardEvent): boolean;
  /** Takes dropped files, which would otherwise become the element's input. */
  takeFiles?(files: File[]): void;
}
