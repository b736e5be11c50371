// A glTF's JSON, and the bytes of its buffer views. A buffer is fetched only once something drawn needs it.
import type { GLTF } from '@gltf-transform/core';
import { FigureError } from '../../../errors.js';
import { viewOf } from '../../archive/archives.js';
import type { OpenedSource } from '../../archive/unpack.js';
import { cutShort, formatError, placeOfJsonError, quote } from '../../file-errors.js';
import type { InputFile } from '../../source.js';
import { decodeText, peekText } from '../../text.js';
import { decodeMeshopt, type MeshoptView } from './compression.js';

/** Required extensions that we follow, or that change nothing in the shape or its base colour. */
const READABLE_EXTENSION =
  /material|technique|texture|light|animation|xmp|quantization|gpu_instancing|draco_mesh|meshopt|node_|interactivity|audio/i;

const oldVersion = (name: string): FigureError =>
  new FigureError('unsupported', `${name} is not in version 2 of glTF. Export it again as glTF 2.0.`);

/** A GLB has a header of 12 bytes, and then the chunks of its JSON and its buffer, each after 8 of its own. */
function splitGlb({ name, bytes }: InputFile): Uint8Array[] {
  const view = viewOf(bytes);
  if (bytes.length < 20) throw cutShort(name, 'it ends inside its header');
  if (view.getUint32(4, true) !== 2) throw oldVersion(name);
  const length = view.getUint32(8, true);
  if (length > bytes.length) throw cutShort(name, `it holds ${bytes.length} of ${length} bytes`);
  const chunks: Uint8Array[] = [];
  for (let at = 12; at + 8 <= length && chunks.length < 2; at += 8 + chunks.at(-1)!.length) {
    chunks.push(bytes.subarray(at + 8, at + 8 + view.getUint32(at, true)));
  }
  return chunks;
}

function parseJson(file: InputFile): GLTF.IGLTF {
  const text = decodeText(file);
  try {
    return JSON.parse(text);
  } catch (thrown) {
    throw formatError(
      placeOfJsonError(file.name, text, thrown as SyntaxError),
      'its JSON is truncated or damaged. Export it again.',
    );
  }
}

function checkSupport(name: string, json: GLTF.IGLTF): void {
  if (!json.asset) throw formatError(name, 'this JSON has no "asset", so it is not glTF.');
  if (!String(json.asset.version).startsWith('2')) throw oldVersion(name);
  const extension = json.extensionsRequired?.find((required) => !READABLE_EXTENSION.test(required));
  if (extension === undefined) return;
  throw new FigureError(
    'unsupported',
    `${name} requires the glTF extension ${quote(extension)}. Export it without that.`,
  );
}

/** The bytes of a `data:` URI, or else the name of the file that the URI stands for. */
export function resolveUri(uri: string): Uint8Array | string {
  // Exporters do not all escape their names, so a lone % stands for itself.
  if (!uri.startsWith('data:')) return uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent);
  const text = atob(uri.slice(uri.indexOf(',') + 1));
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

export const isCount = (value: number): boolean => Number.isInteger(value) && value >= 0;

export const gltfExtension = <Extension>(
  owner: GLTF.IProperty | undefined,
  name: string,
): Extension | undefined => owner?.extensions?.[name] as Extension | undefined;

/** Runs `make` once for each index. */
export function cached<Value>(make: (index: number) => Value): (index: number) => Value {
  const values = new Map<number, Value>();
  return (index) => {
    if (!values.has(index)) values.set(index, make(index));
    return values.get(index)!;
  };
}

export interface GltfFile {
  name: string;
  json: GLTF.IGLTF;
  /** The bytes of a buffer view, decompressed. */
  view(index: number): Promise<Uint8Array>;
}

export function openGltf({ file, findCompanion }: OpenedSource): GltfFile {
  const { name } = file;
  const [jsonBytes, binary] = peekText(file, 4) === 'glTF' ? splitGlb(file) : [file.bytes];
  const json = parseJson({ name, bytes: jsonBytes });
  checkSupport(name, json);

  const buffer = cached(async (index): Promise<Uint8Array> => {
    const { uri } = json.buffers![index];
    const place = uri ? resolveUri(uri) : (binary ?? new Uint8Array());
    const bytes = typeof place === 'string' ? (await findCompanion(place))?.bytes : place;
    if (bytes) return bytes;
    throw new FigureError(
      'fetch',
      `${name} keeps its geometry in ${quote(String(place))}, which was not found. Put it beside the model, or open both together.`,
    );
  });

  const view = cached(async (index): Promise<Uint8Array> => {
    const plain = json.bufferViews![index];
    const packed =
      gltfExtension<MeshoptView>(plain, 'EXT_meshopt_compression') ??
      gltfExtension<MeshoptView>(plain, 'KHR_meshopt_compression');
    const { buffer: bufferIndex, byteOffset = 0, byteLength } = packed ?? plain;
    const whole = await buffer(bufferIndex);
    if (!isCount(byteOffset) || !(byteOffset + byteLength <= whole.length))
      throw cutShort(name, `buffer view ${index} reaches past the end of its buffer`);
    const bytes = whole.subarray(byteOffset, byteOffset + byteLength);
    return packed ? decodeMeshopt(name, bytes, packed) : bytes;
  });

  return { name, json, view };
}
