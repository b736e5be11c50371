// What drawing needs besides the light. Each corner of each element is a vertex of its own, so that flat shading and
// seams in textures need no other mesh.
import { gather } from '../../geometry/mesh/attributes.js';
import { LINEAR_OF_BYTE } from '../../geometry/color/image.js';
import { FacePoint } from '../scene/face-point.js';
import { CUTAWAY_BITS, Side, type Scene } from '../scene/scene.js';
import { isGlassFace, trianglesOfSides } from '../scene/triangles.js';
import { forEachCorner, type RoomMesh } from '../solution.js';

/** A run of `indices` that is drawn in one go. */
export interface Batch {
  material: number;
  /** The bits of `Side` for which the cutaway leaves it out. */
  cutaway: number;
  offset: number;
  count: number;
}

export interface Surfaces {
  /** For each corner: xyz from the mesh's origin, uv, and the linear RGB of the vertex colours. */
  positions: Float32Array;
  uvs?: Float32Array;
  colors?: Float32Array;
  /** Three corners a triangle. */
  indices: Uint32Array;
  batches: Batch[];
}

/** A mesh, ready to be uploaded. It is made in a worker. */
export interface Drawing {
  mesh: RoomMesh;
  surfaces: Surfaces;
  glass: Surfaces;
}

function inBatches(
  { faceMaterials, sides }: Scene,
  corners: Uint32Array,
  faceOf: (triangle: number) => number,
): Pick<Surfaces, 'indices' | 'batches'> {
  const byKey = new Map<number, Batch>();
  const batchOf = (triangle: number): Batch => {
    const face = faceOf(triangle);
    const material = faceMaterials[face];
    const cutaway = (sides?.[face] ?? 0) & CUTAWAY_BITS;
    const key = material * (CUTAWAY_BITS + 1) + cutaway;
    return byKey.get(key) ?? byKey.set(key, { material, cutaway, offset: 0, count: 0 }).get(key)!;
  };
  for (let at = 0; at < corners.length; at += 3) batchOf(at / 3).count += 3;
  let end = 0;
  for (const batch of byKey.values()) batch.offset = end += batch.count;
  // Each batch is filled from its end, which leaves its offset at its start.
  const indices = new Uint32Array(corners.length);
  for (let at = corners.length - 3; at >= 0; at -= 3) {
    const to = (batchOf(at / 3).offset -= 3);
    for (let corner = 0; corner < 3; corner++) indices[to + corner] = corners[at + corner];
  }
  return { indices, batches: [...byKey.values()] };
}

/** The lit mesh, with the texture coordinates and colours that the scene has at its corners. */
export function surfacesOf(scene: Scene, mesh: RoomMesh): Surfaces {
  const { origin, elements, triangles, faces } = mesh;
  const positions = gather(mesh.positions, elements.corners, 3);
  const uvs = scene.uvs && new Float32Array(2 * elements.corners.length);
  const colors = scene.colors && new Float32Array(positions.length);
  const linearColors = scene.colors && Float32Array.from(scene.colors, (byte) => LINEAR_OF_BYTE[byte]);
  const point = new FacePoint(scene);
  const addCorner = (corner: number, element: number): void => {
    const at = 3 * corner;
    point.moveTo(
      faces[element],
      origin[0] + positions[at],
      origin[1] + positions[at + 1],
      origin[2] + positions[at + 2],
    );
    for (let axis = 0; uvs && axis < 2; axis++) uvs[2 * corner + axis] = point.blend(scene.uvs!, 2, axis);
    for (let channel = 0; colors && channel < 3; channel++)
      colors[at + channel] = point.blend(linearColors!, 3, channel);
  };
  if (uvs || colors) forEachCorner(mesh, addCorner);
  const batched = inBatches(scene, triangles.corners, (triangle) => faces[triangles.elements[triangle]]);
  return { positions, uvs, colors, ...batched };
}

/** The scene's glass, which has no elements. */
export function glassOf(scene: Scene, { origin }: RoomMesh): Surfaces {
  const { vertices, faces } = trianglesOfSides(scene, (face) => (isGlassFace(scene, face) ? Side.FRONT : 0));
  const positions = new Float32Array(3 * vertices.length).map(
    (_, at) => scene.positions[3 * vertices[Math.floor(at / 3)] + (at % 3)] - origin[at % 3],
  );
  const corners = vertices.map((_, corner) => corner);
  return { positions, ...inBatches(scene, corners, (triangle) => faces[triangle]) };
}

export const drawingOf = (scene: Scene, mesh: RoomMesh): Drawing => ({
  mesh,
  surfaces: surfacesOf(scene, mesh),
  glass: glassOf(scene, mesh),
});
