import { LitElement, render, type CSSResultGroup, type TemplateResult } from 'lit';
import type { Regl } from 'regl';
import type { Verdict } from '../../core/checking/verdict.js';
import { FigureError } from '../../core/errors.js';
import { formatCamera } from '../../core/geometry/camera/camera-text.js';
import type { Size, View } from '../../core/geometry/camera.js';
import type { Vec3 } from '../../core/geometry/vector.js';
import { Workers, type WorkerPool } from '../../core/threads/pool.js';
import { ComparisonLoader } from '../comparison/loader.js';
import type { Subject } from '../comparison/subject.js';
import '../tags/index.js';
import { TagHost } from '../tags/tag-host.js';
import { Chrome, type Extras } from '../ui/chrome.js';
import { figureForOldBrowser } from '../ui/poster.js';
import { figureStyles } from '../ui/styles.js';
import { CameraRig, type World } from './camera/camera-rig.js';
import type { CommonSettings } from './settings/common-settings.js';
import type { Content } from './content.js';
import { emit, type LoadDetail, type Stats } from './events.js';
import { FigureLink } from './settings/figure-link.js';
import type { FigureHost } from './host.js';
import { inlineFilesOf } from './input-files/inline-files.js';
import { InputController, type Drag, type Pointer } from './interaction/input.js';
import { LabelLayer, type Label } from './drawing/label-layer.js';
import { markupOf, markupToHtml, type CopiedTag, type Markup } from './output/markup.js';
import type { Pane } from './camera/pane.js';
import {
  exporterOf,
  frameFor,
  type Exporter,
  type ExportOptions,
  type PictureOptions,
} from './output/output.js';
import { Pipeline } from './stages/pipeline.js';
import { VisibilityController } from './visibility.js';
import { defineAccessors, litProperties, SettingStore } from './settings/setting-store.js';
import { attributeName, type Settings, type SettingValue, type ValuesOf } from './settings/settings.js';
import { SourceController } from './input-files/source.js';
import type { Stage, StageSpec, TaskContext } from './stages/stage.js';
import { Status } from './status.js';
import { orbitControls, type CameraControls } from './camera/camera-controls.js';
import type { Point } from './screen-space.js';
import { browserFault } from './browser-support.js';
import type { Frame, SelfDrawnPicture, Renderer } from './drawing/renderer.js';
import { Surface } from './drawing/surface.js';

/**
 * What all the elements share: a controller for each concern, the methods that an element fills in, and those that
 * a page calls. See "Writing an element" in docs/architecture.md.
 */
export abstract class Figure<Picture> extends LitElement {
  static settings: Settings;
  static override styles: CSSResultGroup = figureStyles;
  static override shadowRootOptions = {
    mode: 'open',
    delegatesFocus: true,
    slotAssignment: 'manual',
  } as const;

  readonly #host = this as unknown as FigureHost & { stats: Stats };
  protected readonly settings = new SettingStore((this.constructor as typeof Figure).settings);
  protected readonly source = new SourceController(this.#host, this.settings);
  protected readonly visibility = new VisibilityController(this.#host, () => {
    this.source.readChildren();
    this.#link.refresh();
  });
  protected readonly status: Status = new Status(this.#host, () => this.surface.whenDrawn());
  protected readonly surface: Surface<Picture> = new Surface(this.#host, {
    visibility: this.visibility,
    picture: () => this.#picture,
    createRenderer: (regl) => this.createRenderer(regl),
    contextOptions: () => ({ antialias: this.antialias, optionalExtensions: this.optionalExtensions }),
    drawn: (occlusion, frame) => this.#labelLayer.findVisible(occlusion, frame) && this.requestUpdate(),
    isWorking: () => this.pipeline.busy,
    setError: (thrown) => this.status.setError(this.surface, thrown),
  });
  protected readonly pipeline: Pipeline = new Pipeline(this.#host, {
    visibility: this.visibility,
    status: this.status,
    whenDrawn: async () => {
      for (const { arrival } of this.rigs) if (arrival) await arrival;
      await this.surface.whenDrawn();
    },
    onDone: () => this.#hasPicture && emit(this, 'cg-done', { stats: this.stats }),
  });
  protected readonly rig = new CameraRig(this.#host, this.settings, 'camera', (size) => this.world(size));
  /** Every camera that Reset and a new model put back. An element with an observer adds its rig. */
  protected readonly rigs = [this.rig];
  protected readonly input = new InputController(this.#host, {
    cameraControls: (at) => this.#content.cameraControls(at),
    grab: (pointer) => this.#content.grab?.(pointer),
    pick: (pointer) => void this.#pick(pointer),
    handleKey: (event) => this.#content.handleKey?.(event) ?? false,
    touched: () => (this.surface.handledAt = performance.now()),
  });
  protected readonly chrome: Chrome = new Chrome(this as never, {
    settings: this.settings,
    source: this.source,
    status: this.status,
    state: () => ({
      awake: this.visibility.awake,
      busy: this.pipeline.busy,
      painted: this.surface.painted,
      size: this.visibility.size,
    }),
    labels: () => this.#labelLayer.pinned,
    captions: () => this.#tags.captions,
    extras: () => this.#extras(),
    exporters: () => this.exporters?.() ?? {},
    copy: () => this.#copy(),
    changeSetting: (name, value) => {
      for (const figure of name === 'preset' ? this.#twins : [this]) figure.changeByUser(name, value);
    },
    panelToggled: () => this.pipeline.reviewSoon(),
    resetView: () => this.rigs.forEach((rig) => rig.resetByUser(this.visibility.size)),
    openFiles: (files, drop) => this.#openFiles(files, drop),
  });
  readonly #link = new FigureLink(this.#host, {
    settings: this.settings,
    source: this.source,
    status: this.status,
    visibility: this.visibility,
    rigs: this.rigs,
  });
  readonly #tags: TagHost = new TagHost(this as never, {
    settings: this.settings,
    source: this.source,
    status: this.status,
    rigs: () => this.rigs,
    easeThrough: (change) => this.#link.easeThrough(change),
    isPainted: () => this.surface.painted,
    bodySize: () => this.chrome.layout.bodySize,
  });
  readonly #labelLayer: LabelLayer = new LabelLayer({
    stage: (spec) => this.stage(spec),
    size: () => this.visibility.size,
    labels: () => [...this.#tags.labels, ...(this.labels?.() ?? [])],
    model: () => this.labelledModel?.() ?? this.source.shown,
    world: (size) => this.world(size),
    pane: (size) => this.#content.pane?.(size),
    scenePoint: (point) => this.scenePoint?.(point) ?? point,
    groundPoint: () => this.groundPoint?.bind(this),
    hiddenPoints: () => this.hiddenPoints?.bind(this),
  });
  readonly #comparison: ComparisonLoader = new ComparisonLoader(this as never);

  /** Multisampling makes software WebGL four times slower, so not every renderer wants it. */
  protected readonly antialias: boolean = true;
  /** WebGL extensions that the renderer uses where present. Each one makes a new context slower. */
  protected readonly optionalExtensions: string[] = [];

  constructor() {
    super();
    this.settings.listen(({ name, previous, error }) => {
      this.status.setError(name, error);
      if (!this.surface.ticking && this.pipeline.retryLostWork()) this.changed();
      if (Object.is(previous, this.settings.values[name])) return;
      this.requestUpdate(name, previous);
      this.changed();
    });
  }

  /** The current counts, with times under `ms`. */
  abstract get stats(): Stats;
  /** Undefined until there is a model. */
  protected abstract world(size: Size): World | undefined;
  /** What there is to draw now, at this size. It is asked for often, so it only gathers what is at hand. */
  protected abstract picture(size: Size): Picture | undefined;
  protected abstract createRenderer(regl: Regl): Renderer<Picture>;

  /** For `toBlob`, where detail depends on the size. */
  protected computePicture?(frame: Frame, background?: string): Promise<Picture | undefined>;
  /** The formats of `export()`, which the Save menu lists. */
  protected exporters?(): Record<string, Exporter>;
  /** The element's own toolbar buttons, panel rows, cards and footer. */
  protected extras?(): Extras;
  /** Takes a drag for the element itself. Undefined leaves it to the camera. */
  protected grab?(pointer: Pointer): Drag | undefined;
  /** A click, or Enter for the middle of the picture. The figure shows a failure until the next pick. */
  protected pick?(pointer: Pointer): void | Promise<void>;
  /** True if the key was used. */
  protected handleKey?(event: KeyboardEvent): boolean;
  /** Adds edits that are not settings to a copied tag. */
  protected completeMarkup?(markup: Markup): Promise<Markup>;
  /** What a result is checked against. Undefined while a model is on its way. */
  protected comparedSubject?(): Subject | undefined;

  /** The element's own labels, beside the page's. */
  protected labels?(): readonly Label[];
  /** For a renderer that leaves no depths on its canvas. The points are in the view's coordinates. */
  protected hiddenPoints?(points: Vec3[], view: View, context: TaskContext): Promise<boolean[]>;
  /** Where a point of the file is drawn, if not where it is. */
  protected scenePoint?(point: Vec3): Vec3;
  /** What labels are placed on, if that can change without a load. Another object places them again. */
  protected labelledModel?(): unknown;
  /** The ground at a latitude and longitude, in the file's coordinates. */
  protected groundPoint?(lat: number, lon: number, context: TaskContext): Promise<Vec3>;

  /** The camera as it is now, in the syntax of `camera`. Empty until there is a model. */
  get currentCamera(): string {
    const { size } = this.visibility;
    const camera = this.rig.camera(this.pane(size) ?? size);
    return camera ? formatCamera(camera) : '';
  }

  /** What the check of `compare` found, as `cgfigs check --json` gives it. Undefined while there is no comparison. */
  get verdict(): Verdict | undefined {
    return this.#comparison.shown?.verdict;
  }

  /** Where a point of the file lands, in CSS pixels from the figure's corner. Null behind the eye. */
  project(point: Vec3): Point | null {
    return this.#labelLayer.project(point, this.visibility.size);
  }

  /** Starts a lazy figure, and resolves when its newest settings are computed and drawn, paused or stopped. */
  async whenSettled(): Promise<void> {
    await this.whileAwake(() => this.pipeline.settled());
    if (this.status.error) throw this.status.error;
  }

  /** Shows a URL, a file, or files that belong together. Settles like `whenSettled()`. */
  async load(source: string | URL | File | Iterable<File>): Promise<void> {
    this.source.load(source);
    this.pipeline.retryLostWork();
    return this.whenSettled();
  }

  /** The picture with its labels and without its controls, with detail computed for its size. */
  toBlob({
    type = 'image/png',
    background: asked,
    cards = false,
    ...size
  }: PictureOptions = {}): Promise<Blob> {
    return this.whileAwake(async () => {
      const { savedPicture } = await import('./output/saved-picture.js');
      await this.#whenPictured();
      const { size: screen, pixelRatio } = this.visibility;
      const frame = frameFor(size, { ...screen, pixelRatio });
      const background = this.chrome.background(asked);
      const picture = await (this.#content.computePicture?.(frame, asked) ?? this.#content.picture(frame));
      const parts = { root: this.shadowRoot!, surface: this.surface, labelLayer: this.#labelLayer };
      return savedPicture(picture!, { frame, screen, background, cards, type }, parts);
    });
  }

  /** The figure's data as a file. */
  export(format: string, options: ExportOptions = {}): Promise<Blob> {
    return this.whileAwake(async () => {
      const exporters = (): Record<string, Exporter> => this.exporters?.() ?? {};
      if (!exporters()[format]?.atOnce || !this.#hasPicture) await this.#whenPictured();
      const exporter = exporterOf(this.localName, exporters(), format);
      const { signal = new AbortController().signal } = options;
      signal.throwIfAborted();
      return exporter.run(options, { signal, progress: this.status.reporter(signal) });
    });
  }

  /** A tag that reproduces the figure as it now stands. */
  async toHTML(): Promise<string> {
    return (await this.#copy()).html;
  }

  play(): void {
    this.pipeline.runControl.play();
  }

  pause(): void {
    this.#host.paused = true;
  }

  step(): void {
    this.pipeline.runControl.step();
  }

  stop(): void {
    this.pipeline.runControl.stop();
  }

  /** Call after changing anything, other than a setting, that the stages or the picture depend on. */
  protected changed(): void {
    this.requestUpdate();
    if (this.visibility.awake) this.surface.invalidate();
    // Playback changes something at every frame, and the figure would never settle.
    if (this.surface.ticking) this.pipeline.reviewSoon();
    else this.pipeline.changed();
  }

  /** Adds a stage of work. Call it once for each, in a field's initialiser. */
  protected stage<const Inputs extends readonly unknown[], Value>(
    spec: StageSpec<Inputs, Value>,
  ): Stage<Value> {
    return this.pipeline.add(spec);
  }

  /** This element's share of an algorithm's workers. It is released when the element has been gone for a while. */
  protected workersIn<Service>(pool: WorkerPool<Service>): Workers<Service> {
    const workers = new Workers(pool);
    this.visibility.onSleep(() => workers.release());
    return workers;
  }

  /** Call before showing a preview of the current source. A view of the previous model does not carry over. */
  protected opened(): void {
    const { choice, byUser, viewed: previous } = this.source;
    if (previous.choice === choice) return;
    this.source.viewed = { choice, byUser };
    if (previous.choice) for (const rig of this.rigs) rig.drive(byUser ? (rig.authored = '') : rig.authored);
  }

  /** Call when the current source has been read. */
  protected loaded(detail: LoadDetail): void {
    this.opened();
    this.source.shown = { choice: this.source.choice, name: detail.name };
    this.status.notify(...detail.warnings);
    this.#link.modelChanged();
    emit(this, 'cg-load', detail);
  }

  /** Sets a setting, and tells the page with `cg-change`. */
  protected changeByUser(name: string, value: SettingValue): void {
    this.surface.handledAt = performance.now();
    this.settings.assign(name, value);
    if (name === 'preset') this.source.byUser = true;
    emit(this, 'cg-change', { name: attributeName(name), value: this.settings.values[name] });
  }

  /** Files were dropped at a point of the picture, or picked with the Open button. */
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- for elements with more than one input
  protected openByUser(files: File[], at?: Point): void {
    this.source.load(files);
    this.source.byUser = true;
  }

  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- for elements with more than one pane
  protected cameraControls(at?: Point): CameraControls {
    return orbitControls(this.rig, { x: 0, y: 0, ...this.visibility.size });
  }

  /** The part of the picture that labels are pinned in. Undefined until there is a model. */
  protected pane(size: Size): Pane | undefined {
    const view = this.rig.view(size);
    return view && { x: 0, y: 0, width: size.width, height: size.height, view };
  }

  /** Whether the toolbar has the Compare button. */
  protected get canCompare(): boolean {
    return !!this.comparedSubject;
  }

  /** Runs a task with the figure started, even if it is lazy, hidden or detached. */
  protected whileAwake<Result>(task: () => Promise<Result>): Promise<Result> {
    const fault = browserFault();
    if (fault) return Promise.reject(fault);
    // Lit would wait for the element to be connected.
    this.enableUpdating(true);
    return this.visibility.during(task);
  }

  protected override shouldUpdate(): boolean {
    const fault = browserFault();
    if (!fault) return true;
    render(figureForOldBrowser(this.#host, inlineFilesOf(this), fault), this.renderRoot);
    this.status.setError('browser', fault);
    return false;
  }

  protected override render(): TemplateResult {
    return this.chrome.render();
  }

  /** What the user opens in one of a linked pair goes to both, if they showed the same. */
  get #twins(): Figure<Picture>[] {
    return this.#link.twins as unknown as Figure<Picture>[];
  }

  get #content(): Content<Picture> {
    // The cast only lifts `protected`.
    return this.#comparison.shown ?? (this as unknown as Content<Picture>);
  }

  get #picture(): Picture | SelfDrawnPicture | undefined {
    return this.#content.picture(this.visibility.size);
  }

  get #hasPicture(): boolean {
    return this.#picture !== undefined;
  }

  #extras(): Extras {
    const extras = this.#content.extras?.() ?? {};
    return this.canCompare ? { ...extras, tools: [...(extras.tools ?? []), this.#comparison.tool] } : extras;
  }

  async #pick(pointer: Pointer): Promise<void> {
    this.chrome.clickedPoint = pointer;
    this.status.setError('pick', undefined);
    try {
      await this.#content.pick?.(pointer);
    } catch (thrown) {
      this.status.setError('pick', thrown);
    }
  }

  #openFiles(files: File[], drop?: DragEvent): void {
    if (drop && this.#content.takeFiles) return this.#content.takeFiles(files);
    for (const figure of this.#twins) {
      figure.openByUser(files, drop && this.input.pointerOf(drop));
      figure.source.hasUserFiles = true;
    }
  }

  async #copy(): Promise<CopiedTag> {
    const { settings, source } = this;
    const own = await markupOf(settings, source);
    const edited = (await this.completeMarkup?.(own)) ?? own;
    const compared = (await this.#comparison.shown?.completeMarkup(edited)) ?? edited;
    const { withPortableUrls } = await import('./output/portable-urls.js');
    const markup = await withPortableUrls(compared, settings.declared, (url) => source.locate(url));
    return { html: await markupToHtml(this, settings, markup), beside: markup.beside ?? [] };
  }

  /** After a failed load the previous model is still there to be saved. */
  async #whenPictured(): Promise<void> {
    await this.pipeline.settled();
    if (!this.#hasPicture)
      throw this.status.error ?? new FigureError('unsupported', 'The figure has nothing to show yet.');
  }
}

export type FigureClass<S extends Settings> = (abstract new <Picture>() => Figure<Picture> & ValuesOf<S>) &
  Pick<typeof Figure, 'settings' | 'styles'>;

/** The base class of an element: `Figure`, with an attribute and a typed property for each setting. */
export function figureWith<S extends CommonSettings & Settings>(settings: S): FigureClass<S> {
  abstract class FigureWithSettings<Picture> extends Figure<Picture> {
    static override settings = settings;
    static override properties = litProperties(settings);
  }
  defineAccessors(FigureWithSettings.prototype, settings);
  return FigureWithSettings as unknown as FigureClass<S>;
}
