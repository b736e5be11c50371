/** What the checks of depth and of shading share: a fit to a sample of pixels, and a comparison of all. */
import type { GBuffer } from './g-buffer.js';

/** What can be wrong with a pixel, the worst first. */
export const FAULTS = [
  'not-a-number',
  'missing-hits',
  'extra-hits',
  'depth',
  'shading',
  'negative-cosine',
  'extra-shadows',
  'missing-shadows',
] as const;
export type Fault = (typeof FAULTS)[number];

export interface Comparison {
  /** Our picture, in the values of the checked one. */
  ours: Float32Array;
  /** The pixels at fault, by kind. */
  faults: Map<Fault, number[]>;
  /** The pixels that are in a cast shadow, and not at its edge. */
  shadowCount: number;
}

/** A classic mistake, as a finding names it. */
export interface Mistake {
  code: string;
  message: string;
}

export interface Fit {
  /** From 0 if every pixel is as predicted, to 1 if none is. */
  misfit: number;
  /** Nearly all pixels are as predicted, so the program took one sample in each, as we do. */
  isExact: boolean;
  assumptions: string[];
  /** The mistake that this fit supposes, if any. */
  mistake?: Mistake;
  /** For a G-buffer of the whole picture. */
  compare(buffer: GBuffer): Comparison;
}

export function noteFault({ faults }: Comparison, fault: Fault, pixel: number): void {
  if (faults.has(fault)) faults.get(fault)!.push(pixel);
  else faults.set(fault, [pixel]);
}
