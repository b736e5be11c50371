import { boxCorners } from '../../geometry/bounds.js';
import { ScratchRay } from '../../geometry/bvh/scratch-ray.js';
import { cameraBasis, focalLength } from '../../geometry/camera.js';
import { addScaled, distance, type Vec3 } from '../../geometry/vector.js';
import { objectCorners, type PreparedScene } from '../scene/scene.js';
import type { ShapeTracer } from '../scene/shape-tracer.js';
import { stretchCamera } from './exaggeration.js';
import type { RenderSettings } from './render-settings.js';
import type { PreparedTerrain } from '../prepared-terrain.js';
import { TerrainHit, type TerrainTracer } from '../terrain.js';
import { subpixel } from './sampling.js';
import { Silhouette } from './silhouette.js';
import { wallFoot, Walls } from './walls.js';

/** As a share of the scene's size: far more than doubles round a hit by, and far less than can be seen. */
const OBJECT_OFFSET = 1e-10;

export type HitKind = 'nothing' | 'terrain' | 'object' | 'wall';

/** Hears of each ray just after it is traced. */
export type RayListener = (ray: ScratchRay, kind: HitKind) => void;

/**
 * What the eye sees through a pixel, and what can be seen from there. Rays are traced in true heights, so
 * exaggeration needs no rebuilding; normals and directions of light are those of the exaggerated picture.
 */
export class SceneIntersector {
  readonly terrain: TerrainTracer;
  readonly walls: Walls | undefined;
  readonly ray = new ScratchRay();
  readonly hit = new TerrainHit();
  /** The point seen, in true heights, and its unit normal on the side of the eye. */
  x = 0.5;
  y = 0.5;
  z = 0.5;
  normalX = 0.5;
  normalY = 0.5;
  normalZ = 0.5;
  /** The index of the object seen. */
  object = -1;
  /** Rays of all kinds so far, and the eye's rays that met the terrain. */
  rays = 0;
  hits = 0;
  onRay: RayListener | undefined = undefined;
  /** Set its direction and `far`, then ask `isOccluded`. */
  readonly shadowRay = new ScratchRay();

  readonly #shapes: ShapeTracer | undefined;
  /** The terrain's silhouette includes its walls. */
  readonly #terrainSilhouette: Silhouette;
  readonly #shapesSilhouette: Silhouette;

  readonly #exaggeration: number;
  /** 1 ÷ exaggeration. */
  readonly #flattening: number;
  readonly #smooth: boolean;
  /** How far off an object its shadow rays start, so as not to hit it again. */
  readonly #objectOffset: number;
  /** The direction through the picture's top left corner, and its change per pixel right and down. */
  readonly #corner: Vec3;
  readonly #right: Vec3;
  readonly #down: Vec3;
  /** The direction through the sample in the top row of the current column. */
  #topX = 0.5;
  #topY = 0.5;
  #topZ = 0.5;

  constructor(
    { ground, hasWholeEdge, tracer }: PreparedTerrain,
    scene: PreparedScene,
    settings: RenderSettings,
    showsSteps: boolean,
  ) {
    const { exaggeration, normals = scene.terrain?.normals, sides = scene.terrain?.sides } = settings;
    const focal = focalLength(settings);
    this.terrain = tracer(settings.traversal, settings.pixelError / focal, showsSteps);
    this.#shapes = scene.tracer;
    const { min, max } = ground.box;
    const foot = wallFoot(ground.box, exaggeration);
    this.walls = hasWholeEdge && sides !== 'open' ? new Walls(ground, foot) : undefined;
    this.#terrainSilhouette = new Silhouette(boxCorners({ min: [min[0], min[1], foot], max }), settings);
    this.#shapesSilhouette = new Silhouette(objectCorners(scene), settings);
    this.#exaggeration = exaggeration;
    this.#flattening = 1 / exaggeration;
    this.#smooth = normals !== 'patch';
    this.#objectOffset = OBJECT_OFFSET * (distance(settings.eye, [0, 0, 0]) + distance(min, max));
    const { right, up, forward } = cameraBasis(stretchCamera(settings, exaggeration));
    this.#right = right;
    this.#down = [-up[0], -up[1], -up[2]];
    this.#corner = forward.map(
      (part, axis) => part * focal - (right[axis] * settings.width - up[axis] * settings.height) / 2,
    ) as Vec3;

    [this.ray.originX, this.ray.originY, this.ray.originZ] = settings.eye;
  }

  /** The rays that follow climb this column from the bottom, through the place in each pixel that the pass samples. */
  startColumn(column: number, pass: number): void {
    const [x, y] = subpixel(pass);
    [this.#topX, this.#topY, this.#topZ] = addScaled(
      addScaled(this.#corner, this.#right, column + x),
      this.#down,
      y,
    );
    this.#terrainSilhouette.chooseColumn(column);
    this.#shapesSilhouette.chooseColumn(column);
    this.terrain.startColumn();
  }

  /** Traces the eye's ray. `ray.far` is then the distance in the exaggerated picture. */
  tracePixel(row: number): HitKind {
    const { ray } = this;
    const down = this.#down;
    const x = this.#topX + down[0] * row;
    const y = this.#topY + down[1] * row;
    const z = this.#topZ + down[2] * row;
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    ray.directionX = x * scale;
    ray.directionY = y * scale;
    ray.directionZ = z * this.#flattening * scale;
    ray.far = Infinity;
    this.rays++;

    const mayMeetTerrain = this.#terrainSilhouette.covers(row);
    let hitKind: HitKind = mayMeetTerrain && this.terrain.trace(ray) ? 'terrain' : 'nothing';
    if (this.#shapesSilhouette.covers(row) && (this.object = this.#shapes!.find(ray, false)) >= 0)
      hitKind = 'object';
    if (hitKind === 'terrain') this.hits++;
    if (this.onRay !== undefined) this.onRay(ray, hitKind);
    // Walls come last, because they are only paint: they change no count, and no ray that a figure shows.
    if (mayMeetTerrain && this.walls !== undefined && this.walls.intersect(ray)) return 'wall';
    if (hitKind === 'nothing') return hitKind;

    this.x = ray.originX + ray.directionX * ray.far;
    this.y = ray.originY + ray.directionY * ray.far;
    this.z = ray.originZ + ray.directionZ * ray.far;
    if (hitKind === 'terrain') this.#describeTerrainHit();
    else this.#describeObjectHit();
    return hitKind;
  }

  /** Whether anything is in the way of `shadowRay`. Its direction is given as in the exaggerated picture. */
  isOccluded(): boolean {
    const { shadowRay } = this;
    shadowRay.directionZ *= this.#flattening;
    this.rays++;
    let kind: HitKind = this.terrain.occludes(shadowRay) ? 'terrain' : 'nothing';
    if (kind === 'nothing' && this.#shapes !== undefined && this.#shapes.find(shadowRay, true) >= 0)
      kind = 'object';
    if (this.onRay !== undefined) this.onRay(shadowRay, kind);
    return kind !== 'nothing';
  }

  #describeTerrainHit(): void {
    const { hit, shadowRay } = this;
    this.terrain.describe(hit, this.#smooth);
    const slopeX = hit.slopeX * this.#exaggeration;
    const slopeY = hit.slopeY * this.#exaggeration;
    const side = hit.fromBelow ? -1 : 1;
    this.normalZ = side / Math.sqrt(slopeX * slopeX + slopeY * slopeY + 1);
    this.normalX = -slopeX * this.normalZ;
    this.normalY = -slopeY * this.normalZ;
    // The offset is vertical, which always leads away from a heightfield. In a crease the normal could lead back into it.
    shadowRay.originX = this.x;
    shadowRay.originY = this.y;
    shadowRay.originZ = this.z + side * hit.rayOffset;
  }

  #describeObjectHit(): void {
    const { ray, shadowRay } = this;
    this.terrain.endOnObject?.(ray);
    const objectOffset = this.#objectOffset;
    const { normal } = this.#shapes!;
    const x = normal[0];
    const y = normal[1];
    const z = normal[2];
    const side = x * ray.directionX + y * ray.directionY + z * ray.directionZ > 0 ? -1 : 1;
    const stretchedZ = z * this.#flattening;
    const scale = side / Math.sqrt(x * x + y * y + stretchedZ * stretchedZ);
    this.normalX = x * scale;
    this.normalY = y * scale;
    this.normalZ = stretchedZ * scale;
    shadowRay.originX = this.x + this.normalX * objectOffset;
    shadowRay.originY = this.y + this.normalY * objectOffset;
    shadowRay.originZ = this.z + this.normalZ * objectOffset;
  }
}
