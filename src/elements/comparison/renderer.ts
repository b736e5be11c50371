import type { Buffer, DrawCommand, Regl, Texture2D } from 'regl';
import { cameraBasis, focalLength, viewProjectionMatrix, type View } from '../../core/geometry/camera.js';
import {
  add,
  addScaled,
  distance,
  lerp,
  normalize,
  scale,
  subtract,
  type Vec3,
} from '../../core/geometry/vector.js';
import type { PaneContents } from '../../workers/compare/comparer.js';
import type { Drawing, DrawnMesh } from '../../workers/compare/drawing.js';
import { faded, INK, type Rgba } from '../figure/drawing/color.js';
import { createLineDrawer, Lines, type DrawLines } from '../figure/drawing/lines.js';
import { fromProps } from '../figure/drawing/regl-props.js';
import { viewportOf, type Frame } from '../figure/drawing/renderer.js';
import { PANE_TITLES, TITLE_HEIGHT, type ComparisonPane } from './panes.js';
import { imageShaders, meshShaders } from './shaders.js';

interface ComparisonPicture {
  drawings: PaneContents['drawings'];
  panes: ComparisonPane[];
  /** The same for every pane. */
  view: View;
  /** The place that is inspected. */
  mark?: Vec3;
}

/** In CSS pixels. */
const MARK_RADIUS = 8;
const TITLE = { width: 76, height: 18, font: '600 11px system-ui, sans-serif' };
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

function linesOf({ paths = [], spheres = [] }: Drawing, { eye }: View): Lines {
  const lines = new Lines();
  for (const { points, color } of paths) lines.path(points, [...color, 1]);
  for (const { center, radius, color } of spheres) {
    // A sphere's outline is a circle that is nearer and smaller than its equator.
    const sine = radius / distance(center, eye);
    if (!(sine < 1)) continue;
    const toEye = normalize(subtract(eye, center));
    lines.circle(addScaled(center, toEye, radius * sine), toEye, radius * Math.sqrt(1 - sine ** 2), [
      ...color,
      1,
    ]);
  }
  return lines;
}

/** Titles are drawn on the canvas, so that saved and printed pictures have them. White on grey suits any page. */
function titleCanvas(text: string, pixelRatio: number): HTMLCanvasElement {
  const [width, height] = [TITLE.width, TITLE.height].map((side) => Math.round(side * pixelRatio));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d')!;
  context.scale(pixelRatio, pixelRatio);
  Object.assign(context, {
    fillStyle: '#4b525d',
    font: TITLE.font,
    textAlign: 'center',
    textBaseline: 'middle',
  });
  context.roundRect(0, 0, TITLE.width, TITLE.height, TITLE.height / 2);
  context.fill();
  context.fillStyle = 'white';
  context.fillText(text, TITLE.width / 2, TITLE.height / 2 + 0.5);
  return canvas;
}

/** Draws the three panes, whatever kind of result they hold. */
export class ComparisonRenderer {
  readonly #regl: Regl;
  readonly #inViewport: DrawCommand;
  readonly #drawMesh: DrawCommand;
  readonly #drawImage: DrawCommand;
  readonly #drawLines: DrawLines;
  /** What is on the GPU, by its source. Whatever a frame does not use is freed after it. */
  #uploads = new Map<unknown, (Buffer | Texture2D)[]>();
  #used = new Map<unknown, (Buffer | Texture2D)[]>();

  constructor(regl: Regl) {
    this.#regl = regl;
    const props = fromProps(
      regl,
      'count',
      'primitive',
      'hidesBacks',
      'hasDepth',
      'color',
      'edge',
      'position',
    );
    this.#inViewport = regl(fromProps(regl, 'viewport'));
    this.#drawMesh = regl({
      ...meshShaders,
      attributes: { position: props.position, color: props.color, edge: props.edge },
      uniforms: fromProps(regl, 'viewProjection', 'light', 'shading', 'pixelRatio'),
      cull: { enable: props.hidesBacks },
      depth: { enable: props.hasDepth, func: 'lequal' },
      primitive: props.primitive,
      count: props.count,
    });
    this.#drawImage = regl({
      ...imageShaders,
      attributes: { corner: [-1, -1, 1, -1, -1, 1, 1, 1] },
      uniforms: fromProps(regl, 'viewProjection', 'halfSize', 'image'),
      depth: { enable: false },
      primitive: 'triangle strip',
      count: 4,
    });
    this.#drawLines = createLineDrawer(regl);
  }

  draw({ drawings, panes, view, mark }: ComparisonPicture, frame: Frame): void {
    for (const pane of panes) {
      this.#inViewport({ viewport: viewportOf(pane, frame) }, () => {
        this.#drawPane(drawings[pane.name], view, frame.pixelRatio);
        if (mark) this.#drawMark(mark, view);
      });
      this.#drawTitle(pane, frame);
    }
    for (const [source, resources] of this.#uploads)
      if (!this.#used.has(source)) for (const resource of resources) resource.destroy();
    [this.#uploads, this.#used] = [this.#used, new Map()];
  }

  #uploaded<Resource extends Buffer | Texture2D>(source: unknown, upload: () => Resource[]): Resource[] {
    const resources = this.#used.get(source) ?? this.#uploads.get(source) ?? upload();
    this.#used.set(source, resources);
    return resources as Resource[];
  }

  #drawPane(drawing: Drawing, view: View, pixelRatio: number): void {
    const { meshes = [], image } = drawing;
    const viewProjection = viewProjectionMatrix(view);
    const { right, up, forward } = cameraBasis(view);
    // From over the viewer's left shoulder.
    const light = normalize(subtract(add(scale(up, 0.7), scale(right, -0.4)), forward));
    for (const mesh of meshes) this.#drawMesh({ ...this.#propsOf(mesh), viewProjection, light, pixelRatio });
    if (image) {
      const [texture] = this.#uploaded(image, () => [
        this.#regl.texture({ ...image, min: 'linear', mag: 'nearest' }),
      ]);
      this.#drawImage({ viewProjection, image: texture, halfSize: [image.width / image.height / 2, 0.5] });
    }
    this.#drawLines(linesOf(drawing, view), view, { onTop: true });
  }

  #propsOf(mesh: DrawnMesh): object {
    const { positions, colors, edges, isPoints, isLit, isBackdrop, hidesBacks = false } = mesh;
    const [position, color, edge] = this.#uploaded(mesh, () =>
      [positions, colors, edges].map((data) => this.#regl.buffer(data)),
    );
    return {
      position,
      color: { buffer: color, normalized: true },
      edge: { buffer: edge, normalized: true },
      count: positions.length / 3,
      primitive: isPoints ? 'points' : 'triangles',
      shading: isLit || isPoints ? 0 : 1,
      hasDepth: !isBackdrop,
      hidesBacks,
    };
  }

  /** A ring round the point, which is faint where the model hides it. */
  #drawMark(point: Vec3, view: View): void {
    const slope = MARK_RADIUS / focalLength(view);
    // It stands a little in front, so that a surface at a slant does not cut it.
    const center = lerp(point, view.eye, Math.min(0.5, 2 * slope));
    const ring = (color: Rgba): Lines =>
      new Lines().circle(center, cameraBasis(view).forward, slope * distance(center, view.eye), color);
    this.#drawLines(ring(faded(INK.green, 0.55)), view, { onTop: true });
    this.#drawLines(ring([1, 1, 1, 1]), view, { width: 4.5 });
    this.#drawLines(ring(INK.green), view, { width: 2.5 });
  }

  #drawTitle({ name, x, y, width, height }: ComparisonPane, frame: Frame): void {
    const [image] = this.#uploaded(`${name} ${frame.pixelRatio}`, () => [
      this.#regl.texture({ data: titleCanvas(PANE_TITLES[name], frame.pixelRatio), premultiplyAlpha: true }),
    ]);
    const place = {
      ...TITLE,
      x: x + (width - TITLE.width) / 2,
      y: y + height + (TITLE_HEIGHT - TITLE.height) / 2,
    };
    const viewport = { ...viewportOf(place, frame), width: image.width, height: image.height };
    this.#inViewport({ viewport }, () =>
      this.#drawImage({ viewProjection: IDENTITY, image, halfSize: [1, 1] }),
    );
  }
}
