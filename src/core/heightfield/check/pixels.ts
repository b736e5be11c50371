/** Looks at pixels of a picture, which are given by their places in it, row by row. */
import type { Picture } from './picture.js';

/** The median colour of some pixels. It is NaN if there are none. */
export const medianColor = ({ values }: Picture, pixels: number[]): number[] =>
  [0, 1, 2].map(
    (channel) =>
      new Float32Array(pixels.map((pixel) => values[3 * pixel + channel])).sort()[pixels.length >> 1] ?? NaN,
  );

export const isColor = ({ values }: Picture, pixel: number, color: number[], tolerance: number): boolean =>
  Math.abs(values[3 * pixel] - color[0]) <= tolerance &&
  Math.abs(values[3 * pixel + 1] - color[1]) <= tolerance &&
  Math.abs(values[3 * pixel + 2] - color[2]) <= tolerance;

/** At most `count` of some pixels, evenly spaced. */
export const thinned = (pixels: number[], count: number): number[] =>
  pixels.filter((_, at) => at % Math.ceil(pixels.length / count) === 0);

/** The pixels round one, and itself. The array is used again by the next call. */
export function neighborhoods({ width, height }: Picture): (pixel: number) => Int32Array {
  const around = new Int32Array(9);
  return (pixel) => {
    const column = pixel % width;
    const row = (pixel - column) / width;
    for (let dy = -1, at = 0; dy <= 1; dy++) {
      for (let dx = -1; dx <= 1; dx++)
        around[at++] =
          Math.min(height - 1, Math.max(0, row + dy)) * width + Math.min(width - 1, Math.max(0, column + dx));
    }
    return around;
  };
}
