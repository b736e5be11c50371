// The normals with which the corners of triangles are lit, so that curved things look smooth.
import { inSlices } from '../../../slices.js';
import type { Work } from '../../../work.js';
import type { Surface } from '../../visibility/surface.js';
import { GENTLE_FOLD, NARROW, SLIGHT_FOLD } from '../../visibility/thresholds.js';

/** A normal with a smaller cosine to its triangle's all but lies in that triangle's plane. */
const LEAST_COSINE = 0.2;
/** At the pole of a sphere hundreds meet, and this many of them say as much. */
const MOST_AROUND = 24;

/** For each point, the corners of triangles that are there: from `starts[point]` up to `starts[point + 1]`. */
function cornersAtPoints({ triangles, points }: Surface): { starts: Int32Array; corners: Int32Array } {
  const starts = new Int32Array(points.count + 1);
  for (const point of triangles) starts[point]++;
  for (let point = 0; point < points.count; point++) starts[point + 1] += starts[point];
  const corners = new Int32Array(triangles.length);
  for (let corner = 0; corner < triangles.length; corner++) corners[--starts[triangles[corner]]] = corner;
  return { starts, corners };
}

function angleAt({ triangles, points, areas }: Surface, corner: number): number {
  const first = corner - (corner % 3);
  const own = triangles[corner];
  const next = triangles[first + ((corner + 1) % 3)];
  const last = triangles[first + ((corner + 2) % 3)];
  const doubleDot =
    points.distanceSquared(own, next) +
    points.distanceSquared(own, last) -
    points.distanceSquared(next, last);
  return Math.atan2(4 * areas[first / 3], doubleDot);
}

/** Nine numbers for each triangle: a unit normal at each corner. */
export function* shadingNormals(surface: Surface): Work<Float32Array> {
  const { normals, triangles, vertices } = surface;
  const given = surface.scene.normals;
  const shading = new Float32Array(9 * surface.count);
  const isNarrow = new Uint8Array(surface.count).map((_, triangle) =>
    Number(surface.width(triangle) < NARROW),
  );
  const { starts, corners } = cornersAtPoints(surface);
  const angles = new Float32Array(triangles.length);

  /** Writes a normal on the triangle's lit side. False for one that is missing, or all but lies in its plane. */
  function write(corner: number, x: number, y: number, z: number): boolean {
    const at = corner - (corner % 3);
    const length = Math.sqrt(x * x + y * y + z * z);
    const cosine = (x * normals[at] + y * normals[at + 1] + z * normals[at + 2]) / length;
    if (!(Math.abs(cosine) > LEAST_COSINE)) return false;
    const scale = Math.sign(cosine) / length;
    shading[3 * corner] = scale * x;
    shading[3 * corner + 1] = scale * y;
    shading[3 * corner + 2] = scale * z;
    return true;
  }

  /** The mean round the corner's point, by angle. False if the triangle is part of something flat and wide. */
  function writeMean(corner: number, triangle: number): boolean {
    const [start, end] = [starts[triangles[corner]], starts[triangles[corner] + 1]];
    let x = 0;
    let y = 0;
    let z = 0;
    for (let at = start; at < end; at += Math.ceil((end - start) / MOST_AROUND)) {
      const other = Math.floor(corners[at] / 3);
      const alignment = surface.alignment(triangle, other);
      if (!isNarrow[other] && alignment > SLIGHT_FOLD) return false;
      if (!isNarrow[other] || alignment < GENTLE_FOLD) continue;
      const angle = (angles[corners[at]] ||= angleAt(surface, corners[at]));
      x += angle * normals[3 * other];
      y += angle * normals[3 * other + 1];
      z += angle * normals[3 * other + 2];
    }
    return write(corner, x, y, z);
  }

  const writeSome = (start: number, end: number): void => {
    for (let corner = start; corner < end; corner++) {
      const triangle = Math.floor(corner / 3);
      const vertex = 3 * vertices[corner];
      if (given && write(corner, given[vertex], given[vertex + 1], given[vertex + 2])) continue;
      if (isNarrow[triangle] && writeMean(corner, triangle)) continue;
      write(corner, normals[3 * triangle], normals[3 * triangle + 1], normals[3 * triangle + 2]);
    }
  };
  yield* inSlices('mesh', triangles.length, writeSome, 1 << 15);
  return shading;
}
