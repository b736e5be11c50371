import type { Texture } from './image.js';
import type { Vec3 } from '../vector.js';

/** A surface, in the terms of glTF's metallic-roughness model. Colours are linear RGB. */
export interface Material {
  name: string;
  /** The base colour. It multiplies the texture and the vertex colours. An MTL may put it above 1. */
  color: Vec3;
  /** The file gives neither a colour nor a texture, so `color` only stands in. */
  uncolored?: boolean;
  texture?: Texture;
  /** Coverage, from 0 to 1. It multiplies the texture's alpha. */
  opacity: number;
  /** `opaque` ignores alpha, `mask` cuts the surface away where alpha is below `alphaCutoff`, and `blend` mixes. */
  alphaMode: 'opaque' | 'mask' | 'blend';
  alphaCutoff: number;
  /** The share of light that passes through, as in glass. */
  transmission: number;
  metalness: number;
  roughness: number;
  /** Emitted radiance, in the scale of MTL's `Ke`. It multiplies `emissionTexture`. */
  emission: Vec3;
  /** Read at the same texture coordinates as `texture`. */
  emissionTexture?: Texture;
  doubleSided: boolean;
  /** The colours already hold the light, as in a scan. */
  unlit: boolean;
}

/** What modellers give a surface that has no colour of its own. */
export const PLAIN_GRAY = 0.8;

/** Matt, opaque and white, but for what `changes` says. */
export const makeMaterial = (changes: Partial<Material> = {}): Material => ({
  name: '',
  color: [1, 1, 1],
  opacity: 1,
  alphaMode: 'opaque',
  alphaCutoff: 0.5,
  transmission: 0,
  metalness: 0,
  roughness: 0.8,
  emission: [0, 0, 0],
  doubleSided: false,
  unlit: false,
  ...changes,
});
