/**
 * How far a point of a fan is from having the colour of a sample, as a distance. A texture that has slid
 * counts by how far (Cohen, Olano and Manocha, "Appearance-Preserving Simplification", 1998). A wrong colour counts
 * as a share of the fan's size.
 */
import { next, previous, triangleOf } from '../../geometry/mesh/corner-table.js';
import type { Mesh } from '../../geometry/mesh.js';
import { materialOf, surfaceColor, type Surface } from '../../geometry/color/surface-color.js';
import { distance, vectorAt } from '../../geometry/vector.js';
import { toSrgbByte } from '../../srgb.js';
import type { Unmeasured } from '../hierarchy.js';
import type { Fan } from './fan.js';
import { copyByCorner } from '../appearance/wedge-colors.js';
import { wedgeAt } from '../appearance/wedges.js';

/** A colour that is wholly wrong counts as a displacement by this share of the fan's reach. */
const COLOR_WEIGHT = 0.5;
/** Less than this is rounding, which must not count as a slide where a palette maps a whole face to one texel. */
const NO_SLIDE = 1e-6;

export class ColorDeviation {
  readonly #original: Mesh;
  readonly #hierarchy: Unmeasured;
  /** The faces' corners as they are by now. */
  readonly #current: Surface;
  readonly #positions: Float32Array;
  /** For each sample: its corner of the original, what shows there, and how far off the next samples are. */
  readonly #corners: Uint32Array;
  readonly #shown: Uint8Array;
  readonly #spacings: Float32Array;
  readonly #color = new Float64Array(4);
  readonly #bytes = new Uint8Array(4);

  constructor(original: Mesh, hierarchy: Unmeasured, sampleCorners: Uint32Array) {
    this.#original = original;
    this.#hierarchy = hierarchy;
    this.#current = copyByCorner(original);
    this.#positions = hierarchy.positions;
    this.#corners = sampleCorners;
    this.#shown = new Uint8Array(4 * sampleCorners.length);
    this.#spacings = new Float32Array(sampleCorners.length);
  }

  addSample(sample: number): void {
    const corner = this.#corners[sample];
    this.#readColor(this.#original, triangleOf(corner), Number(corner % 3 === 1), Number(corner % 3 === 2));
    this.#shown.set(this.#bytes, 4 * sample);
    if (!this.#original.cornerUvs) return;
    const [here, ...others] = [corner, next(corner), previous(corner)].map((at) =>
      vectorAt(this.#positions, this.#original.triangles[at]),
    );
    this.#spacings[sample] = Math.max(distance(here, others[0]), distance(here, others[1]));
  }

  /** Gives the corners at a new node the values of its wedges. */
  follow({ node, corners, size }: Fan): void {
    const { colorWedges, colors, uvs, faceCount } = this.#hierarchy;
    const { cornerColors, cornerUvs } = this.#current;
    for (let at = 0; at < size; at++) {
      const corner = corners[at];
      if (triangleOf(corner) >= faceCount) continue;
      const wedge = wedgeAt(this.#hierarchy, colorWedges!, corner, node);
      for (let part = 0; colors && part < 3; part++)
        cornerColors![3 * corner + part] = colors[3 * wedge + part];
      for (let part = 0; uvs && part < 2; part++) cornerUvs![2 * corner + part] = uvs[2 * wedge + part];
    }
  }

  /** `weights` place the point on a triangle of the fan. Below `enough`, the answer need not be the least. */
  measure(sample: number, fan: Fan, triangle: number, weights: Float64Array, enough: number): number {
    const original = this.#original;
    const apex = fan.corners[triangle];
    // A stitch has no colours of its own.
    if (apex >= original.triangles.length) return fan.reach;
    const material = materialOf(original, triangleOf(this.#corners[sample]));
    const perByte = (COLOR_WEIGHT * fan.reach) / 255;
    // The error is the lesser of how far the texture has slid, which is at most this, and how wrong the colour shows.
    let slide = fan.reach;
    if (material === materialOf(original, triangleOf(apex))) {
      const ofVertexColors = perByte * this.#vertexColorError(sample, apex, weights);
      if (!material?.texture) return ofVertexColors;
      slide = Math.max(ofVertexColors, Math.min(slide, this.#slide(sample, fan, triangle, weights)));
      if (slide <= enough) return slide;
    }
    // A texture may hold anything between two samples, so a right colour vouches for nothing finer.
    const spacing = material?.texture ? this.#spacings[sample] : 0;
    if (spacing >= slide) return slide;
    return Math.min(slide, Math.max(spacing, perByte * this.#shownError(sample, apex, weights)));
  }

  /** The largest difference in a channel of the vertex colours. */
  #vertexColorError(sample: number, apex: number, weights: Float64Array): number {
    const now = this.#current.cornerColors;
    if (!now) return 0;
    const { cornerColors, colors, triangles } = this.#original;
    const corner = this.#corners[sample];
    const own = cornerColors ?? colors!;
    const from = 3 * (cornerColors ? corner : triangles[corner]);
    const [a, b, c] = [3 * apex, 3 * next(apex), 3 * previous(apex)];
    let largest = 0;
    for (let channel = 0; channel < 3; channel++) {
      const value =
        weights[0] * now[a + channel] + weights[1] * now[b + channel] + weights[2] * now[c + channel];
      largest = Math.max(largest, Math.abs(value - own[from + channel]));
    }
    return largest;
  }

  /** How far the point is from the place, in its triangle's plane, that has the sample's texture coordinates. */
  #slide(sample: number, { corners, triangles }: Fan, triangle: number, weights: Float64Array): number {
    const uvs = this.#current.cornerUvs!;
    const own = this.#original.cornerUvs!;
    const apex = corners[triangle];
    const [a, b, c] = [2 * apex, 2 * next(apex), 2 * previous(apex)];
    const firstU = uvs[b] - uvs[a];
    const firstV = uvs[b + 1] - uvs[a + 1];
    const secondU = uvs[c] - uvs[a];
    const secondV = uvs[c + 1] - uvs[a + 1];
    const u = own[2 * this.#corners[sample]] - uvs[a] - weights[1] * firstU - weights[2] * secondU;
    const v = own[2 * this.#corners[sample] + 1] - uvs[a + 1] - weights[1] * firstV - weights[2] * secondV;
    if (Math.abs(u) + Math.abs(v) < NO_SLIDE) return 0;
    const determinant = firstU * secondV - firstV * secondU;
    if (determinant === 0) return Infinity;
    const s = (u * secondV - v * secondU) / determinant;
    const t = (v * firstU - u * firstV) / determinant;
    const positions = this.#positions;
    let squared = 0;
    for (let axis = 0; axis < 3; axis++) {
      const origin = positions[3 * triangles[3 * triangle] + axis];
      const first = positions[3 * triangles[3 * triangle + 1] + axis] - origin;
      const second = positions[3 * triangles[3 * triangle + 2] + axis] - origin;
      squared += (s * first + t * second) ** 2;
    }
    return Math.sqrt(squared);
  }

  /** The largest difference in a channel of what shows, with material and texture. */
  #shownError(sample: number, apex: number, weights: Float64Array): number {
    // `weights` start at the apex, and the face's own corners may start elsewhere.
    const side = apex % 3;
    this.#readColor(this.#current, triangleOf(apex), weights[(4 - side) % 3], weights[(5 - side) % 3]);
    let largest = 0;
    for (let channel = 0; channel < 4; channel++)
      largest = Math.max(largest, Math.abs(this.#bytes[channel] - this.#shown[4 * sample + channel]));
    return largest;
  }

  #readColor(surface: Surface, face: number, b1: number, b2: number): void {
    const color = this.#color;
    surfaceColor(surface, face, b1, b2, color);
    for (let channel = 0; channel < 3; channel++)
      this.#bytes[channel] = toSrgbByte(color[channel] * color[3]);
    this.#bytes[3] = 255 * color[3];
  }
}
