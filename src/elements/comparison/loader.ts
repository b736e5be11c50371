import { loadComparison } from '#comparison';
import { Columns3 } from 'lucide';
import { chooseFiles } from '../figure/output/output.js';
import { missingPart, workerPool } from '../figure/stages/workers.js';
import type { Extras } from '../ui/chrome.js';
import type { Comparison } from './comparison.js';
import type { ComparisonHost } from './subject.js';

/** All of comparing that a figure carries from the start: the button, and the stage that fetches the rest. */
export class ComparisonLoader {
  readonly #host: ComparisonHost;
  #comparison: Comparison | undefined;
  /** Files that were chosen before the rest arrived. */
  #waiting: File[] | undefined;

  constructor(host: ComparisonHost) {
    this.#host = host;
    host.stage({
      inputs: () => (host.compare || this.#waiting ? [this.#waiting, host.compare] : undefined),
      run: async ([files], { signal }) => {
        const { Comparison } = await loadComparison().catch(missingPart);
        signal.throwIfAborted();
        this.#comparison ??= new Comparison(host, workerPool);
        if (files) this.#comparison.open(files);
        this.#waiting = undefined;
      },
    });
  }

  /** While there is a comparison, it stands in for the element's picture, input and cards. */
  get shown(): Comparison | undefined {
    return this.#comparison?.verdict && this.#comparison;
  }

  extras(own: Extras, canCompare: boolean): Extras {
    const extras = this.shown?.extras() ?? own;
    const open = (files: File[]): void => {
      this.#waiting = files;
      this.#host.changed();
    };
    const tool = {
      name: 'compare',
      label: 'Compare your own result',
      icon: Columns3,
      run: () => chooseFiles(open),
    };
    return canCompare ? { ...extras, tools: [...(extras.tools ?? []), tool] } : extras;
  }
}
