import type { Framebuffer2D, Regl, Texture2D } from 'regl';
import { LOOK, type Splats } from '../../../core/splat/splats.js';
import { viewportOf } from '../../figure/drawing/renderer.js';
import { fillLoad } from '../splat-budget.js';
import { drawsOf, passesOf, type SplatFrame } from '../splat-frame.js';
import type { SplatDrawer } from './splat-drawer.js';

const sliceSplats = ({ spheres, looks }: Splats, start: number, end: number): Splats => ({
  spheres: spheres.subarray(4 * start, 4 * end),
  looks: looks.subarray(LOOK.bytes * start, LOOK.bytes * end),
});

/** An off-screen picture of one frame. It can be filled a part at a time, and shown again at no cost. */
export class Layer {
  frame: SplatFrame | undefined;
  color: Texture2D | undefined;
  depth: Texture2D | undefined;

  readonly #regl: Regl;
  readonly #drawer: SplatDrawer;
  #framebuffer: Framebuffer2D | undefined;
  /** Where there are no depth textures, `depth` is the colour of this one, and splats are drawn into both. */
  #packedDepths: Framebuffer2D | undefined;
  #format = '';
  #drawn = 0;

  constructor(regl: Regl, drawer: SplatDrawer) {
    this.#regl = regl;
    this.#drawer = drawer;
  }

  /** Goes on until `draws` of the frame's splats are in, and returns the load that this put on the GPU. */
  fill(frame: SplatFrame, draws = Infinity): number {
    if (frame !== this.frame) this.#start(frame);
    const { splats, size, shape } = frame;
    const [from, to] = [this.#drawn, Math.min(draws, drawsOf(frame))];
    while (this.#drawn < to) {
      const start = this.#drawn % splats.count;
      const end = Math.min(splats.count, start + to - this.#drawn);
      this.#drawPart(frame, Math.floor(this.#drawn / splats.count), sliceSplats(splats, start, end));
      this.#drawn += end - start;
    }
    const added = this.#drawn - from;
    return added && Math.max(added, (fillLoad(size) * passesOf(shape) * added) / drawsOf(frame));
  }

  /** All the splats are drawn once in each round, and there is a round for each pass of each pane. */
  #drawPart({ panes, size, shape, shading }: SplatFrame, round: number, part: Splats): void {
    const pane = panes[Math.floor(round / passesOf(shape))];
    const isFirstPass = round % passesOf(shape) === 0;
    const depthOnly = shape === 'gaussian' && isFirstPass;
    const pass = { view: pane.view, viewport: viewportOf(pane, size), shape, shading, depthOnly };
    this.#framebuffer!.use(() => this.#drawer.draw(part, pass));
    if (isFirstPass) this.#packedDepths?.use(() => this.#drawer.draw(part, { ...pass, packsDepth: true }));
  }

  #start(frame: SplatFrame): void {
    const regl = this.#regl;
    const { size, shape } = frame;
    const [width, height] = [size.width, size.height].map((side) =>
      Math.max(1, Math.round(side * size.pixelRatio)),
    );
    // Sums of Gaussian weights are too fine for bytes.
    const type =
      shape === 'gaussian' && regl.hasExtension('EXT_color_buffer_half_float') ? 'half float' : 'uint8';
    const format = [width, height, type].join();
    if (format !== this.#format) {
      for (const resource of [this.#framebuffer, this.#packedDepths, this.color, this.depth])
        resource?.destroy();
      const isFilterable = type === 'uint8' || regl.hasExtension('OES_texture_half_float_linear');
      this.color = regl.texture({ width, height, type, mag: isFilterable ? 'linear' : 'nearest' });
      if (regl.hasExtension('WEBGL_depth_texture')) {
        // regl's declarations lack this type.
        this.depth = regl.texture({ width, height, format: 'depth stencil', type: 'depth stencil' as never });
      } else {
        this.depth = regl.texture({ width, height });
        this.#packedDepths = regl.framebuffer({ width, height, color: this.depth, depthStencil: true });
      }
      this.#framebuffer = regl.framebuffer({
        width,
        height,
        color: this.color,
        depthStencil: this.#packedDepths ? true : this.depth,
      });
      this.#format = format;
    }
    regl.clear({ framebuffer: this.#framebuffer, color: [0, 0, 0, 0], depth: 1, stencil: 0 });
    if (this.#packedDepths) regl.clear({ framebuffer: this.#packedDepths, color: [1, 0, 0, 1], depth: 1 });
    this.frame = frame;
    this.#drawn = 0;
  }
}
