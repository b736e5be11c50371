import wasm from '#kernels/trace-shapes';
import { boundsOffset, firstSlot, primitiveCount, type Bvh } from '../../geometry/bvh.js';
import type { ScratchRay } from '../../geometry/bvh/scratch-ray.js';
import { widen } from '../../geometry/bvh/triangle-bvh.js';
import { instantiate } from '../../kernels/instantiate.js';
import { NORMAL, RAY, RAY_FAR, STACK, STACK_ENTRY } from '../../kernels/trace-shapes-layout.js';
import { LANES, NODE_BOUNDS, NODE_CHILDREN, NODE_WORDS } from '../../kernels/triangle-bvh-layout.js';

interface Kernel {
  setScene(nodes: number, order: number, shapes: number, largestCoordinate: number): void;
  trace(anyHit: number): number;
}

/** The nodes of a tree with four children each, from the root, as lists of the binary tree's nodes. */
function wideNodes(bvh: Bvh): number[][] {
  const nodes = [widen(bvh, 0)];
  for (const children of nodes)
    for (const child of children) if (primitiveCount(bvh.links, child) === 0) nodes.push(widen(bvh, child));
  return nodes;
}

function writeTree({ bounds, links }: Bvh, nodes: number[][], words: Float32Array, order: Int32Array): void {
  const integers = new Int32Array(words.buffer, words.byteOffset, words.length);
  let nextNode = 1;
  nodes.forEach((children, node) => {
    for (let lane = 0, at = node * NODE_WORDS; lane < LANES; lane++, at++) {
      const child: number | undefined = children[lane];
      for (let axis = 0, row = at + NODE_BOUNDS; axis < 3; axis++, row += 2 * LANES) {
        words[row] = child === undefined ? Infinity : bounds[boundsOffset(child) + axis];
        words[row + LANES] = child === undefined ? -Infinity : bounds[boundsOffset(child) + axis + 3];
      }
      if (child === undefined) continue;
      const count = primitiveCount(links, child);
      integers[at + NODE_CHILDREN] = count > 0 ? ~firstSlot(links, child) : NODE_WORDS * nextNode++;
      // A leaf stores no count. Its last shape is marked instead, by the complement of its index.
      if (count > 0) order[firstSlot(links, child) + count - 1] ^= -1;
    }
  });
}

/** Rays against packed shapes, of which there must be at least one. All are two-sided. */
export class ShapeTracer {
  /** The shapes, where the kernel holds them. Those that were given can be let go. */
  readonly shapes: Float64Array;
  /** At the last hit, of any length and to either side. */
  readonly normal: Float64Array;

  readonly #trace: Kernel['trace'];
  readonly #doubles: Float64Array;

  constructor(shapes: Float64Array, bvh: Bvh) {
    const nodes = wideNodes(bvh);
    // The kernel's memory holds its stack, the nodes, the shapes and their order. Nodes are read 16 bytes at a time.
    const nodesStart = 16 * Math.ceil((STACK + STACK_ENTRY * LANES * (bvh.depth + 1)) / 16);
    const shapesStart = nodesStart + 4 * NODE_WORDS * nodes.length;
    const orderStart = shapesStart + shapes.byteLength;
    const { kernel, buffer } = instantiate<Kernel>(wasm, orderStart + bvh.order.byteLength);
    const rootBounds = bvh.bounds.subarray(0, 6);
    kernel.setScene(nodesStart, orderStart, shapesStart, Math.max(...rootBounds.map(Math.abs)));
    const order = new Int32Array(buffer, orderStart, bvh.order.length);
    order.set(bvh.order);
    writeTree(bvh, nodes, new Float32Array(buffer, nodesStart, NODE_WORDS * nodes.length), order);
    this.shapes = new Float64Array(buffer, shapesStart, shapes.length);
    this.shapes.set(shapes);
    this.normal = new Float64Array(buffer, 8 * NORMAL, 3);
    this.#doubles = new Float64Array(buffer, 0, NORMAL);
    this.#trace = kernel.trace;
  }

  /** The index of the nearest shape that the ray hits, or with `anyHit` of the first found. Else −1. */
  find(ray: ScratchRay, anyHit: boolean): number {
    ray.writeTo(this.#doubles, RAY);
    const index = this.#trace(anyHit ? 1 : 0);
    ray.far = this.#doubles[RAY_FAR];
    return index;
  }
}
