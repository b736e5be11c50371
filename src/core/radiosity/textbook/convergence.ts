import { clamp } from '../../geometry/vector.js';
import { chiefHolder, endlessLightError } from '../endless-light.js';
import type { Rgb } from '../scene/scene.js';
import type { Hemicube } from './hemicube.js';
import type { Shooting } from './shooting.js';
import type { Substructure } from './substructure.js';

/** Shooting ends when this share of the emitted power is left, in each channel. */
const TOLERANCE = 1e-3;
/** The share of the light that a bounce keeps is measured over this many bounces. A bounce shoots the unshot power once. */
const BOUNCES = 6;
/** A room that keeps more than this at each bounce would need thousands of them. */
const MOST_KEPT = 0.998;
/** Walls of reflectance 1 are refused even if a lamp or a gap takes a little of the light. */
const MOST_KEPT_BY_PERFECT_WALLS = 0.98;
/** Normalised weights are single precision, and may add up to this much more than 1. */
const WEIGHT_ROUNDING = 1e-4;

/** Decides when shooting is finished, and notices when it never would be. */
export class Convergence {
  readonly #mesh: Substructure;
  readonly #light: Shooting;
  readonly #cube: Hemicube;
  /** The totals when the current measurement began. */
  readonly #unshotBefore: Rgb;
  readonly #shotBefore: Rgb = [0, 0, 0];

  constructor(mesh: Substructure, light: Shooting, cube: Hemicube) {
    this.#mesh = mesh;
    this.#light = light;
    this.#cube = cube;
    this.#unshotBefore = [...light.unshotTotal];
  }

  get isReached(): boolean {
    const { unshotTotal, emitted } = this.#light;
    return unshotTotal.every((power, channel) => power <= TOLERANCE * emitted[channel]);
  }

  /** How far shooting has come, on a scale on which it advances about evenly. */
  get fraction(): number {
    return this.isReached ? 1 : clamp(Math.log(this.#light.unshotShare) / Math.log(TOLERANCE), 0, 1);
  }

  /** Call after each shot. Throws if the light is not being absorbed. */
  checkAbsorption(): void {
    const { unshotTotal, shotTotal, emitted } = this.#light;
    for (let channel = 0; channel < 3; channel++) {
      const shot = shotTotal[channel] - this.#shotBefore[channel];
      if (!(shot > BOUNCES * this.#unshotBefore[channel])) continue;
      const kept = 1 - (this.#unshotBefore[channel] - unshotTotal[channel]) / shot;
      this.#unshotBefore[channel] = unshotTotal[channel];
      this.#shotBefore[channel] = shotTotal[channel];
      if (unshotTotal[channel] > TOLERANCE * emitted[channel] && kept > MOST_KEPT_BY_PERFECT_WALLS)
        this.#throwIfEndless(kept);
    }
  }

  #throwIfEndless(kept: number): void {
    const { materials, unshot } = this.#light;
    const holder = chiefHolder(
      materials,
      this.#mesh.patches.map(({ material }) => material),
      unshot,
    );
    const reflectance = holder.material.reflectance[holder.channel];
    if (kept < MOST_KEPT && reflectance < 1) return;
    const makesLight =
      reflectance < MOST_KEPT &&
      this.#cube.weights.reduce((sum, weight) => sum + weight, 0) > 1 + WEIGHT_ROUNDING;
    const advice = "This hemicube's form factors add up to more than 1, so normalise them or use more cells.";
    throw endlessLightError(this.#mesh.room.scene, holder, makesLight ? advice : undefined);
  }
}
