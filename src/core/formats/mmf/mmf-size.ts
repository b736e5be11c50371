// How large an MMF will be. One that we could not read back is refused.
import { FigureError } from '../../errors.js';
import { triangleCount, vertexCount, type Mesh } from '../../geometry/mesh.js';
import { hasColor } from '../../geometry/color/surface-color.js';
import { LIMITS } from '../../limits.js';

/** A contraction of a surface kills two faces and changes about seven. */
const FACES_PER_CONTRACTION = 9.2;
/** Three offsets of nine digits, each with a point, leading zeros or an exponent, perhaps a sign, and a space. */
const OFFSET_BYTES = 46;
/** A vertex that a contraction has placed takes all the digits of a double. */
const MOVED_COORDINATE_BYTES = 20;
/** A line such as `c 0.1234 0.1234 0.1234`. */
const COLOR_BYTES = 23;
const SAMPLED_COORDINATES = 3001;
/** A smaller mesh has longer coordinates, so the count of faces that we suggest aims at this share of the limit. */
const SUGGESTED_SHARE = 0.8;

/** The mean length of a coordinate as text, from a sample that takes x, y and z in turn. */
function meanCoordinateBytes(mesh: Mesh): number {
  const stride = 3 * Math.ceil(vertexCount(mesh) / SAMPLED_COORDINATES) + 1;
  let [count, bytes] = [0, 0];
  for (let at = 0; at < mesh.positions.length; at += stride, count++)
    bytes += String(mesh.positions[at]).length;
  return bytes / count;
}

/** The mean length of the numbers from 1 to `count`, with a space. */
function idBytes(count: number): number {
  let bytes = 1;
  for (let least = 1; least <= count; least *= 10) bytes += (count - least + 1) / count;
  return bytes;
}

/** About how large a mesh's file will be, before its contractions are known. It errs on the large side. */
export function estimateMmfBytes(mesh: Mesh, faces = triangleCount(mesh)): number {
  const vertices = (vertexCount(mesh) * faces) / triangleCount(mesh);
  const coordinateBytes = faces < triangleCount(mesh) ? MOVED_COORDINATE_BYTES : meanCoordinateBytes(mesh);
  // The small constants count a line's keyword, its other marks and its end.
  const perVertex = 5 + 3 * coordinateBytes + (hasColor(mesh) ? COLOR_BYTES : 0);
  const perContraction = 5 + 2 * idBytes(vertices) + OFFSET_BYTES + FACES_PER_CONTRACTION * idBytes(faces);
  return (
    vertices * perVertex + faces * (2 + 3 * idBytes(vertices)) + Math.min(vertices, faces) * perContraction
  );
}

export function checkMmfBytes(name: string, faces: number, bytes: number): void {
  if (bytes <= LIMITS.textBytes) return;
  const fitting = Number(((SUGGESTED_SHARE * faces * LIMITS.textBytes) / bytes).toPrecision(2));
  throw new FigureError(
    'limit',
    `${name} would make an MMF of about ${Math.ceil(bytes / 1e6)} MB, and text above ${LIMITS.textBytes / 1e6} MB cannot be read back. Make it smaller with "cgfigs simplify --faces ${fitting}".`,
  );
}

/** Refuses a mesh whose file could not be read back, even if reduced to `mostFaces`, before any work is spent on it. */
export function checkMmfSize(name: string, mesh: Mesh, mostFaces = Infinity): void {
  const faces = Math.min(mostFaces, triangleCount(mesh));
  checkMmfBytes(name, faces, estimateMmfBytes(mesh, faces));
}
