// The JSON that holds a scene and its light at some moment. docs/radiosity-room.md describes it.
import { strFromU8 } from 'fflate';
import { FigureError } from '../../errors.js';
import { encodeTexture } from '../../formats/image/encode-image.js';
import type { UpAxis } from '../../geometry/camera/framing.js';
import type { Texture } from '../../geometry/color/image.js';
import type { Polygons } from '../../geometry/mesh/triangulate.js';
import { LIMITS } from '../../limits.js';
import type { CUTAWAYS, SHADINGS } from '../display/viewing.js';
import type { SolverOptions } from '../options.js';
import type { LightSettings } from '../prepare.js';
import type { Light } from '../scene/lights.js';
import { cornersOf, type Material, type Scene } from '../scene/scene.js';
import type { Solution } from '../solution.js';
import { radiosityOf, withOneMaterialPerVertex } from './stored-light.js';

export const ROOM_FORMAT = { format: 'cgfigs-radiosity', version: 2 } as const;

/** As the attributes of the same names. */
export interface RoomSettings extends Omit<LightSettings, 'quality'> {
  up?: UpAxis;
  exposure?: number;
  shading?: (typeof SHADINGS)[number];
  cutaway?: (typeof CUTAWAYS)[number];
}

/** All that changes from one shot to the next. */
export interface ShootingState {
  /** After each shot, the unshot share of the emitted power. */
  history: ArrayLike<number>;
  /** Packed RGB power, for each receiver and for each patch. */
  received: ArrayLike<number>;
  unshot: ArrayLike<number>;
}

export interface SavedRoom {
  scene: Scene;
  /** Those with which it was lit: the scene's own, with any edits. */
  materials: Material[];
  lights: Light[];
  options: SolverOptions;
  solution: Solution;
  isFinished: boolean;
  state: ShootingState;
}

/** Nine digits give back the very same single-precision number. */
const SINGLE_DIGITS = 9;
const LIGHT_DIGITS = 7;

const listed = (values: ArrayLike<number> | undefined): number[] | undefined => values && Array.from(values);

const rounded = (values: ArrayLike<number> | undefined, digits: number): number[] | undefined =>
  values && Array.from(values, (value) => Number(value.toPrecision(digits)));

const listsOf = (polygons: Polygons): number[][] =>
  Array.from(polygons.ends, (_, index) => [...cornersOf(polygons, index)]);

const describeTexture = (texture: Texture): object => ({
  image: btoa(strFromU8(encodeTexture(texture).bytes, true)),
  wrap: texture.wrap,
  nearest: texture.nearest,
});

function describeScene(scene: Scene): object {
  const { name, materials, lights, camera, panelCount } = scene;
  return {
    name,
    positions: listed(scene.positions),
    faces: listsOf(scene.faces),
    faceMaterials: listed(scene.faceMaterials),
    materials,
    sides: listed(scene.sides),
    normals: rounded(scene.normals, SINGLE_DIGITS),
    uvs: rounded(scene.uvs, SINGLE_DIGITS),
    colors: listed(scene.colors),
    textures: scene.textures?.map(describeTexture),
    lights,
    panelCount,
    camera,
  };
}

/** The file's text, in parts. Throws rather than write what would be too large to read. */
export function writeSavedRoom(room: SavedRoom, settings: RoomSettings = {}): string[] {
  const { scene, materials, lights, options, isFinished, state } = room;
  const solution = withOneMaterialPerVertex(scene, room.solution);
  const { mesh, lighting } = solution;
  const radiosity = radiosityOf(room, solution);
  // One field's lists are let go before the next one's are made.
  const fields: Record<string, () => unknown> = {
    scene: () => describeScene(scene),
    materials: () => materials,
    lights: () => lights,
    options: () => options,
    settings: () => settings,
    exposure: () => lighting.exposure,
    origin: () => mesh.origin,
    vertices: () => ({
      positions: rounded(mesh.positions, SINGLE_DIGITS),
      radiosity: rounded(radiosity.vertices, LIGHT_DIGITS),
    }),
    elements: () => ({
      corners: listsOf(mesh.elements),
      faces: listed(mesh.faces),
      patches: listed(mesh.patches),
      radiosity: rounded(radiosity.elements, LIGHT_DIGITS),
    }),
    progress: () => ({
      finished: isFinished,
      history: rounded(state.history, 5),
      received: rounded(state.received, SINGLE_DIGITS),
      unshot: rounded(state.unshot, SINGLE_DIGITS),
    }),
  };
  const parts = Object.entries(fields).map(([name, value]) => `,"${name}":${JSON.stringify(value())}`);
  if (parts.reduce((sum, part) => sum + part.length, 0) < LIMITS.textBytes)
    return [JSON.stringify(ROOM_FORMAT).slice(0, -1), ...parts, '}\n'];
  throw new FigureError('limit', `${scene.name} would be too large to open again as JSON. Save it as GLB.`);
}
