/**
 * Where a face of one shape is parallel to a face or an edge of the other, the match is a tie. Between convex shapes
 * every way of breaking it gives the same surface. Between others it decides how many layers lie in that plane.
 */
import { next, previous, type CornerTable } from '../../geometry/mesh/corner-table.js';
import { vertexCount } from '../../geometry/mesh.js';
import {
  cross,
  dot,
  length,
  normalize,
  scale,
  subtract,
  vectorAt,
  type Vec3,
} from '../../geometry/vector.js';
import type { Sample } from './surface-cover.js';

/** In radians. A program's own perturbation may decide anything this near to a tie. */
const SLACK = 4e-3;

/** Any three that are far from one another, and from the planes of the coordinate axes. */
const OBLIQUE_AXES = [
  [3, -1.7, 0.9],
  [-0.6, 2.3, 3.1],
  [1.3, 2.9, -2.2],
].map((axis) => normalize(axis as Vec3));

/** Six turns of B by this angle, which between them break each tie both ways. */
export const tieBreaks = (radians: number): Vec3[] =>
  OBLIQUE_AXES.flatMap((axis) => [scale(axis, radians), scale(axis, -radians)]);

/** A vertex or an edge with no higher neighbour, and the dimension of the level vertex, edge or face that it is on. */
interface LocalMaximum {
  height: number;
  dimension: number;
}

/** A vertex or an edge: a point of it, the edge's direction, and the directions to its neighbours. */
interface Feature {
  point: Vec3;
  along?: Vec3;
  spokes: Vec3[];
}

function featuresOf(mesh: CornerTable): Feature[] {
  const at = (corner: number): Vec3 => vectorAt(mesh.positions, mesh.triangles[corner]);
  const towards = (from: number, to: number): Vec3 => normalize(subtract(at(to), at(from)));
  const vertices = Array.from({ length: vertexCount(mesh) }, (_, vertex): Feature => ({
    point: vectorAt(mesh.positions, vertex),
    spokes: [],
  }));
  const edges: Feature[] = [];
  mesh.opposites.forEach((opposite, corner) => {
    vertices[mesh.triangles[corner]].spokes.push(towards(corner, next(corner)));
    if (opposite < corner) return;
    const from = next(corner);
    edges.push({
      point: at(from),
      along: towards(from, previous(corner)),
      spokes: [towards(from, corner), towards(from, opposite)],
    });
  });
  return [...vertices.filter(({ spokes }) => spokes.length > 0), ...edges];
}

function isNearlyLocalMaximum({ along, spokes }: Feature, normal: Vec3): boolean {
  if (along && Math.abs(dot(along, normal)) > SLACK) return false;
  for (const spoke of spokes) if (dot(spoke, normal) > SLACK) return false;
  return true;
}

const localMaxima = (features: Feature[], normal: Vec3): LocalMaximum[] =>
  features
    .filter((feature) => isNearlyLocalMaximum(feature, normal))
    .map(({ point, along, spokes }) => {
      const level = [...(along ? [along] : []), ...spokes.filter((spoke) => dot(spoke, normal) >= -SLACK)];
      const spansPlane = level.some((spoke) => length(cross(spoke, level[0])) > SLACK);
      return { height: dot(point, normal), dimension: spansPlane ? 2 : Math.min(1, level.length) };
    });

export class Ties {
  readonly #features: Feature[][];
  readonly #t: number;
  readonly #margin: number;

  /** `a` and `b` are placed as in the morph, whose radius is given. */
  constructor(a: CornerTable, b: CornerTable, t: number, radius: number) {
    this.#features = [a, b].map(featuresOf);
    this.#t = t;
    this.#margin = 2 * SLACK * radius;
  }

  /** Whether the sample lies in the plane of a tie, and whether that plane has the whole morph behind it. */
  at({ point, normal }: Sample): { isTied: boolean; isOutermost: boolean } {
    const [ofA, ofB] = this.#features.map((features) => localMaxima(features, normal));
    const above = (a: LocalMaximum, b: LocalMaximum): number =>
      (1 - this.#t) * a.height + this.#t * b.height - dot(point, normal);
    // A face with a vertex, or two edges, make a face of the morph. Any more dimensions are a tie.
    const isTied = ofA.some((a) =>
      ofB.some((b) => a.dimension + b.dimension > 2 && Math.abs(above(a, b)) <= this.#margin),
    );
    return { isTied, isOutermost: ofA.every((a) => ofB.every((b) => above(a, b) <= this.#margin)) };
  }
}
