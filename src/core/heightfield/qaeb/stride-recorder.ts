import type { Vec3 } from '../../geometry/vector.js';
import type { HeightFunction, Visit } from '../terrain.js';

/** Writes down the strides of a `QaebTracer`, for a figure to draw. */
export class StrideRecorder {
  readonly #ground: HeightFunction;

  constructor(
    ground: HeightFunction,
    readonly visits: Visit[],
  ) {
    this.#ground = ground;
  }

  /** It ends over the point (x, y). */
  stride(x: number, y: number, from: number, to: number, detail: number): void {
    const height = this.#ground.heightAt(x, y, detail);
    const isVoid = Number.isNaN(height);
    const under: Vec3 = [x, y, isVoid ? this.#ground.box.min[2] : height];
    const outcome = isVoid ? 'void' : 'miss';
    this.visits.push({ kind: 'stride', span: 0, box: { min: under, max: under }, from, to, outcome });
  }

  /** The last stride is where the ray resumed. */
  resume(): void {
    this.visits.at(-1)!.outcome = 'resume';
  }

  /** The last stride turns out to cross the ground, at this t. */
  hit(t: number): void {
    Object.assign(this.visits.at(-1)!, { outcome: 'hit', to: t });
  }
}
