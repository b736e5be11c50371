// Shares ray tasks with other workers, and never waits for them. Helpers start on a job's tasks as these are added,
// while this worker is still busy with other things. When it wants the results it joins in, and at last does again
// whatever has not come back. So a slow or lost helper costs nothing but its help, and the result is the same with
// any number of them.
import { progressOf } from '../../slices.js';
import type { Work } from '../../work.js';
import type { RayTasks } from './ray-tasks.js';

type Setting = 'setRoom' | 'setLights' | 'setSources';
type Task = Exclude<keyof RayTasks, Setting>;
type Input<Name extends keyof RayTasks> = Parameters<RayTasks[Name]>[0];
type Output<Name extends keyof RayTasks> = ReturnType<RayTasks[Name]>;

/** Calls a method of the `RayTasks` in another worker. */
export type Helper = (method: keyof RayTasks, input: unknown) => Promise<unknown>;

/** Answers are only heard between slices of work, so a helper must have enough tasks to outlast a few. */
const QUEUED = 12;

interface HelperState {
  call: Helper;
  /** Settles when it has had every setting so far. */
  told: Promise<unknown>;
  untold: number;
  queued: number;
  isLost: boolean;
}

/** Tasks of one kind, each of which should take a few milliseconds. */
export class Job<Name extends Task> {
  readonly #method: Name;
  readonly #own: RayTasks;
  readonly #helpers: HelperState[];
  readonly #inputs: Input<Name>[] = [];
  readonly #results: Output<Name>[] = [];
  #done = 0;
  /** The tasks before this one have been taken by somebody. */
  #next = 0;
  #hasJoined = false;

  constructor(method: Name, own: RayTasks, helpers: HelperState[]) {
    this.#method = method;
    this.#own = own;
    this.#helpers = helpers;
  }

  add(input: Input<Name>): void {
    this.#inputs.push(input);
    this.handOut();
  }

  /** In the order in which the tasks were added. */
  *results(phase: string): Work<Output<Name>[]> {
    const count = this.#inputs.length;
    this.#hasJoined = true;
    // What a helper got last, it will do last.
    for (let again = count - 1; this.#done < count;) {
      while (this.#next === count && this.#results[again]) again--;
      const task = this.#next < count ? this.#next++ : again;
      this.handOut();
      this.#keep(task, this.#own[this.#method](this.#inputs[task] as never));
      yield progressOf(phase, this.#done, count);
    }
    return this.#results;
  }

  handOut(): void {
    for (const helper of this.#helpers) {
      // Near the end it gets no more than it can finish while this worker does the rest.
      const hasRoom = (left: number): boolean =>
        left > 0 && helper.queued < (this.#hasJoined ? Math.min(QUEUED, left) : QUEUED);
      while (!helper.isLost && helper.untold === 0 && hasRoom(this.#inputs.length - this.#next)) {
        const task = this.#next++;
        helper.queued++;
        helper.call(this.#method, this.#inputs[task]).then(
          (result) => {
            helper.queued--;
            this.#keep(task, result);
            this.handOut();
          },
          () => (helper.isLost = true),
        );
      }
    }
  }

  #keep(task: number, result: unknown): void {
    if (!this.#results[task]) this.#done++;
    this.#results[task] ??= result as Output<Name>;
  }
}

export class Sharing {
  readonly #own: RayTasks;
  readonly #helpers: HelperState[];
  /** The newest, which may be waiting for a helper to get its settings. */
  #job: Job<Task> | undefined;

  constructor(own: RayTasks, helpers: Helper[]) {
    this.#own = own;
    this.#helpers = helpers.map((call) => ({
      call,
      told: Promise.resolve(),
      untold: 0,
      queued: 0,
      isLost: false,
    }));
  }

  tellAll<Name extends Setting>(method: Name, input: Input<Name>): void {
    this.#own[method](input as never);
    for (const helper of this.#helpers) {
      helper.untold++;
      helper.told = helper.told
        .then(() => helper.isLost || helper.call(method, input))
        .then(
          () => (helper.untold--, this.#job?.handOut()),
          () => (helper.isLost = true),
        );
    }
  }

  start<Name extends Task>(method: Name, inputs: Input<Name>[] = []): Job<Name> {
    const job = new Job(method, this.#own, this.#helpers);
    for (const input of inputs) job.add(input);
    return (this.#job = job);
  }
}
