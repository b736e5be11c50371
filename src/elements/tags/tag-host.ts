import type { ReactiveController } from 'lit';
import { FigureError } from '../../core/errors.js';
import type { Size } from '../../core/geometry/camera.js';
import { emit, type Stats } from '../figure/events.js';
import type { FigureHost } from '../figure/host.js';
import type { LabelRequest } from '../figure/drawing/label-layer.js';
import type { PictureOptions } from '../figure/output/output.js';
import type { Status } from '../figure/status.js';
import { StepSettings, type StepParts } from '../figure/settings/step-settings.js';
import type { CgLabel } from './cg-label.js';
import type { CgStep } from './cg-step.js';
import type { FigureTag } from './figure-tag.js';
import { prepareForPrint } from './printing.js';
import { tagHosts, rebindSoon } from './registry.js';

export interface TaggedFigure extends FigureHost {
  readonly stats: Stats;
  whenSettled(): Promise<void>;
  toBlob(options?: PictureOptions): Promise<Blob>;
}

interface TagHostParts extends StepParts {
  status: Status;
  isPainted(): boolean;
  /** Of the figure without the cards that hang under it. */
  bodySize(): Size;
}

const inPageOrder = (a: Node, b: Node): number =>
  a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;

/** A figure's side of its steps, labels and values. */
export class TagHost implements ReactiveController {
  readonly stepSettings: StepSettings;
  activeStep: CgStep | undefined;
  /** The detail of the last `cg-pick` on the present model. */
  pick: Record<string, unknown> | null = null;

  #tags: FigureTag[] = [];

  constructor(
    readonly figure: TaggedFigure,
    readonly parts: TagHostParts,
  ) {
    this.stepSettings = new StepSettings(figure, parts);
    figure.addController(this);
    figure.addEventListener('cg-pick', ({ detail }) => this.#setPick(detail));
    figure.addEventListener('cg-load', () => this.#setPick(null));
  }

  get tags(): readonly FigureTag[] {
    return this.#tags;
  }

  get steps(): CgStep[] {
    return this.#tags.filter((tag): tag is CgStep => tag.localName === 'cg-step');
  }

  /** The steps and values that stand inside the figure's tag, and so are shown under its picture. */
  get captions(): Element[] {
    return this.#tags.filter((tag) => tag.parentNode === this.figure && tag.localName !== 'cg-label');
  }

  /** A label inside a step belongs to that step. None is meant for a model that the user chose. */
  get labels(): LabelRequest[] {
    if (this.parts.source.viewed.byUser) return [];
    return this.#labelTags
      .filter((label) => [null, this.activeStep].includes(label.closest('cg-step')))
      .flatMap((label) => label.request ?? []);
  }

  setTags(tags: FigureTag[]): void {
    this.#tags = tags.toSorted(inPageOrder);
    if (this.activeStep && !tags.includes(this.activeStep)) this.activeStep = undefined;
    this.#refresh();
  }

  /** With no step, the figure goes back to its own settings. */
  activate(step: CgStep | undefined): void {
    const { steps, figure } = this;
    this.activeStep = step;
    this.stepSettings.show(step, steps);
    this.#refresh();
    emit(figure, 'cg-step', { step: step ?? null, index: step ? steps.indexOf(step) : -1 });
  }

  labelsChanged(): void {
    const complaint = this.#labelTags.find((label) => label.complaint)?.complaint;
    this.parts.status.setError(this, complaint && new FigureError('attribute', complaint));
    this.figure.changed();
  }

  hostConnected(): void {
    tagHosts.set(this.figure, this);
    rebindSoon();
    prepareForPrint();
  }

  hostDisconnected(): void {
    tagHosts.delete(this.figure);
    rebindSoon();
  }

  hostUpdated(): void {
    for (const tag of this.#tags) tag.figureUpdated?.();
  }

  get #labelTags(): CgLabel[] {
    return this.#tags.filter((tag): tag is CgLabel => tag.localName === 'cg-label');
  }

  #refresh(): void {
    for (const tag of this.#tags) tag.requestUpdate();
    this.labelsChanged();
  }

  #setPick(pick: Record<string, unknown> | null): void {
    this.pick = pick;
    this.hostUpdated();
  }
}
