import type { Texture } from '../../geometry/color/image.js';
import { makeMaterial, type Material } from '../../geometry/color/material.js';
import type { Mesh } from '../../geometry/mesh.js';
import { hasColor } from '../../geometry/color/surface-color.js';
import type { Vec3 } from '../../geometry/vector.js';
import { fromSrgb } from '../../srgb.js';

/** For a model without colours of its own. */
const CLAY = [214, 200, 178].map((byte) => fromSrgb(byte / 255)) as Vec3;

/** What the faces of one draw call share. Their colours go in the vertices. */
export type Batch = Pick<Material, 'texture' | 'alphaMode' | 'alphaCutoff' | 'opacity'>;

/** Sorts a mesh's faces into as few draw calls as its textures and its kinds of transparency allow. */
export class Batches {
  readonly list: Batch[] = [];
  readonly #triangleMaterials: Uint32Array | undefined;
  readonly #batchOfMaterial: number[];
  readonly #colors: Vec3[];

  constructor(mesh: Mesh) {
    const materials = mesh.materials ?? [makeMaterial()];
    const isColored = hasColor(mesh);
    const images = [...new Set(materials.map(({ texture }) => texture?.image))];
    const keyOf = (texture?: Texture): unknown => [
      images.indexOf(texture?.image),
      texture?.wrap,
      texture?.nearest,
    ];
    const known = new Map<string, number>();
    this.#triangleMaterials = mesh.triangleMaterials;
    this.#colors = materials.map(({ color }) => (isColored ? color : CLAY));
    this.#batchOfMaterial = materials.map(({ texture, alphaMode, alphaCutoff, opacity }) => {
      const key = JSON.stringify([
        keyOf(texture),
        alphaMode !== 'opaque' && [alphaMode, alphaCutoff, opacity],
      ]);
      if (!known.has(key)) known.set(key, this.list.push({ texture, alphaMode, alphaCutoff, opacity }) - 1);
      return known.get(key)!;
    });
  }

  batchOf(face: number): number {
    return this.#batchOfMaterial[this.#triangleMaterials?.[face] ?? 0];
  }

  /** The linear colour that multiplies a face's vertex colours and its texture. */
  colorOf(face: number): Vec3 {
    return this.#colors[this.#triangleMaterials?.[face] ?? 0];
  }
}
