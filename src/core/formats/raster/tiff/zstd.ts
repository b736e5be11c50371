import { Decompress } from 'fzstd';

const DESCRIPTOR = 4;
const SINGLE_SEGMENT = 0x20;
const SMALLEST_WINDOW_LOG = 10;

/** The decoder allocates whatever window the header asks for (RFC 8878, 3.1.1.1), but needs none beyond the output. */
function withWindowWithin(packed: Uint8Array, capacity: number): Uint8Array {
  const copy = packed.slice();
  const descriptor = copy[DESCRIPTOR];
  if (descriptor & SINGLE_SEGMENT) {
    const sizeAt = DESCRIPTOR + 1 + [0, 1, 2, 4][descriptor & 3];
    const sizeBytes = copy.subarray(sizeAt, sizeAt + 2 ** (descriptor >> 6));
    if (sizeBytes.reduceRight((size, byte) => 256 * size + byte, 0) > capacity) throw new RangeError();
  } else {
    const exponent = Math.max(0, Math.ceil(Math.log2(capacity)) - SMALLEST_WINDOW_LOG);
    copy[DESCRIPTOR + 1] = Math.min(copy[DESCRIPTOR + 1], exponent << 3);
  }
  return copy;
}

/** Throws if the data is damaged, or unpacks to more than `capacity`. */
export function unpackZstd(packed: Uint8Array, capacity: number): Uint8Array {
  const blocks: Uint8Array[] = [];
  let length = 0;
  const decoder = new Decompress((block) => {
    if ((length += block.length) > capacity) throw new RangeError();
    blocks.push(block);
  });
  decoder.push(withWindowWithin(packed, capacity), true);
  const bytes = new Uint8Array(length);
  for (const block of blocks.reverse()) bytes.set(block, (length -= block.length));
  return bytes;
}
