import { html, nothing, type CSSResultGroup } from 'lit';
import { sphereAround } from '../../core/geometry/bounds.js';
import type { Size } from '../../core/geometry/camera.js';
import { effectiveOptions, type SolverOptions } from '../../core/radiosity/options.js';
import type { LightSettings } from '../../core/radiosity/prepare.js';
import type { RadiosityService } from '../../core/radiosity/service.js';
import type { Subject } from '../comparison/subject.js';
import type { CameraControls } from '../figure/camera/camera-controls.js';
import type { World } from '../figure/camera/camera-rig.js';
import { emit, type Stats } from '../figure/events.js';
import { figureWith } from '../figure/figure.js';
import { encodeInlineFile } from '../figure/input-files/inline-files.js';
import type { Pointer } from '../figure/interaction/input.js';
import type { Markup } from '../figure/output/markup.js';
import { Interned } from '../figure/memo.js';
import type { Exporter } from '../figure/output/output.js';
import type { SettingValue } from '../figure/settings/settings.js';
import type { Stage, StageContext } from '../figure/stages/stage.js';
import { workerPool } from '../figure/stages/workers.js';
import { Navigation, walkerStyles } from '../radiosity/navigation.js';
import type { PointFacts } from '../radiosity/picking.js';
import { createRoomRenderer, type RoomPicture } from '../radiosity/renderer.js';
import { RoomLoader } from '../radiosity/room-loader.js';
import { RoomView, type ShownRoom } from '../radiosity/room-view.js';
import type { Extras } from '../ui/chrome.js';
import { figureStyles } from '../ui/styles.js';
import { describePlace, parsePlace } from './inspected-place.js';
import type { LightEditor } from './light-editor.js';
import { readChoice, Requests, type Request } from './requests.js';
import { runTools, type RunState } from './run-tools.js';
import { LIGHT_SETTINGS, settings, sizeSliders } from './settings.js';
import { Solving, type InspectedPatch } from './solving.js';
import { cardStyles, lightStyles } from './styles.js';

const stochasticPool = workerPool<RadiosityService>(() => import('#workers/stochastic'));
const textbookPool = workerPool<RadiosityService>(() => import('#workers/textbook'));

/** Lights a room by progressive radiosity, shot by shot. */
export class RadiosityRoom extends figureWith(settings)<RoomPicture> {
  static override styles: CSSResultGroup = [figureStyles, walkerStyles, cardStyles, lightStyles];

  protected readonly createRenderer = createRoomRenderer;
  protected override readonly optionalExtensions = ['EXT_texture_filter_anisotropic'];

  readonly #workers = { stochastic: this.workersIn(stochasticPool), textbook: this.workersIn(textbookPool) };
  readonly #loader = new RoomLoader(this, {
    source: this.source,
    settings: this.settings,
    surveyor: () => import('#workers/survey'),
    read: (choice, context) => readChoice(this.source, choice, context),
  });
  readonly #requests = new Requests(this.#loader);
  readonly #solving: Solving = new Solving({
    workersFor: ({ options }) =>
      this.#workers[options.quality === 'textbook' ? 'textbook' : 'stochastic'].several(),
    displayEvery: () => this.displayEvery,
    isHeld: () => !this.pipeline.runControl.hasTurn && this.#catchUpTo === 0,
    present: (warnings) => this.#present(warnings),
    notify: (notice) => this.status.notify(notice),
  });
  readonly #view: RoomView = new RoomView(this, {
    pipeline: this.pipeline,
    shown: () => this.#shownRoom,
    view: () => this.rig.view(this.visibility.size),
    picked: (facts) => this.#picked(facts),
  });
  readonly #navigation = new Navigation(this, {
    pipeline: this.pipeline,
    loader: this.#loader,
    rig: this.rig,
    size: () => this.visibility.size,
    shown: () => this.#shownRoom,
    changeByUser: (name, value) => this.changeByUser(name, value),
  });
  readonly #options = new Interned<SolverOptions>();
  readonly #lightChoices = new Interned<LightSettings>();
  /** The request that is being solved, and the one whose picture is on screen. */
  #asked: Request | undefined;
  #shown: Request | undefined;
  #warnings = '';
  #replays = { asked: 0, begun: 0 };
  /** An edit to a paused room is lit as far as the room was, which is so many shots. */
  #catchUpTo = 0;

  readonly #inspection = this.stage({
    inputs: () =>
      this.inspect && this.#hasCurrentMesh
        ? [this.#shown!.scene, this.#solving.shown!.room, this.inspect]
        : undefined,
    run: async ([scene], context) => ({
      scene,
      view: await this.#solving.inspect(this.#shown!, parsePlace(this.inspect)!, context),
    }),
  });

  // Most figures only show their room, so the overlays and the editor are loaded when they are asked for.
  readonly #overlays = this.stage({
    inputs: () => (this.show || this.inspect ? [] : undefined),
    run: async () => new (await import('./overlays.js')).Overlays(),
  });

  readonly #editing: Stage<LightEditor> = this.stage({
    inputs: () =>
      this.#shown && (this.chrome.showsSettings || this.lamps) ? [this.#shown.loaded] : undefined,
    run: async ([loaded], context) => {
      const [{ LightEditor }] = await Promise.all([
        import('./light-editor.js'),
        this.#loader.surveyOf(loaded, context),
      ]);
      return (
        this.#editing.value ??
        new LightEditor({
          settings: this,
          shown: () => this.#shownRoom!,
          survey: () => this.#shown!.loaded.survey!,
          addedSun: () => this.#shown?.added?.sun,
          camera: () => ({ ...this.rig.camera(this.visibility.size)!, ...this.visibility.size }),
          change: (name, value) => this.changeByUser(name, value),
          requestUpdate: () => this.requestUpdate(),
        })
      );
    },
  });

  constructor() {
    super();
    this.stage(this.#loader);
    this.stage({
      inputs: () => {
        const { current } = this.#loader;
        return (
          current && [
            current,
            this.#solverOptions,
            this.#lightSettings,
            this.stopAfter ?? Infinity,
            this.#replays.asked,
          ]
        );
      },
      run: async ([loaded, options, lightSettings, stopAfter], context) =>
        this.#solve(await this.#requests.of(loaded, options, lightSettings, context), stopAfter, context),
    });
  }

  get stats(): Stats<'patches' | 'elements' | 'shots' | 'unshot'> {
    const { status, ms } = this.#solving;
    const { shots, unshot } = status ?? this.#view.counts;
    const solve = Object.values(ms).reduce((sum, time) => sum + time, 0);
    const read = this.#loader.last?.ms ?? 0;
    return {
      ...this.#view.counts,
      shots,
      unshot,
      cacheMegabytes: (status?.keptBytes ?? 0) / 1e6,
      ms: { read, ...ms, solve },
    };
  }

  /** Starts again from the dark. The form factors are kept. */
  restart(): void {
    this.#replays.asked++;
    this.changed();
  }

  /** One more shot, even past `stop-after`. */
  override step(): void {
    if (this.#isAtLimit) this.stopAfter!++;
    super.step();
  }

  protected world(): World | undefined {
    return this.#view.world;
  }

  protected picture(size: Size): RoomPicture | undefined {
    const picture = this.#view.picture(this.rig.view(size));
    if (!picture || !this.#overlays.value) return picture;
    const roomSize = 2 * sphereAround(this.#view.world!.box).radius;
    return this.#overlays.value.over(picture, this.#solving.shown!, this.show, this.#inspected, roomSize);
  }

  protected override exporters(): Record<string, Exporter> {
    const atOnce = this.#isShownCurrent;
    return {
      ...this.#view.exporters(atOnce),
      'form-factors': {
        label: 'Form factors',
        extension: 'csv',
        run: (_, context) => this.#solving.formFactors(this.#shown!, context),
      },
      hemicube: {
        label: 'Hemicube of the picked patch',
        extension: 'csv',
        run: (_, context) => this.#solving.hemicubeCells(this.#shown!, parsePlace(this.inspect), context),
      },
      unshot: {
        label: 'Unshot power by shot',
        extension: 'csv',
        atOnce,
        run: async () => (await import('./unshot.js')).unshotTable(this.#solving.shown!.room.state.history),
      },
    };
  }

  protected override cameraControls(): CameraControls {
    return this.#navigation.walker?.cameraControls ?? super.cameraControls();
  }

  protected override handleKey(event: KeyboardEvent): boolean {
    if (event.key !== 'Escape' || !this.inspect) return this.#navigation.handleKey(event);
    this.changeByUser('inspect', '');
    return true;
  }

  protected override pick(pointer: Pointer): void {
    if (!this.#solving.shown?.isPreview) this.#view.pick(pointer);
  }

  protected override changeByUser(name: string, value: SettingValue): void {
    const isLight = LIGHT_SETTINGS.some((light) => light === name) && name !== 'lighting';
    const change = { [name]: value };
    const changes =
      (isLight && this.#asked?.variants?.keepingAddedLight(change, this.#lightSettings, this.#asked)) ||
      change;
    for (const [each, changed] of Object.entries(changes)) {
      super.changeByUser(each, changed);
      this.#loader.fileSettings.changedByUser(each);
    }
    if (name === 'navigation') this.#navigation.startAfresh();
  }

  /** A room that is held is copied with `stop-after`, since `paused` would hold the copy in the dark. */
  protected override async completeMarkup(markup: Markup): Promise<Markup> {
    const room = this.#solving.shown?.room;
    const values = { ...markup.values };
    const shots = room?.state.history.length ?? 0;
    if (room && !this.pipeline.runControl.running && (shots > 0 || this.#shown!.file.saved))
      Object.assign(values, { paused: false }, !room.isFinished && { stopAfter: shots });
    const stated = this.#loader.overridden;
    if (!stated.includes('normalizeFormFactors')) return { ...markup, values, stated };
    // No attribute can turn a flag off, so the room goes along as it is now.
    const file = await encodeInlineFile('room.json', await this.#view.write('json'));
    const others = markup.files.filter(({ name }) => name !== values.src);
    return { ...markup, values: { ...values, src: file.name }, files: [file, ...others] };
  }

  protected override comparedSubject(): Subject | undefined {
    const { scene } = this.#loader.current?.file ?? {};
    return scene && { kind: 'radiosity', identity: [scene], model: () => scene };
  }

  protected override extras(): Extras {
    const room = this.#solving.shown?.room;
    const tools = runTools(this, this.#runState);
    if (!room) return { tools };
    const [inspected, editor] = [this.#inspected, this.#lightEditor];
    const closeCard = (): void => this.changeByUser('inspect', '');
    return {
      ...this.#overlays.value?.cards(room, this, inspected, closeCard),
      tools: [...tools, this.#navigation.tool],
      panel: this.chrome.showsSettings ? editor?.panel() : nothing,
      sliders: { ...this.#view.sliders, ...sizeSliders(this.#view.world!.box) },
      pickedPoint: inspected && this.project(parsePlace(this.inspect)!.position),
      overlay: html`${this.chrome.offers('settings') ? editor?.handles() : nothing}
      ${this.chrome.offers('walk') ? this.#navigation.walker?.pad() : nothing}`,
    };
  }

  get #solverOptions(): SolverOptions {
    return this.#options.of(effectiveOptions(this));
  }

  get #lightSettings(): LightSettings {
    return this.#lightChoices.of(Object.fromEntries(LIGHT_SETTINGS.map((name) => [name, this[name]])));
  }

  get #shownRoom(): ShownRoom | undefined {
    const [shown, request] = [this.#solving.shown, this.#shown];
    return (
      shown &&
      request && {
        room: shown.room,
        drawing: shown.drawing,
        loaded: request.loaded,
        settings: request.settings,
      }
    );
  }

  /** The picture is of the present scene and options, at whatever stage. */
  get #hasCurrentMesh(): boolean {
    const shown = this.#shown;
    return (
      !!shown &&
      shown.loaded === this.#loader.current &&
      shown.options === this.#solverOptions &&
      !this.#solving.shown!.isPreview
    );
  }

  get #isShownCurrent(): boolean {
    return this.#hasCurrentMesh && this.#shown!.settings === this.#lightSettings;
  }

  get #isAtLimit(): boolean {
    return (
      this.#isShownCurrent &&
      this.#view.counts.shots === this.stopAfter &&
      !this.#solving.shown!.room.isFinished
    );
  }

  get #runState(): RunState {
    const { running, stopped } = this.pipeline.runControl;
    return {
      isFinished: this.#isShownCurrent && this.#solving.shown!.room.isFinished,
      isRunning: running && !this.#isAtLimit,
      isStopped: stopped || this.#isAtLimit,
      isGathering: this.#solving.status?.phase === 'gather',
      goOn: () => {
        if (this.#isAtLimit) this.changeByUser('stopAfter', undefined);
        this.play();
      },
    };
  }

  get #lightEditor(): LightEditor | undefined {
    return this.#shown?.loaded.survey && this.#editing.value;
  }

  /** The last one stays until the next is ready, if it is of the same scene. */
  get #inspected(): InspectedPatch | undefined {
    const found = this.#inspection.value;
    return this.inspect && found?.scene === this.#shown?.scene ? found?.view : undefined;
  }

  async #picked(facts: PointFacts | undefined): Promise<void> {
    const { patchNear } = await import('../radiosity/picking.js');
    if (this.#lightEditor?.isPlacing) return facts && this.#lightEditor.place(facts);
    const [place, { mesh }] = [parsePlace(this.inspect), this.#solving.shown!.room.solution];
    // A second click on a patch closes its card.
    const isAnother = facts && (!place || facts.patch !== patchNear(mesh, place));
    if (isAnother || place) this.changeByUser('inspect', isAnother ? describePlace(facts) : '');
    if (facts) void this.#sendPick(facts);
    else emit(this, 'cg-pick', null);
  }

  /** A pick is sent once its patch's hemicube is known. If that fails, the inspection reports why. */
  async #sendPick(facts: PointFacts): Promise<void> {
    const context = { signal: new AbortController().signal, progress() {} };
    const view = await this.#solving.inspect(this.#shown!, facts, context).catch(() => undefined);
    emit(this, 'cg-pick', {
      ...facts,
      ...(view && { unshot: view.unshot, area: view.area, formFactorSum: view.sum }),
    });
  }

  async #solve(request: Request, stopAfter: number, context: StageContext): Promise<void> {
    const isReplay = this.#replays.asked !== this.#replays.begun;
    this.#replays.begun = this.#replays.asked;
    this.#asked = request;
    const isSameLight = this.#solving.shows(request);
    if (isSameLight) this.#show(request);
    const room = this.#shown?.file === request.file && this.paused && !isReplay && this.#solving.shown!.room;
    if (!room) this.#catchUpTo = 0;
    else if (!isSameLight) this.#catchUpTo ||= room.isFinished ? Infinity : room.state.history.length;
    if (this.#catchUpTo > 0) {
      const limit = Math.min(stopAfter, this.#catchUpTo);
      await this.#solving.solve(request, limit, false, { ...context, turn: () => Promise.resolve('run') });
      this.#catchUpTo = 0;
    }
    await this.#solving.solve(request, stopAfter, isReplay, context);
  }

  /** A scene counts as loaded with its first picture, so that one that cannot be lit leaves the last in place. */
  #show(request: Request, solverWarnings: string[] = []): void {
    const { file, warnings: fileWarnings } = request.loaded;
    const isNew = file !== this.#shown?.file;
    this.#shown = request;
    const warnings = [...fileWarnings, ...request.warnings, ...solverWarnings];
    if (isNew) this.loaded(this.#view.loadDetail(request.loaded, warnings));
    else if (request.warnings.join() !== this.#warnings) this.status.notify(...warnings);
    this.#warnings = request.warnings.join();
    this.changed();
  }

  #present(solverWarnings: string[]): Promise<void> {
    this.#show(this.#asked!, solverWarnings);
    return this.surface.whenDrawn();
  }
}
