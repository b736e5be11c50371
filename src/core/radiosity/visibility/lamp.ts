// The light that a point gets straight from the triangles of one emitting material. They are kept in a tree, and a
// group that is flat and far counts as one point, as in Lightcuts (Walter et al., 2005). Shadows on its large parts
// are clipped exactly where that is simple. For the rest, Lambert's formula gives the form factor as if nothing stood
// in the way, and shadow rays give the share that arrives (the ratio estimator of Heitz, Hill and McGuire, 2018).
import type { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { buildLampTree, type LampNode, type LampShape, type LampTriangles } from './lamp-tree.js';
import { TOO_INTRICATE, type ShadowClipper } from './shadow-clipper.js';
import { Fragment, lambertFactor, seenFrom } from './view-factor.js';

/** A place that receives light, and how hard to look. It is filled in again for each sample. */
export class Receiver {
  x = 0.5;
  y = 0.5;
  z = 0.5;
  normalX = 0.5;
  normalY = 0.5;
  normalZ = 0.5;
  /** Shadow rays for all the lamps together, in a penumbra. */
  rays = 0;
  /** From 0 to 1: shifts the points at which shadow rays aim. */
  shift = 0.5;
}

/** A part with less of the light than this is not worth clipping. */
const CLIPPED_SHARE = 1 / 6;
/** This share of the rays is cast first, as a pilot sample, and the rest only if some of those arrive and some do not. */
const PILOT_SHARE = 1 / 8;
const LEAST_PILOT_RAYS = 2;
/** The corners of a triangle with this share of the light get pilot rays too, since a shadow's edge meets one first. */
const CORNER_SHARE = 1 / 5;
/** How far from a corner towards the middle. A lamp's very corner may touch a wall. */
const CORNER_INSET = 0.02;
/** Less than this is rounding, as for a point in the lamp's own plane. */
const LEAST_FACTOR = 1e-14;
/** Steps of these, modulo 1, spread rays evenly across a node and along it, and are independent of each other. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;
const SILVER = Math.SQRT2 - 1;

export class Lamp {
  /** The sum of the form factors to the nodes of the cut, as if nothing stood in the way. */
  unshadowedFactor = 0.5;

  readonly #triangles: LampTriangles;
  readonly #root: LampNode;
  /** The cut through the tree: the nodes that stand for the lamp at the current receiver, and the form factor to each. */
  readonly #cut: LampNode[] = [];
  readonly #factors: Float64Array;
  #cutSize = 0;
  readonly #seen = new Fragment();
  /** From the receiver to the point that was last aimed at. */
  readonly #offset = new Float64Array(3);

  constructor(triangles: LampShape) {
    ({ root: this.#root, triangles: this.#triangles } = buildLampTree(triangles));
    this.#factors = new Float64Array(triangles.weights.length);
  }

  /** Chooses the nodes that stand for the lamp at a receiver, and sets `unshadowedFactor`. */
  chooseCut(receiver: Receiver): void {
    this.#cutSize = this.unshadowedFactor = 0;
    this.#descend(this.#root, receiver);
  }

  /** The form factor to what is not in shadow. Call `chooseCut` first. */
  visibleFactor(receiver: Receiver, caster: RayCaster, rays: number, clipper?: ShadowClipper): number {
    const whole = this.unshadowedFactor;
    const clipped = clipper ? this.#clipLargeParts(receiver, clipper) : 0;
    if (this.#cutSize === 0) return clipped;
    return (
      clipped +
      this.unshadowedFactor *
        this.#visibleShare(receiver, caster, Math.ceil((rays * this.unshadowedFactor) / whole))
    );
  }

  /** Takes the parts that it could clip out of the cut, and gives the form factor to what is seen of them. */
  #clipLargeParts(receiver: Receiver, clipper: ShadowClipper): number {
    const factors = this.#factors;
    const least = CLIPPED_SHARE * this.unshadowedFactor;
    const size = this.#cutSize;
    let clipped = 0;
    this.#cutSize = this.unshadowedFactor = 0;
    for (let index = 0; index < size; index++) {
      const node = this.#cut[index];
      const factor =
        node.outline && factors[index] > least
          ? clipper.visibleFactor(node.outline, receiver)
          : TOO_INTRICATE;
      if (factor === TOO_INTRICATE) this.#addToCut(node, factors[index]);
      else clipped += this.#triangles.weights[node.start] * factor;
    }
    return clipped;
  }

  #visibleShare(receiver: Receiver, caster: RayCaster, rays: number): number {
    const pilotRays = Math.max(LEAST_PILOT_RAYS, Math.round(PILOT_SHARE * rays));
    const share = this.#castShadowRays(receiver, caster, pilotRays);
    if (rays <= pilotRays) return share;
    const isUniform = (share === 0 || share === 1) && this.#cornersAre(share === 0, receiver, caster);
    return isUniform ? share : this.#castShadowRays(receiver, caster, rays);
  }

  #descend(node: LampNode, receiver: Receiver): void {
    const x = node.x - receiver.x;
    const y = node.y - receiver.y;
    const z = node.z - receiver.z;
    const height = x * receiver.normalX + y * receiver.normalY + z * receiver.normalZ;
    if (height < -node.radius) return;
    const squared = x * x + y * y + z * z;
    let factor: number;
    if (squared > node.farSquared && (height > node.radius || node.isMinor)) {
      const leaving = -(x * node.areaX + y * node.areaY + z * node.areaZ);
      // Seen edge on, a curved group still turns some of its triangles this way.
      const spread = node.spread * Math.sqrt(squared);
      const facing =
        Math.abs(leaving) < spread ? (leaving + spread) ** 2 / (4 * spread) : Math.max(0, leaving);
      factor = (height * facing) / (Math.PI * squared * squared);
    } else if (node.outline) {
      factor =
        this.#triangles.weights[node.start] *
        lambertFactor(seenFrom(node.outline, receiver, this.#seen), receiver);
    } else {
      this.#descend(node.children![0], receiver);
      return this.#descend(node.children![1], receiver);
    }
    if (factor > LEAST_FACTOR) this.#addToCut(node, factor);
  }

  #addToCut(node: LampNode, factor: number): void {
    this.#cut[this.#cutSize] = node;
    this.#factors[this.#cutSize++] = factor;
    this.unshadowedFactor += factor;
  }

  /** Deals rays out to the nodes of the cut in proportion to their form factors. */
  #castShadowRays(receiver: Receiver, caster: RayCaster, rays: number): number {
    const factors = this.#factors;
    const spacing = this.unshadowedFactor / rays;
    let cast = 0;
    let arrived = 0;
    for (let index = 0, ray = 0, before = 0; index < this.#cutSize; before += factors[index++]) {
      const node = this.#cut[index];
      for (; ray < rays && (ray + receiver.shift) * spacing < before + factors[index]; ray++) {
        // A node with few rays would always have them in the same part.
        const along =
          factors[index] < spacing
            ? (ray * SILVER + receiver.shift) % 1
            : ((ray + receiver.shift) * spacing - before) / factors[index];
        // The shift is multiplied so that it moves the point differently in the two directions.
        const kernel = this.#aim(node, along, (ray * GOLDEN + 7 * receiver.shift) % 1, receiver);
        const weight = (kernel * node.area) / factors[index];
        cast += weight;
        if (weight > 0 && !this.#isBlocked(receiver, caster)) arrived += weight;
      }
    }
    return cast > 0 ? arrived / cast : 0;
  }

  /** Whether the corners of the triangles that matter most are all hidden, or all seen. */
  #cornersAre(hidden: boolean, receiver: Receiver, caster: RayCaster): boolean {
    for (let index = 0; index < this.#cutSize; index++) {
      const { start, end } = this.#cut[index];
      if (end - start > 2 || this.#factors[index] < CORNER_SHARE * this.unshadowedFactor) continue;
      for (let triangle = start; triangle < end; triangle++) {
        for (let corner = 0; corner < 3; corner++) {
          const weightB = corner === 1 ? 1 - 2 * CORNER_INSET : CORNER_INSET;
          const weightC = corner === 2 ? 1 - 2 * CORNER_INSET : CORNER_INSET;
          const isFacing = this.#aimAt(triangle, weightB, weightC, receiver) > 0;
          if (isFacing && this.#isBlocked(receiver, caster) !== hidden) return false;
        }
      }
    }
    return true;
  }

  #isBlocked({ x, y, z }: Receiver, caster: RayCaster): boolean {
    const offset = this.#offset;
    return caster.isBlocked(x, y, z, offset[0], offset[1], offset[2], 1);
  }

  /** Maps the unit square evenly onto a node's triangles, and aims at that point. */
  #aim({ start, end, area }: LampNode, along: number, across: number, receiver: Receiver): number {
    const { areasBefore } = this.#triangles;
    const wanted = areasBefore[start] + along * area;
    let [low, high] = [start, end - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (areasBefore[middle] <= wanted) low = middle;
      else high = middle - 1;
    }
    const outwards = Math.sqrt(
      Math.min(1, (wanted - areasBefore[low]) / (areasBefore[low + 1] - areasBefore[low])),
    );
    return this.#aimAt(low, outwards * (1 - across), outwards * across, receiver);
  }

  /** Notes the way to a point of a triangle, and gives cos·cos ÷ r² for it. */
  #aimAt(triangle: number, weightB: number, weightC: number, receiver: Receiver): number {
    const { corners, normals } = this.#triangles;
    const at = 9 * triangle;
    const weightA = 1 - weightB - weightC;
    const x = weightA * corners[at] + weightB * corners[at + 3] + weightC * corners[at + 6] - receiver.x;
    const y = weightA * corners[at + 1] + weightB * corners[at + 4] + weightC * corners[at + 7] - receiver.y;
    const z = weightA * corners[at + 2] + weightB * corners[at + 5] + weightC * corners[at + 8] - receiver.z;
    this.#offset[0] = x;
    this.#offset[1] = y;
    this.#offset[2] = z;
    const arriving = x * receiver.normalX + y * receiver.normalY + z * receiver.normalZ;
    const leaving = -(
      x * normals[3 * triangle] +
      y * normals[3 * triangle + 1] +
      z * normals[3 * triangle + 2]
    );
    const squared = x * x + y * y + z * z;
    return arriving > 0 && leaving > 0 ? (arriving * leaving) / (squared * squared) : 0;
  }
}
