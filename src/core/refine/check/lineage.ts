import { vectorAt } from '../../geometry/vector.js';
import { ActiveFront } from '../front.js';
import { faceOfEntry, isKilled, type VertexHierarchy } from '../hierarchy.js';
import { leafRanges, type LeafRanges } from '../hierarchy/leaf-ranges.js';

/** How the nodes of a hierarchy and the faces of its original mesh are related. */
export class Lineage {
  /** Three leaves for each face, stitches included. */
  readonly faces: Uint32Array;
  /** For each face, the node whose contraction kills it, or −1. */
  readonly killedBy: Int32Array;
  /** The faces, from the last to die to the first. */
  readonly coarsestFirst: Uint32Array;
  readonly #leaves: LeafRanges;

  constructor(readonly hierarchy: VertexHierarchy) {
    const { leafCount, nodeCount } = hierarchy;
    const finest = new ActiveFront(hierarchy);
    finest.adapt({ shouldSplit: () => true });
    this.faces = finest.corners;
    this.killedBy = new Int32Array(this.faces.length / 3).fill(-1);
    for (let node = leafCount; node < nodeCount; node++)
      for (const entry of this.#touchedBy(node))
        if (isKilled(entry)) this.killedBy[faceOfEntry(entry)] = node;
    const death = (face: number): number => (this.killedBy[face] < 0 ? nodeCount : this.killedBy[face]);
    this.coarsestFirst = Uint32Array.from(this.killedBy.keys()).sort((p, q) => death(q) - death(p));
    this.#leaves = leafRanges(hierarchy);
  }

  childrenOf(node: number): [kept: number, merged: number] {
    const { children, leafCount } = this.hierarchy;
    return [children[2 * (node - leafCount)], children[2 * (node - leafCount) + 1]];
  }

  /** Whether a leaf is on or under a node. */
  holds(node: number, leaf: number): boolean {
    const { starts, sizes } = this.#leaves;
    return starts[leaf] >= starts[node] && starts[leaf] < starts[node] + sizes[node];
  }

  /** The faces beside those that a node's contraction kills. Hoppe lets it split only while they are alive. */
  neighborFaces(node: number): number[] {
    const { coarsestCorners, faceCount } = this.hierarchy;
    const entries = [...this.#touchedBy(node)].filter((entry) => faceOfEntry(entry) < faceCount);
    const killed = entries.filter(isKilled).map(faceOfEntry);
    const changed = entries.filter((entry) => !isKilled(entry)).map(faceOfEntry);
    const children = this.childrenOf(node);
    const tips = killed
      .flatMap((face) => vectorAt(coarsestCorners, face))
      .filter((corner) => !children.includes(corner));
    const isUnderATip = (leaf: number): boolean => tips.some((tip) => this.holds(tip, leaf));
    return changed.filter((face) => vectorAt(this.faces, face).some(isUnderATip));
  }

  #touchedBy(node: number): Uint32Array {
    const { touched, leafCount } = this.hierarchy;
    return touched.items.subarray(touched.starts[node - leafCount], touched.starts[node - leafCount + 1]);
  }
}
