import { encode } from 'fast-png';
import type { RgbaImage, Texture } from '../../geometry/color/image.js';

export const encodePng = ({ width, height, data }: RgbaImage): Uint8Array => encode({ width, height, data });

/** The file that a texture came from, or else a PNG of it. */
export const encodeTexture = ({
  image,
  encoded,
}: Pick<Texture, 'image' | 'encoded'>): NonNullable<Texture['encoded']> =>
  encoded ?? { mimeType: 'image/png', bytes: encodePng(image) };
