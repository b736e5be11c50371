// The vertices of the picture, and the samples of direct light at them and at the centres of elements. Corners at
// one point share a vertex unless a crease or a wall parts them.
import { resized } from '../../../resized.js';
import { NARROW, PARALLEL, SLIGHT_FOLD } from '../../visibility/thresholds.js';
import { CORNER_INSET, RAY_OFFSET } from '../../visibility/tolerances.js';
import { randomFor } from '../sequences.js';
import * as Stream from '../streams.js';
import { areNeighbors } from '../smoothing/neighbors.js';
import type { Room } from '../room.js';
import type { LightSamples } from './light-samples.js';

const NONE = -1;
/** A corner is sampled at least this share of the way to its element's centre. */
const INSET_SHARE = 0.01;
/** What is hidden or outside needs no smooth penumbrae. */
const ROUGH_RAYS = 8;
/**
 * On a curved surface a sample is raised by about as much as the curve lies above its triangle, or the triangle
 * would shade it where the light grazes. This is that height per unit of width, and of the sine of the tilt.
 */
const BULGE = 0.3;

export class Vertices {
  count = 0;
  /** For each vertex: its point, its patch, its sample, and its normal. They are replaced as they grow. */
  points = new Int32Array(1024);
  patches = new Int32Array(1024);
  samples = new Int32Array(1024);
  normals = new Float32Array(3 * 1024);
  /** The vertices round the element that was last read. */
  readonly ring: number[] = [];

  readonly #room: Room;
  readonly #light: LightSamples;
  readonly #shadowRays: number;
  /** For each point its newest vertex, plus 1; and for each vertex the one before it there. */
  #newest = new Int32Array(0);
  #earlier = new Int32Array(1024);
  /** A point and a normal. */
  readonly #place = new Float64Array(6);

  constructor(room: Room, light: LightSamples, shadowRays: number) {
    this.#room = room;
    this.#light = light;
    this.#shadowRays = shadowRays;
  }

  /** Fills `ring`, and gives its size. New vertices ask for their samples. */
  readRing(element: number, patch: number): number {
    const { mesh, surface } = this.#room;
    if (surface.points.count > this.#newest.length)
      this.#newest = resized(this.#newest, Math.ceil(1.5 * surface.points.count));
    const size = mesh.readRing(element);
    for (let corner = 0; corner < size; corner++)
      this.ring[corner] = this.#vertexAt(mesh.ring[corner], element, patch);
    return size;
  }

  /** Asks for a sample at an element's centre. Each aims at the lamps differently, so that means have no bias. */
  sampleCenter(element: number, patch: number): number {
    const { centers, triangles } = this.#room.mesh;
    this.#moveTo(triangles[element], centers, 3 * element);
    this.#raise(triangles[element]);
    return this.#light.request(this.#place, this.#raysFor(patch), randomFor(element, Stream.CENTER_SHIFT));
  }

  /** The same at any point of it. */
  sampleInside(element: number, point: Float64Array, rays: number): number {
    const triangle = this.#room.mesh.triangles[element];
    this.#moveTo(triangle, point, 0);
    this.#raise(triangle);
    return this.#light.request(this.#place, rays, randomFor(this.#light.count, Stream.INSIDE_SHIFT));
  }

  #vertexAt(point: number, element: number, patch: number): number {
    const { mesh, neighbors, openness, isHidden } = this.#room;
    const place = this.#place;
    const { normals } = this;
    this.#moveToPoint(mesh.triangles[element], point);
    for (let vertex = this.#newest[point] - 1; vertex !== NONE; vertex = this.#earlier[vertex]) {
      const alignment =
        normals[3 * vertex] * place[3] +
        normals[3 * vertex + 1] * place[4] +
        normals[3 * vertex + 2] * place[5];
      if (alignment <= SLIGHT_FOLD) continue;
      if (areNeighbors(neighbors, patch, this.patches[vertex])) return vertex;
      // A hidden element takes the light of any open one, since a corner of it may show.
      if (isHidden[patch] === 1) return vertex;
      // No wall stands on a cushion, but another may lie on it, whose shade must not be drawn out along the slivers.
      if (!this.#isOnSmallCurve(mesh.triangles[element])) continue;
      if (openness[patch] > openness[this.patches[vertex]]) this.patches[vertex] = patch;
      return vertex;
    }
    const vertex = this.count++;
    if (vertex === this.points.length) this.#grow(Math.ceil(1.5 * vertex));
    this.points[vertex] = point;
    this.patches[vertex] = patch;
    for (let axis = 0; axis < 3; axis++) this.normals[3 * vertex + axis] = place[3 + axis];
    this.#earlier[vertex] = this.#newest[point] - 1;
    this.#newest[point] = vertex + 1;
    this.#moveIntoTheOpen(element);
    // All vertices aim at the same points of the lamps, so that a penumbra is smooth.
    this.samples[vertex] = this.#light.request(place, this.#raysFor(patch), 0.5);
    return vertex;
  }

  /** The cosine of the angle between the place's normal and the triangle's own. */
  #tilt(triangle: number): number {
    const { normals } = this.#room.surface;
    const place = this.#place;
    return (
      place[3] * normals[3 * triangle] +
      place[4] * normals[3 * triangle + 1] +
      place[5] * normals[3 * triangle + 2]
    );
  }

  #isOnSmallCurve(triangle: number): boolean {
    return this.#tilt(triangle) < PARALLEL && this.#room.surface.width(triangle) < NARROW;
  }

  #raysFor(patch: number): number {
    const isRough = this.#room.isHidden[patch] === 1 || this.#room.patches.isExterior[patch] === 1;
    return isRough ? Math.min(ROUGH_RAYS, this.#shadowRays) : this.#shadowRays;
  }

  /** Most points of a large mesh are their triangle's own corners, whose normals need no interpolating. */
  #moveToPoint(triangle: number, point: number): void {
    const { surface, cornerNormals } = this.#room;
    let corner = 3 * triangle;
    while (corner < 3 * triangle + 3 && surface.triangles[corner] !== point) corner++;
    if (corner === 3 * triangle + 3) return this.#moveTo(triangle, surface.points.xyz, 3 * point);
    for (let axis = 0; axis < 3; axis++) {
      this.#place[axis] = surface.points.xyz[3 * point + axis];
      this.#place[3 + axis] = cornerNormals[3 * corner + axis];
    }
  }

  /** Sets the place to a point of a triangle, with the normal that is interpolated there. */
  #moveTo(triangle: number, xyz: Float32Array | Float64Array, from: number): void {
    const { surface, cornerNormals } = this.#room;
    const place = this.#place;
    for (let axis = 0; axis < 3; axis++) place[axis] = xyz[from + axis];
    surface.locate(triangle, place[0], place[1], place[2]);
    const { weightB, weightC } = surface;
    for (let axis = 3, at = 9 * triangle; axis < 6; axis++, at++)
      place[axis] =
        (1 - weightB - weightC) * cornerNormals[at] +
        weightB * cornerNormals[at + 3] +
        weightC * cornerNormals[at + 6];
    const perLength = 1 / Math.sqrt(place[3] ** 2 + place[4] ** 2 + place[5] ** 2);
    for (let axis = 3; axis < 6; axis++) place[axis] *= perLength;
  }

  #raise(triangle: number): void {
    const { surface } = this.#room;
    const { normals } = surface;
    const place = this.#place;
    const cosine = this.#tilt(triangle);
    const bulge = cosine < SLIGHT_FOLD ? BULGE * surface.width(triangle) * Math.sqrt(1 - cosine * cosine) : 0;
    for (let axis = 0; axis < 3; axis++) place[axis] += (RAY_OFFSET + bulge) * normals[3 * triangle + axis];
  }

  /** Moves a corner's place a little into its element, and further if something stands on the element there. */
  #moveIntoTheOpen(element: number): void {
    const { mesh, surface, caster, budget } = this.#room;
    const place = this.#place;
    const triangle = mesh.triangles[element];
    this.#raise(triangle);
    const x = mesh.centers[3 * element] + RAY_OFFSET * surface.normals[3 * triangle];
    const y = mesh.centers[3 * element + 1] + RAY_OFFSET * surface.normals[3 * triangle + 1];
    const z = mesh.centers[3 * element + 2] + RAY_OFFSET * surface.normals[3 * triangle + 2];
    const dx = place[0] - x;
    const dy = place[1] - y;
    const dz = place[2] - z;
    const inset = Math.max(INSET_SHARE, CORNER_INSET / Math.sqrt(dx * dx + dy * dy + dz * dz));
    const clear = budget.testsSight && caster.nearest(x, y, z, dx, dy, dz, 1) >= 0 ? caster.distance : 1;
    const along = Math.max(clear / 2, clear - inset);
    place[0] = x + along * dx;
    place[1] = y + along * dy;
    place[2] = z + along * dz;
  }

  #grow(capacity: number): void {
    this.points = resized(this.points, capacity);
    this.patches = resized(this.patches, capacity);
    this.samples = resized(this.samples, capacity);
    this.normals = resized(this.normals, 3 * capacity);
    this.#earlier = resized(this.#earlier, capacity);
  }
}
