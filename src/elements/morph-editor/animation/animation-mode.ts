import { html, nothing } from 'lit';
import { Video } from 'lucide';
import { importedMeshes, writeAnimation } from '../../../core/animation/files/write-animation.js';
import {
  lengthOf,
  momentsAt,
  shapeName,
  type Animation,
  type MovingMorph,
  type Side,
} from '../../../core/animation/animation.js';
import { replaceMorph } from '../../../core/animation/edits/chains.js';
import { shapeAt, poseOf, standsAtB, type PoseId } from '../../../core/animation/edits/keys.js';
import { addMorph, firstMorph, withDuration } from '../../../core/animation/edits/morphs.js';
import { animationBounds, withFramedBox, spheresOf } from '../../../core/animation/view/bounds.js';
import { blankAnimation, furniture } from '../../../core/animation/presets/animations.js';
import { readAnimation } from '../../../core/animation/files/read-animation.js';
import type { InputFile } from '../../../core/formats/source.js';
import type { Sphere } from '../../../core/geometry/bounds.js';
import { projectPoint, type Size } from '../../../core/geometry/camera.js';
import type { World } from '../../figure/camera/camera-rig.js';
import type { Stats } from '../../figure/events.js';
import type { Drag, Pointer } from '../../figure/interaction/input.js';
import type { Markup } from '../../figure/output/markup.js';
import { memoize } from '../../figure/memo.js';
import { readMeshInWorker } from '../../figure/input-files/mesh-input.js';
import type { OpenedSource } from '../../figure/input-files/opened-source.js';
import type { Exporter } from '../../figure/output/output.js';
import type { TaskContext } from '../../figure/stages/stage.js';
import type { Point } from '../../figure/screen-space.js';
import type { Extras } from '../../ui/chrome.js';
import { poseFields } from '../editing/fields.js';
import { labelOver } from '../editing/labels.js';
import { MotionFraming } from '../editing/motion-framing.js';
import { Manipulator, type Candidate, type Target } from '../editing/manipulator.js';
import { historyShortcut, historyTools, documentActions, action } from '../editing/session-controls.js';
import { EditSession, type Opened } from '../editing/session.js';
import type { Version } from '../versions/versions.js';
import type { Mode, ModeHost } from '../mode.js';
import type { PictureAt, Picture } from '../scene.js';
import { morphName } from '../shapes.js';
import {
  animationPicture,
  FLOOR,
  ghostItem,
  poseIdsOf,
  momentItem,
  assetsOf,
  worldOf,
  type AnimationScene,
  type Selection,
} from './animation-scene.js';
import { AnimationCommands, timeOfPose } from './commands.js';
import { inspector, morphButtons, sizeField } from './inspector.js';
import { poseName, lanes } from './timeline.js';
import { MorphCache } from './morph-cache.js';

/** In a morph's own t. Going to a pose sets the figure's t, and rounding leaves the morph's this near to the pose's. */
const AT_POSE = 1e-6;

const readDocument = (file: InputFile): Animation => withFramedBox(readAnimation(file));

function hintFor(selection: Selection | undefined, isEdited: boolean): string {
  if (!selection) return 'Add a morph to begin.';
  const { morph, poseId } = selection;
  if (morph.keys.length <= 2)
    return 'Choose shapes A and B below, and drag them into place. Then add a loop, or keys of your own.';
  if (!isEdited) return 'Play this one, drag any shape to change it, or press New to make your own.';
  return poseId === 0 || poseId === 'to'
    ? 'Play it, and save it with the Video button.'
    : 'Drag this key, or turn it by its ring. Then play it, and save it with the Video button.';
}

/** Morphs that move: a list of them on a timeline, each with its own key poses. */
export class AnimationMode implements Mode {
  readonly #host: ModeHost;
  readonly #session: EditSession<Animation>;
  readonly #cache: MorphCache;
  readonly #commands: AnimationCommands;
  readonly #manipulator: Manipulator;
  readonly #framing: MotionFraming;
  readonly #worldOf = memoize(worldOf);
  /** An imported mesh's radius is known only once it has been matched. */
  readonly #spheresOf = memoize<[Animation, matchings: number], Sphere[]>((animation) =>
    spheresOf(animation, (shape) => this.#cache.radius(shape)),
  );
  /** The end that the next mesh file is for. */
  #openingFor: Side = 'from';

  constructor(host: ModeHost) {
    this.#host = host;
    this.#session = new EditSession(host, {
      name: 'animation',
      preset: (name) => withFramedBox(name === 'blank' ? blankAnimation() : furniture()),
      open: (file, source, context) =>
        file ? this.#openDocument(file, context) : this.#openMesh(source, context),
      read: readDocument,
      write: writeAnimation,
      bounds: (animation) => animationBounds(animation, 0.5),
    });
    this.#cache = new MorphCache(host, () => this.#session.document);
    this.#commands = new AnimationCommands(host, this.#session, this.#cache);
    this.#manipulator = new Manipulator(host, {
      target: () => this.#target,
      candidates: () => this.#candidates,
      cancel: (gesture) => this.#session.cancel(gesture),
    });
    this.#framing = new MotionFraming(host, {
      world: () => this.#animation && this.#worldOf(this.#animation),
      spheres: () => this.#spheresOf(this.#animation!, this.#cache.matchings),
    });
  }

  get stats(): Stats {
    const { morphs = [] } = this.#session.document ?? {};
    const { matchings, milliseconds } = this.#cache;
    const trianglesMorph = morphs.reduce(
      (sum, morph) => sum + (this.#cache.geometry(morph)?.triangles.length ?? 0) / 3,
      0,
    );
    return {
      morphs: morphs.length,
      seconds: this.seconds,
      trianglesMorph,
      matchings,
      ms: { match: milliseconds },
    };
  }

  get seconds(): number {
    return this.#session.document ? lengthOf(this.#session.document) : 0;
  }

  get version(): Version | undefined {
    return this.#session.version;
  }

  get fileName(): string {
    const [first] = this.#session.document?.morphs ?? [];
    return (
      this.#session.fileName ??
      (first ? morphName(shapeName(first.from.shape), shapeName(first.to.shape)) : 'animation')
    );
  }

  world(size: Size): World | undefined {
    return this.#framing.world(size);
  }

  pictures(size: Size): PictureAt | undefined {
    const shown = this.#scene(size);
    const scene = shown && { ...shown, view: this.#framing.savedView(size) };
    return scene && ((t) => animationPicture(scene, t));
  }

  picture(size: Size): Picture | undefined {
    const scene = this.#scene(size);
    return scene && animationPicture(scene, this.#host.element.t, this.#selection);
  }

  extras(): Extras {
    if (!this.#animation) return {};
    const { element, offers, playback } = this.#host;
    const readout = `${(element.t * playback.seconds).toFixed(1)} / ${playback.seconds.toFixed(1)} s`;
    const player = offers('play') ? playback.controls(readout) : nothing;
    if (!this.#host.isEditable())
      return { footer: offers('play') ? html`<div class="footer" part="footer">${player}</div>` : nothing };
    const video = offers('save') ? action('video', 'Video…', this.#host.showVideoMenu, Video) : nothing;
    const [commands, session, target] = [this.#commands, this.#session, this.#target];
    return {
      tools: historyTools(session),
      panel: target && [poseFields(target), sizeField(commands, commands.selection!)],
      overlay: playback.playing
        ? nothing
        : [this.#labels, this.#manipulator.overlay(hintFor(commands.selection, session.isEdited))],
      footer: html`<div class="footer" part="footer">
        <div class="row">${documentActions(session)}${player}${video}</div>
        <div class="row tight">${morphButtons(commands)}${lanes(commands, element.t)}</div>
        ${inspector(commands, (files, side) => this.#open(files, side))}
      </div>`,
    };
  }

  exporters(): Record<string, Exporter> {
    const run = (): Blob => {
      const animation = this.#session.document!;
      const { duration } = this.#host.element;
      const text = writeAnimation({
        ...(duration ? withDuration(animation, duration) : animation),
        camera: this.#host.rig.text || animation.camera,
        keepInView: !this.#framing.isCloseUp,
      });
      return new Blob([text], { type: 'application/json' });
    };
    return { json: { label: 'The animation', extension: 'json', run } };
  }

  async completeMarkup(markup: Markup): Promise<Markup> {
    return this.#session.addTo(markup);
  }

  /** A mesh becomes the selected morph's A or B: the one nearer the drop, or else the one that is selected. */
  openFiles(files: File[], at?: Point): void {
    const selection = this.#animation && this.#commands.selection;
    const gap = (poseId: PoseId): number => {
      const [x, y] = projectPoint(
        this.#host.rig.view(this.#host.size())!,
        poseOf(selection!.morph, poseId).O,
      );
      return Math.hypot(x - at!.x, y - at!.y);
    };
    const isForB = selection && (at ? gap('to') < gap(0) : selection.poseId === 'to');
    this.#open(files, isForB ? 'to' : 'from');
  }

  hover(at: Point | undefined): string | undefined {
    return this.#manipulator.hover(at);
  }

  grab(pointer: Pointer): Drag | undefined {
    return this.#manipulator.grab(pointer);
  }

  shortcut(event: KeyboardEvent): boolean {
    if (!this.#animation || !this.#host.isEditable()) return false;
    if (historyShortcut(this.#session, event) || this.#manipulator.key(event)) return true;
    const { selection } = this.#commands;
    if (!selection || event.ctrlKey || event.metaKey || event.altKey) return false;
    const poseIds = poseIdsOf(selection.morph);
    const selectNext = (by: number): void =>
      this.#commands.select(
        selection.morph.id,
        poseIds.at((poseIds.indexOf(selection.poseId) + by) % poseIds.length)!,
      );
    if (event.code === 'KeyN' || event.code === 'Insert') this.#commands.insertKey();
    else if (event.code === 'Delete' || event.code === 'Backspace') this.#commands.deleteKey();
    else if (event.code === 'Comma' || event.code === 'Period') selectNext(event.code === 'Comma' ? -1 : 1);
    else return false;
    return true;
  }

  /** Undefined until its morphs have been matched for the first time. */
  get #animation(): Animation | undefined {
    return this.#cache.ready ? this.#session.document : undefined;
  }

  /** Nothing is selected while it plays. */
  get #selection(): Selection | undefined {
    return this.#animation && this.#host.isEditable() && !this.#host.playback.playing
      ? this.#commands.selection
      : undefined;
  }

  get #labels(): unknown[] {
    if (!this.#selection) return [];
    const [{ morph }, view] = [this.#selection, this.#host.rig.view(this.#host.size())!];
    return poseIdsOf(morph)
      .filter((poseId) => !standsAtB(morph, poseId))
      .map((poseId) =>
        labelOver(view, poseOf(morph, poseId).O, shapeAt(morph, poseId).size, poseName(poseId)),
      );
  }

  get #target(): Target | undefined {
    if (!this.#selection) return undefined;
    const { morph, poseId } = this.#selection;
    const { shape, size } = shapeAt(morph, poseId);
    return {
      pose: poseOf(morph, poseId),
      radius: size * this.#cache.radius(shape),
      cell: FLOOR.cell,
      place: (pose, gesture) => this.#commands.place(pose, gesture),
    };
  }

  get #candidates(): Candidate[] {
    const scene =
      this.#host.isEditable() && !this.#host.playback.playing ? this.#scene(this.#host.size()) : undefined;
    if (!scene) return [];
    const { assets, animation } = scene;
    const selection = this.#selection;
    const choosing = (morph: MovingMorph, poseId: PoseId, isInPlace: boolean): Omit<Candidate, 'item'> => ({
      isSelected: isInPlace && morph === selection?.morph && poseId === selection.poseId,
      isInPlace,
      select: () => this.#commands.select(morph.id, poseId),
    });
    const ghosts = (selection ? poseIdsOf(selection.morph) : []).flatMap((poseId) => {
      // The last key usually stands inside B, and it is B that a user means by pointing there.
      const { morph } = selection!;
      const isUnderB = poseId !== selection!.poseId && standsAtB(morph, poseId);
      return ghostItem(assets, morph, poseId).map((item) => ({
        item,
        ...choosing(morph, isUnderB ? 'to' : poseId, true),
      }));
    });
    const solids = momentsAt(animation, this.#host.element.t * lengthOf(animation)).flatMap((moment) => {
      const { morph, t } = moment;
      const nearest = Math.round(t * (morph.keys.length - 1));
      const poseId = t > 0.5 && nearest === morph.keys.length - 1 ? 'to' : nearest;
      const isInPlace = Math.abs(t - timeOfPose(morph, poseId)) < AT_POSE;
      return momentItem(assets, moment).map((item) => ({ item, ...choosing(morph, poseId, isInPlace) }));
    });
    return [...ghosts, ...solids];
  }

  #scene(size: Size): AnimationScene | undefined {
    if (!this.#animation) return undefined;
    const animation = this.#session.document!;
    return {
      animation,
      assets: assetsOf(animation, this.#cache),
      view: this.#host.rig.view(size)!,
      show: this.#host.element.show,
    };
  }

  #open(files: File[], side: Side): void {
    this.#openingFor = side;
    this.#host.openByUser(files);
  }

  async #openDocument(file: InputFile, context: TaskContext): Promise<Opened<Animation>> {
    const document = readDocument(file);
    const warnings: string[] = [];
    for (const shape of importedMeshes(document))
      warnings.push(...(await this.#cache.prepare(shape, context)).warnings);
    // Holes were reported to whoever imported the mesh, and would only puzzle the audience of a player.
    return { name: file.name, warnings: this.#host.element.readonly ? [] : warnings, document };
  }

  async #openMesh(source: OpenedSource, context: TaskContext): Promise<Opened<Animation>> {
    const side = this.#openingFor;
    const { name, mesh, warnings } = (await readMeshInWorker(source, context, { materials: false })).result;
    const shape = { name, mesh: { positions: mesh.positions, triangles: mesh.triangles } };
    await this.#cache.prepare('block', context);
    const solid = await this.#cache.prepare(shape, context);
    const addTo = (document: Animation): Animation => {
      const animation = document.morphs.length > 0 ? document : addMorph(document, firstMorph());
      const selected = document === this.#session.document ? this.#commands.selection?.morph : undefined;
      return replaceMorph(
        animation,
        this.#commands.withEnd(selected ?? animation.morphs[0], side, { shape }),
      );
    };
    return { name, warnings: [...warnings, ...solid.warnings], addTo };
  }
}
