import { areaNormal } from '../../geometry/mesh/normals.js';
import { inSlices } from '../../slices.js';
import type { Work } from '../../work.js';
import { indicesBelow } from './indices.js';
import type { Surface } from './vertex-discs.js';

/**
 * Whether every piece of a mesh is closed and faces outwards, so that its back never shows from outside.
 * A closed piece that is inside out has a negative volume.
 */
export function* isSolid({ positions, triangles, isClosed }: Surface): Work<boolean> {
  if (!isClosed) return false;
  // Union-find: each vertex leads to the one that stands for its piece, which holds six times the piece's volume.
  const leaders = indicesBelow(positions.length / 3);
  const volumes = new Float64Array(leaders.length);
  const normal = new Float64Array(3);
  function pieceOf(vertex: number): number {
    while (leaders[vertex] !== vertex) vertex = leaders[vertex] = leaders[leaders[vertex]];
    return vertex;
  }
  yield* inSlices('solid', triangles.length / 3, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) {
      const first = triangles[3 * triangle];
      const piece = pieceOf(first);
      for (let corner = 1; corner < 3; corner++) {
        const other = pieceOf(triangles[3 * triangle + corner]);
        if (other === piece) continue;
        leaders[other] = piece;
        volumes[piece] += volumes[other];
        volumes[other] = 0;
      }
      areaNormal(positions, triangles, triangle, normal);
      for (let axis = 0; axis < 3; axis++) volumes[piece] += normal[axis] * positions[3 * first + axis];
    }
  });
  return volumes.every((volume) => volume >= 0);
}
