const PAGE_BYTES = 1 << 16;
const modules = new Map<BufferSource, WebAssembly.Module>();

/** A kernel with at least so many `bytes` of memory to itself. Each is compiled once in a thread. */
export function instantiate<Kernel>(
  wasm: BufferSource,
  bytes: number,
): { kernel: Kernel; buffer: ArrayBuffer } {
  if (!modules.has(wasm)) modules.set(wasm, new WebAssembly.Module(wasm));
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  const { exports } = new WebAssembly.Instance(modules.get(wasm)!, { env: { memory } });
  return { kernel: exports as Kernel, buffer: memory.buffer };
}
