// The mean direct light over each element and each patch, from the samples at corners and centres.
import { inSlices } from '../../../slices.js';
import type { Work } from '../../../work.js';
import type { Room } from '../room.js';
import type { LightSamples } from './light-samples.js';

export const NO_SAMPLE = -1;

/** For each element that is drawn: its node, its patch, and its ring of vertices, packed as `Polygons` are. */
export type ElementList = Record<'nodes' | 'patches' | 'corners' | 'ends', Uint32Array>;

export interface Means {
  /** Packed channels. */
  elements: Float32Array;
  patches: Float32Array;
  /** The area that each vertex stands for. */
  vertexAreas: Float32Array;
}

/**
 * Writes the weights with which the corners of the ring that was last read give the mean of a linear function: each
 * has its share of the fan round the centroid.
 */
export function cornerWeights(
  { mesh, surface }: Room,
  element: number,
  size: number,
  weights: number[],
): void {
  const { ring, centers } = mesh;
  if (size === 3) return void (weights[0] = weights[1] = weights[2] = 1 / 3);
  const { xyz } = surface.points;
  const { normals } = surface;
  const normal = 3 * mesh.triangles[element];
  let total = 0;
  for (let corner = 0; corner < size; corner++) {
    // The two triangles of the fan at a corner span the chord between the corners beside it.
    const before = 3 * ring[corner > 0 ? corner - 1 : size - 1];
    const after = 3 * ring[corner + 1 < size ? corner + 1 : 0];
    const own = 3 * ring[corner];
    const x = xyz[own] - centers[3 * element];
    const y = xyz[own + 1] - centers[3 * element + 1];
    const z = xyz[own + 2] - centers[3 * element + 2];
    const doubleArea =
      (xyz[after] - xyz[before]) * (normals[normal + 1] * z - normals[normal + 2] * y) +
      (xyz[after + 1] - xyz[before + 1]) * (normals[normal + 2] * x - normals[normal] * z) +
      (xyz[after + 2] - xyz[before + 2]) * (normals[normal] * y - normals[normal + 1] * x);
    total += weights[corner] = Math.abs(doubleArea) + 1e-30;
  }
  for (let corner = 0; corner < size; corner++) weights[corner] /= total;
}

/** `atVertices` are packed channels, and `centers` has each node's sample at its centre, or `NO_SAMPLE`. */
export function* meansOver(
  room: Room,
  list: ElementList,
  { light, atVertices, centers }: { light: LightSamples; atVertices: Float32Array; centers: Int32Array },
  vertexCount: number,
): Work<Means> {
  const { mesh, patches, isHidden } = room;
  const { channelCount } = light;
  const means = {
    elements: new Float32Array(channelCount * list.nodes.length),
    patches: new Float32Array(channelCount * patches.count),
    vertexAreas: new Float32Array(vertexCount),
  };
  const weights: number[] = [];
  const averageSome = (start: number, end: number): void => {
    for (let element = start; element < end; element++) {
      const [node, patch] = [list.nodes[element], list.patches[element]];
      const size = mesh.readRing(node);
      const first = list.ends[element] - size;
      cornerWeights(room, node, size, weights);
      for (let corner = 0; corner < size; corner++)
        means.vertexAreas[list.corners[first + corner]] += mesh.areas[node] / size;
      // As with Simpson's rule, these shares are exact for quadratics on triangles and rectangles.
      const ofCorners = centers[node] === NO_SAMPLE ? 1 : isHidden[patch] ? 0 : size === 3 ? 1 / 4 : 1 / 3;
      for (let channel = 0; channel < channelCount; channel++) {
        let mean =
          ofCorners < 1 ? (1 - ofCorners) * light.channels[channelCount * centers[node] + channel] : 0;
        for (let corner = 0; corner < size; corner++)
          mean +=
            ofCorners * weights[corner] * atVertices[channelCount * list.corners[first + corner] + channel];
        means.elements[channelCount * element + channel] = mean;
        means.patches[channelCount * patch + channel] += (mean * mesh.areas[node]) / patches.areas[patch];
      }
    }
  };
  yield* inSlices('subdivide', list.nodes.length, averageSome, 1 << 14);
  return means;
}
