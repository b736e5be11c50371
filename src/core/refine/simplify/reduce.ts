/** Simplification to a fixed number of faces, for `cgfigs simplify` and for morphs. It builds no hierarchy. */
import { colorsFromCorners, gather, mergeNormals } from '../../geometry/mesh/attributes.js';
import { buildCornerTable } from '../../geometry/mesh/corner-table.js';
import { triangleCount, type Mesh } from '../../geometry/mesh.js';
import { weld } from '../../geometry/mesh/weld.js';
import { inSlices, stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import { leafAppearance, type Appearance } from '../appearance/appearance.js';
import { NodeMesh } from '../hierarchy/node-mesh.js';
import { simplify } from '../simplify.js';
import { firstCorner } from './collapsing-mesh.js';
import { centerOnSurface } from './centering.js';

const step = stepsOf('simplify', { order: 12, edges: 1, appearance: 2, contract: 5 });
const CONTRACTIONS_PER_STEP = 4096;

/** Numbers the distinct values from 0, in order of first appearance. */
function renumber(values: Uint32Array, limit: number): { numbers: Uint32Array; distinct: Uint32Array } {
  const numberOf = new Int32Array(limit).fill(-1);
  const distinct: number[] = [];
  const numbers = values.map((value) => {
    if (numberOf[value] < 0) numberOf[value] = distinct.push(value) - 1;
    return numberOf[value];
  });
  return { numbers, distinct: Uint32Array.from(distinct) };
}

/** The faces that are left, with the kinds of value that the original has. */
function liveMesh(original: Mesh, nodes: NodeMesh, { normals, colors }: Appearance): Mesh {
  const { collapsing, faceCount, leafCount } = nodes;
  const faces = new Uint32Array(faceCount).map((_, face) => face).filter((face) => collapsing.isAlive(face));
  const corners = new Uint32Array(3 * faces.length).map(
    (_, at) => firstCorner(faces[Math.floor(at / 3)]) + (at % 3),
  );
  const oldTriangles = corners.map((corner) => collapsing.vertexAt[corner]);
  const { numbers: triangles, distinct: vertices } = renumber(oldTriangles, leafCount);
  const mesh: Mesh = { positions: gather(nodes.vertexPositions, vertices, 3), triangles, up: original.up };
  if (original.normals) {
    const wedges = corners.map((corner) => normals.tracker.at(corner));
    const ofCorners = gather(normals.finish().normals, wedges, 3);
    const { means, differ } = mergeNormals(ofCorners, triangles, vertices.length);
    Object.assign(mesh, { normals: means, cornerNormals: differ ? ofCorners : undefined });
  }
  const { cornerColors, cornerUvs } = colors?.surface ?? {};
  if (cornerColors)
    Object.assign(mesh, colorsFromCorners(gather(cornerColors, faces, 9), triangles, vertices.length));
  if (cornerUvs) mesh.cornerUvs = gather(cornerUvs, faces, 6);
  if (original.materials) {
    const oldMaterials = gather(original.triangleMaterials!, faces, 1);
    const { numbers, distinct } = renumber(oldMaterials, original.materials.length);
    mesh.materials = Array.from(distinct, (index) => original.materials![index]);
    mesh.triangleMaterials = numbers;
  }
  return mesh;
}

/** The mesh with at most `faces` triangles, in its own colours and textures. */
export function* reduceMesh(original: Mesh, faces: number, name = 'The mesh'): Work<Mesh> {
  // Boundaries that run through the same points would be simplified apart, and leave a crack.
  const mesh = weld(original);
  const sequence = yield* step('order', simplify(mesh, name));
  const { table } = yield* step('edges', buildCornerTable(mesh));
  const nodes = new NodeMesh(name, mesh, sequence, mesh.triangles, centerOnSurface(mesh));
  const appearance = yield* step('appearance', leafAppearance(mesh, table, nodes));
  let left = triangleCount(mesh);
  const contract = (start: number, end: number): void => {
    for (let index = start; index < end && left > faces; index++) {
      nodes.select(index);
      appearance.normals.merge();
      appearance.colors?.merge();
      nodes.contract();
      left -= nodes.collapsing.killedCount;
    }
  };
  yield* step('contract', inSlices('simplify', sequence.count, contract, CONTRACTIONS_PER_STEP));
  return liveMesh(mesh, nodes, appearance);
}
