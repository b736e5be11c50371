// Materials and their textures as glTF's JSON.
import type { RgbaImage, Texture } from '../../../geometry/color/image.js';
import type { Material } from '../../../geometry/color/material.js';
import type { encodeTexture } from '../../image/encode-image.js';
import type { GlbData } from './glb-data.js';

const WRAP_CODES = { repeat: 10497, clamp: 33071, mirror: 33648 };
const NEAREST = 9728;

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** Without `encode`, textures are left out. */
export function describeMaterials(
  materials: Material[],
  data: GlbData,
  encode?: typeof encodeTexture,
): object {
  const imageNumbers = new Map<RgbaImage, number>();
  const [images, samplers, textures]: object[][] = [[], [], []];
  const extensionsUsed = new Set<string>();

  function describeTexture(texture: Texture | undefined): object | undefined {
    if (!texture || !encode) return undefined;
    if (!imageNumbers.has(texture.image)) {
      const { mimeType, bytes } = encode(texture);
      imageNumbers.set(texture.image, images.push({ mimeType, bufferView: data.view(bytes) }) - 1);
    }
    const [wrapS, wrapT] = texture.wrap.map((wrap) => WRAP_CODES[wrap]);
    const sampler = samplers.push({ wrapS, wrapT, magFilter: texture.nearest ? NEAREST : undefined }) - 1;
    return { index: textures.push({ sampler, source: imageNumbers.get(texture.image) }) - 1 };
  }

  function describe(material: Material): object {
    const { color, opacity, alphaMode, transmission, emission } = material;
    const strength = Math.max(1, ...emission);
    const extensions = {
      ...(material.unlit && { KHR_materials_unlit: {} }),
      ...(transmission > 0 && { KHR_materials_transmission: { transmissionFactor: transmission } }),
      ...(strength > 1 && { KHR_materials_emissive_strength: { emissiveStrength: strength } }),
    };
    for (const name of Object.keys(extensions)) extensionsUsed.add(name);
    return {
      name: material.name || undefined,
      pbrMetallicRoughness: {
        baseColorFactor: [...color.map((value) => Math.min(value, 1)), opacity],
        baseColorTexture: describeTexture(material.texture),
        metallicFactor: material.metalness,
        roughnessFactor: material.roughness,
      },
      emissiveFactor: emission.map((value) => value / strength),
      emissiveTexture: describeTexture(material.emissionTexture),
      alphaMode: alphaMode.toUpperCase(),
      alphaCutoff: alphaMode === 'mask' ? material.alphaCutoff : undefined,
      doubleSided: material.doubleSided,
      extensions: unlessEmpty(Object.keys(extensions)) && extensions,
    };
  }

  return {
    materials: materials.map(describe),
    textures: unlessEmpty(textures),
    samplers: unlessEmpty(samplers),
    images: unlessEmpty(images),
    extensionsUsed: unlessEmpty([...extensionsUsed]),
  };
}
