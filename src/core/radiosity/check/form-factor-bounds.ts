// How far a right program's form factors can be from ours. Anything between those from a patch's centre and those from
// its whole area is right, to within the error of the hemicubes' cells and the noise of our own random points.
import { Faults } from '../../checking/verdict.js';
import { largestCellOf, sliverBound, type Estimates } from './estimates.js';
import type { FacePatches } from './face-patches.js';
import { rowSums, type Matrix } from './matrix.js';

/** Standard deviations of that noise. With fewer, some of a large matrix's entries would fail by chance. */
const SIGMAS = 4;

export class FormFactorBounds {
  /** For each entry, the error that the cells explain. */
  readonly entries: Matrix;

  readonly #patches: FacePatches;
  readonly #estimates: Estimates;
  readonly #resolution: number;
  readonly #count: number;
  readonly #sums: number[];
  readonly #center: Matrix;
  readonly #area: Matrix;
  readonly #backShares: Float64Array;
  readonly #largestCell: number;

  /** `resolution` is that of the checked program's hemicube. */
  constructor(patches: FacePatches, estimates: Estimates, resolution: number) {
    const { center, area } = estimates;
    this.#patches = patches;
    this.#estimates = estimates;
    this.#resolution = resolution;
    this.#count = patches.list.length;
    ({ entries: this.entries, sums: this.#sums } = center.errorBounds(resolution));
    [this.#center, this.#area] = [center.matrix(), area.matrix()];
    this.#backShares = area.backShares.map((share, row) => Math.max(share, center.backShares[row]));
    this.#largestCell = largestCellOf(area.cube.resolution);
  }

  /** Of the entry's sender. */
  backShareAt(at: number): number {
    return this.#backShares[Math.floor(at / this.#count)];
  }

  /** None of our rays joined the entry's patches, and no back stood in their way that a program might have culled. */
  isUnseen(at: number): boolean {
    return this.#center[at] + this.#area[at] === 0 && this.backShareAt(at) === 0;
  }

  faultsOfEntries(yours: Matrix, rounding: (value: number) => number): Faults<number> {
    const faults = new Faults<number>();
    yours.forEach((value, at) => {
      const sender = Math.floor(at / this.#count);
      let excess = this.#excess(
        value,
        this.#center[at],
        this.#area[at],
        this.entries[at] + rounding(value),
        sender,
      );
      // A patch that slipped between our rays has no outline in the bounds.
      if (excess > 0 && this.#center[at] === 0)
        excess -= sliverBound(
          this.#patches,
          [sender, at % this.#count],
          this.#resolution,
          this.#estimates.center.cube,
        );
      faults.note(excess, () => at);
    });
    return faults;
  }

  faultsOfSums(yours: number[], rounding: number): Faults<number> {
    const faults = new Faults<number>();
    const [center, area] = [rowSums(this.#center, this.#count), rowSums(this.#area, this.#count)];
    yours.forEach((sum, row) =>
      faults.note(this.#excess(sum, center[row], area[row], this.#sums[row] + rounding, row), () => row),
    );
    return faults;
  }

  /** By how much a value is out of bounds. A program that culls backs may have the sender's share of those on top. */
  #excess(value: number, fromCenter: number, fromArea: number, bound: number, sender: number): number {
    const below = Math.min(fromCenter, fromArea) - value;
    const above = value - Math.max(fromCenter, fromArea) - this.#backShares[sender];
    // Each cell's ray meets the patch or not, so the variance is at most that of a binomial share.
    const noise = Math.sqrt(fromArea * Math.max(0, 1 - fromArea) * this.#largestCell);
    return Math.max(below, above) - bound - SIGMAS * noise;
  }
}
