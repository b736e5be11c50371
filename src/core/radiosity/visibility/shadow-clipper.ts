// Exact soft shadows, after Nishita and Nakamae (1985): the outline of each blocker is cut out of the lamp as the
// point sees it, and Lambert's formula is applied to what is left.
import { boundsOffset, firstChild, firstSlot, primitiveCount } from '../../geometry/bvh.js';
import type { Blockers } from './blockers.js';
import type { Receiver } from './lamp.js';
import { WELD } from './tolerances.js';
import { clipPolygon, Fragment, lambertFactor, POLYGON_CAPACITY, seenFrom } from './view-factor.js';

export const TOO_INTRICATE = -1;

/** Past these, shadow rays are quicker. */
const MOST_BLOCKERS = 48;
const MOST_FRAGMENTS = 40;
/** A shadow has four planes. Each may add a corner to a fragment, and cut off a new fragment. */
const SHADOW_PLANES = 4;

/** A blocker stands this far ahead of its plane, or a lamp that touches a wall would show through it. */
const DEPTH_BIAS = 1.2e-6;

/** Writes the plane through the origin and two corners of a polygon, scaled by `side`. */
function writeEdgePlane(
  corners: Float64Array,
  from: number,
  to: number,
  side: number,
  planes: Float64Array,
  at: number,
): void {
  planes[at] = side * (corners[from + 1] * corners[to + 2] - corners[from + 2] * corners[to + 1]);
  planes[at + 1] = side * (corners[from + 2] * corners[to] - corners[from] * corners[to + 2]);
  planes[at + 2] = side * (corners[from] * corners[to + 1] - corners[from + 1] * corners[to]);
  planes[at + 3] = 0;
}

/** Whether no corner is above the plane. */
function isBelow({ corners, size }: Fragment, planes: Float64Array, plane: number): boolean {
  for (let at = 0; at < size; at += 3) {
    const height =
      planes[plane] * corners[at] + planes[plane + 1] * corners[at + 1] + planes[plane + 2] * corners[at + 2];
    if (height + planes[plane + 3] > 0) return false;
  }
  return true;
}

export class ShadowClipper {
  readonly #blockers: Blockers;
  readonly #pending: Int32Array;
  readonly #lamp = new Fragment();
  readonly #blocker = new Fragment();
  /** The first `#count` are what is left of the lamp; the others are spare. */
  readonly #fragments = Array.from({ length: MOST_FRAGMENTS + SHADOW_PLANES + 1 }, () => new Fragment());
  #count = 0;
  readonly #insides = [new Fragment(), new Fragment()];
  /** The planes of the pyramid from the receiver to the lamp, facing inwards, and its box. */
  readonly #pyramid = new Float64Array((4 * POLYGON_CAPACITY) / 3 + 4);
  #pyramidSize = 0;
  readonly #box = new Float64Array(6);
  /** The planes of the blocker's shadow, facing inwards. */
  readonly #shadow = new Float64Array(4 * SHADOW_PLANES);

  constructor(blockers: Blockers) {
    this.#blockers = blockers;
    this.#pending = new Int32Array(blockers.bvh.depth + 1);
  }

  /** The form factor to the part that the receiver sees of a convex polygon that faces it, or `TOO_INTRICATE`. */
  visibleFactor(outline: Float64Array, receiver: Receiver): number {
    const { bounds, links, order } = this.#blockers.bvh;
    const pending = this.#pending;
    if (seenFrom(outline, receiver, this.#lamp).size === 0) return 0;
    seenFrom(outline, receiver, this.#fragments[0]);
    this.#count = 1;
    this.#placePyramid(receiver);
    pending[0] = 0;
    for (let waiting = 1, blockers = 0; waiting > 0;) {
      const node = pending[--waiting];
      if (!this.#meetsPyramid(bounds, boundsOffset(node), receiver)) continue;
      const count = primitiveCount(links, node);
      if (count === 0) {
        pending[waiting++] = firstChild(links, node);
        pending[waiting++] = firstChild(links, node) + 1;
      }
      for (let slot = 0; slot < count; slot++) {
        if (!this.#placeShadow(order[firstSlot(links, node) + slot], receiver)) continue;
        if (++blockers > MOST_BLOCKERS || !this.#cutShadow()) return TOO_INTRICATE;
        if (this.#count === 0) return 0;
      }
    }
    let factor = 0;
    for (let index = 0; index < this.#count; index++)
      factor += lambertFactor(this.#fragments[index], receiver);
    return Math.max(0, factor);
  }

  #placePyramid({ x, y, z, normalX, normalY, normalZ }: Receiver): void {
    const pyramid = this.#pyramid;
    const box = this.#box;
    const { corners, size } = this.#lamp;
    for (let axis = 0; axis < 3; axis++) {
      let low = 0;
      let high = 0;
      for (let at = axis; at < size; at += 3) {
        low = Math.min(low, corners[at]);
        high = Math.max(high, corners[at]);
      }
      // The hierarchy's boxes do not take in the triangles' rims.
      box[axis] = (axis === 0 ? x : axis === 1 ? y : z) + low - 2 * WELD;
      box[axis + 3] = box[axis] + high - low + 4 * WELD;
    }
    pyramid[0] = normalX;
    pyramid[1] = normalY;
    pyramid[2] = normalZ;
    let end = 4;
    for (let at = 0, last = size - 3; at < size; last = at, at += 3) {
      writeEdgePlane(corners, last, at, -1, pyramid, end);
      // An edge that clipping left without length has no direction.
      if (Math.abs(pyramid[end]) + Math.abs(pyramid[end + 1]) + Math.abs(pyramid[end + 2]) > 1e-13) end += 4;
    }
    this.#pyramidSize = end;
  }

  #meetsPyramid(bounds: Float32Array, at: number, { x, y, z }: Receiver): boolean {
    const pyramid = this.#pyramid;
    const box = this.#box;
    for (let axis = 0; axis < 3; axis++)
      if (bounds[at + axis] > box[axis + 3] || bounds[at + axis + 3] < box[axis]) return false;
    for (let plane = 0; plane < this.#pyramidSize; plane += 4) {
      const a = pyramid[plane];
      const b = pyramid[plane + 1];
      const c = pyramid[plane + 2];
      const farthest =
        a * (bounds[a > 0 ? at + 3 : at] - x) +
        b * (bounds[b > 0 ? at + 4 : at + 1] - y) +
        c * (bounds[c > 0 ? at + 5 : at + 2] - z);
      if (farthest < 0) return false;
    }
    return true;
  }

  /** False if the triangle cannot hide any of the lamp. */
  #placeShadow(triangle: number, { x, y, z }: Receiver): boolean {
    const { planes, corners } = this.#blockers;
    const shadow = this.#shadow;
    const blocker = this.#blocker;
    const at = 4 * triangle;
    const height = planes[at] * x + planes[at + 1] * y + planes[at + 2] * z - planes[at + 3];
    const beyond = height > 0 ? -1 : 1;
    for (let axis = 0; axis < 3; axis++) shadow[axis] = beyond * planes[at + axis];
    const bias = Math.min(DEPTH_BIAS, Math.abs(height) / 2);
    shadow[3] = beyond * height + bias;
    if (isBelow(this.#lamp, shadow, 0)) return false;
    blocker.size = 9;
    for (let to = 0, from = 9 * triangle; to < 9; to += 3, from += 3) {
      blocker.corners[to] = corners[from] - x - bias * shadow[0];
      blocker.corners[to + 1] = corners[from + 1] - y - bias * shadow[1];
      blocker.corners[to + 2] = corners[from + 2] - z - bias * shadow[2];
    }
    for (let plane = 0; plane < this.#pyramidSize; plane += 4)
      if (isBelow(blocker, this.#pyramid, plane)) return false;
    for (let to = 0, last = 6, end = 4; to < 9; last = to, to += 3, end += 4)
      writeEdgePlane(blocker.corners, last, to, beyond, shadow, end);
    return true;
  }

  /** Cuts the shadow out of every fragment. False if they become too many. */
  #cutShadow(): boolean {
    const fragments = this.#fragments;
    const shadow = this.#shadow;
    for (let index = this.#count - 1; index >= 0; index--) {
      const fragment = fragments[index];
      let isClear = false;
      for (let plane = 0; plane < shadow.length && !isClear; plane += 4)
        isClear = isBelow(fragment, shadow, plane);
      if (isClear) continue;
      if (fragment.size + 3 * SHADOW_PLANES > POLYGON_CAPACITY || this.#count > MOST_FRAGMENTS) return false;
      const countBefore = this.#count;
      let rest = fragment;
      for (let plane = 0; plane < shadow.length && rest.size > 0; plane += 4) {
        clipPolygon(rest, shadow, plane, -1, fragments[this.#count]);
        if (fragments[this.#count].size === 0) continue;
        const inside = this.#insides[this.#count++ & 1];
        clipPolygon(rest, shadow, plane, 1, inside);
        rest = inside;
      }
      if (rest.size === 0) {
        // The shadow only came near, so the fragment stays whole.
        this.#count = countBefore;
        continue;
      }
      fragments[index] = fragments[--this.#count];
      fragments[this.#count] = fragment;
    }
    return true;
  }
}
