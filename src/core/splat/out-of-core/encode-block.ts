import { encodeTree } from '../../formats/qs/qs-encoder.js';
import type { Branch } from '../../formats/qs/qs-merge.js';
import type { Sphere } from '../../geometry/bounds.js';
import type { Work } from '../../work.js';
import type { BisectionRule } from '../build/bisector.js';
import { reattachStragglers } from '../build/reattach.js';
import { buildSubtree } from '../build/subtree.js';
import { withBakedColors } from '../color/node-colors.js';
import { describeNode } from '../explain/outline.js';
import { leafRuleOf } from '../export-qs.js';
import { surfelsOfRecords, type CloudLayout } from './buckets.js';

export interface EncodedBlock {
  branch: Branch;
  bytes: Uint8Array;
  /** Of the binary tree. */
  depth: number;
}

/** From a bucket's records to its part of the file. `root` is the sphere that a reader will have for it. */
export function* encodeBlock(
  records: Uint8Array,
  layout: CloudLayout,
  rule: BisectionRule,
  root: Sphere,
): Work<EncodedBlock> {
  const { traits } = layout;
  const built = yield* buildSubtree(surfelsOfRecords(records, layout), rule);
  const leafRule = leafRuleOf(built, true);
  const colored = withBakedColors(built, traits, traits.colorBy, traits.up);
  const tree = yield* reattachStragglers(colored, leafRule.minRadius);
  const { bytes, ...encoded } = yield* encodeTree(tree, root, leafRule);
  const { normal, color } = describeNode(tree, 0, 0);
  return { branch: { ...encoded, normal, color }, bytes, depth: built.depth };
}
