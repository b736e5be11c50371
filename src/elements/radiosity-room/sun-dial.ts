import { html, nothing, type TemplateResult } from 'lit';
import { Sun } from 'lucide';
import { parseNumbers } from '../../core/geometry/camera/camera-text.js';
import { toDegrees, toRadians } from '../../core/geometry/vector.js';
import type { Point } from '../figure/screen-space.js';
import { styled } from '../ui/styled.js';
import { handle, pointsIn } from './handle.js';

/** In CSS pixels. */
const RADIUS = 46;

/**
 * The sky seen from above, with the zenith in the middle and the horizon at the rim. It is turned so that up is
 * `heading`, the azimuth in which the camera looks.
 */
export function sunDial(sun: string, heading: number, change: (sun: string) => void): TemplateResult {
  const [azimuth, altitude, ...strength] = parseNumbers(sun) ?? [];
  const placeOf = (degrees: number, reach: number): Point => ({
    x: RADIUS + reach * Math.sin(toRadians(degrees - heading)),
    y: RADIUS - reach * Math.cos(toRadians(degrees - heading)),
  });
  const moveTo = ({ x, y }: Point): void => {
    const turn = heading + toDegrees(Math.atan2(x - RADIUS, RADIUS - y));
    const rise = 90 * Math.max(0, 1 - Math.hypot(x - RADIUS, y - RADIUS) / RADIUS);
    change([Math.round(turn + 720) % 360, Math.round(rise), ...strength].join(' '));
  };
  const north = placeOf(0, RADIUS - 9);
  return html`<div class="field" title="Drag the sun across the sky, or click to place it.">
    <span class="label">Sun's place</span>
    <div
      class="dial"
      ${styled({ width: `${2 * RADIUS}px`, height: `${2 * RADIUS}px` })}
      @pointerdown=${(event: PointerEvent) => moveTo(pointsIn(event.currentTarget as HTMLElement)(event))}
    >
      <span aria-hidden="true" ${styled({ left: `${north.x}px`, top: `${north.y}px` })}>N</span>
      ${sun ? handle('Move the sun', Sun, placeOf(azimuth, RADIUS * (1 - Math.max(0, altitude) / 90)), moveTo) : nothing}
    </div>
  </div>`;
}
