import createRegl, { type Regl } from 'regl';
import { evalForbidden, FigureError } from '../../../core/errors.js';

const REQUIRED_EXTENSIONS = ['ANGLE_instanced_arrays', 'OES_element_index_uint', 'OES_standard_derivatives'];

export interface ContextOptions {
  antialias: boolean;
  optionalExtensions: string[];
}

/** A canvas with its WebGL context and regl. A context cannot be revived, so each lease makes a new one. */
export class GlContext {
  readonly canvas = document.createElement('canvas');
  readonly gl: WebGLRenderingContext;
  readonly regl: Regl;
  readonly #listening = new AbortController();

  constructor({ antialias, optionalExtensions }: ContextOptions, onLost: () => void) {
    // The kept drawing buffer is what gets printed, and copied when the context is given back.
    const gl = this.canvas.getContext('webgl', { antialias, stencil: true, preserveDrawingBuffer: true });
    if (!gl) {
      throw new FigureError(
        'unsupported',
        'This figure needs WebGL, which is off or missing in this browser. Turn on hardware acceleration, or use another browser.',
      );
    }
    this.gl = gl;
    this.canvas.addEventListener('webglcontextlost', onLost, { signal: this.#listening.signal });
    try {
      this.regl = createRegl({
        gl,
        extensions: REQUIRED_EXTENSIONS,
        optionalExtensions,
      });
    } catch (thrown) {
      this.#giveBack();
      if (thrown instanceof EvalError) throw evalForbidden();
      throw new FigureError(
        'unsupported',
        `This browser's WebGL lacks features that the figure needs. Update it, or use another browser.`,
      );
    }
  }

  destroy(): void {
    this.regl.destroy();
    this.#giveBack();
  }

  #giveBack(): void {
    this.#listening.abort();
    // Without this the browser counts the context until it is collected, and kills others to make room.
    this.gl.getExtension('WEBGL_lose_context')?.loseContext();
  }
}
