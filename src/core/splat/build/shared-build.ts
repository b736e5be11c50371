import type { Progress, Work } from '../../work.js';
import type { Surfels } from '../surfels.js';
import type { BisectionRule } from './bisector.js';
import { BlockProgress } from './block-progress.js';
import { BlockedTree, blockPointsFor, type Block } from './blocks.js';
import { buildSubtree, type Subtree } from './subtree.js';

/** Other threads that can each build one block at a time. */
export interface Helpers {
  count: number;
  build(helper: number, surfels: Surfels, rule: BisectionRule): Promise<Subtree>;
}

/**
 * `treeOver`, with the blocks shared between this thread and the helpers. Blocks are handed out only between this
 * thread's own steps, so a build that is paused or cancelled soon leaves them all idle.
 */
export async function* treeWithHelpers(
  surfels: Surfels,
  rule: BisectionRule,
  helpers: Helpers,
  blockPoints = blockPointsFor(surfels, rule),
): AsyncGenerator<Progress, Subtree, void> {
  if (surfels.vertices.length <= blockPoints) return yield* buildSubtree(surfels, rule);
  const tree = new BlockedTree(surfels);
  const progress = new BlockProgress(tree.blocks);
  yield* progress.ofTop(tree.splitTop(rule, blockPoints));
  const waiting = [...tree.blocks];
  const idle = Array.from({ length: helpers.count }, (_, helper) => helper);
  const underWay = new Set<Promise<unknown>>();

  function handOut(helper: number, block: Block): void {
    const onBuilt = (subtree: Subtree): void => {
      tree.add(block, subtree);
      progress.countBlock();
      idle.push(helper);
    };
    // A helper that fails is not asked again. If the fault is the block's own, this thread will meet it too.
    const built = helpers
      .build(helper, tree.surfelsOf(block), rule)
      .then(onBuilt, () => waiting.push(block))
      .finally(() => underWay.delete(built));
    underWay.add(built);
  }

  function keepHelpersBusy(): void {
    while (idle.length > 0 && waiting.length > 0) handOut(idle.pop()!, waiting.pop()!);
  }

  while (waiting.length > 0) {
    const block = waiting.pop()!;
    const work = progress.ofBlock(buildSubtree(tree.surfelsOf(block), rule));
    tree.add(block, yield* beforeEachStep(keepHelpersBusy, work));
    if (waiting.length === 0) await Promise.all(underWay);
  }
  yield progress.current;
  return tree.finish();
}

function* beforeEachStep<Result>(act: () => void, work: Work<Result>): Work<Result> {
  for (;;) {
    act();
    const step = work.next();
    if (step.done) return step.value;
    yield step.value;
  }
}
