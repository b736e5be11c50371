import { NumberList } from '../../formats/number-list.js';
import { AT_KEPT, AT_MERGED, KILLED, packEntry, type VertexHierarchy } from '../hierarchy.js';
import { faceOf, firstCorner, meshCorner } from '../simplify/collapsing-mesh.js';
import type { NodeMesh } from './node-mesh.js';

/** A contraction of a surface kills two faces and changes about seven. This leaves a little to spare. */
const USUAL_TOUCHES = 10;

/** However far away it is, a model keeps this many faces, or a third of its own if that is less. Fewer may have no volume. */
const COARSEST_FACES = 32;

/** What the contractions do to the surface's topology. */
export interface TopologyChanges {
  /** For each contraction, its `TopologyChange`. */
  kinds: Uint8Array;
  /** For each, its `CollapsingMesh.hingeCorner` if it kills every face at its two ends. Otherwise −1. */
  hinges: Int32Array;
  /** The contractions after so many leave too few faces, and are always undone. */
  usableCount: number;
}

/** Records what each contraction does to the faces, so that a split can undo it. */
export class FaceHistory {
  readonly topology: TopologyChanges;

  /** The mesh's own faces that are alive. */
  #liveCount: number;
  readonly #nodes: NodeMesh;
  readonly #starts: Uint32Array;
  readonly #items = new NumberList(Uint32Array);
  readonly #coarsestCorners: Uint32Array;

  constructor(nodes: NodeMesh) {
    const count = nodes.nodeCount - nodes.leafCount;
    this.topology = { kinds: new Uint8Array(count), hinges: new Int32Array(count).fill(-1), usableCount: 0 };
    this.#liveCount = nodes.faceCount;
    this.#nodes = nodes;
    this.#starts = new Uint32Array(count + 1);
    this.#items.reserve(USUAL_TOUCHES * count);
    this.#coarsestCorners = new Uint32Array(3 * nodes.collapsing.faceCount);
  }

  /** Records the selected contraction. */
  record(): void {
    const { collapsing, faceCount, node, leafCount } = this.#nodes;
    const { changed, changedCount, keptCount, killed, killedCount } = collapsing;
    const items = this.#items;
    for (let at = 0; at < changedCount; at++)
      items.push(packEntry(faceOf(changed[at]), at < keptCount ? AT_KEPT : AT_MERGED));
    for (let at = 0; at < killedCount; at++) {
      items.push(packEntry(killed[at], KILLED));
      this.#keepCorners(killed[at]);
      if (killed[at] < faceCount) this.#liveCount--;
    }
    this.#starts[node - leafCount + 1] = items.length;
    const { topology } = this;
    if (this.#liveCount >= Math.min(COARSEST_FACES, faceCount / 3)) topology.usableCount++;
    topology.kinds[node - leafCount] = collapsing.topologyChange();
    const hinge = changedCount === 0 ? collapsing.hingeCorner() : -1;
    if (hinge >= 0) topology.hinges[node - leafCount] = meshCorner(hinge);
  }

  finish(): Pick<VertexHierarchy, 'touched' | 'coarsestCorners' | 'rootFaces'> {
    const { collapsing } = this.#nodes;
    const rootFaces: number[] = [];
    for (let face = 0; face < collapsing.faceCount; face++)
      if (collapsing.isAlive(face)) rootFaces.push(face);
    for (const face of rootFaces) this.#keepCorners(face);
    return {
      touched: { starts: this.#starts, items: this.#items.from(0) },
      coarsestCorners: this.#coarsestCorners,
      rootFaces: Uint32Array.from(rootFaces),
    };
  }

  #keepCorners(face: number): void {
    for (let side = 0; side < 3; side++)
      this.#coarsestCorners[3 * face + side] = this.#nodes.nodeAt(firstCorner(face) + side);
  }
}
