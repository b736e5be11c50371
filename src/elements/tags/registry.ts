import { sameItems } from '../figure/memo.js';
import type { FigureTag } from './figure-tag.js';
import type { TagHost } from './tag-host.js';

/** The figures and the tags that are on the page. Either may arrive first. */
export const tagHosts = new Map<Element, TagHost>();
export const tags = new Set<FigureTag>();

const bound = new WeakMap<TagHost, FigureTag[]>();
let isDue = false;

/** Introduces each tag to its figure. */
export function rebind(): void {
  isDue = false;
  for (const tag of tags) tag.bind();
  for (const host of tagHosts.values()) {
    const own = [...tags].filter((tag) => tag.host === host);
    if (!sameItems(own, bound.get(host) ?? [])) host.setTags(own);
    bound.set(host, own);
  }
}

export function rebindSoon(): void {
  if (!isDue) queueMicrotask(() => isDue && rebind());
  isDue = true;
}
