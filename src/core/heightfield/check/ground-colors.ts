/** What the colours of the ground tell by themselves, whatever is wrong with the rays. */
import { add, cross, length, normalize, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { GROUND, SKY, type GBuffer } from './g-buffer.js';
import type { Picture } from './picture.js';
import { medianColor } from './pixels.js';

/** With white as 1: more than rounding and antialiasing change a colour. */
const TOLERANCE = 0.04;
/** A colour this near the sky's may be a miss under a sky that shades off. */
const NEAR_SKY = 0.25;
/** So much of the ground may break a rule below, as its edges and its wrong hits do. */
const ODD_SHARE = 0.1;
/** Among so many pixels, some are dark enough to be as they should. */
const TRIED_HUES = 30;
/** How often a value may have wrapped round. */
const WRAPS = [0, 1, 2];

const gap = (a: number[], b: number[]): number => Math.max(...a.map((value, at) => Math.abs(value - b[at])));

function groundColors(buffer: GBuffer, picture: Picture): Vec3[] {
  const sky = medianColor(picture, buffer.pixelsOf(SKY));
  return buffer
    .pixelsOf(GROUND)
    .map((pixel) => vectorAt(picture.values, pixel))
    .filter((color) => color.every(Number.isFinite) && !(gap(color, sky) < NEAR_SKY));
}

/** Ground of one colour, under lights of one colour, has one hue for each brightness. */
export function hasSeveralColors(buffer: GBuffer, picture: Picture): boolean {
  const hues = buffer.lightColors.map((color) => color.map((value) => value / Math.max(...color)));
  if (hues.some((hue) => gap(hue, hues[0]) > TOLERANCE)) return false;
  const brightness = (color: Vec3): number => color[0] + color[1] + color[2];
  const colors = groundColors(buffer, picture).sort((a, b) => brightness(a) - brightness(b));
  const odd = colors.filter(
    (color, at) =>
      at > 0 && gap(color, colors[at - 1]) > TOLERANCE + brightness(color) - brightness(colors[at - 1]),
  );
  return odd.length > ODD_SHARE * colors.length;
}

/** Shades of one colour are multiples of each other. These are so only once white is added back to some channels. */
export function overflows(buffer: GBuffer, picture: Picture): boolean {
  const colors = groundColors(buffer, picture);
  const isShadeOf = (color: Vec3, hue: Vec3): boolean => length(cross(color, normalize(hue))) < TOLERANCE;
  const restored = (color: Vec3): Vec3[] =>
    WRAPS.flatMap((red) => WRAPS.flatMap((green) => WRAPS.map((blue) => add(color, [red, green, blue]))));
  return colors.slice(0, TRIED_HUES).some((hue) => {
    const odd = colors.filter((color) => !isShadeOf(color, hue));
    const left = odd.filter((color) => !restored(color).some((whole) => isShadeOf(whole, hue)));
    return left.length < ODD_SHARE * odd.length;
  });
}

/** The ground is drawn, but all in one shade. */
export function isUnlit(buffer: GBuffer, picture: Picture): boolean {
  const colors = groundColors(buffer, picture);
  const groundCount = buffer.entriesOf(GROUND).length;
  return (
    colors.length > (1 - ODD_SHARE) * groundCount &&
    colors.every((color) => gap(color, colors[0]) < TOLERANCE)
  );
}
