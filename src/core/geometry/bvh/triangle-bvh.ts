// A BVH of triangles with four children a node and four triangles a leaf, so that SIMD tests each at once (Wald,
// Benthin and Boulos, "Getting rid of packets", 2008). It is made by collapsing a binary one.
import {
  BLOCK_PLANE,
  BLOCK_TRIANGLES,
  BLOCK_U,
  BLOCK_V,
  BLOCK_WORDS,
  LANES,
  NODE_BOUNDS,
  NODE_CHILDREN,
  NODE_WORDS,
} from '../../kernels/triangle-bvh-layout.js';
import { inSlices, progressOf, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { boundsOffset, buildBvh, firstChild, firstSlot, primitiveCount, type Bvh } from '../bvh.js';

/** Plain data, so that it can be sent to other workers. kernels/triangle-bvh-layout.ts says what the words mean. */
export interface TriangleBvh {
  words: Float32Array;
  /** The most entries that a traversal's stack holds. */
  stackSize: number;
  /** A back counts as this much farther from a ray's origin than it is, and so loses to a front in its plane. */
  backBias: number;
}

/** Triangles block rays this share of the scale past their edges, which closes cracks that rounding would open. */
const RIM = 4e-7;
const BACK_BIAS = 3 * RIM;
const NODES_PER_STEP = 2048;

const step = stepsOf('build', { measure: 1, split: 14, pack: 5 });

/** The hierarchy of the triangles' own boxes, from which `packTriangleBvh` starts. */
export function* binaryTriangleBvh(positions: ArrayLike<number>, triangles: ArrayLike<number>): Work<Bvh> {
  const boxes = new Float64Array(2 * triangles.length);
  const measure = (start: number, end: number): void => {
    for (let triangle = start; triangle < end; triangle++) {
      for (let axis = 0; axis < 3; axis++) {
        const a = positions[3 * triangles[3 * triangle] + axis];
        const b = positions[3 * triangles[3 * triangle + 1] + axis];
        const c = positions[3 * triangles[3 * triangle + 2] + axis];
        boxes[6 * triangle + axis] = Math.min(a, b, c);
        boxes[6 * triangle + axis + 3] = Math.max(a, b, c);
      }
    }
  };
  yield* step('measure', inSlices('build', triangles.length / 3, measure));
  return yield* step('split', buildBvh(boxes, { leafSize: LANES, fillsLeaves: true }));
}

function halfAreaOf({ bounds }: Bvh, node: number): number {
  const at = boundsOffset(node);
  const x = bounds[at + 3] - bounds[at];
  const y = bounds[at + 4] - bounds[at + 1];
  const z = bounds[at + 5] - bounds[at + 2];
  return x * y + y * z + z * x;
}

/** Up to four nodes that together hold what `node` does. The largest is opened first, since most rays meet it. */
export function widen(bvh: Bvh, node: number): number[] {
  const children = [node];
  while (children.length < LANES) {
    let largest = -1;
    for (let lane = 0; lane < children.length; lane++) {
      if (primitiveCount(bvh.links, children[lane]) > 0) continue;
      if (largest < 0 || halfAreaOf(bvh, children[lane]) > halfAreaOf(bvh, children[largest])) largest = lane;
    }
    if (largest < 0) break;
    children[largest] = firstChild(bvh.links, children[largest]);
    children.push(children[largest] + 1);
  }
  return children;
}

/** Writes one lane of a block. A triangle without area is left as zeros, which no ray hits. */
function writeTriangle(
  words: Float32Array,
  at: number,
  positions: ArrayLike<number>,
  [a, b, c]: number[],
  rim: number,
): void {
  const ux = positions[b] - positions[a];
  const uy = positions[b + 1] - positions[a + 1];
  const uz = positions[b + 2] - positions[a + 2];
  const vx = positions[c] - positions[a];
  const vy = positions[c + 1] - positions[a + 1];
  const vz = positions[c + 2] - positions[a + 2];
  const lengthU = Math.sqrt(ux * ux + uy * uy + uz * uz);
  const lengthV = Math.sqrt(vx * vx + vy * vy + vz * vz);
  const lengthW = Math.sqrt((ux - vx) ** 2 + (uy - vy) ** 2 + (uz - vz) ** 2);
  // u + v ≤ 1 is the least exact of the three tests unless its edge is the longest.
  if (lengthW < 0.99 * Math.max(lengthU, lengthV)) return writeTriangle(words, at, positions, [b, c, a], rim);
  const doubleArea = Math.sqrt(
    (uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2,
  );
  if (!(doubleArea > 0)) return;
  const nx = (uy * vz - uz * vy) / doubleArea;
  const ny = (uz * vx - ux * vz) / doubleArea;
  const nz = (ux * vy - uy * vx) / doubleArea;
  const writePlane = (row: number, x: number, y: number, z: number, extra: number, scale: number): void => {
    words[at + row] = scale * x;
    words[at + row + LANES] = scale * y;
    words[at + row + 2 * LANES] = scale * z;
    words[at + row + 3 * LANES] =
      scale * (extra - x * positions[a] - y * positions[a + 1] - z * positions[a + 2]);
  };
  // u and v are distances from two edges, each moved out by the rim, and scaled so that u + v is 1 at the third's rim.
  const widened = 1 / (doubleArea + rim * (lengthU + lengthV + lengthW));
  writePlane(BLOCK_PLANE, nx, ny, nz, 0, 1);
  writePlane(BLOCK_U, vy * nz - vz * ny, vz * nx - vx * nz, vx * ny - vy * nx, rim * lengthV, widened);
  writePlane(BLOCK_V, ny * uz - nz * uy, nz * ux - nx * uz, nx * uy - ny * ux, rim * lengthU, widened);
}

function sizeOf({ bounds }: Bvh): number {
  return 2 * Math.max(0, ...bounds.subarray(0, 6).map(Math.abs));
}

/** `scale` is the size of the part of the scene that matters, which should lie about the origin. */
export function* packTriangleBvh(
  bvh: Bvh,
  positions: ArrayLike<number>,
  triangles: ArrayLike<number>,
  scale = sizeOf(bvh),
): Work<TriangleBvh> {
  const { bounds, links, order } = bvh;
  // A binary tree of n leaves has 2n − 1 nodes, each with two links.
  const leafCount = Math.ceil(links.length / 4);
  // A node that is not full has only leaves, and at least two.
  const words = new Float32Array(leafCount * BLOCK_WORDS + (Math.ceil((2 * leafCount) / 3) + 1) * NODE_WORDS);
  const integers = new Int32Array(words.buffer);
  // A box must hold its triangles' rims, and their backs where the bias puts them.
  const padding = 2 * BACK_BIAS * scale;
  let end = NODE_WORDS;

  const addBlock = (leaf: number): number => {
    for (let lane = 0; lane < primitiveCount(links, leaf); lane++) {
      const triangle = order[firstSlot(links, leaf) + lane];
      const at = 3 * triangle;
      const corners = [3 * triangles[at], 3 * triangles[at + 1], 3 * triangles[at + 2]];
      writeTriangle(words, end + lane, positions, corners, RIM * scale);
      integers[end + BLOCK_TRIANGLES + lane] = triangle;
    }
    return (end += BLOCK_WORDS) - BLOCK_WORDS;
  };

  const pending = [{ children: leafCount > 0 ? widen(bvh, 0) : [], at: 0 }];
  for (let task = pending.pop(), done = 1; task; task = pending.pop(), done++) {
    const { children, at } = task;
    for (let lane = 0; lane < LANES; lane++) {
      const isUsed = lane < children.length;
      const from = isUsed ? boundsOffset(children[lane]) : 0;
      for (let axis = 0, row = at + NODE_BOUNDS + lane; axis < 3; axis++, row += 2 * LANES) {
        words[row] = isUsed ? bounds[from + axis] - padding : Infinity;
        words[row + LANES] = isUsed ? bounds[from + axis + 3] + padding : -Infinity;
      }
      if (!isUsed) continue;
      if (primitiveCount(links, children[lane]) > 0) {
        integers[at + NODE_CHILDREN + lane] = ~addBlock(children[lane]);
      } else {
        pending.push({ children: widen(bvh, children[lane]), at: end });
        integers[at + NODE_CHILDREN + lane] = end;
        end += NODE_WORDS;
      }
    }
    if (done % NODES_PER_STEP === 0) yield progressOf('build', end, words.length);
  }
  return { words: words.subarray(0, end), stackSize: LANES * (bvh.depth + 1), backBias: BACK_BIAS * scale };
}

/** Rays are cast in single precision, so `positions` should lie about the origin. */
export function* buildTriangleBvh(
  positions: ArrayLike<number>,
  triangles: ArrayLike<number>,
): Work<TriangleBvh> {
  const bvh = yield* binaryTriangleBvh(positions, triangles);
  return yield* step('pack', packTriangleBvh(bvh, positions, triangles));
}
