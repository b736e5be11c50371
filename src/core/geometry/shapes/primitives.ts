/** Closed, outward-facing meshes about one unit across, centred on the origin, with y up. */
import { boundingBox, boxCenter } from '../bounds.js';
import type { UpAxis } from '../camera/framing.js';
import type { Mesh } from '../mesh.js';
import { add, normalize, scale, type Vec3 } from '../vector.js';

/** Collects polygons, and shares the vertices that have one name. */
class MeshBuilder {
  readonly #numbers = new Map<string, number>();
  readonly #positions: number[] = [];
  readonly #triangles: number[] = [];

  vertex(point: Vec3, name = point.join()): number {
    if (!this.#numbers.has(name)) this.#numbers.set(name, this.#positions.push(...point) / 3 - 1);
    return this.#numbers.get(name)!;
  }

  /** A convex polygon. Repeated corners, as at a pole, count once. */
  polygon(corners: number[]): void {
    const [first, ...rest] = new Set(corners);
    for (let at = 1; at < rest.length; at++) this.#triangles.push(first, rest[at - 1], rest[at]);
  }

  finish(): Mesh {
    const center = boxCenter(boundingBox(this.#positions));
    return {
      positions: Float64Array.from(this.#positions, (value, at) => value - center[at % 3]),
      triangles: Uint32Array.from(this.#triangles),
    };
  }
}

const range = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

/** Turns a profile of (radius, height), listed upwards on the outside, about the y axis. */
function lathe(profile: [number, number][], sides: number): Mesh {
  const builder = new MeshBuilder();
  const vertex = (row: number, side: number): number => {
    const [radius, height] = profile[row];
    const angle = (2 * Math.PI * (side % sides)) / sides;
    return builder.vertex([radius * Math.sin(angle), height, radius * Math.cos(angle)]);
  };
  for (const row of range(profile.length - 1)) {
    for (const side of range(sides)) {
      builder.polygon([
        vertex(row, side),
        vertex(row, side + 1),
        vertex(row + 1, side + 1),
        vertex(row + 1, side),
      ]);
    }
  }
  return builder.finish();
}

// prettier-ignore
export const cylinder = (sides = 24): Mesh => lathe([[0, 0], [0.36, 0], [0.36, 1], [0, 1]], sides);

// prettier-ignore
export const cone = (sides = 24): Mesh => lathe([[0, 0], [0.46, 0], [0, 1]], sides);

export function torus(sides = 24, rows = 12): Mesh {
  const angles = range(rows + 1).map((row) => (2 * Math.PI * (row % rows)) / rows);
  return lathe(
    angles.map((angle) => [0.35 + 0.15 * Math.cos(angle), 0.15 * Math.sin(angle)]),
    sides,
  );
}

const GOLDEN = (1 + Math.sqrt(5)) / 2;
const ICOSAHEDRON_CORNERS = range(12).map((index): Vec3 => {
  const flat = [index & 1 ? 1 : -1, index & 2 ? -GOLDEN : GOLDEN, 0];
  return range(3).map((axis) => flat[(axis + 3 - (index >> 2)) % 3]) as Vec3;
});
// prettier-ignore
const ICOSAHEDRON_FACES = [
  [0, 11, 5], [0, 5, 1], [0, 1, 7], [0, 7, 10], [0, 10, 11], [1, 5, 9], [5, 11, 4], [11, 10, 2], [10, 7, 6], [7, 1, 8],
  [3, 9, 4], [3, 4, 2], [3, 2, 6], [3, 6, 8], [3, 8, 9], [4, 9, 5], [2, 4, 11], [6, 2, 10], [8, 6, 7], [9, 8, 1],
];

/** A geodesic sphere of 20 × frequency² triangles. */
export function sphere(frequency = 4): Mesh {
  const builder = new MeshBuilder();
  for (const face of ICOSAHEDRON_FACES) {
    const vertex = (i: number, j: number): number => {
      const weights = [frequency - i - j, i, j];
      const sum = weights.map((weight, at) => scale(ICOSAHEDRON_CORNERS[face[at]], weight)).reduce(add);
      const name = weights.flatMap((weight, at) => (weight ? `${face[at]}×${weight}` : [])).sort();
      return builder.vertex(scale(normalize(sum), 0.5), name.join());
    };
    for (const i of range(frequency)) {
      for (const j of range(frequency - i)) {
        builder.polygon([vertex(i, j), vertex(i + 1, j), vertex(i, j + 1)]);
        if (j > 0) builder.polygon([vertex(i, j), vertex(i + 1, j - 1), vertex(i + 1, j)]);
      }
    }
  }
  return builder.finish();
}

// prettier-ignore
const tetrahedron = (): Mesh => lathe([[0, 0], [1 / Math.sqrt(3), 0], [0, Math.sqrt(2 / 3)]], 3);

/** From and to along x, along y and along z. */
type Slab = [number, number, number, number, number, number];

/** The surface of a union of boxes, as one sheet. No two may meet along an edge alone. */
function union(slabs: Slab[], warp = (point: Vec3): Vec3 => point): Mesh {
  // The boxes' sides cut space into cells, and the surface is every wall between a solid cell and an empty one.
  const cuts = range(3).map((axis) =>
    [...new Set(slabs.flatMap((slab) => slab.slice(2 * axis, 2 * axis + 2)))].sort((a, b) => a - b),
  );
  const isSolid = (cell: number[]): boolean =>
    slabs.some((slab) =>
      cell.every((at, axis) => cuts[axis][at] >= slab[2 * axis] && cuts[axis][at + 1] <= slab[2 * axis + 1]),
    );
  const moved = (cell: number[], axis: number, by = 1): number[] =>
    cell.map((at, other) => (other === axis % 3 ? at + by : at));
  const [xs, ys, zs] = cuts.map(({ length }) => range(length));
  const builder = new MeshBuilder();
  for (const cell of xs.flatMap((x) => ys.flatMap((y) => zs.map((z) => [x, y, z])))) {
    for (const axis of range(3)) {
      if (isSolid(cell) === isSolid(moved(cell, axis, -1))) continue;
      const quad = [
        cell,
        moved(cell, axis + 1),
        moved(moved(cell, axis + 1), axis + 2),
        moved(cell, axis + 2),
      ];
      const corners = quad.map((node) => builder.vertex(warp(node.map((at, k) => cuts[k][at]) as Vec3)));
      builder.polygon(isSolid(cell) ? corners.reverse() : corners);
    }
  }
  return builder.finish();
}

const legs = (xs: number[][], height: number, zs: number[][]): Slab[] =>
  xs.flatMap((x) => zs.map((z) => [...x, 0, height, ...z] as Slab));

// prettier-ignore
const chair = (): Mesh => union([
  ...legs([[0, 0.07], [0.45, 0.52]], 0.42, [[0, 0.07], [0.45, 0.52]]),
  ...legs([[0, 0.07], [0.45, 0.52]], 1, [[0, 0.07]]),
  [0, 0.52, 0.42, 0.49, 0, 0.52],
  [0, 0.52, 0.72, 1, 0, 0.07],
]);

// prettier-ignore
const table = (): Mesh => union([
  ...legs([[0.06, 0.14], [0.86, 0.94]], 0.54, [[0.05, 0.13], [0.49, 0.57]]),
  [0, 1, 0.54, 0.6, 0, 0.62],
]);

/** An aeroplane that flies along +x. One wing ends in a fin, so it has no symmetry at all. */
// prettier-ignore
export const glider = (): Mesh => union(
  [
    [-0.5, 0.5, -0.07, 0.07, -0.07, 0.07],
    // This box adds nothing but a cut, at which the nose begins to taper.
    [0.3, 0.5, -0.07, 0.07, -0.07, 0.07],
    [-0.04, 0.24, -0.02, 0.02, -0.5, 0.5],
    [-0.04, 0.24, -0.02, 0.16, 0.46, 0.5],
    [-0.5, -0.34, -0.02, 0.02, -0.22, 0.22],
    [-0.5, -0.34, 0, 0.3, -0.02, 0.02],
  ],
  // Tapers the nose, and sweeps the wings and fins back: their leading edges twice as far as the trailing ones.
  ([x, y, z]) => {
    const taper = x === 0.5 ? 0.25 : 1;
    const sweep = 0.45 * (Math.max(0, Math.abs(z) - 0.07) + Math.max(0, y - 0.07));
    return [x - sweep * (x === 0.24 || x === -0.34 ? 1 : 0.5), y * taper, z * taper];
  },
);

/** One of these meshes, upright in a world with the given axis up. */
export function standing(mesh: Mesh, up: UpAxis): Mesh {
  if (up === 'y') return mesh;
  return { ...mesh, positions: mesh.positions.map((x, at, all) => [x, -all[at + 1], all[at - 1]][at % 3]) };
}

export const PRIMITIVES = {
  sphere,
  block: (): Mesh => union([[0, 1, 0, 0.75, 0, 0.625]]),
  cone,
  cylinder,
  chair,
  table,
  torus,
  tetrahedron,
} satisfies Record<string, () => Mesh>;
