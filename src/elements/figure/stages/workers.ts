import { decoderScript } from '#decoders/script';
import { FigureError, toFigureError } from '../../../core/errors.js';
import { connect, WorkerLostError, type StartWorker } from '../../../core/threads/connection.js';
import { WorkerPool } from '../../../core/threads/pool.js';
import type { Page } from '../../../workers/entry.js';
import { watched } from './watchdog.js';

/** Imports a worker's string module, as `() => import('#workers/splat')`. */
export type WorkerScript = () => Promise<{ default: string }>;

/** More would cost memory, since each holds its own copy of a model, and few pages have the cores. */
const MAX_WORKERS = 4;

const blocked = (): FigureError =>
  new FigureError(
    'unsupported',
    'This page does not let the figure start a Web Worker. Add "worker-src blob:" to its content security policy.',
  );

/** A missing decoder names itself. Any other part that fails to arrive is a chunk of the modules. */
export function missingPart(thrown: unknown): never {
  if (thrown instanceof FigureError) throw thrown;
  throw new FigureError('fetch', 'A part of cgfigs could not be fetched. Check the connection and reload.');
}

function crashed(cause: string): FigureError {
  const { code, message } = toFigureError(new Error(cause));
  return new WorkerLostError(code, message);
}

const silenced = (): FigureError =>
  new WorkerLostError(
    'limit',
    'The browser ended the figure’s worker, most likely for want of memory. Close other tabs and try again, or use a smaller file.',
  );

/** Only a worker started from a string runs on file://, from another origin and in a sandboxed iframe. */
const fromScript =
  (script: WorkerScript): StartWorker =>
  async (owner, lifetime) => {
    const { signal } = lifetime;
    const { default: text } = await script().catch(missingPart);
    signal.throwIfAborted();
    const url = URL.createObjectURL(new Blob([text], { type: 'text/javascript' }));
    signal.addEventListener('abort', () => URL.revokeObjectURL(url));
    let worker: Worker;
    try {
      worker = new Worker(url, { name: url });
    } catch {
      throw blocked();
    }
    signal.addEventListener('abort', () => worker.terminate());
    // A blocked worker gives only this event, late and with no message.
    worker.onerror = (event) => {
      event.preventDefault();
      lifetime.abort(event.message ? crashed(event.message) : blocked());
    };
    const page: Page = { ...owner, decoderScript: (name) => decoderScript(name).catch(missingPart) };
    return watched(connect(worker, page, signal), url, signal, () => lifetime.abort(silenced()));
  };

/** One algorithm's workers, shared by all the elements on a page. Make one, beside the element's class. */
export const workerPool = <Service>(
  script: WorkerScript,
  capacity = Math.min(globalThis.navigator?.hardwareConcurrency ?? 1, MAX_WORKERS),
): WorkerPool<Service> => new WorkerPool(fromScript(script), capacity);
