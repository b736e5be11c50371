import type { Regl } from 'regl';
import { viewProjectionMatrix, type Camera, type View } from '../../../core/geometry/camera.js';
import {
  addScaled,
  cross,
  distance,
  lerp,
  normalize,
  perpendicular,
  rotate,
  subtract,
  toRadians,
} from '../../../core/geometry/vector.js';
import type { NodeFacts, Outline } from '../../../core/splat/explain/outline.js';
import type { PickedNode } from '../../../core/splat/service/model.js';
import { faded, INK, type Rgba } from '../../figure/drawing/color.js';
import { Lines } from '../../figure/drawing/lines.js';
import { fromProps } from '../../figure/drawing/regl-props.js';
import { hasWord } from '../../figure/settings/settings.js';

export interface Overlays {
  show: string;
  picked?: PickedNode;
}

/** Normal cones reach this many radii, so that they stand clear of their splats. */
const CONE_LENGTH = 1.3;
/** The sides of a sphere's circle. Only where there are few spheres are they large enough to need many. */
const SIDES = { large: 64, small: 24 };
const FEW_SPHERES = 16;

/** The circle where lines of sight graze the sphere. */
function addSphere(
  lines: Lines,
  { center, radius }: NodeFacts,
  { eye }: Camera,
  color: Rgba,
  sides: number,
): void {
  const sine = radius / distance(eye, center);
  if (sine >= 1) return;
  const axis = normalize(subtract(eye, center));
  lines.circle(lerp(center, eye, sine * sine), axis, radius * Math.sqrt(1 - sine * sine), color, sides);
}

function addNormalCone(
  lines: Lines,
  { center, radius, normal, coneAngle }: NodeFacts,
  color: Rgba,
  sides: number,
): void {
  const length = CONE_LENGTH * radius;
  const angle = toRadians(coneAngle);
  lines.segment(center, addScaled(center, normal, length), color);
  // A cone wider than a hemisphere never culls, and would only hide the others.
  if (coneAngle >= 90) return;
  lines.circle(
    addScaled(center, normal, length * Math.cos(angle)),
    normal,
    length * Math.sin(angle),
    color,
    sides,
  );
  const edge = rotate(normal, cross(normal, perpendicular(normal)), angle);
  for (let quarter = 0; quarter < 4; quarter++) {
    lines.segment(
      center,
      addScaled(center, rotate(edge, normal, (quarter * Math.PI) / 2), length),
      faded(color, 0.6),
    );
  }
}

export function outlineLines({ nodes, planes }: Outline, show: string, camera: Camera): Lines {
  const lines = new Lines();
  const sides = nodes.length <= FEW_SPHERES ? SIDES.large : SIDES.small;
  for (const { corners, newest } of hasWord(show, 'planes') ? planes : []) {
    lines.loop(corners, faded(INK.purple, newest ? 1 : 0.4));
  }
  for (const node of nodes) {
    if (hasWord(show, 'spheres')) addSphere(lines, node, camera, INK.blue, sides);
    if (hasWord(show, 'cones')) addNormalCone(lines, node, INK.green, sides / 2);
  }
  return lines;
}

/** The picked sphere and its cone, inside its ancestors, which fade towards the root. */
export function pickLines(picked: PickedNode, camera: Camera): Lines {
  const lines = new Lines();
  picked.ancestors.forEach((ancestor, rank) => {
    addSphere(lines, ancestor, camera, faded(INK.blue, 0.25 + 0.75 * 0.8 ** rank), SIDES.large);
  });
  addSphere(lines, picked, camera, INK.red, SIDES.large);
  addNormalCone(lines, picked, INK.green, SIDES.large / 2);
  return lines;
}

/** Tints the newest planes, which an outline alone would not show as surfaces. */
export function createPlaneDrawer(regl: Regl): (outline: Outline, view: View) => void {
  const buffer = regl.buffer({ usage: 'stream', type: 'float', length: 0 });
  const draw = regl({
    vert: `attribute vec3 corner; uniform mat4 viewProjection;
      void main() { gl_Position = viewProjection * vec4(corner, 1); }`,
    frag: `void main() { gl_FragColor = 0.22 * vec4(${INK.purple.join()}); }`,
    attributes: { corner: buffer },
    uniforms: fromProps(regl, 'viewProjection'),
    depth: { mask: false },
    blend: { enable: true, func: { src: 'one', dst: 'one minus src alpha' } },
    ...fromProps(regl, 'count'),
  });
  return ({ planes }, view) => {
    const fans = planes.flatMap(({ corners, newest }) =>
      newest ? corners.slice(2).flatMap((corner, index) => [corners[0], corners[index + 1], corner]) : [],
    );
    if (fans.length === 0) return;
    buffer({ usage: 'stream', data: Float32Array.from(fans.flat()) });
    draw({ viewProjection: viewProjectionMatrix(view), count: fans.length });
  };
}
