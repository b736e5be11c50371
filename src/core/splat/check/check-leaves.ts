import { Faults, shown, type Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { BoxIndex } from '../../geometry/bvh/box-index.js';
import type { Vec3 } from '../../geometry/vector.js';
import type { ListedTree } from './listed-tree.js';

export interface LeafMatch {
  /** For each leaf, the vertices at its centre: several where the mesh repeats a position. */
  verticesOf: Map<number, number[]>;
  findings: (Finding | undefined)[];
}

/** Each vertex has one leaf. Repeated vertices may share theirs, and a vertex that no triangle uses may go without. */
export function checkLeaves(
  tree: ListedTree,
  points: Vec3[],
  isUsed: boolean[],
  tolerance: number,
): LeafMatch {
  const index = BoxIndex.ofPoints(points);
  const verticesOf = new Map(
    tree.leaves.map((leaf) => [leaf, index.near(tree.nodes[leaf].center, tolerance)]),
  );
  /** For each vertex, the leaves at its position. */
  const leafCounts = points.map(() => 0);
  for (const vertices of verticesOf.values()) for (const vertex of vertices) leafCounts[vertex]++;

  const [missing, doubled, stray] = [new Faults<number>(), new Faults<number>(), new Faults<number>()];
  leafCounts.forEach((count, vertex) => missing.note(+(count === 0 && isUsed[vertex]), () => vertex));
  for (const [leaf, vertices] of verticesOf) {
    stray.note(+(vertices.length === 0), () => leaf);
    const isDoubled = vertices.length > 0 && vertices.every((vertex) => leafCounts[vertex] > vertices.length);
    doubled.note(+isDoubled, () => leaf);
  }
  // A leaf that stands for several vertices leaves them all without one, and a misplaced leaf only its own.
  const strayCause =
    missing.count >= 2 * stray.count
      ? 'The splitting seems to stop while a cell still holds several vertices.'
      : 'A leaf is centred on its vertex, in the file’s own coordinates.';
  const missingCause =
    stray.count > 0
      ? ''
      : ' Each vertex of a cell must go to one of its halves, the median too, until every cell holds just one.';
  const findings = [
    stray.report((leaf, count) =>
      tree.finding(
        'leaf-off-vertex',
        leaf,
        `There is no vertex at the centre of ${counted(count, 'leaf node')}, such as ${tree.name(leaf)}. ${strayCause}`,
      ),
    ),
    missing.report((vertex, count) => ({
      code: 'vertex-without-leaf',
      message: `There is no leaf for ${count} of the ${points.length} vertices, such as the one at ${shown(points[vertex])}.${missingCause}`,
      where: { vertex, point: points[vertex] },
    })),
    doubled.report((leaf, count) =>
      tree.finding(
        'vertex-in-two-leaves',
        leaf,
        `A vertex is shared by ${counted(count, 'leaf node')}, such as ${tree.name(leaf)}. A vertex on a splitting plane must go to one side only.`,
      ),
    ),
  ];
  return { verticesOf, findings };
}
