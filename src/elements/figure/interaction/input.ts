import type { ReactiveController } from 'lit';
import { clamp } from '../../../core/geometry/vector.js';
import { pictureBox, type FigureHost } from '../host.js';
import type { CameraControls } from '../camera/camera-controls.js';
import type { Point } from '../screen-space.js';

/** A point of the picture in its own CSS pixels, whatever scaling the page applies. */
export interface Pointer extends Point {
  event: MouseEvent | KeyboardEvent;
}

/** A drag that an element takes for itself, instead of letting it move the camera. */
export interface Drag {
  move(pointer: Pointer): void;
  /** It is cancelled by Escape, a second finger, or the page starting to scroll. */
  end?(outcome: { cancelled: boolean }): void;
}

export interface InputHandlers {
  cameraControls(at?: Point): CameraControls;
  grab(pointer: Pointer): Drag | undefined;
  pick(pointer: Pointer): void;
  handleKey(event: KeyboardEvent): boolean;
  /** The user is handling this figure. */
  touched(): void;
}

/** A press that moves less than this many pixels is a click. */
const CLICK_SLOP = 4;
/** A larger rate of turning or zooming gets there sooner, and stops less exactly. */
const PIXELS_PER_KEY = 24;
const ZOOM_PER_KEY = 0.85;
/** In logarithms of the distance. A pinch on a touchpad arrives as Ctrl+wheel, in much smaller amounts. */
const WHEEL_ZOOM = { perPixel: 0.0015, perPinchedPixel: 0.01, mostPerEvent: 0.25 };
/** For browsers that count a wheel's turn in lines. */
const PIXELS_PER_LINE = 32;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = {
  '+': ZOOM_PER_KEY,
  '=': ZOOM_PER_KEY,
  '-': 1 / ZOOM_PER_KEY,
  _: 1 / ZOOM_PER_KEY,
};

interface Gesture {
  start: Point;
  cameraControls: CameraControls;
  pans: boolean;
  hasMoved: boolean;
  drag?: Drag;
}

/** Turns pointer, wheel and key events on the picture into camera moves, drags and picks. */
export class InputController implements ReactiveController {
  readonly #host: FigureHost;
  readonly #handlers: InputHandlers;
  readonly #pointers = new Map<number, Point>();
  #gesture: Gesture | undefined;
  #listening: AbortController | undefined;

  constructor(host: FigureHost, handlers: InputHandlers) {
    this.#host = host;
    this.#handlers = handlers;
    host.addController(this);
  }

  /** The user is in the middle of a drag. */
  get dragging(): boolean {
    return this.#gesture?.hasMoved ?? false;
  }

  pointerOf(event: MouseEvent): Pointer {
    const box = pictureBox(this.#host)!;
    const { left, top, width, height } = box.getBoundingClientRect();
    const x = ((event.clientX - left) * box.clientWidth) / width;
    return { x, y: ((event.clientY - top) * box.clientHeight) / height, event };
  }

  hostUpdated(): void {
    if (this.#listening || !this.#host.isConnected) return;
    const { signal } = (this.#listening = new AbortController());
    const box = pictureBox(this.#host)!;
    box.addEventListener('pointerdown', (event) => this.#press(event, box), { signal });
    box.addEventListener('pointermove', (event) => this.#move(event), { signal });
    box.addEventListener('pointerup', (event) => this.#release(event, box), { signal });
    box.addEventListener('pointercancel', () => this.#endGesture(true), { signal });
    box.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
    box.addEventListener('wheel', (event) => this.#wheel(event), { signal, passive: false });
    box.addEventListener('keydown', (event) => this.#key(event, box), { signal });
  }

  hostDisconnected(): void {
    this.#listening?.abort();
    this.#listening = undefined;
    this.#endGesture(true);
  }

  #press(event: PointerEvent, box: HTMLElement): void {
    // Slide decks would take the same press as the start of a swipe.
    event.stopPropagation();
    if (event.isTrusted) box.setPointerCapture(event.pointerId);
    // A finger may be about to scroll the page, so it gives focus only when it lifts.
    if (event.pointerType !== 'touch') box.focus({ preventScroll: true });
    this.#handlers.touched();
    const pointer = this.pointerOf(event);
    this.#pointers.set(event.pointerId, pointer);
    if (this.#gesture && this.#pointers.size > 1) {
      this.#gesture.drag?.end?.({ cancelled: true });
      this.#gesture = { ...this.#gesture, drag: undefined, hasMoved: true };
      return;
    }
    this.#gesture = {
      start: pointer,
      cameraControls: this.#handlers.cameraControls(pointer),
      pans: event.button !== 0 || event.shiftKey,
      hasMoved: false,
      drag: event.button === 0 ? this.#handlers.grab(pointer) : undefined,
    };
  }

  #move(event: PointerEvent): void {
    const gesture = this.#gesture;
    const last = this.#pointers.get(event.pointerId);
    if (!gesture || !last) return;
    const now = this.pointerOf(event);
    // The browser reports the first moves of a swipe before it takes that over to scroll the page.
    const isVertical = Math.abs(now.y - gesture.start.y) > Math.abs(now.x - gesture.start.x);
    if (
      !gesture.hasMoved &&
      isVertical &&
      !this.#host.matches(':focus-within') &&
      event.pointerType === 'touch'
    )
      return;
    gesture.hasMoved ||= separation(now, gesture.start) >= CLICK_SLOP;
    if (!gesture.hasMoved) return;
    this.#handlers.touched();
    this.#pointers.set(event.pointerId, now);

    const [dx, dy] = [now.x - last.x, now.y - last.y];
    const other = [...this.#pointers.values()].find((point) => point !== now);
    if (gesture.drag) {
      gesture.drag.move(now);
    } else if (other) {
      const middle = { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 };
      gesture.cameraControls.pan(dx / 2, dy / 2);
      gesture.cameraControls.zoom(
        Math.max(1, separation(last, other)) / Math.max(1, separation(now, other)),
        middle,
      );
    } else {
      gesture.cameraControls[gesture.pans ? 'pan' : 'turn'](dx, dy);
    }
  }

  #release(event: PointerEvent, box: HTMLElement): void {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size > 0) return;
    const isClick = !this.dragging && event.button === 0;
    box.focus({ preventScroll: true });
    this.#endGesture(false);
    if (isClick) this.#handlers.pick(this.pointerOf(event));
  }

  #endGesture(cancelled: boolean): void {
    const gesture = this.#gesture;
    this.#gesture = undefined;
    this.#pointers.clear();
    gesture?.drag?.end?.({ cancelled });
    if (gesture?.hasMoved) this.#host.changed();
  }

  #wheel(event: WheelEvent): void {
    // The wheel scrolls the page until the figure has the focus.
    if (!event.ctrlKey && !this.#host.matches(':focus-within')) return;
    event.preventDefault();
    event.stopPropagation();
    this.#handlers.touched();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    const { perPixel, perPinchedPixel, mostPerEvent } = WHEEL_ZOOM;
    const amount = clamp(pixels * (event.ctrlKey ? perPinchedPixel : perPixel), -mostPerEvent, mostPerEvent);
    const pointer = this.pointerOf(event);
    this.#handlers.cameraControls(pointer).zoom(Math.exp(amount), pointer);
  }

  #key(event: KeyboardEvent, box: HTMLElement): void {
    if (event.key === 'Escape' && this.#gesture) this.#endGesture(true);
    else if (!this.#handlers.handleKey(event) && !this.#commonKey(event, box)) return;
    this.#handlers.touched();
    event.preventDefault();
    // Slide decks ignore `defaultPrevented`.
    event.stopPropagation();
  }

  #commonKey(event: KeyboardEvent, box: HTMLElement): boolean {
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    const { key } = event;
    if (Object.hasOwn(ARROWS, key)) {
      const [dx, dy] = ARROWS[key];
      const controls = this.#handlers.cameraControls();
      controls[event.shiftKey ? 'pan' : 'turn'](dx * PIXELS_PER_KEY, dy * PIXELS_PER_KEY);
    } else if (Object.hasOwn(ZOOM_KEYS, key)) {
      this.#handlers.cameraControls().zoom(ZOOM_KEYS[key]);
    } else if (key === 'Enter') {
      this.#handlers.pick({ x: box.clientWidth / 2, y: box.clientHeight / 2, event });
    } else if (key === 'Escape') {
      box.blur();
    } else {
      return false;
    }
    return true;
  }
}

const separation = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
