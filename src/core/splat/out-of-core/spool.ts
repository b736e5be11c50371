import { finitePoints } from '../../formats/cloud/finite-points.js';
import { collectPoints, type PointBatch } from '../../formats/cloud/point-stream.js';
import { selectVertices, type Vertices } from '../../geometry/mesh/attributes.js';
import { boundingBox, emptyBox, growBox } from '../../geometry/bounds.js';
import { PLAIN_COLOR } from '../../geometry/sphere-tree.js';
import { hasAllNormals, visibleIndices } from '../leaves/cloud-surfels.js';
import { stratified } from '../leaves/indices.js';
import type { Extent, ScratchFile } from './scratch.js';

/** A `.qs` has no use for classes. */
const ARRAYS = {
  positions: Float64Array,
  normals: Float32Array,
  intensities: Float32Array,
  colors: Uint8Array,
};
type Name = keyof typeof ARRAYS;
const NAMES = Object.keys(ARRAYS) as Name[];

interface Batch {
  count: number;
  section: number;
  hasWideColors: boolean;
  extents: Partial<Record<Name, Extent>>;
}

/**
 * The points of several files, on disk. Unpacking a LAZ takes longer than all the passes that follow, so it is done
 * once. Files, and sections of a file, may be added at the same time: the order of the points is that of their numbers.
 */
export class Spool {
  count = 0;
  /** How many points were left out for having no position. */
  withoutPosition = 0;
  readonly bounds = emptyBox();
  /** Every point has a normal. */
  oriented = true;

  readonly #scratch: ScratchFile;
  readonly #files: Batch[][] = [];

  constructor(scratch: ScratchFile) {
    this.#scratch = scratch;
  }

  has(name: Name): boolean {
    return this.#files.flat().some(({ extents }) => extents[name]);
  }

  async add(file: number, batch: PointBatch, section = 0): Promise<void> {
    const finite = finitePoints(batch);
    const { opacities } = finite;
    const points = opacities ? selectVertices(finite, visibleIndices(opacities)) : finite;
    const count = points.positions.length / 3;
    this.withoutPosition += (batch.positions.length - finite.positions.length) / 3;
    if (count === 0) return;
    const { min, max } = boundingBox(points.positions);
    growBox(this.bounds, min);
    growBox(this.bounds, max);
    this.count += count;
    this.oriented &&= !!points.normals && hasAllNormals(points.normals);
    const extents: Batch['extents'] = {};
    (this.#files[file] ??= []).push({ count, section, hasWideColors: !!batch.hasWideColors, extents });
    for (const name of NAMES) {
      const values = points[name];
      if (values)
        extents[name] = await this.#scratch.append(
          new Uint8Array(values.buffer, values.byteOffset, values.byteLength),
        );
    }
  }

  async *batches(): AsyncGenerator<Vertices> {
    const hasColors = this.has('colors');
    for (const batches of this.#files.filter(Boolean)) {
      // A file with no colour is plain beside the coloured ones. In one that has some, the rest is black.
      const isPlain = hasColors && !batches.some(({ extents }) => extents.colors);
      const isWide = batches.some(({ hasWideColors }) => hasWideColors);
      for (const { count, hasWideColors, extents } of batches.toSorted((a, b) => a.section - b.section)) {
        const points: Record<string, unknown> = {};
        for (const name of NAMES)
          if (extents[name])
            points[name] = new ARRAYS[name]((await this.#scratch.read(extents[name])).buffer);
        if (isWide && !hasWideColors) delete points.colors;
        if (isPlain) points.colors = new Uint8Array(3 * count).map((_, at) => PLAIN_COLOR[at % 3]);
        yield points as unknown as Vertices;
      }
    }
  }

  /** `size` of the points, taken evenly, or all of them if there are no more. */
  sample(size: number): Promise<Vertices> {
    const chosen = stratified(this.count, size);
    const all = this.batches();
    async function* batches(): AsyncGenerator<Vertices> {
      let [first, next] = [0, 0];
      for await (const batch of all) {
        const start = next;
        const end = first + batch.positions.length / 3;
        while (next < chosen.length && chosen[next] < end) next++;
        yield selectVertices(
          batch,
          chosen.slice(start, next).map((point) => point - first),
        );
        first = end;
      }
    }
    return collectPoints({ count: chosen.length, batches });
  }
}
