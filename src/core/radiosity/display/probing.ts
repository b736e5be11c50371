// Reads the colours and the light at a point of a surface.
import { addScaled, vectorAt, type Vec3 } from '../../geometry/vector.js';
import { FacePoint } from '../scene/face-point.js';
import type { Material, Rgb, SceneWithEdits } from '../scene/scene.js';
import { Tints } from '../scene/tints.js';
import type { Lighting } from '../solution.js';
import type { SurfacePoint } from './room-surface.js';

/** The reflectance and the emission at a point, textures and vertex colours included. */
export function colorsAt(
  { face, position }: Pick<SurfacePoint, 'face' | 'position'>,
  { scene, materials = scene.materials }: SceneWithEdits,
): Pick<Material, 'reflectance' | 'emission'> {
  const [point, tints] = [new FacePoint(scene), new Tints(scene)];
  point.moveTo(face, ...position);
  const tinted = (color: 'reflectance' | 'emission'): Rgb => {
    const tint: Rgb = [1, 1, 1];
    tints.at(point, color, tint);
    return tint.map((share, channel) => share * materials[scene.faceMaterials[face]][color][channel]) as Rgb;
  };
  return { reflectance: tinted('reflectance'), emission: tinted('emission') };
}

/** The radiosity that the picture shows at a point. */
export function radiosityAt(
  point: SurfacePoint,
  edited: SceneWithEdits,
  lighting: Lighting,
  isFlat = false,
): Rgb {
  const { reflectance, emission } = colorsAt(point, edited);
  const irradiance = isFlat
    ? vectorAt(lighting.elements, point.element)
    : point.vertices.reduce(
        (sum, vertex, index) => addScaled(sum, vectorAt(lighting.vertices, vertex), point.weights[index]),
        [0, 0, 0] as Vec3,
      );
  return irradiance.map(
    (value, channel) => Math.PI * emission[channel] + reflectance[channel] * value,
  ) as Rgb;
}
