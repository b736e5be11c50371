// What each cell of a hemicube sees: a depth buffer whose pixels hold an element's number in place of a colour.
// Whole facets (the flat convex parts of faces) are drawn, not their elements. Each cell's element is then looked up
// from where the cell sees the facet, so that the cost does not grow as the mesh is refined.
import { addScaled, scale, type Vec3 } from '../../../geometry/vector.js';
import type { Axes } from '../mesh/facets.js';
import { BACK, NOTHING, SIDES, type Hemicube } from '../hemicube.js';
import type { Locator } from './locator.js';
import { depthBiasAt, type Occluders } from './occluders.js';

/** A hemicube's place in the room. */
export interface HemicubeFrame extends Axes {
  eye: Vec3;
}

/** A side of the hemicube, in the room's axes. */
interface PlacedSide {
  forward: Vec3;
  right: Vec3;
  up: Vec3;
  /** The a and b of its first cell (see `HemicubeSide`). */
  a0: number;
  b0: number;
  rows: number;
  firstCell: number;
}

/**
 * A cell looks this far to the right of its centre and above it, so that a centre on an edge falls to one side of it,
 * and always the same. It is far more than the `RIM` by which facets are widened. The two differ, since edges are often diagonal.
 */
const TIE_BREAK = { right: 1e-4, up: 0.6e-4 };
/** Room for a facet's corners, of which there are at most eight, and for its plane after them. */
const MAX_CORNERS = 16;

const ABOVE_HORIZON = 1 << 12;

/** A bit for each side of each of the six planes that part the hemicube's sides, and one for the horizon. */
function halfSpacesOf(x: number, y: number, z: number): number {
  const bits =
    +(x > z) | (+(y > z) << 1) | (+(-x > z) << 2) | (+(-y > z) << 3) | (+(x > y) << 4) | (+(x > -y) << 5);
  return bits | ((~bits & 63) << 6) | (+(z > 0) << 12);
}

/**
 * A facet can show on a side only if its corners, between them, reach every half-space that holds that side. Those
 * half-spaces are found from four points just inside the side's corners.
 */
const SIDE_HALF_SPACES = SIDES.map(({ forward, right, up, bottom }) =>
  [-0.99, 0.99]
    .flatMap((a) => [0.99 * bottom + 0.001, 0.99].map((b) => addScaled(addScaled(forward, right, a), up, b)))
    .reduce((common, corner) => common & halfSpacesOf(...corner), -1),
);

function placeSides(cube: Hemicube, { uAxis, vAxis, normal }: Axes): PlacedSide[] {
  const inRoom = ([x, y, z]: Vec3): Vec3 => addScaled(addScaled(scale(uAxis, x), vAxis, y), normal, z);
  let cells = 0;
  return SIDES.map((side) => {
    const { forward, right, up, bottom } = side;
    const [firstCell, rows] = [cells, cube.rows(side)];
    cells += rows * cube.resolution;
    const [a0, b0] = [-1 + cube.step / 2 + TIE_BREAK.right, bottom + cube.step / 2 + TIE_BREAK.up];
    return { forward: inRoom(forward), right: inRoom(right), up: inRoom(up), a0, b0, rows, firstCell };
  });
}

export class ItemBuffer {
  /** For each cell, an element, `NOTHING` or `BACK`. While drawing, a facet stands in place of the element. */
  readonly #items: Int32Array;
  /** The reciprocal of each cell's depth, which is linear across a facet. */
  readonly #nearness: Float64Array;
  /** The corners of the current facet, relative to the eye. */
  readonly #corners = new Float64Array(3 * MAX_CORNERS);
  /** The planes through the eye and each of its edges, facing inwards. */
  readonly #edges = new Float64Array(3 * MAX_CORNERS);
  /** The same on the current side: a cell is inside where a·[0] + b·[1] + [2] ≥ 0. */
  readonly #bounds = new Float64Array(3 * MAX_CORNERS);
  readonly #projection = new Float64Array(8);
  readonly #cube: Hemicube;
  readonly #occluders: Occluders;
  readonly #locator: Locator;

  constructor(cube: Hemicube, occluders: Occluders, locator: Locator) {
    this.#cube = cube;
    this.#occluders = occluders;
    this.#locator = locator;
    this.#items = new Int32Array(cube.cellCount);
    this.#nearness = new Float64Array(cube.cellCount);
  }

  /** The result is valid until the next call. */
  render(hemicubeFrame: HemicubeFrame): Int32Array {
    const cube = this.#cube;
    this.#items.fill(NOTHING);
    this.#nearness.fill(0);
    const sides = placeSides(cube, hemicubeFrame);
    for (let facet = 0; facet < this.#occluders.count; facet++)
      this.#drawFacet(cube, sides, hemicubeFrame, facet);
    for (const side of sides) this.#findElements(cube, side, hemicubeFrame.eye);
    return this.#items;
  }

  #drawFacet(
    cube: Hemicube,
    sides: PlacedSide[],
    { eye, uAxis, vAxis, normal }: HemicubeFrame,
    facet: number,
  ): void {
    const { planes, starts, corners: outlines } = this.#occluders;
    const corners = this.#corners;
    const edges = this.#edges;
    const nx = planes[4 * facet];
    const ny = planes[4 * facet + 1];
    const nz = planes[4 * facet + 2];
    const height = nx * eye[0] + ny * eye[1] + nz * eye[2] - planes[4 * facet + 3];
    const bias = depthBiasAt(height);
    const size = 3 * (starts[facet + 1] - starts[facet]);
    let reached = 0;
    for (let at = 0, from = 3 * starts[facet]; at < size; at += 3, from += 3) {
      const x = (corners[at] = outlines[from] + bias * nx - eye[0]);
      const y = (corners[at + 1] = outlines[from + 1] + bias * ny - eye[1]);
      const z = (corners[at + 2] = outlines[from + 2] + bias * nz - eye[2]);
      reached |= halfSpacesOf(
        x * uAxis[0] + y * uAxis[1] + z * uAxis[2],
        x * vAxis[0] + y * vAxis[1] + z * vAxis[2],
        x * normal[0] + y * normal[1] + z * normal[2],
      );
    }
    if ((reached & ABOVE_HORIZON) === 0 || height === 0) return;
    const inwards = height > 0 ? -1 : 1;
    for (let at = 0, last = size - 3; at < size; last = at, at += 3) {
      edges[at] = inwards * (corners[last + 1] * corners[at + 2] - corners[last + 2] * corners[at + 1]);
      edges[at + 1] = inwards * (corners[last + 2] * corners[at] - corners[last] * corners[at + 2]);
      edges[at + 2] = inwards * (corners[last] * corners[at + 1] - corners[last + 1] * corners[at]);
    }
    // The plane goes after the edges, scaled so that it gives a direction's nearness.
    edges[size] = nx / (bias - height);
    edges[size + 1] = ny / (bias - height);
    edges[size + 2] = nz / (bias - height);
    // The back of a facet receives no light, but it still hides what lies behind it.
    const item = height > 0 ? facet : BACK;
    for (let side = 0; side < sides.length; side++) {
      if ((reached & SIDE_HALF_SPACES[side]) === SIDE_HALF_SPACES[side])
        this.#scanSide(cube, sides[side], size, item);
    }
  }

  /** Scan conversion without clipping: each edge bounds the span of every row from one end. */
  #scanSide({ resolution, step }: Hemicube, side: PlacedSide, size: number, item: number): void {
    const corners = this.#corners;
    const edges = this.#edges;
    const bounds = this.#bounds;
    const items = this.#items;
    const nearness = this.#nearness;
    const { forward, right, up, a0, b0 } = side;
    let lowest = Infinity;
    let highest = -Infinity;
    for (let at = 0; at < size; at += 3) {
      const x = corners[at];
      const y = corners[at + 1];
      const z = corners[at + 2];
      const depth = x * forward[0] + y * forward[1] + z * forward[2];
      const b = x * up[0] + y * up[1] + z * up[2];
      lowest = depth > 0 ? Math.min(lowest, b / depth) : -Infinity;
      highest = depth > 0 ? Math.max(highest, b / depth) : Infinity;
    }
    const firstRow = Math.min(side.rows, Math.max(0, Math.ceil((lowest - b0) / step))) | 0;
    const lastRow = Math.max(-1, Math.min(side.rows - 1, Math.floor((highest - b0) / step))) | 0;
    if (firstRow > lastRow) return;
    for (let at = 0; at <= size; at += 3) {
      bounds[at] = edges[at] * right[0] + edges[at + 1] * right[1] + edges[at + 2] * right[2];
      bounds[at + 1] = edges[at] * up[0] + edges[at + 1] * up[1] + edges[at + 2] * up[2];
      bounds[at + 2] = edges[at] * forward[0] + edges[at + 1] * forward[1] + edges[at + 2] * forward[2];
    }
    for (let row = firstRow; row <= lastRow; row++) {
      const b = b0 + row * step;
      let from = -1;
      let to = 1;
      for (let at = 0; at < size; at += 3) {
        const slope = bounds[at];
        const rest = bounds[at + 1] * b + bounds[at + 2];
        if (slope * from + rest < 0) from = slope > 0 ? -rest / slope : 2;
        if (slope * to + rest < 0) to = slope < 0 ? -rest / slope : -2;
      }
      if (from > to) continue;
      const first = Math.ceil((from - a0) / step) | 0;
      const last = Math.min(resolution - 1, Math.floor((to - a0) / step)) | 0;
      const rowStart = side.firstCell + row * resolution;
      const rise = bounds[size] * step;
      let near = bounds[size] * a0 + bounds[size + 1] * b + bounds[size + 2] + first * rise;
      for (let cell = rowStart + first; cell <= rowStart + last; cell++, near += rise) {
        if (near <= nearness[cell]) continue;
        nearness[cell] = near;
        items[cell] = item;
      }
    }
  }

  /** Along a run of cells on one facet, u and v are each a linear function divided by the nearness. */
  #findElements({ resolution, step }: Hemicube, side: PlacedSide, eye: Vec3): void {
    const items = this.#items;
    const nearness = this.#nearness;
    const locator = this.#locator;
    const projection = this.#projection;
    let projected = -1;
    for (let row = 0, cell = side.firstCell; row < side.rows; row++) {
      const b = side.b0 + row * step;
      const rowStart = cell;
      const rowEnd = cell + resolution;
      while (cell < rowEnd) {
        const facet = items[cell];
        const start = cell;
        do cell++;
        while (cell < rowEnd && items[cell] === facet);
        if (facet < 0) continue;
        if (facet !== projected) this.#project((projected = facet), side, eye);
        const a = side.a0 + (start - rowStart) * step;
        for (let axis = 0; axis < 2; axis++) {
          const at = 4 * axis;
          locator.run[3 * axis] = projection[at];
          locator.run[3 * axis + 1] = projection[at + 1] + a * projection[at + 2] + b * projection[at + 3];
          locator.run[3 * axis + 2] = step * projection[at + 2];
        }
        locator.locateRun(facet, nearness, items, start, cell);
      }
    }
  }

  /** The eye and the side's three vectors, along the facet's u axis and then its v axis. */
  #project(facet: number, { forward, right, up }: PlacedSide, eye: Vec3): void {
    const projection = this.#projection;
    const { axes } = this.#occluders;
    for (let at = 0, from = 6 * facet; at < 8; at += 4, from += 3) {
      const x = axes[from];
      const y = axes[from + 1];
      const z = axes[from + 2];
      projection[at] = x * eye[0] + y * eye[1] + z * eye[2];
      projection[at + 1] = x * forward[0] + y * forward[1] + z * forward[2];
      projection[at + 2] = x * right[0] + y * right[1] + z * right[2];
      projection[at + 3] = x * up[0] + y * up[1] + z * up[2];
    }
  }
}
