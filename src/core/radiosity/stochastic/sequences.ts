// The numbers that spread rays and points. They depend on their arguments alone, so every worker gets the same.
import { hash32 } from '../../random.js';

/** Steps of this, modulo 1, are as even as any. With evenly spaced partners they make a Fibonacci lattice. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The second coordinate of a point of that lattice, from 0 to 1. */
export function goldenSequence(index: number, shift: number): number {
  const value = index * GOLDEN + shift;
  return value - Math.floor(value);
}

/** From 0 to 1, for a patch, an element or a sample. */
export const randomFor = (index: number, stream: number): number => hash32(hash32(stream) + index) / 2 ** 32;
