import type { Regl } from 'regl';
import type { Bitmap } from '../../core/heightfield/render/film.js';
import { memoize } from '../figure/memo.js';
import type { Renderer } from '../figure/drawing/renderer.js';

const vert = `
attribute vec2 corner;
varying vec2 place;
void main() {
  place = vec2(0.5, -0.5) * corner + 0.5;
  gl_Position = vec4(corner, 0, 1);
}`;

const frag = `
precision highp float;
uniform sampler2D picture;
varying vec2 place;
void main() {
  gl_FragColor = texture2D(picture, place);
}`;

/** Shows what the workers have traced, stretched over the whole frame. */
export function createBitmapRenderer(regl: Regl): Renderer<Bitmap> {
  const picture = regl.texture();
  const upload = memoize(({ width, height, pixels }: Bitmap) =>
    picture({ width, height, data: pixels, min: 'linear', mag: 'linear' }),
  );
  const fill = regl({
    vert,
    frag,
    attributes: { corner: [-1, -1, 3, -1, -1, 3] },
    uniforms: { picture },
    depth: { enable: false },
    count: 3,
  });
  return {
    draw(bitmap) {
      upload(bitmap);
      fill();
    },
  };
}
