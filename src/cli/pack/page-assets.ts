import { lookup } from 'mrmime';
import { parseSrcset, stringifySrcset } from 'srcset';
import type { InputFile } from '../../core/formats/source.js';
import { decodeText } from '../../core/formats/text.js';
import { replaceCssUrls } from './css.js';
import { embeddingPage } from './figures.js';
import { attributeOf, attributesOf, Page, readPage, toBase64, type Tag } from './page.js';
import type { Resources } from './resources.js';

/** Where a page or a style sheet stands. */
export interface Place {
  base: URL;
  /** The paths of the files that led here, so that a circle of imports or iframes ends. */
  within: string[];
}

interface Asset extends InputFile {
  type: string;
  url: URL;
}

/** The attributes whose file a browser loads with the page. */
const URL_ATTRIBUTES = new Map([
  ...['img', 'source', 'audio', 'track', 'input', 'embed', 'iframe', 'script'].map(
    (tag): [string, string[]] => [tag, ['src']],
  ),
  ['video', ['src', 'poster']],
  ['object', ['data']],
  ['link', ['href']],
  ['image', ['href', 'xlink:href']],
]);

const [HTML, CSS, SCRIPT] = ['text/html', 'text/css', 'text/javascript'];
/** Chromium opens no longer URL in an iframe. */
const LONGEST_IFRAME_URL = 2 ** 21;
const RELATIVE_IMPORT = /\b(from|import)\s*\(?\s*['"]\.{0,2}\//;

const textAsset = (asset: Asset, text: string): Asset => ({ ...asset, bytes: Buffer.from(text) });

/** The fragment stays, since it may pick a view of an SVG or a page of a PDF. */
function toDataUrl(asset: Asset): string {
  const charset = asset.type.startsWith('text/') ? ';charset=utf-8' : '';
  return `data:${asset.type}${charset};base64,${toBase64(asset)}${asset.url.hash.replaceAll('\\', '%5C')}`;
}

/** Puts a page's own pictures, media, styles, scripts and iframes on disk into it. Those on the web stay there. */
export class AssetInliner {
  readonly #resources: Resources;
  readonly #packIframe: (page: Page, place: Place) => Promise<void>;

  constructor(resources: Resources, packIframe: (page: Page, place: Place) => Promise<void>) {
    this.#resources = resources;
    this.#packIframe = packIframe;
  }

  async inline(page: Page, tag: Tag, place: Place): Promise<void> {
    if (tag.tagName === 'style') page.setContent(tag, await this.#css(page.contentOf(tag), place));
    for (const [name, written] of attributesOf(tag)) {
      const value = await this.#attribute(page, tag, name, written, place);
      if (value !== undefined && value !== written) page.replaceAttribute(tag, name, value);
    }
  }

  async #attribute(
    page: Page,
    tag: Tag,
    name: string,
    value: string,
    place: Place,
  ): Promise<string | undefined> {
    if (name === 'style') return this.#css(value, place);
    if (name === 'srcset') return this.#srcset(value, place);
    if (name === 'srcdoc') return this.#iframeText(new Page(value), place);
    if (tag.tagName === 'use' && /href$/.test(name) && /^[^#:]+#/.test(value)) {
      this.#resources.warnings.add(
        `<use> cannot take ${value} from a packed page. Paste that symbol into the page.`,
      );
    }
    if (URL_ATTRIBUTES.get(tag.tagName)?.includes(name)) await this.#link(page, tag, name, value, place);
    return undefined;
  }

  async #link(page: Page, tag: Tag, name: string, reference: string, place: Place): Promise<void> {
    const relation = attributeOf(tag, 'rel') ?? '';
    if (tag.tagName === 'link' && !/stylesheet|icon/i.test(relation)) return;
    const embedsPage = /^(iframe|embed|object)$/.test(tag.tagName);
    if (embedsPage && attributeOf(tag, 'srcdoc') !== undefined) return;
    const type = tag.tagName === 'script' ? SCRIPT : /stylesheet/i.test(relation) ? CSS : undefined;
    const asset = await this.#load(reference.trim(), place, type);
    if (!asset) return;
    // A style sheet's digest no longer holds once its own URLs are inlined.
    page.replaceAttribute(tag, 'integrity');
    if (tag.tagName === 'iframe' && asset.type === HTML) {
      return page.replaceAttribute(tag, name, decodeText(asset), 'srcdoc');
    }
    const dataUrl = toDataUrl(asset);
    page.replaceAttribute(tag, name, dataUrl);
    if (embedsPage && dataUrl.length > LONGEST_IFRAME_URL) {
      this.#resources.warnings.add(
        `${reference} is too large for Chrome to show in the <${tag.tagName}> of a packed page.`,
      );
    }
    if (type === SCRIPT && RELATIVE_IMPORT.test(decodeText(asset))) {
      this.#resources.warnings.add(`What ${reference} imports is not packed. Bundle it into one file.`);
    }
  }

  async #srcset(srcset: string, place: Place): Promise<string> {
    const candidates = [];
    for (const candidate of parseSrcset(srcset)) {
      candidates.push({ ...candidate, url: (await this.#dataUrl(candidate.url, place)) ?? candidate.url });
    }
    return stringifySrcset(candidates);
  }

  #css(css: string, place: Place): Promise<string> {
    return replaceCssUrls(css, (reference, isImport) =>
      this.#dataUrl(reference, place, isImport ? CSS : undefined),
    );
  }

  async #iframeText(page: Page, place: Place): Promise<string> {
    await this.#packIframe(page, place);
    for (const tag of page.tags) {
      // In `srcdoc`, a bare fragment would lead to the outer page.
      const href = tag.tagName === 'a' && attributeOf(tag, 'href');
      if (href && href.startsWith('#')) page.replaceAttribute(tag, 'href', `about:srcdoc${href}`);
    }
    return [...page.pieces()].join('');
  }

  async #dataUrl(reference: string, place: Place, type?: string): Promise<string | undefined> {
    const asset = await this.#load(reference, place, type);
    return asset && toDataUrl(asset);
  }

  /** A file on disk, with all that it refers to inside it. Its type follows from its name unless it is given. */
  #load(reference: string, { base, within }: Place, givenType?: string): Promise<Asset | undefined> {
    const resources = this.#resources;
    return resources.unlessMissing(async () => {
      if (reference === '' || reference.startsWith('#')) return undefined;
      const url = resources.resolve(reference, base);
      if (url.protocol !== 'file:') return undefined;
      if (within.includes(url.pathname)) {
        resources.warnings.add(`${reference} is part of itself, and stays a link there.`);
        return undefined;
      }
      const embedding = await embeddingPage(url);
      // Browsers tell raster images and fonts by their content.
      const type = givenType ?? lookup(url.pathname) ?? 'application/octet-stream';
      const asset = { ...(embedding ?? (await resources.read(url))), type, url };
      resources.packed.add(reference);
      const place = { base: url, within: [...within, url.pathname] };
      if (type === CSS) return textAsset(asset, await this.#css(decodeText(asset), place));
      if (type !== HTML) return asset;
      if (!embedding && url.search + url.hash) {
        resources.warnings.add(
          `A packed frame has no address, so ${reference} loses its ${url.search + url.hash}.`,
        );
      }
      return textAsset(asset, await this.#iframeText(readPage(asset), place));
    });
  }
}
