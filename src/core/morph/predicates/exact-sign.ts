/** The slow path of `rises`, in integer arithmetic with no rounding at all. */
import { facingEdge } from '../../geometry/mesh/corner-table.js';
import type { NormalDiagram } from '../normal-diagram.js';

const bits = new DataView(new ArrayBuffer(8));
/** Above that of any finite double, so that a zero never sets the scale. */
const EXPONENT_OF_ZERO = 2047;

/** The values as whole numbers, all scaled by one power of two. */
function toIntegers(values: readonly number[]): bigint[] {
  const parts = values.map((value) => {
    // A double has a sign, 11 bits of exponent and 52 of mantissa, after a leading 1 unless the exponent is 0.
    bits.setFloat64(0, Math.abs(value));
    const exponent = bits.getUint16(0) >> 4;
    const mantissa = (bits.getBigUint64(0) & (2n ** 52n - 1n)) | (exponent ? 2n ** 52n : 0n);
    return {
      exponent: value ? Math.max(1, exponent) : EXPONENT_OF_ZERO,
      mantissa: value < 0 ? -mantissa : mantissa,
    };
  });
  const least = Math.min(...parts.map(({ exponent }) => exponent));
  return parts.map(({ exponent, mantissa }) => mantissa << BigInt(exponent - least));
}

/** The mapped edge that a corner faces, without rounding, up to a positive factor. */
function exactEdge({ mesh, map }: NormalDiagram, corner: number): bigint[] {
  const ends = toIntegers(
    facingEdge(mesh, corner).flatMap((at) => [...mesh.positions.subarray(3 * at, 3 * at + 3)]),
  );
  const [x, y, z] = [0, 1, 2].map((axis) => ends[axis + 3] - ends[axis]);
  const matrix = toIntegers(map);
  return [0, 1, 2].map((row) => matrix[row] * x + matrix[row + 3] * y + matrix[row + 6] * z);
}

/** The sign of the triple product of two sides of the face and the edge. */
export function risesExactly(
  faces: NormalDiagram,
  face: number,
  edges: NormalDiagram,
  corner: number,
): boolean {
  const [u, v, w] = [exactEdge(faces, 3 * face), exactEdge(faces, 3 * face + 1), exactEdge(edges, corner)];
  const volume =
    w[0] * (u[1] * v[2] - u[2] * v[1]) +
    w[1] * (u[2] * v[0] - u[0] * v[2]) +
    w[2] * (u[0] * v[1] - u[1] * v[0]);
  if (volume !== 0n) return volume > 0n;
  // The perturbation makes a tie very unlikely. Breaking it by vertex number still leaves just one end higher.
  const [from, to] = facingEdge(edges.mesh, corner);
  return to > from;
}
