import type { ViewCriteria } from '../criteria.js';
import { reasonFor } from '../explain/reasons.js';
import type { Geomorph } from '../geomorph.js';
import type { Batches } from './batches.js';
import { blendCorners } from './corner-values.js';
import { DrawnTriangle } from './drawn-triangle.js';
import { REASONS, TRIANGLE_BYTES, type BufferUpdate } from './triangle-buffer.js';

/**
 * Gives each drawn face a slot in its batch's buffer, and packs those that have changed. A triangle has the error,
 * depth and reason of its newest corner.
 */
export class TrianglePacker {
  readonly #geomorph: Geomorph;
  readonly #batches: Batches;
  /** For each batch, the face in each slot. */
  readonly #slots: number[][];
  /** For each face, one more than its slot, or 0 if it has none. */
  readonly #slotOf: Uint32Array;
  readonly #reasonOf: Uint8Array;
  readonly #triangle = new DrawnTriangle();

  constructor(geomorph: Geomorph, batches: Batches) {
    const faceCount = geomorph.drawn.corners.length / 3;
    this.#geomorph = geomorph;
    this.#batches = batches;
    this.#slots = batches.list.map(() => []);
    this.#slotOf = new Uint32Array(faceCount);
    this.#reasonOf = new Uint8Array(faceCount);
  }

  /** Reasons change with the view even where the mesh does not, so they are kept up only while they are shown. */
  reviewReasons(criteria: ViewCriteria): void {
    const { drawn, staleFaces } = this.#geomorph;
    for (const face of drawn.faces.items.subarray(0, drawn.faces.size)) {
      const reason = REASONS.indexOf(
        reasonFor(criteria, drawn.hierarchy.leafCount, this.#newestCorner(face)),
      );
      if (reason !== this.#reasonOf[face]) staleFaces.add(face);
      this.#reasonOf[face] = reason;
    }
  }

  /** The changes since the last call, in updates of at most so many triangles. The geomorph must wait meanwhile. */
  *updates(limit: number): Generator<BufferUpdate> {
    for (const [batch, staleSlots] of this.#assignSlots()) {
      const slotCount = this.#slots[batch].length;
      const stale = Uint32Array.from(staleSlots)
        .sort()
        .filter((slot, at, all) => slot < slotCount && slot !== all[at + 1]);
      let start = 0;
      do {
        const slots = stale.slice(start, (start += limit));
        yield { batch, slotCount, slots, data: this.#pack(this.#slots[batch], slots) };
      } while (start < stale.length);
    }
  }

  /** Returns the slots to fill again, by batch. A dead face's slot goes to the last face, so buffers have no gaps. */
  #assignSlots(): Map<number, number[]> {
    const { drawn, staleFaces } = this.#geomorph;
    const slotOf = this.#slotOf;
    const staleSlots = new Map<number, number[]>();
    for (const face of staleFaces.drain()) {
      const isAlive = drawn.faces.has(face);
      if (!isAlive && slotOf[face] === 0) continue;
      const batch = this.#batches.batchOf(this.#ownFace(face));
      const faces = this.#slots[batch];
      slotOf[face] ||= faces.push(face);
      if (!staleSlots.has(batch)) staleSlots.set(batch, []);
      staleSlots.get(batch)!.push(slotOf[face] - 1);
      if (isAlive) continue;
      const last = faces.pop()!;
      if (last !== face) faces[slotOf[face] - 1] = last;
      slotOf[last] = slotOf[face];
      slotOf[face] = 0;
    }
    return staleSlots;
  }

  /** A stitch has the material of the face beside it. */
  #ownFace(face: number): number {
    const { faceCount, stitchedFaces } = this.#geomorph.drawn.hierarchy;
    return face < faceCount ? face : stitchedFaces[face - faceCount];
  }

  /** The node whose fan the face is in as it stands, and whose error was measured on it. */
  #newestCorner(face: number): number {
    const { corners } = this.#geomorph.drawn;
    return Math.max(corners[3 * face], corners[3 * face + 1], corners[3 * face + 2]);
  }

  #pack(faces: number[], slots: Uint32Array): Uint8Array {
    const { errors, spheres, depths, height } = this.#geomorph.drawn.hierarchy;
    const triangle = this.#triangle;
    const bytes = new Uint8Array(slots.length * TRIANGLE_BYTES);
    const floats = new Float32Array(bytes.buffer);
    for (let index = 0; index < slots.length; index++) {
      const face = faces[slots[index]];
      const newest = this.#newestCorner(face);
      blendCorners(this.#geomorph, face, triangle);
      // The shader draws a coarse back face deeper by this, so it must be finite.
      triangle.error = Math.min(errors[newest], spheres[4 * newest + 3]);
      triangle.depth = depths[newest] / (height || 1);
      triangle.reason = this.#reasonOf[face];
      triangle.write(bytes, floats, index, this.#batches.colorOf(this.#ownFace(face)));
    }
    return bytes;
  }
}
