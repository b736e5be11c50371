import { cameraBasis, type Camera } from '../../../core/geometry/camera.js';
import { addScaled, clamp, cross, distance, dot, lerp, rotate } from '../../../core/geometry/vector.js';
import { onNextFrame } from '../drawing/next-frame.js';

/** Slower is easier to follow, but keeps the reader of a lesson waiting. */
const FLIGHT_MS = 800;

/** A camera `share` of the way from one to another. It goes round the target, and so not through the model. */
export function cameraBetween(from: Camera, to: Camera, share: number): Camera {
  const { up } = to;
  const [start, end] = [cameraBasis(from), cameraBasis(to)];
  const turn = Math.atan2(dot(cross(start.right, end.right), up), dot(start.right, end.right));
  const [startPitch, endPitch] = [start, end].map(({ forward }) => Math.asin(clamp(dot(forward, up), -1, 1)));
  const pitched = rotate(start.forward, start.right, share * (endPitch - startPitch));
  const forward = rotate(pitched, up, share * turn);
  const [startDistance, endDistance] = [from, to].map(({ eye, target }) => distance(eye, target));
  const target = lerp(from.target, to.target, share);
  const eye = addScaled(target, forward, -startDistance * (endDistance / startDistance) ** share);
  return { eye, target, up, fov: from.fov + share * (to.fov - from.fov) };
}

/** Eases from a camera to wherever the rig's setting now puts it. */
export class CameraFlight {
  readonly arrival: Promise<void>;

  readonly #from: Camera;
  #progress = 0;

  constructor(from: Camera, moved: () => void) {
    this.#from = from;
    this.arrival = this.#fly(moved);
  }

  camera(to: Camera): Camera {
    const progress = this.#progress;
    const smoothstep = progress * progress * (3 - 2 * progress);
    return progress < 1 ? cameraBetween(this.#from, to, smoothstep) : to;
  }

  end(): void {
    this.#progress = 1;
  }

  async #fly(moved: () => void): Promise<void> {
    const start = performance.now();
    while (this.#progress < 1) {
      await new Promise<void>(onNextFrame);
      this.#progress = Math.max(this.#progress, (performance.now() - start) / FLIGHT_MS);
      moved();
    }
  }
}
