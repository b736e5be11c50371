import {
  continues,
  lengthOf,
  type Animation,
  type MorphEnd,
  type MovingMorph,
  type Side,
} from '../../../core/animation/animation.js';
import { ANIMATION_LIMITS } from '../../../core/animation/limits.js';
import { replaceMorph } from '../../../core/animation/edits/chains.js';
import {
  deleteKey,
  insertKey,
  insertLoop,
  moveKey,
  withPose,
  poseOf,
  shapeAt,
  type PoseId,
} from '../../../core/animation/edits/keys.js';
import {
  addMorph,
  copyOf,
  deleteMorph,
  firstMorph,
  morphAfter,
} from '../../../core/animation/edits/morphs.js';
import { clamp } from '../../../core/geometry/vector.js';
import type { Pose } from '../../../core/motion/pose.js';
import type { EditSession } from '../editing/session.js';
import type { ModeHost } from '../mode.js';
import type { Selection } from './animation-scene.js';
import type { MorphCache } from './morph-cache.js';

/** Heights are shown and typed to three decimals, so one below this is zero to the user. */
const ON_FLOOR = 1e-3;

export const timeOfPose = ({ keys }: MovingMorph, poseId: PoseId): number =>
  poseId === 'to' ? 1 : poseId / Math.max(1, keys.length - 1);

/** The selection, and the user's commands on it. Selecting something goes to its moment. */
export class AnimationCommands {
  readonly #host: ModeHost;
  readonly #session: EditSession<Animation>;
  readonly #cache: MorphCache;
  #id: number | undefined;
  #poseId: PoseId = 0;

  constructor(host: ModeHost, session: EditSession<Animation>, cache: MorphCache) {
    this.#host = host;
    this.#session = session;
    this.#cache = cache;
  }

  get animation(): Animation {
    return this.#session.document!;
  }

  /** Whatever undoing has taken away, it is something that exists, unless there are no morphs. */
  get selection(): Selection | undefined {
    const { morphs } = this.animation;
    const own = morphs.find(({ id }) => id === this.#id);
    if (!own) return morphs[0] && { morph: morphs[0], poseId: 0 };
    return { morph: own, poseId: this.#poseId === 'to' ? 'to' : Math.min(this.#poseId, own.keys.length - 1) };
  }

  get canAddMorph(): boolean {
    return this.animation.morphs.length < ANIMATION_LIMITS.morphs;
  }

  select(id: number, poseId: PoseId): void {
    [this.#id, this.#poseId] = [id, poseId];
    const { selection } = this;
    if (selection) {
      const { start, duration } = selection.morph;
      const seconds = start + duration * timeOfPose(selection.morph, selection.poseId);
      const length = lengthOf(this.animation);
      // After an edit one wants to see the whole morph, not the rest of it.
      this.#host.playback.seek(clamp(seconds / length, 0, 1), start / length);
    }
    this.#host.changed();
  }

  /** Puts in a new version of the selected morph. */
  change(morph: MovingMorph, gesture?: unknown, poseId = this.selection!.poseId): void {
    this.#session.edit(replaceMorph(this.animation, morph), gesture);
    this.select(morph.id, poseId);
  }

  cancel(gesture: unknown): void {
    this.#session.cancel(gesture);
  }

  place(pose: Pose, gesture?: unknown): void {
    const { morph, poseId } = this.selection!;
    this.change(withPose(morph, poseId, pose), gesture);
  }

  changeEnd(side: Side, change: Partial<MorphEnd>, gesture?: unknown): void {
    this.change(this.withEnd(this.selection!.morph, side, change), gesture, side === 'from' ? 0 : 'to');
  }

  /** A shape that stood on the floor still does when it is swapped or resized. */
  withEnd(morph: MovingMorph, side: Side, change: Partial<MorphEnd>): MovingMorph {
    const poseId = side === 'from' ? 0 : 'to';
    const changed = { ...morph, [side]: { ...morph[side], ...change } };
    const stood = Math.abs(this.#clearance(morph, poseId)) < ON_FLOOR;
    return stood && !change.color ? this.#grounded(changed, poseId) : changed;
  }

  dropToFloor(): void {
    const { morph, poseId } = this.selection!;
    this.change(this.#grounded(morph, poseId));
  }

  addMorph(): void {
    const { selection, animation } = this;
    // An object goes on from its last morph, not from one in the middle of its chain.
    let last = selection?.morph;
    for (let later = last; later; later = animation.morphs.find((morph) => continues(last!, morph)))
      last = later;
    this.#add(last ? morphAfter(last) : firstMorph(), last ? 'to' : 0);
  }

  duplicateMorph(): void {
    this.#add(copyOf(this.selection!.morph), 0);
  }

  deleteMorph(): void {
    const { morph } = this.selection!;
    const index = this.animation.morphs.indexOf(morph);
    this.#session.edit(deleteMorph(this.animation, morph.id));
    this.select(this.animation.morphs[Math.max(0, index - 1)]?.id, 0);
  }

  insertKey(): void {
    this.#insert(insertKey);
  }

  insertLoop(): void {
    this.#insert(insertLoop);
  }

  deleteKey(): void {
    const { morph, poseId } = this.selection!;
    if (poseId !== 'to' && morph.keys.length > 1)
      this.change(deleteKey(morph, poseId), undefined, Math.max(0, poseId - 1));
  }

  /** Moves the selected key to another place in the order. */
  moveKey(to: number, gesture?: unknown): void {
    const { morph, poseId } = this.selection!;
    if (poseId !== 'to' && to !== poseId && morph.keys[to])
      this.change(moveKey(morph, poseId, to), gesture, to);
  }

  #insert(insert: typeof insertKey): void {
    const { morph, index } = insert(this.selection!.morph, this.selection!.poseId);
    if (morph.keys.length <= ANIMATION_LIMITS.keys) this.change(morph, undefined, index);
    else this.#host.status.notify('A morph can have up to 100 keys. Add another morph to go on.');
  }

  #add(morph: MovingMorph, poseId: PoseId): void {
    if (!this.canAddMorph) return this.#host.status.notify('An animation can have up to 200 morphs.');
    this.#session.edit(addMorph(this.animation, morph));
    this.select(morph.id, poseId);
  }

  /** The height of the shape's lowest point. */
  #clearance(morph: MovingMorph, poseId: PoseId): number {
    const { shape, size } = shapeAt(morph, poseId);
    const { O, U, V, W } = poseOf(morph, poseId);
    const points = this.#cache.solid(shape)?.geometry.start ?? [0, 0, 0];
    let lowest = Infinity;
    for (let at = 0; at < points.length; at += 3) {
      lowest = Math.min(lowest, U[1] * points[at] + V[1] * points[at + 1] + W[1] * points[at + 2]);
    }
    return O[1] + size * lowest;
  }

  #grounded(morph: MovingMorph, poseId: PoseId): MovingMorph {
    const pose = poseOf(morph, poseId);
    const [x, y, z] = pose.O;
    return withPose(morph, poseId, {
      ...pose,
      O: [x, Number((y - this.#clearance(morph, poseId)).toFixed(6)), z],
    });
  }
}
