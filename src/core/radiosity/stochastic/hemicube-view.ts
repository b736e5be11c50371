// This solver has no hemicubes, and its rays are too few to look at. So one is made for a patch that is picked.
import {
  addScaled,
  cross,
  distance,
  dot,
  normalize,
  perpendicular,
  scale,
  vectorAt,
  type Vec3,
} from '../../geometry/vector.js';
import type { RoomMesh } from '../solution.js';
import type { HemicubeView } from '../solver.js';
import { BACK, Hemicube, NOTHING, SIDES } from '../textbook/hemicube.js';
import { locateLeaf, patchOfLeaf } from './mesh/locator.js';
import { PATCH_SAMPLES_SIZE, SAMPLES } from './patch-rays.js';
import type { Room } from './room.js';

/** About 300,000 rays, which is a short wait after a click. */
const RESOLUTION = 320;

/** The patch's centre may lie off a curved surface, or under something that stands there. */
function standpoint({ patches, caster }: Room, patch: number): { eye: Vec3; normal: Vec3 } {
  const own = patches.samples.subarray(PATCH_SAMPLES_SIZE * patch);
  const center = vectorAt(patches.centers, patch);
  const [{ eye, normal }] = Array.from({ length: SAMPLES }, (_, sample) => ({
    eye: vectorAt(own, 2 * sample),
    normal: normalize(vectorAt(own, 2 * sample + 1)),
  })).sort((a, b) => distance(a.eye, center) - distance(b.eye, center));
  const toCenter = addScaled(center, eye, -1);
  const along = addScaled(toCenter, normal, -dot(toCenter, normal));
  return { eye: caster.isBlocked(...eye, ...along, 1) ? eye : addScaled(eye, along, 1), normal };
}

export function hemicubeOnPatch(room: Room, mesh: RoomMesh, patch: number): HemicubeView {
  const { caster, patches, surface } = room;
  const { eye, normal } = standpoint(room, patch);
  const uAxis = perpendicular(normal);
  const vAxis = cross(normal, uAxis);
  const cube = new Hemicube(RESOLUTION, { normalize: true });
  const [seen, faces] = [new Int32Array(cube.cellCount), new Int32Array(cube.cellCount)];
  const factors = new Float64Array(patches.count);
  let cell = 0;
  for (const side of SIDES) {
    for (let row = 0; row < cube.rows(side); row++) {
      for (let column = 0; column < RESOLUTION; column++, cell++) {
        const [u, v, up] = cube.centerOf(side, row, column);
        const x = u * uAxis[0] + v * vAxis[0] + up * normal[0];
        const y = u * uAxis[1] + v * vAxis[1] + up * normal[1];
        const z = u * uAxis[2] + v * vAxis[2] + up * normal[2];
        const triangle = caster.nearest(eye[0], eye[1], eye[2], x, y, z);
        seen[cell] = faces[cell] = triangle < 0 ? NOTHING : BACK;
        if (triangle < 0 || caster.isBack) continue;
        const reach = caster.distance;
        const leaf = locateLeaf(
          patches.locator,
          triangle,
          eye[0] + reach * x,
          eye[1] + reach * y,
          eye[2] + reach * z,
        );
        seen[cell] = patchOfLeaf(patches.locator, leaf);
        faces[cell] = surface.faces[triangle];
        factors[seen[cell]] += cube.weights[cell];
      }
    }
  }
  const densities = Float32Array.from(
    mesh.patches,
    (owner) => factors[owner] / patches.areas[owner] / surface.size ** 2,
  );
  return { cube, center: scale(eye, surface.size), uAxis, vAxis, normal, patches: seen, faces, densities };
}
