import { boundingBox, emptyBox, type Box } from '../../geometry/bounds.js';
import { add } from '../../geometry/vector.js';
import type { InputFile } from '../source.js';
import { damage, readQsIndex, type QsIndex } from './qs-index.js';
import { readQsNotes } from './qs-notes.js';
import { QsTree } from './qs-tree.js';

/** What a walk from one root finds. A node whose children lie past the bytes at hand counts as a leaf. */
export interface QsWalk {
  leaves: number;
  nodes: number;
  depth: number;
  /** Round the leaves' centres, in the file's coordinates. */
  box: Box;
}

/**
 * Decodes and checks a fragment, or the start of it: `bytes` begin with its root's group. The tree holds only the
 * groups on one path at a time, so a file of any size takes little memory.
 */
export function walkFragment(tree: QsTree, index: QsIndex, root: number, bytes: Uint8Array): QsWalk {
  const { start, end, leaves: promised } = index.fragments[root];
  const walk: QsWalk = { leaves: 0, nodes: 0, depth: 0, box: emptyBox() };
  const { min, max } = walk.box;
  /** The file is breadth first, so on each level one group follows another without a gap. */
  const levelEnds: number[] = [];
  const isWhole = start + bytes.length >= end;

  function visit(node: number, level: number): void {
    walk.nodes++;
    if (tree.childCounts[node] === 0 || (!isWhole && tree.groupEnd(node) > start + bytes.length)) {
      walk.leaves++;
      walk.depth = Math.max(walk.depth, level);
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = Math.min(min[axis], tree.spheres[4 * node + axis]);
        max[axis] = Math.max(max[axis], tree.spheres[4 * node + axis]);
      }
      return;
    }
    const position = tree.groupPositions[node];
    const isInPlace =
      level in levelEnds ? position === levelEnds[level] : position >= (levelEnds[level - 1] ?? 0);
    if (!isInPlace) throw damage(index.name, position, 'a group is not where its offset says');
    levelEnds[level] = tree.groupEnd(node);
    const first = tree.nodeCount;
    tree.reserve(tree.childCounts[node]);
    tree.unpack(node, bytes, start);
    for (let rank = 0; rank < tree.childCounts[node]; rank++) visit(first + rank, level + 1);
    tree.nodeCount = first;
  }

  visit(root, 0);
  if (isWhole && walk.leaves !== promised)
    throw damage(index.name, start, `the header promises ${promised} points, not ${walk.leaves}`);
  return { ...walk, box: { min: add(min, tree.origin), max: add(max, tree.origin) } };
}

export const joinWalks = (walks: QsWalk[]): QsWalk => ({
  leaves: walks.reduce((sum, { leaves }) => sum + leaves, 0),
  nodes: walks.reduce((sum, { nodes }) => sum + nodes, 0),
  depth: walks.reduce((most, { depth }) => Math.max(most, depth), 0),
  box: boundingBox(walks.flatMap(({ box }) => [...box.min, ...box.max])),
});

export interface QsSummary {
  points: number;
  nodes: number;
  /** Levels below the root. */
  depth: number;
  fragments: number;
  /** Round the points, in the file's coordinates. */
  bbox: Box;
}

/** Decodes the whole file, so a truncated or damaged one is refused. */
export async function summarizeQs({ name, bytes }: InputFile): Promise<QsSummary> {
  const index = await readQsIndex(name, async (start, end) => bytes.subarray(start, end));
  const tree = new QsTree(index);
  const { leaves, nodes, depth, box } = joinWalks(
    index.fragments.map(({ start }, root) => walkFragment(tree, index, root, bytes.subarray(start))),
  );
  const points = leaves - (readQsNotes(index)?.copies ?? 0);
  return { points, nodes, depth, fragments: index.fragments.length, bbox: box };
}
