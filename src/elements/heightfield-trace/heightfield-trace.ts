import { html, nothing, type CSSResultGroup } from 'lit';
import type { Regl } from 'regl';
import { parseNumbers } from '../../core/geometry/camera/camera-text.js';
import type { Size, View } from '../../core/geometry/camera.js';
import { clamp, type Vec3 } from '../../core/geometry/vector.js';
import { contourInterval } from '../../core/heightfield/options.js';
import { stretchPoint } from '../../core/heightfield/render/exaggeration.js';
import type { Bitmap } from '../../core/heightfield/render/film.js';
import { coloringOf, type RenderSettings } from '../../core/heightfield/render/render-settings.js';
import type { TraceService } from '../../core/heightfield/service/trace-service.js';
import { TraceWorkers, type RenderInput } from '../../core/heightfield/service/trace-workers.js';
import type { Subject } from '../comparison/subject.js';
import type { CameraControls } from '../figure/camera/camera-controls.js';
import type { World } from '../figure/camera/camera-rig.js';
import { parseColor } from '../figure/drawing/color.js';
import { emit, type Stats } from '../figure/events.js';
import { figureWith } from '../figure/figure.js';
import { pictureBox } from '../figure/host.js';
import type { Drag, Pointer } from '../figure/interaction/input.js';
import type { Label } from '../figure/drawing/label-layer.js';
import type { Markup } from '../figure/output/markup.js';
import { Interned, memoize } from '../figure/memo.js';
import type { Pane } from '../figure/camera/pane.js';
import type { Exporter } from '../figure/output/output.js';
import { hasWord, type SettingValue } from '../figure/settings/settings.js';
import type { SourceChoice } from '../figure/input-files/source.js';
import type { Frame, Renderer } from '../figure/drawing/renderer.js';
import { MAX_SCREEN_SIDE } from '../figure/drawing/surface.js';
import { workerPool } from '../figure/stages/workers.js';
import type { Extras } from '../ui/chrome.js';
import { figureStyles } from '../ui/styles.js';
import { playTool, stepTool } from '../ui/toolbar.js';
import { tracedSubject } from './compared-subject.js';
import { fileRows, type FileInUse } from './file-rows.js';
import { FileSettings } from './file-settings.js';
import type { TraceHost } from './host.js';
import { Layers } from './layers.js';
import { legendsOf } from './legends.js';
import { groundAtPlace, labelsOf } from './map-labels.js';
import { OpenedFiles } from './opened-files.js';
import { ProgressiveRenderer } from './progressive-renderer.js';
import { RayPicker } from './ray-picker.js';
import { createBitmapRenderer } from './renderer.js';
import { settings } from './settings.js';
import { traceStyles } from './styles.js';
import { SunControl } from './sun-control.js';
import { TerrainCamera } from './terrain-camera.js';
import { TerrainInput } from './terrain-input.js';

const pool = workerPool<TraceService>(() => import('#workers/heightfield'));

/** More pixels than this on screen cost rays that nobody could see. */
const MAX_PIXEL_RATIO = 2;

/** Ray-traces terrain from an elevation file, with its shadows, and shows how each ray finds the ground. */
export class HeightfieldTrace extends figureWith(settings)<Bitmap> {
  static override styles: CSSResultGroup = [figureStyles, traceStyles];

  protected override readonly antialias = false;

  readonly #host: TraceHost = {
    values: this,
    settings: this.settings,
    source: this.source,
    status: this.status,
    workers: new TraceWorkers(this.workersIn(pool)),
    stage: (spec) => this.stage(spec),
    changed: () => this.changed(),
  };
  readonly #fileSettings = new FileSettings(this.settings);
  readonly #terrain: TerrainInput = new TerrainInput(this.#host, {
    sourceChanged: (previous, next) => this.#sourceChanged(previous, next),
    loaded: (detail) => this.loaded(detail),
  });
  readonly #layers = new Layers(this.#host, this.#terrain, this.#fileSettings);
  readonly #openedFiles = new OpenedFiles(this.#host, this.#layers);
  readonly #camera = new TerrainCamera(this.#host, {
    rig: this.rig,
    terrain: this.#terrain,
    layers: this.#layers,
    size: () => this.visibility.size,
  });
  readonly #sun = new SunControl(this.#host, this.#terrain, (text) => this.changeByUser('sun', text));
  readonly #picker = new RayPicker(this.#host, {
    terrain: this.#terrain,
    input: () => this.#screenInput,
    announce: (detail) => emit(this, 'cg-pick', detail),
  });
  readonly #progressive = new ProgressiveRenderer(this.#host.workers, {
    present: () => {
      this.changed();
      return this.surface.whenDrawn();
    },
    isRunning: () => this.pipeline.runControl.running,
  });
  readonly #renderSettings = new Interned<RenderSettings>();
  readonly #labelsOf = memoize(labelsOf);
  /** Play and Step appear once the figure has been paused, and then stay. */
  #hasPaused = false;

  constructor() {
    super();
    this.settings.listen(() => (this.#hasPaused ||= this.paused));
    this.stage({
      inputs: () => {
        const input = this.#screenInput;
        return (
          input && [input.terrain, input.scene, input.drape, input.overlay, input.settings, this.samples]
        );
      },
      run: ([terrain, scene, drape, overlay, settings, samples], context) =>
        this.#progressive.show({ terrain, scene, drape, overlay, settings }, samples, context),
    });
  }

  get stats(): Stats<'samples' | 'rays' | 'hits' | 'stepsPerRay' | 'exaggeration'> {
    const { model } = this.#terrain;
    const { film, ms: render = 0 } = this.#progressive.current ?? {};
    const { rays = 0, hits = 0, steps = 0 } = film?.counts ?? {};
    const { columns, rows, cellSize } = model?.grid ?? {};
    const sun = this.#isSunlit ? this.#sun.position : undefined;
    return {
      columns,
      rows,
      cellSize,
      assumed: model?.assumed,
      exaggeration: this.#camera.exaggeration,
      contourInterval: this.#contourInterval,
      sun: sun && { azimuth: sun.azimuth, altitude: sun.altitude },
      samples: film?.passes ?? 0,
      rays,
      hits,
      stepsPerRay: rays && steps / rays,
      workers: model?.copies.length ?? 0,
      ms: { read: model?.reading.ms ?? 0, build: model?.buildMs ?? 0, render },
    };
  }

  /** Shows a URL, or files, which take their roles as dropped ones do. Settles like `whenSettled()`. */
  override async load(source: string | URL | File | Iterable<File>): Promise<void> {
    const isFiles = typeof source === 'object' && source !== null && Symbol.iterator in source;
    const files = source instanceof File ? [source] : isFiles ? [...source] : [];
    if (files.length === 0 || !files.every((file) => file instanceof File))
      return super.load(isFiles ? files : source);
    this.#openedFiles.open(files, false);
    this.pipeline.retryLostWork();
    return this.whenSettled();
  }

  /** Takes the next step along the ray that is shown. With no ray, adds one pass to the picture. */
  override step(): void {
    if (!this.#picker.shown) return super.step();
    this.#picker.shown.move(1);
    this.changed();
  }

  protected world(size: Size): World | undefined {
    return this.#camera.world(size);
  }

  protected override pane(size: Size): Pane | undefined {
    const view = this.#camera.view(size);
    return view && { x: 0, y: 0, width: size.width, height: size.height, view };
  }

  protected override scenePoint(point: Vec3): Vec3 {
    return stretchPoint(point, this.#camera.exaggeration);
  }

  protected override labels(): readonly Label[] {
    const overlay = this.#layers.shown.overlay?.content.value;
    return overlay ? this.#labelsOf(this.#terrain.model!, this.#camera.navigator!, overlay) : [];
  }

  protected override labelledModel(): unknown {
    return this.#terrain.model;
  }

  protected override async groundPoint(latitude: number, longitude: number): Promise<Vec3> {
    return groundAtPlace(this.#terrain.model!, this.#camera.navigator!, latitude, longitude);
  }

  protected override async hiddenPoints(points: Vec3[], { eye }: View): Promise<boolean[]> {
    return points.map((point) => this.#camera.navigator!.hides(eye, point));
  }

  protected picture(): Bitmap | undefined {
    return this.#progressive.bitmap;
  }

  protected createRenderer(regl: Regl): Renderer<Bitmap> {
    return createBitmapRenderer(regl);
  }

  protected override async computePicture(frame: Frame, background?: string): Promise<Bitmap | undefined> {
    const input = this.#input(frame, !!(background || this.background));
    // A picture that is paused or stopped is saved with the passes that it has.
    const samples = this.pipeline.runControl.running
      ? this.samples
      : this.#progressive.current?.film.passes || 1;
    return input ? this.#progressive.renderOffscreen(input, samples) : this.picture();
  }

  protected override exporters(): Record<string, Exporter> {
    const worker = this.#host.workers.first;
    // Neither needs the picture to be finished.
    const atOnce =
      this.#terrain.isCurrent && this.#layers.shown.scene?.location === this.#layers.scene.wanted;
    return {
      hf: {
        label: 'Heightfield',
        extension: 'hf',
        atOnce,
        run: async (_, context) =>
          new Blob([await worker.run(context, 'hfFile', this.#terrain.model!.copies[0], this.resolution)]),
      },
      scene: {
        label: 'Lights and objects',
        extension: 'json',
        atOnce,
        run: (_, context) => worker.run(context, 'sceneFile', this.#camera.scene!),
      },
    };
  }

  protected override completeMarkup(markup: Markup): Promise<Markup> {
    const passes = this.pipeline.runControl.running ? 0 : this.#progressive.current?.film.passes;
    // A copy that started paused would have only the coarse picture, so it runs up to the passes that this one has.
    const values = passes ? { ...markup.values, samples: passes, paused: false } : markup.values;
    return this.#layers.completeMarkup({ ...markup, values: { ...values, sun: this.#sun.text } });
  }

  protected override openByUser(files: File[]): void {
    this.#openedFiles.open(files, true);
  }

  protected override changeByUser(name: string, value: SettingValue): void {
    const change = (): void => this.#fileSettings.forUser(name, () => super.changeByUser(name, value));
    if (name === 'exaggeration') this.#camera.keepViewDuring(change);
    else change();
  }

  protected override cameraControls(): CameraControls {
    return this.#camera.controls();
  }

  protected override grab(pointer: Pointer): Drag | undefined {
    return pointer.event.altKey && this.#isSunlit ? this.#sun.drag(pointer) : undefined;
  }

  protected override pick({ x, y }: Pointer): void {
    const { width, height } = this.visibility.size;
    this.#picker.pick(clamp(x / width, 0, 1), clamp(y / height, 0, 1));
  }

  protected override handleKey({ key }: KeyboardEvent): boolean {
    if (key !== 'Escape' || !this.ray) return false;
    this.#closeRay();
    return true;
  }

  protected override comparedSubject(): Subject | undefined {
    const isReady = !this.#terrain.isSwitching && !this.#terrain.isBuilding && !this.#layers.scene.isReading;
    const input = isReady && this.#input({ width: 1, height: 1, pixelRatio: 1 }, false);
    return input
      ? tracedSubject(this.#host.workers, this.#terrain.model!, this.#camera.scene!, input)
      : undefined;
  }

  protected override extras(): Extras {
    const { size } = this.visibility;
    const camera = this.surface.painted ? this.rig.camera(size) : undefined;
    const offersCompass = this.chrome.offers('compass') || hasWord(this.controls, 'sun');
    const time = this.#isSunlit ? this.#sun.timeControls() : nothing;
    const [across, down] = this.ray ? parseNumbers(this.ray)! : [];
    const runControl = [
      playTool(this, this.pipeline.runControl.running),
      stepTool({ step: () => super.step() }, 'Add one pass'),
    ];
    return {
      tools: runControl.filter(({ name }) => this.#hasPaused || hasWord(this.controls, name)),
      panel: [time, fileRows(this.#files)],
      overlay: [
        this.#picker.marker(),
        camera && offersCompass && this.#isSunlit ? this.#sun.compass(camera) : nothing,
      ],
      cards: this.#picker.shown?.card({
        changed: () => this.requestUpdate(),
        close: () => this.#closeRay(),
      }),
      pickedPoint: across === undefined ? undefined : { x: across * size.width, y: down * size.height },
      legends: this.#legends,
      footer:
        hasWord(this.controls, 'time') && time !== nothing
          ? html`<div class="strip" part="controls">${time}</div>`
          : nothing,
    };
  }

  get #isSunlit(): boolean {
    return !this.#camera.scene?.lights?.length;
  }

  get #legends(): Extras['legends'] {
    const [{ model }, { size }, { scene, navigator, exaggeration }] = [
      this.#terrain,
      this.visibility,
      this.#camera,
    ];
    return (
      model &&
      legendsOf({
        model,
        layers: this.#layers.shown,
        coloring: coloringOf({ colorBy: this.colorBy, color: this.#color }, scene!.terrain),
        tints: scene!.terrain?.tints,
        contourInterval: this.#contourInterval,
        exaggeration,
        metersPerPixel: hasWord(this.show, 'scale')
          ? navigator!.metersPerPixel(this.rig.camera(size)!, size)
          : undefined,
        showsLegend: hasWord(this.show, 'legend'),
      })
    );
  }

  get #color(): Vec3 | undefined {
    return this.color ? (parseColor(this.color).slice(0, 3) as Vec3) : undefined;
  }

  get #contourInterval(): number | undefined {
    const { model } = this.#terrain;
    return model && hasWord(this.show, 'contours') ? contourInterval(model.bounds.box) : undefined;
  }

  /** The files that are in use, and how to take each away. */
  get #files(): FileInUse[] {
    const { choice } = this.source;
    // Assigning `src` again brings back the source that the page chose.
    const remove = (): void => this.settings.assign('src', this.src);
    const terrain =
      choice && 'files' in choice ? [{ role: 'terrain', name: choice.files[0].name, remove }] : [];
    const layers = this.#layers.all.flatMap((layer) => {
      const { wanted, name: role } = layer;
      if (!wanted) return [];
      const shown = this.#layers.shown[role];
      const name =
        shown?.location === wanted ? shown.name : 'url' in wanted ? wanted.url : wanted.files[0].name;
      return [{ role, name, remove: () => this.changeByUser(role, '') }];
    });
    return [...terrain, ...layers];
  }

  get #screenInput(): RenderInput | undefined {
    // A scene brings its own camera, so the first picture waits for it.
    if (this.#terrain.isBuilding || (this.#layers.scene.isReading && !this.#layers.shown.scene))
      return undefined;
    const { size, pixelRatio } = this.visibility;
    const ratio = Math.min(pixelRatio, MAX_PIXEL_RATIO, MAX_SCREEN_SIDE / Math.max(size.width, size.height));
    return this.#input({ ...size, pixelRatio: ratio }, !!this.background);
  }

  #input(frame: Frame, cutOut: boolean): RenderInput | undefined {
    const { model } = this.#terrain;
    if (!model) return undefined;
    const { drape, overlay, scene } = this.#layers.shown;
    const [width, height] = [frame.width, frame.height].map((side) =>
      Math.max(1, Math.round(side * frame.pixelRatio)),
    );
    const { eye, target, up, fov } = this.rig.camera(frame)!;
    const { traversal, pixelError, colorBy, normals, sides } = this;
    const settings = this.#renderSettings.of({
      ...{ eye, target, up, fov, width, height, traversal, pixelError, colorBy, normals, sides },
      exaggeration: this.#camera.exaggeration,
      color: this.#color,
      sun: this.#sun.position!.onGrid,
      contourInterval: this.#contourInterval,
      lineScale: height / this.visibility.size.height,
      cutOut: cutOut && !!this.#camera.scene!.background,
    });
    return {
      terrain: model.copies,
      scene: scene?.content.copies ?? model.sceneCopies,
      drape: drape?.content.copies,
      overlay: overlay?.content.copies,
      settings,
    };
  }

  /** What was set for one source ends with it. */
  #sourceChanged(previous: SourceChoice | undefined, next: SourceChoice): void {
    const isUsersFile = this.source.byUser && 'files' in next;
    if (previous) this.#layers.sourceChanged(previous, next);
    if (!isUsersFile && (!previous || ('preset' in previous && 'preset' in next))) return;
    for (const name of ['cellSize', 'heightRange']) {
      if (this.source.byUser) this.#fileSettings.clear(name);
      else this.#fileSettings.restore(name);
    }
    this.#fileSettings.restore('exaggeration', isUsersFile ? 'auto' : undefined);
  }

  #closeRay(): void {
    pictureBox(this)?.focus({ preventScroll: true });
    this.#picker.close();
  }
}
