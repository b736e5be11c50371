/** The corner table of Rossignac, Safonova and Szymczak: G is `positions`, V is `triangles`, O is `opposites`. */
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { vertexCount, type Mesh } from '../mesh.js';

export interface CornerTable extends Mesh {
  /** For each corner, the corner that faces the same edge from the other side, or `BORDER`. */
  opposites: Int32Array;
}

export const BORDER = -1;

export const triangleOf = (corner: number): number => (corner / 3) | 0;
export const next = (corner: number): number => (corner % 3 === 2 ? corner - 2 : corner + 1);
export const previous = (corner: number): number => (corner % 3 === 0 ? corner + 2 : corner - 1);

/** The next corner round the same vertex. The edge between the two must not be a border. */
export const swing = (opposites: Int32Array, corner: number): number => next(opposites[next(corner)]);

/** The two vertices of the edge that a corner faces, in its triangle's order. */
export const facingEdge = ({ triangles }: Mesh, corner: number): [number, number] => [
  triangles[next(corner)],
  triangles[previous(corner)],
];

export function link(opposites: Int32Array, corner: number, other: number): void {
  if (corner !== BORDER) opposites[corner] = other;
  if (other !== BORDER) opposites[other] = corner;
}

export interface Pairing {
  table: CornerTable;
  /** One corner for each edge that has more than two triangles. Two of those are paired, and the rest are borders. */
  nonManifold: number[];
}

/** Pairs the corners that face one edge, whichever way their triangles wind. Linear time. */
export function* buildCornerTable(mesh: Mesh): Work<Pairing> {
  const { positions, triangles } = mesh;
  // Corners are chained by the lower end of their edge, and then paired by its higher end.
  const heads = new Int32Array(vertexCount(mesh)).fill(-1);
  const chain = new Int32Array(triangles.length);
  const highs = new Int32Array(triangles.length);
  const addEdge = (corner: number, from: number, to: number): void => {
    const low = Math.min(from, to);
    highs[corner] = from + to - low;
    chain[corner] = heads[low];
    heads[low] = corner;
  };
  yield* inSlices('connect', triangles.length / 3, (start, end) => {
    for (let corner = 3 * start; corner < 3 * end; corner += 3) {
      addEdge(corner, triangles[corner + 1], triangles[corner + 2]);
      addEdge(corner + 1, triangles[corner + 2], triangles[corner]);
      addEdge(corner + 2, triangles[corner], triangles[corner + 1]);
    }
  });

  const opposites = new Int32Array(triangles.length).fill(BORDER);
  // For each higher end: the lower end of the last edge that led to it, and the first corner that faced that edge.
  const seenFrom = new Int32Array(heads.length).fill(-1);
  const seenBy = new Int32Array(heads.length);
  const nonManifold = new Set<number>();
  yield* inSlices('connect', heads.length, (start, end) => {
    for (let low = start; low < end; low++) {
      for (let corner = heads[low]; corner >= 0; corner = chain[corner]) {
        const high = highs[corner];
        if (seenFrom[high] !== low) {
          seenFrom[high] = low;
          seenBy[high] = corner;
        } else if (opposites[seenBy[high]] === BORDER) link(opposites, corner, seenBy[high]);
        else nonManifold.add(seenBy[high]);
      }
    }
  });
  return { table: { positions, triangles, opposites }, nonManifold: [...nonManifold] };
}

export function borderCorners({ opposites }: CornerTable): number[] {
  const corners: number[] = [];
  for (let at = opposites.indexOf(BORDER); at >= 0; at = opposites.indexOf(BORDER, at + 1)) corners.push(at);
  return corners;
}

/** Reverses one triangle's winding. */
export function reverseTriangle({ triangles, opposites }: CornerTable, triangle: number): void {
  const [second, third] = [3 * triangle + 1, 3 * triangle + 2];
  const [facingSecond, facingThird] = [opposites[second], opposites[third]];
  [triangles[second], triangles[third]] = [triangles[third], triangles[second]];
  link(opposites, second, facingThird);
  link(opposites, third, facingSecond);
}

/**
 * Gives each fan of triangles a vertex of its own, which parts surfaces that touch at a point, and drops unused
 * vertices. The others keep their order. Neighbouring triangles must wind alike.
 */
export function* numberFans({ positions, triangles, opposites }: CornerTable): Work<CornerTable> {
  const count = positions.length / 3;
  const fans = new Int32Array(triangles.length).fill(-1);
  const isUsed = new Uint8Array(count);
  // A vertex's first fan keeps its number. Each further one is numbered after all vertices, and noted here.
  const repeated: number[] = [];
  const spread = (first: number, fan: number, turn: (corner: number) => number): void => {
    for (let corner = first; opposites[turn(corner)] !== BORDER;) {
      corner = turn(opposites[turn(corner)]);
      if (fans[corner] >= 0) return;
      fans[corner] = fan;
    }
  };
  yield* inSlices('connect', triangles.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      if (fans[corner] >= 0) continue;
      const vertex = triangles[corner];
      fans[corner] = isUsed[vertex] ? count + repeated.push(vertex) - 1 : vertex;
      isUsed[vertex] = 1;
      spread(corner, fans[corner], next);
      spread(corner, fans[corner], previous);
    }
  });

  const numbers = new Uint32Array(count + repeated.length);
  const kept = new Float64Array(3 * numbers.length);
  let length = 0;
  for (let fan = 0; fan < numbers.length; fan++) {
    if (fan < count && !isUsed[fan]) continue;
    const vertex = fan < count ? fan : repeated[fan - count];
    numbers[fan] = length / 3;
    for (let axis = 0; axis < 3; axis++) kept[length++] = positions[3 * vertex + axis];
  }
  return {
    positions: kept.slice(0, length),
    triangles: triangles.map((_, corner) => numbers[fans[corner]]),
    opposites,
  };
}
