import { html, nothing } from 'lit';
import {
  poseDocument,
  readPoseDocument,
  SLOT_COUNT,
  writePoseDocument,
  type PoseDocument,
} from '../../../core/animation/pose-document.js';
import { loopPoses, screwPoses } from '../../../core/animation/presets/poses.js';
import { formatError } from '../../../core/formats/file-errors.js';
import { boxCenter } from '../../../core/geometry/bounds.js';
import type { Size } from '../../../core/geometry/camera.js';
import type { UpAxis } from '../../../core/geometry/camera/framing.js';
import { glider, standing } from '../../../core/geometry/shapes/primitives.js';
import { toDegrees } from '../../../core/geometry/vector.js';
import { fit } from '../../../core/morph/display/geometry.js';
import { filledSlots, writePoses } from '../../../core/motion/files/pose-file.js';
import { poseAt, type Pose } from '../../../core/motion/pose.js';
import type { Subject } from '../../comparison/subject.js';
import type { World } from '../../figure/camera/camera-rig.js';
import { INK } from '../../figure/drawing/color.js';
import type { Stats } from '../../figure/events.js';
import type { Drag, Pointer } from '../../figure/interaction/input.js';
import type { Markup } from '../../figure/output/markup.js';
import { memoize } from '../../figure/memo.js';
import type { Exporter } from '../../figure/output/output.js';
import { hasWord } from '../../figure/settings/settings.js';
import type { Point } from '../../figure/screen-space.js';
import type { Extras } from '../../ui/chrome.js';
import { poseFields } from '../editing/fields.js';
import { labelOver } from '../editing/labels.js';
import { MotionFraming } from '../editing/motion-framing.js';
import { Manipulator, type Candidate, type Target } from '../editing/manipulator.js';
import { historyShortcut, historyTools, documentActions } from '../editing/session-controls.js';
import { EditSession } from '../editing/session.js';
import type { Version } from '../versions/versions.js';
import type { Mode, ModeHost } from '../mode.js';
import type { PictureAt, Picture } from '../scene.js';
import {
  posePathOf,
  floorOf,
  objectItem,
  posePicture,
  trailLinesOf,
  worldOf,
  type PosePath,
  type PoseScene,
} from './pose-scene.js';
import { slotBar, slotShortcut, type SlotActions } from './slots.js';

/** One object, nine slots for its poses, and the screws between them. */
export class PoseMode implements Mode {
  readonly #host: ModeHost;
  readonly #session: EditSession<PoseDocument>;
  readonly #objectFor = memoize((up: UpAxis) => fit(standing(glider(), up)));
  readonly #manipulator: Manipulator;
  readonly #posePathOf = memoize(posePathOf);
  readonly #worldOf = memoize(worldOf);
  readonly #spheresOf = memoize(({ trail }: PosePath, radius: number) =>
    trail.map((center) => ({ center, radius })),
  );
  readonly #framing: MotionFraming;
  readonly #trailLinesOf = memoize(trailLinesOf);
  /** Time has moved since the object was last put somewhere, so it is back on the path. */
  #followsPath = false;
  #activeSlot: number | undefined;

  readonly #slots: SlotActions = {
    save: (slot) => {
      const document = this.#session.document!;
      // A copy, since keys are told apart by identity.
      this.#session.edit({
        ...document,
        slots: document.slots.with(slot, { ...this.#pose }),
        current: undefined,
      });
      this.#goTo(slot);
    },
    recall: (slot) => {
      const document = this.#session.document!;
      if (!document.slots[slot]) return;
      if (document.current) this.#session.edit({ ...document, current: undefined });
      this.#goTo(slot);
    },
    clear: (slot) => this.#place(this.#pose, undefined, this.#session.document!.slots.with(slot, null)),
  };

  constructor(host: ModeHost) {
    this.#host = host;
    this.#session = new EditSession(host, {
      name: 'poses',
      preset: (name) => poseDocument(name === 'blank' ? [] : name === 'screw' ? screwPoses() : loopPoses()),
      async open(file, { name }) {
        if (!file)
          throw formatError(
            name,
            'this is a mesh, and the pose editor reads poses. Morph it in the morph or animation mode.',
          );
        return { name: file.name, warnings: [], document: readPoseDocument(file) };
      },
      read: readPoseDocument,
      write: writePoseDocument,
      bounds: ({ stage: { min, max } }) => ({ min, max }),
      replaced: () => (this.#followsPath = false),
    });
    this.#manipulator = new Manipulator(host, {
      target: () => this.#target,
      candidates: () => this.#candidates,
      cancel: (gesture) => this.#session.cancel(gesture),
    });
    this.#framing = new MotionFraming(host, {
      world: () =>
        this.#session.document && this.#worldOf(this.#session.document, this.#posePath, host.element.up),
      spheres: () => this.#spheresOf(this.#posePath, this.#radius),
    });
    host.settings.listen(({ name }) => (this.#followsPath ||= name === 't'));
  }

  get stats(): Stats {
    if (!this.#session.document) return { ms: {} };
    const { keys, path } = this.#posePath;
    const here = keys.length > 1 ? path!.locate(this.#host.element.t) : undefined;
    const screw = here && {
      screw: here.index + 1,
      angle: here.screw.angle,
      degrees: toDegrees(here.screw.angle),
      slide: here.screw.slide,
    };
    return { poses: keys.length, ...screw, ms: {} };
  }

  get seconds(): number {
    const { document } = this.#session;
    return document?.duration ?? Math.max(3, document ? (this.#posePath.path?.screws.length ?? 0) : 0);
  }

  get version(): Version | undefined {
    return this.#session.version;
  }

  get fileName(): string {
    return this.#session.fileName ?? 'poses';
  }

  world(size: Size): World | undefined {
    return this.#framing.world(size);
  }

  pictures(size: Size, purpose: 'picture' | 'video'): PictureAt | undefined {
    const shown = this.#scene(size);
    if (!shown) return undefined;
    const scene = { ...shown, view: this.#framing.savedView(size) };
    const pose = this.#pose;
    const still = this.#showsInstances ? undefined : pose;
    return (t) =>
      posePicture(scene, t, purpose === 'video' ? (scene.posePath.path?.at(t) ?? pose) : still, false);
  }

  picture(size: Size): Picture | undefined {
    const scene = this.#scene(size);
    const isHidden =
      scene && this.#showsInstances && !this.#host.isEditable() && !this.#host.playback.playing;
    return (
      scene &&
      posePicture(scene, this.#host.element.t, isHidden ? undefined : this.#pose, this.#host.isEditable())
    );
  }

  extras(): Extras {
    const scene = this.#scene(this.#host.size());
    if (!scene) return {};
    const { element, offers, playback } = this.#host;
    const { slots } = this.#session.document!;
    const player = offers('play') ? playback.controls(element.t.toFixed(2)) : nothing;
    const numbers =
      this.#host.isEditable() || hasWord(element.show, 'keys') ? this.#keyNumbers(scene) : nothing;
    if (!this.#host.isEditable()) {
      return {
        overlay: numbers,
        footer: offers('play') ? html`<div class="footer" part="footer">${player}</div>` : nothing,
      };
    }
    const hint = slots.some(Boolean)
      ? 'Drag the orange plane, then save its pose in a slot.'
      : 'Place the plane and save its pose. Two poses make a screw.';
    return {
      tools: historyTools(this.#session),
      panel: this.#target && poseFields(this.#target),
      overlay: [numbers, playback.playing ? nothing : this.#manipulator.overlay(hint)],
      footer: html`<div class="footer" part="footer">
        <div class="row">${documentActions(this.#session)}${player}</div>
        <div class="row">${slotBar(slots, this.#activeSlot, this.#slots)}</div>
      </div>`,
    };
  }

  exporters(): Record<string, Exporter> {
    const run = (): Blob => {
      const { slots, duration } = this.#session.document!;
      return new Blob([writePoses(slots, this.#host.element.duration ?? duration)], {
        type: 'application/json',
      });
    };
    return { json: { label: 'The poses', extension: 'json', atOnce: true, run } };
  }

  async completeMarkup(markup: Markup): Promise<Markup> {
    const { document } = this.#session;
    const isBackOnPath = document?.current && this.#followsPath && this.#posePath.path;
    return this.#session.addTo(markup, isBackOnPath ? { ...document, current: undefined } : document);
  }

  comparedSubject(): Subject | undefined {
    const { document, isLoading } = this.#session;
    const { up } = this.#host.element;
    if (!document || isLoading) return undefined;
    return {
      kind: 'motion',
      identity: [document.slots],
      inputs: [up],
      model: () => ({ keys: filledSlots(document.slots), up }),
    };
  }

  openFiles(files: File[]): void {
    this.#host.openByUser(files);
  }

  hover(at: Point | undefined): string | undefined {
    return this.#manipulator.hover(at);
  }

  grab(pointer: Pointer): Drag | undefined {
    return this.#manipulator.grab(pointer);
  }

  shortcut(event: KeyboardEvent): boolean {
    if (!this.#session.document) return false;
    if (!this.#host.isEditable())
      return slotShortcut(event, {
        recall: (slot) => this.#session.document!.slots[slot] && this.#goTo(slot),
      });
    return (
      slotShortcut(event, this.#slots) ||
      historyShortcut(this.#session, event) ||
      this.#manipulator.key(event)
    );
  }

  /** The five instances stand for the whole motion, and the moving object would hide one of them. */
  get #showsInstances(): boolean {
    return hasWord(this.#host.element.show, 'instances') && this.#posePath.keys.length > 1;
  }

  get #posePath(): PosePath {
    const { motion, loop } = this.#host.element;
    return this.#posePathOf(this.#session.document!.slots, motion, loop);
  }

  get #radius(): number {
    return this.#objectFor(this.#host.element.up).radius * this.#session.document!.stage.size;
  }

  get #pose(): Pose {
    const { current, stage } = this.#session.document!;
    const onPath = this.#posePath.path?.at(this.#host.element.t);
    return (this.#followsPath ? (onPath ?? current) : (current ?? onPath)) ?? poseAt(boxCenter(stage));
  }

  get #target(): Target | undefined {
    if (!this.#session.document || !this.#host.isEditable() || this.#host.playback.playing) return undefined;
    const { stage } = this.#session.document;
    return {
      pose: this.#pose,
      radius: this.#radius,
      cell: floorOf(stage, this.#host.element.up).cell,
      place: (pose, gesture) => this.#place(pose, gesture),
    };
  }

  get #candidates(): Candidate[] {
    const scene = this.#host.isEditable() ? this.#scene(this.#host.size()) : undefined;
    if (!scene) return [];
    const { playback } = this.#host;
    const candidate = (pose: Pose, isSelected: boolean, select: () => void): Candidate => ({
      item: objectItem(scene, pose, INK.orange),
      isSelected,
      isInPlace: true,
      select,
    });
    const keys = this.#session.document!.slots.flatMap((key, slot) =>
      key ? candidate(key, false, () => this.#slots.recall(slot)) : [],
    );
    return [candidate(this.#pose, !playback.playing, () => playback.halt()), ...keys];
  }

  #place(current: Pose, gesture?: unknown, slots = this.#session.document!.slots): void {
    this.#followsPath = false;
    this.#session.edit({ ...this.#session.document!, slots, current }, gesture);
  }

  #goTo(slot: number): void {
    const index = filledSlots(this.#session.document!.slots.slice(0, slot)).length;
    this.#activeSlot = slot;
    this.#host.playback.seek(this.#posePath.path!.timeOfKey(index));
    this.#host.changed();
  }

  #keyNumbers({ view, stage }: PoseScene): unknown[] {
    const numbered = this.#session.document!.slots.slice(0, SLOT_COUNT);
    return numbered.map((pose, slot) => pose && labelOver(view, pose.O, 0.7 * stage.size, String(slot + 1)));
  }

  #scene(size: Size): PoseScene | undefined {
    const view = this.#host.rig.view(size);
    if (!view || !this.#session.document) return undefined;
    const { show, up } = this.#host.element;
    const [{ stage }, posePath] = [this.#session.document!, this.#posePath];
    const { geometry } = this.#objectFor(up);
    return {
      geometry,
      stage,
      posePath,
      floor: floorOf(stage, up),
      view,
      show,
      trailLines: this.#trailLinesOf(posePath, stage),
    };
  }
}
