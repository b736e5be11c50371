// The smoothly shaded picture as an unlit mesh, which any glTF viewer shows as we do: the light is in the vertex
// colours, which multiply the textures.
import { writeGlbParts, type GlbPart } from '../../formats/mesh/write/glb-writer.js';
import { gather } from '../../geometry/mesh/attributes.js';
import { meanOfImage, sampleTexture, type Texture } from '../../geometry/color/image.js';
import { toSrgbByte } from '../../srgb.js';
import { glassOf, surfacesOf, type Batch, type Surfaces } from '../display/surfaces.js';
import { toneMapped } from '../display/tone.js';
import type { Material } from '../scene/scene.js';
import type { RoomSettings, SavedRoom } from './saved-room.js';

type LitRoom = Pick<SavedRoom, 'scene' | 'materials' | 'solution'>;

const GLASS_OPACITY = 0.15;
/** Corners at one vertex whose values differ by no more are written as one. */
const SAME_VALUE = 1e-5;
/** A vertex colour ends at 1, so a texture is brightened until this share of its vertices need no more. */
const UNCLIPPED = 0.97;

/** The corners of a batch that differ in their vertex, texture coordinates or colour, and its triangles over them. */
function distinctCorners(
  { indices, uvs, colors }: Surfaces,
  { offset, count }: Batch,
  vertexOf: Uint32Array,
): { corners: Uint32Array; triangles: Uint32Array } {
  const corners: number[] = [];
  const lastOfVertex = new Map<number, number>();
  const agree = (values: Float32Array | undefined, size: number, a: number, b: number): boolean =>
    !values
      ?.subarray(size * a, size * (a + 1))
      .some((value, part) => Math.abs(value - values[size * b + part]) > SAME_VALUE);
  const triangles = indices.slice(offset, offset + count).map((corner) => {
    const last = lastOfVertex.get(vertexOf[corner]);
    if (last !== undefined && agree(uvs, 2, corner, corners[last]) && agree(colors, 3, corner, corners[last]))
      return last;
    lastOfVertex.set(vertexOf[corner], corners.length);
    return corners.push(corner) - 1;
  });
  return { corners: Uint32Array.from(corners), triangles };
}

/** A picture of the surface as `show` gives it, from the texels of the two textures. */
function repainted(
  texture: Texture | undefined,
  emissionTexture: Texture | undefined,
  show: (texel: number, emissionTexel: number, channel: number) => number,
): Texture {
  const { image, wrap, nearest } = (texture ?? emissionTexture)!;
  const data = new Uint8Array(image.data.length);
  const [texel, emissionTexel] = [0, 1].map(() => new Float64Array(4).fill(1));
  for (let pixel = 0; 4 * pixel < data.length; pixel++) {
    const u = ((pixel % image.width) + 0.5) / image.width;
    const v = (Math.floor(pixel / image.width) + 0.5) / image.height;
    if (texture) sampleTexture(texture, u, v, texel);
    if (emissionTexture) sampleTexture(emissionTexture, u, v, emissionTexel);
    for (let channel = 0; channel < 3; channel++)
      data[4 * pixel + channel] = toSrgbByte(show(texel[channel], emissionTexel[channel], channel));
    data[4 * pixel + 3] = Math.round(255 * texel[3]);
  }
  return { image: { ...image, data }, wrap, nearest };
}

/** Splits what is seen into vertex colours and a texture. `reflected` is the radiosity that a white texel has. */
function paint(
  reflected: Float32Array,
  material: Material,
  textures: Texture[],
  exposure: number,
): { colors: Float32Array; texture?: Texture } {
  const [texture, emissionTexture] = [material.texture, material.emissionTexture].map(
    (place) => textures[place ?? -1] as Texture | undefined,
  );
  const shown = (light: number, texel: number, emissionTexel: number, channel: number): number =>
    toneMapped(light * texel + Math.PI * material.emission[channel] * emissionTexel, exposure);
  if (!texture && !emissionTexture)
    return { colors: reflected.map((light, at) => shown(light, 1, 1, at % 3)) };

  const [mean, meanEmission] = [texture, emissionTexture].map((map) =>
    map ? meanOfImage(map.image) : [1, 1, 1],
  );
  const meanShown = (light: number, channel: number): number =>
    shown(light, mean[channel], meanEmission[channel], channel);
  const colorsOver = (textureMean: number[]): Float32Array =>
    reflected.map((light, at) => Math.min(1, meanShown(light, at % 3) / textureMean[at % 3] || 0));
  const brightest = reflected.toSorted()[Math.floor(UNCLIPPED * reflected.length)];
  if (!emissionTexture && [0, 1, 2].every((channel) => meanShown(brightest, channel) <= mean[channel]))
    return { colors: colorsOver(mean), texture };
  return {
    colors: colorsOver([0, 1, 2].map((channel) => meanShown(brightest, channel))),
    texture: repainted(texture, emissionTexture, (...texels) => shown(brightest, ...texels)),
  };
}

function litParts({ scene, materials, solution: { mesh, lighting } }: LitRoom, exposure: number): GlbPart[] {
  // A GLB has no cutaway, so a material is one batch.
  const surfaces = surfacesOf({ ...scene, sides: undefined }, mesh);
  return surfaces.batches.map((batch) => {
    const material = materials[batch.material];
    const { corners, triangles } = distinctCorners(surfaces, batch, mesh.elements.corners);
    const tints = surfaces.colors && gather(surfaces.colors, corners, 3);
    const reflected = gather(lighting.vertices, gather(mesh.elements.corners, corners, 1), 3).map(
      (irradiance, at) => irradiance * material.reflectance[at % 3] * (tints?.[at] ?? 1),
    );
    const { colors, texture } = paint(reflected, material, scene.textures ?? [], exposure);
    const { name, alphaCutoff } = material;
    return {
      positions: gather(surfaces.positions, corners, 3),
      triangles,
      colors,
      uvs: texture && gather(surfaces.uvs!, corners, 2),
      material: { name, unlit: true, texture, ...(alphaCutoff && { alphaMode: 'mask', alphaCutoff }) },
    };
  });
}

function glassParts({ scene, materials, solution }: LitRoom): GlbPart[] {
  const { positions, indices, batches } = glassOf({ ...scene, sides: undefined }, solution.mesh);
  return batches.map(({ material, offset, count }) => {
    const { name, reflectance } = materials[material];
    return {
      positions: gather(positions, indices.subarray(offset, offset + count), 3),
      material: {
        name,
        color: reflectance,
        unlit: true,
        alphaMode: 'blend',
        opacity: GLASS_OPACITY,
        doubleSided: true,
      },
    };
  });
}

export function writeRoomGlb(
  room: LitRoom,
  { exposure = room.solution.lighting.exposure, up }: RoomSettings = {},
): Uint8Array<ArrayBuffer> {
  const node = { name: room.scene.name, translation: room.solution.mesh.origin, up };
  return writeGlbParts(node, [...litParts(room, exposure), ...glassParts(room)]);
}
