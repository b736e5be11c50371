/** A G-buffer: the geometry that some pixels of a picture show, before any choice of shading. */
import { cameraBasis, focalLength, type Size } from '../../geometry/camera.js';
import type { Box } from '../../geometry/bounds.js';
import type { Grid } from '../../geometry/grid.js';
import { ScratchRay } from '../../geometry/bvh/scratch-ray.js';
import type { Vec3 } from '../../geometry/vector.js';
import { GridHeightFunction } from '../grid/grid-heights.js';
import { measureSlopes, PatchPoint } from '../grid/patch-slopes.js';
import { sunDirection } from '../render/lighting.js';
import { stretchCamera } from '../render/exaggeration.js';
import type { RenderSettings } from '../render/render-settings.js';
import { wallFoot, Walls } from '../render/walls.js';
import type { PreparedScene, Rgb } from '../scene/scene.js';
import { TerrainHit } from '../terrain.js';
import { PlainTracer, type Surface } from './plain-tracer.js';

/** What the program was to draw. */
export interface Setup {
  grid: Grid;
  box: Box;
  scene: PreparedScene;
  settings: RenderSettings;
}

/** How a program lays out its terrain and its rays. */
export interface Layout {
  grid: Grid;
  surface: Surface;
  /** Where the grid's centre is, in metres east and north. */
  center: [number, number];
  /** Where in our picture the ray of one of its pixels goes. */
  samplePoint(column: number, row: number, size: Size): [x: number, y: number];
  /** Where it takes a light to be, if not in the direction given. */
  turnLight?: (toLight: Vec3) => Vec3;
}

/** What a pixel shows. Programs may differ about the terrain's sides and underside, so those are not judged. */
export const [SKY, GROUND, OBJECT, SIDE] = [0, 1, 2, 3];
/** A shadow is doubtful if it goes when its ray starts a little higher. */
export const [SHADOWED, DOUBTFUL, LIT] = [0, 1, 2];

/** The least and the most by which a program starts its shadow rays above the ground, in cells. */
const SHADOW_BIAS = { least: 1e-6, most: 0.05 };

/** Its arrays have an entry for each of `pixels`, in their order. */
export class GBuffer {
  /** `SKY`, `GROUND`, `OBJECT` or `SIDE`. */
  readonly kinds: Uint8Array;
  /** Along the ray, and along the view's axis. */
  readonly depths: { ray: Float32Array; axis: Float32Array };
  /** East and north for each pixel, in the exaggerated picture. */
  readonly slopes: { flat: Float32Array; smooth: Float32Array };
  /** How much the smooth slopes change across each pixel's cell. */
  readonly bends: Float32Array;
  readonly lightColors: Rgb[];
  /** For each pixel and light: the unit vector to it, and `SHADOWED`, `DOUBTFUL` or `LIT`. */
  readonly toLights: Float32Array;
  readonly shadows: Uint8Array;

  readonly #setup: Setup;
  readonly #tracer: PlainTracer;
  readonly #layout: Layout;
  readonly #ray = new ScratchRay();
  readonly #shadowRay = new ScratchRay();
  readonly #hit = new TerrainHit();
  readonly #corner = new PatchPoint();

  /** `pixels` are places in the picture, row by row. Without `isShaded`, only hits and depths are found. */
  constructor(
    setup: Setup,
    layout: Layout,
    readonly pixels: Uint32Array,
    isShaded: boolean,
  ) {
    const { scene, box } = setup;
    const floats = (each: number): Float32Array => new Float32Array(each * pixels.length);
    this.#setup = setup;
    this.#layout = layout;
    this.#tracer = new PlainTracer(layout.grid, layout.surface, { min: box.min[2], max: box.max[2] });
    const lampColors = scene.lights?.map(({ color }) => color) ?? [];
    this.lightColors = !isShaded ? [] : lampColors.length > 0 ? lampColors : [[1, 1, 1]];
    this.kinds = new Uint8Array(pixels.length);
    this.depths = { ray: floats(1), axis: floats(1) };
    this.slopes = { flat: floats(2), smooth: floats(2) };
    this.bends = floats(1);
    this.toLights = floats(3 * this.lightColors.length);
    this.shadows = new Uint8Array(this.lightColors.length * pixels.length);
    this.#traceAll();
  }

  /** The places in its arrays of the pixels that show one of these. */
  entriesOf(...wanted: number[]): number[] {
    const entries: number[] = [];
    this.kinds.forEach((kind, at) => wanted.includes(kind) && entries.push(at));
    return entries;
  }

  /** The same pixels, as places in the picture. */
  pixelsOf(kind: number): number[] {
    return this.entriesOf(kind).map((at) => this.pixels[at]);
  }

  #traceAll(): void {
    const { scene, settings, box } = this.#setup;
    const layout = this.#layout;
    const { width, height, exaggeration } = settings;
    const { right, up, forward } = cameraBasis(stretchCamera(settings, exaggeration));
    const focal = focalLength(settings);
    const walls = new Walls(new GridHeightFunction(layout.grid, box), wallFoot(box, exaggeration));
    const ray = this.#ray;
    [ray.originX, ray.originY, ray.originZ] = settings.eye;
    this.pixels.forEach((pixel, at) => {
      const [x, y] = layout.samplePoint(pixel % width, Math.floor(pixel / width), settings);
      const across = (x - width / 2) / focal;
      const above = (height / 2 - y) / focal;
      const cosine = 1 / Math.sqrt(1 + across * across + above * above);
      ray.directionX = cosine * (forward[0] + across * right[0] + above * up[0]);
      ray.directionY = cosine * (forward[1] + across * right[1] + above * up[1]);
      ray.directionZ = (cosine * (forward[2] + across * right[2] + above * up[2])) / exaggeration;
      ray.far = Infinity;
      let kind = this.#intersectGround(ray) ? GROUND : SKY;
      if (scene.tracer && scene.tracer.find(ray, false) >= 0) kind = OBJECT;
      if (walls.intersect(ray) || (kind === GROUND && this.#isFromBelow())) kind = SIDE;
      this.kinds[at] = kind;
      this.depths.ray[at] = ray.far;
      this.depths.axis[at] = ray.far * cosine;
      if (kind !== GROUND || this.lightColors.length === 0) return;
      this.#measureSlopes(at);
      for (let light = 0; light < this.lightColors.length; light++) this.#castShadowRay(at, light);
    });
  }

  #intersectGround(ray: ScratchRay): boolean {
    const { originX, originY } = ray;
    ray.originX -= this.#layout.center[0];
    ray.originY -= this.#layout.center[1];
    const isHit = this.#tracer.trace(ray);
    ray.originX = originX;
    ray.originY = originY;
    return isHit;
  }

  #isFromBelow(): boolean {
    const [ray, hit] = [this.#ray, this.#hit];
    this.#tracer.describe(hit, false);
    return ray.directionZ > hit.slopeX * ray.directionX + hit.slopeY * ray.directionY;
  }

  #measureSlopes(at: number): void {
    const tracer = this.#tracer;
    const hit = this.#hit;
    const corner = this.#corner;
    const { exaggeration } = this.#setup.settings;
    const { flat, smooth } = this.slopes;
    tracer.describe(hit, false);
    flat[2 * at] = exaggeration * hit.slopeX;
    flat[2 * at + 1] = exaggeration * hit.slopeY;
    tracer.describe(hit, true);
    const { slopeX, slopeY } = hit;
    smooth[2 * at] = exaggeration * slopeX;
    smooth[2 * at + 1] = exaggeration * slopeY;
    corner.column = tracer.point.column;
    corner.row = tracer.point.row;
    for (let bits = 0; bits < 4; bits++) {
      corner.u = bits & 1;
      corner.v = bits >> 1;
      measureSlopes(tracer.grid, corner, true, hit);
      const change = Math.sqrt((hit.slopeX - slopeX) ** 2 + (hit.slopeY - slopeY) ** 2);
      this.bends[at] = Math.max(this.bends[at], exaggeration * change);
    }
  }

  #castShadowRay(at: number, light: number): void {
    const { scene, settings } = this.#setup;
    const ray = this.#ray;
    const shadowRay = this.#shadowRay;
    const x = (shadowRay.originX = ray.originX + ray.directionX * ray.far);
    const y = (shadowRay.originY = ray.originY + ray.directionY * ray.far);
    const z = ray.originZ + ray.directionZ * ray.far;
    const position = scene.lights?.[light]?.position;
    const given: Vec3 = position
      ? [position[0] - x, position[1] - y, (position[2] - z) * settings.exaggeration]
      : sunDirection(settings.sun);
    const toLight = this.#layout.turnLight?.(given) ?? given;
    const distance = Math.sqrt(toLight[0] ** 2 + toLight[1] ** 2 + toLight[2] ** 2);
    const slot = at * this.lightColors.length + light;
    for (let axis = 0; axis < 3; axis++) this.toLights[3 * slot + axis] = toLight[axis] / distance;
    shadowRay.directionX = toLight[0] / distance;
    shadowRay.directionY = toLight[1] / distance;
    shadowRay.directionZ = toLight[2] / distance / settings.exaggeration;
    const far = position ? distance : Infinity;
    if (!this.#isBlocked(z, SHADOW_BIAS.least, far)) this.shadows[slot] = LIT;
    else this.shadows[slot] = this.#isBlocked(z, SHADOW_BIAS.most, far) ? SHADOWED : DOUBTFUL;
  }

  /** For the shadow ray, started `bias` cells above the height z. */
  #isBlocked(z: number, bias: number, far: number): boolean {
    const { grid, scene, settings } = this.#setup;
    const shadowRay = this.#shadowRay;
    shadowRay.originZ = z + (bias * grid.cellSize[0]) / settings.exaggeration;
    shadowRay.far = far;
    return (
      this.#intersectGround(shadowRay) ||
      (scene.tracer !== undefined && scene.tracer.find(shadowRay, true) >= 0)
    );
  }
}
