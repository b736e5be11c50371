// A solver gives irradiance, and a saved room holds radiosity, which is what people read out of it.
import { gather } from '../../geometry/mesh/attributes.js';
import type { Material, Scene, SceneWithEdits } from '../scene/scene.js';
import { forEachCorner, type Lighting, type RoomMesh, type Solution } from '../solution.js';

/** Packed RGB, for each element and for each vertex. */
type MeshValues<Values> = Record<'elements' | 'vertices', Values>;

/** Copies the vertices that materials share, since each has its own radiosity there. */
export function withOneMaterialPerVertex(
  { faceMaterials, materials }: Scene,
  { mesh, lighting }: Solution,
): Solution {
  const sources = Array.from({ length: mesh.positions.length / 3 }, (_, vertex) => vertex);
  const owners = new Int32Array(sources.length).fill(-1);
  const copies = new Map<number, number>();
  const corners = mesh.elements.corners.slice();
  forEachCorner(mesh, (corner, element) => {
    const [vertex, material] = [corners[corner], faceMaterials[mesh.faces[element]]];
    if (owners[vertex] < 0) owners[vertex] = material;
    if (owners[vertex] === material) return;
    const key = vertex * materials.length + material;
    if (!copies.has(key)) copies.set(key, sources.push(vertex) - 1);
    corners[corner] = copies.get(key)!;
  });
  const copied = (values: Float32Array): Float32Array => gather(values, Uint32Array.from(sources), 3);
  return {
    mesh: { ...mesh, positions: copied(mesh.positions), elements: { ...mesh.elements, corners } },
    lighting: { ...lighting, vertices: copied(lighting.vertices) },
  };
}

/** No vertex of `mesh` may be shared by two materials. */
function convert(
  { scene, materials = scene.materials }: SceneWithEdits,
  mesh: RoomMesh,
  light: MeshValues<ArrayLike<number>>,
  change: (value: number, material: Material, channel: number) => number,
): MeshValues<Float64Array> {
  const elements = new Float64Array(light.elements.length);
  const vertices = new Float64Array(light.vertices.length);
  forEachCorner(mesh, (corner, element) => {
    const material = materials[scene.faceMaterials[mesh.faces[element]]];
    const vertex = mesh.elements.corners[corner];
    for (let channel = 0; channel < 3; channel++) {
      elements[3 * element + channel] = change(light.elements[3 * element + channel], material, channel);
      vertices[3 * vertex + channel] = change(light.vertices[3 * vertex + channel], material, channel);
    }
  });
  return { elements, vertices };
}

/** Radiosity by the materials' own colours, before textures and vertex colours multiply them. */
export const radiosityOf = (edited: SceneWithEdits, { mesh, lighting }: Solution): MeshValues<Float64Array> =>
  convert(
    edited,
    mesh,
    lighting,
    (irradiance, { emission, reflectance }, channel) =>
      Math.PI * emission[channel] + reflectance[channel] * irradiance,
  );

/** The inverse. What arrives at a black surface cannot be told, and does not show. */
export function irradianceOf(
  edited: SceneWithEdits,
  mesh: RoomMesh,
  radiosity: MeshValues<ArrayLike<number>>,
): Pick<Lighting, 'elements' | 'vertices'> {
  const { elements, vertices } = convert(
    edited,
    mesh,
    radiosity,
    (value, { emission, reflectance }, channel) =>
      reflectance[channel] > 0 ? Math.max(0, value - Math.PI * emission[channel]) / reflectance[channel] : 0,
  );
  return { elements: Float32Array.from(elements), vertices: Float32Array.from(vertices) };
}
