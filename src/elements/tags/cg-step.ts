import { html, nothing, type PropertyDeclarations, type TemplateResult } from 'lit';
import { FigureError } from '../../core/errors.js';
import { deckOf } from '../figure/deck.js';
import type { PictureOptions } from '../figure/output/output.js';
import { attributeName } from '../figure/settings/settings.js';
import { FigureTag, problemStyles } from './figure-tag.js';
import { prepareForPrint } from './printing.js';
import { rebind } from './registry.js';
import { stepStyles } from './step-styles.js';
import { followFragments, followScrolling, hasOwnPage } from './step-triggers.js';
import type { TagHost } from './tag-host.js';

/** Attributes that HTML, frameworks and Markdown put on any tag. */
const isGeneral = (name: string): boolean =>
  name in HTMLElement.prototype || /^(data-|aria-|ng-|_|(class|for|tabindex|markdown|xmlns)$)/.test(name);

/** Holds settings of its figure, which take effect when it is scrolled to, shown as a fragment or clicked. */
export class CgStep extends FigureTag {
  static override properties: PropertyDeclarations = { printed: { state: true } };
  static override styles = [problemStyles, stepStyles];

  /** @internal Its picture for paper, or why it has none. */
  declare printed: HTMLCanvasElement | string | undefined;

  #listening: AbortController | undefined;
  #isWaitingForFigure = false;

  constructor() {
    super();
    this.addEventListener('click', (event) => this.#click(event));
  }

  /** Whether the figure last went to this step. */
  get active(): boolean {
    return this.host?.activeStep === this;
  }

  /** Gives the figure its own attributes plus this step's. */
  activate(): void {
    rebind();
    this.#isWaitingForFigure = !this.host;
    this.host?.activate(this);
  }

  /** The figure's picture at this step, made out of sight. It takes the options of a figure's `toBlob()`. */
  async toBlob(options?: PictureOptions): Promise<Blob> {
    const { withOffScreenCopy } = await import('./off-screen-copy.js');
    rebind();
    if (!this.host) throw new FigureError('attribute', 'This step has no figure.');
    return withOffScreenCopy(this.host, async (copy) => (await copy.picture(this, options)).blob);
  }

  override focus(options?: FocusOptions): void {
    this.renderRoot.querySelector('button')?.focus(options);
  }

  override connectedCallback(): void {
    super.connectedCallback();
    const { signal } = (this.#listening = new AbortController());
    const observer = new MutationObserver((records) => {
      if (records.some(({ attributeName: name }) => !isGeneral(name!))) this.#settingsChanged();
    });
    observer.observe(this, { attributes: true });
    const fragment = deckOf(this) && this.closest('.fragment');
    const fragmentObserver = new MutationObserver(() => this.requestUpdate());
    if (fragment) fragmentObserver.observe(fragment, { attributeFilter: ['class'] });
    signal.addEventListener('abort', () => [observer, fragmentObserver].forEach((each) => each.disconnect()));
    followScrolling();
    prepareForPrint();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#listening?.abort();
  }

  protected fault({ figure, parts }: TagHost): string | undefined {
    const settings = Object.keys(parts.settings.declared).map(attributeName);
    const unknown = this.getAttributeNames().find((name) => !settings.includes(name) && !isGeneral(name));
    return unknown && `<${figure.localName}> has no setting "${unknown}".`;
  }

  protected override updated(): void {
    super.updated();
    this.ariaCurrent = this.active ? 'step' : null;
    if (this.host && this.#isWaitingForFigure) this.activate();
    if (this.host) followFragments(this.host);
  }

  protected override render(): TemplateResult {
    const number = this.host ? this.host.steps.indexOf(this) + 1 : '';
    const printed = this.printed ?? 'Print again for the picture of this step.';
    return html`<div class="step ${this.parentNode === this.host?.figure ? 'inside' : ''}" part="step">
      <button
        type="button"
        part="marker"
        aria-label="Show step ${number}"
        aria-describedby="text"
        aria-pressed=${this.active}
        @keydown=${(event: KeyboardEvent) => /^( |Enter)$/.test(event.key) && event.stopPropagation()}
      >
        ${number}
      </button>
      <div id="text"><slot></slot>${this.renderProblem()}</div>
      ${this.host && !hasOwnPage(this) ? html`<div class="printed" part="picture">${printed}</div>` : nothing}
    </div>`;
  }

  #click(event: MouseEvent): void {
    if ((event.target as Element).closest('a[href], button, input, select, textarea, summary')) return;
    this.activate();
    // The presenter's next Space is for the slides.
    if (event.detail > 0 && deckOf(this)) (this.shadowRoot!.activeElement as HTMLElement | null)?.blur();
  }

  #settingsChanged(): void {
    this.printed = undefined;
    this.requestUpdate();
    prepareForPrint();
    if (this.active) this.activate();
  }
}
