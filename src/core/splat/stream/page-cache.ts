import { MAX_GROUP_BYTES } from '../../formats/qs/qs-layout.js';

/** About 600 nodes. Smaller pages bring fewer nodes that a view has no use for, and larger ones need fewer requests. */
export const PAGE_BYTES = 1 << 12;
/** A page runs on into the next, so that every group lies whole in the page where it starts. */
export const PAGE_SPAN = PAGE_BYTES + MAX_GROUP_BYTES;

/** The pages that a traversal reached, each with the diameter on screen of the largest node that needs it. */
export type Demand = Map<number, number>;

/** Pages of a file in their packed form. When there are too many, the least useful go. */
export class PageCache {
  /** In order of use: the one that was last wanted longest ago, and least, comes first. */
  readonly #pages = new Map<number, Uint8Array>();
  /** What the latest view needs and has room for. */
  #kept = new Set<number>();
  #capacity = Infinity;

  get bytes(): number {
    return this.#pages.size * PAGE_SPAN;
  }

  get(page: number): Uint8Array | undefined {
    return this.#pages.get(page);
  }

  /** Takes the whole pages in `bytes`, which start at page `first`. The page that ends the file is short. */
  add(first: number, bytes: Uint8Array, reachesEnd: boolean): void {
    for (let at = 0; at + (reachesEnd ? 1 : PAGE_SPAN) <= bytes.length; at += PAGE_BYTES)
      this.#pages.set(first + at / PAGE_BYTES, bytes.slice(at, at + PAGE_SPAN));
    this.#trim();
  }

  /**
   * Chooses the pages to hold for a view: as many as fit, the largest on screen first. Returns those that must be
   * read, in that order. A node never counts as larger than its parent, so a page is never dropped for one below it.
   */
  plan(demand: Demand, budgetBytes: number): number[] {
    this.#capacity = Math.max(1, Math.floor(budgetBytes / PAGE_SPAN));
    const ranked = [...demand.keys()].sort((a, b) => demand.get(b)! - demand.get(a)! || a - b);
    this.#kept = new Set(ranked.slice(0, this.#capacity));
    for (const page of ranked.reverse()) {
      const bytes = this.#pages.get(page);
      if (bytes && this.#pages.delete(page)) this.#pages.set(page, bytes);
    }
    this.#trim();
    return [...this.#kept].filter((page) => !this.#pages.has(page));
  }

  #trim(): void {
    for (const page of this.#pages.keys()) {
      if (this.#pages.size <= this.#capacity) return;
      if (!this.#kept.has(page)) this.#pages.delete(page);
    }
  }
}
