import { Video } from 'lucide';
import { boxCorners, sphereAround } from '../../../core/geometry/bounds.js';
import { cameraBasis, unprojectPoint, type Size, type View } from '../../../core/geometry/camera.js';
import { backAway } from '../../../core/geometry/camera/framing.js';
import { orbit } from '../../../core/geometry/camera/orbit.js';
import {
  addScaled,
  distance,
  dot,
  lerp,
  subtract,
  toRadians,
  type Vec3,
} from '../../../core/geometry/vector.js';
import type { Tool } from '../../ui/toolbar.js';
import { CameraRig, type World } from './camera-rig.js';
import { faded, INK } from '../drawing/color.js';
import type { observerSettings } from '../settings/common-settings.js';
import type { FigureHost } from '../host.js';
import { Lines } from '../drawing/lines.js';
import { memoize } from '../memo.js';
import type { SettingStore } from '../settings/setting-store.js';
import type { ValuesOf } from '../settings/settings.js';
import { orbitControls, type CameraControls } from './camera-controls.js';
import type { Point, Rectangle } from '../screen-space.js';
import type { Pane } from './pane.js';

/** A farther eye than this many radii is left out of the observer's first picture, to keep the model large. */
const FRAMED_REACH = 4;
/**
 * The observer's first camera, which is a matter of taste. It aims `towardsEye` of the way from the model to the eye, from so
 * many degrees round and above the eye. From farther behind the frustum looks shorter, which suits a narrow pane.
 */
const OPENING = { towardsEye: 0.22, roundIfWide: 122, roundIfNarrow: 148, above: 6, fov: 40 };
/** Few models fill the corners of their box, so only this share of it need be in sight. */
const FRAMED_SHARE = 0.85;
/** The frustum has a small, solid rectangle at this share of its length, and is faint beyond that. */
const SCREEN_DEPTH = 0.14;

/** `view="observer"` and `"both"`: a second camera, from which to watch what the first one causes. */
export class Observer {
  readonly rig: CameraRig;

  readonly #host: FigureHost & ValuesOf<typeof observerSettings>;
  readonly #eye: CameraRig;
  readonly #frustum = memoize(frustumOutline);

  constructor(host: FigureHost & ValuesOf<typeof observerSettings>, settings: SettingStore, eye: CameraRig) {
    this.#host = host;
    this.#eye = eye;
    this.rig = new CameraRig(host, settings, 'observerCamera', (size) => this.#world(size));
  }

  /** The view that the algorithm works for, in a picture of this size. */
  eyeView(size: Size): View | undefined {
    const [{ width, height }] = this.#rectangles(size);
    return this.#eye.view({ width, height });
  }

  /** What to draw: the eye's pane, the observer's, or both. Empty until there is a model. */
  panes(size: Size): Pane[] {
    const eye = this.eyeView(size);
    if (!eye) return [];
    return this.#rectangles(size).map((rectangle, index) =>
      this.#rigOf(index) === this.#eye
        ? { ...rectangle, view: eye }
        : { ...rectangle, view: this.rig.view(rectangle)!, frustum: this.#frustum(eye) },
    );
  }

  /** The toolbar's switch between the eye and the observer. */
  tool(changeView: (view: string) => void): Tool {
    const pressed = this.#host.view !== 'eye';
    const run = (): void => changeView(pressed ? 'eye' : 'observer');
    return { name: 'observer', label: 'Freeze the camera and look from outside', icon: Video, pressed, run };
  }

  paneAt(size: Size, point: Point): Pane | undefined {
    return this.panes(size)[this.#indexAt(size, point)];
  }

  /** A gesture moves the camera of the pane that it starts in. Keys move the first. */
  cameraControls(size: Size, at: Point = { x: 0, y: 0 }): CameraControls {
    const index = this.#indexAt(size, at);
    return orbitControls(this.#rigOf(index), this.#rectangles(size)[index]);
  }

  #rigOf(index: number): CameraRig {
    return this.#host.view === 'observer' || index === 1 ? this.rig : this.#eye;
  }

  #indexAt(size: Size, { x, y }: Point): number {
    const second = this.#rectangles(size).at(1);
    return second && x >= second.x && y >= second.y ? 1 : 0;
  }

  #rectangles({ width, height }: Size): Rectangle[] {
    if (this.#host.view !== 'both') return [{ x: 0, y: 0, width, height }];
    return width >= height
      ? [0, width / 2].map((x) => ({ x, y: 0, width: width / 2, height }))
      : [0, height / 2].map((y) => ({ x: 0, y, width, height: height / 2 }));
  }

  /** The observer starts beside and a little behind the model, with both it and the eye in sight. */
  #world(size: Size): World | undefined {
    const world = this.#eye.world(size);
    const eye = this.#eye.camera(size);
    if (!world || !eye) return undefined;
    const { center, radius } = sphereAround(world.box);
    const reach = distance(eye.eye, center);
    const apex = lerp(center, eye.eye, Math.min(1, (FRAMED_REACH * radius) / reach) || 0);
    const target = lerp(center, apex, OPENING.towardsEye);
    // Only the direction from here matters much, since `backAway` then finds the distance.
    const behind = addScaled(target, cameraBasis(eye).forward, -1.5 * radius);
    const degreesRound = size.width > size.height ? OPENING.roundIfWide : OPENING.roundIfNarrow;
    const aside = orbit(
      { ...eye, eye: behind, target, fov: OPENING.fov },
      toRadians(degreesRound),
      toRadians(OPENING.above),
    );
    const bulk = boxCorners(world.box).map((corner) => lerp(center, corner, FRAMED_SHARE));
    const content = world.content ?? { center, radius };
    return {
      ...world,
      camera: backAway(aside, [...bulk, apex], size),
      content: { center: content.center, radius: Math.max(content.radius, distance(apex, center)) },
    };
  }
}

function frustumOutline(view: View): Lines {
  const { width, height, eye } = view;
  const cornersAt = (depth: number): Vec3[] =>
    [
      [0, 0],
      [width, 0],
      [width, height],
      [0, height],
    ].map(([x, y]) => unprojectPoint(view, x, y, depth));
  const depth = Math.max(
    dot(subtract(view.target, eye), cameraBasis(view).forward),
    (view.near + view.far) / 2,
  );
  const [lines, faint] = [new Lines(), faded(INK.blue, 0.55)];
  const [screen, middle] = [cornersAt(SCREEN_DEPTH * depth), cornersAt(depth)];
  for (let corner = 0; corner < 4; corner++) {
    lines.segment(eye, screen[corner], INK.blue).segment(screen[corner], middle[corner], faint);
  }
  return lines.loop(screen, INK.blue).loop(middle, faint);
}
