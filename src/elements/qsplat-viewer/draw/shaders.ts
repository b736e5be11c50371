import type { Shading } from '../../../core/geometry/sphere-tree.js';
import type { Shape } from '../settings.js';

export interface ShaderVariant {
  shape: Shape;
  shading: Shading;
  /** Large splats are instanced quads, and the rest are points, which cost a fraction as much. */
  quads: boolean;
  fragDepth: boolean;
  /** The colour written is the depth, as three digits in base 255. */
  packsDepth: boolean;
}

/** Balls and discs have their own depth at each pixel, so they cut into their neighbours instead of covering them. */
const writesOwnDepth = ({ shape, fragDepth }: ShaderVariant): boolean =>
  fragDepth && (shape === 'sphere' || shape === 'ellipse');

/**
 * What the two shaders share. All is in eye space, and the varyings are constant over a splat:
 *
 * - `toCenter` is the unit vector to the centre, and in w the cotangent of the angle that the radius subtends.
 * - `flattening` lies along the ellipse's minor axis. Adding the square of a place's dot product with it turns the
 *   unit circle into the ellipse.
 * - `surface` is the normal. Its w is a disc's plane offset, or for a ball how far its own roundness replaces the
 *   normal in shading: not at all while it is tiny, so that a surface of small balls still looks like the surface.
 * - `ball` is the distance to a ball's centre or the depth of a disc's, and the radius.
 *
 * The numbers in `lit` only set the look: a key light from the upper left, a headlight, a little sky and a highlight.
 * Its square root stands in for the sRGB curve.
 */
const header = ({ shape, shading, quads, packsDepth }: ShaderVariant, ownDepth: boolean): string => `
${ownDepth ? '#define OWN_DEPTH' : ''}
#define ${shading.toUpperCase().replace('-', '_')}
#define ${shape.toUpperCase()}
${quads ? '#define QUADS' : ''}
${packsDepth ? '#define PACKS_DEPTH' : ''}
${shape === 'ellipse' || shape === 'gaussian' ? '#define FLATTENED' : ''}
precision highp float;
uniform vec4 viewport;
uniform vec2 depthRange;
uniform float focal;
varying vec4 toCenter;
varying vec3 color;
#ifdef FLATTENED
varying vec3 flattening;
#endif
#if defined(SPHERE) || defined(OWN_DEPTH)
varying vec4 surface;
varying vec2 ball;
#endif
float clipDepth(float depth) {
  float near = depthRange.x, far = depthRange.y;
  return clamp((far + near - 2.0 * far * near / max(depth, near)) / (far - near), -0.99999, 0.99999);
}
vec3 lit(vec3 albedo, vec3 normal) {
#ifndef UNLIT
  // Scanners leave black where they have no colour, and it must still show its shape.
  albedo += 0.25 * pow(1.001 - max(albedo.r, max(albedo.g, albedo.b)), 4.0);
#endif
#ifndef LIT
  return albedo;
#else
  float key = dot(normal, vec3(-0.45, 0.62, 0.64));
  float gloss = pow(max(dot(normal, vec3(-0.25, 0.34, 0.907)), 0.0), 36.0);
  return albedo * sqrt(0.1 + 0.05 * normal.y + 0.25 * abs(normal.z) + 0.8 * max(key, 0.0) * max(key, 0.2)) + 0.13 * gloss;
#endif
}`;

/**
 * Finds the rectangle that a sphere covers on screen, in eye space, where the eye looks along −z. A sphere that reaches
 * the plane of the eye may cover all of it. `disc` is the normal, from 0 to 1, and the thickness.
 */
export const vertexShader = (variant: ShaderVariant): string => `${header(variant, writesOwnDepth(variant))}
attribute vec4 sphere, disc;
attribute vec3 albedo;
#ifdef QUADS
attribute vec2 corner;
#endif
uniform vec3 eye;
uniform mat3 toEye;
uniform float largeRatio, setBack;
// In pixels. A lone splat then nearly always meets a pixel's centre, and a sheet seen edge on is one pixel thick.
const float MIN_RADIUS = 0.6, MIN_MINOR = 0.5;
void main() {
  vec3 center = toEye * (sphere.xyz - eye);
  float depth = -center.z, range = length(center), pixel = max(depth, 0.0) / focal;
  float radius = max(sphere.w, MIN_RADIUS * pixel);
  vec3 toward = center / range, normal = toEye * normalize(disc.xyz - 0.5);
  float facing = dot(normal, toward);
  vec3 slant = normal - facing * toward;
  // The back of a surface is lit like a front. Splats just past a silhouette peep round it, and are shaded
  // like their neighbours before it.
  normal = normalize(slant * (1.0 - 2.0 * smoothstep(0.3, 0.7, facing)) - abs(facing) * toward);
  toCenter = vec4(toward, sqrt(max(range * range - radius * radius, 0.0)) / radius);
#ifdef SPHERE
  color = albedo;
  surface = vec4(normal, 0.8 * smoothstep(0.0, 14.0, radius / pixel));
  ball = vec2(range, radius);
#else
  color = lit(albedo, normal);
  #ifdef OWN_DEPTH
  surface = vec4(normal, dot(normal, center));
  ball = vec2(depth, radius);
  #endif
#endif
#ifdef FLATTENED
  // A disc as thick as its piece of surface, seen at a slant. A thin one would open holes at silhouettes.
  float minor = clamp(abs(facing) + disc.w * length(slant), min(MIN_MINOR * pixel / radius, 1.0), 1.0);
  flattening = slant / max(length(slant), 1e-6) * sqrt(1.0 / (minor * minor) - 1.0);
#endif

  vec2 low = vec2(-1), high = vec2(1), toClip = 2.0 * focal / viewport.zw;
  if (depth > 1.001 * radius) {
    float squaredTangent = depth * depth - radius * radius;
    vec2 middle = center.xy / squaredTangent * depth, reach = radius / squaredTangent * sqrt(center.xy * center.xy + squaredTangent);
    low = max(low, (middle - reach) * toClip);
    high = min(high, (middle + reach) * toClip);
  }
  float z = clipDepth(max(depth, radius) + setBack * radius);
#ifdef QUADS
  gl_Position = vec4(mix(low, max(low, high), corner), z, 1);
#else
  vec2 size = (high - low) * 0.5 * viewport.zw;
  gl_PointSize = max(size.x, size.y) + 0.25;
  bool isSkipped = sphere.w > largeRatio * depth || min(size.x, size.y) <= 0.0;
  gl_Position = vec4(0.5 * (low + high), isSkipped ? 2.0 : z, 1);
#endif
}`;

/**
 * Tests each pixel's ray against the splat, which is exact at any distance and in any corner of the picture.
 * A Gaussian's weight falls to 3% at its edge, and is a quarter at most, so that several can add up before a byte is full.
 */
export const fragmentShader = (variant: ShaderVariant): string => `${
  writesOwnDepth(variant) ? '#extension GL_EXT_frag_depth : enable' : ''
}${header(variant, writesOwnDepth(variant))}
void main() {
  vec3 ray = vec3((gl_FragCoord.xy - viewport.xy - 0.5 * viewport.zw) / focal, -1);
  float along = dot(ray, toCenter.xyz);
  // Where the ray meets the splat's plane, with the sphere's outline at a distance of 1.
  vec3 place = (ray / max(along, 1e-6) - toCenter.xyz) * toCenter.w;
  float squared = dot(place, place);
#ifdef SQUARE
  squared = max(abs(place.x), abs(place.y));
#endif
#ifdef FLATTENED
  squared += dot(place, flattening) * dot(place, flattening);
#endif
  if (squared > 1.0) discard;
#if defined(SPHERE)
  float bulge = sqrt(1.0 - squared);
  gl_FragColor = vec4(lit(color, normalize(mix(surface.xyz, place - bulge * toCenter.xyz, surface.w))), 1);
  #ifdef OWN_DEPTH
  gl_FragDepthEXT = 0.5 + 0.5 * clipDepth((ball.x - ball.y * bulge) * along / dot(ray, ray));
  #endif
#elif defined(GAUSSIAN)
  gl_FragColor = vec4(color, 1) * 0.25 * exp(-3.5 * squared);
#else
  gl_FragColor = vec4(color, 1);
  #ifdef OWN_DEPTH
  // Each disc is bent back a little, so that among discs in one plane a pixel shows the nearest point.
  float onPlane = surface.w / min(dot(surface.xyz, ray), -1e-6);
  gl_FragDepthEXT = 0.5 + 0.5 * clipDepth(clamp(onPlane, ball.x - ball.y, ball.x + ball.y) + 0.8 * ball.y * squared);
  #endif
#endif
#ifdef PACKS_DEPTH
  #ifdef OWN_DEPTH
  vec3 digits = fract(gl_FragDepthEXT * vec3(1, 255, 65025));
  #else
  vec3 digits = fract(gl_FragCoord.z * vec3(1, 255, 65025));
  #endif
  gl_FragColor = vec4(digits - vec3(digits.yz, 0) / 255.0, 1);
#endif
}`;
