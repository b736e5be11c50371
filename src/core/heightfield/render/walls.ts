import type { Box } from '../../geometry/bounds.js';
import type { ScratchRay } from '../../geometry/bvh/scratch-ray.js';
import type { HeightFunction } from '../terrain.js';

/** The walls reach below the lowest ground by this share of the terrain's shorter side. */
const WALL_DEPTH = 0.03;
/** The top of a landscape's wall has detail down to this share of its distance, which is about a pixel. */
const DETAIL_ANGLE = 1e-3;

/** The true height at which the walls end. */
export const wallFoot = ({ min, max }: Box, exaggeration: number): number =>
  min[2] - (WALL_DEPTH * Math.min(max[0] - min[0], max[1] - min[1])) / exaggeration;

/** Walls that make a terrain look like a block. Only the eye's rays meet them, so they cast no shadows. */
export class Walls {
  /** Where the wall that was last met faces: 1 for east, −1 for west, and 0 for north or south. */
  facing = 0;

  readonly #ground: HeightFunction;
  readonly #foot: number;

  constructor(ground: HeightFunction, foot: number) {
    this.#ground = ground;
    this.#foot = foot;
  }

  /** Whether the ray meets the outside of a wall before `ray.far`, which then moves there. */
  intersect(ray: ScratchRay): boolean {
    const { max } = this.#ground.box;
    const normalX = ray.directionX < 0 ? 1 : -1;
    const normalY = ray.directionY < 0 ? 1 : -1;
    const toX = ray.directionX === 0 ? -1 : (normalX * max[0] - ray.originX) / ray.directionX;
    const toY = ray.directionY === 0 ? -1 : (normalY * max[1] - ray.originY) / ray.directionY;
    // The ray enters the terrain's outline through the later of the two sides that face it.
    const t = toX > toY ? toX : toY;
    const z = ray.originZ + ray.directionZ * t;
    if (t <= 0 || t >= ray.far || z < this.#foot || z > max[2]) return false;
    const x = ray.originX + ray.directionX * t;
    const y = ray.originY + ray.directionY * t;
    const isBeside = toX > toY ? Math.abs(y) > max[1] : Math.abs(x) > max[0];
    if (isBeside || !(this.#ground.clearance(x, y, z, DETAIL_ANGLE * t) < 0)) return false;
    this.facing = toX > toY ? normalX : 0;
    ray.far = t;
    return true;
  }
}
