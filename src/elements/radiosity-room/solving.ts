import type { PatchView } from '../../core/radiosity/display/inspection.js';
import type { Drawing } from '../../core/radiosity/display/surfaces.js';
import type { SavedRoom } from '../../core/radiosity/files/saved-room.js';
import { meshingMaterials } from '../../core/radiosity/scene/scene.js';
import {
  holdSolver,
  startWithPreview,
  type HeldRun,
  type HeldSolver,
  type Preview,
  type RadiosityService,
} from '../../core/radiosity/service.js';
import { savedProgressOf } from '../../core/radiosity/files/saved-progress.js';
import type { SolverStatus } from '../../core/radiosity/solver.js';
import type { Handle } from '../../core/threads/handle.js';
import type { DrawnRoomFile } from '../../workers/drawn-room.js';
import type { StageContext, TaskContext } from '../figure/stages/stage.js';
import type { Place } from '../radiosity/picking.js';

/** All that decides the light. */
export interface Problem extends Pick<SavedRoom, 'scene' | 'options' | 'materials' | 'lights'> {
  file: DrawnRoomFile;
}

/** What is on screen. It is enough to save the room, and to go on in another worker. */
export interface Shown {
  file: DrawnRoomFile;
  room: SavedRoom;
  drawing: Drawing;
  /** The patches that shot last. */
  shooters?: Uint32Array;
  /** A rough picture, shown while a large room is prepared. */
  isPreview?: boolean;
}

/** With the mesh whose elements have its densities. */
export type InspectedPatch = PatchView & { drawing: Drawing };

interface SolvingParts {
  /** Those that hold the problem's solver. */
  workersFor(problem: Problem): Handle<RadiosityService>[];
  displayEvery(): number | undefined;
  /** The next turn would wait. */
  isHeld(): boolean;
  /** Resolves when `shown` is on screen. */
  present(warnings: string[]): Promise<void>;
  notify(notice: string): void;
}

interface Held<Value> {
  problem: Problem;
  handle: Handle<Value>;
  lifetime: AbortController;
}

type Run = Omit<Held<HeldRun>, 'lifetime'>;

const PICTURE_EVERY_MS = 200;
/** Where pictures are slow they are also few: the wait for the next is this many times what the last one took. */
const PICTURE_SPACING = 3;
/** After an edit the old picture stays this long, in which the new one is usually finished. */
const PATIENCE_MS = 800;

type Lit = Omit<Problem, 'file'>;

const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

const haveOneSolver = (a: Lit | undefined, b: Lit): a is Lit =>
  a?.scene === b.scene && isSame(a.options, b.options);

const haveOneLight = <Some extends Lit>(a: Some | undefined, b: Lit): a is Some =>
  haveOneSolver(a, b) && isSame([a.materials, a.lights], [b.materials, b.lights]);

const meshingOf = ({ scene, materials, lights }: Lit): unknown => [
  meshingMaterials(scene, materials),
  lights,
];

const haveOneMesh = (a: Lit | undefined, b: Lit): boolean =>
  haveOneSolver(a, b) && isSame(meshingOf(a), meshingOf(b));

const roomOf = (
  { scene, options, materials, lights }: Problem,
  progress: Omit<SavedRoom, keyof Lit>,
): SavedRoom => ({
  ...{ scene, options, materials, lights },
  ...progress,
});

/** Drives a solver in the workers a slice at a time, and takes its pictures. */
export class Solving {
  shown: Shown | undefined;
  /** The newest report of the work in hand, which is ahead of the picture. */
  status: SolverStatus | undefined;
  ms: Record<string, number> = {};

  readonly #parts: SolvingParts;
  /** The solver outlives any one request, so that an edit does not start it again. */
  #solver: Held<HeldSolver> | undefined;
  #run: Held<HeldRun> | undefined;
  /** Settles when the request in hand has its run, or has failed. */
  #starting: Promise<unknown> = Promise.resolve();
  #isSolving = false;
  /** The last drawing that came from a run, so that it is not sent again. */
  #received: { problem: Problem; drawing: Drawing } | undefined;
  #warnings: string[] = [];

  constructor(parts: SolvingParts) {
    this.#parts = parts;
  }

  /** Whether the picture is of this problem, at whatever stage. */
  shows(problem: Problem): boolean {
    return haveOneLight(this.shown?.room, problem) && !this.shown!.isPreview;
  }

  async solve(problem: Problem, stopAfter: number, isReplay: boolean, context: StageContext): Promise<void> {
    const { file } = problem;
    const earlier = [this.shows(problem) ? this.shown!.room : undefined, file.saved];
    const kept = earlier.find(
      (room) => !isReplay && haveOneLight(room, problem) && room.state.history.length <= stopAfter,
    );
    const isEdit = this.shown?.file === file && !isReplay;
    if (!kept || kept !== this.shown?.room) [this.ms, this.status] = [{}, undefined];
    const saved = kept && savedProgressOf(kept);
    // A room that no solver can take up is as finished as it will ever be.
    if (kept && kept !== this.shown?.room)
      await this.#present(
        { file, drawing: file.drawing!, room: saved ? kept : { ...kept, isFinished: true } },
        [],
      );
    if (kept && (!saved || kept.isFinished || kept.state.history.length === stopAfter)) return;

    this.#isSolving = true;
    try {
      const starting = this.#start(problem, kept, !kept && stopAfter > 0, context);
      this.#starting = starting.catch(() => {});
      const run = await starting;
      const now = await this.#advance(run, 0, 'shoot', context);
      if (kept && now.shots !== kept.state.history.length)
        this.#parts.notify(`${file.name} was saved with another mesh, so its light is computed afresh.`);
      // A preview is a better picture than the first shots are.
      const patience = isEdit || this.shown?.isPreview ? PATIENCE_MS : 0;
      await this.#shoot(problem, run, { stopAfter, patience }, context);
    } finally {
      this.#isSolving = false;
    }
  }

  inspect(problem: Problem, place: Place, { signal }: TaskContext): Promise<InspectedPatch | undefined> {
    return this.#withRun(problem, { signal, progress() {} }, async (run, context) => {
      const patch =
        run.problem.scene === problem.scene ? await this.#patchNear(run, place, context) : undefined;
      if (patch === undefined) return undefined;
      return {
        ...(await run.handle.run(context, 'inspect', patch)),
        drawing: await this.#drawingOf(run, context),
      };
    });
  }

  formFactors(problem: Problem, context: TaskContext): Promise<Blob> {
    return this.#withRun(problem, context, ({ handle }, options) => handle.run(options, 'formFactors'));
  }

  /** Of the first patch, if no place is given. */
  hemicubeCells(problem: Problem, place: Place | undefined, context: TaskContext): Promise<Blob> {
    return this.#withRun(problem, context, async (run, options) => {
      const patch = place ? await this.#patchNear(run, place, options) : undefined;
      return run.handle.run(
        options,
        'hemicubeCells',
        patch ?? (await this.#drawingOf(run, options)).mesh.patches[0],
      );
    });
  }

  /** In the run's own mesh, which is not that of the picture if the room was saved by an earlier solver. */
  async #patchNear(run: Run, place: Place, context: TaskContext): Promise<number | undefined> {
    const { patchNear } = await import('../radiosity/picking.js');
    return patchNear((await this.#drawingOf(run, context)).mesh, place);
  }

  #solverFor(problem: Problem): Handle<HeldSolver> {
    if (haveOneSolver(this.#solver?.problem, problem)) return this.#solver!.handle;
    this.#solver?.lifetime.abort();
    const lifetime = new AbortController();
    this.#solver = {
      problem,
      lifetime,
      handle: holdSolver(this.#parts.workersFor(problem), lifetime.signal, problem),
    };
    return this.#solver.handle;
  }

  #newRun(problem: Problem, from: SavedRoom | undefined): Held<HeldRun> {
    this.#run?.lifetime.abort();
    const lifetime = new AbortController();
    const { materials, lights } = problem;
    const handle = this.#solverFor(problem).hold(
      lifetime.signal,
      'start',
      { materials, lights },
      from && savedProgressOf(from),
    );
    return (this.#run = { problem, lifetime, handle });
  }

  async #start(
    problem: Problem,
    from: SavedRoom | undefined,
    mayPreview: boolean,
    { signal, progress }: TaskContext,
  ): Promise<Handle<HeldRun>> {
    const { file } = problem;
    const [{ handle }, solver] = [this.#newRun(problem, from), this.#solverFor(problem)];
    const describe = async (): Promise<void> => {
      ({ warnings: this.#warnings } = await solver.run({ signal }, 'describe'));
      signal.throwIfAborted();
    };
    const show = ({ drawing, lighting }: Preview): void => {
      const room = roomOf(problem, {
        solution: { mesh: drawing.mesh, lighting },
        state: { history: [], received: [], unshot: [] },
        isFinished: false,
      });
      // The worker goes on while the preview is drawn.
      describe()
        .then(() => this.#present({ file, room, drawing, isPreview: true }, this.#warnings))
        .catch(() => {});
    };
    const workers = this.#parts.workersFor(problem);
    const hasPreview = mayPreview && !this.#parts.isHeld();
    await this.#timed(
      'mesh',
      hasPreview
        ? startWithPreview({ workers, solver, run: handle }, problem, { signal, progress, show })
        : handle.make({ signal, progress }),
    );
    await describe();
    return handle;
  }

  /** A solver makes one run at a time, so a task uses that of the request in hand, and starts again if it is replaced. */
  async #withRun<Result>(
    problem: Problem,
    { signal, progress }: TaskContext,
    task: (run: Held<HeldRun>, context: TaskContext) => Promise<Result>,
  ): Promise<Result> {
    for (;;) {
      const starting = this.#starting;
      await starting;
      if (starting !== this.#starting) continue;
      const isUsable =
        this.#isSolving || (haveOneLight(this.#run?.problem, problem) && this.#run!.handle.isMade);
      const run = isUsable
        ? this.#run!
        : this.#newRun(problem, this.shows(problem) ? this.shown!.room : undefined);
      try {
        return await task(run, { signal: AbortSignal.any([signal, run.lifetime.signal]), progress });
      } catch (thrown) {
        if (signal.aborted || !run.lifetime.signal.aborted) throw thrown;
      }
    }
  }

  async #advance(
    run: Handle<HeldRun>,
    lastShot: number,
    phase: string,
    { signal }: TaskContext,
  ): Promise<SolverStatus> {
    const status = await this.#timed(phase, run.run({ signal }, 'advance', lastShot));
    signal.throwIfAborted();
    return (this.status = status);
  }

  async #shoot(
    problem: Problem,
    run: Handle<HeldRun>,
    { stopAfter, patience }: { stopAfter: number; patience: number },
    context: StageContext,
  ): Promise<void> {
    const { displayEvery, isHeld } = this.#parts;
    let now = this.status!;
    let pictured = this.shows(problem) ? this.shown!.room.state.history.length : -1;
    let pictureDue = performance.now() + patience;
    const showProgress = async (): Promise<void> => {
      const start = performance.now();
      await this.#takePicture(problem, run, now.phase === 'done', context);
      pictured = now.shots;
      pictureDue =
        performance.now() + Math.max(PICTURE_EVERY_MS, PICTURE_SPACING * (performance.now() - start));
    };

    while (now.phase !== 'done' && now.shots < stopAfter) {
      if (isHeld() && pictured !== now.shots) await showProgress();
      const turn = await context.turn();
      if (turn === 'stop') continue;
      const { phase, shots } = now;
      const every = turn === 'step' ? 1 : displayEvery();
      const nextPicture = every ? (Math.floor(shots / every) + 1) * every : Infinity;
      // The final gather is one step.
      do {
        now = await this.#advance(run, Math.min(nextPicture, stopAfter), phase, context);
        if (phase === 'gather') context.progress({ phase, fraction: now.fraction });
      } while (turn === 'step' && phase === 'gather' && now.phase === 'gather');
      const isLast = now.phase === 'done' || now.shots === stopAfter;
      const isDue = every ? now.shots === nextPicture : performance.now() >= pictureDue;
      if (isDue && !isLast && pictured !== now.shots) await showProgress();
      // With an interval, each report is of a picture.
      if (phase === 'shoot' && !isLast && (isDue || !every))
        context.progress({ phase, fraction: now.phase === phase ? now.fraction : 1 });
    }
    await showProgress();
    context.progress({ phase: 'shoot', fraction: now.phase === 'shoot' ? now.fraction : 1 });
  }

  async #drawingOf({ problem, handle }: Run, { signal }: TaskContext): Promise<Drawing> {
    if (haveOneMesh(this.#received?.problem, problem)) return this.#received!.drawing;
    const drawing = await handle.run({ signal }, 'drawing');
    signal.throwIfAborted();
    // Another caller may have been quicker, and pictures are compared by identity.
    if (!haveOneMesh(this.#received?.problem, problem)) this.#received = { problem, drawing };
    return this.#received!.drawing;
  }

  async #takePicture(
    problem: Problem,
    run: Handle<HeldRun>,
    isFinished: boolean,
    context: TaskContext,
  ): Promise<void> {
    const { signal } = context;
    const drawing = await this.#timed('draw', this.#drawingOf({ problem, handle: run }, context));
    const { lighting, state, shooters } = await this.#timed('draw', run.run({ signal }, 'snapshot'));
    signal.throwIfAborted();
    const room = roomOf(problem, { solution: { mesh: drawing.mesh, lighting }, state, isFinished });
    await this.#present({ file: problem.file, room, drawing, shooters }, this.#warnings);
  }

  #present(shown: Shown, warnings: string[]): Promise<void> {
    this.shown = shown;
    return this.#parts.present(warnings);
  }

  async #timed<Result>(phase: string, task: Promise<Result>): Promise<Result> {
    const [start, { ms }] = [performance.now(), this];
    const result = await task;
    ms[phase] = (ms[phase] ?? 0) + performance.now() - start;
    return result;
  }
}
