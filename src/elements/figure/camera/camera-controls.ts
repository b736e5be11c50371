import { sphereAround } from '../../../core/geometry/bounds.js';
import type { Camera, Size } from '../../../core/geometry/camera.js';
import { orbit, pan, zoom } from '../../../core/geometry/camera/orbit.js';
import { clamp, distance } from '../../../core/geometry/vector.js';
import type { CameraRig } from './camera-rig.js';
import type { Point, Rectangle } from '../screen-space.js';

/** How gestures move a camera. Distances are in CSS pixels. */
export interface CameraControls {
  turn(dx: number, dy: number): void;
  pan(dx: number, dy: number): void;
  /** A factor below 1 comes nearer. */
  zoom(factor: number, at?: Point): void;
}

/** Limits of zooming, in radii of the model: beyond them single precision shows, or nothing does. */
const NEAREST = 1e-3;
const FARTHEST = 1e3;

/** A smaller picture turns no faster than one of this side, or it would be hard to aim. */
const LEAST_SIDE = 240;

/** In radians: a drag across the picture turns the camera half way round. */
export const turnPerPixel = ({ width, height }: Size): number =>
  Math.PI / Math.max(LEAST_SIDE, Math.min(width, height));

/** The usual controls: round the target, as on a turntable. */
export function orbitControls(
  rig: Pick<CameraRig, 'camera' | 'moveByUser' | 'world'>,
  pane: Rectangle,
): CameraControls {
  const size = { width: pane.width, height: pane.height };
  const move = (change: (camera: Camera) => Camera): void => {
    const camera = rig.camera(size);
    if (camera) rig.moveByUser(change(camera));
  };
  const radiansPerPixel = turnPerPixel(pane);
  return {
    turn: (dx, dy) => move((camera) => orbit(camera, -dx * radiansPerPixel, dy * radiansPerPixel)),
    pan: (dx, dy) => move((camera) => pan(camera, size, dx, dy)),
    zoom: (factor, at = { x: pane.x + pane.width / 2, y: pane.y + pane.height / 2 }) =>
      move((camera) => {
        const radii = distance(camera.eye, camera.target) / (sphereAround(rig.world(size)!.box).radius || 1);
        const limited = clamp(factor, Math.min(1, NEAREST / radii), Math.max(1, FARTHEST / radii));
        return zoom(camera, size, limited, at.x - pane.x, at.y - pane.y);
      }),
  };
}
