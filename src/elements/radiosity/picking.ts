// What lies under the pointer. A page loads this at the first click, walk or edit.
import { pixelRay, type View } from '../../core/geometry/camera.js';
import { add, subtract, type Vec3 } from '../../core/geometry/vector.js';
import { colorsAt, radiosityAt } from '../../core/radiosity/display/probing.js';
import { RoomSurface, type SurfacePoint } from '../../core/radiosity/display/room-surface.js';
import type { SavedRoom } from '../../core/radiosity/files/saved-room.js';
import type { Rgb } from '../../core/radiosity/scene/scene.js';
import type { RoomMesh } from '../../core/radiosity/solution.js';
import type { Point } from '../figure/screen-space.js';
import { heightOver, type Cutaway } from './cutaway.js';

/** What `cg-pick` tells of a point. */
export type PointFacts = Pick<SurfacePoint, 'position' | 'normal' | 'element' | 'face'> & {
  patch: number;
  material: string;
  radiosity: Rgb;
  reflectance: Rgb;
  emission: Rgb;
};

export interface Place {
  position: Vec3;
  normal?: Vec3;
}

const surfaces = new WeakMap<RoomMesh, RoomSurface>();

export const surfaceOf = (mesh: RoomMesh): RoomSurface =>
  surfaces.get(mesh) ?? surfaces.set(mesh, new RoomSurface(mesh)).get(mesh)!;

/** As `clip` in the shaders. */
function isClipped({ planes }: Cutaway, eye: Vec3, point: Vec3): boolean {
  let [entry, exit] = [0, 1];
  for (const plane of planes) {
    const [from, to] = [heightOver(plane, eye), heightOver(plane, point)];
    if (from > 0 && to > 0) return true;
    if (from > 0) entry = Math.max(entry, from / (from - to));
    else if (to > 0) exit = Math.min(exit, from / (from - to));
  }
  return entry > exit;
}

export function factsAt(
  room: SavedRoom,
  { view, cutaway, isFlat }: { view: View; cutaway: Cutaway; isFlat: boolean },
  { x, y }: Point,
): PointFacts | undefined {
  const {
    scene,
    solution: { mesh, lighting },
  } = room;
  const { origin, direction } = pixelRay(view, x, y);
  const isHidden = ({ face, position }: SurfacePoint): boolean =>
    ((scene.sides?.[face] ?? 0) & cutaway.sides) > 0 ||
    isClipped(cutaway, view.eye, subtract(position, mesh.origin));
  const point = surfaceOf(mesh).hit({ origin: add(origin, mesh.origin), direction }, isHidden);
  if (!point) return undefined;
  const { position, normal, element, face } = point;
  return {
    position,
    normal,
    element,
    face,
    patch: mesh.patches[element],
    material: scene.materials[scene.faceMaterials[face]].name,
    radiosity: radiosityAt(point, room, lighting, isFlat),
    ...colorsAt(point, room),
  };
}

/** The patch nearest to a place, among those that face its way if it has one. */
export function patchNear(mesh: RoomMesh, { position, normal }: Place): number | undefined {
  const point = surfaceOf(mesh).nearest(position, normal);
  return point && mesh.patches[point.element];
}
