import type { ScratchRay } from '../../geometry/bvh/scratch-ray.js';

/** The slope that is taken for the ground's. A larger one lets fewer rays resume, and fewer of those start too late. */
const TYPICAL_SLOPE = 1.5;

/** What the last ray in a column of the picture tells the next one up. */
export class RayBelow {
  /** The t up to which the last ray stayed above the ground, or 0 if that is unknown. Its tracer sets this. */
  clearUntil = 0.5;
  /** After `moveUpTo`: the t up to which the new ray must be above the ground too, or 0 if that does not follow. */
  resumeAt = 0.5;
  #directionX = 0.5;
  #directionY = 0.5;
  #directionZ = 0.5;

  constructor() {
    this.clearUntil = 0;
  }

  moveUpTo(ray: ScratchRay): void {
    this.resumeAt = this.clearUntil === 0 ? 0 : this.#clearPartOf(ray);
    this.clearUntil = 0;
    this.#directionX = ray.directionX;
    this.#directionY = ray.directionY;
    this.#directionZ = ray.directionZ;
  }

  #clearPartOf({ directionX, directionY, directionZ }: ScratchRay): number {
    const run = Math.sqrt(directionX * directionX + directionY * directionY);
    // A ray that falls more steeply than the ground crosses it only once, so backing out mends any start.
    if (-directionZ > TYPICAL_SLOPE * run) return this.clearUntil;
    // Otherwise it must pass over the one below, and not just beside it as when the camera is rolled.
    const belowX = this.#directionX;
    const belowY = this.#directionY;
    const belowRun = Math.sqrt(belowX * belowX + belowY * belowY);
    const rise = directionZ * belowRun - this.#directionZ * run;
    const sidestep = Math.abs(directionX * belowY - directionY * belowX);
    return rise > TYPICAL_SLOPE * sidestep ? (this.clearUntil * belowRun) / run : 0;
  }
}
