// Resamples a picture from its own coordinate system onto a terrain's.
import { WGS84_DEGREES, type Crs, type Georeference } from '../../formats/crs/crs.js';
import { pointAt, sampleAt, type Point2 } from '../../formats/crs/placement.js';
import { rasterProjection, type PlacedRaster } from '../../formats/crs/raster-projection.js';
import type { Texels } from '../../formats/raster/texels.js';
import type { MapPicture } from '../../formats/read-picture.js';
import { halveTexels, makeDrape, sampleTexels, type Drape, type DrapeWindow } from './drape.js';
import { assumedDatumWarnings, missError, projectionFor, type Layer } from './layer.js';
import { evenShares, isOnTerrain } from './shares.js';

/** With their pyramid, this many texels take 89 MB in each worker. */
const MOST_TEXELS = 4096 ** 2;
/** Resampling at the picture's own spacing would blur it. */
const OVERSAMPLING = 1.5;
/** Between projected places this many texels apart, the others are interpolated. */
const BLOCK = 32;
/** The overlap of a picture and a terrain is found on a lattice of this many intervals each way. */
const OVERLAP_INTERVALS = 48;
/** In the source's texels: a block is interpolated if that misplaces its middle by less than this. */
const MOST_BLOCK_ERROR = 1 / 4;
/** Even a picture of a few pixels gets so many texels a side, so that it ends at its true edge. */
const FEWEST_TEXELS = 256;
/** The picture's scale at a place is measured over this many times less than the window. */
const SCALE_DIVISOR = 1000;

/** Between shares of the terrain and the picture's pixels, whose centres are at whole numbers. */
interface Mapping {
  toPicture(x: number, y: number): Point2;
  toTerrain(column: number, row: number): Point2;
  warnings: string[];
}

const WHOLE: DrapeWindow = { left: 0, top: 0, right: 1, bottom: 1 };

function stretchedDrape({ texels, columns, rows }: MapPicture, terrain: PlacedRaster): Drape {
  while (texels.data.length > MOST_TEXELS) texels = halveTexels(texels);
  if (columns !== terrain.columns || rows !== terrain.rows) return makeDrape(texels, WHOLE);
  // A picture with a pixel for each sample has them on the samples, and so reaches half a cell past the edges.
  const [x, y] = [0.5 / (columns - 1), 0.5 / (rows - 1)];
  return makeDrape(texels, { left: -x, top: -y, right: 1 + x, bottom: 1 + y });
}

/** A picture in metres would have to lie beside its map's origin, and have pixels of under a centimetre. */
const looksLikeDegrees = ({ placement: { origin, step } }: Georeference): boolean =>
  Math.abs(origin[0]) <= 360 && Math.abs(origin[1]) <= 90 && Math.abs(step[0]) < 0.01;

const toShares = ({ columns, rows }: PlacedRaster, [column, row]: Point2): Point2 => [
  column / (columns - 1),
  row / (rows - 1),
];
const toSample = ({ columns, rows }: PlacedRaster, x: number, y: number): Point2 => [
  x * (columns - 1),
  y * (rows - 1),
];

/** In one coordinate system there is nothing to project, so it need not be one that we know. */
function directMapping(picture: MapPicture, terrain: PlacedRaster, crs: Crs | undefined): Mapping {
  const [own, other] = [picture.georeference!, terrain.georeference!];
  const [silent, known] = crs ? [terrain, picture] : [picture, terrain];
  const assumption = `${silent.name} names no coordinate system, and is taken to be in that of ${known.name}.`;
  return {
    toPicture: (x, y) => sampleAt(own.placement, ...pointAt(other.placement, ...toSample(terrain, x, y))),
    toTerrain: (column, row) =>
      toShares(terrain, sampleAt(other.placement, ...pointAt(own.placement, column, row))),
    warnings: !crs === !other.crs ? [] : [assumption],
  };
}

/** By way of longitude and latitude. */
async function projectedMapping(
  picture: MapPicture,
  terrain: PlacedRaster,
  crs: Crs | undefined,
): Promise<Mapping> {
  const own = picture.georeference!;
  const placed = { ...picture, georeference: { ...own, crs, isAssumed: !own.crs } };
  const ground = await projectionFor(picture.name, terrain);
  const map = await rasterProjection(placed);
  return {
    toPicture: (x, y) => map.toMap(...ground.toGlobe(...toSample(terrain, x, y))),
    toTerrain: (column, row) => toShares(terrain, ground.toMap(...map.toGlobe(column, row))),
    warnings: [placed, terrain].flatMap(assumedDatumWarnings),
  };
}

async function mappingOf(picture: MapPicture, terrain: PlacedRaster): Promise<Mapping> {
  const own = picture.georeference!;
  const other = terrain.georeference;
  const crs = own.crs ?? (other?.crs && looksLikeDegrees(own) ? WGS84_DEGREES : undefined);
  // Two rasters in degrees are projected all the same, since their longitudes may differ by a whole turn.
  const isSameSystem = JSON.stringify(crs) === JSON.stringify(other?.crs) && !looksLikeDegrees(own);
  const isDirect = other && (!crs || !other.crs || isSameSystem);
  return (isDirect ? directMapping : projectedMapping)(picture, terrain, crs);
}

const isInside = ({ columns, rows }: PlacedRaster, column: number, row: number): boolean =>
  column >= -0.5 && row >= -0.5 && column <= columns - 0.5 && row <= rows - 0.5;

/** Places that are on both, as shares of the terrain. Either may be far the smaller, so both are sampled. */
function commonPlaces(picture: MapPicture, { toPicture, toTerrain }: Mapping): Point2[] {
  const shares = evenShares(OVERLAP_INTERVALS);
  const ofPicture = shares.map(([x, y]) => toTerrain(x * picture.columns - 0.5, y * picture.rows - 0.5));
  return [
    ...shares.filter(([x, y]) => isInside(picture, ...toPicture(x, y))),
    ...ofPicture.filter(isOnTerrain),
  ];
}

function windowRound(places: Point2[]): DrapeWindow {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const shares = places.map((place) => place[axis]);
    const [low, high] = [Math.min(...shares), Math.max(...shares)];
    // The true edge may lie between two places.
    const margin = (2 * (high - low || 1)) / OVERLAP_INTERVALS;
    return [Math.max(0, low - margin), Math.min(1, high + margin)];
  });
  return { left, top, right, bottom };
}

/** `locate` gives the picture's pixel for a texel. `source` is the picture, `reduction` times smaller each way. */
function resample(
  picture: MapPicture,
  source: Texels,
  reduction: number,
  { width, height }: Omit<Texels, 'data'>,
  locate: (x: number, y: number) => Point2,
): Texels {
  const data = new Uint32Array(width * height);
  for (let top = 0; top < height; top += BLOCK) {
    for (let left = 0; left < width; left += BLOCK) {
      const [a, b, c, d] = [0, 1, 2, 3].map((corner) =>
        locate(left + BLOCK * (corner & 1), top + BLOCK * (corner >> 1)),
      );
      const between = (axis: number, u: number, v: number): number =>
        (a[axis] + (b[axis] - a[axis]) * u) * (1 - v) + (c[axis] + (d[axis] - c[axis]) * u) * v;
      const middle = locate(left + BLOCK / 2, top + BLOCK / 2);
      // Near a pole, or across the picture's seam, each texel has to be projected.
      const isSmooth =
        Math.hypot(middle[0] - between(0, 0.5, 0.5), middle[1] - between(1, 0.5, 0.5)) <
        MOST_BLOCK_ERROR * reduction;
      for (let y = top; y < Math.min(height, top + BLOCK); y++) {
        for (let x = left; x < Math.min(width, left + BLOCK); x++) {
          const exact = isSmooth ? undefined : locate(x, y);
          const column = exact ? exact[0] : between(0, (x - left) / BLOCK, (y - top) / BLOCK);
          const row = exact ? exact[1] : between(1, (x - left) / BLOCK, (y - top) / BLOCK);
          if (!isInside(picture, column, row)) continue;
          // In 256ths of a texel from the first one's centre, and a half more, since the fraction is dropped.
          data[y * width + x] = sampleTexels(
            source,
            (256 * (column + 0.5)) / reduction - 127.5,
            (256 * (row + 0.5)) / reduction - 127.5,
          );
        }
      }
    }
  }
  return { width, height, data };
}

/** How many of the picture's pixels span the window, across and down. Each is the median of three places, in case one lies on a seam. */
function pixelsSpanning(window: DrapeWindow, places: Point2[], { toPicture }: Mapping): number[] {
  const spanOf = (dx: number, dy: number): number => {
    const spans = [0.25, 0.5, 0.75].map((share) => {
      const [x, y] = places[Math.floor(share * places.length)];
      const [from, to] = [toPicture(x, y), toPicture(x - dx / SCALE_DIVISOR, y - dy / SCALE_DIVISOR)];
      return SCALE_DIVISOR * Math.hypot(to[0] - from[0], to[1] - from[1]) || 1;
    });
    return spans.sort((a, b) => a - b)[1];
  };
  return [spanOf(window.right - window.left, 0), spanOf(0, window.bottom - window.top)];
}

/** Says where each of the two lies: on the globe if both can be projected, and otherwise in their own coordinates. */
async function noOverlapError(picture: MapPicture, terrain: PlacedRaster, hint: string): Promise<Error> {
  const center = ({ georeference, columns, rows }: PlacedRaster): Point2 =>
    pointAt(georeference!.placement, columns / 2, rows / 2);
  const onGlobe = async (raster: PlacedRaster): Promise<Point2> =>
    (await rasterProjection(raster)).toGlobe(raster.columns / 2, raster.rows / 2);
  const both = [picture, terrain];
  const [own, other] = await Promise.all(both.map(onGlobe)).catch(() => both.map(center));
  return missError(picture.name, own, terrain.name, other, hint);
}

/** Rejects with the reason if the picture cannot be placed, or misses the terrain. */
export async function placeDrape(picture: MapPicture, terrain: PlacedRaster): Promise<Layer<Drape>> {
  const { name, warnings, georeference } = picture;
  if (!georeference) return { name, warnings, isStretched: true, content: stretchedDrape(picture, terrain) };
  const mapping = await mappingOf(picture, terrain);
  const places = commonPlaces(picture, mapping);
  if (places.length === 0) throw await noOverlapError(picture, terrain, mapping.warnings.join(' '));

  const window = windowRound(places);
  const [across, down] = [window.right - window.left, window.bottom - window.top];
  // Near a pole the scale has no limit, but no span can be longer than the way round the picture.
  const spans = pixelsSpanning(window, places, mapping).map((span) =>
    Math.min(span, 2 * (picture.columns + picture.rows)),
  );
  const density = Math.min(OVERSAMPLING, Math.sqrt(MOST_TEXELS / (spans[0] * spans[1])));
  const [width, height] = spans.map((span) => Math.max(FEWEST_TEXELS, Math.ceil(span * density)));
  // The picture is halved until its pixels are about as large as the texels, so that resampling skips none.
  let [source, reduction] = [picture.texels, 1];
  for (; density * reduction < Math.SQRT1_2; reduction *= 2) source = halveTexels(source);
  const texels = resample(picture, source, reduction, { width, height }, (x, y) =>
    mapping.toPicture(window.left + (across * (x + 0.5)) / width, window.top + (down * (y + 0.5)) / height),
  );
  return { name, warnings: [...warnings, ...mapping.warnings], content: makeDrape(texels, window) };
}
