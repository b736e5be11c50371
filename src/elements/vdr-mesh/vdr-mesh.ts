import { type CSSResultGroup } from 'lit';
import { Timer, Triangle } from 'lucide';
import type { Regl } from 'regl';
import { FigureError } from '../../core/errors.js';
import { focalLength, pixelRay, type Size, type View } from '../../core/geometry/camera.js';
import { CRITERIA, type Goal } from '../../core/refine/criteria.js';
import { EXPERIMENT_SIZE, type Measurements } from '../../core/refine/explain/measurements.js';
import type { PickedVertex, ReportOptions } from '../../core/refine/refinement.js';
import type { RefineService } from '../../workers/refine-service.js';
import type { VertexFacts } from '../../core/refine/explain/reasons.js';
import type { Subject } from '../comparison/subject.js';
import type { World } from '../figure/camera/camera-rig.js';
import { emit, type Stats } from '../figure/events.js';
import { figureWith } from '../figure/figure.js';
import type { FigureHost } from '../figure/host.js';
import type { Pointer } from '../figure/interaction/input.js';
import type { Markup } from '../figure/output/markup.js';
import { Interned, memoize } from '../figure/memo.js';
import { Observer } from '../figure/camera/observer.js';
import type { Pane } from '../figure/camera/pane.js';
import { frameFor, type Exporter } from '../figure/output/output.js';
import { hasWord, splitWords } from '../figure/settings/settings.js';
import type { CameraControls } from '../figure/camera/camera-controls.js';
import type { Point, Rectangle } from '../figure/screen-space.js';
import type { Frame, Renderer } from '../figure/drawing/renderer.js';
import { AutomaticUp } from '../figure/camera/up-axis.js';
import { workerPool } from '../figure/stages/workers.js';
import type { Extras } from '../ui/chrome.js';
import { figureStyles } from '../ui/styles.js';
import { playTool, stepTool, type Tool } from '../ui/toolbar.js';
import { depthLegend, pickCard, REASON_LEGEND, updatePlots } from './cards.js';
import { drawingFrom, type Drawing } from './drawing.js';
import { Experiment } from './experiment.js';
import { Models, type Model } from './models.js';
import { Refiner, type Request } from './refiner.js';
import { MeshRenderer, type MeshPicture } from './renderer.js';
import { settings } from './settings.js';
import { meshStyles } from './styles.js';
import { ANISOTROPY_EXTENSION } from './textures.js';
import { nodeNear, splitForTree, treeLabels } from './tree-view.js';

const pool = workerPool<RefineService>(() => import('#workers/refine'));

/** A ball leaves the corners of its box empty, so the globe's box may reach past the picture. */
const GLOBE_FILL = 1.35;

export interface MeasureOptions extends Partial<Size> {
  signal?: AbortSignal;
}

/** Draws a mesh whose detail follows the view, by moving an active front through its vertex hierarchy. */
export class VdrMesh extends figureWith(settings)<MeshPicture> {
  static override styles: CSSResultGroup = [figureStyles, meshStyles];

  protected override readonly optionalExtensions = [ANISOTROPY_EXTENSION];

  readonly #workers = this.workersIn(pool);
  readonly #observer = new Observer(this as this & FigureHost, this.settings, this.rig);
  readonly #automaticUp = new AutomaticUp(this.settings, this.rig);
  readonly #requests = new Interned<Request>();
  readonly #reportOptions = new Interned<ReportOptions>();
  readonly #models: Models = new Models({
    stage: (spec) => this.stage(spec),
    source: this.source,
    worker: () => this.#workers.first,
    isPaused: () => this.paused,
    opened: () => this.opened(),
    loaded: (detail) => {
      if (this.source.shown.choice) Object.assign(this, { front: '', pickedNode: undefined });
      this.loaded(detail);
    },
    changed: () => this.changed(),
  });
  readonly #refinerOf = memoize(
    (model: Model) =>
      new Refiner(model, {
        isPaused: () => this.paused,
        geomorphDuration: () => (this.visibility.inView && !document.hidden ? this.geomorph : 0),
        changed: () => this.changed(),
        whenDrawn: () => this.surface.whenDrawn(),
      }),
  );
  readonly #experiment: Experiment = new Experiment({
    stage: (spec) => this.stage(spec),
    worker: () => this.#workers.first,
    model: () => this.#models.built,
    conditions: () => this.#conditions(),
    changed: () => this.changed(),
  });
  #rewinds = 0;

  constructor() {
    super();
    this.rigs.push(this.#observer.rig);
    this.stage({
      inputs: () => [this.#models.shown?.up],
      run: ([up]) => this.#automaticUp.follow(up),
    });
    // One stage moves the front and another draws it, so that geomorphs play on while the next goal is sought.
    this.stage({
      inputs: () => this.#refiner && [this.#refiner, this.#requests.of(this.#request())],
      run: ([refiner, request], context) => refiner.follow(request, context),
    });
    this.stage({
      inputs: () => {
        const update = this.#refiner?.history.at(-1);
        return (
          update && [
            this.#refiner!,
            this.#reportOptions.of({ ...this.#extrasToReport(), picked: this.pickedNode }),
            update,
          ]
        );
      },
      run: ([refiner, options], context) => refiner.draw(options, context),
    });
  }

  get stats(): Stats<'triangles' | 'activeVertices' | 'splits' | 'collapses' | 'pixelError'> {
    const { triangles = 0, activeVertices = 0, tolerance: pixelError = 0 } = this.#refiner?.drawing ?? {};
    const { splits = 0, collapses = 0, uploaded = 0, ms: update = 0 } = this.#refiner?.history.at(-1) ?? {};
    const ms = { ...this.#models.built?.ms, update };
    return { triangles, activeVertices, pixelError, splits, collapses, uploaded, ms };
  }

  /**
   * Follows a spin, a zoom and a half turn from the current camera, out of sight, and resolves with the mean cost of
   * an update in each and in a rebuild. The picture that it assumes is 800 × 800 unless a size is given.
   */
  async measure({
    signal = new AbortController().signal,
    ...size
  }: MeasureOptions = {}): Promise<Measurements> {
    return this.whileAwake(async () => {
      await this.pipeline.settled();
      const progress = this.status.reporter(signal);
      return this.#experiment.run(this.#builtModel(), this.#experimentGoal(size), { signal, progress });
    });
  }

  /** Pauses, and takes the front back to the coarsest mesh, from where `step()` refines it. */
  rewind(): void {
    this.#rewinds++;
    this.paused = true;
    this.changed();
  }

  protected world(): World | undefined {
    const model = this.#models.shown;
    const framing = model?.name === 'globe' ? { fill: GLOBE_FILL } : undefined;
    return model && { origin: model.origin, box: model.box, content: this.#models.built?.content, framing };
  }

  protected picture(frame: Size): MeshPicture | undefined {
    const drawing = this.#drawing;
    const { size, treeBox } = this.#layout(frame);
    return (
      drawing && {
        model: this.#models.shown!,
        drawing,
        panes: this.#observer.panes(size),
        treeBox,
        shading: this.shading,
        hasWireframe: hasWord(this.show, 'wireframe'),
        colorBy: this.#refiner?.drawing ? this.colorBy : 'model',
      }
    );
  }

  protected createRenderer(regl: Regl): Renderer<MeshPicture> {
    return new MeshRenderer(regl);
  }

  protected override async computePicture(frame: Frame): Promise<MeshPicture | undefined> {
    const picture = this.picture(frame);
    const model = this.#models.built;
    // A held front is the very thing that the user wants a picture of.
    if (!picture || !model || this.#refiner!.isHeld) return picture;
    const { width, height } = this.visibility.size;
    if (frame.width === width && frame.height === height)
      return { ...picture, drawing: { ...picture.drawing, picked: undefined } };
    const { mesh, hierarchy } = model;
    const report = await this.#workers.first.run(
      {},
      'snapshot',
      mesh,
      hierarchy,
      this.#eyeGoal(frame),
      this.#extrasToReport(),
    );
    return { ...picture, drawing: drawingFrom(report) };
  }

  protected override exporters(): Record<string, Exporter> {
    return {
      mmf: {
        label: 'Mesh and contractions',
        extension: 'mmf',
        run: async (_, context) => {
          const { mesh, sequence } = this.#builtModel();
          return new Blob(await this.#workers.first.run(context, 'write', mesh, sequence), {
            type: 'text/plain',
          });
        },
      },
      csv: {
        label: 'Cost of updates',
        extension: 'csv',
        run: (size, context) =>
          this.#experiment.toCsv(this.#builtModel(), this.#experimentGoal(size as Partial<Size>), context),
      },
    };
  }

  /** A pause and a budget make the front depend on the past. A figure that is held before it has one plays on. */
  protected override async completeMarkup(markup: Markup): Promise<Markup> {
    const refiner = this.#refiner?.history.length ? this.#refiner : undefined;
    const paused = refiner ? this.paused || refiner.isHeld : this.paused && !this.#drawing;
    let front = '';
    if (paused || this.triangleBudget !== undefined)
      front = refiner ? await (await refiner.refinement()).run({}, 'encode') : this.front;
    // A copy that says nothing of `up` would stand as its file says.
    const stated = this.#models.shown?.up ? ['up'] : undefined;
    return { ...markup, stated, values: { ...markup.values, paused, front } };
  }

  protected override pane(size: Size): Pane | undefined {
    return this.#observer.panes(this.#layout(size).size).at(0);
  }

  protected override cameraControls(at?: Point): CameraControls {
    return this.#observer.cameraControls(this.#layout(this.visibility.size).size, at);
  }

  protected override async pick({ x, y }: Pointer): Promise<void> {
    const refiner = this.#refiner;
    if (!refiner?.drawing) return;
    const { tree } = refiner.drawing;
    const { size, treeBox } = this.#layout(this.visibility.size);
    const pane = this.#observer.paneAt(size, { x, y })!;
    const inTree = tree && treeBox && y >= treeBox.y ? nodeNear(tree, treeBox, { x, y }) : undefined;
    const target = inTree ?? {
      ray: pixelRay(pane.view, x - pane.x, y - pane.y),
      slope: 1 / focalLength(pane.view),
    };
    const picked = await (await refiner.refinement()).run({}, 'pick', target);
    if (refiner === this.#refiner) this.#setPick(picked);
  }

  protected override comparedSubject(): Subject | undefined {
    const model = this.#models.built;
    if (!model || this.#models.isLoading) return undefined;
    return {
      kind: 'refine',
      identity: [model],
      model: (context) => this.#workers.first.run(context, 'copy', model.hierarchy),
      inspect:
        (facts: VertexFacts) =>
        ({ close }) =>
          pickCard(facts, close),
    };
  }

  protected override extras(): Extras {
    const [model, refiner] = [this.#models.built, this.#refiner];
    const { tree, picked } = refiner?.drawing ?? {};
    const { treeBox } = this.#layout(this.visibility.size);
    return {
      tools: this.#tools(),
      stats: updatePlots(refiner?.history ?? []),
      overlay: tree && treeBox && treeLabels(tree, treeBox),
      cardsAbove: treeBox?.height,
      // The worker's last report may still hold a pick that has been closed.
      cards:
        this.pickedNode === undefined
          ? undefined
          : picked && pickCard(picked.facts, () => this.#setPick(undefined)),
      prompts: this.#experiment.render(),
      legends: [
        model && this.colorBy === 'depth' && depthLegend(model.height),
        (this.colorBy === 'reason' || !!treeBox) && REASON_LEGEND,
      ],
    };
  }

  get #refiner(): Refiner | undefined {
    const model = this.#models.built;
    return model && this.#refinerOf(model);
  }

  get #drawing(): Drawing | undefined {
    return this.#refiner?.drawing ?? this.#models.shown?.preview;
  }

  #tools(): Tool[] {
    const setPaused = (paused: boolean): void => this.changeByUser('paused', paused);
    const play = (): void => (setPaused(false), this.play());
    const rewind = (): void => (setPaused(true), this.rewind());
    const hasWireframe = hasWord(this.show, 'wireframe');
    const others = splitWords(this.show).filter((word) => word !== 'wireframe' && word !== 'none');
    const [model, isMeasuring] = [this.#models.built, this.#experiment.isOpen];
    return [
      {
        ...playTool({ play, pause: () => setPaused(true) }, !this.paused),
        label: this.paused ? 'Let the front follow the view' : 'Hold the front',
      },
      this.#refiner?.isHeld
        ? stepTool(this, 'Make one move of the front')
        : stepTool({ step: rewind }, 'Step from the coarsest mesh'),
      {
        name: 'wireframe',
        label: 'Wireframe',
        icon: Triangle,
        pressed: hasWireframe,
        run: () => this.changeByUser('show', (hasWireframe ? others : [...others, 'wireframe']).join(' ')),
      },
      this.#observer.tool((view) => this.changeByUser('view', view)),
      {
        name: 'measure',
        label: 'Measure the cost of updates',
        icon: Timer,
        pressed: isMeasuring,
        run: () =>
          isMeasuring
            ? this.#experiment.close()
            : model && this.#experiment.open(model, this.#experimentGoal({}).view),
      },
    ];
  }

  #layout(size: Size): { size: Size; treeBox?: Rectangle } {
    return hasWord(this.show, 'tree') ? splitForTree(size) : { size };
  }

  #conditions(): Omit<Goal, 'view'> {
    const criteria = CRITERIA.filter((criterion) => hasWord(this.criteria, criterion));
    return { pixelError: this.pixelError, criteria, triangleBudget: this.triangleBudget };
  }

  #goal({ eye, target, up, fov, width, height }: View): Goal {
    return { view: { eye, target, up, fov, width, height }, ...this.#conditions() };
  }

  #eyeGoal(frame: Size): Goal {
    return this.#goal(this.#observer.eyeView(this.#layout(frame).size)!);
  }

  #experimentGoal({ width, height }: Partial<Size>): Goal {
    return this.#goal(this.rig.view(frameFor({ width, height }, { ...EXPERIMENT_SIZE, pixelRatio: 1 }))!);
  }

  #request(): Request {
    return { goal: this.#eyeGoal(this.visibility.size), front: this.front, rewinds: this.#rewinds };
  }

  #extrasToReport(): ReportOptions {
    return { reasons: this.colorBy === 'reason', tree: hasWord(this.show, 'tree') };
  }

  #builtModel(): Model {
    const model = this.#models.built;
    if (model) return model;
    throw this.status.error ?? new FigureError('unsupported', 'The figure has not built its hierarchy yet.');
  }

  #setPick(picked: PickedVertex | undefined): void {
    this.pickedNode = picked?.facts.node;
    emit(this, 'cg-pick', picked ? { ...picked.facts } : null);
  }
}
