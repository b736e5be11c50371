import { html, nothing, type TemplateResult } from 'lit';
import type { Side } from '../../../core/animation/animation.js';
import type { SourceFeatures } from '../../../core/morph/tables.js';
import { card } from '../../ui/card.js';
import { factList } from '../../ui/facts.js';
import { placedAt } from '../../ui/styled.js';
import type { ModeHost } from '../mode.js';
import { shapeMenu } from '../shapes.js';
import type { ShapeInput } from './inputs.js';
import { onScreen } from './layout.js';
import type { MorphScene } from './morph-scene.js';

export const featureKind = (vertices: number[]): string => ['vertex', 'edge', 'face'][vertices.length - 1];

export function sourceCard({ a, b }: Pick<SourceFeatures, 'a' | 'b'>, close: () => void): TemplateResult {
  const describe = (vertices: number[]): string => `${featureKind(vertices)} ${vertices.join('–')}`;
  return card(factList({ 'From A': describe(a), 'From B': describe(b) }), { title: 'This face', close });
}

export function captions(
  { layout, view, matched }: MorphScene,
  t: number,
  isOverB: boolean,
): TemplateResult[] {
  if (layout.cells.length === 1) return [];
  const spots = layout.cells.map((cell) => onScreen(cell, layout, view));
  const baseline = Math.max(
    ...spots.filter((_, at) => layout.cells[at].role !== 'gauss').map(({ y, radius }) => y + radius),
  );
  return layout.cells.map((cell, at) => {
    const { x, y, radius } = spots[at];
    const text = {
      from: matched.a.name,
      morph: `t = ${(cell.t ?? t).toFixed(2)}`,
      to: isOverB ? 'Drag to turn' : matched.b.name,
      gauss: 'Gauss map',
    }[cell.role];
    const top = cell.role === 'gauss' ? y + radius : baseline;
    return html`<span class="caption" ${placedAt({ x, y: top }, view)}>${text}</span>`;
  });
}

export function morphFooter(host: ModeHost, inputs: Record<Side, ShapeInput>): TemplateResult | undefined {
  const { element, playback } = host;
  const hasPlayer = host.offers('play') && element.layout !== 'strip';
  const hasMenus = host.offers('shapes') && !element.readonly;
  if (!hasPlayer && !hasMenus) return undefined;
  const menu = (side: Side, label: string): unknown =>
    hasMenus
      ? shapeMenu({
          label,
          shown: inputs[side].solid?.name ?? element[side],
          choose: (name) => host.changeByUser(side, name),
          open: (files) => inputs[side].open(files),
        })
      : nothing;
  return html`<div class="footer" part="footer">
    <div class="row tight">
      ${menu('from', 'Shape A')}
      ${hasPlayer ? playback.controls(element.t.toFixed(2)) : html`<span class="grow"></span>`}
      ${menu('to', 'Shape B')}
    </div>
  </div>`;
}
