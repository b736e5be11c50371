import type { Mesh } from '../../geometry/mesh.js';
import { completeNormals } from '../../geometry/mesh/normals.js';
import { isSoup, weld } from '../../geometry/mesh/weld.js';
import { finitePoints } from '../cloud/finite-points.js';
import { isSurvey } from '../cloud/survey.js';
import { formatError } from '../file-errors.js';
import { checkVertexCount } from './mesh-parts.js';
import type { Contractions } from '../mmf/mmf.js';

export type MeshFormat =
  'ply' | 'obj' | 'stl' | 'off' | 'smf' | 'mmf' | 'gltf' | 'las' | 'laz' | 'pcd' | 'pts' | 'points';

/** What one format's reader gives: the file's own vertices, in its own order. */
export interface ParsedMesh {
  format: MeshFormat;
  mesh: Mesh;
  warnings: string[];
  /** Per triangle, the number of the file's face that it is part of. Absent where the faces are triangles. */
  triangleFaces?: Uint32Array;
  /** Only in an MMF. */
  contractions?: Contractions;
}

export interface MeshOptions {
  /** If false, no material or texture is read, and no file is asked for on their account. The default is true. */
  materials?: boolean;
}

export interface MeshFile extends ParsedMesh {
  name: string;
}

/** The extensions by which a model is picked from several files. */
export const MESH_EXTENSIONS = ['ply', 'obj', 'stl', 'off', 'smf', 'mmf', 'gltf', 'glb', 'qs'] as const;

/** Whether a name ends in one of those, gzipped or not. */
export const isMeshName = (name: string): boolean =>
  new RegExp(`\\.(${MESH_EXTENSIONS.join('|')})(\\.gz)?$`, 'i').test(name);

/** Those of point clouds, which count only where there is no model. */
export const CLOUD_EXTENSIONS = ['las', 'laz', 'pcd', 'pts', 'xyzrgb', 'xyzn'] as const;

/** Those of text that may hold points, but also a grid or a note. */
export const TABLE_EXTENSIONS = ['xyz', 'csv', 'tsv', 'asc', 'txt', 'dat'];

/** Squared distances must still fit single precision. */
const LARGEST_COORDINATE = 1e18;

function checkPositions(name: string, positions: Float64Array): void {
  if (positions.length === 0) throw formatError(name, 'the model is empty: it has no vertices.');
  for (let at = 0; at < positions.length; at++) {
    if (Math.abs(positions[at]) <= LARGEST_COORDINATE) continue;
    throw formatError(
      name,
      `vertex ${Math.floor(at / 3) + 1} of ${positions.length / 3} has the coordinate ${positions[at]}, ` +
        'where a finite number up to 1e18 is needed. Remove that vertex and export the file again.',
    );
  }
}

function needsWelding({ format, mesh }: ParsedMesh): boolean {
  if (format === 'mmf' || mesh.triangles.length === 0) return false;
  // STL has no indices, and glTF must repeat a vertex for each normal and texture coordinate it has.
  return format === 'stl' || format === 'gltf' || isSoup(mesh);
}

function withoutNaN(parsed: ParsedMesh): ParsedMesh {
  const { mesh, warnings } = parsed;
  const points = finitePoints(mesh);
  if (points === mesh) return parsed;
  const dropped = (mesh.positions.length - points.positions.length) / 3;
  return {
    ...parsed,
    mesh: { ...mesh, ...points },
    warnings: [...warnings, `Points whose position is NaN or missing were left out: ${dropped}.`],
  };
}

/** The checks and the welding that follow every reader. */
export function finishMesh(name: string, read: ParsedMesh): MeshFile {
  const isCloud = read.mesh.triangles.length === 0;
  const parsed = isCloud && read.format !== 'mmf' ? withoutNaN(read) : read;
  checkPositions(name, parsed.mesh.positions);
  const mesh = { ...(needsWelding(parsed) ? weld(parsed.mesh) : parsed.mesh) };
  checkVertexCount(name, mesh.positions.length / 3);
  completeNormals(mesh);
  // Formats with a fixed record fill the field even where nothing was measured.
  const { intensities } = mesh;
  if (intensities?.every((value) => value === intensities[0])) delete mesh.intensities;
  // glTF fixes y as up.
  if (!mesh.up && parsed.format !== 'gltf' && isSurvey(mesh.positions, isCloud)) mesh.up = 'z';
  return { name, ...parsed, mesh };
}
