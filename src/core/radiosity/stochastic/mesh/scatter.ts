import { RAY_OFFSET } from '../../visibility/tolerances.js';
import { SAMPLE_SIZE, SAMPLES } from '../patch-rays.js';
import { goldenSequence, randomFor } from '../sequences.js';
import * as Stream from '../streams.js';
import type { ElementMesh } from './element-mesh.js';

/**
 * Spreads a patch's sample points evenly over its elements, whose area is `area`, and writes them from `start` on.
 * `visit` hears of each, with its triangle.
 */
export function scatterSamples(
  mesh: ElementMesh,
  elements: number[],
  area: number,
  samples: Float32Array,
  start: number,
  visit?: (triangle: number, at: number) => void,
): void {
  const { ring } = mesh;
  const { points, normals } = mesh.surface;
  const { xyz } = points;
  const shift = randomFor(elements[0], Stream.SAMPLE_SHIFT);
  let index = 0;
  let before = 0;
  for (let sample = 0, at = start; sample < SAMPLES; sample++, at += SAMPLE_SIZE) {
    const wanted = ((sample + 0.5) / SAMPLES) * area;
    while (index < elements.length - 1 && before + mesh.areas[elements[index]] < wanted)
      before += mesh.areas[elements[index++]];
    const size = mesh.readRing(elements[index]);
    // Along the element's fan of triangles, and then outwards from the fan's hub.
    let left = wanted - before;
    let corner = 2;
    let part = points.areaOf(ring[0], ring[1], ring[2]);
    while (left > part && corner < size - 1) {
      left -= part;
      corner++;
      part = points.areaOf(ring[0], ring[corner - 1], ring[corner]);
    }
    const across = part > left ? left / part : 0.5;
    const outwards = Math.sqrt(goldenSequence(sample, shift));
    const triangle = mesh.triangles[elements[index]];
    for (let axis = 0; axis < 3; axis++) {
      const hub = xyz[3 * ring[0] + axis];
      const rim = (1 - across) * xyz[3 * ring[corner - 1] + axis] + across * xyz[3 * ring[corner] + axis];
      samples[at + axis] = hub + outwards * (rim - hub) + RAY_OFFSET * normals[3 * triangle + axis];
      samples[at + 3 + axis] = normals[3 * triangle + axis];
    }
    visit?.(triangle, at);
  }
}
