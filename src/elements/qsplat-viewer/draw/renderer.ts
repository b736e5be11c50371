import type { DrawCommand, Regl } from 'regl';
import { createLineDrawer, type DrawLines } from '../../figure/drawing/lines.js';
import { fromProps } from '../../figure/drawing/regl-props.js';
import { hasWord } from '../../figure/settings/settings.js';
import { viewportOf, type Frame, type Renderer } from '../../figure/drawing/renderer.js';
import { Compositor } from './compositor.js';
import { Layer } from './layer.js';
import { createPlaneDrawer, outlineLines, pickLines, type Overlays } from './overlays.js';
import type { SplatFrame } from '../splat-frame.js';
import { SplatDrawer } from './splat-drawer.js';

export interface SplatPicture extends Overlays {
  frame: SplatFrame;
  /** A frame that is too slow to draw at once. This many of its splats are drawn out of sight, ready for when it is shown. */
  next?: { frame: SplatFrame; draws: number };
}

/** Timing a frame stalls the page until it is drawn, so after the first few only some are timed. */
const FIRST_TIMED = 6;
const TIMED_EVERY = 4;

export class SplatRenderer implements Renderer<SplatPicture> {
  readonly #regl: Regl;
  readonly #drawer: SplatDrawer;
  readonly #onTimed: (load: number, milliseconds: number) => void;
  /** The one on screen first. */
  readonly #layers: Layer[];
  readonly #compositor: Compositor;
  readonly #inViewport: DrawCommand;
  readonly #drawLines: DrawLines;
  readonly #drawPlanes: ReturnType<typeof createPlaneDrawer>;
  #fills = 0;

  constructor(regl: Regl, onTimed: (load: number, milliseconds: number) => void) {
    const drawer = (this.#drawer = new SplatDrawer(regl));
    this.#regl = regl;
    this.#onTimed = onTimed;
    this.#layers = [new Layer(regl, drawer), new Layer(regl, drawer)];
    this.#compositor = new Compositor(regl);
    this.#inViewport = regl(fromProps(regl, 'viewport'));
    this.#drawLines = createLineDrawer(regl);
    this.#drawPlanes = createPlaneDrawer(regl);
  }

  draw(picture: SplatPicture, screen: Frame): void {
    const { frame, next } = picture;
    if (this.#layers[0].frame !== frame) this.#layers.reverse();
    const [front, back] = this.#layers;
    const fill = (): number => front.fill(frame) + (next ? back.fill(next.frame, next.draws) : 0);
    const hasWork = !!next || front.frame !== frame;
    if (hasWork && (++this.#fills <= FIRST_TIMED || this.#fills % TIMED_EVERY === 0)) this.#time(fill);
    else fill();
    this.#compositor.draw(front, frame, screen);
    // Just after a resize the old frame is stretched, and lines would not lie on it.
    if (screen.width === frame.size.width && screen.height === frame.size.height)
      this.#drawOverlays(picture, screen);
  }

  /** WebGL has no clock that all browsers offer, but reading a pixel waits for the GPU to catch up. */
  #time(fill: () => number): void {
    const waitForGpu = (): unknown => this.#regl.read({ x: 0, y: 0, width: 1, height: 1 });
    const programs = this.#drawer.programCount;
    if (programs === 0) return void fill();
    waitForGpu();
    const start = performance.now();
    const load = fill();
    // A frame that compiles a shader says nothing of the GPU's speed.
    if (load === 0 || programs !== this.#drawer.programCount) return;
    waitForGpu();
    this.#onTimed(load, performance.now() - start);
  }

  #drawOverlays({ frame, show, picked }: SplatPicture, screen: Frame): void {
    const { outline } = frame.splats;
    for (const pane of frame.panes) {
      const { view, frustum } = pane;
      this.#inViewport({ viewport: viewportOf(pane, screen) }, () => {
        if (outline && hasWord(show, 'planes')) this.#drawPlanes(outline, view);
        if (outline) this.#drawLines(outlineLines(outline, show, view), view);
        if (frustum) this.#drawLines(frustum, view);
        if (picked) this.#drawLines(pickLines(picked, view), view, { onTop: true, width: 2 });
      });
    }
  }
}
