import { html, type ReactiveController, type ReactiveControllerHost, type TemplateResult } from 'lit';
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp } from 'lucide';
import { cameraBasis, focalLength, type Camera, type Size } from '../../core/geometry/camera.js';
import { translateCamera } from '../../core/geometry/camera/framing.js';
import { orbit } from '../../core/geometry/camera/orbit.js';
import { addScaled, cross, distance, scale, type Vec3 } from '../../core/geometry/vector.js';
import { slide } from '../../core/radiosity/display/collision.js';
import type { RoomMesh } from '../../core/radiosity/solution.js';
import type { CameraRig } from '../figure/camera/camera-rig.js';
import type { CameraControls } from '../figure/camera/camera-controls.js';
import { icon, type IconNode } from '../ui/icon.js';
import { surfaceOf } from './picking.js';
import type { Motion } from './walk-keys.js';

/** As shares of the room's diagonal. */
const STRIDE = 0.02;
const CLEARANCE = 0.015;
const RADIANS_PER_KEY = Math.PI / 36;
/** A button that is held walks this share of a stride so often. */
const REPEAT = { strides: 0.6, ms: 60 };
/** A drag of so many pixels is a stride, and zooming by a factor of e is so many strides. */
const PIXELS_PER_STRIDE = 24;
const STRIDES_PER_ZOOM = 12;

const BUTTONS: { label: string; icon: IconNode; move: Vec3 }[] = [
  { label: 'Walk forwards', icon: ArrowUp, move: [0, 0, 1] },
  { label: 'Step to the left', icon: ArrowLeft, move: [-1, 0, 0] },
  { label: 'Walk backwards', icon: ArrowDown, move: [0, 0, -1] },
  { label: 'Step to the right', icon: ArrowRight, move: [1, 0, 0] },
];

const reversed = (camera: Camera): Camera => ({ ...camera, eye: camera.target, target: camera.eye });

export interface WalkerParts {
  rig: CameraRig;
  size(): Size;
  mesh(): RoomMesh;
}

/** Moves the camera as someone who stands in the room: level, and not through what can be seen. */
export class Walker implements ReactiveController {
  readonly #parts: WalkerParts;
  #repeating: ReturnType<typeof setInterval> | undefined;

  constructor(host: ReactiveControllerHost, parts: WalkerParts) {
    this.#parts = parts;
    host.addController(this);
  }

  readonly cameraControls: CameraControls = {
    turn: (dx, dy) => {
      const size = this.#parts.size();
      const camera = this.#parts.rig.camera(size);
      // What is under the pointer stays under it.
      const pixelsPerRadian = camera ? focalLength({ ...camera, ...size }) : 1;
      this.#look(dx / pixelsPerRadian, dy / pixelsPerRadian);
    },
    pan: (dx, dy) => this.#walk([-dx / PIXELS_PER_STRIDE, dy / PIXELS_PER_STRIDE, 0]),
    zoom: (factor) => this.#walk([0, 0, -STRIDES_PER_ZOOM * Math.log(factor)]),
  };

  take(motion: Motion): void {
    if ('move' in motion) this.#walk(motion.move);
    else this.#look(motion.turn[0] * RADIANS_PER_KEY, motion.turn[1] * RADIANS_PER_KEY);
  }

  /** Buttons that walk while they are held, for those without a keyboard. */
  pad(): TemplateResult {
    const release = (): void => this.hostDisconnected();
    return html`<div class="pad" part="pad" role="group" aria-label="Walk">
      ${BUTTONS.map(
        ({ label, icon: shape, move }) =>
          html`<button
            type="button"
            class="tool sheet"
            part="button"
            title=${label}
            aria-label=${label}
            @pointerdown=${(event: PointerEvent) => this.#hold(event, move)}
            @pointerup=${release}
            @pointerleave=${release}
            @pointercancel=${release}
            @contextmenu=${(event: Event) => event.preventDefault()}
            @click=${({ detail: presses }: MouseEvent) => presses === 0 && this.#walk(move)}
          >
            ${icon(shape)}
          </button>`,
      )}
    </div>`;
  }

  hostDisconnected(): void {
    clearInterval(this.#repeating);
  }

  #hold(event: PointerEvent, move: Vec3): void {
    event.stopPropagation();
    clearInterval(this.#repeating);
    this.#walk(move);
    this.#repeating = setInterval(() => this.#walk(scale(move, REPEAT.strides)), REPEAT.ms);
  }

  #look(left: number, up: number): void {
    const { rig, size } = this.#parts;
    const camera = rig.camera(size());
    if (camera) rig.moveByUser(reversed(orbit(reversed(camera), left, up)));
  }

  #walk([rightwards, upwards, ahead]: Vec3): void {
    const { rig, size, mesh } = this.#parts;
    const camera = rig.camera(size());
    if (!camera) return;
    const { min, max } = rig.world(size())!.box;
    const { right } = cameraBasis(camera);
    const strides = addScaled(
      addScaled(scale(right, rightwards), camera.up, upwards),
      cross(camera.up, right),
      ahead,
    );
    const diagonal = distance(min, max);
    const step = scale(strides, STRIDE * diagonal);
    const moved = slide(surfaceOf(mesh()), camera.eye, step, CLEARANCE * diagonal, camera.up);
    rig.moveByUser(translateCamera(camera, moved));
  }
}
