import type { Work } from './work.js';

/** Work with the milliseconds that its steps take, without the waits between them. */
export function* timed<Result>(work: Work<Result>): Work<{ result: Result; ms: number }> {
  for (let ms = 0; ;) {
    const start = performance.now();
    const step = work.next();
    ms += performance.now() - start;
    if (step.done) return { result: step.value, ms };
    yield step.value;
  }
}
