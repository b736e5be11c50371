import { fromSrgb, toSrgbByte } from '../../srgb.js';

/** Decoded pixels: sRGB bytes with straight alpha, four to a pixel, top row first. */
export interface RgbaImage {
  width: number;
  height: number;
  data: Uint8Array;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** An image as a surface uses it. As in glTF, (0, 0) is its top left corner and (1, 1) its bottom right. */
export interface Texture {
  /** Several textures may share one. */
  image: RgbaImage;
  /** Along u and along v. */
  wrap: [Wrap, Wrap];
  /** Pixel art and palettes ask for sharp texels. */
  nearest?: boolean;
  /** The PNG or JPEG that `image` came from, so that a writer need not compress it again. */
  encoded?: { mimeType: 'image/png' | 'image/jpeg'; bytes: Uint8Array };
}

/** The linear value of each sRGB byte. */
export const LINEAR_OF_BYTE = Float64Array.from({ length: 256 }, (_, byte) => fromSrgb(byte / 255));

function wrapIndex(index: number, size: number, wrap: Wrap): number {
  if (index >= 0 && index < size) return index;
  if (wrap === 'clamp') return index < 0 ? 0 : size - 1;
  const period = wrap === 'mirror' ? 2 * size : size;
  const inPeriod = ((index % period) + period) % period;
  return inPeriod < size ? inPeriod : period - 1 - inPeriod;
}

/** Writes the linear RGB and the alpha at (u, v) to `out`, filtered bilinearly unless the texture is `nearest`. */
export function sampleTexture(
  { image, wrap, nearest }: Texture,
  u: number,
  v: number,
  out: Float64Array,
): void {
  const { width, height, data } = image;
  const x = nearest ? Math.floor(u * width) : u * width - 0.5;
  const y = nearest ? Math.floor(v * height) : v * height - 0.5;
  const left = Math.floor(x);
  const top = Math.floor(y);
  out[0] = out[1] = out[2] = out[3] = 0;
  for (let down = 0; down < 2; down++) {
    const row = wrapIndex(top + down, height, wrap[1]) * width;
    for (let across = 0; across < 2; across++) {
      const weight = (across ? x - left : 1 - x + left) * (down ? y - top : 1 - y + top);
      const at = 4 * (row + wrapIndex(left + across, width, wrap[0]));
      out[0] += weight * LINEAR_OF_BYTE[data[at]];
      out[1] += weight * LINEAR_OF_BYTE[data[at + 1]];
      out[2] += weight * LINEAR_OF_BYTE[data[at + 2]];
      out[3] += (weight * data[at + 3]) / 255;
    }
  }
}

/** The mean linear RGB and alpha. */
export function meanOfImage({ data }: RgbaImage): number[] {
  const sums = [0, 0, 0, 0];
  for (let at = 0; at < data.length; at += 4) {
    for (let channel = 0; channel < 3; channel++) sums[channel] += LINEAR_OF_BYTE[data[at + channel]];
    sums[3] += data[at + 3] / 255;
  }
  return sums.map((sum) => (4 * sum) / data.length);
}

/** Half as wide and high, rounded up: each pixel is the mean of four, in linear light. */
export function halveImage({ width, height, data }: RgbaImage): RgbaImage {
  const half = { width: Math.ceil(width / 2), height: Math.ceil(height / 2) };
  const out = new Uint8Array(4 * half.width * half.height);
  for (let y = 0, to = 0; y < height; y += 2) {
    const down = y + 1 < height ? 4 * width : 0;
    for (let x = 0; x < width; x += 2) {
      const across = x + 1 < width ? 4 : 0;
      let at = 4 * (y * width + x);
      for (let channel = 0; channel < 3; channel++, at++) {
        const upper = LINEAR_OF_BYTE[data[at]] + LINEAR_OF_BYTE[data[at + across]];
        const lower = LINEAR_OF_BYTE[data[at + down]] + LINEAR_OF_BYTE[data[at + down + across]];
        out[to++] = toSrgbByte((upper + lower) / 4);
      }
      out[to++] = (data[at] + data[at + across] + data[at + down] + data[at + down + across] + 2) >> 2;
    }
  }
  return { ...half, data: out };
}
