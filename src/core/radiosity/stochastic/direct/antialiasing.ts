// The edge of a hard shadow is sharper than any element, so samples at vertices would show it as a staircase. There
// a vertex takes a mean over the elements round it instead, weighted by how much of it each point shows.
import { forEachInSlices, stepsOf } from '../../../slices.js';
import type { Work } from '../../../work.js';
import type { Room } from '../room.js';
import type { LightSamples } from './light-samples.js';
import type { Candidate } from './subdivision.js';
import type { Vertices } from './vertices.js';

/** In each triangle of an element's fan: the weights of the corner and of the next one. The centre has the rest. */
const POINTS = [
  [4, 1],
  [1, 4],
  [1, 1],
].map((weights) => weights.map((weight) => weight / 6));
/** The samples are many, and only their mean counts. */
const RAYS = 2;

const step = stepsOf('subdivide', { ask: 1, sample: 2, average: 1 });

interface Smoothed {
  /** Packed channels, weighted by area, and the sum of those weights. */
  sums: Float64Array;
  area: number;
}

/**
 * `atVertices` are the packed channels of the vertices, and those that are `sharp` are changed. `vertexAreas` is the
 * area that each stands for; the part that is not in an element with an edge keeps the vertex's own light.
 */
export function* antialias(
  { mesh, surface }: Room,
  {
    light,
    vertices,
    edges,
    sharp,
  }: { light: LightSamples; vertices: Vertices; edges: Candidate[]; sharp: number[] },
  atVertices: Float32Array,
  vertexAreas: Float32Array,
): Work<void> {
  const channelCount = light.channelCount;
  const point = new Float64Array(3);
  const firstSample = light.count;
  const ask = ({ element }: Candidate): void => {
    const { ring, centers } = mesh;
    const { xyz } = surface.points;
    for (let size = mesh.readRing(element), corner = 0; corner < size; corner++) {
      for (const [own, next] of POINTS) {
        for (let axis = 0; axis < 3; axis++) {
          const onEdge =
            own * xyz[3 * ring[corner] + axis] + next * xyz[3 * ring[(corner + 1) % size] + axis];
          point[axis] = onEdge + (1 - own - next) * centers[3 * element + axis];
        }
        vertices.sampleInside(element, point, RAYS);
      }
    }
  };
  yield* step('ask', forEachInSlices('subdivide', edges, 1024, ask));
  yield* step('sample', light.take());

  const smoothed = new Map<number, Smoothed>();
  const add = (vertex: number, sample: number, area: number): void => {
    if (!smoothed.has(vertex)) smoothed.set(vertex, { sums: new Float64Array(channelCount), area: 0 });
    const mean = smoothed.get(vertex)!;
    mean.area += area;
    for (let channel = 0; channel < channelCount; channel++)
      mean.sums[channel] += area * light.channels[channelCount * sample + channel];
  };
  let sample = firstSample;
  const average = ({ element, patch }: Candidate): void => {
    const size = vertices.readRing(element, patch);
    const area = mesh.areas[element] / size / POINTS.length;
    for (let corner = 0; corner < size; corner++) {
      for (const [own, next] of POINTS) {
        // The centre's weight goes to the two corners as well.
        add(vertices.ring[corner], sample, (area * (1 + own - next)) / 2);
        add(vertices.ring[(corner + 1) % size], sample++, (area * (1 - own + next)) / 2);
      }
    }
  };
  yield* step('average', forEachInSlices('subdivide', edges, 1024, average));
  for (const [vertex, { sums, area }] of smoothed) {
    // A large element beside the edge would drown it, so the rest counts at most as much again.
    const rest = Math.min(area, Math.max(0, vertexAreas[vertex] - area)) + 1e-30;
    for (const channel of sharp) {
      const at = channelCount * vertex + channel;
      atVertices[at] = (sums[channel] + rest * atVertices[at]) / (area + rest);
    }
  }
}
