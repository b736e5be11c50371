// What a scene's own lamps and lights amount to.
import { add, addScaled, normalize, type Vec3 } from '../../geometry/vector.js';
import type { Light } from '../scene/lights.js';
import { channelSum, type Rgb, type Scene } from '../scene/scene.js';
import { toYUp } from '../scene/up-axis.js';
import { pickByWeight, randomDirection, RAY_OFFSET, type SurveyGeometry, type Hit } from './geometry.js';
import { shareOf, type Interior } from './interior.js';
import { RAYS, skyShare } from './point-grid.js';

/** For each question about the lamps. A share that is found by so many is good to a few per cent. */
const LAMP_SAMPLES = 1024;
/** As a share of the diagonal. Backs nearer than this to a lamp are taken for its lampshade. */
const LAMPSHADE_DISTANCE = 0.05;
/**
 * Emission of at most 1 is a glow, as of a screen or a standby light, unless it covers this share of all the area.
 * A plain scene may be written in any scale of `Ke`, and so gets the benefit of the doubt.
 */
const GLOW_AREA = { plain: 2e-4, other: 0.01 };
/** In a scene that is not plain, a mean irradiance below this is no light to see a room by: a sky of 1 gives π. */
const NEGLIGIBLE_IRRADIANCE = 0.003;

/** Only matt, opaque colours and emitting faces, as a scene that is written for radiosity has. */
export const isPlain = ({ materials, textures, colors, lights }: Scene): boolean =>
  !textures && !colors && !lights && !materials.some(({ isGlass }) => isGlass);

/** For each triangle, its area times its mean emission. */
export function emittedPowers(geometry: SurveyGeometry): Float64Array {
  const strengths = geometry.scene.materials.map(({ emission }) => channelSum(emission) / 3);
  return geometry.areas.map((area, triangle) => area * strengths[geometry.materialOf(triangle)]);
}

/**
 * Of the light that leaves the middles of the strongest lamp's faces and meets anything, the share that lands on
 * distant backs. It is 1 if no lamp's light meets any front.
 */
export function shareOnBacks(geometry: SurveyGeometry, powers: Float64Array, random: () => number): number {
  const totals = geometry.scene.materials.map(() => 0);
  powers.forEach((power, triangle) => (totals[geometry.materialOf(triangle)] += power));
  const strongest = totals.reduce((best, total, material) => (total > totals[best] ? material : best), 0);
  const ofStrongest = powers.map((power, triangle) =>
    geometry.materialOf(triangle) === strongest ? power : 0,
  );
  const hitsFrom = (weights: Float64Array, pointOn: (triangle: number) => Vec3): Hit[] =>
    pickByWeight(weights, LAMP_SAMPLES).flatMap((triangle) => {
      const normal = geometry.normalOf(triangle);
      const origin = addScaled(pointOn(triangle), normal, RAY_OFFSET);
      return geometry.cast(origin, normalize(add(normal, randomDirection(random)))) ?? [];
    });
  if (hitsFrom(powers, (triangle) => geometry.randomPoint(triangle, random)).every(({ isBack }) => isBack))
    return 1;
  const hits = hitsFrom(ofStrongest, (triangle) => geometry.middleOfFace(triangle));
  return shareOf(hits, ({ isBack, distance }) => isBack && distance > LAMPSHADE_DISTANCE);
}

export function areLampsNegligible(
  geometry: SurveyGeometry,
  powers: Float64Array,
  random: () => number,
): boolean {
  const { scene, areas } = geometry;
  const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);
  const [area, power] = [sum(areas), sum(powers)];
  if (!(power > 0)) return true;
  let shining = 0;
  for (const triangle of pickByWeight(powers, LAMP_SAMPLES))
    shining += channelSum(geometry.randomTint('emission', triangle, random)) / 3 / LAMP_SAMPLES;
  const lampArea = shining * sum(areas.filter((_, triangle) => powers[triangle] > 0));
  const isGlow = scene.materials.every(({ emission }) => Math.max(...emission) <= 1);
  if (isPlain(scene)) return isGlow && lampArea < GLOW_AREA.plain * area;
  return (
    (isGlow && lampArea < GLOW_AREA.other * area) || Math.PI * shining * power < NEGLIGIBLE_IRRADIANCE * area
  );
}

/** Whether any lamp can be seen from inside the room. */
export function doLampsReach(
  geometry: SurveyGeometry,
  powers: Float64Array,
  { points }: Interior,
  random: () => number,
): boolean {
  return pickByWeight(powers, LAMP_SAMPLES).some((triangle) => {
    const { position } = points[Math.floor(random() * points.length)];
    const onLamp = geometry.randomPoint(triangle, random);
    return [1, -1].some((side) =>
      geometry.sees(position, addScaled(onLamp, geometry.normalOf(triangle), side * RAY_OFFSET)),
    );
  });
}

/** Whether a light shines into the room, and is not shut out or shut in. */
export function doesLightReach(geometry: SurveyGeometry, light: Light, { points }: Interior): boolean {
  if (light.type === 'sky') return skyShare(points) > 0;
  if (light.type === 'sun')
    return points.some(({ position }) => !geometry.cast(position, toYUp(light.direction, geometry.up)));
  const lightPosition = geometry.fromScene(light.position);
  return points.some(({ position }) => geometry.sees(position, lightPosition));
}

/**
 * For each material, the share of the light in the room that lands on it, times its mean tint. With the materials'
 * reflectances, these give how much of the light each bounce keeps.
 */
export function landingShares(
  geometry: SurveyGeometry,
  interior: Interior | undefined,
  backsAbsorb: boolean,
  random: () => number,
): Rgb[] {
  const shares = geometry.scene.materials.map((): Vec3 => [0, 0, 0]);
  const points = interior?.points ?? [];
  const perRay = 1 / (RAYS * points.length);
  for (const { hits } of points) {
    for (const { triangle, isBack } of hits) {
      if (isBack && backsAbsorb) continue;
      const [share, tint] = [
        shares[geometry.materialOf(triangle)],
        geometry.randomTint('reflectance', triangle, random),
      ];
      for (let channel = 0; channel < 3; channel++) share[channel] += tint[channel] * perRay;
    }
  }
  return shares;
}
