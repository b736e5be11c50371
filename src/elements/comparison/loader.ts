import { loadComparison } from '#comparison';
import { Columns3 } from 'lucide';
import { chooseFiles } from '../figure/input-files/file-picker.js';
import { missingPart, workerPool } from '../figure/stages/workers.js';
import type { Tool } from '../ui/toolbar.js';
import type { Comparison } from './comparison.js';
import type { ComparisonHost } from './subject.js';

/** All of comparing that a figure carries from the start: the button, and the stage that fetches the rest. */
export class ComparisonLoader {
  readonly tool: Tool = {
    name: 'compare',
    label: 'Compare your own result',
    icon: Columns3,
    run: () => chooseFiles((files) => this.#open(files)),
  };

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
        if (files) this.#comparison.takeFiles(files);
        this.#waiting = undefined;
      },
    });
  }

  /** Undefined unless a comparison is on show. */
  get shown(): Comparison | undefined {
    return this.#comparison?.verdict && this.#comparison;
  }

  #open(files: File[]): void {
    this.#waiting = files;
    this.#host.changed();
  }
}
