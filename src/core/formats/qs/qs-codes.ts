/**
 * The quantisation of QSplat's `.qs` files, version 11. Rusinkiewicz and Levoy, "QSplat: A Multiresolution
 * Point Rendering System for Large Meshes", SIGGRAPH 2000, section 3.1.
 */
import type { SphereTree } from '../../geometry/sphere-tree.js';
import { clamp, type Vec3 } from '../../geometry/vector.js';

/** Cells along each side of the cube round a parent sphere. */
const SPHERE_CELLS = 13;
/** Cells along each side of each face of the cube round the normals. 6 × 52² codes fit in 14 bits. */
const NORMAL_CELLS = 52;
/** The code of a normal cone that is too wide for the other three. */
export const NEVER_CULL = 3;

/** A child is the sphere inside a cube of whole cells. Codes count those cubes, but for the ones that miss the parent. */
interface SphereCodes {
  /** Offset xyz and radius for each code, in units of the parent's radius. */
  spheres: Float64Array;
  /** The code of each `cubeIndex`, or −1. */
  codes: Int16Array;
}

/** Names the cube of `side` cells whose low corner is cell (i, j, k). */
const cubeIndex = (side: number, i: number, j: number, k: number): number =>
  (((side - 1) * SPHERE_CELLS + i) * SPHERE_CELLS + j) * SPHERE_CELLS + k;

function listSphereCodes(): SphereCodes {
  const spheres: number[] = [];
  const codes = new Int16Array(SPHERE_CELLS ** 4).fill(-1);
  for (let side = 1; side <= SPHERE_CELLS; side++) {
    const radius = side / SPHERE_CELLS;
    const corners = SPHERE_CELLS - side + 1;
    for (let place = 0; place < corners ** 3; place++) {
      const [i, j, k] = [corners ** 2, corners, 1].map((stride) => Math.floor(place / stride) % corners);
      const offset = [i, j, k].map((cell) => (2 * cell + side) / SPHERE_CELLS - 1);
      if (Math.hypot(...offset) > 1 + radius * Math.sqrt(3)) continue;
      codes[cubeIndex(side, i, j, k)] = spheres.length / 4;
      spheres.push(...offset, radius);
    }
  }
  return { spheres: Float64Array.from(spheres), codes };
}

/** Undefined for the corner codes, whose two stored components are already longer than 1. */
export function decodeNormal(code: number): Vec3 | undefined {
  const face = Math.floor(code / NORMAL_CELLS ** 2);
  if (face >= 6) return [0, 0, 1];
  const [u, v] = [Math.floor(code / NORMAL_CELLS), code].map((cell) =>
    Math.tan((((cell % NORMAL_CELLS) + 0.5) / (NORMAL_CELLS / 2) - 1) * (Math.PI / 4)),
  );
  if (u * u + v * v > 1) return undefined;
  const axis = face >> 1;
  const normal: Vec3 = [0, 0, 0];
  normal[axis] = Math.sqrt(1 - u * u - v * v) * (face & 1 ? -1 : 1);
  normal[(axis + 1) % 3] = u;
  normal[(axis + 2) % 3] = v;
  return normal;
}

/** Packed xyz for each of the 2¹⁴ codes, with NaN for those that mean nothing. */
function listNormals(): Float32Array {
  const normals = new Float32Array(3 << 14);
  for (let code = 0; code < 1 << 14; code++) normals.set(decodeNormal(code) ?? [NaN, NaN, NaN], 3 * code);
  return normals;
}

let tables: (SphereCodes & { normals: Float32Array }) | undefined;

/** Made on first use, since most figures never see a `.qs`. */
export const qsTables = (): NonNullable<typeof tables> =>
  (tables ??= { ...listSphereCodes(), normals: listNormals() });

/**
 * The code of a child with centre (x, y, z) and a radius, in units of its parent's radius and from its centre.
 * If it `mustHold` the child, it is the smallest sphere that does, and otherwise the one nearest in centre and
 * radius. The last resort is the parent's own.
 */
export function encodeSphere(x: number, y: number, z: number, radius: number, mustHold: boolean): number {
  const { codes } = qsTables();
  const cellsPerUnit = SPHERE_CELLS / 2;
  // The child's centre and diameter, in cells from the cube's low corner.
  const u = (x + 1) * cellsPerUnit;
  const v = (y + 1) * cellsPerUnit;
  const w = (z + 1) * cellsPerUnit;
  const diameter = 2 * radius * cellsPerUnit;
  let best = codes[cubeIndex(SPHERE_CELLS, 0, 0, 0)];
  let leastError = Infinity;
  const firstSide = Math.max(1, mustHold ? Math.ceil(diameter) : Math.floor(diameter));
  for (let side = firstSide; side <= SPHERE_CELLS; side++) {
    const half = side / 2;
    const excess = half - diameter / 2;
    if (excess > 0 && excess * excess >= leastError) break;
    const i = clamp(Math.round(u - half), 0, SPHERE_CELLS - side);
    const j = clamp(Math.round(v - half), 0, SPHERE_CELLS - side);
    const k = clamp(Math.round(w - half), 0, SPHERE_CELLS - side);
    const squaredShift = (i + half - u) ** 2 + (j + half - v) ** 2 + (k + half - w) ** 2;
    const code = codes[cubeIndex(side, i, j, k)];
    if (code < 0) continue;
    if (mustHold && squaredShift <= excess * excess) return code;
    // Odd and even sides have their centres half a cell apart, so the nearest radius is not always the best.
    if (!mustHold && squaredShift + excess * excess < leastError) {
      best = code;
      leastError = squaredShift + excess * excess;
    }
  }
  return best;
}

const normalCell = (component: number): number =>
  Math.min(NORMAL_CELLS - 1, Math.floor(((Math.atan(component) * 4) / Math.PI + 1) * (NORMAL_CELLS / 2)));

export function encodeNormal(x: number, y: number, z: number): number {
  const isX = Math.abs(x) >= Math.abs(y) && Math.abs(x) >= Math.abs(z);
  if (isX) return normalCode(x < 0 ? 1 : 0, y, z);
  return Math.abs(y) >= Math.abs(z) ? normalCode(y < 0 ? 3 : 2, z, x) : normalCode(z < 0 ? 5 : 4, x, y);
}

const normalCode = (face: number, u: number, v: number): number =>
  (face * NORMAL_CELLS + normalCell(u)) * NORMAL_CELLS + normalCell(v);

/** The largest sine of a half-angle that a normal cone's code stands for. */
export const coneSine = (code: number): number => ((code + 1) / 4) ** 2;

export const coneCosine = (code: number): number =>
  code === NEVER_CULL ? -1 : Math.sqrt(1 - coneSine(code) ** 2);

const encodeCone = (halfAngle: number): number =>
  halfAngle >= Math.PI / 2
    ? NEVER_CULL
    : clamp(Math.floor(4 * Math.sqrt(Math.sin(halfAngle))), 0, NEVER_CULL);

/** A node's second word. The normal cone must also take up the error in its rounded axis. */
export function encodeNormalAndCone(
  { cones, oriented }: Pick<SphereTree, 'cones' | 'oriented'>,
  node: number,
): number {
  const x = cones[4 * node];
  const y = cones[4 * node + 1];
  const z = cones[4 * node + 2];
  const code = encodeNormal(x, y, z);
  if (!oriented) return (code << 2) | NEVER_CULL;
  const { normals } = qsTables();
  const roundingCosine = x * normals[3 * code] + y * normals[3 * code + 1] + z * normals[3 * code + 2];
  return (code << 2) | encodeCone(Math.acos(cones[4 * node + 3]) + Math.acos(Math.min(1, roundingCosine)));
}

/** Five bits of red, six of green and five of blue. */
export const encodeColor = (colors: ArrayLike<number>, at: number): number =>
  (Math.round((31 * colors[at]) / 255) << 11) |
  (Math.round((63 * colors[at + 1]) / 255) << 5) |
  Math.round((31 * colors[at + 2]) / 255);

export function decodeColor(word: number, colors: Uint8Array, at: number): void {
  const red = word >> 11;
  const green = (word >> 5) & 63;
  const blue = word & 31;
  colors[at] = (red << 3) | (red >> 2);
  colors[at + 1] = (green << 2) | (green >> 4);
  colors[at + 2] = (blue << 3) | (blue >> 2);
}
