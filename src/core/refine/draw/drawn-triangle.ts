import { areaNormal } from '../../geometry/mesh/normals.js';
import type { Vec3 } from '../../geometry/vector.js';
import { toSrgbByte } from '../../srgb.js';
import { TRIANGLE_BYTES, VERTEX_BYTES, VERTEX_LAYOUT } from './triangle-buffer.js';

const CORNERS = Uint32Array.of(0, 1, 2);

/** A direction's zero is the byte 127, and the half makes the bytes round to the nearest. */
const BYTE_OFFSET = 127.5;

/** What scales a vector to a length of 127. */
const byteScale = (vector: Float64Array, at: number): number =>
  127 / (Math.sqrt(vector[at] ** 2 + vector[at + 1] ** 2 + vector[at + 2] ** 2) || 1);

/** A triangle on its way into a buffer. Fill it in and `write` it, again and again. */
export class DrawnTriangle {
  /** For each corner. Normals may have any length, and colours are linear. */
  readonly positions = new Float64Array(9);
  readonly normals = new Float64Array(9);
  readonly colors = new Float64Array(9);
  readonly uvs = new Float64Array(6);
  /** In the model's units. */
  error = 0;
  /** From 0 to 1. */
  depth = 0;
  /** A place in `REASONS`. */
  reason = 0;

  readonly #faceNormal = new Float64Array(3);

  /** Writes triangle `index` of a buffer, through two views of it. `tint` multiplies the colours. */
  write(bytes: Uint8Array, floats: Float32Array, index: number, tint: Vec3): void {
    const { positions, normals, colors, uvs } = this;
    const faceNormal = this.#faceNormal;
    areaNormal(positions, CORNERS, 0, faceNormal);
    const faceScale = byteScale(faceNormal, 0);
    for (let side = 0; side < 3; side++) {
      const at = index * TRIANGLE_BYTES + side * VERTEX_BYTES;
      const scale = byteScale(normals, 3 * side);
      for (let axis = 0; axis < 3; axis++) {
        floats[(at + VERTEX_LAYOUT.position) / 4 + axis] = positions[3 * side + axis];
        bytes[at + VERTEX_LAYOUT.normal + axis] = BYTE_OFFSET + scale * normals[3 * side + axis];
        bytes[at + VERTEX_LAYOUT.faceNormal + axis] = BYTE_OFFSET + faceScale * faceNormal[axis];
        bytes[at + VERTEX_LAYOUT.color + axis] = toSrgbByte(tint[axis] * colors[3 * side + axis]);
      }
      floats[(at + VERTEX_LAYOUT.position) / 4 + 3] = this.error;
      floats[(at + VERTEX_LAYOUT.uv) / 4] = uvs[2 * side];
      floats[(at + VERTEX_LAYOUT.uv) / 4 + 1] = uvs[2 * side + 1];
      bytes[at + VERTEX_LAYOUT.normal + 3] = side;
      bytes[at + VERTEX_LAYOUT.faceNormal + 3] = 255 * this.depth;
      bytes[at + VERTEX_LAYOUT.color + 3] = this.reason;
    }
  }
}
