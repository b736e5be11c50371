import { FigureError } from '../../errors.js';
import { sphereAround } from '../../geometry/bounds.js';
import { triangleCount, type Mesh } from '../../geometry/mesh.js';
import { RayCaster } from '../../geometry/bvh/ray-caster.js';
import { buildTriangleBvh } from '../../geometry/bvh/triangle-bvh.js';
import { add, addScaled, scale, vectorAt } from '../../geometry/vector.js';
import { finish } from '../../work.js';
import { sceneBox, type Rgb } from '../scene/scene.js';
import type { FacePatches } from './face-patches.js';
import type { PrintedRadiosities } from './printed-results.js';

/** Of the scene's radius: more than six printed digits can move a face, and less than a lamp hangs under its ceiling. */
const SEARCH_DISTANCE = 1e-4;

/** Each patch's colour in a mesh of the same scene. Its faces are taken in order where they fit, and else by place. */
export function radiositiesInMesh(name: string, mesh: Mesh, patches: FacePatches): PrintedRadiosities {
  const { colors, cornerColors, triangles } = mesh;
  if (!colors || triangles.length === 0) {
    throw new FigureError(
      'format',
      `${name} has no coloured faces. Give its faces or its vertices red, green and blue.`,
    );
  }
  const colorsOf = (triangle: number): Rgb[] =>
    [0, 1, 2].map((at) =>
      cornerColors
        ? vectorAt(cornerColors, 3 * triangle + at)
        : vectorAt(colors, triangles[3 * triangle + at]),
    );
  const reach = SEARCH_DISTANCE * sphereAround(sceneBox(patches.scene)).radius;
  const caster = new RayCaster(
    finish(
      buildTriangleBvh(
        mesh.positions.map((value, at) => value - patches.origin[at % 3]),
        triangles,
      ),
    ),
  );
  const isInOrder =
    triangleCount(mesh) === patches.list.reduce((sum, patch) => sum + patch.triangles.length, 0);

  let next = 0;
  const found = patches.list.map((patch, index) =>
    patch.triangles.flatMap(({ corners }) => {
      const start = addScaled(scale(corners.reduce(add), 1 / 3), patch.normal, reach);
      const hit = caster.nearest(...start, ...scale(patch.normal, -1), 2 * reach);
      if (hit >= 0 || patch.area === 0) return colorsOf(isInOrder ? next++ : Math.max(0, hit));
      throw new FigureError(
        'geometry',
        `${name} has no surface at patch ${index} of ${patches.scene.name}. Write the same faces, in the same coordinates.`,
      );
    }),
  );
  return {
    colors: found.map((corners) => scale(corners.reduce(add, [0, 0, 0]), 1 / (corners.length || 1))),
    firstNumber: 0,
    areBytes: true,
    areSmoothed: found.some((corners) => corners.some((color) => color.join() !== corners[0].join())),
  };
}
