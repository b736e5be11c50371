/** A triangle without area has no normal, so it would match wrongly and open a hole in the morph. */
import {
  link,
  next,
  numberFans,
  previous,
  triangleOf,
  type CornerTable,
} from '../../geometry/mesh/corner-table.js';
import { cross, dot, length, normalize, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { forEachIndex } from '../../slices.js';
import type { Work } from '../../work.js';
import type { Tolerances } from './tolerances.js';

/** Flips could go round in a circle, so their number is bounded. Real files need one or two for each sliver. */
const FLIPS_PER_SLIVER = 64;
/** Slivers along one line flip against each other, so each is allowed a further flip for every other, up to this many. */
const MAX_FURTHER_FLIPS = 1000;
const TRIANGLES_PER_STEP = 1 << 14;
const FLIPS_PER_STEP = 1024;

class SliverRemover {
  readonly isGone: Uint8Array;
  readonly #table: CornerTable;
  readonly #tolerances: Tolerances;

  constructor(table: CornerTable, tolerances: Tolerances) {
    this.#table = table;
    this.#tolerances = tolerances;
    this.isGone = new Uint8Array(table.triangles.length / 3);
  }

  isSliver(triangle: number): boolean {
    if (this.isGone[triangle]) return false;
    const { zero, tiny } = this.#tolerances;
    const first = 3 * triangle;
    const [u, v] = [this.#edge(first), this.#edge(first + 1)];
    const normal = cross(u, v);
    const doubleArea = Math.sqrt(dot(normal, normal));
    const longSide = Math.sqrt(Math.max(dot(u, u), dot(v, v)));
    // Twice the area is the long side times the triangle's height.
    if (doubleArea <= zero * longSide) return true;
    if (doubleArea > tiny * longSide) return false;
    // A thin triangle that lies on a convex surface is real, and removing it would change the shape.
    return [first, first + 1, first + 2].some((corner) => {
      const across = subtract(this.#point(this.#table.opposites[corner]), this.#point(next(corner)));
      return dot(normalize(normal), across) > tiny;
    });
  }

  /** Removes a sliver, or puts that off. Returns the triangles to look at again, the last one first. */
  remove(triangle: number): number[] {
    const { opposites } = this.#table;
    const [shortest, , longest] = this.#cornersByEdge(triangle);
    if (length(this.#edge(shortest)) <= this.#tolerances.zero) return this.#collapse(shortest);
    // Flipping against a longer sliver would only make two more, so that one goes first.
    const neighbor = triangleOf(opposites[longest]);
    const [least, , most] = this.#cornersByEdge(neighbor).map((corner) => length(this.#edge(corner)));
    const goesFirst = least <= this.#tolerances.zero || most > length(this.#edge(longest));
    return goesFirst && this.isSliver(neighbor) ? [triangle, neighbor] : this.#flip(longest);
  }

  #point(corner: number): Vec3 {
    return vectorAt(this.#table.positions, this.#table.triangles[corner]);
  }

  #edge(corner: number): Vec3 {
    return subtract(this.#point(previous(corner)), this.#point(next(corner)));
  }

  #cornersByEdge(triangle: number): number[] {
    const corners = [3 * triangle, 3 * triangle + 1, 3 * triangle + 2];
    return corners.sort((a, b) => length(this.#edge(a)) - length(this.#edge(b)));
  }

  /** Removes the two triangles at an edge. Its ends then share one fan of triangles, and `numberFans` merges them. */
  #collapse(corner: number): number[] {
    const { opposites } = this.#table;
    for (const tip of [corner, opposites[corner]]) {
      link(opposites, opposites[next(tip)], opposites[previous(tip)]);
      this.isGone[triangleOf(tip)] = 1;
    }
    return [];
  }

  /** The sliver's middle vertex lies on its long edge, so the flip only cuts the neighbour in two. */
  #flip(corner: number): number[] {
    const { triangles, opposites } = this.#table;
    const opposite = opposites[corner];
    const [outer, otherOuter] = [opposites[next(corner)], opposites[next(opposite)]];
    const changed = [triangleOf(corner), triangleOf(opposite)];
    if (changed.includes(triangleOf(outer)) || changed.includes(triangleOf(otherOuter))) return [];
    triangles[previous(corner)] = triangles[opposite];
    triangles[previous(opposite)] = triangles[corner];
    link(opposites, corner, otherOuter);
    link(opposites, opposite, outer);
    link(opposites, next(corner), next(opposite));
    return changed;
  }
}

function withoutTriangles({ positions, triangles, opposites }: CornerTable, isGone: Uint8Array): CornerTable {
  const renumbered = new Int32Array(triangles.length);
  let count = 0;
  for (let corner = 0; corner < triangles.length; corner++) {
    if (!isGone[triangleOf(corner)]) renumbered[corner] = count++;
  }
  const kept = { positions, triangles: new Uint32Array(count), opposites: new Int32Array(count) };
  for (let corner = 0; corner < triangles.length; corner++) {
    if (isGone[triangleOf(corner)]) continue;
    kept.triangles[renumbered[corner]] = triangles[corner];
    kept.opposites[renumbered[corner]] = renumbered[opposites[corner]];
  }
  return kept;
}

/** Collapses edges of no length, and flips away triangles whose corners lie on a line. The mesh must be closed. */
export function* removeSlivers(table: CornerTable, tolerances: Tolerances): Work<CornerTable> {
  const remover = new SliverRemover(table, tolerances);
  const pending: number[] = [];
  yield* forEachIndex('slivers', remover.isGone.length, TRIANGLES_PER_STEP, (triangle) => {
    if (remover.isSliver(triangle)) pending.push(triangle);
  });
  if (pending.length === 0) return table;

  const budget = pending.length * (FLIPS_PER_SLIVER + Math.min(pending.length, MAX_FURTHER_FLIPS));
  for (let tries = 1; pending.length > 0 && tries <= budget; tries++) {
    const triangle = pending.pop()!;
    if (remover.isSliver(triangle)) pending.push(...remover.remove(triangle));
    if (tries % FLIPS_PER_STEP === 0) yield { phase: 'slivers', fraction: 1 };
  }
  return yield* numberFans(withoutTriangles(table, remover.isGone));
}
