import type { DrawCommand, Regl } from 'regl';
import { focalLength } from '../../../core/geometry/camera.js';
import { fromProps } from '../../figure/drawing/regl-props.js';
import { viewportOf, type Frame } from '../../figure/drawing/renderer.js';
import type { SplatFrame } from '../splat-frame.js';
import type { Layer } from './layer.js';

/** The weight at a Gaussian's edge is under a hundredth, and the surface must be solid there too. */
const GAUSSIAN_GAIN = 100;
/** CSS pixels from a pixel to the neighbours that can shade it. */
const EYE_DOME_REACH = 1;

const VERTEX_SHADER = `
attribute vec2 corner;
uniform vec4 pane;
varying vec2 place;
void main() {
  place = pane.xy + corner * pane.zw;
  gl_Position = vec4(2.0 * corner - 1.0, 0, 1);
}`;

/** Eye-dome lighting (from Christian Boucheny's thesis) darkens a pixel by how far its neighbours stand in front of it. */
const fragmentShader = (writesDepth: boolean, isPacked: boolean, eyeDome: boolean): string => `${
  writesDepth ? '#extension GL_EXT_frag_depth : enable\n#define WRITES_DEPTH' : ''
}
${eyeDome ? '#define EYE_DOME' : ''}
precision highp float;
uniform sampler2D color;
// A sampler is lowp unless it says otherwise, which on a phone leaves a depth only 8 bits.
uniform highp sampler2D depth;
uniform float gain, focal;
uniform vec2 depthRange, reach;
varying vec2 place;

float depthAt(vec2 at) {
  return ${isPacked ? 'dot(texture2D(depth, at).rgb, 1.0 / vec3(1, 255, 65025))' : 'texture2D(depth, at).r'};
}

#ifdef EYE_DOME
// A slope of 45° darkens by a twentieth, and an edge by at most a half.
const float SLOPE_SHADE = 0.11, MAX_SLOPE = 16.0;
float nearnessAt(vec2 offset) {
  return mix(1.0 / depthRange.x, 1.0 / depthRange.y, depthAt(place + offset * reach));
}
float slopeTo(vec2 offset, float own) {
  return clamp(focal * (nearnessAt(offset) / own - 1.0), 0.0, MAX_SLOPE);
}
float eyeDome() {
  float own = nearnessAt(vec2(0));
  float across = max(slopeTo(vec2(1, 0), own), slopeTo(vec2(-1, 0), own));
  float down = max(slopeTo(vec2(0, 1), own), slopeTo(vec2(0, -1), own));
  return 0.5 + 0.5 * exp(-SLOPE_SHADE * max(across, down));
}
#endif

void main() {
  // Gaussian splats leave a weighted sum, and the others a weight of 1.
  vec4 sum = texture2D(color, place);
  gl_FragColor = vec4(min(sum.rgb / max(sum.a, 1e-4), 1.0), 1) * min(gain * sum.a, 1.0);
#ifdef EYE_DOME
  gl_FragColor.rgb *= eyeDome();
#endif
#ifdef WRITES_DEPTH
  gl_FragDepthEXT = depthAt(place);
#endif
}`;

/** Puts a layer on screen, with its depth, so that lines and labels hide behind the splats. */
export class Compositor {
  readonly #regl: Regl;
  readonly #commands = new Map<boolean, DrawCommand>();

  constructor(regl: Regl) {
    this.#regl = regl;
  }

  /** Just after a resize, the frame is stretched to `screen`. */
  draw({ color, depth }: Layer, { panes, size, shape, shading }: SplatFrame, screen: Frame): void {
    const command = this.#command(shading === 'eye-dome');
    const whole = viewportOf({ x: 0, y: 0, ...size }, size);
    const [across, down] = [screen.width / size.width, screen.height / size.height];
    const reach = Math.max(1, Math.round(EYE_DOME_REACH * size.pixelRatio));
    for (const pane of panes) {
      const { x, y, width, height } = viewportOf(pane, size);
      const stretched = {
        x: across * pane.x,
        y: down * pane.y,
        width: across * pane.width,
        height: down * pane.height,
      };
      command({
        viewport: viewportOf(stretched, screen),
        pane: [x / whole.width, y / whole.height, width / whole.width, height / whole.height],
        color,
        depth,
        gain: shape === 'gaussian' ? GAUSSIAN_GAIN : 1,
        depthRange: [pane.view.near, pane.view.far],
        reach: [reach / whole.width, reach / whole.height],
        focal: (focalLength(pane.view) * size.pixelRatio) / reach,
      });
    }
  }

  #command(eyeDome: boolean): DrawCommand {
    const regl = this.#regl;
    const writesDepth = regl.hasExtension('EXT_frag_depth');
    const command =
      this.#commands.get(eyeDome) ??
      regl({
        vert: VERTEX_SHADER,
        frag: fragmentShader(writesDepth, !regl.hasExtension('WEBGL_depth_texture'), eyeDome),
        attributes: { corner: [0, 0, 2, 0, 0, 2] },
        uniforms: fromProps(regl, 'pane', 'color', 'depth', 'gain', 'depthRange', 'reach', 'focal'),
        ...fromProps(regl, 'viewport'),
        depth: { enable: writesDepth, func: 'always' },
        count: 3,
      });
    this.#commands.set(eyeDome, command);
    return command;
  }
}
