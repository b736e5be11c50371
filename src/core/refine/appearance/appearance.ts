import type { CornerTable } from '../../geometry/mesh/corner-table.js';
import type { Mesh } from '../../geometry/mesh.js';
import { stepsOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { NodeMesh } from '../hierarchy/node-mesh.js';
import { seamContrast } from './color-seams.js';
import { groupCorners } from './corner-groups.js';
import { smoothingGroups } from './creases.js';
import { WedgeColors } from './wedge-colors.js';
import { WedgeNormals } from './wedge-normals.js';

const step = stepsOf('appearance', { normals: 3, colors: 1 });

/** Normals and colours have wedges of their own, so that a texture's seam leaves no mark in the shading. */
export interface Appearance {
  normals: WedgeNormals;
  /** Absent if the whole mesh has one colour. */
  colors?: WedgeColors;
}

/** The appearance of the leaves, ready to follow the contractions of `nodes`. */
export function* leafAppearance(mesh: Mesh, table: CornerTable, nodes: NodeMesh): Work<Appearance> {
  const { nodeCount } = nodes;
  const normals = new WedgeNormals(nodes, yield* step('normals', smoothingGroups(mesh, table, nodeCount)));
  if (!mesh.colors && !mesh.cornerUvs && (mesh.materials?.length ?? 0) < 2) return { normals };
  const isContinuous = (corner: number, other: number): boolean => seamContrast(mesh, corner, other) === 0;
  const groups = yield* step('colors', groupCorners(table, nodeCount, isContinuous));
  return { normals, colors: new WedgeColors(nodes, mesh, groups) };
}
