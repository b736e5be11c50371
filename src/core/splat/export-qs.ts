import type { LeafRule } from '../formats/qs/qs-encoder.js';
import { writeQs } from '../formats/qs/qs-writer.js';
import type { Presentation, SphereTree } from '../geometry/sphere-tree.js';
import { stepsOf } from '../slices.js';
import type { Work } from '../work.js';
import { reattachStragglers } from './build/reattach.js';
import { withBakedColors, type DataColor } from './color/node-colors.js';
import type { Hierarchy } from './hierarchy.js';

const step = stepsOf('write', { reattach: 1, write: 4 });

/** How a figure shows the model, where that is not as its traits say. */
export interface ExportOptions extends Partial<Pick<Presentation, 'up' | 'shading' | 'splatScale'>> {
  colorBy?: DataColor;
}

/**
 * A mesh's tiny triangles lie among larger ones, whose splats hide them, so no leaf is placed more exactly than one
 * of the mean radius. Every point of a cloud may stand alone.
 */
export function leafRuleOf(
  { spheres, childCounts, nodeCount, leafCount }: SphereTree,
  isCloud: boolean,
): LeafRule {
  if (isCloud) return { mustHold: false, minRadius: 0 };
  let sum = 0;
  for (let node = 0; node < nodeCount; node++) if (childCounts[node] === 0) sum += spheres[4 * node + 3];
  return { mustHold: true, minRadius: sum / leafCount };
}

/** A built hierarchy as a `.qs` file that opens as the same picture. */
export function* exportQs(hierarchy: Hierarchy, options: ExportOptions = {}): Work<Uint8Array<ArrayBuffer>> {
  const { traits, isCloud, solid } = hierarchy;
  const { up = traits.up, shading = traits.shading, colorBy = traits.colorBy, splatScale } = options;
  const colored = withBakedColors(hierarchy, traits, colorBy, up);
  const rule = leafRuleOf(hierarchy, isCloud);
  const tree = yield* step('reattach', reattachStragglers(colored, rule.minRadius));
  return yield* step('write', writeQs(tree, rule, { ...traits, up, shading, splatScale, isCloud, solid }));
}
