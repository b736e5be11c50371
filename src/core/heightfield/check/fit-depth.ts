/** Fits value = offset + slope × depth to the hits, and compares the picture with it. */
import { shown } from '../../checking/verdict.js';
import { focalLength } from '../../geometry/camera.js';
import type { RenderSettings } from '../render/render-settings.js';
import { noteFault, type Comparison, type Fault, type Fit } from './fit.js';
import { GROUND, OBJECT, SIDE, SKY, type GBuffer } from './g-buffer.js';
import { fitLine, type Line } from './line-fit.js';
import type { Picture } from './picture.js';
import { medianColor, neighborhoods } from './pixels.js';

/** Of a depth: what a program in single precision, with six printed digits, may be out by. */
const ROUNDING = 1e-4;
/** In whole numbers. They may be rounded or truncated, and the fitted scale is not exact. */
const STEP_TOLERANCE = 1.5;
/** Depths that span fewer whole numbers than this tell nothing. */
const LEAST_STEPS = 16;
/** A depth that is wrong costs 1. One within its tolerance costs up to this, so that the closer of two fits wins. */
const MOST_CLOSE_COST = 1 / 4;
const IDENTITY: Line = { offset: 0, slope: 1 };

type Measure = keyof GBuffer['depths'];

/** How far a value is from a depth on a line, where 1 is as far as it may be. */
type ErrorOf = (line: Line, depth: number, value: number) => number;

/** How a picture writes its depths. */
interface Encoding {
  measure: Measure;
  line: Line;
  errorOf: ErrorOf;
  /** The value of the sky, and whether a value stands for a ray that met nothing. */
  background: number;
  isMiss(value: number): boolean;
}

function errorMeasure({ step }: Picture, settings: RenderSettings): ErrorOf {
  // QAEB stops within a stride of the ground.
  const share = ROUNDING + (settings.traversal === 'qaeb' ? settings.pixelError / focalLength(settings) : 0);
  return ({ offset, slope }, depth, value) =>
    Math.abs(offset + slope * depth - value) / (STEP_TOLERANCE * step + Math.abs(slope) * share * depth);
}

function compareDepths(
  { kinds, depths }: GBuffer,
  picture: Picture,
  { measure, line, errorOf, background, isMiss }: Encoding,
): Comparison {
  const comparison: Comparison = { ours: picture.values.slice(), faults: new Map(), shadowCount: 0 };
  const around = neighborhoods(picture);
  const faultOfHit = (value: number): Fault =>
    isMiss(value) ? 'missing-hits' : Number.isNaN(value) ? 'not-a-number' : 'depth';
  kinds.forEach((kind, pixel) => {
    if (kind === SIDE) return;
    const [depth, value] = [depths[measure][pixel], picture.values[3 * pixel]];
    comparison.ours.fill(
      kind === SKY ? background : line.offset + line.slope * depth,
      3 * pixel,
      3 * pixel + 3,
    );
    if (kind === SKY ? isMiss(value) : errorOf(line, depth, value) <= 1) return;
    // Rounding decides whether a ray that grazes the outline hits.
    if (around(pixel).some((other) => kinds[other] !== kind)) return;
    noteFault(comparison, kind === SKY ? 'extra-hits' : faultOfHit(value), pixel);
  });
  return comparison;
}

/** The line from our depths to the picture's values. Its cost is about the number of hits that it gets wrong. */
function fitScale(
  depths: Float64Array,
  values: Float64Array,
  errorOf: ErrorOf,
  step: number,
  isScaled: boolean,
): Line & { cost: number } {
  const range =
    depths.reduce((a, b) => Math.max(a, b), 0) - depths.reduce((a, b) => Math.min(a, b), Infinity);
  const costOf = (line: Line): number => {
    if (isScaled && Math.abs(line.slope) * range <= LEAST_STEPS * step) return depths.length;
    let cost = 0;
    for (let at = 0; at < depths.length; at++) {
      const error = errorOf(line, depths[at], values[at]);
      cost += error < 1 ? MOST_CLOSE_COST * error * error : 1;
    }
    return cost;
  };
  if (!isScaled) return { ...IDENTITY, cost: costOf(IDENTITY) };
  return fitLine(depths, values, [...depths.keys()], costOf, IDENTITY);
}

/**
 * One fit for each way to measure depth. Whole numbers may have any scale, and run either way. Floats are depths as
 * they stand, so for them a scale is a mistake, and is tried only `withMistakes`.
 */
export function fitDepth(
  buffer: GBuffer,
  picture: Picture,
  settings: RenderSettings,
  withMistakes: boolean,
): Fit[] {
  const { step } = picture;
  const errorOf = errorMeasure(picture, settings);
  const sky = buffer.pixelsOf(SKY);
  const [background] = medianColor(picture, sky);
  const isMiss = (value: number): boolean =>
    value === background ||
    Math.abs(value) === Infinity ||
    (Number.isNaN(value) && sky.length > 0 && Number.isNaN(background));
  const wrongInSky = sky.filter((pixel) => !isMiss(picture.values[3 * pixel])).length;
  const hits = buffer.entriesOf(GROUND, OBJECT);
  const values = new Float64Array(hits.map((at) => picture.values[3 * buffer.pixels[at]]));

  return (['ray', 'axis'] as const).map((measure) => {
    const depths = new Float64Array(hits.map((at) => buffer.depths[measure][at]));
    const line = fitScale(depths, values, errorOf, step, step > 0 || withMistakes);
    const scale = `${shown(line.offset)} + ${shown(line.slope)} × depth`;
    const message = `The hits are right, but each value is ${scale}. Is the ray’s direction a unit vector?`;
    return {
      misfit: (line.cost + wrongInSky) / (hits.length + wrongInSky || 1),
      isExact: true,
      assumptions: [
        `Depth is measured along the ${measure === 'ray' ? 'ray' : 'view’s axis'}.`,
        ...(step > 0 ? [`With white as 1, a pixel is ${scale}.`] : []),
      ],
      mistake: withMistakes && step === 0 ? { code: 'depth-scale', message } : undefined,
      compare: (whole) => compareDepths(whole, picture, { measure, line, errorOf, background, isMiss }),
    };
  });
}
