import type { Buffer, DrawCommand, Regl, Texture2D } from 'regl';
import { viewProjectionMatrix, type View } from '../../core/geometry/camera.js';
import type { Texture } from '../../core/geometry/color/image.js';
import { scale } from '../../core/geometry/vector.js';
import type { Outlines } from '../../core/radiosity/display/outlines.js';
import type { Surfaces } from '../../core/radiosity/display/surfaces.js';
import { emits, Side, type Material, type Rgb } from '../../core/radiosity/scene/scene.js';
import type { Plane } from '../../core/radiosity/survey/findings.js';
import type { Lines } from '../figure/drawing/lines.js';
import { memoize } from '../figure/memo.js';
import { fromProps } from '../figure/drawing/regl-props.js';
import type { Renderer } from '../figure/drawing/renderer.js';
import { heightOver, type Cutaway } from './cutaway.js';
import { surfaceShaders } from './shaders.js';
import { uploadTexture } from './textures.js';

export interface RoomPicture {
  view: View;
  surfaces: Surfaces;
  glass: Surfaces;
  materials: Material[];
  textures?: Texture[];
  /** Packed RGB for each corner, and what is added to all of them. */
  irradiance?: Float32Array;
  ambient?: Rgb;
  /** Packed linear RGBA for each corner, laid over the light. */
  paint?: Float32Array;
  exposure: number;
  cutaway: Cutaway;
  outlines?: { lines: Outlines; patches: boolean; elements: boolean };
  marks?: Lines;
  /** What draws the glass, the outlines and the marks. Few pages need those, so the renderer does not hold them. */
  layers: Layer[];
}

type Draw = (picture: RoomPicture, pixelRatio: number) => void;

export type Layer = (regl: Regl) => Draw;

/** As a share of the distance from the eye: about a pixel's worth in a small figure. */
const PUSH_BACK = 0.006;

export const CLIP_UNIFORMS = ['planesA', 'planesB', 'eyeA', 'eyeB'];

/** It fills the places that a cutaway leaves free. Everything is inside it. */
const NO_PLANE: Plane = { normal: [0, 0, 0], offset: 1 };

export function clipUniforms({ planes }: Cutaway, { eye }: View): object {
  const all = Array.from({ length: 8 }, (_, index) => planes[index] ?? NO_PLANE);
  const halves = [all.slice(0, 4), all.slice(4)];
  const [planesA, planesB] = halves.map((half) => half.flatMap(({ normal, offset }) => [...normal, -offset]));
  const [eyeA, eyeB] = halves.map((half) => half.map((plane) => heightOver(plane, eye)));
  return { planesA, planesB, eyeA, eyeB };
}

/** An attribute that is uploaded when its array changes, and is a constant while there is none. */
export function optionalAttribute(regl: Regl, constant: number[]): (data?: Float32Array) => Buffer | object {
  const buffer = regl.buffer({ type: 'float', length: 0 });
  return memoize((data?: Float32Array) =>
    data ? { buffer: buffer(data), size: constant.length } : { constant },
  );
}

export function indexBuffer(regl: Regl): (data: Uint32Array) => unknown {
  const elements = regl.elements({ type: 'uint32', length: 0 });
  return memoize((data: Uint32Array) => elements({ data, type: 'uint32', primitive: 'triangles' }));
}

/** Backs are culled, so that a closed room can be seen from outside. */
function surfaceLayer(regl: Regl): Draw {
  const [position, irradiance, color, uv, paint] = [
    [0, 0, 0],
    [0, 0, 0],
    [1, 1, 1],
    [0, 0],
    [0, 0, 0, 0],
  ].map((constant) => optionalAttribute(regl, constant));
  const indices = indexBuffer(regl);
  const white = regl.texture({ width: 1, height: 1, data: new Uint8Array(4).fill(255) });
  let maps: Texture2D[] = [];
  const uploadTextures = memoize((textures?: Texture[]) => {
    for (const map of maps) map.destroy();
    maps = textures?.map((texture) => uploadTexture(regl, texture)) ?? [];
  });
  const commands: DrawCommand[] = [];
  const commandFor = (isTextured: boolean, isCut: boolean): DrawCommand =>
    (commands[Number(isTextured) + 2 * Number(isCut)] ??= regl({
      ...surfaceShaders(isTextured, isCut),
      attributes: fromProps(regl, 'position', 'irradiance', 'color', 'uv', 'paint'),
      uniforms: {
        ...fromProps(
          regl,
          'viewProjection',
          'eye',
          'farther',
          'exposure',
          'ambient',
          'reflectance',
          'emission',
        ),
        ...fromProps(regl, 'reflectanceMap', 'emissionMap', 'alphaCutoff', ...CLIP_UNIFORMS),
      },
      ...fromProps(regl, 'elements', 'offset', 'count'),
      cull: { enable: true },
      polygonOffset: {
        enable: fromProps(regl, 'isPushedBack').isPushedBack,
        offset: { factor: 1.5, units: 4 },
      },
    }));

  return (picture) => {
    const { surfaces, materials, exposure, ambient = [0, 0, 0] } = picture;
    uploadTextures(picture.textures);
    const common = {
      position: position(surfaces.positions),
      irradiance: irradiance(picture.irradiance),
      color: color(surfaces.colors),
      uv: uv(surfaces.uvs),
      paint: paint(picture.paint),
      elements: indices(surfaces.indices),
      viewProjection: viewProjectionMatrix(picture.view),
      eye: picture.view.eye,
      exposure,
      ambient,
      ...clipUniforms(picture.cutaway, picture.view),
    };
    for (const { material, cutaway, offset, count } of surfaces.batches) {
      if (cutaway & picture.cutaway.sides) continue;
      const {
        reflectance,
        emission,
        texture = -1,
        emissionTexture = -1,
        alphaCutoff = 0,
      } = materials[material];
      commandFor(
        texture >= 0 || emissionTexture >= 0,
        picture.cutaway.planes.length > 0,
      )({
        ...common,
        // A hidden face would show as a dotted line where its edge meets a seen one. The rest are pushed back only
        // for outlines, since that also lets a wall show through a lamp that all but touches it.
        isPushedBack: !!picture.outlines || (cutaway & Side.CUT_AWAY) > 0,
        offset,
        count,
        farther: emits(materials[material]) ? 1 : 1 + PUSH_BACK,
        reflectance,
        emission: scale(emission, exposure),
        reflectanceMap: maps[texture] ?? white,
        emissionMap: maps[emissionTexture] ?? white,
        alphaCutoff,
      });
    }
  };
}

/** Shaders are compiled when they are first needed, since most pictures need only one. */
export function createRoomRenderer(regl: Regl): Renderer<RoomPicture> {
  const drawers = new Map<Layer, Draw>();
  return {
    draw(picture, { pixelRatio }) {
      for (const layer of [surfaceLayer, ...picture.layers]) {
        if (!drawers.has(layer)) drawers.set(layer, layer(regl));
        drawers.get(layer)!(picture, pixelRatio);
      }
    },
  };
}
