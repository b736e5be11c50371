// A GLB's container, and the buffer views and accessors of its binary chunk.
import { boundingBox } from '../../../geometry/bounds.js';

const FLOAT = 5126;
const UNSIGNED_INT = 5125;
const VERTEX_DATA = 34962;
const INDEX_DATA = 34963;

/** The file's header of 12 bytes and the JSON chunk's of 8 come before the JSON, and the buffer chunk's after it. */
const JSON_START = 20;
const CHUNK_HEADER_BYTES = 8;

const padded = (byteLength: number): number => 4 * Math.ceil(byteLength / 4);

/** Each method adds an array, and returns the index by which the JSON refers to it. */
export class GlbData {
  readonly #arrays: ArrayBufferView[] = [];
  readonly #bufferViews: object[] = [];
  readonly #accessors: object[] = [];
  #byteLength = 0;

  view(array: ArrayBufferView, target?: number): number {
    this.#bufferViews.push({ buffer: 0, byteOffset: this.#byteLength, byteLength: array.byteLength, target });
    this.#byteLength += padded(array.byteLength);
    return this.#arrays.push(array) - 1;
  }

  vectors(array: Float32Array | undefined, size: 2 | 3, { bounded = false } = {}): number | undefined {
    const description = { type: `VEC${size}`, ...(array && bounded && boundingBox(array)) };
    return array && this.#accessor(array, VERTEX_DATA, { count: array.length / size, ...description });
  }

  indices(array: Uint32Array | undefined): number | undefined {
    return array && this.#accessor(array, INDEX_DATA, { type: 'SCALAR', count: array.length });
  }

  scalars(array: Float32Array, bounds?: object): number {
    return this.#accessor(array, undefined, { type: 'SCALAR', count: array.length, ...bounds });
  }

  #accessor(array: Float32Array | Uint32Array, target: number | undefined, description: object): number {
    const componentType = array instanceof Float32Array ? FLOAT : UNSIGNED_INT;
    return this.#accessors.push({ bufferView: this.view(array, target), componentType, ...description }) - 1;
  }

  /** The whole file, given the rest of its JSON. */
  toGlb(description: object): Uint8Array<ArrayBuffer> {
    const encoder = new TextEncoder();
    const buffers = [{ byteLength: this.#byteLength }];
    const json = encoder.encode(
      JSON.stringify({ ...description, accessors: this.#accessors, bufferViews: this.#bufferViews, buffers }),
    );
    const jsonEnd = JSON_START + padded(json.length);
    const bytes = new Uint8Array(jsonEnd + CHUNK_HEADER_BYTES + this.#byteLength);
    const view = new DataView(bytes.buffer);
    bytes.set(encoder.encode('glTF'));
    view.setUint32(4, 2, true);
    view.setUint32(8, bytes.length, true);
    view.setUint32(12, jsonEnd - JSON_START, true);
    bytes.set(encoder.encode('JSON'), 16);
    bytes.fill(' '.charCodeAt(0), JSON_START, jsonEnd).set(json, JSON_START);
    view.setUint32(jsonEnd, this.#byteLength, true);
    bytes.set(encoder.encode('BIN'), jsonEnd + 4);
    let at = jsonEnd + CHUNK_HEADER_BYTES;
    for (const { buffer, byteOffset, byteLength } of this.#arrays) {
      bytes.set(new Uint8Array(buffer, byteOffset, byteLength), at);
      at += padded(byteLength);
    }
    return bytes;
  }
}
