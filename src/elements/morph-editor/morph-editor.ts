import type { Regl } from 'regl';
import type { Size } from '../../core/geometry/camera.js';
import { frameBox } from '../../core/geometry/camera/framing.js';
import type { MeshDefect } from '../../core/morph/repair/flat-error.js';
import type { MorphService } from '../../workers/morph-service.js';
import type { Subject } from '../comparison/subject.js';
import type { World } from '../figure/camera/camera-rig.js';
import type { Stats } from '../figure/events.js';
import { figureWith } from '../figure/figure.js';
import { pictureBox } from '../figure/host.js';
import type { Drag, Pointer } from '../figure/interaction/input.js';
import type { Markup } from '../figure/output/markup.js';
import { memoize } from '../figure/memo.js';
import type { Exporter } from '../figure/output/output.js';
import type { SettingValue } from '../figure/settings/settings.js';
import type { SourceChoice } from '../figure/input-files/source.js';
import type { Point } from '../figure/screen-space.js';
import type { Frame } from '../figure/drawing/renderer.js';
import { workerPool } from '../figure/stages/workers.js';
import type { Extras } from '../ui/chrome.js';
import { holdsTyping } from '../ui/text-box.js';
import { figureStyles } from '../ui/styles.js';
import { defectPicture } from './defect-picture.js';
import { documentNameOf } from './versions/drafts.js';
import { VersionsPanel } from './versions/panel.js';
import { Versions, type Version } from './versions/versions.js';
import type { Mode, ModeHost } from './mode.js';
import { FRAMES_PER_SECOND, Playback } from './playback.js';
import { MorphRenderer } from './renderer.js';
import type { Picture } from './scene.js';
import { PRESET_MODES, settings, type ModeName } from './settings.js';
import { editorStyles } from './styles.js';
import { videoExporters } from './video/exporters.js';

const pool = workerPool<MorphService>(() => import('#workers/morph'));

/** A page loads only the modes that it shows. */
const MODE_CLASSES: Record<ModeName, () => Promise<new (host: ModeHost) => Mode>> = {
  morph: async () => (await import('./morph/morph-mode.js')).MorphMode,
  pose: async () => (await import('./pose/pose-mode.js')).PoseMode,
  animation: async () => (await import('./animation/animation-mode.js')).AnimationMode,
};

const NO_SOURCE: SourceChoice = { preset: '' };

/** Exact morphs between any two meshes, screw motions between poses, and an editor that joins the two. */
export class MorphEditor extends figureWith(settings)<Picture> {
  static override styles = [figureStyles, editorStyles];

  readonly #workers = this.workersIn(pool);
  readonly #modes = new Map<ModeName, Mode>();
  /** The mode that has read each source. */
  readonly #readBy = new WeakMap<SourceChoice, ModeName>();
  readonly #states = this.attachInternals().states;
  readonly #defectPicture = memoize(defectPicture);
  /** Dismissing an error changes no setting, yet takes its mesh out of the picture. */
  readonly #redrawFor = memoize<[MeshDefect | undefined], void>(
    () => this.visibility.awake && this.surface.invalidate(),
  );
  readonly #playback: Playback = new Playback(this, {
    settings: this.settings,
    seconds: () => (this.world(this.visibility.size) ? this.#shown?.seconds : undefined),
    setPlayback: (advance) => this.surface.setPlayback(advance),
    changed: () => this.changed(),
    changeByUser: (name, value) => this.changeByUser(name, value),
  });
  readonly #versions = new Versions(this, {
    stage: (spec) => this.stage(spec),
    changed: () => this.changed(),
  });
  readonly #versionsPanel = new VersionsPanel(this.#versions, {
    shown: () => this.#shown?.version,
    open: (version) => this.#openVersion(version),
    redraw: () => this.requestUpdate(),
  });
  /** Until `mode` is set, the preset decides it. So the order in which the two are set makes no difference. */
  #isModeChosen = false;

  constructor() {
    super();
    // Each editor looks up its kept edits. The morph mode offers them too, since a reload may come back in it.
    this.stage({
      inputs: () => (this.mode === 'morph' && this.#isEditable ? [] : undefined),
      run: () => this.#versions.lookUp(),
    });
    this.stage({
      inputs: () => [this.mode],
      run: async ([name]) => {
        const ModeClass = await MODE_CLASSES[name]();
        if (!this.#modes.has(name)) this.#modes.set(name, new ModeClass(this.#hostFor(name)));
      },
    });
    this.settings.listen(({ name, previous }) => {
      // A view that the user chose in one mode means nothing in another.
      if (name === 'mode' && previous !== this.mode) this.rig.drive(this.rig.authored);
      this.#isModeChosen ||= name === 'mode';
      if (name === 'preset' && !this.#isModeChosen) {
        this.mode = PRESET_MODES[this.preset ?? 'pair'][0];
        this.#isModeChosen = false;
      }
    });
    this.addEventListener('pointerdown', (event) => this.#finishTyping(event), { capture: true });
    this.addEventListener('pointermove', (event) => this.#hover(event));
    this.addEventListener('pointerleave', (event) => this.#hover(event));
    this.addEventListener('keydown', (event) => this.#shortcut(event), { capture: true });
  }

  get stats(): Stats {
    return this.#shown?.stats ?? { ms: {} };
  }

  override play(): void {
    super.play();
    this.#playback.start();
  }

  /** Pauses, and goes on by one frame of a video. */
  override step(): void {
    this.pause();
    this.#playback.advance(1 / FRAMES_PER_SECOND);
  }

  override stop(): void {
    this.#playback.halt();
  }

  protected world(size: Size): World | undefined {
    const box = { min: [-1, -1, -1], max: [1, 1, 1] } as World['box'];
    return this.#shown?.world(size) ?? (this.#defect && { origin: [0, 0, 0], box });
  }

  /** A refused mesh is shown for as long as its error is. */
  protected picture(size: Size): Picture | undefined {
    if (!this.#defect) return this.#shown?.picture(size);
    return this.#defectPicture(this.#defect)(
      this.rig.camera(size) ?? frameBox(this.world(size)!.box, size),
      size,
    );
  }

  protected override async computePicture(frame: Frame): Promise<Picture | undefined> {
    return this.#shown?.pictures(frame, 'picture')?.(this.t) ?? this.picture(frame);
  }

  protected createRenderer(regl: Regl): MorphRenderer {
    return new MorphRenderer(regl);
  }

  protected override exporters(): Record<string, Exporter> {
    const mode = this.#shown;
    if (!mode?.world(this.visibility.size)) return {};
    const video = videoExporters({
      playback: this.#playback,
      loops: () => this.loop && this.mode === 'pose',
      size: () => this.visibility.size,
      pictures: (size) => mode.pictures(size, 'video')!,
      background: (asked) => this.chrome.background(asked),
      capture: (picture, frame, background) => this.surface.capture(picture, frame, background),
    });
    return { ...mode.exporters(), ...video };
  }

  protected override comparedSubject(): Subject | undefined {
    if (this.mode === 'animation') return { kind: 'morph', identity: [], model: () => undefined };
    return this.#shown?.comparedSubject?.();
  }

  protected override get canCompare(): boolean {
    return this.mode !== 'animation';
  }

  protected override extras(): Extras {
    const extras = { ...this.#shown?.extras(), fileName: this.#shown?.fileName };
    if (this.#defect) return { ...extras, overlay: undefined, cards: undefined };
    if (!this.#isEditable || !this.world(this.visibility.size)) return extras;
    const { tools, cards } = this.#versionsPanel;
    return { ...extras, tools: [...tools, ...(extras.tools ?? [])], prompts: cards };
  }

  protected override grab(pointer: Pointer): Drag | undefined {
    return this.#defect ? undefined : this.#shown?.grab(pointer);
  }

  protected override pick(pointer: Pointer): void {
    if (!this.#defect) this.#shown?.pick?.(pointer);
  }

  /** A preset that the user picks must show, whatever the mode was. */
  protected override changeByUser(name: string, value: SettingValue): void {
    const modes = name === 'preset' ? PRESET_MODES[String(value)] : undefined;
    if (modes) this.mode = modes.includes(this.mode) ? this.mode : modes[0];
    super.changeByUser(name, value);
  }

  protected override openByUser(files: File[], at?: Point): void {
    if (this.#shown) this.#shown.openFiles(files, at);
    else super.openByUser(files);
  }

  protected override async completeMarkup(markup: Markup): Promise<Markup> {
    return this.#shown?.completeMarkup(markup) ?? markup;
  }

  protected override willUpdate(): void {
    this.#redrawFor(this.#defect);
    // An editor's timeline needs room under the picture, however narrow the page is.
    for (const name of ['pose', 'animation'])
      this.#states[this.#isEditable && this.mode === name ? 'add' : 'delete'](name);
  }

  get #shown(): Mode | undefined {
    return this.#modes.get(this.mode);
  }

  get #isEditable(): boolean {
    return !this.readonly && this.chrome.offers('edit');
  }

  get #defect(): MeshDefect | undefined {
    const { code, evidence } = this.status.error ?? {};
    return code === 'geometry' ? (evidence as MeshDefect | undefined) : undefined;
  }

  #hostFor(name: ModeName): ModeHost {
    let last = NO_SOURCE;
    return {
      element: this,
      settings: this.settings,
      source: this.source,
      status: this.status,
      rig: this.rig,
      workers: this.#workers,
      playback: this.#playback,
      versions: this.#versions,
      isEditable: () => this.#isEditable,
      isDragging: () => this.input.dragging,
      isShown: () => this.mode === name,
      size: () => this.visibility.size,
      choice: () => {
        const choice = this.source.choice!;
        if (!('preset' in choice)) return (this.#readBy.get(choice) ?? name) === name ? choice : last;
        if (PRESET_MODES[choice.preset].includes(name)) return choice;
        // Another mode's preset leaves this mode its file, or else its own first preset.
        return this.preset && !('preset' in last) ? last : NO_SOURCE;
      },
      claim: (choice) => this.#readBy.set((last = choice), name),
      stage: ({ inputs, run }) =>
        this.stage({
          inputs: () => (this.mode === name ? inputs() : undefined),
          run: (values, { signal, progress }) => run(values, { signal, progress }),
        }),
      openByUser: (files) => super.openByUser(files),
      changed: () => this.changed(),
      loaded: (detail) => this.loaded(detail),
      changeByUser: (setting, value) => this.changeByUser(setting, value),
      offers: (tool) => this.chrome.offers(tool),
      showVideoMenu: () => void this.chrome.showSaveMenu('webm'),
    };
  }

  #openVersion(version: Version): void {
    const mode = documentNameOf(version.scope) === 'poses' ? 'pose' : 'animation';
    if (mode !== this.mode) this.changeByUser('mode', mode);
    this.#versions.request(version);
  }

  /** A press selects before it moves the focus, which would give a typed number to the new selection. */
  #finishTyping(press: PointerEvent): void {
    const box = this.shadowRoot!.querySelector<HTMLElement>('.number:focus');
    if (box !== press.composedPath()[0]) box?.blur();
  }

  #hover(event: PointerEvent): void {
    const box = pictureBox(this);
    if (!box || event.buttons > 0) return;
    const isOver =
      event.type === 'pointermove' && event.composedPath()[0] === box && !this.#defect && !this.verdict;
    box.style.setProperty(
      '--cursor',
      this.#shown?.hover(isOver ? this.input.pointerOf(event) : undefined) ?? 'grab',
    );
  }

  #shortcut(event: KeyboardEvent): void {
    const target = event.composedPath()[0] as Element;
    // Boxes and menus keep their keys, except Undo and Redo when there is no typing for those to act on.
    const isTyping = target.matches('[type="text"]') && holdsTyping(target as HTMLInputElement);
    const isForControl =
      target.matches('[type="text"], textarea, select') && !(event.ctrlKey || event.metaKey);
    if (isTyping || isForControl || this.input.dragging || this.verdict) return;
    if (event.key === ' ' && target === pictureBox(this)) this[this.#playback.playing ? 'pause' : 'play']();
    else if (!this.#shown?.shortcut?.(event)) return;
    event.preventDefault();
    event.stopPropagation();
  }
}
