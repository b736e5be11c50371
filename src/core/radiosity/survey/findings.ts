// What a survey finds. A page works with this, and needs none of the code that casts the rays.
import type { Box } from '../../geometry/bounds.js';
import type { Camera } from '../../geometry/camera.js';
import type { Framing, UpAxis } from '../../geometry/camera/framing.js';
import type { Vec3 } from '../../geometry/vector.js';
import { Side, type Rgb } from '../scene/scene.js';

/** What to fit in the picture, and from where. */
export interface Viewpoint {
  box: Box;
  framing: Framing;
}

/** The points whose dot product with the unit `normal` is `offset`. The normal points out of the room. */
export interface Plane {
  normal: Vec3;
  offset: number;
}

/** With the floor and the ceiling, their planes fill two matrices of a shader. */
export const MOST_WALLS = 6;

/** Places and lengths are the scene's own. */
export interface Survey {
  up: UpAxis;
  /** Bits of `Side` for each face. Absent if all are plain fronts. */
  sides?: Uint8Array;
  /** Whether the scene's own lamps or lights are enough to see the room by. */
  hasLight: boolean;
  /** The share of its lamps' light that lands on backs, if the file's sides are kept. */
  lightOnBacks: number;
  /** See `landingShares`. */
  landings: Rgb[];
  /** For a room without light: the sun's azimuth and altitude, and the corners of each ceiling panel. */
  sun: [number, number];
  panels: Vec3[][];
  /** The inside: its box, its `outerWalls`, and of the main storey its height and, if it has a roof, its floor and ceiling. */
  inside: { box: Box; walls: Plane[]; storey?: { floor: Plane; ceiling: Plane }; height: number };
  /** The whole scene from outside, the room cut open, and the start of a walk. */
  whole: Viewpoint;
  opened: Viewpoint;
  walk: Omit<Camera, 'up'>;
}

/** A plain scene that loses less of its light on backs than this is lit as it was written. */
export const MOST_LOST_ON_BACKS = 0.1;

/** Keeps where each face stands, and lights its front. */
export const withFileSides = (sides: Uint8Array): Uint8Array =>
  sides.map((bits) => (bits & ~Side.BACK) | Side.FRONT);
