import { clamp } from '../../core/geometry/vector.js';
import type { Frame } from '../figure/drawing/renderer.js';

/** Time for splats between two refreshes of the screen. The traversal and the browser need the rest of a thirtieth of a second. */
const DRAW_MS = 20;
/** Low enough for software drawing, since the first frames cannot be timed in advance. */
const FIRST_BUDGET = 12_000;
/** With fewer splats than this, a model is hard to recognise. */
const MIN_BUDGET = 4000;
/** The traversal takes a whole refresh for about this many, however quick the GPU is. */
const MAX_BUDGET = 400_000;
/** Splats overlap so much that filling this many pixels of the picture takes as long as setting up one splat. */
const PIXELS_PER_SPLAT = 16;
/** The resolution is divided by at most this, which trades a blurred picture in motion for a steady one. */
const MAX_REDUCTION = 4;
/** The pixel size is aimed at this share of the budget, since a cut that overshoots costs a second traversal. */
const AIMED_SHARE = 0.85;
/** One cut says little of another that is far coarser or finer, so the pixel size changes by at most this factor. */
const MAX_SIZE_CHANGE = 2;
/** The factors by which one timing may change the budget. It starts low, so it may rise more quickly than it falls. */
const BUDGET_CHANGE = { min: 0.6, max: 3 };

/** How many splats' worth of work it is to fill the pixels of a picture. */
export const fillLoad = ({ width, height, pixelRatio }: Frame): number =>
  (width * height * pixelRatio ** 2) / PIXELS_PER_SPLAT;

/** Learns from the frames so far how many splats this machine can draw in `DRAW_MS`. */
export class SplatBudget {
  splats = FIRST_BUDGET;
  lastDrawMs = 0;
  #lastCut = { pixelSize: 4, draws: this.splats };

  /** Where to start looking for the finest cut within the budget: the count goes as 1 ÷ size². */
  get pixelSize(): number {
    const { pixelSize, draws } = this.#lastCut;
    const change = Math.sqrt(draws / (AIMED_SHARE * this.splats));
    return Math.max(1, pixelSize * clamp(change, 1 / MAX_SIZE_CHANGE, MAX_SIZE_CHANGE));
  }

  /** Fewer splats still cover as many pixels, so a slow GPU also needs a lower resolution to keep up. */
  affordable(size: Frame): Frame {
    const reduction = clamp(Math.ceil(Math.sqrt(fillLoad(size) / this.splats)), 1, MAX_REDUCTION);
    return { ...size, pixelRatio: size.pixelRatio / reduction };
  }

  recordCut(pixelSize: number, draws: number): void {
    this.#lastCut = { pixelSize, draws };
  }

  /** `load` is the number of splats drawn, or the `fillLoad` of their pixels if that is more. */
  recordDrawing(load: number, milliseconds: number): void {
    this.lastDrawMs = milliseconds;
    const affordable = (load * DRAW_MS) / Math.max(milliseconds, 1);
    // A small batch's time is mostly overhead, so it cannot show that the budget is too high.
    if (affordable < this.splats && milliseconds < DRAW_MS) return;
    // Half way in ratio, so that one slow frame does not make the picture jump.
    const change = clamp(Math.sqrt(affordable / this.splats), BUDGET_CHANGE.min, BUDGET_CHANGE.max);
    this.splats = clamp(Math.round(this.splats * change), MIN_BUDGET, MAX_BUDGET);
  }
}
