/**
 * Parallel faces and edges tie under the matching rules. To settle the ties, B is matched as if turned a little about
 * an oblique axis. The exact predicate applies that turn without rounding, so a convex shape stays exactly convex.
 */
import type { Matrix3 } from '../geometry/linear-map.js';
import { addScaled, cross, normalize, vectorAt, type Vec3 } from '../geometry/vector.js';

/**
 * In radians. Features that are this near to parallel may be matched as if on the other side of it, which moves
 * the surface by about as much. Far smaller, and rounding in the input would decide ties instead.
 */
export const MIN_PERTURBATION = 2 ** -34;
/**
 * A shape with no edge more reflex than this is taken for a convex one whose coordinates were rounded.
 * Six decimals can tilt a triangle by this much if it is a thousandth high.
 */
export const ROUNDING_ANGLE = 1e-3;
/** Each attempt moves the surface more, so the perturbation grows slowly, yet reaches its limit in a few tries. */
export const GROWTH = 3;
/** The noisiest convex pair starts at 3 × `ROUNDING_ANGLE`, and this leaves it a second attempt at 9 ×. */
export const MAX_PERTURBATION = 10 * ROUNDING_ANGLE;

/** Irrational, and another for each attempt, so that no model's edges are likely to lie along it. */
export const obliqueAxis = (attempt: number): Vec3 =>
  normalize([Math.sqrt(2 + 7 * attempt), -Math.cbrt(11 + attempt), Math.log(19 + attempt)]);

/** `map`, and then a small turn taken to first order: v + radians · (axis × v). Any linear map keeps a shape convex. */
export const perturbed = (map: Matrix3, axis: Vec3, radians: number): Matrix3 =>
  [0, 1, 2].flatMap((column) =>
    addScaled(vectorAt(map, column), cross(axis, vectorAt(map, column)), radians),
  );
