// Which patches may share their light: those that are near, lie on one smooth surface, and have no wall between them.
import { forEachNear } from '../../../geometry/bvh/bvh-search.js';
import { buildBvh } from '../../../geometry/bvh.js';
import type { RayCaster } from '../../../geometry/bvh/ray-caster.js';
import { inSlices, stepsOf } from '../../../slices.js';
import type { Work } from '../../../work.js';
import type { Patches } from '../mesh/patches.js';
import { areInSight } from '../mesh/sight-line.js';
import { PATCH_SAMPLES_SIZE, SAMPLE_SIZE } from '../patch-rays.js';

/** Patch p has the neighbours from `starts[p]` up to `starts[p + 1]`. The first is p itself. */
export interface Neighbors {
  starts: Int32Array;
  patches: Int32Array;
}

/** A patch's light reaches this many of its radii, which on a square grid takes in twelve others. */
export const REACH = 1.9;
/** The cosine of the angle between two normals at which light is no longer shared. */
const LEAST_ALIGNMENT = 0.4;
/** A step between two patches may be this share of their distance. */
const MOST_STEP = 0.45;
/** A patch that is so many times as open as another lies outside of something that hovers over that other. */
const OPENNESS_RATIO = 5;

const step = stepsOf('mesh', { index: 1, link: 6 });

/** Where, in the samples, the patch's own point nearest to the centre of `other` starts. */
function nearestSample({ samples, centers }: Patches, patch: number, other: number): number {
  let nearest = 0;
  let least = Infinity;
  for (let at = PATCH_SAMPLES_SIZE * patch; at < PATCH_SAMPLES_SIZE * (patch + 1); at += SAMPLE_SIZE) {
    const squared =
      (samples[at] - centers[3 * other]) ** 2 +
      (samples[at + 1] - centers[3 * other + 1]) ** 2 +
      (samples[at + 2] - centers[3 * other + 2]) ** 2;
    if (squared >= least) continue;
    least = squared;
    nearest = at;
  }
  return nearest;
}

function areOnOneSurface({ centers, normals, radii }: Patches, a: number, b: number): boolean {
  let squared = 0;
  let alignment = 0;
  let rise = 0;
  for (let axis = 0; axis < 3; axis++) {
    const offset = centers[3 * b + axis] - centers[3 * a + axis];
    squared += offset * offset;
    alignment += normals[3 * a + axis] * normals[3 * b + axis];
    // On a circle, the chord is at right angles to the mean of the normals.
    rise += (offset * (normals[3 * a + axis] + normals[3 * b + axis])) / 2;
  }
  const [smaller, larger] = [Math.min(radii[a], radii[b]), Math.max(radii[a], radii[b])];
  const distance = Math.sqrt(squared);
  return (
    alignment > LEAST_ALIGNMENT &&
    distance < REACH * larger + smaller &&
    Math.abs(rise) < MOST_STEP * Math.max(distance, smaller)
  );
}

/** Packed pairs of patches that lie near each other on one surface, with no wall between them. */
export function* findPairs(patches: Patches, caster: RayCaster): Work<number[]> {
  const { count, centers, radii, samples } = patches;
  const boxOf = (patch: number, reach: number, box: Float64Array, at: number): Float64Array => {
    for (let axis = 0; axis < 3; axis++) {
      box[at + axis] = centers[3 * patch + axis] - reach * radii[patch];
      box[at + axis + 3] = centers[3 * patch + axis] + reach * radii[patch];
    }
    return box;
  };
  const boxes = new Float64Array(6 * count);
  for (let patch = 0; patch < count; patch++) boxOf(patch, 1, boxes, 6 * patch);
  const bvh = yield* step('index', buildBvh(boxes, { fillsLeaves: true }));

  // A chair's leg may stand in the way of one line, so there are two.
  const haveNoWall = (a: number, b: number): boolean =>
    areInSight(caster, samples, nearestSample(patches, a, b), samples, nearestSample(patches, b, a)) ||
    areInSight(caster, samples, nearestSample(patches, a, a), samples, nearestSample(patches, b, b));
  const pairs: number[] = [];
  const box = new Float64Array(6);
  const link = (start: number, end: number): void => {
    for (let patch = start; patch < end; patch++) {
      forEachNear(bvh, boxOf(patch, REACH, box, 0), (other) => {
        // Each pair is looked at once, from the larger.
        if (radii[other] > radii[patch] || (radii[other] === radii[patch] && other >= patch)) return;
        if (areOnOneSurface(patches, patch, other) && haveNoWall(patch, other)) pairs.push(patch, other);
      });
    }
  };
  yield* step('link', inSlices('mesh', count, link, 512));
  return pairs;
}

export function neighborsOf(pairs: number[], openness: Float32Array): Neighbors {
  const forEachLink = (visit: (patch: number, other: number) => void): void => {
    openness.forEach((_, patch) => visit(patch, patch));
    for (let at = 0; at < pairs.length; at += 2) {
      const [a, b] = [pairs[at], pairs[at + 1]];
      if (Math.max(openness[a], openness[b]) > OPENNESS_RATIO * Math.min(openness[a], openness[b])) continue;
      visit(a, b);
      visit(b, a);
    }
  };
  const starts = new Int32Array(openness.length + 1);
  forEachLink((patch) => starts[patch + 1]++);
  for (let patch = 0; patch < openness.length; patch++) starts[patch + 1] += starts[patch];
  const [patches, ends] = [new Int32Array(starts[openness.length]), starts.slice()];
  forEachLink((patch, other) => (patches[ends[patch]++] = other));
  return { starts, patches };
}

export function areNeighbors({ starts, patches }: Neighbors, a: number, b: number): boolean {
  for (let at = starts[a]; at < starts[a + 1]; at++) if (patches[at] === b) return true;
  return false;
}

/** How much light two packed normals may share. It falls steeply, so that a fold of 45° passes next to nothing. */
export function alignmentWeight(a: Float32Array, at: number, b: Float32Array, other: number): number {
  const alignment = a[at] * b[other] + a[at + 1] * b[other + 1] + a[at + 2] * b[other + 2];
  const share = Math.max(0, alignment - LEAST_ALIGNMENT) / (1 - LEAST_ALIGNMENT);
  return share * share * share * share;
}
