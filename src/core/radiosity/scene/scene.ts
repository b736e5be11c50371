import { FigureError } from '../../errors.js';
import { emptyBox, growBox, type Box } from '../../geometry/bounds.js';
import type { Camera } from '../../geometry/camera.js';
import type { Texture } from '../../geometry/color/image.js';
import type { Polygons } from '../../geometry/mesh/triangulate.js';
import type { Vec3 } from '../../geometry/vector.js';
import type { Light } from './lights.js';

/** Linear red, green and blue. */
export type Rgb = Vec3;

/** A matt surface. Textures and vertex colours multiply its two colours; see `Tints`. */
export interface Material {
  name: string;
  /** `Kd`: the share of arriving light that is reflected, from 0 to 1. */
  reflectance: Rgb;
  /** `Ke`: emitted radiance, so that radiosity is π·emission + reflectance·irradiance. */
  emission: Rgb;
  /** Places in the scene's `textures`. */
  texture?: number;
  emissionTexture?: number;
  /** Where the alpha of `texture` is below this, the surface is not drawn. */
  alphaCutoff?: number;
  /** Glass takes no part in the light. It is drawn as a faint tint. False is for glass that was made a lamp. */
  isGlass?: boolean;
}

/** The bits of a scene's `sides`. */
export const Side = {
  /** The counter-clockwise side is lit. */
  FRONT: 1,
  BACK: 2,
  /** The face is seen only from outside the room. */
  EXTERIOR: 4,
  /** The cutaway leaves the face out whenever the eye is outside the room. */
  CUT_AWAY: 8,
  /** The cutaway leaves the face out when the eye is above the ceiling. */
  OVERHEAD: 16,
} as const;

export const CUTAWAY_BITS = Side.CUT_AWAY | Side.OVERHEAD;

/** Lambertian faces and their lights. A side that is not lit blocks light and absorbs it. */
export interface Scene {
  name: string;
  /** Packed xyz, in the file's own coordinates. */
  positions: Float64Array;
  /** They may be concave or bent. */
  faces: Polygons;
  /** For each face, an index into `materials`. */
  faceMaterials: Uint32Array;
  materials: Material[];
  /** For each face, bits of `Side`. When absent, only fronts are lit. */
  sides?: Uint8Array;
  /** Packed unit xyz for each vertex of a smooth surface, and 0 0 0 for the others. */
  normals?: Float32Array;
  /** Packed uv for each vertex. Present if there are textures. */
  uvs?: Float32Array;
  /** Packed sRGB bytes for each vertex. */
  colors?: Uint8Array;
  textures?: Texture[];
  lights?: Light[];
  /** So many faces at the end, and the last material, are ceiling panels that the file does not have. */
  panelCount?: number;
  /** The view that the preset or the file gives. */
  camera?: Omit<Camera, 'up'>;
}

/** A scene, with any edits to its materials. */
export interface SceneWithEdits {
  scene: Scene;
  materials?: Material[];
}

export const MAX_TRIANGLES = 1_000_000;
/** Light is kept in single precision. */
export const MAX_EMISSION = 1e15;
/** What a reflectance that cannot stand is lowered to: that of the best white paint. */
export const WHITEST = 0.9;

/** A polygon counts as the triangles that cover it. */
export function checkSceneSize(name: string, faces: number, corners = 3 * faces): void {
  if (corners - 2 * faces <= MAX_TRIANGLES) return;
  throw new FigureError(
    'limit',
    `${name} has more than a million triangles, the limit for radiosity. Use a simplified version of it.`,
  );
}

/** The box round the vertices that faces use. */
export function sceneBox({ positions, faces }: Pick<Scene, 'positions' | 'faces'>): Box {
  const box = emptyBox();
  for (const vertex of faces.corners) growBox(box, positions, vertex);
  return box;
}

/** The vertex indices of one of the polygons. */
export const cornersOf = ({ corners, ends }: Polygons, index: number): Uint32Array =>
  corners.subarray(index && ends[index - 1], ends[index]);

export function packPolygons(lists: readonly (readonly number[])[]): Polygons {
  let end = 0;
  const ends = Uint32Array.from(lists, (list) => (end += list.length));
  const corners = new Uint32Array(end);
  lists.forEach((list, index) => corners.set(list, ends[index] - list.length));
  return { corners, ends };
}

export const isExteriorFace = ({ sides }: Scene, face: number): boolean =>
  sides !== undefined && (sides[face] & Side.EXTERIOR) !== 0;

export const channelSum = (color: Rgb): number => color[0] + color[1] + color[2];

export const emits = (material: Material): boolean => channelSum(material.emission) > 0;

/** The mesh serves the scene's own lamps, so that edits leave it alone. Only a new lamp needs a new one. */
export const meshingMaterials = (scene: Scene, edited: Material[]): Material[] =>
  scene.materials.map((own, index) => (emits(own) || !emits(edited[index]) ? own : edited[index]));
