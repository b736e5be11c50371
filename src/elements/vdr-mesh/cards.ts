import { html, type TemplateResult } from 'lit';
import { REASONS, type Reason } from '../../core/refine/draw/triangle-buffer.js';
import type { NotCollapsedReason, VertexFacts } from '../../core/refine/explain/reasons.js';
import { INK } from '../figure/drawing/color.js';
import { card } from '../ui/card.js';
import { formatNumber } from '../ui/facts.js';
import { swatch, type Legend } from '../ui/legend.js';
import { plot } from '../ui/plot.js';
import { DEPTH_COLORS, REASON_COLORS } from './palette.js';
import type { Update } from './refiner.js';

const REASON_LABELS: Record<Reason, string> = {
  error: 'error is small',
  orientation: 'faces away',
  frustum: 'out of view',
  leaf: 'original',
  pending: 'due to split',
};

const inPixels = (error = 0): string => (error === Infinity ? 'unbounded' : `${formatNumber(error)} px`);

const WHY_NOT_SPLIT: Record<Reason, (facts: VertexFacts) => string> = {
  error: ({ pixelError }) => `its error, ${inPixels(pixelError)}, is within the tolerance.`,
  orientation: ({ cone }) => `its normal cone (±${Math.round(cone!.angle)}°) faces away.`,
  frustum: () => 'its bounding sphere is outside the frustum.',
  leaf: () => 'it is an original vertex.',
  pending: () => 'it is due to, once the front moves on.',
};

const WHY_NOT_COLLAPSED: Record<NotCollapsedReason, (facts: VertexFacts) => string> = {
  root: () => 'it is a root.',
  base: () => 'it belongs to the coarsest mesh.',
  visible: ({ parentPixelError }) =>
    `no criterion stops its parent, whose error is ${inPixels(parentPixelError)}.`,
  dependency: ({ dependents }) =>
    `${dependents === 1 ? 'a split nearby depends' : `${dependents} splits nearby depend`} on its parent's.`,
  pending: () => 'it is due to, once the front moves on.',
};

export const pickCard = (facts: VertexFacts, close: () => void): TemplateResult =>
  card(
    html`<p>${swatch(REASON_COLORS[facts.notSplit])}Not split: ${WHY_NOT_SPLIT[facts.notSplit](facts)}</p>
      <p>Not collapsed: ${WHY_NOT_COLLAPSED[facts.notCollapsed](facts)}</p>`,
    { title: `Vertex ${facts.vertex}, at depth ${facts.depth}`, close, part: 'pick' },
  );

export const REASON_LEGEND: Legend = {
  kind: 'swatches',
  entries: REASONS.map((reason) => ({ label: REASON_LABELS[reason], color: REASON_COLORS[reason] })),
};

export const depthLegend = (height: number): Legend => ({
  kind: 'ramp',
  title: 'Depth in the hierarchy',
  colors: DEPTH_COLORS,
  from: 0,
  to: Math.max(1, height),
  integer: true,
});

export function updatePlots(history: Update[]): TemplateResult {
  const series = (name: 'splits' | 'collapses' | 'ms'): { label: string; values: number[] } => ({
    label: name,
    // One update alone would make no line.
    values: (history.length === 1 ? [...history, ...history] : history).map((update) => update[name]),
  });
  const moves = [
    { ...series('splits'), color: INK.red },
    { ...series('collapses'), color: INK.blue },
  ];
  const times = [{ ...series('ms'), color: INK.green }];
  return html`${plot(moves, { across: 'updates', logarithmic: true })}
    <div class="roomy">${plot(times, { across: 'updates', logarithmic: true })}</div>`;
}
