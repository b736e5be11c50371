/** Where the shading of the original surface breaks: at sharp edges, and round flat faces. */
import { BORDER, triangleOf, type CornerTable } from '../../geometry/mesh/corner-table.js';
import type { Mesh } from '../../geometry/mesh.js';
import { areaNormal } from '../../geometry/mesh/normals.js';
import { toRadians } from '../../geometry/vector.js';
import { inSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { groupCorners, type CornerGroups } from './corner-groups.js';

const PHASE = 'creases';
const step = stepsOf(PHASE, { faces: 1, facets: 1, groups: 3, sums: 1 });

/** A chamfer turns by 45° and is a crease; a ten-sided tube turns by 36° and is round. */
const CREASE_COSINE = Math.cos(toRadians(40));
/** A file that gives one normal a vertex means its surface to be smooth, but nobody means that of a box. */
const CREASE_COSINE_DESPITE_NORMALS = Math.cos(toRadians(75));
/** 0.06°, which single precision keeps even for the slivers of a CAD file. */
const COPLANAR_COSINE = 1 - 5e-7;
/** The strips of a curved surface are alike in size. A facet this many times its neighbour is a flat face. */
const FLAT_FACE_RATIO = 4;
/** Normals that differ by less in every component are one normal, rounded twice. */
const SAME_NORMAL = 1e-2;

/** The connected sets of coplanar triangles. */
class Facets {
  /** For each triangle: its unit normal and its area. */
  readonly normals: Float32Array;
  readonly areas: Float64Array;
  /** For each triangle, the one that its facet was grown from, or −1 if it has no area. */
  readonly #seeds: Int32Array;
  /** By seed: the area of a facet of several triangles, and 0 for a single one, which is never a flat face. */
  readonly #facetAreas: Float64Array;
  readonly #table: CornerTable;

  constructor(table: CornerTable) {
    const count = table.triangles.length / 3;
    this.#table = table;
    this.normals = new Float32Array(3 * count);
    this.areas = new Float64Array(count);
    this.#seeds = new Int32Array(count).fill(-1);
    this.#facetAreas = new Float64Array(count);
  }

  measure(start: number, end: number): void {
    const { positions, triangles } = this.#table;
    const normal = new Float64Array(3);
    for (let face = start; face < end; face++) {
      areaNormal(positions, triangles, face, normal);
      const length = Math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2]);
      this.areas[face] = length / 2;
      if (length === 0) continue;
      for (let axis = 0; axis < 3; axis++) this.normals[3 * face + axis] = normal[axis] / length;
    }
  }

  /** Floods a facet from each of these triangles that is in none yet. */
  grow(start: number, end: number): void {
    const { opposites } = this.#table;
    const seeds = this.#seeds;
    const pending: number[] = [];
    for (let seed = start; seed < end; seed++) {
      if (seeds[seed] >= 0 || this.areas[seed] === 0) continue;
      let area = 0;
      seeds[seed] = seed;
      for (let face: number | undefined = seed; face !== undefined; face = pending.pop()) {
        area += this.areas[face];
        for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
          if (opposites[corner] === BORDER) continue;
          const other = triangleOf(opposites[corner]);
          if (seeds[other] >= 0 || this.cosineBetween(seed, other) < COPLANAR_COSINE) continue;
          seeds[other] = seed;
          pending.push(other);
        }
      }
      if (area > this.areas[seed]) this.#facetAreas[seed] = area;
    }
  }

  cosineBetween(first: number, second: number): number {
    const { normals } = this;
    const [i, j] = [3 * first, 3 * second];
    return normals[i] * normals[j] + normals[i + 1] * normals[j + 1] + normals[i + 2] * normals[j + 2];
  }

  /** Whether one of two neighbouring triangles belongs to a flat face, and the other does not. */
  endsAFlatFace(first: number, second: number): boolean {
    const one = this.#seeds[first];
    const other = this.#seeds[second];
    if (one === other || one < 0 || other < 0) return false;
    return this.#isMuchLarger(one, other) || this.#isMuchLarger(other, one);
  }

  #isMuchLarger(seed: number, other: number): boolean {
    const areas = this.#facetAreas;
    return areas[seed] > 0 && areas[seed] >= FLAT_FACE_RATIO * (areas[other] || this.areas[other]);
  }
}

function haveSameNormal(normals: Float32Array, first: number, second: number): boolean {
  for (let axis = 0; axis < 3; axis++)
    if (Math.abs(normals[3 * first + axis] - normals[3 * second + axis]) > SAME_NORMAL) return false;
  return true;
}

/** For each group, the sum of its corners' normals, weighted by area. The file's own normals are used where they fit. */
function* sumNormals(
  { triangles, normals: vertexNormals, cornerNormals }: Mesh,
  { normals: faceNormals, areas }: Facets,
  groups: CornerGroups,
): Work<Float32Array> {
  const sums = new Float32Array(3 * groups.count);
  // Areas in the model's own units might not fit single precision.
  const meanArea = areas.reduce((sum, area) => sum + area) / areas.length || 1;
  yield* inSlices(PHASE, triangles.length, (start, end) => {
    for (let corner = start; corner < end; corner++) {
      const vertex = triangles[corner];
      const face = triangleOf(corner);
      const isGiven = vertexNormals && !groups.hasSeveral[vertex];
      const source = cornerNormals ?? (isGiven ? vertexNormals : faceNormals);
      const from = 3 * (cornerNormals ? corner : isGiven ? vertex : face);
      const weight = areas[face] / meanArea;
      for (let axis = 0; axis < 3; axis++)
        sums[3 * groups.ofCorner[corner] + axis] += weight * source[from + axis];
    }
  });
  return sums;
}

/** The groups of corners that share a normal, each with the sum of its normals. */
export function* smoothingGroups(
  mesh: Mesh,
  table: CornerTable,
  nodeCount: number,
): Work<CornerGroups & { sums: Float32Array }> {
  const { normals: vertexNormals, cornerNormals } = mesh;
  const facets = new Facets(table);
  const { areas } = facets;
  yield* step('faces', inSlices(PHASE, areas.length, facets.measure.bind(facets)));
  yield* step('facets', inSlices(PHASE, areas.length, facets.grow.bind(facets)));

  const leastCosine = vertexNormals ? CREASE_COSINE_DESPITE_NORMALS : CREASE_COSINE;
  const isSmooth = (corner: number, other: number): boolean => {
    const face = triangleOf(corner);
    const neighbor = triangleOf(other);
    if (facets.endsAFlatFace(face, neighbor)) return false;
    if (cornerNormals) return haveSameNormal(cornerNormals, corner, other);
    return facets.cosineBetween(face, neighbor) >= leastCosine || areas[face] * areas[neighbor] === 0;
  };
  const groups = yield* step('groups', groupCorners(table, nodeCount, isSmooth));
  return { ...groups, sums: yield* step('sums', sumNormals(mesh, facets, groups)) };
}
