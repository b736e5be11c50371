import type { RgbaImage } from '../../geometry/color/image.js';
import type { Comparison } from './fit.js';
import type { Picture } from './picture.js';

export interface VerdictImages {
  /** Depths are grey, and lighter when nearer the top of their range. */
  yours: RgbaImage;
  /** With the choices and the colours of the checked picture, from which it copies what is not judged. */
  ours: RgbaImage;
  /** Grey by how much the two differ, and red where a pixel is at fault. */
  difference: RgbaImage;
  /** Red, green and blue of each pixel, in the checked picture's own units. */
  values: [yours: Float32Array, ours: Float32Array];
}

/** `white` is the value to show as that. */
export function verdictImages(
  { width, height, values }: Picture,
  { ours, faults }: Comparison,
  white: number,
): VerdictImages {
  const imageOf = (valueAt: (at: number) => number): RgbaImage => {
    const data = new Uint8ClampedArray(4 * width * height).fill(255);
    // Every fourth byte is skipped, and stays as the alpha.
    for (let at = 0; at < values.length; at++) data[at + Math.floor(at / 3)] = (255 * valueAt(at)) / white;
    return { width, height, data: new Uint8Array(data.buffer) };
  };
  const difference = imageOf((at) => Math.abs(values[at] - ours[at]));
  for (const pixels of faults.values())
    for (const pixel of pixels) difference.data.set([255, 0, 0], 4 * pixel);
  return {
    yours: imageOf((at) => values[at]),
    ours: imageOf((at) => ours[at]),
    difference,
    values: [values, ours],
  };
}
