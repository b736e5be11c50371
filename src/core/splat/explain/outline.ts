/** Plain descriptions of a few nodes and splitting planes, for overlays and for what the user picks. */
import { childrenOf, NO_LINK, PLAIN_COLOR, type SphereTree } from '../../geometry/sphere-tree.js';
import {
  addScaled,
  cross,
  dot,
  lerp,
  perpendicular,
  scale,
  toDegrees,
  type Vec3,
} from '../../geometry/vector.js';
import { planeIndex } from '../build/partition.js';
import type { Cut } from '../traverse/cut.js';

/** More outlines than this are a tangle. */
export const MAX_OUTLINED = 256;
/** In place of a cut that is too fine, the deepest whole level of at most this many nodes is outlined. */
const STAND_IN_NODES = 64;
/** Enough for a plane's round edge to look smooth. */
const DISC_SIDES = 40;

export interface NodeFacts {
  node: number;
  level: number;
  leaf: boolean;
  center: Vec3;
  radius: number;
  /** The normal cone's axis, and its half-angle in degrees. */
  normal: Vec3;
  coneAngle: number;
  color: Vec3;
}

/** A splitting plane, within its node's sphere and between the planes above it. */
export interface PlanePolygon {
  corners: Vec3[];
  /** It made one of the outlined nodes. */
  newest: boolean;
}

export interface Outline {
  nodes: NodeFacts[];
  planes: PlanePolygon[];
}

/** The points with normal · p ≤ offset. */
interface HalfSpace {
  normal: Vec3;
  offset: number;
}

const tripleAt = (packed: ArrayLike<number>, at: number): Vec3 => [
  packed[at],
  packed[at + 1],
  packed[at + 2],
];

export const describeNode = (tree: SphereTree, node: number, level: number): NodeFacts => ({
  node,
  level,
  leaf: tree.childCounts[node] === 0,
  center: tripleAt(tree.spheres, 4 * node),
  radius: tree.spheres[4 * node + 3],
  normal: tripleAt(tree.cones, 4 * node),
  coneAngle: toDegrees(Math.acos(tree.cones[4 * node + 3])),
  color: tree.colors ? tripleAt(tree.colors, 3 * node) : PLAIN_COLOR,
});

/** A `.qs` file does not record its planes. */
export function outlineOf(hierarchy: SphereTree & { planes?: Float32Array }, cut: Cut): Outline {
  const nodes =
    cut.nodes.length <= MAX_OUTLINED
      ? Array.from(cut.nodes, (node, index) => describeNode(hierarchy, node, cut.levels[index]))
      : standInLevel(hierarchy);
  return { nodes, planes: hierarchy.planes ? planesAbove(hierarchy, hierarchy.planes, nodes) : [] };
}

function standInLevel(tree: SphereTree): NodeFacts[] {
  let nodes = tree.roots.map((root) => describeNode(tree, root, 0));
  for (;;) {
    const next = nodes.flatMap((parent) =>
      parent.leaf || tree.links[parent.node] === NO_LINK
        ? [parent]
        : childrenOf(tree, parent.node).map((child) => describeNode(tree, child, parent.level + 1)),
    );
    if (next.length > STAND_IN_NODES || next.length === nodes.length) return nodes;
    nodes = next;
  }
}

function planesAbove(tree: SphereTree, planes: Float32Array, outlined: NodeFacts[]): PlanePolygon[] {
  const ends = new Set(outlined.map(({ node }) => node));
  const polygons: PlanePolygon[] = [];
  /** Nodes are numbered depth first, so the subtree of `node` is the numbers from its first child up to `end`. */
  function visit(node: number, end: number, cell: HalfSpace[]): void {
    const first = tree.links[node];
    if (tree.childCounts[node] === 0 || !outlined.some((facts) => facts.node >= first && facts.node < end))
      return;
    const below = { normal: tripleAt(planes, planeIndex(first)), offset: planes[planeIndex(first) + 3] };
    const above = { normal: scale(below.normal, -1), offset: -below.offset };
    const corners = cell.reduce(clip, discThrough(describeNode(tree, node, 0), below));
    if (corners.length >= 3) polygons.push({ corners, newest: ends.has(first) || ends.has(first + 1) });
    visit(first, tree.childCounts[first + 1] > 0 ? tree.links[first + 1] : end, [...cell, below]);
    visit(first + 1, end, [...cell, above]);
  }
  visit(0, tree.nodeCount, []);
  return polygons;
}

function discThrough({ center, radius }: NodeFacts, { normal, offset }: HalfSpace): Vec3[] {
  const height = offset - dot(normal, center);
  const middle = addScaled(center, normal, height);
  const u = scale(perpendicular(normal), Math.sqrt(Math.max(0, radius ** 2 - height ** 2)));
  const v = cross(normal, u);
  return Array.from({ length: DISC_SIDES }, (_, side) => {
    const angle = (2 * Math.PI * side) / DISC_SIDES;
    return addScaled(addScaled(middle, u, Math.cos(angle)), v, Math.sin(angle));
  });
}

/** One round of Sutherland and Hodgman's polygon clipping. */
function clip(polygon: Vec3[], { normal, offset }: HalfSpace): Vec3[] {
  return polygon.flatMap((from, index) => {
    const to = polygon[(index + 1) % polygon.length];
    const [a, b] = [dot(normal, from) - offset, dot(normal, to) - offset];
    return [...(a <= 0 ? [from] : []), ...(a * b < 0 ? [lerp(from, to, a / (a - b))] : [])];
  });
}
