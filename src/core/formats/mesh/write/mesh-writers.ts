/** Text formats, in pieces so that no one string grows too long. Numbers read back as the same doubles. */
import { bakeColors } from '../../../geometry/color/bake.js';
import { triangleCount, vertexCount, type Mesh } from '../../../geometry/mesh.js';

const LINES_PER_PIECE = 1 << 14;

/** A line for each entry of a packed xyz array, given the place of its x. */
function* lines({ length }: ArrayLike<number>, line: (at: number) => string): Generator<string> {
  for (let at = 0; at < length;) {
    let piece = '';
    for (const end = Math.min(length, at + 3 * LINES_PER_PIECE); at < end; at += 3) piece += `${line(at)}\n`;
    yield piece;
  }
}

const three = (values: ArrayLike<number>, at: number, offset = 0): string =>
  `${values[at] + offset} ${values[at + 1] + offset} ${values[at + 2] + offset}`;

/** Each byte as a share of 255, with the four decimals that tell them all apart. */
export const SHARE_OF_BYTE = Array.from({ length: 256 }, (_, byte) => Number((byte / 255).toFixed(4)));

/** A surface with colour gets it at its vertices, as `v x y z r g b`. */
export function* writeObj(mesh: Mesh): Generator<string> {
  const { positions, triangles } = mesh;
  const { colors } = bakeColors(mesh);
  const colorAt = (at: number): string =>
    colors
      ? ` ${SHARE_OF_BYTE[colors[at]]} ${SHARE_OF_BYTE[colors[at + 1]]} ${SHARE_OF_BYTE[colors[at + 2]]}`
      : '';
  yield* lines(positions, (at) => `v ${three(positions, at)}${colorAt(at)}`);
  yield* lines(triangles, (at) => `f ${three(triangles, at, 1)}`);
}

export function* writeOff(mesh: Mesh): Generator<string> {
  const { positions, triangles } = mesh;
  yield `OFF\n${vertexCount(mesh)} ${triangleCount(mesh)} 0\n`;
  yield* lines(positions, (at) => three(positions, at));
  yield* lines(triangles, (at) => `3 ${three(triangles, at)}`);
}
