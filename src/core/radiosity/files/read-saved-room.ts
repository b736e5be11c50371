import { strToU8 } from 'fflate';
import { extensionOf } from '../../formats/archive/unpack.js';
import { formatError } from '../../formats/file-errors.js';
import { decodeImage } from '../../formats/image/decode-image.js';
import { detectImageFormat } from '../../formats/image/image-header.js';
import { readSavedFile } from '../../formats/saved-file.js';
import type { InputFile } from '../../formats/source.js';
import { peekText } from '../../formats/text.js';
import type { Texture } from '../../geometry/color/image.js';
import { finish } from '../../work.js';
import { withTriangles } from '../display/element-triangles.js';
import { effectiveOptions } from '../options.js';
import { asInFile } from '../scene/added-lamps.js';
import { describeEdits } from '../scene/material-edits.js';
import { checkSceneSize, packPolygons, type Scene } from '../scene/scene.js';
import type { RoomFile } from './read-room.js';
import { findMisfit, savedRoomSchema, type SavedJson } from './saved-room-schema.js';
import { ROOM_FORMAT, type RoomSettings, type SavedRoom } from './saved-room.js';
import { irradianceOf } from './stored-light.js';

type SavedScene = SavedJson['scene'];

async function readTexture(
  name: string,
  { image, ...sampler }: NonNullable<SavedScene['textures']>[0],
): Promise<Texture> {
  let bytes: Uint8Array;
  try {
    bytes = strToU8(atob(image), true);
  } catch {
    throw formatError(name, 'it is not valid base64. Save the room again.');
  }
  const format = detectImageFormat(bytes);
  const encoded =
    format === 'png' || format === 'jpeg' ? { mimeType: `image/${format}` as const, bytes } : undefined;
  return { ...sampler, image: await decodeImage({ name, bytes }), encoded };
}

async function readScene(fileName: string, scene: SavedScene): Promise<Scene> {
  const { sides, normals, uvs, colors, textures } = scene;
  const faces = packPolygons(scene.faces);
  const panels = scene.panelCount ?? 0;
  checkSceneSize(fileName, faces.ends.length - panels, faces.corners.length - 4 * panels);
  return {
    ...scene,
    positions: Float64Array.from(scene.positions),
    faces,
    faceMaterials: Uint32Array.from(scene.faceMaterials),
    sides: sides && Uint8Array.from(sides),
    normals: normals && Float32Array.from(normals),
    uvs: uvs && Float32Array.from(uvs),
    colors: colors && Uint8Array.from(colors),
    textures:
      textures &&
      (await Promise.all(textures.map((texture, at) => readTexture(`${fileName}, texture ${at}`, texture)))),
  };
}

/** Version 1 has no settings. It was lit by its own lamps, on the sides that its file gave. */
const settingsOf = ({ settings, scene, materials }: SavedJson): RoomSettings =>
  settings
    ? { exposure: undefined, ...settings }
    : { lighting: 'file', sun: '', sky: '', lamps: '', materials: describeEdits(scene.materials, materials) };

export const looksLikeJson = (file: InputFile): boolean =>
  extensionOf(file.name) === 'json' || peekText(file, 256).trimStart().startsWith('{');

export async function readSavedRoom(file: InputFile): Promise<Required<RoomFile>> {
  const json = readSavedFile(file, { ...ROOM_FORMAT, schema: savedRoomSchema });
  const misfit = findMisfit(json);
  if (misfit) throw formatError(file.name, `${misfit} does not fit the rest of the file. Save it again.`);
  const { materials, lights, vertices, elements, progress } = json;
  const scene = await readScene(file.name, json.scene);
  const mesh = finish(
    withTriangles({
      origin: json.origin,
      positions: Float32Array.from(vertices.positions),
      elements: packPolygons(elements.corners),
      faces: Uint32Array.from(elements.faces),
      patches: Uint32Array.from(elements.patches),
    }),
  );
  const radiosity = { vertices: vertices.radiosity, elements: elements.radiosity };
  const irradiance = irradianceOf({ scene, materials }, mesh, radiosity);
  const saved: SavedRoom = {
    scene,
    materials,
    lights,
    options: effectiveOptions(json.options),
    solution: { mesh, lighting: { ...irradiance, ambient: [0, 0, 0], exposure: json.exposure } },
    isFinished: progress.finished,
    state: {
      history: Float32Array.from(progress.history),
      received: Float64Array.from(progress.received),
      unshot: Float64Array.from(progress.unshot),
    },
  };
  return { name: file.name, scene: asInFile(scene), saved, settings: settingsOf(json), warnings: [] };
}
