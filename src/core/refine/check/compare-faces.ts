import type { Mesh } from '../../geometry/mesh.js';
import { vectorAt } from '../../geometry/vector.js';
import { NONE, isDegenerate, type Cut } from './cut.js';
import type { Lineage } from './lineage.js';

/** A stray is a triangle that the cut does not have. These are its kinds, the worst first. */
export const STRAYS = [
  'vertex-off-hierarchy',
  'not-a-cut',
  'extra-faces',
  'flipped-faces',
  'duplicate-faces',
  'dead-faces',
] as const;
export type Stray = (typeof STRAYS)[number];

export interface ComparedCut extends Cut {
  /** For each triangle of the mesh, the face of the original that it is, or NONE. */
  faceOf: Int32Array;
  strays: { triangle: number; kind: Stray; vertex?: number }[];
  /** The faces of the original that the cut has and the mesh lacks. */
  missing: number[];
  /** For each vertex of the mesh, a node at its position, an active one if there is any, or NONE. */
  nodeOf: Int32Array;
}

/** The active nodes at a face's corners. */
export const cornersIn = ({ active }: Cut, { faces }: Lineage, face: number): number[] =>
  vectorAt(faces, face).map((leaf) => active[leaf]);

/** The same for a triangle whichever corner comes first, and different for the other winding. */
function windingKey([a, b, c]: number[]): string {
  if (a <= b && a < c) return `${a} ${b} ${c}`;
  return b <= c && b < a ? `${b} ${c} ${a}` : `${c} ${a} ${b}`;
}

/**
 * The faces of a cut, by the `windingKey` of their vertices. Those are the faces whose corners are under three
 * different nodes. A mesh may leave out the stitches, and any face that has no area to show.
 */
function facesDue(
  lineage: Lineage,
  cut: Cut,
  vertexOf: Int32Array,
): { due: Map<string, number[]>; isOptional: Uint8Array } {
  const due = new Map<string, number[]>();
  const isOptional = new Uint8Array(lineage.killedBy.length).fill(1, lineage.hierarchy.faceCount);
  for (let face = isOptional.length - 1; face >= 0; face--) {
    const corners = cornersIn(cut, lineage, face);
    // The format does not say when a face that is degenerate from the start dies.
    if (isDegenerate(corners) && !isDegenerate(vectorAt(lineage.faces, face))) continue;
    const vertices = corners.map((node) => vertexOf[node]);
    if (isDegenerate(corners) || (isDegenerate(vertices) && !vertices.includes(NONE))) isOptional[face] = 1;
    const key = windingKey(vertices);
    if (due.has(key)) due.get(key)!.push(face);
    else due.set(key, [face]);
  }
  return { due, isOptional };
}

/** Compares a mesh's triangles with those of a cut. `vertexOf` gives each node's vertex in the mesh. */
export function compareFaces(lineage: Lineage, cut: Cut, vertexOf: Int32Array, mesh: Mesh): ComparedCut {
  const { due, isOptional } = facesDue(lineage, cut, vertexOf);
  const nodeOf = new Int32Array(mesh.positions.length / 3).fill(NONE);
  vertexOf.forEach((vertex, node) => {
    if (vertex !== NONE && (nodeOf[vertex] === NONE || cut.active[node] === node)) nodeOf[vertex] = node;
  });

  // Each triangle takes one face off those that are due, so the faces that are left are missing.
  const claim = (vertices: number[]): number => due.get(windingKey(vertices))?.pop() ?? NONE;
  const faceOf = new Int32Array(mesh.triangles.length / 3).map((_, at) =>
    claim(vectorAt(mesh.triangles, at)),
  );
  function classify(vertices: number[]): { kind: Stray; vertex?: number } {
    if (isDegenerate(vertices)) return { kind: 'dead-faces' };
    const reversed = [...vertices].reverse();
    if (claim(reversed) !== NONE) return { kind: 'flipped-faces' };
    if (due.has(windingKey(vertices)) || due.has(windingKey(reversed))) return { kind: 'duplicate-faces' };
    const unknown = vertices.find((vertex) => nodeOf[vertex] === NONE);
    if (unknown !== undefined) return { kind: 'vertex-off-hierarchy', vertex: unknown };
    const inactive = vertices.find((vertex) => cut.active[nodeOf[vertex]] !== nodeOf[vertex]);
    return inactive === undefined ? { kind: 'extra-faces' } : { kind: 'not-a-cut', vertex: inactive };
  }
  const strays = [...faceOf.keys()]
    .filter((triangle) => faceOf[triangle] === NONE)
    .map((triangle) => ({ triangle, ...classify(vectorAt(mesh.triangles, triangle)) }));
  const missing = [...due.values()].flat().filter((face) => !isOptional[face]);
  return { ...cut, faceOf, strays, missing, nodeOf };
}
