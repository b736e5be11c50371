// An OBJ with its materials, as a mesh.
import type { FigureError } from '../../../errors.js';
import { gather, mergeNormals } from '../../../geometry/mesh/attributes.js';
import type { Mesh } from '../../../geometry/mesh.js';
import { triangulateFaces, type Triangulation } from '../../../geometry/mesh/triangulate.js';
import type { OpenedSource } from '../../archive/unpack.js';
import type { MeshOptions, ParsedMesh } from '../mesh-file.js';
import { firstAndMore, unitNormals, type NumberedPolygons } from '../mesh-parts.js';
import { loadPictures } from '../pictures.js';
import { preferDetailedColors } from '../vertex-colors.js';
import { indexByName, readLibraries, type Libraries } from './libraries.js';
import { materialOfMtl } from './mtl-material.js';
import type { MtlMaterial } from './mtl.js';
import { parseObj, type IndexedValues, type ObjFile } from './obj-parser.js';

export interface ObjModel extends ParsedMesh {
  /** The file's own faces. */
  polygons: NumberedPolygons;
  /** The faults of material files that were left out. They are among the warnings too. */
  materialErrors: FigureError[];
}

/** Per corner of a triangle. NaN where a corner names nothing. */
function atCorners(
  { values, indices }: IndexedValues,
  size: number,
  { sourceCorners }: Triangulation,
): Float32Array {
  return gather(values, sourceCorners ? gather(indices, sourceCorners, 1) : indices, size);
}

function normalsOf(
  { normals, positions }: ObjFile,
  triangulation: Triangulation,
): Pick<Mesh, 'normals' | 'cornerNormals'> {
  if (normals.values.length === 0) return {};
  if (triangulation.triangles.length === 0)
    return normals.values.length === positions.length ? { normals: unitNormals(normals.values) } : {};
  const cornerNormals = unitNormals(atCorners(normals, 3, triangulation));
  if (!cornerNormals) return {};
  const { means, differ } = mergeNormals(cornerNormals, triangulation.triangles, positions.length / 3);
  return { normals: means, cornerNormals: differ ? cornerNormals : undefined };
}

/** The materials that faces use, in order of first use. One that no file defines has only its name. */
function resolveUses(
  { materialUses, materialLibraries, polygons }: ObjFile,
  libraries: Libraries,
): { used: Partial<MtlMaterial>[]; faceMaterials: Uint32Array; warnings: string[] } {
  const { defined } = libraries;
  const definitionsOf = indexByName(defined);
  // Scanning programs write one material, and no line that uses it.
  const initial = materialUses.length === 0 && defined.length === 1 ? defined[0].name : '';
  const uses = [{ name: initial, firstPolygon: 0 }, ...materialUses];
  const numbers = new Map<MtlMaterial | string, number>();
  const conflicts = new Set<string>();
  const faceMaterials = new Uint32Array(polygons.ends.length);
  const statements = (mtl: MtlMaterial): string => JSON.stringify({ ...mtl, name: '', place: '' });
  uses.forEach(({ name, firstPolygon }, index) => {
    const end = uses.at(index + 1)?.firstPolygon ?? faceMaterials.length;
    if (end === firstPolygon) return;
    const definitions = definitionsOf(name);
    const key = definitions.at(0) ?? name;
    if (!numbers.has(key)) {
      numbers.set(key, numbers.size);
      if (new Set(definitions.map(statements)).size > 1) conflicts.add(name);
    }
    faceMaterials.fill(numbers.get(key)!, firstPolygon, end);
  });

  const keys = [...numbers.keys()];
  // Exporters write these names for a face without a material.
  const unknown = keys
    .filter((key) => typeof key === 'string')
    .filter((name) => !/^(none|\(null\)|default|)$/i.test(name));
  const warnings = [...libraries.warnings];
  if (unknown.length > 0 && warnings.length === 0 && defined.length + materialLibraries.length > 0)
    warnings.push(`Materials that no material file defines have no colour: ${firstAndMore(unknown)}.`);
  if (conflicts.size > 0)
    warnings.push(
      `Materials are defined twice, differently, and the first was taken: ${firstAndMore([...conflicts])}.`,
    );
  return {
    used: keys.map((key) => (typeof key === 'string' ? { name: key } : key)),
    faceMaterials,
    warnings,
  };
}

/** Applies each map's scale and offset, and turns v to run down, in place. */
function placeUvs(
  uvs: Float32Array,
  triangleMaterials: Uint32Array,
  used: Partial<MtlMaterial>[],
): Float32Array {
  const maps = used.map((mtl) => mtl.diffuseMap ?? mtl.emissiveMap ?? mtl.dissolveMap);
  for (let at = 0; at < uvs.length; at++) {
    const map = maps[triangleMaterials[Math.floor(at / 6)]];
    const placed = map ? uvs[at] * map.scale[at % 2] + map.offset[at % 2] : 0;
    uvs[at] = at % 2 ? 1 - placed : placed;
    if (!Number.isFinite(uvs[at])) uvs[at] = 0;
  }
  return uvs;
}

async function readMaterials(
  opened: OpenedSource,
  obj: ObjFile,
  triangulation: Triangulation,
): Promise<{ surface: Partial<Mesh>; warnings: string[]; errors: FigureError[] }> {
  const libraries = await readLibraries(opened, obj.materialLibraries);
  const { used, faceMaterials, warnings } = resolveUses(obj, libraries);
  if (libraries.defined.length === 0) return { surface: {}, warnings, errors: libraries.errors };
  const triangleMaterials = triangulation.triangleFaces
    ? gather(faceMaterials, triangulation.triangleFaces, 1)
    : faceMaterials;
  const maps = used.flatMap((mtl) => [mtl.diffuseMap, mtl.emissiveMap, mtl.dissolveMap]);
  const loaded = await loadPictures(
    opened,
    maps.flatMap((map) => map?.path ?? []),
  );
  const uvs = loaded.pictures.size > 0 ? atCorners(obj.uvs, 2, triangulation) : undefined;
  const mapped = new Set(triangleMaterials.filter((_, triangle) => Number.isFinite(uvs?.[6 * triangle])));
  const materials = used.map((mtl, index) => materialOfMtl(mtl, loaded.pictures, mapped.has(index)));
  // Nobody exports a model that cannot be seen: that exporter means `d 0` as "no transparency".
  if (materials.every(({ opacity }) => opacity === 0))
    for (const material of materials) Object.assign(material, { opacity: 1, alphaMode: 'opaque' });
  const hasTextures = materials.some(({ texture, emissionTexture }) => texture ?? emissionTexture);
  const cornerUvs = hasTextures ? placeUvs(uvs!, triangleMaterials, used) : undefined;
  return {
    surface: { materials, triangleMaterials, cornerUvs },
    warnings: [...warnings, ...loaded.warnings],
    errors: libraries.errors,
  };
}

/** The file's own vertices, unwelded. A corner without a usable normal has 0 0 0 until `completeNormals`. */
export async function readObj(
  opened: OpenedSource,
  { materials = true }: MeshOptions = {},
): Promise<ObjModel> {
  const obj = parseObj(opened.file);
  const { positions, colors, polygons } = obj;
  const triangulation = triangulateFaces(positions, polygons);
  const { triangles, triangleFaces } = triangulation;
  const namesMaterials = obj.materialUses.length > 0 || obj.materialLibraries.length > 0;
  const read =
    materials && namesMaterials && triangles.length > 0
      ? await readMaterials(opened, obj, triangulation)
      : undefined;
  return {
    format: 'obj',
    mesh: preferDetailedColors({
      positions,
      triangles,
      colors,
      ...normalsOf(obj, triangulation),
      ...read?.surface,
    }),
    triangleFaces,
    polygons,
    materialErrors: read?.errors ?? [],
    warnings: [...obj.warnings, ...(read?.warnings ?? [])],
  };
}
