// Rays that leave a patch. They start from points spread over it, so the form factors are from area to area.
import type { RayCaster } from '../../geometry/bvh/ray-caster.js';

/** Each patch has this many sample points. Each is a place just above the surface, and a normal. */
export const SAMPLES = 16;
export const SAMPLE_SIZE = 6;
export const PATCH_SAMPLES_SIZE = SAMPLES * SAMPLE_SIZE;

/** A sample's place and normal, and then two tangents. */
const BASIS_SIZE = 12;

/** Tangents are at right angles to this. No wall is likely to face this way, so walls that are nearly parallel get nearly the same tangents. */
const POLE = [0.5377, 0.7301, 0.4217];

export class PatchRays {
  /** The last ray, and its cosine to the normal. */
  originX = 0.5;
  originY = 0.5;
  originZ = 0.5;
  directionX = 0.5;
  directionY = 0.5;
  directionZ = 0.5;
  cosine = 0.5;

  readonly #bases = new Float64Array(BASIS_SIZE * SAMPLES);

  constructor(readonly caster: RayCaster) {}

  /** Takes the samples of the patch that the next rays leave. */
  startFrom(samples: Float32Array, start: number): void {
    const bases = this.#bases;
    for (let to = 0, from = start; to < bases.length; to += BASIS_SIZE, from += SAMPLE_SIZE) {
      for (let at = 0; at < SAMPLE_SIZE; at++) bases[to + at] = samples[from + at];
      const nx = samples[from + 3];
      const ny = samples[from + 4];
      const nz = samples[from + 5];
      const x = ny * POLE[2] - nz * POLE[1];
      const y = nz * POLE[0] - nx * POLE[2];
      const z = nx * POLE[1] - ny * POLE[0];
      const perLength = 1 / (Math.sqrt(x * x + y * y + z * z) + 1e-30);
      bases[to + 6] = x * perLength;
      bases[to + 7] = y * perLength;
      bases[to + 8] = z * perLength;
      bases[to + 9] = (ny * z - nz * y) * perLength;
      bases[to + 10] = (nz * x - nx * z) * perLength;
      bases[to + 11] = (nx * y - ny * x) * perLength;
    }
  }

  /**
   * The triangle that a ray from one of the samples meets, or −1. The unit square of (s, t) is mapped onto a disc
   * (Shirley and Chiu, 1997) and lifted to the hemisphere, so that equal areas are equal form factors (Nusselt).
   */
  cast(sample: number, s: number, t: number): number {
    const a = 2 * s - 1;
    const b = 2 * t - 1;
    const isSideways = Math.abs(a) > Math.abs(b);
    const radius = isSideways ? a : b;
    const angle = ((Math.PI / 4) * (isSideways ? b : a)) / (radius + 1e-30);
    // Within 45° these series are good to five digits, and several times as quick as Math.sin.
    const squared = angle * angle;
    const minor = radius * angle * (1 - squared * (1 / 6 - squared / 121.5));
    const major = radius * (1 - squared * (1 / 2 - squared * (1 / 24 - squared / 728)));
    const u = isSideways ? major : minor;
    const v = isSideways ? minor : major;
    const up = (this.cosine = Math.sqrt(1 - radius * radius));
    const bases = this.#bases;
    const at = BASIS_SIZE * (sample % SAMPLES);
    return this.caster.nearest(
      (this.originX = bases[at]),
      (this.originY = bases[at + 1]),
      (this.originZ = bases[at + 2]),
      (this.directionX = up * bases[at + 3] + u * bases[at + 6] + v * bases[at + 9]),
      (this.directionY = up * bases[at + 4] + u * bases[at + 7] + v * bases[at + 10]),
      (this.directionZ = up * bases[at + 5] + u * bases[at + 8] + v * bases[at + 11]),
    );
  }
}
