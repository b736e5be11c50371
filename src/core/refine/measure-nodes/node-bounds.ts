/**
 * A node's bounding sphere and normal cone. Each holds the node's fan, its samples, and its children's.
 * Because they nest, a node is wanted only if its parent is.
 */
import { sineOf, vertexConeCosines } from '../../geometry/cones.js';
import { areaNormal, vertexNormals, writeUnit } from '../../geometry/mesh/normals.js';
import { stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Bounds } from '../hierarchy.js';
import type { Fan } from './fan.js';
import type { Samples } from './samples.js';
import type { StitchedMesh } from '../hierarchy/stitches.js';

const step = stepsOf('bounds', { axes: 1, angles: 1 });

/** Margins that keep the nesting strict after rounding to single precision. */
export const RADIUS_MARGIN = 1 + 1e-6;
export const [MARGIN_COSINE, MARGIN_SINE] = [Math.cos(1e-3), Math.sin(1e-3)];
/**
 * Slivers, stitches and flipped triangles point anywhere, but lie on the surface round their corners, whose cones
 * may stand in for them. A sliver has less than this area, in squares of the fan's reach.
 */
export const SLIVER_AREA = 0.025;

function squaredDistance(first: Float32Array, i: number, second: Float32Array, j: number): number {
  const x = first[i] - second[j];
  const y = first[i + 1] - second[j + 1];
  const z = first[i + 2] - second[j + 2];
  return x * x + y * y + z * z;
}

export class NodeBounds {
  /** Centre and radius. */
  readonly spheres: Float32Array;
  /** As in `geometry/cones.ts`. */
  readonly cones: Float32Array;
  readonly #normal = new Float64Array(3);
  readonly #positions: Float32Array;

  constructor(positions: Float32Array, spheres: Float32Array, cones: Float32Array) {
    this.#positions = positions;
    this.spheres = spheres;
    this.cones = cones;
  }

  /** The centre is that of the smallest sphere round the children's two. The radius then grows to hold the rest. */
  fitSphere({ node, kept, merged, triangles, size }: Fan, { points, count }: Samples): void {
    const { spheres } = this;
    const positions = this.#positions;
    const at = 4 * node;
    const gap = this.#distanceBetween(kept, merged);
    const largerBy = spheres[4 * merged + 3] - spheres[4 * kept + 3];
    const share = gap > Math.abs(largerBy) ? (1 + largerBy / gap) / 2 : largerBy > 0 ? 1 : 0;
    for (let axis = 0; axis < 3; axis++)
      spheres[at + axis] = (1 - share) * spheres[4 * kept + axis] + share * spheres[4 * merged + axis];
    let squared = 0;
    for (let corner = 0; corner < 3 * size; corner++)
      squared = Math.max(squared, squaredDistance(positions, 3 * triangles[corner], spheres, at));
    for (let point = 0; point < 3 * count; point += 3) {
      const toSample = squaredDistance(points, point, spheres, at);
      if (toSample > squared) squared = toSample;
    }
    const pastKept = this.#distanceBetween(node, kept) + spheres[4 * kept + 3];
    const pastMerged = this.#distanceBetween(node, merged) + spheres[4 * merged + 3];
    spheres[at + 3] = RADIUS_MARGIN * Math.max(Math.sqrt(squared), pastKept, pastMerged);
  }

  /** Likewise, the axis comes from the children. A cone of 90° or more can never face away, and is given up. */
  fitCone(fan: Fan, { ids, vertices, count }: Samples): void {
    const { kept, merged } = fan;
    const { cones } = this;
    const normal = this.#normal;
    const positions = this.#positions;
    const at = 4 * fan.node;
    cones[at + 3] = -1;
    if (cones[4 * kept + 3] <= 0 || cones[4 * merged + 3] <= 0) return;
    this.#setAxis(fan.node, kept, merged);
    let cosine = Math.min(this.#cosineToHold(at, kept), this.#cosineToHold(at, merged));
    for (let triangle = 0; triangle < fan.size; triangle++) {
      areaNormal(positions, fan.triangles, triangle, normal);
      const length = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
      const along = normal[0] * cones[at] + normal[1] * cones[at + 1] + normal[2] * cones[at + 2];
      if (along >= cosine * length) continue;
      const pointsAnywhere = along <= 0 || length <= 2 * SLIVER_AREA * fan.reach * fan.reach;
      const next = fan.triangles[3 * triangle + 1];
      const previous = fan.triangles[3 * triangle + 2];
      const ofCorners = pointsAnywhere
        ? Math.min(this.#cosineToHold(at, next), this.#cosineToHold(at, previous))
        : -1;
      cosine = Math.min(cosine, Math.max(along / length, ofCorners));
    }
    for (let index = 0; index < count && cosine > 0; index++)
      cosine = Math.min(cosine, this.#axesDot(at, 4 * vertices[ids[index]]));
    if (cosine > 0) cones[at + 3] = Math.min(1, cosine) * MARGIN_COSINE - sineOf(cosine) * MARGIN_SINE;
  }

  /** Points a node's axis at the middle of the narrowest cone round two others. */
  #setAxis(node: number, first: number, second: number): void {
    const { cones } = this;
    const i = 4 * first;
    const j = 4 * second;
    // The axes are the angle γ apart, and the second cone is wider by δ.
    const cosGamma = this.#axesDot(i, j);
    const cosDelta = cones[j + 3] * cones[i + 3] + sineOf(cones[j + 3]) * sineOf(cones[i + 3]);
    const sinDelta = sineOf(cones[j + 3]) * cones[i + 3] - cones[j + 3] * sineOf(cones[i + 3]);
    const isNested = cosGamma >= cosDelta;
    // The axes' weights are sin((γ ∓ δ) ÷ 2), here both times 4 cos(γ ÷ 2) cos(δ ÷ 2).
    const even = sineOf(cosGamma) * (1 + cosDelta);
    const odd = sinDelta * (1 + cosGamma);
    const ofFirst = isNested ? Number(sinDelta <= 0) : even - odd;
    const ofSecond = isNested ? Number(sinDelta > 0) : even + odd;
    const x = ofFirst * cones[i] + ofSecond * cones[j];
    const y = ofFirst * cones[i + 1] + ofSecond * cones[j + 1];
    const z = ofFirst * cones[i + 2] + ofSecond * cones[j + 2];
    writeUnit(x, y, z, cones, 4 * node);
  }

  /** The cosine of the half-angle that a cone with its axis at `at` needs, to hold another node's. */
  #cosineToHold(at: number, other: number): number {
    const between = this.#axesDot(at, 4 * other);
    const own = this.cones[4 * other + 3];
    return between > 0 && own > 0 ? between * own - sineOf(between) * sineOf(own) : -1;
  }

  #axesDot(i: number, j: number): number {
    const { cones } = this;
    return cones[i] * cones[j] + cones[i + 1] * cones[j + 1] + cones[i + 2] * cones[j + 2];
  }

  #distanceBetween(first: number, second: number): number {
    return Math.sqrt(squaredDistance(this.spheres, 4 * first, this.spheres, 4 * second));
  }
}

/**
 * Bounds with room for all the nodes in `positions`, whose errors are infinite until they are measured. A leaf is a
 * point, and on a stitched crack its normal cone holds the faces of both sides.
 */
export function* leafBounds(
  positions: Float32Array,
  { triangles, weldedTo, boundary }: StitchedMesh,
): Work<Bounds> {
  const nodeCount = positions.length / 3;
  const leaves = positions.subarray(0, 3 * weldedTo.length);
  const welded = triangles.map((vertex) => weldedTo[vertex]);
  const normals = yield* step('axes', vertexNormals(leaves, welded));
  const cosines = yield* step('angles', vertexConeCosines(leaves, welded, normals));
  const [spheres, cones] = [new Float32Array(4 * nodeCount), new Float32Array(4 * nodeCount)];
  for (let leaf = 0; leaf < weldedTo.length; leaf++) {
    for (let axis = 0; axis < 3; axis++) {
      spheres[4 * leaf + axis] = positions[3 * leaf + axis];
      cones[4 * leaf + axis] = normals[3 * weldedTo[leaf] + axis];
    }
    cones[4 * leaf + 3] = cosines[weldedTo[leaf]];
  }
  // A boundary is part of the outline from either side, so it never counts as facing away.
  for (const vertex of boundary) cones[4 * vertex + 3] = -1;
  return { errors: new Float32Array(nodeCount).fill(Infinity, weldedTo.length), spheres, cones };
}
