// A glTF accessor as plain numbers: unstrided, with its sparse values put in and its integers normalised.
import type { GLTF } from '@gltf-transform/core';
import { viewOf } from '../../archive/archives.js';
import { formatError } from '../../file-errors.js';
import { copyColumn, NumberType, TYPE_BYTES } from '../../numbers.js';
import { checkVertexCount } from '../mesh-parts.js';
import { isCount, type GltfFile } from './gltf-file.js';

/** `size` numbers to an element. */
export interface Attribute {
  values: Float32Array | Uint32Array;
  size: number;
}

export const countOf = ({ values, size }: Attribute): number => values.length / size;

const COMPONENT_TYPES: Record<number, NumberType> = {
  5120: NumberType.Int8,
  5121: NumberType.Uint8,
  5122: NumberType.Int16,
  5123: NumberType.Uint16,
  5125: NumberType.Uint32,
  5126: NumberType.Float32,
};
const LARGEST_INTEGERS: Record<number, number> = { 5120: 127, 5121: 255, 5122: 32_767, 5123: 65_535 };
const SIZES: Record<string, number> = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

/** Scales integers to the range from 0 or -1 to 1, in place, if the accessor says so. */
export function normalize(values: Attribute['values'], { normalized, componentType }: GLTF.IAccessor): void {
  const largest = LARGEST_INTEGERS[componentType];
  if (!normalized || !largest) return;
  for (let at = 0; at < values.length; at++) values[at] = Math.max(values[at] / largest, -1);
}

export async function readAccessor(gltf: GltfFile, index: number): Promise<Attribute> {
  const { name, json } = gltf;
  const accessor = json.accessors![index];
  const { count, sparse, componentType } = accessor;
  const size = SIZES[accessor.type];
  const tooMuchData = (): Error =>
    formatError(name, `accessor ${index} declares more data than the file holds. Export it again.`);

  async function read(
    { bufferView, byteOffset = 0 }: { bufferView?: number; byteOffset?: number },
    count: number,
    size: number,
    componentType: number,
  ): Promise<Attribute['values']> {
    const type = COMPONENT_TYPES[componentType];
    const Values = type === NumberType.Uint32 ? Uint32Array : Float32Array;
    if (!isCount(count)) throw tooMuchData();
    if (bufferView === undefined) {
      // It is all zeros, but for its sparse values.
      checkVertexCount(name, count);
      return new Values(count * size);
    }
    const bytes = await gltf.view(bufferView);
    const elementBytes = size * TYPE_BYTES[type];
    const rowBytes = json.bufferViews![bufferView].byteStride || elementBytes;
    const end = byteOffset + (count - 1) * rowBytes + elementBytes;
    if (!(isCount(byteOffset) && rowBytes >= elementBytes && end <= bytes.length)) throw tooMuchData();
    const values = new Values(count * size);
    for (let part = 0; part < size; part++) {
      const start = byteOffset + part * TYPE_BYTES[type];
      copyColumn({ view: viewOf(bytes), littleEndian: true, start, rowBytes }, type, values, part, size);
    }
    return values;
  }

  const values = await read(accessor, count, size, componentType);
  if (sparse) {
    const places = await read(sparse.indices, sparse.count, 1, sparse.indices.componentType);
    const given = await read(sparse.values, sparse.count, size, componentType);
    places.forEach((place, entry) =>
      values.set(given.subarray(size * entry, size * (entry + 1)), size * place),
    );
  }
  normalize(values, accessor);
  return { values, size };
}
