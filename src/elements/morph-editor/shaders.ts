/**
 * The morph itself: each vertex carries both its ends, so a change of t uploads nothing.
 * `isFlat` marks a shadow on the floor, which is drawn first and must not be cut by the depth range.
 */
export const morphVertex = `
precision highp float;
attribute vec3 start, end;
uniform mat4 projection, from, to;
uniform float t, isFlat;
varying vec3 place;
void main() {
  vec4 blended = mix(from * vec4(start, 1), to * vec4(end, 1), t);
  place = blended.xyz;
  gl_Position = projection * blended;
  gl_Position.z *= 1.0 - isFlat;
}`;

/** Flat plastic, lit from the upper left. Backs are pale, so that the fronts of an unfinished morph stand out. */
export const plasticFragment = `#extension GL_OES_standard_derivatives : enable
precision highp float;
uniform vec4 color;
varying vec3 place;
void main() {
  vec3 across = cross(normalize(dFdx(place)), normalize(dFdy(place)));
  vec3 normal = length(across) > 0.0 ? normalize(across) : vec3(0, 0, 1);
  vec3 key = normalize(vec3(-0.5, 0.75, 0.65)), fill = normalize(vec3(0.8, -0.1, 0.45));
  float light = 0.2 + 0.06 * normal.y + 0.92 * max(dot(normal, key), 0.0) + 0.2 * max(dot(normal, fill), 0.0);
  float gloss = 0.22 * pow(max(dot(normal, normalize(key - normalize(place))), 0.0), 40.0);
  vec3 shade = pow(color.rgb, vec3(2.2)) * light + gloss;
  if (!gl_FrontFacing) shade = mix(shade, vec3(0.75), 0.55);
  gl_FragColor = vec4(pow(min(shade, 1.0), vec3(1.0 / 2.2)), 1) * color.a;
}`;

export const shadowFragment = `
precision mediump float;
uniform vec4 color;
void main() {
  gl_FragColor = vec4(color.rgb, 1) * color.a;
}`;

export const floorVertex = `
precision highp float;
attribute vec2 corner;
uniform mat4 transform;
varying vec2 at;
void main() {
  at = corner;
  gl_Position = transform * vec4(corner, 0, 1);
  gl_Position.z = 0.0;
}`;

/** A grid that fades out towards its rim, in a grey that suits light and dark pages. */
export const floorFragment = `#extension GL_OES_standard_derivatives : enable
precision highp float;
uniform vec2 phase;
uniform float cells, pixelRatio;
varying vec2 at;
void main() {
  vec2 grid = at * cells + phase;
  vec2 width = fwidth(grid) * pixelRatio;
  vec2 line = (1.0 - min(abs(fract(grid + 0.5) - 0.5) / width, 1.0)) * (1.0 - smoothstep(0.1, 0.4, width));
  float cover = (0.1 + 0.28 * max(line.x, line.y)) * (1.0 - smoothstep(0.45, 1.0, length(at)));
  gl_FragColor = vec4(0.5, 0.53, 0.58, 1) * cover;
}`;

export const dotVertex = `
precision highp float;
attribute vec3 point;
uniform mat4 transform;
uniform float diameter;
void main() {
  gl_Position = transform * vec4(point, 1);
  gl_Position.z -= 0.02 * gl_Position.w;
  gl_PointSize = diameter + 1.0;
}`;

export const dotFragment = `
precision highp float;
uniform vec4 color;
uniform float diameter;
void main() {
  float cover = clamp((0.5 - length(gl_PointCoord - 0.5)) * (diameter + 1.0), 0.0, 1.0);
  gl_FragColor = vec4(color.rgb, 1) * color.a * cover;
}`;
