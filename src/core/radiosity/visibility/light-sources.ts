// Which lights are sampled with shadow rays. What a point gets from them is kept as a list of numbers, called
// channels: a form factor for each lamp, and then the red, green and blue irradiance from suns and point lights.
// So a lamp's colour and power can change without any ray.
import { addScaled, scale, subtract, vectorAt, type Vec3 } from '../../geometry/vector.js';
import type { Light, PointLight, Sun } from '../scene/lights.js';
import { channelSum, emits, type Material, type Rgb } from '../scene/scene.js';
import type { LampShape } from './lamp-tree.js';
import type { Surface } from './surface.js';
import { RAY_OFFSET } from './tolerances.js';

/** All that decides the light in a scene, and that can change while the scene stays. */
export interface Illumination {
  materials: Material[];
  lights: Light[];
}

/** Plain data, in the room's coordinates. */
export interface LightSources {
  /** `tint` is the mean colour of the emission texture. */
  lamps: (LampShape & { material: number; tint: Rgb })[];
  punctual: (PointLight | Sun)[];
  /** For each channel, the brightness of one unit of it. */
  weights: number[];
  /** The channels whose lights are so small that their shadows are sharper than any element. */
  sharp: number[];
}

/** Emitters beyond these, the weakest first, give off their light as bright patches do. */
const MAX_LAMPS = 16;
const MAX_TRIANGLES = 20_000;
/** So does one with this share of the room's area, since few rays can miss it. */
const MAX_AREA_SHARE = 1 / 4;
/** The mesh serves even a faint lamp as if it had this share of the strongest one's power, since it may be turned up. */
const LEAST_POWER = 0.1;
/** The side of a lamp that is as good as a point, as a share of the diagonal. */
const POINT_LIKE = 0.005;
/** Where a texture is read on a triangle: the weights of its second and third corners. */
const TINT_POINTS = [
  [1, 1],
  [4, 1],
  [1, 4],
  [2, 2],
].map((weights) => weights.map((weight) => weight / 6));

/** The triangles that emit for one of the surface's: three corners each. */
export type PartsOf = (triangle: number) => Vec3[][];

function meanTint(surface: Surface, triangle: number, [a, b, c]: Vec3[]): Rgb {
  if (!surface.isTinted(triangle)) return [1, 1, 1];
  const tint = new Float64Array(3);
  return TINT_POINTS.reduce<Rgb>(
    (sum, [weightB, weightC]) => {
      surface.locate(triangle, ...addScaled(addScaled(a, subtract(b, a), weightB), subtract(c, a), weightC));
      surface.tint('emission', triangle, tint);
      return addScaled(sum, vectorAt(tint, 0), 1 / TINT_POINTS.length);
    },
    [0, 0, 0],
  );
}

function lampOf(
  surface: Surface,
  material: number,
  triangles: number[],
  partsOf: PartsOf,
): LightSources['lamps'][0] {
  const [corners, weights]: number[][] = [[], []];
  let sum: Rgb = [0, 0, 0];
  for (const triangle of triangles) {
    const normal = vectorAt(surface.normals, triangle);
    const parts = partsOf(triangle);
    for (const part of parts) {
      const tint = meanTint(surface, triangle, part);
      if (channelSum(tint) === 0) continue;
      corners.push(...part.flatMap((corner) => addScaled(corner, normal, RAY_OFFSET)));
      weights.push(channelSum(tint) / 3);
      sum = addScaled(sum, tint, surface.areas[triangle] / parts.length);
    }
  }
  const tint = scale(sum, 3 / channelSum(sum));
  return { material, tint, corners: Float64Array.from(corners), weights: Float64Array.from(weights) };
}

export function findLightSources(
  surface: Surface,
  { materials, lights }: Illumination,
  partsOf: PartsOf = (triangle) => [surface.cornersOf(triangle)],
): LightSources {
  const emitters = materials.map((_, material) => ({ material, triangles: [] as number[], area: 0 }));
  const isEmitting = materials.map(emits);
  let roomArea = 0;
  for (let triangle = 0; triangle < surface.count; triangle++) {
    const material = surface.materialOf(triangle);
    roomArea += surface.areas[triangle];
    if (!isEmitting[material]) continue;
    emitters[material].triangles.push(triangle);
    emitters[material].area += surface.areas[triangle];
  }
  const powerOf = ({ material, area }: (typeof emitters)[0]): number =>
    area * channelSum(materials[material].emission);
  let trianglesLeft = MAX_TRIANGLES;
  const chosen = emitters
    .filter(({ area, triangles }) => area > 0 && (area < MAX_AREA_SHARE * roomArea || triangles.length <= 2))
    .sort((a, b) => powerOf(b) - powerOf(a))
    .filter(({ triangles }) => triangles.length <= trianglesLeft && (trianglesLeft -= triangles.length) >= 0)
    .slice(0, MAX_LAMPS)
    .map((emitter) => ({ emitter, lamp: lampOf(surface, emitter.material, emitter.triangles, partsOf) }))
    .filter(({ lamp }) => lamp.weights.length > 0);

  const { origin, size } = surface;
  const punctual = lights.flatMap((light): LightSources['punctual'] => {
    if (light.type !== 'point') return light.type === 'sun' ? [light] : [];
    const position = scale(subtract(light.position, origin), 1 / size);
    return [{ ...light, position, intensity: scale(light.intensity, 1 / size ** 2) }];
  });
  const weights = chosen.map(
    ({ emitter }) =>
      (Math.PI * Math.max(powerOf(emitter), LEAST_POWER * powerOf(chosen[0].emitter))) / emitter.area,
  );
  const sharp = chosen.flatMap(({ emitter }, channel) => (emitter.area < POINT_LIKE ** 2 ? [channel] : []));
  if (punctual.length > 0) for (let color = 0; color < 3; color++) sharp.push(weights.push(1) - 1);
  return { lamps: chosen.map(({ lamp }) => lamp), punctual, weights, sharp };
}

/** Packed RGB irradiance, from packed channels. */
export function directIrradiance(
  { lamps, punctual, weights }: LightSources,
  materials: Material[],
  channels: Float32Array,
  count: number,
): Float32Array {
  const colors = lamps.map(({ material, tint }) =>
    tint.map((share, at) => Math.PI * share * materials[material].emission[at]),
  );
  if (punctual.length > 0) colors.push([1, 0, 0], [0, 1, 0], [0, 0, 1]);
  const irradiance = new Float32Array(3 * count);
  colors.forEach(([red, green, blue], channel) => {
    for (let index = 0; index < count; index++) {
      const amount = channels[index * weights.length + channel];
      irradiance[3 * index] += amount * red;
      irradiance[3 * index + 1] += amount * green;
      irradiance[3 * index + 2] += amount * blue;
    }
  });
  return irradiance;
}

/** The radiance of all the skies together. */
export const skyRadiance = (lights: Light[]): Rgb =>
  lights.reduce<Rgb>(
    (sum, light) => (light.type === 'sky' ? addScaled(sum, light.radiance, 1) : sum),
    [0, 0, 0],
  );
