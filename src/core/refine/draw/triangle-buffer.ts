// How the front's triangles travel to the page and lie in the GPU's buffers.

/** Why a node is not split: a criterion stops it, it is an original vertex, or the front is on its way. */
export const REASONS = ['error', 'orientation', 'frustum', 'leaf', 'pending'] as const;
export type Reason = (typeof REASONS)[number];

/** Byte offsets in a vertex. Directions are bytes with 127 for zero. */
export const VERTEX_LAYOUT = {
  /** Four floats: xyz, and the triangle's error. */
  position: 0,
  /** The vertex's normal, and which corner it is. */
  normal: 16,
  /** The triangle's normal, and its depth as a share of the hierarchy's height. */
  faceNormal: 20,
  /** sRGB, and the index of the triangle's reason. */
  color: 24,
  /** Two floats. */
  uv: 28,
} as const;
export const VERTEX_BYTES = 36;
export const TRIANGLE_BYTES = 3 * VERTEX_BYTES;

/** A buffer that must grow takes this many times what it needs, since the GPU must then be sent all of it. */
const GROWTH = 1.5;

export interface BufferUpdate {
  /** Each batch has a buffer of its own. */
  batch: number;
  /** The slots in use from now on. */
  slotCount: number;
  /** In rising order, with one triangle in `data` for each. */
  slots: Uint32Array;
  data: Uint8Array;
}

/** Calls `visit` for each run of `slots` whose numbers are at most `gap` apart, with indices into `slots`. */
export function forEachRun(
  slots: Uint32Array,
  gap: number,
  visit: (start: number, end: number) => void,
): void {
  for (let start = 0, end = 1; start < slots.length; start = end++) {
    while (end < slots.length && slots[end] - slots[end - 1] <= gap) end++;
    visit(start, end);
  }
}

/** The page's copy of the buffer, from which a new context can be filled. */
export class TriangleBuffer {
  data = new Uint8Array(0);
  slotCount = 0;
  /** What the GPU has yet to hear of. Undefined when that is as good as everything. */
  #unsent: number[] | undefined;

  apply({ slotCount, slots, data }: BufferUpdate): void {
    if (slotCount * TRIANGLE_BYTES > this.data.length) {
      const larger = new Uint8Array(Math.ceil(GROWTH * slotCount) * TRIANGLE_BYTES);
      larger.set(this.data);
      this.data = larger;
    }
    this.slotCount = slotCount;
    forEachRun(slots, 1, (start, end) =>
      this.data.set(
        data.subarray(start * TRIANGLE_BYTES, end * TRIANGLE_BYTES),
        slots[start] * TRIANGLE_BYTES,
      ),
    );
    if (this.#unsent && this.#unsent.length + slots.length >= slotCount) this.#unsent = undefined;
    if (this.#unsent) for (const slot of slots) this.#unsent.push(slot);
  }

  /** The slots that changed since the last call, in rising order, or undefined for all. */
  takeUnsent(): Uint32Array | undefined {
    const unsent = this.#unsent;
    this.#unsent = [];
    return unsent && Uint32Array.from(unsent).sort();
  }
}
