import type { Regl } from 'regl';
import { viewProjectionMatrix, type View } from '../../../core/geometry/camera.js';
import { addScaled, cross, perpendicular, type Vec3 } from '../../../core/geometry/vector.js';
import type { Rgba } from './color.js';
import { fromProps } from './regl-props.js';

/** Two ends and a colour. */
const FLOATS_PER_SEGMENT = 10;

/** Line segments for overlays, relative to the world's origin. */
export class Lines {
  readonly data: number[] = [];

  segment(from: Vec3, to: Vec3, color: Rgba): this {
    this.data.push(...from, ...to, ...color);
    return this;
  }

  path(points: Vec3[], color: Rgba): this {
    for (let index = 1; index < points.length; index++) this.segment(points[index - 1], points[index], color);
    return this;
  }

  loop(points: Vec3[], color: Rgba): this {
    return this.path([...points, points[0]], color);
  }

  /** `normal` is a unit vector. */
  circle(center: Vec3, normal: Vec3, radius: number, color: Rgba, sides = 48): this {
    const u = perpendicular(normal);
    const v = cross(normal, u);
    const points = Array.from({ length: sides }, (_, side) => {
      const angle = (2 * Math.PI * side) / sides;
      return addScaled(addScaled(center, u, radius * Math.cos(angle)), v, radius * Math.sin(angle));
    });
    return this.loop(points, color);
  }
}

export interface LineStyle {
  /** In CSS pixels. */
  width?: number;
  /** Draw over everything, instead of being hidden by what is in front. */
  onTop?: boolean;
  /** In place of the view's own matrix, for lines that have a placement of their own. */
  viewProjection?: number[];
}

/** Draws into the current viewport. Lines are uploaded again only when they are another object. */
export type DrawLines = (lines: Lines, view: View, style?: LineStyle) => void;

const vert = `
precision highp float;
attribute vec2 corner;
attribute vec3 from, to;
attribute vec4 color;
uniform mat4 viewProjection;
uniform vec2 size;
uniform float halfWidth;
varying vec4 tint;
varying float across;
void main() {
  vec4 a = viewProjection * vec4(from, 1), b = viewProjection * vec4(to, 1);
  // An end behind the eye has no place on screen, so the segment is first cut just in front of it.
  float nearest = 1e-3 * max(a.w, b.w);
  if (a.w < nearest) a = mix(a, b, (nearest - a.w) / (b.w - a.w));
  if (b.w < nearest) b = mix(b, a, (nearest - b.w) / (a.w - b.w));
  vec2 along = (b.xy / b.w - a.xy / a.w) * size;
  along = length(along) > 0.0 ? normalize(along) : vec2(1, 0);
  across = corner.y * (halfWidth + 0.5);
  gl_Position = mix(a, b, corner.x);
  gl_Position.xy += vec2(-along.y, along.x) * across * 2.0 / size * gl_Position.w;
  // Overlays may reach outside the model's depth range, and must not be clipped by it.
  // The small step towards the eye lets a line that lies on a surface show.
  gl_Position.z = nearest > 0.0 ? clamp(gl_Position.z / gl_Position.w - 2e-4, -0.9999, 0.9999) * gl_Position.w : 1.0;
  tint = color;
}`;

const frag = `
precision highp float;
uniform float halfWidth;
varying vec4 tint;
varying float across;
void main() {
  float cover = clamp((halfWidth - abs(across)) / max(fwidth(across), 1e-3) + 0.5, 0.0, 1.0);
  gl_FragColor = vec4(tint.rgb, 1) * tint.a * cover;
}`;

/** WebGL's own lines are one pixel wide, so each segment is a quad with soft edges. */
export function createLineDrawer(regl: Regl): DrawLines {
  const segments = regl.buffer({ usage: 'dynamic', type: 'float', length: 0 });
  const field = (offset: number): object => ({
    buffer: segments,
    divisor: 1,
    stride: 4 * FLOATS_PER_SEGMENT,
    offset: 4 * offset,
  });
  const draw = regl({
    vert,
    frag: `#extension GL_OES_standard_derivatives : enable${frag}`,
    attributes: { corner: [0, -1, 0, 1, 1, -1, 1, 1], from: field(0), to: field(3), color: field(6) },
    uniforms: fromProps(regl, 'viewProjection', 'size', 'halfWidth'),
    depth: { enable: fromProps(regl, 'depthTest').depthTest, mask: false },
    blend: { enable: true, func: { src: 'one', dst: 'one minus src alpha' } },
    cull: { enable: false },
    primitive: 'triangle strip',
    count: 4,
    ...fromProps(regl, 'instances'),
  });

  let uploaded: Lines | undefined;
  return (lines, view, { width = 1.5, onTop = false, viewProjection = viewProjectionMatrix(view) } = {}) => {
    if (lines.data.length === 0) return;
    if (lines !== uploaded) segments({ usage: 'dynamic', data: Float32Array.from(lines.data) });
    uploaded = lines;
    draw({
      viewProjection,
      size: [view.width, view.height],
      halfWidth: width / 2,
      depthTest: !onTop,
      instances: lines.data.length / FLOATS_PER_SEGMENT,
    });
  };
}
