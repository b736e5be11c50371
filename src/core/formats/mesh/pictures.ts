// The pictures that a model's materials use. One that is missing or unreadable costs a warning, never the model.
import { FigureError } from '../../errors.js';
import { halveImage, type Texture } from '../../geometry/color/image.js';
import { LIMITS } from '../../limits.js';
import type { OpenedSource } from '../archive/unpack.js';
import { checkedPixelCount, imageFormatOf, loadImageDecoder } from '../image/decode-image.js';
import type { ImageFormat } from '../image/image-header.js';
import type { InputFile } from '../source.js';
import { firstAndMore } from './mesh-parts.js';

export type Picture = Pick<Texture, 'image' | 'encoded'>;

/** The name of a companion, or a file that the model holds. */
export type PictureSource = string | InputFile;

interface Found {
  source: PictureSource;
  file: InputFile;
  format: ImageFormat;
  pixelCount: number;
}

/** The most pixels that one picture may keep, so that all fit the limit together and the small ones stay whole. */
function pixelShare(pixelCounts: number[]): number {
  const ascending = pixelCounts.toSorted((a, b) => a - b);
  let left = LIMITS.imagePixels;
  for (const [index, count] of ascending.entries()) {
    const share = left / (ascending.length - index);
    if (count > share) return share;
    left -= count;
  }
  return Infinity;
}

async function decodeWithin({ file, format }: Found, mostPixels: number): Promise<Picture> {
  const whole = (await loadImageDecoder(format))(file);
  let image = whole;
  while (image.width * image.height > mostPixels) image = halveImage(image);
  if (image !== whole || (format !== 'png' && format !== 'jpeg')) return { image };
  // A copy, since the bytes may be a view of a whole GLB.
  return { image, encoded: { mimeType: `image/${format}`, bytes: file.bytes.slice() } };
}

function warningsFor(missing: string[], faults: string[], wereReduced: boolean): string[] {
  const warnings: string[] = [];
  if (missing.length > 0) {
    warnings.push(
      `Textures were not found, and their surfaces have a plain colour: ${firstAndMore(missing.sort())}. Put them beside the model, or open all together.`,
    );
  }
  if (faults.length > 0) {
    const count = faults.length > 1 ? `${faults.length} textures were` : 'A texture was';
    warnings.push(`${count} replaced by a plain colour. ${faults.sort()[0]}`);
  }
  if (wereReduced) warnings.push('The largest textures were reduced, to 134 million pixels in all.');
  return warnings;
}

export async function loadPictures(
  opened: OpenedSource,
  sources: Iterable<PictureSource>,
): Promise<{ pictures: Map<PictureSource, Picture>; warnings: string[] }> {
  const missing: string[] = [];
  const faults: string[] = [];
  function note(source: PictureSource, thrown: unknown): void {
    if (!(thrown instanceof FigureError)) throw thrown;
    faults.push(thrown.message);
    if (typeof source === 'string') opened.discardCompanion(source);
  }

  async function find(source: PictureSource): Promise<Found[]> {
    try {
      const file = typeof source === 'string' ? await opened.findCompanion(source) : source;
      if (!file) {
        missing.push(source as string);
        return [];
      }
      const format = imageFormatOf(file);
      return [{ source, file, format, pixelCount: checkedPixelCount(file, format) }];
    } catch (thrown) {
      note(source, thrown);
      return [];
    }
  }

  const found = (await Promise.all([...new Set(sources)].map(find))).flat();
  const share = pixelShare(found.map(({ pixelCount }) => pixelCount));
  const pictures = new Map<PictureSource, Picture>();
  for (const each of found) {
    await decodeWithin(each, share).then(
      (picture) => pictures.set(each.source, picture),
      (thrown) => note(each.source, thrown),
    );
  }

  return { pictures, warnings: warningsFor(missing, faults, share < Infinity) };
}
