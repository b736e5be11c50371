// glTF materials, with their base colour and emission textures.
import type { GLTF } from '@gltf-transform/core';
import { meanOfImage, type Texture, type Wrap } from '../../../geometry/color/image.js';
import { makeMaterial, type Material } from '../../../geometry/color/material.js';
import { clamp, type Vec3 } from '../../../geometry/vector.js';
import type { OpenedSource } from '../../archive/unpack.js';
import { loadPictures, type Picture, type PictureSource } from '../pictures.js';
import { cached, gltfExtension, resolveUri, type GltfFile } from './gltf-file.js';

/** Which attribute a texture is read by, and the 2 × 3 matrix, by rows, that takes it to the texture. */
export interface UvMapping {
  attribute: string;
  matrix: number[];
}

export interface MappedMaterial {
  material: Material;
  mapping?: UvMapping;
}

interface TextureTransform {
  offset?: number[];
  rotation?: number;
  scale?: number[];
  texCoord?: number;
}

interface SpecularGlossiness {
  diffuseFactor?: number[];
  diffuseTexture?: GLTF.ITextureInfo;
}

const NEAREST = 9728;
const WRAPS: Record<number, Wrap> = { 33071: 'clamp', 33648: 'mirror' };

const specularGlossinessOf = (definition: GLTF.IMaterial): SpecularGlossiness | undefined =>
  gltfExtension(definition, 'KHR_materials_pbrSpecularGlossiness');

const baseTextureOf = (definition: GLTF.IMaterial): GLTF.ITextureInfo | undefined =>
  specularGlossinessOf(definition)?.diffuseTexture ?? definition.pbrMetallicRoughness?.baseColorTexture;

/** The file may hold anything where a number belongs. */
const numberOr = (value: unknown, usual: number): number =>
  Number.isFinite(value) ? (value as number) : usual;
const shareOr = (value: unknown, usual: number): number => clamp(numberOr(value, usual), 0, 1);
const colorOr = (values: number[] | undefined, usual: number): Vec3 =>
  [0, 1, 2].map((channel) => Math.max(0, numberOr(values?.[channel], usual))) as Vec3;

function mappingOf(info: GLTF.ITextureInfo): UvMapping {
  const transform = gltfExtension<TextureTransform>(info, 'KHR_texture_transform') ?? {};
  const { offset = [0, 0], rotation = 0, scale = [1, 1], texCoord = info.texCoord ?? 0 } = transform;
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  return {
    attribute: `TEXCOORD_${texCoord}`,
    matrix: [cos * scale[0], sin * scale[1], offset[0], -sin * scale[0], cos * scale[1], offset[1]],
  };
}

/** Of the images that a texture offers, the one that we can decode most cheaply. */
function imageIndexOf(texture: GLTF.ITexture | undefined): number | undefined {
  const offered = ['EXT_texture_webp', 'KHR_texture_basisu', 'EXT_texture_avif', 'MSFT_texture_dds'];
  const others = offered.map((name) => gltfExtension<{ source?: number }>(texture, name)?.source);
  return texture?.source ?? others.find((source) => source !== undefined);
}

function factorsOf(definition: GLTF.IMaterial, index: number): Material {
  const { name, alphaMode, pbrMetallicRoughness: pbr = {} } = definition;
  const glossy = specularGlossinessOf(definition);
  const base = glossy ? glossy.diffuseFactor : pbr.baseColorFactor;
  const extension = (suffix: string): Record<string, unknown> | undefined =>
    gltfExtension(definition, `KHR_materials_${suffix}`);
  const strength = Math.max(0, numberOr(extension('emissive_strength')?.emissiveStrength, 1));
  // With a metalness map, which we do not read, the factor is only a bound, and is nearly always 1.
  const isMapped = glossy !== undefined || pbr.metallicRoughnessTexture !== undefined;
  return makeMaterial({
    name: String(name ?? `material ${index}`),
    color: colorOr(base, 1),
    opacity: shareOr(base?.[3], 1),
    alphaMode: alphaMode === 'BLEND' ? 'blend' : alphaMode === 'MASK' ? 'mask' : 'opaque',
    alphaCutoff: numberOr(definition.alphaCutoff, 0.5),
    transmission: shareOr(extension('transmission')?.transmissionFactor, 0),
    ...(!isMapped && {
      metalness: shareOr(pbr.metallicFactor, 1),
      roughness: shareOr(pbr.roughnessFactor, 1),
    }),
    emission: colorOr(definition.emissiveFactor, 0).map((value) => value * strength) as Vec3,
    doubleSided: definition.doubleSided === true,
    unlit: extension('unlit') !== undefined,
  });
}

const emits = (definition: GLTF.IMaterial): boolean => Math.max(...colorOr(definition.emissiveFactor, 0)) > 0;

function withTextures(
  material: Material,
  definition: GLTF.IMaterial,
  textureOf: (info?: GLTF.ITextureInfo) => Texture | undefined,
): MappedMaterial {
  const baseInfo = baseTextureOf(definition);
  const texture = textureOf(baseInfo);
  const mapping = texture && mappingOf(baseInfo!);
  // White is only what would have multiplied the texture.
  if (baseInfo && !texture && Math.min(...material.color) === 1) material = { ...material, uncolored: true };
  if (!emits(definition) || !definition.emissiveTexture)
    return { material: { ...material, texture }, mapping };

  const emissionTexture = textureOf(definition.emissiveTexture);
  const emissionMapping = mappingOf(definition.emissiveTexture);
  if (emissionTexture && (!mapping || JSON.stringify(mapping) === JSON.stringify(emissionMapping)))
    return { material: { ...material, texture, emissionTexture }, mapping: emissionMapping };
  // A mesh has one set of texture coordinates. Without its texture, the factor alone would set a whole surface aglow.
  const mean = emissionTexture ? meanOfImage(emissionTexture.image) : [0, 0, 0];
  const emission = material.emission.map((value, channel) => value * mean[channel]) as Vec3;
  return { material: { ...material, texture, emission }, mapping };
}

/** The materials at `indices`, where undefined stands for a primitive that has none. */
export async function readMaterials(
  opened: OpenedSource,
  gltf: GltfFile,
  indices: (number | undefined)[],
): Promise<{ materials: MappedMaterial[]; warnings: string[] }> {
  const { materials = [], textures = [], images = [], samplers = [] } = gltf.json;
  const sourceOf = cached(async (index): Promise<PictureSource> => {
    const { uri, bufferView } = images[index];
    const locate = async (): Promise<Uint8Array | string> =>
      uri === undefined ? gltf.view(bufferView!) : resolveUri(uri);
    // An image that cannot be reached is one that cannot be decoded: a warning, and not the end of the model.
    const place = await locate().catch(() => new Uint8Array());
    return typeof place === 'string' ? place : { name: `Image ${index} of ${gltf.name}`, bytes: place };
  });
  const definitions = indices.map((index) => materials[index ?? -1] as GLTF.IMaterial | undefined);
  const sources = new Map<number, PictureSource>();
  for (const definition of definitions.filter((each) => each !== undefined)) {
    for (const info of [
      baseTextureOf(definition),
      emits(definition) ? definition.emissiveTexture : undefined,
    ]) {
      const image = info && imageIndexOf(textures[info.index]);
      if (image !== undefined && images[image]) sources.set(info!.index, await sourceOf(image));
    }
  }
  const { pictures, warnings } = await loadPictures(opened, sources.values());

  function textureOf(info?: GLTF.ITextureInfo): Texture | undefined {
    const picture: Picture | undefined = info && pictures.get(sources.get(info.index)!);
    if (!picture) return undefined;
    const { wrapS = 0, wrapT = 0, magFilter } = samplers[textures[info!.index].sampler ?? -1] ?? {};
    return {
      ...picture,
      wrap: [WRAPS[wrapS] ?? 'repeat', WRAPS[wrapT] ?? 'repeat'],
      nearest: magFilter === NEAREST,
    };
  }
  return {
    materials: definitions.map((definition, at) =>
      definition
        ? withTextures(factorsOf(definition, indices[at]!), definition, textureOf)
        : { material: makeMaterial({ uncolored: true }) },
    ),
    warnings,
  };
}
