/** A back reference of three bytes stands for at most 264. */
export const MAX_LZF_RATIO = 88;

/** Unpacks Marc Lehmann's LZF. Undefined unless it comes to exactly `size` bytes. */
export function unpackLzf(packed: Uint8Array, size: number): Uint8Array | undefined {
  const out = new Uint8Array(size);
  let [at, to] = [0, 0];
  while (at < packed.length && to < size) {
    const control = packed[at++];
    // The top three bits are 0 before a run of literal bytes, and otherwise the length of a back reference.
    if (control < 32) {
      for (const end = at + control + 1; at < end;) out[to++] = packed[at++];
      continue;
    }
    const length = 2 + (control >> 5) + (control >> 5 === 7 ? packed[at++] : 0);
    let from = to - 1 - (((control & 31) << 8) | packed[at++]);
    if (from < 0) return undefined;
    // Byte by byte, since a reference may overlap what it writes.
    for (const end = to + length; to < end;) out[to++] = out[from++];
  }
  return to === size && at === packed.length ? out : undefined;
}
