import type { Buffer, DrawCommand, Regl } from 'regl';
import { gather } from '../../../core/geometry/mesh/attributes.js';
import { cameraBasis, focalLength, frustumPlanes, type View } from '../../../core/geometry/camera.js';
import type { Shading } from '../../../core/geometry/sphere-tree.js';
import { LOOK, type Splats } from '../../../core/splat/splats.js';
import type { Rectangle } from '../../figure/screen-space.js';
import { fromProps } from '../../figure/drawing/regl-props.js';
import type { Shape } from '../settings.js';
import { fragmentShader, vertexShader, type ShaderVariant } from './shaders.js';

/** Device pixels. Some GPUs stop points at 63 and Firefox at 255, so larger splats are quads. */
const LARGEST_POINT = 128;
/** Gaussian splats blend with all that lies within this many radii behind the nearest. */
const BLEND_DEPTH = 1.5;
/**
 * The size 2rf / z is too small for a sphere that is near the eye. So a point is taken to be 3 radii wide, and a
 * splat whose radius is over a fifth of its depth is always a quad.
 */
const RADII_PER_POINT = 3;
const MAX_POINT_RATIO = 0.2;

export interface SplatPass {
  view: View;
  /** In device pixels. */
  viewport: Rectangle;
  shape: Shape;
  shading: Shading;
  /** A Gaussian splat's first pass. */
  depthOnly: boolean;
  /** Writes depths as colours, for a browser that has no depth textures. */
  packsDepth?: boolean;
}

/** Draws splats into the current framebuffer. */
export class SplatDrawer {
  readonly #regl: Regl;
  readonly #spheres: Buffer;
  readonly #looks: Buffer;
  readonly #commands = new Map<string, DrawCommand>();

  constructor(regl: Regl) {
    this.#regl = regl;
    this.#spheres = regl.buffer({ usage: 'stream', type: 'float', length: 0 });
    this.#looks = regl.buffer({ usage: 'stream', type: 'uint8', length: 0 });
  }

  get programCount(): number {
    return this.#commands.size;
  }

  draw(splats: Splats, { view, viewport, shape, shading, depthOnly, packsDepth = false }: SplatPass): void {
    const { right, up, forward } = cameraBasis(view);
    const focal = (focalLength(view) * viewport.height) / view.height;
    // A sphere looks longest in a corner of the picture, by the secant of the angle to it.
    const stretch = Math.hypot(1, viewport.width / 2 / focal, viewport.height / 2 / focal);
    const pointLimit = Math.min(LARGEST_POINT, this.#regl.limits.pointSizeDims[1]);
    /** Of radius to depth, above which a splat is a quad. */
    const largeRatio = Math.min(MAX_POINT_RATIO, pointLimit / (RADII_PER_POINT * focal * stretch));
    const blends = shape === 'gaussian' && !depthOnly;
    const props = {
      box: viewport,
      viewport: [viewport.x, viewport.y, viewport.width, viewport.height],
      depthRange: [view.near, view.far],
      eye: view.eye,
      toEye: [0, 1, 2].flatMap((axis) => [right[axis], up[axis], -forward[axis]]),
      focal,
      largeRatio,
      setBack: depthOnly ? BLEND_DEPTH : 0,
      colorMask: Array<boolean>(4).fill(packsDepth || !depthOnly),
      blends,
      writesDepth: !blends,
    };
    const variant = { shape, shading, packsDepth, fragDepth: this.#regl.hasExtension('EXT_frag_depth') };
    this.#drawAs({ ...variant, quads: false }, splats, props);
    // The margin makes sure that rounding leaves no splat to neither.
    this.#drawAs({ ...variant, quads: true }, largeSplats(splats, view, 0.999 * largeRatio), props);
  }

  #drawAs(variant: ShaderVariant, { spheres, looks }: Splats, props: object): void {
    if (spheres.length === 0) return;
    this.#spheres({ usage: 'stream', data: spheres });
    this.#looks({ usage: 'stream', data: looks });
    const key = JSON.stringify(variant);
    if (!this.#commands.has(key)) this.#commands.set(key, this.#makeCommand(variant));
    this.#commands.get(key)!({ ...props, splats: spheres.length / 4 });
  }

  #makeCommand(variant: ShaderVariant): DrawCommand {
    const regl = this.#regl;
    const { quads } = variant;
    const divisor = quads ? 1 : 0;
    const look = (offset: number): object => ({
      buffer: this.#looks,
      normalized: true,
      stride: LOOK.bytes,
      offset,
      divisor,
    });
    const { box, colorMask, blends, writesDepth, splats } = fromProps(
      regl,
      'box',
      'colorMask',
      'blends',
      'writesDepth',
      'splats',
    );
    return regl({
      vert: vertexShader(variant),
      frag: fragmentShader(variant),
      attributes: {
        sphere: { buffer: this.#spheres, divisor },
        disc: look(LOOK.normal),
        albedo: look(LOOK.color),
        ...(quads && { corner: [0, 0, 1, 0, 0, 1, 1, 1] }),
      },
      uniforms: fromProps(regl, 'viewport', 'depthRange', 'eye', 'toEye', 'focal', 'largeRatio', 'setBack'),
      viewport: box,
      scissor: { enable: true, box },
      colorMask,
      depth: { mask: writesDepth, func: 'lequal' },
      blend: { enable: blends, func: { src: 'one', dst: 'one' } },
      ...(quads
        ? { primitive: 'triangle strip', count: 4, instances: splats }
        : { primitive: 'points', count: splats }),
    });
  }
}

/** The splats in view whose radius is more than `ratio` times their depth. */
function largeSplats({ spheres, looks }: Splats, view: View, ratio: number): Splats {
  const [fx, fy, fz] = cameraBasis(view).forward;
  const eyeDepth = view.eye[0] * fx + view.eye[1] * fy + view.eye[2] * fz;
  const planes = frustumPlanes(view);
  const large: number[] = [];
  for (let at = 0; at < spheres.length; at += 4) {
    const x = spheres[at];
    const y = spheres[at + 1];
    const z = spheres[at + 2];
    const radius = spheres[at + 3];
    let isWanted = radius > ratio * (x * fx + y * fy + z * fz - eyeDepth);
    for (let side = 0; isWanted && side < planes.length; side += 4) {
      isWanted = planes[side] * x + planes[side + 1] * y + planes[side + 2] * z + planes[side + 3] > -radius;
    }
    if (isWanted) large.push(at / 4);
  }
  const indices = Uint32Array.from(large);
  return { spheres: gather(spheres, indices, 4), looks: gather(looks, indices, LOOK.bytes) };
}
