// Points in batches from slices of a file, so that a caller need hold neither the file nor all its points.
import type { Vertices } from '../../geometry/mesh/attributes.js';
import type { InputFile } from '../source.js';

/** A file that is read a slice at a time. */
export interface RangedFile {
  name: string;
  size: number;
  /** The bytes from `start` up to `end`, or up to the end of the file if that comes first. */
  read(start: number, end: number): Promise<Uint8Array>;
}

export const rangesOf = ({ name, bytes }: InputFile): RangedFile => ({
  name,
  size: bytes.length,
  read: async (start, end) => bytes.subarray(start, end),
});

/** LASzip's usual chunk, and a few megabytes of points. */
export const BATCH_POINTS = 50_000;

export interface PointBatch extends Vertices {
  /**
   * The colours are the high bytes of 16-bit values. If that holds for any batch of a file, the others have values
   * too small to tell, and are black.
   */
  hasWideColors?: boolean;
}

/** One of `count` consecutive parts of a file, which can be read at the same time. */
export interface Section {
  index: number;
  count: number;
}

export interface PointStream {
  format: 'las' | 'laz' | 'ply';
  /** As the header declares it. No limit applies. */
  count: number;
  /** Whether the file also has faces, which a stream leaves out. */
  hasFaces: boolean;
  up?: 'z';
  warnings: string[];
  /**
   * The points in the file's order. Each call starts afresh, and the arrays are the caller's. An attribute may be
   * absent from a batch in which it says nothing, and a PLY's positions may be NaN.
   */
  batches(): AsyncGenerator<PointBatch>;
  /** The same for a part of the file, where unpacking it is slow enough to be shared among threads. */
  batchesIn?(section: Section): AsyncGenerator<PointBatch>;
}

/** All of a stream's points. The caller has checked their count. */
export async function collectPoints({
  count,
  batches,
}: Pick<PointStream, 'count' | 'batches'>): Promise<Vertices> {
  const all: Vertices = { positions: new Float64Array(3 * count) };
  let done = 0;
  let isWide = false;
  for await (const {
    positions,
    normals,
    colors,
    intensities,
    classes,
    opacities,
    hasWideColors,
  } of batches()) {
    if (hasWideColors && !isWide) all.colors?.fill(0);
    isWide ||= !!hasWideColors;
    all.positions.set(positions, 3 * done);
    if (normals) (all.normals ??= new Float32Array(3 * count)).set(normals, 3 * done);
    if (colors && (hasWideColors || !isWide))
      (all.colors ??= new Uint8Array(3 * count)).set(colors, 3 * done);
    if (intensities) (all.intensities ??= new Float32Array(count)).set(intensities, done);
    if (classes) (all.classes ??= new Uint8Array(count)).set(classes, done);
    if (opacities) (all.opacities ??= new Float32Array(count)).set(opacities, done);
    done += positions.length / 3;
  }
  return all;
}
