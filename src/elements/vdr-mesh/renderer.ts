import type { Buffer, DrawCommand, Regl, Texture2D } from 'regl';
import { focalLength, projectionMatrix, viewMatrix } from '../../core/geometry/camera.js';
import type { GpuBatch } from '../../core/refine/draw/mipmaps.js';
import {
  forEachRun,
  TRIANGLE_BYTES,
  VERTEX_BYTES,
  VERTEX_LAYOUT,
  type TriangleBuffer,
} from '../../core/refine/draw/triangle-buffer.js';
import type { Rectangle } from '../figure/screen-space.js';
import { createLineDrawer, type DrawLines } from '../figure/drawing/lines.js';
import type { Pane } from '../figure/camera/pane.js';
import { fromProps } from '../figure/drawing/regl-props.js';
import { viewportOf, type Frame, type Renderer } from '../figure/drawing/renderer.js';
import type { Drawing } from './drawing.js';
import type { OpenModel } from './models.js';
import { pickLines } from './pick-lines.js';
import { COLOR_BY, SHADINGS, type ColorBy, type Shading } from './settings.js';
import { frag, vert } from './shaders.js';
import { uploadTextures } from './textures.js';
import { drawTree } from './tree-view.js';

export interface MeshPicture {
  model: OpenModel;
  drawing: Drawing;
  panes: Pane[];
  /** Where the tree is drawn, if it is. */
  treeBox?: Rectangle;
  shading: Shading;
  hasWireframe: boolean;
  colorBy: ColorBy;
}

/** Changed triangles this near each other in the buffer go up in one call. */
const MERGED_GAP = 4;
/** From this alpha up, a blended surface hides what is behind it. Much that files mark as blended is foliage. */
const NEARLY_OPAQUE = 0.95;
/** The solid pass has an upper limit that no alpha reaches. */
const ABOVE_ANY_ALPHA = 2;
/** In CSS pixels. */
const WIRE_WIDTH = 0.8;

/** The alphas that a batch draws in the solid pass or in the translucent one, if any. */
function alphaRange({ alphaMode, alphaCutoff }: GpuBatch, isSolid: boolean): [number, number] | undefined {
  if (isSolid) return [{ opaque: 0, mask: alphaCutoff, blend: NEARLY_OPAQUE }[alphaMode], ABOVE_ANY_ALPHA];
  return alphaMode === 'blend' ? [1 / 255, NEARLY_OPAQUE] : undefined;
}

export class MeshRenderer implements Renderer<MeshPicture> {
  readonly #regl: Regl;
  readonly #drawMesh: DrawCommand;
  readonly #inViewport: DrawCommand;
  readonly #drawLines: DrawLines;
  readonly #white: Texture2D;
  /** By batch, with the page's copy that each buffer was last filled from. */
  readonly #buffers: { buffer: Buffer; source?: Uint8Array }[] = [];
  #textures: { batches?: GpuBatch[]; uploaded: (Texture2D | undefined)[] } = { uploaded: [] };

  constructor(regl: Regl) {
    const { buffer, isSolid, isTranslucent, count } = fromProps(
      regl,
      'buffer',
      'isSolid',
      'isTranslucent',
      'count',
    );
    const attributes = Object.entries(VERTEX_LAYOUT).map(([name, offset]) => {
      const type = name === 'position' || name === 'uv' ? 'float' : 'uint8';
      return [name, { buffer, offset, stride: VERTEX_BYTES, size: name === 'uv' ? 2 : 4, type }];
    });
    this.#regl = regl;
    this.#drawMesh = regl({
      vert,
      frag,
      attributes: Object.fromEntries(attributes),
      uniforms: fromProps(
        regl,
        'viewMatrix',
        'projection',
        'shading',
        'colorBy',
        'seenSide',
        'toleranceAtUnitDepth',
        'outerSide',
        'wireWidth',
        'image',
        'hasImage',
        'opacity',
        'alphaRange',
      ),
      depth: { mask: isSolid },
      blend: { enable: isTranslucent, func: { src: 'one', dst: 'one minus src alpha' } },
      count,
    });
    this.#inViewport = regl(fromProps(regl, 'viewport'));
    this.#drawLines = createLineDrawer(regl);
    this.#white = regl.texture([[[255, 255, 255, 255]]]);
  }

  draw(picture: MeshPicture, frame: Frame): void {
    const { model, drawing, panes, treeBox } = picture;
    const { picked, tree } = drawing;
    this.#useTextures(model.batches);
    drawing.buffers.forEach((triangles, batch) => this.#upload(batch, triangles!));
    for (const pane of panes) {
      const { view, frustum } = pane;
      this.#inViewport({ viewport: viewportOf(pane, frame) }, () => {
        for (const isSolid of [true, false]) this.#drawPass(picture, pane, frame, isSolid);
        if (frustum) this.#drawLines(frustum, view);
        if (picked)
          this.#drawLines(pickLines(picked.facts, model.origin, view), view, { onTop: true, width: 2 });
      });
    }
    if (tree && treeBox) {
      this.#inViewport({ viewport: viewportOf(treeBox, frame) }, () =>
        drawTree(this.#drawLines, tree, treeBox, picked?.inTree),
      );
    }
  }

  #drawPass(picture: MeshPicture, { view, frustum }: Pane, frame: Frame, isSolid: boolean): void {
    const { model, drawing, shading, colorBy, hasWireframe } = picture;
    const { buffers, seenSide = 0, tolerance = 0 } = drawing;
    const shared = {
      viewMatrix: viewMatrix(view),
      projection: projectionMatrix(view),
      shading: SHADINGS.indexOf(shading),
      colorBy: COLOR_BY.indexOf(colorBy),
      // A pane with a frustum is the observer's, who may see any side.
      seenSide: frustum ? 0 : seenSide,
      toleranceAtUnitDepth: Math.max(1, tolerance) / focalLength(view),
      outerSide: model.isInsideOut ? -1 : 1,
      wireWidth: hasWireframe ? Math.max(1, WIRE_WIDTH * frame.pixelRatio) : 0,
      isSolid,
      isTranslucent: !isSolid,
    };
    model.batches.forEach((batch, index) => {
      const [range, count] = [alphaRange(batch, isSolid), 3 * (buffers[index]?.slotCount ?? 0)];
      if (!range || count === 0) return;
      const image = this.#textures.uploaded[index];
      this.#drawMesh({
        ...shared,
        buffer: this.#buffers[index].buffer,
        count,
        image: image ?? this.#white,
        hasImage: !!image,
        opacity: batch.opacity,
        alphaRange: range,
      });
    });
  }

  #useTextures(batches: GpuBatch[]): void {
    if (batches === this.#textures.batches) return;
    for (const texture of new Set(this.#textures.uploaded)) texture?.destroy();
    for (const each of this.#buffers.splice(0)) each?.buffer.destroy();
    this.#textures = { batches, uploaded: uploadTextures(this.#regl, batches) };
  }

  #upload(batch: number, triangles: TriangleBuffer): void {
    const { data, slotCount } = triangles;
    const own = (this.#buffers[batch] ??= { buffer: this.#regl.buffer({ type: 'uint8', length: 0 }) });
    const unsent = triangles.takeUnsent();
    const send = (start: number, end: number): void =>
      void own.buffer.subdata(
        data.subarray(start * TRIANGLE_BYTES, end * TRIANGLE_BYTES),
        start * TRIANGLE_BYTES,
      );
    if (data !== own.source) own.buffer({ usage: 'dynamic', type: 'uint8', data: (own.source = data) });
    else if (unsent) forEachRun(unsent, MERGED_GAP, (start, end) => send(unsent[start], unsent[end - 1] + 1));
    else send(0, slotCount);
  }
}
