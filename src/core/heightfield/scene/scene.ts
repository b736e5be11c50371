import { boxCorners } from '../../geometry/bounds.js';
import { boundsOffset, buildBvh, firstChild, primitiveCount, type Bvh } from '../../geometry/bvh.js';
import type { Camera } from '../../geometry/camera.js';
import { vectorAt, type Vec3 } from '../../geometry/vector.js';
import type { Work } from '../../work.js';
import { ShapeTracer } from './shape-tracer.js';
import { packShapes, shapeBoxes, type Shape } from './shapes.js';

/** Red, green and blue as they are shown, from 0 to 1. Lights may be brighter. */
export type Rgb = Vec3;

export interface PointLight {
  position: Vec3;
  color: Rgb;
}

export interface TerrainStyle {
  /** One colour, in place of the tints. */
  color?: Rgb;
  /** From the lowest ground to the highest. */
  tints?: Rgb[];
  diffuse?: number;
  ambient?: number;
  normals?: 'smooth' | 'patch';
  sides?: 'walls' | 'open';
}

/** All that a scene file says, but for its objects. Positions are metres from the grid's centre, and height. */
export interface SceneSettings {
  camera?: Omit<Camera, 'up'>;
  background?: Rgb;
  /** The colour overhead. `background` is then that of the horizon. */
  zenith?: Rgb;
  /** The distance over which things fade about two thirds of the way into the background. */
  haze?: number;
  ambient?: Rgb;
  terrain?: TerrainStyle;
  /** With none, there is the sun. */
  lights?: PointLight[];
}

export interface SceneDescription extends SceneSettings {
  objects?: Shape[];
}

/** A scene that is cheap to copy to a worker. */
export interface Scene extends SceneSettings {
  shapes: Float64Array;
  bvh: Bvh;
}

/** A bare terrain under the sun. */
export const EMPTY_SCENE: Scene = {
  shapes: new Float64Array(),
  bvh: { bounds: new Float32Array(), links: new Int32Array(), order: new Uint32Array(), depth: 0 },
};

export function* buildScene({ objects = [], ...sceneSettings }: SceneDescription = {}): Work<Scene> {
  const shapes = packShapes(objects);
  return { ...sceneSettings, shapes, bvh: yield* buildBvh(shapeBoxes(objects)) };
}

/** A scene that is ready to trace. It has no tracer if it has no objects. */
export interface PreparedScene extends Scene {
  tracer: ShapeTracer | undefined;
}

export function prepareScene(scene: Scene): PreparedScene {
  const tracer = scene.shapes.length > 0 ? new ShapeTracer(scene.shapes, scene.bvh) : undefined;
  return { ...scene, shapes: tracer?.shapes ?? scene.shapes, tracer };
}

/** More levels outline the objects more closely, and each doubles the boxes that a column of pixels is tested against. */
const OUTLINE_LEVELS = 4;

/** Corners of some boxes of the BVH that together hold all the scene's objects. */
export function objectCorners({ bvh: { bounds, links } }: Scene): Vec3[] {
  const cornersUnder = (node: number, levels: number): Vec3[] =>
    levels === 0 || primitiveCount(links, node) > 0
      ? boxCorners({
          min: vectorAt(bounds, boundsOffset(node) / 3),
          max: vectorAt(bounds, boundsOffset(node) / 3 + 1),
        })
      : [0, 1].flatMap((child) => cornersUnder(firstChild(links, node) + child, levels - 1));
  return links.length > 0 ? cornersUnder(0, OUTLINE_LEVELS) : [];
}
