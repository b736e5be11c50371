// Our own form factors, to compare with: a ray through each cell of a hemicube, which is the plain way to find them.
import { clamp, distance, dot, normalize, subtract, type Vec3 } from '../../geometry/vector.js';
import { seededRandom } from '../../random.js';
import { BACK, Hemicube, NOTHING, SIDES } from '../textbook/hemicube.js';
import { pointOn, type FacePatches } from './face-patches.js';
import type { Matrix } from './matrix.js';

/** The weight of a cell, from its right one and its centre on the hemicube. */
export type Weighting = (right: number, center: Vec3, cube: Hemicube) => number;

/** For each estimate: about half a second's worth. */
const RAY_BUDGET = 1.5e6;
const RESOLUTIONS = { least: 24, most: 200 };
/** The checked program's own hemicube is cast too if it is at most this many times as fine as the budget allows. */
const FINEST_OWN = 1.5;

/** With no size given, errors are allowed as for a hemicube of this many cells a side. */
export const ASSUMED_RESOLUTION = 32;

/** The weight of the heaviest cell, in the middle of the top. */
export const largestCellOf = (resolution: number): number => (2 / resolution) ** 2 / Math.PI;

/** What every patch sees through a hemicube, from its centre or from a new point of it for each cell. */
export class Estimate {
  readonly cube: Hemicube;
  readonly #centers: Vec3[];
  readonly #count: number;
  /** For each sender and cell. */
  readonly #seen: Int16Array;
  #plain?: Matrix;
  /** For each sender, the weight of the cells that see a back. A program that culls backs finds other patches there. */
  readonly backShares: Float64Array;

  constructor(
    patches: FacePatches,
    resolution: number,
    readonly from: 'center' | 'area',
  ) {
    const cube = (this.cube = new Hemicube(resolution));
    this.#count = patches.list.length;
    this.#centers = SIDES.flatMap((side) =>
      Array.from({ length: cube.rows(side) * resolution }, (_, cell) =>
        cube.centerOf(side, Math.floor(cell / resolution), cell % resolution),
      ),
    );
    this.#seen = new Int16Array(this.#count * cube.cellCount).fill(NOTHING);
    this.backShares = new Float64Array(this.#count);
    const random = seededRandom(resolution);
    for (const [sender, { area }] of patches.list.entries())
      if (area > 0) this.#castRays(patches, sender, random);
  }

  /** Without a weighting it is the same matrix each time, which must not be changed. */
  matrix(weighting?: Weighting): Matrix {
    const { cube } = this;
    if (!weighting) return (this.#plain ??= this.matrix((right) => right));
    const weights = cube.weights.map((right, cell) => weighting(right, this.#centers[cell], cube));
    const [count, seen] = [this.#count, this.#seen];
    const matrix = new Float32Array(count ** 2);
    for (let sender = 0, at = 0; sender < count; sender++) {
      for (let cell = 0; cell < weights.length; cell++, at++) {
        if (seen[at] >= 0) matrix[sender * count + seen[at]] += weights[cell];
      }
    }
    return matrix;
  }

  /**
   * How far a hemicube of `resolution`, turned any way, can be from this one: by the cells that a patch's outline crosses.
   * `sums` is the same for the outline of all the patches together.
   */
  errorBounds(resolution: number): { entries: Matrix; sums: number[] } {
    const { cellCount, weights, resolution: own } = this.cube;
    // Each hemicube places an outline to within half a cell's diagonal. This is both together, in our own cells.
    const band = Math.SQRT1_2 * (own / resolution + 1);
    const largestCell = largestCellOf(Math.min(own, resolution));
    const entries = new Float32Array(this.#count ** 2).fill(largestCell);
    // The delta form factors themselves add up to 1 only as the cells get small.
    const sums = new Array<number>(this.#count).fill(largestCell);
    for (let sender = 0; sender < this.#count; sender++) {
      const seen = this.#seen.subarray(sender * cellCount);
      const addOutline = (cell: number, other: number): void => {
        const weight = (band * (weights[cell] + weights[other])) / 2;
        if (seen[cell] >= 0) entries[sender * this.#count + seen[cell]] += weight;
        if (seen[other] >= 0) entries[sender * this.#count + seen[other]] += weight;
        if (seen[cell] >= 0 !== seen[other] >= 0) sums[sender] += weight;
      };
      for (let row = 0, cell = 0; cell < cellCount; row++) {
        // The top has `own` rows, and each side after it half as many.
        const isFirstOfSide = row < own ? row === 0 : row % (own / 2) === 0;
        for (let column = 0; column < own; column++, cell++) {
          if (column > 0 && seen[cell] !== seen[cell - 1]) addOutline(cell, cell - 1);
          if (!isFirstOfSide && seen[cell] !== seen[cell - own]) addOutline(cell, cell - own);
        }
      }
    }
    return { entries, sums };
  }

  #castRays(patches: FacePatches, sender: number, random: () => number): void {
    const { cellCount, weights } = this.cube;
    const patch = patches.list[sender];
    const [u, v, n] = patch.axes;
    let start = patches.above(sender);
    for (let cell = 0; cell < cellCount; cell++) {
      const x = this.#centers[cell][0];
      const y = this.#centers[cell][1];
      const z = this.#centers[cell][2];
      if (this.from === 'area') start = patches.above(sender, pointOn(patch, random(), random()));
      const seen = patches.seen(
        start,
        x * u[0] + y * v[0] + z * n[0],
        x * u[1] + y * v[1] + z * n[1],
        x * u[2] + y * v[2] + z * n[2],
      );
      this.#seen[sender * cellCount + cell] = seen;
      if (seen === BACK) this.backShares[sender] += weights[cell];
    }
  }
}

export interface Estimates {
  center: Estimate;
  area: Estimate;
  /** The checked program's own hemicube, if its size is known and is small enough to matter. */
  own?: Estimate;
}

/** They depend on the scene alone, so they serve every result that is checked against it. */
const fineEstimates = new WeakMap<FacePatches, Partial<Estimates>>();

export function estimatesFor(patches: FacePatches, resolution: number | undefined): Estimates {
  const affordable = Math.sqrt(RAY_BUDGET / (3 * patches.list.length));
  const fine = 2 * Math.round(clamp(affordable, RESOLUTIONS.least, RESOLUTIONS.most) / 2);
  const known = fineEstimates.get(patches) ?? {};
  fineEstimates.set(patches, known);
  const fineFrom = (from: Estimate['from']): Estimate => (known[from] ??= new Estimate(patches, fine, from));
  // With an odd number of cells there is no one way to make the sides half as high.
  const castsOwn = resolution && resolution % 2 === 0 && resolution <= FINEST_OWN * fine;
  const own = castsOwn ? new Estimate(patches, resolution, 'center') : undefined;
  // Where the program's hemicube is as fine as ours would be, its rays serve for both.
  return {
    center: own && own.cube.resolution >= fine ? own : fineFrom('center'),
    area: fineFrom('area'),
    own,
  };
}

/** A form factor by Lambert's integral over about `samples` pairs of points. It suits patches that look small. */
export function sampledFormFactor(
  patches: FacePatches,
  [sender, receiver]: number[],
  from: Estimate['from'],
  { samples, occludes = true }: { samples: number; occludes?: boolean },
): number {
  const [own, other] = [patches.list[sender], patches.list[receiver]];
  if (own.area === 0 || other.area === 0) return 0;
  let sum = 0;
  for (let sample = 0; sample < samples; sample++) {
    // Multiples of irrational numbers spread evenly in all four dimensions at once.
    const spread = (step: number): number => ((sample + 0.5) * step) % 1;
    const start = from === 'center' ? own.center : pointOn(own, spread(Math.SQRT2), spread(Math.sqrt(3)));
    const end = pointOn(other, spread(1 / samples), spread((1 + Math.sqrt(5)) / 2));
    const delta = (patches.kernel(sender, start, receiver, end) * other.area) / samples;
    // As for a disc, which keeps a very near pair from counting for more than 1.
    if (delta > 0 && !(occludes && patches.isBlocked(sender, start, receiver, end)))
      sum += delta / (1 + delta);
  }
  return sum;
}

/** The most that a hemicube of `resolution` can give a patch that is thin enough to slip between the rays of `missedBy`. */
export function sliverBound(
  patches: FacePatches,
  [sender, receiver]: number[],
  resolution: number,
  missedBy: Hemicube,
): number {
  const { center, normal } = patches.list[sender];
  const directions = patches.list[receiver].triangles.flatMap(({ corners }) =>
    corners.map((corner) => normalize(subtract(corner, center))),
  );
  let [length, cosine] = [0, 0];
  for (const direction of directions) {
    cosine = Math.max(cosine, dot(direction, normal));
    for (const other of directions) length = Math.max(length, distance(direction, other));
  }
  // A strip as long as the patch and as wide as one of those rays' cells, grown by one of its own cells each way.
  const step = 2 / resolution;
  return ((length + step) * (missedBy.step + step) * cosine) / Math.PI;
}
