import { LINEAR_OF_BYTE, sampleTexture } from '../../geometry/color/image.js';
import type { FacePoint } from './face-point.js';
import type { Scene } from './scene.js';

/**
 * What multiplies a material's reflectance and emission at a point: its textures, and the vertex colours.
 * The point lies on a triangle of the face, with the vertices a, b and c. Nothing here allocates.
 */
export class Tints {
  readonly #scene: Scene;
  readonly #texel = new Float64Array(4);

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** False if both tints of this material are 1 everywhere. */
  varies(material: number): boolean {
    const { texture, emissionTexture } = this.#scene.materials[material];
    return texture !== undefined || emissionTexture !== undefined || this.#scene.colors !== undefined;
  }

  /** Either of the two below, at a point that has been found on its face. */
  at({ face, a, b, c, weightB, weightC }: FacePoint, color: 'reflectance' | 'emission', out: Out): void {
    this[color](face, a, b, c, weightB, weightC, out);
  }

  /** Writes linear RGB to the first three places of `out`. */
  reflectance(
    face: number,
    a: number,
    b: number,
    c: number,
    weightB: number,
    weightC: number,
    out: Out,
  ): void {
    const { materials, faceMaterials, colors } = this.#scene;
    this.#sample(materials[faceMaterials[face]].texture, a, b, c, weightB, weightC, out);
    for (let channel = 0; colors && channel < 3; channel++) {
      out[channel] *=
        (1 - weightB - weightC) * LINEAR_OF_BYTE[colors[3 * a + channel]] +
        weightB * LINEAR_OF_BYTE[colors[3 * b + channel]] +
        weightC * LINEAR_OF_BYTE[colors[3 * c + channel]];
    }
  }

  emission(face: number, a: number, b: number, c: number, weightB: number, weightC: number, out: Out): void {
    const { materials, faceMaterials } = this.#scene;
    this.#sample(materials[faceMaterials[face]].emissionTexture, a, b, c, weightB, weightC, out);
  }

  #sample(
    texture: number | undefined,
    a: number,
    b: number,
    c: number,
    weightB: number,
    weightC: number,
    out: Out,
  ): void {
    const { textures, uvs } = this.#scene;
    if (texture === undefined || !textures || !uvs) return void (out[0] = out[1] = out[2] = 1);
    const weightA = 1 - weightB - weightC;
    const u = weightA * uvs[2 * a] + weightB * uvs[2 * b] + weightC * uvs[2 * c];
    const v = weightA * uvs[2 * a + 1] + weightB * uvs[2 * b + 1] + weightC * uvs[2 * c + 1];
    sampleTexture(textures[texture], u, v, this.#texel);
    for (let channel = 0; channel < 3; channel++) out[channel] = this.#texel[channel];
  }
}

type Out = Float64Array | Float32Array | number[];
