import { selectVertices, type Vertices } from '../../geometry/mesh/attributes.js';

/** Depth cameras write NaN for each pixel that saw nothing. Returns `points` itself if there is none. */
export function finitePoints(points: Vertices): Vertices {
  const { positions } = points;
  const isFinite = (point: number): boolean =>
    Number.isFinite(positions[3 * point] + positions[3 * point + 1] + positions[3 * point + 2]);
  let point = 0;
  while (3 * point < positions.length && isFinite(point)) point++;
  if (3 * point === positions.length) return points;
  const all = new Uint32Array(positions.length / 3).map((_, index) => index);
  return selectVertices(points, all.filter(isFinite));
}
