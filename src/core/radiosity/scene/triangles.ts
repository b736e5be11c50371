// A scene's faces as triangles.
import { triangulatePolygon } from '../../geometry/mesh/triangulate.js';
import { cornersOf, Side, type Scene } from './scene.js';

/** Three of the scene's vertices for each triangle, and its face. They are in the order of the faces. */
export interface SceneTriangles {
  vertices: Uint32Array;
  faces: Uint32Array;
}

/** The triangles of the sides that `sidesOf` gives for each face. Those of a back are turned over. */
export function trianglesOfSides(
  { positions, faces: polygons }: Scene,
  sidesOf: (face: number) => number,
): SceneTriangles {
  const { corners, ends } = polygons;
  const copiesOf = (sides: number): number => (sides & Side.FRONT ? 1 : 0) + (sides & Side.BACK ? 1 : 0);
  let most = 0;
  for (let face = 0; face < ends.length; face++)
    most += copiesOf(sidesOf(face)) * (ends[face] - (face && ends[face - 1]) - 2);
  const vertices = new Uint32Array(3 * most);
  const faces = new Uint32Array(most);
  let count = 0;
  const add = (face: number, a: number, b: number, c: number): void => {
    vertices[3 * count] = a;
    vertices[3 * count + 1] = b;
    vertices[3 * count + 2] = c;
    faces[count++] = face;
  };
  for (let face = 0, start = 0; face < ends.length; start = ends[face++]) {
    const sides = sidesOf(face);
    if (copiesOf(sides) === 0) continue;
    const isTriangle = ends[face] - start === 3;
    const list = isTriangle ? corners : triangulatePolygon(positions, cornersOf(polygons, face));
    for (let at = isTriangle ? start : 0; at < (isTriangle ? ends[face] : list.length); at += 3) {
      if (sides & Side.FRONT) add(face, list[at], list[at + 1], list[at + 2]);
      if (sides & Side.BACK) add(face, list[at], list[at + 2], list[at + 1]);
    }
  }
  return { vertices: vertices.subarray(0, 3 * count), faces: faces.subarray(0, count) };
}

export const isGlassFace = ({ materials, faceMaterials }: Scene, face: number): boolean =>
  materials[faceMaterials[face]].isGlass === true;

/** One-sided triangles that face the way they are lit. A face that is lit on both sides is there twice. */
export const litTriangles = (scene: Scene): SceneTriangles =>
  trianglesOfSides(scene, (face) => (isGlassFace(scene, face) ? 0 : (scene.sides?.[face] ?? Side.FRONT)));

export const skippedFacesWarnings = (scene: Scene, faceAreas: Float64Array): string[] => {
  const skipped = faceAreas.filter((area, face) => area === 0 && !isGlassFace(scene, face)).length;
  return skipped > 0 ? [`Faces without area were skipped: ${skipped}.`] : [];
};
