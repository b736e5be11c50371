/** Checks any sphere tree against the mesh that it was built from. No split or fit is preferred to another. */
import { verdictOf, type Verdict } from '../../checking/verdict.js';
import { boundingBox, sphereAround } from '../../geometry/bounds.js';
import type { Mesh } from '../../geometry/mesh.js';
import { length, vectorAt } from '../../geometry/vector.js';
import { checkCones } from './check-cones.js';
import { checkLeaves } from './check-leaves.js';
import type { LeafNormals } from './check-normals.js';
import { checkPartition } from './check-partition.js';
import { checkSpheres } from './check-spheres.js';
import { ListedTree } from './listed-tree.js';
import { meshFactsOf } from './mesh-facts.js';
import type { NodeList } from './node-list.js';

/** What single precision loses in means and distances, as a share of the model's radius. */
const ARITHMETIC_ERROR = 2e-6;
/** A comparison of spheres rests on two printed centres, each up to √3 uncertainties off, and two printed radii. */
const UNCERTAINTIES_PER_COMPARISON = 2 * Math.sqrt(3) + 2;
/** Spheres that cover an edge have half its length as their radius. Leaves under half of that are not meant to. */
const POINT_LEAF_SHARE = 1 / 4;

export function checkSphereTree(mesh: Mesh, list: NodeList): Verdict {
  const tree = new ListedTree(list);
  const broken = tree.structuralFault();
  if (broken) return verdictOf([broken], list.assumptions);

  const { points, faceNormals, isUsed, longestEdge } = meshFactsOf(mesh);
  const { center, radius } = sphereAround(boundingBox(mesh.positions));
  /** Of any one printed number. */
  const uncertainty = list.rounding(length(center) + radius) + ARITHMETIC_ERROR * radius;

  const { verticesOf, findings } = checkLeaves(tree, points, isUsed, uncertainty);
  const normals: LeafNormals = new Map();
  for (const [leaf, vertices] of verticesOf) {
    normals.set(leaf, {
      ofFaces: vertices.flatMap((vertex) => faceNormals[vertex]),
      inFile: mesh.normals ? vertices.map((vertex) => vectorAt(mesh.normals!, vertex)) : [],
    });
  }
  findings.push(
    ...checkSpheres(tree, longestEdge, UNCERTAINTIES_PER_COMPARISON * uncertainty),
    ...checkCones(tree, normals),
    checkPartition(tree),
  );

  const assumptions = [...list.assumptions];
  const isPoint = (leaf: number): boolean => tree.nodes[leaf].radius < POINT_LEAF_SHARE * longestEdge;
  if (longestEdge < Infinity && tree.leaves.every(isPoint))
    assumptions.push('The leaves stand for points. Drawn as splats, they would leave gaps between vertices.');
  return verdictOf(findings, assumptions);
}
