import { next, previous } from '../../geometry/mesh/corner-table.js';
import { childOfEntry, faceOfEntry, isKilled, type Unmeasured } from '../hierarchy.js';

/** The triangles round a node at the moment it is made. They are the ones that show while it is active. */
export class Fan {
  node = 0;
  kept = 0;
  merged = 0;
  /** The number of its triangles. */
  size = 0;
  /** The faces of its triangles and after them, up to `touchedCount`, those that the contraction killed. */
  readonly faces: Int32Array;
  touchedCount = 0;
  /** For each triangle, its face's corner at the node. */
  readonly corners: Int32Array;
  /** Three nodes for each triangle, `node` first. */
  readonly triangles: Uint32Array;
  /** The distance from the node to its farthest neighbour. */
  reach = 0;
  /** The node that stands at each corner of the whole mesh by now. */
  readonly nodeAt: Uint32Array;
  /** For each triangle, a 3 × 3 matrix that turns an offset from the node into its other corners' weights and a height. */
  readonly #matrices: Float64Array;
  readonly #positions: Float32Array;

  readonly #hierarchy: Unmeasured;

  constructor(hierarchy: Unmeasured, triangles: Uint32Array) {
    const faceCount = triangles.length / 3;
    this.#hierarchy = hierarchy;
    this.#positions = hierarchy.positions;
    this.nodeAt = triangles.slice();
    this.faces = new Int32Array(faceCount);
    this.corners = new Int32Array(faceCount);
    this.triangles = new Uint32Array(3 * faceCount);
    this.#matrices = new Float64Array(9 * faceCount);
  }

  /** Makes a node's contraction in `nodeAt`, and becomes its fan. The earlier ones on its faces must have been made. */
  load(node: number): void {
    const { leafCount, children, touched } = this.#hierarchy;
    const { faces, corners, triangles, nodeAt } = this;
    const index = node - leafCount;
    const first = touched.starts[index];
    this.node = node;
    this.kept = children[2 * index];
    this.merged = children[2 * index + 1];
    this.touchedCount = touched.starts[index + 1] - first;
    this.size = 0;
    for (let at = 0; at < this.touchedCount; at++) {
      const entry = touched.items[first + at];
      faces[at] = faceOfEntry(entry);
      if (isKilled(entry)) continue;
      const child = children[2 * index + childOfEntry(entry)];
      let corner = 0;
      // A degenerate face may have the child twice.
      for (let other = 3 * faces[at] + 2; other >= 3 * faces[at]; other--) {
        if (nodeAt[other] !== child) continue;
        nodeAt[other] = node;
        corner = other;
      }
      corners[this.size++] = corner;
      triangles[3 * at] = node;
      triangles[3 * at + 1] = nodeAt[next(corner)];
      triangles[3 * at + 2] = nodeAt[previous(corner)];
    }
    this.reach = 0;
    for (let at = 0; at < this.size; at++) this.#fitMatrix(at);
  }

  /**
   * The nearest triangle that `point` lies straight over or under, by less than the root of `squaredLimit`, or −1.
   * The foot's weights go to `weights`.
   */
  triangleUnder(point: Float64Array, squaredLimit: number, weights: Float64Array): number {
    const { node, size } = this;
    const matrices = this.#matrices;
    const positions = this.#positions;
    const x = point[0] - positions[3 * node];
    const y = point[1] - positions[3 * node + 1];
    const z = point[2] - positions[3 * node + 2];
    let nearest = -1;
    for (let triangle = 0, least = squaredLimit; triangle < size; triangle++) {
      const at = 9 * triangle;
      const s = matrices[at] * x + matrices[at + 1] * y + matrices[at + 2] * z;
      const t = matrices[at + 3] * x + matrices[at + 4] * y + matrices[at + 5] * z;
      if (!(s >= 0 && t >= 0 && s + t <= 1)) continue;
      const height = matrices[at + 6] * x + matrices[at + 7] * y + matrices[at + 8] * z;
      if (height * height >= least) continue;
      least = height * height;
      nearest = triangle;
      weights[0] = 1 - s - t;
      weights[1] = s;
      weights[2] = t;
    }
    return nearest;
  }

  /** Also extends `reach`. A triangle without area gets NaNs, and then no point lies over it. */
  #fitMatrix(triangle: number): void {
    const { triangles } = this;
    const positions = this.#positions;
    const matrices = this.#matrices;
    const a = 3 * this.node;
    const b = 3 * triangles[3 * triangle + 1];
    const c = 3 * triangles[3 * triangle + 2];
    const ux = positions[b] - positions[a];
    const uy = positions[b + 1] - positions[a + 1];
    const uz = positions[b + 2] - positions[a + 2];
    const vx = positions[c] - positions[a];
    const vy = positions[c + 1] - positions[a + 1];
    const vz = positions[c + 2] - positions[a + 2];
    this.reach = Math.max(
      this.reach,
      Math.sqrt(Math.max(ux * ux + uy * uy + uz * uz, vx * vx + vy * vy + vz * vz)),
    );
    const nx = uy * vz - uz * vy;
    const ny = uz * vx - ux * vz;
    const nz = ux * vy - uy * vx;
    const scale = 1 / (nx * nx + ny * ny + nz * nz);
    const toUnit = Math.sqrt(scale);
    const at = 9 * triangle;
    matrices[at] = (vy * nz - vz * ny) * scale;
    matrices[at + 1] = (vz * nx - vx * nz) * scale;
    matrices[at + 2] = (vx * ny - vy * nx) * scale;
    matrices[at + 3] = (ny * uz - nz * uy) * scale;
    matrices[at + 4] = (nz * ux - nx * uz) * scale;
    matrices[at + 5] = (nx * uy - ny * ux) * scale;
    matrices[at + 6] = nx * toUnit;
    matrices[at + 7] = ny * toUnit;
    matrices[at + 8] = nz * toUnit;
  }
}
