// One primitive's attributes and triangles, in its own coordinates.
import type { GLTF } from '@gltf-transform/core';
import type { DracoDecoder } from '../../../decoders/draco.decoder.js';
import { gather } from '../../../geometry/mesh/attributes.js';
import { formatError } from '../../file-errors.js';
import { checkVertexCount, indexOutOfRange } from '../mesh-parts.js';
import { countOf, normalize, readAccessor, type Attribute } from './accessors.js';
import { loadDraco, type DracoPrimitive } from './compression.js';
import { cached, gltfExtension, type GltfFile } from './gltf-file.js';

export const enum Mode {
  Points = 0,
  Triangles = 4,
  Strip = 5,
  Fan = 6,
}

export interface Primitive {
  vertexCount: number;
  /** By their glTF names. POSITION is always there. */
  attributes: Record<string, Attribute | undefined>;
  triangles: Uint32Array;
}

function listTriangles(mode: number, indices: Uint32Array): Uint32Array {
  if (mode === Mode.Points) return new Uint32Array();
  if (mode === Mode.Triangles) return indices.subarray(0, indices.length - (indices.length % 3));
  const triangles = new Uint32Array(3 * indices.length);
  let length = 0;
  for (let at = 0; at + 2 < indices.length; at++) {
    const [a, b, c] = [indices[mode === Mode.Fan ? 0 : at], indices[at + 1], indices[at + 2]];
    if (a === b || b === c || a === c) continue;
    triangles.set(mode === Mode.Strip && at % 2 === 1 ? [a, c, b] : [a, b, c], length);
    length += 3;
  }
  return triangles.subarray(0, length);
}

/** Some exporters give every primitive all the vertices of the model, and a few triangles each. */
function withoutUnused({ attributes, triangles }: Primitive): Primitive {
  const used = Uint32Array.from(new Set(triangles)).sort();
  const numbers = new Map(Array.from(used, (vertex, number) => [vertex, number]));
  const kept = Object.entries(attributes as Record<string, Attribute>).map(([key, { values, size }]) => [
    key,
    { values: gather(values, used, size), size },
  ]);
  return {
    vertexCount: used.length,
    attributes: Object.fromEntries(kept),
    triangles: triangles.map((vertex) => numbers.get(vertex)!),
  };
}

function assemble(name: string, { attributes, indices }: Stored, mode: number): Primitive {
  const vertexCount = countOf(attributes.POSITION);
  for (const [key, attribute] of Object.entries(attributes)) {
    if (countOf(attribute) >= vertexCount) continue;
    throw formatError(name, `a primitive has fewer values of ${key} than vertices. Export it again.`);
  }
  const triangles = listTriangles(mode, indices ?? new Uint32Array(vertexCount).map((_, vertex) => vertex));
  for (let at = 0; at < triangles.length; at++) {
    if (triangles[at] >= vertexCount) throw indexOutOfRange(name, triangles[at], vertexCount, 0);
  }
  const primitive = { vertexCount, attributes, triangles };
  return triangles.length > 0 && triangles.length < vertexCount ? withoutUnused(primitive) : primitive;
}

export type AccessorReader = (index: number) => Promise<Attribute>;

const USED_ATTRIBUTE = /^(POSITION|NORMAL|COLOR_0|(TEXCOORD|JOINTS|WEIGHTS)_\d+)$/;

const usedOf = (attributes: Record<string, number>): string[] =>
  Object.keys(attributes).filter((key) => USED_ATTRIBUTE.test(key));

interface Stored {
  attributes: Record<string, Attribute>;
  indices?: Uint32Array;
}

/** Reads the accessors and primitives of one file, each once however often it is drawn. */
export class PrimitiveReader {
  readonly accessor: AccessorReader;
  readonly #gltf: GltfFile;
  readonly #primitives = new Map<GLTF.IMeshPrimitive, { weights: string; primitive: Primitive }>();
  #draco: DracoDecoder | undefined;

  constructor(gltf: GltfFile) {
    this.#gltf = gltf;
    this.accessor = cached((index) => readAccessor(gltf, index));
  }

  /** `weights` are those of the morph targets. */
  async read(definition: GLTF.IMeshPrimitive, weights: number[]): Promise<Primitive> {
    const known = this.#primitives.get(definition);
    if (known?.weights === String(weights)) return known.primitive;
    const stored = await this.#readStored(definition);
    await this.#morph(stored.attributes, definition.targets ?? [], weights);
    const primitive = assemble(this.#gltf.name, stored, definition.mode ?? Mode.Triangles);
    this.#primitives.set(definition, { weights: String(weights), primitive });
    return primitive;
  }

  async #readStored(definition: GLTF.IMeshPrimitive): Promise<Stored> {
    const draco = gltfExtension<DracoPrimitive>(definition, 'KHR_draco_mesh_compression');
    const stored: Stored = draco ? await this.#decodeDraco(definition, draco) : { attributes: {} };
    for (const key of usedOf(definition.attributes))
      stored.attributes[key] ??= await this.accessor(definition.attributes[key]);
    if (draco || definition.indices === undefined) return stored;
    return { ...stored, indices: new Uint32Array((await this.accessor(definition.indices)).values) };
  }

  async #decodeDraco(
    definition: GLTF.IMeshPrimitive,
    { bufferView, attributes }: DracoPrimitive,
  ): Promise<Stored> {
    const { name, json } = this.#gltf;
    const accessorOf = (key: string): GLTF.IAccessor => json.accessors![definition.attributes[key]];
    checkVertexCount(name, accessorOf('POSITION').count);
    const keys = usedOf(definition.attributes).filter((key) => key in attributes);
    this.#draco ??= await loadDraco(name);
    const decoded = this.#draco(
      await this.#gltf.view(bufferView),
      keys.map((key) => attributes[key]),
    );
    keys.forEach((key, at) => normalize(decoded.attributes[at].values, accessorOf(key)));
    return {
      attributes: Object.fromEntries(keys.map((key, at) => [key, decoded.attributes[at]])),
      indices: decoded.indices,
    };
  }

  async #morph(
    attributes: Stored['attributes'],
    targets: Record<string, number>[],
    weights: number[],
  ): Promise<void> {
    for (const [at, target] of targets.entries()) {
      for (const key of weights[at] ? usedOf(target).filter((key) => key in attributes) : []) {
        const { values, size } = attributes[key];
        const moves = (await this.accessor(target[key])).values;
        attributes[key] = {
          values: Float32Array.from(values, (value, k) => value + weights[at] * moves[k]),
          size,
        };
      }
    }
  }
}
