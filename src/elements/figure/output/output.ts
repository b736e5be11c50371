/** The options of `toBlob()` and `export()`. */
import { FigureError } from '../../../core/errors.js';
import type { Size } from '../../../core/geometry/camera.js';
import type { TaskContext } from '../stages/stage.js';
import type { Frame } from '../drawing/renderer.js';

export interface PictureOptions {
  /** In pixels. With one of the two, the figure's shape is kept; with neither, its size on screen. */
  width?: number;
  height?: number;
  /** In place of a size: so many pixels for each CSS pixel, with lines and text in proportion. */
  scale?: number;
  /** Add the legends and cards, in a band under the picture. */
  cards?: boolean;
  type?: 'image/png' | 'image/jpeg';
  /** A CSS colour, or `transparent`. The figure's own by default. */
  background?: string;
}

export interface ExportOptions {
  signal?: AbortSignal;
  [option: string]: unknown;
}

/** One of the formats of `export()`, and an entry of the Save menu. */
export interface Exporter {
  label: string;
  extension: string;
  /** Do not wait for running work to finish: save it as it stands. */
  atOnce?: boolean;
  run(options: ExportOptions, context: TaskContext): Blob | Promise<Blob>;
}

export function exporterOf(tag: string, exporters: Record<string, Exporter>, format: string): Exporter {
  if (Object.hasOwn(exporters, format)) return exporters[format];
  const formats = Object.keys(exporters).join(', ') || 'nothing';
  throw new FigureError('unsupported', `<${tag}> cannot export "${format}". It exports ${formats}.`);
}

/** A square canvas of this side takes 268 MB, and saving holds several. */
const MAX_PICTURE_SIDE = 8192;

/** The frame for a picture of the size asked for. */
export function frameFor({ scale, ...asked }: Partial<Size> & { scale?: number }, screen: Frame): Frame {
  const isSized = asked.width !== undefined || asked.height !== undefined;
  if (!isSized && scale === undefined) return screen;
  const aspect = screen.width / screen.height;
  const width = Math.round(asked.width ?? Math.max(1, asked.height! * aspect));
  const height = Math.round(asked.height ?? Math.max(1, width / aspect));
  const frame = isSized ? { width, height, pixelRatio: 1 } : { ...screen, pixelRatio: scale! };
  const sides = [frame.width, frame.height].map((side) => Math.round(side * frame.pixelRatio));
  if (sides.every((side) => side >= 1 && side <= MAX_PICTURE_SIDE)) return frame;
  throw new FigureError(
    'limit',
    `A picture's width and height must be from 1 to ${MAX_PICTURE_SIDE} pixels.`,
  );
}
