import { css, html, LitElement, nothing, type PropertyDeclarations, type PropertyValues } from 'lit';
import { findNearest } from '../figure/deck.js';
import { emit } from '../figure/events.js';
import { tagHosts, rebindSoon, tags } from './registry.js';
import type { TagHost } from './tag-host.js';

export const problemStyles = css`
  :host([hidden]) {
    display: none !important;
  }
  .problem {
    color: var(--cg-error, #d9453d);
    font: 0.85em var(--cg-font, system-ui, sans-serif);
  }
`;

/** A tag that belongs to a figure: the one that `for` names, or else the one that it, or the tag round it, is in. */
export abstract class FigureTag extends LitElement {
  static override properties: PropertyDeclarations = { for: {} };

  /** The id of the figure. */
  declare for: string | null | undefined;
  /** @internal */
  host: TagHost | undefined;

  #isLost = false;
  #reported: string | undefined;

  /** @internal */
  figureUpdated?(): void;

  /** What is wrong with the tag's own attributes, if anything. */
  protected abstract fault(host: TagHost): string | undefined;

  override connectedCallback(): void {
    super.connectedCallback();
    tags.add(this);
    rebindSoon();
    // A figure that is missing may yet be parsed.
    if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', rebindSoon);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    tags.delete(this);
    this.host = undefined;
    rebindSoon();
  }

  /** @internal */
  bind(): void {
    const figure = this.#findFigure();
    const host = figure ? tagHosts.get(figure) : undefined;
    // A tag with a hyphen may be a figure whose script has yet to run.
    const isLost = !figure?.localName.includes('-') && document.readyState !== 'loading';
    if (host !== this.host || isLost !== this.#isLost) this.requestUpdate();
    this.host = host;
    this.#isLost = isLost;
  }

  protected override willUpdate(changed: PropertyValues): void {
    if (changed.has('for')) rebindSoon();
  }

  protected override updated(): void {
    const message = this.#problem;
    if (message && message !== this.#reported) emit(this, 'cg-error', { message, code: 'attribute' });
    this.#reported = message;
  }

  protected renderProblem(): unknown {
    const problem = this.#problem;
    return problem ? html`<span class="problem" part="error" role="alert"> ${problem}</span>` : nothing;
  }

  get #problem(): string | undefined {
    if (!this.#isLost) return this.host && this.fault(this.host);
    return this.for
      ? `<${this.localName} for="${this.for}"> names no figure. Give the figure that id.`
      : `<${this.localName}> needs for="ID", or a place inside its figure.`;
  }

  #findFigure(): Element | null {
    if (this.for) return findNearest(this, this.for.replace(/^#/, ''));
    let unknown: Element | null = null;
    for (let outer = this.parentElement; outer; outer = outer.parentElement) {
      if (tagHosts.has(outer)) return outer;
      if (outer instanceof FigureTag) return outer.#findFigure();
      if (!outer.matches(':defined')) unknown ??= outer;
    }
    return unknown;
  }
}
