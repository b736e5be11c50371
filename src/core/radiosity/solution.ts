// A lit room as plain arrays. It is all that a viewer needs, and nothing here solves anything.
import type { Polygons } from '../geometry/mesh/triangulate.js';
import type { Vec3 } from '../geometry/vector.js';
import type { Rgb } from './scene/scene.js';

export interface RoomMesh {
  origin: Vec3;
  /** Packed xyz of the vertices, relative to `origin`, in the scene's unit. */
  positions: Float32Array;
  /** Convex, and with a vertex wherever a neighbour has one. A sliver may have fewer than three. */
  elements: Polygons;
  /** For each element, its face of the scene, and its patch. */
  faces: Uint32Array;
  patches: Uint32Array;
  triangles: RoomTriangles;
}

/** Irradiance as packed RGB: the mean over each element, and the value at each vertex. */
export interface Lighting {
  elements: Float32Array;
  vertices: Float32Array;
  /** The irradiance that the unshot power will add, if spread evenly. It is for display only. */
  ambient: Rgb;
  /** The exposure that suits the room. */
  exposure: number;
}

export interface Solution {
  mesh: RoomMesh;
  lighting: Lighting;
}

/** Three indices into `mesh.elements.corners` a triangle, and the element of each. */
export interface RoomTriangles {
  corners: Uint32Array;
  elements: Uint32Array;
}

/** Calls `visit` for each corner of each element. */
export function forEachCorner(
  { elements: { ends } }: RoomMesh,
  visit: (corner: number, element: number) => void,
): void {
  for (let element = 0, corner = 0; element < ends.length; element++)
    for (; corner < ends[element]; corner++) visit(corner, element);
}

/** Packed RGB for each corner: that of its vertex or, in flat shading, of its element. */
export function cornerIrradiance({ mesh, lighting }: Solution, isFlat: boolean): Float32Array {
  const { corners } = mesh.elements;
  const [given, irradiance] = [
    isFlat ? lighting.elements : lighting.vertices,
    new Float32Array(3 * corners.length),
  ];
  forEachCorner(mesh, (corner, element) => {
    const from = 3 * (isFlat ? element : corners[corner]);
    for (let channel = 0; channel < 3; channel++) irradiance[3 * corner + channel] = given[from + channel];
  });
  return irradiance;
}
