// A patch is a cluster of elements: those in one cell of the grid that have one material, face about the same way,
// and are in sight of each other. So the number of patches follows the room's surface, and not its triangles.
// Patches are split where other surfaces are near, since that is where indirect light changes quickly.
import type { RayCaster } from '../../../geometry/bvh/ray-caster.js';
import { forEachInSlices, inSlices, openEnded, stepsOf } from '../../../slices.js';
import type { Work } from '../../../work.js';
import { RAY_OFFSET } from '../../visibility/tolerances.js';
import { PATCH_SAMPLES_SIZE, PatchRays, SAMPLE_SIZE, SAMPLES } from '../patch-rays.js';
import type { Budget } from '../quality.js';
import { goldenSequence, randomFor } from '../sequences.js';
import * as Stream from '../streams.js';
import type { BaseMesh } from './base-mesh.js';
import { scatterSamples } from './scatter.js';
import { areInSight } from './sight-line.js';

export interface Cluster {
  elements: number[];
  /** Of the grid. */
  level: number;
  area: number;
  /** How much of the picture it stands for. It is about its share of the room's area. */
  importance: number;
}

/** The cosine of the greatest angle between an element and the first of its patch: about 40°. */
const ALIGNED = 0.77;
/** In a heap of small things, further elements join the patch of their cell that faces most their way. */
const MOST_IN_CELL = 14;
/** As a share of the diagonal. No finer detail of the indirect light is worth a patch. */
const SMALLEST = 0.003;
/** A cluster of slivers can still be divided by its area. */
const LEAST_AREA = 1e-20;
/** Nothing can be seen in a gap as thin as this, so it earns no more patches. */
export const THIN_GAP = 0.0016;
/** Even in the open, light changes as if there were surfaces at this share of the diagonal. */
const OPEN_DISTANCE = 0.5;
/** A cluster's error counts in full if one in so many of its rays gets out of such a gap, and for less with fewer. */
const RAYS_PER_OPEN_RAY = 3;
/** The outside of a room is seldom looked at. */
const EXTERIOR_IMPORTANCE = 0.05;
/** A backdrop may be far larger than the room, so no element outside counts as more than this share of its area. */
const LARGEST_EXTERIOR = 1e-3;
/**
 * In a room with few faces each is a thing of its own, however small, and its mean must be right too. So a face counts
 * for an equal share of the picture, but for no more than one in `least`. Past `most` faces, that share fades.
 */
const FEW_FACES = { least: 30, most: 200 };
/** Each round splits the patches with the greatest errors, and these shares of the budget are spent by its end. */
const ROUNDS = [0.45, 0.7, 0.88, 1];

const step = stepsOf('mesh', { group: 1, split: 3 });

class Clusterer {
  readonly #base: BaseMesh;
  readonly #rays: PatchRays;
  readonly #testsSight: boolean;
  readonly #places = new Float32Array(2 * SAMPLE_SIZE);
  readonly #samples = new Float32Array(PATCH_SAMPLES_SIZE);
  /** What one face counts for at least. */
  readonly #faceImportance: number;

  constructor(base: BaseMesh, caster: RayCaster, testsSight: boolean) {
    this.#testsSight = testsSight;
    this.#base = base;
    this.#rays = new PatchRays(caster);
    const faces = base.mesh.surface.faceAreas.length;
    this.#faceImportance = Math.min(1, FEW_FACES.most / faces) / Math.max(FEW_FACES.least, faces);
  }

  /** Puts an element in the first fitting cluster of its cell, or in a new one. */
  assign(element: number, level: number, cells: Map<number, Cluster[]>): void {
    const { mesh, grid, roomArea } = this.#base;
    const { surface } = mesh;
    const triangle = mesh.triangles[element];
    const cellSize = grid.cellSize(level);
    let key = 2 * surface.materialOf(triangle) + Number(surface.isExterior(triangle));
    // A room is far fewer than a thousand cells across.
    for (let axis = 0; axis < 3; axis++) key = 1024 * key + (grid.cellOf(element, axis, cellSize) & 1023);
    let clusters = cells.get(key);
    if (!clusters) cells.set(key, (clusters = []));
    let cluster = this.#clusterFor(element, clusters);
    if (!cluster) clusters.push((cluster = { elements: [], level, area: LEAST_AREA, importance: 0 }));
    const area = mesh.areas[element];
    const perArea = Math.max(1 / roomArea, this.#faceImportance / surface.faceAreas[surface.faces[triangle]]);
    cluster.elements.push(element);
    cluster.area += area;
    cluster.importance += surface.isExterior(triangle)
      ? (EXTERIOR_IMPORTANCE * Math.min(area, LARGEST_EXTERIOR * roomArea)) / roomArea
      : area * perArea;
  }

  /** Cuts a cluster's elements by the next level of the grid at which it parts, and clusters them anew. */
  split({ elements, level }: Cluster): Cluster[] {
    const { grid } = this.#base;
    const parts: number[] = [];
    for (const element of elements) grid.divide(element, grid.cellSize(level + 1), parts);
    const cells = new Map<number, Cluster[]>();
    for (const part of parts) this.assign(part, level + 1, cells);
    const clusters = [...cells.values()].flat();
    return clusters.length === 1 && grid.cellSize(level + 1) > SMALLEST ? this.split(clusters[0]) : clusters;
  }

  /**
   * The error that one value for the whole cluster makes, by the measure of irradiance caching (Ward, Rubinstein and
   * Clear, 1988): its size over the harmonic mean of the distances to what it sees.
   */
  errorOf(cluster: Cluster): number {
    const { mesh, grid } = this.#base;
    if (grid.cellSize(cluster.level) <= SMALLEST) return 0;
    const rays = this.#rays;
    const shift = randomFor(cluster.elements[0], Stream.ERROR_ACROSS);
    scatterSamples(mesh, cluster.elements, cluster.area, this.#samples, 0);
    const size = spreadOf(this.#samples);
    rays.startFrom(this.#samples, 0);
    let inverseDistances = SAMPLES / OPEN_DISTANCE;
    let open = 0;
    for (let ray = 0; ray < SAMPLES; ray++) {
      // Steps of 7 visit all 16 samples, in another order than that of the directions.
      rays.cast(7 * ray, (ray + 0.5) / SAMPLES, goldenSequence(ray, shift));
      const { distance, isBack } = rays.caster;
      if (!isBack && distance * rays.cosine > THIN_GAP) open++;
      inverseDistances += 1 / Math.max(distance, size / 2);
    }
    return size > SMALLEST
      ? cluster.importance *
          Math.min(1, (RAYS_PER_OPEN_RAY * open) / SAMPLES) *
          ((size * inverseDistances) / SAMPLES) ** 2
      : 0;
  }

  #clusterFor(element: number, clusters: Cluster[]): Cluster | undefined {
    const { mesh } = this.#base;
    const places = this.#places;
    let best: Cluster | undefined;
    let bestAlignment = -Infinity;
    this.#writePlace(element, 0);
    // Neighbours in the file are usually neighbours in the room, so the newest is tried first.
    for (let index = clusters.length - 1; index >= 0; index--) {
      const cluster = clusters[index];
      const alignment = mesh.surface.alignment(mesh.triangles[element], mesh.triangles[cluster.elements[0]]);
      if (alignment > bestAlignment) {
        best = cluster;
        bestAlignment = alignment;
      }
      if (alignment < ALIGNED) continue;
      if (!this.#testsSight) return cluster;
      this.#writePlace(cluster.elements[0], SAMPLE_SIZE);
      if (areInSight(this.#rays.caster, places, 0, places, SAMPLE_SIZE)) return cluster;
    }
    return clusters.length >= MOST_IN_CELL && bestAlignment > 0 ? best : undefined;
  }

  #writePlace(element: number, at: number): void {
    const { centers, triangles, surface } = this.#base.mesh;
    for (let axis = 0; axis < 3; axis++) {
      const normal = surface.normals[3 * triangles[element] + axis];
      this.#places[at + axis] = centers[3 * element + axis] + RAY_OFFSET * normal;
      this.#places[at + 3 + axis] = normal;
    }
  }
}

/** The side of a square whose points would be spread as widely as these. */
function spreadOf(samples: Float32Array): number {
  let variance = 0;
  for (let axis = 0; axis < 3; axis++) {
    let sum = 0;
    let squares = 0;
    for (let at = axis; at < samples.length; at += SAMPLE_SIZE) {
      sum += samples[at];
      squares += samples[at] ** 2;
    }
    variance += squares / SAMPLES - (sum / SAMPLES) ** 2;
  }
  // A square of side s has the variance s² ÷ 12 along each of its two axes.
  return Math.sqrt(6 * Math.max(0, variance));
}

function* firstClusters({ mesh, exteriorLevel }: BaseMesh, clusterer: Clusterer): Work<Cluster[]> {
  const cells = new Map<number, Cluster[]>();
  const assignSome = (start: number, end: number): void => {
    const elements: number[] = [];
    for (let triangle = start; triangle < end; triangle++) mesh.collectLeaves(triangle, elements);
    for (const element of elements)
      clusterer.assign(element, mesh.surface.isExterior(mesh.triangles[element]) ? exteriorLevel : 0, cells);
  };
  yield* inSlices('mesh', mesh.surface.count, assignSome, 2048);
  return [...cells.values()].flat();
}

function* splitWorst(
  first: Cluster[],
  clusterer: Clusterer,
  budget: number,
): Generator<unknown, Cluster[], void> {
  let clusters = first;
  const errors = new Map<Cluster, number>();
  // An intricate room may have spent the budget on its small parts, and its walls still need their share.
  const added = Math.max(budget - first.length, budget / 2);
  for (const share of ROUNDS) {
    const unmeasured = clusters.filter((cluster) => !errors.has(cluster));
    yield* forEachInSlices('mesh', unmeasured, 256, (cluster) =>
      errors.set(cluster, clusterer.errorOf(cluster)),
    );
    const worstFirst = clusters.toSorted((a, b) => errors.get(b)! - errors.get(a)!);
    const parts = new Map<Cluster, Cluster[]>();
    let count = clusters.length;
    for (const cluster of worstFirst) {
      if (count >= first.length + share * added || errors.get(cluster) === 0) break;
      parts.set(cluster, clusterer.split(cluster));
      count += parts.get(cluster)!.length - 1;
      yield;
    }
    clusters = clusters.flatMap((cluster) => parts.get(cluster) ?? cluster);
  }
  return clusters;
}

/** About as many clusters as the budget has patches, which between them hold every element. The mesh is cut further as they need. */
export function* clusterElements(
  base: BaseMesh,
  caster: RayCaster,
  { patches, testsSight }: Budget,
): Work<Cluster[]> {
  const clusterer = new Clusterer(base, caster, testsSight);
  const first = yield* step('group', firstClusters(base, clusterer));
  if (patches === 0) return first;
  return yield* step('split', openEnded('mesh', patches / 10, splitWorst(first, clusterer, patches)));
}
