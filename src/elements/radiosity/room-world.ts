import { sphereAround } from '../../core/geometry/bounds.js';
import type { Vec3 } from '../../core/geometry/vector.js';
import { sceneBox, type Scene } from '../../core/radiosity/scene/scene.js';
import type { Survey } from '../../core/radiosity/survey/findings.js';
import type { World } from '../figure/camera/camera-rig.js';
import { contains } from './cutaway.js';

/** Where the camera stands when the page does not say. */
export function roomWorld(
  scene: Scene,
  survey: Survey | undefined,
  origin: Vec3,
  navigation: string,
  cutaway: string,
): World {
  if (!survey) return { origin, box: sceneBox(scene), camera: scene.camera };
  const { whole, opened, inside, walk, up } = survey;
  const { box, framing } = scene.sides && cutaway === 'auto' ? opened : whole;
  // Presets and glTF files have y up, and so have their cameras.
  const own = up === 'y' ? scene.camera : undefined;
  const camera = navigation !== 'walk' ? own : own && contains(inside.box, own.eye) ? own : walk;
  return { origin, box, framing, camera, content: sphereAround(whole.box) };
}
