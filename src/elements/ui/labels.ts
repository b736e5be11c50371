import { css, html, nothing, type TemplateResult } from 'lit';
import type { Size } from '../../core/geometry/camera.js';
import type { Point, Rectangle } from '../figure/screen-space.js';
import { EDGE, GAP, layOutLabels, type Placement } from './label-layout.js';
import { slotFor } from './slot.js';
import { styled } from './styled.js';

/** A label whose point is in sight. */
export interface PinnedLabel extends Point {
  text: string;
  /** The author's tag. Labels that come from a file have none, and give way where there is no room. */
  tag?: HTMLElement;
}

/** In ems. */
const PADDING = 0.4;
const HEIGHT = 1.5;
/** In CSS pixels. */
const DOT_RADIUS = 3;
/** Of the toolbar from the figure's edge, as `.top` has it in styles.ts. */
const INSET = 8;

let ruler: CanvasRenderingContext2D | undefined;

function layOut(
  labels: PinnedLabel[],
  size: Size,
  { fontSize, fontFamily }: CSSStyleDeclaration,
  obstacles?: Rectangle[],
): (PinnedLabel & Placement)[] {
  const em = parseFloat(fontSize) || 12;
  const context = (ruler ??= document.createElement('canvas').getContext('2d')!);
  context.font = `${em}px ${fontFamily || 'sans-serif'}`;
  const sized = labels.map(({ x, y, text, tag }) => {
    const width = Math.min(context.measureText(text).width + 2 * PADDING * em, size.width - 2 * EDGE);
    return { x, y, width, height: HEIGHT * em, isOptional: !tag };
  });
  return layOutLabels(sized, size, obstacles).flatMap((placement, index) =>
    placement ? { ...labels[index], ...placement } : [],
  );
}

/** Places are shares of the picture, so that they hold when printing changes its size. */
export function pinnedLabels(
  labels: PinnedLabel[],
  size: Size,
  body: Element | null,
  host: Element,
): TemplateResult | typeof nothing {
  if (labels.length === 0 || !body) return nothing;
  const toolbar = body.querySelector<HTMLElement>('.toolbar');
  const obstacles = toolbar && [
    { x: toolbar.offsetLeft + INSET, y: INSET, width: toolbar.offsetWidth, height: toolbar.offsetHeight },
  ];
  const pins = layOut(labels, size, getComputedStyle(body), obstacles ?? []).map(
    ({ x, y, text, tag, side }) => {
      const [left, top] = [`${(100 * x) / size.width}cqw`, `${(100 * y) / size.height}cqh`];
      // The text's true size, which only the browser knows, keeps it inside.
      const shift = (place: string, whole: string, share: number, gaps: number): string =>
        `clamp(${EDGE}px - ${place}, ${100 * share}% + ${gaps * GAP}px, ${whole} - ${place} - 100% - ${EDGE}px)`;
      const translate = `${shift(left, '100cqw', side.across, side.gapAcross)} ${shift(top, '100cqh', side.down, side.gapDown)}`;
      const isChild = tag?.parentNode === host;
      return html`<span class="pin" ${styled({ left, top })}></span>
        <span
          class="pinned"
          part="label"
          role=${tag && !isChild ? 'note' : nothing}
          tabindex=${tag && !isChild ? 0 : nothing}
          ${styled({ left, top, translate })}
          >${isChild ? slotFor([tag]) : text}</span
        >`;
    },
  );
  return html`<div class="pins">${pins}</div>`;
}

/** Draws labels as they look on screen. The context's unit is a CSS pixel of a picture of this size. */
export function drawLabels(
  context: CanvasRenderingContext2D,
  labels: PinnedLabel[],
  size: Size,
  style: CSSStyleDeclaration,
  paper: string,
): void {
  const em = parseFloat(style.fontSize) || 12;
  const ink = style.color || 'black';
  Object.assign(context, { font: `${em}px ${style.fontFamily || 'sans-serif'}`, textBaseline: 'middle' });
  for (const { x, y, text, box } of layOut(labels, size, style)) {
    context.fillStyle = paper;
    context.beginPath();
    context.roundRect(box.x, box.y, box.width, box.height, 4);
    context.moveTo(x, y);
    context.arc(x, y, DOT_RADIUS + 1, 0, 2 * Math.PI);
    context.fill();
    context.fillStyle = ink;
    context.beginPath();
    context.arc(x, y, DOT_RADIUS - 0.5, 0, 2 * Math.PI);
    context.fill();
    context.fillText(text, box.x + PADDING * em, box.y + box.height / 2, box.width - PADDING * em);
  }
}

export const labelStyles = css`
  .pins {
    position: absolute;
    inset: 0;
    container-type: size;
  }
  .pin,
  .pinned {
    position: absolute;
  }
  .pin {
    width: ${2 * DOT_RADIUS + 2}px;
    height: ${2 * DOT_RADIUS + 2}px;
    translate: -50% -50%;
    border: 1.5px solid var(--paper);
    border-radius: 50%;
    background: currentColor;
  }
  .pinned {
    width: max-content;
    max-width: calc(100% - ${2 * EDGE}px);
    padding: 0 ${PADDING}em;
    border-radius: 4px;
    background: var(--paper);
    box-shadow: 0 0 0 1px var(--line);
    line-height: ${HEIGHT};
  }
  .pinned:focus-within {
    z-index: 1;
  }
`;
