import { html, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import { StepBack, StepForward } from 'lucide';
import { counted } from '../../core/counted.js';
import { lonLatAt, type LonLat } from '../../core/geometry/globe-lattice.js';
import type { Inspection, TracedRay } from '../../core/heightfield/render/inspect.js';
import type { Visit } from '../../core/heightfield/terrain.js';
import { card } from '../ui/card.js';
import { toolButton } from '../ui/toolbar.js';
import { fromAbove, fromTheSide, type Step } from './ray-drawings.js';
import type { Model } from './terrain-input.js';

function countSteps({ visits }: TracedRay): string {
  const counts = ['node', 'cell', 'stride'].map(
    (kind) => [visits.filter((visit) => visit.kind === kind).length, kind] as const,
  );
  return (
    counts.flatMap(([count, kind]) => (count > 0 ? [counted(count, kind)] : [])).join(' and ') || 'no steps'
  );
}

const OUTCOMES: Record<Visit['kind'], Partial<Record<Visit['outcome'], string>>> = {
  node: {
    enter: 'within its heights, so look closer.',
    skip: 'clear of its heights, so skip it.',
    void: 'all void, so skip it.',
  },
  cell: {
    hit: "It hits this cell's patch.",
    miss: "It misses this cell's patch.",
    void: 'This cell is a void.',
  },
  stride: {
    resume: 'It resumes where the ray below it ended.',
    hit: 'This stride crosses the ground.',
    miss: 'This stride does not cross the ground.',
    void: 'This stride ends over a void.',
  },
};

const describeVisit = ({ kind, span, outcome }: Visit): string =>
  `${kind === 'node' ? `Level ${Math.log2(span)}, ${span} × ${span} cells: ` : ''}${OUTCOMES[kind][outcome]}`;

/** A picked pixel's rays, and how far the user has stepped along them. */
export class RayInspector {
  readonly #inspection: Inspection;
  readonly #model: Model;
  readonly #steps: Step[];
  /** The step that is shown, from 1. At 0 the whole ray is. */
  #position = 0;

  constructor(inspection: Inspection, model: Model) {
    this.#inspection = inspection;
    this.#model = model;
    this.#steps = inspection.rays.flatMap((ray) => ray.visits.map((visit) => ({ ray, visit })));
  }

  /** A ray that goes wide of everything has nothing to show. */
  get isWorthShowing(): boolean {
    return this.#steps.length > 0 || !!this.#inspection.position;
  }

  /** For `cg-pick`. Null unless the ray met the terrain or an object. */
  get detail(): Record<string, unknown> | null {
    const { position, normal, object, rays } = this.#inspection;
    if (!position) return null;
    const [eye, ...shadows] = rays;
    const lit = shadows.some(({ hit }) => hit === 'nothing');
    return {
      position,
      height: position[2],
      latitude: this.#lonLat?.[1],
      longitude: this.#lonLat?.[0],
      assumed: this.#model.assumed,
      normal,
      object,
      lit,
      steps: eye.visits.length,
      shadowSteps: this.#steps.length - eye.visits.length,
    };
  }

  /** Past either end, the walk comes round to the whole ray. */
  move(by: number): void {
    const stops = this.#steps.length + 1;
    this.#position = (this.#position + by + stops) % stops;
  }

  card({ changed, close }: { changed(): void; close(): void }): TemplateResult {
    const { rays, box } = this.#inspection;
    const current = this.#steps[this.#position - 1] as Step | undefined;
    const steps = current ? this.#steps.slice(0, this.#position) : this.#steps;
    const scene = { rays, box, steps, current, cellSize: this.#model.grid?.cellSize };
    const move = (by: number): void => {
      this.move(by);
      changed();
    };
    const caption = current
      ? `${current.ray === rays[0] ? '' : 'Shadow ray. '}${describeVisit(current.visit)}`
      : this.#summary;
    return card(
      html`<div class="ray">
        <div class="drawings">${fromAbove(scene)}${fromTheSide(scene)}</div>
        <div class="walk">
          ${toolButton({ name: 'walk-back', label: 'Step back', icon: StepBack, run: () => move(-1) })}
          ${toolButton({ name: 'walk', label: 'Step along the ray', icon: StepForward, run: () => move(1) })}
          <input
            type="range"
            aria-label="Step of the ray"
            max=${this.#steps.length}
            .value=${live(String(this.#position))}
            @input=${(event: Event) => move((event.target as HTMLInputElement).valueAsNumber - this.#position)}
          />
          <span
            >${current ? `${this.#position} of ${this.#steps.length}` : counted(this.#steps.length, 'step')}</span
          >
        </div>
        <p class=${current ? '' : 'summary'} aria-live="polite">${caption}</p>
      </div>`,
      { title: this.#title, close, part: 'ray' },
    );
  }

  get #lonLat(): LonLat | undefined {
    const { grid, reading } = this.#model;
    const [{ globe }, { position }] = [reading.place, this.#inspection];
    if (!position || !grid || !('directions' in globe)) return undefined;
    const { columns, rows, cellSize } = grid;
    return lonLatAt(
      globe,
      (columns - 1) / 2 + position[0] / cellSize[0],
      (rows - 1) / 2 - position[1] / cellSize[1],
    );
  }

  get #title(): string {
    const { hitKind, position, object, box } = this.#inspection;
    if (!position) return hitKind === 'wall' ? 'A side wall, which is only paint' : 'The ray meets nothing';
    // To about a thousandth of the terrain's half width.
    const maximumFractionDigits = Math.min(20, Math.max(0, Math.ceil(3 - Math.log10(box.max[0]))));
    const [east, north, height] = position.map((meters) =>
      Math.abs(meters).toLocaleString('en-US', { maximumFractionDigits }),
    );
    const [longitude, latitude] = this.#lonLat ?? [];
    const place =
      longitude === undefined || latitude === undefined
        ? `${east} m ${position[0] < 0 ? 'W' : 'E'}, ${north} m ${position[1] < 0 ? 'S' : 'N'}`
        : `${Math.abs(latitude).toFixed(4)}° ${latitude < 0 ? 'S' : 'N'}, ${Math.abs(longitude).toFixed(4)}° ${longitude < 0 ? 'W' : 'E'}`;
    const caveat = this.#model.assumed ? ` (${this.#model.assumed} assumed)` : '';
    return `${object ? `A ${object.type} at height` : 'Height'} ${position[2] < 0 ? '−' : ''}${height} m · ${place}${caveat}`;
  }

  get #summary(): string {
    const {
      rays: [eye, ...shadows],
      position,
    } = this.#inspection;
    const shadowSentences = shadows.map(
      (ray) => `Shadow ray: ${countSteps(ray)}, ${ray.hit === 'nothing' ? 'lit' : 'blocked'}.`,
    );
    return [
      `Eye ray: ${countSteps(eye)}${eye.visits[0]?.outcome === 'resume' ? ', resuming from the ray below' : ''}.`,
      ...(position && shadowSentences.length === 0 ? ['It faces away from the light.'] : shadowSentences),
    ].join(' ');
  }
}
