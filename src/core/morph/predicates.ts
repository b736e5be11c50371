/** The matching rules. They all come down to the sign of n·e, for a normal n of one shape and an edge e of the other. */
import { triangleOf } from '../geometry/mesh/corner-table.js';
import type { NormalDiagram } from './normal-diagram.js';
import { risesExactly } from './predicates/exact-sign.js';

/** Whether an edge of one mesh, the one that `corner` faces, rises along the normal of a face of the other. */
export function rises(faces: NormalDiagram, face: number, edges: NormalDiagram, corner: number): boolean {
  const { normals } = faces;
  const { directions } = edges;
  const slope =
    normals[4 * face] * directions[3 * corner] +
    normals[4 * face + 1] * directions[3 * corner + 1] +
    normals[4 * face + 2] * directions[3 * corner + 2];
  const errorBound = normals[4 * face + 3];
  return Math.abs(slope) > errorBound ? slope > 0 : risesExactly(faces, face, edges, corner);
}

/** Whether a vertex is a local maximum along the normal of a face of the other mesh. */
export function isLocalMaximum(
  faces: NormalDiagram,
  face: number,
  vertices: NormalDiagram,
  vertex: number,
): boolean {
  const { spokes, firstSpoke } = vertices;
  for (let at = firstSpoke[vertex]; at < firstSpoke[vertex + 1]; at++) {
    if (rises(faces, face, vertices, spokes[at])) return false;
  }
  return true;
}

/**
 * Whether two edges are both local maxima along their cross product a × b (1), along b × a (−1), or neither (0).
 * That is so when their arcs cross on the Gauss map, where each arc lies on the great circle perpendicular to its edge.
 */
export function edgeSense(a: NormalDiagram, cornerA: number, b: NormalDiagram, cornerB: number): number {
  const risesAtLeft = rises(a, triangleOf(cornerA), b, cornerB);
  // A's arc crosses B's circle if B's edge rises along just one of the two normals that the arc joins.
  if (rises(a, triangleOf(a.mesh.opposites[cornerA]), b, cornerB) === risesAtLeft) return 0;
  // Likewise for B's arc. The circles meet twice, and only the opposite signs put both crossings at one point.
  if (rises(b, triangleOf(cornerB), a, cornerA) === risesAtLeft) return 0;
  if (rises(b, triangleOf(b.mesh.opposites[cornerB]), a, cornerA) !== risesAtLeft) return 0;
  return risesAtLeft ? 1 : -1;
}
