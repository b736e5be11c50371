export const meshShaders = {
  vert: `
precision highp float;
attribute vec3 position, color, edge;
uniform mat4 viewProjection;
uniform float pixelRatio;
varying vec3 place, tint, barycentric;
void main() {
  place = position;
  tint = color;
  barycentric = edge;
  gl_PointSize = 3.0 * pixelRatio;
  gl_Position = viewProjection * vec4(position, 1);
}`,
  frag: `#extension GL_OES_standard_derivatives : enable
precision highp float;
uniform vec3 light;
uniform float shading, pixelRatio;
varying vec3 place, tint, barycentric;
void main() {
  vec3 normal = cross(normalize(dFdx(place)), normalize(dFdy(place)));
  float shade = shading > 0.0 ? 0.62 + 0.38 * max(0.0, dot(normalize(normal), light)) : 1.0;
  // Backs are dark, so that a hole or a flipped face shows.
  if (shading > 0.0 && !gl_FrontFacing) shade *= 0.5;
  vec3 perPixel = max(fwidth(barycentric), 1e-6) * pixelRatio;
  vec3 toEdge = barycentric / perPixel;
  float line = 1.0 - smoothstep(0.2, 0.9, min(toEdge.x, min(toEdge.y, toEdge.z)));
  // Edges fade on triangles of a few pixels, which they would otherwise blacken.
  line *= 1.0 - smoothstep(0.15, 0.6, max(perPixel.x, max(perPixel.y, perPixel.z)));
  gl_FragColor = vec4(tint * shade * (1.0 - 0.4 * line), 1);
}`,
};

/** A texture on a rectangle of the plane z = 0, with its first row at the top. */
export const imageShaders = {
  vert: `
precision highp float;
attribute vec2 corner;
uniform mat4 viewProjection;
uniform vec2 halfSize;
varying vec2 place;
void main() {
  place = vec2(0.5, -0.5) * corner + 0.5;
  gl_Position = viewProjection * vec4(corner * halfSize, 0, 1);
}`,
  frag: `
precision highp float;
uniform sampler2D image;
varying vec2 place;
void main() {
  gl_FragColor = texture2D(image, place);
}`,
};
