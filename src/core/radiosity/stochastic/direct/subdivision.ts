// Adaptive subdivision: elements are quartered where the direct light changes too quickly for their corners to tell.
import { forEachIndex, forEachInSlices, openEnded } from '../../../slices.js';
import type { Work } from '../../../work.js';
import type { Room } from '../room.js';
import type { LightSamples } from './light-samples.js';
import { cornerWeights } from './means.js';
import type { Vertices } from './vertices.js';

/** An element that is large enough to be divided, and has a sample at its centre. */
export interface Candidate {
  element: number;
  patch: number;
  /** Its sample. */
  center: number;
  /** How many it had when its priority was found. */
  corners: number;
  /** What it adds to the picture's mean square relative error, less what is let pass. It is divided only above 0. */
  priority: number;
  /** The edge of a hard shadow crosses it. */
  hasEdge: boolean;
}

/** Each halves the sides of the elements with the greatest errors. The last ones are for bright spots and for shadows found late. */
const ROUNDS = 10;
/** Of what is left of the budget, so that it is not all spent before the finest errors have been seen. */
const SHARE_PER_ROUND = 0.4;
/** A little over two, which leans to the finer level of the grid where two fit about as well. */
const PARTS_PER_SIDE = 2.1;
/** The budget's tolerance is for one of so many equal elements that fill the room. */
const TOLERATED_ELEMENTS = 1000;
/** A bright spot lights the room, however small it is. So it counts for at least this times its share of the power. */
const POWER_WEIGHT = 1 / 4;
/** An element that takes more of the direct light than this may become smaller than any other, down to `SMALLEST`. */
const BRIGHT_SHARE = 1 / 1500;
const SMALLEST = 3e-4;
/** A guess at the indirect light, against which errors are weighed: these shares of the mean direct light and of the sky's. */
const AMBIENT = { direct: 0.25, sky: 0.05 };
/** An edge of shadow can pass through an element so that the centre happens to be the mean of the corners. */
const SLOPE_WEIGHT = 0.2;

/** An element with less than this share of the finest one's area is not worth a sample at its centre. */
const SLIVER = 1 / 3;
/** The search for thin shadows: the least size in finest elements, its share of the budget, and the error it stands for. */
const SEARCH = { finest: 3, budgetShare: 0.15, error: 0.3 };
/** An element has an edge if its light changes by this share, and it is at most so many finest elements long. */
const EDGE_CONTRAST = 0.5;
const EDGE_SIZE = 5;

export class Subdivision {
  candidates: Candidate[] = [];

  readonly #room: Room;
  readonly #light: LightSamples;
  readonly #vertices: Vertices;
  readonly #weights: number[] = [];
  /** The power of the direct light in the room, and the guess at the indirect irradiance. */
  #power = 0.5;
  #ambient = 0.5;
  /** Elements in the light of a sun or a point are made this small, so that thin shadows do not slip between samples. */
  #searchSize = Infinity;

  constructor(room: Room, light: LightSamples, vertices: Vertices) {
    this.#room = room;
    this.#light = light;
    this.#vertices = vertices;
  }

  /** `sky` is the brightness of the irradiance under an open sky. `hasHardShadows` is for a sun or a point. */
  refine(sky: number, hasHardShadows: boolean): Work<void> {
    return openEnded('subdivide', 50, this.#divideInRounds(sky, hasHardShadows));
  }

  *#divideInRounds(sky: number, hasHardShadows: boolean): Work<void> {
    const { mesh, patches, isHidden, budget } = this.#room;
    const addCandidates = (patch: number): void => {
      if (isHidden[patch]) return;
      for (let at = patches.elementStarts[patch]; at < patches.elementStarts[patch + 1]; at++) {
        const element = patches.elements[at];
        if (mesh.areas[element] > SLIVER * budget.finest ** 2 && mesh.sizeOf(element) > budget.finest)
          this.#add(element, patch);
      }
    };
    yield* forEachIndex('subdivide', patches.count, 1024, addCandidates);
    for (let round = 0, left = budget.elements; round <= ROUNDS; round++) {
      yield* this.#measure(sky, hasHardShadows && round === 0);
      const added = round < ROUNDS ? this.#divideWorst(SHARE_PER_ROUND * left) : 0;
      if (added === 0) break;
      left -= added;
    }
  }

  #add(element: number, patch: number): void {
    const center = this.#vertices.sampleCenter(element, patch);
    this.candidates.push({ element, patch, center, corners: 0, priority: 0, hasEdge: false });
  }

  /** Brings the priority of every candidate up to date. */
  *#measure(sky: number, choosesSearchSize: boolean): Work<void> {
    const { mesh, patches, roomArea, budget } = this.#room;
    // A neighbour's new corner is sampled for this element too, and so a thin shadow is followed from one to the next.
    const changed = this.candidates.filter(({ element, corners }) => mesh.readRing(element) !== corners);
    const askForCorners = (candidate: Candidate): number =>
      (candidate.corners = this.#vertices.readRing(candidate.element, candidate.patch));
    yield* forEachInSlices('subdivide', changed, 8192, askForCorners);
    yield* this.#light.take();
    const sumInside = (valueAt: (sample: number) => number): number =>
      this.candidates.reduce(
        (sum, { element, patch, center }) =>
          patches.isExterior[patch] ? sum : sum + mesh.areas[element] * valueAt(center),
        0,
      );
    this.#power = sumInside((sample) => this.#light.levels[sample]) + 1e-30;
    this.#ambient = (AMBIENT.direct * this.#power) / roomArea + AMBIENT.sky * sky;
    if (choosesSearchSize) {
      const litArea = sumInside((sample) => Number(this.#hasPunctualLight(sample)));
      this.#searchSize = Math.max(
        SEARCH.finest * budget.finest,
        Math.sqrt(litArea / (SEARCH.budgetShare * budget.elements)),
      );
    }
    yield* forEachInSlices('subdivide', changed, 8192, (candidate) => this.#estimateError(candidate));
  }

  #hasPunctualLight(sample: number): boolean {
    const { channels, channelCount } = this.#light;
    const end = channelCount * (sample + 1);
    return channels[end - 3] + channels[end - 2] + channels[end - 1] > 0;
  }

  /** Gives the number of elements that it added, which is about `most` or fewer. */
  #divideWorst(most: number): number {
    const { mesh, grid } = this.#room;
    let added = 0;
    const divided = new Set<Candidate>();
    const wanting = this.candidates.filter(({ priority }) => priority > 0);
    for (const candidate of wanting.sort((a, b) => b.priority - a.priority)) {
      if (added >= most) break;
      const parts: number[] = [];
      const level = grid.levelOf(mesh.sizeOf(candidate.element) / PARTS_PER_SIDE);
      grid.divide(candidate.element, grid.cellSize(level), parts);
      if (parts.length === 1) continue;
      for (const part of parts) this.#add(part, candidate.patch);
      added += parts.length - 1;
      divided.add(candidate);
    }
    this.candidates = this.candidates.filter((candidate) => !divided.has(candidate));
    return added;
  }

  /** The error is how far the centre's light is from the mean of the corners', which is what would be drawn there. */
  #estimateError(candidate: Candidate): void {
    const { element, patch, center } = candidate;
    const { mesh, patches, budget } = this.#room;
    const { levels } = this.#light;
    const { ring, samples } = this.#vertices;
    const size = this.#vertices.readRing(element, patch);
    cornerWeights(this.#room, element, size, this.#weights);
    let lowest = levels[center];
    let highest = lowest;
    let bend = lowest;
    for (let corner = 0; corner < size; corner++) {
      const level = levels[samples[ring[corner]]];
      lowest = Math.min(lowest, level);
      highest = Math.max(highest, level);
      bend -= this.#weights[corner] * level;
    }
    const area = mesh.areas[element];
    const isInside = !patches.isExterior[patch];
    const powerShare = isInside ? (highest * area) / this.#power : 0;
    const contrast = (highest - lowest) / (highest + this.#ambient);
    const length = mesh.sizeOf(element);
    let error =
      (Math.abs(bend) + SLOPE_WEIGHT * contrast * (highest - lowest)) /
      ((lowest + levels[center]) / 2 + this.#ambient);
    if (isInside && length > this.#searchSize && this.#hasPunctualLight(center))
      error = Math.max(error, SEARCH.error);
    const importance = (area * patches.importances[patch]) / patches.areas[patch];
    const canShrink = length > (powerShare > BRIGHT_SHARE ? SMALLEST : budget.finest);
    candidate.priority = canShrink
      ? Math.min(1, error) ** 2 * Math.max(importance, POWER_WEIGHT * powerShare) -
        budget.tolerance ** 2 / TOLERATED_ELEMENTS
      : 0;
    candidate.hasEdge = contrast > EDGE_CONTRAST && length < EDGE_SIZE * budget.finest;
  }
}
