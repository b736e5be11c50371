import { delay, unlessAborted } from '../../core/async.js';
import { progressOf } from '../../core/slices.js';
import type { SplatRequest, SplatResult } from '../../core/splat/service/model.js';
import type { StageContext, TaskContext } from '../figure/stages/stage.js';
import type { SplatPicture } from './draw/renderer.js';
import type { Model } from './models.js';
import { fillLoad, SplatBudget } from './splat-budget.js';
import { drawsOf, passesOf, type FramePlan, type SplatFrame } from './splat-frame.js';

interface Screen {
  /** Resolves when the scheduler's current frames are drawn. */
  present(): Promise<void>;
  /** Whether parts that were drawn earlier are still there. */
  keepsDrawing(): boolean;
}

/** The camera is at rest once it has been still for this long. */
const REST_MS = 150;
/** Each pass of refinement divides the pixel size by this. All before the last then cost a fifth as much as it. */
const REFINEMENT = 2.5;
/** A part of a slow frame is this many budgets' work: more would delay the user, and less the picture. */
const PART_BUDGETS = 2;
/** A first frame of more budgets' work than this is drawn in parts, while a coarse one shows. */
const SLOW_BUDGETS = 8;

function frameOf(model: Model, plan: FramePlan, splats: SplatResult, start: number): SplatFrame {
  const request = { ...plan.request, pixelSize: splats.pixelSize };
  return { ...plan, model, request, splats, traverseMs: performance.now() - start };
}

/** The cut that a plan asks for, with all the pages that it needs. Adaptive detail is taken at its final size. */
export async function fullFrame(
  model: Model,
  plan: FramePlan,
  { signal, progress }: Partial<TaskContext> = {},
  showPartial?: (frame: SplatFrame) => Promise<void>,
): Promise<SplatFrame> {
  const start = performance.now();
  const { pixelSize } = plan.request;
  const request: SplatRequest = {
    isAdaptive: pixelSize === undefined,
    ...plan.request,
    pixelSize: pixelSize ?? 1,
  };
  const splats = await model.handle.run(
    {
      signal,
      progress: (step) => step.phase === 'fetch' && progress?.(step),
      onPartial: (partial) => showPartial?.(frameOf(model, plan, partial, start)),
    },
    'splats',
    request,
  );
  signal?.throwIfAborted();
  return frameOf(model, plan, splats, start);
}

/** No parent in the cut is wider than a pixel, so to refine would change nothing. */
const isFinest = ({ coarsest, lacks }: SplatResult): boolean => coarsest <= 1 && !lacks;

const atPixelSize = (plan: FramePlan, pixelSize: number): FramePlan => ({
  ...plan,
  request: { ...plan.request, pixelSize, isAdaptive: true },
});

/** Gets cuts from the worker and onto the screen, giving the GPU only a budget or two of work at each refresh. */
export class FrameScheduler {
  readonly budget = new SplatBudget();
  /** The one on screen. */
  frame: SplatFrame | undefined;
  /** The frame that is being drawn out of sight, and how far. */
  next: SplatPicture['next'];

  readonly #screen: Screen;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  /** Shows the plan: as it is if its detail is fixed, and otherwise coarsely at first. */
  show(model: Model, plan: FramePlan, inMotion: boolean, context: StageContext): Promise<void> {
    return plan.request.pixelSize === undefined
      ? this.#showAdaptive(model, plan, inMotion, context)
      : this.#showFixed(model, plan, inMotion, context);
  }

  async #showFixed(model: Model, plan: FramePlan, inMotion: boolean, context: StageContext): Promise<void> {
    // In motion every request is superseded before it is drawn, so its first picture must outlive it.
    const signal = inMotion ? undefined : context.signal;
    const onDrawn = (fraction: number): void => context.progress({ phase: 'draw', fraction });
    const frame = await (model.qs
      ? this.#quickFrame(model, plan, Infinity, inMotion, signal)
      : fullFrame(model, plan, { signal }));
    const budget = this.#budgetFor(plan);
    if (!this.frame && frame.splats.count > SLOW_BUDGETS * budget)
      await this.#present(
        await this.#quickFrame(model, atPixelSize(plan, this.budget.pixelSize), budget, false, signal),
      );
    await this.#presentInParts(frame, signal, onDrawn);
    if (frame.splats.lacks)
      await this.#presentInParts(await this.#fullFrame(model, plan, context), context.signal, onDrawn);
  }

  async #showAdaptive(
    model: Model,
    plan: FramePlan,
    inMotion: boolean,
    context: StageContext,
  ): Promise<void> {
    const { signal } = context;
    const size = inMotion ? this.budget.affordable(plan.size) : plan.size;
    const quickPlan = atPixelSize({ ...plan, size }, this.budget.pixelSize);
    const coarse = await this.#quickFrame(
      model,
      quickPlan,
      this.#budgetFor(plan),
      inMotion,
      inMotion ? undefined : signal,
    );
    const { coarsest, pixelSize, lacks } = coarse.splats;
    this.budget.recordCut(pixelSize, drawsOf(coarse));
    await this.#present(coarse);
    const isFinal = isFinest(coarse.splats);
    if (isFinal && size.pixelRatio === plan.size.pixelRatio) return;
    if (inMotion) await unlessAborted(delay(REST_MS), signal);
    if (isFinal) await this.#presentInParts({ ...coarse, size: plan.size }, signal);
    else await this.#refine(model, plan, lacks ? REFINEMENT * pixelSize : coarsest, context);
  }

  /** From a picture whose splats are `fromSize` pixels wide down to one pixel, in passes. */
  async #refine(model: Model, plan: FramePlan, fromSize: number, context: StageContext): Promise<void> {
    const { signal, progress, turn } = context;
    const passes = Math.max(1, Math.round(Math.log(fromSize) / Math.log(REFINEMENT)));
    const report = (pass: number): void => progress(progressOf('refine', pass, passes));
    for (let pass = 0; pass < passes; pass++) {
      report(pass);
      // A user who is stepping through the levels may be paused, and still wants to see each whole.
      if (plan.request.maxDepth === undefined && (await turn()) === 'stop') return;
      const askedSize = REFINEMENT ** (passes - 1 - pass);
      const frame = await this.#fullFrame(model, atPixelSize(plan, askedSize), context);
      const { leaves, count, pixelSize } = frame.splats;
      // A streamed model gives a larger size than was asked for once it has enough splats.
      const isFinal = askedSize === 1 || pixelSize > askedSize || isFinest(frame.splats);
      // A cut that is mostly leaves takes nearly as long to draw as the last one.
      if (!isFinal && leaves > count / 2) continue;
      await this.#presentInParts(frame, signal, (share) => report(pass + share));
      if (isFinal) break;
    }
    report(passes);
  }

  #budgetFor({ panes, shape }: FramePlan): number {
    return this.budget.splats / (panes.length * passesOf(shape));
  }

  /** One message to the worker, since each further one can cost a refresh of the screen. It never waits for pages. */
  async #quickFrame(
    model: Model,
    plan: FramePlan,
    budget: number,
    readsAhead: boolean,
    signal?: AbortSignal,
  ): Promise<SplatFrame> {
    const start = performance.now();
    const splats = await model.handle.run(
      { signal },
      'quickSplats',
      plan.request as SplatRequest,
      budget,
      readsAhead,
    );
    signal?.throwIfAborted();
    return frameOf(model, plan, splats, start);
  }

  #fullFrame(model: Model, plan: FramePlan, context: StageContext): Promise<SplatFrame> {
    return fullFrame(model, plan, context, (partial) => this.#presentInParts(partial, context.signal));
  }

  /** `onDrawn` gets the share that is done after each part. */
  async #presentInParts(
    frame: SplatFrame,
    signal?: AbortSignal,
    onDrawn?: (share: number) => void,
  ): Promise<void> {
    const load = Math.max(drawsOf(frame), fillLoad(frame.size));
    const shareOfPart = (): number => (PART_BUDGETS * this.budget.splats) / load;
    try {
      // The parts are drawn behind the frame on screen, so with none there it is drawn whole.
      for (
        let share = shareOfPart();
        share < 1 && this.frame && this.#screen.keepsDrawing();
        share += shareOfPart()
      ) {
        this.next = { frame, draws: Math.ceil(share * drawsOf(frame)) };
        await this.#screen.present();
        signal?.throwIfAborted();
        onDrawn?.(share);
      }
    } finally {
      this.next = undefined;
    }
    await this.#present(frame);
  }

  #present(frame: SplatFrame): Promise<void> {
    this.frame = frame;
    return this.#screen.present();
  }
}
