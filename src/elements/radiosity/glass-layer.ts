import { viewProjectionMatrix } from '../../core/geometry/camera.js';
import { fromProps } from '../figure/drawing/regl-props.js';
import { CLIP_UNIFORMS, clipUniforms, indexBuffer, optionalAttribute, type Layer } from './renderer.js';
import { CLIP, CLIP_VERTEX } from './shaders.js';

/** Glass multiplies what lies behind it, and more so at a glancing angle. Alpha is its cover of the background. */
const glassShaders = {
  vert: `
precision highp float;
attribute vec3 position;
uniform mat4 viewProjection;
uniform vec3 eye;
uniform float far;
varying vec3 fromEye;
${CLIP_VERTEX}
void main() {
  setHeights();
  fromEye = (position - eye) / far;
  gl_Position = viewProjection * vec4(position, 1);
}`,
  frag: `#extension GL_OES_standard_derivatives : enable
precision highp float;
uniform vec3 tint;
varying vec3 fromEye;
${CLIP}
void main() {
  clip();
  float facing = abs(dot(normalize(cross(dFdx(fromEye), dFdy(fromEye))), normalize(fromEye)));
  float strength = 0.12 + 0.4 * pow(1.0 - min(facing, 1.0), 3.0);
  gl_FragColor = vec4(mix(vec3(1), 0.7 * tint, strength), 0.4 * strength);
}`,
};

export const glassLayer: Layer = (regl) => {
  const [position, indices] = [optionalAttribute(regl, [0, 0, 0]), indexBuffer(regl)];
  const draw = regl({
    ...glassShaders,
    attributes: fromProps(regl, 'position'),
    uniforms: fromProps(regl, 'viewProjection', 'eye', 'far', 'tint', ...CLIP_UNIFORMS),
    ...fromProps(regl, 'elements', 'offset', 'count'),
    depth: { mask: false },
    blend: {
      enable: true,
      func: { srcRGB: 'zero', dstRGB: 'src color', srcAlpha: 'one', dstAlpha: 'one minus src alpha' },
    },
  });
  return ({ view, glass, materials, cutaway }) => {
    const common = {
      position: position(glass.positions),
      elements: indices(glass.indices),
      viewProjection: viewProjectionMatrix(view),
      eye: view.eye,
      far: view.far,
      ...clipUniforms(cutaway, view),
    };
    for (const batch of glass.batches)
      if (!(batch.cutaway & cutaway.sides))
        draw({ ...common, ...batch, tint: materials[batch.material].reflectance });
  };
};
