import type { VertexHierarchy } from '../hierarchy.js';

/** With the leaves in depth-first order, those under a node are one range. */
export interface LeafRanges {
  /** For each node: the leaves before it, and those under it. */
  starts: Uint32Array;
  sizes: Uint32Array;
  /** The leaves under all roots. */
  total: number;
}

export function leafRanges({ leafCount, nodeCount, children, roots }: VertexHierarchy): LeafRanges {
  const starts = new Uint32Array(nodeCount);
  const sizes = new Uint32Array(nodeCount).fill(1);
  for (let node = leafCount, at = 0; node < nodeCount; node++, at += 2)
    sizes[node] = sizes[children[at]] + sizes[children[at + 1]];
  let total = 0;
  for (const root of roots.toReversed()) {
    starts[root] = total;
    total += sizes[root];
  }
  for (let node = nodeCount - 1, at = children.length - 2; node >= leafCount; node--, at -= 2) {
    starts[children[at]] = starts[node];
    starts[children[at + 1]] = starts[node] + sizes[children[at]];
  }
  return { starts, sizes, total };
}
