import type { FigureHost } from '../host.js';

/** What long work should do next: a slice of work, one step of the algorithm, or wrap up. */
export type Turn = 'run' | 'step' | 'stop';

/** Play, pause, step and stop. Whether it is paused is the element's `paused` and nothing else. */
export class RunControl {
  readonly #host: FigureHost;
  #stepsOwed = 0;
  /** A stop is `heard` once the work has had its last turn. */
  #stop: 'none' | 'asked' | 'heard' = 'none';

  constructor(host: FigureHost) {
    this.#host = host;
  }

  get stopped(): boolean {
    return this.#stop !== 'none';
  }

  get running(): boolean {
    return !this.#host.paused && !this.stopped;
  }

  get hasTurn(): boolean {
    return this.running || this.#stepsOwed > 0 || this.#stop === 'asked';
  }

  /** Only while `hasTurn`. */
  takeTurn(): Turn {
    if (this.#stop === 'asked') {
      this.#stop = 'heard';
      return 'stop';
    }
    if (this.#stepsOwed === 0) return 'run';
    this.#stepsOwed--;
    return 'step';
  }

  play(): void {
    this.reset();
    this.#host.paused = false;
    this.#host.changed();
  }

  step(): void {
    this.#stop = 'none';
    this.#stepsOwed++;
    this.#host.paused = true;
    this.#host.changed();
  }

  stop(): void {
    this.#stepsOwed = 0;
    if (!this.stopped) this.#stop = 'asked';
    this.#host.changed();
  }

  /** Steps and stops are meant for the work at hand, so they end with it. */
  reset(): void {
    this.#stepsOwed = 0;
    this.#stop = 'none';
  }
}
