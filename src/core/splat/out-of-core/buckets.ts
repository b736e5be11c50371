import type { Vertices } from '../../geometry/mesh/attributes.js';
import { sphereAround, type Sphere } from '../../geometry/bounds.js';
import { vectorAt, type Vec3 } from '../../geometry/vector.js';
import { scannerBytes } from '../leaves/vertex-values.js';
import type { Sampling, Surfels } from '../surfels.js';
import { diagonalOf } from '../traits/bulk.js';
import type { ModelTraits } from '../traits/traits.js';
import type { Extent, ScratchFile } from './scratch.js';
import type { TopPlanes } from './top-planes.js';

/** For all the buckets' buffers together, and for one. */
const BUFFER_BYTES = 1 << 26;
const MAX_BUCKET_BUFFER_BYTES = 1 << 18;
/** A block's sphere is fixed before its splats have sizes, so it leaves room for them. */
const SPHERE_MARGIN = 1.03;

/** What all the blocks of a cloud share. */
export interface CloudLayout {
  origin: Vec3;
  traits: ModelTraits;
  sampling: Sampling;
  hasNormals: boolean;
  hasColors: boolean;
  oriented: boolean;
}

/** A record is xyz, then the bytes of rgb and intensity in one word, and then the normal if there are any. */
const wordsOf = ({ hasNormals }: CloudLayout): number => (hasNormals ? 7 : 4);
/** Where in a record that word lies, in bytes. */
const COLOR_OFFSET = 12;

/** Points sorted into blocks on disk. Each block has a bucket: a buffer that is written out whenever it is full. */
export class Buckets {
  readonly #planes: TopPlanes;
  readonly #layout: CloudLayout;
  readonly #scratch: ScratchFile;
  readonly #capacity: number;
  readonly #buffers: Float32Array;
  readonly #counts: Uint32Array;
  readonly #extents: Extent[][];
  readonly #lows: Float32Array;
  readonly #highs: Float32Array;

  constructor(planes: TopPlanes, layout: CloudLayout, scratch: ScratchFile) {
    const { blockCount } = planes;
    this.#planes = planes;
    this.#layout = layout;
    this.#scratch = scratch;
    this.#capacity = Math.floor(
      Math.min(MAX_BUCKET_BUFFER_BYTES, BUFFER_BYTES / blockCount) / (4 * wordsOf(layout)),
    );
    this.#buffers = new Float32Array(blockCount * this.#capacity * wordsOf(layout));
    this.#counts = new Uint32Array(blockCount);
    this.#extents = Array.from({ length: blockCount }, () => []);
    this.#lows = new Float32Array(3 * blockCount).fill(Infinity);
    this.#highs = new Float32Array(3 * blockCount).fill(-Infinity);
  }

  async add(points: Vertices): Promise<void> {
    const { intensities } = scannerBytes(points, this.#layout.traits);
    for (let next = 0; 3 * next < points.positions.length;) {
      const [end, full] = this.#fill(points, intensities, next);
      if (full !== undefined) await this.#flush(full);
      next = end;
    }
  }

  async close(): Promise<void> {
    for (let block = 0; block < this.#counts.length; block++) await this.#flush(block);
  }

  sphereOf(block: number): Sphere {
    const { center, radius } = sphereAround({
      min: vectorAt(this.#lows, block),
      max: vectorAt(this.#highs, block),
    });
    return { center, radius: SPHERE_MARGIN * radius };
  }

  recordsOf(block: number): Promise<Uint8Array<ArrayBuffer>> {
    return this.#scratch.read(...this.#extents[block]);
  }

  /** Goes on until the points end or a buffer is full. */
  #fill(
    { positions, normals, colors }: Vertices,
    intensities: Uint8Array | undefined,
    start: number,
  ): [end: number, full?: number] {
    const { origin, hasNormals } = this.#layout;
    const [buffers, counts, lows, highs] = [this.#buffers, this.#counts, this.#lows, this.#highs];
    const bytes = new Uint8Array(buffers.buffer);
    const words = wordsOf(this.#layout);
    for (let point = start; 3 * point < positions.length; point++) {
      const block = this.#planes.blockOf(
        Math.fround(positions[3 * point] - origin[0]),
        Math.fround(positions[3 * point + 1] - origin[1]),
        Math.fround(positions[3 * point + 2] - origin[2]),
      );
      const at = words * (block * this.#capacity + counts[block]);
      for (let axis = 0; axis < 3; axis++) {
        const value = (buffers[at + axis] = positions[3 * point + axis] - origin[axis]);
        if (value < lows[3 * block + axis]) lows[3 * block + axis] = value;
        if (value > highs[3 * block + axis]) highs[3 * block + axis] = value;
        bytes[4 * at + COLOR_OFFSET + axis] = colors ? colors[3 * point + axis] : 0;
        if (hasNormals) buffers[at + 4 + axis] = normals ? normals[3 * point + axis] : 0;
      }
      bytes[4 * at + COLOR_OFFSET + 3] = intensities ? intensities[point] : 0;
      if (++counts[block] === this.#capacity) return [point + 1, block];
    }
    return [positions.length / 3];
  }

  async #flush(block: number): Promise<void> {
    const recordBytes = 4 * wordsOf(this.#layout);
    const records = new Uint8Array(
      this.#buffers.buffer,
      block * this.#capacity * recordBytes,
      this.#counts[block] * recordBytes,
    );
    this.#extents[block].push(await this.#scratch.append(records));
    this.#counts[block] = 0;
  }
}

export function surfelsOfRecords(records: Uint8Array, layout: CloudLayout): Surfels {
  const { origin, traits, sampling, hasNormals, hasColors, oriented } = layout;
  const words = wordsOf(layout);
  const floats = new Float32Array(records.buffer, records.byteOffset, records.length / 4);
  const count = floats.length / words;
  const positions = new Float32Array(3 * count);
  const normals = hasNormals ? new Float32Array(3 * count) : undefined;
  const colors = hasColors ? new Uint8Array(3 * count) : undefined;
  const intensities = traits.colorBy === 'intensity' ? new Uint8Array(count) : undefined;
  for (let point = 0, at = 0; point < count; point++, at += words) {
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * point + axis] = floats[at + axis];
      if (normals) normals[3 * point + axis] = floats[at + 4 + axis];
      if (colors) colors[3 * point + axis] = records[4 * at + COLOR_OFFSET + axis];
    }
    if (intensities) intensities[point] = records[4 * at + COLOR_OFFSET + 3];
  }
  const cloudSize = sampling === 'auto' ? diagonalOf(traits.bulk) : undefined;
  return {
    origin,
    positions,
    vertices: new Uint32Array(count),
    normals,
    colors,
    intensities,
    oriented,
    solid: false,
    cloudSize,
  };
}
