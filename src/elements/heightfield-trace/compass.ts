import { html, type TemplateResult } from 'lit';
import { cameraBasis, type Camera } from '../../core/geometry/camera.js';
import { clamp, toDegrees, toRadians } from '../../core/geometry/vector.js';
import type { SunAngles } from '../../core/heightfield/scene/sun.js';
import type { Drag, Pointer } from '../figure/interaction/input.js';

type MoveSun = (text: string) => void;

/** Distances from the centre, in a drawing that reaches to 32. */
const HORIZON = 21;
const NORTH_LABEL = 26.5;
/** In degrees. A drag past the rim leaves the sun this high, so that it still lights the land. */
const LOWEST_DRAGGED = 2;
const PIXELS_PER_DEGREE = { azimuth: 2, altitude: 3 };
const DEGREES_PER_KEY = 5;
const KEYS: Record<string, SunAngles> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

const sunText = (azimuth: number, altitude: number): string =>
  `${((Math.round(azimuth) % 360) + 360) % 360} ${Math.round(clamp(altitude, 0, 90))}`;

/** A drag across the picture takes the sun round, and one up the picture raises it. */
export const dragSun =
  (start: Pointer, [azimuth, altitude]: SunAngles, move: MoveSun): Drag['move'] =>
  ({ x, y }) =>
    move(
      sunText(
        azimuth + (x - start.x) / PIXELS_PER_DEGREE.azimuth,
        altitude - (y - start.y) / PIXELS_PER_DEGREE.altitude,
      ),
    );

/** The sky as a map, turned as the terrain is: the rim is the horizon and the centre is overhead. */
export function compass(camera: Camera, [azimuth, altitude]: SunAngles, move: MoveSun): TemplateResult {
  const { right } = cameraBasis(camera);
  const north = toDegrees(Math.atan2(right[1], right[0]));
  const place = (degrees: number, radius: number): [number, number] => [
    radius * Math.sin(toRadians(north + degrees)),
    -radius * Math.cos(toRadians(north + degrees)),
  ];
  const [sunX, sunY] = place(azimuth, HORIZON * (1 - Math.max(0, altitude) / 90));
  const [labelX, labelY] = place(0, NORTH_LABEL);

  function followPointer(event: PointerEvent): void {
    const dial = event.currentTarget as SVGElement;
    if (event.buttons !== 1) return;
    if (event.type === 'pointerdown') dial.setPointerCapture(event.pointerId);
    else if (!dial.hasPointerCapture(event.pointerId)) return;
    // Slide decks would take the drag for a swipe.
    event.stopPropagation();
    const { left, top, width } = dial.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top].map((pixels) => (64 * pixels) / width - 32);
    move(
      sunText(
        toDegrees(Math.atan2(x, -y)) - north,
        Math.max(LOWEST_DRAGGED, 90 * (1 - Math.hypot(x, y) / HORIZON)),
      ),
    );
  }

  function press(event: KeyboardEvent): void {
    if (!Object.hasOwn(KEYS, event.key)) return;
    const [around, up] = KEYS[event.key];
    move(sunText(azimuth + DEGREES_PER_KEY * around, altitude + DEGREES_PER_KEY * up));
    event.preventDefault();
    event.stopPropagation();
  }

  return html`<svg
    class="compass"
    part="compass"
    viewBox="-32 -32 64 64"
    tabindex="0"
    role="slider"
    aria-label="Sun"
    aria-valuemin="0"
    aria-valuemax="360"
    aria-valuenow=${((azimuth % 360) + 360) % 360}
    aria-valuetext="azimuth ${Math.round(azimuth)}°, altitude ${Math.round(altitude)}°"
    @pointerdown=${followPointer}
    @pointermove=${followPointer}
    @keydown=${press}
  >
    <title>Drag the sun</title>
    <circle class="plate" r="31.5" />
    <circle class="sky" r=${HORIZON} />
    <path class="sky" transform="rotate(${north})" d="M0-${HORIZON}V${HORIZON}M-${HORIZON} 0H${HORIZON}" />
    <text x=${labelX} y=${labelY}>N</text>
    <circle class="sun ${altitude < 0 ? 'set' : ''}" cx=${sunX} cy=${sunY} r="5" />
  </svg>`;
}
