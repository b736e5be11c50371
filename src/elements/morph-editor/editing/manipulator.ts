import { html, type TemplateResult } from 'lit';
import {
  cameraBasis,
  focalLength,
  pixelRay,
  projectPoint,
  type View,
} from '../../../core/geometry/camera.js';
import { castRay } from '../../../core/morph/display/picking.js';
import { arcballTurn } from '../../../core/motion/manipulate/arcball.js';
import {
  PUSH_SPEED,
  pushedAway,
  slidAcross,
  SNAP_RADIANS,
  snappedMove,
  turnedBy,
} from '../../../core/motion/manipulate/screen-moves.js';
import type { Pose } from '../../../core/motion/pose.js';
import type { Drag, Pointer } from '../../figure/interaction/input.js';
import type { Point } from '../../figure/screen-space.js';
import type { ModeHost } from '../mode.js';
import type { Item } from '../scene.js';
import { gizmoAt, gizmoTemplate, ZONE_HELP, zoneAt, type Gizmo, type Zone } from './gizmo.js';

/** The selected object. */
export interface Target {
  pose: Pose;
  /** Of the sphere round it. */
  radius: number;
  /** The side of the floor's squares. */
  cell: number;
  place(pose: Pose, gesture?: unknown): void;
}

/** Something in the picture that the user can take hold of. */
export interface Candidate {
  item: Item;
  isSelected: boolean;
  /** False where selecting it brings up an object somewhere else, which a drag must not then move. */
  isInPlace: boolean;
  select(): void;
}

export interface EditableScene {
  /** Undefined while nothing can be edited. */
  target(): Target | undefined;
  candidates(): Candidate[];
  cancel(gesture: unknown): void;
}

/** The pace while Alt is held. */
const SLOW = 0.2;
/** A key's step, and the grid that Shift snaps to, divide a square of the floor into this many. */
const STEPS_PER_CELL = 4;
/** The ring shows only the middle of the arcball, where a drag turns the object most nearly the way it goes. */
const BALL_RADII = 1.7;

/** By `event.code`: the zone that a key stands for, and which way it drags. */
const KEYS: Record<string, [Zone, number, number]> = {
  KeyA: ['move', -1, 0],
  KeyD: ['move', 1, 0],
  KeyW: ['move', 0, -1],
  KeyS: ['move', 0, 1],
  KeyQ: ['depth', 0, 1],
  KeyE: ['depth', 0, -1],
  KeyJ: ['tumble', -1, 0],
  KeyL: ['tumble', 1, 0],
  KeyI: ['tumble', 0, -1],
  KeyK: ['tumble', 0, 1],
  KeyU: ['roll', -1, 0],
  KeyO: ['roll', 1, 0],
};

/** Moves and turns the selected object, by pointer or by key. Shift snaps, and Alt slows. */
export class Manipulator {
  readonly #host: ModeHost;
  readonly #scene: EditableScene;
  #highlighted: Zone | undefined;
  #heldKey: object | undefined;

  constructor(host: ModeHost, scene: EditableScene) {
    this.#host = host;
    this.#scene = scene;
  }

  overlay(idleHint: string): TemplateResult {
    const hint = this.#highlighted
      ? `${ZONE_HELP[this.#highlighted].hint} Shift snaps, Alt slows.`
      : idleHint;
    return html`${gizmoTemplate(this.#gizmo, this.#highlighted)}
      <p class="hint" part="hint">${hint}</p>`;
  }

  hover(at: Point | undefined): string | undefined {
    const { zone, candidate } = (at && this.#find(at, false)) ?? {};
    this.#highlight(candidate && !candidate.isSelected ? undefined : zone);
    return zone && ZONE_HELP[zone].cursor;
  }

  grab(pointer: Pointer): Drag | undefined {
    const { zone, candidate } = this.#find(pointer, (pointer.event as PointerEvent).pointerType === 'touch');
    if (!zone) return undefined;
    if (candidate && !candidate.isSelected) candidate.select();
    const [target, gizmo] = [this.#scene.target(), this.#gizmo];
    if (!target || !gizmo || candidate?.isInPlace === false) return undefined;
    this.#highlight(zone);
    return this.#drag(zone, target, gizmo, pointer);
  }

  key(event: KeyboardEvent): boolean {
    const target = this.#scene.target();
    if (!target || !Object.hasOwn(KEYS, event.code) || event.ctrlKey || event.metaKey) return false;
    const [zone, dx, dy] = KEYS[event.code];
    const { pose, cell } = target;
    const view = this.#view;
    const pace = event.altKey && !event.shiftKey ? SLOW : 1;
    const pixels = (pace * (cell / STEPS_PER_CELL) * focalLength(view)) / projectPoint(view, pose.O)[2];
    const { right, up, forward } = cameraBasis(view);
    const turn = {
      axis: zone === 'roll' ? forward : dx ? up : right,
      radians: pace * (dx || dy) * SNAP_RADIANS,
    };
    const moved =
      zone === 'move'
        ? slidAcross(pose, view, dx * pixels, dy * pixels)
        : pushedAway(pose, view, (-dy * pixels) / PUSH_SPEED);
    const slid = event.shiftKey ? snappedMove(pose, moved, cell / STEPS_PER_CELL) : moved;
    // A key that is held down is one step to undo.
    if (!event.repeat) this.#heldKey = {};
    target.place(
      zone === 'move' || zone === 'depth' ? slid : turnedBy(pose, turn, event.shiftKey),
      this.#heldKey,
    );
    return true;
  }

  get #view(): View {
    return this.#host.rig.view(this.#host.size())!;
  }

  get #gizmo(): Gizmo | undefined {
    const target = this.#scene.target();
    return target && gizmoAt(this.#view, target.pose.O, target.radius);
  }

  #highlight(zone: Zone | undefined): void {
    if (zone !== this.#highlighted) this.#host.element.requestUpdate();
    this.#highlighted = zone;
  }

  #find(at: Point, isFinger: boolean): { zone?: Zone; candidate?: Candidate } {
    const gizmo = this.#gizmo;
    const zone = gizmo && zoneAt(gizmo, at, isFinger);
    if (zone && zone !== 'tumble') return { zone };
    const [hit] = this.#scene
      .candidates()
      .flatMap((candidate) => {
        const distance = castRay(candidate.item, pixelRay(this.#view, at.x, at.y))?.distance;
        return distance ? { candidate, distance: candidate.isSelected ? 0 : distance } : [];
      })
      .sort((a, b) => a.distance - b.distance);
    return hit ? { zone: 'move', candidate: hit.candidate } : { zone };
  }

  #drag(zone: Zone, { pose, cell, place }: Target, gizmo: Gizmo, start: Point): Drag {
    const view = this.#view;
    const bearing = ({ x, y }: Point): number => Math.atan2(y - gizmo.y, x - gizmo.x);
    const onBall = (x: number, y: number): [number, number] => [
      (x - gizmo.x) / (BALL_RADII * gizmo.radius),
      (y - gizmo.y) / (BALL_RADII * gizmo.radius),
    ];
    // Sums of the pointer's moves, each at its own pace, so that Alt can be pressed and let go on the way.
    let [last, right, down, around] = [start, 0, 0, 0];
    const poseNow = (snaps: boolean): Pose => {
      if (zone === 'roll') return turnedBy(pose, { axis: cameraBasis(view).forward, radians: around }, snaps);
      if (zone === 'tumble') {
        return turnedBy(
          pose,
          arcballTurn(view, onBall(start.x, start.y), onBall(start.x + right, start.y + down)),
          snaps,
        );
      }
      const moved = zone === 'move' ? slidAcross(pose, view, right, down) : pushedAway(pose, view, -down);
      return snaps ? snappedMove(pose, moved, cell / STEPS_PER_CELL) : moved;
    };
    const drag: Drag = {
      move: (now) => {
        const pace = now.event.altKey ? SLOW : 1;
        const swept = bearing(now) - bearing(last);
        around += pace * Math.atan2(Math.sin(swept), Math.cos(swept));
        right += pace * (now.x - last.x);
        down += pace * (now.y - last.y);
        last = now;
        place(poseNow(now.event.shiftKey), drag);
      },
      end: ({ cancelled }) => {
        if (cancelled) this.#scene.cancel(drag);
        this.#highlight(undefined);
      },
    };
    return drag;
  }
}
