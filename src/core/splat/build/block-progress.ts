import { asPartOf } from '../../slices.js';
import type { Progress, Work } from '../../work.js';
import type { Block } from './blocks.js';

/** The share of a build that goes to splitting the top. */
const TOP_SHARE = 0.15;

/** The progress of a build in blocks, which may be finished in any order. */
export class BlockProgress {
  readonly #blocks: readonly Block[];
  #finished = 0;

  /** `blocks` is filled by the work on the top. */
  constructor(blocks: readonly Block[]) {
    this.#blocks = blocks;
  }

  get current(): Progress {
    return this.#after(this.#finished);
  }

  ofTop(work: Work<void>): Work<void> {
    return asPartOf('build', 0, TOP_SHARE, work);
  }

  *ofBlock<Result>(work: Work<Result>): Work<Result> {
    yield this.current;
    let step = work.next();
    for (; !step.done; step = work.next()) yield this.#after(this.#finished + step.value.fraction);
    this.countBlock();
    return step.value;
  }

  /** For a block that was built elsewhere. */
  countBlock(): void {
    this.#finished++;
  }

  #after(blocks: number): Progress {
    return { phase: 'build', fraction: TOP_SHARE + ((1 - TOP_SHARE) * blocks) / this.#blocks.length };
  }
}
