// Tells an elevation file's format, and reads it.
import { FigureError } from '../../errors.js';
import { sampleGlobe } from '../../geometry/globe-lattice.js';
import { rasterProjection, type PlacedRaster } from '../crs/raster-projection.js';
import { formatError, quote } from '../file-errors.js';
import { readHf } from '../hf/hf.js';
import type { InputFile } from '../source.js';
import { peekText } from '../text.js';
import { extensionOf, type OpenedSource } from '../archive/unpack.js';
import { readAsc } from './text/asc.js';
import { readBil } from './binary/bil.js';
import type { GridFile } from './grid-file.js';
import { readHgt } from './binary/hgt.js';
import { detectImageFormat } from '../image/image-header.js';
import { applyMaskFile, findSidecar, withPrj, withSidecars } from '../raster/sidecars.js';
import { SIDECAR_NAME } from '../raster/sidecar-names.js';
import { isTiff } from '../raster/tiff/directory.js';
import { readGeoTiff } from './geotiff.js';
import { describeHeights } from './metadata.js';
import { readPgm } from './binary/pgm.js';
import { readImage } from './image.js';
import { finishGrid, type Raster } from './raster.js';
import { readRaw } from './binary/raw.js';
import { isUsgsDem, readUsgsDem } from './text/usgs-dem.js';
import { readXyzOrMatrix } from './text/xyz.js';

const READERS = {
  hf: readHf,
  hgt: readHgt,
  raw: readRaw,
  pgm: readPgm,
  dem: readUsgsDem,
  asc: readAsc,
  table: readXyzOrMatrix,
};

type DetectedFormat = keyof typeof READERS | 'bil' | 'tiff' | 'image';

/** The formats that GDAL writes, and so may leave an `.aux.xml` and a `.msk` beside. */
const WRITTEN_BY_GDAL: DetectedFormat[] = ['tiff', 'image', 'asc', 'bil'];

/** These have no signature, and their first bytes could spell anything. */
const BY_EXTENSION: Record<string, DetectedFormat> = {
  hf: 'hf',
  hgt: 'hgt',
  r16: 'raw',
  r32: 'raw',
  raw: 'raw',
  flt: 'bil',
  bil: 'bil',
};

/** What people mistake for a grid that we read, by its first bytes. */
const LOOKALIKES: [RegExp, string][] = [
  [/^(GIF8|BM|P[36]\s)/s, 'a picture in a format that is not read. Save it as a PNG'],
  [/^LASF/, 'a lidar point cloud. Make a grid from it first'],
  [
    /^(CDF|\x89HDF|EHFA_|DS[ABR][AB]|UHL1|binterr|....jP {2})/s,
    'in a format that is not read. Convert it to GeoTIFF, as gdal_translate does',
  ],
];

/** Enough to reach a text's header past any title and comments. */
const HEAD_BYTES = 8192;

const signatureOf = ({ bytes }: InputFile): string => String.fromCharCode(...bytes.subarray(0, 16));

/** By content where that is telling, and else by extension. */
function detectGridFormat(file: InputFile): DetectedFormat {
  const signature = signatureOf(file);
  const extension = extensionOf(file.name);
  if (SIDECAR_NAME.test(file.name)) {
    throw formatError(file.name, 'this only describes a grid. Open it together with the grid.');
  }
  if (Object.hasOwn(BY_EXTENSION, extension)) return BY_EXTENSION[extension];
  if (isTiff(file)) return 'tiff';
  if (detectImageFormat(file.bytes)) return 'image';
  const head = peekText(file, HEAD_BYTES);
  if (/^\s*P[25][\s#]/.test(head)) return 'pgm';
  if (isUsgsDem(file)) return 'dem';
  if (/^[\s"]*n(cols|rows)\b/im.test(head) || /^[\s"]*(cellsize\b|cols\s*:)/im.test(head)) return 'asc';
  // Text has no control characters but spaces, and DOS's mark for the end of a file.
  const isText = !/[^\P{Cc}\s]/u.test(head.replace('\x1a', ''));
  if (extension === 'dem') return isText ? 'dem' : 'bil';
  const lookalike = LOOKALIKES.find(([pattern]) => pattern.test(signature));
  if (lookalike && !(isText && signature.startsWith('BM')))
    throw new FigureError('unsupported', `${file.name} is ${lookalike[1]}.`);
  if (/^(xyz|csv|tsv|asc)$/.test(extension) || (isText && /^(txt|dat|grd|)$/.test(extension))) return 'table';
  const start = quote(head.trim());
  if (/^(tiff?|png|pgm|jpe?g|webp)$/.test(extension))
    throw formatError(
      file.name,
      `it starts with ${start}, so it is not a .${extension} file. Check its address.`,
    );
  throw new FigureError(
    'unsupported',
    `${file.name} starts with ${start} and is in no known elevation format. Save it as GeoTIFF.`,
  );
}

async function findHeader(opened: OpenedSource): Promise<InputFile> {
  const header = await findSidecar(opened, 'hdr');
  if (header) return header;
  const { name } = opened.file;
  throw formatError(
    name,
    `its size and type are in ${name.replace(/\w+$/, 'hdr')}, which is missing. Open the two together, or keep them side by side.`,
  );
}

async function readRaster(opened: OpenedSource, format: DetectedFormat): Promise<Raster> {
  const { file } = opened;
  if (format === 'tiff') return readGeoTiff(opened);
  if (format === 'image') return readImage(opened);
  const raster = format === 'bil' ? readBil(file, await findHeader(opened)) : READERS[format](file);
  const { placement, noData, scale, system } = raster;
  const own = { placement, noData, scale, hasSystem: !!system };
  const complete = WRITTEN_BY_GDAL.includes(format) ? withSidecars : withPrj;
  return describeHeights(file.name, raster, await complete(opened, own));
}

/** A grid with no known place is still a terrain, so the reason is kept for whatever needs the place. */
async function locate(raster: PlacedRaster): Promise<GridFile['globe']> {
  try {
    const lattice = sampleGlobe(raster.columns, raster.rows, (await rasterProjection(raster)).toGlobe);
    return (
      lattice ?? { code: 'format', message: `${raster.name} reaches beyond the edge of its map projection.` }
    );
  } catch (thrown) {
    if (!(thrown instanceof FigureError)) throw thrown;
    return { code: thrown.code, message: thrown.message };
  }
}

export async function readOpenedGrid(opened: OpenedSource): Promise<GridFile> {
  const format = detectGridFormat(opened.file);
  const raster = await readRaster(opened, format);
  if (WRITTEN_BY_GDAL.includes(format)) {
    const { columns, rows, samples, warnings = [] } = raster;
    raster.warnings = [
      ...warnings,
      ...(await applyMaskFile(opened, [columns, rows], (pixel) => (samples[pixel] = NaN))),
    ];
  }
  const file = finishGrid(opened.file.name, raster);
  return { ...file, globe: await locate({ ...file, ...file.grid }) };
}
