import type { ReactiveController } from 'lit';
import { frameMotion, keepInView, showsAll } from '../../../core/animation/view/framing.js';
import type { Sphere } from '../../../core/geometry/bounds.js';
import type { Camera, Size, View } from '../../../core/geometry/camera.js';
import { UP_VECTORS, viewOf, type UpAxis } from '../../../core/geometry/camera/framing.js';
import { distance } from '../../../core/geometry/vector.js';
import type { World } from '../../figure/camera/camera-rig.js';
import { memoize } from '../../figure/memo.js';
import type { ModeHost } from '../mode.js';

/** A document's world. Its own `camera` is exact, unless it is to `keepInView`. */
export type MotionWorld = World & { content: Sphere; keepInView?: boolean };

interface FramingParts {
  /** Both are the same objects until they change. */
  world(): MotionWorld | undefined;
  spheres(): Sphere[];
}

/** The `camera` attribute keeps six digits, so a smaller change than this is no zoom and no pan. */
const ROUNDING = 1e-4;

function isOrbitOf(before: Camera, after: Camera): boolean {
  const range = distance(before.eye, before.target);
  const zoom = Math.abs(distance(after.eye, after.target) - range);
  return zoom + distance(before.target, after.target) < ROUNDING * range && before.fov === after.fov;
}

function cameraFor(world: MotionWorld, spheres: Sphere[], up: UpAxis, width: number, height: number): Camera {
  const size = { width, height };
  if (!world.camera) return frameMotion(world.box, size, { ...world.framing, up }, spheres);
  const camera = { ...world.camera, up: UP_VECTORS[up] };
  return world.keepInView ? keepInView(camera, size, spheres) : camera;
}

/**
 * Keeps the whole motion in an editor's picture, unless its author zooms or pans to a part of it. So a view that
 * crops the motion on screen is a close-up, and any other may back away to suit a picture of another shape.
 */
export class MotionFraming implements ReactiveController {
  readonly #host: ModeHost;
  readonly #parts: FramingParts;
  readonly #cameraFor = memoize(cameraFor);
  #framed: Sphere[] = [];
  /** The last view, if it showed everything. */
  #whole: { camera: Camera; spheres: Sphere[] } | undefined;

  constructor(host: ModeHost, parts: FramingParts) {
    this.#host = host;
    this.#parts = parts;
    host.element.addController(this);
  }

  get isCloseUp(): boolean {
    const size = this.#host.size();
    return !showsAll(this.#host.rig.camera(size)!, size, this.#spheres);
  }

  world({ width, height }: Size): World | undefined {
    const world = this.#parts.world();
    return (
      world && {
        ...world,
        camera: this.#cameraFor(world, this.#spheres, this.#host.element.up, width, height),
      }
    );
  }

  /** For a saved picture or a video, which may be narrower than the figure. */
  savedView(size: Size): View {
    const view = this.#host.rig.view(size)!;
    if (this.isCloseUp) return view;
    return viewOf(keepInView(view, size, this.#spheres), size, this.#parts.world()!.content);
  }

  hostUpdate(): void {
    const { element, rig, isShown } = this.#host;
    const before = this.#whole;
    this.#whole = undefined;
    if (!isShown() || element.readonly || !this.#parts.world()) return;
    const [size, spheres] = [this.#host.size(), this.#spheres];
    const camera = rig.camera(size)!;
    const whole = keepInView(camera, size, spheres);
    if (whole !== camera) {
      // A camera that the page asked for gives way only to an edit.
      const mayMove = rig.text !== rig.authored || spheres !== before?.spheres;
      if (!before || !mayMove || !isOrbitOf(before.camera, camera)) return;
      rig.moveByUser(whole);
    }
    this.#whole = { camera: whole, spheres };
  }

  /** The view holds still under a drag, and catches up when that ends. */
  get #spheres(): Sphere[] {
    if (!this.#host.isDragging()) this.#framed = this.#parts.spheres();
    return this.#framed;
  }
}
