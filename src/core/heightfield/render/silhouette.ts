import { projectPoint } from '../../geometry/camera.js';
import type { Vec3 } from '../../geometry/vector.js';
import { stretchCamera, stretchPoint } from './exaggeration.js';
import type { RenderSettings } from './render-settings.js';

/** Pixels to spare all round, which outweigh the rounding here and the tracers' tolerances. */
const MARGIN = 1;
/** A corner that lands more pixels away than this is too nearly beside the eye to be placed so precisely. */
const FARTHEST = 1e6;

/** The rows that some boxes cover in each column of a picture. A ray through any other pixel misses all that they hold. */
export class Silhouette {
  /** The boxes' edges in the picture, as x and y of the left end and then of the right. */
  readonly #edges: number[] = [];
  readonly #height: number;
  /** A box that reaches behind the eye may cover anything. */
  readonly #coversAll: boolean;
  /** Of the current column. */
  #firstRow = 0;
  #lastRow = 0;

  /** `corners` has eight for each box, in the order of `boxCorners`. */
  constructor(corners: Vec3[], settings: RenderSettings) {
    const { exaggeration, height } = settings;
    const view = stretchCamera(settings, exaggeration);
    const points = corners.map((corner) => projectPoint(view, stretchPoint(corner, exaggeration)));
    this.#height = height;
    this.#coversAll = points.some(([x, y, depth]) => !(depth > 0 && Math.hypot(x, y) < FARTHEST));
    points.forEach((from, index) => {
      // Two corners share an edge if their indices differ in one bit.
      for (const axis of [1, 2, 4]) {
        const to = points[index | axis];
        const [left, right] = from[0] < to[0] ? [from, to] : [to, from];
        if (to !== from) this.#edges.push(left[0], left[1], right[0], right[1]);
      }
    });
  }

  chooseColumn(column: number): void {
    const edges = this.#edges;
    const left = column - MARGIN;
    const right = column + 1 + MARGIN;
    let top = this.#coversAll ? 0 : Infinity;
    let bottom = this.#coversAll ? this.#height : -Infinity;
    for (let at = 0; at < edges.length && !this.#coversAll; at += 4) {
      const x = edges[at];
      const run = edges[at + 2] - x;
      if (x > right || x + run < left) continue;
      // The ends of the part of the edge that lies in the column.
      const rise = edges[at + 3] - edges[at + 1];
      const from = edges[at + 1] + rise * (x < left ? (left - x) / run : 0);
      const to = edges[at + 1] + rise * (x + run > right ? (right - x) / run : 1);
      top = Math.min(top, from, to);
      bottom = Math.max(bottom, from, to);
    }
    this.#firstRow = Math.min(Math.max(top - MARGIN, 0), this.#height) | 0;
    this.#lastRow = Math.floor(Math.min(Math.max(bottom + MARGIN, -1), this.#height)) | 0;
  }

  covers(row: number): boolean {
    return row >= this.#firstRow && row <= this.#lastRow;
  }
}
