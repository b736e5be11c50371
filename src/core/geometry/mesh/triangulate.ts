import earcut from 'earcut';

/** Polygons of three or more corners: polygon k is `corners` from `ends[k - 1]` (or 0) up to `ends[k]`. */
export interface Polygons {
  corners: Uint32Array;
  ends: Uint32Array;
}

/** Packed xy in the coordinate plane where the polygon is largest, mirrored so that it runs counter-clockwise. */
function project(positions: ArrayLike<number>, polygon: ArrayLike<number>): number[] {
  // Relative to the first corner, so that survey coordinates do not drown the area.
  const offset = (corner: number, axis: number): number =>
    positions[3 * polygon[corner] + (axis % 3)] - positions[3 * polygon[0] + (axis % 3)];
  let [normalAxis, largest] = [0, 0];
  for (let axis = 0; axis < 3; axis++) {
    let area = 0;
    for (let corner = 2; corner < polygon.length; corner++) {
      area +=
        offset(corner - 1, axis + 1) * offset(corner, axis + 2) -
        offset(corner - 1, axis + 2) * offset(corner, axis + 1);
    }
    if (Math.abs(area) > Math.abs(largest)) [normalAxis, largest] = [axis, area];
  }
  const flat: number[] = [];
  for (let corner = 0; corner < polygon.length; corner++) {
    flat.push(offset(corner, normalAxis + 1), Math.sign(largest) * offset(corner, normalAxis + 2));
  }
  return flat;
}

const doubleArea = (flat: number[], a: number, b: number, c: number): number =>
  (flat[2 * b] - flat[2 * a]) * (flat[2 * c + 1] - flat[2 * a + 1]) -
  (flat[2 * b + 1] - flat[2 * a + 1]) * (flat[2 * c] - flat[2 * a]);

function fan(size: number): number[] {
  const triangles: number[] = [];
  for (let corner = 2; corner < size; corner++) triangles.push(0, corner - 1, corner);
  return triangles;
}

function isStrictlyConvex(flat: number[], size: number): boolean {
  for (let corner = 0; corner < size; corner++) {
    if (!(doubleArea(flat, corner, (corner + 1) % size, (corner + 2) % size) > 0)) return false;
  }
  return true;
}

/** Earcut may pass over corners that lie on a straight side. Neighbouring faces use them, so they are put back. */
function restoreCorners(triangles: number[], size: number): void {
  const used = new Set(triangles);
  for (let at = 0; at < triangles.length && used.size < size; at++) {
    const first = at - (at % 3);
    const [from, to, apex] = [0, 1, 2].map((step) => triangles[first + ((at + step) % 3)]);
    const next = (from + 1) % size;
    let nextUsed = next;
    while (!used.has(nextUsed)) nextUsed = (nextUsed + 1) % size;
    if (nextUsed === next || nextUsed !== to) continue;
    triangles[first + ((at + 1) % 3)] = next;
    // The new triangle is visited later, for any further corners on this side, and so is this one's third side.
    triangles.push(next, to, apex);
    used.add(next);
    at = first - 1;
  }
}

function clipEars(flat: number[], size: number): number[] {
  const triangles = earcut(flat);
  // A polygon without area still counts as faces.
  if (triangles.length === 0) return fan(size);
  let area = 0;
  for (let at = 0; at < triangles.length; at += 3)
    area += doubleArea(flat, triangles[at], triangles[at + 1], triangles[at + 2]);
  if (area < 0) triangles.reverse();
  restoreCorners(triangles, size);
  return triangles;
}

/** The places within one polygon of the corners of triangles that cover it, convex or not, and wind as it does. */
function cutPolygon(positions: ArrayLike<number>, polygon: ArrayLike<number>): number[] {
  const size = polygon.length;
  if (size === 3) return [0, 1, 2];
  const flat = project(positions, polygon);
  const needsEars = !isStrictlyConvex(flat, size) && flat.every(Number.isFinite);
  return needsEars ? clipEars(flat, size) : fan(size);
}

/** Vertex indices of the triangles of one polygon. */
export const triangulatePolygon = (positions: ArrayLike<number>, polygon: ArrayLike<number>): number[] =>
  cutPolygon(positions, polygon).map((corner) => polygon[corner]);

/** The last two are absent where every polygon is a triangle, since they would only count up. */
export interface Triangulation {
  triangles: Uint32Array;
  /** Per corner of a triangle, its place among the polygons' `corners`. */
  sourceCorners?: Uint32Array;
  /** Per triangle, the polygon that it is part of. Every polygon has at least one. */
  triangleFaces?: Uint32Array;
}

/** The triangles of all polygons, in order, and where each came from. */
export function triangulateFaces(positions: ArrayLike<number>, { corners, ends }: Polygons): Triangulation {
  if (corners.length === 3 * ends.length) return { triangles: corners };
  const triangleFaces = new Uint32Array(corners.length - 2 * ends.length);
  const sourceCorners = new Uint32Array(3 * triangleFaces.length);
  let length = 0;
  ends.forEach((end, face) => {
    const start = face && ends[face - 1];
    for (const corner of cutPolygon(positions, corners.subarray(start, end))) {
      triangleFaces[Math.floor(length / 3)] = face;
      sourceCorners[length++] = start + corner;
    }
  });
  const used = sourceCorners.subarray(0, length);
  return {
    triangles: used.map((corner) => corners[corner]),
    sourceCorners: used,
    triangleFaces: triangleFaces.subarray(0, length / 3),
  };
}

/** Where all polygons are triangles already, this is `corners` itself. */
export const triangulate = (positions: ArrayLike<number>, polygons: Polygons): Uint32Array =>
  triangulateFaces(positions, polygons).triangles;
