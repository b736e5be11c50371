/**
 * Finds the cut that a mesh stands for. Positions alone would not tell, since a parent may lie on its child, and the
 * two sides of a stitched crack on one another. So each face of the original looks for a triangle of the mesh that
 * joins an ancestor of each of its corners. If there is one, the face is alive, and all above those is split.
 */
import { vectorAt } from '../../geometry/vector.js';
import { cutOf, isDegenerate, NONE, type Cut } from './cut.js';
import type { Lineage } from './lineage.js';

const keyOf = (vertices: number[]): string => vertices.sort((p, q) => p - q).join();

/** How often a mesh has each triangle, wound either way. */
function countTriangles(triangles: Uint32Array): Map<string, number> {
  const counts = new Map<string, number>();
  for (let triangle = 0; 3 * triangle < triangles.length; triangle++) {
    const key = keyOf(vectorAt(triangles, triangle));
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}

/** Three nodes, one from each list, whose vertices make a triangle that no other face has claimed. */
function claimTriangle(
  unclaimed: Map<string, number>,
  vertexOf: Int32Array,
  [first, second, third]: number[][],
): number[] | undefined {
  for (const a of first) {
    for (const b of second) {
      for (const c of third) {
        const vertices = [vertexOf[a], vertexOf[b], vertexOf[c]];
        const key = keyOf(vertices);
        if (isDegenerate(vertices) || !unclaimed.get(key)) continue;
        unclaimed.set(key, unclaimed.get(key)! - 1);
        return [a, b, c];
      }
    }
  }
  return undefined;
}

/** The coarsest cut that has every face of the original that `triangles` show. `vertexOf` gives each node's vertex. */
export function findCut(lineage: Lineage, triangles: Uint32Array, vertexOf: Int32Array): Cut {
  const { nodeCount, faceCount, parents } = lineage.hierarchy;
  // For each node: the nearest one on or above it that has a vertex, and the highest of the unbroken line of
  // ancestors that share its vertex.
  const [nearest, highest] = [0, 1].map(() => new Int32Array(nodeCount));
  const nearestAbove = (node: number): number => (parents[node] < 0 ? NONE : nearest[parents[node]]);
  for (let node = nodeCount - 1; node >= 0; node--) {
    nearest[node] = vertexOf[node] === NONE ? nearestAbove(node) : node;
    highest[node] = vertexOf[parents[node]] === vertexOf[node] ? highest[parents[node]] : node;
  }

  /** The nodes that could stand for a face's corner `leaf`, from the finest up to where it meets another corner. */
  function candidates(leaf: number, second: number, third: number): number[] {
    const nodes = [];
    for (let node = nearest[leaf]; node !== NONE; node = nearestAbove(highest[node])) {
      if (lineage.holds(node, second) || lineage.holds(node, third)) break;
      nodes.push(node);
    }
    return nodes;
  }

  const isSplit = new Uint8Array(nodeCount);
  function splitUpFrom(lowest: number): void {
    for (let node = lowest; node >= 0 && !isSplit[node]; node = parents[node]) isSplit[node] = 1;
  }

  const unclaimed = countTriangles(triangles);
  for (const face of lineage.coarsestFirst) {
    const [a, b, c] = vectorAt(lineage.faces, face);
    const choices = [candidates(a, b, c), candidates(b, c, a), candidates(c, a, b)];
    // A stitch's fine nodes often lie on vertices of the crack's other side, so it tries the coarse ones first.
    if (face >= faceCount) for (const nodes of choices) nodes.reverse();
    const corners = claimTriangle(unclaimed, vertexOf, choices);
    if (!corners) continue;
    splitUpFrom(lineage.killedBy[face]);
    for (const node of corners) splitUpFrom(parents[highest[node]]);
  }
  return cutOf(parents, isSplit);
}
