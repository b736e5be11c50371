/**
 * The bounding-sphere hierarchy of Rusinkiewicz and Levoy, "QSplat: A Multiresolution Point Rendering System
 * for Large Meshes", SIGGRAPH 2000, kept binary so that each level is one round of bisection.
 */
import type { Mesh } from '../geometry/mesh.js';
import type { Work } from '../work.js';
import type { BisectionRule } from './build/bisector.js';
import { BlockProgress } from './build/block-progress.js';
import { BlockedTree, blockPointsFor } from './build/blocks.js';
import { buildSubtree, type Subtree } from './build/subtree.js';
import { surfelsOf, type Sampling, type Surfels } from './surfels.js';
import { traitsOf, type ModelTraits } from './traits/traits.js';

export interface HierarchyOptions extends BisectionRule {
  /** `vertices` unless given. */
  sampling?: Sampling;
}

export interface Hierarchy extends Subtree {
  traits: ModelTraits;
  /** The leaves are a cloud's points, whose radii are only estimates. */
  isCloud: boolean;
  /** The surface is known to be closed and to face outwards. */
  solid: boolean;
}

/** Takes O(n log n) time, and holds about 100 bytes a leaf. */
export function* buildHierarchy(mesh: Mesh, options: HierarchyOptions = {}): Work<Hierarchy> {
  const traits = traitsOf(mesh);
  const surfels = yield* surfelsOf(mesh, options.sampling, traits);
  return asHierarchy(yield* treeOver(surfels, options), surfels, traits);
}

export const asHierarchy = (tree: Subtree, { radii, solid }: Surfels, traits: ModelTraits): Hierarchy => ({
  ...tree,
  traits,
  isCloud: !radii,
  solid,
});

/** A large tree is built in blocks of at most `blockPoints`, which `build/shared-build.ts` can give to other threads. */
export function* treeOver(
  surfels: Surfels,
  rule: BisectionRule,
  blockPoints = blockPointsFor(surfels, rule),
): Work<Subtree> {
  if (surfels.vertices.length <= blockPoints) return yield* buildSubtree(surfels, rule);
  const tree = new BlockedTree(surfels);
  const progress = new BlockProgress(tree.blocks);
  yield* progress.ofTop(tree.splitTop(rule, blockPoints));
  for (const block of tree.blocks)
    tree.add(block, yield* progress.ofBlock(buildSubtree(tree.surfelsOf(block), rule)));
  return tree.finish();
}
