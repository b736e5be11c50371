import { MAX_LEAF_RATIO } from '../../formats/qs/qs-encoder.js';
import { NO_LINK, type SphereTree } from '../../geometry/sphere-tree.js';
import { progressOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { TreeEditor } from './tree-editor.js';

/** The encoder's limit on a parent's radius over its leaf's, less the third by which rounding swells a parent. */
const MAX_RATIO = MAX_LEAF_RATIO / 1.3;
/** A decoded sphere is seldom less than this share of its parent. */
const MIN_DECODED_SHARE = 1 / 5;
/** A move can leave the straggler's sibling stranded in turn. */
const MOVES_PER_STRAGGLER = 3;
const LEAVES_PER_STEP = 1000;

/**
 * A plane can part a few leaves from all their neighbours, which leaves them siblings across a gap, and ancestors far
 * larger than themselves. A `.qs` cannot place such stragglers. This gives a copy of the tree in which each has
 * become the sibling of a leaf near it instead. Leaves smaller than `minRadius` count as that large.
 */
export function* reattachStragglers(original: SphereTree, minRadius: number): Work<SphereTree> {
  const { stragglers, parents } = findStragglers(original, minRadius);
  if (stragglers.size === 0) return original;

  // A straggler that gets a new number is added again under it, and so is still met.
  const renumber = (from: number, to: number): unknown => stragglers.delete(from) && stragglers.add(to);
  const editor = new TreeEditor(original, parents, MOVES_PER_STRAGGLER * stragglers.size, renumber);
  const { tree } = editor;
  const isStraggler = (node: number): boolean =>
    tree.childCounts[node] === 0 &&
    tree.spheres[4 * editor.parentOf(node) + 3] > reachOf(tree, node, minRadius);

  let handled = 0;
  for (const leaf of stragglers) {
    if (++handled % LEAVES_PER_STEP === 0) yield progressOf('write', handled, handled + stragglers.size);
    if (editor.isFull) break;
    const parent = editor.parentOf(leaf);
    const reach = reachOf(tree, leaf, minRadius);
    const neighbor = nearestLeaf(tree, leaf, reach, stragglers);
    if (neighbor === undefined || editor.parentOf(neighbor) === parent) continue;
    stragglers.delete(leaf);
    editor.moveBeside(leaf, neighbor, reach);
    // Its former sibling now has their parent's number.
    if (isStraggler(parent)) stragglers.add(parent);
  }
  editor.refit();
  return tree;
}

/** The radius of the largest parent that can place a leaf, and so how far from it a sibling may lie. */
const reachOf = ({ spheres }: SphereTree, leaf: number, minRadius: number): number =>
  MAX_RATIO * Math.max(spheres[4 * leaf + 3], minRadius);

function findStragglers(
  tree: SphereTree,
  minRadius: number,
): { stragglers: Set<number>; parents: Uint32Array } {
  const { spheres, links, childCounts, nodeCount } = tree;
  const stragglers = new Set<number>();
  const parents = new Uint32Array(nodeCount).fill(NO_LINK);
  /** About the radius that each node will have in the file. */
  const radii = new Float32Array(nodeCount);
  for (let node = 0; node < nodeCount; node++) {
    const parentRadius = node > 0 ? radii[parents[node]] : 0;
    radii[node] = Math.max(spheres[4 * node + 3], MIN_DECODED_SHARE * parentRadius);
    if (childCounts[node] > 0) parents[links[node]] = parents[links[node] + 1] = node;
    else if (parentRadius > reachOf(tree, node, minRadius)) stragglers.add(node);
  }
  return { stragglers, parents };
}

/** Of the leaves that are not `excluded`, the one whose centre is nearest, if one is within `reach`. */
function nearestLeaf(
  { spheres, links, childCounts }: SphereTree,
  leaf: number,
  reach: number,
  excluded: Set<number>,
): number | undefined {
  let nearest: number | undefined;
  for (const pending = [0]; pending.length > 0;) {
    const node = pending.pop()!;
    const x = spheres[4 * node] - spheres[4 * leaf];
    const y = spheres[4 * node + 1] - spheres[4 * leaf + 1];
    const z = spheres[4 * node + 2] - spheres[4 * leaf + 2];
    const distance = Math.sqrt(x * x + y * y + z * z);
    if (childCounts[node] > 0) {
      if (distance - spheres[4 * node + 3] < reach) pending.push(links[node], links[node] + 1);
    } else if (distance < reach && !excluded.has(node)) [nearest, reach] = [node, distance];
  }
  return nearest;
}
