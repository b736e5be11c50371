import { Condition } from '../../../core/async.js';
import type { FigureHost } from '../host.js';
import type { VisibilityController } from '../visibility.js';
import { Stage, type StageSpec } from './stage.js';
import type { Status } from '../status.js';
import { RunControl } from './run-control.js';

interface PipelineParts {
  visibility: VisibilityController;
  status: Status;
  whenDrawn(): Promise<void>;
  /** All work has finished without failing, and its picture is drawn. */
  onDone(): void;
}

/** Runs an element's stages as its settings change, and knows when they have settled. */
export class Pipeline {
  readonly runControl: RunControl;

  readonly #host: FigureHost;
  readonly #parts: PipelineParts;
  readonly #stages: Stage[] = [];
  readonly #activity = new Condition();
  #revision = 0;
  #isReviewDue = false;
  #settling: Promise<void> | undefined;

  constructor(host: FigureHost, parts: PipelineParts) {
    this.#host = host;
    this.#parts = parts;
    this.runControl = new RunControl(host);
    parts.visibility.onSleep(() => this.#stages.forEach((stage) => stage.suspend()));
  }

  get busy(): boolean {
    return this.#stages.some((stage) => stage.busy);
  }

  add<Inputs extends readonly unknown[], Value>(spec: StageSpec<Inputs, Value>): Stage<Value> {
    const { status } = this.#parts;
    const stage = new Stage(spec, {
      runControl: this.runControl,
      reporter: (signal) => status.reporter(signal),
      setError: (key, thrown) => status.setError(key, thrown),
      changed: () => {
        this.#host.changed();
        this.#activity.notifyAll();
      },
      activityChanged: () => {
        this.#host.requestUpdate();
        this.#activity.notifyAll();
      },
    });
    this.#stages.push(stage);
    return stage;
  }

  /** The figure is to settle anew, and then send `cg-done`. */
  changed(): void {
    this.#revision++;
    if (this.#parts.visibility.awake) void this.settled();
    this.reviewSoon();
  }

  /** Lets each stage look at its inputs again. The figure stays settled unless one of them has changed. */
  reviewSoon(): void {
    if (this.#isReviewDue) return;
    this.#isReviewDue = true;
    // Waiting for Lit's update gathers settings that change together into one review.
    void this.#host.updateComplete.then(() => this.#review());
  }

  /** Work that failed only because its worker died is run again at the next review. True if there is any. */
  retryLostWork(): boolean {
    return this.#stages.filter((stage) => stage.retryIfLost()).length > 0;
  }

  /** Resolves when the newest settings are computed and drawn, are paused or stopped, or have failed. */
  settled(): Promise<void> {
    return (this.#settling ??= this.#settle());
  }

  #review(): void {
    this.#isReviewDue = false;
    if (this.#parts.visibility.awake) for (const stage of this.#stages) stage.review();
  }

  async #settle(): Promise<void> {
    const { visibility, status, whenDrawn, onDone } = this.#parts;
    const failuresBefore = status.failures;
    let revision;
    do {
      revision = this.#revision;
      await this.#host.updateComplete;
      this.#review();
      while (this.busy) await this.#activity.wait();
      if (revision !== this.#revision) continue;
      await whenDrawn();
      visibility.measure();
    } while (revision !== this.#revision || this.busy);

    this.#settling = undefined;
    status.progress = undefined;
    const isHeld = this.#stages.some((stage) => stage.held);
    const isPaused = isHeld && !this.runControl.stopped;
    if (!isHeld) this.runControl.reset();
    if (visibility.awake && !isPaused && status.failures === failuresBefore) onDone();
  }
}
