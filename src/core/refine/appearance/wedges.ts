/**
 * A wedge is a run of corners round a vertex that share their values (Hoppe, "Efficient Implementation of
 * Progressive Meshes", 1998). A vertex on a crease or a seam has one for each side. A contraction joins the two
 * wedges at the ends of each face that it kills and no others, so values never mix across a seam.
 */
import { NumberList } from '../../formats/number-list.js';
import { faceOfEntry, type Unmeasured } from '../hierarchy.js';
import type { NodeMesh } from '../hierarchy/node-mesh.js';
import { faceOf, firstCorner, meshCorner, nextCorner } from '../simplify/collapsing-mesh.js';
import type { CornerGroups } from './corner-groups.js';

/** Which wedge each face has at each node. A node's first wedge has the node's number. */
export interface Wedges {
  /** For each node. */
  hasSeveral: Uint8Array;
  /** For each corner of the original mesh. */
  ofLeafCorner: Uint32Array;
  /** For each contraction whose node has several, where its changed faces start in `ofFanCorner`. */
  fanStarts: Uint32Array;
  ofFanCorner: Uint32Array;
}

/** The wedge of a corner of the original mesh, while `node` stands there and the face is alive. */
export function wedgeAt(
  { leafCount, touched }: Unmeasured,
  { hasSeveral, ofLeafCorner, fanStarts, ofFanCorner }: Wedges,
  corner: number,
  node: number,
): number {
  if (!hasSeveral[node]) return node;
  if (node < leafCount) return ofLeafCorner[corner];
  const face = Math.floor(corner / 3);
  const first = touched.starts[node - leafCount];
  let at = first;
  while (faceOfEntry(touched.items[at]) !== face) at++;
  return ofFanCorner[fanStarts[node - leafCount] + at - first];
}

/** A wedge of a new node. */
export interface NewWedge {
  /** Its number, which is −1 until a corner has taken it. */
  wedge: number;
  /** The children's wedges that it takes over. It may be one twice. */
  sources: [number, number];
  /** The killed faces that lay between them. */
  killed: number[];
  /** The corners that it has, in the collapsing mesh. */
  corners: number[];
}

/** Follows the wedges of a mesh through its contractions. */
export class WedgeTracker {
  count: number;

  readonly #mesh: NodeMesh;
  readonly #leaves: CornerGroups;
  /** Current only at nodes that have several. */
  readonly #ofCorner: Uint32Array;
  readonly #fanStarts: Uint32Array;
  readonly #ofFanCorner = new NumberList(Uint32Array);

  constructor(mesh: NodeMesh, leaves: CornerGroups) {
    this.count = leaves.count;
    this.#mesh = mesh;
    this.#leaves = leaves;
    this.#ofCorner = leaves.ofCorner.slice();
    this.#fanStarts = new Uint32Array(mesh.nodeCount - mesh.leafCount);
  }

  /** The wedge that a corner of the collapsing mesh has now. */
  at(corner: number): number {
    const node = this.#mesh.nodeAt(corner);
    return this.#leaves.hasSeveral[node] ? this.#ofCorner[meshCorner(corner)] : node;
  }

  /** Whether the selected contraction joins two vertices of one wedge each into one. Nearly all do, and need no `merge`. */
  joinsOneWedge(): boolean {
    const { kept, merged, collapsing, faceCount } = this.#mesh;
    const { hasSeveral } = this.#leaves;
    if (hasSeveral[kept] || hasSeveral[merged]) return false;
    return collapsing.killedCount > 0 && collapsing.killed[0] < faceCount;
  }

  /** Makes the wedges of the selected contraction's node. */
  merge(): NewWedge[] {
    const { node, leafCount, faceCount, collapsing } = this.#mesh;
    const joined = this.#joinAcrossKilledFaces();
    // For each wedge of the children, the new ones that its corners may go to.
    const bySource = new Map<number, NewWedge[]>();
    for (const each of joined)
      for (const source of each.sources) bySource.set(source, [...(bySource.get(source) ?? []), each]);
    const made: NewWedge[] = [];
    const inFan: number[] = [];
    for (let at = 0; at < collapsing.changedCount; at++) {
      const corner = collapsing.changed[at];
      inFan.push(node);
      if (faceOf(corner) >= faceCount) continue;
      const source = this.at(corner);
      // A wedge that borders no killed face lives on by itself.
      if (!bySource.has(source))
        bySource.set(source, [{ wedge: -1, sources: [source, source], killed: [], corners: [] }]);
      const chosen = this.#nearest(bySource.get(source)!, corner);
      if (chosen.wedge < 0) {
        chosen.wedge = made.length === 0 ? node : this.count++;
        made.push(chosen);
      }
      chosen.corners.push(corner);
      inFan[at] = this.#ofCorner[meshCorner(corner)] = chosen.wedge;
    }
    if (made.length > 1) {
      this.#leaves.hasSeveral[node] = 1;
      this.#fanStarts[node - leafCount] = this.#ofFanCorner.length;
      for (const wedge of inFan) this.#ofFanCorner.push(wedge);
    }
    return made;
  }

  finish(): Wedges {
    const { hasSeveral, ofCorner: ofLeafCorner } = this.#leaves;
    return { hasSeveral, ofLeafCorner, fanStarts: this.#fanStarts, ofFanCorner: this.#ofFanCorner.toArray() };
  }

  #joinAcrossKilledFaces(): NewWedge[] {
    const { kept, merged, collapsing, faceCount } = this.#mesh;
    const joined: NewWedge[] = [];
    for (let at = 0; at < collapsing.killedCount; at++) {
      const face = collapsing.killed[at];
      if (face >= faceCount) continue;
      const first = this.at(this.#mesh.cornerAt(face, kept));
      const second = this.at(this.#mesh.cornerAt(face, merged));
      const same = joined.find(({ sources }) => sources[0] === first && sources[1] === second);
      if (same) same.killed.push(face);
      else joined.push({ wedge: -1, sources: [first, second], killed: [face], corners: [] });
    }
    return joined;
  }

  /**
   * Where a seam ends, one wedge is joined to both its sides. Making them one would undo the seam edge by edge,
   * so each corner goes to the side whose killed face is nearer.
   */
  #nearest(candidates: NewWedge[], corner: number): NewWedge {
    if (candidates.length === 1) return candidates[0];
    const gapTo = ({ killed }: NewWedge): number => this.#gapBetween(firstCorner(killed[0]), corner);
    return candidates.reduce((best, other) => (gapTo(other) < gapTo(best) ? other : best));
  }

  /** Grows with the distance between the middles of two corners' faces. */
  #gapBetween(first: number, second: number): number {
    const mesh = this.#mesh;
    let [x, y, z] = [0, 0, 0];
    for (let side = 0; side < 3; side++, first = nextCorner(first), second = nextCorner(second)) {
      const [from, to] = [3 * mesh.nodeAt(first), 3 * mesh.nodeAt(second)];
      x += mesh.positions[to] - mesh.positions[from];
      y += mesh.positions[to + 1] - mesh.positions[from + 1];
      z += mesh.positions[to + 2] - mesh.positions[from + 2];
    }
    return x * x + y * y + z * z;
  }
}
