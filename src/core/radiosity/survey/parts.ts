// Triangles that belong together. One decision then holds for all of them, however few are sampled.
import { emptyBox, growBox, type Box } from '../../geometry/bounds.js';
import { distance } from '../../geometry/vector.js';
import { weld } from '../../geometry/mesh/weld.js';
import { DisjointSets, type Groups } from './disjoint-sets.js';
import type { SurveyGeometry } from './geometry.js';

export interface Parts {
  /** Triangles that are joined by edges, and wound alike: an object. */
  parts: Groups;
  /** Those of a part that also share a material, and face roughly one way: one side of a wall, the top of a sofa. */
  sheets: Groups;
}

/**
 * Cosines between neighbours' normals. Above the first, at about 37°, they are one curved sheet. Below the second they
 * are the two sides of something thin, which must be judged apart.
 */
const SAME_SHEET = 0.8;
const BACK_TO_BACK = -0.9;
/** At the hub of a huge fan only so many edges are tried, or the time would grow with the square. */
const MOST_EDGES_TRIED = 64;

/**
 * A backdrop makes the scene at least this many times larger, which a wing or a terrace does not. It is a few parts at
 * most: the six sides of a sky box and a ground fit.
 */
const BACKDROP_RATIO = 3;
const MOST_BACKDROP_PARTS = 8;
/** A later axis must lead by this much, so that rounding does not choose between two at 45°. */
const CLEAR_LEAD = 0.01;

const nextCorner = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);

/** Which of the six directions along the axes a triangle's normal is nearest to. */
function facing(normals: Float32Array, triangle: number): number {
  let axis = 0;
  for (let other = 1; other < 3; other++)
    if (Math.abs(normals[3 * triangle + other]) > Math.abs(normals[3 * triangle + axis]) + CLEAR_LEAD)
      axis = other;
  return 2 * axis + Number(normals[3 * triangle + axis] > 0);
}

export function findParts(geometry: SurveyGeometry): Parts {
  const { normals, positions } = geometry;
  const vertices = weld({ positions, triangles: geometry.triangles.vertices }).triangles;
  // The corners at each vertex, as linked lists.
  const first = new Int32Array(positions.length / 3).fill(-1);
  const next = new Int32Array(vertices.length);
  vertices.forEach((vertex, corner) => {
    next[corner] = first[vertex];
    first[vertex] = corner;
  });
  const cosine = (a: number, b: number): number =>
    normals[3 * a] * normals[3 * b] +
    normals[3 * a + 1] * normals[3 * b + 1] +
    normals[3 * a + 2] * normals[3 * b + 2];

  const [parts, sheets] = [0, 1].map(() => new DisjointSets(vertices.length / 3));
  vertices.forEach((vertex, corner) => {
    const triangle = Math.floor(corner / 3);
    let neighbor = -1;
    let best = BACK_TO_BACK;
    let other = first[vertices[nextCorner(corner)]];
    for (let tried = 0; other >= 0 && tried < MOST_EDGES_TRIED; other = next[other], tried++) {
      if (vertices[nextCorner(other)] !== vertex || cosine(triangle, Math.floor(other / 3)) <= best) continue;
      neighbor = Math.floor(other / 3);
      best = cosine(triangle, neighbor);
    }
    if (neighbor < 0) return;
    parts.join(triangle, neighbor);
    const isAlike = best > SAME_SHEET && geometry.materialOf(triangle) === geometry.materialOf(neighbor);
    if (isAlike && facing(normals, triangle) === facing(normals, neighbor)) sheets.join(triangle, neighbor);
  });
  return { parts: parts.groups(), sheets: sheets.groups() };
}

export function boxesOf({ positions, triangles }: SurveyGeometry, { groupOf, count }: Groups): Box[] {
  const boxes = Array.from({ length: count }, emptyBox);
  triangles.vertices.forEach((vertex, corner) =>
    growBox(boxes[groupOf[Math.floor(corner / 3)]], positions, vertex),
  );
  return boxes;
}

export function areasOf({ areas }: SurveyGeometry, { groupOf, count }: Groups): Float64Array {
  const sums = new Float64Array(count);
  areas.forEach((area, triangle) => (sums[groupOf[triangle]] += area));
  return sums;
}

export const diagonalOf = ({ min, max }: Box): number => distance(min, max);

export function boxRound(boxes: Box[]): Box {
  const all = emptyBox();
  for (const { min, max } of boxes) for (const corner of [min, max]) growBox(all, corner);
  return all;
}

/** A few parts, such as a ground plane or a painted sky, without which the scene is far smaller. */
export interface Backdrop {
  parts: Set<number>;
  /** The box round all the rest. */
  rest: Box;
  isGround: boolean;
}

export function findBackdrop(partBoxes: Box[]): Backdrop | undefined {
  const diagonals = partBoxes.map(diagonalOf);
  const order = [...partBoxes.keys()].sort((a, b) => diagonals[b] - diagonals[a]);
  const whole = diagonalOf(boxRound(partBoxes));
  for (let count = 1; count <= MOST_BACKDROP_PARTS && count < order.length; count++) {
    const rest = boxRound(order.slice(count).map((part) => partBoxes[part]));
    if (BACKDROP_RATIO * diagonalOf(rest) > whole) continue;
    const parts = order.slice(0, count);
    const isGround = parts.every((part) => partBoxes[part].max[1] < (rest.min[1] + rest.max[1]) / 2);
    return { parts: new Set(parts), rest, isGround };
  }
  return undefined;
}
