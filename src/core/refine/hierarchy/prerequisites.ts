import { triangleOf } from '../../geometry/mesh/corner-table.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { faceOfEntry, isKilled, type Lists, type VertexHierarchy } from '../hierarchy.js';
import { INTACT } from '../simplify/collapsing-mesh.js';
import type { TopologyChanges } from './face-history.js';

/** A node that is listed twice only costs time, so repeats are found by a small hash table, which misses a few. */
const TABLE_SIZE = 1024;
const CONTRACTIONS_PER_STEP = 1 << 14;

/**
 * For each contraction, the nodes that must be split before it can be undone. The contractions are taken from the
 * last to the first, so the next one on each face is always known.
 */
export function* findPrerequisites(
  { touched: { starts, items }, coarsestCorners }: Pick<VertexHierarchy, 'touched' | 'coarsestCorners'>,
  { kinds, hinges }: TopologyChanges,
  parents: Int32Array,
): Work<Lists> {
  const count = starts.length - 1;
  const leafCount = parents.length - count;
  const nextOnFace = new Int32Array(coarsestCorners.length / 3).fill(-1);
  // The lists are written from the back, into room for a parent, a hinge, every face, and every killed face's tip.
  const found = new Uint32Array(2 * count + items.length + nextOnFace.length);
  const listStarts = new Uint32Array(count + 1).fill(found.length);
  const placeOf = new Uint32Array(TABLE_SIZE);

  /** Adds a prerequisite, unless the contraction's list has it already or it is no later node, as −1 is not. */
  function addPrerequisite(index: number, needed: number): void {
    const place = placeOf[needed & (TABLE_SIZE - 1)];
    if (needed <= leafCount + index || (place < listStarts[index + 1] && found[place] === needed)) return;
    found[--listStarts[index]] = needed;
    placeOf[needed & (TABLE_SIZE - 1)] = listStarts[index];
  }

  function waitForFace(index: number, face: number): void {
    addPrerequisite(index, nextOnFace[face]);
    nextOnFace[face] = leafCount + index;
  }

  function listBackwards(start: number, end: number): void {
    for (let index = count - 1 - start; index >= count - end; index--) {
      listStarts[index] = listStarts[index + 1];
      for (let at = starts[index]; at < starts[index + 1]; at++) {
        const face = faceOfEntry(items[at]);
        waitForFace(index, face);
        // A killed face needs its tip back, which no other face asks for if this was the last on that edge.
        if (isKilled(items[at]) && kinds[index] !== INTACT)
          for (let side = 0; side < 3; side++)
            addPrerequisite(index, parents[coarsestCorners[3 * face + side]]);
      }
      if (hinges[index] >= 0) waitForFace(index, triangleOf(hinges[index]));
      addPrerequisite(index, parents[leafCount + index]);
    }
  }

  yield* inSlices('prerequisites', count, listBackwards, CONTRACTIONS_PER_STEP);
  const [first] = listStarts;
  return { starts: listStarts.map((start) => start - first), items: found.slice(first) };
}
