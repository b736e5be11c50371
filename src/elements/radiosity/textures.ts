import type { Regl, Texture2D } from 'regl';
import type { RgbaImage, Texture } from '../../core/geometry/color/image.js';

const canvasOf = (width: number, height: number): CanvasRenderingContext2D =>
  Object.assign(document.createElement('canvas'), { width, height }).getContext('2d')!;

/** WebGL 1 repeats and mipmaps only textures whose sides are powers of two. Sides grow, so that no detail is lost. */
function withPowerOfTwoSides(
  image: RgbaImage,
  largest: number,
  isSharp: boolean,
): RgbaImage | HTMLCanvasElement {
  const [width, height] = [image.width, image.height].map((side) =>
    Math.min(largest, 2 ** Math.ceil(Math.log2(side))),
  );
  if (width === image.width && height === image.height) return image;
  const [source, resized] = [canvasOf(image.width, image.height), canvasOf(width, height)];
  source.putImageData(new ImageData(new Uint8ClampedArray(image.data), image.width), 0, 0);
  resized.imageSmoothingEnabled = !isSharp;
  resized.drawImage(source.canvas, 0, 0, width, height);
  return resized.canvas;
}

export function uploadTexture(regl: Regl, { image, wrap, nearest = false }: Texture): Texture2D {
  const pixels = withPowerOfTwoSides(image, regl.limits.maxTextureSize, nearest);
  return regl.texture({
    ...(pixels instanceof HTMLCanvasElement ? { data: pixels } : pixels),
    wrapS: wrap[0],
    wrapT: wrap[1],
    mag: nearest ? 'nearest' : 'linear',
    min: 'linear mipmap linear',
    // Floors are seen at a glancing angle.
    ...(regl.limits.maxAnisotropic > 1 && { anisotropic: Math.min(8, regl.limits.maxAnisotropic) }),
  });
}
