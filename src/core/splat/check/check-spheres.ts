import { Faults, shown, type Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { emptyBox, growBox, sphereAround, type Box } from '../../geometry/bounds.js';
import { add, distance, subtract } from '../../geometry/vector.js';
import { ListedTree } from './listed-tree.js';
import { SphereMistakes, type NeededRadii } from './sphere-mistakes.js';

/** Programs pad their spheres a little against rounding. */
const PADDING = 1.1;

function neededRadii(tree: ListedTree): NeededRadii {
  const { nodes } = tree;
  const [spheres, centers] = [nodes.map(() => 0), nodes.map(() => 0)];
  tree.forEachAncestor((node, leaf) => {
    const away = distance(nodes[node].center, nodes[leaf].center);
    spheres[node] = Math.max(spheres[node], away + nodes[leaf].radius);
    centers[node] = Math.max(centers[node], away);
  });
  return { spheres, centers };
}

/**
 * The largest radius that a usual way of fitting a parent gives: round its children, its vertices, or the box of either.
 * `vertexBox` holds its vertices, of which the furthest is `vertexReach` away. No leaf is larger than `leafRadius`.
 */
function largestUsualRadius(
  tree: ListedTree,
  node: number,
  vertexBox: Box,
  vertexReach: number,
  leafRadius: number,
): number {
  const own = tree.nodes[node];
  const childBox = emptyBox();
  let childReach = 0;
  for (const { center, radius } of tree.children[node].map((child) => tree.nodes[child])) {
    growBox(childBox, subtract(center, [radius, radius, radius]));
    growBox(childBox, add(center, [radius, radius, radius]));
    childReach = Math.max(childReach, distance(center, own.center) + radius);
  }
  const roundChildBox = sphereAround(childBox);
  const roundBoxes = Math.max(
    roundChildBox.radius,
    sphereAround(vertexBox).radius + Math.sqrt(3) * leafRadius,
  );
  // From a centre that is far from its children, any radius would seem to be needed.
  if (distance(roundChildBox.center, own.center) > roundChildBox.radius) return roundBoxes;
  return Math.max(roundBoxes, childReach, vertexReach + leafRadius);
}

/** Each sphere holds the spheres of the leaves under it, and is not much larger than that takes. */
export function checkSpheres(
  tree: ListedTree,
  longestEdge: number,
  tolerance: number,
): (Finding | undefined)[] {
  const { nodes } = tree;
  const [needed, boxes] = [neededRadii(tree), tree.centerBoxes()];
  const leafRadius = tree.leaves.reduce((most, leaf) => Math.max(most, nodes[leaf].radius), 0);
  const [small, loose] = [new Faults<number>(), new Faults<number>()];
  for (const [node, { radius }] of nodes.entries()) {
    // A leaf that reaches to all its neighbours has an edge's length as its radius, and twice that is let pass.
    const largest = tree.isLeaf(node)
      ? 2 * longestEdge
      : largestUsualRadius(tree, node, boxes[node], needed.centers[node], leafRadius);
    small.note(needed.spheres[node] - radius - tolerance, () => node);
    loose.note((radius - tolerance) / (PADDING * largest) - 1, () => node);
  }

  const mistakes = new SphereMistakes(tree, needed, tolerance);
  const tooSmall = small.report((node, count) => {
    const { code = 'sphere-too-small', advice } = mistakes.causeOfSmall() ?? {};
    const lead = `Leaves stick out of ${counted(count, 'sphere')}.`;
    return wrongRadius(tree, code, node, needed.spheres[node], lead, advice);
  });
  const doubled = mistakes.nodeWithDiameter();
  if (doubled !== undefined) {
    const lead = 'The distance to its children counts twice in every parent of leaves.';
    const advice = 'Print radii, not diameters, and take half of the distance between two children.';
    return [tooSmall, wrongRadius(tree, 'diameters', doubled, needed.spheres[doubled], lead, advice)];
  }
  const tooLoose = loose.report((node, count) => {
    const lead = `No usual fit gives so large a radius as that of ${counted(count, 'sphere')}.`;
    return wrongRadius(tree, 'loose-sphere', node, needed.spheres[node] || longestEdge / 2, lead);
  });
  return [tooSmall, tooLoose];
}

function wrongRadius(
  tree: ListedTree,
  code: string,
  node: number,
  needed: number,
  lead: string,
  advice = '',
): Finding {
  const { radius } = tree.nodes[node];
  const message = `${lead} The worst is ${tree.name(node)}, whose radius is ${shown(radius)} where ${shown(needed)} is needed. ${advice}`;
  return tree.finding(code, node, message.trim(), { name: 'radius', yours: [radius], ours: [needed] });
}
