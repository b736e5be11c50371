// A picture of the ground: a GeoTIFF, or a PNG, JPEG or WebP with or without a world file.
import { FigureError } from '../errors.js';
import { LIMITS } from '../limits.js';
import { openSource, type OpenedSource } from './archive/unpack.js';
import { crsOfKeys } from './crs/geo-keys.js';
import type { Placement } from './crs/placement.js';
import { crsOfPrj } from './crs/prj.js';
import type { PlacedRaster } from './crs/raster-projection.js';
import { formatError } from './file-errors.js';
import { detectImageFormat, type ImageSize } from './image/image-header.js';
import { readImagePixels, sizeInHeader } from './raster/image-pixels.js';
import type { Pixels } from './raster/pixels.js';
import { applyMaskFile, withSidecars, type RasterMetadata } from './raster/sidecars.js';
import { toTexels, type ChannelUse, type Texels } from './raster/texels.js';
import { isTiff, openTiff, PHOTOMETRIC, type TiffImage } from './raster/tiff/directory.js';
import { bandNotes, geoTiffMetadata } from './raster/tiff/geotiff-metadata.js';
import { hasAlpha, readTiffPixels } from './raster/tiff/tiff-pixels.js';
import type { Source } from './source.js';

const PICTURE_EXTENSIONS = ['tif', 'tiff', 'png', 'jpg', 'jpeg', 'webp'];

export interface MapPicture extends PlacedRaster {
  texels: Texels;
  warnings: string[];
}

interface Decoded {
  pixels: Pixels;
  use: ChannelUse;
  metadata: RasterMetadata;
  warnings: string[];
}

const fits = ({ width, height }: ImageSize): boolean => width * height <= LIMITS.imagePixels;

function checkSize(name: string, size: ImageSize): void {
  const { width, height } = size;
  if (!(Number.isInteger(width + height) && width >= 1 && height >= 1))
    throw formatError(name, 'the picture has no pixels.');
  if (fits(size)) return;
  throw new FigureError(
    'limit',
    `${name} has ${width} × ${height} pixels, more than the limit of 134 million. Crop or resample it.`,
  );
}

/** The most bands that a camera has. A satellite with more lists them by wavelength, from blue. */
const CAMERA_BANDS = 4;

function colorBands(name: string, image: TiffImage, bands: number, warnings: string[]): number[] {
  const note = bandNotes(name, image);
  const all = Array.from({ length: bands }, (_, band) => band);
  const named = ['red', 'green', 'blue'].map((color) =>
    all.findIndex((band) =>
      ['COLORINTERP', 'DESCRIPTION'].some((key) => note(band, key)?.toLowerCase() === color),
    ),
  );
  if (!named.includes(-1)) return named;
  if (bands < 3) return [0, 0, 0];
  if (bands <= CAMERA_BANDS || image.photometric === PHOTOMETRIC.rgb) return [0, 1, 2];
  warnings.push(
    `${name} does not say which of its ${bands} bands are red, green and blue, so 3, 2 and 1 are shown.`,
  );
  return [2, 1, 0];
}

/** The placement of a copy with fewer pixels. */
function reduced({ origin, step, shear = [0, 0] }: Placement, across: number, down: number): Placement {
  const [column, row] = [(across - 1) / 2, (down - 1) / 2];
  return {
    origin: [origin[0] + column * step[0] + row * shear[0], origin[1] + column * shear[1] + row * step[1]],
    step: [across * step[0], down * step[1]],
    shear: [down * shear[0], across * shear[1]],
  };
}

async function decodeTiff(opened: OpenedSource): Promise<Decoded> {
  const { name } = opened.file;
  const tiff = openTiff(opened.file);
  const image = [tiff.image, ...tiff.overviews].find(fits) ?? tiff.image;
  checkSize(name, image);
  if (image.photometric === PHOTOMETRIC.cmyk)
    throw new FigureError('unsupported', `${name} is in CMYK. Save it as RGB.`);
  const metadata = await withSidecars(opened, geoTiffMetadata(name, tiff.image));
  metadata.placement &&= reduced(
    metadata.placement,
    tiff.image.width / image.width,
    tiff.image.height / image.height,
  );
  const pixels = await readTiffPixels(opened.file, { ...tiff, image }, metadata.noData);
  const warnings: string[] = [];
  if (pixels.channels !== image.channels) return { pixels, use: { rgb: [0, 1, 2] }, metadata, warnings };
  const alpha = hasAlpha(image) ? image.channels - 1 : undefined;
  const use = {
    rgb: colorBands(name, tiff.image, alpha ?? image.channels, warnings),
    alpha,
    noData: metadata.noData,
    isInverted: image.photometric === PHOTOMETRIC.whiteIsZero,
  };
  return { pixels, use, metadata, warnings };
}

async function decodeOther(opened: OpenedSource): Promise<Decoded> {
  const { file } = opened;
  if (!detectImageFormat(file.bytes))
    throw new FigureError(
      'unsupported',
      `${file.name} is not a GeoTIFF, PNG, JPEG or WebP picture. Save it as one of those.`,
    );
  checkSize(file.name, sizeInHeader(file));
  const pixels = await readImagePixels(file);
  const { channels } = pixels;
  const metadata = await withSidecars(opened, {});
  const use = {
    rgb: channels > 2 ? [0, 1, 2] : [0, 0, 0],
    alpha: channels % 2 === 0 ? channels - 1 : undefined,
    noData: metadata.noData,
  };
  return { pixels, use, metadata, warnings: [] };
}

/** Bad input rejects with a `FigureError`. */
export async function readPicture(source: Source): Promise<MapPicture> {
  const opened = await openSource(source, PICTURE_EXTENSIONS);
  const { pixels, use, metadata, warnings } = await (isTiff(opened.file) ? decodeTiff : decodeOther)(opened);
  const { width: columns, height: rows } = pixels;
  const { placement, prj, keys = {} } = metadata;
  const hide = (pixel: number): void => void ((pixels.hidden ??= new Uint8Array(columns * rows))[pixel] = 1);
  warnings.push(...(metadata.warnings ?? []), ...(await applyMaskFile(opened, [columns, rows], hide)));
  const georeference = placement && { placement, crs: prj ? crsOfPrj(prj.text) : crsOfKeys(keys) };
  return { name: opened.file.name, columns, rows, georeference, texels: toTexels(pixels, use), warnings };
}
