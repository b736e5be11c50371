// What a drape and an overlay share: each is a file that has been placed on a terrain, or says why it could not be.
import { FigureError } from '../../errors.js';
import type { Point2 } from '../../formats/crs/placement.js';
import type { Projection } from '../../formats/crs/projection.js';
import { rasterProjection, type PlacedRaster } from '../../formats/crs/raster-projection.js';
import type { GridFile } from '../../formats/read-grid.js';

export interface Layer<Content> {
  name: string;
  content: Content;
  warnings: string[];
  /** It has no place of its own, so it would fit any terrain. */
  isStretched?: boolean;
}

/** A terrain as layers and the sun need it. */
export interface TerrainPlace {
  raster: PlacedRaster;
  globe: GridFile['globe'];
}

export const placeOfFile = ({
  name,
  grid: { columns, rows },
  georeference,
  globe,
}: GridFile): TerrainPlace => ({
  raster: { name, columns, rows, georeference },
  globe,
});

export function placeOfPreset(preset: string): TerrainPlace {
  const name = `the preset ${preset}`;
  return {
    raster: { name, columns: 2, rows: 2 },
    globe: { code: 'unsupported', message: `${name} has no georeference.` },
  };
}

/** The terrain's projection, which the file `name` needs. */
export const projectionFor = (name: string, terrain: PlacedRaster): Promise<Projection> =>
  rasterProjection(terrain).catch((thrown) => {
    throw thrown instanceof FigureError
      ? new FigureError(thrown.code, `${name} cannot be placed: ${thrown.message}`)
      : thrown;
  });

export const assumedDatumWarnings = ({ name, georeference }: PlacedRaster): string[] =>
  georeference?.isAssumed
    ? [`${name} names no coordinate system, and is taken to be in degrees of WGS 84.`]
    : [];

const formatPlace = (place: Point2): string =>
  `(${place.map((value) => Number(value.toPrecision(7))).join(', ')})`;

export const missError = (
  name: string,
  place: Point2,
  terrain: string,
  center: Point2,
  hint = '',
): FigureError =>
  new FigureError(
    'geometry',
    `${name} misses the terrain: it lies at ${formatPlace(place)}, and ${terrain} at ${formatPlace(center)}. ${hint || 'Check that the two belong together.'}`,
  );
