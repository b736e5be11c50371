import { css, html, type PropertyDeclarations, type PropertyValues, type TemplateResult } from 'lit';
import { parseNumbers } from '../../core/geometry/camera/camera-text.js';
import type { LabelRequest } from '../figure/drawing/label-layer.js';
import { FigureTag, problemStyles } from './figure-tag.js';

/** Pins its text to a point of the figure's model. */
export class CgLabel extends FigureTag {
  static override properties: PropertyDeclarations = { at: {}, lat: {}, lon: {} };
  static override styles = [
    problemStyles,
    css`
      .problem {
        display: block;
      }
    `,
  ];

  /** The point, as "x y z" in the file's coordinates. */
  declare at: string | null | undefined;
  /** On a terrain, in place of `at`: degrees north. */
  declare lat: string | null | undefined;
  /** Degrees east. */
  declare lon: string | null | undefined;

  #textObserver: MutationObserver | undefined;

  /** @internal */
  get request(): LabelRequest | undefined {
    const at = this.#place;
    return at && { at, text: this.textContent.replace(/\s+/g, ' ').trim(), tag: this };
  }

  /** @internal */
  get complaint(): string | undefined {
    if (this.#place) return undefined;
    return `The label "${this.textContent.trim()}" needs at="x y z", or lat and lon in decimal degrees.`;
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.#textObserver = new MutationObserver(() => this.host?.figure.requestUpdate());
    this.#textObserver.observe(this, { childList: true, characterData: true, subtree: true });
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#textObserver?.disconnect();
  }

  /** A label that cannot be pinned is not seen, so its figure shows its complaint. */
  protected fault(): undefined {
    return undefined;
  }

  protected override willUpdate(changed: PropertyValues): void {
    super.willUpdate(changed);
    if (changed.size > 0) this.host?.labelsChanged();
  }

  /** A child of the figure is shown where it is pinned. Of any other label the figure shows the text. */
  protected override render(): TemplateResult {
    return this.host && this.parentNode === this.host.figure
      ? html`<span role="note" tabindex="0"><slot></slot></span>`
      : html`${this.renderProblem()}`;
  }

  get #place(): LabelRequest['at'] | undefined {
    if (this.at) {
      const point = parseNumbers(Array.isArray(this.at) ? this.at.join(' ') : this.at);
      return point?.length === 3 ? (point as LabelRequest['at']) : undefined;
    }
    const [lat, lon] = [this.lat, this.lon].map((degrees) => Number(String(degrees ?? '').trim() || NaN));
    return Math.abs(lat) <= 90 && Math.abs(lon) <= 360 ? [lat, lon] : undefined;
  }
}
