import { unlessAborted } from '../../core/async.js';
import type { Goal } from '../../core/refine/criteria.js';
import type { Moves, Refinement, ReportOptions } from '../../core/refine/refinement.js';
import type { Handle } from '../../core/threads/handle.js';
import type { StageContext, TaskContext } from '../figure/stages/stage.js';
import { drawingFrom, type Drawing } from './drawing.js';
import type { Model } from './models.js';

/** The updates that the plot remembers. */
const HISTORY = 120;
/** A front that is half placed or half reported is of no use, so no signal may cut those calls short. */
const TO_THE_END = {};
/** A code that fits no hierarchy stands for the coarsest mesh. */
const COARSEST = '';

/** What each turn of the figure allows. Undefined leaves it to the worker how many moves fit a step. */
const MOVES_IN_TURN = { run: undefined, step: 1, stop: 0 };

export interface Request {
  goal: Goal;
  /** A new value of either puts the front there first: at that code, or back at the coarsest mesh. */
  front: string;
  rewinds: number;
}

export interface Update extends Moves {
  /** The most triangles that it sent to the GPU for one frame. */
  uploaded: number;
}

export interface RefinerHost {
  isPaused(): boolean;
  /** In seconds. */
  geomorphDuration(): number;
  changed(): void;
  whenDrawn(): Promise<void>;
}

const sum = (earlier: Moves, later: Moves): Moves => ({
  splits: earlier.splits + later.splits,
  collapses: earlier.collapses + later.collapses,
  ms: earlier.ms + later.ms,
  hasArrived: later.hasArrived,
});

/** Drives one model's front in the worker, and keeps the page's copy of its mesh up to date. */
export class Refiner {
  drawing: Drawing | undefined;
  /** The latest updates, oldest first. */
  history: Update[] = [];

  readonly #model: Model;
  readonly #host: RefinerHost;
  #request: Request | undefined;
  /** The code of a front that is held short of its goal. */
  #held: string | undefined;
  /** Puts the front back in a refinement that was made again. */
  #restoring: Promise<void> | undefined;
  #reportedAt = 0;

  constructor(model: Model, host: RefinerHost) {
    this.#model = model;
    this.#host = host;
  }

  /** Whether a pause holds the front short of its goal. */
  get isHeld(): boolean {
    return this.#held !== undefined;
  }

  /** Moves the front to a goal, for as long as the figure is not paused. */
  async follow(request: Request, context: StageContext): Promise<void> {
    const refinement = await this.refinement(context);
    const isPaused = this.#host.isPaused();
    const start = this.#startFor(request, isPaused);
    if (start !== undefined) await refinement.run(TO_THE_END, 'place', request.goal, start);
    let update = await refinement.run(
      TO_THE_END,
      'move',
      MOVES_IN_TURN[isPaused ? 'stop' : 'run'],
      request.goal,
    );
    this.#request = request;
    let isHeld = isPaused;
    while (!update.hasArrived && !context.signal.aborted) {
      isHeld ||= this.#host.isPaused();
      if (isHeld) this.#record(update, await refinement.run(TO_THE_END, 'encode'));
      const turn = await context.turn();
      await this.refinement(context);
      const more = await refinement.run(TO_THE_END, 'move', MOVES_IN_TURN[turn]);
      // The moves after a pause are an update of their own.
      update = isHeld ? more : sum(update, more);
      isHeld = turn !== 'run';
      // How far there is to go is not known, but a front has no more moves than the model has contractions.
      const fraction = (update.splits + update.collapses) / this.#model.contractions;
      if (!isHeld && !update.hasArrived) context.progress({ phase: 'refine', fraction });
    }
    // A superseded update is shown too, or a large front would stand still for as long as the camera moves.
    this.#record(
      update,
      isHeld && !update.hasArrived ? await refinement.run(TO_THE_END, 'encode') : undefined,
    );
  }

  /** Draws the latest update, a frame at a time until its geomorphs have ended. */
  async draw(options: ReportOptions, context: TaskContext): Promise<void> {
    do {
      const refinement = await this.refinement(context);
      const [now, duration] = [performance.now(), 1000 * this.#host.geomorphDuration()];
      const share = duration > 0 ? (now - this.#reportedAt) / duration : Infinity;
      this.#reportedAt = now;
      const report = await refinement.run(TO_THE_END, 'report', options, share);
      const update = this.history.at(-1)!;
      const sent = report.updates.reduce((count, { slots }) => count + slots.length, 0);
      update.uploaded = Math.max(update.uploaded, sent);
      this.drawing = drawingFrom(report, this.drawing?.buffers);
      this.#model.preview = undefined;
      this.#host.changed();
      if (report.isMorphing) await unlessAborted(this.#host.whenDrawn(), context.signal);
    } while (this.drawing.isMorphing);
  }

  /** The refinement in the worker. If it has to be made again, its front goes back to where it was. */
  async refinement({ signal, progress }: Partial<TaskContext> = {}): Promise<Handle<Refinement>> {
    const { refinement } = this.#model;
    if (!refinement.isMade) {
      this.#restoring = undefined;
      await refinement.make({ signal, progress });
    }
    const goal = this.#request?.goal;
    await (this.#restoring ??= goal
      ? refinement.run(TO_THE_END, 'place', goal, this.#held)
      : Promise.resolve());
    return refinement;
  }

  /** The code of the front to start from, if that is not where it is. */
  #startFor({ front, rewinds }: Request, isPaused: boolean): string | undefined {
    const last = this.#request;
    const isRewound = last ? rewinds !== last.rewinds : isPaused && rewinds > 0;
    if (isRewound) return COARSEST;
    if (front && front !== last?.front) return front;
    return isPaused && !last ? COARSEST : undefined;
  }

  #record(moves: Moves, held: string | undefined): void {
    this.#held = held;
    this.history = [...this.history.slice(1 - HISTORY), { ...moves, uploaded: 0 }];
    this.#host.changed();
  }
}
