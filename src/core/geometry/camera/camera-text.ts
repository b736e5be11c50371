import type { Camera } from '../camera.js';
import { DEFAULT_FOV } from './framing.js';
import { clamp, distance, vectorAt } from '../vector.js';

export const CAMERA_SYNTAX =
  '"ex ey ez tx ty tz [fov]": an eye, a different target, and vertical degrees between 0 and 180';

/** Numbers as typed in an attribute or an option. Undefined if any word is not a finite number. */
export function parseNumbers(text: string): number[] | undefined {
  // A comma between digits might be a decimal comma, so only "1, 2" separates.
  const numbers = text.trim().split(/,?\s+/).map(Number);
  return text.trim() && numbers.every(Number.isFinite) ? numbers : undefined;
}

/** Reads the syntax of `CAMERA_SYNTAX`. Undefined if the text does not follow it. */
export function parseCamera(text: string): Omit<Camera, 'up'> | undefined {
  const numbers = parseNumbers(text);
  if (numbers?.length !== 6 && numbers?.length !== 7) return undefined;
  const [eye, target, fov = DEFAULT_FOV] = [vectorAt(numbers, 0), vectorAt(numbers, 1), numbers.at(6)];
  return distance(eye, target) > 0 && fov > 0 && fov < 180 ? { eye, target, fov } : undefined;
}

/** Keeps six digits of the distance to the target, however far from the origin both lie. */
export function formatCamera({ eye, target, fov }: Omit<Camera, 'up'>): string {
  const decimals = clamp(Math.ceil(6 - Math.log10(distance(eye, target))), 0, 100);
  const coordinates = [...eye, ...target].map((value) => Number(value.toFixed(decimals)));
  return [...coordinates, Number(fov.toPrecision(6))].join(' ');
}
