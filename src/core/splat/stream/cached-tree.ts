import type { QsIndex } from '../../formats/qs/qs-index.js';
import { MAX_GROUP, MAX_GROUP_BYTES } from '../../formats/qs/qs-layout.js';
import { QsTree } from '../../formats/qs/qs-tree.js';
import type { PagedTree } from '../traversal.js';
import { PAGE_BYTES, type Demand, type PageCache } from './page-cache.js';

/** A `.qs` file's tree, decoded from the pages at hand. It notes every page that a traversal reaches. */
export class CachedTree extends QsTree implements PagedTree {
  readonly demand: Demand = new Map();

  readonly #cache: PageCache;
  readonly #size: number;
  readonly #missed = new Set<number>();
  /** For each level of the current path, the least diameter on the way down to it. */
  readonly #diameters: number[] = [];

  constructor(index: QsIndex, cache: PageCache) {
    super(index);
    this.#cache = cache;
    this.#size = index.size;
  }

  /** The latest traversal lacked some page. */
  get isIncomplete(): boolean {
    return this.#missed.size > 0;
  }

  /** A page that it reached has arrived or been dropped since. */
  get isOutdated(): boolean {
    return [...this.demand.keys()].some((page) => this.#missed.has(page) === !!this.#cache.get(page));
  }

  begin(): void {
    this.reset();
    this.demand.clear();
    this.#missed.clear();
  }

  reserveFor(parents: number): void {
    this.reserve(MAX_GROUP * parents);
  }

  open(node: number, level: number, diameter: number): boolean {
    const position = this.groupPositions[node];
    // Of a file that is still arriving, the rest cannot be asked for. The first test is only quicker.
    if (position + MAX_GROUP_BYTES > this.#size && this.groupEnd(node) > this.#size) return false;
    const page = Math.floor(position / PAGE_BYTES);
    // Rounding lets a child look larger than its parent, but its page is of no use without the parent's.
    const worth = Math.min(diameter, level > 0 ? this.#diameters[level - 1] : Number.MAX_VALUE);
    this.#diameters[level] = worth;
    if (worth > (this.demand.get(page) ?? 0)) this.demand.set(page, worth);
    const bytes = this.#cache.get(page);
    if (bytes) this.unpack(node, bytes, page * PAGE_BYTES);
    else this.#missed.add(page);
    return bytes !== undefined;
  }
}
