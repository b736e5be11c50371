import { html, nothing, type TemplateResult } from 'lit';
import { toHexColor } from '../figure/drawing/color.js';
import { formatNumber } from './facts.js';
import { styled } from './styled.js';
import { roundStep, shareOf, ticksOf, type Scale } from './ticks.js';

/** sRGB, each from 0 to 1. */
type Color = readonly number[];

/** Colours that stand for numbers. */
export interface Ramp extends Scale {
  kind: 'ramp';
  /** With its unit, as in "Height (m)". */
  title: string;
  /** Evenly spaced from `from` to `to`. */
  colors: readonly Color[];
  /** The values to number. Round ones by default. */
  ticks?: readonly number[];
  format?(value: number): string;
}

/** Colours that stand for kinds. With no entries it is a line of text, such as "Heights × 3". */
export interface Swatches {
  kind: 'swatches';
  title?: string;
  entries: readonly { label: string; color: Color }[];
}

export interface ScaleBar {
  kind: 'scale';
  /** The length that one CSS pixel covers. */
  perPixel: number;
  /** Metres become kilometres where that is shorter. */
  unit?: string;
}

export type Legend = Ramp | Swatches | ScaleBar;

/** Of a scale, in CSS pixels. */
const LONGEST_BAR = 120;
/** A generous width for a digit, since text cannot be measured before it is laid out. */
const DIGIT_EMS = 0.68;
/** Within this share of an axis's end, a centred number would stick out. */
const END_SHARE = 0.06;

/** A dot of colour. It is SVG because a strict security policy forbids style attributes. */
export const swatch = (color: Color): TemplateResult =>
  html`<svg class="swatch" viewBox="0 0 2 2" aria-hidden="true">
    <circle cx="1" cy="1" r="1" fill=${toHexColor(color)} />
  </svg>`;

/** Numbers under an axis, each centred on its place but for those at the ends. */
export const tickRow = (
  scale: Scale,
  ticks: readonly number[],
  format: (value: number) => string,
): TemplateResult =>
  html`<div class="ticks">
    ${ticks.map((value) => {
      const share = shareOf(value, scale);
      const shift = share < END_SHARE ? 0 : share > 1 - END_SHARE ? 100 : 50;
      return html`<span ${styled({ left: `${100 * share}%`, '--shift': `${shift}%` })}
        >${format(value)}</span
      > `;
    })}
  </div>`;

function ramp(legend: Ramp): TemplateResult {
  const { title, colors, ticks = ticksOf(legend), format = formatNumber } = legend;
  const gradient = `linear-gradient(to right, ${colors.map(toHexColor).join()})`;
  // A number at an end stands wholly inside, and so reaches half as far again towards its neighbour.
  const longest = Math.max(...ticks.map((value) => format(value).length));
  const gaps = ticks.slice(1).map((value, at) => shareOf(value, legend) - shareOf(ticks[at], legend));
  const width = `${(1.5 * DIGIT_EMS * longest) / Math.min(...gaps)}em`;
  return html`<div>
    ${title}
    <div class="color-ramp" ${styled({ 'background-image': gradient, '--width': width })}></div>
    ${tickRow(legend, ticks, format)}
  </div>`;
}

const swatches = ({ title, entries }: Swatches): TemplateResult =>
  html`<div class="swatches">
    ${title ? html`<span>${title}</span>` : nothing}
    ${entries.map(({ label, color }) => html`<span>${swatch(color)}${label}</span> `)}
  </div>`;

function scaleBar({ perPixel, unit = '' }: ScaleBar): TemplateResult | typeof nothing {
  if (!(perPixel > 0 && perPixel < Infinity)) return nothing;
  const length = roundStep(perPixel * LONGEST_BAR);
  const text =
    unit === 'm' && length >= 1000 ? `${formatNumber(length / 1000)} km` : `${formatNumber(length)} ${unit}`;
  // The box keeps its width as the bar changes, so that zooming does not move the other cards.
  return html`<div ${styled({ 'min-width': `${LONGEST_BAR}px` })}>
    ${text}
    <div class="scale-bar" ${styled({ width: `${length / perPixel}px` })}></div>
  </div>`;
}

export function legend(entry: Legend): TemplateResult | typeof nothing {
  if (entry.kind === 'ramp') return ramp(entry);
  return entry.kind === 'swatches' ? swatches(entry) : scaleBar(entry);
}
