// A saved room goes on from the shot at which it was saved. Its mesh may differ from ours, as that of a file of
// version 1 may. Then each of our elements takes the light of the saved element that lies at its centre.
import { addScaled, cross, length, subtract, vectorAt } from '../../../geometry/vector.js';
import { forEachInSlices } from '../../../slices.js';
import type { Work } from '../../../work.js';
import { RoomSurface } from '../../display/room-surface.js';
import type { ShootingState } from '../../files/saved-room.js';
import type { RoomMesh } from '../../solution.js';
import type { SavedProgress } from '../../solver.js';
import type { Substructure } from '../substructure.js';

/** Of the room's size. Positions are saved in single precision. */
const SAME_PLACE = 1e-6;

function areSame(a: RoomMesh, b: RoomMesh, size: number): boolean {
  const { corners } = b.elements;
  const isInPlace = (vertex: number, corner: number): boolean =>
    length(subtract(vectorAt(a.positions, vertex), vectorAt(b.positions, corners[corner]))) <
    SAME_PLACE * size;
  return (
    a.elements.corners.length === corners.length &&
    a.patches.every((patch, element) => patch === b.patches[element]) &&
    a.elements.corners.every(isInPlace)
  );
}

function elementAreas({ positions, elements, triangles }: RoomMesh, size: number): Float64Array {
  const areas = new Float64Array(elements.ends.length);
  triangles.elements.forEach((element, triangle) => {
    const [a, b, c] = [0, 1, 2].map((corner) =>
      vectorAt(positions, elements.corners[triangles.corners[3 * triangle + corner]]),
    );
    areas[element] += length(cross(subtract(b, a), subtract(c, a))) / 2 / size ** 2;
  });
  return areas;
}

/** `own` is the mesh as it is drawn. Undefined if the state does not fit the mesh that was saved with it. */
export function* resumedState(
  { room, patches, elements, patchOf }: Substructure,
  own: RoomMesh,
  { state, mesh }: SavedProgress,
): Work<ShootingState | undefined> {
  if (!mesh || state.received.length !== 3 * mesh.patches.length) return undefined;
  if (state.unshot.length === 3 * patches.length && areSame(own, mesh, room.size)) return state;

  const areas = elementAreas(mesh, room.size);
  const patchAreas = new Float64Array(state.unshot.length / 3);
  mesh.patches.forEach((patch, element) => (patchAreas[patch] += areas[element]));
  const surface = new RoomSurface(mesh);
  const [received, unshot] = [new Float64Array(3 * elements.length), new Float64Array(3 * patches.length)];
  yield* forEachInSlices('mesh', elements, 64, ({ eye, area, facet }, element) => {
    const saved = surface.nearest(addScaled(room.origin, eye, room.size), facet.normal)?.element;
    if (saved === undefined) return;
    const patch = mesh.patches[saved];
    for (let channel = 0; channel < 3; channel++) {
      received[3 * element + channel] = (area * state.received[3 * saved + channel]) / areas[saved];
      unshot[3 * patchOf[element] + channel] +=
        (area * state.unshot[3 * patch + channel]) / patchAreas[patch];
    }
  });
  return { history: state.history, received, unshot };
}
