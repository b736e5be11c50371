import { REASONS } from '../../core/refine/draw/triangle-buffer.js';
import type { Rgba } from '../figure/drawing/color.js';
import { DEPTH_COLORS, REASON_COLORS } from './palette.js';
import { COLOR_BY, SHADINGS } from './settings.js';

/** Trilinear filtering reads twice a pixel's width, which in an atlas reaches into other charts. */
const MIP_BIAS = -0.5;

const literal = (color: Rgba): string => `vec3(${color.slice(0, 3).join(', ')})`;

/** GLSL for a ramp that passes through each of the colours at a whole value of `t`. */
const ramp = (colors: Rgba[]): string =>
  colors
    .slice(1)
    .reduce(
      (below, color, index) => `mix(${below}, ${literal(color)}, clamp(t - ${index}.0, 0.0, 1.0))`,
      literal(colors[0]),
    );

const SHARED = `
precision highp float;
uniform float shading, colorBy;
varying vec3 shadingNormal, toEye, tint, weights;
varying vec2 imagePlace;

vec3 toLinear(vec3 c) { return mix(c / 12.92, pow((c + 0.055) / 1.055, vec3(2.4)), step(0.04045, c)); }
vec3 toSrgb(vec3 c) { return mix(c * 12.92, 1.055 * pow(max(c, 1e-6), vec3(1.0 / 2.4)) - 0.055, step(0.0031308, c)); }`;

/** The fourth part of each attribute holds something else; see `VERTEX_LAYOUT`. */
export const vert = `${SHARED}
attribute vec4 position, normal, faceNormal, color;
attribute vec2 uv;
uniform mat4 viewMatrix, projection;
uniform float seenSide, toleranceAtUnitDepth;

vec3 depthColor(float t) { return ${ramp(DEPTH_COLORS)}; }
vec3 reasonColor(float t) { return mix(${ramp(REASONS.map((reason) => REASON_COLORS[reason]))}, vec3(1), 0.3); }
vec3 direction(vec4 bytes) { return (viewMatrix * vec4(bytes.xyz / 127.0 - 1.0, 0)).xyz; }

void main() {
  vec3 place = (viewMatrix * vec4(position.xyz, 1)).xyz;
  vec3 facing = direction(faceNormal);
  toEye = -place;
  shadingNormal = shading == ${SHADINGS.indexOf('flat')}.0 ? facing : direction(normal);
  weights = vec3(equal(normal.www, vec3(0, 1, 2)));
  imagePlace = uv;
  tint = toLinear(colorBy == ${COLOR_BY.indexOf('model')}.0 ? color.rgb / 255.0
    : colorBy == ${COLOR_BY.indexOf('depth')}.0 ? depthColor(faceNormal.w / 255.0 * ${DEPTH_COLORS.length - 1}.0)
    : reasonColor(color.w));
  gl_Position = projection * vec4(place, 1);
  // The coarse back of a thin part could poke through its front, so it is drawn deeper by a few times its error.
  bool isCoarse = position.w > toleranceAtUnitDepth * toEye.z;
  if (isCoarse && seenSide * dot(facing, toEye) < 0.0 && gl_Position.z > -gl_Position.w) {
    vec4 deeper = projection * vec4(0, 0, place.z - 3.0 * position.w, 1);
    gl_Position.z = min(deeper.z / deeper.w, 0.9999) * gl_Position.w;
  }
}`;

export const frag = `#extension GL_OES_standard_derivatives : enable
${SHARED}
uniform highp sampler2D image;
uniform bool hasImage;
uniform float wireWidth, outerSide, opacity;
uniform vec2 alphaRange;

vec3 light() {
  vec3 normal = normalize(shadingNormal + vec3(0, 0, 1e-6));
  bool isBack = !gl_FrontFacing && dot(normal, toEye) < 0.0;
  if (isBack) normal = -normal;
  float key = max(dot(normal, vec3(-0.42, 0.56, 0.71)), 0.0);
  float fill = max(dot(normal, vec3(0.8, -0.2, 0.56)), 0.0);
  return (0.34 + 0.66 * key + 0.14 * fill) * (isBack == (outerSide > 0.0) ? vec3(0.74, 0.76, 0.82) : vec3(1));
}

void main() {
  vec4 surface = vec4(tint, opacity);
  if (hasImage) {
    vec4 texel = texture2D(image, imagePlace, ${MIP_BIAS});
    surface *= vec4(colorBy == ${COLOR_BY.indexOf('model')}.0 ? toLinear(texel.rgb) : vec3(1), texel.a);
  }
  vec3 lit = toSrgb(surface.rgb);
  if (shading != ${SHADINGS.indexOf('unlit')}.0) lit *= light();
  if (wireWidth > 0.0) {
    vec3 perPixel = sqrt(dFdx(weights) * dFdx(weights) + dFdy(weights) * dFdy(weights)) + 1e-6;
    vec3 pixels = weights / perPixel;
    float ink = clamp(0.5 * wireWidth + 0.5 - min(pixels.x, min(pixels.y, pixels.z)), 0.0, 1.0);
    // Lines fade on tiny triangles, which they would turn black.
    float room = 1.0 / (wireWidth * min(perPixel.x, min(perPixel.y, perPixel.z)));
    lit = mix(lit, 0.16 * lit, ink * mix(0.3, 0.85, smoothstep(2.0, 24.0, room)));
  }
  if (surface.a < alphaRange.x || surface.a >= alphaRange.y) discard;
  // Only the translucent pass has an upper limit within reach.
  gl_FragColor = vec4(min(lit, 1.0), 1) * (alphaRange.y > 1.0 ? 1.0 : surface.a);
}`;
