/** Moves a camera over a terrain so that the eye stays above the ground, and some of the ground stays in the picture. */
import { boundingBox } from '../../geometry/bounds.js';
import { ScratchRay } from '../../geometry/bvh/scratch-ray.js';
import {
  cameraBasis,
  focalLength,
  pixelRay,
  projectPoint,
  unprojectPoint,
  type Camera,
  type Size,
} from '../../geometry/camera.js';
import { translateCamera } from '../../geometry/camera/framing.js';
import { orbit, pan } from '../../geometry/camera/orbit.js';
import {
  addScaled,
  clamp,
  distance,
  dot,
  lerp,
  subtract,
  toRadians,
  type Vec3,
} from '../../geometry/vector.js';
import { Landscape } from '../generate/landscape.js';
import { gridHeightAt } from '../grid/grid-heights.js';
import { QaebTracer } from '../qaeb.js';
import { stretchCamera, stretchPoint } from '../render/exaggeration.js';
import { TerrainHit, type HeightFunction, type Terrain, type TerrainBounds } from '../terrain.js';

/** The eye keeps this share of its distance from the target above the ground. */
const HEADROOM = 0.03;
/** Beside the terrain it also keeps this slope from the edge, or a plain would be seen as a line. */
const LEAST_SLOPE = 0.12;
/** Rays stride by this share of their length, which is a few pixels. */
const STRIDE = 0.004;
/** Ground this many strides short of a point, or nearer, is what the point stands on, and does not hide it. */
const OWN_GROUND_STRIDES = 3;
/** The terrain is in the picture if some of it is within this share of the picture, about its centre. */
const CENTRAL_SHARE = 0.7;
/** Zooming out ends when half the terrain's diagonal is this share of the picture's half height. */
const SMALLEST = 0.2;
/** Zooming in ends so many cells from the ground or, in a grid of few cells, at this share of its half width. */
const NEAREST_CELLS = 2;
const NEAREST_SHARE = 1 / 10;
/** Metres. A landscape has detail down to pebbles, and is lost in its haze beyond the second distance. */
const LANDSCAPE_RANGE = { nearest: 1, farthest: 60_000 };
const FINEST_DETAIL = 0.01;
/** Turning about ground that is so many times farther than the near ridge that was zoomed at would swing the eye too far. */
const FARTHEST_PIVOT = 2;

/** The terrain as the picture has it. It gives no bound on its slopes, which saves measuring them, and rays never leap. */
function stretchedGround(terrain: Terrain, { box }: TerrainBounds, factor: number): HeightFunction {
  const landscape = 'landscape' in terrain ? new Landscape(terrain.landscape) : undefined;
  const heightAt = (x: number, y: number, detail: number): number =>
    factor * ('grid' in terrain ? gridHeightAt(terrain.grid, x, y) : landscape!.heightAt(x, y, detail));
  return {
    box: { min: stretchPoint(box.min, factor), max: stretchPoint(box.max, factor) },
    steepest: Infinity,
    heightAt,
    clearance: (x, y, z, detail) => z - heightAt(x, y, detail),
  };
}

/** Cameras and points are given and returned in true heights. Gestures happen in the exaggerated picture. */
export class Navigator {
  readonly #ground: HeightFunction;
  readonly #surfacePoints: Vec3[];
  readonly #exaggeration: number;
  /** How near the ground, and how far from it, zooming takes the eye. */
  readonly #range: { nearest: number; farthest: number };

  constructor(terrain: Terrain, bounds: TerrainBounds, exaggeration: number) {
    this.#ground = stretchedGround(terrain, bounds, exaggeration);
    this.#surfacePoints = bounds.surfacePoints.map((point) => stretchPoint(point, exaggeration));
    this.#exaggeration = exaggeration;
    this.#range =
      'grid' in terrain
        ? {
            nearest: Math.min(NEAREST_CELLS * terrain.grid.cellSize[0], NEAREST_SHARE * bounds.box.max[0]),
            farthest: Infinity,
          }
        : LANDSCAPE_RANGE;
  }

  /** NaN over a void. */
  heightAt(x: number, y: number): number {
    return this.#ground.heightAt(x, y, FINEST_DETAIL) / this.#exaggeration;
  }

  /** Whether the land stands between the eye and a point, both as in the exaggerated picture. */
  hides(eye: Vec3, point: Vec3): boolean {
    return this.#cast(eye, subtract(point, eye), 1 - OWN_GROUND_STRIDES * STRIDE) !== undefined;
  }

  /** Across the picture, at the ground in its middle. */
  metersPerPixel(camera: Camera, size: Size): number {
    const view = { ...stretchCamera(camera, this.#exaggeration), ...size };
    return distance(view.eye, this.#groundInMiddle(view) ?? view.target) / focalLength(view);
  }

  /** Radians to the right, and up. */
  turn(camera: Camera, size: Size, rightwards: number, upwards: number): Camera {
    return this.#move(camera, size, (from) => orbit(from, rightwards, upwards));
  }

  pan(camera: Camera, size: Size, dx: number, dy: number): Camera {
    return this.#move(camera, size, (from) => pan(from, size, dx, dy));
  }

  /** Scales the distance to the ground under pixel (x, y). The camera then turns about the ground that it faces. */
  zoom(camera: Camera, size: Size, factor: number, x: number, y: number): Camera {
    return this.#move(camera, size, (from) => {
      const view = { ...from, ...size };
      const anchor =
        this.#groundAt(view, x, y) ??
        this.#groundInMiddle(view) ??
        unprojectPoint(view, x, y, distance(from.eye, from.target));
      const eye = lerp(anchor, from.eye, this.#limitZoom(factor, distance(from.eye, anchor), from.fov));
      const { forward } = cameraBasis(from);
      const zoomed = { ...from, eye, target: addScaled(eye, forward, dot(subtract(anchor, eye), forward)) };
      const pivot = this.#groundInMiddle({ ...zoomed, ...size });
      const isNear = pivot && distance(eye, pivot) < FARTHEST_PIVOT * distance(eye, anchor);
      return isNear ? { ...zoomed, target: pivot } : zoomed;
    });
  }

  /** The factor that keeps an eye within range. One that is out of range already may stay there. */
  #limitZoom(factor: number, eyeDistance: number, fov: number): number {
    const { min, max } =
      this.#surfacePoints.length > 1 ? boundingBox(this.#surfacePoints.flat()) : this.#ground.box;
    const looksSmallestAt = distance(min, max) / 2 / SMALLEST / Math.tan(toRadians(fov) / 2);
    const farthest = Math.min(this.#range.farthest, looksSmallestAt);
    return clamp(factor, Math.min(1, this.#range.nearest / eyeDistance), Math.max(1, farthest / eyeDistance));
  }

  /** The same camera if it is above the ground and sees some, and else one near it that does. */
  settle(camera: Camera, size: Size): Camera {
    const given = stretchCamera(camera, this.#exaggeration);
    if (!(this.#clearanceOf(given.eye) <= 0) && this.#seesGround(given, size)) return camera;
    let settled = this.#lifted(given);
    if (!this.#seesGround(settled, size))
      settled = this.#lifted(translateCamera(given, subtract(this.#groundNear(given.target), given.target)));
    return stretchCamera(settled, 1 / this.#exaggeration);
  }

  /** The ground under a point, or at the nearest edge. Where that is void, the nearest of the surface points. */
  #groundNear(point: Vec3): Vec3 {
    const { min, max } = this.#ground.box;
    const [x, y] = [0, 1].map((axis) => clamp(point[axis], min[axis], max[axis]));
    const height = this.#ground.heightAt(x, y, FINEST_DETAIL);
    if (!Number.isNaN(height)) return [x, y, height];
    return this.#surfacePoints.toSorted((a, b) => distance(a, point) - distance(b, point))[0] ?? point;
  }

  /** A move that would lose the terrain is not made. */
  #move(camera: Camera, size: Size, change: (camera: Camera) => Camera): Camera {
    const from = stretchCamera(camera, this.#exaggeration);
    const moved = this.#lifted(change(from));
    const isLost = !this.#seesGround(moved, size) && this.#seesGround(from, size);
    return isLost ? camera : stretchCamera(moved, 1 / this.#exaggeration);
  }

  /** A point's height above the ground or, beside a grid, above its nearest edge. */
  #clearanceOf([x, y, z]: Vec3): number {
    return this.#ground.clearance(x, y, z, FINEST_DETAIL);
  }

  #lifted(camera: Camera): Camera {
    const [x, y, z] = camera.eye;
    const clearance = this.#clearanceOf(camera.eye);
    const { max } = this.#ground.box;
    const outside = Math.hypot(Math.max(0, Math.abs(x) - max[0]), Math.max(0, Math.abs(y) - max[1]));
    const shortfall =
      LEAST_SLOPE * outside +
      HEADROOM * distance(camera.eye, camera.target) -
      (Number.isNaN(clearance) ? z - this.#ground.box.min[2] : clearance);
    return shortfall > 0 ? { ...camera, eye: [x, y, z + shortfall] } : camera;
  }

  #seesGround(camera: Camera, size: Size): boolean {
    const view = { ...camera, ...size };
    const isCentral = (point: Vec3): boolean => {
      const [x, y, depth] = projectPoint(view, point);
      const offCenter = Math.max(Math.abs((2 * x) / size.width - 1), Math.abs((2 * y) / size.height - 1));
      return depth > 0 && depth < this.#range.farthest && offCenter < CENTRAL_SHARE;
    };
    const places = [0.5, 0.5 + CENTRAL_SHARE / 2, 0.5 - CENTRAL_SHARE / 2];
    return (
      this.#surfacePoints.some(isCentral) ||
      places.some((y) => places.some((x) => this.#groundAt(view, x * size.width, y * size.height)))
    );
  }

  #groundInMiddle(view: Camera & Size): Vec3 | undefined {
    return this.#groundAt(view, view.width / 2, view.height / 2);
  }

  #groundAt(view: Camera & Size, x: number, y: number): Vec3 | undefined {
    const { origin, direction } = pixelRay(view, x, y);
    // Rays go beyond the range, so that an eye at the end of it still finds the ground.
    const found = this.#cast(origin, direction, 2 * this.#range.farthest);
    return found && !found.fromBelow ? addScaled(origin, direction, found.t) : undefined;
  }

  /** `far` and the hit's `t` are in lengths of the direction. */
  #cast(
    [originX, originY, originZ]: Vec3,
    direction: Vec3,
    far: number,
  ): { t: number; fromBelow: boolean } | undefined {
    const length = Math.hypot(...direction);
    const [directionX, directionY, directionZ] = direction.map((part) => part / length);
    const ray = Object.assign(new ScratchRay(), {
      originX,
      originY,
      originZ,
      directionX,
      directionY,
      directionZ,
      far: far * length,
    });
    const [tracer, hit] = [new QaebTracer(this.#ground, STRIDE), new TerrainHit()];
    if (!tracer.trace(ray)) return undefined;
    tracer.describe(hit);
    return { t: ray.far / length, fromBelow: hit.fromBelow };
  }
}
