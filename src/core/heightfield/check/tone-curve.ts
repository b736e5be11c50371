/** A program's tone curve in one channel: value = (ambient + diffuse × Σ light × cos θ) ^ (1 ÷ gamma). */
import { bestBy } from '../../checking/best-fit.js';
import { clamp } from '../../geometry/vector.js';
import type { DirectLight } from './direct-light.js';
import { fitLine, type Line } from './line-fit.js';

/** With white as 1: how far a value may be from the curve. */
export const TOLERANCE = 0.025;
/** Lit ground is at least this much brighter than shadow. Without that, a blank picture would fit anything. */
const LEAST_CONTRAST = 0.08;
/** A wrong pixel costs 1. One that is right but for its shadow still tells that the geometry is right, so it costs less. */
const SHADOW_COST = 0.4;
/** With this share of the pixels on the curve, the program takes one sample in each, where we do. */
const EXACT_SHARE = 0.9;

/** Its `offset` is the ambient, and its `slope` the diffuse. */
export interface ToneCurve extends Line {
  gamma: number;
}

export interface FittedCurve extends ToneCurve {
  /** The mean over the pixels, from 0 to 1. */
  cost: number;
  isExact: boolean;
}

export const toneOf = ({ offset, slope, gamma }: ToneCurve, direct: number): number =>
  Math.min(1, Math.max(0, offset + slope * direct)) ** (1 / gamma);

/** Some pixels of the ground, in one channel. */
interface Observations {
  /** As the picture has them, from 0 to 1. */
  values: Float64Array;
  /** The direct light that we find, and what a fault in the shadows would make it. */
  directs: Float64Array;
  alternatives: number[][];
  /** The most direct light. */
  brightest: number;
  /** The pixels to draw lines through. A white one may have been cut off. */
  unclipped: number[];
}

/** Without its gamma, the curve is a line. */
function fitWithGamma(observations: Observations, gamma: number): FittedCurve {
  const { values, directs, alternatives, brightest, unclipped } = observations;
  const [linear, weights] = [new Float64Array(values.length), new Float64Array(values.length)];
  for (let at = 0; at < values.length; at++) {
    linear[at] = values[at] ** gamma;
    // A miss of the whole tolerance costs 1, however much the gamma stretches it.
    weights[at] = 1 / ((values[at] + TOLERANCE) ** gamma - linear[at]);
  }
  const costAt = (offset: number, slope: number, at: number): number => {
    let cost = Math.abs(Math.min(1, offset + slope * directs[at]) - linear[at]) * weights[at];
    const others = alternatives[at];
    for (let other = 0; cost > SHADOW_COST && other < others.length; other++) {
      const miss = Math.abs(Math.min(1, offset + slope * others[other]) - linear[at]);
      cost = Math.min(cost, SHADOW_COST + miss * weights[at]);
    }
    return Math.min(1, cost);
  };
  const costOf = ({ offset, slope }: Line): number => {
    const curve = { offset, slope, gamma };
    if (offset < -TOLERANCE || toneOf(curve, brightest) - toneOf(curve, 0) < LEAST_CONTRAST) return 1;
    let sum = 0;
    for (let at = 0; at < values.length; at++) sum += costAt(offset, slope, at);
    return sum / values.length;
  };
  // Level ground in full light gives no slope to fit, so the first guess has no ambient light.
  const guess = { offset: 0, slope: linear[directs.indexOf(brightest)] / brightest || 0 };
  const { offset, slope, cost } = fitLine(directs, linear, unclipped, costOf, guess);
  let onCurve = 0;
  for (let at = 0; at < values.length; at++) if (costAt(offset, slope, at) < 1) onCurve++;
  return { offset, slope, gamma, cost, isExact: onCurve >= EXACT_SHARE * values.length };
}

/** The best curve with one of `gammas`, for some `entries` of the light's G-buffer that show the given `values`. */
export function fitToneCurve(
  light: DirectLight,
  entries: number[],
  values: number[],
  gammas: number[],
): FittedCurve {
  const directs = new Float64Array(entries.length);
  const alternatives = entries.map((entry, at) => {
    directs[at] = light.measure(entry).sure;
    return light.alternatives();
  });
  const observations: Observations = {
    values: new Float64Array(values.map((value) => clamp(value, 0, 1) || 0)),
    directs,
    alternatives,
    brightest: Math.max(0, ...directs),
    unclipped: values.map((_, at) => at).filter((at) => !(values[at] >= 1)),
  };
  const curves = gammas.map((gamma) => fitWithGamma(observations, gamma));
  return bestBy(curves, ({ cost }) => cost);
}
