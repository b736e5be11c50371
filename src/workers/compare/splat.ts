/** Any split is right, so "ours" is the checked tree with each sphere and cone as large as its leaves need. */
import { openResult } from '../../core/checking/result-file.js';
import type { Where } from '../../core/checking/verdict.js';
import { FigureError } from '../../core/errors.js';
import { boundingBox, sphereAround } from '../../core/geometry/bounds.js';
import { BoxIndex } from '../../core/geometry/bvh/box-index.js';
import { vertexCount, type Mesh } from '../../core/geometry/mesh.js';
import { distance, length, subtract, vectorAt } from '../../core/geometry/vector.js';
import { checkSphereTree } from '../../core/splat/check/check-tree.js';
import { ListedTree } from '../../core/splat/check/listed-tree.js';
import { readNodeList } from '../../core/splat/check/node-list.js';
import { plainVerdict, type CheckInput, type Comparer, type PaneContents } from './comparer.js';
import { COLORS, coloredMesh, swatches, type Color, type Drawing, type DrawnMesh } from './drawing.js';
import { minBy, distanceFromRay, meshPicker } from './picking.js';
import { conePaths, type DrawnBounds } from './splat/cone-paths.js';
import { inspectNode, leavesOutside, needsOf, type Needs } from './splat/needs.js';

/** The whole tree is shown by its deepest level of at most so many nodes. */
const OVERVIEW_NODES = 8;
/** The part of the surface that is under the inspected node. */
const CELL_COLOR: Color = [0.7, 0.86, 0.72];
const LEGEND = swatches({
  'your bounds': COLORS.yours,
  'what their leaves need': COLORS.ours,
  'not held': COLORS.wrong,
});

function overviewOf({ topDown, children }: ListedTree): number[] {
  let level = topDown.slice(0, 1);
  for (;;) {
    const next = level.flatMap((node) => (children[node].length > 0 ? children[node] : node));
    if (next.length > OVERVIEW_NODES || next.every((node, at) => node === level[at])) return level;
    level = next;
  }
}

/** A click goes one level down towards its leaf, or starts from the overview if `current` is not above that. */
function nextTowards(
  { nodes }: ListedTree,
  leaf: number,
  current: number | undefined,
  overview: number[],
): number | undefined {
  const lineage: number[] = [];
  for (let node = leaf; node >= 0; node = nodes[node].parent) lineage.push(node);
  const at = lineage.indexOf(current ?? -1);
  return at < 0 ? lineage.find((each) => overview.includes(each)) : lineage[Math.max(0, at - 1)];
}

/** For each vertex, the leaves that are centred on it. */
function leavesOfVertices(mesh: Mesh, { leaves, nodes }: ListedTree, tolerance: number): number[][] {
  const found = Array.from({ length: vertexCount(mesh) }, (): number[] => []);
  const index = BoxIndex.ofPoints(found.map((_, vertex) => vectorAt(mesh.positions, vertex)));
  for (const leaf of leaves)
    for (const vertex of index.near(nodes[leaf].center, tolerance)) found[vertex].push(leaf);
  return found;
}

export async function compareSphereTree(mesh: Mesh | undefined, { source }: CheckInput): Promise<Comparer> {
  if (!mesh)
    throw new FigureError(
      'unsupported',
      'A sphere tree is checked against the mesh that it was built from. Open that mesh in place of the .qs file.',
    );
  const file = await openResult(source);
  const list = readNodeList(file);
  const verdict = plainVerdict(checkSphereTree(mesh, list));
  const tree = new ListedTree(list);
  const { nodes } = tree;
  const { center: origin, radius } = sphereAround(boundingBox(mesh.positions));
  // By the model's size, so that the cone of a small node can be seen.
  const coneLength = radius / 3;
  const leavesAt = leavesOfVertices(mesh, tree, 2 * list.rounding(length(origin) + radius));
  const [overview, hitOn] = [overviewOf(tree), meshPicker(mesh, origin)];
  const isCloud = mesh.triangles.length === 0;

  /** A triangle has the first colour that one of its corners is given. */
  const painted = (colorAt: (leaves: number[]) => Color | undefined): DrawnMesh[] => [
    coloredMesh(mesh, origin, {
      colorOf: (at) =>
        (isCloud ? [at] : vectorAt(mesh.triangles, at))
          .map((vertex) => colorAt(leavesAt[vertex]))
          .find(Boolean) ?? COLORS.same,
      hasEdge: () => false,
    }),
  ];

  function drawingsOf(needs: Needs[], isOneNode: boolean): PaneContents['drawings'] {
    const yours = needs.map(({ node }) => ({
      ...nodes[node],
      angle: nodes[node].cone?.angle,
      color: COLORS.yours,
    }));
    const ours = needs.map(({ node, radius, angle }) => ({
      ...nodes[node],
      radius,
      angle,
      color: COLORS.ours,
    }));
    const inCell = new Set(isOneNode ? needs[0].leaves : []);
    const outside = new Set(needs.flatMap((need) => leavesOutside(tree, need)));
    const cell = painted((leaves) => (leaves.some((leaf) => inCell.has(leaf)) ? CELL_COLOR : undefined));
    const faults = painted((leaves) =>
      leaves.length === 0 || leaves.some((leaf) => outside.has(leaf)) ? COLORS.wrong : undefined,
    );
    const drawing = (meshes: DrawnMesh[], bounds: DrawnBounds[]): Drawing => ({
      meshes,
      spheres: bounds.map(({ center, radius, color }) => ({
        center: subtract(center, origin),
        radius,
        color,
      })),
      paths: isOneNode ? bounds.flatMap((each) => conePaths(each, origin, coneLength)) : [],
    });
    return {
      yours: drawing(cell, yours),
      ours: drawing(cell, ours),
      difference: drawing(faults, [...ours, ...yours]),
    };
  }

  function show({ node, vertex, point }: Where = {}): PaneContents {
    const needs = (node === undefined ? overview : [node]).map((each) => needsOf(tree, each));
    const lostVertex = {
      title: 'A vertex without a leaf',
      point,
      rows: [{ name: 'leaves', yours: [0], ours: [1] }],
    };
    return {
      drawings: drawingsOf(needs, node !== undefined),
      legends: [LEGEND],
      inspection:
        node !== undefined ? inspectNode(tree, needs[0]) : vertex === undefined ? undefined : lostVertex,
    };
  }

  const box = boundingBox([-radius, radius].flatMap((reach) => origin.map((value) => value + reach)));
  return {
    summary: () => ({
      name: file.name,
      verdict,
      origin,
      box,
      // The box is that of the model's sphere, and so mostly empty.
      framing: { fill: 1.55 },
      hint: 'Click the model for the node there. Each further click goes one level down.',
    }),
    show,
    pick(ray, _, current) {
      const hit = hitOn(ray);
      if (!hit && !isCloud) return undefined;
      const leaf = minBy(tree.leaves, (each) =>
        hit ? distance(nodes[each].center, hit.point) : distanceFromRay(ray, origin, nodes[each].center),
      );
      const node = leaf === undefined ? undefined : nextTowards(tree, leaf, current?.node, overview);
      return node === undefined ? undefined : { node };
    },
  };
}
