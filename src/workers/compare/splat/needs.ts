import { angleBetween, distance, toDegrees } from '../../../core/geometry/vector.js';
import type { ListedTree } from '../../../core/splat/check/listed-tree.js';
import type { Inspection } from '../comparer.js';

/** Of a radius: more than the rounding of six digits. */
const SLACK = 1e-3;

/** The least radius, and half-angle of its cone, with which a node holds its leaves. */
export interface Needs {
  node: number;
  leaves: number[];
  radius: number;
  angle: number;
}

function leavesUnder({ children }: ListedTree, node: number): number[] {
  // A set, since a file's parents may run in a circle.
  const reached = new Set([node]);
  for (const each of reached) for (const child of children[each]) reached.add(child);
  return [...reached].filter((each) => children[each].length === 0);
}

const reachOf = ({ nodes }: ListedTree, node: number, leaf: number): number =>
  distance(nodes[node].center, nodes[leaf].center) + nodes[leaf].radius;

export function needsOf(tree: ListedTree, node: number): Needs {
  const leaves = leavesUnder(tree, node);
  const most = (measure: (leaf: number) => number): number =>
    leaves.reduce((largest, leaf) => Math.max(largest, measure(leaf) || 0), 0);
  function angleTo(leaf: number): number {
    const [a, b] = [node, leaf].map((each) => tree.nodes[each].cone?.axis);
    return a && b ? angleBetween(a, b) : 0;
  }
  return { node, leaves, radius: most((leaf) => reachOf(tree, node, leaf)), angle: most(angleTo) };
}

export const leavesOutside = (tree: ListedTree, { node, leaves }: Needs): number[] =>
  leaves.filter((leaf) => reachOf(tree, node, leaf) > (1 + SLACK) * tree.nodes[node].radius);

export function inspectNode(tree: ListedTree, { node, leaves, radius, angle }: Needs): Inspection {
  const { center, cone, line, parent, radius: own } = tree.nodes[node];
  const degrees = (radians: number): number[] => [toDegrees(radians)];
  return {
    title: tree.name(node).replace('n', 'N'),
    point: center,
    rows: [
      { name: 'radius', yours: [own], ours: [radius] },
      ...(cone ? [{ name: 'half-angle (°)', yours: degrees(cone.angle), ours: degrees(angle) }] : []),
    ],
    facts: {
      centre: center.join(', '),
      leaves: leaves.length,
      parent: parent < 0 ? 'none' : parent in tree.nodes ? tree.name(parent) : 'not in the file',
      ...(line && { line: String(line) }),
    },
  };
}
