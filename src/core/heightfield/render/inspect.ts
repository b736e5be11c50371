/** One pixel traced again alone, with every step written down. */
import type { Box } from '../../geometry/bounds.js';
import type { ScratchRay } from '../../geometry/bvh/scratch-ray.js';
import { focalLength } from '../../geometry/camera.js';
import { addScaled, type Vec3 } from '../../geometry/vector.js';
import { SIDE_TOLERANCE } from '../../kernels/trace-grid-layout.js';
import { Lighting } from './lighting.js';
import type { PreparedScene } from '../scene/scene.js';
import { unpackShape, type Shape } from '../scene/shapes.js';
import type { RenderSettings } from './render-settings.js';
import { SceneIntersector, type HitKind } from './scene-intersector.js';
import type { PreparedTerrain } from '../prepared-terrain.js';
import type { HeightFunction, Visit } from '../terrain.js';

/** One ray. Points on it are `origin + t × direction`, in true heights. */
export interface TracedRay {
  origin: Vec3;
  direction: Vec3;
  /** The stretch that is worth drawing. It ends at what the ray met. */
  from: number;
  to: number;
  hit: HitKind;
  visits: Visit[];
  /** The ground under it, by rising t. The height is NaN over a void. */
  profile: [t: number, height: number][];
}

export interface Inspection {
  hitKind: HitKind;
  /** Of the point seen. The normal is that of the exaggerated picture. */
  position?: Vec3;
  normal?: Vec3;
  object?: { index: number; type: Shape['type'] };
  /** The eye's ray, then one to each light that the point faces. */
  rays: TracedRay[];
  /** The terrain's. */
  box: Box;
}

/** Where the ground under a ray is sampled: all along it, round its end, and in each step, up to a limit for all steps. */
const POINTS_ALONG = 200;
const POINTS_AT_END = 48;
const POINTS_PER_STEP = 24;
const POINTS_IN_ALL_STEPS = 4000;
/** Its end is what lies within so many lengths of the longest of its last few steps. */
const END_LENGTHS = 4;
const LAST_STEPS = 3;
/** A ray that takes no step and meets nothing is drawn for this share of the terrain's half width. */
const STEPLESS_LENGTH = 1 / 4;
/** A drawing goes on before a ray's first step and past its end, by these shares of its length. */
const MARGIN_BEFORE = 0.12;
const MARGIN_AFTER = 0.3;

function profileOf(
  { origin, direction, from, to, visits }: Omit<TracedRay, 'profile'>,
  ground: HeightFunction,
  detail: number,
): TracedRay['profile'] {
  const evenly = (start: number, end: number, count: number): number[] =>
    Array.from({ length: count + 1 }, (_, index) => start + ((end - start) * index) / count);
  // A close-up shows a few steps, so each step gets points of its own.
  const perVisit = Math.ceil(Math.min(POINTS_PER_STEP, POINTS_IN_ALL_STEPS / visits.length));
  const lastSteps = visits.slice(-LAST_STEPS).filter(({ kind }) => kind !== 'node');
  const reach = END_LENGTHS * Math.max(0, ...lastSteps.map((visit) => visit.to - visit.from));
  const places = [
    ...evenly(from, to + MARGIN_AFTER * (to - from), POINTS_ALONG),
    ...evenly(Math.max(0, to - reach), to + reach, POINTS_AT_END),
    ...visits.flatMap((visit) => evenly(visit.from, visit.to, perVisit)),
  ];
  const { max } = ground.box;
  return [...new Set(places)]
    .sort((a, b) => a - b)
    .map((t) => {
      const [x, y] = addScaled(origin, direction, t);
      const isOver = Math.max(Math.abs(x) / max[0], Math.abs(y) / max[1]) <= 1 + SIDE_TOLERANCE;
      return [t, isOver ? ground.heightAt(x, y, detail) : NaN];
    });
}

function tracedRayOf(
  ray: ScratchRay,
  hit: HitKind,
  visits: Visit[],
  { box }: HeightFunction,
): Omit<TracedRay, 'profile'> {
  const origin: Vec3 = [ray.originX, ray.originY, ray.originZ];
  const direction: Vec3 = [ray.directionX, ray.directionY, ray.directionZ];
  // The terrain is traced first, so steps may lie behind an object that then turns out to be nearer.
  const last = visits.at(-1)?.to;
  const to = hit === 'nothing' ? last || Math.min(ray.far, STEPLESS_LENGTH * box.max[0]) : ray.far;
  const first = Math.min(to, visits[0]?.from ?? 0);
  return { origin, direction, from: Math.max(0, first - MARGIN_BEFORE * (to - first)), to, hit, visits };
}

export function inspectPixel(
  prepared: PreparedTerrain,
  scene: PreparedScene,
  settings: RenderSettings,
  column: number,
  row: number,
): Inspection {
  const intersector = new SceneIntersector(prepared, scene, settings, true);
  const { terrain } = intersector;
  // QAEB resumes from the ray below, so the column is climbed just as in the picture.
  intersector.startColumn(column, 0);
  for (let below = settings.height - 1; below > row; below--) intersector.tracePixel(below);
  const rays: Omit<TracedRay, 'profile'>[] = [];
  terrain.log = [];
  intersector.onRay = (ray, hit) => rays.push(tracedRayOf(ray, hit, terrain.log!.splice(0), prepared.ground));
  const hitKind = intersector.tracePixel(row);
  const isSurface = hitKind === 'terrain' || hitKind === 'object';
  if (isSurface) new Lighting(intersector, scene, settings).compute(column, row, 0);
  const detail = (rays[0].to * settings.pixelError) / focalLength(settings);
  return {
    hitKind,
    position: isSurface ? [intersector.x, intersector.y, intersector.z] : undefined,
    normal: isSurface ? [intersector.normalX, intersector.normalY, intersector.normalZ] : undefined,
    object:
      hitKind === 'object'
        ? { index: intersector.object, type: unpackShape(scene.shapes, intersector.object).type }
        : undefined,
    rays: rays.map((ray) => ({ ...ray, profile: profileOf(ray, prepared.ground, detail) })),
    box: prepared.ground.box,
  };
}
