// A whole model as GLB, where a vertex has one value of everything and a primitive has one material.
import { gather } from '../../../geometry/mesh/attributes.js';
import { LINEAR_OF_BYTE } from '../../../geometry/color/image.js';
import { centerPositions, triangleCount, vertexCount, type Mesh } from '../../../geometry/mesh.js';
import { writeGlbParts, type GlbNode, type GlbPart } from './glb-writer.js';

/** The corners of each material's triangles. */
function cornersByMaterial(mesh: Mesh): number[][] {
  const groups = Array.from({ length: mesh.materials?.length ?? 1 }, (): number[] => []);
  for (let triangle = 0; triangle < triangleCount(mesh); triangle++)
    groups[mesh.triangleMaterials?.[triangle] ?? 0].push(3 * triangle, 3 * triangle + 1, 3 * triangle + 2);
  return groups;
}

/** Numbers the wedges among some corners: those of one vertex that agree in everything. `firsts` has a corner of each. */
function findWedges(
  mesh: Mesh,
  corners: number[],
  lastWedges: Int32Array,
): { numbers: Uint32Array; firsts: Uint32Array } {
  const { triangles, cornerNormals, cornerColors, cornerUvs } = mesh;
  function agree(values: Float32Array | Uint8Array | undefined, size: number, a: number, b: number): boolean {
    for (let part = 0; values && part < size; part++)
      if (values[size * a + part] !== values[size * b + part]) return false;
    return true;
  }
  const alike = (a: number, b: number): boolean =>
    agree(cornerUvs, 2, a, b) && agree(cornerNormals, 3, a, b) && agree(cornerColors, 3, a, b);
  const firsts: number[] = [];
  // Each vertex's wedges form a list, from `lastWedges` through this.
  const previous: number[] = [];
  const numbers = Uint32Array.from(corners, (corner) => {
    let wedge = lastWedges[triangles[corner]];
    while (wedge >= 0 && !alike(firsts[wedge], corner)) wedge = previous[wedge];
    if (wedge >= 0) return wedge;
    previous.push(lastWedges[triangles[corner]]);
    return (lastWedges[triangles[corner]] = firsts.push(corner) - 1);
  });
  for (const corner of firsts) lastWedges[triangles[corner]] = -1;
  return { numbers, firsts: Uint32Array.from(firsts) };
}

/** Keeps materials, textures, creases and colour borders. The mesh has at least one triangle. */
export function writeModelGlb(
  mesh: Mesh,
  { name, up }: Omit<GlbNode, 'translation'> = {},
): Uint8Array<ArrayBuffer> {
  const fitsSingle = mesh.positions.every((value) => Math.fround(value) === value);
  const centered = fitsSingle ? undefined : centerPositions(mesh.positions);
  const positions = centered?.positions ?? Float32Array.from(mesh.positions);
  const lastWedges = new Int32Array(vertexCount(mesh)).fill(-1);
  const parts = cornersByMaterial(mesh).flatMap((corners, index): GlbPart[] => {
    if (corners.length === 0) return [];
    const { numbers, firsts } = findWedges(mesh, corners, lastWedges);
    const vertices = gather(mesh.triangles, firsts, 1);
    const atWedges = <Values extends Float32Array | Uint8Array>(
      perCorner?: Values,
      perVertex?: Values,
    ): Values | undefined =>
      perCorner ? gather(perCorner, firsts, 3) : perVertex && gather(perVertex, vertices, 3);
    const material = mesh.materials?.[index];
    const colors = atWedges(mesh.cornerColors, mesh.colors);
    const isTextured = material?.texture ?? material?.emissionTexture;
    return [
      {
        positions: gather(positions, vertices, 3),
        triangles: numbers,
        normals: atWedges(mesh.cornerNormals, mesh.normals),
        colors: colors && Float32Array.from(colors, (byte) => LINEAR_OF_BYTE[byte]),
        uvs: isTextured && mesh.cornerUvs && gather(mesh.cornerUvs, firsts, 2),
        material,
      },
    ];
  });
  return writeGlbParts({ name, up, translation: centered?.origin }, parts);
}
