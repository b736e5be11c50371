/** Turns matches into a mesh whose every vertex is a pair: one vertex of A and one of B. */
import { next, previous } from '../geometry/mesh/corner-table.js';
import { vertexCount, type Mesh } from '../geometry/mesh.js';
import { inSlices, stepsOf } from '../slices.js';
import type { Work } from '../work.js';
import type { Matches } from './matches.js';
import { PairNumbers } from './tables/pair-numbers.js';

const step = stepsOf('tables', { facesA: 1, facesB: 1, edges: 3 });

/** Where a morph's triangles come from: faces of A, faces of B, or pairs of edges. */
export const FAMILIES = ['a', 'b', 'edges'] as const;
export type Family = (typeof FAMILIES)[number];

export interface MorphTables {
  /** The G (geometry) table: for each vertex, the vertex of A that it starts at and the vertex of B that it ends at. */
  pairs: Uint32Array;
  /** The V (vertex) table: three vertices per triangle, counter-clockwise. The families follow one another, in their order. */
  triangles: Uint32Array;
  /** Triangles in each family. */
  counts: Record<Family, number>;
}

/** A closed surface has about half as many vertices as triangles. With a little more, the G table seldom has to grow. */
const VERTICES_PER_TRIANGLE = 0.6;

export function* buildTables(a: Mesh, b: Mesh, matches: Matches): Work<MorphTables> {
  const { facesA, facesB, edges, triangleCount } = matches;
  const counts = { a: facesA.length / 2, b: facesB.length / 2, edges: edges.length };
  const numbers = new PairNumbers(Math.ceil(VERTICES_PER_TRIANGLE * triangleCount) + vertexCount(a));
  const triangles = new Uint32Array(3 * triangleCount);

  const addFacesA = inSlices('tables', counts.a, (start, end) => {
    for (let match = start; match < end; match++) {
      const faceA = facesA[2 * match];
      const vertexB = facesA[2 * match + 1];
      for (let side = 0; side < 3; side++)
        triangles[3 * match + side] = numbers.of(a.triangles[3 * faceA + side], vertexB);
    }
  });
  const addFacesB = inSlices('tables', counts.b, (start, end) => {
    for (let match = start; match < end; match++) {
      const faceB = facesB[2 * match];
      const vertexA = facesB[2 * match + 1];
      for (let side = 0; side < 3; side++)
        triangles[3 * (counts.a + match) + side] = numbers.of(vertexA, b.triangles[3 * faceB + side]);
    }
  });
  const addParallelograms = inSlices('tables', counts.edges / 2, (start, end) => {
    for (let match = start; match < end; match++) {
      const fromA = a.triangles[next(edges[2 * match])];
      const toA = a.triangles[previous(edges[2 * match])];
      const fromB = b.triangles[next(edges[2 * match + 1])];
      const toB = b.triangles[previous(edges[2 * match + 1])];
      const at = 3 * (counts.a + counts.b + 2 * match);
      triangles[at] = triangles[at + 3] = numbers.of(fromA, fromB);
      triangles[at + 1] = numbers.of(toA, fromB);
      triangles[at + 2] = triangles[at + 4] = numbers.of(toA, toB);
      triangles[at + 5] = numbers.of(fromA, toB);
    }
  });
  yield* step('facesA', addFacesA);
  yield* step('facesB', addFacesB);
  yield* step('edges', addParallelograms);
  return { pairs: numbers.pairs.slice(0, 2 * numbers.count), triangles, counts };
}

/** The mesh (1 − t)·A + t·B, from the packed positions of A and of B. It is exact at t = 0 and t = 1. */
export function morphAt(
  { pairs, triangles }: MorphTables,
  a: ArrayLike<number>,
  b: ArrayLike<number>,
  t: number,
): Mesh {
  const positions = new Float64Array((3 * pairs.length) / 2);
  for (let vertex = 0; 2 * vertex < pairs.length; vertex++) {
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * vertex + axis] =
        (1 - t) * a[3 * pairs[2 * vertex] + axis] + t * b[3 * pairs[2 * vertex + 1] + axis];
    }
  }
  return { positions, triangles };
}

export const familyOf = ({ counts }: MorphTables, triangle: number): Family =>
  triangle < counts.a ? 'a' : triangle < counts.a + counts.b ? 'b' : 'edges';

export interface SourceFeatures {
  family: Family;
  /** The vertices of the face, edge or vertex of A that a triangle comes from, and the same for B. */
  a: number[];
  b: number[];
}

export function sourceFeaturesOf(tables: MorphTables, triangle: number): SourceFeatures {
  const { pairs, triangles } = tables;
  const corners = [...triangles.subarray(3 * triangle, 3 * triangle + 3)];
  const [a, b] = [0, 1].map((side) => [...new Set(corners.map((vertex) => pairs[2 * vertex + side]))]);
  return { family: familyOf(tables, triangle), a, b };
}
