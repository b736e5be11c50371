// The solvers work about the room's centre and in units of its diagonal, so that their tolerances hold in any unit.
import { FigureError } from '../../errors.js';
import { boxCenter, emptyBox, growBox, type Box } from '../../geometry/bounds.js';
import { distance, type Vec3 } from '../../geometry/vector.js';
import { checkSceneSize, isExteriorFace, type Scene } from './scene.js';

/** A point of the room is origin + size · point in the scene's own coordinates. */
export interface RoomCoordinates {
  origin: Vec3;
  size: number;
}

export const noAreaError = ({ name }: Scene): FigureError =>
  new FigureError('geometry', `${name} has no face with any area. Export it with its faces.`);

function boundsOfFaces(
  { positions, faces: { corners, ends } }: Scene,
  counts: (face: number) => boolean,
): Box {
  const box = emptyBox();
  for (let face = 0, start = 0; face < ends.length; start = ends[face++])
    for (let corner = start; corner < ends[face] && counts(face); corner++)
      growBox(box, positions, corners[corner]);
  return box;
}

/** Throws if the box is empty, or too large or small for the single precision in which the picture is drawn. */
export function coordinatesOfBox(scene: Scene, box: Box): RoomCoordinates {
  const size = scene.faces.ends.length && distance(box.min, box.max);
  if (!(size > 0)) throw noAreaError(scene);
  if (size > 1e-15 && size < 1e15) return { origin: boxCenter(box), size };
  throw new FigureError(
    'limit',
    `${scene.name} is ${size} units across. Scale it to between 1e-15 and 1e15.`,
  );
}

/** The outside is left out, since a backdrop may be many times the room's size. Throws for a scene past the limits. */
export function roomCoordinatesOf(scene: Scene): RoomCoordinates {
  checkSceneSize(scene.name, scene.faces.ends.length, scene.faces.corners.length);
  const inside = boundsOfFaces(scene, (face) => !isExteriorFace(scene, face));
  const bounds = inside.min[0] < Infinity ? inside : boundsOfFaces(scene, () => true);
  return coordinatesOfBox(scene, bounds);
}
