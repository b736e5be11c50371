// The lights that a page or the command sets, as text.
import { parseNumbers } from '../../geometry/camera/camera-text.js';
import type { UpAxis } from '../../geometry/camera/framing.js';
import { toRadians, vectorAt, type Vec3 } from '../../geometry/vector.js';
import type { PointLight, Sky, Sun } from './lights.js';
import { MAX_EMISSION, type Rgb } from './scene.js';
import { fromYUp } from './up-axis.js';

export const LIGHTING_MODES = ['auto', 'file'] as const;

export const SUN_SYNTAX = '"AZIMUTH ALTITUDE [STRENGTH]", in degrees, with the altitude from -90 to 90';
export const SKY_SYNTAX = '"R G B", or one number for all three, from 0 up';
export const LAMPS_SYNTAX = '"X Y Z R G B; …", with R, G and B from 0 up';

/** With a sky of 1, it gives a level floor about as much light again. */
export const DEFAULT_SUN_STRENGTH = 5;

const isAmount = (value: number): boolean => value >= 0 && value <= MAX_EMISSION;

/** Three numbers, or one for a grey. */
export function toRgb(numbers: number[]): Rgb | undefined {
  const color = numbers.length === 1 ? [numbers[0], numbers[0], numbers[0]] : numbers;
  return color.length === 3 && color.every(isAmount) ? (color as Rgb) : undefined;
}

/** The azimuth runs clockwise from north, which is −z with y up, and +y with z up. */
export function sunDirection(azimuth: number, altitude: number, up: UpAxis): Vec3 {
  const [turn, rise] = [toRadians(azimuth), toRadians(altitude)];
  return fromYUp([Math.sin(turn) * Math.cos(rise), Math.sin(rise), -Math.cos(turn) * Math.cos(rise)], up);
}

// Each parser gives undefined for text that does not follow its syntax.

export function parseSun(text: string, up: UpAxis = 'y'): Sun | undefined {
  const [azimuth, altitude, strength = DEFAULT_SUN_STRENGTH, ...more] = parseNumbers(text) ?? [];
  if (!(Math.abs(altitude) <= 90) || !isAmount(strength) || more.length > 0) return undefined;
  return {
    type: 'sun',
    direction: sunDirection(azimuth, altitude, up),
    irradiance: [strength, strength, strength],
  };
}

export function parseSky(text: string): Sky | undefined {
  const radiance = toRgb(parseNumbers(text) ?? []);
  return radiance && { type: 'sky', radiance };
}

export function parseLamps(text: string): PointLight[] | undefined {
  const lamps = text
    .split(';')
    .filter((part) => part.trim())
    .map((part): PointLight | undefined => {
      const numbers = parseNumbers(part) ?? [];
      const intensity = toRgb(numbers.slice(3));
      return intensity && { type: 'point', position: vectorAt(numbers, 0), intensity };
    });
  return lamps.every((lamp) => lamp !== undefined) ? lamps : undefined;
}

export const describeLamps = (lamps: PointLight[]): string =>
  lamps.map(({ position, intensity }) => [...position, ...intensity].join(' ')).join('; ');
