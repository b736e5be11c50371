import { add, addScaled, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { FacePoint } from '../scene/face-point.js';
import { cornersOf, Side, type Rgb, type SceneWithEdits } from '../scene/scene.js';
import { Tints } from '../scene/tints.js';
import type { Solution } from '../solution.js';
import type { MeshAreas } from '../solver.js';

export interface FaceMean {
  index: number;
  area: number;
  radiosity: Rgb;
}

const BOTH_SIDES = Side.FRONT | Side.BACK;

/** The mean radiosity of each face of the scene. Covered parts count as dark. */
export function faceMeans(
  { scene, materials }: Required<SceneWithEdits>,
  { mesh, lighting }: Solution,
  areas: MeshAreas,
): FaceMean[] {
  const [point, tints] = [new FacePoint(scene), new Tints(scene)];
  const means = new Float64Array(3 * areas.faces.length);
  const hasElements = new Uint8Array(areas.faces.length);
  const [reflectanceTint, emissionTint] = [new Float64Array(3), new Float64Array(3)];
  mesh.faces.forEach((face, element) => {
    const { reflectance, emission } = materials[scene.faceMaterials[face]];
    if (tints.varies(scene.faceMaterials[face])) {
      const ring = cornersOf(mesh.elements, element);
      const center = ring.reduce<Vec3>(
        (sum, vertex) => addScaled(sum, vectorAt(mesh.positions, vertex), 1 / ring.length),
        [0, 0, 0],
      );
      point.moveTo(face, ...add(center, mesh.origin));
      tints.at(point, 'reflectance', reflectanceTint);
      tints.at(point, 'emission', emissionTint);
    } else {
      reflectanceTint.fill(1);
      emissionTint.fill(1);
    }
    hasElements[face] = 1;
    for (let channel = 0; channel < 3; channel++) {
      const reflected =
        reflectanceTint[channel] * reflectance[channel] * lighting.elements[3 * element + channel];
      const emitted = Math.PI * emissionTint[channel] * emission[channel];
      means[3 * face + channel] += ((emitted + reflected) * areas.elements[element]) / areas.faces[face];
    }
  });
  // A face that is wholly covered, as a repeated one is, reports what is seen in its place.
  const shownFor = (face: number): number =>
    !hasElements[face] && areas.coveringFaces.has(face) ? shownFor(areas.coveringFaces.get(face)!) : face;
  return Array.from(areas.faces, (area, index) => ({
    index,
    area: scene.sides && (scene.sides[index] & BOTH_SIDES) === BOTH_SIDES ? area / 2 : area,
    radiosity: vectorAt(means, shownFor(index)),
  }));
}
