import { open, realpath, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { FigureError } from '../../core/errors.js';
import { openPointStream } from '../../core/formats/cloud/open-stream.js';
import {
  BATCH_POINTS,
  type PointBatch,
  type PointStream,
  type Section,
} from '../../core/formats/cloud/point-stream.js';
import { readMesh } from '../../core/formats/read-mesh.js';
import { selectVertices, type Vertices } from '../../core/geometry/mesh/attributes.js';
import { vertexCount, type Mesh } from '../../core/geometry/mesh.js';
import { OutOfCoreService } from '../../core/splat/out-of-core/service.js';
import { markTransferable, type Report } from '../../core/threads/protocol.js';
import { claimFile, onFile, sourceAt } from '../files.js';

/** What a file says before its points are read. */
export type CloudHeader = Pick<PointStream, 'count' | 'up' | 'warnings' | 'batchesIn'>;

/** Undefined for a mesh, and for a cloud that has to be read whole. The file stays open until `close`. */
async function openCloud(path: string): Promise<{ stream?: PointStream; close(): Promise<void> }> {
  const stats = await onFile('read', path, () => stat(path));
  if (!stats.isFile()) return { close: async () => {} };
  claimFile(await realpath(path), 'input');
  const handle = await onFile('read', path, () => open(path));
  const read = (start: number, end: number): Promise<Uint8Array> =>
    onFile('read', path, async () => {
      const bytes = new Uint8Array(Math.max(0, Math.min(end, stats.size) - start));
      return bytes.subarray(0, (await handle.read(bytes, 0, bytes.length, start)).bytesRead);
    });
  try {
    const stream = await openPointStream({ name: basename(path), size: stats.size, read });
    return { stream: stream?.hasFaces ? undefined : stream, close: () => handle.close() };
  } catch (thrown) {
    await handle.close();
    throw thrown;
  }
}

export async function cloudHeader(path: string): Promise<CloudHeader | undefined> {
  const { stream, close } = await openCloud(path);
  await close();
  return stream;
}

export function* batchesOf(cloud: Mesh): Generator<Vertices> {
  for (let start = 0; start < vertexCount(cloud); start += BATCH_POINTS) {
    const length = Math.min(BATCH_POINTS, vertexCount(cloud) - start);
    yield selectVertices(
      cloud,
      Uint32Array.from({ length }, (_, point) => start + point),
    );
  }
}

/** The command's threads can also read files, which matters most for LAZ. */
export class CommandService extends OutOfCoreService {
  async *readCloud(
    path: string,
    section: Section,
  ): AsyncGenerator<Report<PointBatch>, Pick<CloudHeader, 'up' | 'warnings'>, void> {
    const { stream, close } = await openCloud(path);
    try {
      const whole = stream ? undefined : await readMesh(await sourceAt(path));
      if (whole && whole.mesh.triangles.length > 0)
        throw new FigureError(
          'unsupported',
          `${whole.name} is a mesh, and only clouds can be joined. Give it alone.`,
        );
      for await (const batch of stream?.batchesIn?.(section) ?? stream?.batches() ?? batchesOf(whole!.mesh))
        yield { phase: 'read', fraction: 0, partial: markTransferable(batch) };
      return stream
        ? { up: stream.up, warnings: stream.warnings }
        : { up: whole!.mesh.up, warnings: whole!.warnings };
    } finally {
      await close();
    }
  }
}
