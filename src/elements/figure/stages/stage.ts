import { WorkerLostError } from '../../../core/threads/connection.js';
import type { Progress } from '../../../core/work.js';
import { Condition, unlessAborted } from '../../../core/async.js';
import { sameItems } from '../memo.js';
import type { RunControl, Turn } from './run-control.js';

export interface TaskContext {
  /** Aborted when the work is superseded or its element is gone, even if it has finished by then. */
  signal: AbortSignal;
  /** Moves the progress bar, and sends `cg-progress` once the current picture is on screen. */
  progress(progress: Progress): void;
}

export interface StageContext extends TaskContext {
  /** Long work awaits this before each slice. It waits while the figure is paused, or after a 'stop'. */
  turn(): Promise<Turn>;
  /** For handles that belong to the run's value. Aborted when the run comes to nothing, or its value is replaced. */
  lifetime: AbortSignal;
}

export interface StageSpec<Inputs extends readonly unknown[], Value> {
  /** All that the work depends on, compared by identity. Undefined while something is still missing. */
  inputs(): Inputs | undefined;
  run(inputs: Inputs, context: StageContext): Value | Promise<Value>;
}

/** What a stage needs of its pipeline. */
interface StageOwner {
  runControl: RunControl;
  reporter(signal: AbortSignal): TaskContext['progress'];
  /** Sets or clears the stage's current error. */
  setError(stage: object, thrown: unknown): void;
  /** A run has ended. */
  changed(): void;
  /** A run has begun or has come to wait. */
  activityChanged(): void;
}

/**
 * One part of an element's work, run again whenever its inputs change. A newer request aborts the run in
 * flight and starts when that has returned, so at most one is in flight and the newest wins.
 */
export class Stage<Value = unknown> {
  /** The result of the last run that succeeded. A failure leaves it in place. */
  value: Value | undefined;

  readonly #spec: StageSpec<readonly unknown[], Value>;
  readonly #owner: StageOwner;
  readonly #resumed = new Condition();
  #inputs: readonly unknown[] | undefined;
  #abort = new AbortController();
  #valueLifetime: AbortController | undefined;
  #hasLostWorker = false;
  #state: 'idle' | 'running' | 'waiting' = 'idle';
  #takesTurns = false;

  constructor(spec: StageSpec<readonly unknown[], Value>, owner: StageOwner) {
    this.#spec = spec;
    this.#owner = owner;
  }

  /** Running, and not held by a pause or a stop. */
  get busy(): boolean {
    return this.#state === 'running' || (this.#state === 'waiting' && !this.held);
  }

  /** Its work waits, because the figure is paused or stopped. */
  get held(): boolean {
    return this.#state === 'waiting' && !this.#owner.runControl.hasTurn && !this.#abort.signal.aborted;
  }

  /** Starts, restarts or resumes the work, as its inputs and the run control now demand. */
  review(): void {
    const inputs = this.#spec.inputs();
    if (sameItems(inputs, this.#inputs)) return this.#resumed.notifyAll();
    this.#abort.abort();
    this.#inputs = undefined;
    this.#owner.setError(this, undefined);
    if (inputs && this.#state === 'idle') void this.#run(inputs);
  }

  retryIfLost(): boolean {
    if (!this.#hasLostWorker) return false;
    this.#hasLostWorker = false;
    this.#inputs = undefined;
    return true;
  }

  /** Lets go of all that the work holds. Unfinished work starts again at the next review. */
  suspend(): void {
    this.#abort.abort();
    if (this.#state !== 'idle') this.#inputs = undefined;
  }

  async #run(inputs: readonly unknown[]): Promise<void> {
    const { signal } = (this.#abort = new AbortController());
    const lifetime = new AbortController();
    this.#inputs = inputs;
    this.#hasLostWorker = false;
    this.#state = 'running';
    this.#owner.activityChanged();
    try {
      const context = {
        signal,
        progress: this.#owner.reporter(signal),
        turn: () => this.#turn(signal),
        lifetime: lifetime.signal,
      };
      const value = await this.#spec.run(inputs, context);
      if (signal.aborted) lifetime.abort();
      else this.#accept(value, lifetime);
    } catch (thrown) {
      lifetime.abort();
      // A setting may have changed since the last review, and superseded work never fails a figure.
      const isCurrent = !signal.aborted && sameItems(this.#spec.inputs(), inputs);
      if (isCurrent) this.#owner.setError(this, thrown);
      else this.#inputs = undefined;
      this.#hasLostWorker = isCurrent && thrown instanceof WorkerLostError;
    }
    // A stop is meant for the work at hand, not for what supersedes it.
    if (this.#takesTurns && signal.aborted && this.#owner.runControl.stopped) this.#owner.runControl.reset();
    this.#takesTurns = false;
    this.#state = 'idle';
    this.#owner.changed();
  }

  #accept(value: Value, lifetime: AbortController): void {
    this.#valueLifetime?.abort();
    this.#valueLifetime = lifetime;
    this.value = value;
  }

  async #turn(signal: AbortSignal): Promise<Turn> {
    this.#takesTurns = true;
    signal.throwIfAborted();
    while (!this.#owner.runControl.hasTurn) {
      this.#state = 'waiting';
      this.#owner.activityChanged();
      await unlessAborted(this.#resumed.wait(), signal);
    }
    this.#state = 'running';
    return this.#owner.runControl.takeTurn();
  }
}
