import type { ErrorCode } from '../../core/errors.js';
import type { Box } from '../../core/geometry/bounds.js';
import type { Vec3 } from '../../core/geometry/vector.js';
import type { SettingValue } from './settings/settings.js';

/** Current counts, with the times of phases under `ms`. `Count` names those that are always there. */
export type Stats<Count extends string = never> = Record<Count, number> & {
  ms: Record<string, number>;
  [name: string]: unknown;
};

export interface LoadDetail {
  /** The file's name, or the preset's. */
  name: string;
  /** In the file's own coordinates. */
  bounds: Box;
  warnings: string[];
  /** Counts, such as `vertices` and `triangles`. */
  [count: string]: unknown;
}

export interface FigureEventDetails {
  'cg-load': LoadDetail;
  'cg-progress': { phase: string; fraction: number; stats: Stats };
  'cg-done': { stats: Stats };
  'cg-error': { message: string; code: ErrorCode };
  /** `camera` is the new text of the attribute `name`, which is `camera` or `observer-camera`. */
  'cg-camera': { name: string; camera: string; eye: Vec3; target: Vec3; fov: number };
  /** `name` is an attribute's, or that of something else which the user edited. */
  'cg-change': { name: string; value: SettingValue | object };
  /** Null when the user picked nothing. */
  'cg-pick': Record<string, unknown> | null;
  /** `index` counts the figure's steps from 0. It is −1, and `step` null, when a deck goes back before the first. */
  'cg-step': { step: HTMLElement | null; index: number };
}

export type FigureEventMap = { [Name in keyof FigureEventDetails]: CustomEvent<FigureEventDetails[Name]> };

declare global {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- the events bubble, so any target can hear them
  interface GlobalEventHandlersEventMap extends FigureEventMap {}
}

/** Each event's entry in the reference. */
export const FIGURE_EVENTS: Record<keyof FigureEventDetails, string> = {
  'cg-load': 'The input is read. `detail` has its `name`, counts, `bounds` and `warnings`.',
  'cg-progress':
    'Work advanced, and any new partial picture is on screen. `detail` has `phase`, `fraction` and `stats`.',
  'cg-done': 'The picture is final for the current input and view. `detail` has `stats`.',
  'cg-error': 'Something failed. `detail` has `message` and `code`.',
  'cg-camera': 'The reader moved the camera. `detail` has `name`, `camera`, `eye`, `target` and `fov`.',
  'cg-change': 'The reader changed a setting. `detail` has its `name` and `value`.',
  'cg-pick': 'The reader picked something. `detail` describes it, or is null for nothing.',
  'cg-step': 'A `<cg-step>` took effect. `detail` has the `step` and its `index`, from 0.',
};

export function emit<Name extends keyof FigureEventDetails>(
  target: EventTarget,
  name: Name,
  detail: FigureEventDetails[Name],
): void {
  target.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true }));
}
