import { Play } from 'lucide';
import type { Regl } from 'regl';
import type { Box } from '../../core/geometry/bounds.js';
import { focalLength, pixelRay, type Size } from '../../core/geometry/camera.js';
import { add, type Vec3 } from '../../core/geometry/vector.js';
import { DATA_COLORS } from '../../core/splat/color/node-colors.js';
import type { NodeFacts } from '../../core/splat/explain/outline.js';
import type { ExportOptions } from '../../core/splat/export-qs.js';
import type { PickedNode } from '../../core/splat/service/model.js';
import type { SplatService } from '../../core/splat/service/splat-service.js';
import type { Subject } from '../comparison/subject.js';
import type { CameraControls } from '../figure/camera/camera-controls.js';
import type { Point } from '../figure/screen-space.js';
import type { World } from '../figure/camera/camera-rig.js';
import { Observer } from '../figure/camera/observer.js';
import type { Pane } from '../figure/camera/pane.js';
import { AutomaticUp } from '../figure/camera/up-axis.js';
import type { Frame, Renderer } from '../figure/drawing/renderer.js';
import { emit, type Stats } from '../figure/events.js';
import { figureWith } from '../figure/figure.js';
import type { FigureHost } from '../figure/host.js';
import type { Pointer } from '../figure/interaction/input.js';
import { Interned } from '../figure/memo.js';
import type { Markup } from '../figure/output/markup.js';
import type { Exporter } from '../figure/output/output.js';
import { hasWord } from '../figure/settings/settings.js';
import type { StageContext } from '../figure/stages/stage.js';
import { workerPool } from '../figure/stages/workers.js';
import type { Extras } from '../ui/chrome.js';
import { stepTool } from '../ui/toolbar.js';
import { SplatRenderer, type SplatPicture } from './draw/renderer.js';
import { FrameScheduler, fullFrame } from './frame-scheduler.js';
import { legendOf } from './legend.js';
import { Models, type Model } from './models.js';
import { pickCard } from './pick-card.js';
import { remarksOn } from './remarks.js';
import { MEGABYTE, settings } from './settings.js';
import type { FramePlan } from './splat-frame.js';
import { worldOf } from './world.js';

const pool = workerPool<SplatService>(() => import('#workers/splat'));

interface Picked {
  model: Model;
  node: PickedNode;
}

const isOutside = ({ min, max }: Box, point: Vec3): boolean =>
  point.some((value, axis) => value < min[axis] || value > max[axis]);

const camerasOf = ({ request, panes }: FramePlan): string =>
  JSON.stringify([request.view, panes.map(({ view }) => view)]);

/** Draws a mesh or point cloud from a hierarchy of bounding spheres, as QSplat does. */
export class QsplatViewer extends figureWith(settings)<SplatPicture> {
  protected override readonly antialias = false;
  protected override readonly optionalExtensions = [
    'EXT_frag_depth',
    'WEBGL_depth_texture',
    'OES_texture_half_float',
    'OES_texture_half_float_linear',
    'EXT_color_buffer_half_float',
  ];

  readonly #observer = new Observer(this as this & FigureHost, this.settings, this.rig);
  readonly #automaticUp = new AutomaticUp(this.settings, this.rig);
  readonly #plans = new Interned<FramePlan>();
  readonly #models: Models = new Models(this.workersIn(pool), {
    stage: (spec) => this.stage(spec),
    source: this.source,
    options: () => ({ partition: this.partition, split: this.split, sampling: this.sampling }),
    isPaused: () => this.paused,
    opened: () => this.opened(),
    loaded: (detail) => this.loaded(detail),
    changed: () => {
      this.#automaticUp.follow(this.#models.shown?.traits.up);
      this.changed();
    },
  });
  readonly #scheduler = new FrameScheduler({
    present: () => {
      this.changed();
      return this.surface.whenDrawn();
    },
    keepsDrawing: () => this.surface.hasContext && this.visibility.shown,
  });
  #planned: FramePlan | undefined;
  #picked: Picked | undefined;
  #remarks: string[] = [];
  /** It has been seen unpaused, so that to pause no longer means to wait at the root. */
  #hasPlayed = false;
  /** The value that Step last gave `maxDepth`. */
  #steppedTo: number | undefined;

  constructor() {
    super();
    this.rigs.push(this.#observer.rig);
    this.stage({
      inputs: () => {
        const model = this.#models.shown;
        const size = { ...this.visibility.size, pixelRatio: this.visibility.pixelRatio };
        return model && [model, this.#plans.of(this.#plan(model, size))];
      },
      run: ([model, plan], context) => this.#show(model, plan, context),
    });
  }

  get stats(): Stats<
    'points' | 'nodes' | 'depth' | 'splats' | 'visited' | 'culled' | 'pixelSize' | 'fetchedBytes'
  > {
    const { points = 0, nodes = 0, depth = 0, qs, input, buildMs = 0 } = this.#models.shown ?? {};
    const { frame, budget } = this.#scheduler;
    const { count = 0, visited = 0, culled = 0, coarsest = 0, coarsestMissing = 0 } = frame?.splats ?? {};
    // Once only leaves and nodes under a pixel are left, a coarse cut is the same as the one at a pixel.
    const asked = this.pixelSize ?? (coarsest > 1 ? frame!.splats.pixelSize : 1);
    const pixelSize = Math.max(asked, Math.min(coarsestMissing, this.visibility.size.width));
    const ms = {
      read: input?.readMs ?? 0,
      build: buildMs,
      traverse: frame?.traverseMs ?? 0,
      draw: budget.lastDrawMs,
    };
    const fetchedBytes = qs?.fetchedBytes() ?? 0;
    return { points, nodes, depth, splats: count, visited, culled, pixelSize, fetchedBytes, ms };
  }

  /** Shows one more level of bisection. From the whole model, it goes back to the root. */
  override step(): void {
    this.maxDepth = this.#steppedTo = this.#nextLevel;
  }

  /** Ends a pause, and with it the limit that stepping has set. */
  override play(): void {
    if (this.maxDepth === this.#steppedTo) this.maxDepth = undefined;
    this.#steppedTo = undefined;
    super.play();
  }

  protected world(): World | undefined {
    const model = this.#models.shown;
    return model && worldOf(model, this.up, this.colorBy === 'cell' ? undefined : this.#depthLimit);
  }

  protected picture(): SplatPicture | undefined {
    const { frame, next } = this.#scheduler;
    return frame && this.#models.shown
      ? { frame, next, show: this.show, picked: this.#currentPick?.node }
      : undefined;
  }

  protected createRenderer(regl: Regl): Renderer<SplatPicture> {
    return new SplatRenderer(regl, (load, milliseconds) =>
      this.#scheduler.budget.recordDrawing(load, milliseconds),
    );
  }

  protected override async computePicture(size: Frame): Promise<SplatPicture> {
    const model = this.#models.shown!;
    return { ...this.picture()!, frame: await fullFrame(model, this.#plan(model, size)), next: undefined };
  }

  protected override exporters(): Record<string, Exporter> {
    const look = (): ExportOptions => ({
      up: this.up,
      shading: this.shading,
      splatScale: this.splatScale,
      colorBy: DATA_COLORS.find((name) => name === this.colorBy),
    });
    return {
      qs: {
        label: 'QSplat hierarchy',
        extension: 'qs',
        run: (_, context) => this.#models.toQs(look(), context),
      },
    };
  }

  protected override async completeMarkup(markup: Markup): Promise<Markup> {
    // A copy that starts paused would wait at the root, and one that says nothing of `up` would stand as its file says.
    const values = { ...markup.values, paused: this.paused && !this.#hasPlayed };
    return { ...markup, values, stated: this.#models.shown?.traits.up === 'z' ? ['up'] : [] };
  }

  protected override pane(size: Size): Pane | undefined {
    return this.#observer.panes(size).at(0);
  }

  protected override cameraControls(at?: Point): CameraControls {
    return this.#observer.cameraControls(this.visibility.size, at);
  }

  protected override async pick({ x, y }: Pointer): Promise<void> {
    const { frame } = this.#scheduler;
    const model = this.#models.shown;
    const pane = this.#observer.paneAt(this.visibility.size, { x, y });
    if (!frame || !pane || frame.model !== model || !model.input) return;
    const { request, shape } = frame;
    const ray = pixelRay(pane.view, x - pane.x, y - pane.y);
    const options = {
      asSpheres: shape === 'sphere',
      pixelWidth: 1 / focalLength(pane.view),
      splatScale: request.splatScale,
    };
    const node = await model.handle.run({}, 'pick', request, ray, options);
    this.#setPick(node && { model, node });
  }

  protected override comparedSubject(): Subject | undefined {
    const { input } = this.#models.shown ?? {};
    if (!input || this.#models.isLoading) return undefined;
    return {
      kind: 'splat',
      identity: [input],
      model: (context) => ('source' in input ? input.source.run(context, 'mesh') : undefined),
    };
  }

  protected override extras(): Extras {
    const { frame } = this.#scheduler;
    const pick = this.#currentPick;
    const step = (): void => this.changeByUser('maxDepth', (this.#steppedTo = this.#nextLevel));
    const showAll = (): void => {
      if (this.maxDepth !== undefined) this.changeByUser('maxDepth', undefined);
      this.play();
    };
    const isHeldBack = this.paused || this.#depthLimit !== undefined;
    return {
      tools: [
        ...(isHeldBack ? [{ name: 'play', label: 'Show all levels', icon: Play, run: showAll }] : []),
        stepTool(
          { step },
          this.#nextLevel === 0 ? 'Step through the levels' : `Step to level ${this.#nextLevel}`,
        ),
        this.#observer.tool((view) => this.changeByUser('view', view)),
      ],
      cards: pick && pickCard(inFileCoordinates(pick), () => this.#setPick(undefined)),
      legends: [frame && legendOf(frame)],
      sliders: { maxDepth: [0, Math.max(1, this.#models.shown?.depth ?? 0)] },
    };
  }

  get #depthLimit(): number | undefined {
    return this.maxDepth ?? (this.paused && !this.#hasPlayed ? 0 : undefined);
  }

  get #nextLevel(): number {
    const limit = this.#depthLimit;
    return limit === undefined ? 0 : Math.min(limit + 1, this.#models.shown?.depth ?? Infinity);
  }

  get #currentPick(): Picked | undefined {
    return this.#picked?.model === this.#models.shown ? this.#picked : undefined;
  }

  #plan({ solid, origin, traits }: Model, size: Frame): FramePlan {
    const cssSize: Size = { width: size.width, height: size.height };
    const view = this.#observer.eyeView(cssSize)!;
    // From within the box the eye may be inside the surface, where only backs show.
    const hidesBacks = solid && isOutside(traits.bounds, add(view.eye, origin));
    return {
      size,
      panes: this.#observer.panes(cssSize),
      shape: this.splat,
      shading: this.shading ?? traits.shading,
      request: {
        view,
        pixelSize: this.pixelSize,
        maxDepth: this.#depthLimit,
        frustum: hasWord(this.cull, 'frustum'),
        cone: hasWord(this.cull, 'cone') || (hasWord(this.cull, 'safe-cone') && hidesBacks),
        colorBy: this.colorBy ?? traits.colorBy,
        up: this.up,
        splatScale: this.splatScale ?? traits.splatScale,
        outlined: ['spheres', 'cones', 'planes'].some((overlay) => hasWord(this.show, overlay)),
        memory: MEGABYTE * this.memory,
      },
    };
  }

  async #show(model: Model, plan: FramePlan, context: StageContext): Promise<void> {
    const isSameModel = this.#scheduler.frame?.model === model;
    const hasMoved = isSameModel && !!this.#planned && camerasOf(this.#planned) !== camerasOf(plan);
    this.#planned = plan;
    this.#hasPlayed ||= !this.paused;
    // A preview is superseded as soon as a camera in motion is.
    await this.#scheduler.show(model, plan, hasMoved || !model.input, context);
    const remarks = remarksOn(this.#scheduler.frame!);
    if (remarks.join() !== this.#remarks.join() || (!isSameModel && remarks.length > 0))
      this.status.notify(...(model.input?.warnings ?? []), ...remarks);
    this.#remarks = remarks;
    // The download reports its bytes as they come, which is before their picture is on screen.
    const { arrival } = this.#models;
    if (arrival) context.progress(arrival);
  }

  #setPick(pick: Picked | undefined): void {
    this.#picked = pick;
    this.changed();
    emit(this, 'cg-pick', pick ? { ...inFileCoordinates(pick) } : null);
  }
}

function inFileCoordinates({ model, node }: Picked): PickedNode {
  const placed = <Facts extends NodeFacts>(facts: Facts): Facts => ({
    ...facts,
    center: add(facts.center, model.origin),
  });
  return { ...placed(node), ancestors: node.ancestors.map(placed) };
}
