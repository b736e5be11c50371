// The invariants of a sphere hierarchy, checked by brute force against the mesh that it was built from.
import fc from 'fast-check';
import { expect } from 'vitest';
import { childrenOf } from '../../src/core/geometry/sphere-tree.js';
import { add, cross, dot, length, normalize, subtract, vectorAt } from '../../src/core/geometry/vector.js';
import { checkLeaves } from '../../src/core/splat/check/check-leaves.js';
import { checkSpheres } from '../../src/core/splat/check/check-spheres.js';
import { ListedTree } from '../../src/core/splat/check/listed-tree.js';
import { listNodes } from '../../src/core/splat/check/node-list.js';
import { KernelMemory } from '../../src/core/splat/build/kernel-memory.js';
import { finish } from '../../src/core/work.js';
import { meshOf } from './splat-samples.js';

// Small whole numbers make duplicates, ties and degenerate triangles common.
const coordinate = fc.oneof(
  fc.integer({ min: -2, max: 2 }),
  fc.integer({ min: -1e6, max: 1e6 }).map((value) => value / 1e4),
);
export const anyMesh = fc
  .array(fc.tuple(coordinate, coordinate, coordinate), { minLength: 1, maxLength: 120, size: 'max' })
  .chain((points) => {
    const vertex = fc.nat(points.length - 1);
    return fc
      .tuple(
        fc.oneof(fc.constant([]), fc.array(fc.tuple(vertex, vertex, vertex), { maxLength: 90, size: 'max' })),
        fc.uint8Array({ minLength: 3 * points.length, maxLength: 3 * points.length }),
      )
      .map(([triangles, colors]) => ({ ...meshOf(points, triangles), colors }));
  });

/** The result of work that needs a kernel's memory. Its arrays hold until the next build. */
export const inKernelMemory = (work) => finish(KernelMemory.lend(1 << 24, work));

export const centerOf = ({ spheres }, node) => [0, 1, 2].map((axis) => spheres[4 * node + axis]);
export const radiusOf = (tree, node) => tree.spheres[4 * node + 3];
export const axisOf = ({ cones }, node) => [0, 1, 2].map((axis) => cones[4 * node + axis]);

export function leavesUnder(tree, node, leaves = []) {
  if (tree.childCounts[node] === 0) leaves.push(node);
  for (let rank = 0; rank < tree.childCounts[node]; rank++)
    leavesUnder(tree, tree.links[node] + rank, leaves);
  return leaves;
}

export const heightOf = (tree, node) =>
  Math.max(-1, ...childrenOf(tree, node).map((child) => heightOf(tree, child))) + 1;

/** Each vertex as the hierarchy stores it: in single precision, relative to its origin. */
export const storedPoints = (tree, { positions }) =>
  Array.from({ length: positions.length / 3 }, (_, vertex) =>
    subtract(vectorAt(positions, vertex), tree.origin).map(Math.fround),
  );

/** For each vertex, the unit normals of its triangles. */
export function faceNormals(points, triangles) {
  const normals = points.map(() => []);
  for (let triangle = 0; triangle < triangles.length / 3; triangle++) {
    const corners = vectorAt(triangles, triangle);
    const [a, b, c] = corners.map((vertex) => points[vertex]);
    const normal = cross(subtract(b, a), subtract(c, a));
    if (length(normal) > 0) for (const vertex of corners) normals[vertex].push(normalize(normal));
  }
  return normals;
}

/** The shipped checker with no tolerance at all, and what only our own trees promise. */
export function checkHierarchy(tree, mesh) {
  const points = storedPoints(tree, mesh);
  const normals = faceNormals(points, mesh.triangles);
  const used = new Set(mesh.triangles.length > 0 ? mesh.triangles : points.keys());
  const listed = new ListedTree(listNodes({ ...tree, origin: [0, 0, 0] }));
  const { verticesOf, findings } = checkLeaves(
    listed,
    points,
    points.map((_, vertex) => used.has(vertex)),
    0,
  );
  expect(
    [listed.structuralFault(), ...findings, ...checkSpheres(listed, Infinity, 0)].filter(Boolean),
  ).toEqual([]);

  const vertices = new Set(listed.leaves.map((leaf) => tree.links[leaf]));
  expect([vertices.size, tree.leafCount, tree.nodeCount, tree.depth]).toEqual([
    used.size,
    used.size,
    2 * used.size - 1,
    heightOf(tree, 0),
  ]);
  const faults = [];
  const demand = (holds, node, what) => holds || faults.push(`node ${node}: ${what}`);
  for (const leaf of listed.leaves) {
    const vertex = tree.links[leaf];
    demand(used.has(vertex) && verticesOf.get(leaf).includes(vertex), leaf, 'it names another vertex');
  }
  const [centers, axes] = [centerOf, axisOf].map((get) => listed.nodes.map((_, node) => get(tree, node)));
  for (let node = 0; node < tree.nodeCount; node++) {
    const [axis, cosine, leaves] = [axes[node], tree.cones[4 * node + 3], leavesUnder(tree, node)];
    const isInCone = (normal) =>
      (tree.oriented ? dot(axis, normal) : Math.abs(dot(axis, normal))) >= cosine || cosine === -1;
    demand(Math.abs(length(axis) - 1) < 1e-6, node, 'its normal is not a unit vector');
    for (const leaf of leaves) {
      demand(leaf === node || isInCone(axes[leaf]), node, "a leaf's normal is outside its cone");
      demand(normals[tree.links[leaf]].every(isInCone), node, "a triangle's normal is outside its cone");
      // A leaf's flat disc, tilted against the node's plane, reaches this far from it.
      const height =
        Math.abs(dot(subtract(centers[leaf], centers[node]), axis)) +
        radiusOf(tree, leaf) * length(cross(axis, axes[leaf]));
      demand(
        height <= (tree.thicknesses[node] / 255 + 1e-6) * radiusOf(tree, node),
        node,
        'a leaf sticks out of its thickness',
      );
    }
    if (!mesh.colors) continue;
    const colorSum = leaves.map((leaf) => vectorAt(mesh.colors, tree.links[leaf])).reduce(add);
    const meanColor = colorSum.map((sum) => Math.round(sum / leaves.length));
    demand(vectorAt(tree.colors, node).join() === meanColor.join(), node, 'its colour is not the mean');
  }
  expect(faults.slice(0, 5)).toEqual([]);
}
