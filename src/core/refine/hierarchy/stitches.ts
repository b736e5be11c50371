/**
 * A mesh may fall into pieces where two boundaries run through the same points, as between the patches of the Utah teapot.
 * The sides are simplified apart, so they are joined by stitches: faces that have no area at first, and then
 * stretch over the crack that opens.
 */
import { NumberList } from '../../formats/number-list.js';
import {
  BORDER,
  buildCornerTable,
  next,
  previous,
  triangleOf,
  type CornerTable,
} from '../../geometry/mesh/corner-table.js';
import { resized } from '../../resized.js';
import { forEachInSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';

/** Its triangles are the mesh's own, and then the stitches. */
export interface StitchedMesh extends CornerTable {
  /** For each stitch, the face of the mesh beside it. */
  stitchedFaces: Uint32Array;
  /** For each vertex, the first of the boundary's vertices at its position. Any other vertex has itself. */
  weldedTo: Uint32Array;
  /** The vertices on what is left of the boundary. */
  boundary: number[];
}

const step = stepsOf('stitches', { sew: 1, connect: 1 });
const EDGES_PER_STEP = 2048;

/** The corners that face an edge with no partner that runs the other way, as also where the winding changes. */
function unmatchedCorners({ triangles, opposites }: CornerTable): number[] {
  const corners: number[] = [];
  for (let corner = 0; corner < opposites.length; corner++) {
    const other = opposites[corner];
    if (other === BORDER || triangles[next(corner)] !== triangles[previous(other)]) corners.push(corner);
  }
  return corners;
}

/** Only edges between the stitches' vertices can change, so only the faces at those are paired again. */
function* withStitches(table: CornerTable, stitches: number[]): Work<CornerTable> {
  const { positions } = table;
  const triangles = resized(table.triangles, table.triangles.length + stitches.length);
  triangles.set(stitches, table.triangles.length);
  const inStitch = new Uint8Array(positions.length / 3);
  for (const vertex of stitches) inStitch[vertex] = 1;
  const near = new NumberList(Uint32Array);
  for (let at = 0; at < triangles.length; at += 3) {
    if (inStitch[triangles[at]] + inStitch[triangles[at + 1]] + inStitch[triangles[at + 2]] < 2) continue;
    for (let side = 0; side < 3; side++) near.push(at + side);
  }
  const corners = near.toArray();
  const part = yield* buildCornerTable({ positions, triangles: corners.map((corner) => triangles[corner]) });
  const opposites = new Int32Array(triangles.length);
  opposites.set(table.opposites);
  part.table.opposites.forEach((other, at) => {
    if (inStitch[triangles[next(corners[at])]] && inStitch[triangles[previous(corners[at])]])
      opposites[corners[at]] = other === BORDER ? BORDER : corners[other];
  });
  return { positions, triangles, opposites };
}

export function* addStitches(positions: Float32Array, table: CornerTable): Work<StitchedMesh> {
  const weldedTo = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  const firstAt = new Map<string, number>();
  const weld = (vertex: number): number => {
    const place = positions.subarray(3 * vertex, 3 * vertex + 3).join();
    if (!firstAt.has(place)) firstAt.set(place, vertex);
    return (weldedTo[vertex] = firstAt.get(place)!);
  };
  const [stitches, stitchedFaces]: number[][] = [[], []];
  // Two stitches join each edge of the boundary to its welded copy, where the other side's stitches meet them.
  const sew = (corner: number): void => {
    const [from, to] = [table.triangles[next(corner)], table.triangles[previous(corner)]];
    for (const stitch of [
      [to, from, weld(from)],
      [to, weld(from), weld(to)],
    ]) {
      if (new Set(stitch).size < 3) continue;
      stitches.push(...stitch);
      stitchedFaces.push(triangleOf(corner));
    }
  };
  let unmatched = unmatchedCorners(table);
  yield* step('sew', forEachInSlices('sew', unmatched, EDGES_PER_STEP, sew));

  let stitched = table;
  if (stitches.length > 0) {
    stitched = yield* step('connect', withStitches(table, stitches));
    unmatched = unmatchedCorners(stitched);
  }
  const boundary = unmatched.map((corner) => stitched.triangles[next(corner)]);
  return { ...stitched, stitchedFaces: Uint32Array.from(stitchedFaces), weldedTo, boundary };
}
