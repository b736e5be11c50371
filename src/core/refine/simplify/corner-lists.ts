import { prefetchIntegers } from './prefetch.js';

/**
 * The corners at each vertex, side by side in one array. Linked lists would be simpler to join, but each link of
 * theirs waits for memory before the next can be asked for.
 */
export class CornerLists {
  /** A list that is replaced goes to the free end of this, which is packed again when it is full. */
  items: Int32Array;
  /** For each vertex, where its list starts and ends. */
  readonly #spans: Int32Array;
  #free = 0;

  /** The lists start empty, with room for so many corners each. */
  constructor(sizes: Int32Array) {
    this.#spans = new Int32Array(2 * sizes.length);
    for (let vertex = 0; vertex < sizes.length; vertex++) {
      this.#spans[2 * vertex] = this.#spans[2 * vertex + 1] = this.#free;
      this.#free += sizes[vertex];
    }
    this.items = new Int32Array(2 * this.#free);
  }

  startOf(vertex: number): number {
    return this.#spans[2 * vertex];
  }

  endOf(vertex: number): number {
    return this.#spans[2 * vertex + 1];
  }

  /** For prefetching: writes as many of some vertices' corners to `corners` as fit, and returns how many. */
  collect(vertices: Int32Array, count: number, corners: Int32Array): number {
    const { items } = this;
    const spans = this.#spans;
    for (let at = 0; at < count; at++) corners[at] = spans[2 * vertices[at]];
    prefetchIntegers(items, 1, corners, count);
    let found = 0;
    for (let at = 0; at < count; at++) {
      const start = spans[2 * vertices[at]];
      const end = Math.min(spans[2 * vertices[at] + 1], start + corners.length - found);
      for (let item = start; item < end; item++) corners[found++] = items[item];
    }
    return found;
  }

  append(vertex: number, corner: number): void {
    this.items[this.#spans[2 * vertex + 1]++] = corner;
  }

  shorten(vertex: number, count: number): void {
    this.#spans[2 * vertex + 1] = this.#spans[2 * vertex] + count;
  }

  /** All lists together may not grow past the sizes that they began with. */
  replace(vertex: number, corners: Int32Array, count: number): void {
    this.shorten(vertex, 0);
    if (this.#free + count > this.items.length) this.#pack();
    this.#put(vertex, corners, 0, count);
  }

  #pack(): void {
    const old = this.items;
    this.items = new Int32Array(old.length);
    this.#free = 0;
    for (let vertex = 0; 2 * vertex < this.#spans.length; vertex++)
      this.#put(vertex, old, this.startOf(vertex), this.endOf(vertex));
  }

  #put(vertex: number, corners: Int32Array, start: number, end: number): void {
    const { items } = this;
    let free = (this.#spans[2 * vertex] = this.#free);
    for (let at = start; at < end; at++) items[free++] = corners[at];
    this.#spans[2 * vertex + 1] = this.#free = free;
  }
}
