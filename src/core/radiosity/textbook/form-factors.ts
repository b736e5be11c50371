// The form factor from a patch to an element is the sum of the weights of the hemicube's cells that see the element.
import type { Work } from '../../work.js';
import type { SolverOptions } from '../options.js';
import { Hemicube, NOTHING } from './hemicube.js';
import { subdividing } from './progress.js';
import { ItemBuffer } from './rendering/item-buffer.js';
import { Locator } from './rendering/locator.js';
import type { Substructure } from './substructure.js';

/** A sparse row of the matrix: the form factors from one patch to the elements that it sees, and to the sky. */
export interface Row {
  elements: Uint32Array;
  factors: Float32Array;
  sky: number;
}

/** Cells along the top. With fewer, the cells show as a pattern on the walls. */
const DEFAULT_RESOLUTION = 200;
/** Rows past this many bytes in all are computed again whenever they are needed. */
const ROW_MEMORY = 300e6;
/** The bytes that a row takes besides its numbers. */
const ROW_OVERHEAD = 400;

export class FormFactors {
  /** The memory that the kept rows take. */
  bytes = 0;

  readonly #mesh: Substructure;
  readonly #itemBuffer: ItemBuffer;
  readonly #memory: number;
  readonly #rows = new Map<number, Row>();
  /** For each element, the weights summed so far for the current row. They are all 0 between rows. */
  readonly #sums: Float64Array;

  private constructor(
    mesh: Substructure,
    readonly cube: Hemicube,
    locator: Locator,
    memory: number,
  ) {
    this.#mesh = mesh;
    this.#itemBuffer = new ItemBuffer(cube, mesh.room.occluders, locator);
    this.#memory = memory;
    this.#sums = new Float64Array(mesh.elements.length);
  }

  static *of(mesh: Substructure, options: SolverOptions, memory = ROW_MEMORY): Work<FormFactors> {
    const { hemicube = DEFAULT_RESOLUTION, normalizeFormFactors: normalize } = options;
    const cube = new Hemicube(2 * Math.ceil(hemicube / 2), { normalize });
    const locator = yield* subdividing('locator', Locator.of(mesh.roots, mesh.elements.length));
    return new FormFactors(mesh, cube, locator, memory);
  }

  /** For each cell of the hemicube on a patch: an element, `NOTHING` or `BACK`. It is valid until the next call. */
  render(patch: number): Int32Array {
    const { hemicubeFrame } = this.#mesh.patches[patch];
    return hemicubeFrame ? this.#itemBuffer.render(hemicubeFrame) : new Int32Array(0);
  }

  rowOf(patch: number): Row {
    if (this.#rows.has(patch)) return this.#rows.get(patch)!;
    const row = this.#sumCells(this.render(patch));
    const bytes = row.elements.byteLength + row.factors.byteLength + ROW_OVERHEAD;
    if (this.bytes + bytes <= this.#memory) {
      this.bytes += bytes;
      this.#rows.set(patch, row);
    }
    return row;
  }

  #sumCells(items: Int32Array): Row {
    const { weights } = this.cube;
    const sums = this.#sums;
    const seen: number[] = [];
    let sky = 0;
    for (let cell = 0; cell < items.length; cell++) {
      const element = items[cell];
      if (element === NOTHING) sky += weights[cell];
      if (element < 0) continue;
      if (sums[element] === 0) seen.push(element);
      sums[element] += weights[cell];
    }
    const row = {
      elements: new Uint32Array(seen),
      factors: new Float32Array(seen.map((element) => sums[element])),
      sky,
    };
    for (const element of seen) sums[element] = 0;
    return row;
  }
}
