import { BORDER, next, previous, type CornerTable } from '../../geometry/mesh/corner-table.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';

/** The wedges of the original mesh. A vertex's first has the vertex's number, and the others follow all nodes'. */
export interface CornerGroups {
  count: number;
  ofCorner: Uint32Array;
  /** For each node, whether it has more than one wedge. `WedgeTracker` fills it in for those above the leaves. */
  hasSeveral: Uint8Array;
}

const UNSEEN = 0xffff_ffff;

/** Groups the corners round each vertex. `isContinuous` is asked about two of them that lie across an edge. */
export function* groupCorners(
  { triangles, opposites }: CornerTable,
  nodeCount: number,
  isContinuous: (corner: number, other: number) => boolean,
): Work<CornerGroups> {
  const ofCorner = new Uint32Array(triangles.length).fill(UNSEEN);
  const isUsed = new Uint8Array(nodeCount);
  const hasSeveral = new Uint8Array(nodeCount);
  let count = nodeCount;

  /** Swings one way round the vertex. An edge at which the winding changes ends the group. */
  function spread(first: number, isForwards: boolean): void {
    for (let corner = first; ;) {
      const across = opposites[isForwards ? next(corner) : previous(corner)];
      if (across === BORDER) return;
      const other = isForwards ? next(across) : previous(across);
      if (ofCorner[other] !== UNSEEN || triangles[other] !== triangles[first]) return;
      if (!isContinuous(corner, other)) return;
      ofCorner[other] = ofCorner[first];
      corner = other;
    }
  }

  yield* inSlices('wedges', triangles.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      if (ofCorner[corner] !== UNSEEN) continue;
      const vertex = triangles[corner];
      hasSeveral[vertex] = isUsed[vertex];
      ofCorner[corner] = isUsed[vertex] ? count++ : vertex;
      isUsed[vertex] = 1;
      spread(corner, true);
      spread(corner, false);
    }
  });
  return { count, ofCorner, hasSeveral };
}
