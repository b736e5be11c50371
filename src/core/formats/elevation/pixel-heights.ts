// Heights from the pixels of a PNG or a TIFF: grey, or packed into colours as web maps do it.
import { FigureError } from '../../errors.js';
import { isGrey, type Pixels } from '../raster/pixels.js';

export const LOSSY_WARNING = 'It is compressed as a photograph is, which blurs heights and adds ripples.';

export interface DecodedPixels {
  samples: Float32Array;
  encoding?: keyof typeof ENCODINGS;
}

/** `coarse` is the channel that counts up when the next one runs over. */
const ENCODINGS = {
  'terrain-rgb': {
    coarse: 1,
    height: (r: number, g: number, b: number) => (r * 65_536 + g * 256 + b) / 10 - 10_000,
  },
  terrarium: { coarse: 0, height: (r: number, g: number, b: number) => r * 256 + g + b / 256 - 32_768 },
};

/** Beyond the deepest trench and the highest peak. */
const [LOWEST, HIGHEST] = [-11_500, 9500];
/** A tile may have a faulty pixel among so many, and still hold heights. */
const PIXELS_PER_FAULT = 1000;
/**
 * Where one digit of a number rises the next falls, at least half of the time, while in a picture they rise together.
 * This share of carries tells the two apart, given enough changes to count.
 */
const LEAST_CARRIES = 0.35;
const FEWEST_CHANGES = 50;

/** Undefined unless the colours are heights in this encoding. */
function decodeColors(
  { data, channels, hidden }: Pixels,
  encoding: keyof typeof ENCODINGS,
): Float32Array | undefined {
  const { coarse, height } = ENCODINGS[encoding];
  const samples = new Float32Array(data.length / channels).fill(NaN);
  let [valid, impossible, changes, carries] = [0, 0, 0, 0];
  for (let pixel = 0, at = 0; at < data.length; pixel++, at += channels) {
    // Encoders write black for voids.
    if (hidden?.[pixel] || data[at] + data[at + 1] + data[at + 2] === 0) continue;
    const value = height(data[at], data[at + 1], data[at + 2]);
    if (value < LOWEST || value > HIGHEST) {
      impossible++;
      continue;
    }
    samples[pixel] = value;
    valid++;
    const change = data[at + coarse] - data[at + coarse - channels];
    if (!change || Number.isNaN(samples[pixel - 1])) continue;
    changes++;
    if (change * (data[at + coarse + 1] - data[at + coarse + 1 - channels]) < 0) carries++;
  }
  const countsLikeDigits = changes < FEWEST_CHANGES || carries > LEAST_CARRIES * changes;
  return impossible <= valid / PIXELS_PER_FAULT && countsLikeDigits ? samples : undefined;
}

/** Undefined for a colour picture. */
export function decodeHeights(pixels: Pixels): DecodedPixels | undefined {
  const { data, channels, hidden } = pixels;
  if (isGrey(pixels)) {
    const samples =
      channels === 1 && data instanceof Float32Array ? data : new Float32Array(data.length / channels);
    for (let pixel = 0; pixel < samples.length; pixel++)
      samples[pixel] = hidden?.[pixel] ? NaN : data[pixel * channels];
    return { samples };
  }
  for (const encoding of data instanceof Uint8Array ? (['terrain-rgb', 'terrarium'] as const) : []) {
    const samples = decodeColors(pixels, encoding);
    if (samples) return { samples, encoding };
  }
  return undefined;
}

export function heightsOfPixels(name: string, pixels: Pixels): DecodedPixels {
  const decoded = decodeHeights(pixels);
  if (decoded) return decoded;
  throw new FigureError(
    'unsupported',
    `${name} is a colour picture, such as an aerial photograph or a shaded map, and holds no heights. ` +
      'Use it as the drape of an elevation file.',
  );
}
