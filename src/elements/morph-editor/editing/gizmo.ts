/** The handles round the selected object. They are drawn over the picture, so they stay out of saved ones. */
import { html, nothing, svg, type TemplateResult } from 'lit';
import { focalLength, projectPoint, type View } from '../../../core/geometry/camera.js';
import type { Vec3 } from '../../../core/geometry/vector.js';
import type { Point } from '../../figure/screen-space.js';

export type Zone = 'move' | 'depth' | 'tumble' | 'roll';

export const ZONE_HELP: Record<Zone, { hint: string; cursor: string }> = {
  move: { hint: 'Drag to move it.', cursor: 'move' },
  depth: { hint: 'Drag up to push it away, down to bring it nearer.', cursor: 'ns-resize' },
  tumble: { hint: 'Drag to tumble it like a ball.', cursor: 'pointer' },
  roll: { hint: 'Drag round the ring to turn it.', cursor: 'alias' },
};

export interface Gizmo extends Point {
  radius: number;
  /** The handle for depth. */
  knob: Point;
}

// All in pixels.
const KNOB_RADIUS = 11;
/** From the object to the ring, and from the ring to the knob for depth. */
const [RING_GAP, KNOB_GAP] = [12, 8];
/** Leaves a finger room to tumble, between the middle knob and the ring. */
const MIN_RADIUS = 46;
/** How far a press may miss the ring. */
const SLACK = { finger: 13, mouse: 7 };

/** Undefined if the object is behind the eye. */
export function gizmoAt(view: View, center: Vec3, reach: number): Gizmo | undefined {
  const [x, y, depth] = projectPoint(view, center);
  if (!(depth > 0)) return undefined;
  const largestThatFits = 0.4 * Math.min(view.width, view.height);
  const radius = Math.max(
    MIN_RADIUS,
    Math.min((reach * focalLength(view)) / depth + RING_GAP, largestThatFits),
  );
  const offset = radius + KNOB_RADIUS + KNOB_GAP;
  return { x, y, radius, knob: { x: x + offset + KNOB_RADIUS < view.width ? x + offset : x - offset, y } };
}

/** The handle at a point. The ball inside the ring gives way to any object that is there. */
export function zoneAt(gizmo: Gizmo, { x, y }: Point, isFinger: boolean): Zone | undefined {
  const slack = isFinger ? SLACK.finger : SLACK.mouse;
  const fromCenter = Math.hypot(x - gizmo.x, y - gizmo.y);
  if (Math.hypot(x - gizmo.knob.x, y - gizmo.knob.y) <= KNOB_RADIUS + slack / 2) return 'depth';
  if (Math.abs(fromCenter - gizmo.radius) <= slack) return 'roll';
  if (fromCenter <= KNOB_RADIUS + slack / 2) return 'move';
  return fromCenter < gizmo.radius ? 'tumble' : undefined;
}

const FOUR_ARROWS = 'M-6 0H6M0-6V6M-4-2-6 0-4 2M4-2 6 0 4 2M-2-4 0-6 2-4M-2 4 0 6 2 4';
/** A road that narrows into the distance. */
const ROAD = 'M-6 5-2-6M6 5 2-6M0 5V2M0-1V-3';
const TURN_ARROW = 'M-3-5 4 0-3 5';

export function gizmoTemplate(
  gizmo: Gizmo | undefined,
  lit: Zone | undefined,
): TemplateResult | typeof nothing {
  if (!gizmo) return nothing;
  const { x, y, radius, knob } = gizmo;
  const classes = (name: string, zone: Zone): string => (zone === lit ? `${name} lit` : name);
  const button = (zone: Zone, at: Point, path: string): TemplateResult =>
    svg`<g class=${classes('knob', zone)} data-handle=${zone} transform="translate(${at.x} ${at.y})">
      <circle r=${KNOB_RADIUS}></circle><path d=${path}></path></g>`;
  return html`<svg class="gizmo" aria-hidden="true">
    <circle class=${classes('ball', 'tumble')} data-handle="tumble" cx=${x} cy=${y} r=${radius}></circle>
    <g class=${classes('ring', 'roll')} data-handle="roll">
      <circle cx=${x} cy=${y} r=${radius}></circle>
      <path d=${TURN_ARROW} transform="translate(${x} ${y - radius})"></path>
      <path d=${TURN_ARROW} transform="translate(${x} ${y + radius}) scale(-1)"></path>
    </g>
    ${button('move', gizmo, FOUR_ARROWS)} ${button('depth', knob, ROAD)}
  </svg>`;
}
