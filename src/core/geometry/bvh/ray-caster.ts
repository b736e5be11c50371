import wasm from '#kernels/cast-ray';
import { instantiateOn } from '../../kernels/instantiate.js';
import { MISS } from '../../kernels/triangle-bvh-layout.js';
import type { TriangleBvh } from './triangle-bvh.js';

interface Kernel {
  reserve(words: number, stackSize: number, backBias: number): number;
  cast(
    ox: number,
    oy: number,
    oz: number,
    dx: number,
    dy: number,
    dz: number,
    far: number,
    any: 0 | 1,
  ): number;
}

/** Finite, so that a distance can always be multiplied by. */
const FARTHEST = 1e30;

/** Casts single rays at triangles. A direction may have any length, and distances are in multiples of it. */
export class RayCaster {
  /** The tree, where the kernel holds it. The one that was given can be let go. */
  readonly bvh: TriangleBvh;
  /** Whether the last call of `nearest` met a back. */
  isBack = false;

  readonly #cast: Kernel['cast'];
  readonly #distance: Float32Array;

  constructor(bvh: TriangleBvh) {
    const memory = new WebAssembly.Memory({ initial: 1 });
    const kernel = instantiateOn<Kernel>(wasm, memory);
    const start = kernel.reserve(bvh.words.length, bvh.stackSize, bvh.backBias);
    this.bvh = { ...bvh, words: new Float32Array(memory.buffer, start, bvh.words.length) };
    this.bvh.words.set(bvh.words);
    this.#cast = kernel.cast;
    this.#distance = new Float32Array(memory.buffer, 0, 1);
  }

  /** To the last hit. After a miss it is the ray's `far`. */
  get distance(): number {
    return this.#distance[0];
  }

  /** The first triangle along the ray, or −1. Of a front and a back in one plane, it is the front. */
  nearest(ox: number, oy: number, oz: number, dx: number, dy: number, dz: number, far = FARTHEST): number {
    const found = this.#cast(ox, oy, oz, dx, dy, dz, far, 0);
    this.isBack = found !== MISS && (found & 1) === 1;
    return found >> 1;
  }

  /** A shadow ray, which ends at the first thing that it finds. */
  isBlocked(ox: number, oy: number, oz: number, dx: number, dy: number, dz: number, far = FARTHEST): boolean {
    return this.#cast(ox, oy, oz, dx, dy, dz, far, 1) !== MISS;
  }
}
