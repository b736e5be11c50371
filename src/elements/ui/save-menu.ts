import { html, nothing, type LitElement, type TemplateResult } from 'lit';
import { unlessAborted } from '../../core/async.js';
import type { Size } from '../../core/geometry/camera.js';
import type { CopiedTag } from '../figure/output/markup.js';
import { offerDownload } from '../figure/output/offer-download.js';
import type { Exporter, ExportOptions, PictureOptions } from '../figure/output/output.js';
import type { Status } from '../figure/status.js';

export interface Savable extends LitElement {
  toBlob(options: PictureOptions): Promise<Blob>;
  export(format: string, options: ExportOptions): Promise<Blob>;
}

/** The longer side of each size of picture on offer, in pixels. The last fills a page at 300 dots an inch. */
const PICTURE_SIDES = { Slide: 1920, Print: 3300 };

const scaleFor = (longerSide: number, { width, height }: Size): number =>
  longerSide / Math.max(width, height);

export const stemOf = (fileName: string): string => fileName.replace(/(\.\w+)?(\.gz|\.zip)?$/i, '');

/** Saving the picture, the data or the tag, on the user's behalf. */
export class SaveMenu {
  readonly #host: Savable;
  readonly #status: Status;
  readonly #fileStem: () => string;
  readonly #copyTag: () => Promise<CopiedTag>;
  #saving: { format: string; fileName: string; abort: AbortController } | undefined;
  /** The tag, where it could not be put on the clipboard. */
  #uncopied = '';
  /** Undefined for the size on screen. */
  #longerSide: number | undefined;
  #hasCards = false;

  constructor(host: Savable, status: Status, fileStem: () => string, copyTag: () => Promise<CopiedTag>) {
    this.#host = host;
    this.#status = status;
    this.#fileStem = fileStem;
    this.#copyTag = copyTag;
  }

  get busy(): boolean {
    return !!this.#saving;
  }

  /** `screen` is the size of the picture in CSS pixels. */
  render(exporters: Record<string, Exporter> | undefined, offersCopy: boolean, screen: Size): TemplateResult {
    const saving = this.#saving;
    // An entry becomes its own Cancel button, and so keeps the focus.
    const item = (
      format: string,
      label: string,
      extension: string,
      run: () => Promise<void>,
    ): TemplateResult => {
      const cancel = saving?.format === format ? () => saving.abort.abort() : undefined;
      return html`<button
        type="button"
        class="item"
        data-format=${format}
        aria-disabled=${saving && !cancel ? 'true' : nothing}
        @click=${({ detail: clicks }: MouseEvent) => clicks < 2 && (saving ? cancel?.() : run())}
      >
        ${cancel ? 'Cancel' : label}<small>${extension}</small>
      </button>`;
    };
    const file = (
      format: string,
      { label, extension }: Pick<Exporter, 'label' | 'extension'>,
      make: (signal: AbortSignal) => Promise<Blob>,
    ): TemplateResult => {
      // A format that is not named after its extension may share that with another.
      const name = `${this.#fileStem()}${format === extension ? '' : `-${format}`}.${extension}`;
      return item(format, label, `.${extension}`, () => this.#save(format, name, make));
    };
    const picture = file('png', { label: 'Picture', extension: 'png' }, () =>
      this.#host.toBlob({
        scale: this.#longerSide && scaleFor(this.#longerSide, screen),
        cards: this.#hasCards,
      }),
    );
    return html`
      ${exporters ? [picture, this.#pictureOptions(screen)] : nothing}
      ${Object.entries(exporters ?? {}).map(([format, exporter]) =>
        file(format, exporter, (signal) => this.#host.export(format, { signal })),
      )}
      ${offersCopy ? item('html', 'Copy as HTML', '', () => this.#copy()) : nothing}
      ${saving ? html`<p role="status">Making ${saving.fileName}…</p>` : nothing}
      ${
        this.#uncopied
          ? html`<textarea
              readonly
              rows="5"
              aria-label="The figure as HTML"
              .value=${this.#uncopied}
            ></textarea>`
          : nothing
      }
    `;
  }

  forgetText(): void {
    this.#uncopied = '';
  }

  #pictureOptions(screen: Size): TemplateResult {
    const sizes = Object.entries(PICTURE_SIDES).map(([name, side]) => {
      const pixels = [screen.width, screen.height].map((length) =>
        Math.round(length * scaleFor(side, screen)),
      );
      return html`<option value=${side} ?selected=${side === this.#longerSide}>
        ${name}, ${pixels.join(' × ')}
      </option>`;
    });
    return html`<label>
        Size
        <select
          @change=${({ target }: Event) => (this.#longerSide = Number((target as HTMLSelectElement).value) || undefined)}
        >
          <option value="">As on screen</option>
          ${sizes}
        </select>
      </label>
      <label>
        <input
          type="checkbox"
          .checked=${this.#hasCards}
          @change=${({ target }: Event) => (this.#hasCards = (target as HTMLInputElement).checked)}
        />
        With legends and cards
      </label>`;
  }

  async #save(format: string, fileName: string, make: (signal: AbortSignal) => Promise<Blob>): Promise<void> {
    const abort = new AbortController();
    this.#saving = { format, fileName, abort };
    this.#status.setError(this, undefined);
    this.#host.requestUpdate();
    try {
      offerDownload(await unlessAborted(make(abort.signal), abort.signal), fileName);
    } catch (thrown) {
      if (!abort.signal.aborted) this.#status.setError(this, thrown);
    }
    this.#saving = undefined;
    this.#host.requestUpdate();
  }

  async #copy(): Promise<void> {
    this.#status.setError(this, undefined);
    const copied = await this.#copyTag().catch((thrown) => this.#status.setError(this, thrown));
    if (!copied) return;
    const { html: tag, beside } = copied;
    const files = beside.length > 0 ? `, and put ${beside.join(', ')} beside that page` : '';
    try {
      await navigator.clipboard.writeText(tag);
      this.#status.notify(`Copied. Paste the tag into any page that loads cgfigs${files}.`);
    } catch {
      // Plain http and sandboxed iframes have no clipboard, so the user gets the text, selected.
      this.#uncopied = tag;
      this.#host.requestUpdate();
      await this.#host.updateComplete;
      this.#host.renderRoot.querySelector('textarea')?.select();
    }
  }
}
