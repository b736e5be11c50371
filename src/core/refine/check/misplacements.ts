/** Where the classic misreadings of a contraction put the nodes. */
import { add, lerp, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';
import type { Lineage } from './lineage.js';

interface Misplacement {
  code: string;
  cause: string;
  positions: (lineage: Lineage) => Float64Array;
}

interface Contraction {
  kept: Vec3;
  merged: Vec3;
  offset: Vec3;
  /** Where the kept vertex is in the original mesh. */
  original: Vec3;
}

/** The positions of all nodes, if each parent is put where `place` says. */
const placedBy =
  (place: (contraction: Contraction) => Vec3) =>
  (lineage: Lineage): Float64Array => {
    const { positions, leafCount, nodeCount, vertexIds } = lineage.hierarchy;
    const placed = Float64Array.from(positions);
    for (let node = leafCount; node < nodeCount; node++) {
      const [kept, merged] = lineage.childrenOf(node);
      const contraction = {
        kept: vectorAt(placed, kept),
        merged: vectorAt(placed, merged),
        offset: subtract(vectorAt(positions, node), vectorAt(positions, kept)),
        original: vectorAt(positions, vertexIds[node]),
      };
      placed.set(place(contraction), 3 * node);
    }
    return placed;
  };

function neverRestored(lineage: Lineage): Float64Array {
  const { positions, leafCount, nodeCount } = lineage.hierarchy;
  const placed = Float64Array.from(positions);
  for (let node = nodeCount - 1; node >= leafCount; node--)
    placed.set(vectorAt(placed, node), 3 * lineage.childrenOf(node)[0]);
  return placed;
}

export const MISPLACEMENTS: Misplacement[] = [
  {
    code: 'offset-ignored',
    cause: 'The kept vertex stays where it was.',
    positions: placedBy(({ kept }) => kept),
  },
  {
    code: 'offset-subtracted',
    cause: 'The offset is subtracted.',
    positions: placedBy(({ kept, offset }) => subtract(kept, offset)),
  },
  {
    code: 'offset-from-merged',
    cause: 'The offset is added to vertex j.',
    positions: placedBy(({ merged, offset }) => add(merged, offset)),
  },
  {
    code: 'offset-from-original',
    cause:
      'The offset is added to the position in the original mesh, as if no earlier contraction had moved it.',
    positions: placedBy(({ original, offset }) => add(original, offset)),
  },
  {
    code: 'midpoint',
    cause: 'Each parent is midway between its children.',
    positions: placedBy(({ kept, merged }) => lerp(kept, merged, 0.5)),
  },
  {
    code: 'position-not-restored',
    cause: 'A split leaves vertex i at its parent’s position.',
    positions: neverRestored,
  },
];
