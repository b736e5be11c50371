import type { Bvh } from '../../geometry/bvh.js';
import { addScaled, distance, dot, scale, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';
import type { Surface } from './surface.js';

/** The triangles as the shadow clipper reads them. Plain data, so that it can be sent to other workers. */
export interface Blockers {
  bvh: Bvh;
  /** For each triangle: nine numbers for its corners, and four for its plane. */
  corners: Float64Array;
  planes: Float64Array;
}

/** In a larger room most shadows are too intricate to clip, and trying costs more than the rays that then follow. */
const MOST_TRIANGLES = 20_000;
/** Triangles block light this far past their edges, which closes the cracks at T-junctions. */
const RIM = 5e-7;
/** A sliver grows by no more than this share of its size. */
const MOST_GROWTH = 1e-3;

export function blockersOf(surface: Surface, bvh: Bvh): Blockers | undefined {
  if (surface.count > MOST_TRIANGLES) return undefined;
  const [corners, planes] = [new Float64Array(9 * surface.count), new Float64Array(4 * surface.count)];
  for (let triangle = 0; triangle < surface.count; triangle++) {
    const points = surface.cornersOf(triangle);
    const sides = points.map((_, corner) => distance(points[(corner + 1) % 3], points[(corner + 2) % 3]));
    const perimeter = sides[0] + sides[1] + sides[2];
    const incenter = scale(
      points.reduce<Vec3>((sum, point, corner) => addScaled(sum, point, sides[corner]), [0, 0, 0]),
      1 / perimeter,
    );
    const growth = Math.min(MOST_GROWTH, (RIM * perimeter) / (2 * surface.areas[triangle]));
    points.forEach((point, corner) =>
      corners.set(addScaled(point, subtract(point, incenter), growth), 9 * triangle + 3 * corner),
    );
    const normal = vectorAt(surface.normals, triangle);
    planes.set([...normal, dot(normal, incenter)], 4 * triangle);
  }
  return { bvh, corners, planes };
}
