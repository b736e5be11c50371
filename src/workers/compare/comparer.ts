/**
 * What the page needs of a checked result, whatever its kind. "Yours" is that result, "ours" is the right one, and
 * "given" is what the checked program was told besides its input file.
 */
import type { Verdict, Where } from '../../core/checking/verdict.js';
import type { Source } from '../../core/formats/source.js';
import type { Box } from '../../core/geometry/bounds.js';
import type { Camera, Ray, Size } from '../../core/geometry/camera.js';
import type { Framing } from '../../core/geometry/camera/framing.js';
import type { RgbaImage } from '../../core/geometry/color/image.js';
import type { Vec3 } from '../../core/geometry/vector.js';
import type { Drawing, ColorKey } from './drawing.js';

export type PaneName = 'yours' | 'ours' | 'difference';

/** The figure's settings that say what the checked program was given. */
export interface GivenSettings {
  compareAs?: string;
  compareSize: string;
  hemicube?: number;
  pixelError: number;
  criteria: string;
  exaggeration: number | 'auto';
  t: number;
}

export interface CheckInput {
  /** The checked file. */
  source: Source;
  given: GivenSettings;
  /** The figure's camera for a picture of this size, in the model's coordinates. */
  cameraFor(size: Size): Promise<Camera>;
}

/** What holds for the whole result, whichever place is inspected. */
export interface Summary {
  /** Of the checked file. */
  name: string;
  verdict: Verdict;
  /** What drawings and rays are relative to. */
  origin: Vec3;
  /** Round all that is drawn, in the model's coordinates. */
  box: Box;
  /** The panes are first seen through the figure's camera, or framed like this if it has no `camera`. */
  framing?: Omit<Framing, 'up'>;
  /** The figure lays its shapes out in a space of its own, so its `camera` means nothing here. */
  ignoresCamera?: boolean;
  /** The size of the checked program's picture, if it made one. Otherwise the panes are square. */
  size?: Size;
  /** The panes hold pictures, which are a unit high in the plane z = 0. */
  isFlat?: boolean;
  /** Says what a click does. */
  hint: string;
}

export interface Row {
  name: string;
  yours: number[] | string;
  ours: number[] | string;
}

/** The card about one place. */
export interface Inspection {
  title: string;
  /** In the model's coordinates. */
  point?: Vec3;
  rows: Row[];
  /** What is the same in both results. */
  facts?: Record<string, number | string>;
  illustration?: { image: RgbaImage; caption: string };
  /** What the element's own inspector needs for this place. */
  forElement?: unknown;
}

export interface PaneContents {
  drawings: Record<PaneName, Drawing>;
  legends: ColorKey[];
  inspection?: Inspection;
}

/** A checked result, which stays in the worker. Each kind of result has a file that makes one. */
export interface Comparer {
  summary(): Summary;
  /** The whole result, or one place in it. */
  show(where?: Where): PaneContents;
  /** The place that a click meets. `current` is the one that is shown. */
  pick(ray: Ray, pane: PaneName, current?: Where): Where | undefined;
}

/** Leaves out a verdict's drawing data, which stay in the worker. */
export const plainVerdict = ({ ok, findings, assumptions }: Verdict, ...assumed: string[]): Verdict => ({
  ok,
  findings,
  assumptions: [...assumed, ...assumptions],
});
