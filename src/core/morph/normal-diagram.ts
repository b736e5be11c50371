/**
 * A shape's normal diagram is its image on the Gauss map, the sphere of directions. A face maps to a point, its
 * normal. An edge maps to the arc of directions along which it is a local maximum, and a vertex to the region of
 * such directions. A reflex edge has an arc too, which points into the solid and so gives faces that lie inside
 * the morph. An edge is named by the corner that faces it, and runs from the next corner to the previous one.
 */
import { orient3d } from 'robust-predicates';
import { next, previous, swing, triangleOf, type CornerTable } from '../geometry/mesh/corner-table.js';
import type { Matrix3 } from '../geometry/linear-map.js';
import { inSlices } from '../slices.js';
import type { Work } from '../work.js';

/** Bounds the rounding error of a product of three of our unit vectors, each good to about 8 ulp. */
export const ROUNDING = 8e-15;

/** Two sides whose angle has a smaller sine than this give an inaccurate normal, so another pair is tried. */
const MIN_SINE = 0.1;

/** No two unit vectors are further apart. A face with no area at all has this error. */
const MAX_ERROR = 2;
const ITEMS_PER_STEP = 1 << 14;

const inRanges = (count: number, run: (start: number, end: number) => void): Work<void> =>
  inSlices('normals', count, run, ITEMS_PER_STEP);

export class NormalDiagram {
  readonly cornerCount: number;
  readonly faceCount: number;
  readonly vertexCount: number;
  /** For each corner, the unit direction of the edge that it faces. */
  readonly directions: Float64Array;
  /** Four numbers for each face: its unit normal, and then a bound on that normal's error. */
  readonly normals: Float64Array;
  /** For each corner's edge, exactly: 1 if it is convex, −1 if reflex, 0 if flat. */
  readonly bends: Int8Array;
  /** The edges that leave vertex v, in order round it, are `spokes` from `firstSpoke[v]` up to `firstSpoke[v + 1]`. */
  readonly spokes: Uint32Array;
  readonly firstSpoke: Uint32Array;
  /** The sharpest reflex bend, measured by its sine, and 1 from a right angle on. It is zero only if there is none. */
  maxReflexAngle = 0;

  /** The diagram of a closed mesh after a linear map that is a rotation, or very nearly one. */
  static *of(mesh: CornerTable, map: Matrix3): Work<NormalDiagram> {
    const diagram = new NormalDiagram(mesh, map);
    const { cornerCount, faceCount, vertexCount } = diagram;
    yield* inRanges(cornerCount, (start, end) => diagram.#findDirections(start, end));
    yield* inRanges(faceCount, (start, end) => diagram.#findNormals(start, end));
    yield* inRanges(cornerCount, (start, end) => diagram.#findBends(start, end));
    const cornerAt = new Uint32Array(vertexCount);
    for (let corner = 0; corner < cornerCount; corner++) cornerAt[mesh.triangles[corner]] = corner;
    yield* inRanges(vertexCount, (start, end) => diagram.#findSpokes(start, end, cornerAt));
    return diagram;
  }

  private constructor(
    readonly mesh: CornerTable,
    readonly map: Matrix3,
  ) {
    this.cornerCount = mesh.triangles.length;
    this.faceCount = this.cornerCount / 3;
    this.vertexCount = mesh.positions.length / 3;
    this.directions = new Float64Array(3 * this.cornerCount);
    this.normals = new Float64Array(4 * this.faceCount);
    this.bends = new Int8Array(this.cornerCount);
    this.spokes = new Uint32Array(this.cornerCount);
    this.firstSpoke = new Uint32Array(this.vertexCount + 1);
  }

  #findDirections(start: number, end: number): void {
    const { positions, triangles, opposites } = this.mesh;
    const { directions } = this;
    const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = this.map;
    for (let corner = start; corner < end; corner++) {
      if (opposites[corner] < corner) continue;
      // Subtracting before mapping keeps short edges accurate, however far they are from the origin.
      const from = 3 * triangles[next(corner)];
      const to = 3 * triangles[previous(corner)];
      const dx = positions[to] - positions[from];
      const dy = positions[to + 1] - positions[from + 1];
      const dz = positions[to + 2] - positions[from + 2];
      const inverseLength = 1 / (Math.sqrt(dx * dx + dy * dy + dz * dz) || 1);
      const at = 3 * corner;
      const back = 3 * opposites[corner];
      directions[back] = -(directions[at] = (xx * dx + yx * dy + zx * dz) * inverseLength);
      directions[back + 1] = -(directions[at + 1] = (xy * dx + yy * dy + zy * dz) * inverseLength);
      directions[back + 2] = -(directions[at + 2] = (xz * dx + yz * dy + zz * dz) * inverseLength);
    }
  }

  #findNormals(start: number, end: number): void {
    const { directions, normals } = this;
    for (let face = start; face < end; face++) {
      let sine = 0;
      // `u` is the offset of the first or the second side's direction, and the next side's follows it.
      for (let u = 9 * face; u <= 9 * face + 3 && sine < MIN_SINE; u += 3) {
        const x = directions[u + 1] * directions[u + 5] - directions[u + 2] * directions[u + 4];
        const y = directions[u + 2] * directions[u + 3] - directions[u] * directions[u + 5];
        const z = directions[u] * directions[u + 4] - directions[u + 1] * directions[u + 3];
        const length = Math.sqrt(x * x + y * y + z * z);
        if (length <= sine) continue;
        sine = length;
        normals[4 * face] = x / length;
        normals[4 * face + 1] = y / length;
        normals[4 * face + 2] = z / length;
      }
      normals[4 * face + 3] = Math.min(MAX_ERROR, ROUNDING / sine);
    }
  }

  #findBends(start: number, end: number): void {
    const { directions, normals, bends } = this;
    const { opposites } = this.mesh;
    for (let corner = start; corner < end; corner++) {
      const opposite = opposites[corner];
      if (opposite < corner) continue;
      // The offsets of the normals to the left and to the right of the edge.
      const l = 4 * triangleOf(corner);
      const r = 4 * triangleOf(opposite);
      // Of the angle from the left face's normal to the right one's, about the edge.
      const sine =
        directions[3 * corner] * (normals[l + 1] * normals[r + 2] - normals[l + 2] * normals[r + 1]) +
        directions[3 * corner + 1] * (normals[l + 2] * normals[r] - normals[l] * normals[r + 2]) +
        directions[3 * corner + 2] * (normals[l] * normals[r + 1] - normals[l + 1] * normals[r]);
      const errorBound = normals[l + 3] + normals[r + 3];
      if (sine > errorBound) {
        bends[corner] = bends[opposite] = 1;
        continue;
      }
      // The faces meet in a wedge of 90° or less, where the sine no longer grows with the bend.
      const isSharp =
        normals[l] * normals[r] + normals[l + 1] * normals[r + 1] + normals[l + 2] * normals[r + 2] <= 0;
      // Two coplanar faces that lie back to back make a convex edge, not a flat one.
      const bend = sine < -errorBound ? -1 : this.#exactBend(corner) || (isSharp ? 1 : 0);
      bends[corner] = bends[opposite] = bend;
      if (bend < 0)
        this.maxReflexAngle = Math.max(this.maxReflexAngle, isSharp ? 1 : Math.abs(sine), Number.EPSILON);
    }
  }

  #exactBend(corner: number): number {
    const { positions: p, triangles, opposites } = this.mesh;
    const a = 3 * triangles[corner];
    const b = 3 * triangles[next(corner)];
    const c = 3 * triangles[previous(corner)];
    const d = 3 * triangles[opposites[corner]];
    // prettier-ignore
    return Math.sign(orient3d(
      p[a], p[a + 1], p[a + 2], p[b], p[b + 1], p[b + 2], p[c], p[c + 1], p[c + 2], p[d], p[d + 1], p[d + 2],
    ));
  }

  #findSpokes(start: number, end: number, cornerAt: Uint32Array): void {
    const { spokes, firstSpoke } = this;
    const { opposites } = this.mesh;
    for (let vertex = start; vertex < end; vertex++) {
      let at = firstSpoke[vertex];
      let corner = cornerAt[vertex];
      do {
        spokes[at++] = previous(corner);
        corner = swing(opposites, corner);
      } while (corner !== cornerAt[vertex]);
      firstSpoke[vertex + 1] = at;
    }
  }
}
