/**
 * A fractal landscape that is a function: octaves of noise, as many as the distance calls for. As in Inigo
 * Quilez's terrains, an octave counts for less where those before it are steep, which looks like erosion.
 */
import type { Box } from '../../geometry/bounds.js';
import type { Grid } from '../../geometry/grid.js';
import { seededRandom } from '../../random.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Fractal, HeightFunction } from '../terrain.js';

/** Metres: the side of the landscape, and the first octave's wavelength and range of height. */
const SIDE = 100_000;
const WAVELENGTH = 5000;
const RELIEF = 1500;
/** The last one's wavelength is a few millimetres. */
const OCTAVES = 22;
const EROSION = {
  /** The share of the summed slope that passes to the next octave. With all of it, ground would be smooth from close up. */
  memory: 0.9,
  /** The easing's slope is 30·s²(1 − s)², and this takes the place of the 30. More wears steep ground smoother. */
  weight: 14,
};
/**
 * The first few octaves together are hardly ever steeper than this. It is an estimate: a true bound would add up the
 * steepest place of each octave, and make leaps several times shorter.
 */
const COARSE_SLOPE = 1.4;
const COARSE_OCTAVES = 4;
/** The sum ends once the clearance is this many times what could remain. At 1, too little would be left for a leap. */
const ENOUGH_CLEARANCE = 1.5;
/** The noise interpolates a table of 128 × 128 random values, which repeats. */
const TABLE_SHIFT = 7;
const TABLE_MASK = (1 << TABLE_SHIFT) - 1;

export class Landscape implements HeightFunction {
  readonly box: Box;
  readonly steepest: number;

  readonly #noise: Float32Array;
  readonly #amplitudes: Float64Array;
  /** The most that all the octaves after each one can add or take away. */
  readonly #remainders: Float64Array;
  /** For a sum of n octaves, `steepest` ÷ its slope. A leap over it must be shorter by that factor. */
  readonly #leapShares: Float64Array;
  /** The place, in wavelengths of the first octave. */
  #u = 0.5;
  #v = 0.5;
  /** The first octave's wavelength, in sizes of the smallest detail. */
  #wavelength = 0.5;
  #clearance = 0.5;

  constructor({ seed, roughness }: Fractal) {
    const random = seededRandom(seed);
    this.#noise = new Float32Array(1 << (2 * TABLE_SHIFT)).map(() => 2 * random() - 1);
    this.#amplitudes = new Float64Array(OCTAVES).map((_, octave) => (RELIEF / 2) * roughness ** octave);
    this.#remainders = this.#amplitudes.map((_, octave, all) =>
      all.subarray(octave + 1).reduce((a, b) => a + b, 0),
    );
    const reach = RELIEF / 2 + this.#remainders[0];
    this.box = { min: [-SIDE / 2, -SIDE / 2, RELIEF - reach], max: [SIDE / 2, SIDE / 2, RELIEF + reach] };
    // An octave has half the wavelength of the last, so above a roughness of ½ each is steeper, without limit.
    const steepening = Math.max(1, 2 * roughness);
    this.steepest = COARSE_SLOPE * steepening ** COARSE_OCTAVES;
    this.#leapShares = new Float64Array(OCTAVES + 1).map(
      (_, octaves) => steepening ** Math.min(0, COARSE_OCTAVES - octaves),
    );
  }

  heightAt(x: number, y: number, detail: number): number {
    this.#start(x, y, 0, detail);
    this.#subtractOctaves(false);
    return -this.#clearance;
  }

  clearance(x: number, y: number, z: number, detail: number): number {
    this.#start(x, y, z, detail);
    this.#subtractOctaves(true);
    return this.#clearance;
  }

  #start(x: number, y: number, z: number, detail: number): void {
    this.#u = x / WAVELENGTH;
    this.#v = y / WAVELENGTH;
    this.#wavelength = WAVELENGTH / detail;
    this.#clearance = z - RELIEF;
  }

  /**
   * Takes each octave's height from `#clearance`. If it `mayUnderstate`, it ends once the rest cannot change the sign,
   * and gives only as much as is safe for a leap.
   */
  #subtractOctaves(mayUnderstate: boolean): void {
    const { memory, weight } = EROSION;
    const noise = this.#noise;
    const amplitudes = this.#amplitudes;
    const remainders = this.#remainders;
    let clearance = this.#clearance;
    let u = this.#u;
    let v = this.#v;
    let slopeU = 0;
    let slopeV = 0;
    let wavelength = this.#wavelength;
    let octave = 0;
    while (octave < OCTAVES && wavelength > 1) {
      const column = Math.floor(u);
      const row = Math.floor(v);
      const s = u - column;
      const t = v - row;
      const west = column & TABLE_MASK;
      const east = (column + 1) & TABLE_MASK;
      const south = (row & TABLE_MASK) << TABLE_SHIFT;
      const north = ((row + 1) & TABLE_MASK) << TABLE_SHIFT;
      const corner = noise[south + west];
      const alongU = noise[south + east] - corner;
      const alongV = noise[north + west] - corner;
      const twist = noise[north + east] - corner - alongU - alongV;
      // Quintic, because the slopes weight the heights, and a kink in them would show as a crease.
      const easedS = s * s * s * (10 + s * (6 * s - 15));
      const easedT = t * t * t * (10 + t * (6 * t - 15));
      slopeU = memory * slopeU + weight * s * s * (1 - s) * (1 - s) * (alongU + twist * easedT);
      slopeV = memory * slopeV + weight * t * t * (1 - t) * (1 - t) * (alongV + twist * easedS);
      const value = corner + alongU * easedS + (alongV + twist * easedS) * easedT;
      // The last octave fades in, so that detail grows without a jump as the camera nears.
      const amplitude = amplitudes[octave] * (wavelength < 2 ? wavelength - 1 : 1);
      // Steep ground draws the value towards −1, its least, so slopes are worn down and never built up.
      clearance -= (amplitude * (value + 1)) / (1 + slopeU * slopeU + slopeV * slopeV) - amplitude;
      const remainder = remainders[octave++];
      if (mayUnderstate && Math.abs(clearance) > ENOUGH_CLEARANCE * remainder) {
        clearance += clearance > 0 ? -remainder : remainder;
        break;
      }
      // Twice the frequency (1.6² + 1.2² = 2²), and turned by 37° so that the octaves' lattices do not line up.
      const turned = 1.6 * u - 1.2 * v;
      v = 1.2 * u + 1.6 * v;
      u = turned;
      wavelength /= 2;
    }
    this.#clearance = mayUnderstate ? clearance * this.#leapShares[octave] : clearance;
  }
}

/** A sample sums several octaves, so fewer than usual make a step of work. */
const SAMPLES_PER_STEP = 1 << 14;

/** The whole landscape as a grid of `side` × `side` samples. */
export function* sampleLandscape(fractal: Fractal, side: number): Work<Grid> {
  const landscape = new Landscape(fractal);
  const cell = SIDE / (side - 1);
  const heights = new Float32Array(side * side);
  const sample = (start: number, end: number): void => {
    for (let at = start; at < end; at++) {
      const [column, row] = [at % side, Math.floor(at / side)];
      heights[at] = landscape.heightAt(column * cell - SIDE / 2, SIDE / 2 - row * cell, cell / 2);
    }
  };
  yield* inSlices('generate', heights.length, sample, SAMPLES_PER_STEP);
  return { columns: side, rows: side, heights, cellSize: [cell, cell] };
}
