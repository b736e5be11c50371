import type { DrawCommand, Regl } from 'regl';
import { projectionMatrix, projectPoint } from '../../../core/geometry/camera.js';
import { clamp, type Vec3 } from '../../../core/geometry/vector.js';
import type { Pane } from '../camera/pane.js';
import { fromProps } from './regl-props.js';

/** On a surface seen at a slant, some pixel of a block this wide lies behind the point itself. */
const BLOCK = 3;

/**
 * Asks the canvas's depth buffer whether a point is hidden. WebGL cannot read depths, so it inverts the colours
 * that lie behind the point and looks for a change. A second inversion puts them back.
 */
export class OcclusionTest {
  readonly #regl: Regl;
  #invert: DrawCommand | undefined;

  constructor(regl: Regl) {
    this.#regl = regl;
  }

  /** `point` is in the coordinates of the pane's view, which must be what was last drawn. */
  hides(point: Vec3, pane: Pane, pixelRatio: number): boolean {
    const regl = this.#regl;
    const { drawingBufferWidth, drawingBufferHeight } = regl._gl;
    const [x, y, depth] = projectPoint(pane.view, point);
    const corner = (center: number, side: number): number =>
      clamp(Math.round(center - BLOCK / 2), 0, side - BLOCK);
    const box = {
      x: corner((pane.x + x) * pixelRatio, drawingBufferWidth),
      y: corner(drawingBufferHeight - (pane.y + y) * pixelRatio, drawingBufferHeight),
      width: BLOCK,
      height: BLOCK,
    };
    if (box.x < 0 || box.y < 0) return false;
    const projection = projectionMatrix(pane.view);
    // The point's depth as the buffer has it, kept in front of the far plane, to which the buffer is cleared.
    const z = clamp(projection[14] / depth - projection[10], -1, 0.9999);

    this.#invert ??= regl({
      vert: 'attribute vec2 corner; uniform float z; void main() { gl_Position = vec4(corner, z, 1); }',
      frag: 'void main() { gl_FragColor = vec4(1); }',
      attributes: { corner: [-1, -1, 3, -1, -1, 3] },
      uniforms: fromProps(regl, 'z'),
      viewport: fromProps(regl, 'box').box,
      depth: { enable: true, mask: false },
      blend: { enable: true, func: { src: 'one minus dst color', dst: 'zero' } },
      count: 3,
    });
    this.#invert({ z, box });
    const inverted = regl.read(box);
    this.#invert({ z, box });
    return regl.read(box).every((byte, at) => byte === inverted[at]);
  }
}
