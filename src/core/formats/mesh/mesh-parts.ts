// What the mesh readers share: checks on counts and indices, and the packing of colours and normals.
import { FigureError } from '../../errors.js';
import type { Polygons } from '../../geometry/mesh/triangulate.js';
import { LIMITS } from '../../limits.js';
import { formatError, quote } from '../file-errors.js';
import { NumberList } from '../number-list.js';
import type { TextScanner } from '../text.js';

export function checkVertexCount(name: string, count: number): void {
  if (count <= LIMITS.vertices) return;
  throw new FigureError(
    'limit',
    `${name} has more vertices than the limit of 20 million. Use a simplified version of it.`,
  );
}

export const indexOutOfRange = (place: string, index: number, count: number, first: 0 | 1): FigureError =>
  formatError(
    place,
    `vertex index ${index} is out of range: there are ${count} vertices, numbered from ${first}.`,
  );

export const skippedFacesWarning = (count: number): string[] =>
  count === 0 ? [] : [`Faces with fewer than three corners were left out: ${count}.`];

export interface NumberedPolygons extends Polygons {
  /** The line on which each polygon starts. */
  lines: Uint32Array;
}

/** Collects the faces of a text file in which they may come before their vertices. */
export class PolygonList {
  readonly corners = new NumberList(Uint32Array);
  readonly ends = new NumberList(Uint32Array);
  readonly lines = new NumberList(Uint32Array);
  skipped = 0;
  readonly #scanner: TextScanner;
  #start = 0;
  #line = 0;

  constructor(scanner: TextScanner) {
    this.#scanner = scanner;
  }

  /** `vertex` counts from 0, and `written` is the file's own number for it. */
  addCorner(vertex: number, written: number, vertexCount: number): void {
    if (!(vertex >= 0 && vertex < LIMITS.vertices))
      throw indexOutOfRange(this.#scanner.place, written, vertexCount, 1);
    if (this.corners.length === this.#start) this.#line = this.#scanner.line;
    this.corners.push(vertex);
  }

  /** Ends a polygon, and says whether it had enough corners to be kept. */
  close(): boolean {
    if (this.corners.length - this.#start < 3) {
      if (this.#scanner.atEnd()) {
        throw this.#scanner.error('the last face has fewer than three corners. The file may be truncated.');
      }
      this.corners.length = this.#start;
      this.skipped++;
      return false;
    }
    this.#start = this.corners.length;
    this.ends.push(this.#start);
    this.lines.push(this.#line);
    return true;
  }

  finish(vertexCount: number): NumberedPolygons {
    const [corners, ends, lines] = [this.corners, this.ends, this.lines].map((list) => list.toArray());
    const bad = corners.findIndex((vertex) => vertex >= vertexCount);
    if (bad < 0) return { corners, ends, lines };
    const line = lines[ends.findIndex((end) => end > bad)];
    throw indexOutOfRange(`${this.#scanner.name}, line ${line}`, corners[bad] + 1, vertexCount, 1);
  }
}

/** For a warning: the first of some names, and how many more there are. */
export const firstAndMore = (names: string[]): string =>
  quote(names[0]) + (names.length > 1 ? ` and ${names.length - 1} more` : '');

/** Colours as bytes. Files write them up to 1, 255 or 65,535: the least that fits, from `leastScale`, is taken. */
export function packColors(values: ArrayLike<number>, leastScale: 1 | 255 = 1): Uint8Array {
  let largest = 0;
  for (let at = 0; at < values.length; at++) if (values[at] > largest) largest = values[at];
  // Computed colours overshoot 1 a little.
  const scale = leastScale === 1 && largest < 2 ? 1 : largest < 256 ? 255 : 65_535;
  const bytes = new Uint8ClampedArray(values.length);
  for (let at = 0; at < values.length; at++) bytes[at] = (values[at] * 255) / scale;
  return new Uint8Array(bytes.buffer);
}

/** Like `packColors`, where NaN stands for a colour that the file does not give, and becomes white. */
export const packColorsOrWhite = (values: Float32Array, leastScale?: 1 | 255): Uint8Array =>
  packColors(values, leastScale).map((byte, at) => (Number.isNaN(values[at]) ? 255 : byte));

/** Normalises in place, and puts 0 0 0 for a normal that is unusable. Undefined if all are. */
export function unitNormals(normals: Float32Array): Float32Array | undefined {
  let hasAny = false;
  for (let at = 0; at < normals.length; at += 3) {
    const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2);
    const isUsable = length > 0 && length < Infinity;
    for (let axis = 0; axis < 3; axis++) normals[at + axis] = isUsable ? normals[at + axis] / length : 0;
    hasAny ||= isUsable;
  }
  return hasAny ? normals : undefined;
}
