/** Finds which right program, and which classic mistake, best explains a sample of a picture's pixels. */
import { bestBy } from '../../checking/best-fit.js';
import { FigureError } from '../../errors.js';
import { seededRandom } from '../../random.js';
import type { Fit } from './fit.js';
import { GBuffer, GROUND, type Layout, type Setup } from './g-buffer.js';
import { SURFACES } from './plain-tracer.js';
import { layoutMistakes, rightVariants, type Variant } from './variants.js';

/** Choices are told apart by about so many pixels of the ground. */
const SAMPLED_PIXELS = 600;
const LEAST_GROUND_PIXELS = 50;

export interface Candidate extends Variant {
  fit: Fit;
}

/** Fits a picture's shading or its depths: in the ways that are right, or `withMistakes` in those that are not. */
export type Fitter = (buffer: GBuffer, withMistakes: boolean) => Fit[];

const bestOf = (candidates: Candidate[]): Candidate => bestBy(candidates, ({ fit }) => fit.misfit);

/** Random pixels, as many as it takes for enough of them to show the ground. */
function samplePixels(setup: Setup, layout: Layout): Uint32Array {
  const [total, random] = [setup.settings.width * setup.settings.height, seededRandom(1)];
  for (let count = SAMPLED_PIXELS; ; count *= 2) {
    const pixels = new Uint32Array(Math.min(count, total)).map((_, at) =>
      count < total ? random() * total : at,
    );
    const ground = new GBuffer(setup, layout, pixels, false).entriesOf(GROUND).length;
    if (ground >= SAMPLED_PIXELS || (count >= total && ground >= LEAST_GROUND_PIXELS)) return pixels;
    if (count >= total)
      throw new FigureError(
        'attribute',
        'The camera sees too little of the terrain to judge. It is given in metres from the centre, with z up.',
      );
  }
}

export class CandidateSearch {
  /** The sample. */
  readonly pixels: Uint32Array;
  readonly #setup: Setup;
  readonly #isShaded: boolean;
  readonly #fit: Fitter;
  readonly #variants: Variant[];

  constructor(setup: Setup, isShaded: boolean, fit: Fitter) {
    this.#setup = setup;
    this.#isShaded = isShaded;
    this.#fit = fit;
    this.#variants = rightVariants(setup.grid);
    this.pixels = samplePixels(setup, this.#variants[0].layout);
  }

  bestRight(): Candidate {
    return bestOf(this.#variants.flatMap((variant) => this.#tryOut(variant, false)));
  }

  /** Each mistake is tried alone, on each surface, with rays through the centres of pixels. */
  bestWrong(): Candidate {
    const centered = this.#variants.slice(0, SURFACES.length);
    const inValues = centered.flatMap((variant) => this.#tryOut(variant, true));
    const inLayout = layoutMistakes(this.#setup, this.#isShaded).flatMap((mistake) => {
      const change = mistake.change();
      return centered
        .flatMap((variant) => this.#tryOut({ ...variant, layout: { ...variant.layout, ...change } }, false))
        .map((candidate) => ({ ...candidate, fit: { ...candidate.fit, mistake } }));
    });
    return bestOf([...inValues, ...inLayout]);
  }

  #tryOut(variant: Variant, withMistakes: boolean): Candidate[] {
    const buffer = new GBuffer(this.#setup, variant.layout, this.pixels, this.#isShaded);
    return this.#fit(buffer, withMistakes).map((fit) => ({ ...variant, fit }));
  }
}
