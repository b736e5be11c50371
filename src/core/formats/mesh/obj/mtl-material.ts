// What an MTL's statements mean. The format is older than its users' shading models, and exporters disagree.
import { meanOfImage, sampleTexture, type Texture } from '../../../geometry/color/image.js';
import { makeMaterial, PLAIN_GRAY, type Material } from '../../../geometry/color/material.js';
import { add, clamp, type Vec3 } from '../../../geometry/vector.js';
import { toSrgbByte } from '../../../srgb.js';
import type { Picture, PictureSource } from '../pictures.js';
import type { MtlMap, MtlMaterial } from './mtl.js';

/** Values of `illum`. */
const MIRROR_MODELS = [3, 5, 8];
const REFRACTING_MODELS = [6, 7];
const MAYA_MODEL = 4;
/** A mirror or glass with a `Kd` below this has left its colour to other statements. */
const NEARLY_BLACK = 0.1;
/** Blender gives every material this `Ks`, so only more than that is a mirror's colour. */
const USUAL_SPECULAR = 0.5;

const WHITE: Vec3 = [1, 1, 1];
const BLACK: Vec3 = [0, 0, 0];

function opacityOf({
  dissolve,
  transparency,
  transmissionFilter,
  illumination,
}: Partial<MtlMaterial>): number {
  if (dissolve !== undefined) return clamp(dissolve, 0, 1);
  // MeshLab writes `Tr 1` for an opaque surface, and others write `Tr 0`.
  if (transparency !== undefined) return transparency < 1 ? 1 - Math.max(transparency, 0) : 1;
  // Maya writes opacity as `Tf`.
  const filter = illumination === MAYA_MODEL && transmissionFilter ? Math.max(...transmissionFilter) : 1;
  return filter > 0 ? Math.min(filter, 1) : 1;
}

/** `map_d` is a picture's alpha, or its grey if it is opaque. */
function withAlphaOf(texture: Texture | undefined, mask: Texture, color: Vec3): Texture {
  if (texture?.image === mask.image) return texture;
  const { width, height } = (texture ?? mask).image;
  const data = texture?.image.data.slice() ?? new Uint8Array(4 * width * height);
  const hasAlpha = meanOfImage(mask.image)[3] < 1;
  const plain = color.map(toSrgbByte);
  const texel = new Float64Array(4);
  for (let pixel = 0; pixel < width * height; pixel++) {
    sampleTexture(mask, ((pixel % width) + 0.5) / width, (Math.floor(pixel / width) + 0.5) / height, texel);
    if (!texture) data.set(plain, 4 * pixel);
    data[4 * pixel + 3] = hasAlpha ? Math.round(255 * texel[3]) : toSrgbByte(texel[1]);
  }
  return { image: { width, height, data }, wrap: (texture ?? mask).wrap };
}

function untexturedSurface(mtl: Partial<MtlMaterial>, emits: boolean): Partial<Material> {
  const { diffuse, specular = BLACK, illumination = 0 } = mtl;
  const isDark = Math.max(...(diffuse ?? BLACK)) < NEARLY_BLACK;
  if (REFRACTING_MODELS.includes(illumination) && opacityOf(mtl) === 1 && isDark)
    return { color: WHITE, transmission: 1, roughness: 0 };
  if (MIRROR_MODELS.includes(illumination) && isDark && Math.max(...specular) > USUAL_SPECULAR)
    return {
      color: add(diffuse ?? BLACK, specular).map((value) => Math.min(value, 1)) as Vec3,
      metalness: 1,
    };
  // Beside a texture, exporters write black or white for a colour that they do not mean to be seen.
  const isPlaceholder = mtl.diffuseMap && [0, 1].some((level) => diffuse?.every((value) => value === level));
  if (diffuse && !isPlaceholder) return { color: diffuse };
  return emits ? { color: BLACK } : { color: [PLAIN_GRAY, PLAIN_GRAY, PLAIN_GRAY], uncolored: true };
}

/** Without texture coordinates, a map counts as its mean colour. */
export function materialOfMtl(
  mtl: Partial<MtlMaterial>,
  pictures: Map<PictureSource, Picture>,
  hasUvs: boolean,
): Material {
  function textureOf(map: MtlMap | undefined): Texture | undefined {
    const picture = map && pictures.get(map.path);
    const wrap = map?.clamp ? 'clamp' : 'repeat';
    return picture && { ...picture, wrap: [wrap, wrap] };
  }
  const times = (color: Vec3, { image }: Texture): Vec3 => {
    const mean = meanOfImage(image);
    return color.map((value, channel) => value * mean[channel]) as Vec3;
  };
  const [texture, emissionTexture, mask] = [mtl.diffuseMap, mtl.emissiveMap, mtl.dissolveMap].map(textureOf);
  const emission = mtl.emissive ?? (emissionTexture ? WHITE : BLACK);
  const opacity = opacityOf(mtl);
  const material = makeMaterial({
    name: mtl.name ?? '',
    opacity,
    alphaMode: opacity < 1 || (mask && hasUvs) ? 'blend' : 'opaque',
    emission: emissionTexture && !hasUvs ? times(emission, emissionTexture) : emission,
    ...(mtl.metalness !== undefined && { metalness: clamp(mtl.metalness, 0, 1) }),
    ...(mtl.roughness !== undefined && { roughness: clamp(mtl.roughness, 0, 1) }),
    // `map_Kd` replaces `Kd`: exporters write anything from black to white beside it.
    ...(texture
      ? { color: hasUvs ? WHITE : times(WHITE, texture) }
      : untexturedSurface(mtl, Math.max(...emission) > 0)),
  });
  if (!hasUvs) return material;
  if (!mask) return { ...material, texture, emissionTexture };
  return { ...material, color: WHITE, texture: withAlphaOf(texture, mask, material.color), emissionTexture };
}
