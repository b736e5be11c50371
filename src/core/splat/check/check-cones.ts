/** Each normal cone holds the normals of the leaves under it, and is not much wider than their cones or triangles need. */
import { Faults, shown, type Finding } from '../../checking/verdict.js';
import { counted } from '../../counted.js';
import { angleBetween, length, toDegrees } from '../../geometry/vector.js';
import { ANGLE_TOLERANCE, checkNormals, PADDING, type LeafNormals } from './check-normals.js';
import { ListedTree } from './listed-tree.js';
import type { ListedNode } from './node-list.js';

/** For each node, the half-angles round its own axis that would hold its leaves' normals, and their triangles'. */
interface NeededAngles {
  leaves: number[];
  /** Measured only until it explains the node's own angle. */
  faces: number[];
}

/** The nodes with each kind of fault. */
interface ConeFaults extends Record<'notNumbers' | 'notUnit' | 'narrow' | 'loose', Faults<number>> {
  /** Every parent's cone just holds its children's axes. */
  holdOnlyAxes: boolean;
}

function neededAngles(tree: ListedTree, normals: LeafNormals): NeededAngles {
  const { nodes } = tree;
  const [leaves, faces] = [nodes.map(() => 0), nodes.map(() => 0)];
  function widen(node: number, leaf: number): void {
    const [cone, leafCone] = [nodes[node].cone, nodes[leaf].cone];
    if (!cone) return;
    if (leafCone) leaves[node] = Math.max(leaves[node], angleBetween(cone.axis, leafCone.axis));
    if (cone.angle <= Math.max(faces[node], leaves[node])) return;
    for (const face of normals.get(leaf)!.ofFaces)
      faces[node] = Math.max(faces[node], angleBetween(cone.axis, face));
  }
  for (const leaf of tree.leaves) widen(leaf, leaf);
  tree.forEachAncestor(widen);
  return { leaves, faces };
}

/** A cone of every direction needs no axis. What a program prints for one is then nearer to zero than to unit length. */
const isWithoutAxis = ({ axis, angle }: NonNullable<ListedNode['cone']>): boolean =>
  angle >= Math.PI - ANGLE_TOLERANCE && !(length(axis) > 0.5);

function findFaults({ nodes, children }: ListedTree, needed: NeededAngles): ConeFaults {
  const [notNumbers, notUnit, narrow, loose] = Array.from({ length: 4 }, () => new Faults<number>());
  let holdOnlyAxes = true;
  for (const [node, { cone }] of nodes.entries()) {
    if (!cone || isWithoutAxis(cone)) continue;
    const childCones = children[node].flatMap((child) => nodes[child].cone ?? []);
    const toChildAxes = Math.max(0, ...childCones.map(({ axis }) => angleBetween(cone.axis, axis)));
    const toChildEdges = Math.max(0, ...childCones.map(({ angle }) => toChildAxes + angle));
    const widestUsual = Math.max(needed.faces[node], needed.leaves[node], toChildEdges);
    notNumbers.note(+![...cone.axis, cone.angle].every(Number.isFinite), () => node);
    narrow.note(needed.leaves[node] - cone.angle - ANGLE_TOLERANCE, () => node);
    if (childCones.length > 0) holdOnlyAxes &&= Math.abs(cone.angle - toChildAxes) <= ANGLE_TOLERANCE;
    // A cone past a right angle never culls, so neither its width nor its axis matters.
    if (widestUsual >= Math.PI / 2 - PADDING.radians) continue;
    notUnit.note(Math.abs(length(cone.axis) - 1) - ANGLE_TOLERANCE, () => node);
    loose.note(cone.angle - PADDING.factor * widestUsual - PADDING.radians, () => node);
  }
  return { notNumbers, notUnit, narrow, loose, holdOnlyAxes };
}

export function checkCones(tree: ListedTree, normals: LeafNormals): (Finding | undefined)[] {
  const needed = neededAngles(tree, normals);
  const { notNumbers, notUnit, narrow, loose, holdOnlyAxes } = findFaults(tree, needed);
  return [
    notNumbers.report((node) => {
      const message = `The cone of ${tree.name(node)} is not a number. Clamp a dot product to [−1, 1] before its arc cosine, and do not normalise a sum of normals that cancel.`;
      return tree.finding('not-a-number', node, message);
    }),
    checkNormals(tree, normals),
    notUnit.report((node, count) => {
      const message = `The axis is not a unit vector in ${counted(count, 'cone')}: that of ${tree.name(node)} has length ${shown(length(tree.nodes[node].cone!.axis))}. Normalise a sum or a mean of normals.`;
      return tree.finding('axis-not-unit', node, message);
    }),
    narrow.report((node, count) => {
      const lead = `Normals of leaves lie outside ${counted(count, 'cone')}.`;
      if (!holdOnlyAxes) return wrongAngle(tree, 'cone-too-narrow', node, needed.leaves[node], lead);
      const advice = 'Each parent holds only the axes of its children: add each child’s own angle.';
      return wrongAngle(tree, 'axes-only', node, needed.leaves[node], lead, advice);
    }),
    loose.report((node, count) => {
      const lead = `No usual fit gives so wide an angle as that of ${counted(count, 'cone')}.`;
      return wrongAngle(tree, 'loose-cone', node, Math.max(needed.leaves[node], needed.faces[node]), lead);
    }),
  ];
}

function wrongAngle(
  tree: ListedTree,
  code: string,
  node: number,
  needed: number,
  lead: string,
  advice = '',
): Finding {
  const { angle } = tree.nodes[node].cone!;
  const [yours, ours] = [angle, needed].map((radians) => `${shown(toDegrees(radians))}°`);
  const message = `${lead} The worst is ${tree.name(node)}, whose half-angle is ${yours} where ${ours} is needed. ${advice}`;
  return tree.finding(code, node, message.trim(), { name: 'half-angle', yours: [angle], ours: [needed] });
}
