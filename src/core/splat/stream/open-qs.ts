import { FigureError } from '../../errors.js';
import { readQsIndex, type QsIndex, type ReadRange } from '../../formats/qs/qs-index.js';
import { readQsNotes } from '../../formats/qs/qs-notes.js';
import { joinWalks, walkFragment, type QsWalk } from '../../formats/qs/qs-summary.js';
import { QsTree } from '../../formats/qs/qs-tree.js';
import { LIMITS } from '../../limits.js';
import type { ModelTraits } from '../traits/traits.js';
import { PAGE_BYTES, PAGE_SPAN } from './page-cache.js';

/** The first request: 64 pages, with some 40,000 nodes for a first picture. */
export const HEAD_BYTES = 63 * PAGE_BYTES + PAGE_SPAN;
/** Leaves room in the first request for a comment. */
const WALKED_BYTES = HEAD_BYTES - 4 * PAGE_BYTES;
/** Of a file that is not ours and has several fragments, at least this much of each shows where it lies. */
const MIN_FRAGMENT_HEAD = 1024;
/** QSplat's own files have about three nodes for every two points. */
const NODES_PER_LEAF = 1.5;
/** That is what three children to a parent give: 1 + 1/3 + 1/9 + … = 1.5. */
const CHILDREN_PER_NODE = 3;

/** What is known of a `.qs` before it is traversed. */
export interface OpenedQs {
  index: QsIndex;
  traits: ModelTraits;
  points: number;
  nodes: number;
  depth: number;
  solid: boolean;
}

/**
 * Reads the headers and our notes. A file without notes is measured by its coarse levels, which are all of it if it
 * is small. Undefined if nothing can be drawn from the bytes that have `arrived`.
 */
export async function openQs(name: string, read: ReadRange, arrived?: number): Promise<OpenedQs | undefined> {
  const index = await readQsIndex(name, read, arrived);
  const { fragments } = index;
  if (fragments.length === 0) return undefined;
  const leaves = fragments.reduce((sum, fragment) => sum + fragment.leaves, 0);
  const notes = readQsNotes(index);
  const points = leaves - (notes?.copies ?? 0);
  if (points > LIMITS.streamedPoints) throw tooManyPoints(name);
  if (notes) {
    // A small file is all here, so damage to it is found now, while the last model can still stay.
    if (index.size <= HEAD_BYTES) await walkHeads(index, read, HEAD_BYTES);
    const { bounds, bulk, up, shading, splatScale, nodes, depth, solid } = notes;
    const traits: ModelTraits = { bounds, bulk, up, shading, splatScale, colorBy: 'model', heights: bulk };
    return { index, traits, points, nodes, depth, solid };
  }

  const bytesEach = index.size <= HEAD_BYTES ? HEAD_BYTES : Math.floor(WALKED_BYTES / fragments.length);
  const { box, ...seen } = await walkHeads(index, read, Math.max(MIN_FRAGMENT_HEAD, bytesEach));
  const isWhole = seen.leaves === leaves;
  return {
    index,
    traits: { bounds: box, bulk: box, shading: 'lit', colorBy: 'model', heights: box },
    points,
    nodes: isWhole ? seen.nodes : Math.round(NODES_PER_LEAF * leaves),
    depth: seen.depth + Math.ceil(Math.log(leaves / seen.leaves) / Math.log(CHILDREN_PER_NODE)),
    solid: false,
  };
}

async function walkHeads(index: QsIndex, read: ReadRange, bytesEach: number): Promise<QsWalk> {
  const tree = new QsTree(index);
  const walks: QsWalk[] = [];
  for (const [root, { start, end }] of index.fragments.entries())
    walks.push(walkFragment(tree, index, root, await read(start, Math.min(end, start + bytesEach))));
  return joinWalks(walks);
}

export const tooManyPoints = (name: string): FigureError =>
  new FigureError(
    'limit',
    `${name} has more than the limit of ${(LIMITS.streamedPoints / 1e6).toLocaleString('en')} million points.`,
  );
