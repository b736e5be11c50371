import type { ReactiveController } from 'lit';
import type { Regl } from 'regl';
import { FigureError } from '../../../core/errors.js';
import { Condition } from '../../../core/async.js';
import { OcclusionTest } from './occlusion-test.js';
import { GlContext, type ContextOptions } from './gl-context.js';
import { pictureBox, type FigureHost } from '../host.js';
import { noteContextGone, makeRoomFor, requestPaint, type Paintable } from './painter.js';
import type { VisibilityController } from '../visibility.js';
import type { Frame, Renderer, SelfDrawnPicture } from './renderer.js';

interface SurfaceParts<Picture> {
  visibility: VisibilityController;
  picture(): Picture | SelfDrawnPicture | undefined;
  createRenderer(regl: Regl): Renderer<Picture>;
  contextOptions(): ContextOptions;
  /** A picture has just been drawn on screen. */
  drawn(occlusion: OcclusionTest, frame: Frame): void;
  isWorking(): boolean;
  setError(thrown: unknown): void;
}

/** A context, and all that dies with it. */
interface Lease<Picture> {
  context: GlContext;
  renderer: Renderer<Picture>;
  occlusion: OcclusionTest;
}

/** Longest side of a canvas on screen; every WebGL that we target draws this much. */
export const MAX_SCREEN_SIDE = 4096;

/** A context that is lost in mid-frame draws nothing and says nothing, so the frame is drawn again in a new one. */
const CAPTURE_ATTEMPTS = 3;

function copyOf(source: HTMLCanvasElement, background = 'transparent'): HTMLCanvasElement {
  const copy = Object.assign(document.createElement('canvas'), {
    width: source.width,
    height: source.height,
  });
  // Kept in main memory, so that the copy outlives a loss of the GPU.
  const context = copy.getContext('2d', { willReadFrequently: true })!;
  context.fillStyle = background;
  context.fillRect(0, 0, copy.width, copy.height);
  context.drawImage(source, 0, 0);
  return copy;
}

/** An element's canvas: live while it leases a context, and a copy of its last frame otherwise. */
export class Surface<Picture> implements ReactiveController, Paintable {
  dirty = false;
  /** When the user last touched the figure. */
  handledAt = -Infinity;
  /** When it last drew on screen. */
  paintedAt = -Infinity;
  /** Playback is advancing the element at this moment. */
  ticking = false;

  readonly #host: FigureHost;
  readonly #parts: SurfaceParts<Picture>;
  readonly #drawn = new Condition();
  #lease: Lease<Picture> | undefined;
  #playback: { advance(seconds: number): void; lastTick?: number } | undefined;

  constructor(host: FigureHost, parts: SurfaceParts<Picture>) {
    this.#host = host;
    this.#parts = parts;
    host.addController(this);
    parts.visibility.onSleep(() => this.giveBackContext());
  }

  get painted(): boolean {
    return this.paintedAt > -Infinity;
  }

  get inView(): boolean {
    return this.#parts.visibility.inView;
  }

  get playing(): boolean {
    return !!this.#playback && this.inView;
  }

  get working(): boolean {
    return this.#parts.isWorking();
  }

  get hasContext(): boolean {
    return !!this.#lease;
  }

  get needsContext(): boolean {
    return this.#parts.visibility.shown && this.#parts.picture() !== undefined;
  }

  invalidate(): void {
    this.dirty = true;
    requestPaint(this);
  }

  /** Resolves when all changes so far are on screen, or at once if the figure is hidden. */
  async whenDrawn(): Promise<void> {
    if (this.dirty && this.needsContext) await this.#drawn.wait();
  }

  /** Calls `advance` with the seconds passed before each frame, while in view. Undefined ends playback. */
  setPlayback(advance: ((seconds: number) => void) | undefined): void {
    this.#playback = advance && { advance };
    if (this.playing) requestPaint(this);
  }

  /** Draws any picture at any size onto a new canvas, over `background`. The screen stays as it is. */
  capture(
    picture: Picture | SelfDrawnPicture,
    frame: Frame,
    background: string,
    drawn?: (occlusion: OcclusionTest) => void,
  ): HTMLCanvasElement {
    const shown = this.#lease?.context.canvas;
    if (shown?.parentNode) shown.replaceWith(copyOf(shown));
    for (let attempt = 0; attempt < CAPTURE_ATTEMPTS; attempt++) {
      try {
        const copy = copyOf(this.#draw(picture, frame), background);
        drawn?.(this.#lease!.occlusion);
        if (!this.#isLost) return copy;
      } catch (thrown) {
        if (!this.#isLost) throw thrown;
      }
    }
    throw new FigureError(
      'limit',
      'The browser keeps taking WebGL away from this figure. Close other tabs, or ask for a smaller picture.',
    );
  }

  hostUpdated(): void {
    if (this.playing) requestPaint(this);
    else if (this.#playback) this.#playback.lastTick = undefined;
  }

  hostDisconnected(): void {
    // Moving an element disconnects it for a moment only.
    queueMicrotask(() => {
      if (!this.#host.isConnected) this.giveBackContext();
    });
  }

  tick(now: number): void {
    const playback = this.#playback!;
    // After a stall, as in a hidden tab, playback goes on from where it was.
    const seconds = Math.min(1, (now - (playback.lastTick ?? now)) / 1000);
    playback.lastTick = now;
    this.ticking = true;
    try {
      if (!document.hidden) playback.advance(seconds);
    } catch (thrown) {
      this.#playback = undefined;
      this.#parts.setError(thrown);
    }
    this.ticking = false;
  }

  paint(): void {
    this.dirty = false;
    this.#paintNow();
    if (!this.dirty) this.#drawn.notifyAll();
  }

  giveBackContext(): void {
    if (!this.#lease) return;
    const { context } = this.#lease;
    this.#lease = undefined;
    noteContextGone(this);
    if (context.gl.isContextLost()) {
      context.canvas.remove();
      this.invalidate();
    } else if (context.canvas.parentNode) {
      context.canvas.replaceWith(copyOf(context.canvas));
    }
    context.destroy();
  }

  get #isLost(): boolean {
    return !!this.#lease?.context.gl.isContextLost();
  }

  #paintNow(): void {
    const { visibility, picture, setError } = this.#parts;
    try {
      const current = visibility.shown ? picture() : undefined;
      if (current === undefined) return;
      const { width, height } = visibility.size;
      const pixelRatio = Math.min(visibility.pixelRatio, MAX_SCREEN_SIDE / Math.max(width, height));
      const frame = { width, height, pixelRatio };
      const canvas = this.#draw(current, frame);
      this.#parts.drawn(this.#lease!.occlusion, frame);
      if (!canvas.parentNode) pictureBox(this.#host)!.replaceChildren(canvas);
      if (!this.painted) this.#host.requestUpdate();
      this.paintedAt = performance.now();
      setError(undefined);
    } catch (thrown) {
      if (this.#isLost) this.giveBackContext();
      else setError(thrown);
    }
  }

  #draw(picture: Picture | SelfDrawnPicture, frame: Frame): HTMLCanvasElement {
    if (this.#isLost) this.giveBackContext();
    const { context, renderer } = (this.#lease ??= this.#takeLease());
    const { canvas, gl, regl } = context;
    const width = Math.max(1, Math.round(frame.width * frame.pixelRatio));
    const height = Math.max(1, Math.round(frame.height * frame.pixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    if (gl.drawingBufferWidth < width || gl.drawingBufferHeight < height) {
      throw new FigureError(
        'limit',
        `This browser cannot draw ${width} × ${height} pixels. Ask for a smaller picture.`,
      );
    }
    regl.poll();
    regl.clear({ color: [0, 0, 0, 0], depth: 1, stencil: 0 });
    if (typeof picture === 'function') (picture as SelfDrawnPicture)(regl, frame);
    else renderer.draw(picture, frame);
    return canvas;
  }

  #takeLease(): Lease<Picture> {
    makeRoomFor(this);
    const context = new GlContext(this.#parts.contextOptions(), () => this.giveBackContext());
    try {
      return {
        context,
        renderer: this.#parts.createRenderer(context.regl),
        occlusion: new OcclusionTest(context.regl),
      };
    } catch (thrown) {
      context.destroy();
      throw thrown;
    }
  }
}
