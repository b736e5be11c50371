import { html, nothing, type TemplateResult } from 'lit';
import { formatCamera } from '../../core/geometry/camera/camera-text.js';
import { translateCamera } from '../../core/geometry/camera/framing.js';
import type { Goal } from '../../core/refine/criteria.js';
import {
  COSTS,
  CAMERA_PATHS,
  measurementsToCsv,
  type Measurements,
} from '../../core/refine/explain/measurements.js';
import type { Handle } from '../../core/threads/handle.js';
import type { RefineService } from '../../workers/refine-service.js';
import { Interned } from '../figure/memo.js';
import { offerDownload } from '../figure/output/offer-download.js';
import type { Stage, StageSpec, TaskContext } from '../figure/stages/stage.js';
import { card } from '../ui/card.js';
import { formatNumber } from '../ui/facts.js';
import type { Model } from './models.js';

interface Table {
  goal: Goal;
  result: Measurements;
}

export interface ExperimentHost {
  stage<const Inputs extends readonly unknown[], Value>(spec: StageSpec<Inputs, Value>): Stage<Value>;
  worker(): Handle<RefineService>;
  model(): Model | undefined;
  conditions(): Omit<Goal, 'view'>;
  changed(): void;
}

const isSame = (one: Goal, other: Goal): boolean => JSON.stringify(one) === JSON.stringify(other);

/** Measures the camera paths. While their table is open, it is measured again whenever its conditions change. */
export class Experiment {
  readonly #host: ExperimentHost;
  readonly #goals = new Interned<Goal>();
  #open: { model: Model; view: Goal['view']; table?: Table } | undefined;
  #fraction = 0;

  constructor(host: ExperimentHost) {
    this.#host = host;
    host.stage({
      inputs: () => (this.isOpen ? [this.#open!, this.#goals.of(this.#goal)] : undefined),
      run: async ([open, goal], { signal, progress }) => {
        if (this.#current) return;
        const noteProgress: TaskContext['progress'] = (step) => {
          this.#fraction = step.fraction;
          progress(step);
        };
        this.#fraction = 0;
        open.table = await this.#measure(open.model, goal, { signal, progress: noteProgress });
      },
    });
  }

  get isOpen(): boolean {
    return !!this.#open && this.#open.model === this.#host.model();
  }

  open(model: Model, view: Goal['view'], table?: Table): void {
    this.#open = { model, view, table };
    this.#host.changed();
  }

  close(): void {
    this.#open = undefined;
    this.#host.changed();
  }

  /** Measures for a program, and then shows the table. */
  async run(model: Model, goal: Goal, context: TaskContext): Promise<Measurements> {
    const table = await this.#measure(model, goal, context);
    this.open(model, goal.view, table);
    return table.result;
  }

  /** The table on show if it is of this goal, and otherwise a new one. */
  async toCsv(model: Model, goal: Goal, context: TaskContext): Promise<Blob> {
    const shown = this.#current;
    return csvBlob(
      model,
      shown && isSame(shown.goal, goal) ? shown : { goal, result: await this.run(model, goal, context) },
    );
  }

  render(): TemplateResult | typeof nothing {
    if (!this.isOpen) return nothing;
    const [{ model }, shown] = [this.#open!, this.#current];
    const save = (): void => offerDownload(csvBlob(model, shown!), 'update-costs.csv');
    const content = shown
      ? html`${table(shown.result)} ${caption(model, shown.goal)}
          <button type="button" class="action" @click=${save}>Save CSV</button>`
      : html`<p>Measuring… ${Math.floor(100 * this.#fraction)}%</p>`;
    return card(content, {
      title: 'Mean cost of an update',
      close: () => this.close(),
      part: 'measurements',
    });
  }

  get #goal(): Goal {
    return { view: this.#open!.view, ...this.#host.conditions() };
  }

  /** The open table, unless it is out of date. */
  get #current(): Table | undefined {
    const table = this.isOpen ? this.#open!.table : undefined;
    return table && isSame(table.goal, this.#goal) ? table : undefined;
  }

  async #measure({ hierarchy }: Model, goal: Goal, context: TaskContext): Promise<Table> {
    return { goal, result: await this.#host.worker().run(context, 'measure', hierarchy, goal) };
  }
}

const csvBlob = ({ name, origin }: Model, { goal, result }: Table): Blob =>
  new Blob([measurementsToCsv(result, { model: name, origin, goal })], { type: 'text/csv' });

function caption(
  { name, origin }: Model,
  { view, criteria, pixelError, triangleBudget }: Goal,
): TemplateResult {
  const budget = triangleBudget === undefined ? '' : `, a budget of ${triangleBudget} triangles`;
  return html`<p>
    <small>
      ${name} at ${view.width} × ${view.height}, ${pixelError} px of error${budget}. Criteria:
      ${criteria!.join(', ') || 'none'}. From camera ${formatCamera(translateCamera(view, origin))}.
    </small>
  </p>`;
}

const table = (result: Measurements): TemplateResult =>
  html`<table>
    <tr>
      ${['path', ...COSTS].map((name) => html`<th scope="col">${name}</th>`)}
    </tr>
    ${CAMERA_PATHS.map(
      (path) =>
        html`<tr>
          <th scope="row">${path}</th>
          ${COSTS.map((cost) => html`<td>${formatNumber(result[path][cost])}</td>`)}
        </tr>`,
    )}
  </table>`;
