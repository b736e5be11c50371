import { instantiateOn } from '../../kernels/instantiate.js';
import type { Work } from '../../work.js';

const WASM_PAGE_BYTES = 1 << 16;
/** Each kernel keeps small tables of its own at the start of the memory, for the length of one call or one task. */
const TABLE_BYTES = 1 << 15;
/** Arrays start on a multiple of this, and lie this far apart, since a SIMD load may start at an array's last number. */
const ALIGNMENT = 16;

type Values = Float32Array | Uint32Array | Uint8Array;

type ValuesType<Packed> = new (buffer: ArrayBuffer, byteOffset: number, length: number) => Packed;

/**
 * One memory for the WebAssembly kernels of a build, so that what one writes, the next can read where it lies.
 * A kernel knows an array by its `byteOffset`.
 */
export class KernelMemory {
  /** The one that was used last. The system takes as long to map fresh pages as a kernel takes to fill them. */
  static #idle: WeakRef<KernelMemory> | undefined;

  readonly #memory = new WebAssembly.Memory({ initial: 1 });
  readonly #instances = new Map<Uint8Array, unknown>();
  #end = 0;

  /** Runs `work` with room for `bytes` of arrays. Its result must hold copies of them, as they then go to other work. */
  static *lend<Result>(bytes: number, work: (memory: KernelMemory) => Work<Result>): Work<Result> {
    const lent = KernelMemory.#idle?.deref() ?? new KernelMemory();
    KernelMemory.#idle = undefined;
    // The extra page holds the tables and the gaps between arrays.
    const lacking = WASM_PAGE_BYTES + bytes - lent.#memory.buffer.byteLength;
    if (lacking > 0) lent.#memory.grow(Math.ceil(lacking / WASM_PAGE_BYTES));
    lent.#end = TABLE_BYTES;
    const result = yield* work(lent);
    KernelMemory.#idle = new WeakRef(lent);
    return result;
  }

  /** The functions of a kernel, working on this memory. */
  kernel<Exports>(wasm: Uint8Array<ArrayBuffer>): Exports {
    if (!this.#instances.has(wasm)) this.#instances.set(wasm, instantiateOn(wasm, this.#memory));
    return this.#instances.get(wasm) as Exports;
  }

  /** The array is not cleared: it holds whatever earlier work left there. */
  allocate<Packed extends Values>(Type: ValuesType<Packed>, length: number): Packed {
    const values = new Type(this.#memory.buffer, this.#end, length);
    this.#end += ALIGNMENT * (Math.ceil(values.byteLength / ALIGNMENT) + 1);
    return values;
  }

  /** Gives back the room of an array, and of all that came after it. */
  freeFrom({ byteOffset }: Values): void {
    this.#end = byteOffset;
  }

  /** Where an array lies. One from elsewhere is copied in. */
  addressOf({ buffer, byteOffset, byteLength }: Values): number {
    if (buffer === this.#memory.buffer) return byteOffset;
    const copy = this.allocate(Uint8Array, byteLength);
    copy.set(new Uint8Array(buffer, byteOffset, byteLength));
    return copy.byteOffset;
  }
}
