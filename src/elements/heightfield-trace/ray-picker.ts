import { html, nothing } from 'lit';
import { parseNumbers } from '../../core/geometry/camera/camera-text.js';
import type { RenderInput } from '../../core/heightfield/service/trace-workers.js';
import type { FigureEventDetails } from '../figure/events.js';
import type { Stage } from '../figure/stages/stage.js';
import { styled } from '../ui/styled.js';
import type { TraceHost } from './host.js';
import { RayInspector } from './ray-inspector.js';
import type { TerrainInput } from './terrain-input.js';

interface PickerParts {
  terrain: TerrainInput;
  /** What the picture on screen is made from. */
  input(): RenderInput | undefined;
  announce(detail: FigureEventDetails['cg-pick']): void;
}

/** Traces the pixel that `ray` names again alone, and tells the page what a click has met. */
export class RayPicker {
  readonly #host: TraceHost;
  readonly #parts: PickerParts;
  readonly #stage: Stage<RayInspector | undefined>;
  /** The user has clicked, and the page is yet to hear what the ray met. */
  #isPicking = false;

  constructor(host: TraceHost, parts: PickerParts) {
    this.#host = host;
    this.#parts = parts;
    this.#stage = host.stage({
      inputs: () => {
        const input = host.values.ray ? parts.input() : undefined;
        return input && [input.terrain, input.scene, input.settings, host.values.ray];
      },
      run: async ([terrain, scene, settings, ray], { signal }) => {
        const model = parts.terrain.model!;
        const sides = [settings.width, settings.height];
        const [column, row] = parseNumbers(ray)!.map((share, axis) =>
          Math.floor(Math.min(share * sides[axis], sides[axis] - 1)),
        );
        const inspection = await host.workers.first.run(
          { signal },
          'inspect',
          terrain[0],
          scene[0],
          settings,
          column,
          row,
        );
        const inspector = new RayInspector(inspection, model);
        if (!signal.aborted) this.#announce(inspector);
        return inspector;
      },
    });
  }

  get shown(): RayInspector | undefined {
    return this.#host.values.ray && this.#stage.value?.isWorthShowing ? this.#stage.value : undefined;
  }

  /** At shares of the picture's width and height. */
  pick(x: number, y: number): void {
    const ray = [x, y].map((share) => Number(share.toFixed(5))).join(' ');
    this.#isPicking = true;
    if (ray === this.#host.values.ray && this.#stage.value && !this.#stage.busy)
      this.#announce(this.#stage.value);
    else this.#host.settings.assign('ray', ray);
  }

  close(): void {
    this.#host.settings.assign('ray', '');
    this.#stage.value = undefined;
    this.#parts.announce(null);
  }

  /** A ring round the pixel. */
  marker(): unknown {
    if (!this.shown) return nothing;
    const [x, y] = parseNumbers(this.#host.values.ray)!;
    return html`<div class="marker" ${styled({ left: `${100 * x}%`, top: `${100 * y}%` })}></div>`;
  }

  #announce(inspector: RayInspector): void {
    if (!this.#isPicking) return;
    this.#isPicking = false;
    if (!inspector.isWorthShowing) this.#host.settings.assign('ray', '');
    this.#parts.announce(inspector.detail);
  }
}
