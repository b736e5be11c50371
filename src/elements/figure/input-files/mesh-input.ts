import { FigureError } from '../../../core/errors.js';
import type { MeshFile, MeshOptions, MeshOrQs } from '../../../core/formats/read-mesh.js';
import type { OpenedSource } from './opened-source.js';
import { readInWorker, type Reading } from './reader.js';
import type { TaskContext } from '../stages/stage.js';

/** Reads any mesh format in a worker. A `.qs` comes back unpacked but unread. */
export const readMeshOrQs = (
  source: OpenedSource,
  context: TaskContext,
  options?: MeshOptions,
): Promise<Reading<MeshOrQs>> => readInWorker(() => import('#workers/mesh'), source, context, options);

export async function readMeshInWorker(
  source: OpenedSource,
  context: TaskContext,
  options?: MeshOptions,
): Promise<Reading<MeshFile>> {
  const { result, ms } = await readMeshOrQs(source, context, options);
  if ('mesh' in result) return { result, ms };
  throw new FigureError(
    'unsupported',
    `${result.name} holds splats, not a mesh. Show it with <qsplat-viewer>.`,
  );
}
