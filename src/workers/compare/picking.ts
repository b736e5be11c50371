import type { Ray } from '../../core/geometry/camera.js';
import { triangleCount, type Mesh } from '../../core/geometry/mesh.js';
import { RayCaster } from '../../core/geometry/bvh/ray-caster.js';
import { buildTriangleBvh } from '../../core/geometry/bvh/triangle-bvh.js';
import {
  add,
  addScaled,
  cross,
  dot,
  length,
  subtract,
  vectorAt,
  type Vec3,
} from '../../core/geometry/vector.js';
import { finish } from '../../core/work.js';

export interface Hit {
  triangle: number;
  /** In the mesh's coordinates. */
  point: Vec3;
  distance: number;
}

export const cornersOf = ({ positions, triangles }: Mesh, triangle: number): Vec3[] =>
  vectorAt(triangles, triangle).map((vertex) => vectorAt(positions, vertex));

export const areaNormalOf = ([a, b, c]: Vec3[]): Vec3 => cross(subtract(b, a), subtract(c, a));

/** Finds the nearest triangle on a ray that is relative to `origin`. Its index is built at the first click. */
export function meshPicker(mesh: Mesh, origin: Vec3): (ray: Ray) => Hit | undefined {
  let caster: RayCaster | undefined;
  return (ray) => {
    if (triangleCount(mesh) === 0) return undefined;
    caster ??= new RayCaster(
      finish(
        buildTriangleBvh(
          mesh.positions.map((value, at) => value - origin[at % 3]),
          mesh.triangles,
        ),
      ),
    );
    const triangle = caster.nearest(...ray.origin, ...ray.direction);
    if (triangle < 0) return undefined;
    const [corners, start] = [cornersOf(mesh, triangle), add(ray.origin, origin)];
    const normal = areaNormalOf(corners);
    const distance = dot(subtract(corners[0], start), normal) / dot(ray.direction, normal);
    return { triangle, distance, point: addScaled(start, ray.direction, distance) };
  };
}

/** The item with the least measure. Those whose measure is infinite or not a number are passed over. */
export function minBy<Item>(items: Iterable<Item>, measureOf: (item: Item) => number): Item | undefined {
  let [best, least]: [Item | undefined, number] = [undefined, Infinity];
  for (const item of items) {
    const measure = measureOf(item);
    if (measure < least) [best, least] = [item, measure];
  }
  return best;
}

/** From a ray that is relative to `origin`, to a point in the model's coordinates. */
export const distanceFromRay = (ray: Ray, origin: Vec3, point: Vec3): number =>
  length(cross(subtract(point, add(ray.origin, origin)), ray.direction));
