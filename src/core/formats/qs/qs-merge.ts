/** One fragment from branches: subtrees that were encoded apart. The file is breadth first, so their levels interleave. */
import { boundingBox, boxCenter, type Sphere } from '../../geometry/bounds.js';
import { add, addScaled, distance, normalize, scale, subtract, type Vec3 } from '../../geometry/vector.js';
import { encodeColor, encodeNormal, encodeSphere, NEVER_CULL, qsTables } from './qs-codes.js';
import type { EncodedTree } from './qs-encoder.js';
import {
  childCountOf,
  fragmentBytes,
  groupBytes,
  HAS_GRANDCHILDREN,
  nodeBytes,
  OFFSET_BYTES,
  QS_HEADER_BYTES,
  SHAPE_MASK,
  shapeOf,
  writeNode,
} from './qs-layout.js';
import { fragmentHeader, storableRoot } from './qs-writer.js';

/** An encoded subtree without its bytes, and how its root looks. */
export interface Branch extends Omit<EncodedTree, 'bytes'> {
  normal: Vec3;
  color: Vec3;
}

/** A node at or above the branches' roots, with its sphere as a reader will decode it. */
interface TopNode {
  sphere: Sphere;
  code: number;
}

export interface Piece {
  /** From the start of the fragment. */
  position: number;
  bytes: Uint8Array;
}

function enclosingSphere(spheres: Sphere[]): Sphere {
  const ends = spheres.flatMap(({ center, radius }) =>
    [-radius, radius].flatMap((reach) => center.map((at) => at + reach)),
  );
  const center = boxCenter(boundingBox(ends));
  return { center, radius: Math.max(...spheres.map((part) => distance(part.center, center) + part.radius)) };
}

/** `count` equal runs of consecutive items. */
const runsOf = <Item>(items: Item[], count: number): Item[][] =>
  Array.from({ length: count }, (_, run) =>
    items.slice((run * items.length) / count, ((run + 1) * items.length) / count),
  );

/** The levels above a power of two of branches. They come first, since a branch is encoded against its decoded root. */
export class FragmentTop {
  /** The root, then each level down to the branches' own roots. */
  readonly #levels: TopNode[][];
  readonly #origin: Vec3;
  readonly #colored: boolean;

  /** `spheres` hold the branches' points, and are relative to `origin`. */
  constructor(spheres: Sphere[], origin: Vec3, colored: boolean) {
    this.#origin = origin;
    this.#colored = colored;
    this.#levels = [[{ sphere: storableRoot(enclosingSphere(spheres), origin), code: 0 }]];
    // Each level has four times the nodes of the last, but the root has two children if the power is odd.
    for (let count = Math.log2(spheres.length) % 2 ? 2 : 4; count <= spheres.length; count *= 4) {
      const parents = this.#levels.at(-1)!;
      const parentOf = (rank: number): Sphere => parents[Math.floor((rank * parents.length) / count)].sphere;
      this.#levels.push(
        runsOf(spheres, count).map((run, rank) => quantized(enclosingSphere(run), parentOf(rank))),
      );
    }
  }

  /** The sphere that a branch must be encoded against. */
  rootOf(branch: number): Sphere {
    return this.#levels.at(-1)![branch].sphere;
  }

  /** Where each level of each branch goes, and what the whole fragment comes to. */
  layOut(branches: Branch[]): { positions: number[][]; length: number; nodes: number; depth: number } {
    const positions = branches.map((): number[] => []);
    const deepest = Math.max(...branches.map(({ levelStarts }) => levelStarts.length - 1));
    let position = this.#levelStart(this.#levels.length);
    for (let level = 0; level < deepest; level++) {
      branches.forEach(({ levelStarts }, branch) => {
        if (level + 1 >= levelStarts.length) return;
        positions[branch].push(position);
        position += levelStarts[level + 1] - levelStarts[level];
      });
    }
    const nodes =
      this.#levels.slice(0, -1).flat().length + branches.reduce((sum, branch) => sum + branch.nodes, 0);
    return {
      positions,
      length: fragmentBytes(position - QS_HEADER_BYTES),
      nodes,
      depth: this.#levels.length - 1 + deepest,
    };
  }

  /** The header and the groups down to the branches' roots. */
  write(branches: Branch[]): Uint8Array {
    const { positions, length } = this.layOut(branches);
    const levels = this.#levels;
    const bytes = new Uint8Array(this.#levelStart(levels.length));
    const view = new DataView(bytes.buffer);
    const { center, radius } = levels[0][0].sphere;
    const leaves = branches.reduce((sum, branch) => sum + branch.leaves, 0);
    const root = { center: add(center, this.#origin), radius };
    bytes.set(
      fragmentHeader(length, { leaves, colored: this.#colored, root, rootShape: this.#shapeAbove(1) }),
    );
    for (let level = 1; level < levels.length; level++) this.#writeLevel(view, level, branches, positions);
    return bytes;
  }

  #writeLevel(view: DataView, level: number, branches: Branch[], positions: number[][]): void {
    const nodes = this.#levels[level];
    const isLast = level === this.#levels.length - 1;
    const groupSize = childCountOf(this.#shapeAbove(level));
    const groupUnder = (rank: number): number =>
      isLast ? positions[rank][0] : this.#levelStart(level + 1) + rank * this.#groupBytesAt(level + 1);
    let at = this.#levelStart(level);
    for (const [rank, under] of runsOf(branches, nodes.length).entries()) {
      if (rank % groupSize === 0) {
        view.setInt32(at, groupUnder(rank) - at);
        at += OFFSET_BYTES;
      }
      const shape = isLast ? under[0].rootShape : this.#shapeAbove(level + 1);
      const normal = normalize(under.map((branch) => branch.normal).reduce(add));
      const color = scale(under.map((branch) => branch.color).reduce(add), 1 / under.length);
      const normalAndCone = (encodeNormal(...normal) << 2) | NEVER_CULL;
      at = writeNode(
        view,
        at,
        nodes[rank].code,
        shape,
        normalAndCone,
        this.#colored ? encodeColor(color, 0) : undefined,
      );
    }
  }

  /** A branch's levels, each to go at its place in `positions`. The offsets in `bytes` are changed to suit. */
  piecesOf({ levelStarts, rootShape }: Branch, bytes: Uint8Array, positions: number[]): Piece[] {
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    const shiftOf = (level: number): number => positions[level] - levelStarts[level];
    // The shapes of one level tell where the groups of the next lie. A shape is in its node's second byte.
    let shapes = [rootShape];
    for (let level = 0, at = 0; level + 1 < positions.length; level++) {
      const below: number[] = [];
      for (const shape of shapes) {
        if (shape & HAS_GRANDCHILDREN) {
          view.setInt32(at, view.getInt32(at) + shiftOf(level + 1) - shiftOf(level));
          at += OFFSET_BYTES;
        }
        for (let left = childCountOf(shape); left > 0; left--, at += nodeBytes(this.#colored))
          if (childCountOf(bytes[at + 1]) > 0) below.push(bytes[at + 1] & SHAPE_MASK);
      }
      shapes = below;
    }
    return positions.map((position, level) => ({
      position,
      bytes: bytes.subarray(levelStarts[level], levelStarts[level + 1]),
    }));
  }

  /** Of the parents of a level's nodes. */
  #shapeAbove(level: number): number {
    return shapeOf(this.#levels[level].length / this.#levels[level - 1].length, true);
  }

  #groupBytesAt(level: number): number {
    return groupBytes(this.#shapeAbove(level), this.#colored);
  }

  #levelStart(level: number): number {
    if (level === 1) return QS_HEADER_BYTES;
    return this.#levelStart(level - 1) + this.#levels[level - 2].length * this.#groupBytesAt(level - 1);
  }
}

function quantized(child: Sphere, parent: Sphere): TopNode {
  const offset = scale(subtract(child.center, parent.center), 1 / parent.radius);
  const code = encodeSphere(...offset, child.radius / parent.radius, true);
  const [x, y, z, radius] = qsTables().spheres.subarray(4 * code);
  return {
    code,
    sphere: { center: addScaled(parent.center, [x, y, z], parent.radius), radius: parent.radius * radius },
  };
}
