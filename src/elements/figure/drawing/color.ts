/** sRGB and alpha, each from 0 to 1. */
export type Rgba = [number, number, number, number];

let onePixel: CanvasRenderingContext2D | undefined;

/** Any CSS colour, by painting with it. */
export function parseColor(color: string): Rgba {
  onePixel ??= document.createElement('canvas').getContext('2d', { willReadFrequently: true })!;
  onePixel.clearRect(0, 0, 1, 1);
  onePixel.fillStyle = color;
  onePixel.fillRect(0, 0, 1, 1);
  return [...onePixel.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255) as Rgba;
}

/** As `#rrggbb`, the only form that a colour input takes. */
export const toHexColor = (color: readonly number[]): string =>
  `#${[0, 1, 2]
    .map((channel) =>
      Math.round(255 * color[channel])
        .toString(16)
        .padStart(2, '0'),
    )
    .join('')}`;

/** Overlay colours. They are mid-tones, which stand out on light and dark pages alike. */
export const INK = {
  neutral: [0.5, 0.53, 0.58, 1],
  blue: [0.2, 0.5, 0.92, 1],
  orange: [0.95, 0.52, 0.12, 1],
  green: [0.16, 0.66, 0.38, 1],
  red: [0.9, 0.26, 0.24, 1],
  purple: [0.62, 0.38, 0.86, 1],
  yellow: [0.95, 0.76, 0.1, 1],
} satisfies Record<string, Rgba>;

export const faded = ([red, green, blue]: Rgba, alpha: number): Rgba => [red, green, blue, alpha];
