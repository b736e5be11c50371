import type { Handle } from '../../../core/threads/handle.js';
import { Workers } from '../../../core/threads/pool.js';
import type { ReaderService } from '../../../workers/reader-host.js';
import { Condition, unlessAborted } from '../../../core/async.js';
import type { OpenedSource } from './opened-source.js';
import type { TaskContext } from '../stages/stage.js';
import { workerPool, type WorkerScript } from '../stages/workers.js';

/** Each reader holds a whole file, so only a few run at a time. */
const MAX_READERS = 2;

const vacancy = new Condition();
let readers = 0;

export interface Reading<Result> {
  result: Result;
  /** Time spent reading, without fetching or queueing. */
  ms: number;
}

/** Runs one task in a worker of its own, so that to cancel is to terminate. It waits for its turn among the readers. */
export async function inOwnWorker<Service, Result>(
  script: WorkerScript,
  signal: AbortSignal,
  task: (service: Handle<Service>) => Promise<Result>,
): Promise<Result> {
  while (readers >= MAX_READERS) await unlessAborted(vacancy.wait(), signal);
  signal.throwIfAborted();
  readers++;
  const workers = new Workers(workerPool<Service>(script, 1));
  try {
    return await unlessAborted(task(workers.first), signal);
  } finally {
    workers.release();
    readers--;
    vacancy.notifyAll();
  }
}

export async function readInWorker<Result>(
  script: WorkerScript,
  source: OpenedSource,
  { signal, progress }: TaskContext,
  options?: unknown,
): Promise<Reading<Result>> {
  const files = await source.files();
  return inOwnWorker(script, signal, async (reader: Handle<ReaderService>) => {
    progress({ phase: 'read', fraction: 0 });
    const start = performance.now();
    const result = await reader.run({}, 'read', files, source.findCompanion, options);
    progress({ phase: 'read', fraction: 1 });
    return { result: result as Result, ms: performance.now() - start };
  });
}
