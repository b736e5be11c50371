import { mat4 } from 'gl-matrix';
import type { Buffer, DrawCommand, Elements, Regl } from 'regl';
import { projectionMatrix, viewMatrix, type View } from '../../core/geometry/camera.js';
import { addScaled, cross, distance, dot, perpendicular, scale } from '../../core/geometry/vector.js';
import type { Geometry } from '../../core/morph/display/geometry.js';
import type { Rgba } from '../figure/drawing/color.js';
import { createLineDrawer, type DrawLines } from '../figure/drawing/lines.js';
import { fromProps } from '../figure/drawing/regl-props.js';
import type { Frame, Renderer } from '../figure/drawing/renderer.js';
import type { Floor, Item, Layer, Picture } from './scene.js';
import * as shaders from './shaders.js';

const OVER = { enable: true, func: { src: 'one', dst: 'one minus src alpha' } } as const;
/** As a share of the distance from the eye, so that the floor fills the same part of the picture at any zoom. */
const FLOOR_RADIUS = 0.55;
/** In steps of polygon offset. The three families take 0, 1 and 2. */
const [DECAL_OFFSET, GHOST_OFFSET] = [-1, 3];
const SHADOW: Rgba = [0, 0, 0, 0.2];
const GHOST_SHADOW: Rgba = [0, 0, 0, 0.08];

/** In doubles, so that a model far from the origin comes to the GPU already relative to the eye. */
const product = (...matrices: number[][]): number[] =>
  matrices.reduce((left, right) => mat4.multiply([], left, right) as number[]);

/** Drops every point straight onto the floor. */
const flattening = ({ up, height }: Floor): number[] => [
  ...[0, 1, 2].flatMap((column) => [...up.map((part, row) => Number(row === column) - part * up[column]), 0]),
  ...scale(up, height),
  1,
];

function shiftedProjection(view: View, [right, down] = [0, 0]): number[] {
  const projection = projectionMatrix(view);
  projection[8] -= (2 * right) / view.width;
  projection[9] += (2 * down) / view.height;
  return projection;
}

export class MorphRenderer implements Renderer<Picture> {
  readonly #regl: Regl;
  readonly #surface: DrawCommand;
  readonly #shadow: DrawCommand;
  readonly #floor: DrawCommand;
  readonly #dots: DrawCommand;
  /** One for each stroke of a picture, since a drawer remembers only the last lines that it uploaded. */
  readonly #lineDrawers: DrawLines[] = [];
  readonly #uploaded = new Map<Float32Array | Uint32Array, Buffer | Elements>();
  readonly #used = new Set<Float32Array | Uint32Array>();

  constructor(regl: Regl) {
    this.#regl = regl;
    const { cull, writes, paints, depthOffset, depthTest } = fromProps(
      regl,
      'cull',
      'writes',
      'paints',
      'depthOffset',
      'depthTest',
    );
    const mesh = {
      vert: shaders.morphVertex,
      attributes: fromProps(regl, 'start', 'end'),
      uniforms: fromProps(regl, 'projection', 'from', 'to', 't', 'isFlat', 'color'),
      ...fromProps(regl, 'elements', 'offset', 'count'),
      blend: OVER,
    };
    this.#surface = regl({
      ...mesh,
      frag: shaders.plasticFragment,
      cull: { enable: cull },
      depth: { func: 'lequal', mask: writes },
      colorMask: paints,
      polygonOffset: { enable: true, offset: depthOffset },
    });
    this.#shadow = regl({
      ...mesh,
      frag: shaders.shadowFragment,
      depth: { enable: false },
      // The stencil lets each pixel be darkened once, however many faces lie over it.
      stencil: {
        enable: true,
        func: { cmp: 'equal', ref: 0, mask: 255 },
        op: { fail: 'keep', zfail: 'keep', zpass: 'increment' },
      },
    });
    this.#floor = regl({
      vert: shaders.floorVertex,
      frag: shaders.floorFragment,
      attributes: { corner: [-1, -1, 1, -1, -1, 1, 1, 1] },
      uniforms: fromProps(regl, 'transform', 'phase', 'cells', 'pixelRatio'),
      depth: { enable: false },
      primitive: 'triangle strip',
      count: 4,
    });
    this.#dots = regl({
      vert: shaders.dotVertex,
      frag: shaders.dotFragment,
      attributes: fromProps(regl, 'point'),
      uniforms: fromProps(regl, 'transform', 'diameter', 'color'),
      depth: { enable: depthTest, mask: false },
      blend: OVER,
      primitive: 'points',
      ...fromProps(regl, 'count'),
    });
  }

  draw({ view, layers, floor, held = [] }: Picture, frame: Frame): void {
    for (const geometry of held) this.#buffersOf(geometry);
    const toEye = viewMatrix(view);
    const items = layers.flatMap((layer) => layer.items);
    if (floor) this.#drawFloor(floor, view, items, frame);
    let strokes = 0;
    for (const layer of layers) {
      const projection = shiftedProjection(view, layer.shift);
      this.#drawItems(layer, projection, toEye);
      const transform = product(projection, toEye, ...(layer.matrix ? [layer.matrix] : []));
      for (const { lines, ...style } of layer.strokes ?? []) {
        (this.#lineDrawers[strokes++] ??= createLineDrawer(this.#regl))(lines, view, {
          ...style,
          viewProjection: transform,
        });
      }
      for (const { points, color, size, onTop } of layer.dots ?? []) {
        const [diameter, count] = [size * frame.pixelRatio, points.length / 3];
        if (count > 0)
          this.#dots({ point: this.#upload(points), count, color, diameter, transform, depthTest: !onTop });
      }
    }
    this.#freeUnused();
  }

  #freeUnused(): void {
    for (const [array, buffer] of this.#uploaded) {
      if (this.#used.has(array)) continue;
      buffer.destroy();
      this.#uploaded.delete(array);
    }
    this.#used.clear();
  }

  #upload(array: Float32Array | Uint32Array): Buffer | Elements {
    this.#used.add(array);
    if (!this.#uploaded.has(array)) {
      const regl = this.#regl;
      this.#uploaded.set(array, array instanceof Uint32Array ? regl.elements(array) : regl.buffer(array));
    }
    return this.#uploaded.get(array)!;
  }

  #buffersOf({ start, end, triangles }: Geometry): object {
    return { start: this.#upload(start), end: this.#upload(end), elements: this.#upload(triangles) };
  }

  #propsOf({ geometry, from, to, t }: Item, projection: number[], toEye: number[]): object {
    const placed = { from: product(toEye, from), to: product(toEye, to), t, projection, isFlat: 0 };
    return { ...this.#buffersOf(geometry), ...placed, offset: 0, count: geometry.triangles.length };
  }

  #drawFloor(floor: Floor, view: View, items: Item[], { pixelRatio }: Frame): void {
    const { up, height, cell } = floor;
    const [projection, toEye] = [projectionMatrix(view), viewMatrix(view)];
    const center = addScaled(view.target, up, height - dot(view.target, up));
    const radius = FLOOR_RADIUS * distance(view.eye, center);
    const axes = [perpendicular(up), cross(up, perpendicular(up))];
    const placement = [...[...axes, up].flatMap((axis) => [...scale(axis, radius), 0]), ...center, 1];
    const phase = axes.map((axis) => (dot(center, axis) / cell) % 1);
    this.#floor({
      transform: product(projection, toEye, placement),
      phase,
      cells: radius / cell,
      pixelRatio,
    });
    const ontoFloor = product(toEye, flattening(floor));
    for (const role of [undefined, 'ghost']) {
      for (const item of items.filter((other) => other.role === role)) {
        this.#shadow({
          ...this.#propsOf(item, projection, ontoFloor),
          isFlat: 1,
          color: role ? GHOST_SHADOW : SHADOW,
        });
      }
    }
  }

  #drawItems({ items }: Layer, projection: number[], toEye: number[]): void {
    const draw = (item: Item, steps: number, props: object): void =>
      this.#surface({
        ...this.#propsOf(item, projection, toEye),
        color: item.colors[0],
        cull: true,
        writes: true,
        paints: [true, true, true, true],
        depthOffset: { factor: steps / 2, units: 16 * steps },
        ...props,
      });

    for (const item of items.filter(({ role }) => role !== 'ghost')) {
      const { colors, geometry, role } = item;
      const cull = !role && colors.every(Boolean);
      const sizes =
        geometry.counts && colors.length > 1
          ? Object.values(geometry.counts)
          : [geometry.triangles.length / 3];
      let offset = 0;
      sizes.forEach((size, family) => {
        // Families overlap in one plane on non-convex pairs. Each lies a little behind the last, so none flickers.
        const color = colors[family];
        if (color && size > 0)
          draw(item, role ? DECAL_OFFSET : family, { color, cull, offset, count: 3 * size });
        offset += 3 * size;
      });
    }

    // Far ghosts first, and of each only its nearest surface. Where one coincides with a solid, the solid wins.
    const depthOf = ({ from }: Item): number => product(toEye, from)[14];
    for (const ghost of items
      .filter(({ role }) => role === 'ghost')
      .sort((a, b) => depthOf(a) - depthOf(b))) {
      draw(ghost, GHOST_OFFSET, { paints: [false, false, false, false] });
      draw(ghost, GHOST_OFFSET, { writes: false });
    }
  }
}
