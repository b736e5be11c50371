import type { Progress, Work } from './work.js';

/** For a loop that cannot be sliced in advance: `yield progressOf('write', written, total)`. */
export const progressOf = (phase: string, done: number, total: number): Progress => ({
  phase,
  fraction: Math.min(1, done / total),
});

/** A loop over `count` items as work: `run` gets one range of at most `perStep` items in each step. */
export function* inSlices(
  phase: string,
  count: number,
  run: (start: number, end: number) => void,
  perStep = 1 << 16,
): Work<void> {
  for (let start = 0; start < count; start += perStep) {
    const end = Math.min(count, start + perStep);
    run(start, end);
    yield { phase, fraction: end / count };
  }
}

/** Reports `work` as the stretch from `from` to `to` of one phase, whatever phase it names itself. */
export function* asPartOf<Result>(phase: string, from: number, to: number, work: Work<Result>): Work<Result> {
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    yield { phase, fraction: Math.min(to, from + (to - from) * step.value.fraction) };
  }
}

/** A loop over the numbers below `count` as work, with `perStep` of them in each step. */
export const forEachIndex = (
  phase: string,
  count: number,
  perStep: number,
  handle: (index: number) => void,
): Work<void> =>
  inSlices(
    phase,
    count,
    (start, end) => {
      for (let index = start; index < end; index++) handle(index);
    },
    perStep,
  );

/** `items.forEach(handle)` as work, with `perStep` items in each step. */
export const forEachInSlices = <Item>(
  phase: string,
  items: readonly Item[],
  perStep: number,
  handle: (item: Item, index: number) => void,
): Work<void> => forEachIndex(phase, items.length, perStep, (index) => handle(items[index], index));

/** `items.map(workFor)` as one phase, in which each item's work has an equal share unless `shareOf` says otherwise. */
export function* mapWork<Item, Result>(
  phase: string,
  items: readonly Item[],
  workFor: (item: Item, index: number) => Work<Result>,
  shareOf: (item: Item) => number = () => 1,
): Work<Result[]> {
  const total = items.reduce((sum, item) => sum + shareOf(item), 0);
  const results: Result[] = [];
  let done = 0;
  for (const [index, item] of items.entries()) {
    const from = done / total;
    done += shareOf(item);
    results.push(yield* asPartOf(phase, from, done / total, workFor(item, index)));
    yield { phase, fraction: done / total };
  }
  return results;
}

/** An algorithm that pauses with a plain `yield`, about `count` times in all, as work. */
export function* countingYields<Result>(
  phase: string,
  count: number,
  steps: Generator<void, Result>,
): Work<Result> {
  for (let done = 1, step = steps.next(); ; done++, step = steps.next()) {
    if (step.done) return step.value;
    yield progressOf(phase, done, count);
  }
}

/**
 * Splits one phase into named steps, each with its share of the time, so that an algorithm's own lines only
 * name the step: `const step = stepsOf('build', { sort: 1, split: 4 })`, then `yield* step('sort', work)`.
 */
export function stepsOf<Name extends string>(
  phase: string,
  shares: Record<Name, number>,
): <Result>(name: Name, work: Work<Result>) => Work<Result> {
  const names = Object.keys(shares) as Name[];
  const sumOf = (some: Name[]): number => some.reduce((sum, name) => sum + shares[name], 0);
  return (name, work) => {
    const before = sumOf(names.slice(0, names.indexOf(name)));
    return asPartOf(phase, before / sumOf(names), (before + shares[name]) / sumOf(names), work);
  };
}

/**
 * For work whose length is not known beforehand, such as rounds that go on until nothing changes. Whatever it yields
 * counts as one step. It is reported as half done after `halfway` steps, and comes ever nearer to its end.
 */
export function* openEnded<Result>(
  phase: string,
  halfway: number,
  work: Generator<unknown, Result, void>,
): Work<Result> {
  for (let steps = 1, step = work.next(); ; steps++, step = work.next()) {
    if (step.done) return step.value;
    yield { phase, fraction: steps / (steps + halfway) };
  }
}
