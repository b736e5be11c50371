import { requestedDecoders } from '../../core/decoders/load.js';
import { FigureFiles } from './figure-files.js';
import { figuresOf, type Figure } from './figures.js';
import { InlineFiles } from './inline-files.js';
import type { Manifest } from './manifest.js';
import { inlineScripts, loadsCgfigs, loadsDecoders } from './own-scripts.js';
import { AssetInliner, type Place } from './page-assets.js';
import { attributeOf, type Page, type Tag } from './page.js';
import type { Resources } from './resources.js';

/** Edits a page, and the pages in its iframes, until they need no other file. */
export class PagePacker {
  figures = 0;

  readonly #manifest: Manifest;
  readonly #resources: Resources;
  readonly #assets: AssetInliner;

  constructor(manifest: Manifest, resources: Resources) {
    this.#manifest = manifest;
    this.#resources = resources;
    this.#assets = new AssetInliner(resources, (page, place) => this.pack(page, place));
  }

  async pack(page: Page, place: Place): Promise<void> {
    const baseTag = page.tags.find((tag) => tag.tagName === 'base' && attributeOf(tag, 'href'));
    const base = baseTag ? this.#resources.resolve(attributeOf(baseTag, 'href')!, place.base) : place.base;
    const figures = figuresOf(page, this.#manifest);
    this.figures += figures.length;
    await this.#addFiles(page, figures, base);
    const replaced = await this.#addScripts(page, figures, base);
    for (const tag of page.tags) {
      if (!replaced.includes(tag)) await this.#assets.inline(page, tag, { ...place, base });
    }
  }

  async #addFiles(page: Page, figures: Figure[], base: URL): Promise<void> {
    const inline = new InlineFiles(page);
    const files = new FigureFiles(this.#resources, base);
    for (const figure of figures) {
      for (const file of await files.of(figure, inline.of(figure.tag))) {
        inline.add(figure.tag, file);
        this.#resources.packed.add(file.name);
      }
    }
  }

  /** Comes after the files, whose reading shows whether they need the decoders. Returns the tags that it removed. */
  async #addScripts(page: Page, figures: Figure[], base: URL): Promise<Tag[]> {
    const loaders: Tag[] = [];
    for (const tag of page.tags) {
      if (await loadsCgfigs(tag, base, this.#manifest, this.#resources)) loaders.push(tag);
    }
    if (loaders.length + figures.length === 0) return [];
    const first = loaders[0] ?? page.tags.find((tag) => tag.tagName === 'template' || tag === figures[0].tag);
    page.insertBefore(first, await inlineScripts(requestedDecoders.size > 0 || loaders.some(loadsDecoders)));
    for (const loader of loaders) page.remove(loader);
    return loaders;
  }
}
