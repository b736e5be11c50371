import { html, svg, type TemplateResult } from 'lit';
import { toHexColor, type Rgba } from '../figure/drawing/color.js';
import { formatNumber } from './facts.js';
import { swatch, tickRow } from './legend.js';
import { styled } from './styled.js';
import { shareOf, ticksOf } from './ticks.js';

export interface Series {
  label: string;
  color: Rgba;
  /** Evenly spaced from left to right. */
  values: ArrayLike<number>;
}

export interface PlotOptions {
  /** What runs along the horizontal axis, such as "shots". */
  across: string;
  logarithmic?: boolean;
  format?(value: number): string;
}

/** In the SVG's own units. */
const WIDTH = 160;
const HEIGHT = 44;
const MOST_TICKS = { across: 4, up: 3 };

/** At most one value per pixel: the greatest, so that spikes survive. */
function thinned(values: ArrayLike<number>): number[] {
  const count = Math.min(values.length, WIDTH);
  const peaks = new Array<number>(count).fill(-Infinity);
  for (let index = 0; index < values.length; index++) {
    const column = Math.floor((index * count) / values.length);
    peaks[column] = Math.max(peaks[column], values[index]);
  }
  return peaks;
}

/** A small line plot of series that share one scale, with both axes numbered. The legend gives each one's latest value. */
export function plot(
  series: Series[],
  { across, logarithmic, format = formatNumber }: PlotOptions,
): TemplateResult {
  const columns = series.map(({ values }) => thinned(values));
  const plotted = columns.flat().filter((value) => Number.isFinite(value) && (!logarithmic || value > 0));
  const top = plotted.length > 0 ? Math.max(...plotted) : 1;
  const bottom = logarithmic ? Math.min(...plotted, top / 10) : 0;
  const up = { from: bottom, to: top || 1, logarithmic };
  const along = { from: 0, to: Math.max(1, ...series.map(({ values }) => values.length - 1)), integer: true };
  const y = (value: number): number => HEIGHT - 1 - (HEIGHT - 2) * shareOf(Math.max(value, bottom), up);
  const levels = ticksOf(up, MOST_TICKS.up);
  const points = (values: number[]): string =>
    values.map((value, index) => `${(WIDTH * index) / Math.max(1, values.length - 1)},${y(value)}`).join(' ');

  return html`<div class="plot" part="plot">
    <span class="scale">
      ${levels.map((level) => html`<span ${styled({ top: `${(100 * y(level)) / HEIGHT}%` })}>${format(level)}</span> `)}
    </span>
    <svg
      viewBox="0 0 ${WIDTH} ${HEIGHT}"
      preserveAspectRatio="none"
      role="img"
      aria-label="Plot of ${series.map(({ label }) => label).join(' and ')} over ${across}"
    >
      ${levels.map((level) => svg`<line x2=${WIDTH} y1=${y(level)} y2=${y(level)} />`)}
      ${series.map(({ color }, index) => svg`<polyline points=${points(columns[index])} stroke=${toHexColor(color)} />`)}
    </svg>
    ${tickRow(along, ticksOf(along, MOST_TICKS.across), formatNumber)}
    <span class="legend">
      ${series.map(
        ({ label, color, values }) =>
          html`<span
            >${swatch(color)}${label} ${values.length > 0 ? format(values[values.length - 1]) : ''}</span
          >`,
      )}
      <span class="across">${across} →</span>
    </span>
  </div>`;
}
