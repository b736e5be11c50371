import { FigureError } from '../../../core/errors.js';
import type { Size } from '../../../core/geometry/camera.js';
import type { TaskContext } from '../stages/stage.js';
import type { Frame } from '../drawing/surface.js';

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

export function encodePicture(canvas: HTMLCanvasElement, type: string): Promise<Blob> {
  if (type !== 'image/png' && type !== 'image/jpeg') {
    throw new FigureError('unsupported', `A picture's type must be image/png or image/jpeg, not ${type}.`);
  }
  if (type === 'image/jpeg') {
    // JPEG has no transparency, and browsers would turn it black.
    const context = Object.assign(canvas.getContext('2d')!, {
      globalCompositeOperation: 'destination-over',
      fillStyle: 'white',
    });
    context.fillRect(0, 0, canvas.width, canvas.height);
  }
  const tooLarge = new FigureError(
    'limit',
    'The picture is too large for this browser. Ask for a smaller one.',
  );
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(tooLarge)), type, 0.92),
  );
}

export function offerDownload(blob: Blob, fileName: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  // The browser opens the URL some time after the click.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Opens the browser's file picker. `onChosen` is not called if the user cancels. */
export function chooseFiles(onChosen: (files: File[]) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true });
  input.onchange = () => input.files?.length && onChosen([...input.files]);
  input.click();
}
