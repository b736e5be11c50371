import { MAX_SECONDS } from '../../../core/animation/limits.js';
import { FigureError } from '../../../core/errors.js';
import type { Size } from '../../../core/geometry/camera.js';
import { frameFor, type ExportOptions } from '../../figure/output/output.js';
import type { TaskContext } from '../../figure/stages/stage.js';
import type { Frame } from '../../figure/drawing/renderer.js';
import { FRAMES_PER_SECOND, type Playback } from '../playback.js';
import type { PictureAt, Picture } from '../scene.js';

export interface VideoSource {
  playback: Playback;
  /** The end is the same picture as the start, so the last frame stops short of it. */
  loops(): boolean;
  size(): Size;
  pictures(size: Size): PictureAt;
  background(asked?: string): string;
  capture(picture: Picture, frame: Frame, background: string): HTMLCanvasElement;
}

export interface Encoder {
  /** Adds what the canvas holds now as the next frame. */
  add(): Promise<void> | void;
  finish(): Promise<Blob> | Blob;
  cancel?(): Promise<void>;
}

export type VideoFormat = 'webm' | 'mp4' | 'gif';

const DEFAULT_WIDTHS: Record<VideoFormat, number> = { webm: 960, mp4: 960, gif: 480 };
/** Browsers slow down a GIF whose delays are under two hundredths of a second. */
const MAX_FPS: Record<VideoFormat, number> = { webm: 120, mp4: 120, gif: 50 };
const MAX_FRAMES = 18_000;

function numberOption(
  options: ExportOptions,
  name: string,
  fallback: number,
  min: number,
  max: number,
): number {
  const value = options[name] ?? fallback;
  if (typeof value === 'number' && value >= min && value <= max) return value;
  throw new FigureError('attribute', `A video's ${name} must be a number from ${min} to ${max}.`);
}

/** A turn of the event loop that, unlike a timer, is not slowed in a hidden tab. */
const nextTask = (): Promise<unknown> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(0);
  });

/** Frames are drawn one by one at their own times, so a slow machine only takes longer. */
export async function record(
  format: VideoFormat,
  options: ExportOptions,
  { signal, progress }: TaskContext,
  source: VideoSource,
): Promise<Blob> {
  const { bounces, seconds } = source.playback;
  const fps = numberOption(options, 'fps', FRAMES_PER_SECOND, 1, MAX_FPS[format]);
  const duration = numberOption(options, 'duration', bounces ? 2 * seconds : seconds, 0.01, 2 * MAX_SECONDS);
  const count = Math.max(2, Math.round(duration * fps));
  if (count > MAX_FRAMES) {
    throw new FigureError(
      'limit',
      `This video would have ${count} frames, and the limit is 18,000. Ask for a lower fps or a shorter duration.`,
    );
  }
  const asked = options as Partial<Size> & { background?: string };
  const exact = frameFor(
    (asked.width ?? asked.height) === undefined ? { width: DEFAULT_WIDTHS[format] } : asked,
    { ...source.size(), pixelRatio: 1 },
  );
  // Video codecs store colour in blocks of two by two pixels.
  const [width, height] = [exact.width, exact.height].map((side) =>
    format === 'gif' ? side : side + (side % 2),
  );
  const frame = { width, height, pixelRatio: 1 };
  const [pictures, background] = [source.pictures(frame), source.background(asked.background)];
  const lastFrame = bounces || source.loops() ? count : count - 1;

  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = Object.assign(canvas.getContext('2d', { willReadFrequently: true })!, {
    fillStyle: 'white',
  });
  const encoder =
    format === 'gif'
      ? (await import('./gif.js')).gifEncoder(context, fps)
      : await (await import('./movie.js')).movieEncoder(canvas, fps, format);
  try {
    for (let index = 0; index < count; index++) {
      signal.throwIfAborted();
      const share = index / lastFrame;
      context.fillRect(0, 0, width, height);
      context.drawImage(
        source.capture(pictures(bounces ? 1 - Math.abs(1 - 2 * share) : share), frame, background),
        0,
        0,
      );
      await encoder.add();
      progress({ phase: 'video', fraction: (index + 1) / count });
      await nextTask();
    }
    return await encoder.finish();
  } catch (thrown) {
    await encoder.cancel?.();
    throw thrown;
  }
}
