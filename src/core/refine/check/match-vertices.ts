import { BoxIndex } from '../../geometry/bvh/box-index.js';
import type { Mesh } from '../../geometry/mesh.js';
import { add, distance, vectorAt, type Vec3 } from '../../geometry/vector.js';
import type { VertexHierarchy } from '../hierarchy.js';
import { NONE } from './cut.js';

/** Six printed digits, after sums in single precision. */
const ROUNDING = { relative: 1e-5, absolute: 1e-6 };

const roundingAmong = (points: Vec3[]): number =>
  ROUNDING.absolute + ROUNDING.relative * Math.max(...points.flat().map(Math.abs));

export interface VertexMatch {
  /** For each node, the mesh's vertex at its position, or NONE. Several nodes may have the same one. */
  vertexOf: Int32Array;
  /** How many of the vertices that triangles use are at no node. */
  unmatched: number;
}

/** Finds a mesh's vertices among the nodes, by their positions. */
export class VertexMatcher {
  /** The vertices that triangles use. A program may well print its dead ones too. */
  readonly #used: number[];
  readonly #points: Vec3[];
  readonly #index: BoxIndex;
  /** The rounding of coordinates as large as the model, and as large as the file's. */
  readonly #fine: number;
  readonly #coarse: number;

  /** `mesh` is welded, and relative to the hierarchy's origin. */
  constructor({ box, origin }: VertexHierarchy, mesh: Mesh) {
    this.#used = [...new Set(mesh.triangles)];
    this.#points = this.#used.map((vertex) => vectorAt(mesh.positions, vertex));
    this.#index = BoxIndex.ofPoints(this.#points);
    this.#fine = roundingAmong([box.min, box.max]);
    this.#coarse = roundingAmong([add(box.min, origin), add(box.max, origin)]);
  }

  /**
   * In survey coordinates, six digits would put many nodes on each vertex. So a mesh that was printed with enough
   * digits for its size is held to those. If most vertices are then at no node, it was not. If only some are, they
   * may be rounded or misplaced, and there is a match for each case.
   */
  matches(positions: ArrayLike<number>): VertexMatch[] {
    const fine = this.#matchWithin(positions, this.#fine);
    if (fine.unmatched === 0) return [fine];
    const coarse = this.#matchWithin(positions, this.#coarse);
    return fine.unmatched > this.#used.length / 2 ? [coarse] : [coarse, fine];
  }

  #matchWithin(positions: ArrayLike<number>, tolerance: number): VertexMatch {
    const vertexOf = new Int32Array(positions.length / 3).map((_, node) =>
      this.#nearestVertex(vectorAt(positions, node), tolerance),
    );
    const found = new Set(vertexOf);
    return { vertexOf, unmatched: this.#used.filter((vertex) => !found.has(vertex)).length };
  }

  #nearestVertex(point: Vec3, tolerance: number): number {
    const points = this.#points;
    let nearest = NONE;
    for (const near of this.#index.near(point, tolerance))
      if (nearest === NONE || distance(points[near], point) < distance(points[nearest], point))
        nearest = near;
    return nearest === NONE ? NONE : this.#used[nearest];
  }
}
