import { html, type TemplateResult } from 'lit';
import type { Point } from '../figure/screen-space.js';
import { icon, type IconNode } from '../ui/icon.js';
import { styled } from '../ui/styled.js';

const PIXELS_PER_KEY = 6;
const ARROWS = new Map([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
]);

type ToPoint = (event: MouseEvent) => Point;

/** From pointers to CSS pixels in an element as it now stands, whatever scaling the page applies. */
export function pointsIn(element: HTMLElement): ToPoint {
  const { left, top, width } = element.getBoundingClientRect();
  const scale = element.offsetWidth / width;
  return ({ clientX, clientY }) => ({ x: (clientX - left) * scale, y: (clientY - top) * scale });
}

/** A drag keeps the layout that it began in, since a notice that comes or goes may shift the panel. */
const drags = new WeakMap<HTMLElement, ToPoint>();

/** A button at a point of its positioned parent, which is moved by dragging or by the arrow keys. */
export function handle(
  label: string,
  shape: IconNode,
  at: Point,
  moveTo: (point: Point) => void,
): TemplateResult {
  const press = (event: PointerEvent): void => {
    const button = event.currentTarget as HTMLElement;
    event.stopPropagation();
    if (event.isTrusted) button.setPointerCapture(event.pointerId);
    drags.set(button, pointsIn(button.parentElement!));
  };
  const drag = (event: PointerEvent): void => {
    const button = event.currentTarget as HTMLElement;
    if (button.hasPointerCapture(event.pointerId)) moveTo(drags.get(button)!(event));
  };
  const moveByKey = (event: KeyboardEvent): void => {
    const arrow = ARROWS.get(event.key);
    if (!arrow) return;
    event.preventDefault();
    moveTo({ x: at.x + PIXELS_PER_KEY * arrow[0], y: at.y + PIXELS_PER_KEY * arrow[1] });
  };
  return html`<button
    type="button"
    class="handle tool"
    part="handle"
    title=${label}
    aria-label=${label}
    ${styled({ left: `${at.x}px`, top: `${at.y}px` })}
    @pointerdown=${press}
    @pointermove=${drag}
    @keydown=${moveByKey}
  >
    ${icon(shape)}
  </button>`;
}
