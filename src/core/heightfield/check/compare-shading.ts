/** Compares a whole shaded picture with ours, once its normals and its tone curves are known. */
import { DirectLight, type Normals } from './direct-light.js';
import { noteFault, type Comparison, type Fault } from './fit.js';
import { GROUND, SKY, type GBuffer } from './g-buffer.js';
import type { Picture } from './picture.js';
import { isColor, medianColor, neighborhoods } from './pixels.js';
import { TOLERANCE, toneOf, type FittedCurve } from './tone-curve.js';

/** A sky may be a gradient, which changes this much along a row. */
export const SKY_TOLERANCE = 0.06;
/** Samples elsewhere in a pixel may fall outside the range of its neighbours, by this share of that range. */
const SAMPLING_SLACK = 0.5;

export interface Shading {
  normals: Normals;
  /** For red, green and blue. */
  curves: FittedCurve[];
  /** The one that is judged. */
  channel: number;
}

/** The sky's colour in each row, or over the whole picture for a row with little sky. */
function skyColors(buffer: GBuffer, picture: Picture): number[][] {
  const [sky, rows] = [buffer.pixelsOf(SKY), Array.from({ length: picture.height }, (): number[] => [])];
  for (const pixel of sky) rows[Math.floor(pixel / picture.width)].push(pixel);
  const around = neighborhoods(picture);
  const isClear = (pixel: number): boolean => around(pixel).every((other) => buffer.kinds[other] === SKY);
  const whole = medianColor(picture, sky);
  return rows
    .map((row) => row.filter(isClear))
    .map((row) => (row.length > 0 ? medianColor(picture, row) : whole));
}

/** Our picture, and the least and the most that a right program may have in the judged channel of each pixel. */
function predict(
  buffer: GBuffer,
  picture: Picture,
  { normals, curves, channel }: Shading,
  skyAt: (pixel: number) => number[],
): Record<'ours' | 'lows' | 'highs', Float32Array> {
  const ours = picture.values.slice();
  const [lows, highs] = [0, 1].map(() => new Float32Array(buffer.kinds.length));
  const lights = curves.map((_, at) => new DirectLight(buffer, normals, at));
  buffer.kinds.forEach((kind, pixel) => {
    if (kind === SKY) ours.set(skyAt(pixel), 3 * pixel);
    if (kind !== GROUND) return;
    for (let at = 0; at < 3; at++) ours[3 * pixel + at] = toneOf(curves[at], lights[at].measure(pixel).sure);
    const { sure, possible, slack } = lights[channel];
    lows[pixel] = toneOf(curves[channel], sure - Math.min(sure, slack));
    highs[pixel] = toneOf(curves[channel], possible + slack);
  });
  return { ours, lows, highs };
}

/** What is wrong with a value that is too dark or too bright for the light that has just been measured. */
function classify(
  light: DirectLight,
  curve: FittedCurve,
  value: number,
  isDark: boolean,
  looksLikeSky: boolean,
): Fault {
  if (Number.isNaN(value)) return 'not-a-number';
  if (light.alternatives().some((direct) => Math.abs(toneOf(curve, direct) - value) <= TOLERANCE))
    return isDark ? 'extra-shadows' : 'missing-shadows';
  if (looksLikeSky) return 'missing-hits';
  const facesAwayFromALight = light.parts.includes(0);
  return value < toneOf(curve, 0) && facesAwayFromALight ? 'negative-cosine' : 'shading';
}

/** A pixel may have any value between those of its neighbours, and one on an outline is not judged. */
export function compareShading(buffer: GBuffer, picture: Picture, shading: Shading): Comparison {
  const { kinds } = buffer;
  const { normals, channel } = shading;
  const skies = skyColors(buffer, picture);
  const skyAt = (pixel: number): number[] => skies[Math.floor(pixel / picture.width)];
  const { ours, lows, highs } = predict(buffer, picture, shading, skyAt);
  const comparison: Comparison = { ours, faults: new Map(), shadowCount: 0 };
  const [light, curve] = [new DirectLight(buffer, normals, channel), shading.curves[channel]];
  const neighborsOf = neighborhoods(picture);
  kinds.forEach((kind, pixel) => {
    const around = neighborsOf(pixel);
    let [low, high] = [Infinity, -Infinity];
    for (let at = 0; at < around.length; at++) {
      if (kinds[around[at]] !== kind) return;
      low = Math.min(low, lows[around[at]]);
      high = Math.max(high, highs[around[at]]);
    }
    if (kind === SKY && !isColor(picture, pixel, skyAt(pixel), SKY_TOLERANCE))
      noteFault(comparison, 'extra-hits', pixel);
    if (kind !== GROUND) return;
    const margin = TOLERANCE + (curve.isExact ? 0 : SAMPLING_SLACK * (high - low));
    light.measure(pixel);
    if (light.unshadowed > light.possible && toneOf(curve, light.unshadowed) > high + margin)
      comparison.shadowCount++;
    const value = Math.min(1, picture.values[3 * pixel + channel]);
    if (value >= low - margin && value <= high + margin) return;
    const looksLikeSky = isColor(picture, pixel, skyAt(pixel), TOLERANCE);
    noteFault(comparison, classify(light, curve, value, value < low, looksLikeSky), pixel);
  });
  return comparison;
}
