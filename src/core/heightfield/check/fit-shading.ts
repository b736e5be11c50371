/** Fits a tone curve to the ground of a shaded picture, for each kind of normal. */
import { shown } from '../../checking/verdict.js';
import { compareShading, SKY_TOLERANCE } from './compare-shading.js';
import { DirectLight, type Normals } from './direct-light.js';
import type { Fit } from './fit.js';
import { GROUND, SKY, type GBuffer } from './g-buffer.js';
import type { Picture } from './picture.js';
import { isColor, medianColor, thinned } from './pixels.js';
import { fitToneCurve, TOLERANCE, type FittedCurve } from './tone-curve.js';

/** Any gamma, sRGB's included, is within the tolerance of one of these once ambient and diffuse are fitted. */
const GAMMAS = [1, 2.2, 1.4, 1.8, 2.6];
/** A curve is fitted to no more pixels than this. */
const FITTED_PIXELS = 300;
const CHANNELS = ['red', 'green', 'blue'];

/** How much a channel varies: from its first decile to its last. Its median counts a little, to settle a tie. */
function variation(values: number[]): number {
  const sorted = new Float32Array(values.map((value) => value || 0)).sort();
  const [low, median, high] = [0.1, 0.5, 0.9].map((share) => sorted[Math.floor(share * sorted.length)]);
  return high - low + TOLERANCE * median || 0;
}

/** The channel that varies most is the one that is judged. The picture's 1 stands for `white` in its file. */
export function fitShading(buffer: GBuffer, picture: Picture, white: number, choices: Normals[]): Fit[] {
  const ground = buffer.entriesOf(GROUND);
  const fitted = thinned(ground, FITTED_PIXELS);
  const values = CHANNELS.map((_, channel) =>
    fitted.map((at) => picture.values[3 * buffer.pixels[at] + channel]),
  );
  const variations = values.map(variation);
  const channel = variations.indexOf(Math.max(...variations));
  const sky = buffer.pixelsOf(SKY);
  const background = medianColor(picture, sky);
  const wrongInSky = sky.filter((pixel) => !isColor(picture, pixel, background, SKY_TOLERANCE)).length;

  return choices.map((normals) => {
    const curveOf = (at: number, gammas: number[]): FittedCurve =>
      fitToneCurve(new DirectLight(buffer, normals, at), fitted, values[at], gammas);
    const curve = curveOf(channel, GAMMAS);
    const [ambient, diffuse] = [curve.offset, curve.slope].map((part) => shown(part * white ** curve.gamma));
    return {
      misfit:
        ground.length > 0 ? (curve.cost * ground.length + wrongInSky) / (ground.length + wrongInSky) : 1,
      isExact: curve.isExact,
      assumptions: [
        `Normals are ${normals.kind}.`,
        `In ${CHANNELS[channel]}, ambient is ${ambient}, diffuse ${diffuse} and gamma about ${curve.gamma}.`,
      ],
      mistake: normals.mistake,
      compare(whole) {
        const curves = CHANNELS.map((_, at) => (at === channel ? curve : curveOf(at, [curve.gamma])));
        return compareShading(whole, picture, { normals, curves, channel });
      },
    };
  });
}
