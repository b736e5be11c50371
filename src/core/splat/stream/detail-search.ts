import type { Cut } from '../traverse/cut.js';

/** Pixels. A picture at rest is never coarser, however many splats it takes. */
const COARSEST_SIZE = 5;
/** A cut is near enough once there is room for less than this many times its splats. */
const MIN_GROWTH = 1.25;
/** Sizes within this ratio are not told apart, since the count can jump between them. */
const MIN_RATIO = 1.02;

/**
 * Looks for the pixel size that gives nearly `enough` splats. It comes from the coarse side, since a cut that is too
 * fine has been fetched in vain. The sizes that it tries depend on the view alone.
 */
export class DetailSearch {
  /** The size to try next. */
  pixelSize = COARSEST_SIZE;

  readonly #enough: number;
  /** The nearest sizes so far that give few enough splats, and too many. */
  #coarse = COARSEST_SIZE;
  #fine = 0;

  constructor(enough: number) {
    this.#enough = enough;
  }

  /** Takes the cut at `pixelSize`, or a coarser one that already has too many splats. If false, try the next size. */
  settlesFor({ nodes, leaves }: Cut): boolean {
    if (nodes.length > this.#enough) {
      // Even the coarsest size that is allowed gives too many.
      if (this.pixelSize === this.#coarse) return true;
      this.#fine = this.pixelSize;
      this.pixelSize = this.#isNarrow ? this.#coarse : Math.sqrt(this.#coarse * this.#fine);
      return false;
    }
    this.#coarse = this.pixelSize;
    // Leaves cannot split, so only the other nodes can grow in number.
    const growth = (this.#enough - leaves) / (nodes.length - leaves);
    if (growth < MIN_GROWTH || this.#isNarrow) return true;
    // The count goes as 1 ÷ size² on a surface, but more steeply in foliage and near the leaves, so the cube root
    // errs on the coarse side. Once both sides are known, this is bisection in ratio.
    this.pixelSize = this.#fine > 0 ? Math.sqrt(this.#coarse * this.#fine) : this.#coarse / Math.cbrt(growth);
    return false;
  }

  get #isNarrow(): boolean {
    return this.#coarse < MIN_RATIO * this.#fine;
  }
}
