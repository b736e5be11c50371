/**
 * Programs turn B a little to break ties, and move the shapes apart to show them. This finds by how much, by
 * iterating closest points: pair each landmark with the nearest vertex, fit a turn and a shift, and pair again.
 */
import { boundingBox, boxCenter, sphereAround } from '../../geometry/bounds.js';
import { BoxIndex } from '../../geometry/bvh/box-index.js';
import { applyMap, IDENTITY, type Matrix3 } from '../../geometry/linear-map.js';
import { vertexCount, type Mesh } from '../../geometry/mesh.js';
import {
  add,
  addScaled,
  cross,
  distance,
  dot,
  length,
  normalize,
  rotate,
  scale,
  subtract,
  vectorAt,
  type Vec3,
} from '../../geometry/vector.js';

/** The checked mesh is (1 − t)·A + t·rotation·B + shift. */
export interface Registration {
  rotation: Matrix3;
  shift: Vec3;
}

/** A vertex of the morph, as its term from A and its term from B. */
export type Landmark = [Vec3, Vec3];

export const UNMOVED: Registration = { rotation: IDENTITY, shift: [0, 0, 0] };

/** In radians, about 3°. More is another morph, and not a way of breaking ties. */
const MAX_TURN = 0.05;
/** Once the pairs are right, each round squares the error of the turn, so a few reach any tolerance. */
const ROUNDS = 6;

/** In radians. A small turn differs from the identity by √2 times its angle, in the Frobenius norm. */
export const turnOf = ({ rotation }: Registration): number =>
  Math.hypot(...rotation.map((value, at) => value - IDENTITY[at])) / Math.SQRT2;

/** `turn` is an axis, whose length is the angle. */
export const withTurn = (rotation: Matrix3, turn: Vec3): Matrix3 =>
  [0, 1, 2].flatMap((column) => rotate(vectorAt(rotation, column), normalize(turn), length(turn)));

const mean = (vectors: Vec3[]): Vec3 => scale(vectors.reduce(add), 1 / vectors.length);

/** The small turn that best moves points at `arms` from their mean by `misses`, by least squares. */
function bestTurn(arms: Vec3[], misses: Vec3[]): Vec3 {
  // The normal equations are inertia · turn = torque, for unit masses. Cramer's rule solves them.
  const torque = arms.map((arm, at) => cross(arm, misses[at])).reduce(add);
  const [x, y, z] = [0, 1, 2].map((axis) =>
    arms.map((arm) => cross(arm, cross(vectorAt(IDENTITY, axis), arm))).reduce(add),
  );
  const determinant = dot(x, cross(y, z));
  const turn = [cross(y, z), cross(z, x), cross(x, y)].map((row) => dot(row, torque) / determinant) as Vec3;
  return turn.every(Number.isFinite) ? turn : [0, 0, 0];
}

/** Undefined if no small turn and shift brings most of the landmarks onto vertices of the mesh. */
export function findRegistration(
  landmarks: Landmark[],
  mesh: Mesh,
  tolerance: number,
): Registration | undefined {
  const points = Array.from({ length: vertexCount(mesh) }, (_, vertex) => vectorAt(mesh.positions, vertex));
  const index = BoxIndex.ofPoints(points);
  const box = boundingBox(mesh.positions);
  // No allowed turn moves a point further than this.
  const reach = 2 * MAX_TURN * sphereAround(box).radius;

  /** The better two thirds of the landmarks, since a wrong mesh may lack the others. */
  function closestPairs({ rotation, shift }: Registration): { arm: Vec3; miss: Vec3 }[] {
    const found = landmarks.map(([a, b]) => {
      const arm = applyMap(rotation, b);
      const place = add(add(a, arm), shift);
      const nearest = index
        .near(place, reach)
        .reduce(
          (best, vertex) => (distance(points[vertex], place) < distance(best, place) ? points[vertex] : best),
          addScaled(place, [1, 1, 1], reach),
        );
      return { arm, miss: subtract(nearest, place) };
    });
    return found.sort((p, q) => length(p.miss) - length(q.miss)).slice(0, Math.ceil((2 * found.length) / 3));
  }

  // The search starts from no shift, and then from the one that makes the two boxes concentric.
  const ownCenter = [0, 1]
    .map((term) => boxCenter(boundingBox(landmarks.flatMap((terms) => terms[term]))))
    .reduce(add);
  for (let registration of [UNMOVED, { ...UNMOVED, shift: subtract(boxCenter(box), ownCenter) }]) {
    for (let round = 0; round < ROUNDS && turnOf(registration) <= MAX_TURN; round++) {
      const matched = closestPairs(registration);
      if (length(matched.at(-1)!.miss) <= tolerance / 2) return registration;
      const [arms, misses] = [matched.map(({ arm }) => arm), matched.map(({ miss }) => miss)];
      const center = mean(arms);
      const turn = bestTurn(
        arms.map((arm) => subtract(arm, center)),
        misses,
      );
      // The turn is about B's origin, so it also moves the mean of the arms.
      const drift = subtract(rotate(center, normalize(turn), length(turn)), center);
      registration = {
        rotation: withTurn(registration.rotation, turn),
        shift: add(registration.shift, subtract(mean(misses), drift)),
      };
    }
  }
  return undefined;
}
