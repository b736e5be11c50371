// A figure's files as `<script type="text/plain">` children, which elements/figure/input-files/inline-files.ts reads.
import type { InputFile } from '../../core/formats/source.js';
import { escapeHtml } from '../../core/html.js';
import { ancestorsOf, attributeOf, toBase64, type Page, type Tag } from './page.js';

export interface InlineFile extends InputFile {
  /** An earlier packing put it there. */
  isPacked: boolean;
}

/** A file to put inside a figure, under the name that the figure will look for. */
export interface FetchedFile extends InputFile {
  url: string;
}

export class InlineFiles {
  readonly #page: Page;
  readonly #tagsById: Map<string | undefined, Tag>;
  readonly #idsByUrl = new Map<string, string>();

  constructor(page: Page) {
    this.#page = page;
    this.#tagsById = new Map(page.tags.map((tag) => [attributeOf(tag, 'id'), tag]));
  }

  /** Those that the figure has already. */
  of(figure: Tag): InlineFile[] {
    return figure.childNodes.flatMap((child) => {
      if (!('tagName' in child) || child.tagName !== 'script') return [];
      const name = attributeOf(child, 'data-name');
      if (name === undefined && attributeOf(child, 'type') !== 'text/plain') return [];
      const holder = this.#tagsById.get(attributeOf(child, 'data-same-as') ?? '') ?? child;
      const isBase64 = attributeOf(holder, 'data-encoding')?.toLowerCase() === 'base64';
      const bytes = Buffer.from(this.#page.contentOf(holder).trimStart(), isBase64 ? 'base64' : 'utf8');
      const isPacked = attributeOf(child, 'data-packed') !== undefined;
      return [{ name: name ?? 'inline', bytes: new Uint8Array(bytes), isPacked }];
    });
  }

  /** Each file stands in the page once; later figures point at the first copy. */
  add(figure: Tag, file: FetchedFile): void {
    const opening = `<script type="text/plain" data-packed data-name="${escapeHtml(file.name)}"`;
    const sameAs = this.#idsByUrl.get(file.url);
    const rest = sameAs
      ? ` data-same-as="${sameAs}">`
      : ` data-encoding="base64"${this.#idAttribute(figure, file.url)}>${toBase64(file)}`;
    this.#page.prepend(figure, `${opening}${rest}</script>`);
  }

  #idAttribute(figure: Tag, url: string): string {
    // What a template holds cannot be found by its id.
    if (ancestorsOf(figure).at(-1)?.nodeName !== '#document') return '';
    let number = this.#idsByUrl.size;
    while (this.#tagsById.has(`cgfigs-file-${number}`)) number++;
    const id = `cgfigs-file-${number}`;
    this.#tagsById.set(id, figure);
    this.#idsByUrl.set(url, id);
    return ` id="${id}"`;
  }
}
