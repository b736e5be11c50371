import type { Host } from '../../../core/threads/protocol.js';

const CHECK_EVERY_MS = 1000;
/** Checks that a worker may miss while it owes an answer. Counting checks leaves out the time that a laptop sleeps. */
const ALLOWED_MISSES = { withLocks: 8, withoutLocks: 300 };

/** Undefined where the page and its workers share no locks: on disk, in a sandbox and over plain HTTP. */
async function holdsLock(name: string): Promise<boolean | undefined> {
  if (location.protocol === 'file:') return undefined;
  const locks = await navigator.locks?.query().catch(() => undefined);
  return locks && [...locks.held!, ...locks.pending!].some((lock) => lock.name === name);
}

/**
 * No event tells that the browser has ended a worker. One that owes an answer, and does not hold the lock of a busy
 * worker (see workers/entry.ts), is taken to be dead.
 */
export function watched(host: Host, name: string, lifetime: AbortSignal, onSilence: () => void): Host {
  let owed = 0;
  let misses = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function check(): Promise<void> {
    const isBusy = await holdsLock(name);
    timer = undefined;
    if (owed === 0 || lifetime.aborted) return;
    misses = isBusy ? 0 : misses + 1;
    if (misses > ALLOWED_MISSES[isBusy === undefined ? 'withoutLocks' : 'withLocks']) onSilence();
    else timer = setTimeout(check, CHECK_EVERY_MS);
  }

  return {
    start: (...args) => host.start(...args),
    end: (...args) => host.end(...args),
    close: (...args) => host.close(...args),
    advance(...args) {
      owed++;
      timer ??= setTimeout(check, CHECK_EVERY_MS);
      return host.advance(...args).finally(() => {
        owed--;
        misses = 0;
      });
    },
  };
}
