const PAGE_BYTES = 1 << 16;
const modules = new Map<BufferSource, WebAssembly.Module>();

/** A kernel's functions, working on `memory`. Each kernel is compiled once in a thread. */
export function instantiateOn<Kernel>(
  wasm: BufferSource,
  memory: WebAssembly.Memory,
  imports?: WebAssembly.Imports,
): Kernel {
  if (!modules.has(wasm)) modules.set(wasm, new WebAssembly.Module(wasm));
  return new WebAssembly.Instance(modules.get(wasm)!, { env: { memory }, ...imports }).exports as Kernel;
}

/** A kernel with at least so many `bytes` of memory to itself. */
export function instantiate<Kernel>(
  wasm: BufferSource,
  bytes: number,
): { kernel: Kernel; buffer: ArrayBuffer } {
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
  return { kernel: instantiateOn<Kernel>(wasm, memory), buffer: memory.buffer };
}
