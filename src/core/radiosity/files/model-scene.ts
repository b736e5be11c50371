// A scene from a model in any of the mesh formats.
import type { OpenedSource } from '../../formats/archive/unpack.js';
import { formatError } from '../../formats/file-errors.js';
import type { ParsedMesh } from '../../formats/mesh/mesh-file.js';
import { detectMeshFormat } from '../../formats/mesh/mesh-formats.js';
import { readObj } from '../../formats/mesh/obj/obj.js';
import { readOpenedMesh } from '../../formats/read-mesh.js';
import type { InputFile } from '../../formats/source.js';
import { decodeText } from '../../formats/text.js';
import { sphereAround, type Box } from '../../geometry/bounds.js';
import type { UpAxis } from '../../geometry/camera/framing.js';
import type { PunctualLight, SceneCamera } from '../../geometry/mesh.js';
import type { Polygons } from '../../geometry/mesh/triangulate.js';
import { addScaled, clamp, distance, dot, scale, subtract } from '../../geometry/vector.js';
import type { Light } from '../scene/lights.js';
import {
  checkSceneSize,
  emits,
  MAX_EMISSION,
  MAX_TRIANGLES,
  sceneBox,
  type Rgb,
  type Scene,
} from '../scene/scene.js';
import { liesOnItsSide, standsOnXyPlane } from './guess-up-axis.js';
import { materialsOfModel } from './model-materials.js';
import { verticesOfModel } from './model-vertices.js';

/** Candela and lux are divided by this to bring them to the scale of `Ke`. */
const LUMENS_PER_WATT = 683;

/** Counts faces without reading them, so that a huge file is refused at once. */
function checkFaceLines(file: InputFile): void {
  const shortestFace = 'f 1 2 3\n';
  if (file.bytes.length <= MAX_TRIANGLES * shortestFace.length) return;
  const [text, faceLine] = [decodeText(file), /^[ \t]*f[ \t]/gim];
  for (let count = 1; faceLine.test(text); count++) checkSceneSize(file.name, count);
}

/** An OBJ keeps its polygons, which the textbook's patches and the reported faces follow. */
async function readModel(opened: OpenedSource): Promise<ParsedMesh & { polygons?: Polygons }> {
  if (detectMeshFormat(opened.file) !== 'obj') return readOpenedMesh(opened);
  checkFaceLines(opened.file);
  const model = await readObj(opened);
  // A slip in a lamp's line must not quietly give another picture.
  if (model.materialErrors.length > 0) throw model.materialErrors[0];
  return model;
}

function toLight(light: PunctualLight): Light {
  const { type, color, intensity, position, direction, innerConeAngle, outerConeAngle } = light;
  const strength = color.map((share) => clamp((share * intensity) / LUMENS_PER_WATT, 0, MAX_EMISSION)) as Rgb;
  if (type === 'directional') return { type: 'sun', direction: scale(direction, -1), irradiance: strength };
  const spot = { axis: direction, innerAngle: innerConeAngle, outerAngle: outerConeAngle };
  return { type: 'point', position, intensity: strength, ...(type === 'spot' && { spot }) };
}

/** The first camera that looks at the scene. Its target, which orbiting turns about, is as deep as the middle. */
function cameraOf(cameras: SceneCamera[], box: Box): Scene['camera'] {
  const { center, radius } = sphereAround(box);
  for (const { eye, direction, fov } of cameras) {
    const depth = Math.max(radius / 4, dot(subtract(center, eye), direction));
    const target = addScaled(eye, direction, depth);
    if (distance(target, center) < radius) return { eye, target, fov: clamp(fov, 1, 179) };
  }
  return undefined;
}

export async function readModelScene(
  opened: OpenedSource,
): Promise<{ scene: Scene; up?: UpAxis; warnings: string[] }> {
  const { name } = opened.file;
  const { format, mesh, polygons, triangleFaces, warnings } = await readModel(opened);
  checkSceneSize(name, mesh.triangles.length / 3);
  if (mesh.triangles.length === 0)
    throw formatError(name, 'it has no faces. Radiosity lights surfaces, so make a mesh of it first.');

  const { materials, textures, warnings: materialWarnings } = materialsOfModel(name, mesh);
  const vertices = verticesOfModel(mesh, !!textures, polygons);
  const faceMaterials = new Uint32Array(vertices.faces.ends.length);
  const faceOf = (triangle: number): number => (polygons && triangleFaces?.[triangle]) ?? triangle;
  mesh.triangleMaterials?.forEach((material, triangle) => (faceMaterials[faceOf(triangle)] = material));
  const lights = mesh.lights
    ?.filter(({ intensity, color }) => intensity * Math.max(...color) > 0)
    .map(toLight);
  const scene = {
    name,
    ...vertices,
    faceMaterials,
    materials,
    textures,
    lights: lights?.length ? lights : undefined,
  };

  const box = sceneBox(scene);
  // A scene with lamps was written for lighting, by someone who can say which way is up.
  const isBare = !materials.some(emits) && !scene.lights && !mesh.cameras?.length;
  const isZUp =
    mesh.up === 'z' || (isBare && (liesOnItsSide(box) || (format !== 'gltf' && standsOnXyPlane(box))));
  return {
    scene: { ...scene, camera: cameraOf(mesh.cameras ?? [], box) },
    up: isZUp ? 'z' : format === 'gltf' ? 'y' : undefined,
    warnings: [...warnings, ...materialWarnings],
  };
}
