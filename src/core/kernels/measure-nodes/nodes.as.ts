// The bytes at which a node's values start.
import { cones, errors, positions, spheres } from './inputs.as';

export function positionOf(node: i32): i32 {
  return positions + 12 * node;
}

export function sphereOf(node: i32): i32 {
  return spheres + 16 * node;
}

export function coneOf(node: i32): i32 {
  return cones + 16 * node;
}

export function errorOf(node: i32): i32 {
  return errors + 4 * node;
}
