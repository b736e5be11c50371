// Form factors by Monte Carlo: the share of a patch's cosine-distributed rays that land on another patch.
// There are three kinds of ray. Even rays, for shooting, follow the cosine alone. In the final gather, guided rays
// favour the directions with most contrast, and aimed rays go straight to points on the brightest patches.
import type { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { heightAt, locateLeaf, patchOfLeaf, type Locator } from './mesh/locator.js';
import { PATCH_SAMPLES_SIZE, PatchRays, SAMPLE_SIZE, SAMPLES } from './patch-rays.js';
import { goldenSequence, randomFor } from './sequences.js';
import * as Stream from './streams.js';

/** Directions are points of a unit square (see `PatchRays.cast`). It is a grid of cells, numbered row by row. */
const SIDE = 8;
export const CELLS = SIDE * SIDE;

/** A ray's target is a patch's number, or one of these two: the sky, or the back of a face. */
export const skyOf = (patchCount: number): number => patchCount;
export const backOf = (patchCount: number): number => patchCount + 1;

/** A run of patches, and how many rays each casts. */
export interface EvenRays {
  first: number;
  counts: Uint16Array;
}

export interface Hits {
  /** What each ray met, patch after patch. */
  targets: Uint32Array;
  /** For each patch, from 0 if it is buried in something or pressed against it, to 1. */
  openness: Float32Array;
}

/** Places so bright that rays are aimed at them. */
export interface BrightPoints {
  /** A place and a normal for each. They stand for equal shares of the power. */
  points: Float32Array;
  patches: Uint32Array;
  /** For each patch, the share of the points that it has on average, per unit of its area. */
  densities: Float32Array;
  /** Aimed rays, as a share of the others. */
  aimedShare: number;
}

/** What the final gather knows of the light. */
export interface GatherSources {
  /** Its leaves keep the shape functions. */
  locator: Locator;
  bright: BrightPoints;
  /** Of each patch, of the sky, and of backs. */
  brightness: Float32Array;
}

export interface GuidedRays extends EvenRays {
  /** For each patch, the share of its rays that go through each cell. */
  guides: Float32Array;
}

/** A sparse row of form factors for each of a run of patches. */
export interface Rows {
  ends: Uint32Array;
  targets: Uint16Array | Uint32Array;
  factors: Float32Array;
  /** For each patch, an estimate of the variance of what it gathers, over the square of that. */
  noise: Float32Array;
}

/** As a share of the diagonal. A ray that gets this far above its patch counts in full towards `openness`. */
export const OPEN_HEIGHT = 0.02;
/** A hit is located this far short of the surface, and so on the ray's own side of a wall that stands there. */
const SHORT = 2e-6;
/** The product of the two cosines that is reckoned with in sharing a bright patch between the two kinds of ray. */
const USUAL_COSINES = 0.5;

/** The cell of one of the `count` rays that a patch casts evenly. */
export const cellOfEvenRay = (patch: number, ray: number, count: number): number =>
  Math.floor((CELLS * (ray + randomFor(patch, Stream.EVEN_ALONG))) / count);

export class FormFactorSampler {
  readonly #caster: RayCaster;
  readonly #locator: Locator;
  readonly #samples: Float32Array;
  readonly #rays: PatchRays;
  readonly #patchCount: number;
  /** The current row: a sum for each target, and a list of those that are not 0. */
  readonly #sums: Float64Array;
  readonly #seen: Uint32Array;
  #seenCount = 0;
  /** The brightness found by its rays 0, 2, 4… and by its rays 1, 3, 5… How the two differ tells the noise. */
  readonly #halves = new Float64Array(2);
  /** The shape function where the last guided ray landed. */
  #shape = 0.5;

  constructor(caster: RayCaster, locator: Locator, samples: Float32Array) {
    this.#caster = caster;
    this.#locator = locator;
    this.#samples = samples;
    this.#rays = new PatchRays(caster);
    this.#patchCount = samples.length / PATCH_SAMPLES_SIZE;
    this.#sums = new Float64Array(this.#patchCount + 2);
    this.#seen = new Uint32Array(this.#patchCount + 2);
  }

  /** Each ray has the same share of its patch's form factors. */
  castEvenly({ first, counts }: EvenRays): Hits {
    const targets = new Uint32Array(counts.reduce((sum, count) => sum + count, 0));
    const openness = new Float32Array(counts.length);
    let at = 0;
    counts.forEach((count, index) => {
      const patch = first + index;
      const [along, across] = [randomFor(patch, Stream.EVEN_ALONG), randomFor(patch, Stream.EVEN_ACROSS)];
      const firstSample = Math.floor(SAMPLES * randomFor(patch, Stream.EVEN_SAMPLE));
      this.#rays.startFrom(this.#samples, PATCH_SAMPLES_SIZE * patch);
      let open = 0;
      for (let ray = 0; ray < count; ray++) {
        const place = (CELLS * (ray + along)) / count;
        targets[at++] = this.#cast(this.#locator, firstSample + ray, place, goldenSequence(ray, across));
        if (!this.#caster.isBack)
          open += Math.min(1, (this.#caster.distance * this.#rays.cosine) / OPEN_HEIGHT);
      }
      openness[index] = open / count;
    });
    return { targets, openness };
  }

  /** More rays go where the guide says, each with a smaller weight. Bright patches get rays aimed at them too. */
  castGuided({ first, counts, guides }: GuidedRays, sources: GatherSources): Rows {
    const { bright } = sources;
    const most = counts.reduce((sum, count) => sum + count + Math.ceil(count * bright.aimedShare), 0);
    const targets = this.#sums.length > 0xffff ? new Uint32Array(most) : new Uint16Array(most);
    const factors = new Float32Array(most);
    const ends = new Uint32Array(counts.length);
    const noise = new Float32Array(counts.length);
    const halves = this.#halves;
    let end = 0;
    counts.forEach((count, index) => {
      const aimed = Math.ceil(count * bright.aimedShare);
      this.#addGuided(
        first + index,
        count,
        aimed,
        guides.subarray(CELLS * index, CELLS * (index + 1)),
        sources,
      );
      if (aimed > 0) this.#addAimed(first + index, count, aimed, sources);
      for (let entry = 0; entry < this.#seenCount; entry++, end++) {
        const target = (targets[end] = this.#seen[entry]);
        factors[end] = this.#sums[target];
        this.#sums[target] = 0;
      }
      this.#seenCount = 0;
      ends[index] = end;
      noise[index] = ((halves[0] - halves[1]) / (halves[0] + halves[1] + 1e-30)) ** 2;
      halves.fill(0);
    });
    return { ends, noise, targets: targets.slice(0, end), factors: factors.slice(0, end) };
  }

  /** Gives the ray's target. `place` is a cell's number plus the way along it, and `across` the way across it. */
  #cast(locator: Locator, ray: number, place: number, across: number): number {
    const rays = this.#rays;
    const row = Math.floor(place / SIDE);
    // A skip that no power of two divides keeps a sample from always looking through one column of cells.
    const triangle = rays.cast(ray + Math.floor(ray / 13), place / SIDE - row, (row + across) / SIDE);
    this.#shape = 1;
    if (triangle < 0) return skyOf(this.#patchCount);
    if (this.#caster.isBack) return backOf(this.#patchCount);
    const reach = this.#caster.distance - SHORT;
    const x = rays.originX + reach * rays.directionX;
    const y = rays.originY + reach * rays.directionY;
    const z = rays.originZ + reach * rays.directionZ;
    const leaf = locateLeaf(locator, triangle, x, y, z);
    this.#shape = heightAt(locator, leaf, x, y, z);
    return patchOfLeaf(locator, leaf);
  }

  #add(ray: number, target: number, factor: number, { brightness }: GatherSources): void {
    if (!(factor > 0)) return;
    if (this.#sums[target] === 0) this.#seen[this.#seenCount++] = target;
    this.#sums[target] += factor;
    this.#halves[ray & 1] += factor * brightness[target];
  }

  /**
   * Warps a Fibonacci lattice by the guide. A bright patch could also have been found by an aimed ray, so the two
   * share it, much as under the balance heuristic (Veach and Guibas, 1995): aimed rays take it when it is far.
   */
  #addGuided(patch: number, count: number, aimed: number, guide: Float32Array, sources: GatherSources): void {
    const { locator, bright } = sources;
    const [along, across] = [randomFor(patch, Stream.GUIDED_ALONG), randomFor(patch, Stream.GUIDED_ACROSS)];
    const firstSample = Math.floor(SAMPLES * randomFor(patch, Stream.GUIDED_SAMPLE));
    this.#rays.startFrom(this.#samples, PATCH_SAMPLES_SIZE * patch);
    const guidedDensity = (count * USUAL_COSINES) / Math.PI;
    let total = 0;
    for (let ray = 0, cell = 0, before = 0; ray < count; ray++) {
      const wanted = (ray + along) / count;
      while (cell < CELLS - 1 && before + guide[cell] <= wanted) before += guide[cell++];
      const place = cell + Math.min(0.9999, (wanted - before) / guide[cell]);
      const target = this.#cast(locator, firstSample + ray, place, goldenSequence(ray, across));
      const weight = 1 / guide[cell];
      const aimedDensity = aimed * bright.densities[target];
      const ownShare =
        aimedDensity > 0 ? guidedDensity / (guidedDensity + aimedDensity * this.#caster.distance ** 2) : 1;
      total += weight;
      this.#add(ray, target, weight * this.#shape * ownShare, sources);
    }
    // So that the factors of a closed room add up to exactly 1, without which a white one would gain or lose light.
    for (let entry = 0; entry < this.#seenCount; entry++) this.#sums[this.#seen[entry]] /= total;
    for (let half = 0; half < 2; half++) this.#halves[half] /= total;
  }

  /** The other half of that sharing: cos θ · cos θ′ ÷ π r², over the density of both kinds of ray together. */
  #addAimed(patch: number, count: number, aimed: number, sources: GatherSources): void {
    const { points, patches, densities } = sources.bright;
    const samples = this.#samples;
    const [along, across] = [randomFor(patch, Stream.AIMED_ALONG), randomFor(patch, Stream.AIMED_ACROSS)];
    const guidedDensity = (count * USUAL_COSINES) / Math.PI;
    for (let ray = 0; ray < aimed; ray++) {
      const index = Math.floor((patches.length * (ray + along)) / aimed);
      const target = patches[index];
      const from =
        PATCH_SAMPLES_SIZE * patch + SAMPLE_SIZE * Math.floor(SAMPLES * goldenSequence(ray, across));
      const to = SAMPLE_SIZE * index;
      const x = points[to] - samples[from];
      const y = points[to + 1] - samples[from + 1];
      const z = points[to + 2] - samples[from + 2];
      const leaving = x * samples[from + 3] + y * samples[from + 4] + z * samples[from + 5];
      const arriving = -(x * points[to + 3] + y * points[to + 4] + z * points[to + 5]);
      if (leaving <= SHORT || arriving <= SHORT) continue;
      if (this.#caster.isBlocked(samples[from], samples[from + 1], samples[from + 2], x, y, z, 1)) continue;
      const squared = x * x + y * y + z * z;
      this.#add(
        ray,
        target,
        (leaving * arriving) / (Math.PI * squared * (guidedDensity + aimed * densities[target] * squared)),
        sources,
      );
    }
  }
}
