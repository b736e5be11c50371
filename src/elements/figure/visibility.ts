import type { ReactiveController } from 'lit';
import { isOnNextSlide, onSlideChange } from './deck.js';
import { pictureBox, SIZE_WHEN_HIDDEN, type FigureHost } from './host.js';

/** Long enough for a framework or a slide deck to put an element back without its work being lost. */
const SLEEP_AFTER_MS = 5000;
/** A check forces a layout. Between checks, a figure that a deck has scaled is blurred. */
const SCALE_CHECK_MS = 400;
/** A lazy figure starts this far from the viewport. Farther, more are ready in time, and more work is never seen. */
const NEAR_MARGIN = '300px';

async function whenParsed(): Promise<void> {
  if (document.readyState !== 'loading') return;
  await new Promise((resolve) => document.addEventListener('readystatechange', resolve, { once: true }));
}

/** Whether a figure is in view and how large it is, and so when its work starts and when it is let go. */
export class VisibilityController implements ReactiveController {
  /** Work may run. A lazy figure wakes near the viewport, and any figure sleeps once it is removed. */
  awake = false;
  /** It is laid out with some area, though perhaps off screen. */
  shown = false;
  inView = false;
  /** Of the picture, in CSS pixels. It is the same object until the size changes. */
  size = SIZE_WHEN_HIDDEN;
  /** Device pixels per CSS pixel, counting any CSS scaling of the figure. */
  pixelRatio = 1;

  readonly #host: FigureHost;
  readonly #onWake: () => void;
  readonly #sleepListeners: (() => void)[] = [];
  #observers: { disconnect(): void }[] = [];
  #isNear = false;
  #runningTasks = 0;
  #sleepTimer?: ReturnType<typeof setTimeout>;
  #scaleTimer?: ReturnType<typeof setInterval>;

  constructor(host: FigureHost, onWake: () => void) {
    this.#host = host;
    this.#onWake = onWake;
    host.addController(this);
  }

  onSleep(listener: () => void): void {
    this.#sleepListeners.push(listener);
  }

  /** Keeps the figure awake for the length of a task, even if it is lazy, hidden or detached. */
  async during<Result>(task: () => Promise<Result>): Promise<Result> {
    this.#runningTasks++;
    try {
      await Promise.all([this.#host.updateComplete, whenParsed()]);
      this.measure();
      this.#wake();
      return await task();
    } finally {
      this.#runningTasks--;
      this.#planSleep();
    }
  }

  hostConnected(): void {
    this.#planSleep();
    this.#host.requestUpdate();
  }

  hostUpdated(): void {
    if (!this.#host.isConnected) return;
    if (this.#observers.length === 0) this.#observe(pictureBox(this.#host)!);
    if (this.#host.loading === 'eager' && !this.awake) queueMicrotask(() => this.#start());
  }

  hostDisconnected(): void {
    for (const observer of this.#observers.splice(0)) observer.disconnect();
    this.shown = this.#isNear = false;
    this.#setInView(false);
    this.#planSleep();
  }

  measure(): void {
    const box = pictureBox(this.#host);
    const wasShown = this.shown;
    // The content of a closed <details> has a size, but is not visible.
    this.shown = !!box && box.checkVisibility() && box.clientWidth > 0 && box.clientHeight > 0;
    if (!box || !this.shown) return;

    const { clientWidth: width, clientHeight: height } = box;
    const scale = box.getBoundingClientRect().width / width;
    // Layout sizes are rounded, so a scale near 1 is no scale.
    const pixelRatio = devicePixelRatio * (Math.abs(scale - 1) * width < 1 || scale === 0 ? 1 : scale);
    const isResized = width !== this.size.width || height !== this.size.height;
    const isRescaled = Math.abs(pixelRatio - this.pixelRatio) * width >= 1;
    if (isResized) this.size = { width, height };
    if (isRescaled) this.pixelRatio = pixelRatio;
    if (isResized || isRescaled || !wasShown) this.#host.changed();
    if (this.#isNear) this.#wake();
  }

  #observe(box: HTMLElement): void {
    const watch = (rootMargin: string, onChange: (isIn: boolean) => void): IntersectionObserver =>
      new IntersectionObserver(
        (entries) => {
          onChange(entries.at(-1)!.isIntersecting);
          this.measure();
        },
        { rootMargin },
      );
    const observers = [
      // A new width can move cards and so resize the figure, which within the callback is reported as a loop.
      new ResizeObserver(() => requestAnimationFrame(() => this.measure())),
      watch(NEAR_MARGIN, (isIn) => (this.#isNear = isIn)),
      watch('0px', (isIn) => this.#setInView(isIn)),
    ];
    for (const observer of observers) observer.observe(box);
    const listening = new AbortController();
    this.#observers = [...observers, { disconnect: () => listening.abort() }];
    // A deck clips the next slide, which therefore never comes near the viewport.
    const wakeIfNext = (): void => void (isOnNextSlide(this.#host) && this.#start());
    onSlideChange(wakeIfNext, listening.signal);
    queueMicrotask(wakeIfNext);
    addEventListener('beforeprint', () => this.#start(), { signal: listening.signal });
  }

  #start(): void {
    this.measure();
    if (this.#host.isConnected) this.#wake();
  }

  #setInView(inView: boolean): void {
    this.inView = inView;
    clearInterval(this.#scaleTimer);
    // No event tells of a change to an ancestor's transform, which is how slide decks scale.
    if (inView) this.#scaleTimer = setInterval(() => this.measure(), SCALE_CHECK_MS);
    this.#host.requestUpdate();
  }

  #wake(): void {
    if (this.awake) return;
    // Inline children and linked figures may be parsed after this element connects.
    if (document.readyState === 'loading') return void whenParsed().then(() => this.#wake());
    this.awake = true;
    this.#onWake();
    this.#planSleep();
    this.#host.changed();
  }

  #planSleep(): void {
    clearTimeout(this.#sleepTimer);
    if (this.#host.isConnected || this.#runningTasks > 0 || !this.awake) return;
    this.#sleepTimer = setTimeout(() => {
      if (this.#runningTasks > 0) return;
      this.awake = false;
      for (const listener of this.#sleepListeners) listener();
    }, SLEEP_AFTER_MS);
  }
}
