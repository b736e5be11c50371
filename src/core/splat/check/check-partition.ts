import { shown, type Finding } from '../../checking/verdict.js';
import { sphereAround } from '../../geometry/bounds.js';
import { ListedTree } from './listed-tree.js';
import { plainSphereTree } from './plain-tree.js';

/** Splits by the mean, the middle or the axes in turn stay well within this many times the cost of the median's. */
const MAX_COST_RATIO = 4;

/** The area that the cells cover, over all levels, is what a traversal pays for. */
const costOf = (tree: ListedTree): number =>
  tree
    .centerBoxes()
    .reduce(
      (sum, box, node) => sum + (tree.children[node].length > 1 ? sphereAround(box).radius ** 2 : 0),
      0,
    );

/** The cells are not much worse than those that median splits give for the same leaves. */
export function checkPartition(tree: ListedTree): Finding | undefined {
  const centers = tree.leaves.map((leaf) => tree.nodes[leaf].center);
  const plain = new ListedTree({ nodes: plainSphereTree(centers, 0), firstNumber: 0 });
  const ratio = costOf(tree) / costOf(plain);
  if (!(ratio > MAX_COST_RATIO)) return undefined;
  const message = `The cells are long or overlap: together they cover ${shown(ratio)} times the area that median splits need. Choose the axis anew for each cell, and part the vertices by their position along it.`;
  return tree.finding('loose-partition', tree.topDown[1], message);
}
