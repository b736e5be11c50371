/** Fournier, Fussell and Carpenter, "Computer Rendering of Stochastic Models". */
import { hash32 } from '../../random.js';
import { countingYields } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Fractal } from '../terrain.js';

/** The least side of the form 2ⁿ + 1 that has at least so many samples. */
export const sideFor = (resolution: number): number =>
  2 ** Math.ceil(Math.log2(Math.max(2, resolution - 1))) + 1;

export interface Relief extends Fractal {
  /** Raises the centre of the square before the finer levels are made, so that a mountain stands there. */
  rise?: number;
  /** The amplitude stays at 1 until the square is this many hills across, so that it is not all one slope. */
  hills?: number;
}

/** Where a point's four neighbours are: one lies so far east and south, and the others at right angles to that. */
type Neighbors = [east: number, south: number];

/** The square of heights. Its methods work on every other point of a row, from `firstX`. */
class Square {
  readonly heights: Float32Array;
  readonly #seed: number;

  constructor(
    readonly side: number,
    seed: number,
  ) {
    this.heights = new Float32Array(side * side);
    this.#seed = seed;
  }

  /** Makes new points: the mean of their neighbours, plus a displacement that is a hash of their place. */
  displace(y: number, firstX: number, [half, south]: Neighbors, amplitude: number): void {
    const { side, heights } = this;
    const rowKey = hash32(hash32(hash32(this.#seed) + (side - 1) / half) + y / half);
    for (let x = firstX; x < side; x += 2 * half) {
      const random = hash32(rowKey + x / half) / 2 ** 31 - 1;
      heights[y * side + x] = this.#meanAround(x, y, half, south) + amplitude * random;
    }
  }

  /** Moves old points halfway to the mean of their new neighbours. */
  relax(y: number, firstX: number, [half, south]: Neighbors): void {
    const { side, heights } = this;
    for (let x = firstX; x < side; x += 2 * half) {
      heights[y * side + x] = (heights[y * side + x] + this.#meanAround(x, y, half, south)) / 2;
    }
  }

  #meanAround(x: number, y: number, a: number, b: number): number {
    return (
      (this.#at(x + a, y + b) + this.#at(x - b, y + a) + this.#at(x - a, y - b) + this.#at(x + b, y - a)) / 4
    );
  }

  /** Past an edge, the terrain continues as its mirror image. */
  #at(x: number, y: number): number {
    const last = this.side - 1;
    return this.heights[
      (last - Math.abs(last - Math.abs(y))) * this.side + last - Math.abs(last - Math.abs(x))
    ];
  }
}

/**
 * Halves the squares until they are cells, and pauses after each row. `half` is half the side of the present ones.
 *
 * Left as it is, each old point ends up as the tip of ever finer means: the method's well-known spikes and
 * creases. So after each step the old points are relaxed. That makes it the 4–8 subdivision of Velho and Zorin,
 * whose surface is as smooth at an old point as anywhere.
 */
function* subdivide(
  { seed, roughness, rise = 0, hills = 1 }: Relief,
  side: number,
): Generator<void, Float32Array> {
  const square = new Square(side, seed);
  const middle = (side - 1) / 2;
  let amplitude = 1;
  // The four corners.
  for (const y of [0, side - 1]) square.displace(y, 0, [middle, 0], amplitude);
  for (let half = middle; half >= 1; half /= 2) {
    const diagonal: Neighbors = [half, half];
    const straight: Neighbors = [half, 0];
    // Each step brings the points √2 closer, so each takes half of an octave's fall in amplitude.
    const fall = 2 * half * hills < side ? Math.sqrt(roughness) : 1;
    // The diamond step fills the centre of each square, which leaves a lattice of diamonds…
    for (let y = half; y < side; y += 2 * half) yield square.displace(y, half, diagonal, amplitude);
    for (let y = 0; y < side; y += 2 * half) yield square.relax(y, 0, diagonal);
    amplitude *= fall;
    // …and the square step fills the centre of each diamond, which leaves squares of half the size.
    for (let y = 0; y < side; y += half)
      yield square.displace(y, (y + half) % (2 * half), straight, amplitude);
    for (let y = 0; y < side; y += half) yield square.relax(y, y % (2 * half), straight);
    amplitude *= fall;
    if (half === middle) square.heights[middle * side + middle] += rise;
  }
  return square.heights;
}

/**
 * A square of `sideFor(resolution)` samples a side, whose largest displacements are ±1. A higher resolution
 * gives the same terrain with more detail.
 */
export function diamondSquare(relief: Relief, resolution: number): Work<Float32Array> {
  const side = sideFor(resolution);
  // The last halving visits 3 × side rows, and all those before it as many again.
  return countingYields('generate', 6 * side, subdivide(relief, side));
}
