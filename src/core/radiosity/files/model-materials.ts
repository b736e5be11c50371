// A model's materials as matt surfaces, lamps and glass.
import { FigureError } from '../../errors.js';
import { quote } from '../../formats/file-errors.js';
import { firstAndMore } from '../../formats/mesh/mesh-parts.js';
import type { Texture } from '../../geometry/color/image.js';
import { makeMaterial, PLAIN_GRAY, type Material as ModelMaterial } from '../../geometry/color/material.js';
import type { Mesh } from '../../geometry/mesh.js';
import { scale } from '../../geometry/vector.js';
import { MAX_EMISSION, WHITEST, type Material, type Rgb, type Scene } from '../scene/scene.js';

/** A surface that covers less than this of what is behind it passes light. */
const MAX_GLASS_OPACITY = 0.75;
/** One that covers less than this gives no light either: it is a halo, or a painted sunbeam. */
const MIN_LAMP_OPACITY = 0.3;
/** A texture with fewer solid texels than this is a film. With more, it is a cut-out, such as a leaf. */
const SOLID_TEXELS = 0.02;

function coversLessThan({ alphaMode, opacity, texture }: ModelMaterial, limit: number): boolean {
  if (alphaMode !== 'blend') return false;
  const data = texture?.image.data ?? [0, 0, 0, 255];
  let solid = 0;
  for (let at = 3; at < data.length; at += 4) if (opacity * data[at] >= 255 * limit) solid++;
  return 4 * solid < SOLID_TEXELS * data.length;
}

function isGlass(material: ModelMaterial): boolean {
  if (Math.max(...material.emission) > 0) return coversLessThan(material, MIN_LAMP_OPACITY);
  return material.transmission > 1 - MAX_GLASS_OPACITY || coversLessThan(material, MAX_GLASS_OPACITY);
}

/** The `materials` setting goes by name, so each needs one of its own. */
function uniqueNames(materials: ModelMaterial[]): string[] {
  const taken = new Set<string>();
  const lastNumber = new Map<string, number>();
  return materials.map(({ name }) => {
    const stem = name.trim() || 'default';
    let [unique, number] = [stem, lastNumber.get(stem) ?? 1];
    while (taken.has(unique)) unique = `${stem} ${++number}`;
    lastNumber.set(stem, number);
    taken.add(unique);
    return unique;
  });
}

export function materialsOfModel(
  fileName: string,
  { materials: given = [makeMaterial({ uncolored: true })], colors }: Mesh,
): Pick<Scene, 'materials' | 'textures'> & { warnings: string[] } {
  const names = uniqueNames(given);
  const textures: Texture[] = [];
  const placeOf = (texture: Texture): number => {
    const known = textures.findIndex(
      ({ image, wrap, nearest }) =>
        image === texture.image && `${wrap}` === `${texture.wrap}` && nearest === texture.nearest,
    );
    return known < 0 ? textures.push(texture) - 1 : known;
  };
  // Some exporters write an opacity of 0 for everything.
  const glass = given.map(isGlass).map((is, _, all) => is && !all.every(Boolean));
  const plain = colors ? 1 : PLAIN_GRAY;

  const materials = given.map((material, index): Material => {
    const { color, uncolored, emission, texture, emissionTexture, alphaMode, alphaCutoff } = material;
    const [name, brightest] = [names[index], Math.max(...color)];
    if (Math.max(...emission) > MAX_EMISSION)
      throw new FigureError(
        'limit',
        `${fileName}: the emission of ${quote(name)} is above the limit of 1e15.`,
      );
    const reflectance: Rgb = uncolored
      ? [plain, plain, plain]
      : brightest > 1
        ? scale(color, WHITEST / brightest)
        : color;
    if (glass[index]) return { name, reflectance, emission: [0, 0, 0], isGlass: true };
    return {
      name,
      reflectance,
      emission,
      ...(texture && { texture: placeOf(texture) }),
      ...(emissionTexture && Math.max(...emission) > 0 && { emissionTexture: placeOf(emissionTexture) }),
      ...(texture && alphaMode !== 'opaque' && { alphaCutoff }),
    };
  });

  const warning = (problem: string, test: (material: ModelMaterial) => unknown): string[] => {
    const affected = names.filter((_, index) => test(given[index]));
    return affected.length > 0 ? [`${problem}: ${firstAndMore(affected)}.`] : [];
  };
  return {
    materials,
    textures: textures.length > 0 ? textures : undefined,
    warnings: [
      ...warning(
        `Faces without a colour were given a reflectance of ${PLAIN_GRAY}`,
        ({ uncolored }) => uncolored && !colors,
      ),
      ...warning(`A reflectance above 1 was lowered to ${WHITEST}`, ({ color }) => Math.max(...color) > 1),
    ],
  };
}
