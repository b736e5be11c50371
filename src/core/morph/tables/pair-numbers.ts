/** Numbers pairs of vertices in order of first use. It is a hash table with open addressing, at most half full. */
export class PairNumbers {
  /** The G table so far, with room to spare. */
  pairs = new Uint32Array(0);
  count = 0;
  /** One more than a pair's number, or 0 where the slot is empty. */
  #slots = new Int32Array(0);
  /** Shifts a hash of 32 bits down to a slot's number. */
  #shift = 0;

  /** `expected` is at least 1. */
  constructor(expected: number) {
    this.#reserve(expected);
  }

  of(vertexA: number, vertexB: number): number {
    const slot = this.#slotOf(vertexA, vertexB);
    if (this.#slots[slot] > 0) return this.#slots[slot] - 1;
    this.pairs[2 * this.count] = vertexA;
    this.pairs[2 * this.count + 1] = vertexB;
    this.#slots[slot] = ++this.count;
    if (2 * this.count === this.pairs.length) this.#reserve(2 * this.count);
    return this.count - 1;
  }

  #slotOf(vertexA: number, vertexB: number): number {
    const slots = this.#slots;
    const pairs = this.pairs;
    // Fibonacci hashing: the top bits of a product with 2³² over the golden ratio. Any large odd factor spreads A.
    let slot = Math.imul(Math.imul(vertexA, 0x85ebca6b) + vertexB, 0x9e3779b1) >>> this.#shift;
    while (
      slots[slot] > 0 &&
      (pairs[2 * slots[slot] - 2] !== vertexA || pairs[2 * slots[slot] - 1] !== vertexB)
    ) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  #reserve(capacity: number): void {
    const known = this.pairs;
    this.pairs = new Uint32Array(2 * capacity);
    this.pairs.set(known);
    this.#shift = Math.clz32(2 * capacity);
    this.#slots = new Int32Array(2 ** (32 - this.#shift));
    for (let at = 0; at < this.count; at++)
      this.#slots[this.#slotOf(known[2 * at], known[2 * at + 1])] = at + 1;
  }
}
