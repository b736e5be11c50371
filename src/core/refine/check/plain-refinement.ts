import type { Mesh } from '../../geometry/mesh.js';
import { vectorAt } from '../../geometry/vector.js';
import type { Criterion } from '../criteria.js';
import type { VertexHierarchy } from '../hierarchy.js';
import { isDegenerate } from './cut.js';

/** The refined mesh as it is defined, with no front to keep: three of the hierarchy's nodes for each triangle. */
export function plainRefinement(mesh: Mesh, hierarchy: VertexHierarchy, criterion: Criterion): Uint32Array {
  const { leafCount, nodeCount, parents, prerequisites } = hierarchy;
  const isSplit = new Uint8Array(nodeCount);
  // What a node needs was made by a later contraction, so one pass upwards finds it all.
  for (let node = leafCount, at = 0; node < nodeCount; node++, at++) {
    if (!isSplit[node] && !criterion.shouldSplit(node)) continue;
    isSplit[node] = 1;
    for (const needed of prerequisites.items.subarray(prerequisites.starts[at], prerequisites.starts[at + 1]))
      isSplit[needed] = 1;
  }
  function activeAbove(leaf: number): number {
    let node = leaf;
    while (parents[node] >= 0 && !isSplit[parents[node]]) node = parents[node];
    return node;
  }
  const faces = Array.from({ length: mesh.triangles.length / 3 }, (_, face) =>
    vectorAt(mesh.triangles, face).map(activeAbove),
  );
  return Uint32Array.from(faces.filter((corners) => !isDegenerate(corners)).flat());
}
