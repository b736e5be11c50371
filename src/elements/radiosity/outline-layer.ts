import type { Buffer } from 'regl';
import { viewProjectionMatrix } from '../../core/geometry/camera.js';
import type { Outlines } from '../../core/radiosity/display/outlines.js';
import { INK, type Rgba } from '../figure/drawing/color.js';
import { memoize } from '../figure/memo.js';
import { fromProps } from '../figure/drawing/regl-props.js';
import { CLIP_UNIFORMS, clipUniforms, type Layer } from './renderer.js';
import { CLIP, CLIP_VERTEX } from './shaders.js';

/** It stands out from black and from white alike. */
const ELEMENT_INK: Rgba = [0.36, 0.38, 0.42, 0.6];

/** Outlines vanish with the walls that are not drawn. */
const outlineShaders = {
  vert: `
precision highp float;
attribute vec3 position, normal;
uniform mat4 viewProjection;
uniform vec3 eye;
uniform vec2 shift;
${CLIP_VERTEX}
void main() {
  setHeights();
  gl_Position = dot(eye - position, normal) > 0.0 ? viewProjection * vec4(position, 1) : vec4(0, 0, 2, 1);
  gl_Position.xy += shift * gl_Position.w;
}`,
  frag: `
precision highp float;
uniform vec4 ink;
${CLIP}
void main() {
  clip();
  gl_FragColor = vec4(ink.rgb, 1) * ink.a;
}`,
};

export const outlineLayer: Layer = (regl) => {
  let buffers: Buffer[] = [];
  const upload = memoize((lines: Outlines) => {
    for (const buffer of buffers) buffer.destroy();
    buffers = lines.map(({ ends }) => regl.buffer(ends));
  });
  const { buffer } = fromProps(regl, 'buffer');
  const draw = regl({
    ...outlineShaders,
    attributes: { position: { buffer, stride: 24 }, normal: { buffer, stride: 24, offset: 12 } },
    uniforms: fromProps(regl, 'viewProjection', 'eye', 'shift', 'ink', ...CLIP_UNIFORMS),
    depth: { mask: false },
    blend: { enable: true, func: { src: 'one', dst: 'one minus src alpha' } },
    primitive: 'lines',
    ...fromProps(regl, 'count'),
  });
  return ({ view, outlines, cutaway }, pixelRatio) => {
    const { lines, patches, elements } = outlines!;
    upload(lines);
    const common = {
      viewProjection: viewProjectionMatrix(view),
      eye: view.eye,
      ...clipUniforms(cutaway, view),
    };
    const drawLines = (bordersOnly: boolean, ink: Rgba, shift: number[]): void =>
      lines.forEach(({ isPatchBorder, cutaway: bits, ends }, index) => {
        if (!(bits & cutaway.sides) && (isPatchBorder || !bordersOnly))
          draw({ ...common, ink, shift, buffer: buffers[index], count: ends.length / 6 });
      });
    if (elements) drawLines(false, ELEMENT_INK, [0, 0]);
    // WebGL's lines are one device pixel wide, so on a dense screen they are drawn twice, side by side.
    for (const side of !patches ? [] : pixelRatio < 1.5 ? [0] : [-1, 1])
      drawLines(true, INK.blue, [side / view.width / pixelRatio, side / view.height / pixelRatio]);
  };
};
