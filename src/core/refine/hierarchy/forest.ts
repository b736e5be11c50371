import type { VertexHierarchy } from '../hierarchy.js';
import type { Sequence } from '../simplify/sequence.js';

type Forest = Pick<VertexHierarchy, 'parents' | 'children' | 'depths' | 'height' | 'roots' | 'vertexIds'>;

/** The trees that a valid sequence makes of the vertices. */
export function growForest({ count, pairs }: Sequence, leafCount: number, triangles: Uint32Array): Forest {
  const nodeCount = leafCount + count;
  const vertexIds = new Uint32Array(nodeCount);
  for (let leaf = 0; leaf < leafCount; leaf++) vertexIds[leaf] = leaf;
  const nodeOf = vertexIds.slice(0, leafCount);
  const parents = new Int32Array(nodeCount).fill(-1);
  const children = new Uint32Array(2 * count);
  for (let node = leafCount, at = 0; node < nodeCount; node++, at += 2) {
    vertexIds[node] = pairs[at];
    children[at] = nodeOf[pairs[at]];
    children[at + 1] = nodeOf[pairs[at + 1]];
    parents[children[at]] = parents[children[at + 1]] = node;
    nodeOf[pairs[at]] = node;
  }

  const isUsed = new Uint8Array(leafCount);
  for (let corner = 0; corner < triangles.length; corner++) isUsed[triangles[corner]] = 1;
  const depths = new Uint32Array(nodeCount);
  const roots: number[] = [];
  let height = 0;
  for (let node = nodeCount - 1; node >= 0; node--) {
    if (parents[node] >= 0) depths[node] = depths[parents[node]] + 1;
    else if (node >= leafCount || isUsed[node]) roots.push(node);
    height = Math.max(height, depths[node]);
  }
  return { parents, children, depths, height, roots: Uint32Array.from(roots), vertexIds };
}
