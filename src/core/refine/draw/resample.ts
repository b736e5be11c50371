import type { Size } from '../../geometry/camera.js';
import type { RgbaImage } from '../../geometry/color/image.js';
import { clamp } from '../../geometry/vector.js';
import { forEachIndex } from '../../slices.js';
import type { Work } from '../../work.js';

const TEXELS_PER_STEP = 1 << 19;
/** Weights are whole numbers out of `WHOLE`, which keeps the inner loop in integers. */
const WEIGHT_BITS = 8;
const WHOLE = 1 << WEIGHT_BITS;

/** For each of `to` texels, the two of `from` that it lies between, and the second's weight. */
function tapsFor(from: number, to: number, nearest: boolean): Int32Array {
  const taps = new Int32Array(3 * to);
  for (let at = 0; at < to; at++) {
    const exact = clamp(((at + 0.5) * from) / to - 0.5, 0, from - 1);
    const place = nearest ? Math.round(exact) : exact;
    taps.set([Math.floor(place), Math.ceil(place), Math.round(WHOLE * (place % 1))], 3 * at);
  }
  return taps;
}

/** An image at another size, which is not much smaller, by bilinear interpolation or from the `nearest` texels. */
export function* resample(image: RgbaImage, { width, height }: Size, nearest = false): Work<RgbaImage> {
  if (width === image.width && height === image.height) return image;
  const [columns, rows] = [tapsFor(image.width, width, nearest), tapsFor(image.height, height, nearest)];
  const [source, data] = [image.data, new Uint8Array(4 * width * height)];
  yield* forEachIndex('resample', height, Math.ceil(TEXELS_PER_STEP / width), (y) => {
    const upper = image.width * rows[3 * y];
    const lower = image.width * rows[3 * y + 1];
    const down = rows[3 * y + 2];
    for (let tap = 0, to = 4 * width * y; tap < 3 * width; tap += 3) {
      const across = columns[tap + 2];
      let a = (upper + columns[tap]) << 2;
      let b = (upper + columns[tap + 1]) << 2;
      let c = (lower + columns[tap]) << 2;
      let d = (lower + columns[tap + 1]) << 2;
      for (const pixelEnd = to + 4; to < pixelEnd; to++) {
        const above = source[a++] * (WHOLE - across) + source[b++] * across;
        const below = source[c++] * (WHOLE - across) + source[d++] * across;
        data[to] = (above * (WHOLE - down) + below * down + (WHOLE * WHOLE) / 2) >> (2 * WEIGHT_BITS);
      }
    }
  });
  return { width, height, data };
}
