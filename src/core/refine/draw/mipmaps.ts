import type { Size } from '../../geometry/camera.js';
import { halveImage, type RgbaImage, type Texture } from '../../geometry/color/image.js';
import { mapWork } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Batch } from './batches.js';
import { resample } from './resample.js';

const PHASE = 'textures';
/** The most that a model's textures may have in all on the GPU, where that takes 360 MB with their mipmaps. */
const MOST_TEXELS = 2 ** 26;
/** A texture with sharp texels is stretched to at least 2 to this power, so that they stay about equally wide. */
const LEAST_SHARP_EXPONENT = 10;
/** A side within this many octaves above a power of two, which is 7%, shrinks to it. Any other grows to the next. */
const SHRINK_OCTAVES = 0.1;

/** A batch as WebGL 1 needs it. Batches that share an image share its `levels`. */
export interface GpuBatch extends Omit<Batch, 'texture'> {
  texture?: Omit<Texture, 'image' | 'encoded'> & { levels: RgbaImage[] };
}

/** WebGL 1 repeats and mipmaps only a picture whose sides are powers of two. */
function powerOfTwoFor(side: number, isSharp = false): number {
  const exponent = Math.log2(side);
  if (Number.isInteger(exponent)) return side;
  if (isSharp) return 2 ** Math.max(LEAST_SHARP_EXPONENT, Math.ceil(exponent));
  return 2 ** Math.ceil(exponent - SHRINK_OCTAVES);
}

/** The size of each texture on the GPU: powers of two, all halved alike until they fit together. */
export function sizesOnGpu(textures: Texture[]): Size[] {
  const sides = textures.map(({ image, nearest }) =>
    [image.width, image.height].map((side) => powerOfTwoFor(side, nearest)),
  );
  const texels = sides.reduce((sum, [width, height]) => sum + width * height, 0);
  const halvings = Math.max(0, Math.ceil(Math.log2(texels / MOST_TEXELS) / 2));
  const halved = (side: number): number => Math.max(1, side >> halvings);
  return sides.map(([width, height]) => ({ width: halved(width), height: halved(height) }));
}

/** The GPU would average sRGB bytes, which darkens fine patterns. These levels are averaged in linear light. */
function* mipmap({ image, nearest }: Texture, size: Size): Work<RgbaImage[]> {
  while (Math.log2(Math.max(image.width / size.width, image.height / size.height)) > SHRINK_OCTAVES)
    image = halveImage(image);
  const levels = [yield* resample(image, size, nearest)];
  for (let [level] = levels; level.width > 1 || level.height > 1;) {
    level = halveImage(level);
    levels.push(level);
    yield { phase: PHASE, fraction: 1 };
  }
  return levels;
}

export function* withMipmaps(batches: Batch[]): Work<GpuBatch[]> {
  const byImage = new Map(batches.flatMap(({ texture }) => (texture ? [[texture.image, texture]] : [])));
  const textures = [...byImage.values()];
  const sizes = sizesOnGpu(textures);
  const mipmaps = yield* mapWork(PHASE, textures, (texture, index) => mipmap(texture, sizes[index]));
  const levels = new Map(textures.map(({ image }, index) => [image, mipmaps[index]]));
  return batches.map(({ texture, ...rest }) => ({
    ...rest,
    texture: texture && { levels: levels.get(texture.image)!, wrap: texture.wrap, nearest: texture.nearest },
  }));
}
