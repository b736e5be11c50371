/** Findings for the triangles of a mesh that is no cut. */
import type { Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { triangleCount, type Mesh } from '../../geometry/mesh.js';
import { add, cross, dot, scale, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { STRAYS, type ComparedCut, type Stray } from './compare-faces.js';
import { NONE } from './cut.js';

/** The share of the triangles that it takes to give their fault one cause. */
const NEARLY_ALL = 0.9;
/** Fewer may share a trait by chance. */
const LEAST_EVIDENCE = 10;

const STRAY_MESSAGES: Record<Stray, (triangles: string) => string> = {
  'vertex-off-hierarchy': (triangles) => `A corner is at no node of the hierarchy, in ${triangles}.`,
  'not-a-cut': (triangles) =>
    `The mesh uses both a node and one under it, so it is cracked at ${triangles}. A split or a collapse must change the corner in every face round it.`,
  'extra-faces': (triangles) => `No face of the original joins the nodes that are joined by ${triangles}.`,
  'flipped-faces': (triangles) => `The corners run the wrong way round in ${triangles}.`,
  'duplicate-faces': (triangles) => `The mesh repeats ${triangles}. A face may be brought back only once.`,
  'dead-faces': (triangles) =>
    `Two corners are the same vertex in ${triangles}. A collapse must remove the faces that it kills.`,
};

const centroid = (positions: Float64Array, corners: number[]): Vec3 =>
  scale(corners.map((vertex) => vectorAt(positions, vertex)).reduce(add), 1 / 3);

const facesOf = (mesh: Mesh): Vec3[][] =>
  Array.from({ length: triangleCount(mesh) }, (_, at) =>
    vectorAt(mesh.triangles, at).map((vertex) => vectorAt(mesh.positions, vertex)),
  );

/** One finding for each kind of stray. Where most triangles are misjoined, that is one mistake in their numbers. */
export function describeStrays(
  { strays, nodeOf, faceOf }: ComparedCut,
  { positions, triangles }: Mesh,
): Finding[] {
  const misjoined = strays.filter(({ kind }) => kind === 'not-a-cut' || kind === 'extra-faces');
  if (misjoined.length > faceOf.length / 2) {
    const [{ triangle }] = misjoined;
    const message =
      'The vertices are nodes of the hierarchy, but most triangles join the wrong ones. See that the faces number the vertices as they are listed, and that each corner is an active node.';
    return [
      {
        code: 'wrong-indices',
        message,
        where: { face: triangle, point: centroid(positions, vectorAt(triangles, triangle)) },
      },
    ];
  }
  // A crack leaves the cut in doubt, and with it which faces are extra.
  const isCracked = strays.some(({ kind }) => kind === 'not-a-cut');
  return STRAYS.flatMap((code) => {
    const own = strays.filter(({ kind }) => kind === code);
    if (own.length === 0 || (isCracked && code === 'extra-faces')) return [];
    const [{ triangle, vertex }] = own;
    const point =
      vertex === undefined ? centroid(positions, vectorAt(triangles, triangle)) : vectorAt(positions, vertex);
    const node = nodeOf[vertex ?? triangles[3 * triangle]];
    const where = { face: triangle, point, ...(node !== NONE && { node }) };
    return { code, message: STRAY_MESSAGES[code](counted(own.length, 'triangle')), where };
  });
}

/** `missing` holds the triangles of the holes, and it and `eye` are in the file's coordinates. */
export function describeMissing({ strays }: ComparedCut, missing: Mesh, eye: Vec3): Finding | undefined {
  const corners = vectorAt(missing.triangles, 0);
  // A triangle with a wrong corner leaves a hole where it should be, which is the same fault.
  const wrongCorners = strays.filter(({ kind }) => kind !== 'flipped-faces' && kind !== 'duplicate-faces');
  if (triangleCount(missing) === 0 || wrongCorners.length > 0) return undefined;
  const facingAway = facesOf(missing).filter(
    ([a, b, c]) => dot(cross(subtract(b, a), subtract(c, a)), subtract(a, eye)) > 0,
  );
  const cause =
    facingAway.length > Math.max(LEAST_EVIDENCE, NEARLY_ALL * triangleCount(missing))
      ? 'They face away from the eye. Write every face, whether it is drawn or culled.'
      : 'A split must bring back every face that its contraction killed.';
  return {
    code: 'missing-faces',
    message: `The mesh has holes: its vertices call for ${counted(triangleCount(missing), 'more triangle')}. ${cause}`,
    where: { node: corners[0], point: centroid(missing.positions, corners) },
  };
}
